//! The one validation engine: folds, baselines, verdicts, intervals and the domain.

mod domain;
mod errors;
mod folds;
pub mod intervals;
mod schemes;
mod splits;
mod verdict;

use rayon::prelude::*;

pub use domain::{Domain, Position};
pub use errors::{Errors, absolute_errors, squared_errors};
pub use folds::{Folds, cross_validate};
pub use schemes::Scheme;
pub use splits::Split;
pub use verdict::{Evidence, FEWEST_UNITS, SIGNIFICANCE, Verdict};

use crate::linear::Factors;
use crate::statistics::pick;
use crate::{Context, Error, Features, Fitted, Groups, Method, Target};

/// The skill over labels alone, and the p-value, that count as beating them by a wide margin. A
/// dozen levels give a t-test little power; `cargo xtask simulate` measures what this lets through.
const WIDE_MARGIN: (f64, f64) = (0.3, 0.2);

/// What is to be validated.
#[derive(Debug, Clone, PartialEq)]
pub struct Plan {
    /// The ways of holding rows out; not empty.
    pub schemes: Vec<Scheme>,
    /// The predictors to choose from, fixed beforehand; not empty.
    pub candidates: Vec<Method>,
    /// Further models, scored on the first scheme only.
    pub companions: Vec<Method>,
    /// The lowest and highest value that a prediction may take.
    pub bounds: (f64, f64),
}

/// Held-out predictions of every model under every scheme.
#[derive(Debug, Clone, PartialEq)]
pub struct Validation {
    /// One for each scheme, in the plan's order.
    pub trials: Vec<Trial>,
    /// The names of the candidates.
    pub candidates: Vec<&'static str>,
    /// The measured values.
    observed: Vec<f64>,
    /// Whether some descriptor is more than a function of one label.
    has_free_descriptors: bool,
}

/// All models under one scheme.
#[derive(Debug, Clone, PartialEq)]
pub struct Trial {
    /// How rows were held out.
    pub scheme: Scheme,
    /// The baselines, the candidates, then any companions.
    pub models: Vec<HeldOut>,
}

/// One model under one scheme.
#[derive(Debug, Clone, PartialEq)]
pub struct HeldOut {
    /// The model's name.
    pub name: &'static str,
    /// Each row's prediction from the fold that held it out.
    pub predictions: Vec<f64>,
    /// For an equation, the terms chosen in each fold.
    pub terms: Vec<Vec<Factors>>,
}

impl Plan {
    /// How many models [`run`](Self::run) fits, which is how often it advances the monitor.
    pub fn fits(&self) -> usize {
        let fits =
            |(index, scheme): (usize, &Scheme)| scheme.folds.count() * self.methods(index).len();
        self.schemes.iter().enumerate().map(fits).sum()
    }

    /// Fits every model in every fold.
    pub fn run(
        &self,
        features: &Features,
        target: &Target,
        context: &Context,
    ) -> Result<Validation, Error> {
        let trial = |(index, scheme): (usize, &Scheme)| {
            let target = Target { units: scheme.units.of_row().to_vec(), ..target.clone() };
            let hold_out = |method: &Method| {
                let note = |model: &Fitted| {
                    context.monitor.advance();
                    let Fitted::Equation(equation) = model else { return Vec::new() };
                    equation.terms.iter().map(|(term, _)| term.factors()).collect()
                };
                let (mut predictions, terms) = cross_validate(
                    method,
                    features,
                    &target,
                    &scheme.folds,
                    &context.stream(index),
                    note,
                )?;
                predictions
                    .iter_mut()
                    .for_each(|value| *value = value.clamp(self.bounds.0, self.bounds.1));
                Ok(HeldOut { name: method.name(), predictions, terms })
            };
            let models =
                self.methods(index).into_par_iter().map(hold_out).collect::<Result<_, Error>>()?;
            Ok(Trial { scheme: scheme.clone(), models })
        };
        let Features { descriptors, labels } = features;
        let levels: Vec<_> =
            (0..labels.columns()).map(|l| Groups::of_values(labels.column(l))).collect();
        let is_free =
            |column| !levels.iter().any(|levels| levels.determine(descriptors.column(column)));
        Ok(Validation {
            trials: self.schemes.par_iter().enumerate().map(trial).collect::<Result<_, Error>>()?,
            candidates: self.candidates.iter().map(Method::name).collect(),
            observed: target.values.clone(),
            has_free_descriptors: (0..descriptors.columns()).any(is_free),
        })
    }

    fn methods(&self, scheme: usize) -> Vec<&Method> {
        static BASELINES: [Method; 2] = [Method::Mean, Method::Labels];
        let companions = self.companions.iter().filter(|_| scheme == 0);
        let others = self.candidates.iter().chain(companions).filter(|m| !BASELINES.contains(m));
        BASELINES.iter().chain(others).collect()
    }
}

