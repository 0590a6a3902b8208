//! The terms that a search chooses from, reduced to their correlations.

use faer::linalg::matmul::triangular::{BlockStructure, matmul};
use faer::{Accum, Col, Mat, Par};

use super::ranking::Subset;
use super::{BestSubset, Factors, Term};
use crate::statistics::varies;
use crate::{Matrix, Scale};

/// Columns of correlations are padded to a multiple of this, the widest vector of `f64`.
pub(super) const LANES: usize = 8;
/// A term with less than this share of its variance left depends on those already chosen.
pub(super) const DEPENDENT: f64 = 1e-9;
/// How many cross terms are candidates: those most correlated with the target in these rows.
const CROSS_TERMS: usize = 200;

/// Everything that a search needs and that does not depend on the target, so scrambles share it.
pub(super) struct Pool {
    /// The free terms, then the forced ones.
    pub terms: Vec<Term>,
    /// How many are forced.
    pub forced: usize,
    /// Column i holds the correlations of term i with the terms before it, then NaN. A pair that
    /// breaks the collinearity limit is NaN too, which rules out every subset holding it for free.
    pub correlations: Mat<f64>,
    /// Each term's values, weighted, centred and of length 1.
    basis: Mat<f64>,
    weights: Vec<f64>,
}

/// A pool and one target.
pub(super) struct Problem<'a> {
    pub pool: &'a Pool,
    /// Each term's correlation with the target.
    pub with_target: Vec<f64>,
}

impl Pool {
    /// `values` only serve to shortlist cross terms.
    pub fn new(
        settings: &BestSubset,
        data: &Matrix,
        rows: &[usize],
        values: &[f64],
        weights: Vec<f64>,
    ) -> Self {
        let scales = Scale::of_varying(data, rows);
        let mut free: Vec<Term> = scales.iter().map(|&scale| Term(scale, None)).collect();
        if settings.cross_terms {
            free.extend(promising_products(&free, data, rows, values, &weights));
        }
        if settings.squared_terms {
            free.extend(scales.iter().map(|&scale| Term(scale, Some(scale))));
        }
        free.retain(|term| !settings.forced.contains(&term.factors()));
        let scale = |column| scales.iter().copied().find(|scale| scale.column == column);
        let term = |&Factors(first, second): &Factors| match second {
            None => Some(Term(scale(first)?, None)),
            Some(second) => Some(Term(scale(first)?, Some(scale(second)?))),
        };

        // In one fold a forced term can be constant, or repeat another; it then sits that fold out.
        let mut forced = Vec::new();
        let mut directions: Vec<Col<f64>> = Vec::new();
        for term in settings.forced.iter().filter_map(term) {
            let Some(mut rest) = unit_vector(term.values(data, rows), &weights) else { continue };
            for direction in &directions {
                rest -= direction * (direction.transpose() * &rest);
            }
            if rest.squared_norm_l2() > DEPENDENT && forced.len() + 1 < rows.len() {
                directions.push(&rest / rest.norm_l2());
                forced.push(term);
            }
        }

        let mut basis = Mat::zeros(rows.len(), free.len() + forced.len());
        let mut terms = Vec::new();
        for &term in free.iter().chain(&forced) {
            if let Some(vector) = unit_vector(term.values(data, rows), &weights) {
                basis.col_mut(terms.len()).copy_from(vector);
                terms.push(term);
            }
        }
        basis.truncate(rows.len(), terms.len());
        let correlations = correlate(&basis, terms.len() - forced.len(), settings.max_collinearity);
        Self { terms, forced: forced.len(), correlations, basis, weights }
    }

