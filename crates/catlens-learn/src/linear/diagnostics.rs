//! The customary checks of one equation, with its terms held fixed.

use super::job::Job;
use super::{BestSubset, Equation, Factors, Term};
use crate::statistics::{correlation, mean, upper_tail};
use crate::validation::{Errors, Folds, cross_validate};
use crate::{Context, Error, Groups, Matrix, Scale, Target};

/// How often k-fold cross-validation is repeated on fresh folds.
const REPEATS: usize = 10;
/// A descriptor can stand in for a term if their r² is at least this.
const STAND_IN: f64 = 0.5;

/// Figures that take the equation's terms as given, and so flatter a search.
#[derive(Debug, Clone, PartialEq)]
pub struct Diagnostics {
    /// The mean R² of repeated k-fold cross-validation.
    pub k_fold_r2: f64,
    /// The standard error of each term's coefficient.
    pub standard_errors: Vec<f64>,
    /// One for each row.
    pub rows: Vec<RowInfluence>,
    /// For each term, the descriptors correlated with it: column, r, and R² with it swapped in.
    /// Best first.
    pub stand_ins: Vec<Vec<(usize, f64, f64)>>,
}

/// How far one row lies from the equation, and how hard it pulls.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct RowInfluence {
    /// The row's diagonal entry of the hat matrix.
    pub leverage: f64,
    /// Its residual over the standard error estimated without it, which follows Student's t.
    pub studentised: f64,
    /// The two-sided p-value of that, times the number of rows (Bonferroni), at most 1.
    pub outlier_p: f64,
    /// Its weight in the fit.
    pub weight: f64,
}

impl BestSubset {
    /// Checks an `equation` that these settings found on all rows, with `k` folds for k-fold R².
    pub fn diagnose(
        &self,
        equation: &Equation,
        data: &Matrix,
        target: &Target,
        k: usize,
        context: &Context,
    ) -> Result<Diagnostics, Error> {
        let rows: Vec<usize> = (0..data.rows()).collect();
        let job = Job::new(self, data, &rows, target)?;
        let terms: Vec<Term> = equation.terms.iter().map(|&(term, _)| term).collect();
        let fit = job.regress(&terms);
        let freedom = rows.len() as f64 - terms.len() as f64 - 1.0;
        let squares: f64 = fit.residuals.iter().zip(&fit.weights).map(|(e, w)| w * e * e).sum();
        let has_noise = fit.r2() < 1.0 - 1e-12;
        let influence = |row: usize| {
            let (leverage, weight) = (fit.leverages[row], fit.weights[row]);
            // A row that the robust fit discounted is judged at the weight it was given.
            let residual = fit.residuals[row] * target.weight(row).sqrt();
            let own = weight * fit.residuals[row].powi(2) / (1.0 - leverage);
            let noise = ((squares - own).max(0.0) / (freedom - 1.0)).sqrt();
            let testable = leverage < 1.0 - 1e-9 && has_noise;
            let studentised =
                if testable { residual / noise / (1.0 - leverage).sqrt() } else { 0.0 };
            let p = 2.0 * upper_tail(studentised.abs(), freedom - 1.0);
            RowInfluence {
                leverage,
                studentised,
                outlier_p: (p * rows.len() as f64).min(1.0),
                weight,
            }
        };

        let scales = Scale::of_varying(data, &rows);
        let stand_ins = |position: usize| {
            let values = terms[position].values(data, &rows);
            let swap = |&scale: &Scale| {
                let r = correlation(&values, data.column(scale.column));
                let taken = terms.iter().any(|term| term.factors() == Factors(scale.column, None));
                let mut swapped = terms.clone();
                swapped[position] = Term(scale, None);
                (r * r >= STAND_IN && !taken).then(|| (scale.column, r, job.regress(&swapped).r2()))
            };
            let mut found: Vec<_> =
                scales.iter().filter_map(swap).filter(|s| s.2.is_finite()).collect();
            found.sort_by(|a, b| b.2.total_cmp(&a.2));
            found
        };

        Ok(Diagnostics {
            k_fold_r2: self.k_fold(&terms, data, target, k, context)?,
            standard_errors: (fit.unit_variances[1..].iter())
                .map(|variance| (variance * squares / freedom).sqrt())
                .collect(),
            rows: rows.iter().map(|&row| influence(row)).collect(),
            stand_ins: (0..terms.len()).map(stand_ins).collect(),
        })
    }

    fn k_fold(
        &self,
        terms: &[Term],
        data: &Matrix,
        target: &Target,
        k: usize,
        context: &Context,
    ) -> Result<f64, Error> {
        if terms.is_empty() {
            return Ok(f64::NAN);
        }
        let mut own = Matrix::new(data.rows());
        let rows: Vec<usize> = (0..data.rows()).collect();
        terms.iter().for_each(|term| own.push("", term.values(data, &rows)));
        let fixed = Self {
            terms: Some(terms.len()),
            forced: (0..terms.len()).map(|column| Factors(column, None)).collect(),
            robust: self.robust,
            ..Self::default()
        };
        let repeat = |repeat| {
            let context = context.stream(repeat);
            let folds = Folds::new(&Groups::by(&rows), Some(k), &context);
            let (predictions, _) = cross_validate(&fixed, &own, target, &folds, &context, |_| ())?;
            Ok(Errors::of(&target.values, &predictions).r2)
        };
        Ok(mean(&(0..REPEATS).map(repeat).collect::<Result<Vec<_>, Error>>()?))
    }
}
