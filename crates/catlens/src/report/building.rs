//! The report of `build`.

use catlens_chem::{Molecule, Structure};
use catlens_report::{Block, Figure, Page, Plot, Scene, Tone};
use indexmap::IndexMap;

use super::words::{count, list, percent};
use super::{LISTED, table};
use crate::build::{Plan, Tally};
use crate::describe::Portrait;
use crate::{BuildSettings, Library};

/// How many structures are drawn side by side.
const GALLERY: usize = 12;

pub(crate) fn answer(plan: &Plan, tally: &Tally) -> Vec<String> {
    let built = count(tally.built, "structure");
    let sizes = plan
        .axes
        .iter()
        .map(|axis| format!("{} at {}", axis.entries.len(), list(&axis.sites, "and")));
    let sizes = Vec::from_iter(
        (plan.cores.len() > 1).then(|| count(plan.cores.len(), "core")).into_iter().chain(sizes),
    );
    let verb = if tally.built == 1 { "was" } else { "were" };
    let mut sentences = vec![match plan.axes.len() {
        0 => format!("{built} {verb} built."),
        _ => format!(
            "{built} {verb} built, of {}: {}.",
            count(plan.combinations(), "combination"),
            sizes.join(" × ")
        ),
    }];
    if tally.duplicates > 0 {
        let mirrored = match tally.mirror_images {
            0 => String::new(),
            images => format!(", {images} as a mirror image"),
        };
        sentences.push(format!(
            "Left out for repeating another{mirrored}: {}. --keep-duplicates builds them too.",
            count(tally.duplicates, "combination")
        ));
    }
    let failed = [(plan.failures.len(), "listed part"), (tally.failures.len(), "combination")];
    let failed = Vec::from_iter(
        failed.into_iter().filter(|it| it.0 > 0).map(|(number, noun)| count(number, noun)),
    );
    if !failed.is_empty() {
        sentences.push(format!("{} failed; failures.csv has the causes.", list(&failed, "and")));
    }
    let states = tally.states.iter().map(|((charge, multiplicity), structures)| {
        let state = format!("charge {charge} and multiplicity {multiplicity}").replace('-', "−");
        if tally.states.len() == 1 { state } else { format!("{state} ({structures})") }
    });
    sentences.push(format!("The files state {}.", Vec::from_iter(states).join("; ")));
    sentences.push(
        "These are starting geometries, one conformer each: optimise them with `catlens compute`."
            .into(),
    );
    sentences
}

pub(crate) fn notes(plan: &Plan, tally: &Tally, settings: &BuildSettings) -> Vec<String> {
    let mut notes = Vec::new();
    for axis in &plan.axes {
        let mut modes = IndexMap::<&str, usize>::new();
        for mode in axis.entries.iter().filter_map(|entry| entry.part.binding.as_deref()) {
            *modes.entry(mode).or_default() += 1;
        }
        let modes = Vec::from_iter(
            modes
                .into_iter()
                .map(|(mode, ligands)| format!("{mode} ({})", count(ligands, "ligand"))),
        );
        if !modes.is_empty() {
            notes.push(format!(
                "The ligands at {} bind through {}; marks such as [N:1] in a SMILES choose the donors.",
                list(&axis.sites, "and"),
                list(&modes, "or")
            ));
        }
    }
    if !tally.polyhedra.is_empty() && settings.geometry.is_none() {
        let shapes = Vec::from_iter(
            tally.polyhedra.iter().filter_map(|it| Some(serde_json::json!(it).as_str()?.into())),
        );
        notes.push(format!(
            "The metal was made {}, in one arrangement of its ligands; --geometry or a 3D core chooses another.",
            list(&shapes, "or")
        ));
    }
    if tally.has_guessed_spin {
        notes.push("No multiplicity was stated, so each complex has its lowest; --multiplicity sets another.".into());
    }
    let open = Vec::from_iter(
        plan.entries().map(|(_, entry)| entry).filter(|entry| !entry.part.open.is_empty()),
    );
    if let Some(first) = open.first() {
        notes.push(format!(
            "Stereochemistry is left open in {}, such as {} of `{}`. One stereoisomer of each was built; parts.csv lists them.",
            count(open.len(), "part"),
            first.part.open[0],
            first.name
        ));
    }
    notes
}

