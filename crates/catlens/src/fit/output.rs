//! The files of a result folder.

use std::path::Path;

use catlens_learn::{Context, Monitor};
use catlens_table::Cell;
use serde_json::json;

use super::{Fit, FitResult};
use crate::folder::{File, ResultFolder, report_files, settings_files, summary_file, table_files};
use crate::{Error, FitSettings, Predictor, report};

impl FitResult {
    /// Writes the result folder; see [`ResultFolder::save`].
    pub fn save(&self, folder: &Path, monitor: &Monitor) -> Result<(), Error> {
        crate::threads::run(self.settings.threads, || self.render(monitor)?.save(folder, monitor))
    }

    /// What `report.html` holds.
    pub fn report(&self) -> String {
        match &self.settings.by {
            Some(by) => report::overview(self, by, &self.folders()).html(),
            None => report::page(&self.fits[0], &self.fits[0].tables()).html(),
        }
    }

    /// What `summary.json` holds: the [`Summary`](super::summary::Summary), or with `by` one for each level.
    pub fn summary_json(&self) -> serde_json::Value {
        let mut summary = self.levels_json();
        if !self.undescribed.is_empty() {
            summary["undescribed"] = json!(self.undescribed);
        }
        summary
    }

    fn folders(&self) -> Vec<String> {
        folder_names(self.fits.iter().map(|fit| &fit.level))
    }

    fn levels_json(&self) -> serde_json::Value {
        let Some(by) = &self.settings.by else { return json!(self.fits[0].summary) };
        let levels = self.fits.iter().map(|fit| (fit.level.to_string(), json!(fit.summary)));
        let failures = self.failures.iter().map(|(level, why)| (level.to_string(), json!(why)));
        json!({
            "catlens": crate::VERSION,
            "by": by,
            "rows": self.fits.iter().map(|fit| fit.summary.rows).sum::<usize>(),
            "verdict": self.fits.iter().map(|fit| fit.summary.verdict).min(),
            "levels": levels.collect::<serde_json::Map<_, _>>(),
            "failures": failures.collect::<serde_json::Map<_, _>>(),
        })
    }

    /// Draws the report and makes all other files of the result folder.
    pub fn render(&self, monitor: &Monitor) -> Result<ResultFolder, Error> {
        let files = crate::threads::run(self.settings.threads, || self.files(monitor))?;
        Ok(ResultFolder { files, inputs: self.checksums.paths() })
    }

    fn files(&self, monitor: &Monitor) -> Result<Vec<File>, Error> {
        monitor.begin("Writing the report", 0);
        let context = Context { seed: 0, monitor };
        let mut files = self.settings_files()?;
        files.push(summary_file(&self.summary_json()));
        if let Some(by) = &self.settings.by {
            let folders = self.folders();
            for (fit, name) in self.fits.iter().zip(&folders) {
                let mut own = fit.files(&context)?;
                own.push(summary_file(&json!(fit.summary)));
                files.extend(
                    own.into_iter().map(|(file, content)| (format!("{name}/{file}"), content)),
                );
            }
            files.push(("report.html".into(), self.report().into_bytes()));

            files.push(Predictor::index_of(
                by,
                self.fits.iter().map(|fit| fit.level.clone()).zip(folders).collect(),
            ));
        } else {
            files.extend(self.fits[0].files(&context)?);
        }
        Ok(files)
    }

    /// The settings with absolute paths, as `--config` reads them.
    fn settings_files(&self) -> Result<Vec<File>, Error> {
        let (mut settings, files) = (self.settings.clone(), &self.settings.data.files);
        let FitSettings { data, validation, .. } = &mut settings;
        let tables =
            data.table.iter_mut().chain(&mut validation.test).chain(&mut data.descriptors.atom_map);
        files.locate_all(tables, &mut data.join, &mut data.structures)?;
        Ok(settings_files("fit", &settings, files, &self.checksums))
    }
}

impl Fit {
    fn files(&self, context: &Context) -> Result<Vec<File>, Error> {
        let model = || [Predictor::file_of(&self.analysis.predictor), self.analysis.stored.file()];
        let report = || {
            let tables = self.tables();
            let mut files = report_files(&report::page(self, &tables), context)?;
            files.extend(table_files(&tables));
            Ok::<_, Error>(files)
        };
        let (model, files) = rayon::join(model, report);
        Ok(files?.into_iter().chain(model).collect())
    }
}

/// A distinct folder name for each level, safe on every system.
pub(crate) fn folder_names<'a>(levels: impl Iterator<Item = &'a Cell>) -> Vec<String> {
    let mut names: Vec<String> = Vec::new();
    for level in levels {
        let text = if *level == Cell::Empty { "blank".into() } else { level.to_string() };
        let mut name: String = text
            .chars()
            .take(40)
            .map(|c| if c.is_alphanumeric() || c == '-' { c } else { '_' })
            .collect();
        let is_device = ["con", "prn", "aux", "nul", "com", "lpt"]
            .contains(&name.to_lowercase().trim_end_matches(char::is_numeric));
        while is_device && !name.ends_with('_')
            || names.iter().any(|taken| taken.to_lowercase() == name.to_lowercase())
        {
            name.push('_');
        }
        names.push(name);
    }
    names
}
