//! Optimisation, conformers and frequencies.

use catlens_chem::ensemble::{Candidate, Shape, Share, weigh};
use catlens_chem::geometry::coordinate;
use catlens_chem::{
    Atom, EnergyKind, Hartree, KcalPerMol, Molecule, Problem, Stereo, changed_bond, doubts,
    new_contacts,
};
use catlens_engines::xtb::{self, Constraint, Method};
use catlens_engines::{Output, crest};

use super::Plan;
use super::ledger::{Halt, Ledger, Standing};
use super::workflow::{Product, Subject};
use crate::settings::Task;

/// How many of a search's conformers are optimised by default.
const KEPT: u16 = 20;
/// The search keeps conformers this much above the window, for its method ranks them differently.
const SEARCH_MARGIN: f64 = 3.0;
/// How often a geometry with an imaginary mode is pushed along it and optimised again.
const MOST_PUSHES: usize = 3;

/// The geometries that the tasks ask for, the lowest first. There is at least one.
pub(super) fn find(
    subject: &Subject,
    plan: &Plan,
    ledger: &mut Ledger,
) -> Result<Vec<Product>, Halt> {
    if !plan.has(Task::Optimise) || subject.molecule.atoms.len() == 1 {
        return Ok(vec![unmoved(subject, plan, ledger)?]);
    }
    ledger.open("optimisation");
    let mut found = vec![(ledger.steps.len() - 1, optimise(subject, ledger)?)];
    if plan.has(Task::Conformers) {
        let others = search(subject, &found[0].1, plan, ledger)?;
        found.extend(others);
        found = distinct(found, plan, ledger);
    }
    if plan.has(Task::Frequencies) {
        let count = found.len();
        let each = (1..).zip(found).map(|(number, (_, product))| {
            ledger.open(&if count > 1 {
                format!("frequencies {number}")
            } else {
                "frequencies".into()
            });
            Ok((
                ledger.steps.len() - 1,
                vibrations(subject, product.structure.atoms, plan, ledger)?,
            ))
        });
        found = distinct(survivors(each)?, plan, ledger);
    }
    let name = |(number, (step, mut product)): (usize, (usize, Product))| {
        if plan.has(Task::Conformers) {
            product.structure.name = Some(format!("{}_conf{number}", subject.name));
            ledger.steps[step].notes.insert(0, format!("gives {}", product.name()));
        }
        product
    };
    let products = Vec::from_iter((1..).zip(found).map(name));
    if products.is_empty() { Err(Halt::Ended) } else { Ok(products) }
}

/// The minimum nearest to the subject.
///
/// A strained start can throw a ligand off its metal although a minimum with it is near. So if a metal
/// loses a bond, the rest relaxes first around the metal's bonds, and then all together.
fn optimise(subject: &Subject, ledger: &mut Ledger) -> Result<Product, Halt> {
    let Subject { molecule: Molecule { atoms, graph, .. }, method, held, .. } = subject;
    let output = ledger.need("Optimising", &method.optimisation(atoms, held))?;
    let direct = ledger.molecule(&output)?;
    let (a, b) = match changed_bond(atoms, &direct.atoms, &held_atoms(subject)) {
        Some(Problem::Connectivity(a, b, _)) if a.0.is_metal() || b.0.is_metal() => (a, b),
        _ => return accept(subject, output, &direct, ledger),
    };
    ledger.retry(format!(
        "it lost {a}–{b}, so it was relaxed around the metal's bonds and then released"
    ));
    let bonds = graph.bonds().map(<[usize; 2]>::from).filter(|bond| {
        bond.iter().any(|&atom| graph.is_metal(atom)) && !held.iter().any(|it| it.is_on(bond))
    });
    let bonds =
        bonds.map(|bond| Constraint { atoms: bond.into(), value: coordinate(&bond, atoms) });
    let tied = method.optimisation(atoms, &Vec::from_iter(held.iter().cloned().chain(bonds)));
    let relaxed = ledger.need("Optimising around the metal", &tied)?;
    let released =
        method.optimisation(&ledger.structures(&relaxed, xtb::OPTIMISED)?[0].atoms, held);
    let (product, _) = minimum(subject, ledger.need("Optimising", &released)?, ledger)?;
    let broken = direct.energy(EnergyKind::Electronic, None).map_or(f64::NAN, |it| it.value.0);
    let gap = KcalPerMol::from(Hartree(product.energy() - broken)).0;
    if gap >= 0.05 {
        ledger.note(format!("without that bond it lies {gap:.1} kcal/mol lower"));
    }
    Ok(product)
}