/// The page, with links to the `files` beside it.
pub(crate) fn page(
    library: &Library,
    plan: &Plan,
    tally: &Tally,
    settings: &BuildSettings,
    files: &[String],
) -> Page {
    let (badge, tone) = match library.failures.len() {
        0 => ("All built".into(), Tone::Good),
        failed => (count(failed, "failure"), Tone::Caution),
    };
    let mut blocks = vec![Block::Answer { badge, tone, sentences: library.answer.clone() }];
    blocks.extend((!library.notes.is_empty()).then(|| Block::List(library.notes.clone())));
    if !library.failures.is_empty() {
        let rows =
            library.failures.iter().take(LISTED).map(|it| vec![it.name.clone(), it.cause.clone()]);
        let caption = super::descriptions::first(library.failures.len());
        blocks.extend([
            Block::Heading("What failed".into()),
            table(&caption, &["Name", "Cause"], rows),
        ]);
    }

    let tightest = tally
        .tightest
        .iter()
        .map(|(_, structure)| structure)
        .filter(|it| !tally.shown.contains(it));
    let scenes = Vec::from_iter(tally.shown.iter().chain(tightest).map(scene));
    let drawn = GALLERY.min(tally.shown.len());
    let figure = |key: usize| {
        let plot = Plot::Structure { scene: scenes[key].clone(), numbered: false };
        let caption = scenes[key].name.clone();
        (Figure { name: format!("structure-{}", key + 1), caption, plot, ..Figure::default() }, key)
    };
    let which = match scenes.len() {
        shown if shown < tally.built => {
            format!("The viewer has {shown} of the {}, spread over the lists. ", tally.built)
        }
        _ => String::new(),
    };
    let crowded = tally.tightest.as_ref().map_or(String::new(), |(clearance, structure)| {
        format!(
            " The most crowded is {}, where two atoms are at {} of their van der Waals distance.",
            structure.name.as_deref().unwrap_or_default(),
            percent(*clearance)
        )
    });
    blocks.extend([
        Block::Heading("Structures".into()),
        Block::Paragraph(format!(
            "{which}Check that each part sits where you meant it to.{crowded}"
        )),
        Block::Viewer((0..scenes.len()).collect()),
        Block::Gallery(
            (0..drawn).map(|at| figure(sampled(at, drawn, tally.shown.len()))).collect(),
        ),
    ]);

    let parts = plan.entries().take(3 * LISTED).map(|(site, entry)| {
        let [smiles, donors] =
            [&entry.smiles, &entry.part.binding].map(|it| it.clone().unwrap_or_default());
        vec![site, entry.name.clone(), entry.part.formula().to_string(), donors, smiles]
    });
    let summary = format!("The parts: {}", plan.entries().count());
    blocks.extend([
        Block::Details {
            summary,
            blocks: vec![table("", &["Site", "Name", "Formula", "Donors", "SMILES"], parts)],
        },
        Block::Heading("Method".into()),
        Block::Paragraph(method(plan, settings)),
        Block::Files(files.into()),
    ]);
    Page {
        title: format!("A library of {}", count(tally.built, "structure")),
        subtitle: format!(
            "Core: {}",
            list(
                &Vec::from_iter(
                    plan.cores
                        .iter()
                        .take(3)
                        .map(|it| it.name.clone())
                        .chain((plan.cores.len() > 3).then(|| "others".into()))
                ),
                "and"
            )
        ),
        blocks,
        scenes_of_key: (0..scenes.len()).map(|scene| vec![scene]).collect(),
        scenes,
    }
}

/// One of `total` from the stretch `at` of so many `stretches`. Its place in the stretch moves on by
/// the golden ratio, since an even stride could meet the same member of a list each time.
fn sampled(at: usize, stretches: usize, total: usize) -> usize {
    let [start, end] = [at, at + 1].map(|at| at * total / stretches);
    start + ((at as f64 * 0.618).fract() * (end - start) as f64) as usize
}

/// A structure with the name of each site on the first atom of its part.
fn scene(structure: &Structure) -> Scene {
    let portrait =
        Portrait::new(Molecule::unchecked(structure.atoms.clone()), Default::default(), &[]);
    let mut scene = portrait.scene(structure.name.as_deref().unwrap_or_default(), None);
    let labels = &structure.fragments;
    for (atom, label) in labels.iter().enumerate().skip(1) {
        if !labels[..atom].contains(label) {
            scene.atoms[atom].label = label.clone();
        }
    }
    scene
}

fn method(plan: &Plan, settings: &BuildSettings) -> String {
    let is_fixed = plan.cores.iter().any(|core| core.smiles.is_none());
    let sentences = [
        Some(format!("Structures were built with catlens {} (seed {}).", crate::VERSION, settings.seed)),
        Some("Each SMILES was embedded from random coordinates under restraints on its bond lengths, angles and stereochemistry, and the least strained of several embeddings was kept.".into()),
        (!plan.axes.is_empty()).then(|| "Substituents and ligands were joined to the core, turned about their single bonds, and relaxed against a soft repulsion between van der Waals spheres; rings that they close were embedded in place.".into()),
        is_fixed.then(|| "The atoms of the core were not moved.".into()),
        Some("A structure was accepted if its stereochemistry was as given and no placed atom was within 70 % of the van der Waals distance of an atom more than three bonds away.".into()),
        (!plan.axes.is_empty() && !settings.keep_duplicates).then(|| "Combinations with the same bonds and stereochemistry, and mirror images made of the same parts, were built once.".into()),
    ];
    Vec::from_iter(sentences.into_iter().flatten()).join(" ")
}
