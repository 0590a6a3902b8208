//! Telling an earlier output from a file of the user's: a table by its columns, a figure by its mark.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use catlens_report::MARK;

use crate::{Error, Frame};

/// What is said of a file that stands in the way.
pub(crate) const NOT_OURS: &str = "exists, and is not what this command wrote there";

/// The header of a CSV file, and the first field of each row. `None` unless all are equally long.
pub(crate) fn margins(content: impl Read) -> Option<[Vec<String>; 2]> {
    let mut reader = csv::Reader::from_reader(content);
    let header = reader.headers().ok()?.iter().map(String::from).collect();
    let firsts = reader.records().map(|row| Some(row.ok()?.get(0)?.to_owned()));
    Some([header, firsts.collect::<Option<_>>()?])
}

/// Fails if there is something to lose at `path`, unless its header is that of an earlier output.
pub(crate) fn check_earlier(
    path: &Path,
    is_ours: impl FnOnce(&[String]) -> bool,
) -> Result<(), Error> {
    check(path, |file| margins(file).is_some_and(|[header, _]| is_ours(&header)))
}

/// Fails if there is something to lose at `path`, unless it is a page or a figure of catlens.
pub(crate) fn check_earlier_drawing(path: &Path) -> Result<(), Error> {
    check(path, |mut file| {
        let mut content = Vec::new();
        file.read_to_end(&mut content).is_ok()
            && content.windows(MARK.len()).any(|it| it == MARK.as_bytes())
    })
}

fn check(path: &Path, is_ours: impl FnOnce(File) -> bool) -> Result<(), Error> {
    let is_filled = path.metadata().is_ok_and(|it| it.is_file() && it.len() > 0);
    match is_filled && !is_ours(File::open(path).map_err(Error::reading(path))?) {
        true => Err(Error::Occupied { path: path.into(), what: NOT_OURS }),
        false => Ok(()),
    }
}

/// Writes a table whose columns are always the same, and replaces only another such.
pub(crate) fn replace_csv(path: &Path, frame: &Frame) -> Result<(), Error> {
    check_earlier(path, |header| header == frame.header)?;
    super::write_file(path, &frame.csv())
}
