//! Reactions that have no selectivity because they gave no product.

use catlens_learn::statistics::range;

use crate::typed::{Typed, Value};
use crate::vocabulary::Words;
use crate::{Column, Table};

/// Rows whose target is missing just where another response is lowest.
#[derive(Debug, Clone, PartialEq)]
pub struct Failures {
    /// The other response.
    pub column: String,
    /// Its highest value among these rows.
    pub highest: f64,
    /// The rows of the table.
    pub rows: Vec<usize>,
    /// The rows that lack the target although the other response is higher.
    pub worked: Vec<usize>,
}

impl Failures {
    /// Looks for a response by which the `missing` rows lie below all the `measured` ones, and at no
    /// more than a quarter of the highest: a chemist may measure the ee of only the best.
    ///
    /// Of the missing rows that have that response, four in five must lie so low, and there must be
    /// three of them unless the response is at most 5: one low value can be chance.
    pub(crate) fn find(
        table: &Table,
        target: usize,
        measured: &[usize],
        missing: &[usize],
    ) -> Option<Self> {
        let separate = |column: &Column| {
            let value = |row: usize| match Typed::of(&column.cells[row])?.value {
                Value::Number(number) => Some(number),
                Value::NoProduct => Some(0.0),
                _ => None,
            };
            let known: Vec<f64> = measured.iter().filter_map(|&row| value(row)).collect();
            let (floor, ceiling) = range(&known);
            let tried: Vec<(usize, f64)> =
                missing.iter().filter_map(|&row| Some((row, value(row)?))).collect();
            let is_low = |&(_, value): &(usize, f64)| {
                value <= floor && value < ceiling && value <= ceiling / 4.0
            };
            let (low, others): (Vec<_>, Vec<_>) = tried.iter().copied().partition(is_low);
            let (rows, values): (Vec<usize>, Vec<f64>) = low.into_iter().unzip();
            let highest = range(&values).1;
            let convincing = 5 * rows.len() >= 4 * tried.len()
                && (rows.len() >= 3 || !rows.is_empty() && highest <= 5.0);
            (convincing && 2 * known.len() >= measured.len()).then(|| Self {
                column: column.name.clone(),
                highest,
                rows,
                worked: others.into_iter().map(|(row, _)| row).collect(),
            })
        };
        let others = table
            .columns
            .iter()
            .enumerate()
            .filter(|&(at, column)| at != target && Words::of(&column.name).is_response());
        let likeness = |found: &Self| {
            strsim::normalized_levenshtein(&found.column, &table.columns[target].name)
        };
        let found = others.filter_map(|(_, column)| separate(column));
        found.max_by(|a, b| {
            a.rows.len().cmp(&b.rows.len()).then(likeness(a).total_cmp(&likeness(b)))
        })
    }
}
