//! How far predictions lie from measurements.

use serde::Serialize;

use crate::statistics::{mean, sum_of_squares, varies};

/// The errors of some predictions.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct Errors {
    /// The root of the mean squared error.
    pub rmse: f64,
    /// The mean absolute error.
    pub mae: f64,
    /// 1 − SSE/SST about the evaluated rows' own mean; NaN if they are all alike.
    pub r2: f64,
}

impl Errors {
    /// Compares two lists, row by row.
    pub fn of(observed: &[f64], predicted: &[f64]) -> Self {
        let mse = mean(&squared_errors(observed, predicted));
        let variance = sum_of_squares(observed) / observed.len() as f64;
        Self {
            rmse: mse.sqrt(),
            mae: mean(&absolute_errors(observed, predicted)),
            r2: if varies(observed) { 1.0 - mse / variance } else { f64::NAN },
        }
    }

    /// 1 − MSE/MSE(baseline). Against the training mean, this is the literature's predicted R².
    pub fn skill_over(&self, baseline: &Self) -> f64 {
        1.0 - (self.rmse / baseline.rmse).powi(2)
    }
}

/// |observed − predicted| for each row.
pub fn absolute_errors(observed: &[f64], predicted: &[f64]) -> Vec<f64> {
    observed.iter().zip(predicted).map(|(y, prediction)| (y - prediction).abs()).collect()
}

/// (observed − predicted)² for each row.
pub fn squared_errors(observed: &[f64], predicted: &[f64]) -> Vec<f64> {
    observed.iter().zip(predicted).map(|(y, prediction)| (y - prediction).powi(2)).collect()
}
