//! How the cuts of a node compare.

use pulp::Simd;

use super::draw::{Draw, Lanes};

/// The node being searched.
pub(super) struct Node<'a, S: Simd, const WEIGHTED: bool> {
    pub simd: S,
    pub rows: &'a [u32],
    /// weight · (target − the node's mean), for each of `rows`.
    pub residuals: &'a [f32],
    /// The weight of each of `rows`.
    pub weights: &'a [f32],
    /// The sum of `weights`.
    pub weight: f32,
    pub min_leaf: usize,
    pub draw: &'a Draw<'a>,
    pub ranking: Ranking<S>,
}

/// Sums over the rows on one side of each cut in a vector of columns. Either side will do.
#[derive(Clone, Copy)]
pub(super) struct Tally<S: Simd> {
    pub residual: S::f32s,
    pub count: S::f32s,
    /// Left at zero when rows are not weighted.
    pub weight: S::f32s,
}

/// The other side's weight comes by subtraction, and below this share of the total is rounding.
const RESOLUTION: f32 = 1e-6;

impl<S: Simd, const WEIGHTED: bool> Node<'_, S, WEIGHTED> {
    /// Ranks the cuts of one `vector` of `lanes`.
    ///
    /// With residuals summing to s on one side, and weights w₁ and w₂ on the two sides, a cut
    /// removes a squared error proportional to s² / (w₁ · w₂).
    #[inline(always)]
    pub fn rank(&self, tally: Tally<S>, lanes: &Lanes<S>, vector: usize) -> S::u32s {
        let Self { simd, ranking, .. } = *self;
        let n1 = tally.count;
        let n2 = simd.sub_f32s(simd.splat_f32s(self.rows.len() as f32), n1);
        let (w1, w2) = if WEIGHTED {
            let rest = simd.sub_f32s(simd.splat_f32s(self.weight), tally.weight);
            (tally.weight, simd.max_f32s(rest, simd.splat_f32s(RESOLUTION * self.weight)))
        } else {
            (n1, n2)
        };
        let square = simd.mul_f32s(tally.residual, tally.residual);
        let gain = simd.div_f32s(square, simd.mul_f32s(w1, w2));

        let turns = lanes.turns(vector);
        let smaller = simd.min_f32s(n1, n2);
        let roomy = simd.less_than_or_equal_f32s(simd.splat_f32s(self.min_leaf as f32), smaller);
        let eligible = simd.and_m32s(lanes.are_candidates(turns), roomy);
        let constant = simd.equal_f32s(smaller, simd.splat_f32s(0.0));
        let ranks = ranking.by_gain(eligible, gain, turns);
        simd.select_u32s(constant, ranking.last(), ranks)
    }
}

/// Packs a cut's gain and its column's turn into one rank, so that one maximum finds the winner.
///
/// The turn replaces the gain's last bits, inverted so that the earlier of two equals wins. With
/// 1,000 columns, gains count as equal when they agree to about 1 part in 10,000.
#[derive(Clone, Copy)]
pub(super) struct Ranking<S> {
    simd: S,
    turn_bits: u32,
}

/// Stands in for the gain of a cut that is not eligible, below that of any that is.
const RESERVE: f32 = f32::MIN_POSITIVE;

impl<S: Simd> Ranking<S> {
    #[inline(always)]
    pub fn new(simd: S, columns: usize) -> Self {
        Self { simd, turn_bits: columns.next_power_of_two() as u32 - 1 }
    }

    /// Eligible cuts by their gain, and below them the rest by their turn.
    #[inline(always)]
    pub fn by_gain(self, eligible: S::m32s, gains: S::f32s, turns: S::u32s) -> S::u32s {
        let simd = self.simd;
        let gains = simd.add_f32s(gains, simd.splat_f32s(2.0 * RESERVE));
        self.pack(simd.select_f32s(eligible, gains, simd.splat_f32s(RESERVE)), turns)
    }

    #[inline(always)]
    pub fn by_turn(self, turns: S::u32s) -> S::u32s {
        self.pack(self.simd.splat_f32s(RESERVE), turns)
    }

    /// The rank of a constant column, which never wins.
    #[inline(always)]
    pub fn last(self) -> S::u32s {
        self.simd.splat_u32s(0)
    }

    #[inline(always)]
    pub fn winning_turn(self, ranks: S::u32s) -> Option<usize> {
        // Positive floats sort as their bits do.
        let best = self.simd.reduce_max_f32s(self.simd.transmute_f32s_u32s(ranks)).to_bits();
        (best != 0).then_some((!best & self.turn_bits) as usize)
    }

    #[inline(always)]
    fn pack(self, gains: S::f32s, turns: S::u32s) -> S::u32s {
        let simd = self.simd;
        let bits = simd.transmute_u32s_f32s(gains);
        simd.xor_u32s(simd.or_u32s(bits, simd.splat_u32s(self.turn_bits)), turns)
    }
}
