//! Finding the row of column names among titles, aliases, group headings and units.

use std::collections::HashSet;
use std::ops::Range;

use super::grid::Raw;
use super::{Error, Sheet, note_skipped, text, units};

/// How many rows from the top are examined.
const WINDOW: usize = 200;
/// How many rows of headings may stand above the names.
const MAX_HEADINGS: usize = 5;
/// Words that stand for a result or a condition, and so are not names.
const VALUE_WORDS: &[&str] =
    &["rt", "rac", "racemic", "trace", "traces", "quant", "nr", "reflux", "failed", "none", "inf"];

/// The rows that describe the columns.
pub struct Header {
    /// A row of group headings, which names the columns that `names` leaves blank.
    pub headings: Option<usize>,
    pub names: usize,
    pub units: Option<usize>,
}

impl Header {
    /// The first row that may be data.
    pub fn end(&self) -> usize {
        self.units.unwrap_or(self.names) + 1
    }
}

/// The header whose names are on the `given` line, or else the one that the layout suggests.
pub fn find(sheet: &Sheet, given: Option<u32>, notes: &mut Vec<String>) -> Result<Header, Error> {
    let source = || sheet.source.clone();
    if sheet.rows.is_empty() {
        return Err(Error::Empty { sheet: source() });
    }
    let (headings, names) = match given {
        Some(line) => {
            (None, sheet.row_at(line).ok_or(Error::EmptyHeader { sheet: source(), line })?)
        }
        None => search(sheet)?,
    };
    let units = Some(names + 1).filter(|&row| is_units_row(sheet, row));

    let line = |row: usize| sheet.rows[row].line;
    let above: Vec<_> = (0..names).map(line).collect();
    let reason = format!("standing above the column names, which are in row {}", line(names));
    notes.extend(note_skipped(&above, &reason, &reason));
    notes.extend(
        units.map(|row| format!("Row {} was read as the units of the columns.", line(row))),
    );
    Ok(Header { headings, names, units })
}

/// The row of names, after the row of headings if there is one.
fn search(sheet: &Sheet) -> Result<(Option<usize>, usize), Error> {
    let first = after_preamble(sheet);
    let (mut headings, mut names) = (None, first);
    for row in (first + 1..sheet.rows.len() - 1).take(MAX_HEADINGS) {
        let numeric = numeric_cells(sheet, row);
        if numeric.iter().any(|cell| cell.number().is_some()) {
            break;
        }
        if supersedes(sheet, row, names, &numeric) {
            (headings, names) = (Some(names), row);
        }
    }
    if names > 0 && headings.is_none() && is_sparse_heading(sheet, names - 1) {
        headings = Some(names - 1);
    }
    if !is_data(sheet, names) {
        return Ok((headings, names));
    }
    // A header that leaves most columns unnamed has been passed over as a title.
    match names.checked_sub(1) {
        Some(row) if sheet.filled(row).count() > 1 && !is_data(sheet, row) => Ok((None, row)),
        _ => Err(Error::NoHeader { sheet: sheet.source.clone(), line: sheet.rows[names].line }),
    }
}

/// The first row that is not a title, a comment, or a key with its value.
fn after_preamble(sheet: &Sheet) -> usize {
    let window = 0..sheet.rows.len().min(WINDOW);
    let widths: Vec<_> = window.clone().map(|row| sheet.filled(row).count()).collect();
    let widest = widths.iter().copied().max().unwrap_or(0);
    let mut lower_half = widths[widths.len() / 2..].to_vec();
    lower_half.sort_unstable();
    let typical = lower_half[lower_half.len() / 2];

    let is_preamble = |row: usize| {
        // A first column often goes unnamed.
        let width = widths[row] + usize::from(sheet.columns[0].get(row).is_empty());
        let is_narrow =
            width == 1 && widest > 1 || width <= 2 && width < typical || 2 * width <= typical;
        is_narrow || is_remark(sheet, row) && widths[row] != widest
    };
    window.into_iter().find(|&row| !is_preamble(row)).unwrap_or(0)
}

/// Whether `row`, whose cells above numbers are `numeric`, is a better row of names than `above`.
///
/// The first row of data may hold no numbers either, so a few words are not enough: there
/// must also be something amiss with the row above.
fn supersedes(sheet: &Sheet, row: usize, above: usize, numeric: &[&Raw]) -> bool {
    let names: HashSet<_> =
        numeric.iter().filter_map(|cell| cell.text()).filter(|text| is_name(text)).collect();
    let named = numeric.iter().filter(|cell| cell.text().is_some_and(is_name)).count();
    if is_units_row(sheet, row) || sheet.cells(row).eq(sheet.cells(above)) {
        return false;
    }
    if is_numbering(sheet, above)
        && sheet.filled(row).all(|cell| cell.number().is_none())
        && numeric.is_empty()
    {
        return sheet.filled(above).all(|cell| cell.number().is_some());
    }
    let is_amiss = is_numbering(sheet, above)
        || is_remark(sheet, above)
        || has_repeats(sheet, above)
        || (sheet.cells(above).zip(sheet.cells(row)).skip(1))
            .any(|(upper, lower)| upper.is_empty() && !lower.is_empty());
    named > 0 && 2 * named >= numeric.len() && (is_amiss || names.len() >= 3)
}

