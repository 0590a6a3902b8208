//! The settings, checked before any job starts.

use std::path::{Path, PathBuf};

use catlens_chem::measure::Site;
use catlens_chem::solvation::{Droplet, Liquid};
use catlens_chem::{Atom, Kelvin, Molecule, Problem, State, longest_bond};
use catlens_engines::dynamics::{Dynamics, Stretch};
use catlens_engines::xtb::{Constraint, Hamiltonian, Method};
use catlens_learn::Context;
use catlens_table::Temperature;

use super::schedule;
use crate::describe::read_one;
use crate::folder::Checksums;
use crate::jobs::MOST_ATOMS;
use crate::report::words::list;
use crate::{Error, SampleSettings, jobs};

const RUNS: u16 = 20;
/// In kelvin. xtb gives up at twice this.
const HOTTEST: f64 = 5000.0;

/// What is to be run.
pub(crate) struct Plan {
    pub file: PathBuf,
    pub inputs: Checksums,
    pub molecule: Molecule,
    /// Without the droplet, whose size follows from the relaxed reactant.
    pub dynamics: Dynamics,
    /// The droplet's solvent, and how many molecules of it.
    pub solvent: Option<(Liquid, usize)>,
    /// How many parts an equilibration has, and one of them.
    pub parts: usize,
    pub part: Stretch,
    pub run: Stretch,
    pub runs: usize,
    pub seed: u32,
    pub notes: Vec<String>,
}

impl Plan {
    pub fn of(settings: &SampleSettings, context: &Context) -> Result<Self, Error> {
        let file = settings.start.clone();
        let file = file.ok_or_else(|| Error::Usage("name the reactant's file".into()))?;
        let (molecule, mut notes) = (read(&file)?, Vec::new());
        let hamiltonian = settings.method.unwrap_or_default();
        if hamiltonian == Hamiltonian::Gfnff {
            return Err(Error::Usage("GFN-FF forms no bonds; use --method gfn2 or gfn1".into()));
        }
        let state = state(&molecule, settings, &mut notes).map_err(unusable(&file))?;
        let hydrogen_mass = settings.hydrogen_mass.unwrap_or(4).clamp(1, 4) as u8;
        let dynamics = Dynamics {
            method: Method { hamiltonian, state, solvent: settings.solvent },
            embedding: None,
            temperature: temperature(settings, &mut notes)?,
            step: schedule::step(settings, hydrogen_mass)?,
            hydrogen_mass,
        };
        let plan = Self {
            solvent: solvent(settings)?,
            parts: schedule::parts(settings),
            part: schedule::part(settings, dynamics.step, held(settings, &molecule)?)?,
            run: schedule::run(settings, dynamics.step, &molecule)?,
            runs: settings.runs.unwrap_or(RUNS).into(),
            seed: settings.seed,
            inputs: Checksums::of(
                &Vec::from_iter([&file].into_iter().chain(&settings.solvent_file)),
                context,
            )?,
            file,
            molecule,
            dynamics,
            notes,
        };
        plan.check_droplet(context).map(|()| plan)
    }

    /// How long each run is equilibrated, in fs.
    pub fn equilibration_time(&self) -> f64 {
        self.parts as f64 * self.dynamics.length(&self.part)
    }

    /// The droplet around a geometry of the reactant.
    pub fn droplet(&self, solute: &[Atom]) -> Option<Droplet> {
        self.solvent.clone().map(|(liquid, molecules)| Droplet::around(solute, liquid, molecules))
    }

    /// Refuses what xtb's ONIOM would get wrong without a word, and what cannot be packed.
    fn check_droplet(&self, context: &Context) -> Result<(), Error> {
        let Some(droplet) = self.droplet(&self.molecule.atoms) else { return Ok(()) };
        let State { charge, multiplicity } = self.dynamics.method.state;
        let atoms = droplet.solute.len() + droplet.molecules * droplet.liquid.atoms.len();
        let why = if multiplicity > 2 {
            format!("xtb's ONIOM would give it the lowest multiplicity, not {multiplicity}")
        } else if charge != 0 && self.molecule.graph.molecules().len() > 1 {
            "it is several molecules with a charge, which GFN-FF would fix on one of them".into()
        } else if atoms > MOST_ATOMS {
            format!("that makes {atoms} atoms, and the limit is {MOST_ATOMS}")
        } else {
            return droplet.pack(&mut context.random()).map(drop).map_err(unusable(&self.file));
        };
        Err(Error::Usage(format!(
            "{} cannot go in this droplet: {why}; --solvent without --molecules is implicit",
            self.file.display()
        )))
    }
}

pub(super) fn unusable<Cause: std::fmt::Display>(file: &Path) -> impl Fn(Cause) -> Error {
    move |cause| Error::Run(format!("{} cannot be used: {cause}", file.display()))
}

fn read(file: &Path) -> Result<Molecule, Error> {
    let molecule = read_one(file).map_err(unusable(file))?;
    if molecule.atoms.len() < 2 {
        return Err(unusable(file)("it needs the coordinates of at least two atoms"));
    }
    let atoms = &molecule.atoms;
    jobs::check_size(atoms).and(jobs::check_elements(atoms)).map_err(unusable(file))?;
    Ok(molecule)
}

