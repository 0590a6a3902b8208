//! Giving each column a name of its own.

use std::collections::HashSet;

use super::grid::RawColumn;
use super::header::Header;
use super::{Sheet, text, units};
use crate::Place;

/// A distinct name for each column, or `None` for one with neither a name nor data.
pub fn of_columns(
    sheet: &Sheet,
    header: &Header,
    is_data: &[bool],
    notes: &mut Vec<String>,
) -> Vec<Option<String>> {
    let mut taken = HashSet::new();
    let (mut unnamed, mut repeated) = (Vec::new(), Vec::new());
    let name_column = |column: &RawColumn| {
        let has_data =
            || column.cells.iter().zip(is_data).any(|(cell, &kept)| kept && !cell.is_empty());
        if column.get(header.names).is_empty() && !has_data() {
            return None;
        }
        let by_letters = format!("column {}", Place::letters(column.position));
        let written = written_name(column, header);
        let mut name = written.clone().unwrap_or_else(|| by_letters.clone());
        while !taken.insert(name.clone()) {
            name = format!("{name} ({by_letters})");
        }
        match written {
            None => unnamed.push(name.clone()),
            Some(written) if written != name => repeated.push(name.clone()),
            Some(_) => {}
        }
        Some(name)
    };
    let names = sheet.columns.iter().map(name_column).collect();
    notes.extend(note_named(&unnamed, "without a name"));
    notes.extend(note_named(&repeated, "with the name of an earlier one"));
    names
}

/// The name in the header, with its unit.
fn written_name(column: &RawColumn, header: &Header) -> Option<String> {
    let read = |row: Option<usize>| {
        Some(text::as_name(&column.get(row?).shown())).filter(|text| !text.is_empty())
    };
    let name = read(Some(header.names)).or_else(|| read(header.headings))?;
    let Some(unit) = read(header.units) else { return Some(name) };
    let unit = units::in_brackets(&unit).unwrap_or(&unit);
    let suffix = format!(" ({unit})");
    let adds_nothing = units::is_placeholder(unit) || name == unit || name.ends_with(&suffix);
    Some(if adds_nothing { name } else { name + &suffix })
}

fn note_named(names: &[String], which: &str) -> Option<String> {
    const LISTED: usize = 4;
    let list = names[..names.len().min(LISTED)].join("`, `");
    match names.len() {
        0 => None,
        1 => Some(format!("A column {which} is called `{list}`.")),
        2..=LISTED => Some(format!("Columns {which} are called `{list}`.")),
        count => Some(format!("{count} columns {which} are called `{list}` and so on.")),
    }
}
