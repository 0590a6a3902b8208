//! From the cells of a sheet, as someone typed them, to a [`Table`].
//!
//! ```
//! use catlens_table::Cell;
//! use catlens_table::sheet::{ReadOptions, Sheet};
//!
//! let mut sheet = Sheet::new("screen.csv");
//! sheet.set_text(1, 0, "Ligand screen")?;
//! for (line, [ligand, ee]) in [(3, ["ligand", "ee"]), (4, ["BINAP", "97,5 %"])] {
//!     sheet.set_text(line, 0, ligand)?;
//!     sheet.set_text(line, 1, ee)?;
//! }
//! let table = sheet.into_table(&ReadOptions::default())?;
//! assert_eq!(table.header_line, 3);
//! assert_eq!(table.columns[1].cells, [Cell::Number(97.5)]);
//! # Ok::<(), catlens_table::sheet::Error>(())
//! ```

mod body;
mod decimal;
mod error;
mod grid;
mod header;
mod names;
mod number;
mod text;
mod typing;
mod units;

use std::sync::Arc;

use rayon::prelude::*;

pub use error::{Error, Limit};
pub use grid::Sheet;

use crate::{Column, Origin, Table};

/// The most rows that a sheet may have, as in Excel.
pub const MAX_ROWS: usize = 1_048_576;
/// The most columns that a sheet may have, as in Excel.
pub const MAX_COLUMNS: usize = 16_384;
/// The most cells in a sheet, counted as the rows in use times the columns in use.
pub const MAX_CELLS: usize = 50_000_000;
/// The most text in a sheet, in bytes. A workbook can repeat one long text at no cost.
pub const MAX_TEXT_BYTES: usize = 1_000_000_000;

/// What the user may settle when a sheet can be read in two ways.
#[derive(Debug, Clone, Default)]
pub struct ReadOptions {
    /// The row that holds the names, counted from 1: `--header-row`.
    pub header_line: Option<u32>,
    /// The decimal mark, `.` or `,`: `--decimal`.
    pub decimal: Option<char>,
}

impl Sheet {
    /// Finds the header, drops the rows that are not data, and reads the numbers.
    pub fn into_table(mut self, options: &ReadOptions) -> Result<Table, Error> {
        let mut notes = std::mem::take(&mut self.notes);
        self.columns.sort_by_key(|column| column.position);

        let header = header::find(&self, options.header_line, &mut notes)?;
        let header_line = self.rows[header.names].line;
        let is_data = body::data_rows(&self, &header, &mut notes)?;
        let names = names::of_columns(&self, &header, &is_data, &mut notes);
        self.retain_rows(&is_data);
        let mark = decimal::choose(&self, options.decimal, &mut notes)?;

        let lines = self.rows.iter().map(|row| row.line).collect();
        let origin = Arc::new(Origin { source: self.source, lines });
        let (columns, unit_notes): (Vec<_>, Vec<_>) = (self.columns.into_par_iter().zip(names))
            .filter_map(|(column, name)| {
                let name = name?;
                let (cells, unit) = typing::cells(column.cells, mark);
                let note = unit.map(|unit| format!("`{name}` was read as numbers in {unit}."));
                let origin = Arc::clone(&origin);
                Some((Column { name, position: column.position, origin, cells }, note))
            })
            .unzip();
        notes.extend(unit_notes.into_iter().flatten());
        Ok(Table { origin, header_line, columns, notes })
    }
}

/// A note on some rows, such as "Rows 4 and 9 were skipped as separators."
fn note_skipped(lines: &[u32], as_one: &str, as_many: &str) -> Option<String> {
    const LISTED: usize = 6;
    let list = |lines: &[u32]| lines.iter().map(u32::to_string).collect::<Vec<_>>().join(", ");
    let rows = match lines {
        [] => return None,
        [line] => return Some(format!("Row {line} was skipped as {as_one}.")),
        [most @ .., last] if lines.len() <= LISTED => format!("{} and {last}", list(most)),
        _ => format!("{} and {} more", list(&lines[..LISTED]), lines.len() - LISTED),
    };
    Some(format!("Rows {rows} were skipped as {as_many}."))
}
