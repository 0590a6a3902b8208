//! The search for a node's best cut, with one column in each lane of a vector.
//!
//! Scoring every column and discarding those not drawn is quicker than gathering the drawn ones.
//! Lanes never mix before the final maximum, so the vector width cannot change a result.

use pulp::Simd;
use pulp::bytemuck::cast_slice;

use super::dense::{Constants, DenseSearch};
use super::draw::Draw;
use super::rank::{Node, Ranking};
use super::sparse::SparseSearch;
use super::training::Training;

/// Rows whose value in `column` of the [`Training`] is at most `threshold` go left.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Cut {
    pub column: usize,
    pub threshold: f32,
}

/// The working memory of the search, reused from node to node.
pub(super) struct Search<'a, S: Simd, const WEIGHTED: bool> {
    simd: S,
    training: &'a Training,
    min_leaf: usize,
    ranking: Ranking<S>,
    dense: DenseSearch<'a, S>,
    sparse: SparseSearch<'a, S>,
    residuals: Vec<f32>,
    weights: Vec<f32>,
}

impl<'a, S: Simd, const WEIGHTED: bool> Search<'a, S, WEIGHTED> {
    #[inline(always)]
    pub fn new(simd: S, training: &'a Training, min_leaf: usize) -> Self {
        let rows = training.values.len();
        Self {
            simd,
            training,
            min_leaf,
            ranking: Ranking::new(simd, training.width),
            dense: DenseSearch::new(simd, training),
            sparse: SparseSearch::new(simd, &training.sparse),
            residuals: vec![0.0; rows],
            weights: vec![1.0; rows],
        }
    }

    /// The candidate cut that most reduces the variance of `rows`; the first drawn among equals.
    ///
    /// Failing that, the cut of the first column drawn that varies, even if it leaves too small a
    /// leaf. `None` if the target or all the columns are constant.
    #[inline(always)]
    pub fn best_cut(
        &mut self,
        rows: &[u32],
        constants: &mut Constants,
        draw: &Draw,
    ) -> Option<Cut> {
        let target = |row: u32| self.training.scaled_values[row as usize];
        if rows[1..].iter().all(|&row| target(row) == target(rows[0])) {
            return None;
        }
        if let [one, other] = *rows {
            return self.cut_pair(one, other, draw);
        }

        let weight = self.centre(rows);
        let node = Node::<S, WEIGHTED> {
            simd: self.simd,
            rows,
            residuals: &self.residuals[..rows.len()],
            weights: &self.weights[..rows.len()],
            weight,
            min_leaf: self.min_leaf,
            draw,
            ranking: self.ranking,
        };
        let best = self.simd.max_u32s(self.dense.rank(&node, constants), self.sparse.rank(&node));
        let column = draw.column(self.ranking.winning_turn(best)?);
        let threshold = match self.training.sparse.rare_value(column) {
            Some(rare) => draw.threshold(column, rare.min(0.0), rare.max(0.0)),
            None => self.dense.threshold(column),
        };
        Some(Cut { column, threshold })
    }

    /// Every cut parts two rows equally well, so the first column drawn that differs wins.
    #[inline(always)]
    fn cut_pair(&self, one: u32, other: u32, draw: &Draw) -> Option<Cut> {
        let simd = self.simd;
        let one = S::as_simd_f32s(self.training.row(one)).0;
        let other = S::as_simd_f32s(self.training.row(other)).0;
        let lanes = draw.lanes(simd, 0, one.len());
        let mut best = self.ranking.last();
        for (vector, (&a, &b)) in one.iter().zip(other).enumerate() {
            let ranks = self.ranking.by_turn(lanes.turns(vector));
            best = simd.select_u32s(simd.equal_f32s(a, b), best, simd.max_u32s(best, ranks));
        }
        let column = draw.column(self.ranking.winning_turn(best)?);
        let (a, b): (f32, f32) = (cast_slice(one)[column], cast_slice(other)[column]);
        Some(Cut { column, threshold: draw.threshold(column, a.min(b), a.max(b)) })
    }

    /// Fills in the weights and residuals of `rows`, and returns their total weight.
    ///
    /// Centring each node on its own mean keeps the deep ones precise in `f32`.
    #[inline(always)]
    fn centre(&mut self, rows: &[u32]) -> f32 {
        let targets = &self.training.scaled_values[..];
        let weight = |row: u32| if WEIGHTED { self.training.weights[row as usize] } else { 1.0 };
        let mut total = rows.len() as f64;
        if WEIGHTED {
            total = 0.0;
            for (gathered, &row) in self.weights.iter_mut().zip(rows) {
                *gathered = weight(row) as f32;
                total += weight(row);
            }
        }
        // Four at a time, so that no addition waits for the one before it.
        let term = |row: u32| weight(row) * targets[row as usize];
        let (fours, rest) = rows.as_chunks::<4>();
        let fours = fours.iter().map(|&[a, b, c, d]| (term(a) + term(b)) + (term(c) + term(d)));
        let sum = fours.sum::<f64>() + rest.iter().map(|&row| term(row)).sum::<f64>();
        let mean = sum * total.recip();
        for (residual, &row) in self.residuals.iter_mut().zip(rows) {
            *residual = (weight(row) * (targets[row as usize] - mean)) as f32;
        }
        total as f32
    }
}
