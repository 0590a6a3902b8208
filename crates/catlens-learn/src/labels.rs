//! The baseline that knows each row's labels and nothing of chemistry.

use std::cmp::Reverse;

use serde::{Deserialize, Serialize};

use crate::statistics::pick;
use crate::trees::{ExtraTrees, Forest};
use crate::{Context, Error, Groups, Learner, Matrix, Model, Target};

/// The most levels, commonest first, whose combinations the trees see.
const MOST_INDICATORS: usize = 100;
/// Rounds of backfitting; the shrinkage makes it settle quickly.
const ROUNDS: usize = 10;

/// Predicts from labels alone: an effect for each level, then trees for their combinations.
///
/// The matrix holds each label's level as a whole number. A level that training did not see has no
/// effect. Effects are shrunk as in a random-effects model: as if each level had (1 − ρ)/ρ more rows
/// at the mean, where ρ is the intraclass correlation of what the other labels leave.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct LabelsOnly;

/// What [`LabelsOnly`] learns.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct LabelEffects {
    mean: f64,
    /// For each label, the effect of each level.
    effects: Vec<Vec<f64>>,
    /// The label and level behind each 0/1 input of the trees.
    indicators: Vec<(usize, f64)>,
    combinations: Forest,
}

impl Learner<Matrix> for LabelsOnly {
    type Model = LabelEffects;

    fn fit(
        &self,
        labels: &Matrix,
        rows: &[usize],
        target: &Target,
        context: &Context,
    ) -> Result<LabelEffects, Error> {
        let mean = target.mean(rows);
        let weights: Vec<f64> = rows.iter().map(|&row| target.weight(row)).collect();
        let typical_weight = crate::statistics::mean(&weights);
        let mut rest: Vec<f64> = rows.iter().map(|&row| target.values[row] - mean).collect();
        let codes: Vec<Vec<f64>> =
            (0..labels.columns()).map(|l| pick(labels.column(l), rows)).collect();
        let levels: Vec<Groups> = codes.iter().map(|codes| Groups::of_values(codes)).collect();
        let highest = |codes: &Vec<f64>| codes.iter().map(|&code| code as usize).max().unwrap_or(0);
        let mut effects: Vec<Vec<f64>> = codes.iter().map(|c| vec![0.0; highest(c) + 1]).collect();

        for label in (0..levels.len()).cycle().take(ROUNDS * levels.len()) {
            let effect_of = |row: usize| effects[label][codes[label][row] as usize];
            let left: Vec<f64> = (0..rows.len()).map(|row| rest[row] + effect_of(row)).collect();
            let alike = levels[label].intraclass_correlation(&left).clamp(0.01, 0.99);
            let prior = typical_weight * (1.0 - alike) / alike;
            for members in levels[label].members() {
                let effect = &mut effects[label][codes[label][members[0]] as usize];
                let total: f64 = members.iter().map(|&row| weights[row]).sum();
                let sum: f64 =
                    members.iter().map(|&row| weights[row] * (rest[row] + *effect)).sum();
                let change = sum / (total + prior) - *effect;
                members.iter().for_each(|&row| rest[row] -= change);
                *effect += change;
            }
        }

        let mut common: Vec<(usize, &Vec<usize>)> = (levels.iter().enumerate())
            .flat_map(|(label, levels)| {
                levels.members().iter().map(move |members| (label, members))
            })
            .filter(|(_, members)| members.len() >= 3 && levels.len() > 1)
            .collect();
        common.sort_by_key(|(_, members)| Reverse(members.len()));
        common.truncate(MOST_INDICATORS);
        let indicators: Vec<_> =
            common.iter().map(|&(l, members)| (l, codes[l][members[0]])).collect();
        let rest =
            Target { weights: target.weights.as_ref().map(|_| weights), ..Target::new(rest) };
        let trees = ExtraTrees { trees: 20, min_leaf: 3, ..ExtraTrees::default() };
        let inputs = indicate(&indicators, labels, rows);
        let combinations = trees.fit(&inputs, &rest.units, &rest, context)?;
        Ok(LabelEffects { mean, effects, indicators, combinations })
    }
}

impl LabelEffects {
    /// Whether a model that was read from a file fits a matrix of so many labels.
    pub fn is_consistent(&self, labels: usize) -> bool {
        self.effects.len() == labels
            && self.indicators.iter().all(|&(label, _)| label < labels)
            && self.combinations.inputs().iter().all(|&input| input < self.indicators.len())
    }
}

impl Model<Matrix> for LabelEffects {
    fn predict(&self, labels: &Matrix, rows: &[usize]) -> Vec<f64> {
        let positions: Vec<usize> = (0..rows.len()).collect();
        let combined =
            self.combinations.predict(&indicate(&self.indicators, labels, rows), &positions);
        let additive = |row: usize| -> f64 {
            let effects = self.effects.iter().enumerate();
            effects
                .filter_map(|(label, effects)| effects.get(labels.get(row, label) as usize))
                .sum()
        };
        rows.iter()
            .zip(combined)
            .map(|(&row, combined)| self.mean + additive(row) + combined)
            .collect()
    }

    fn inputs(&self) -> Vec<usize> {
        (0..self.effects.len()).collect()
    }
}

fn indicate(indicators: &[(usize, f64)], labels: &Matrix, rows: &[usize]) -> Matrix {
    Matrix::from_fn(rows.len(), indicators.len(), |row, indicator| {
        let (label, level) = indicators[indicator];
        f64::from(labels.get(rows[row], label) == level)
    })
}
