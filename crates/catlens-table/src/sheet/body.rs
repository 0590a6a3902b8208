//! Telling the rows of data from the other rows below the header.

use super::grid::{Raw, RawColumn};
use super::header::Header;
use super::{Error, Sheet, note_skipped, text};

/// How many rows from the bottom may be summaries or footnotes.
const MAX_FOOTER_ROWS: usize = 100;
/// Labels of rows that sum up others, wherever they stand.
const TOTALS: [&str; 5] = ["total", "totals", "subtotal", "grand total", "average"];
/// Labels of rows that sum up the others, if they stand last.
const SUMMARIES: &str = "total,totals,sum,average,averages,avg,mean,median,\
    sd,std,stdev,std dev,standard deviation,min,max,minimum,maximum,count,\
    summe,gesamt,mittelwert,moyenne,promedio,合计,合計,平均";
/// How footnotes open, in lower case.
const FOOTNOTE_OPENINGS: &str =
    "*,†,‡,§,ᵃ,ᵇ,ᶜ,[a],[b],[c],a),b),c),note:,notes:,source:,conditions:,reaction conditions";

/// Why a row is not data.
#[derive(Clone, Copy, PartialEq)]
enum Skip {
    RepeatedHeader,
    Separator,
    Remark,
    Summary,
}

/// For each row of the sheet, whether it is data.
pub fn data_rows(
    sheet: &Sheet,
    header: &Header,
    notes: &mut Vec<String>,
) -> Result<Vec<bool>, Error> {
    let body = header.end()..sheet.rows.len();
    let mut skips = vec![None; sheet.rows.len()];
    for row in body.clone() {
        skips[row] = interruption(sheet, header, row);
    }
    for row in body.clone().skip(1).rev().take(MAX_FOOTER_ROWS) {
        skips[row] = skips[row].or_else(|| footer(sheet, header, row));
        if skips[row].is_none() {
            break;
        }
    }
    for (skip, as_one, as_many) in [
        (Skip::RepeatedHeader, "a repeat of the header", "repeats of the header"),
        (Skip::Separator, "a separator", "separators"),
        (Skip::Summary, "a total or other summary", "totals or other summaries"),
        (Skip::Remark, "a footnote or remark", "footnotes or remarks"),
    ] {
        let rows = body.clone().filter(|&row| skips[row] == Some(skip));
        let lines: Vec<_> = rows.map(|row| sheet.rows[row].line).collect();
        notes.extend(note_skipped(&lines, as_one, as_many));
    }

    let is_data: Vec<_> =
        (0..body.end).map(|row| body.contains(&row) && skips[row].is_none()).collect();
    if !is_data.contains(&true) {
        let line = sheet.rows[header.names].line;
        return Err(Error::NoData { sheet: sheet.source.clone(), line });
    }
    check_fields(sheet, header, &is_data, notes)?;
    Ok(is_data)
}

/// What a row is, if it is of a kind that may stand anywhere among the data.
fn interruption(sheet: &Sheet, header: &Header, row: usize) -> Option<Skip> {
    let is_rule = |text: &str| text.chars().all(|c| "-–—=_*~`:+ ".contains(c));
    let is_comment = |text: &str| text.starts_with("# ") || text.starts_with("##");
    let is_total = |text: &str| TOTALS.iter().any(|total| text.eq_ignore_ascii_case(total));
    let label = sheet.columns[0].get(row).text();
    let mut header_rows = [header.headings, Some(header.names), header.units].into_iter().flatten();

    if header_rows.any(|other| sheet.cells(row).eq(sheet.cells(other))) {
        Some(Skip::RepeatedHeader)
    } else if sheet.filled(row).all(|cell| cell.text().is_some_and(is_rule)) {
        Some(Skip::Separator)
    } else if label.is_some_and(is_total) {
        Some(Skip::Summary)
    } else if label.is_some_and(is_comment) && !sheet.has_numbers(row) {
        Some(Skip::Remark)
    } else {
        None
    }
}

/// What a row is, if it is of a kind that follows the data.
fn footer(sheet: &Sheet, header: &Header, row: usize) -> Option<Skip> {
    let mut filled = sheet.columns.iter().filter(|column| !column.get(row).is_empty());
    let first = filled.next()?;
    let is_named = |column: &RawColumn| !column.get(header.names).is_empty();
    let last_named = sheet.columns.iter().rfind(|column| is_named(column))?;

    if is_labelled_summary(header, first, row) || is_computed_summary(sheet, header, row) {
        Some(Skip::Summary)
    } else if first.position > last_named.position || is_footnote(sheet, header, first, row) {
        Some(Skip::Remark)
    } else {
        None
    }
}

