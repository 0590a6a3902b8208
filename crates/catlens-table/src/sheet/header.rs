//! Finding the row of column names among titles, aliases, group headings and units.

use std::collections::HashSet;

use super::grid::{Raw, RawColumn};
use super::{Error, Sheet, note_skipped, text, units};

/// How many rows from the top are examined.
const WINDOW: usize = 200;
/// How many rows of headings may stand above the names.
const MAX_HEADINGS: usize = 5;
/// Words that stand for a result or a condition, and so are not names.
const VALUE_WORDS: &str = "rt,reflux,rac,racemic,trace,traces,quant,nr,no reaction,no product,\
    failed,decomp,decomposition,messy,none,inf";
/// Words that open the name of a result, and never its value.
const RESULT_NAMES: &str = "yield,conversion,selectivity,ee,er,dr,ddg,δδg,δδg‡";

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
        let numeric = numeric_columns(sheet, row);
        if numeric.iter().any(|column| column.get(row).number().is_some()) {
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
    let typical = lower_half[(lower_half.len() - 1) / 2];

    let is_preamble = |row: usize| {
        // A first column often goes unnamed.
        let width = widths[row] + usize::from(sheet.columns[0].get(row).is_empty());
        let is_title = width == 1 && widest > 1;
        let is_narrow = (width == 2 && width < typical) || 2 * width <= typical;
        is_title || is_narrow || (is_remark(sheet, row) && widths[row] != widest)
    };
    window.into_iter().find(|&row| !is_preamble(row)).unwrap_or(0)
}

/// Whether `row`, which stands over the `numeric` columns, has better names than the row `above`.
///
/// The first row of data may hold no numbers either, so a word or two is not enough: there
/// must also be something amiss with the row above.
fn supersedes(sheet: &Sheet, row: usize, above: usize, numeric: &[&RawColumn]) -> bool {
    if is_units_row(sheet, row) || sheet.cells(row).eq(sheet.cells(above)) {
        return false;
    }
    if numeric.is_empty() {
        return sheet.filled(above).all(|cell| cell.number().is_some());
    }
    let texts = numeric.iter().filter_map(|column| column.get(row).text());
    let names: Vec<_> = texts.filter(|text| is_name(text)).collect();
    let is_telling = names.iter().collect::<HashSet<_>>().len() >= 3
        || names.iter().any(|name| names_a_result(name));
    let is_amiss = is_numbering(numeric.iter().map(|column| column.get(above)))
        || is_remark(sheet, above)
        || has_repeats(sheet, above)
        || has_gaps(sheet, above, row)
        || !sheet.follows_directly(row);
    2 * names.len() >= numeric.len() && (is_telling || is_amiss)
}

/// Whether every column of numbers has a number in this row too.
fn is_data(sheet: &Sheet, row: usize) -> bool {
    let cells = numeric_columns(sheet, row).into_iter().map(|column| column.get(row));
    let mut filled = cells.filter(|cell| !cell.is_empty()).peekable();
    filled.peek().is_some()
        && filled.all(|cell| cell.number().is_some())
        && !(sheet.filled(row).count() > 2 && is_numbering(sheet.filled(row)))
}

/// Whether a row holds units above the numbers, and little else.
fn is_units_row(sheet: &Sheet, row: usize) -> bool {
    if row + 1 >= sheet.rows.len() || sheet.has_numbers(row) {
        return false;
    }
    let is_unit = |text: &str| units::is_unit(text) || units::in_brackets(text).is_some();
    let numeric = numeric_columns(sheet, row);
    let above_numbers =
        numeric.iter().filter(|column| column.get(row).text().is_some_and(is_unit)).count();
    // A merged name reaches down into this row.
    let others = (sheet.cells(row).zip(sheet.cells(row - 1)))
        .filter_map(|(cell, name)| cell.text().filter(|_| cell != name))
        .filter(|text| !is_unit(text) && !units::is_placeholder(text))
        .count();
    above_numbers > others
}

/// Whether most cells count up from 0 or 1, as `0, 1, 2` or the aliases `x1, x2, x3` do.
fn is_numbering<'a>(cells: impl Iterator<Item = &'a Raw>) -> bool {
    fn split(label: &str) -> Option<(&str, u64)> {
        let (stem, digits) = label.split_at(label.find(|c: char| c.is_ascii_digit())?);
        Some((stem, digits.parse::<u32>().ok()?.into()))
    }
    let labels: Vec<_> = cells.filter(|cell| !cell.is_empty()).map(Raw::shown).collect();
    let counted: Vec<_> = labels.iter().filter_map(|label| split(label)).collect();
    let steps = counted.windows(2).filter(|pair| pair[1] == (pair[0].0, pair[0].1 + 1)).count();
    steps > 0 && counted[0].1 <= 1 && 2 * (steps + 1) > labels.len()
}

/// Whether a row opens like `# exported today` or `Operator:`.
fn is_remark(sheet: &Sheet, row: usize) -> bool {
    let first = sheet.filled(row).next().and_then(Raw::text).unwrap_or_default();
    (first.len() > 1 && first.starts_with('#')) || first.ends_with(':')
}

/// Whether a narrow row has headings side by side, rather than a title or a remark.
fn is_sparse_heading(sheet: &Sheet, row: usize) -> bool {
    sheet.follows_directly(row + 1) && sheet.filled(row).count() > 1 && !is_remark(sheet, row)
}

/// Whether `above` is blank over a column, other than the first, that `row` and the next one fill.
fn has_gaps(sheet: &Sheet, above: usize, row: usize) -> bool {
    sheet.columns.iter().skip(1).any(|column| {
        column.get(above).is_empty()
            && !column.get(row).is_empty()
            && !column.get(row + 1).is_empty()
    })
}

fn has_repeats(sheet: &Sheet, row: usize) -> bool {
    let mut seen = HashSet::new();
    sheet.filled(row).any(|cell| !seen.insert(cell.shown()))
}

/// Whether text above a column of numbers could name it, unlike `>99`, `n.d.` or `#REF!`.
fn is_name(text: &str) -> bool {
    let (figures, rest) = units::split_figures(text);
    let is_quantity = !figures.is_empty() && units::is_unit(rest.trim_start());
    let is_error = text.starts_with('#') && text.ends_with(['!', '?']);
    let is_value =
        is_quantity || is_error || text::is_among(text, VALUE_WORDS) || text::is_missing(text);
    text.contains(char::is_alphabetic) && !is_value
}

fn names_a_result(name: &str) -> bool {
    name.split([' ', '_', '(']).next().is_some_and(|word| text::is_among(word, RESULT_NAMES))
}

/// The columns that hold mostly numbers below `row`.
fn numeric_columns(sheet: &Sheet, row: usize) -> Vec<&RawColumn> {
    const SAMPLE: usize = 12;
    let is_numeric = |column: &&RawColumn| {
        let below = column.cells.iter().skip(row + 1).take(WINDOW);
        let sample = below.filter(|cell| !cell.is_empty()).take(SAMPLE);
        let numbers = sample.clone().filter_map(Raw::number).count();
        numbers > 0 && 2 * numbers >= sample.count()
    };
    sheet.columns.iter().filter(is_numeric).collect()
}
