//! Cutting ordinary columns: one pass over a node's rows finds the ranges, another the sums.

use std::ops::Range;

use pulp::Simd;
use pulp::bytemuck::cast_slice;

use super::rank::{Node, Tally};
use super::training::Training;

/// The search through all columns that are not sparse.
pub(super) struct DenseSearch<'a, S: Simd> {
    cells: &'a [S::f32s],
    /// The vectors from one row of `cells` to the next.
    stride: u32,
    /// The number of training rows.
    rows: u32,
    thresholds: Vec<S::f32s>,
}

/// Smaller nodes have too little below them to repay looking for constant vectors.
const WORTH_PRUNING: usize = 8;

impl<'a, S: Simd> DenseSearch<'a, S> {
    #[inline(always)]
    pub fn new(simd: S, training: &'a Training) -> Self {
        Self {
            cells: S::as_simd_f32s(training.cells()).0,
            stride: (training.width / S::F32_LANES) as u32,
            rows: training.values.len() as u32,
            thresholds: vec![simd.splat_f32s(0.0); training.sparse.start.div_ceil(S::F32_LANES)],
        }
    }

    /// Cuts the columns and returns each lane's best rank. Adds to `constants` those it finds.
    #[inline(always)]
    pub fn rank<const WEIGHTED: bool>(
        &mut self,
        node: &Node<S, WEIGHTED>,
        constants: &mut Constants,
    ) -> S::u32s {
        // A strip is as many vectors as can keep their running sums in registers.
        let widest = (S::REGISTER_COUNT / if WEIGHTED { 5 } else { 4 }).clamp(1, 8);
        let mut best = node.ranking.last();
        let mut done = 0;
        while let run = constants.next_gap(done..self.thresholds.len())
            && !run.is_empty()
        {
            let width =
                if run.len() <= widest { run.len() } else { widest.min(run.len().div_ceil(2)) };
            let ranks = match width {
                1 => self.rank_strip::<1, WEIGHTED>(run.start, node, constants),
                2 => self.rank_strip::<2, WEIGHTED>(run.start, node, constants),
                3 => self.rank_strip::<3, WEIGHTED>(run.start, node, constants),
                4 => self.rank_strip::<4, WEIGHTED>(run.start, node, constants),
                5 => self.rank_strip::<5, WEIGHTED>(run.start, node, constants),
                6 => self.rank_strip::<6, WEIGHTED>(run.start, node, constants),
                7 => self.rank_strip::<7, WEIGHTED>(run.start, node, constants),
                _ => self.rank_strip::<8, WEIGHTED>(run.start, node, constants),
            };
            best = node.simd.max_u32s(best, ranks);
            done = run.start + width;
        }
        best
    }

    /// Where the last call of [`rank`](Self::rank) cut `column`.
    #[inline(always)]
    pub fn threshold(&self, column: usize) -> f32 {
        cast_slice(&self.thresholds)[column]
    }

    /// Does the work of [`rank`](Self::rank) for `N` vectors, from `first` on.
    #[inline(always)]
    fn rank_strip<const N: usize, const WEIGHTED: bool>(
        &mut self,
        first: usize,
        node: &Node<S, WEIGHTED>,
        constants: &mut Constants,
    ) -> S::u32s {
        let simd = node.simd;
        let strip = Strip::<S, N> { simd, cells: &self.cells[first..], stride: self.stride };
        let lanes = node.draw.lanes(simd, first, N);

        let (is_root, extremes) =
            (node.rows.len() == self.rows as usize, [self.rows, self.rows + 1]);
        let (low, high) = strip.ranges(if is_root { &extremes } else { node.rows });
        let mut thresholds = low;
        for i in 0..N {
            thresholds[i] = lanes.thresholds(i, low[i], high[i]);
        }
        self.thresholds[first..][..N].copy_from_slice(&thresholds);
        if node.rows.len() >= WORTH_PRUNING {
            for i in 0..N {
                let varying = simd.less_than_f32s(low[i], high[i]);
                constants.insert_if(simd.first_true_m32s(varying) >= S::F32_LANES, first + i);
            }
        }

        let mut best = node.ranking.last();
        for (i, &tally) in strip.tallies(node, &thresholds).iter().enumerate() {
            best = simd.max_u32s(best, node.rank(tally, &lanes, i));
        }
        best
    }
}

