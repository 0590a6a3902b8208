//! `mechanism`: from reactive runs to their events, reaction coordinate and sequence of motions.
//!
//! The [`sources`] are read, as [`trajectories`] or as [`series`], into [`Runs`]. [`Findings`] holds
//! all that follows from those, and the tables, the summary and the report are drawn from it.

mod coupling_tables;
mod couplings;
mod findings;
mod runs;
mod series;
mod sources;
mod structures;
mod summary;
mod tables;
mod trajectories;

use std::path::Path;

use catlens_learn::{Context, Monitor};
use catlens_report::Page;

pub(crate) use couplings::Outcome as CouplingOutcome;
pub(crate) use findings::{Findings, Separation};
pub(crate) use runs::{Events, Runs};
pub(crate) use trajectories::selected;

use crate::folder::{self, Checksums, File, ResultFolder};
use crate::{Error, Failure, Frame, MechanismSettings, report};

/// What [`mechanism`] found.
#[derive(Debug, Clone)]
pub struct Mechanism {
    /// The findings in plain sentences.
    pub answer: Vec<String>,
    /// What was guessed, interpreted or set aside.
    pub notes: Vec<String>,
    /// The runs that could not be used.
    pub failures: Vec<Failure>,
    /// The CSV tables by name. `events`, `coordinates` and `couplings` are always there.
    pub tables: Vec<(&'static str, Frame)>,
    /// What `summary.json` holds.
    pub summary: serde_json::Value,
    /// The PLUMED input and the structures.
    texts: Vec<File>,
    page: Page,
    settings: MechanismSettings,
    checksums: Checksums,
}

/// Analyses an ensemble of runs, and writes the result folder if `output` is set.
///
/// A run that cannot be used is among the [`failures`](Mechanism::failures). It is an error only
/// if none is left.
pub fn mechanism(settings: &MechanismSettings, monitor: &Monitor) -> Result<Mechanism, Error> {
    settings.output.iter().try_for_each(|path| folder::check_free_for("mechanism", path))?;
    crate::threads::run(settings.threads, || {
        let context = Context { seed: settings.seed.into(), monitor };
        let findings = Findings::of(Runs::read(settings, &context)?, settings, &context)?;
        let (answer, tables) = (report::mechanism::answer(&findings), tables::all(&findings));
        let texts = findings.texts();
        let names = tables.iter().map(|(name, _)| format!("{name}.csv"));
        let files = names.chain(texts.iter().map(|(name, _)| name.clone())).collect();
        let notes = findings.runs.log.notes(&findings.runs.sources);
        let found = Mechanism {
            page: report::mechanism::page(&findings, &answer, &notes, files),
            summary: summary::of(&findings, &answer, &notes),
            failures: findings.runs.log.failures,
            checksums: findings.runs.log.checksums,
            settings: settings.clone(),
            answer,
            notes,
            tables,
            texts,
        };
        settings.output.iter().try_for_each(|folder| found.save(folder, monitor))?;
        Ok(found)
    })
}

impl Mechanism {
    /// One of the [`tables`](Self::tables).
    pub fn table(&self, name: &str) -> Option<&Frame> {
        self.tables.iter().find(|(known, _)| *known == name).map(|(_, frame)| frame)
    }

    /// What `report.html` holds.
    pub fn report(&self) -> String {
        self.page.html()
    }

    /// Writes the result folder, whole or not at all. It replaces only an earlier mechanism.
    pub fn save(&self, path: &Path, monitor: &Monitor) -> Result<(), Error> {
        crate::threads::run(self.settings.threads, || {
            let mut files =
                folder::findings_files(&self.page, &self.summary, &self.tables, monitor)?;
            files.extend(self.texts.iter().cloned());
            let (mut settings, given) = (self.settings.clone(), &self.settings.files);
            given.locate_all(&mut settings.runs, &mut [], &mut [])?;
            if let Some(topology) = &mut settings.atoms.topology {
                *topology = std::path::absolute(&*topology).map_err(Error::reading(topology))?;
            }
            files.extend(folder::settings_files("mechanism", &settings, given, &self.checksums));
            ResultFolder { files, inputs: self.checksums.paths() }.save(path, monitor)
        })
    }
}
