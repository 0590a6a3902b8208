//! Why a sheet is not a table.

use std::fmt;

use super::{MAX_CELLS, MAX_COLUMNS, MAX_ROWS, MAX_TEXT_BYTES};
use crate::Place;

/// Why a sheet could not be read as a table.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[expect(missing_docs, reason = "each message says what its fields are")]
pub enum Error {
    #[error("{sheet} is empty; a table needs a row of column names with data below it")]
    Empty { sheet: String },

    #[error(
        "{sheet} has column names in row {line} but no data below them; \
         add the data, or choose another row with --header-row"
    )]
    NoData { sheet: String, line: u32 },

    #[error(
        "{sheet} seems to have no column names: row {line} looks like data; \
         add a row of names, or give --header-row {line} if these are the names"
    )]
    NoHeader { sheet: String, line: u32 },

    #[error("row {line} of {sheet} is empty; give --header-row the row with the column names")]
    EmptyHeader { sheet: String, line: u32 },

    #[error(
        "row {line} of {sheet} has {fields} fields, but the header in row {header_line} has \
         {expected}; put double quotes around any value that contains the separator, \
         or name the extra column"
    )]
    ExtraFields { sheet: String, line: u32, fields: usize, header_line: u32, expected: usize },

    #[error(
        "{place}: the mark in `{text}` could start the decimals or separate thousands; \
         say which mark starts decimals with --decimal point or --decimal comma"
    )]
    AmbiguousNumber { place: Place, text: String },

    #[error("`{mark}` is not a decimal mark; give --decimal point or --decimal comma")]
    UnknownDecimal { mark: char },

    #[error("{sheet} has more than {limit}; split it, or delete what the analysis does not need")]
    TooLarge { sheet: String, limit: Limit },
}

/// A bound on the size of a sheet.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Limit {
    /// [`MAX_ROWS`].
    Rows,
    /// [`MAX_COLUMNS`].
    Columns,
    /// [`MAX_CELLS`].
    Cells,
    /// [`MAX_TEXT_BYTES`].
    Text,
}

impl fmt::Display for Limit {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Rows => write!(formatter, "{MAX_ROWS} rows"),
            Self::Columns => write!(formatter, "{MAX_COLUMNS} columns"),
            Self::Cells => write!(formatter, "{} million cells", MAX_CELLS / 1_000_000),
            Self::Text => write!(formatter, "{} GB of text", MAX_TEXT_BYTES / 1_000_000_000),
        }
    }
}
