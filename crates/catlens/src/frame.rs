use catlens_table::Cell;

/// A table of results.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Frame {
    /// The columns' names.
    pub header: Vec<String>,
    /// One cell for each name, in each row.
    pub rows: Vec<Vec<Cell>>,
}

impl Frame {
    pub(crate) fn new(header: &[&str], rows: impl IntoIterator<Item = Vec<Cell>>) -> Self {
        Self {
            header: header.iter().map(|&name| name.into()).collect(),
            rows: rows.into_iter().collect(),
        }
    }

    /// Adds a column on the right. The first one added sets the number of rows.
    pub(crate) fn push<C: Into<Cell>>(&mut self, name: &str, cells: impl IntoIterator<Item = C>) {
        for (row, cell) in cells.into_iter().enumerate() {
            match self.rows.get_mut(row) {
                Some(cells) => cells.push(cell.into()),
                None => self.rows.push(vec![cell.into()]),
            }
        }
        self.header.push(name.into());
    }

    /// The cells of the last column of that name. Users' names come first, so ours always win.
    pub fn column(&self, name: &str) -> Option<Vec<&Cell>> {
        let position = self.header.iter().rposition(|known| known == name)?;
        Some(self.rows.iter().map(|row| &row[position]).collect())
    }

    /// As CSV in UTF-8.
    pub fn csv(&self) -> Vec<u8> {
        catlens_io::csv_bytes(&self.header, self.rows.iter().cloned())
    }
}

/// Builds a row of [`Cell`]s from numbers and text.
macro_rules! cells {
    ($($value:expr),* $(,)?) => { vec![$(catlens_table::Cell::from($value)),*] };
}
pub(crate) use cells;
