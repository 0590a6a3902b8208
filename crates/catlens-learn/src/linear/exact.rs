//! Trying every subset, on the correlation matrix alone.
//!
//! Choosing a term a sweeps it out of the others, which is one step of a Cholesky factorisation:
//! with f = S[a][j] / S[a][a], term j keeps the variance S[j][j] − f·S[a][j] and the covariance
//! c[j] − f·c[a] with the target, and adding it next gains covariance² / variance of R². Terms are
//! chosen in descending order, so each subset is met once and each scan starts on a whole vector.
//! The last term costs a few instructions for eight candidates, with no division and no store.

use std::borrow::Cow;

use faer::Mat;
use pulp::{Arch, Simd, WithSimd};
use rayon::prelude::*;

use super::pool::{DEPENDENT, LANES, Problem};
use super::ranking::{Ranking, Subset};
use crate::{Context, Error};

/// The `keep` best subsets of each size from 0 to `size`, all of which hold the forced terms.
pub(super) fn search(
    problem: &Problem,
    size: usize,
    keep: usize,
    context: &Context,
) -> Result<Vec<Vec<Subset>>, Error> {
    let pool = problem.pool;
    let mut root = Level {
        covariances: Cow::Borrowed(&pool.correlations),
        rest: Rest::whole(&problem.with_target),
    };
    let forced = pool.forced_terms();
    for &term in forced.iter().rev() {
        let mut swept = root.blank();
        root.sweep(term, &mut swept.rest);
        root.sweep_covariances(term, &mut swept);
        root = swept;
    }

    let mut rankings = vec![Ranking::new(keep); size + 1];
    rankings[forced.len()].offer(&forced, &[], root.rest.explained);
    if let Some(ranking) = rankings.get_mut(forced.len() + 1) {
        root.rest
            .usable()
            .for_each(|term| ranking.offer(&forced, &[term], root.rest.explained_with(term)));
    }
    let depth = size - forced.len();
    if depth >= 2 {
        let is_large = (root.rest.candidates as f64).powi(depth as i32) > 1e7;
        let stripes = if is_large { rayon::current_num_threads() } else { 1 };
        let walk = |stripe| {
            let firsts: Vec<usize> = root.rest.usable().skip(stripe).step_by(stripes).collect();
            let mut walk = Walk {
                prefix: forced.clone(),
                rankings: vec![Ranking::new(keep); size + 1],
                context,
            };
            let mut below: Vec<Level> = (2..depth)
                .map(|below| if below + 1 < depth { root.blank() } else { root.shallow() })
                .collect();
            Arch::new().dispatch(Step {
                walk: &mut walk,
                level: &root,
                firsts: Some(&firsts),
                below: &mut below,
            })?;
            Ok(walk.rankings)
        };
        for found in (0..stripes).into_par_iter().map(walk).collect::<Result<Vec<_>, Error>>()? {
            for subset in found.into_iter().flat_map(Ranking::into_subsets) {
                rankings[subset.terms.len()].offer(&subset.terms, &[], subset.explained);
            }
        }
    }
    Ok(rankings.into_iter().map(Ranking::into_subsets).collect())
}

/// What is left of the candidates once some terms are swept out.
struct Level<'a> {
    /// Laid out as [`Pool::correlations`](super::pool::Pool::correlations).
    covariances: Cow<'a, Mat<f64>>,
    rest: Rest,
}

/// What is left of each candidate by itself.
#[derive(Clone)]
struct Rest {
    /// The terms before this position may still be chosen.
    candidates: usize,
    /// The R² of the terms swept out.
    explained: f64,
    /// Two columns, which faer aligns for whole vectors: variances, and covariances with the target.
    moments: Mat<f64>,
}

impl Rest {
    fn whole(with_target: &[f64]) -> Self {
        let moment = |term, column| {
            if column == 0 { 1.0 } else { with_target.get(term).copied().unwrap_or(0.0) }
        };
        let candidates = with_target.len();
        Self {
            candidates,
            explained: 0.0,
            moments: Mat::from_fn(candidates.next_multiple_of(LANES), 2, moment),
        }
    }

    #[inline(always)]
    fn variances(&self) -> &[f64] {
        self.moments.col_as_slice(0)
    }

    #[inline(always)]
    fn with_target(&self) -> &[f64] {
        self.moments.col_as_slice(1)
    }

    /// The candidates that neither break the limit (NaN) nor depend on the chosen terms.
    #[inline(always)]
    fn usable(&self) -> impl Iterator<Item = usize> {
        let variances = self.variances()[..self.candidates].iter().enumerate();
        variances.filter(|(_, variance)| **variance > DEPENDENT).map(|(term, _)| term)
    }

    #[inline(always)]
    fn explained_with(&self, term: usize) -> f64 {
        self.explained + self.with_target()[term].powi(2) / self.variances()[term]
    }
}

