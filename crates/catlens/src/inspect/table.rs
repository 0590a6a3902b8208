//! How a table is read, before anything is fitted.

use std::path::Path;

use catlens_learn::Groups;
use catlens_table::{Cell, Role, SplitColumn};
use serde::Serialize;

use crate::describe::listed_smiles;
use crate::folder::{check_free_for_csv, replace_csv};
use crate::frame::cells;
use crate::inputs::Inputs;
use crate::settings::DataSettings;
use crate::structures::Whole;
use crate::{Error, Frame, InspectSettings};

/// How a table is read.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Inspection {
    /// The file and sheet.
    pub table: String,
    /// The row that holds the names, counted from 1.
    pub header_row: u32,
    /// The number of rows below it.
    pub rows: usize,
    /// How many of them a fit would use.
    pub rows_used: usize,
    /// Every column, joined ones included.
    pub columns: Vec<ColumnReport>,
    /// What was skipped, guessed or interpreted.
    pub notes: Vec<String>,
}

/// One column over the rows that a fit would use.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct ColumnReport {
    /// Its name.
    pub name: String,
    /// Its letters in its sheet.
    pub letters: String,
    /// `target`, `descriptor`, `label`, `id`, `split`, `weight` or `set aside`.
    pub role: &'static str,
    /// Why it is set aside, if it is.
    pub reason: Option<String>,
    /// How many rows have a value.
    pub filled: usize,
    /// How many different values they have.
    pub distinct: usize,
    /// The first of them.
    pub example: Cell,
}

/// Reads a table as [`fit`](crate::fit()) would, and reports the header and each column's role.
pub fn inspect(settings: &InspectSettings) -> Result<Inspection, Error> {
    crate::threads::run(settings.threads, || {
        let data = &with_smiles_listed(&settings.data)?;
        let inputs = Inputs::read(data.table.as_deref(), &data.join, None, &data.files)?;
        let paths = inputs.paths.clone();
        let crate::inputs::Data { assembled, rows, .. } =
            inputs.assemble(data, Whole::IfMany, None, &catlens_learn::Context::seeded(0))?;
        let (table, request) = (&assembled.table, data.request(SplitColumn::Guess));
        let mut notes = table.notes.clone();
        let (roles, rows) = if data.target.is_some() {
            let dataset = assembled.dataset(&rows, &request)?;
            notes.extend(dataset.notes);
            notes.extend(crate::fit::set_aside_in_words(table, &dataset.set_aside));
            (dataset.roles, dataset.rows)
        } else {
            (assembled.roles(&rows, &request)?, rows)
        };
        let report = |(column, role): (&catlens_table::Column, Role)| {
            let filled: Vec<usize> =
                rows.iter().copied().filter(|&row| !column.cells[row].is_missing()).collect();
            let numbers = column.numbers(&filled);
            let distinct = match numbers.iter().any(|number| number.is_nan()) {
                true => column.levels(&filled),
                false => Groups::of_values(&numbers),
            };
            ColumnReport {
                name: column.name.clone(),
                letters: catlens_table::Place::letters(column.position),
                role: role.name(),
                reason: matches!(role, Role::SetAside(_)).then(|| role.to_string()),
                filled: filled.len(),
                distinct: distinct.count(),
                example: match filled.first().map(|&row| &column.cells[row]) {
                    Some(cell @ Cell::Structure(_)) => cell.to_string().as_str().into(),
                    cell => cell.cloned().unwrap_or_default(),
                },
            }
        };
        let inspection = Inspection {
            table: table.origin.source.clone(),
            header_row: table.header_line,
            rows: table.rows(),
            rows_used: rows.len(),
            columns: table.columns.iter().zip(roles).map(report).collect(),
            notes,
        };
        if let Some(output) = &settings.output {
            check_free_for_csv(output, &paths)?;
            replace_csv(output, &inspection.frame())?;
        }
        Ok(inspection)
    })
}

/// Without a target, a `.smi` file stands for its names and SMILES, as in `describe` and `build`.
fn with_smiles_listed(data: &DataSettings) -> Result<DataSettings, Error> {
    let mut data = data.clone();
    if let (Some(name), None) = (&data.table, &data.target)
        && Path::new(name).is_file()
        && let Some(entries) = listed_smiles(name)?
    {
        let rows = entries.iter().map(|(name, smiles)| cells![&**name, &**smiles]);
        data.files.hold(name, Frame::new(&["name", "smiles"], rows));
    }
    Ok(data)
}

impl Inspection {
    /// The columns, one in each row.
    pub fn frame(&self) -> Frame {
        let row = |column: &ColumnReport| {
            let ColumnReport { name, letters, role, reason, filled, distinct, example } = column;
            let reason = reason.as_deref().unwrap_or("");
            cells![
                &**letters,
                &**name,
                *role,
                *filled as f64,
                *distinct as f64,
                example.clone(),
                reason
            ]
        };
        Frame::new(
            &["column", "name", "role", "filled", "distinct", "example", "reason"],
            self.columns.iter().map(row),
        )
    }
}
