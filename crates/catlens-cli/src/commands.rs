//! What each command calls and prints, and its exit status.

use std::ffi::OsString;
use std::path::PathBuf;

use catlens::{
    BuildSettings, ComputeSettings, DescribeSettings, DesignSettings, Error, ExplainSettings,
    Failure, FitSettings, InspectSettings, MechanismSettings, Monitor, PredictSettings,
    SampleSettings, ScreenSettings,
};
use clap::{ArgMatches, Args, CommandFactory};
use clap_complete::Shell;

use crate::{Command, DONE, FAILED, Invocation, PARTLY_DONE, print, progress, show, tell};

pub fn inspect(invocation: Invocation<InspectSettings>) -> Result<u8, Error> {
    if invocation.settings.names_structure() {
        let inspection = catlens::inspect_structure(&invocation.settings)?;
        invocation.print(|| serde_json::json!(inspection), || show::structure(&inspection))?;
        return Ok(DONE);
    }
    let inspection = catlens::inspect(&invocation.settings)?;
    invocation.print(|| serde_json::json!(inspection), || show::inspection(&inspection))?;
    Ok(DONE)
}

pub fn describe(invocation: Invocation<DescribeSettings>) -> Result<u8, Error> {
    let settings = &invocation.settings;
    let description = invocation.run(catlens::describe)?;
    if invocation.json {
        print(format!("{:#}\n", show::description_json(&description, settings)).as_bytes())?;
    } else if settings.output.is_none() && settings.report.is_none() {
        print(&description.frame.csv())?;
    }
    if !invocation.quiet {
        tell(&show::description(&description, settings));
    }
    Ok(name_failures(&description.failures))
}

pub fn fit(mut invocation: Invocation<FitSettings>) -> Result<u8, Error> {
    let folder = invocation.settings.output.get_or_insert("catlens-fit".into()).clone();
    let result = invocation.run(catlens::fit)?;
    invocation.print(|| result.summary_json(), || show::fit(&result, &folder))?;
    for (level, why) in &result.failures {
        tell(&format!("error: `{level}` was not fitted: {why}"));
    }
    Ok(name_failures(&result.undescribed).max(if result.failures.is_empty() {
        DONE
    } else {
        PARTLY_DONE
    }))
}

pub fn predict(invocation: Invocation<PredictSettings>) -> Result<u8, Error> {
    let settings = &invocation.settings;
    let predictions = invocation.run(catlens::predict)?;
    if invocation.json {
        print(format!("{:#}\n", show::predictions_json(&predictions)).as_bytes())?;
    } else if settings.output.is_none() {
        print(&predictions.frame.csv())?;
    }
    if !invocation.quiet || predictions.failed > 0 {
        tell(&show::predictions(&predictions, settings.output.as_deref()));
    }
    let status = name_failures(&predictions.undescribed);
    Ok(match predictions.failed {
        0 => status,
        failed if failed < predictions.frame.rows.len() => PARTLY_DONE,
        _ => FAILED,
    })
}

pub fn explain(mut invocation: Invocation<ExplainSettings>) -> Result<u8, Error> {
    let folder = invocation.settings.output.get_or_insert("catlens-explain".into()).clone();
    let explanation = invocation.run(catlens::explain)?;
    invocation.print(|| explanation.summary_json(), || show::explanation(&explanation, &folder))?;
    Ok(name_failures(&explanation.failures))
}

pub fn screen(mut invocation: Invocation<ScreenSettings>) -> Result<u8, Error> {
    let folder = invocation.settings.output.get_or_insert("catlens-screen".into()).clone();
    let screening = invocation.run(catlens::screen)?;
    invocation
        .print(|| serde_json::json!(screening.summary), || show::screening(&screening, &folder))?;
    Ok(name_failures(&screening.summary.undescribed))
}

