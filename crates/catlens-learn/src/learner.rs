//! The one interface behind which every model is fitted, validated, saved and applied.

use crate::{Context, Error};

/// The settings of a model, ready to be fitted to a dataset of type `D`.
pub trait Learner<D>: Sync {
    /// What fitting gives.
    type Model: Model<D>;

    /// Learns from `rows` alone. Scaling and selection happen here, so each fold repeats them.
    fn fit(
        &self,
        data: &D,
        rows: &[usize],
        target: &Target,
        context: &Context,
    ) -> Result<Self::Model, Error>;
}

/// A fitted model, which applies to any dataset with the columns it was fitted on.
pub trait Model<D>: Send + Sync {
    /// One prediction for each of `rows`; NaN where an input that the model uses is NaN.
    fn predict(&self, data: &D, rows: &[usize]) -> Vec<f64>;

    /// The positions of the descriptors that predictions depend on, ascending.
    fn inputs(&self) -> Vec<usize>;
}

/// What is to be learned, with an entry for every row of the dataset.
#[derive(Debug, Clone, PartialEq)]
pub struct Target {
    /// The measured values, all finite.
    pub values: Vec<f64>,
    /// Each row's positive weight in a fit; `None` weighs rows alike.
    pub weights: Option<Vec<f64>>,
    /// Each row's unit. Rows of one unit stay together in a learner's inner folds.
    pub units: Vec<usize>,
}

impl Target {
    /// Unweighted values, with each row its own unit.
    pub fn new(values: Vec<f64>) -> Self {
        Self { units: (0..values.len()).collect(), weights: None, values }
    }

    /// The weight of one row.
    pub fn weight(&self, row: usize) -> f64 {
        self.weights.as_ref().map_or(1.0, |weights| weights[row])
    }

    /// The weighted mean of `rows`.
    pub fn mean(&self, rows: &[usize]) -> f64 {
        let total: f64 = rows.iter().map(|&row| self.weight(row)).sum();
        rows.iter().map(|&row| self.weight(row) * self.values[row]).sum::<f64>() / total
    }
}
