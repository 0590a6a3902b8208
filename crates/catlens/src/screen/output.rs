//! The files of a screen's result folder.

use std::path::{Path, PathBuf};

use catlens_io::TableFile;
use catlens_learn::{Context, Monitor};
use catlens_table::Cell;

use super::Screening;
use super::candidates::Varied;
use crate::folder::{self, ResultFolder};
use crate::{Error, Frame, Predictor, ScreenSettings, report};

impl Screening {
    /// Writes the result folder; see [`ResultFolder::save`].
    pub fn save(&self, path: &Path, monitor: &Monitor) -> Result<(), Error> {
        crate::threads::run(self.settings.threads, || self.render(monitor)?.save(path, monitor))
    }

    /// What `report.html` holds.
    pub fn report(&self) -> String {
        report::screening::page(self, &[]).html()
    }

    /// The tables of the result folder, by name.
    pub fn tables(&self) -> Vec<(&'static str, Frame)> {
        let heat_map = self.heat_map.as_ref().map(|map| {
            let row = |(name, values): (&String, Vec<(f64, bool)>)| {
                [Cell::from(name.as_str())]
                    .into_iter()
                    .chain(values.into_iter().map(|(value, _)| value.into()))
                    .collect()
            };
            Frame {
                header: [&map.titles[..1], &map.names[1]].concat(),
                rows: map.names[0].iter().zip(map.values()).map(row).collect(),
            }
        });
        let left_out = Some(self.left_out.clone()).filter(|frame| !frame.rows.is_empty());
        let tables = [
            ("ranked", Some(self.ranked.clone())),
            ("shortlist", Some(self.shortlist.clone())),
            ("heat_map", heat_map),
            ("left_out", left_out),
        ];
        tables.into_iter().filter_map(|(name, frame)| Some((name, frame?))).collect()
    }

    fn render(&self, monitor: &Monitor) -> Result<ResultFolder, Error> {
        monitor.begin("Writing the report", 0);
        let tables = self.tables();
        let sheets: Vec<_> = tables
            .iter()
            .map(|(name, frame)| (*name, &frame.header[..], &frame.rows[..]))
            .collect();
        let mut files = folder::table_files(&tables);
        files.extend([
            ("ranked.xlsx".into(), catlens_io::xlsx_bytes(&sheets)?),
            folder::summary_file(&serde_json::json!(self.summary)),
        ]);
        let names: Vec<String> = files.iter().map(|(name, _)| name.clone()).collect();
        files.extend(folder::report_files(
            &report::screening::page(self, &names),
            &Context { seed: 0, monitor },
        )?);

        let (mut located, given) = (self.settings.clone(), &self.settings.files);
        for result in &mut located.result {
            *result = given.locate(&result.to_string_lossy())?.into();
        }
        located.structures = located.structures.map(|path| given.locate(&path)).transpose()?;
        for text in &mut located.vary {
            if let Some(candidates) = Varied::parse(text).candidates {
                *text = format!(
                    "{}{}",
                    &text[..text.len() - candidates.len()],
                    given.locate(candidates)?
                );
            }
        }
        files.extend(folder::settings_files("screen", &located, given, &self.inputs));
        Ok(ResultFolder { files, inputs: self.inputs.paths() })
    }
}

/// The models and the tables of candidates that a screen reads.
pub(super) fn inputs(settings: &ScreenSettings) -> Vec<PathBuf> {
    let models = settings.result.iter().map(|it| Predictor::path_in(it));
    let candidates = settings.vary.iter().filter_map(|text| Varied::parse(text).candidates);
    models.chain(candidates.map(|name| TableFile::parse(name).path)).collect()
}
