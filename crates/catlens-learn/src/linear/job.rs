//! One search from start to finish: choosing the size, the method and the winners.

use rayon::prelude::*;

use super::pool::Pool;
use super::ranking::Subset;
use super::{BestSubset, Candidate, Equation, MOST_DESCRIPTORS, Rank, Search, Shortlist, Term};
use super::{beam, exact, least_squares, stepwise};
use crate::statistics::{mean, pick, t_statistic};
use crate::validation::Folds;
use crate::{Context, Error, Groups, Matrix, Model, Target};

/// One search problem: settings, and the rows they apply to.
pub(super) struct Job<'a> {
    settings: &'a BestSubset,
    data: &'a Matrix,
    rows: &'a [usize],
    target: &'a Target,
    pub units: Groups,
    /// The largest size to consider.
    pub largest: usize,
}

impl<'a> Job<'a> {
    pub fn new(
        settings: &'a BestSubset,
        data: &'a Matrix,
        rows: &'a [usize],
        target: &'a Target,
    ) -> Result<Self, Error> {
        settings.check()?;
        if rows.is_empty() {
            return Err(Error::NoRows);
        }
        if data.columns() > MOST_DESCRIPTORS {
            return Err(Error::TooWide { descriptors: data.columns() });
        }
        let units = Groups::by(pick(&target.units, rows));
        let largest = settings.largest_size(units.count());
        Ok(Self { settings, data, rows, target, units, largest })
    }

    pub fn is_stepwise(&self) -> bool {
        matches!(self.settings.search, Search::Forward | Search::Backward)
    }

    pub fn values(&self) -> Vec<f64> {
        pick(&self.target.values, self.rows)
    }

    pub fn weights(&self) -> Vec<f64> {
        self.rows.iter().map(|&row| self.target.weight(row)).collect()
    }

    /// The smallest size whose held-out error is within one standard error of the lowest.
    pub fn choose_size(&self, context: &Context) -> Result<usize, Error> {
        let smallest = self.settings.forced.len().max(1);
        let settled = self.settings.terms.is_some() || self.is_stepwise();
        if settled || smallest >= self.largest || self.units.count() < 3 {
            return Ok(self.largest);
        }
        let sizes = smallest..=self.largest;
        let folds = Folds::new(&self.units, None, context);
        let by_fold = folds.map(self.rows, context, |training, held_out, context| {
            let job = Job::new(self.settings, self.data, training, self.target)?;
            let job = Job { largest: self.largest, ..job };
            let found = job.explore(self.largest, 1, context)?;
            let squared_errors = |size| {
                let equation = found.best_of(size, 1).swap_remove(0).equation.clamped();
                let predictions = equation.predict(self.data, held_out);
                let error = |(&row, prediction): (&usize, f64)| {
                    self.target.weight(row) * (prediction - self.target.values[row]).powi(2)
                };
                held_out.iter().zip(predictions).map(error).sum::<f64>()
            };
            Ok(sizes.clone().map(squared_errors).collect::<Vec<f64>>())
        })?;
        let errors: Vec<Vec<f64>> = (0..sizes.count())
            .map(|size| by_fold.iter().map(|errors| errors[size]).collect())
            .collect();
        let lowest = errors.iter().min_by(|a, b| mean(a).total_cmp(&mean(b))).expect("two sizes");
        let clearly_worse = |errors: &Vec<f64>| {
            t_statistic(&errors.iter().zip(lowest).map(|(a, b)| a - b).collect::<Vec<_>>()) > 1.0
        };
        Ok(smallest + errors.iter().take_while(|errors| clearly_worse(errors)).count())
    }

    pub fn shortlist(
        &self,
        size: usize,
        keep: usize,
        context: &Context,
    ) -> Result<Shortlist, Error> {
        let found = self.explore(size, keep, context)?;
        Ok(Shortlist {
            candidates: found.best_of(size, keep),
            search: self.search_for(&found.pool, size),
            pool: found.pool.terms.len(),
            largest: self.largest,
        })
    }

