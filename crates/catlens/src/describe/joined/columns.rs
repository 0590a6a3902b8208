//! Which columns of a results table are described, and which of their descriptors a fit takes.

use std::collections::HashSet;

use catlens_chem::Smiles;
use catlens_table::{Assembled, Cell, Column, Role, SplitColumn, Table, Temperature};

use crate::settings::DataSettings;
use crate::{ColumnRecord, Description, Error, Frame};

/// The columns that hold SMILES. Labels such as `Cl` and `CN` are valid SMILES too, but short.
pub(crate) fn smiles_columns(table: &Table) -> Vec<&Column> {
    let holds_smiles = |column: &&Column| {
        let texts =
            column.cells.iter().filter(|cell| cell.number().is_none() && !cell.is_missing());
        let sample: HashSet<String> = texts.take(30).map(Cell::to_string).collect();
        let is_telling = column.name.to_lowercase().contains("smiles")
            || sample.iter().any(|text| text.len() > 5);
        is_telling
            && 2 * sample.iter().filter(|text| Smiles::parse(text).is_ok()).count() > sample.len()
    };
    table.columns.iter().filter(|column| column.holds_structures()).filter(holds_smiles).collect()
}

/// The columns of SMILES that vary, are not ignored, and on which no descriptor depends. Where joins
/// bring descriptors, only further components of the results table count.
pub(super) fn undescribed(
    assembled: &Assembled,
    settings: &DataSettings,
) -> Result<Vec<String>, Error> {
    let (table, mut columns) = (&assembled.table, smiles_columns(&assembled.table));
    if columns.is_empty() || !settings.used.is_empty() {
        // What --use names and the table lacks may be a descriptor of the SMILES.
        let is_lacking = table.select(&settings.used).is_err();
        return Ok(columns
            .iter()
            .filter(|_| is_lacking)
            .map(|column| column.name.clone())
            .collect());
    }
    let rows: Vec<usize> = (0..table.rows()).collect();
    let roles = assembled.roles(&rows, &settings.request(SplitColumn::Guess))?;
    if assembled.joins_bring_descriptors(&roles) {
        let own = assembled.free_labels(&roles);
        // A cell such as `neat` would cost its rows, which the joins alone would have kept.
        let is_valid = |column: &Column| {
            let texts: HashSet<String> =
                column.cells.iter().filter(|it| !it.is_missing()).map(Cell::to_string).collect();
            texts.iter().all(|text| Smiles::parse(text).is_ok())
        };
        let is_product = |column: &Column| column.name.to_lowercase().contains("product");
        columns.retain(|it| own.contains(&it.name.as_str()) && !is_product(it) && is_valid(it));
    }
    let ignored = table.select(&settings.ignore)?;
    let temperature = Temperature::find(
        table,
        settings.temperature.as_deref(),
        settings.temperature_unit,
        |_| false,
    )
    .ok()
    .flatten();
    let is_temperature = |column: &Column| matches!(&temperature, Some(Temperature::Column { name, .. }) if *name == column.name);
    let descriptors: Vec<&Column> = table
        .columns
        .iter()
        .zip(roles)
        .filter(|(column, role)| *role == Role::Descriptor && !is_temperature(column))
        .map(|(column, _)| column)
        .collect();
    let is_wanted = |column: &&Column| {
        let filled: Vec<usize> =
            rows.iter().copied().filter(|&row| !column.cells[row].is_missing()).collect();
        let levels = column.levels(&filled);
        let follows = |descriptor: &&Column| {
            levels.members().iter().all(|members| {
                members
                    .iter()
                    .all(|&at| descriptor.cells[filled[at]] == descriptor.cells[filled[members[0]]])
            })
        };
        levels.count() > 1
            && !descriptors.iter().any(follows)
            && ignored.iter().all(|&(at, _)| table.columns[at].name != column.name)
    };
    Ok(columns.into_iter().filter(is_wanted).map(|column| column.name.clone()).collect())
}

/// The columns of a ready set that a fit does without: total energies, which only count a ligand's
/// atoms, and those whose blanks would cost rows of the results. Sterimol is worth such rows.
pub(super) fn unwanted(
    Description { frame, columns, .. }: &Description,
    names: Option<&Column>,
) -> Vec<String> {
    let used: Option<HashSet<String>> =
        names.map(|column| column.cells.iter().map(|cell| cell.key(false)).collect());
    let rows: Vec<&Vec<Cell>> = frame
        .rows
        .iter()
        .filter(|row| used.as_ref().is_none_or(|used| used.contains(&key(&row[0]))))
        .collect();
    let is_unwanted = |(at, record): &(usize, &ColumnRecord)| {
        let has_blanks = rows.iter().any(|row| row[*at] == Cell::Empty);
        ["energy", "free_energy"].contains(&record.definition.as_str())
            || has_blanks && !record.definition.starts_with("sterimol")
    };
    (1..).zip(columns).filter(is_unwanted).map(|(_, record)| record.column.clone()).collect()
}

/// The column of a table with the most of the names of the structures at `path`; `id` wins a tie.
pub(crate) fn naming_column(
    table: &Table,
    id: Option<&str>,
    frame: &Frame,
    path: &str,
) -> Result<String, Error> {
    let (best, source) = (naming_columns(table, frame).0, &table.origin.source);
    let id = id.and_then(|id| table.position(id)).map(|at| &table.columns[at]);
    let Some(first) = id.filter(|id| best.contains(id)).or(best.first().copied()) else {
        return Err(Error::Usage(format!(
            "no column of {source} holds the names of the structures in {path}, such as `{}`; `catlens describe` lists them",
            frame.rows[0][0]
        )));
    };
    let keys = |column: &Column| Vec::from_iter(column.cells.iter().map(|cell| cell.key(false)));
    match best.iter().find(|other| id != Some(first) && keys(other) != keys(first)) {
        None => Ok(first.name.clone()),
        Some(other) => Err(Error::Usage(format!(
            "both `{}` and `{}` of {source} could name the structures; say which, as in --structures '{1}={path}'",
            first.name, other.name
        ))),
    }
}

/// The columns of a table with the most of a description's names, and how many that is.
pub(crate) fn naming_columns<'a>(table: &'a Table, frame: &Frame) -> (Vec<&'a Column>, usize) {
    let names: HashSet<String> = frame.rows.iter().map(|row| key(&row[0])).collect();
    let found = |column: &Column| {
        let keys = column.cells.iter().map(|cell| cell.key(false));
        keys.filter(|key| names.contains(key)).collect::<HashSet<_>>().len()
    };
    let counts = Vec::from_iter(table.columns.iter().map(found));
    let most = counts.iter().copied().max().unwrap_or(0);
    let best = table.columns.iter().zip(counts).filter(|&(_, count)| count == most && most > 0);
    (best.map(|(column, _)| column).collect(), most)
}

/// A compound's name as a table's cell would match it: `07` is the number 7.
pub(crate) fn key(name: &Cell) -> String {
    Cell::parse(&name.to_string()).key(false)
}
