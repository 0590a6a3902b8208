//! How users name a table: a file, and perhaps a sheet in it.

use std::fmt;
use std::path::{Path, PathBuf};

/// A file that holds a table, written `results.csv` or `book.xlsx#Sheet`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct TableFile {
    /// The file.
    pub path: PathBuf,
    /// The sheet of a workbook; without one, the first that holds a table.
    pub sheet: Option<String>,
}

impl TableFile {
    /// Splits `book.xlsx#Sheet`. Either part may hold a `#` of its own: the split comes after
    /// the longest part that is an existing file, or else after a workbook's extension.
    pub fn parse(text: &str) -> Self {
        let splits = || text.rmatch_indices('#').map(|(at, _)| (&text[..at], &text[at + 1..]));
        let (path, sheet) = (std::iter::once((text, "")).chain(splits()))
            .find(|(path, _)| Path::new(path).is_file())
            .or_else(|| splits().find(|(path, _)| has_workbook_extension(Path::new(path))))
            .unwrap_or((text, ""));
        Self { path: path.into(), sheet: (!sheet.is_empty()).then(|| sheet.to_owned()) }
    }

    /// The name of the file, without its folders.
    pub(crate) fn name(&self) -> String {
        self.path.file_name().unwrap_or(self.path.as_os_str()).to_string_lossy().into_owned()
    }
}

impl fmt::Display for TableFile {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}", self.path.display())?;
        self.sheet.iter().try_for_each(|sheet| write!(formatter, "#{sheet}"))
    }
}

pub(crate) fn has_workbook_extension(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default();
    ["xlsx", "xlsm", "xls", "ods"].iter().any(|known| extension.eq_ignore_ascii_case(known))
}