pub fn design(mut invocation: Invocation<DesignSettings>) -> Result<u8, Error> {
    let folder = invocation.settings.output.get_or_insert("catlens-design".into()).clone();
    let design = invocation.run(catlens::design)?;
    invocation.print(|| design.summary.clone(), || show::design(&design, &folder))?;
    Ok(name_failures(&design.undescribed))
}

pub fn mechanism(mut invocation: Invocation<MechanismSettings>) -> Result<u8, Error> {
    let folder = invocation.settings.output.get_or_insert("catlens-mechanism".into()).clone();
    let found = invocation.run(catlens::mechanism)?;
    invocation.print(
        || found.summary.clone(),
        || show::in_folder(&found.notes, &found.answer, None, &folder),
    )?;
    Ok(name_failures(&found.failures))
}

pub fn build(invocation: Invocation<BuildSettings>) -> Result<u8, Error> {
    let library = invocation.run(catlens::build)?;
    invocation.print(
        || library.summary.clone(),
        || show::in_folder(&library.notes, &library.answer, None, &library.folder),
    )?;
    Ok(name_failures(&library.failures))
}

pub fn compute(
    mut invocation: Invocation<ComputeSettings>,
    itself: Vec<OsString>,
) -> Result<u8, Error> {
    invocation.settings.jobs.catlens = itself;
    let settings = &invocation.settings;
    let computed = invocation.run(catlens::compute)?;
    let status = settings.jobs.status.then(|| &computed.tables[0].1);
    let text = || show::in_folder(&computed.notes, &computed.answer, status, &computed.folder);
    invocation.print(|| computed.summary.clone(), text)?;
    Ok(match name_failures(&computed.failures) {
        _ if settings.jobs.status => DONE,
        _ if computed.done == 0 => FAILED,
        status => status,
    })
}

pub fn sample(
    mut invocation: Invocation<SampleSettings>,
    itself: Vec<OsString>,
) -> Result<u8, Error> {
    invocation.settings.jobs.catlens = itself;
    let settings = &invocation.settings;
    let made = invocation.run(catlens::sample)?;
    let status = settings.jobs.status.then_some(&made.status);
    let text = || show::in_folder(&made.notes, &made.answer, status, &made.folder);
    invocation.print(|| made.summary.clone(), text)?;
    let ending = name_failures(&made.failures);
    Ok(if settings.jobs.status { DONE } else { ending })
}

pub fn slurm_task(matches: &ArgMatches) -> Result<u8, Error> {
    let folder = matches.get_one::<PathBuf>("folder").expect("clap requires it");
    progress::watch(true, |monitor| catlens::slurm_task(folder, monitor)).map(|()| DONE)
}

pub fn completions(matches: &ArgMatches) -> Result<u8, Error> {
    let (&shell, mut script) =
        (matches.get_one::<Shell>("shell").expect("clap requires it"), Vec::new());
    clap_complete::generate(shell, &mut Command::command(), "catlens", &mut script);
    print(&script).map(|()| DONE)
}

/// Tells of each input that failed, and returns the exit status for that.
fn name_failures(failures: &[Failure]) -> u8 {
    failures.iter().for_each(|Failure { name, cause }| tell(&format!("error: {name}: {cause}")));
    if failures.is_empty() { DONE } else { PARTLY_DONE }
}

impl<S: Args> Invocation<S> {
    /// Calls a command with the settings, with progress and Ctrl-C.
    fn run<T>(&self, command: fn(&S, &Monitor) -> T) -> T {
        progress::watch(self.quiet, |monitor| command(&self.settings, monitor))
    }

    fn print(
        &self,
        json: impl FnOnce() -> serde_json::Value,
        text: impl FnOnce() -> String,
    ) -> Result<(), Error> {
        match (self.json, self.quiet) {
            (true, _) => print(format!("{:#}\n", json()).as_bytes()),
            (false, false) => print(format!("{}\n", show::printable(&text())).as_bytes()),
            (false, true) => Ok(()),
        }
    }
}
