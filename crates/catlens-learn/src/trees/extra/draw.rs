//! The random choices of a node, in a form that vectors of any width read alike.

use pulp::Simd;
use rand::seq::SliceRandom;
use rand::{Rng, RngCore};

use super::training::padded;
use crate::Random;

/// How many shuffles of the columns a forest shares.
const SHUFFLES: usize = 64;

/// The tables from which nodes draw their columns and thresholds.
///
/// Shuffling the columns would cost a small node more than its search does. Instead each node
/// picks one of a few shuffles and cuts it at random, like a deck of cards, which gives every
/// column exactly the same chance of every turn.
pub(super) struct Lottery {
    columns: usize,
    candidates: usize,
    decks: Vec<Deck>,
}

/// One shuffle of the columns.
struct Deck {
    /// The column at each place.
    columns: Vec<u32>,
    /// The place of each column, padded.
    places: Vec<f32>,
    /// Random bits for each column, padded.
    salts: Vec<u32>,
}

/// What one node drew: an order of the columns, and where in its range each one is cut.
#[derive(Clone, Copy)]
pub(super) struct Draw<'a> {
    /// The columns whose turn is below this are the candidates.
    pub candidates: usize,
    deck: &'a Deck,
    cut: usize,
    multiplier: u32,
    increment: u32,
}

impl Lottery {
    pub fn new(columns: usize, share: f64, random: &mut Random) -> Self {
        let candidates = ((share * columns as f64) as usize).max(1);
        let decks = (0..SHUFFLES).map(|_| Deck::new(columns, random)).collect();
        Self { columns, candidates, decks }
    }

    #[inline(always)]
    pub fn draw(&self, random: &mut Random) -> Draw<'_> {
        let (order, hash) = (random.next_u64(), random.next_u64());
        Draw {
            candidates: self.candidates,
            deck: &self.decks[order as usize % SHUFFLES],
            cut: (((order >> 32) * self.columns as u64) >> 32) as usize,
            multiplier: hash as u32 | 1,
            increment: (hash >> 32) as u32,
        }
    }
}

impl Deck {
    fn new(count: usize, random: &mut Random) -> Self {
        let mut columns: Vec<u32> = (0..count as u32).collect();
        columns.shuffle(random);
        let mut places = vec![0.0; padded(count)];
        for (place, &column) in columns.iter().enumerate() {
            places[column as usize] = place as f32;
        }
        Self { columns, places, salts: (0..padded(count)).map(|_| random.random()).collect() }
    }
}

/// The bits of 1.0. With a random mantissa they give a number uniform in [1, 2).
const ONE: u32 = 1.0_f32.to_bits();

impl Draw<'_> {
    /// The column drawn at `turn`, counted from 0.
    #[inline(always)]
    pub fn column(&self, turn: usize) -> usize {
        let place = turn + self.cut;
        self.deck.columns[place.min(place.wrapping_sub(self.deck.columns.len()))] as usize
    }

    /// The turns of one vector of columns: the inverse of [`column`](Self::column).
    #[inline(always)]
    pub fn turns<S: Simd>(&self, simd: S, vector: usize) -> S::f32s {
        let places = S::as_simd_f32s(&self.deck.places).0[vector];
        let cut = simd.splat_f32s(self.cut as i32 as f32);
        let count = simd.splat_f32s(self.deck.columns.len() as i32 as f32);
        let turns = simd.sub_f32s(places, cut);
        simd.select_f32s(simd.less_than_f32s(places, cut), simd.add_f32s(turns, count), turns)
    }

    /// The threshold of `column`, uniform in [`low`, `high`).
    ///
    /// Its random bits are a multiply-add-shift hash of the column's salt.
    #[inline(always)]
    pub fn threshold(&self, column: usize, low: f32, high: f32) -> f32 {
        let hash =
            self.deck.salts[column].wrapping_mul(self.multiplier).wrapping_add(self.increment);
        let fraction = f32::from_bits(hash >> 9 | ONE) - 1.0;
        let threshold = low + fraction * (high - low);
        if threshold < high { threshold } else { low }
    }

    /// The [`threshold`](Self::threshold) of one vector of columns.
    #[inline(always)]
    pub fn thresholds<S: Simd>(
        &self,
        simd: S,
        vector: usize,
        low: S::f32s,
        high: S::f32s,
    ) -> S::f32s {
        let salts = S::as_simd_u32s(&self.deck.salts).0[vector];
        let product = simd.mul_u32s(salts, simd.splat_u32s(self.multiplier));
        let hash = simd.add_u32s(product, simd.splat_u32s(self.increment));
        let mantissa = simd.wrapping_dyn_shr_u32s(hash, simd.splat_u32s(9));
        let bits = simd.or_u32s(mantissa, simd.splat_u32s(ONE));
        let fraction = simd.sub_f32s(simd.transmute_f32s_u32s(bits), simd.splat_f32s(1.0));
        let thresholds = simd.add_f32s(low, simd.mul_f32s(fraction, simd.sub_f32s(high, low)));
        simd.select_f32s(simd.less_than_f32s(thresholds, high), thresholds, low)
    }
}
