//! The files of a result folder.

use std::path::{Path, PathBuf};

use catlens_io::TableFile;
use catlens_learn::{Context, Monitor};
use catlens_report::Figure;
use catlens_table::Cell;
use rayon::prelude::*;
use serde_json::json;
use sha2::{Digest, Sha256};

use super::{Fit, FitResult};
use crate::folder::{File, ResultFolder};
use crate::inputs::split_join;
use crate::{Error, FitSettings, Predictor, report};

impl FitResult {
    /// Writes the result folder; see [`ResultFolder::save`].
    pub fn save(&self, folder: &Path, monitor: &Monitor) -> Result<(), Error> {
        crate::threads::run(self.settings.threads, || self.render(monitor)?.save(folder, monitor))
    }

    /// What `report.html` holds.
    pub fn report(&self) -> String {
        match &self.settings.by {
            Some(by) => report::overview(self, by, &folder_names(&self.fits)).html(),
            None => report::page(&self.fits[0], &self.fits[0].tables()).html(),
        }
    }

    /// What `summary.json` holds: the [`Summary`](super::summary::Summary), or with `by` one for each level.
    pub fn summary_json(&self) -> serde_json::Value {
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
        Ok(ResultFolder {
            files,
            inputs: self.checksums.iter().map(|(path, _)| path.clone()).collect(),
        })
    }

    fn files(&self, monitor: &Monitor) -> Result<Vec<File>, Error> {
        monitor.begin("Writing the report", 0);
        let context = Context { seed: 0, monitor };
        let mut files = vec![("settings.toml".into(), self.settings_toml()?.into_bytes())];
        if let Some(by) = &self.settings.by {
            let folders = folder_names(&self.fits);
            for (fit, name) in self.fits.iter().zip(&folders) {
                files.extend(
                    fit.files(&context)?
                        .into_iter()
                        .map(|(file, content)| (format!("{name}/{file}"), content)),
                );
            }
            files.push(("report.html".into(), self.report().into_bytes()));
            files.push(summary_file(&self.summary_json()));
            files.push(Predictor::index_of(
                by,
                self.fits.iter().map(|fit| fit.level.clone()).zip(folders).collect(),
            ));
        } else {
            files.extend(self.fits[0].files(&context)?);
        }
        let held = self.settings.data.files.held.iter().enumerate();
        files.extend(held.map(|(position, (_, frame))| (copy_of_held(position), frame.csv())));
        Ok(files)
    }

    /// The settings as `--config` reads them, with absolute paths, and where the result came from.
    fn settings_toml(&self) -> Result<String, Error> {
        let absolute = |path: &Path| std::path::absolute(path).map_err(Error::reading(path));
        let locate = |text: &str| {
            if let Some((position, _)) = self.settings.data.files.find(text) {
                return Ok(copy_of_held(position));
            }
            let file = TableFile::parse(text);
            Ok::<_, Error>(TableFile { path: absolute(&file.path)?, ..file }.to_string())
        };
        let mut settings: FitSettings = self.settings.clone();
        for table in settings.data.table.iter_mut().chain(&mut settings.validation.test) {
            *table = locate(table)?;
        }
        for join in &mut settings.data.join {
            let (keys, table) = split_join(join)?;
            *join = format!("{keys}={}", locate(table)?);
        }
        let mut table = toml::Table::try_from(settings).expect("settings hold only plain data");
        table.retain(|_, value| {
            value.as_bool() != Some(false) && value.as_array().is_none_or(|list| !list.is_empty())
        });
        let mut inputs = toml::Table::new();
        for (path, checksum) in &self.checksums {
            inputs.insert(path.display().to_string(), checksum.as_str().into());
        }
        let provenance =
            [("catlens".to_owned(), crate::VERSION.into()), ("sha256".to_owned(), inputs.into())];
        table.insert("provenance".into(), toml::Table::from_iter(provenance).into());
        Ok(format!("# To run this again: catlens fit --config settings.toml -o FOLDER\n{table}"))
    }
}

impl Fit {
    fn files(&self, context: &Context) -> Result<Vec<File>, Error> {
        let model = || Predictor::file_of(&self.analysis.predictor);
        let report = || {
            let tables = self.tables();
            let page = report::page(self, &tables);
            let draw = |(figure, format): (&Figure, &str)| {
                context.check()?;
                let content = match format {
                    "png" => figure.png()?,
                    "pdf" => figure.pdf()?,
                    _ => figure.svg().into_bytes(),
                };
                Ok((format!("figures/{}.{format}", figure.name), content))
            };
            let drawings: Vec<_> = ["png", "pdf", "svg"]
                .into_iter()
                .flat_map(|f| page.figures().into_iter().map(move |figure| (figure, f)))
                .collect();
            let mut files = drawings
                .into_par_iter()
                .with_max_len(1)
                .map(draw)
                .collect::<Result<Vec<File>, Error>>()?;
            files.push(("report.html".into(), page.html().into_bytes()));
            files.push(summary_file(&json!(self.summary)));
            files.extend(tables.iter().map(|(name, frame)| (format!("{name}.csv"), frame.csv())));
            Ok::<_, Error>(files)
        };
        let (model, files) = rayon::join(model, report);
        Ok(files?.into_iter().chain([model]).collect())
    }
}

/// The SHA-256 of each file.
pub(super) fn checksums(paths: &[PathBuf]) -> Result<Vec<(PathBuf, String)>, Error> {
    let checksum = |path: &PathBuf| {
        let digest = Sha256::digest(std::fs::read(path).map_err(Error::reading(path))?);
        Ok((
            std::path::absolute(path).map_err(Error::reading(path))?,
            digest.iter().map(|byte| format!("{byte:02x}")).collect(),
        ))
    };
    paths.iter().filter(|path| path.is_file()).map(checksum).collect()
}

/// Where a table from memory is kept, so that the settings can be run again.
fn copy_of_held(position: usize) -> String {
    format!("inputs/{}.csv", position + 1)
}

fn summary_file(summary: &serde_json::Value) -> File {
    ("summary.json".into(), format!("{summary:#}\n").into_bytes())
}

/// A distinct folder name for each level, safe on every system.
fn folder_names(fits: &[Fit]) -> Vec<String> {
    let mut names: Vec<String> = Vec::new();
    for Fit { level, .. } in fits {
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
