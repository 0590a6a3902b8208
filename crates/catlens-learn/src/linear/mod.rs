//! Equations of a few descriptors, found by search.
//!
//! Santiago, Guo and Sigman, Chem. Sci. 2018, 9, 2398, describe the practice.

mod beam;
mod diagnostics;
mod equation;
mod exact;
mod job;
mod least_squares;
mod pool;
mod ranking;
mod scramble;
mod stepwise;

use serde::{Deserialize, Serialize};

pub use diagnostics::{Diagnostics, RowInfluence};
pub use equation::{Equation, Factors, Term};
pub use scramble::Scrambling;

use crate::{Context, Error, Learner, Matrix, Target};
use job::Job;

/// The most terms that an equation may have.
pub const MOST_TERMS: usize = 20;
/// The most descriptors that a search takes: it holds their correlation matrix.
pub const MOST_DESCRIPTORS: usize = 5_000;

/// Finds the best equation, and unless told, how many terms it should have.
#[derive(Debug, Clone, PartialEq)]
pub struct BestSubset {
    /// The number of terms, forced ones included; `None` leaves it to inner folds.
    pub terms: Option<usize>,
    /// The most terms to consider; `None` for min(3, units / 3) beyond the forced ones.
    pub max_terms: Option<usize>,
    /// No two terms may have r² at or above this; 1 turns the limit off.
    pub max_collinearity: f64,
    /// How subsets are explored.
    pub search: Search,
    /// What makes one subset better than another of its size.
    pub rank: Rank,
    /// Terms that every equation has.
    pub forced: Vec<Factors>,
    /// Whether products of two descriptors are candidates.
    pub cross_terms: bool,
    /// Whether squares of descriptors are candidates.
    pub squared_terms: bool,
    /// Whether to discount outlying rows by iteratively reweighted least squares.
    pub robust: bool,
    /// How many of the best equations of each size to keep.
    pub keep: usize,
    /// Sizes with more subsets than this are left to the beam search.
    pub exact_limit: f64,
}

/// A way of exploring subsets.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Search {
    /// Every subset, as far as [`BestSubset::exact_limit`] allows.
    #[default]
    Exact,
    /// Every pair, then the best few hundred subsets extended one term at a time.
    Beam,
    /// Adds the most significant term and drops any that lose significance.
    Forward,
    /// Starts with as many terms as the rows allow and drops the least significant.
    Backward,
}

/// The score by which subsets of one size are ordered.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Rank {
    /// The fit to the training rows.
    #[default]
    R2,
    /// Leave-one-out Q², among the subsets kept by R².
    Q2,
}

/// An equation that the search kept, with the figures that the literature quotes.
#[derive(Debug, Clone, PartialEq)]
pub struct Candidate {
    /// The equation.
    pub equation: Equation,
    /// Its R² on the training rows.
    pub r2: f64,
    /// Its leave-one-out Q², with the terms held fixed.
    pub q2: f64,
}

/// The outcome of a search on all training rows.
#[derive(Debug, Clone, PartialEq)]
pub struct Shortlist {
    /// The best equations of the chosen size, best first; never empty.
    pub candidates: Vec<Candidate>,
    /// The search that ran: [`Search::Beam`] where an exact one was too large.
    pub search: Search,
    /// How many terms there were to choose from.
    pub pool: usize,
    /// The largest size considered.
    pub largest: usize,
}

impl Default for BestSubset {
    fn default() -> Self {
        Self {
            terms: None,
            max_terms: None,
            max_collinearity: 0.5,
            search: Search::default(),
            rank: Rank::default(),
            forced: Vec::new(),
            cross_terms: false,
            squared_terms: false,
            robust: false,
            keep: 200,
            exact_limit: 250e6,
        }
    }
}

impl Learner<Matrix> for BestSubset {
    type Model = Equation;

    fn fit(
        &self,
        data: &Matrix,
        rows: &[usize],
        target: &Target,
        context: &Context,
    ) -> Result<Equation, Error> {
        let job = Job::new(self, data, rows, target)?;
        Ok(job.shortlist(job.choose_size(context)?, 1, context)?.candidates.swap_remove(0).equation)
    }
}

impl BestSubset {
    /// The [`keep`](Self::keep) best equations, of which [`fit`](Learner::fit) gives the first.
    pub fn shortlist(
        &self,
        data: &Matrix,
        rows: &[usize],
        target: &Target,
        context: &Context,
    ) -> Result<Shortlist, Error> {
        let job = Job::new(self, data, rows, target)?;
        job.shortlist(job.choose_size(context)?, self.keep, context)
    }

    /// The largest size that is considered with so many units.
    pub fn largest_size(&self, units: usize) -> usize {
        let forced = self.forced.len();
        let usual = (forced + 3).min(units / 3).max(forced).clamp(1, MOST_TERMS);
        self.terms.or(self.max_terms).unwrap_or(usual)
    }

    fn check(&self) -> Result<(), Error> {
        let limit = self.max_collinearity;
        Error::require(limit > 0.0 && limit <= 1.0, "max-collinearity", limit, "above 0, up to 1")?;
        Error::require((1..=10_000).contains(&self.keep), "keep", self.keep, "from 1 to 10,000")?;
        let fewest = self.forced.len().max(1);
        let allowed = format!("from {fewest} to {MOST_TERMS}, forced terms included");
        for (name, size) in [("terms", self.terms), ("max-terms", self.max_terms)] {
            let size = size.unwrap_or(fewest);
            Error::require((fewest..=MOST_TERMS).contains(&size), name, size, &allowed)?;
        }
        let (terms, most) = (self.terms.unwrap_or(0), self.max_terms.unwrap_or(MOST_TERMS));
        Error::require(terms <= most, "terms", terms, "at most `max-terms`")?;
        Ok(())
    }
}

/// The average of the best equations, with each input held to its training range.
///
/// Many equations fit a small table about equally well, and any one of them can run far astray on
/// a new row. An equation with residual sum of squares S weighs (S_best / S)^(units / 4): the
/// square root of its relative likelihood, flattened because the best was picked from so many.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct EquationAverage {
    /// The search, whose largest size is the size averaged.
    pub search: BestSubset,
}

impl EquationAverage {
    /// How many equations are averaged.
    pub const MEMBERS: usize = 50;
}

impl Learner<Matrix> for EquationAverage {
    type Model = Equation;

    fn fit(
        &self,
        data: &Matrix,
        rows: &[usize],
        target: &Target,
        context: &Context,
    ) -> Result<Equation, Error> {
        let job = Job::new(&self.search, data, rows, target)?;
        let members = job.shortlist(job.largest, Self::MEMBERS, context)?.candidates;
        let misfit = |member: &Candidate| (1.0 - member.r2).max(1e-12);
        let least = members.iter().map(misfit).fold(f64::INFINITY, f64::min);
        let weight = |member| (least / misfit(member)).powf(job.units.count() as f64 / 4.0);
        Ok(Equation::clamped_average(members.iter().map(|m| (weight(m), &m.equation))))
    }
}
