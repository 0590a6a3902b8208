//! How well the whole search fits a target that has been shuffled.

use rand::seq::SliceRandom;
use rayon::prelude::*;

use super::BestSubset;
use super::job::Job;
use super::pool::Pool;
use crate::statistics::mean;
use crate::{Context, Error, Groups, Matrix, Random, Target};

/// The outcome of repeating the search on shuffled targets.
#[derive(Debug, Clone, PartialEq)]
pub struct Scrambling {
    /// The share of all searches, the real one included, that did at least as well as the real one.
    pub p: f64,
    /// The best R² of each scramble, at the size of the equation.
    pub r2: Vec<f64>,
}

impl BestSubset {
    /// Repeats the search on `count` shuffles of all rows' targets, moving `groups` as wholes.
    ///
    /// The number of terms was chosen from the data, so testing at that `size` alone would flatter
    /// it. Instead each search is ranked among the others at every size, and judged by its best
    /// rank (Westfall and Young's minimum-p method).
    pub fn scramble(
        &self,
        data: &Matrix,
        target: &Target,
        groups: &Groups,
        size: usize,
        count: usize,
        context: &Context,
    ) -> Result<Scrambling, Error> {
        let rows: Vec<usize> = (0..data.rows()).collect();
        let job = Job::new(self, data, &rows, target)?;
        let pool_for = |values: &[f64]| Pool::new(self, data, &rows, values, job.weights());
        let shared = pool_for(&target.values);
        let best_by_size = |scramble: usize| {
            let values = match scramble {
                0 => target.values.clone(),
                _ => shuffled(&target.values, groups, &mut context.stream(scramble).random()),
            };
            let own = self.cross_terms.then(|| pool_for(&values));
            let found =
                job.search(own.as_ref().unwrap_or(&shared), &values, job.largest, 1, context)?;
            context.monitor.advance();
            let best = found.iter().filter_map(|subsets| Some(subsets.first()?.explained));
            let mut best: Vec<f64> = best.collect();
            let last = best.last().copied().unwrap_or(0.0);
            best.resize(job.largest + 1, last);
            Ok(best)
        };
        let best: Vec<Vec<f64>> =
            (0..=count).into_par_iter().map(best_by_size).collect::<Result<_, Error>>()?;

        // Entry 0 is the forced terms alone; a stepwise search has filled all entries alike.
        let place = |size: usize| size.saturating_sub(shared.forced);
        let chosen = self.terms.is_some() || job.is_stepwise();
        let sizes = place(if chosen { size } else { 1 })..=place(job.largest);
        let rank = |of: &[f64], at: usize| best.iter().filter(|b| b[at] >= of[at] - 1e-12).count();
        let best_rank = |of: &[f64]| sizes.clone().map(|at| rank(of, at)).min();
        let real = best_rank(&best[0]);
        let as_good = best.iter().filter(|search| best_rank(search) <= real).count();
        let r2 = best[1..].iter().map(|search| search[place(size)]).collect();
        Ok(Scrambling { p: as_good as f64 / best.len() as f64, r2 })
    }
}

/// Shuffles the groups' means between groups, and each group's deviations within it.
///
/// The mean of a small group scatters more than that of a large one, so means are exchanged in
/// units of their own expected scatter, √(ρ + (1 − ρ)/n) for intraclass correlation ρ. With groups
/// of one size this is a plain permutation.
fn shuffled(values: &[f64], groups: &Groups, random: &mut Random) -> Vec<f64> {
    let alike = groups.intraclass_correlation(values);
    let scatter = |rows: &[usize]| (alike + (1.0 - alike) / rows.len() as f64).sqrt();
    let (means, centre) = (groups.means(values), mean(values));
    let mut donors: Vec<usize> = (0..groups.count()).collect();
    donors.shuffle(random);
    let mut shuffled = vec![0.0; values.len()];
    for (group, (rows, donor)) in groups.members().iter().zip(donors).enumerate() {
        let offset = (means[donor] - centre) * scatter(rows) / scatter(&groups.members()[donor]);
        let mut sources = rows.clone();
        sources.shuffle(random);
        for (&row, source) in rows.iter().zip(sources) {
            shuffled[row] = centre + offset + values[source] - means[group];
        }
    }
    shuffled
}
