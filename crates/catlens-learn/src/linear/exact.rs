//! Trying every subset, on the correlation matrix alone.
//!
//! Choosing a term a sweeps it out of the others, which is one step of a Cholesky factorisation:
//! with f = S[a][j] / S[a][a], term j keeps the variance S[j][j] − f·S[a][j] and the covariance
//! c[j] − f·c[a] with the target, and adding it next gains covariance² / variance of R². Terms are
//! chosen in descending order, so each subset is met once and each scan starts on a whole vector.
//! The last term costs a few instructions for eight candidates, and no division.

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
    let mut with_target = problem.with_target.clone();
    with_target.resize(pool.stride, 0.0);
    let mut root = Level {
        candidates: pool.terms.len(),
        stride: pool.stride,
        covariances: pool.correlations.as_slice().into(),
        variances: vec![1.0; pool.stride],
        with_target,
        explained: 0.0,
    };
    let forced = pool.forced_terms();
    for &term in forced.iter().rev() {
        let mut swept = Level::blank(pool.stride);
        root.sweep(term, &mut swept);
        root = swept;
    }

    let mut rankings = vec![Ranking::new(keep); size + 1];
    rankings[forced.len()].offer(&forced, &[], root.explained);
    if let Some(ranking) = rankings.get_mut(forced.len() + 1) {
        for term in root.usable() {
            ranking.offer(&forced, &[term], root.explained_with(term));
        }
    }
    let depth = size - forced.len();
    if depth >= 2 {
        let large = (root.candidates as f64).powi(depth as i32) > 1e7;
        let stripes = if large { rayon::current_num_threads() } else { 1 };
        let walk = |stripe| {
            let firsts = root.usable().skip(stripe).step_by(stripes).collect();
            let rankings = vec![Ranking::new(keep); size + 1];
            Walk { prefix: forced.clone(), rankings, context }.run(&root, firsts, depth)
        };
        for found in (0..stripes).into_par_iter().map(walk).collect::<Result<Vec<_>, _>>()? {
            for subset in found.into_iter().flat_map(Ranking::into_subsets) {
                rankings[subset.terms.len()].offer(&subset.terms, &[], subset.explained);
            }
        }
    }
    Ok(rankings.into_iter().map(Ranking::into_subsets).collect())
}

/// What is left of the candidates and the target once some terms are swept out.
struct Level<'a> {
    /// The terms before this position may still be chosen.
    candidates: usize,
    stride: usize,
    /// Laid out as [`Pool::correlations`](super::pool::Pool::correlations).
    covariances: std::borrow::Cow<'a, [f64]>,
    variances: Vec<f64>,
    with_target: Vec<f64>,
    /// The R² of the terms swept out.
    explained: f64,
}

