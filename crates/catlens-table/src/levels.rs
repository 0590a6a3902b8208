//! Cells as labels: when two of them name the same thing.

use catlens_learn::Groups;

use crate::typed::Typed;
use crate::vocabulary::Words;
use crate::{Cell, Column, Table};

/// Ways of writing "as above".
const DITTO: [&str; 6] = ["\"", "''", "〃", "”", "„", "ditto"];

impl Cell {
    /// Text that is equal for equal labels. Numbers agree to 12 digits, whatever their spelling.
    pub fn key(&self, keep_case: bool) -> String {
        match self {
            Self::Empty => String::new(),
            Self::Number(number) if number.fract() == 0.0 => (number + 0.0).to_string(),
            Self::Number(number) => format!("{number:.11e}"),
            // Carbon monoxide is not cobalt.
            Self::Text(text) if keep_case || &**text == "CO" => text.to_string(),
            Self::Text(text) => text.to_lowercase(),
            Self::Structure(atoms) => format!("{:p}", *atoms),
        }
    }
}

impl Table {
    /// Repeats labels downward over ditto marks, and in a column that names each block of rows once.
    pub(crate) fn fill_labels_down(&mut self) {
        let is_ditto = |cell: &Cell| matches!(cell, Cell::Text(text) if DITTO.contains(&&**text));
        for column in self
            .columns
            .iter_mut()
            .filter(|column| matches!(column.cells.first(), Some(Cell::Text(_))))
        {
            let blocks: Vec<&[Cell]> =
                column.cells.chunk_by(|_, next| *next == Cell::Empty).collect();
            let heads_blocks = blocks.len() >= 3
                && blocks.iter().all(|block| {
                    block.len() > 1
                        && matches!(block[0], Cell::Text(_))
                        && Typed::of(&block[0]).is_none()
                })
                && Groups::by(blocks.iter().map(|block| block[0].key(true))).count()
                    == blocks.len()
                && !Words::of(&column.name).is_remark();
            let repeats = |cell: &Cell| is_ditto(cell) || heads_blocks && *cell == Cell::Empty;
            if column.cells.iter().any(repeats) {
                for row in 1..column.cells.len() {
                    if repeats(&column.cells[row]) {
                        column.cells[row] = column.cells[row - 1].clone();
                    }
                }
                self.notes.push(format!(
                    "In `{}`, each name also stands for the blanks or ditto marks below it.",
                    column.name
                ));
            }
        }
    }

    /// For each row, the [`key`](Cell::key) of its label in each of some columns.
    pub fn keys(&self, columns: &[usize]) -> Vec<Vec<String>> {
        let columns: Vec<_> = columns
            .iter()
            .map(|&at| (&self.columns[at].cells, self.columns[at].holds_structures()))
            .collect();
        (0..self.rows())
            .map(|row| {
                columns.iter().map(|(cells, keep_case)| cells[row].key(*keep_case)).collect()
            })
            .collect()
    }

    /// The groups of rows that have the same label in every column.
    pub fn identical_rows(&self) -> Groups {
        let mut groups = Groups::by(vec![(); self.rows()]);
        for column in &self.columns {
            if groups.count() == self.rows() {
                break;
            }
            // A row that is alone stays so, and most are after the first column.
            let keep_case = column.holds_structures();
            let key = |(&group, cell): (&usize, &Cell)| {
                (group, (groups.members()[group].len() > 1).then(|| cell.key(keep_case)))
            };
            groups = Groups::by(groups.of_row().iter().zip(&column.cells).map(key));
        }
        groups
    }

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
}
