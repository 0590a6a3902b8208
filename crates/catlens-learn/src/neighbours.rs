//! Distances between rows in the space of the z-scored descriptors.

use faer::Mat;
use rayon::prelude::*;

use crate::{Matrix, Scale};

/// How many queries share one matrix product.
const BLOCK: usize = 128;

/// The z-scores of `rows`, one column for each scale.
pub(crate) fn z_scores(data: &Matrix, rows: &[usize], scales: &[Scale]) -> Mat<f64> {
    Mat::from_fn(rows.len(), scales.len(), |row, column| {
        let scale = &scales[column];
        scale.z(data.get(rows[row], scale.column))
    })
}

/// For each row of `queries`, the nearest row of `reference` that `allowed(query, row)` admits,
/// with its Euclidean distance.
pub(crate) fn nearest(
    queries: &Mat<f64>,
    reference: &Mat<f64>,
    allowed: impl Fn(usize, usize) -> bool + Sync,
) -> Vec<Option<(usize, f64)>> {
    let lengths: Vec<f64> = reference.row_iter().map(|row| row.squared_norm_l2()).collect();
    let block = |start: usize| {
        let queries = queries.subrows(start, BLOCK.min(queries.nrows() - start));
        let products = reference * queries.transpose();
        let nearest = |query: usize| {
            // |q − r|² = |q|² + |r|² − 2 q·r, and |q|² is the same for all r.
            let mut best = (None, f64::INFINITY);
            for (row, (length, product)) in
                lengths.iter().zip(products.col_as_slice(query)).enumerate()
            {
                let excess = length - 2.0 * product;
                if excess < best.1 && allowed(start + query, row) {
                    best = (Some(row), excess);
                }
            }
            best.0.map(|row| (row, (queries.row(query) - reference.row(row)).norm_l2()))
        };
        (0..queries.nrows()).map(nearest).collect::<Vec<_>>()
    };
    (0..queries.nrows()).into_par_iter().step_by(BLOCK).flat_map_iter(block).collect()
}
