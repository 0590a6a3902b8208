//! Gaussian 09 and 16: its steps, how each ended, and which geometry its results belong to.

mod energy;
mod properties;
mod route;
pub mod vibrations;

use std::sync::LazyLock;

use catlens_chem::calculation::{Optimisation, Series, Status, Step};
use catlens_chem::{Atom, Element, Vector};

use super::centres::Centres;
use super::fields::{after, fields, first_line, labelled, numbers, value};
use super::index::{Index, Part};
use super::quantities::{
    IMPOSSIBLE_SPIN, NO_BASIS, OUT_OF_MEMORY, OUT_OF_STEPS, SCF_FAILED, UNKNOWN_KEYWORD, failure,
    set_motion,
};
use super::{nbo, table};
use energy::SCF_DONE;
use route::Route;

headings! {
    NEW_COMMAND = "Initial command:",
    NEW_RUN = "Entering Link 1 =",
    NEXT_STEP = "Proceeding to internal job step",
    NORMAL_END = "Normal termination of Gaussian",
    ERROR_END = "Error termination via",
    ERROR_REQUEST = "Error termination request",
    CHARGE = "Charge =",
    INPUT_FRAME = "Input orientation:",
    Z_MATRIX_FRAME = "Z-Matrix orientation:",
    STANDARD_FRAME = "Standard orientation:",
    CONVERGED = "Stationary point found",
    SCAN_POINT = "scan point",
    SCF_STALLED = "Convergence criterion not met",
    DISPLACEMENTS = "D2Numr ...",
}

/// The standard orientation follows the others, and is the frame of the results if it is printed.
const FRAMES: [&str; 3] = [INPUT_FRAME, Z_MATRIX_FRAME, STANDARD_FRAME];

const CAUSES: [(&str, &str); 20] = [
    ("Convergence failure", SCF_FAILED),
    ("SCF has not converged", SCF_FAILED),
    ("No lower point found", SCF_FAILED),
    ("Number of steps exceeded", OUT_OF_STEPS),
    ("Wrong number of Negative eigenvalues", "the start has the wrong number of imaginary modes"),
    ("basis sets are only available", NO_BASIS),
    ("Atomic number out of range", NO_BASIS),
    ("Unrecognized atomic symbol", NO_BASIS),
    ("EOF while reading", "the input ends too early; is a blank line missing?"),
    ("End of file in", "the input ends too early; is a blank line missing?"),
    ("The combination of multiplicity", IMPOSSIBLE_SPIN),
    ("QPErr", UNKNOWN_KEYWORD),
    ("FormBX had a problem", "the internal coordinates broke down, as when an angle nears 180°"),
    ("Error in internal coordinate system", "the internal coordinates broke down"),
    ("Small interatomic distances", "two atoms are too close"),
    ("Atoms too close", "two atoms are too close"),
    ("galloc:", OUT_OF_MEMORY),
    ("Out-of-memory", OUT_OF_MEMORY),
    ("Erroneous write", "it could not write to the disk, which may be full"),
    ("by link 9999", "the optimisation stopped before it converged"),
];

/// The version and the steps.
pub fn read(text: &str) -> (String, Vec<Step>) {
    static INDEX: LazyLock<Index> = LazyLock::new(|| {
        let results = [energy::HEADINGS, properties::HEADINGS, vibrations::HEADINGS].concat();
        Index::new(&[HEADINGS, route::HEADINGS, &results, nbo::HEADINGS])
    });
    let marks = INDEX.marks(text);
    let mut steps: Vec<Step> = Vec::new();
    let (mut is_announced, mut frequencies_follow) = (true, false);
    for part in Part::whole(text, &marks).split_after(&[NEW_RUN, NORMAL_END, ERROR_END]) {
        let route = Route::find(part.text());
        if route.is_none() && !part.has(NORMAL_END) && !part.has(ERROR_END) {
            is_announced |= part.cut_at_first(&[NEW_COMMAND, NEW_RUN, NEXT_STEP]).is_some();
            continue;
        }
        let route = route.unwrap_or_default();
        let mut step = read_step(part, &route, steps.last());
        if let Some(optimisation) =
            steps.last().filter(|_| frequencies_follow && route.has("GENCHK"))
        {
            step.level = optimisation.level.clone();
        }
        // `opt=calcall` has the frequencies already.
        frequencies_follow = step.status == Status::Finished
            && route.has("OPT")
            && route.has("FREQ")
            && !part.has(vibrations::THERMOCHEMISTRY);
        is_announced = part.has(NEW_RUN);
        steps.push(step);
    }
    if is_announced || frequencies_follow {
        let level = steps.last().filter(|_| frequencies_follow).map(|step| step.level.clone());
        steps.push(Step { level: level.unwrap_or_default(), ..Step::default() });
    }
    (version(text).unwrap_or_default(), steps)
}

