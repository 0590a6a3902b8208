//! Cutting one-hot columns and fingerprint bits, at a cost that grows only with the bits set.
//!
//! Any threshold parts a column of two values in the same way, so its range need not be found,
//! and only the rows with the rarer value need be summed.

use std::mem::replace;

use pulp::Simd;
use pulp::bytemuck::cast_slice_mut;

use super::rank::{Node, Tally};
use super::training::LINE;
use crate::trees::scale::Scale;

/// The last columns of a training set, which after scaling hold only 0 and one rare value.
#[derive(Default)]
pub(super) struct SparseColumns {
    /// The first sparse column: the start of a vector, or the column count if there is none.
    pub start: usize,
    rare_values: Vec<f32>,
    /// For each row, the columns that hold their rare value, counted from `start`.
    marks: Vec<u32>,
    /// Row i has `marks[bounds[i]..bounds[i + 1]]`.
    bounds: Vec<usize>,
}

/// A column is sparse if at most one row in so many has the rare value.
const RARITY: usize = 8;

/// Fewer sparse columns than this are quicker to treat as dense.
const FEWEST: usize = 2 * LINE;

/// The rare value of `values` at `rows`, once scaled, if the column is sparse. 0 if constant.
pub(super) fn rare_value(values: &[f64], rows: &[usize], scale: Scale) -> Option<f32> {
    let mut others =
        rows.iter().map(|&row| scale.narrow(values[row])).filter(|&value| value != 0.0);
    let rare = others.next().unwrap_or(0.0);
    (2..)
        .zip(others)
        .all(|(count, value)| value == rare && count * RARITY <= rows.len())
        .then_some(rare)
}

impl SparseColumns {
    /// Indexes `rows` of scaled cells, of whose `columns` the last have the given `rare_values`.
    pub fn new<'a>(
        rows: impl Iterator<Item = &'a [f32]>,
        columns: usize,
        rare_values: &[f32],
    ) -> Self {
        let start = (columns - rare_values.len()).next_multiple_of(LINE);
        if columns < start + FEWEST {
            return Self { start: columns, ..Self::default() };
        }
        let (mut marks, mut bounds) = (Vec::new(), vec![0]);
        for row in rows {
            let cells = (0..).zip(&row[start..columns]);
            marks.extend(cells.filter(|(_, cell)| **cell != 0.0).map(|(column, _)| column));
            bounds.push(marks.len());
        }
        let rare_values = rare_values[rare_values.len() - (columns - start)..].to_vec();
        Self { start, rare_values, marks, bounds }
    }

    /// The rare value of `column`, unless it is dense.
    #[inline(always)]
    pub fn rare_value(&self, column: usize) -> Option<f32> {
        self.rare_values.get(column.checked_sub(self.start)?).copied()
    }
}

/// The search through the sparse columns. Its sums are all zero between nodes.
pub(super) struct SparseSearch<'a, S: Simd> {
    columns: &'a SparseColumns,
    residuals: Vec<S::f32s>,
    counts: Vec<S::f32s>,
    weights: Vec<S::f32s>,
}

impl<'a, S: Simd> SparseSearch<'a, S> {
    #[inline(always)]
    pub fn new(simd: S, columns: &'a SparseColumns) -> Self {
        let zeros = vec![simd.splat_f32s(0.0); columns.rare_values.len().div_ceil(S::F32_LANES)];
        Self { columns, residuals: zeros.clone(), counts: zeros.clone(), weights: zeros }
    }

    /// Each lane's best rank.
    #[inline(always)]
    pub fn rank<const WEIGHTED: bool>(&mut self, node: &Node<S, WEIGHTED>) -> S::u32s {
        let (simd, vectors) = (node.simd, self.counts.len());
        let mut best = node.ranking.last();
        if vectors == 0 {
            return best;
        }
        self.sum_marked_rows(node);

        let lanes = node.draw.lanes(simd, self.columns.start / S::F32_LANES, vectors);
        let zero = simd.splat_f32s(0.0);
        for vector in 0..vectors {
            let tally = Tally {
                residual: replace(&mut self.residuals[vector], zero),
                count: replace(&mut self.counts[vector], zero),
                weight: if WEIGHTED { replace(&mut self.weights[vector], zero) } else { zero },
            };
            best = simd.max_u32s(best, node.rank(tally, &lanes, vector));
        }
        best
    }

    #[inline(always)]
    fn sum_marked_rows<const WEIGHTED: bool>(&mut self, node: &Node<S, WEIGHTED>) {
        let (marks, bounds) = (&self.columns.marks[..], &self.columns.bounds[..]);
        let counts: &mut [f32] = cast_slice_mut(&mut self.counts);
        let residuals: &mut [f32] = &mut cast_slice_mut(&mut self.residuals)[..counts.len()];
        let weights: &mut [f32] = &mut cast_slice_mut(&mut self.weights)[..counts.len()];
        for ((&row, residual), weight) in node.rows.iter().zip(node.residuals).zip(node.weights) {
            for &column in &marks[bounds[row as usize]..bounds[row as usize + 1]] {
                residuals[column as usize] += residual;
                counts[column as usize] += 1.0;
                if WEIGHTED {
                    weights[column as usize] += weight;
                }
            }
        }
    }
}
