//! The findings of a fit as plain data: what `summary.json` holds.
//!
//! A figure that is undefined is NaN here and `null` in JSON.

mod build;
mod test_scores;

pub use catlens_learn::classes::{ClassScores, Confusion};
pub use catlens_learn::linear::Search;
pub use catlens_learn::network::Hyperparameters;
pub use catlens_learn::validation::{Errors, Evidence};
pub use catlens_table::TargetKind;
use indexmap::IndexMap;
use serde::Serialize;

pub use super::classes::{ClassSummary, CutSummary, RuleSummary};
pub use super::controls::{ControlScore, RangeScore};
use crate::Verdict;
pub use crate::report::words::figure;

/// The name under which random folds appear among the verdicts.
pub const NEW_COMBINATIONS: &str = "new_combinations";
/// The entry among the verdicts that appears when labels alone may explain the skill.
pub const BEYOND_LABELS: &str = "beyond_labels";

/// The entry among the models for picking one of several candidates, anew in each fold.
pub const CHOICE: &str = "choice";

/// The findings of one fit.
#[derive(Debug, Clone, Serialize)]
pub struct Summary {
    /// The version of catlens.
    pub catlens: &'static str,
    /// The answer in plain sentences.
    pub answer: Vec<String>,
    /// The worst of the decisive verdicts; `none` if nothing was validated.
    pub verdict: Verdict,
    /// The predictor's verdict on random folds and for each label.
    pub verdicts: IndexMap<String, Verdict>,
    /// The name of the model that `predict` uses.
    pub predictor: String,
    /// The target's column.
    pub target: String,
    /// What its numbers mean.
    pub target_kind: TargetKind,
    /// Its unit, in which the errors of `models` are given.
    pub unit: &'static str,
    /// The number of training rows.
    pub rows: usize,
    /// The number of test rows.
    pub test_rows: usize,
    /// The number of rows set aside.
    pub rows_set_aside: usize,
    /// The two classes and their threshold, if the target is no number.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub classes: Option<ClassSummary>,
    /// The best equation.
    pub equation: Option<EquationSummary>,
    /// Each model on the folds of the first group, or else on random folds, and on the test.
    pub models: IndexMap<&'static str, ModelSummary>,
    /// Where the split's column names several tests, each model's scores on each.
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    pub test_sets: IndexMap<String, TestSet>,
    /// With `repeats`, each model's errors on the tests of all splits.
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    pub repeats: IndexMap<&'static str, Repeated>,
    /// Whether the predictor learned from whole structures.
    pub has_structures: bool,
    /// How the predictor was trained, if it is made of networks.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub network: Option<NetworkSummary>,
    /// With several candidates, the errors on those folds when each fold picks its own.
    pub choice: Option<Errors>,
    /// Each way of holding rows out; the first gave `models`.
    pub validation: Vec<SchemeSummary>,
    /// The rows that cause most of the predictor's squared error, worst first.
    pub worst_rows: Vec<ErrorShare>,
    /// The predictor's held-out errors in each range of the target, lowest first.
    pub error_by_range: Vec<RangeScore>,
    /// The predictor on the real data, and then under each control that was asked for.
    pub controls: Vec<ControlScore>,
    /// The scatter between replicates, if there are any.
    pub replicates: Option<Replicates>,
    /// The rows that were tried and gave no product, if there are any.
    pub tried_and_failed: Option<TriedAndFailed>,
    /// MODI: 0.5 if neighbours in descriptor space are no more alike than chance, 1 at best.
    pub modelability: f64,
    /// What was skipped, guessed or interpreted.
    pub notes: Vec<String>,
    /// The descriptors.
    pub descriptors: Vec<String>,
    /// Every other column but the target, with the reason.
    pub excluded: IndexMap<String, String>,
}

