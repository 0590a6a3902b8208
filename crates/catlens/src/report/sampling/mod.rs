//! The report of `sample`: what the runs do, and whether their starts are sound.

mod answer;
mod method;

use catlens_chem::measure::Site;
use catlens_chem::{Atom, Molecule};
use catlens_mechanism::{Bond, Estimate, Outcome, Pathway};
use catlens_report::{Block, Curve, Figure, Guide, Page, Plot, Scene, Tone};

pub(crate) use answer::{answer, notes};

use super::mechanism::{plot, section, survival, time, whole, with_interval};
use super::table;
use super::words::{capitalised, count, figure, fixed, thousands};
use crate::describe::Portrait;
use crate::sample::{Equilibration, Findings, Plan, in_words, name};

pub(crate) fn page(findings: &Findings, answer: &[String], notes: &[String]) -> Page {
    let (plan, failures) = (&findings.plan, findings.failures());
    let reacted = findings.runs.iter().filter(|run| run.event.is_some()).count();
    let (badge, tone) = match reacted {
        0 => ("No run reacts".into(), Tone::Bad),
        _ if failures.is_empty() => (count(reacted, "reactive run"), Tone::Neutral),
        _ => (format!("{reacted} reactive, {} failed", failures.len()), Tone::Caution),
    };
    let failures = failures.iter().map(|it| format!("{} failed: {}.", it.name, it.cause));
    let notes = Vec::from_iter(failures.take(super::LISTED).chain(notes.iter().cloned()));
    let blocks = [
        vec![Block::Answer { badge, tone, sentences: answer.to_vec() }],
        section("What the runs do", outcomes(findings)),
        section("Where they start", starts(findings)),
        section("Notes", Vec::from_iter((!notes.is_empty()).then_some(Block::List(notes)))),
        section("Method", vec![Block::Paragraph(method::method(findings))]),
        vec![Block::Files(vec!["status.csv".into(), "summary.json".into()])],
    ];
    let frames = findings.runs.iter().map(|run| run.frames).sum::<usize>();
    Page {
        title: format!("Runs of {} {}", plan.molecule.graph.formula(), method::medium(plan)),
        subtitle: format!(
            "{}, {} frames · catlens {}",
            count(findings.runs.len(), "run"),
            thousands(frames as f64),
            crate::VERSION
        ),
        blocks: blocks.concat(),
        scenes: findings.example.iter().map(|(run, atoms)| scene(findings, run, atoms)).collect(),
        ..Page::default()
    }
}

fn outcomes(findings: &Findings) -> Vec<Block> {
    let Findings { plan, pathways, runs, .. } = findings;
    let row = |(pathway, share): (&Pathway, Estimate)| {
        vec![
            capitalised(&pathways.outcomes[pathway.runs[0]].to_string()),
            capitalised(&change(plan, pathway, "s")),
            pathway.runs.len().to_string(),
            with_interval(&share, "%", |share| whole(100.0 * share)),
        ]
    };
    let unreacted = pathways.outcomes.iter().filter(|&&it| it == Outcome::Unreacted).count();
    let rest = [("Unreacted", unreacted), ("Failed", findings.failures().len())].into_iter();
    let rest = rest.filter(|(_, runs)| *runs > 0);
    let rest = rest.map(|(what, runs)| [what, "", &runs.to_string(), ""].map(String::from).into());
    let table = table(
        "Outcomes, with 95 % intervals over runs",
        &["Outcome", "What changes", "Runs", "Share of those that react"],
        pathways.pathways.iter().zip(pathways.branching()).map(row).chain(rest),
    );
    let lifetimes = findings.lifetimes.iter().filter(|it| it.reacted > 0 && runs.len() > 1);
    [table]
        .into_iter()
        .chain(lifetimes.map(|it| Block::Figures(vec![survival(runs, it)])))
        .collect()
}