impl Trial {
    /// The model of that name, if it ran under this scheme.
    pub fn model(&self, name: &str) -> Option<&HeldOut> {
        self.models.iter().find(|model| model.name == name)
    }

    /// The predictions of a baseline or candidate, which run under every scheme.
    pub fn predictions(&self, name: &str) -> &[f64] {
        &self.model(name).expect("baselines and candidates run under every scheme").predictions
    }
}

impl Validation {
    /// How a model compares with a baseline in one trial.
    pub fn evidence(&self, trial: &Trial, model: &str, baseline: &str) -> Evidence {
        let (own, base) = (trial.predictions(model), trial.predictions(baseline));
        Evidence::of(&self.observed, own, base, &trial.scheme.units, self.candidates.len())
    }

    /// The worst of a candidate's verdicts in the decisive schemes, if its skill is
    /// [its own](Self::owes_skill_to_labels).
    pub fn verdict(&self, candidate: &str) -> Verdict {
        if self.owes_skill_to_labels(candidate) {
            return Verdict::None;
        }
        let verdicts =
            self.decisive().map(|trial| self.evidence(trial, candidate, "mean").verdict());
        verdicts.min().unwrap_or(Verdict::None)
    }

    /// Whether remembering labels may be all that a candidate does.
    ///
    /// In a grid of ligands × substrates, meaningless descriptors identify each substrate, and so
    /// predict well even for a new ligand, and the other way round. The same holds for one label
    /// with too few levels for a verdict of its own. The candidate must then also beat the
    /// labels-only model somewhere: significantly, or for a decisive label by a wide margin. Random
    /// folds can show that only if some descriptor says more than a label does.
    pub fn owes_skill_to_labels(&self, candidate: &str) -> bool {
        let telling = |trial: &&Trial| trial.scheme.label.is_some() || self.has_free_descriptors;
        let tests = self.trials.iter().filter(telling).count() as f64;
        let beats_labels = |trial: &Trial| {
            let evidence = self.evidence(trial, candidate, "labels");
            let is_wide = evidence.skill >= WIDE_MARGIN.0 && evidence.p <= WIDE_MARGIN.1;
            Evidence { p: evidence.p * tests, ..evidence }.is_better()
                || is_wide && trial.scheme.decisive
        };
        // Groups that the user chose come first, and are the only question asked.
        let is_exposed = match &self.trials[..] {
            [random, labels @ ..] if random.scheme.label.is_none() => {
                labels.len() > 1 || labels.iter().any(|trial| !trial.scheme.decisive)
            }
            _ => false,
        };
        is_exposed && candidate != "labels" && !self.trials.iter().filter(telling).any(beats_labels)
    }

    /// The candidate with the best verdict and then the most skill, summed over decisive schemes.
    pub fn best(&self) -> &'static str {
        // Far below zero one failure is as useless as another, and must not outvote real skill.
        let skill = |name| -> f64 {
            let skills = self.decisive().map(|trial| self.evidence(trial, name, "mean").skill);
            skills.map(|skill| if skill > 0.0 { skill } else { 0.01 * skill.tanh() }).sum()
        };
        let merits = self.candidates.iter().map(|&name| (name, self.verdict(name), skill(name)));
        let best = merits.min_by(|a, b| b.1.cmp(&a.1).then(b.2.total_cmp(&a.2)));
        best.expect("a plan has candidates").0
    }

    /// The first scheme's predictions when [`best`](Self::best) is asked anew for each fold, blind
    /// to that fold's results. Their error includes the cost of having chosen.
    pub fn predictions_of_the_choice(&self) -> Vec<f64> {
        let first = &self.trials[0];
        let folds = &first.scheme.folds;
        let choose = |fold| self.among(&folds.training(fold)).best();
        let choices: Vec<&str> = (0..folds.count()).into_par_iter().map(choose).collect();
        let rows = folds.of_row().iter().enumerate();
        rows.map(|(row, &fold)| first.predictions(choices[fold])[row]).collect()
    }

    fn decisive(&self) -> impl Iterator<Item = &Trial> {
        self.trials.iter().filter(|trial| trial.scheme.decisive)
    }

    /// The same predictions, scored on some rows only. Folds are not renumbered.
    fn among(&self, rows: &[usize]) -> Self {
        let model = |model: &HeldOut| HeldOut {
            name: model.name,
            predictions: pick(&model.predictions, rows),
            terms: Vec::new(),
        };
        let trial = |trial: &Trial| Trial {
            scheme: Scheme { units: trial.scheme.units.among(rows), ..trial.scheme.clone() },
            models: trial.models.iter().map(model).collect(),
        };
        Self {
            trials: self.trials.iter().map(trial).collect(),
            candidates: self.candidates.clone(),
            observed: pick(&self.observed, rows),
            has_free_descriptors: self.has_free_descriptors,
        }
    }
}