fn held_atoms(subject: &Subject) -> Vec<&[usize]> {
    subject.held.iter().map(|held| &held.atoms[..]).collect()
}

/// The structure as it is. That is all there is to a lone atom, which has a free energy even so.
fn unmoved(subject: &Subject, plan: &Plan, ledger: &mut Ledger) -> Result<Product, Halt> {
    let mut product = subject.product(subject.name.clone(), subject.molecule.atoms.clone());
    ledger.open(if plan.runs_xtb() { "properties" } else { "input" });
    if plan.has(Task::Frequencies) {
        let job = subject.method.frequencies(&product.structure.atoms, plan.temperature);
        let computed = product.compute(&job, ledger)?;
        product.free_energy = computed.energy(EnergyKind::Free, None).ok().map(|it| it.value);
    } else if plan.runs_xtb() {
        product.single_point(&subject.method, ledger)?;
    }
    Ok(product)
}

/// The geometry that a job ends at, unless its bonds differ from the subject's, and what its log says.
fn minimum(
    subject: &Subject,
    output: Output,
    ledger: &mut Ledger,
) -> Result<(Product, Molecule), Halt> {
    let end = ledger.molecule(&output)?;
    Ok((accept(subject, output, &end, ledger)?, end))
}

/// The same for a log that has been read.
fn accept(
    subject: &Subject,
    output: Output,
    end: &Molecule,
    ledger: &mut Ledger,
) -> Result<Product, Halt> {
    let start = &subject.molecule.atoms;
    if end.atoms.len() != start.len() {
        return Err(ledger.end(Standing::Failed, "its log has no final geometry"));
    } else if let Some(problem) = changed_bond(start, &end.atoms, &held_atoms(subject)) {
        let advice = subject
            .course
            .as_ref()
            .map_or("", |_| "; to start before the reaction, scan a distance between two values");
        return Err(ledger.end(Standing::Flagged, format!("{problem}{advice}")));
    } else if let Some(loose) = subject.held.iter().find(|held| !held.holds_in(&end.atoms)) {
        return Err(ledger.end(Standing::Flagged, missed(loose, subject, &end.atoms)));
    }
    let energy =
        end.energy(EnergyKind::Electronic, None).map_err(|it| ledger.end(Standing::Failed, it))?;
    new_contacts(start, &end.atoms)
        .iter()
        .for_each(|contact| ledger.note(format!("new contact: {contact}")));
    let mut product = subject.product(subject.name.clone(), end.atoms.clone());
    (product.structure.energy, product.output) = (Some(energy.value), Some(output));
    Ok(product)
}

/// Says that a geometry does not obey a constraint.
pub(super) fn missed(held: &Constraint, subject: &Subject, atoms: &[Atom]) -> String {
    let names = held.atoms.iter().map(|&atom| subject.molecule.graph.name(atom).to_string());
    let (names, found) = (Vec::from_iter(names).join("–"), held.value + held.miss(atoms));
    format!("{names} was to be held at {:.2}, but came to {found:.2}", held.value)
}