/// Whether every column of numbers has a number in this row too.
fn is_data(sheet: &Sheet, row: usize) -> bool {
    let mut numeric = numeric_cells(sheet, row);
    numeric.retain(|cell| !cell.is_empty());
    let is_all_numbers = !numeric.is_empty() && numeric.iter().all(|cell| cell.number().is_some());
    is_all_numbers && !is_numbering(sheet, row)
}

/// Whether a row holds units above the numbers, and little else.
fn is_units_row(sheet: &Sheet, row: usize) -> bool {
    if row + 1 >= sheet.rows.len() || sheet.filled(row).any(|cell| cell.number().is_some()) {
        return false;
    }
    let is_unit = |text: &str| units::is_unit(text) || units::in_brackets(text).is_some();
    let numeric = numeric_cells(sheet, row);
    let above_numbers = numeric.iter().filter(|cell| cell.text().is_some_and(is_unit)).count();
    // A merged name reaches down into this row.
    let others = (sheet.cells(row).zip(sheet.cells(row - 1)))
        .filter_map(|(cell, name)| cell.text().filter(|_| cell != name))
        .filter(|text| !is_unit(text) && !text::is_missing(text))
        .filter(|text| !text.to_lowercase().starts_with("unit"))
        .count();
    above_numbers > others
}

/// Whether most of a row counts up from 0 or 1, as `0, 1, 2` or the aliases `x1, x2, x3` do.
fn is_numbering(sheet: &Sheet, row: usize) -> bool {
    let labels: Vec<_> = sheet.filled(row).map(Raw::shown).collect();
    let split = |label: &'_ str| {
        let (stem, digits) = label.split_at(label.find(|c: char| c.is_ascii_digit())?);
        Some((stem.to_owned(), digits.parse::<u32>().ok()?))
    };
    let counted: Vec<_> = labels.iter().filter_map(|label| split(label)).collect();
    let steps = counted
        .windows(2)
        .filter(|pair| pair[0].0 == pair[1].0 && pair[1].1.checked_sub(1) == Some(pair[0].1))
        .count();
    steps > 0 && counted[0].1 <= 1 && 2 * (steps + 1) >= labels.len() && 2 * steps >= counted.len()
}

/// Whether a row opens like `# exported today` or `Operator:`.
fn is_remark(sheet: &Sheet, row: usize) -> bool {
    let first = sheet.filled(row).next().and_then(Raw::text).unwrap_or_default();
    first.len() > 1 && first.starts_with('#') || first.ends_with(':')
}

/// Whether a narrow row has headings side by side, rather than a title or a key and its value.
fn is_sparse_heading(sheet: &Sheet, row: usize) -> bool {
    let is_adjacent = sheet.rows[row].line + 1 == sheet.rows[row + 1].line;
    is_adjacent
        && sheet.filled(row).count() > 1
        && sheet.cells(row).skip(2).any(|cell| !cell.is_empty())
}

fn has_repeats(sheet: &Sheet, row: usize) -> bool {
    let mut seen = HashSet::new();
    sheet.filled(row).any(|cell| !seen.insert(cell.shown()))
}

/// Whether text above a column of numbers could name it, unlike `>99`, `n.d.` or `#REF!`.
fn is_name(text: &str) -> bool {
    let letters = text.chars().filter(|c| c.is_alphabetic()).count();
    let (figures, rest) = units::split_figures(text);
    let is_quantity = !figures.is_empty() && units::is_unit(rest.trim_start());
    let is_error = text.starts_with('#') && text.ends_with(['!', '?']);
    let is_value_word = VALUE_WORDS.contains(&text.to_lowercase().replace('.', "").as_str());
    letters > 0 && !is_quantity && !is_error && !is_value_word && !text::is_missing(text)
}

/// The cells of `row` in those columns that hold mostly numbers below it.
fn numeric_cells(sheet: &Sheet, row: usize) -> Vec<&Raw> {
    const SAMPLE: usize = 12;
    let below: Range<usize> = row + 1..sheet.rows.len().min(row + WINDOW);
    let numeric = sheet.columns.iter().filter(|column| {
        let filled = below.clone().map(|row| column.get(row)).filter(|cell| !cell.is_empty());
        let votes = filled.take(SAMPLE).map(|cell| cell.number().is_some());
        let (numbers, others): (Vec<_>, Vec<_>) = votes.partition(|&is_number| is_number);
        !numbers.is_empty() && numbers.len() >= others.len()
    });
    numeric.map(|column| column.get(row)).collect()
}
