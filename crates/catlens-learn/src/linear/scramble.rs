//! How well the whole search fits a target that has been shuffled.

use rand::seq::SliceRandom;
use rayon::prelude::*;

use super::BestSubset;
use super::job::Job;
use super::pool::Pool;
use crate::statistics::{mean, pick};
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
    /// Repeats the search on `count` shuffles of all rows' targets, moving the groups of each of
    /// `groupings` as wholes. There must be one at least.
    ///
    /// The number of terms was chosen from the data, so testing at that `size` alone would flatter
    /// it. Instead each search is ranked among the others at every size, and judged by its best
    /// rank (Westfall and Young's minimum-p method).
    pub fn scramble(
        &self,
        data: &Matrix,
        target: &Target,
        groupings: &[&Groups],
        size: usize,
        count: usize,
        context: &Context,
    ) -> Result<Scrambling, Error> {
        let rows: Vec<usize> = (0..data.rows()).collect();
        let job = Job::new(self, data, &rows, target)?;
        let pool_for = |values: &[f64]| Pool::new(self, data, &rows, values, job.weights());
        let (shared, shuffler) =
            (pool_for(&target.values), Shuffler::new(&target.values, groupings));
        let best_by_size = |scramble: usize| {
            let values = match scramble {
                0 => target.values.clone(),
                _ => shuffler.shuffle(&mut context.stream(scramble).random()),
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

/// Takes the target apart into the effects of each grouping, coarsest first, and shuffles each
/// grouping's effects between its groups; what is left is shuffled inside the last one's groups.
///
/// The mean of a small group scatters more than that of a large one, so effects are exchanged in
/// units of their own expected scatter, √(ρ + (1 − ρ)/n) for intraclass correlation ρ. With each
/// row its own group this is a plain permutation.
struct Shuffler<'a> {
    centre: f64,
    /// Each grouping, with each group's effect in units of its scatter, and that scatter.
    effects: Vec<(&'a Groups, Vec<f64>, Vec<f64>)>,
    rest: Vec<f64>,
}

impl<'a> Shuffler<'a> {
    fn new(values: &[f64], groupings: &[&'a Groups]) -> Self {
        let mut groupings = groupings.to_vec();
        groupings.sort_by_key(|groups| groups.count());
        let centre = mean(values);
        let mut rest: Vec<f64> = values.iter().map(|value| value - centre).collect();
        let take_effects = |groups: &'a Groups| {
            let (alike, means) = (groups.intraclass_correlation(&rest), groups.means(&rest));
            rest.iter_mut().zip(groups.of_row()).for_each(|(rest, &group)| *rest -= means[group]);
            let scatter = |rows: &Vec<usize>| (alike + (1.0 - alike) / rows.len() as f64).sqrt();
            let scatters: Vec<f64> = groups.members().iter().map(scatter).collect();
            (groups, means.iter().zip(&scatters).map(|(mean, s)| mean / s).collect(), scatters)
        };
        Self { centre, effects: groupings.into_iter().map(take_effects).collect(), rest }
    }

    fn shuffle(&self, random: &mut Random) -> Vec<f64> {
        let mut values = vec![self.centre; self.rest.len()];
        for (groups, effects, scatters) in &self.effects {
            let mut effects = effects.clone();
            effects.shuffle(random);
            values
                .iter_mut()
                .zip(groups.of_row())
                .for_each(|(value, &g)| *value += effects[g] * scatters[g]);
        }
        for rows in self.effects.last().into_iter().flat_map(|(finest, ..)| finest.members()) {
            let mut rest = pick(&self.rest, rows);
            rest.shuffle(random);
            rows.iter().zip(rest).for_each(|(&row, rest)| values[row] += rest);
        }
        values
    }
}
