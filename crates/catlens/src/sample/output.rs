//! The status table, the summary and the result folder.

use catlens_engines::dynamics::START;
use catlens_learn::Context;
use catlens_mechanism::{Bond, Event, Outcome};
use catlens_table::Cell;
use serde_json::{Value, json};

use super::{Course, Findings, Sampling, State};
use crate::folder::{self, Draft, JOBS};
use crate::frame::cells;
use crate::{Error, Frame, SampleSettings};

pub(super) fn status(findings: &Findings) -> Frame {
    let row = |(course, at): (&Course, Option<usize>)| {
        let run = at.map(|at| &findings.runs[at]);
        let event = run.and_then(|run| run.event.as_ref());
        let (status, fault) = match &course.state {
            State::Waiting => ("waiting", None),
            State::Running => ("running", None),
            State::Finished(_) => ("done", None),
            State::Failed(cause) => ("failed", Some(cause.clone())),
        };
        let step = match (course.parts.len(), findings.plan.parts) {
            (done, parts) if done < parts => format!("equilibration {} of {parts}", done + 1),
            _ => "run".into(),
        };
        let rejected = course.rejected.iter().map(|it| format!("a part was repeated as it {it}"));
        let note = fault.into_iter().chain(course.retries.iter().cloned()).chain(rejected);
        let number = |number: Option<usize>| number.map_or(Cell::Empty, |it| (it as f64).into());
        let bonds = |of: fn(&Event) -> &[Bond]| event.map(of).map(Bond::list).unwrap_or_default();
        let job = course.job.iter().flat_map(|folder| folder.iter().rev().take(2));
        let job = job.fold(String::new(), |inner, part| format!("/{}{inner}", part.display()));
        cells![
            &*course.name,
            &*step,
            status,
            &*at.map(|at| findings.pathways.outcomes[at].to_string()).unwrap_or_default(),
            number(run.map(|run| run.frames)),
            number(event.map(|event| event.frame)),
            &*bonds(|event| &event.formed),
            &*bonds(|event| &event.broken),
            &*Vec::from_iter(note).join("; "),
            &*if job.is_empty() { job } else { format!("{JOBS}{job}") },
        ]
    };
    let header =
        ["run", "step", "status", "outcome", "frames", "frame", "formed", "broken", "note", "job"];
    Frame::new(&header, findings.each().map(row))
}

pub(super) fn summary(findings: &Findings, answer: &[String], notes: &[String]) -> Value {
    let Findings { plan, pathways, .. } = findings;
    let (dynamics, droplet) =
        (&plan.dynamics, findings.reactant.as_ref().and_then(|it| it.droplet.as_ref()));
    let unreacted = pathways.outcomes.iter().filter(|&&it| it == Outcome::Unreacted).count();
    let pathway = |it: &catlens_mechanism::Pathway| json!({"formed": it.formed, "broken": it.broken, "runs": it.runs.len()});
    let equilibration = findings.equilibration.as_ref();
    json!({
        "catlens": crate::VERSION,
        "programs": findings.versions,
        "answer": answer,
        "runs": plan.runs,
        "done": findings.runs.len(),
        "reacted": findings.runs.len() - unreacted,
        "unreacted": unreacted,
        "pathways": Vec::from_iter(pathways.pathways.iter().map(pathway)),
        "median_lifetime_fs": findings.lifetimes.as_ref().map(|it| it.median),
        "method": dynamics.method.hamiltonian,
        "charge": dynamics.method.state.charge,
        "multiplicity": dynamics.method.state.multiplicity,
        "temperature_k": dynamics.temperature,
        "step_fs": dynamics.step,
        "dt_fs": dynamics.frame_time(&plan.run),
        "hydrogen_mass": dynamics.hydrogen_mass,
        "solvent": droplet.map_or(json!(dynamics.method.solvent), |it| json!(it.liquid.name)),
        "droplet": droplet.map(|it| json!({
            "molecules": it.molecules,
            "radius_angstrom": it.radius,
            "density_g_ml": it.liquid.density,
        })),
        "equilibration": {
            "time_fs": plan.equilibration_time(),
            "repeated_parts": findings.courses.iter().map(|it| it.rejected.len()).sum::<usize>(),
            "correlation_time_fs": equilibration.map(|it| it.correlation_time()),
            "memory": equilibration.map(|it| it.memory.last()),
            "compression": equilibration.map(|it| it.compression),
            "drift_kj_mol": equilibration.map(|it| it.drift),
        },
        "program_seconds": findings.seconds(),
        "notes": notes,
        "failures": findings.failures(),
    })
}

/// The runs lie at the top, and nothing else there begins with `run`.
pub(super) fn save(
    sampling: &Sampling,
    findings: &Findings,
    settings: &SampleSettings,
    context: &Context,
) -> Result<(), Error> {
    context.monitor.begin("Collecting the runs", 0);
    let draft = Draft::begin("sample", &sampling.folder)?;
    for (name, file) in findings.courses.iter().filter_map(|it| Some((&it.name, it.file()?))) {
        context.check()?;
        draft.copy(&format!("{name}.xyz.gz"), file)?;
        draft.copy(&format!("starts/{name}.{START}"), &file.with_file_name(START))?;
    }
    let (mut settings, inputs) = (settings.clone(), &findings.plan.inputs);
    for path in [&mut settings.start, &mut settings.solvent_file].into_iter().flatten() {
        *path = std::path::absolute(&*path).map_err(Error::reading(path))?;
    }
    draft.write_all(&folder::settings_files("sample", &settings, &Default::default(), inputs))?;
    let Sampling { page, summary, status, .. } = sampling;
    draft.write_all(&folder::findings_files(
        page,
        summary,
        &[("status", status)],
        context.monitor,
    )?)?;
    draft.commit(&inputs.paths(), context.monitor)
}
