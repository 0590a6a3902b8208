//! Forward selection and backward elimination by partial F tests.
//!
//! These are the methods of the papers. Their p-values ignore the search, so they only steer it.

use faer::linalg::solvers::DenseSolveCore;
use faer::{Col, Mat, Side};

use super::beam::Growth;
use super::pool::Problem;
use super::ranking::Subset;
use crate::statistics::upper_tail;
use crate::{Context, Error};

/// A term enters at a p-value below this, and survives backward elimination at or below it.
const ENTER: f64 = 0.05;
/// In forward selection, a term leaves again at a p-value above this.
const LEAVE: f64 = 0.10;
/// The most terms that backward elimination starts from.
const LARGEST_START: usize = 100;

/// Adds terms while they are significant, up to `size`; with `fixed`, exactly that many.
pub(super) fn forward(problem: &Problem, size: usize, fixed: bool) -> Subset {
    let mut growth = Growth::of(problem, &problem.pool.forced_terms());
    // Entering and leaving could in principle cycle, hence the bound.
    for _ in 0..4 * size {
        let Some((term, explained)) = strongest(&growth) else { break };
        let terms = growth.terms.len();
        let p = p_value(problem, terms + 1, explained, explained - growth.explained);
        if terms >= size || (!fixed && terms > 0 && p >= ENTER) {
            break;
        }
        growth.add(term);
        if let Some((position, p)) = weakest(problem, &growth.terms)
            && !fixed
            && p > LEAVE
            && growth.terms[position] != term
        {
            growth.terms.remove(position);
            growth = Growth::of(problem, &growth.terms);
        }
    }
    subset(problem, growth.terms)
}

/// Drops terms while there are more than `size` and, unless `fixed`, while one is insignificant.
///
/// It starts from all terms if the rows and the collinearity limit allow, else from a greedy choice
/// of up to half as many terms as rows.
pub(super) fn backward(
    problem: &Problem,
    size: usize,
    fixed: bool,
    context: &Context,
) -> Result<Subset, Error> {
    let (rows, all) = (problem.pool.rows(), problem.with_target.len());
    let start = if all + 2 <= rows { all } else { rows / 2 }.min(LARGEST_START).max(size);
    let mut growth = Growth::of(problem, &problem.pool.forced_terms());
    while let Some((term, _)) = strongest(&growth).filter(|_| growth.terms.len() < start) {
        growth.add(term);
    }
    let mut terms = growth.terms;
    while let Some((position, p)) = weakest(problem, &terms) {
        context.check()?;
        if terms.len() <= size && (fixed || p <= ENTER || terms.len() == 1) {
            break;
        }
        terms.remove(position);
    }
    Ok(subset(problem, terms))
}

fn subset(problem: &Problem, mut terms: Vec<usize>) -> Subset {
    let explained = Growth::of(problem, &terms).explained;
    terms.sort_unstable();
    Subset { terms, explained }
}

/// The term whose addition gives the highest R², with that R².
fn strongest(growth: &Growth) -> Option<(usize, f64)> {
    growth.extensions().min_by(|a, b| b.1.total_cmp(&a.1))
}

/// The position and p-value of the free term whose removal costs least R²: β² / (R⁻¹)ᵢᵢ.
fn weakest(problem: &Problem, terms: &[usize]) -> Option<(usize, f64)> {
    let size = terms.len();
    let correlations =
        Mat::from_fn(size, size, |a, b| problem.pool.correlation(terms[a], terms[b]));
    let inverse = correlations.lblt(Side::Lower).inverse();
    let with_target = Col::from_fn(size, |position| problem.with_target[terms[position]]);
    let slopes = &inverse * &with_target;
    let explained = slopes.transpose() * &with_target;
    let losses = (problem.pool.forced..size).map(|i| (i, slopes[i].powi(2) / inverse[(i, i)]));
    let (position, loss) = losses.min_by(|a, b| a.1.total_cmp(&b.1))?;
    Some((position, p_value(problem, size, explained, loss)))
}

/// The p-value of one term that contributes `gain` to the R² of an equation of `size` terms.
fn p_value(problem: &Problem, size: usize, explained: f64, gain: f64) -> f64 {
    let freedom = problem.pool.rows() as f64 - size as f64 - 1.0;
    2.0 * upper_tail((gain * freedom / (1.0 - explained).max(1e-12)).sqrt(), freedom)
}
