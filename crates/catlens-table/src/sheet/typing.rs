//! Turning a column's text into numbers, where that is plainly what it is.

use super::grid::Raw;
use super::number::{self, Mark};
use super::{decimal, text, units};
use crate::Cell;

/// The typed cells of a column, and the unit that was taken off them all, if any.
pub fn cells(raw: Vec<Raw>, mark: Mark) -> (Vec<Cell>, Option<String>) {
    // Among words, `2E1` is a well and `2,6` a pair of ring positions.
    let keeps_labels =
        raw.iter().filter_map(Raw::text).any(could_be_a_label) && is_mostly_words(&raw);
    let unit = shared_unit(&raw, mark);
    let typed = |cell| match cell {
        Raw::Empty => Cell::Empty,
        Raw::Number(number) => Cell::Number(number),
        Raw::Text(text) if keeps_labels && could_be_a_label(&text) => Cell::from(text.as_str()),
        Raw::Text(text) => {
            let bare = unit.as_ref().and_then(|_| quantity(&text, mark));
            bare.map_or_else(|| cell_of(&text, mark), |(number, _)| Cell::Number(number))
        }
    };
    (raw.into_iter().map(typed).collect(), unit)
}

fn cell_of(text: &str, mark: Mark) -> Cell {
    // `12.5` can mean only one thing, even among decimal commas. The reverse does not hold:
    // among decimal points, `2,6` is more likely a label.
    if let Some(number) = number::parse(text, mark).or_else(|| number::parse(text, Mark::Point)) {
        Cell::Number(number)
    } else if text.eq_ignore_ascii_case("true") {
        Cell::Number(1.0)
    } else if text.eq_ignore_ascii_case("false") {
        Cell::Number(0.0)
    } else if mark == Mark::Comma
        && let Some(text) = decimal::with_points(text)
    {
        Cell::Text(text.into())
    } else {
        Cell::from(text)
    }
}

/// Whether this is digits around an `e` or a comma.
fn could_be_a_label(text: &str) -> bool {
    let mut others = text.bytes().filter(|byte| !byte.is_ascii_digit());
    matches!(others.next(), Some(b'e' | b'E' | b',')) && others.next().is_none()
}

/// Whether labels outnumber the numbers, leaving aside the cells that could be either.
fn is_mostly_words(cells: &[Raw]) -> bool {
    let (mut words, mut numbers) = (0, 0);
    for cell in cells {
        match cell.text() {
            Some(text) if could_be_a_label(text) => numbers += usize::from(text.contains(',')),
            _ if cell.number().is_some() => numbers += 1,
            Some(text) if text.contains(char::is_alphabetic) && !text::is_missing(text) => {
                words += 1
            }
            _ => {}
        }
    }
    words > numbers
}

/// The unit that every value carries. Temperatures keep theirs, which says what scale they are on.
fn shared_unit(cells: &[Raw], mark: Mark) -> Option<String> {
    let is_value = |cell: &&Raw| !cell.is_empty() && !cell.text().is_some_and(text::is_missing);
    let mut units = cells.iter().filter(is_value).map(|cell| Some(quantity(cell.text()?, mark)?.1));
    let unit = units.next()??;
    let is_wanted = unit != "%" && units::is_unit(unit) && !units::is_temperature(unit);
    (is_wanted && units.all(|other| other == Some(unit))).then(|| unit.to_owned())
}

/// The number and what follows it in `1.2 Å`. `3h` and `4g` are left alone, as names of compounds.
fn quantity(text: &str, mark: Mark) -> Option<(f64, &str)> {
    let (figures, rest) = units::split_figures(text);
    let is_compound = rest.len() <= 2 && rest.bytes().all(|byte| byte.is_ascii_alphanumeric());
    (!is_compound).then_some((number::parse(figures, mark)?, rest.trim_start()))
}