impl Level<'_> {
    fn blank(&self) -> Level<'static> {
        let (rows, columns) = self.covariances.shape();
        Level { covariances: Cow::Owned(Mat::zeros(rows, columns)), rest: self.rest.clone() }
    }

    /// Room for the deepest level, whose covariances are never stored.
    fn shallow(&self) -> Level<'static> {
        Level { covariances: Cow::Owned(Mat::new()), rest: self.rest.clone() }
    }

    /// The covariances of `term` with the terms before it, padded with NaN to whole vectors.
    #[inline(always)]
    fn row(&self, term: usize) -> &[f64] {
        &self.covariances.col_as_slice(term)[..term.next_multiple_of(LANES)]
    }

    /// Makes `next` what choosing `term` leaves of each candidate.
    #[inline(always)]
    fn sweep(&self, term: usize, next: &mut Rest) {
        next.candidates = term;
        next.explained = self.rest.explained_with(term);
        let (pivot, inverse) = (self.row(term), 1.0 / self.rest.variances()[term]);
        let slope = self.rest.with_target()[term] * inverse;
        for ((next, own), shared) in
            next.moments.col_as_slice_mut(0).iter_mut().zip(self.rest.variances()).zip(pivot)
        {
            *next = own - shared * shared * inverse;
        }
        subtract(next.moments.col_as_slice_mut(1), self.rest.with_target(), slope, pivot);
    }

    /// Completes `next`, after [`sweep`](Self::sweep), with what is left between the candidates.
    #[inline(always)]
    fn sweep_covariances(&self, term: usize, next: &mut Level) {
        let (pivot, inverse) = (self.row(term), 1.0 / self.rest.variances()[term]);
        let covariances = next.covariances.to_mut();
        for other in next.rest.usable() {
            subtract(
                covariances.col_as_slice_mut(other),
                self.row(other),
                pivot[other] * inverse,
                pivot,
            );
        }
    }
}

/// difference = row − factor · pivot.
#[inline(always)]
fn subtract(difference: &mut [f64], row: &[f64], factor: f64, pivot: &[f64]) {
    for ((difference, row), pivot) in difference.iter_mut().zip(row).zip(pivot) {
        *difference = row - factor * pivot;
    }
}

/// A depth-first walk over the subsets that begin with certain terms.
struct Walk<'a> {
    prefix: Vec<usize>,
    /// One for each size.
    rankings: Vec<Ranking>,
    context: &'a Context<'a>,
}

impl Walk<'_> {
    /// Offers every subset made of the prefix, `term` and one term before it. The covariances of
    /// `term` are row − factor · pivot, worked out on the way.
    #[inline(always)]
    fn scan<S: Simd>(
        &mut self,
        simd: S,
        rest: &Rest,
        term: usize,
        (row, factor, pivot): (&[f64], f64, &[f64]),
    ) {
        let ranking = &mut self.rankings[self.prefix.len() + 2];
        let (variances, with_target) = (rest.variances(), rest.with_target());
        let inverse = 1.0 / variances[term];
        let slope = with_target[term] * inverse;
        let explained = rest.explained + slope * with_target[term];

        let needed = simd.splat_f64s(ranking.threshold() - explained);
        let (factors, inverses, slopes) =
            (simd.splat_f64s(-factor), simd.splat_f64s(-inverse), simd.splat_f64s(-slope));
        let vectors = |values| S::as_simd_f64s(values).0.iter();
        let mut promising = simd.greater_than_f64s(needed, needed);
        for (((&row, &pivot), &variance), &covariance) in
            vectors(row).zip(vectors(pivot)).zip(vectors(variances)).zip(vectors(with_target))
        {
            let shared = simd.mul_add_e_f64s(factors, pivot, row);
            let variance = simd.mul_add_e_f64s(simd.mul_f64s(shared, inverses), shared, variance);
            let covariance = simd.mul_add_e_f64s(shared, slopes, covariance);
            let gains_enough = simd.greater_than_f64s(
                simd.mul_f64s(covariance, covariance),
                simd.mul_f64s(needed, variance),
            );
            promising = simd.or_m64s(promising, gains_enough);
        }
        // Only whether any lane is set counts: with AVX-512, pulp 0.22 counts lanes from the end.
        if simd.first_true_m64s(promising) == S::F64_LANES {
            return;
        }
        // Scoring again without vectors makes the result the same on every processor.
        for last in 0..term {
            let shared = row[last] - factor * pivot[last];
            let variance = variances[last] - shared * shared * inverse;
            let squared = (with_target[last] - shared * slope).powi(2);
            if variance > DEPENDENT && squared > (ranking.threshold() - explained) * variance {
                ranking.offer(&self.prefix, &[term, last], explained + squared / variance);
            }
        }
    }
}

/// Offers the subsets three terms larger than the prefix, then goes deeper. It is compiled for each
/// instruction set.
struct Step<'a, 'walk> {
    walk: &'a mut Walk<'walk>,
    level: &'a Level<'a>,
    /// At the root, the first terms that fall to this walk.
    firsts: Option<&'a [usize]>,
    /// Room for the deeper levels.
    below: &'a mut [Level<'static>],
}

impl WithSimd for Step<'_, '_> {
    type Output = Result<(), Error>;

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) -> Self::Output {
        let Self { walk, level, firsts, below } = self;
        for term in level.rest.usable() {
            walk.context.check()?;
            let pivot = level.row(term);
            match firsts.map(|firsts| firsts.binary_search(&term)) {
                Some(Err(_)) => continue,
                Some(Ok(_)) => walk.scan(simd, &level.rest, term, (pivot, 0.0, pivot)),
                None => {}
            }
            let Some((next, below)) = below.split_first_mut() else { continue };
            level.sweep(term, &mut next.rest);
            walk.prefix.push(term);
            let inverse = 1.0 / level.rest.variances()[term];
            for other in next.rest.usable() {
                walk.scan(
                    simd,
                    &next.rest,
                    other,
                    (level.row(other), pivot[other] * inverse, pivot),
                );
            }
            if !below.is_empty() {
                level.sweep_covariances(term, next);
                simd.vectorize(Step { walk, level: next, firsts: None, below })?;
            }
            walk.prefix.pop();
        }
        Ok(())
    }
}
