//! `describe`: from structures, logs and SMILES to a table of descriptors.
//!
//! Files are found ([`files`], [`sources`]) and read in pairs where they belong together ([`reading`]). Each
//! geometry is measured at once and reduced to its values ([`conformer`]), so that only the table
//! stays in memory. Conformers are then sorted into compounds ([`grouping`]), checked and weighed
//! ([`ensemble`]), and tabulated ([`rows`], [`table`]).

mod account;
mod atom_map;
mod conformer;
mod each;
mod ensemble;
pub(crate) mod files;
mod grouping;
pub(crate) mod joined;
mod naming;
mod output;
mod portrait;
pub(crate) mod reading;
mod recipe;
mod rows;
mod sources;
mod table;

use std::path::PathBuf;

use catlens_learn::{Context, Monitor};
use rayon::prelude::*;
use serde::Serialize;

pub(crate) use conformer::is_saddle;
pub(crate) use each::each_structure;
pub(crate) use files::extension;
pub(crate) use files::is_molecule_file;
pub(crate) use naming::{natural_order, says_saddle};
pub(crate) use portrait::Portrait;
pub(crate) use reading::{Contents, read_file, read_one};
pub(crate) use recipe::{Keep, Recipe};
pub(crate) use sources::listed_smiles;

use crate::{DescribeSettings, Error, Frame};
use conformer::Conformer;
use sources::Sources;

/// How many failures an error lists.
const LISTED: usize = 10;

/// What [`describe`] found.
#[derive(Debug, Clone)]
pub struct Description {
    /// One row for each compound: `name`, the descriptors, and where needed `conformers` and `note`.
    pub frame: Frame,
    /// What each descriptor's column holds.
    pub columns: Vec<ColumnRecord>,
    /// Each geometry that was read: its compound, energy and weight, or why it does not count.
    pub conformers: Frame,
    /// The inputs that were left out, and the values that could not be measured.
    pub failures: Vec<Failure>,
    /// What was skipped, guessed or assumed.
    pub notes: Vec<String>,
    /// The compounds that have no row, each with why.
    pub(crate) lost: Vec<Failure>,
    /// The files that were read.
    pub(crate) inputs: Vec<PathBuf>,
    /// Each row's lowest conformer, if they were asked for.
    pub(crate) portraits: Vec<Option<Portrait>>,
}

/// The definition of one column.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct ColumnRecord {
    /// Its name.
    pub column: String,
    /// The function with its atoms and options.
    pub definition: String,
    /// Its unit.
    pub unit: &'static str,
    /// How several values became one.
    pub statistic: &'static str,
    /// The steric convention with its settings, or the levels of theory.
    pub method: String,
}

/// An input, or a value of one, that could not be delivered.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Failure {
    /// The file, frame or compound.
    pub name: String,
    /// What is wrong, and what to try.
    pub cause: String,
}

/// Measures structures, logs and SMILES, and writes the table and the report if they are named.
///
/// An input that cannot be used costs only its own row, and is among the
/// [`failures`](Description::failures). It is an error only if no row is left.
pub fn describe(settings: &DescribeSettings, monitor: &Monitor) -> Result<Description, Error> {
    let is_table = |path: &String| settings.files.is_table(path);
    if !settings.files.rename.is_empty() && !settings.paths.iter().any(is_table) {
        let advice = "to name a descriptor, write --measure 'NAME=function(…)'";
        return Err(Error::Usage(format!(
            "--rename is for the columns of a table of SMILES; {advice}"
        )));
    }
    crate::threads::run(settings.threads, || {
        let context = Context { seed: 0, monitor };
        let (description, recipe) = run(
            settings,
            if settings.report.is_some() { Keep::Portraits } else { Keep::Values },
            &context,
        )?;
        description.write(settings, &recipe, &context)?;
        Ok(description)
    })
}

pub(crate) fn run(
    settings: &DescribeSettings,
    keep: Keep,
    context: &Context,
) -> Result<(Description, Recipe), Error> {
    context.monitor.begin("Reading", 0);
    let mut recipe = Recipe::new(settings, keep)?;
    let Sources { jobs, inputs, mut notes } = Sources::find(settings, &mut recipe)?;
    output::check_free(settings, &inputs)?;

    context.monitor.begin("Describing", jobs.len());
    let is_alone = jobs.len() == 1;
    let read = |job| reading::read_job(job, &recipe, is_alone, context);
    let (mut conformers, mut rejected) = (Vec::<Conformer>::new(), Vec::new());
    for outcome in
        jobs.into_par_iter().map(read).collect::<Result<Vec<_>, Error>>()?.into_iter().flatten()
    {
        match outcome {
            Ok(conformer) => conformers.push(conformer),
            Err(rejection) => rejected.push(rejection),
        }
    }

    context.monitor.begin("Averaging", 0);
    let groups = grouping::group(conformers, &recipe, &mut rejected, &mut notes);
    let ensembles: Vec<_> = groups
        .into_iter()
        .filter_map(|group| ensemble::Ensemble::new(group, &recipe, &mut rejected))
        .collect();
    context.check()?;
    let description = table::tabulate(&ensembles, &rejected, &recipe, inputs, notes);
    if description.frame.rows.is_empty() {
        return Err(Error::NothingDescribed(Failure::list(&description.failures)));
    }
    Ok((description, recipe))
}

impl Failure {
    /// The first few, each on a line of its own.
    pub(crate) fn list(failures: &[Self]) -> String {
        let listed =
            failures.iter().take(LISTED).map(|Self { name, cause }| format!("\n  {name}: {cause}"));
        let more =
            failures.len().checked_sub(LISTED + 1).map(|more| format!("\n  and {} more", more + 1));
        listed.chain(more).collect()
    }
}

impl Description {
    /// Each row's molecule, if it was kept and has coordinates.
    pub(crate) fn molecules(&self) -> Vec<Option<&catlens_chem::Molecule>> {
        let molecules = self.portraits.iter().map(|it| it.as_ref().map(Portrait::molecule));
        molecules.map(|molecule| molecule.filter(|it| !it.atoms.is_empty())).collect()
    }

    /// The summary that `--json` prints: all but the values.
    pub fn summary_json(&self) -> serde_json::Value {
        serde_json::json!({
            "catlens": crate::VERSION,
            "rows": self.frame.rows.len(),
            "structures": self.conformers.rows.len(),
            "columns": self.columns,
            "failures": self.failures,
            "notes": self.notes,
        })
    }
}