/// What all the runs of a pathway do, with this `ending` to the verbs.
fn change(plan: &Plan, pathway: &Pathway, ending: &str) -> String {
    let is_shared = |bond: &Bond| pathway.partial.iter().all(|(partial, _)| partial != bond);
    let [formed, broken] = [&pathway.formed, &pathway.broken]
        .map(|bonds| Vec::from_iter(bonds.iter().copied().filter(is_shared)));
    in_words(&plan.molecule.graph, &formed, &broken, ending)
}

fn starts(findings: &Findings) -> Vec<Block> {
    let plan = &findings.plan;
    let viewer = findings.example.iter().flat_map(|(run, _)| {
        [Block::Paragraph(format!("The first frame of {run}.")), Block::Viewer(vec![0])]
    });
    let checks = findings.equilibration.iter().flat_map(|it| {
        let held = plan.part.held.iter().zip(&it.held).map(|(held, [mean, spread])| {
            let unit = if held.atoms.len() == 2 { " Å" } else { "°" };
            let (name, [wanted, mean]) =
                (name(&plan.molecule.graph, &held.atoms), [held.value, *mean].map(figure));
            let spread = fixed(*spread);
            format!("{name} is held at {wanted}{unit}, and starts at {mean} ± {spread}{unit} (SD).")
        });
        let held = Vec::from_iter(held).join(" ");
        let figures =
            Block::Figures(vec![energy(it, plan.dynamics.length(&plan.part)), memory(it)]);
        [figures].into_iter().chain((!held.is_empty()).then_some(Block::Paragraph(held)))
    });
    checks.chain(viewer).collect()
}

fn energy(equilibration: &Equilibration, part: f64) -> Figure {
    let Equilibration { frame_time, energy, drift, .. } = equilibration;
    let point = |(frame, it): (usize, &Estimate)| {
        ([frame as f64 * frame_time, it.value], it.interval.unwrap_or([it.value; 2]))
    };
    let (points, band) = energy.iter().enumerate().map(point).unzip();
    let part = time(part);
    plot(
        "equilibration",
        format!(
            "The potential energy of all atoms during equilibration, above that of its last quarter: the mean over runs with its 95 % interval. Velocities are \
             drawn anew every {part}. Between the last two quarters the mean changes by {}.",
            with_interval(drift, "kJ/mol", whole)
        ),
        ["Time (fs)", "Potential energy (kJ/mol)"],
        lines(Curve { points, band, ..Curve::default() }, 0.0, ""),
    )
}

fn memory(equilibration: &Equilibration) -> Figure {
    let point = |(lag, &memory): (usize, &f64)| [lag as f64 * equilibration.frame_time, memory];
    let points = equilibration.memory.iter().enumerate().map(point).collect();
    plot(
        "memory",
        "How much the solute's shape at the start of a run has in common with its shape earlier in the same \
         equilibration: the correlation, over runs, of the distances between its atoms.",
        ["Time before the run starts (fs)", "Correlation"],
        lines(Curve { points, ..Curve::default() }, (-1.0_f64).exp(), "1/e"),
    )
}

fn lines(curve: Curve, at: f64, label: &str) -> Plot {
    let guides = vec![Guide::Horizontal { at, label: label.into() }];
    Plot::Curves { curves: vec![curve], background: Vec::new(), guides }
}

/// A start, with the solvent pale and the restrained atoms named.
fn scene(findings: &Findings, run: &str, atoms: &[Atom]) -> Scene {
    let (plan, molecule) = (&findings.plan, Molecule::unchecked(atoms.to_vec()));
    let mut scene = Portrait::new(molecule, Site::default(), &[]).scene(run, None);
    scene.atoms[plan.molecule.atoms.len()..].iter_mut().for_each(|ball| ball.faded = true);
    for &atom in plan.part.held.iter().flat_map(|held| &held.atoms) {
        scene.atoms[atom].label = name(&plan.molecule.graph, &[atom]);
    }
    scene
}