    /// The problem of explaining `values`.
    pub fn problem(&self, values: &[f64]) -> Problem<'_> {
        let with_target = match unit_vector(values.to_vec(), &self.weights) {
            Some(target) => (self.basis.transpose() * target).iter().copied().collect(),
            None => vec![0.0; self.terms.len()],
        };
        Problem { pool: self, with_target }
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.weights.len()
    }

    /// The positions of the forced terms.
    pub fn forced_terms(&self) -> Vec<usize> {
        (self.terms.len() - self.forced..self.terms.len()).collect()
    }

    /// The correlation of two terms; NaN if they may not stand together.
    pub fn correlation(&self, a: usize, b: usize) -> f64 {
        if a == b { 1.0 } else { self.correlations[(a.min(b), a.max(b))] }
    }

    pub fn terms_of(&self, subset: &Subset) -> Vec<Term> {
        subset.terms.iter().map(|&position| self.terms[position]).collect()
    }
}

/// [`Pool::correlations`] of the columns of `basis`. Forced terms, which follow the `free` ones,
/// are exempt from the limit among themselves.
fn correlate(basis: &Mat<f64>, free: usize, max_collinearity: f64) -> Mat<f64> {
    let size = basis.ncols();
    let mut correlations = Mat::full(size.next_multiple_of(LANES), size, f64::NAN);
    matmul(
        correlations.subrows_mut(0, size),
        BlockStructure::StrictTriangularUpper,
        Accum::Replace,
        basis.transpose(),
        BlockStructure::Rectangular,
        basis,
        BlockStructure::Rectangular,
        1.0,
        Par::Seq,
    );
    for term in (0..size).filter(|_| max_collinearity < 1.0) {
        for r in &mut correlations.col_as_slice_mut(term)[..term.min(free)] {
            *r = if *r * *r < max_collinearity { *r } else { f64::NAN };
        }
    }
    correlations
}

/// √w · (x − x̄), scaled to length 1; `None` of a constant.
fn unit_vector(mut values: Vec<f64>, weights: &[f64]) -> Option<Col<f64>> {
    if !varies(&values) {
        return None;
    }
    let total: f64 = weights.iter().sum();
    let centre = values.iter().zip(weights).map(|(x, w)| x * w).sum::<f64>() / total;
    values.iter_mut().zip(weights).for_each(|(x, w)| *x = (*x - centre) * w.sqrt());
    let vector = faer::ColRef::from_slice(&values);
    Some(vector / vector.norm_l2())
}

/// The products of two of `singles` that correlate best with the target.
///
/// With z-scores Z, all covariances come from ZᵀW·diag(y)·Z and all variances from (Z∘Z)ᵀW(Z∘Z).
fn promising_products(
    singles: &[Term],
    data: &Matrix,
    rows: &[usize],
    values: &[f64],
    weights: &[f64],
) -> Vec<Term> {
    let Some(target) = unit_vector(values.to_vec(), weights) else { return Vec::new() };
    let z: Vec<Vec<f64>> = singles.iter().map(|term| term.values(data, rows)).collect();
    let moment = |power: i32, weight: &dyn Fn(usize) -> f64| {
        let plain = Mat::from_fn(rows.len(), z.len(), |row, column| z[column][row].powi(power));
        let weighted = Mat::from_fn(rows.len(), z.len(), |row, c| weight(row) * plain[(row, c)]);
        plain.transpose() * weighted
    };
    let covariances = moment(1, &|row| weights[row].sqrt() * target[row]);
    let (sums, squares) = (moment(1, &|row| weights[row]), moment(2, &|row| weights[row]));
    let total: f64 = weights.iter().sum();

    let mut best = super::ranking::Ranking::new(CROSS_TERMS);
    for second in 0..z.len() {
        for first in 0..second {
            let pair = (first, second);
            let variance = squares[pair] - sums[pair].powi(2) / total;
            if variance > DEPENDENT * total {
                best.offer(&[], &[first, second], covariances[pair].powi(2) / variance);
            }
        }
    }
    let product = |pair: Subset| Term(singles[pair.terms[0]].0, Some(singles[pair.terms[1]].0));
    best.into_subsets().into_iter().map(product).collect()
}
