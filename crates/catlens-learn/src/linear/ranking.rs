//! Keeping the best subsets met so far.

use std::cmp::Reverse;
use std::collections::BTreeMap;

/// Some terms of a pool, by position.
#[derive(Debug, Clone, PartialEq)]
pub(super) struct Subset {
    /// Ascending.
    pub terms: Vec<usize>,
    /// R².
    pub explained: f64,
}

/// R² values closer than this are a tie, which the earlier columns win.
const TIE: f64 = 1e-10;

/// The best subsets of one size. The order in which they are offered does not matter.
#[derive(Debug, Clone)]
pub(super) struct Ranking {
    best: BTreeMap<(Reverse<i64>, Vec<usize>), f64>,
    keep: usize,
    threshold: f64,
}

impl Ranking {
    pub fn new(keep: usize) -> Self {
        Self { best: BTreeMap::new(), keep, threshold: -1.0 }
    }

    /// No subset with a lower R² can enter.
    #[inline]
    pub fn threshold(&self) -> f64 {
        self.threshold
    }

    /// Offers the subset made of `prefix` and `rest`.
    pub fn offer(&mut self, prefix: &[usize], rest: &[usize], explained: f64) {
        if explained < self.threshold {
            return;
        }
        let mut terms = [prefix, rest].concat();
        terms.sort_unstable();
        self.best.insert((Reverse((explained / TIE).round() as i64), terms), explained);
        if self.best.len() > self.keep {
            self.best.pop_last();
        }
        if self.best.len() == self.keep {
            self.threshold = self.best.last_key_value().map_or(-1.0, |(_, r2)| r2 - 2.0 * TIE);
        }
    }

    /// Best first.
    pub fn into_subsets(self) -> Vec<Subset> {
        self.best.into_iter().map(|((_, terms), explained)| Subset { terms, explained }).collect()
    }
}