fn state(
    molecule: &Molecule,
    settings: &SampleSettings,
    notes: &mut Vec<String>,
) -> Result<State, Problem> {
    let (given, stated) =
        ((settings.charge, settings.multiplicity), (molecule.charge, molecule.multiplicity));
    let (state, assumed) = jobs::state(&molecule.atoms, given, stated)?;
    let sentences = [
        "The reactant is taken as neutral, for want of a charge in the file or --charge.",
        "It is taken as a doublet, for an odd number of electrons and no --multiplicity.",
        "The reactant is given another charge or spin than its file states.",
    ];
    notes.extend(sentences.into_iter().zip(assumed).filter(|it| it.1).map(|it| it.0.into()));
    Ok(state)
}

fn temperature(settings: &SampleSettings, notes: &mut Vec<String>) -> Result<Kelvin, Error> {
    let Some(text) = &settings.temperature else { return Ok(Kelvin::ROOM) };
    let kelvin = Temperature::value(text, None).ok().filter(|kelvin| kelvin.0 <= HOTTEST);
    let kelvin = kelvin.ok_or_else(|| {
        Error::Usage(format!(
            "--temperature is `{text}`; write one from 77 to {HOTTEST} K with its unit, such as 300K or 80C"
        ))
    })?;
    if !text.contains(char::is_alphabetic) {
        notes.push(format!("--temperature {text} has no unit, and is taken as {:.2} K.", kelvin.0));
    }
    Ok(kelvin)
}

fn held(settings: &SampleSettings, molecule: &Molecule) -> Result<Vec<Constraint>, Error> {
    let mut held: Vec<Constraint> = Vec::new();
    for restraint in &settings.restrain {
        let wrong = |why: String| Error::Usage(format!("--restrain {restraint}: {why}"));
        let found = jobs::constraints(restraint, molecule, &Site::default());
        for new in found.map_err(|problem| wrong(problem.to_string()))? {
            let is_same =
                |it: &Constraint| it.atoms == new.atoms || it.atoms.iter().rev().eq(&new.atoms);
            if held.iter().any(is_same) {
                return Err(wrong("these atoms are restrained twice".into()));
            }
            check_bond(&new, molecule).map_err(wrong)?;
            held.push(new);
        }
    }
    Ok(held)
}

/// A run's event is its change from its first frame, which must therefore have the reactant's bonds.
fn check_bond(held: &Constraint, molecule: &Molecule) -> Result<(), String> {
    let (graph, &[a, b]) = (&molecule.graph, &held.atoms[..]) else { return Ok(()) };
    let limit = longest_bond(graph.elements()[a], graph.elements()[b]);
    let (what, side) = match (graph.are_bonded(a, b), held.value <= limit) {
        _ if graph.is_metal(a) || graph.is_metal(b) => return Ok(()),
        (true, false) => ("breaks", "under"),
        (false, true) => ("forms", "over"),
        _ => return Ok(()),
    };
    Err(format!("that {what} the bond before a run starts; keep it {side} {limit:.2} Å"))
}

fn solvent(settings: &SampleSettings) -> Result<Option<(Liquid, usize)>, Error> {
    let wrong = |what: &str| Err(Error::Usage(what.into()));
    let SampleSettings { solvent, solvent_file, molecules, density, .. } = settings;
    if density.is_some_and(|density| !(0.1..=5.0).contains(&density)) {
        return wrong("--density is in g/mL, from 0.1 to 5");
    }
    let liquid = match (solvent, solvent_file, molecules, *density) {
        (Some(_), Some(_), ..) => return wrong("give --solvent or --solvent-file, not both"),
        (_, None, None, None) => return Ok(None),
        (_, _, None, _) => return wrong("a droplet needs --molecules"),
        (None, None, ..) => return wrong("--molecules needs --solvent or --solvent-file"),
        (_, Some(_), _, None) => return wrong("--solvent-file needs --density, in g/mL"),
        (_, Some(file), _, Some(density)) => own_liquid(file, density)?,
        (Some(name), None, ..) => {
            let Some(known) = Liquid::all().find(|known| known.name == name.to_string()) else {
                let known = list(&Vec::from_iter(Liquid::all().map(|known| known.name)), "and");
                return wrong(&format!(
                    "droplets of {known} are built in; for {name}, use --solvent-file and --density"
                ));
            };
            Liquid { density: density.unwrap_or(known.density), ..known }
        }
    };
    Ok(molecules.map(|molecules| (liquid, molecules.into())))
}

fn own_liquid(file: &Path, density: f64) -> Result<Liquid, Error> {
    let Molecule { graph, atoms, charge, .. } = read(file)?;
    let is_closed = State::of(graph.elements().iter().copied(), None, Some(1)).is_ok();
    if graph.molecules().len() > 1 || charge.unwrap_or(0) != 0 || !is_closed {
        return Err(unusable(file)("a solvent must be one neutral molecule with a closed shell"));
    }
    Ok(Liquid { name: graph.formula().to_string(), density, atoms })
}
