//! The cells of a sheet, stored by column, without its empty rows and columns.

use std::borrow::Cow;
use std::ops::RangeInclusive;

use compact_str::CompactString;
use rayon::prelude::*;

use super::{Error, Limit, MAX_CELLS, MAX_COLUMNS, MAX_ROWS, MAX_TEXT_BYTES, number, text};
use crate::Place;

/// Addressed cells, before anything is known of their layout.
///
/// A `line` is a row's number, counted from 1, and a `position` a column's, counted from 0.
/// Cells may be set in any order, though from the top down is much the quickest.
#[derive(Debug, Clone, Default)]
pub struct Sheet {
    pub(super) source: String,
    /// The rows in use, from the top. "Row" in this module means an index into these.
    pub(super) rows: Vec<Row>,
    /// The columns in use, in the order of their first cells.
    pub(super) columns: Vec<RawColumn>,
    pub(super) notes: Vec<String>,
    /// For each position, its index in `columns`.
    slots: Vec<Option<usize>>,
    text_bytes: usize,
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Row {
    pub line: u32,
    /// How many fields the row had, if it came from delimited text.
    pub fields: Option<usize>,
}

#[derive(Debug, Clone)]
pub(super) struct RawColumn {
    pub position: usize,
    /// One for each row, as far as the last that is filled.
    pub cells: Vec<Raw>,
}

/// A cell as the file has it. Text as short as a number is held without an allocation.
#[derive(Debug, Clone, PartialEq)]
pub(super) enum Raw {
    Empty,
    Number(f64),
    Text(CompactString),
}

impl Sheet {
    /// An empty sheet, which messages will call `source`.
    pub fn new(source: impl Into<String>) -> Self {
        Self { source: source.into(), ..Self::default() }
    }

    /// Sets a cell to text, which may yet turn out to be a number. Blank text is ignored.
    pub fn set_text(&mut self, line: u32, position: usize, text: &str) -> Result<(), Error> {
        match text::clean(text).as_ref() {
            "" => Ok(()),
            text => self.set(line, position, Raw::Text(text.into())),
        }
    }

    /// Sets a cell to a number.
    pub fn set_number(&mut self, line: u32, position: usize, number: f64) -> Result<(), Error> {
        if number.is_finite() {
            self.set(line, position, Raw::Number(number))
        } else {
            self.set_text(line, position, &number.to_string())
        }
    }

    /// Records how many fields the line just set had, so that a shifted row can be refused.
    pub fn end_line(&mut self, line: u32, fields: usize) {
        if let Some(row) = self.rows.last_mut().filter(|row| row.line == line) {
            row.fields = Some(fields);
        }
    }

    /// Repeats the cell on the first of `lines` in the others that hold data, as a merged
    /// cell implies. Returns whether there were any.
    pub fn fill_down(
        &mut self,
        lines: RangeInclusive<u32>,
        position: usize,
    ) -> Result<bool, Error> {
        let (Some(top), Some(slot)) = (self.row_at(*lines.start()), self.slot(position)) else {
            return Ok(false);
        };
        let cell = self.columns[slot].get(top).clone();
        let below = top + 1..self.rows.partition_point(|row| row.line <= *lines.end());
        if cell.is_empty() || below.is_empty() {
            return Ok(false);
        }
        for row in below {
            self.set(self.rows[row].line, position, cell.clone())?;
        }
        Ok(true)
    }

    /// Adds a sentence to the notes of the table.
    pub fn note(&mut self, note: impl Into<String>) {
        self.notes.push(note.into());
    }

    /// The address of a cell.
    pub fn place(&self, line: u32, position: usize) -> Place {
        Place { source: self.source.clone(), line, position }
    }

    /// The row on `line`, unless that is empty.
    pub(super) fn row_at(&self, line: u32) -> Option<usize> {
        self.rows.binary_search_by_key(&line, |row| row.line).ok()
    }

    /// A row's cell in each column.
    pub(super) fn cells(&self, row: usize) -> impl Iterator<Item = &Raw> {
        self.columns.iter().map(move |column| column.get(row))
    }

