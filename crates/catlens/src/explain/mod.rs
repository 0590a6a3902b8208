//! `explain`: what a fitted result's predictions owe to each descriptor and reaction component,
//! or to each fragment of a whole structure.

mod cases;
mod components;
mod findings;
mod fragments;
mod output;
pub mod summary;
mod tables;

use catlens_learn::{Context, Monitor};
use catlens_table::Cell;

pub(crate) use cases::Cases;
pub(crate) use findings::Findings;
pub(crate) use fragments::Portrayal;

use crate::folder::Checksums;
use crate::{Error, ExplainSettings, Failure, Frame, Predictor, Study};
use summary::Summary;

/// What [`explain`] found.
#[derive(Debug, Clone)]
pub struct Explanation {
    /// The settings that it ran with.
    pub settings: ExplainSettings,
    /// The column that the fit's `by` named.
    pub by: Option<String>,
    /// One for each model: the only one, or that of each level of `by`.
    pub parts: Vec<Explained>,
    /// The new rows, structures and SMILES that could not be explained.
    pub failures: Vec<Failure>,
    /// The files that it was made from.
    inputs: Checksums,
}

/// The explanation of one model.
#[derive(Debug, Clone)]
pub struct Explained {
    /// The level of `by` that it covers; empty without `by`.
    pub level: Cell,
    /// The findings, as in `summary.json`.
    pub summary: Summary,
    /// The CSV tables, by name.
    pub tables: Vec<(&'static str, Frame)>,
    pub(crate) evidence: Evidence,
}

/// What a report needs beyond the summary.
#[derive(Debug, Clone)]
pub(crate) enum Evidence {
    Descriptors(Box<Findings>),
    Fragments(Vec<Portrayal>),
}

/// Explains the model of a result folder, and writes a result folder if `output` is set.
pub fn explain(settings: &ExplainSettings, monitor: &Monitor) -> Result<Explanation, Error> {
    let folder = settings.result.as_ref();
    let folder = folder.ok_or_else(|| Error::Usage("name the folder that `fit` wrote".into()))?;
    Study::load(folder)?.explain(settings, monitor)
}

impl Study {
    /// Explains this result as `settings` ask, whatever `result` they name.
    pub fn explain(
        &self,
        settings: &ExplainSettings,
        monitor: &Monitor,
    ) -> Result<Explanation, Error> {
        if let Some(output) = &settings.output {
            crate::folder::check_free_for("explain", output)?;
        }
        let is_whole = self.predictor.parts[0].1.schema.structure.is_some();
        if let Some(flag) = settings.by_fragments.first_given().filter(|_| !is_whole) {
            return Err(Error::Usage(format!(
                "{flag} is for a model of whole structures, and this one reads descriptors; leave it out"
            )));
        }
        crate::threads::run(settings.threads, || {
            monitor.begin("Reading", 0);
            let context = Context { seed: settings.seed.into(), monitor };
            let mut asked = cases::asked(self, settings, &context)?;
            let classes = fragments::Classes::read(settings, &mut asked.paths)?;
            let model = settings.result.iter().map(|it| Predictor::path_in(it));
            asked.paths.extend(model);
            let inputs = Checksums::of(&asked.paths, &context)?;
            let part = |(at, cases): (usize, Option<Cases>)| {
                let (level, single) = &self.predictor.parts[at];
                let training = self.training(at)?;
                if is_whole {
                    let (model, notes) = ((level, &**single), asked.notes.clone());
                    return fragments::explain(
                        model,
                        training,
                        cases,
                        (settings, &classes),
                        notes,
                        &context,
                    );
                }
                let findings = Findings::new(single, training, cases, settings, &context)?;
                let summary = Summary::new(single, &findings, &asked.notes);
                let tables = tables::all(&summary, &findings);
                let evidence = Evidence::Descriptors(Box::new(findings));
                Ok(Explained { level: level.clone(), summary, tables, evidence })
            };
            let explanation = Explanation {
                settings: settings.clone(),
                by: self.predictor.by.clone(),
                parts: asked.cases.into_iter().enumerate().map(part).collect::<Result<_, _>>()?,
                failures: asked.failures,
                inputs,
            };
            if let Some(output) = &settings.output {
                explanation.save(output, monitor)?;
            }
            Ok(explanation)
        })
    }
}