/// The best equation, with the customary figures and the honest ones.
#[derive(Debug, Clone, Serialize)]
pub struct EquationSummary {
    /// What it gives: the target, `ΔΔG‡` or `ln(ratio)`.
    pub of: String,
    /// The unit of that.
    pub unit: &'static str,
    /// Its value where every term is zero.
    pub intercept: f64,
    /// Each term's coefficient, for descriptors z-scored on the training rows (population SD).
    pub terms: IndexMap<String, f64>,
    /// R² on the training rows.
    pub r2: f64,
    /// Leave-one-out Q² with the terms held fixed.
    pub q2: f64,
    /// R² of repeated k-fold cross-validation with the terms held fixed.
    pub k_fold_r2: f64,
    /// The k of that.
    pub k_fold: usize,
    /// R² on the test rows, about the training mean.
    pub predicted_r2: Option<f64>,
    /// Q² when the whole search is repeated inside each fold.
    pub nested_q2: Option<f64>,
    /// The chance that the search fits a shuffled target as well.
    pub scramble_p: Option<f64>,
    /// The search that found it.
    pub search: Search,
    /// How many of the equations kept are within 0.05 of its Q², itself included.
    pub rivals: usize,
    /// More on each term.
    pub details: Vec<TermSummary>,
    /// The rows that fail the outlier test.
    pub outliers: Vec<String>,
    /// The rows that cause most of the nested squared error, worst first.
    pub worst_rows: Vec<ErrorShare>,
}

/// One term of the equation.
#[derive(Debug, Clone, Serialize)]
pub struct TermSummary {
    /// Its name.
    pub term: String,
    /// The standard error of its coefficient, as if it had been chosen beforehand.
    pub standard_error: f64,
    /// The share of folds whose equation has it.
    pub chosen: Option<f64>,
    /// The descriptors that can take its place, best first.
    pub stand_ins: Vec<StandIn>,
}

/// A descriptor that can take a term's place.
#[derive(Debug, Clone, Serialize)]
pub struct StandIn {
    /// Its name.
    pub descriptor: String,
    /// Its correlation with the term.
    pub r: f64,
    /// The equation's R² with it swapped in.
    pub r2: f64,
}

/// One model.
#[derive(Debug, Clone, Default, Serialize)]
pub struct ModelSummary {
    /// On held-out folds.
    #[serde(flatten)]
    pub held_out: Option<Scores>,
    /// On the test rows.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub test: Option<Scores>,
    /// The columns for lack of which it could not be tested.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub test_lacks: Vec<String>,
}

/// One of several tests.
#[derive(Debug, Clone, Serialize)]
pub struct TestSet {
    /// Its number of rows.
    pub rows: usize,
    /// Each model's scores.
    pub models: IndexMap<&'static str, Scores>,
}

/// One model's errors over several random splits.
#[derive(Debug, Clone, Serialize)]
pub struct Repeated {
    /// Of its RMSE.
    pub rmse: Spread,
    /// Of its MAE.
    pub mae: Spread,
    /// Of its R².
    pub r2: Spread,
    /// On each split.
    pub splits: Vec<Errors>,
}

/// The networks that a predictor averages.
#[derive(Debug, Clone, Serialize)]
pub struct NetworkSummary {
    /// What they were trained with.
    #[serde(flatten)]
    pub hyperparameters: Hyperparameters,
    /// The number of weights in one.
    pub weights: usize,
    /// The epochs that each one ran.
    pub epochs: Vec<usize>,
    /// The number of trials in the search for hyperparameters.
    pub trials: usize,
}

/// How well one model predicted some rows.
#[derive(Debug, Clone, Serialize)]
pub struct Scores {
    /// In the target's own unit.
    #[serde(flatten)]
    pub errors: Errors,
    /// R² about the training mean.
    pub predicted_r2: f64,
    /// The share of rows inside 90 % intervals that were calibrated without them.
    pub coverage: Option<f64>,
    /// For a selectivity, the errors as ΔΔG‡ and as ee.
    #[serde(flatten)]
    pub selectivity: Option<SelectivityErrors>,
    /// For two classes, how well they were told apart. The errors are then those of the probabilities.
    #[serde(flatten)]
    pub classes: Option<ClassScores>,
}

