//! What `summary.json` of a screen holds.

use serde::Serialize;

use super::components::Component;
use super::ranking::{Entry, Ranking};
use super::scorer::Scorer;
use super::space::Space;
use crate::report::words::thousands;
use crate::settings::Goal;
use crate::{Failure, Verdict};

/// The findings of a screen.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct ScreenSummary {
    /// The version of catlens.
    pub catlens: &'static str,
    /// The sentences that open the report.
    pub answer: Vec<String>,
    /// What is predicted.
    pub target: String,
    /// Its unit.
    pub unit: &'static str,
    /// Which way is better.
    pub goal: Goal,
    /// The model.
    pub predictor: String,
    /// Its verdict, if it was validated.
    pub verdict: Option<Verdict>,
    /// Its better verdict for new combinations of known components, if all those listed are such.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub verdict_for_known: Option<Verdict>,
    /// Each component, and how many candidates it has that can be predicted.
    pub components: indexmap::IndexMap<String, usize>,
    /// How many combinations were predicted.
    pub combinations: u64,
    /// How many of them meet `--require`.
    pub meeting_requirements: u64,
    /// For each component whose descriptors also depend on another key, how many pairs have none.
    pub missing_pairs: indexmap::IndexMap<String, usize>,
    /// How many combinations are listed, and how many of those are outside a domain, were measured, or failed.
    pub listed: usize,
    /// See [`listed`](Self::listed).
    pub outside_domain: usize,
    /// See [`listed`](Self::listed).
    pub measured: usize,
    /// See [`listed`](Self::listed).
    pub failed: usize,
    /// The structures and SMILES that could not be described.
    pub undescribed: Vec<Failure>,
    /// What was skipped, guessed or assumed.
    pub notes: Vec<String>,
}

impl ScreenSummary {
    /// All but the answer. So many combinations have `passed` the requirements.
    pub(super) fn new(
        components: &[Component],
        space: &Space,
        Ranking { scorers, goal, .. }: &Ranking,
        listed: &[Entry],
        passed: u64,
        mut notes: Vec<String>,
    ) -> Self {
        let count = |is_so: fn(&Entry) -> bool| listed.iter().filter(|entry| is_so(entry)).count();
        let (model, keys) = (&scorers[0].model, |at: usize| components[at].keys.join(" × "));
        for &(at, found, all) in space.pairs.iter().filter(|(_, found, all)| found < all) {
            let [all, missing] = [all, all - found].map(|count| thousands(count as f64));
            notes.push(format!(
                "Of the {all} pairs of {}, {missing} have no descriptors, and are left out.",
                keys(at)
            ));
        }
        for Scorer { model, .. } in &scorers[1..] {
            let (target, caveat) =
                (&model.schema.response.column, model.caveat(&Default::default()));
            notes.extend(caveat.map(|caveat| format!("For `{target}`: {caveat}")));
        }
        let missing =
            |&(at, found, all): &(usize, usize, usize)| (keys(at), all.saturating_sub(found));
        Self {
            catlens: crate::VERSION,
            answer: Vec::new(),
            target: model.schema.response.column.clone(),
            unit: model.schema.response.kind.unit(),
            goal: *goal,
            predictor: model.name.clone(),
            verdict: model.verdict,
            verdict_for_known: model.verdict_for_known.filter(|_| {
                scorers[0].knows(&Vec::from_iter(listed.iter().map(|it| &it.combination[..])))
            }),
            components: (0..components.len()).map(keys).zip(space.sizes.iter().copied()).collect(),
            combinations: space.combinations,
            meeting_requirements: passed,
            missing_pairs: space.pairs.iter().map(missing).collect(),
            listed: listed.len(),
            outside_domain: count(|entry| !entry.is_in_domain()),
            measured: count(|entry| entry.outcomes[0].tried == "measured"),
            failed: count(|entry| entry.outcomes.iter().any(|outcome| outcome.tried == "failed")),
            undescribed: scorers[0].failures.clone(),
            notes,
        }
    }
}