/// CREST's lowest conformers, optimised, each with its step. They have the stereochemistry of `first`.
fn search(
    subject: &Subject,
    first: &Product,
    plan: &Plan,
    ledger: &mut Ledger,
) -> Result<Vec<(usize, Product)>, Halt> {
    ledger.open("search");
    let method = Method { hamiltonian: plan.search_hamiltonian(), ..subject.method };
    let (effort, window) =
        (plan.settings.effort.unwrap_or_default(), KcalPerMol(plan.window.0 + SEARCH_MARGIN));
    let job = crest::search(&method, &first.structure.atoms, &subject.held, effort, window);
    let output = ledger.need("Searching for conformers", &job)?;
    let found = ledger.structures(&output, crest::CONFORMERS)?;
    let kept = found.len().min(plan.settings.keep.unwrap_or(KEPT).into());
    ledger.note(format!("CREST found {}, and the lowest {kept} are optimised", found.len()));

    let (graph, colours) = (&subject.molecule.graph, subject.molecule.colours());
    let stereo = |atoms: &[Atom]| Stereo::of(graph, atoms, colours);
    let wanted = stereo(&first.structure.atoms);
    let optimise = |(number, conformer): (usize, &catlens_chem::Structure)| {
        ledger.open(&format!("conformer {number}"));
        let job = subject.method.optimisation(&conformer.atoms, &subject.held);
        let found = ledger
            .need("Optimising conformers", &job)
            .and_then(|output| minimum(subject, output, ledger));
        let step = ledger.steps.len() - 1;
        // The search's debris is no fault of the structure.
        if ledger.steps[step].standing == Standing::Flagged {
            ledger.steps[step].standing = Standing::LeftOut;
        }
        let (product, _) = found?;
        match stereo(&product.structure.atoms).agrees_with(&wanted) {
            true => Ok((step, product)),
            false => Err(ledger.end(Standing::LeftOut, "it is another stereoisomer")),
        }
    };
    survivors((1..).zip(&found[..kept]).map(optimise))
}

/// A true minimum near a geometry, with its free energy.
fn vibrations(
    subject: &Subject,
    mut atoms: Vec<Atom>,
    plan: &Plan,
    ledger: &mut Ledger,
) -> Result<Product, Halt> {
    let mut pushes = 0;
    loop {
        let job = subject.method.frequencies(&atoms, plan.temperature);
        let (mut product, molecule) =
            minimum(subject, ledger.need("Computing frequencies", &job)?, ledger)?;
        let Some((_, problem)) = doubts(&molecule.steps, false).pop() else {
            product.free_energy = molecule.energy(EnergyKind::Free, None).ok().map(|it| it.value);
            return Ok(product);
        };
        let output = product
            .output
            .filter(|it| pushes < MOST_PUSHES && it.folder.join(xtb::DISPLACED).exists());
        let output = output.ok_or_else(|| ledger.end(Standing::Flagged, problem))?;
        atoms = ledger.structures(&output, xtb::DISPLACED)?.remove(0).atoms;
        ledger.note("it was pushed along an imaginary mode".into());
        pushes += 1;
    }
}

/// The results of the steps that have one, once none of them waits.
fn survivors<T>(results: impl Iterator<Item = Result<T, Halt>>) -> Result<Vec<T>, Halt> {
    super::ledger::all(results.filter(|result| !matches!(result, Err(Halt::Ended))))
}

/// The conformers within the window, each once and the lowest first.
fn distinct(
    found: Vec<(usize, Product)>,
    plan: &Plan,
    ledger: &mut Ledger,
) -> Vec<(usize, Product)> {
    let shapes =
        Vec::from_iter(found.iter().map(|(_, product)| Shape::of(&product.structure.atoms)));
    let candidate = |((_, product), shape): (&(usize, Product), _)| {
        let energy = Hartree(product.energy());
        Candidate { energy, electronic: energy, shape }
    };
    let shares = weigh(
        &Vec::from_iter(found.iter().zip(&shapes).map(candidate)),
        plan.window,
        plan.temperature,
    );
    let steps = Vec::from_iter(found.iter().map(|(step, _)| *step));
    let mut kept = Vec::new();
    for ((step, product), share) in found.into_iter().zip(shares) {
        let why = match share {
            Share::Weight(_) => {
                kept.push((step, product));
                continue;
            }
            Share::DuplicateOf(other) => {
                format!("it is the same as {}", ledger.steps[steps[other]].name)
            }
            Share::AboveWindow => {
                format!("it lies over {} kcal/mol above the lowest", plan.window.0)
            }
        };
        ledger.steps[step].standing = Standing::LeftOut;
        ledger.steps[step].notes.push(why);
    }
    kept.sort_by(|a, b| a.1.energy().total_cmp(&b.1.energy()));
    kept
}
