//! Recognising the target under another name and in another unit.

use catlens_chem::{Kelvin, Selectivity};
use catlens_learn::Groups;
use catlens_learn::statistics::{
    correlation, mean, pick, range, ranks, spaced, standard_deviation,
};

/// This many rows are enough to tell.
const SAMPLE: usize = 200;

/// Ways of turning a result into something proportional to its other forms.
const FORMS: [fn(f64) -> f64; 6] = [
    |value| value,
    f64::ln,
    log_ratio,
    |fraction| log_ratio(100.0 * fraction),
    |share| log_ratio(2.0 * share - 100.0),
    |fraction| log_ratio(200.0 * fraction - 100.0),
];

/// Whether `column` follows from `target` to within the rounding of both.
///
/// A descriptor can correlate as strongly as it likes: it is a copy only if, in some form, nothing
/// but rounding separates the two.
pub(super) fn is_copy(column: &[f64], target: &[f64], temperatures: &[Kelvin]) -> bool {
    let both: Vec<usize> = (0..column.len()).filter(|&row| column[row].is_finite()).collect();
    let rows = pick(&both, &spaced(both.len(), SAMPLE));
    let (column, target) = (pick(column, &rows), pick(target, &rows));
    if Groups::of_values(&column).count() < 5 {
        return !column.is_empty() && column == target;
    }
    let kelvin: Vec<f64> = rows.iter().map(|&row| temperatures[row].0).collect();
    let alike = vec![1.0; rows.len()];
    let unsigned = |values: &[f64]| values.iter().map(|value| value.abs()).collect::<Vec<_>>();
    let follows = |a: &[f64], b: &[f64]| {
        correlation(&ranks(a), &ranks(b)).abs() > 0.7
            && [(&alike, &alike), (&kelvin, &alike), (&alike, &kelvin)].iter().any(
                |(of_a, of_b)| {
                    let b = FORMS.map(|form| Rounded::new(b, form, of_b));
                    FORMS.iter().any(|&form| {
                        let a = Rounded::new(a, form, of_a);
                        b.iter().any(|b| a.is_linear_in(b))
                    })
                },
            )
    };
    follows(&column, &target) || follows(&unsigned(&column), &unsigned(&target))
}

/// NaN of what cannot be an excess in percent.
fn log_ratio(excess: f64) -> f64 {
    if excess.abs() <= 100.0 { Selectivity::from_excess(excess).log_ratio } else { f64::NAN }
}

/// Values in some form, each with how far the rounding of the original can have moved it.
struct Rounded {
    values: Vec<f64>,
    slack: Vec<f64>,
}

impl Rounded {
    fn new(original: &[f64], form: fn(f64) -> f64, factors: &[f64]) -> Self {
        let is_multiple =
            |step: &f64| original.iter().all(|v| (v / step - (v / step).round()).abs() < 1e-6);
        let step = (0..7).map(|decimals| 0.1f64.powi(decimals)).find(is_multiple).unwrap_or(0.0);
        // A few small whole numbers are counts, such as a chain's length, and were never rounded.
        let (lowest, highest) = range(original);
        let step = if step == 1.0 && highest - lowest < 20.0 { 0.0 } else { step };
        let moved = |(&value, factor): (&f64, &f64)| {
            (form(value + step / 2.0) - form(value - step / 2.0)).abs() * factor / 2.0
        };
        Self {
            values: original
                .iter()
                .zip(factors)
                .map(|(&value, factor)| form(value) * factor)
                .collect(),
            slack: original.iter().zip(factors).map(moved).collect(),
        }
    }

    fn is_linear_in(&self, other: &Self) -> bool {
        let all = self.values.len();
        let finite: Vec<usize> =
            (0..all).filter(|&row| (self.values[row] + other.values[row]).is_finite()).collect();
        let (y, x) = (pick(&self.values, &finite), pick(&other.values, &finite));
        let r = correlation(&x, &y);
        if r.is_nan() || r.abs() < 0.995 {
            return false;
        }
        let spread = standard_deviation(&y);
        let slope = r * spread / standard_deviation(&x);
        let intercept = mean(&y) - slope * mean(&x);
        // The line itself was fitted to rounded numbers, hence the factor.
        let explained = |&&row: &&usize| {
            let slack = 1.5 * (self.slack[row] + slope.abs() * other.slack[row]) + 2e-4 * spread;
            (self.values[row] - intercept - slope * other.values[row]).abs() <= slack
        };
        5 * finite.iter().filter(explained).count() >= 4 * all
    }
}
