//! ORCA 4, 5 and 6: its jobs, how each ended, and their geometries.

mod input;
mod properties;
mod vibrations;

use std::borrow::Cow;
use std::sync::LazyLock;

use catlens_chem::calculation::{Optimisation, Status, Step};
use catlens_chem::{Atom, Element, Hartree, Vector};

use super::centres::Centres;
use super::fields::{after, fields, first_line, labelled, numbers, section, value};
use super::index::{Index, Part};
use super::quantities::{
    IMPOSSIBLE_SPIN, NO_BASIS, OUT_OF_MEMORY, OUT_OF_STEPS, SCF_FAILED, UNKNOWN_KEYWORD, failure,
    set_motion,
};
use super::{nbo, table};
use input::Input;

headings! {
    NEW_JOB = "JOB NUMBER",
    COMPOUND_JOB = "COMPOUND JOB",
    NORMAL_END = "ORCA TERMINATED NORMALLY",
    CHARGE = "Total Charge           Charge",
    GEOMETRY = "CARTESIAN COORDINATES (ANGSTROEM)",
    NUCLEI = "CARTESIAN COORDINATES (A.U.)",
    CYCLE = "GEOMETRY OPTIMIZATION CYCLE",
    CONVERGED = "THE OPTIMIZATION HAS CONVERGED",
    UNCONVERGED = "The optimization did not converge",
    SCF_CONVERGED = "SCF CONVERGED AFTER",
    SCF_UNCONVERGED = "SCF NOT CONVERGED AFTER",
    EXCITATION = "DE(CIS) =",
    COUPLED_EXCITATION = "E(SOC CIS)",
}

/// What the method of an excited state starts with.
const EXCITED: &str = "TD-";
const STOPPED: &str = "ORCA stopped with an error";

const CAUSES: [(&str, &str); 12] = [
    ("UNRECOGNIZED OR DUPLICATED KEYWORD", UNKNOWN_KEYWORD),
    ("Unknown identifier", UNKNOWN_KEYWORD),
    ("either not assigned or not available", NO_BASIS),
    ("There are no main basis functions", NO_BASIS),
    ("-> impossible", IMPOSSIBLE_SPIN),
    ("Please increase MaxCore", OUT_OF_MEMORY),
    ("OUT OF MEMORY", OUT_OF_MEMORY),
    ("INPUT ERROR", "the input is faulty"),
    ("error termination", STOPPED),
    ("aborting the run", STOPPED),
    ("Aborting the run", STOPPED),
    ("ABORTING THE RUN", STOPPED),
];

/// The version and the steps.
pub fn read(text: &str) -> (String, Vec<Step>) {
    static INDEX: LazyLock<Index> = LazyLock::new(|| {
        let results = [properties::HEADINGS, vibrations::HEADINGS].concat();
        Index::new(&[HEADINGS, input::HEADINGS, &results, nbo::HEADINGS])
    });
    let text = &*without_mpi_messages(text);
    let marks = INDEX.marks(text);
    let log = Part::whole(text, &marks);
    let mut jobs = log.split_after(&[NEW_JOB, COMPOUND_JOB]);
    // What precedes the first job's banner is no job.
    jobs.drain(..jobs.iter().position(|job| job.has(GEOMETRY)).unwrap_or(jobs.len() - 1));

    let mut inputs = Input::jobs(text).into_iter();
    let shared = log.has(COMPOUND_JOB).then(|| inputs.next().unwrap_or_default());
    let mut steps: Vec<Step> = Vec::new();
    for (index, &job) in jobs.iter().enumerate() {
        let announced = inputs.next().unwrap_or_default();
        let (input, previous) = match &shared {
            Some(shared) => (Input::of_compound_step(job.text(), announced, shared), None),
            None => (announced, steps.last()),
        };
        let has_ended = index + 1 < jobs.len() || job.has(NORMAL_END);
        steps.push(read_job(job, &input, previous, has_ended));
    }
    let version = after(text, "Program Version").and_then(|rest| fields(first_line(rest)).next());
    (version.unwrap_or_default().into(), steps)
}

