//! The sentences that open the report of `sample`, and its notes.

use catlens_chem::{GAS_CONSTANT, KcalPerMol};
use catlens_mechanism::Outcome;

use super::change;
use super::method::medium;
use crate::report::mechanism::{time, whole, with_interval};
use crate::report::words::{count, list, percent};
use crate::sample::{Course, Findings, State};

/// A drift of the energy is noted if it surely exceeds this share of the thermal energy, 3N·kT/2.
const DRIFT: f64 = 0.1;
/// A droplet is noted if it gets this much denser.
const COMPRESSED: f64 = 1.1;
/// How many runs a note names.
const NAMED: usize = 5;

pub(crate) fn answer(findings: &Findings) -> Vec<String> {
    let is_open = |course: &&Course| matches!(course.state, State::Waiting | State::Running);
    let open = findings.courses.iter().filter(is_open).count();
    let sentences = [
        (open > 0)
            .then(|| format!("Still to be made: {open} of {}.", count(findings.plan.runs, "run"))),
        (!findings.runs.is_empty()).then(|| outcomes(findings)),
        lifetime(findings),
        (!findings.runs.is_empty()).then(|| starts(findings)),
        (open == 0 && !findings.pathways.pathways.is_empty())
            .then(|| "Next, give this folder to catlens mechanism.".into()),
    ];
    sentences.into_iter().flatten().collect()
}

fn outcomes(findings: &Findings) -> String {
    let Findings { plan, pathways, runs, .. } = findings;
    let all = format!(
        "{} {} at {:.0} K",
        count(runs.len(), "run"),
        medium(plan),
        plan.dynamics.temperature.0
    );
    let Some((main, others)) = pathways.pathways.split_first() else {
        let longest = time(plan.dynamics.length(&plan.run));
        return format!(
            "No bond changes for good in {all}, within {longest}. Try a longer --time, or --restrain \
             the reactant nearer to its barrier."
        );
    };
    let ending = |runs: usize| if runs == 1 { "s" } else { "" };
    let taken: usize = others.iter().map(|other| other.runs.len()).sum();
    let unreacted = pathways.outcomes.iter().filter(|&&it| it == Outcome::Unreacted).count();
    let rest = [
        (taken > 0).then(|| format!("{taken} react{} otherwise", ending(taken))),
        (unreacted > 0).then(|| format!("{unreacted} stay{} unreacted", ending(unreacted))),
    ];
    let rest = list(&Vec::from_iter(rest.into_iter().flatten()), "and");
    let what = change(plan, main, ending(main.runs.len()));
    format!("{} of {all} {what}{}{rest}.", main.runs.len(), if rest.is_empty() { "" } else { "; " })
}

fn lifetime(findings: &Findings) -> Option<String> {
    let median = findings.lifetimes.as_ref().filter(|_| findings.runs.len() > 1)?.median?;
    let caveat = match findings.plan.part.held.is_empty() {
        true => "",
        false => {
            " That counts from the release of the restraints, and is no rate of the free reactant."
        }
    };
    Some(format!("More than half have reacted by {}.{caveat}", time(median)))
}

fn starts(findings: &Findings) -> String {
    let length = time(findings.plan.equilibration_time());
    let memory = match findings.equilibration.as_ref().map(|it| it.correlation_time()) {
        None => "The runs are too few to tell whether that is long enough.".into(),
        Some(Some(memory)) => format!("The solute's shape decorrelates in {}.", time(memory)),
        Some(None) => "The solute's shape does not decorrelate in that time, so they may all \
                       resemble the reactant as given; lengthen --equilibrate to explore further."
            .into(),
    };
    format!("The starts are independent: each has its own equilibration of {length}. {memory}")
}

pub(crate) fn notes(findings: &Findings) -> Vec<String> {
    let plan = &findings.plan;
    let droplet = findings.reactant.iter().flat_map(|reactant| &reactant.droplet);
    let thin = droplet.filter(|it| it.capacity > it.molecules).map(|it| {
        format!(
            "The solute sets the size of the droplet, which {} molecules would fill.",
            it.capacity
        )
    });
    let is_late = |at: usize| {
        let (run, after) = (&findings.runs[at], plan.run.ending.as_ref().map_or(0, |it| it.after));
        run.event.as_ref().is_some_and(|event| run.frames <= event.last_change() + after)
    };
    let about = |what: &str, applies: &dyn Fn(&Course, Option<usize>) -> bool| {
        let those = findings.each().filter(|&(course, at)| applies(course, at));
        let mut names = Vec::from_iter(those.map(|(course, _)| course.name.clone()));
        if names.len() > NAMED + 1 {
            let more = count(names.split_off(NAMED).len(), "more run");
            names.push(more);
        }
        (!names.is_empty()).then(|| format!("In {}, {what}.", list(&names, "and")))
    };
    let remarks = [
        compression(findings).or_else(|| drift(findings)),
        about(
            "part of the equilibration reacted, and was done again with other velocities",
            &|it, _| !it.rejected.is_empty(),
        ),
        about("an SCF failed, and its job was tried again", &|it, _| !it.retries.is_empty()),
        about("the event is too near the end of --time for all of --after to follow", &|_, at| {
            at.is_some_and(is_late)
        }),
    ];
    plan.notes.iter().cloned().chain(thin).chain(remarks.into_iter().flatten()).collect()
}

/// While a droplet contracts its energy falls, and a longer equilibration is no cure.
fn compression(findings: &Findings) -> Option<String> {
    let compression = findings.equilibration.as_ref()?.compression?;
    (compression > COMPRESSED).then(|| {
        format!(
            "GFN-FF draws this solvent together: when the runs start it is {} denser than it was packed. \
             Take its effects as qualitative.",
            percent(compression - 1.0)
        )
    })
}

fn drift(findings: &Findings) -> Option<String> {
    let (drift, (_, atoms)) = (findings.equilibration.as_ref()?.drift, findings.example.as_ref()?);
    let thermal = 1.5 * atoms.len() as f64 * GAS_CONSTANT * findings.plan.dynamics.temperature.0;
    let (limit, [low, high]) = (DRIFT * KcalPerMol(thermal).kilojoules(), drift.interval?);
    (low > limit || high < -limit).then(|| {
        format!(
            "The energy still changes by {} between the last two quarters of the equilibration; \
             lengthen --equilibrate.",
            with_interval(&drift, "kJ/mol", whole)
        )
    })
}
