//! Writing the table, the record of its columns, and the report.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use catlens_io::{TableFile, read_table};
use catlens_learn::Context;
use catlens_table::sheet::ReadOptions;

use super::recipe::RESERVED;
use super::{ColumnRecord, Description, Failure, Recipe, is_molecule_file};
use crate::folder::{self, Checksums, ResultFolder};
use crate::frame::cells;
use crate::{DescribeSettings, Error, Frame, report};

const RECORD: [&str; 5] = ["column", "definition", "unit", "statistic", "method"];

const SHEETS: [&str; 4] = ["descriptors", "columns", "conformers", "failures"];

/// Fails if an output would replace anything but an earlier one.
pub(super) fn check_free(settings: &DescribeSettings, inputs: &[PathBuf]) -> Result<(), Error> {
    settings.output.iter().try_for_each(|path| check_table(path, inputs))?;
    match &settings.report {
        Some(path) if folder::has_extension(path, "html") => {
            folder::check_free_for_file(path, inputs)?;
            folder::check_earlier_drawing(path)
        }
        Some(path) => folder::check_free_for("describe", path),
        None => Ok(()),
    }
}

fn check_table(path: &Path, inputs: &[PathBuf]) -> Result<(), Error> {
    let refuse = |what| Err(Error::Occupied { path: path.into(), what });
    if folder::has_extension(path, "xlsx") {
        folder::check_free_for_file(path, inputs)?;
        return if !path.exists() || is_earlier_workbook(path) {
            Ok(())
        } else {
            refuse(folder::NOT_OURS)
        };
    }
    folder::check_free_for_csv(path, inputs)?;
    if ["tsv", "json", "html"].iter().any(|other| folder::has_extension(path, other)) {
        return refuse("is named as another format, but the output is CSV or xlsx");
    } else if is_molecule_file(path) {
        return refuse("is named as a structure or a log, but the output is a table");
    }
    let Some(record) = record_beside(path) else { return Ok(()) };
    folder::check_earlier(&record, |header| header == RECORD)?;
    let listed = std::fs::File::open(record).ok().and_then(folder::margins);
    folder::check_earlier(path, |header| {
        listed.is_some_and(|[_, listed]| is_listed(header, &listed))
    })
}

/// Whether a table has no columns but those that its record lists, and those of `describe` itself.
fn is_listed(header: &[String], listed: &[String]) -> bool {
    let listed: HashSet<&str> = listed.iter().map(String::as_str).chain(RESERVED).collect();
    header.iter().all(|name| listed.contains(name.as_str()))
}

/// Whether a workbook has no sheets and no descriptors but those that `describe` gave it.
fn is_earlier_workbook(path: &Path) -> bool {
    let read = |sheet: &str| {
        let file = TableFile { path: path.into(), sheet: Some(sheet.into()) };
        read_table(&file, &ReadOptions { header_line: Some(1), decimal: None })
    };
    // No sheet can be called `/`, and the error lists those that there are.
    let (Ok(table), Ok(record), Err(catlens_io::Error::NoSuchSheet { sheets, .. })) =
        (read(SHEETS[0]), read(SHEETS[1]), read("/"))
    else {
        return false;
    };
    // Columns are counted, since a name such as `007` does not read back as it was written.
    let descriptors = table.columns.iter().filter(|column| !RESERVED.contains(&&*column.name));
    sheets.iter().all(|sheet| SHEETS.contains(&sheet.as_str()))
        && record.columns.iter().map(|column| &column.name).eq(RECORD)
        && descriptors.count() <= record.rows()
}

impl Description {
    /// The [`columns`](Self::columns) as a table.
    pub fn column_frame(&self) -> Frame {
        let row = |ColumnRecord { column, definition, unit, statistic, method }: &ColumnRecord| {
            cells![&**column, &**definition, *unit, *statistic, &**method]
        };
        Frame::new(&RECORD, self.columns.iter().map(row))
    }

    pub(super) fn write(
        &self,
        settings: &DescribeSettings,
        recipe: &Recipe,
        context: &Context,
    ) -> Result<(), Error> {
        context.monitor.begin("Writing", 0);
        let failures = Frame::new(
            &["name", "cause"],
            self.failures.iter().map(|Failure { name, cause }| cells![&**name, &**cause]),
        );
        let columns = self.column_frame();
        let mut tables = Vec::from_iter(SHEETS.into_iter().zip([
            &self.frame,
            &columns,
            &self.conformers,
            &failures,
        ]));
        tables.pop_if(|_| self.failures.is_empty());
        match &settings.report {
            Some(path) if folder::has_extension(path, "html") => {
                let html = report::descriptions::page(self, recipe, &[]).html();
                let no_links = "<style>.files { display: none }</style></head>";
                context.check()?;
                folder::write_file(path, html.replacen("</head>", no_links, 1).as_bytes())?;
            }
            Some(path) => self
                .result_folder(settings, recipe, &tables, context)?
                .save(path, context.monitor)?,
            None => context.check()?,
        }
        match &settings.output {
            Some(path) if folder::has_extension(path, "xlsx") => {
                let sheets: Vec<_> = tables
                    .iter()
                    .map(|(name, frame)| (*name, &frame.header[..], &frame.rows[..]))
                    .collect();
                folder::write_file(path, &catlens_io::xlsx_bytes(&sheets)?)
            }
            Some(path) => {
                let (table, columns, record) =
                    (self.frame.csv(), columns.csv(), record_beside(path));
                let record = record.iter().map(|record| (&**record, &columns[..]));
                folder::write_files(&Vec::from_iter(record.chain([(&**path, &table[..])])))
            }
            None => Ok(()),
        }
    }

    fn result_folder(
        &self,
        settings: &DescribeSettings,
        recipe: &Recipe,
        tables: &[(&str, &Frame)],
        context: &Context,
    ) -> Result<ResultFolder, Error> {
        let mut files = folder::table_files(tables);
        files.push(folder::summary_file(&self.summary_json()));
        let names: Vec<String> = files.iter().map(|(name, _)| name.clone()).collect();
        files.extend(folder::report_files(
            &report::descriptions::page(self, recipe, &names),
            context,
        )?);

        let mut located = settings.clone();
        for path in located.paths.iter_mut().chain(&mut located.descriptors.atom_map) {
            *path = settings.files.locate(path)?;
        }
        files.extend(folder::settings_files(
            "describe",
            &located,
            &settings.files,
            &Checksums::of(&self.inputs, context)?,
        ));
        Ok(ResultFolder { files, inputs: self.inputs.clone() })
    }
}

/// `ligands.columns.csv` for `ligands.csv`; nothing for a pipe or a device.
fn record_beside(path: &Path) -> Option<PathBuf> {
    (!path.exists() || path.is_file() && !path.starts_with("/dev"))
        .then(|| path.with_extension("columns.csv"))
}
