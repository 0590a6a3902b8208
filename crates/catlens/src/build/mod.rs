//! `build`: from a core and lists of parts to a folder of 3D structures.
//!
//! The [`lists`] are read into a [`plan`], whose parts are each shaped once. Its [`combinations`] are
//! then joined, checked for duplicates, given coordinates and written, a batch at a time.

mod combinations;
mod lists;
mod output;
mod plan;

use std::path::PathBuf;

use catlens_learn::{Context, Monitor};
use catlens_report::Page;
use catlens_table::sheet::ReadOptions;

pub(crate) use combinations::Tally;
pub(crate) use plan::Plan;

use crate::folder::{self, Checksums, Draft};
use crate::report::building as report;
use crate::{BuildSettings, Error, Failure, Frame};

/// Where the structures go if no folder is named.
const DEFAULT_FOLDER: &str = "catlens-build";

/// What [`build`] has made. The structures themselves are in the folder.
#[derive(Debug, Clone)]
pub struct Library {
    /// The result folder, which has `NAME.xyz` for each structure and lists them in `structures.csv`.
    pub folder: PathBuf,
    /// How many structures it holds.
    pub built: usize,
    /// The outcome in plain sentences.
    pub answer: Vec<String>,
    /// What was guessed or left open.
    pub notes: Vec<String>,
    /// The parts that could not be used, and the combinations that could not be built.
    pub failures: Vec<Failure>,
    /// What `summary.json` holds.
    pub summary: serde_json::Value,
    page: Page,
    /// The names of the CSV files.
    tables: Vec<String>,
}

/// Builds every combination of a core with its substituents and ligands, and writes the result folder.
pub fn build(settings: &BuildSettings, monitor: &Monitor) -> Result<Library, Error> {
    let folder = settings.output.clone().unwrap_or(DEFAULT_FOLDER.into());
    folder::check_free_for("build", &folder)?;
    crate::threads::run(settings.threads, || {
        let context = Context { seed: settings.seed.into(), monitor };
        monitor.begin("Reading", 0);
        let plan = Plan::read(settings, &context)?;
        let (draft, checksums) =
            (Draft::begin("build", &folder)?, Checksums::of(&plan.paths, &context)?);
        let tally = combinations::make(&plan, settings, &draft, &context)?;
        if tally.built == 0 {
            return Err(nothing_built(&tally.failures));
        }
        monitor.begin("Writing the report", 0);
        let mut library = Library {
            built: tally.built,
            answer: report::answer(&plan, &tally),
            notes: report::notes(&plan, &tally, settings),
            failures: [&plan.failures[..], &tally.failures].concat(),
            summary: serde_json::Value::Null,
            folder: folder.clone(),
            page: Page::default(),
            tables: Vec::new(),
        };
        library.summary = output::summary(&library, &plan, &tally);
        let tables = output::tables(&library, &plan, &tally);
        library.tables = tables.iter().map(|(name, _)| name.clone()).collect();
        library.page = report::page(&library, &plan, &tally, settings, &library.tables);
        draft.write_all(&tables)?;
        draft.write_all(&folder::report_files(&library.page, &context)?)?;
        draft.write_all(&[folder::summary_file(&library.summary)])?;
        let located = output::located(settings)?;
        draft.write_all(&folder::settings_files("build", &located, &settings.files, &checksums))?;
        draft.commit(&plan.paths, monitor)?;
        Ok(library)
    })
}

impl Library {
    /// What `report.html` holds.
    pub fn report(&self) -> String {
        self.page.html()
    }

    /// Reads the CSV tables back from the folder, each with its name: `structures`, `parts`, ….
    pub fn tables(&self) -> Result<Vec<(String, Frame)>, Error> {
        let read = |name: &String| {
            let file = catlens_io::TableFile { path: self.folder.join(name), sheet: None };
            let options = ReadOptions { header_line: Some(1), decimal: Some('.') };
            let mut frame = Frame::default();
            for column in catlens_io::read_table(&file, &options)?.columns {
                frame.push(&column.name, column.cells);
            }
            Ok((name.trim_end_matches(".csv").into(), frame))
        };
        self.tables.iter().map(read).collect()
    }
}

/// The error for a list, or a library, of which everything failed.
fn nothing_built(failures: &[Failure]) -> Error {
    Error::NothingBuilt(format!("nothing could be built:{}", Failure::list(failures)))
}