/// `N` adjacent vectors of columns, in all rows.
struct Strip<'a, S: Simd, const N: usize> {
    simd: S,
    cells: &'a [S::f32s],
    stride: u32,
}

impl<S: Simd, const N: usize> Strip<'_, S, N> {
    /// The least and greatest values among `rows`.
    #[inline(always)]
    fn ranges(&self, rows: &[u32]) -> ([S::f32s; N], [S::f32s; N]) {
        let simd = self.simd;
        let mut low = [simd.splat_f32s(f32::INFINITY); N];
        let mut high = [simd.splat_f32s(f32::NEG_INFINITY); N];
        // Backwards, so that the next pass starts on the rows that are still in the cache.
        for &row in rows.iter().rev() {
            let values = self.row(row);
            for i in 0..N {
                low[i] = simd.min_f32s(low[i], values[i]);
                high[i] = simd.max_f32s(high[i], values[i]);
            }
        }
        (low, high)
    }

    /// The sums over the rows that go left.
    #[inline(always)]
    fn tallies<const WEIGHTED: bool>(
        &self,
        node: &Node<S, WEIGHTED>,
        thresholds: &[S::f32s; N],
    ) -> [Tally<S>; N] {
        let simd = self.simd;
        let zero = simd.splat_f32s(0.0);
        let mut tallies = [Tally { residual: zero, count: zero, weight: zero }; N];
        for ((&row, &residual), &weight) in node.rows.iter().zip(node.residuals).zip(node.weights) {
            let values = self.row(row);
            for (i, tally) in tallies.iter_mut().enumerate() {
                let left = simd.less_than_or_equal_f32s(values[i], thresholds[i]);
                add_where(simd, left, &mut tally.residual, residual);
                add_where(simd, left, &mut tally.count, 1.0);
                if WEIGHTED {
                    add_where(simd, left, &mut tally.weight, weight);
                }
            }
        }
        tallies
    }

    #[inline(always)]
    fn row(&self, row: u32) -> &[S::f32s] {
        let start = row as usize * self.stride as usize;
        &self.cells[start..start + N]
    }
}

/// Adds `term` to the lanes of `sum` that `mask` marks.
#[inline(always)]
fn add_where<S: Simd>(simd: S, mask: S::m32s, sum: &mut S::f32s, term: f32) {
    let term = simd.splat_f32s(term);
    // The two forms give the same sum. Only AVX-512 has an addition under a mask.
    *sum = if S::F32_LANES >= 16 {
        simd.select_f32s(mask, simd.add_f32s(*sum, term), *sum)
    } else {
        simd.add_f32s(*sum, simd.select_f32s(mask, term, simd.splat_f32s(0.0)))
    };
}

/// The vectors of columns known to be constant in a node, and so in all nodes below it.
///
/// Descriptors of one reagent sit side by side and become constant together. Only the first 63
/// vectors are tracked: the last bit stays clear and speaks for the rest.
#[derive(Clone, Copy, Default)]
pub(super) struct Constants(u64);

impl Constants {
    /// The first unbroken run of `vectors` that may vary; empty if there is none.
    #[inline(always)]
    fn next_gap(self, vectors: Range<usize>) -> Range<usize> {
        let from = |vector: usize| self.0 >> vector.min(63);
        let start = vectors.start + from(vectors.start).trailing_ones() as usize;
        start..vectors.end.min(start + from(start).trailing_zeros() as usize)
    }

    #[inline(always)]
    fn insert_if(&mut self, constant: bool, vector: usize) {
        self.0 |= u64::from(constant & (vector < 63)) << (vector % 64);
    }
}
