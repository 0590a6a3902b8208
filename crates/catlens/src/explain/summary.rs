//! What `summary.json` of an explanation holds.

use catlens_learn::Groups;
use catlens_learn::explain::Contributions;
pub use catlens_learn::explain::{Attribution, Loss};
use catlens_learn::statistics::{correlation, ranks};
use catlens_table::TargetKind;
use indexmap::IndexMap;
use serde::Serialize;

pub use super::findings::Neighbour;
pub(crate) use super::fragments::summary::RARE;
pub use super::fragments::summary::{Amount, Effect, Fragments, Pair, Slot, SlotPair, StandIn};
use super::{Cases, Findings};
use crate::predict::Single;
use crate::{Verdict, report};

/// How many rows the summary describes, and how many contributions of each; the tables have all.
pub(super) const LISTED: usize = 10;

/// The explanation of one model.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Summary {
    /// The version of catlens.
    pub catlens: &'static str,
    /// The findings in plain sentences.
    pub answer: Vec<String>,
    /// The target's column.
    pub target: String,
    /// What its numbers mean.
    pub target_kind: TargetKind,
    /// The model's name.
    pub predictor: String,
    /// How far the fit found that the model can be trusted; `None` if it was not validated.
    pub verdict: Option<Verdict>,
    /// What the contributions are parts of: the target, ΔΔG‡, or the probability of being active.
    pub of: String,
    /// Their unit.
    pub unit: &'static str,
    /// How they were found.
    pub methods: Vec<Attribution>,
    /// What they start from.
    pub baseline: f64,
    /// The number of training rows.
    pub rows: usize,
    /// How many of them the importances are averaged over.
    pub rows_sampled: usize,
    /// The descriptors that contribute anything, most important first.
    pub importance: IndexMap<String, Importance>,
    /// The reaction components, most important first.
    pub components: IndexMap<String, ComponentImportance>,
    /// The R² on held-out rows that the losses are taken from.
    pub held_out_r2: Option<f64>,
    /// Groups of correlated descriptors, greatest held-out loss first.
    pub permutation: Vec<GroupLoss>,
    /// For a model of whole structures, what their fragments do. The lists of descriptors are then empty.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fragments: Option<Fragments>,
    /// The first of the rows that were asked for.
    pub explained: Vec<Prediction>,
    /// What was skipped or interpreted.
    pub notes: Vec<String>,
}

/// What one descriptor contributes.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Importance {
    /// The reaction component that it describes.
    pub component: String,
    /// Its mean absolute contribution.
    pub mean_contribution: f64,
    /// That as a share of the sum over all descriptors.
    pub share: f64,
    /// Spearman's ρ between its value and its contribution, or Pearson's r if it has two values; `None`
    /// for a label.
    pub direction: Option<f64>,
}

/// What all descriptors of one reaction component contribute together.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct ComponentImportance {
    /// How many they are.
    pub descriptors: usize,
    /// The mean absolute value of their sum.
    pub mean_contribution: f64,
    /// That as a share of the sum over all components.
    pub share: f64,
    /// The held-out R² that is lost when they are permuted together.
    pub r2_lost: Option<Loss>,
}

/// Correlated descriptors, and what permuting them together costs.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct GroupLoss {
    /// The most important one, then those that are correlated with it.
    pub descriptors: Vec<String>,
    /// The held-out R² that is lost.
    pub r2_lost: Loss,
}

/// Why one row is predicted as it is.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Prediction {
    /// What the row is called.
    pub name: String,
    /// Its prediction in the target's own unit, as `predict` gives it.
    pub prediction: f64,
    /// The 90 % interval, if there is one.
    pub interval: Option<(f64, f64)>,
    /// Its result, if it is a training row.
    pub measured: Option<f64>,
    /// What `predict` says beside it.
    pub note: String,
    /// The baseline plus all contributions.
    pub sum: f64,
    /// The largest contributions.
    pub contributions: IndexMap<String, f64>,
    /// The summed contributions of each reaction component.
    pub components: IndexMap<String, f64>,
    /// The nearest measured rows.
    pub nearest: Vec<Neighbour>,
}

impl Summary {
    pub(super) fn new(single: &Single, findings: &Findings, notes: &[String]) -> Self {
        let (sample, contributions) = &findings.training;
        let held_out = findings.held_out.as_ref();
        let group = |(inputs, loss): &(Vec<usize>, Loss)| GroupLoss {
            descriptors: inputs.iter().map(|&input| findings.names[input].clone()).collect(),
            r2_lost: *loss,
        };
        let explained = findings.asked.iter().flat_map(|(cases, contributions)| {
            let rows = 0..cases.names.len().min(LISTED);
            rows.map(move |row| Prediction::new(findings, cases, contributions, row))
        });
        let skipped = held_out.err().map(|why| format!("No permutation importance: {why}."));
        let notes = notes.iter().cloned().chain(skipped).collect();
        let summary = Self {
            methods: contributions.methods.iter().copied().collect(),
            baseline: contributions.baseline,
            rows_sampled: sample.names.len(),
            importance: by_descriptor(findings),
            components: by_component(findings),
            held_out_r2: held_out.ok().map(|it| it.r2),
            permutation: held_out.iter().flat_map(|it| &it.groups).map(group).collect(),
            explained: explained.collect(),
            ..Self::of_model(single, findings.rows, notes)
        };
        summary.answered()
    }

