//! The result folder of an explanation.

use std::path::Path;

use catlens_learn::{Context, Monitor};
use catlens_report::Page;
use serde_json::json;

use super::{Explained, Explanation};
use crate::fit::folder_names;
use crate::folder::{File, ResultFolder, report_files, settings_files, summary_file, table_files};
use crate::{Error, report};

impl Explanation {
    /// Writes the result folder, whole or not at all. It replaces only an earlier explanation.
    pub fn save(&self, folder: &Path, monitor: &Monitor) -> Result<(), Error> {
        crate::threads::run(self.settings.threads, || {
            monitor.begin("Writing the report", 0);
            let files = self.files(&Context { seed: 0, monitor })?;
            ResultFolder { files, inputs: self.inputs.paths() }.save(folder, monitor)
        })
    }

    /// What `report.html` holds.
    pub fn report(&self) -> String {
        self.page().html()
    }

    /// What `summary.json` holds: the [`Summary`](super::summary::Summary), or with `by` one for each level.
    pub fn summary_json(&self) -> serde_json::Value {
        let level = |part: &Explained| (part.level.to_string(), json!(part.summary));
        let mut summary = match &self.by {
            None => json!(self.parts[0].summary),
            Some(by) => json!({
                "catlens": crate::VERSION,
                "by": by,
                "levels": self.parts.iter().map(level).collect::<serde_json::Map<_, _>>(),
            }),
        };
        summary["failures"] = json!(self.failures);
        summary
    }

    fn folders(&self) -> Vec<String> {
        folder_names(self.parts.iter().map(|part| &part.level))
    }

    fn page(&self) -> Page {
        let mut page = match &self.by {
            None => report::explanation::page(&self.parts[0]),
            Some(by) => report::explanation::overview(&self.parts, by, &self.folders()),
        };
        page.blocks.extend(report::explanation::failures(&self.failures));
        page
    }

    fn files(&self, context: &Context) -> Result<Vec<File>, Error> {
        let mut files = report_files(&self.page(), context)?;
        files.push(summary_file(&self.summary_json()));
        files.extend(self.settings_files()?);
        if self.by.is_none() {
            files.extend(table_files(&self.parts[0].tables));
            return Ok(files);
        }
        for (part, folder) in self.parts.iter().zip(self.folders()) {
            let mut own = report_files(&report::explanation::page(part), context)?;
            own.extend(table_files(&part.tables));
            own.push(summary_file(&json!(part.summary)));
            files.extend(own.into_iter().map(|(name, bytes)| (format!("{folder}/{name}"), bytes)));
        }
        Ok(files)
    }

    /// The settings with absolute paths, as `--config` reads them.
    fn settings_files(&self) -> Result<Vec<File>, Error> {
        let (mut settings, files) = (self.settings.clone(), &self.settings.files);
        if let Some(result) = &mut settings.result {
            *result = std::path::absolute(&*result).map_err(Error::reading(result))?;
        }
        let tables = settings.table.iter_mut().chain(&mut settings.by_fragments.classes);
        files.locate_all(tables, &mut settings.join, &mut settings.structures)?;
        Ok(settings_files("explain", &settings, files, &self.inputs))
    }
}
