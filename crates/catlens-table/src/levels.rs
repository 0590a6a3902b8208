//! Cells as labels: when two of them name the same thing.

use catlens_learn::Groups;

use crate::{Cell, Column, Table};

impl Cell {
    /// Text that is equal for equal labels. Numbers agree to 12 digits, whatever their spelling.
    pub fn key(&self, keep_case: bool) -> String {
        match self {
            Self::Empty => String::new(),
            Self::Number(number) if number.fract() == 0.0 => (number + 0.0).to_string(),
            Self::Number(number) => format!("{number:.11e}"),
            Self::Text(text) if keep_case => text.to_string(),
            Self::Text(text) => text.to_lowercase(),
        }
    }
}

impl Table {
    /// The rows in which a column has this label; `None` if there is no such column.
    pub fn rows_with(&self, column: &str, level: &Cell) -> Option<Vec<usize>> {
        let has = self.columns[self.position(column)?].has_level(level);
        Some((0..self.rows()).filter(|&row| has[row]).collect())
    }
}

impl Column {
    /// Whether each row has this label.
    pub(crate) fn has_level(&self, level: &Cell) -> Vec<bool> {
        let keep_case = self.holds_structures();
        let level = level.key(keep_case);
        self.cells.iter().map(|cell| cell.key(keep_case) == level).collect()
    }

    /// The groups that its labels make of `rows`. `XPhos` and `Xphos` are one label.
    pub fn levels(&self, rows: &[usize]) -> Groups {
        let keep_case = self.holds_structures();
        Groups::by(rows.iter().map(|&row| self.cells[row].key(keep_case)))
    }

    /// Whether it holds SMILES or the like, where `C1CCCCC1` is not `c1ccccc1`.
    pub fn holds_structures(&self) -> bool {
        let looks_so = |text: &str| {
            let mut outside_brackets =
                text.split('[').map(|part| part.rsplit(']').next().unwrap_or(""));
            let allowed =
                |c: char| c.is_ascii_digit() || "BCNOPSFIbcnopslr()=#/\\-+.%@:*".contains(c);
            text.contains(['C', 'c']) && outside_brackets.all(|part| part.chars().all(allowed))
        };
        let texts = self.cells.iter().filter_map(|cell| match cell {
            Cell::Text(text) => Some(looks_so(text)),
            _ => None,
        });
        let (all, alike) =
            texts.take(100).fold((0, 0), |(all, alike), so| (all + 1, alike + usize::from(so)));
        let name = self.name.to_lowercase();
        name.contains("smiles") || name.contains("inchi") || 2 * alike > all
    }

    /// Its first value, to show in a message.
    pub(crate) fn example(&self) -> String {
        self.cells
            .iter()
            .find(|cell| **cell != Cell::Empty)
            .map(Cell::to_string)
            .unwrap_or_default()
    }

    /// Whether most of the values in `rows` are numbers.
    pub fn is_numeric(&self, rows: &[usize]) -> bool {
        let present = rows.iter().map(|&row| &self.cells[row]).filter(|cell| !cell.is_missing());
        present.map(|cell| if cell.number().is_some() { 1 } else { -1 }).sum::<i64>() > 0
    }

    /// The numbers in `rows`, with NaN for anything else.
    pub fn numbers(&self, rows: &[usize]) -> Vec<f64> {
        rows.iter().map(|&row| self.cells[row].number().unwrap_or(f64::NAN)).collect()
    }

    /// The error for a cell that is not what was `expected`.
    pub(crate) fn bad_cell(&self, row: usize, expected: &'static str) -> crate::Error {
        let (column, text) = (self.name.clone(), self.cells[row].to_string());
        crate::Error::BadCell { place: self.place(row), column, text, expected }
    }
}
