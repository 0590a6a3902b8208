//! The search for a node's best cut, with one column in each lane of a vector.
//!
//! Scoring every column and discarding those not drawn is quicker than gathering the drawn ones.
//! Lanes never mix before the final maximum, so the vector width cannot change a result.

use pulp::Simd;

use super::draw::Draw;
use super::training::Training;

/// The score of a column that varies, but is no candidate or would leave too small a leaf.
const RESERVE: f32 = -1.0;
/// The score of a column that is constant in the node.
const CONSTANT: f32 = -2.0;

/// Rows whose value in `column` is at most `threshold` go left.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Cut {
    pub column: usize,
    pub threshold: f32,
}

/// One row of the node being searched.
#[derive(Clone, Copy, Default)]
struct Member {
    /// Where the row starts, in vectors.
    start: usize,
    weight: f32,
    /// weight · (target − the node's mean).
    residual: f32,
}

/// The working memory of the search, reused from node to node.
pub(super) struct Search<'a, S: Simd, const WEIGHTED: bool> {
    simd: S,
    training: &'a Training,
    cells: &'a [S::f32s],
    min_leaf: usize,
    members: Vec<Member>,
    scores: Vec<S::f32s>,
    turns: Vec<S::f32s>,
    thresholds: Vec<S::f32s>,
}

impl<'a, S: Simd, const WEIGHTED: bool> Search<'a, S, WEIGHTED> {
    #[inline(always)]
    pub fn new(simd: S, training: &'a Training, min_leaf: usize) -> Self {
        let row = vec![simd.splat_f32s(0.0); training.width / S::F32_LANES];
        Self {
            simd,
            training,
            cells: S::as_simd_f32s(training.cells()).0,
            min_leaf,
            members: vec![Member::default(); training.values.len()],
            scores: row.clone(),
            turns: row.clone(),
            thresholds: row,
        }
    }

    /// The candidate cut that most reduces the variance of `rows`; the first drawn among equals.
    ///
    /// Failing that, the cut of the first column drawn that varies, even if it leaves too small a
    /// leaf. `None` if the target or all the columns are constant.
    #[inline(always)]
    pub fn best_cut(&mut self, rows: &[u32], draw: &Draw) -> Option<Cut> {
        let values = &self.training.scaled_values;
        let first = values[rows[0] as usize];
        if rows.iter().all(|&row| values[row as usize] == first) {
            return None;
        }
        if let [one, other] = *rows {
            return self.cut_pair(one, other, draw);
        }
        self.enrol(rows);

        let vectors = self.scores.len();
        let mut vector = 0;
        while vector + 4 <= vectors {
            self.score::<4>(vector, rows.len(), draw);
            vector += 4;
        }
        while vector < vectors {
            self.score::<1>(vector, rows.len(), draw);
            vector += 1;
        }

        let column = draw.column(self.winning_turn()?);
        let thresholds: &[f32] = pulp::bytemuck::cast_slice(&self.thresholds);
        Some(Cut { column, threshold: thresholds[column] })
    }

    /// Every cut parts two rows equally well, so the first column drawn that differs wins.
    #[inline(always)]
    fn cut_pair(&self, one: u32, other: u32, draw: &Draw) -> Option<Cut> {
        let (simd, vectors) = (self.simd, self.scores.len());
        let one = &self.cells[one as usize * vectors..][..vectors];
        let other = &self.cells[other as usize * vectors..][..vectors];
        let never = simd.splat_f32s(f32::INFINITY);
        let mut first = never;
        for vector in 0..vectors {
            let same = simd.equal_f32s(one[vector], other[vector]);
            first = simd.min_f32s(first, simd.select_f32s(same, never, draw.turns(simd, vector)));
        }
        let turn = simd.reduce_min_f32s(first);
        if turn == f32::INFINITY {
            return None;
        }
        let column = draw.column(turn as u32 as usize);
        let [a, b]: [f32; 2] = [one, other].map(|row| pulp::bytemuck::cast_slice(row)[column]);
        Some(Cut { column, threshold: draw.threshold(column, a.min(b), a.max(b)) })
    }

    /// Lists the node's rows. Centring on its own mean keeps deep nodes precise in `f32`.
    #[inline(always)]
    fn enrol(&mut self, rows: &[u32]) {
        let training = self.training;
        let weight = |row| if WEIGHTED { training.weight(row) } else { 1.0 };
        let value = |row: u32| training.scaled_values[row as usize];
        let (mut sum, mut total) = (0.0, 0.0);
        for &row in rows {
            sum += weight(row) * value(row);
            total += weight(row);
        }
        let mean = sum / total;
        for (member, &row) in self.members.iter_mut().zip(rows) {
            member.start = row as usize * self.scores.len();
            member.weight = weight(row) as f32;
            member.residual = (weight(row) * (value(row) - mean)) as f32;
        }
    }