/// Errors in the two units that chemists quote. Rows without a temperature count as 25 °C.
#[derive(Debug, Clone, Serialize)]
pub struct SelectivityErrors {
    /// As ΔΔG‡ in kcal/mol.
    pub kcal_mol: Errors,
    /// As an excess in percent.
    pub ee: Errors,
    /// How many rows are within 5 % ee.
    pub within_5_ee: usize,
    /// How many rows are within 10 % ee.
    pub within_10_ee: usize,
}

/// One way of holding rows out.
#[derive(Debug, Clone, Serialize)]
pub struct SchemeSummary {
    /// The label whose levels are held out, or [`NEW_COMBINATIONS`].
    pub name: String,
    /// The number of folds.
    pub folds: usize,
    /// Whether its verdict counts toward the overall one.
    pub decisive: bool,
    /// The predictor's verdict.
    pub verdict: Verdict,
    /// The predictor against the training mean, on the models' scale.
    #[serde(flatten)]
    pub evidence: Evidence,
    /// The predictor against the labels-only model.
    pub against_labels: Evidence,
    /// Half the width of the predictor's 90 % interval, on the models' scale.
    pub half_width: Option<f64>,
    /// Each model's scores.
    pub models: IndexMap<&'static str, Scores>,
    /// For a label, the predictor's RMSE in a level.
    pub group_rmse: Option<Spread>,
    /// For a label, its R² in a level, about the training mean.
    pub group_predicted_r2: Option<Spread>,
    /// For a label, the predictor's errors in each level.
    #[serde(skip)]
    pub groups: Vec<GroupScore>,
}

/// The predictor's errors in one held-out level of a label.
#[derive(Debug, Clone)]
pub struct GroupScore {
    /// The level.
    pub level: String,
    /// Its number of rows.
    pub rows: usize,
    /// The errors.
    pub errors: Errors,
    /// R² about the training mean.
    pub predicted_r2: f64,
}

/// A mean and a sample standard deviation.
#[derive(Debug, Clone, Copy, Serialize)]
pub struct Spread {
    /// The mean.
    pub mean: f64,
    /// The standard deviation.
    pub sd: f64,
}

/// One row's part in a model's squared error.
#[derive(Debug, Clone, Serialize)]
pub struct ErrorShare {
    /// What the row is called.
    pub name: String,
    /// Its number in the sheet.
    pub row: u32,
    /// Its measured value.
    pub measured: f64,
    /// Its held-out prediction.
    pub predicted: f64,
    /// Its share of the squared error on the models' scale.
    pub share: f64,
}

/// Rows that agree in every descriptor and label. No model can beat their scatter.
#[derive(Debug, Clone, Serialize)]
pub struct Replicates {
    /// How many rows have a replicate.
    pub rows: usize,
    /// Their pooled standard deviation, in the target's own unit.
    pub sd: f64,
}

/// Rows whose target is missing just where another response is lowest.
#[derive(Debug, Clone, Serialize)]
pub struct TriedAndFailed {
    /// How many there are.
    pub rows: usize,
    /// The other response.
    pub column: String,
    /// Its highest value among them.
    pub highest: f64,
}

impl Summary {
    /// The name under which the predictor is scored: its own, or [`CHOICE`] if it was picked.
    pub fn scored_as(&self) -> &str {
        if self.models.contains_key(CHOICE) { CHOICE } else { &self.predictor }
    }

    /// The predictor's entry in [`models`](Self::models).
    pub fn predictor_scores(&self) -> &ModelSummary {
        &self.models[self.scored_as()]
    }

    /// Whether on the test rows the predictor does no better than the training mean.
    pub fn fails_test(&self) -> bool {
        self.predictor_scores().test.as_ref().is_some_and(|test| test.predicted_r2 <= 0.0)
    }
}
