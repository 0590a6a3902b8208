//! `design`: from a sheet of candidates and results to the experiments to run next.

mod batch;
mod campaign;
mod output;
mod report;

use std::path::Path;

use catlens_learn::{Context, Monitor};

pub use campaign::{Campaign, Objective};

use crate::folder::{self, Checksums, ResultFolder};
use crate::{DesignSettings, Error, Failure, Frame};
use batch::Batch;

/// What [`design`] proposes.
#[derive(Debug, Clone)]
pub struct Design {
    /// What `next.csv` holds: the picks in order, with forecasts and reasons.
    pub next: Frame,
    /// The proposal in plain sentences.
    pub answer: Vec<String>,
    /// What was guessed, interpreted or set aside.
    pub notes: Vec<String>,
    /// What `summary.json` holds.
    pub summary: serde_json::Value,
    /// The structures and SMILES that could not be described.
    pub undescribed: Vec<Failure>,
    settings: DesignSettings,
    page: catlens_report::Page,
    checksums: Checksums,
}

/// Picks the next experiments, and writes the result folder if `output` is set.
pub fn design(settings: &DesignSettings, monitor: &Monitor) -> Result<Design, Error> {
    settings.output.iter().try_for_each(|path| folder::check_free_for("design", path))?;
    crate::threads::run(settings.threads, || {
        let context = Context { seed: settings.seed.into(), monitor };
        monitor.begin("Reading", 0);
        let campaign = Campaign::read(settings, &context)?;
        let checksums = Checksums::of(&campaign.paths, &context)?;
        monitor.begin("Choosing", 0);
        let batch = Batch::choose(&campaign, settings, &context)?;
        let (next, answer) = (output::next(&batch), report::answer(&batch));
        let design = Design {
            summary: output::summary(&batch, &next, &answer),
            page: report::page(&batch, &answer, settings.seed),
            notes: campaign.candidates.notes.clone(),
            undescribed: campaign.described.failures.clone(),
            settings: settings.clone(),
            checksums,
            next,
            answer,
        };
        settings.output.iter().try_for_each(|folder| design.save(folder, monitor))?;
        Ok(design)
    })
}

impl Design {
    /// What `report.html` holds.
    pub fn report(&self) -> String {
        self.page.html()
    }

    /// Writes the result folder, whole or not at all. It replaces only an earlier design.
    pub fn save(&self, path: &Path, monitor: &Monitor) -> Result<(), Error> {
        crate::threads::run(self.settings.threads, || {
            let tables = [("next", &self.next)];
            let mut files = folder::findings_files(&self.page, &self.summary, &tables, monitor)?;
            let (mut settings, given) = (self.settings.clone(), &self.settings.space.files);
            let DesignSettings { table, space, .. } = &mut settings;
            let tables = table.iter_mut().chain(&mut space.descriptors.atom_map);
            given.locate_all(tables, &mut space.join, &mut space.structures)?;
            files.extend(folder::settings_files("design", &settings, given, &self.checksums));
            ResultFolder { files, inputs: self.checksums.paths() }.save(path, monitor)
        })
    }
}