/// From a line such as `Gaussian 16:  ES64L-G16RevC.01  3-Jul-2019`.
fn version(text: &str) -> Option<String> {
    let (year, revision) = memchr::memmem::find_iter(text.as_bytes(), "\n Gaussian ")
        .find_map(|at| first_line(&text[at + 11..]).split_once(": "))?;
    Some(format!("{year} {}", fields(after(revision, "Rev")?).next()?))
}

fn read_step(part: Part, route: &Route, previous: Option<&Step>) -> Step {
    let (level, keywords) = (route.level(part, previous), route.text.clone());
    let mut step = Step { keywords, level, status: status(part), ..Step::default() };
    if let Some(previous) = previous.filter(|_| route.option("GEOM", "ALLCHECK")) {
        (step.charge, step.multiplicity) = (previous.charge, previous.multiplicity);
    }
    if let Some(line) = part.first(CHARGE) {
        step.charge = value(line).map(|charge| charge as i32);
        step.multiplicity = labelled(line, "Multiplicity =").map(|count| count as u32);
    }

    let converged =
        part.since_last(&[SCF_DONE]).has(CONVERGED) || (!part.has(SCF_DONE) && part.has(CONVERGED));
    let seeks_saddle = ["TS", "QST", "SADDLE"].iter().any(|name| route.option("OPT", name));
    let search = Optimisation { seeks_saddle, converged, start: Vec::new() };
    let start = || part.cut_at_first(&FRAMES).and_then(|(_, rest)| geometry(rest.text()));
    set_motion(&mut step, route.has("OPT").then_some(search), series(part, route), || {
        start().unwrap_or_default().atoms
    });

    let (last_geometry, results) = last_point(part, &step);
    let centres = geometry(last_geometry.text()).unwrap_or_default();
    // After the warning, Gaussian prints the energy that it got to; `scf=xqc` then tries again.
    let stalled = results.since_last(&[SCF_STALLED]);
    if stalled.has(SCF_STALLED) && stalled.all(SCF_DONE).count() < 2 {
        if step.status == Status::Finished {
            step.status = Status::Failed(SCF_FAILED.into());
        }
    } else {
        vibrations::read(results, &centres, &mut step);
        // Numerical and anharmonic frequencies go on to print all results at displaced geometries.
        let results = results.cut_at_first(&[DISPLACEMENTS]).map_or(results, |(before, _)| before);
        step.energy = energy::read(results, route, &step.level.method);
        // These two run several SCFs, and the last is of a fragment or at another level.
        if !route.has("COUNTERPOISE") && !route.has("ONIOM") {
            properties::read(results, &centres, &mut step);
            nbo::read(results, &centres, &mut step);
        }
    }
    let inherits = route.option("GEOM", "ALLCHECK") || route.option("GEOM", "CHECK");
    step.atoms = match previous {
        Some(previous) if inherits && last_geometry.text().is_empty() => previous.atoms.clone(),
        _ => centres.atoms,
    };
    step
}

fn status(part: Part) -> Status {
    if part.has(NORMAL_END) {
        Status::Finished
    } else if part.has(ERROR_END) || part.has(ERROR_REQUEST) {
        failure(part.text(), &CAUSES)
            .unwrap_or_else(|| Status::Failed("Gaussian stopped with an error".into()))
    } else {
        Status::CutOff
    }
}

fn series(part: Part, route: &Route) -> Option<Series> {
    if route.has("SCAN") || part.has(SCAN_POINT) {
        Some(Series::Scan)
    } else if route.has("IRC") || route.has("IRCMAX") {
        Some(Series::ReactionPath)
    } else {
        (route.has("BOMD") || route.has("ADMP")).then_some(Series::Dynamics)
    }
}

/// The part from the step's last geometry on, and the part with that geometry's results.
///
/// The two differ after an optimisation, which prints its last geometry again once it converges.
fn last_point<'a>(part: Part<'a>, step: &Step) -> (Part<'a>, Part<'a>) {
    let last = part.since_last(&FRAMES);
    match part.cut_at_last(&[SCF_DONE]) {
        Some((before, rest)) if rest.has(CONVERGED) && step.optimisation.is_some() => {
            (last, part.since(before.since_last(&FRAMES)))
        }
        _ if last.text().is_empty() => (last, part),
        _ => (last, last),
    }
}

/// The table of an orientation. Dummy atoms, of atomic number −1, have no row in later tables;
/// ghosts, of atomic number 0 or of type 1000, do.
pub fn geometry(text: &str) -> Option<Centres> {
    let mut centres = Vec::new();
    for row in table::rows(text, 1)? {
        let mut label = fields(row.label);
        let Ok(number) = usize::try_from(label.next()?.parse::<i32>().ok()?) else { continue };
        let position = Vector::from_array(numbers(row.values)?);
        centres.push(match (number, label.next()) {
            (0, _) | (_, Some("1000")) => None,
            _ => Some(Atom { element: Element::from_number(number)?, position }),
        });
    }
    Some(Centres::new(centres, 1))
}