/// Removes Open MPI's messages, `[node7:4242] …` with their line end, which can land inside a line.
fn without_mpi_messages(text: &str) -> Cow<'_, str> {
    let (mut kept, mut from) = (String::new(), 0);
    for start in memchr::memchr_iter(b'[', text.as_bytes()) {
        let rest = &text[start + 1..];
        let end = rest.bytes().position(|byte| b"[]\n".contains(&byte));
        let tag = end
            .filter(|&end| rest[end..].starts_with(']'))
            .and_then(|end| rest[..end].split_once(':'));
        let is_message = tag
            .is_some_and(|(host, process)| !host.contains(' ') && process.parse::<u32>().is_ok());
        if start >= from && is_message {
            kept += &text[from..start];
            from = text.len() - after(&text[start..], "\n").map_or(0, str::len);
        }
    }
    if from == 0 { text.into() } else { (kept + &text[from..]).into() }
}

fn read_job(job: Part, input: &Input, previous: Option<&Step>, has_ended: bool) -> Step {
    let results = job.since_last(&[GEOMETRY]);
    let scf_failed = results.since_last(&[SCF_CONVERGED, SCF_UNCONVERGED]).has(SCF_UNCONVERGED);
    let status = if scf_failed {
        Status::Failed(SCF_FAILED.into())
    } else if job.since_last(&[CYCLE, UNCONVERGED]).has(UNCONVERGED) {
        Status::Failed(OUT_OF_STEPS.into())
    } else if has_ended {
        Status::Finished
    } else {
        failure(job.text(), &CAUSES).unwrap_or_default()
    };
    let (keywords, level) = (input.keywords.clone(), input.level(job, previous));
    let mut step = Step { keywords, level, status, ..Step::default() };

    let printed = job.last(CHARGE).and_then(|text| Some((value(text)?, labelled(text, "Mult  ")?)));
    let state = printed.or_else(|| input.charge_and_multiplicity());
    (step.charge, step.multiplicity) = state.map(|(q, count)| (q as i32, count as u32)).unzip();

    let search = (input.optimises() || job.has(CYCLE)).then(|| Optimisation {
        seeks_saddle: input.seeks_saddle(),
        converged: job.since_last(&[CYCLE, CONVERGED]).has(CONVERGED),
        start: Vec::new(),
    });
    set_motion(&mut step, search, input.series(job), || geometry(job).unwrap_or_default().atoms);

    let centres = geometry(results).unwrap_or_default();
    if !scf_failed {
        properties::read(results, &centres, &mut step);
        vibrations::read(results, &centres, &mut step);
        nbo::read(results, &centres, &mut step);
    }
    choose_state(job, &mut step);
    step.atoms = centres.atoms;
    step
}

/// After TD-DFT, ORCA's final energy is that of an excited state. As with Gaussian, a single point
/// gives the ground state instead, and a job that follows the excited state says so in its level.
fn choose_state(job: Part, step: &mut Step) {
    let Some(excitation) = job.last(COUPLED_EXCITATION).or(job.last(EXCITATION)) else { return };
    if job.has(CYCLE) || job.has(vibrations::FREQUENCIES) {
        step.level.method.insert_str(0, EXCITED);
    } else {
        step.energy = step.energy.zip(value(excitation)).map(|(total, gap)| Hartree(total.0 - gap));
    }
}

/// The first geometry in a part. A ghost is known by its colon or by its nuclear charge of zero;
/// dummies and point charges have no element. `>` marks a core potential.
fn geometry(part: Part) -> Option<Centres> {
    let lines = section(after(part.first(GEOMETRY)?, "\n")?, str::is_empty)?;
    let nuclei = part.first(NUCLEI).and_then(|text| table::rows(text, 0)).unwrap_or_default();
    let mut centres = Vec::new();
    for (index, line) in lines.iter().skip(1).enumerate() {
        let (label, position) = line.trim_start().split_once(' ')?;
        let position = Vector::from_array(numbers(position)?);
        let has_no_charge = nuclei.get(index).is_some_and(|row| row.values.starts_with("0.0000"));
        let element = Element::from_symbol(label.trim_end_matches('>')).filter(|_| !has_no_charge);
        centres.push(element.map(|element| Atom { element, position }));
    }
    (nuclei.is_empty() || nuclei.len() == centres.len()).then(|| Centres::new(centres, 0))
}