/// Whether a row opens with `Sum`, `Mean (n = 5)`, `Average yield` or the like.
fn is_labelled_summary(header: &Header, first: &RawColumn, row: usize) -> bool {
    let is_summary = |cell: &Raw| {
        let label = cell.text().and_then(|text| text.split([':', '(', '±']).next());
        let label = label.unwrap_or_default().trim();
        let opening = label.split(' ').next().unwrap_or_default();
        text::is_among(label, SUMMARIES) || text::is_among(opening, "total,average,mean")
    };
    // In a table of conformers `min` and `max` are data: they recur, or stand at the top.
    let is_data_label = || {
        (header.end()..row).any(|above| first.get(above) == first.get(row))
            || is_summary(first.get(header.end()))
    };
    is_summary(first.get(row)) && !is_data_label()
}

/// Whether a row lacks the label that all others have, and holds only their sums or means.
fn is_computed_summary(sheet: &Sheet, header: &Header, row: usize) -> bool {
    let above = header.end()..row;
    let labels = &sheet.columns[0];
    let sums_up = |column: &RawColumn| {
        let Some(value) = column.get(row).number() else { return false };
        let numbers: Vec<_> = above.clone().filter_map(|row| column.get(row).number()).collect();
        let sum: f64 = numbers.iter().sum();
        let is_close = |expected: f64| (value - expected).abs() <= 1e-6 * expected.abs();
        numbers.len() >= 3 && (is_close(sum) || is_close(sum / numbers.len() as f64))
    };
    labels.get(row).is_empty()
        && above.clone().all(|row| !labels.get(row).is_empty())
        && sheet.columns.iter().filter(|column| !column.get(row).is_empty()).all(sums_up)
}

/// Whether a row is prose, rather than a ligand that has not been measured yet.
fn is_footnote(sheet: &Sheet, header: &Header, first: &RawColumn, row: usize) -> bool {
    let words = |cell: &Raw| {
        let text = cell.text().filter(|_| cell.number().is_none());
        text.map_or(0, |text| text.split_whitespace().count())
    };
    let text = first.get(row).shown().to_lowercase();
    if sheet.has_numbers(row) || sheet.columns.len() == 1 {
        return false;
    }
    if FOOTNOTE_OPENINGS.split(',').any(|opening| text.starts_with(opening)) {
        return words(first.get(row)) > 1 || text.ends_with(':');
    }
    let is_alone = |row: usize| sheet.filled(row).nth(1).is_none();
    let labels = (header.end()..row).filter(|&row| !is_alone(row)).take(100);
    let usual_words = labels.map(|row| words(first.get(row))).max().unwrap_or(0);
    // How many more words than the labels above it takes to be prose.
    let margin = match (is_alone(row), sheet.follows_directly(row) && usual_words > 0) {
        (true, false) => 2,
        (true, true) => 3,
        (false, _) => 5,
    };
    let is_short_row = 2 * sheet.filled(row).count() <= sheet.columns.len();
    is_short_row && words(first.get(row)) >= usual_words + margin
}

/// Refuses a line of text with more fields than the header, for its values have likely shifted.
/// Empty fields that end every line alike are harmless.
fn check_fields(
    sheet: &Sheet,
    header: &Header,
    is_data: &[bool],
    notes: &mut Vec<String>,
) -> Result<(), Error> {
    let names = sheet.rows[header.names];
    let Some(expected) = names.fields else { return Ok(()) };
    let data = (0..is_data.len()).filter(|&row| is_data[row]);
    let counts: Vec<_> = data.filter_map(|row| Some((row, sheet.rows[row].fields?))).collect();
    let fewest = counts.iter().map(|&(_, fields)| fields).min().unwrap_or(expected);
    let beyond =
        &sheet.columns[sheet.columns.partition_point(|column| column.position < expected)..];

    for &(row, fields) in &counts {
        if fields > expected.max(fewest) || beyond.iter().any(|column| !column.get(row).is_empty())
        {
            let (sheet, line) = (sheet.source.clone(), sheet.rows[row].line);
            return Err(Error::ExtraFields {
                sheet,
                line,
                fields,
                header_line: names.line,
                expected,
            });
        }
    }
    let named = sheet.columns.iter().rfind(|column| !column.get(header.names).is_empty());
    let needed = named.map_or(0, |column| column.position + 1);
    let mut short = counts.iter().filter(|&&(_, fields)| fields < needed);
    if let Some(&(row, _)) = short.next() {
        let line = sheet.rows[row].line;
        let rows = match short.count() {
            0 => format!("Row {line} has"),
            more => format!("Row {line} and {more} more have"),
        };
        notes.push(format!(
            "{rows} fewer fields than the header; the last columns were left empty."
        ));
    }
    Ok(())
}
