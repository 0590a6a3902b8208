//! The training rows, laid out for a search across many columns at once.

use rayon::prelude::*;

use crate::trees::scale::Scale;
use crate::{Context, Error, Matrix, Target};

/// The single-precision numbers in a cache line, and in the widest vector.
const LINE: usize = 16;

/// The rows that one task copies.
const TILE: usize = 64;

/// Lighter rows count as this share of the heaviest, so products of weights stay within `f32`.
const LIGHTEST: f64 = 1e-15;

/// The length of a row of `columns` once padded to whole vectors.
pub(super) fn padded(columns: usize) -> usize {
    columns.max(1).next_multiple_of(LINE)
}

/// The rows of one fit, renumbered from 0.
pub(super) struct Training {
    pub scales: Vec<Scale>,
    /// The length of a padded row. Padding is constant, so no split uses it.
    pub width: usize,
    /// The target as measured.
    pub values: Vec<f64>,
    /// The target, centred and scaled.
    pub scaled_values: Vec<f64>,
    /// Weights relative to the heaviest row.
    pub weights: Option<Vec<f64>>,
    storage: Vec<f32>,
    /// Where the first whole cache line of `storage` begins.
    start: usize,
}

impl Training {
    pub fn new(
        data: &Matrix,
        rows: &[usize],
        target: &Target,
        context: &Context,
    ) -> Result<Self, Error> {
        let scales: Vec<_> = (0..data.columns())
            .into_par_iter()
            .map(|column| context.check().map(|()| Scale::of(data.column(column), rows)))
            .collect::<Result<_, _>>()?;

        let width = padded(data.columns());
        let mut storage = vec![0.0_f32; rows.len() * width + LINE];
        let start = storage.as_ptr().align_offset(LINE * size_of::<f32>()).min(LINE);
        let tiles = storage[start..].par_chunks_mut(TILE * width).zip(rows.par_chunks(TILE));
        tiles.try_for_each(|(tile, rows)| {
            for (column, scale) in scales.iter().enumerate() {
                let values = data.column(column);
                for (cells, &row) in tile.chunks_exact_mut(width).zip(rows) {
                    cells[column] = scale.narrow(values[row]);
                }
            }
            context.check()
        })?;

        let values: Vec<_> = rows.iter().map(|&row| target.values[row]).collect();
        let scale = Scale::of(&target.values, rows);
        let scaled_values = values.iter().map(|&value| scale.apply(value)).collect();
        let weights = target.weights.as_ref().map(|weights| {
            let heaviest = rows.iter().map(|&row| weights[row]).fold(0.0, f64::max);
            rows.iter().map(|&row| (weights[row] / heaviest).max(LIGHTEST)).collect()
        });
        Ok(Self { scales, width, values, scaled_values, weights, storage, start })
    }

    /// The scaled descriptors, one padded row after another.
    #[inline(always)]
    pub fn cells(&self) -> &[f32] {
        &self.storage[self.start..]
    }

    #[inline(always)]
    pub fn weight(&self, row: u32) -> f64 {
        self.weights.as_ref().map_or(1.0, |weights| weights[row as usize])
    }
}
