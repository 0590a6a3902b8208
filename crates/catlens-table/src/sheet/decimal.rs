//! Deciding whether a table is written with decimal points or decimal commas.

use rayon::prelude::*;

use super::grid::{Raw, RawColumn};
use super::number::{self, Mark};
use super::{Error, Sheet, text, units};

/// The mark that the user gave, or else the one that more of the numbers can only be read with.
///
/// `1,234` and `1.234` can be read with both, a thousandfold apart, so they are refused
/// unless the rest of the table leaves no doubt.
pub fn choose(sheet: &Sheet, given: Option<char>, notes: &mut Vec<String>) -> Result<Mark, Error> {
    match given {
        Some('.') => return Ok(Mark::Point),
        Some(',') => return Ok(Mark::Comma),
        Some(mark) => return Err(Error::UnknownDecimal { mark }),
        None => {}
    }
    let has_comma = |cell: &Raw| cell.text().is_some_and(|text| text.bytes().any(|b| b == b','));
    let has_comma_in_figures =
        |column: &RawColumn| column.cells.iter().any(has_comma) && holds_figures(column);
    if !sheet.columns.par_iter().any(has_comma_in_figures) {
        return Ok(Mark::Point);
    }

    let evidence: Vec<_> = sheet.columns.par_iter().map(Evidence::of).collect();
    let points: usize = evidence.iter().map(|column| column.points).sum();
    let commas: usize = evidence.iter().map(|column| column.commas).sum();
    let groups_with_points = evidence.iter().any(|column| column.groups_with_points);
    let mark = if commas > points { Mark::Comma } else { Mark::Point };

    for (column, evidence) in sheet.columns.iter().zip(&evidence) {
        let doubtful = match mark {
            Mark::Point => evidence.open_comma.filter(|_| points == 0 || evidence.commas > 0),
            Mark::Comma => {
                evidence.open_point.filter(|_| !groups_with_points || evidence.points > 0)
            }
        };
        if let Some(row) = doubtful {
            let place = sheet.place(sheet.rows[row].line, column.position);
            return Err(Error::AmbiguousNumber { place, text: column.get(row).shown().into() });
        }
    }
    if mark == Mark::Comma {
        notes.push("Commas in numbers were read as decimal marks.".into());
    } else if evidence.iter().any(|column| column.open_comma.is_some()) {
        notes.push("Commas in numbers such as 1,234 were read as separating thousands.".into());
    }
    Ok(mark)
}

/// `97,5:2,5`, `>99,5` or `25,5 °C` with points. Names such as `1,4-dioxane` give `None`.
pub fn with_points(text: &str) -> Option<String> {
    let (figures, rest) = units::split_figures(text);
    let suffix = rest.trim_start_matches(|c: char| c.is_whitespace() || c == '%');
    let is_quantity = suffix.is_empty()
        || text::is_among(suffix, "ee,er,de,dr,rr")
        || units::is_unit(suffix)
        || units::in_brackets(suffix).is_some();
    let is_decimal =
        |run: &str| !run.contains('.') && !run.ends_with(',') && run.matches(',').count() <= 1;
    let mut runs = figures.split(|c: char| !c.is_ascii_digit() && c != ',' && c != '.');
    let are_decimals = figures.contains(',') && runs.all(is_decimal);
    (is_quantity && are_decimals).then(|| figures.replace(',', ".") + rest)
}

/// What the numbers of one column show.
#[derive(Default)]
struct Evidence {
    /// How many can only be read with a decimal point.
    points: usize,
    /// How many can only be read with a decimal comma.
    commas: usize,
    /// Whether one is like `1.234,5`.
    groups_with_points: bool,
    /// The row of the first like `1,234`.
    open_comma: Option<usize>,
    /// The row of the first like `1.234`.
    open_point: Option<usize>,
}

impl Evidence {
    fn of(column: &RawColumn) -> Self {
        let mut evidence = Self::default();
        if holds_figures(column) {
            for (row, cell) in column.cells.iter().enumerate() {
                if let Some(text) = cell.text().filter(|text| text.contains([',', '.'])) {
                    evidence.weigh(text, row);
                }
            }
        }
        evidence
    }

    fn weigh(&mut self, text: &str, row: usize) {
        let (figures, rest) = units::split_figures(text);
        let bare = if units::is_unit(rest.trim_start()) { figures } else { text };
        match (number::parse(bare, Mark::Point), number::parse(bare, Mark::Comma)) {
            (Some(_), Some(_)) if bare.contains(',') => _ = self.open_comma.get_or_insert(row),
            (Some(_), Some(_)) if bare.contains('.') => _ = self.open_point.get_or_insert(row),
            (Some(_), Some(_)) => {}
            (Some(_), None) => self.points += 1,
            (None, Some(_)) => {
                self.commas += 1;
                self.groups_with_points |= bare.contains('.') && bare.contains(',');
            }
            (None, None) => self.commas += usize::from(with_points(text).is_some()),
        }
    }
}

/// Whether at least half of a column is figures, so that a `2,6` among names counts for nothing.
fn holds_figures(column: &RawColumn) -> bool {
    let (mut figures, mut words) = (0, 0);
    for cell in &column.cells {
        match cell {
            Raw::Empty => {}
            Raw::Text(text) if text.starts_with(char::is_alphabetic) => {
                words += usize::from(!text::is_missing(text));
            }
            _ => figures += 1,
        }
    }
    figures >= words
}