impl Level<'_> {
    fn blank(stride: usize) -> Self {
        Self {
            candidates: 0,
            stride,
            covariances: vec![0.0; stride * stride].into(),
            variances: vec![0.0; stride],
            with_target: vec![0.0; stride],
            explained: 0.0,
        }
    }

    /// The candidates that neither break the limit (NaN) nor depend on the chosen terms.
    #[inline(always)]
    fn usable(&self) -> impl Iterator<Item = usize> {
        (0..self.candidates).filter(|&term| self.variances[term] > DEPENDENT)
    }

    #[inline(always)]
    fn explained_with(&self, term: usize) -> f64 {
        self.explained + self.with_target[term].powi(2) / self.variances[term]
    }

    /// The covariances of `term` with the terms before it, padded with NaN to whole vectors.
    #[inline(always)]
    fn row(&self, term: usize) -> &[f64] {
        &self.covariances[term * self.stride..][..term.next_multiple_of(LANES)]
    }

    /// Makes `next` the level that choosing `term` leads to.
    #[inline(always)]
    fn sweep(&self, term: usize, next: &mut Level) {
        next.candidates = term;
        next.explained = self.explained_with(term);
        let (pivot, inverse) = (self.row(term), 1.0 / self.variances[term]);
        let covariances = next.covariances.to_mut();
        for other in 0..term {
            let factor = pivot[other] * inverse;
            next.variances[other] = self.variances[other] - factor * pivot[other];
            next.with_target[other] = self.with_target[other] - factor * self.with_target[term];
            if next.variances[other] > DEPENDENT {
                let swept = covariances[other * self.stride..].as_chunks_mut::<LANES>().0;
                let (row, pivot) =
                    (self.row(other).as_chunks::<LANES>().0, pivot.as_chunks::<LANES>().0);
                for ((swept, row), pivot) in swept.iter_mut().zip(row).zip(pivot) {
                    *swept = std::array::from_fn(|lane| row[lane] - factor * pivot[lane]);
                }
            }
        }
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
    fn run(
        mut self,
        root: &Level,
        firsts: Vec<usize>,
        depth: usize,
    ) -> Result<Vec<Ranking>, Error> {
        let mut below: Vec<Level> = (2..depth).map(|_| Level::blank(root.stride)).collect();
        let step = Step { walk: &mut self, level: root, terms: Some(&firsts), below: &mut below };
        Arch::new().dispatch(step)?;
        Ok(self.rankings)
    }

    /// Offers every subset made of the prefix, `term` and one term before it.
    #[inline(always)]
    fn scan<S: Simd>(&mut self, simd: S, level: &Level, term: usize) {
        let ranking = &mut self.rankings[self.prefix.len() + 2];
        let (row, inverse) = (level.row(term), 1.0 / level.variances[term]);
        let slope = level.with_target[term] * inverse;
        let explained = level.explained + slope * level.with_target[term];

        let needed = simd.splat_f64s(ranking.threshold() - explained);
        let (inverses, slopes) = (simd.splat_f64s(-inverse), simd.splat_f64s(-slope));
        let vectors = |values| S::as_simd_f64s(values).0.iter();
        let lanes = vectors(row).zip(vectors(&level.variances)).zip(vectors(&level.with_target));
        for (vector, ((&shared, &variance), &covariance)) in lanes.enumerate() {
            let variance = simd.mul_add_e_f64s(simd.mul_f64s(shared, inverses), shared, variance);
            let covariance = simd.mul_add_e_f64s(shared, slopes, covariance);
            let squared = simd.mul_f64s(covariance, covariance);
            let promising = simd.greater_than_f64s(squared, simd.mul_f64s(needed, variance));
            // Only whether any lane is set counts: with AVX-512, pulp 0.22 counts lanes from the end.
            if simd.first_true_m64s(promising) == S::F64_LANES {
                continue;
            }
            // Scoring again without vectors makes the result the same on every processor.
            for last in vector * S::F64_LANES..(vector + 1) * S::F64_LANES {
                let variance = level.variances[last] - row[last] * row[last] * inverse;
                let covariance = level.with_target[last] - row[last] * slope;
                if variance > DEPENDENT {
                    let gain = covariance * covariance / variance;
                    ranking.offer(&self.prefix, &[term, last], explained + gain);
                }
            }
        }
    }
}

/// One level of the walk, compiled for each instruction set.
struct Step<'a, 'walk, 'level> {
    walk: &'a mut Walk<'walk>,
    level: &'a Level<'a>,
    /// The terms to choose next; `None` for all usable ones.
    terms: Option<&'a [usize]>,
    /// Room for the deeper levels.
    below: &'a mut [Level<'level>],
}

impl WithSimd for Step<'_, '_, '_> {
    type Output = Result<(), Error>;

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) -> Self::Output {
        let Self { walk, level, terms, below } = self;
        walk.context.check()?;
        for term in level.usable() {
            if terms.is_some_and(|terms| terms.binary_search(&term).is_err()) {
                continue;
            }
            walk.scan(simd, level, term);
            if let Some((next, below)) = below.split_first_mut() {
                level.sweep(term, next);
                walk.prefix.push(term);
                simd.vectorize(Step { walk, level: next, terms: None, below })?;
                walk.prefix.pop();
            }
        }
        Ok(())
    }
}
