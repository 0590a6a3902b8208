//! How tables are read, from files or from memory, and what a saved result calls them.

use std::sync::Arc;

use catlens_io::{TableFile, read_table};
use catlens_table::Table;
use catlens_table::sheet::ReadOptions;
use clap::Args;
use serde::Serialize;

use crate::{Error, Frame};

/// How files are read.
#[derive(Debug, Clone, Default, PartialEq, Args, Serialize)]
#[serde(rename_all = "kebab-case")]
#[command(next_help_heading = "Reading files")]
pub struct FileSettings {
    /// The row of the main table that holds the names, if it is not found by itself
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    pub header_row: Option<u32>,
    /// The decimal mark, if the numbers leave it open
    #[arg(long, value_name = "MARK", value_parser = ["point", "comma"])]
    pub decimal: Option<String>,
    /// Give a column another name, in every table that has it
    #[arg(long, value_name = "OLD=NEW")]
    pub rename: Vec<String>,
    /// Tables in memory, which stand in for files of these names; see [`hold`](Self::hold).
    #[arg(skip)]
    #[serde(skip)]
    pub held: Vec<(String, Arc<Frame>)>,
}

impl FileSettings {
    /// Makes a table in memory readable as if it were a file, and returns the name to give for it.
    ///
    /// It is read as its CSV would be, with the header in row 1. A saved result holds a copy.
    pub fn hold(&mut self, name: &str, frame: Frame) -> String {
        self.held.push((name.into(), Arc::new(frame)));
        name.into()
    }

    /// The position and content of the table in memory that has this name.
    pub(crate) fn find(&self, name: &str) -> Option<(usize, &Frame)> {
        let position = self.held.iter().position(|(held, _)| held == name)?;
        Some((position, &self.held[position].1))
    }

    /// Whether a name is that of a table, in memory or in a file.
    pub(crate) fn is_table(&self, name: &str) -> bool {
        self.find(name).is_some() || crate::inputs::is_table_file(&TableFile::parse(name).path)
    }

    /// Reads a table from memory or from its file. `--header-row` applies to the `main` table only.
    pub(crate) fn read(&self, name: &str, main: bool) -> Result<Table, Error> {
        let decimal = self.decimal.as_deref().map(|mark| if mark == "comma" { ',' } else { '.' });
        let options = ReadOptions { header_line: self.header_row.filter(|_| main), decimal };
        Ok(match self.find(name) {
            Some((_, frame)) => frame.read(name, options).map_err(catlens_io::Error::from)?,
            None => read_table(&TableFile::parse(name), &options)?,
        })
    }

    /// What a saved result calls an input: its absolute path, or its copy if it was in memory.
    pub(crate) fn locate(&self, name: &str) -> Result<String, Error> {
        if let Some((position, _)) = self.find(name) {
            return Ok(Self::copy_of_held(position));
        }
        let file = TableFile::parse(name);
        if !file.path.exists() {
            return Ok(name.into());
        }
        let path = std::path::absolute(&file.path).map_err(Error::reading(&file.path))?;
        Ok(TableFile { path, ..file }.to_string())
    }

    /// [Locates](Self::locate) some `tables`, and the paths inside `--join` and `--structures`.
    pub(crate) fn locate_all<'a>(
        &self,
        tables: impl IntoIterator<Item = &'a mut String>,
        joins: &mut [String],
        structures: &mut [String],
    ) -> Result<(), Error> {
        for table in tables {
            *table = self.locate(table)?;
        }
        for join in joins {
            let (keys, table) = crate::inputs::split_join(join)?;
            *join = format!("{keys}={}", self.locate(table)?);
        }
        for structures in structures {
            let (column, path) = crate::describe::joined::split_structures(structures);
            *structures =
                column.map_or(String::new(), |column| format!("{column}=")) + &self.locate(path)?;
        }
        Ok(())
    }

    /// Where a result keeps a table from memory, so that its settings can be run again.
    pub(crate) fn copy_of_held(position: usize) -> String {
        format!("inputs/{}.csv", position + 1)
    }
}