    /// Searches sizes up to `size`. A robust search runs again under the first winner's weights,
    /// so that an outlier does not choose the terms.
    fn explore(&self, size: usize, keep: usize, context: &Context) -> Result<Found<'_>, Error> {
        let keep = if self.settings.rank == Rank::Q2 { keep.max(self.settings.keep) } else { keep };
        let values = self.values();
        let search = |weights: Vec<f64>| {
            let pool = Pool::new(self.settings, self.data, self.rows, &values, weights);
            let by_size = self.search(&pool, &values, size, keep, context)?;
            Ok::<_, Error>(Found { job: self, pool, by_size })
        };
        let found = search(self.weights())?;
        if !self.settings.robust {
            return Ok(found);
        }
        search(self.regress(&found.pool.terms_of(&found.subsets_of(size)[0])).weights)
    }

    /// The best subsets of each size from 0 to `size`; stepwise searches fill one size only.
    pub fn search(
        &self,
        pool: &Pool,
        values: &[f64],
        size: usize,
        keep: usize,
        context: &Context,
    ) -> Result<Vec<Vec<Subset>>, Error> {
        context.check()?;
        let problem = pool.problem(values);
        let size = size.min(self.rows.len().saturating_sub(2)).max(pool.forced);
        let fixed = self.settings.terms.is_some();
        let mut by_size = vec![Vec::new(); size + 1];
        let subset = match self.search_for(pool, size) {
            Search::Exact => return exact::search(&problem, size, keep, context),
            Search::Beam => {
                return beam::search(&problem, self.exact_size(pool, size), size, keep, context);
            }
            Search::Forward => stepwise::forward(&problem, size, fixed),
            Search::Backward => stepwise::backward(&problem, size, fixed, context)?,
        };
        let terms = subset.terms.len();
        by_size[terms].push(subset);
        Ok(by_size)
    }

    fn search_for(&self, pool: &Pool, size: usize) -> Search {
        match self.settings.search {
            Search::Exact if self.exact_size(pool, size) < size => Search::Beam,
            search => search,
        }
    }

    /// The largest size, up to `size`, at which every subset is tried. Pairs always are.
    fn exact_size(&self, pool: &Pool, size: usize) -> usize {
        let limit =
            if self.settings.search == Search::Beam { 0.0 } else { self.settings.exact_limit };
        let free = (pool.terms.len() - pool.forced) as f64;
        let subsets =
            |terms: usize| (0..terms).map(|t| (free - t as f64) / (t + 1) as f64).product();
        let affordable = (3..=size).take_while(|&terms| limit >= subsets(terms)).count();
        size.min(pool.forced + 2 + affordable)
    }

    pub fn regress(&self, terms: &[Term]) -> least_squares::Fit {
        let columns: Vec<_> = terms.iter().map(|term| term.values(self.data, self.rows)).collect();
        let solve =
            if self.settings.robust { least_squares::robust } else { least_squares::weighted };
        solve(&columns, &self.values(), self.weights())
    }
}

/// The subsets that a search kept.
struct Found<'a> {
    job: &'a Job<'a>,
    pool: Pool,
    by_size: Vec<Vec<Subset>>,
}

impl Found<'_> {
    /// The subsets of `size` terms, or of fewer if the limits leave none of that size.
    fn subsets_of(&self, size: usize) -> &[Subset] {
        let mut sizes = self.by_size.iter().take(size + 1).rev();
        sizes.find(|subsets| !subsets.is_empty()).expect("the forced terms alone are a subset")
    }

    fn best_of(&self, size: usize, keep: usize) -> Vec<Candidate> {
        let candidate = |subset| {
            let terms = self.pool.terms_of(subset);
            let fit = self.job.regress(&terms);
            Candidate {
                r2: fit.r2(),
                q2: fit.q2(),
                equation: Equation::new(terms, &fit.coefficients),
            }
        };
        let mut candidates: Vec<Candidate> =
            self.subsets_of(size).par_iter().with_min_len(16).map(candidate).collect();
        if self.job.settings.rank == Rank::Q2 {
            candidates.sort_by(|a, b| b.q2.total_cmp(&a.q2));
        }
        candidates.truncate(keep);
        candidates
    }
}