    /// With no findings yet, for a model of so many training `rows`.
    pub(super) fn of_model(single: &Single, rows: usize, notes: Vec<String>) -> Self {
        let response = &single.schema.response;
        Self {
            catlens: crate::VERSION,
            answer: Vec::new(),
            target: response.column.clone(),
            target_kind: response.kind,
            predictor: single.name.clone(),
            verdict: single.verdict,
            of: match response.kind {
                TargetKind::Class => "P(active)".into(),
                _ => response.modelled_name(),
            },
            unit: response.model_unit(),
            methods: Vec::new(),
            baseline: f64::NAN,
            rows,
            rows_sampled: 0,
            importance: IndexMap::new(),
            components: IndexMap::new(),
            held_out_r2: None,
            permutation: Vec::new(),
            fragments: None,
            explained: Vec::new(),
            notes,
        }
    }

    pub(super) fn answered(self) -> Self {
        Self { answer: report::explanation::answer(&self), ..self }
    }
}

fn by_descriptor(findings: &Findings) -> IndexMap<String, Importance> {
    let (sample, contributions) = &findings.training;
    let total: f64 = findings.importance.iter().sum();
    let entry = |&input: &usize| {
        let mut owners = findings.components.iter().filter(|(_, own)| own.contains(&input));
        let direction = (!findings.reads_labels).then(|| {
            let values = sample.features.descriptors.column(input);
            let effects = contributions.values.column(input);
            match Groups::of_values(values).count() {
                // The ties of a rare level would keep ρ low however clear its effect.
                2 => correlation(values, effects),
                _ => correlation(&ranks(values), &ranks(effects)),
            }
        });
        let importance = Importance {
            component: owners.next().map_or(String::new(), |(name, _)| name.clone()),
            mean_contribution: findings.importance[input],
            share: findings.importance[input] / total,
            direction: direction.filter(|rho| rho.is_finite()),
        };
        (findings.names[input].clone(), importance)
    };
    findings.ranking.iter().map(entry).collect()
}

fn by_component(findings: &Findings) -> IndexMap<String, ComponentImportance> {
    let size = |(_, inputs): &(String, Vec<usize>)| findings.training.1.importance(inputs);
    let sizes: Vec<f64> = findings.components.iter().map(size).collect();
    let total = sizes.iter().sum::<f64>().max(f64::MIN_POSITIVE);
    let entry = |(at, (name, inputs)): (usize, &(String, Vec<usize>))| {
        let importance = ComponentImportance {
            descriptors: inputs.len(),
            mean_contribution: sizes[at],
            share: sizes[at] / total,
            r2_lost: findings.held_out.as_ref().ok().map(|held_out| held_out.components[at]),
        };
        (name.clone(), importance)
    };
    let mut all: IndexMap<_, _> = findings.components.iter().enumerate().map(entry).collect();
    all.sort_by(|_, a, _, b| b.share.total_cmp(&a.share));
    all
}

impl Prediction {
    fn new(findings: &Findings, cases: &Cases, contributions: &Contributions, row: usize) -> Self {
        let value = |&input: &usize| contributions.values.get(row, input);
        let single = |(input, name): (usize, &String)| (name.clone(), value(&input));
        let summed =
            |(name, own): &(String, Vec<usize>)| (name.clone(), own.iter().map(value).sum());
        let singles = findings.names.iter().enumerate().map(single).collect();
        let components = findings.components.iter().map(summed).collect();
        let own = Self::of(cases, row, contributions.totals()[row], singles, components);
        Self { nearest: findings.neighbours[row].clone(), ..own }
    }

    /// One of the `cases`, with the largest of its contributions and no neighbours.
    pub(super) fn of(
        cases: &Cases,
        row: usize,
        sum: f64,
        contributions: IndexMap<String, f64>,
        components: IndexMap<String, f64>,
    ) -> Self {
        let number = |column| cases.cell(row, column).number();
        let largest = |mut all: IndexMap<String, f64>| {
            all.retain(|_, value| value.abs() > 0.0);
            all.sort_by(|_, a, _, b| b.abs().total_cmp(&a.abs()));
            all.truncate(LISTED);
            all
        };
        Self {
            name: cases.names[row].clone(),
            prediction: number("prediction").unwrap_or(f64::NAN),
            interval: number("lower").zip(number("upper")),
            measured: cases.training_rows.as_ref().and(number("measured")),
            note: cases.cell(row, "note").to_string(),
            sum,
            contributions: largest(contributions),
            components: largest(components),
            nearest: Vec::new(),
        }
    }
}