    /// A row's cells that are not empty.
    pub(super) fn filled(&self, row: usize) -> impl Iterator<Item = &Raw> {
        self.cells(row).filter(|cell| !cell.is_empty())
    }

    pub(super) fn has_numbers(&self, row: usize) -> bool {
        self.filled(row).any(|cell| cell.number().is_some())
    }

    /// Whether no empty line parts a row from the one before.
    pub(super) fn follows_directly(&self, row: usize) -> bool {
        self.rows[row - 1].line + 1 == self.rows[row].line
    }

    /// Keeps the rows marked `true`, and gives every column a cell for each.
    pub(super) fn retain_rows(&mut self, keep: &[bool]) {
        fn retain<T>(items: &mut Vec<T>, keep: &[bool]) {
            let mut keep = keep.iter();
            items.retain(|_| keep.next() == Some(&true));
        }
        retain(&mut self.rows, keep);
        self.columns.par_iter_mut().for_each(|column| {
            retain(&mut column.cells, keep);
            column.cells.resize(self.rows.len(), Raw::Empty);
        });
    }

    fn set(&mut self, line: u32, position: usize, cell: Raw) -> Result<(), Error> {
        self.text_bytes += cell.text().map_or(0, str::len);
        self.check(Limit::Text, self.text_bytes <= MAX_TEXT_BYTES)?;
        let row = match self.rows.last() {
            Some(last) if last.line == line => self.rows.len() - 1,
            _ => self.find_or_add_row(line)?,
        };
        let slot = self.slot(position).map_or_else(|| self.add_column(position), Ok)?;
        self.check(Limit::Cells, self.rows.len() * self.columns.len() <= MAX_CELLS)?;

        let cells = &mut self.columns[slot].cells;
        if let Some(old) = cells.get_mut(row) {
            *old = cell;
        } else {
            cells.extend((cells.len()..row).map(|_| Raw::Empty));
            cells.push(cell);
        }
        Ok(())
    }

    fn find_or_add_row(&mut self, line: u32) -> Result<usize, Error> {
        self.check(Limit::Rows, line as usize <= MAX_ROWS)?;
        let row = self.rows.partition_point(|row| row.line < line);
        match self.rows.get(row) {
            Some(found) if found.line == line => return Ok(row),
            Some(_) => (self.columns.iter_mut())
                .filter(|column| column.cells.len() > row)
                .for_each(|column| column.cells.insert(row, Raw::Empty)),
            None => {}
        }
        self.rows.insert(row, Row { line, fields: None });
        Ok(row)
    }

    fn slot(&self, position: usize) -> Option<usize> {
        *self.slots.get(position)?
    }

    fn add_column(&mut self, position: usize) -> Result<usize, Error> {
        self.check(Limit::Columns, position < MAX_COLUMNS)?;
        self.columns.push(RawColumn { position, cells: Vec::new() });
        self.slots.resize(self.slots.len().max(position + 1), None);
        self.slots[position] = Some(self.columns.len() - 1);
        Ok(self.columns.len() - 1)
    }

    fn check(&self, limit: Limit, holds: bool) -> Result<(), Error> {
        if holds { Ok(()) } else { Err(Error::TooLarge { sheet: self.source.clone(), limit }) }
    }
}

impl RawColumn {
    pub fn get(&self, row: usize) -> &Raw {
        self.cells.get(row).unwrap_or(&Raw::Empty)
    }
}

impl Raw {
    pub fn is_empty(&self) -> bool {
        matches!(self, Self::Empty)
    }

    pub fn text(&self) -> Option<&str> {
        match self {
            Self::Text(text) => Some(text),
            _ => None,
        }
    }

    /// The number that this is with either decimal mark, which is enough to tell the layout.
    pub fn number(&self) -> Option<f64> {
        match self {
            Self::Empty => None,
            Self::Number(number) => Some(*number),
            Self::Text(text) => number::parse_either(text),
        }
    }

    /// The cell as it would be shown.
    pub fn shown(&self) -> Cow<'_, str> {
        match self {
            Self::Empty => "".into(),
            Self::Number(number) => number.to_string().into(),
            Self::Text(text) => text.as_str().into(),
        }
    }
}
