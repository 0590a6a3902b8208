//! `fit`: from a results table to validated models.

mod analysis;
mod checkpoints;
mod classes;
mod controls;
mod effort;
mod equation;
mod methods;
mod output;
mod overrides;
mod oversampling;
mod prepared;
mod repeats;
mod sample;
mod saved;
mod structures;
pub mod summary;
mod tables;
mod test;
mod test_set;

use std::sync::Arc;

use catlens_learn::{Context, Monitor};
use catlens_table::Cell;

pub(crate) use analysis::Analysis;
pub(crate) use classes::RuleStudy;
pub(crate) use equation::EquationStudy;
pub(crate) use methods::Methods;
pub use methods::learner;
pub(crate) use output::folder_names;
pub(crate) use prepared::set_aside_in_words;
pub(crate) use sample::Sample;

use crate::folder::Checksums;
use crate::inputs::{Data, Inputs};
use crate::{Error, Failure, FitSettings, Frame, Predictor, Study};
use checkpoints::CheckpointFolder;
use summary::Summary;

/// The most levels that `--by` fits.
const MOST_LEVELS: usize = 200;

/// What [`fit`] found.
#[derive(Debug, Clone)]
pub struct FitResult {
    /// The settings that it ran with.
    pub settings: FitSettings,
    /// One fit, or with `by` one for each level that could be fitted.
    pub fits: Vec<Fit>,
    /// The levels that could not, each with the reason.
    pub failures: Vec<(Cell, String)>,
    /// The structures and SMILES that could not be described.
    pub undescribed: Vec<Failure>,
    /// Each input file with its SHA-256.
    checksums: Checksums,
}

/// The models of one set of rows.
#[derive(Debug, Clone)]
pub struct Fit {
    /// The level of `by` that it covers; empty without `by`.
    pub level: Cell,
    /// The findings, as in `summary.json`.
    pub summary: Summary,
    pub(crate) analysis: Analysis,
}

/// Fits and validates models of a table, and writes the result folder if `output` is set.
pub fn fit(settings: &FitSettings, monitor: &Monitor) -> Result<FitResult, Error> {
    let FitSettings { data, validation, .. } = settings;
    if data.table.is_some() && data.target.is_none() {
        let advice =
            "name the column to predict with --target; `catlens inspect` lists the columns";
        return Err(Error::Usage(advice.into()));
    }
    if let Some(output) = &settings.output {
        crate::folder::check_free_for("fit", output)?;
    }
    let folder = settings.output.as_deref().map(CheckpointFolder::beside).map(Arc::new);
    let result = crate::threads::run(settings.threads, || {
        monitor.begin("Reading", 0);
        let mut inputs = Inputs::read(
            data.table.as_deref(),
            &data.join,
            validation.test.as_deref(),
            &data.files,
        )?;
        let (test, paths) = (inputs.test.take(), inputs.paths.clone());
        let context = Context { seed: settings.seed.into(), monitor };
        let data = inputs.assemble(data, structures::wanted(settings), test.as_ref(), &context)?;
        let checksums = Checksums::of(&[paths, data.described.paths.clone()].concat(), &context)?;
        let mut result = FitResult {
            settings: settings.clone(),
            fits: Vec::new(),
            failures: Vec::new(),
            undescribed: data.described.failures.clone(),
            checksums,
        };

        let mut first_error = None;
        for (level, rows) in levels(&data, settings.by.as_deref())? {
            match Analysis::run(
                &data,
                &rows,
                &level,
                test.as_ref(),
                settings,
                folder.clone(),
                &context,
            ) {
                Ok(mut analysis) => {
                    analysis.account.notes.extend(folder.iter().flat_map(|folder| folder.notes()));
                    result.fits.push(Fit { level, summary: Summary::of(&analysis), analysis })
                }
                Err(error) if error.is_cancelled() => return Err(error),
                Err(error) => {
                    result.failures.push((level, error.to_string()));
                    first_error.get_or_insert(error);
                }
            }
        }
        match (first_error.filter(|_| result.fits.is_empty()), &settings.by) {
            (Some(error), Some(by)) if !error.is_usage() => {
                return Err(Error::EveryLevel { by: by.clone(), first: Box::new(error) });
            }
            (Some(error), _) => return Err(error),
            (None, _) => {}
        }
        if let Some(output) = &settings.output {
            result.save(output, monitor)?;
        }
        Ok(result)
    });
    match folder {
        Some(folder) => folder.settle(result),
        None => result,
    }
}

impl FitResult {
    /// What predicts new rows, exactly as it would after saving and loading.
    pub fn predictor(&self) -> Predictor {
        let part = |fit: &Fit| (fit.level.clone(), fit.analysis.predictor.clone());
        Predictor { by: self.settings.by.clone(), parts: self.fits.iter().map(part).collect() }
    }

    /// The predictor with its training rows, exactly as it would be after saving and loading.
    pub fn study(&self) -> Study {
        Study {
            predictor: self.predictor(),
            training: self.fits.iter().map(|fit| Some(fit.analysis.stored.clone())).collect(),
        }
    }
}

impl Fit {
    /// The descriptors of the training rows, in the order of the `training` table.
    pub fn descriptors(&self) -> &catlens_learn::Matrix {
        &self.analysis.training.reading.features.descriptors
    }

    /// The CSV tables of the result folder, by name.
    pub fn tables(&self) -> Vec<(&'static str, Frame)> {
        tables::all(self)
    }
}

/// The rows of each level of `by`; without it, all rows.
fn levels(data: &Data, by: Option<&str>) -> Result<Vec<(Cell, Vec<usize>)>, Error> {
    let Some(by) = by else { return Ok(vec![(Cell::Empty, data.rows.clone())]) };
    let column = data.assembled.table.column(by)?;
    let levels = column.levels(&data.rows);
    if levels.count() > MOST_LEVELS {
        let why = format!("it has {} levels, and the limit is {MOST_LEVELS}", levels.count());
        return Err(catlens_table::Error::WrongRole {
            column: column.name.clone(),
            role: "used for --by",
            why,
        }
        .into());
    }
    let rows =
        levels.members().iter().map(|members| catlens_learn::statistics::pick(&data.rows, members));
    Ok(rows.map(|rows| (column.cells[rows[0]].clone(), rows)).collect())
}
