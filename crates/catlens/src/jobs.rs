//! What `compute` and `sample` share: the runner of a result folder, and constraints on named atoms.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use catlens_chem::geometry::coordinate;
use catlens_chem::measure::Site;
use catlens_chem::{Atom, Molecule, Problem, State};
use catlens_engines::xtb::Constraint;
use catlens_engines::{Options, Program, Runner, Slurm};
use catlens_learn::Monitor;

use crate::Error;
use crate::folder::{JOBS, check_free_for};
use crate::settings::{JobSettings, Restraint};

/// Well below the limits that clusters set on an array, and on one user's jobs.
const ARRAY_SIZE: u16 = 100;
/// Far beyond any catalyst: xtb's time grows as the cube of the size, and GFN-FF takes seconds a step.
pub(crate) const MOST_ATOMS: usize = 5_000;
/// xtb has parameters up to radon.
const HEAVIEST: usize = 86;

/// Carries out the share of jobs that falls to one task of a Slurm array.
///
/// `compute` and `sample` have each task call `catlens slurm-task FOLDER`, which does this.
pub fn slurm_task(folder: &Path, monitor: &Monitor) -> Result<(), Error> {
    Ok(catlens_engines::work(folder, monitor)?)
}

/// The runner whose jobs are kept in `folder`, a result of `command`. It finds xtb, and any `others`.
pub(crate) fn runner(
    command: &str,
    folder: &Path,
    settings: &JobSettings,
    others: &[(Program, Option<PathBuf>)],
) -> Result<Runner, Error> {
    check_free_for(command, folder)?;
    if settings.status {
        return Ok(Runner::look(&folder.join(JOBS)));
    }
    let mut worker = settings.catlens.clone();
    worker.extend(worker.is_empty().then(|| OsString::from("catlens")));
    worker.push("slurm-task".into());
    let tasks = settings.array_size.unwrap_or(ARRAY_SIZE).into();
    let options = Options {
        programs: [&[(Program::Xtb, settings.xtb.clone())], others].concat(),
        cores: settings.cores,
        time_limit: settings.time_limit,
        slurm: settings.slurm.then(|| Slurm { options: settings.sbatch.clone(), tasks, worker }),
    };
    Ok(Runner::open(&folder.join(JOBS), options)?)
}

/// Says why, if a structure is too large for a job.
pub(crate) fn check_size(atoms: &[Atom]) -> Result<(), String> {
    match atoms.len() {
        ..=MOST_ATOMS => Ok(()),
        count => Err(format!("it has {count} atoms, and the limit is {MOST_ATOMS}")),
    }
}

/// Says why, if a structure has an element that xtb does not know.
pub(crate) fn check_elements(atoms: &[Atom]) -> Result<(), String> {
    let heavy = atoms.iter().find(|atom| atom.element.number() > HEAVIEST);
    heavy.map_or(Ok(()), |atom| Err(format!("xtb has no parameters for {}", atom.element)))
}

/// A structure's charge and spin: as `given` by flags, or else as its file has `stated` them.
///
/// With it comes whether it is taken as neutral, taken as a doublet, and other than its file states.
pub(crate) fn state(
    atoms: &[Atom],
    given: (Option<i32>, Option<u32>),
    stated: (Option<i32>, Option<u32>),
) -> Result<(State, [bool; 3]), Problem> {
    let (charge, mut elements) = (given.0.or(stated.0), atoms.iter().map(|atom| atom.element));
    // A file's multiplicity belongs to its charge.
    let multiplicity =
        given.1.or(stated.1.filter(|_| stated.0.is_none_or(|own| Some(own) == charge)));
    let state = State::of(elements.clone(), charge, multiplicity)?;
    let is_open = multiplicity.is_none() && state.multiplicity > 1;
    if is_open && charge.is_none() && !elements.any(|element| element.is_metal()) {
        let advice =
            "as a neutral molecule it is a radical; give its --charge, or --multiplicity 2";
        return Err(Problem::Geometry(advice.into()));
    }
    let is_overruled = stated.0.is_some_and(|own| own != state.charge)
        || stated.1.is_some_and(|own| own != state.multiplicity);
    Ok((state, [charge.is_none(), is_open, is_overruled]))
}

/// A restraint in one molecule: once for each set of atoms that the core's matches give it.
pub(crate) fn constraints(
    restraint: &Restraint,
    molecule: &Molecule,
    site: &Site,
) -> Result<Vec<Constraint>, Problem> {
    let each = restraint.atoms.iter().map(|name| site.atom(name, molecule));
    let each = each.collect::<Result<Vec<_>, _>>()?;
    let mut found: Vec<Constraint> = Vec::new();
    for at in 0..site.matches() {
        let atoms = Vec::from_iter(each.iter().map(|atoms| atoms[at]));
        let value = restraint.value.unwrap_or_else(|| coordinate(&atoms, &molecule.atoms));
        if (1..atoms.len()).any(|later| atoms[..later].contains(&atoms[later])) {
            return Err(Problem::Geometry(format!("`{restraint}` names one atom twice")));
        } else if value.is_nan() {
            return Err(Problem::Geometry(format!("three atoms of `{restraint}` lie on a line")));
        }
        if !found.iter().any(|known| known.is_on(&atoms)) {
            found.push(Constraint { atoms, value });
        }
    }
    Ok(found)
}