    /// Draws thresholds for `N` vectors of columns, from `first` on, and scores them.
    ///
    /// With residuals summing to s on the left, and weights w₁ and w₂ on the two sides, a cut
    /// removes a squared error proportional to s² / (w₁ · w₂).
    #[inline(always)]
    fn score<const N: usize>(&mut self, first: usize, count: usize, draw: &Draw) {
        let simd = self.simd;
        let members = &self.members[..count];
        let strips = &self.cells[first..];
        let (zero, one) = (simd.splat_f32s(0.0), simd.splat_f32s(1.0));

        let mut low = [simd.splat_f32s(f32::INFINITY); N];
        let mut high = [simd.splat_f32s(f32::NEG_INFINITY); N];
        for member in members {
            let strip = &strips[member.start..][..N];
            for i in 0..N {
                low[i] = simd.min_f32s(low[i], strip[i]);
                high[i] = simd.max_f32s(high[i], strip[i]);
            }
        }
        let mut thresholds = [zero; N];
        for i in 0..N {
            thresholds[i] = draw.thresholds(simd, first + i, low[i], high[i]);
        }

        let [mut sums, mut counts, mut left_weights, mut right_weights] = [[zero; N]; 4];
        for member in members {
            let strip = &strips[member.start..][..N];
            let residual = simd.splat_f32s(member.residual);
            let weight = simd.splat_f32s(member.weight);
            for i in 0..N {
                let left = simd.less_than_or_equal_f32s(strip[i], thresholds[i]);
                sums[i] = add_where(simd, left, sums[i], residual);
                counts[i] = add_where(simd, left, counts[i], one);
                if WEIGHTED {
                    left_weights[i] = add_where(simd, left, left_weights[i], weight);
                    right_weights[i] =
                        add_where(simd, simd.not_m32s(left), right_weights[i], weight);
                }
            }
        }

        let count = simd.splat_f32s(count as f32);
        let min_leaf = simd.splat_f32s(self.min_leaf as f32);
        let candidates = simd.splat_f32s(draw.candidates as f32);
        for i in 0..N {
            let (left, right) = (counts[i], simd.sub_f32s(count, counts[i]));
            let (w1, w2) =
                if WEIGHTED { (left_weights[i], right_weights[i]) } else { (left, right) };
            let gain = simd.div_f32s(simd.mul_f32s(sums[i], sums[i]), simd.mul_f32s(w1, w2));
            let turns = draw.turns(simd, first + i);
            let eligible = simd.and_m32s(
                simd.less_than_f32s(turns, candidates),
                simd.less_than_or_equal_f32s(min_leaf, simd.min_f32s(left, right)),
            );
            let varies = simd.less_than_f32s(zero, right);
            let otherwise =
                simd.select_f32s(varies, simd.splat_f32s(RESERVE), simd.splat_f32s(CONSTANT));
            self.scores[first + i] = simd.select_f32s(eligible, gain, otherwise);
            self.turns[first + i] = turns;
            self.thresholds[first + i] = thresholds[i];
        }
    }

    /// The earliest turn with the highest score, unless all columns are constant.
    #[inline(always)]
    fn winning_turn(&self) -> Option<usize> {
        let simd = self.simd;
        let mut best = simd.splat_f32s(CONSTANT);
        for &scores in &self.scores {
            best = simd.max_f32s(best, scores);
        }
        let best = simd.reduce_max_f32s(best);

        let never = simd.splat_f32s(f32::INFINITY);
        let mut first = never;
        for (&scores, &turns) in self.scores.iter().zip(&self.turns) {
            let wins = simd.equal_f32s(scores, simd.splat_f32s(best));
            first = simd.min_f32s(first, simd.select_f32s(wins, turns, never));
        }
        (best > CONSTANT).then_some(simd.reduce_min_f32s(first) as u32 as usize)
    }
}

/// Adds `term` to the lanes of `sum` that `mask` marks.
#[inline(always)]
fn add_where<S: Simd>(simd: S, mask: S::m32s, sum: S::f32s, term: S::f32s) -> S::f32s {
    simd.select_f32s(mask, simd.add_f32s(sum, term), sum)
}
