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
    /// Random bits for each column, padded.
    salts: Vec<u32>,
}

/// One shuffle of the columns.
struct Deck {
    /// The column at each place.
    columns: Vec<u32>,
    /// The place of each column, padded.
    places: Vec<u32>,
}

/// What one node drew: an order of the columns, and where in its range each one is cut.
#[derive(Clone, Copy)]
pub(super) struct Draw<'a> {
    /// The columns whose turn is below this are the candidates.
    pub candidates: usize,
    deck: &'a Deck,
    salts: &'a [u32],
    cut: usize,
    multiplier: u32,
    increment: u32,
}

impl Lottery {
    pub fn new(columns: usize, share: f64, random: &mut Random) -> Self {
        let candidates = ((share * columns as f64) as usize).max(1);
        let decks = (0..SHUFFLES).map(|_| Deck::new(columns, random)).collect();
        let salts = (0..padded(columns)).map(|_| random.random()).collect();
        Self { columns, candidates, decks, salts }
    }

    #[inline(always)]
    pub fn draw(&self, random: &mut Random) -> Draw<'_> {
        let (order, hash) = (random.next_u64(), random.next_u64());
        Draw {
            candidates: self.candidates,
            deck: &self.decks[order as usize % SHUFFLES],
            salts: &self.salts,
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
        let mut places = vec![0; padded(count)];
        for (place, &column) in columns.iter().enumerate() {
            places[column as usize] = place as u32;
        }
        Self { columns, places }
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

    /// The threshold of `column`, uniform in [`low`, `high`).
    ///
    /// Its random bits are a multiply-add-shift hash of the column's salt.
    #[inline(always)]
    pub fn threshold(&self, column: usize, low: f32, high: f32) -> f32 {
        let hash = self.salts[column].wrapping_mul(self.multiplier).wrapping_add(self.increment);
        let fraction = f32::from_bits(hash >> 9 | ONE) - 1.0;
        let threshold = low + fraction * (high - low);
        if threshold < high { threshold } else { low }
    }

    /// The same choices for `count` vectors of columns, from `first` on.
    #[inline(always)]
    pub fn lanes<S: Simd>(&self, simd: S, first: usize, count: usize) -> Lanes<'_, S> {
        Lanes {
            simd,
            draw: *self,
            places: &S::as_simd_u32s(&self.deck.places).0[first..first + count],
            salts: &S::as_simd_u32s(self.salts).0[first..first + count],
            columns: self.deck.columns.len() as u32,
        }
    }
}

/// A [`Draw`], read a vector of columns at a time.
pub(super) struct Lanes<'a, S: Simd> {
    simd: S,
    draw: Draw<'a>,
    places: &'a [S::u32s],
    salts: &'a [S::u32s],
    columns: u32,
}

impl<S: Simd> Lanes<'_, S> {
    /// When each column is drawn: the inverse of [`Draw::column`].
    #[inline(always)]
    pub fn turns(&self, vector: usize) -> S::u32s {
        let simd = self.simd;
        let turns = simd.sub_u32s(self.places[vector], simd.splat_u32s(self.draw.cut as u32));
        simd.min_u32s(turns, simd.add_u32s(turns, simd.splat_u32s(self.columns)))
    }

    #[inline(always)]
    pub fn are_candidates(&self, turns: S::u32s) -> S::m32s {
        self.simd.less_than_u32s(turns, self.simd.splat_u32s(self.draw.candidates as u32))
    }

    /// Each column's [`Draw::threshold`].
    #[inline(always)]
    pub fn thresholds(&self, vector: usize, low: S::f32s, high: S::f32s) -> S::f32s {
        let simd = self.simd;
        let product = simd.mul_u32s(self.salts[vector], simd.splat_u32s(self.draw.multiplier));
        let hash = simd.add_u32s(product, simd.splat_u32s(self.draw.increment));
        let mantissa = simd.wrapping_dyn_shr_u32s(hash, simd.splat_u32s(9));
        let bits = simd.or_u32s(mantissa, simd.splat_u32s(ONE));
        let fraction = simd.sub_f32s(simd.transmute_f32s_u32s(bits), simd.splat_f32s(1.0));
        let thresholds = simd.add_f32s(low, simd.mul_f32s(fraction, simd.sub_f32s(high, low)));
        simd.select_f32s(simd.less_than_f32s(thresholds, high), thresholds, low)
    }
}
