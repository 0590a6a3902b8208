//! Growing the best subsets one term at a time, where there are too many to try them all.

use super::exact;
use super::pool::{DEPENDENT, Problem};
use super::ranking::{Ranking, Subset};
use crate::{Context, Error};

/// How many subsets of each size are extended.
const WIDTH: usize = 200;

/// Like [`exact::search`], which it uses up to `exact_size` terms.
pub(super) fn search(
    problem: &Problem,
    exact_size: usize,
    size: usize,
    keep: usize,
    context: &Context,
) -> Result<Vec<Vec<Subset>>, Error> {
    let width = keep.max(WIDTH);
    let mut by_size = exact::search(problem, exact_size, width, context)?;
    for parents in exact_size..size {
        let mut ranking = Ranking::new(width);
        for parent in by_size[parents].iter().take(WIDTH) {
            context.check()?;
            for (term, explained) in Growth::of(problem, &parent.terms).extensions() {
                ranking.offer(&parent.terms, &[term], explained);
            }
        }
        // A subset reached from two parents can round to two neighbouring scores.
        let mut subsets = ranking.into_subsets();
        subsets.dedup_by(|a, b| a.terms == b.terms);
        by_size.push(subsets);
    }
    by_size.iter_mut().for_each(|subsets| subsets.truncate(keep));
    Ok(by_size)
}

/// A subset with its Cholesky factor, from which the gain of any further term follows.
pub(super) struct Growth<'a> {
    problem: &'a Problem<'a>,
    /// In the order added.
    pub terms: Vec<usize>,
    /// R².
    pub explained: f64,
    factor: Vec<Vec<f64>>,
    variances: Vec<f64>,
    with_target: Vec<f64>,
}

impl<'a> Growth<'a> {
    pub fn of(problem: &'a Problem, terms: &[usize]) -> Self {
        let mut growth = Self {
            problem,
            terms: Vec::new(),
            explained: 0.0,
            factor: Vec::new(),
            variances: vec![1.0; problem.with_target.len()],
            with_target: problem.with_target.clone(),
        };
        terms.iter().for_each(|&term| growth.add(term));
        growth
    }

    pub fn add(&mut self, term: usize) {
        let length = self.variances[term].sqrt();
        let along = self.with_target[term] / length;
        let others = 0..self.variances.len();
        let mut column: Vec<f64> = others.map(|o| self.problem.pool.correlation(term, o)).collect();
        for earlier in &self.factor {
            column.iter_mut().zip(earlier).for_each(|(entry, e)| *entry -= earlier[term] * e);
        }
        for (other, entry) in column.iter_mut().enumerate() {
            *entry /= length;
            self.variances[other] -= *entry * *entry;
            self.with_target[other] -= *entry * along;
        }
        self.explained += along * along;
        self.factor.push(column);
        self.terms.push(term);
    }

    /// Each term that may be added, with the R² that it would give.
    pub fn extensions(&self) -> impl Iterator<Item = (usize, f64)> {
        let usable = (0..self.variances.len()).filter(|&term| self.variances[term] > DEPENDENT);
        usable.map(|term| {
            (term, self.explained + self.with_target[term].powi(2) / self.variances[term])
        })
    }
}
