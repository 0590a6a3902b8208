//! `compute`: from structures to conformers, optimised geometries, properties and DFT inputs.
//!
//! The inputs are checked and set aside on disk ([`subjects`]). What is done to each is written as
//! if every job had already run ([`workflow`]): where one has not, the [`ledger`] notes it and that
//! structure halts. The jobs that were noted then run together, and all structures start over, until
//! none halts. A last round writes the result folder ([`output`], [`tally`]).

mod frames;
mod geometry;
mod ledger;
mod ligand;
mod output;
mod plan;
mod scan;
mod stacking;
mod subjects;
mod tally;
mod workflow;

use std::path::{Path, PathBuf};

use catlens_engines::{Program, Runner};
use catlens_learn::{Context, Monitor};

pub(crate) use ledger::Standing;
pub(crate) use plan::Plan;
pub(crate) use tally::Tally;

use crate::folder::{self, Checksums, Draft};
use crate::report::computation as report;
use crate::settings::Task;
use crate::{ComputeSettings, Error, Failure, Frame};
use subjects::Subjects;

/// Where the result goes without `output`.
const DEFAULT_FOLDER: &str = "catlens-compute";

/// What [`compute`] did. Its structures and logs are in its [`folder`](Self::folder).
#[derive(Debug, Clone)]
pub struct Computation {
    /// The result folder.
    pub folder: PathBuf,
    /// The outcome in plain sentences.
    pub answer: Vec<String>,
    /// What was guessed or assumed.
    pub notes: Vec<String>,
    /// The CSV tables by name: `status`, `results`, and where they apply `scans`.
    pub tables: Vec<(&'static str, Frame)>,
    /// The structures that were not read, failed, or were flagged.
    pub failures: Vec<Failure>,
    /// How many structures were passed on.
    pub done: usize,
    /// What `summary.json` holds.
    pub summary: serde_json::Value,
    page: catlens_report::Page,
}

/// Runs whichever of the jobs are not finished yet, and writes the result folder.
///
/// A structure whose job fails or whose bonds change is among the [`failures`](Computation::failures),
/// and costs only itself. With `jobs.status` nothing is run or written.
pub fn compute(settings: &ComputeSettings, monitor: &Monitor) -> Result<Computation, Error> {
    let folder = settings.output.as_deref().unwrap_or(DEFAULT_FOLDER.as_ref());
    folder::check_free_for("compute", folder)?;
    crate::threads::run(settings.threads, || {
        let context = &Context { seed: 0, monitor };
        let plan = &Plan::new(settings, context)?;
        let subjects = Subjects::read(plan, context)?;
        subjects.check_outside(folder)?;
        let crest = plan.has(Task::Conformers).then(|| (Program::Crest, settings.crest.clone()));
        let runner = &match plan.runs_xtb() || settings.jobs.status {
            true => crate::jobs::runner("compute", folder, &settings.jobs, crest.as_slice())?,
            false => Runner::open(&folder.join(folder::JOBS), Default::default())?,
        };
        let (mut jobs_run, is_looking) = (0, settings.jobs.status);
        while !is_looking && let Some(stage) = next_stage(&subjects, plan, runner, context)? {
            jobs_run += runner.run(stage, monitor)?;
        }

        let draft = (!is_looking).then(|| Draft::begin("compute", folder)).transpose()?;
        let mut tally = Tally::new(&subjects, runner, jobs_run);
        monitor.begin("Collecting the results", subjects.count);
        let collect = |subject| {
            let mut findings = workflow::follow(subject, plan, runner)?;
            draft.iter().try_for_each(|draft| output::write(&mut findings, plan, draft))?;
            Ok(findings)
        };
        subjects.each(context, collect, |findings| tally.add(findings, plan))?;
        let computation = Computation::new(folder, tally, plan);
        draft
            .map_or(Ok(()), |draft| computation.save(draft, settings, &subjects.inputs, monitor))?;
        Ok(computation)
    })
}

/// Takes each structure as far as the finished jobs allow, and names what the first to halt awaits.
fn next_stage(
    subjects: &Subjects,
    plan: &Plan,
    runner: &Runner,
    context: &Context,
) -> Result<Option<&'static str>, Error> {
    context.monitor.begin("Looking for finished jobs", subjects.count);
    let mut stage = None;
    let awaited = |subject| Ok(workflow::follow(subject, plan, runner)?.awaited);
    subjects.each(context, awaited, |awaited| stage = stage.or(awaited))?;
    Ok(stage)
}

impl Computation {
    /// What `report.html` holds.
    pub fn report(&self) -> String {
        self.page.html()
    }

    fn new(folder: &Path, mut tally: Tally, plan: &Plan) -> Self {
        let answer = report::answer(&tally, plan);
        let page = report::page(&tally, plan, &answer);
        Self {
            folder: folder.into(),
            summary: tally.summary(plan, &answer),
            tables: tally.take_tables(),
            done: tally.count(Standing::Done),
            notes: tally.notes,
            failures: tally.failures,
            answer,
            page,
        }
    }

    fn save(
        &self,
        draft: Draft,
        settings: &ComputeSettings,
        inputs: &Checksums,
        monitor: &Monitor,
    ) -> Result<(), Error> {
        let (mut settings, files) = (settings.clone(), crate::settings::FileSettings::default());
        let ComputeSettings { paths, probe, template, transition_state, atoms, .. } = &mut settings;
        let named = paths.iter_mut().chain(probe).chain(template).chain(transition_state);
        files.locate_all(named, &mut [], &mut [])?;
        atoms.topology =
            atoms.topology.take().map(|path| std::path::absolute(&path).unwrap_or(path));
        draft.write_all(&folder::settings_files("compute", &settings, &files, inputs))?;
        draft.write_all(&folder::findings_files(
            &self.page,
            &self.summary,
            &self.tables,
            monitor,
        )?)?;
        draft.commit(&inputs.paths(), monitor)
    }
}
