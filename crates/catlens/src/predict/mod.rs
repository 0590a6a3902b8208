//! `predict`: applying a fitted result to new rows.

mod experience;
mod outcome;
mod single;
mod stored;

use std::path::Path;

use catlens_learn::{Context, Monitor};
use catlens_table::{Cell, Table};

pub(crate) use experience::Experience;
pub(crate) use outcome::Outcome;
pub(crate) use single::{Calibration, STRUCTURES_AT_ONCE, Single, limits};

use crate::describe::joined::{Described, NewStructures, split_structures};
use crate::describe::{is_molecule_file, listed_smiles};
use crate::folder::{check_earlier, check_free_for_csv, write_file};
use crate::frame::cells;
use crate::inputs::Inputs;
use crate::{Error, Failure, Frame, PredictSettings};

/// What is said if every structure is outside the domain.
const UNLIKE: &str = "If the training structures were optimised, optimise these in the same way; see `catlens compute`.";

/// Everything needed to predict: the recipe, the model, its calibration and its domain.
#[derive(Debug, Clone, PartialEq)]
pub struct Predictor {
    /// The column that `--by` named.
    pub(crate) by: Option<String>,
    /// One model, or one for each level of that column.
    pub(crate) parts: Vec<(Cell, std::sync::Arc<Single>)>,
}

/// One prediction for each row of a table.
#[derive(Debug, Clone, PartialEq)]
pub struct Predictions {
    /// The id, `prediction`, `lower` and `upper` (90 %), `in_domain`, `tried` and `note`.
    pub frame: Frame,
    /// How many rows could not be predicted; their `note` says why.
    pub failed: usize,
    /// How many lie outside the domain.
    pub outside_domain: usize,
    /// The structures and SMILES that could not be described.
    pub undescribed: Vec<Failure>,
    /// What was skipped or interpreted in reading, and what to know about the model.
    pub notes: Vec<String>,
    /// Those of the notes that warn of a model which did not earn trust.
    pub caveats: Vec<String>,
}

/// Loads a result folder and predicts the rows of a table.
pub fn predict(settings: &PredictSettings, monitor: &Monitor) -> Result<Predictions, Error> {
    let folder = settings
        .result
        .as_ref()
        .ok_or_else(|| Error::Usage("name the result folder and the table".into()))?;
    Predictor::load(folder)?.predict(settings, monitor)
}

impl Predictor {
    /// Predicts the table that `settings` name, whatever `result` they name.
    pub fn predict(
        &self,
        settings: &PredictSettings,
        monitor: &Monitor,
    ) -> Result<Predictions, Error> {
        crate::threads::run(settings.threads, || {
            monitor.begin("Reading", 0);
            let context = Context { seed: 0, monitor };
            let (inputs, described, lost) = self.read(settings, &context)?;
            settings.output.iter().try_for_each(|path| check_free_for_csv(path, &inputs.paths))?;
            let mut predictions = self.predict_table(inputs, settings, &context, |_, _| Ok(()))?;
            predictions.notes.extend(described.notes);
            predictions.undescribed = described.failures;
            predictions.add_failed(lost);
            context.check()?;
            settings.output.iter().try_for_each(|path| predictions.write(path))?;
            Ok(predictions)
        })
    }

    /// Reads the tables, and describes the structures and SMILES that they name. Where structures stand
    /// in for the table, also returns those that give it no row.
    pub(crate) fn read(
        &self,
        settings: &PredictSettings,
        context: &Context,
    ) -> Result<(Inputs, Described, Vec<Failure>), Error> {
        let Single { components, assembly, .. } = &*self.parts[0].1;
        let (mut files, mut given, mut lost) = (settings.files.clone(), Vec::new(), Vec::new());
        for (column, path) in settings.structures.iter().map(|text| split_structures(text)) {
            given.push(NewStructures::read(components, column, path, context)?);
        }
        // Structures may stand in for the table; their names are then its rows.
        let are_structures = |name: &&String| {
            files.find(name).is_none()
                && (Path::new(name).is_dir() || is_molecule_file(Path::new(name)))
        };
        if let Some(path) = settings.table.as_ref().filter(are_structures) {
            let new = NewStructures::read(components, None, path, context)?;
            files.hold(path, new.names.clone());
            lost.clone_from(&new.lost);
            given.push(new);
        }
        if let ([only], Some(text)) =
            (&components[..], settings.table.as_ref().filter(|name| files.find(name).is_none()))
            && let Some(entries) = listed_smiles(text)?.filter(|_| only.is_smiles)
        {
            files.hold(
                text,
                Frame::new(
                    &["name", &only.column],
                    entries.iter().map(|(name, smiles)| cells![&**name, &**smiles]),
                ),
            );
        }
        let mut inputs = Inputs::read(settings.table.as_deref(), &settings.join, None, &files)?;
        let described = Described::again(components, assembly, &mut inputs, given, context)?;
        inputs.paths.extend(described.paths.iter().cloned());
        Ok((inputs, described, lost))
    }

