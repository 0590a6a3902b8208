//! Fitting the coefficients of given terms.

use faer::Mat;
use faer::linalg::triangular_solve::solve_upper_triangular_in_place;

use crate::statistics::{quantile, standard_deviation};

/// A least-squares fit with an intercept.
#[derive(Debug, Clone)]
pub(super) struct Fit {
    /// The intercept, then one slope for each column.
    pub coefficients: Vec<f64>,
    /// The diagonal of (XᵀWX)⁻¹: each coefficient's variance at unit noise.
    pub unit_variances: Vec<f64>,
    /// Observed minus fitted.
    pub residuals: Vec<f64>,
    /// The diagonal of the hat matrix.
    pub leverages: Vec<f64>,
    /// The weights that the coefficients were fitted under.
    pub weights: Vec<f64>,
    /// The weights that R² and Q² use: a robust fit is scored on the rows it discounted too.
    scoring_weights: Vec<f64>,
    /// Σ w (y − ȳ)².
    total: f64,
}

/// Minimises Σ w (y − Xβ)² by QR decomposition.
pub(super) fn weighted(columns: &[Vec<f64>], values: &[f64], weights: Vec<f64>) -> Fit {
    let (rows, size) = (values.len(), columns.len() + 1);
    let x = |row: usize, column: usize| if column == 0 { 1.0 } else { columns[column - 1][row] };
    let roots: Vec<f64> = weights.iter().map(|weight| weight.sqrt()).collect();
    let decomposition = Mat::from_fn(rows, size, |row, column| roots[row] * x(row, column)).qr();
    let q = decomposition.compute_thin_Q();
    let mut inverse = Mat::<f64>::identity(size, size);
    solve_upper_triangular_in_place(decomposition.thin_R(), inverse.as_mut(), faer::Par::Seq);

    let scaled = faer::Col::from_fn(rows, |row| roots[row] * values[row]);
    let coefficients: Vec<f64> = (&inverse * (q.transpose() * scaled)).iter().copied().collect();
    let fitted = |row| (0..size).map(|column| coefficients[column] * x(row, column)).sum::<f64>();
    let sum = |of: &dyn Fn(usize) -> f64| (0..rows).map(|row| weights[row] * of(row)).sum::<f64>();
    let centre = sum(&|row| values[row]) / sum(&|_| 1.0);
    Fit {
        unit_variances: inverse.row_iter().map(|row| row.squared_norm_l2()).collect(),
        residuals: (0..rows).map(|row| values[row] - fitted(row)).collect(),
        leverages: q.row_iter().map(|row| row.iter().map(|entry| entry * entry).sum()).collect(),
        total: sum(&|row| (values[row] - centre).powi(2)),
        coefficients,
        scoring_weights: weights.clone(),
        weights,
    }
}

/// Iteratively reweighted least squares with Tukey's bisquare.
///
/// A residual r weighs (1 − u²)² where u = r / (4.685 s) is below 1, and next to nothing beyond;
/// s is the median absolute residual over 0.6745. The constant keeps 95 % efficiency on normal noise.
pub(super) fn robust(columns: &[Vec<f64>], values: &[f64], weights: Vec<f64>) -> Fit {
    let plain = weighted(columns, values, weights.clone());
    let negligible = 1e-10 * standard_deviation(values);
    let mut fit = plain.clone();
    for _ in 0..100 {
        let sizes: Vec<f64> =
            fit.residuals.iter().zip(&weights).map(|(r, w)| r.abs() * w.sqrt()).collect();
        let cutoff = 4.685 * quantile(&sizes, 0.5) / 0.674_489_750_196;
        if cutoff.is_nan() || cutoff <= negligible {
            break;
        }
        // The floor keeps a term determined when all of its rows are outliers.
        let bisquare = |size: f64| (1.0 - (size / cutoff).powi(2)).max(1e-5).powi(2);
        let reweighted = sizes.iter().zip(&weights).map(|(&size, w)| w * bisquare(size)).collect();
        let before = std::mem::replace(&mut fit, weighted(columns, values, reweighted));
        let mut changes = before.coefficients.iter().zip(&fit.coefficients);
        if changes.all(|(old, new)| (old - new).abs() <= 100.0 * negligible) {
            break;
        }
    }
    Fit { scoring_weights: weights, total: plain.total, ..fit }
}

impl Fit {
    /// 1 − SSE/SST.
    pub fn r2(&self) -> f64 {
        self.explained(|row| self.residuals[row])
    }

    /// 1 − PRESS/SST, where leaving a row out turns its residual e into e / (1 − leverage).
    ///
    /// −∞ if one row alone determines a term, for nothing can then predict that row.
    pub fn q2(&self) -> f64 {
        self.explained(|row| match 1.0 - self.leverages[row] {
            slack if slack > 1e-9 => self.residuals[row] / slack,
            _ => f64::INFINITY,
        })
    }

    fn explained(&self, error: impl Fn(usize) -> f64) -> f64 {
        let squares =
            self.scoring_weights.iter().enumerate().map(|(row, w)| w * error(row).powi(2));
        if self.total > 0.0 { 1.0 - squares.sum::<f64>() / self.total } else { 0.0 }
    }
}
