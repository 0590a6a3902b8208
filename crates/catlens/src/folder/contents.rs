//! The files that every result folder has: the report, the summary and the settings.

use std::borrow::Borrow;

use catlens_learn::{Context, Monitor};
use catlens_report::{Figure, Page};
use rayon::prelude::*;

use super::{Checksums, File};
use crate::settings::FileSettings;
use crate::{Error, Frame};

/// What stands before the command in the first line of `settings.toml`.
const OPENING: &str = "# To run this again: catlens ";

/// The report with its figures, the summary, and some named tables.
pub(crate) fn findings_files(
    page: &Page,
    summary: &serde_json::Value,
    tables: &[(&str, impl Borrow<Frame>)],
    monitor: &Monitor,
) -> Result<Vec<File>, Error> {
    monitor.begin("Writing the report", 0);
    let mut files = report_files(page, &Context { seed: 0, monitor })?;
    files.extend(table_files(tables).into_iter().chain([summary_file(summary)]));
    Ok(files)
}

/// `report.html`, and the figures that it links to.
pub(crate) fn report_files(page: &Page, context: &Context) -> Result<Vec<File>, Error> {
    let draw = |(figure, format): (&Figure, &str)| {
        context.check()?;
        let content = match format {
            "png" => figure.png()?,
            "pdf" => figure.pdf()?,
            _ => figure.svg().into_bytes(),
        };
        Ok((format!("figures/{}.{format}", figure.name), content))
    };
    let mut drawings = page.figure_files();
    // The slowest first, so that no thread is left with them at the end.
    drawings
        .sort_by_key(|(_, format)| ["png", "pdf", "svg"].iter().position(|known| known == format));
    let mut files =
        drawings.into_par_iter().with_max_len(1).map(draw).collect::<Result<Vec<File>, Error>>()?;
    files.push(("report.html".into(), page.html().into_bytes()));
    Ok(files)
}

/// A CSV file for each of some named tables.
pub(crate) fn table_files(tables: &[(&str, impl Borrow<Frame>)]) -> Vec<File> {
    tables.iter().map(|(name, frame)| (format!("{name}.csv"), frame.borrow().csv())).collect()
}

pub(crate) fn summary_file(summary: &serde_json::Value) -> File {
    ("summary.json".into(), format!("{summary:#}\n").into_bytes())
}

/// `settings.toml` as `--config` reads it, with where the result came from, and a copy of each table
/// that was `given` in memory. The settings' paths must have been [located](FileSettings::locate).
pub(crate) fn settings_files(
    command: &str,
    settings: &impl serde::Serialize,
    given: &FileSettings,
    checksums: &Checksums,
) -> Vec<File> {
    let mut table = toml::Table::try_from(settings).expect("settings hold only plain data");
    table.retain(|_, value| {
        value.as_bool() != Some(false) && value.as_array().is_none_or(|list| !list.is_empty())
    });
    let inputs = toml::Table::try_from(checksums).expect("checksums are plain data");
    let provenance =
        [("catlens".to_owned(), crate::VERSION.into()), ("sha256".to_owned(), inputs.into())];
    table.insert("provenance".into(), toml::Table::from_iter(provenance).into());
    let output = if command == "describe" { "--report" } else { "-o" };
    let text = format!("{OPENING}{command} --config settings.toml {output} FOLDER\n{table}");
    let copies = given
        .held
        .iter()
        .enumerate()
        .map(|(position, (_, frame))| (FileSettings::copy_of_held(position), frame.csv()));
    [("settings.toml".into(), text.into_bytes())].into_iter().chain(copies).collect()
}

/// The command that wrote a `settings.toml`. One that the user edited counts as a fit's, which only a
/// fit may replace.
pub(super) fn command_of(settings: &[u8]) -> String {
    let text = String::from_utf8_lossy(settings);
    text.strip_prefix(OPENING).and_then(|rest| rest.split(' ').next()).unwrap_or("fit").into()
}