    /// `watch` is shown the widened table of each model, and the rows that it predicted.
    pub(crate) fn predict_table(
        &self,
        inputs: Inputs,
        settings: &PredictSettings,
        context: &Context,
        mut watch: impl FnMut(&Table, &[usize]) -> Result<(), Error>,
    ) -> Result<Predictions, Error> {
        let Inputs { mut main, mut lookups, renames, .. } = inputs;
        for table in lookups.iter_mut().map(|(_, table)| table).chain([&mut main]) {
            self.parts[0].1.rename(table, &renames)?;
        }
        let names = self.naming_columns(&main, settings.id.as_deref())?;
        let mut notes = main.notes.clone();
        let mut frame = Frame::default();
        for &column in &names {
            frame.push(&main.columns[column].name, main.columns[column].cells.iter().cloned());
        }
        if names.is_empty() {
            frame.push("row", main.origin.lines.iter().map(|&line| f64::from(line)));
        }

        let mut outcomes: Vec<(usize, Cell, Outcome)> = Vec::new();
        let (mut has_level, mut caveats) = (true, Vec::new());
        for ((level, part), mut table) in
            self.parts.iter().zip(std::iter::repeat_n(main, self.parts.len()))
        {
            let unmatched = part.assembly.repeat(&mut table, lookups.clone())?;
            // A table that does not say which level a row has is predicted for every level.
            let rows = self.by.as_ref().and_then(|by| table.rows_with(by, level));
            has_level &= rows.is_some();
            let rows = rows.unwrap_or_else(|| (0..table.rows()).collect());
            let found =
                part.predict(&table, &rows, &unmatched, settings.temperature.as_deref(), context)?;
            watch(&table, &rows)?;
            outcomes.extend(
                rows.into_iter().zip(found).map(|(row, outcome)| (row, level.clone(), outcome)),
            );
            caveats.extend(part.caveat(level));
        }
        if let Some(by) = self.by.as_ref().filter(|_| has_level) {
            let mut covered = vec![false; frame.rows.len()];
            outcomes.iter().for_each(|(row, ..)| covered[*row] = true);
            let unfitted = (0..covered.len()).filter(|&row| !covered[row]);
            outcomes.extend(unfitted.map(|row| {
                (row, Cell::Empty, Outcome::failed(format!("no model for its `{by}`")))
            }));
        }
        outcomes.sort_by_key(|(row, ..)| *row);

        frame.rows = outcomes.iter().map(|(row, ..)| frame.rows[*row].clone()).collect();
        if let Some(by) = self.by.as_ref().filter(|by| !frame.header.contains(by)) {
            frame.push(by, outcomes.iter().map(|(_, level, _)| level.clone()));
        }
        let outcomes: Vec<Outcome> = outcomes.into_iter().map(|(.., outcome)| outcome).collect();
        Outcome::tabulate(&outcomes, &mut frame);
        let outside_domain = outcomes.iter().filter(|it| it.in_domain == Some(false)).count();
        if outside_domain == outcomes.len().max(2) && self.parts[0].1.structure_key().is_some() {
            notes.push(UNLIKE.into());
        }
        Ok(Predictions {
            frame,
            failed: outcomes.iter().filter(|outcome| outcome.prediction.is_nan()).count(),
            outside_domain,
            undescribed: Vec::new(),
            notes: [&notes[..], &caveats].concat(),
            caveats,
        })
    }

    /// The columns that say which row is which: an id, or else the keys and labels.
    fn naming_columns(&self, table: &Table, asked: Option<&str>) -> Result<Vec<usize>, Error> {
        if let Some(name) = asked {
            return Ok(vec![table.find(name)?]);
        }
        let Single { schema, assembly, .. } = &*self.parts[0].1;
        if let Some(id) = schema.id.as_ref().and_then(|id| table.position(id)) {
            return Ok(vec![id]);
        }
        let keys = assembly.joins.iter().flat_map(|join| &join.keys);
        let keys = keys.filter_map(|(left, right)| table.position(left).or(table.position(right)));
        let mut columns: Vec<usize> = keys.collect();
        if columns.is_empty() {
            columns.extend(schema.other_id(table));
        }
        if columns.is_empty() {
            columns.extend(schema.labels.iter().filter_map(|label| table.position(&label.name)));
        }
        columns.sort_unstable();
        columns.dedup();
        Ok(columns)
    }
}

impl Predictions {
    /// Adds a row for each, with only its name and its note.
    fn add_failed(&mut self, failures: Vec<Failure>) {
        self.failed += failures.len();
        for Failure { name, cause } in failures {
            let mut row = cells![&*name];
            row.resize(self.frame.header.len() - 1, Cell::Empty);
            row.push(cause.as_str().into());
            self.frame.rows.push(row);
        }
    }

    /// Replaces only earlier predictions, and none that have gained a column since.
    fn write(&self, path: &Path) -> Result<(), Error> {
        let own = Outcome::naming_columns(&self.frame.header);
        check_earlier(path, |header| {
            Outcome::naming_columns(header).is_some_and(|it| Some(it) <= own)
        })?;
        write_file(path, &self.frame.csv())
    }
}
