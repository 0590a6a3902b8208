//! `--extract`: labels that sit inside another column, as the reaction and ligand in `R1_2`.

use serde::{Deserialize, Serialize};

use crate::{Cell, Column, Error, Table};

/// What stands between a column's name and the number of one of its parts.
const PART: &str = " part ";

/// A pattern that cuts a column's text into new columns.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Extract {
    /// The column that is cut.
    pub column: String,
    /// The text before the first field.
    prefix: String,
    /// Each new column's name, with the text that follows it.
    fields: Vec<(String, String)>,
}

impl Extract {
    /// Reads `COLUMN={a}_{b}`.
    pub fn parse(text: &str) -> Result<Self, Error> {
        let parse = || {
            let (column, pattern) =
                text[..text.find('{')?].rsplit_once('=').map(|(c, _)| (c, &text[c.len() + 1..]))?;
            let mut parts = pattern.split('{');
            let prefix = parts.next()?.to_owned();
            let field = |part: &str| {
                part.split_once('}').map(|(name, after)| (name.trim().to_owned(), after.to_owned()))
            };
            let fields: Vec<(String, String)> = parts.map(field).collect::<Option<_>>()?;
            let named = fields.iter().all(|(name, _)| !name.is_empty());
            let separated = fields.iter().rev().skip(1).all(|(_, after)| !after.is_empty());
            (named && separated).then(|| Self { column: column.trim().into(), prefix, fields })
        };
        let form = "COLUMN={a}_{b}, with some text between the fields";
        parse().ok_or_else(|| Error::Syntax { flag: "--extract", text: text.into(), form })
    }

    /// The pattern of an id like `R1_2`: unique, and made of parts that each repeat.
    pub(crate) fn discover(table: &Table) -> Option<Self> {
        let rows: Vec<usize> = (0..table.rows()).collect();
        let discover = |column: &Column| {
            let parts =
                |cell: &Cell| if let Cell::Text(text) = cell { text.split('_').count() } else { 0 };
            let count = parts(column.cells.first()?);
            if !(2..=4).contains(&count) || column.cells.iter().any(|cell| parts(cell) != count) {
                return None;
            }
            let field = |part| {
                (format!("{}{PART}{part}", column.name), if part < count { "_" } else { "" }.into())
            };
            let extract = Self {
                column: column.name.clone(),
                prefix: String::new(),
                fields: (1..=count).map(field).collect(),
            };
            let repeats =
                |part: &&Column| (2..=rows.len() / 2).contains(&part.levels(&rows).count());
            let is_grid = extract.columns(column).iter().filter(repeats).count() >= 2;
            (is_grid && column.levels(&rows).count() == rows.len()).then_some(extract)
        };
        table.columns.iter().find_map(discover)
    }

    /// Whether a column is called as those are that are split off unasked, such as `name part 2`.
    pub fn is_automatic(name: &str) -> bool {
        name.rsplit_once(PART).is_some_and(|(_, number)| number.parse::<u8>().is_ok())
    }

    /// The names of the new columns.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.fields.iter().map(|(name, _)| name.as_str())
    }

    /// Fails if a new name is taken or a cell does not fit the pattern.
    pub(crate) fn check(&self, table: &Table) -> Result<(), Error> {
        let column = table.column(&self.column)?;
        if let Some(taken) = self.names().find(|name| table.position(name).is_some()) {
            let why = "the table has a column of that name; choose another".into();
            return Err(Error::WrongRole { column: taken.into(), role: "extracted", why });
        }
        let misfit = |cell: &Cell| *cell != Cell::Empty && self.cut(&cell.to_string()).is_none();
        match column.cells.iter().position(misfit) {
            Some(row) => Err(column
                .bad_cell(row, "of the form given to --extract; correct the cell or the pattern")),
            None => Ok(()),
        }
    }

    /// Adds the new columns that the table lacks, if it has the column to cut.
    pub(crate) fn apply(&self, table: &mut Table) {
        let Some(position) = table.position(&self.column) else { return };
        let mut columns = self.columns(&table.columns[position]);
        columns.retain(|column| table.position(&column.name).is_none());
        table.columns.extend(columns);
    }

    fn columns(&self, source: &Column) -> Vec<Column> {
        let blank = |name: &str| Column {
            name: name.into(),
            position: source.position,
            origin: source.origin.clone(),
            cells: Vec::new(),
        };
        let mut columns: Vec<Column> = self.names().map(blank).collect();
        for text in source.cells.iter().map(Cell::to_string) {
            let parts = self.cut(&text).unwrap_or_default();
            for (field, column) in columns.iter_mut().enumerate() {
                let part = parts.get(field).copied().unwrap_or("");
                let number = part.parse::<u32>().map(|number| Cell::Number(number.into()));
                column.cells.push(number.unwrap_or_else(|_| part.into()));
            }
        }
        columns
    }

    /// Each field takes the shortest text that it can; the last takes the rest.
    fn cut<'a>(&self, text: &'a str) -> Option<Vec<&'a str>> {
        let ((_, suffix), leading) = self.fields.split_last()?;
        let mut rest = text.strip_prefix(&self.prefix)?.strip_suffix(suffix)?;
        let mut parts = Vec::new();
        for (_, after) in leading {
            let part;
            (part, rest) = rest.split_once(after)?;
            parts.push(part);
        }
        parts.push(rest);
        Some(parts)
    }
}
