//! The report of `describe`.

use catlens_report::{Block, Page, Scene, Tone};
use catlens_table::Cell;
use rayon::prelude::*;

use super::words::{count, figure};
use super::{LISTED, MOST_SCENES, table};
use crate::describe::Recipe;
use crate::{Description, Frame};

/// How many descriptors the table of values shows.
const SHOWN_COLUMNS: usize = 9;

/// The page, with links to the `files` beside it.
pub(crate) fn page(description: &Description, recipe: &Recipe, files: &[String]) -> Page {
    let Description { frame, columns, conformers, failures, notes, portraits, .. } = description;
    let (conditions, compounds) = (recipe.conditions(), count(frame.rows.len(), "compound"));
    let named: Vec<_> = frame
        .rows
        .iter()
        .zip(portraits)
        .filter_map(|(row, portrait)| Some((row[0].to_string(), portrait.as_ref()?)))
        .take(MOST_SCENES)
        .collect();
    let scenes: Vec<Scene> =
        named.par_iter().map(|(name, portrait)| portrait.scene(name, Some(&conditions))).collect();
    let maps = named.par_iter().enumerate().take(LISTED).filter_map(|(key, (name, portrait))| {
        Some((portrait.map(name, format!("map-{}", key + 1), &conditions)?, key))
    });
    let maps: Vec<_> = maps.collect();

    let opening = format!(
        "{} gave {compounds} with {}.",
        count(conformers.rows.len(), "structure"),
        count(columns.len(), "descriptor column")
    );
    let (badge, tone) = match failures.len() {
        0 => ("All inputs described".into(), Tone::Good),
        failed => (count(failed, "failure"), Tone::Caution),
    };
    let mut blocks = vec![Block::Answer {
        badge,
        tone,
        sentences: [opening].into_iter().chain(notes.iter().take(LISTED).cloned()).collect(),
    }];
    if !failures.is_empty() {
        let rows = failures
            .iter()
            .take(LISTED)
            .map(|failure| vec![failure.name.clone(), failure.cause.clone()]);
        blocks.extend([
            Block::Heading("What failed".into()),
            table(&first(failures.len()), &["Input", "Cause"], rows),
        ]);
    }
    blocks.extend([
        Block::Heading("Structures".into()),
        Block::Paragraph("Each compound's lowest conformer, with the labels of its core. Check that they sit on the atoms that you meant.".into()),
        Block::Viewer((0..scenes.len()).collect()),
    ]);
    if !maps.is_empty() {
        let how = "The ligand as a substrate meets it, from the far side of the metal: its donors lie behind the centre, the first of them to the east. \
            Warm colours reach toward the viewer. The corners give each quadrant's %Vbur, for the lowest conformer and the core's first match.";
        blocks.extend([
            Block::Heading("Steric maps".into()),
            Block::Paragraph(format!("{how} {}", first(named.len()))),
            Block::Gallery(maps),
        ]);
    }

    let is_mean = |name: &str| {
        columns
            .iter()
            .find(|record| record.column == name)
            .is_some_and(|record| record.statistic == columns[0].statistic)
    };
    let shown: Vec<usize> = (0..frame.header.len())
        .filter(|&at| at == 0 || is_mean(&frame.header[at]))
        .take(1 + SHOWN_COLUMNS)
        .collect();
    blocks.extend([
        Block::Heading("Values".into()),
        excerpt(frame, &shown, "The first descriptors. "),
    ]);
    let remarks: Vec<Vec<String>> = frame
        .rows
        .iter()
        .zip(frame.column("note").unwrap_or_default())
        .filter(|(_, note)| **note != Cell::Empty)
        .map(|(row, note)| vec![row[0].to_string(), note.to_string()])
        .collect();
    if !remarks.is_empty() {
        let summary = format!("Notes on {}", count(remarks.len(), "compound"));
        blocks.push(Block::Details {
            summary,
            blocks: vec![table(
                &first(remarks.len()),
                &["Compound", "Note"],
                remarks.into_iter().take(LISTED),
            )],
        });
    }
    if frame.column("conformers").is_some() {
        blocks.push(Block::Details {
            summary: "Conformers and their weights".into(),
            blocks: vec![excerpt(conformers, &[0, 2, 3, 4, 5, 6], "")],
        });
    }
    let means = columns.iter().filter(|record| is_mean(&record.column)).take(3 * LISTED);
    let definitions = means.map(|record| {
        vec![
            record.column.clone(),
            record.definition.clone(),
            record.unit.into(),
            record.method.clone(),
        ]
    });
    blocks.extend([
        Block::Heading("Method".into()),
        Block::Paragraph(method(description, recipe)),
        Block::Details {
            summary: "The definition of each descriptor".into(),
            blocks: vec![table(
                "",
                &["Column", "Definition", "Unit", "Convention or level of theory"],
                definitions,
            )],
        },
        Block::Files(files.into()),
    ]);
    let scenes_of_key = (0..scenes.len()).map(|scene| vec![scene]).collect();
    Page {
        title: format!("Descriptors of {compounds}"),
        subtitle: format!("Convention: {}", conditions.convention.name()),
        blocks,
        scenes,
        scenes_of_key,
    }
}

fn method(description: &Description, recipe: &Recipe) -> String {
    let mut sentences = vec![format!("Descriptors were computed with catlens {}.", crate::VERSION)];
    if description.portraits.iter().flatten().any(|portrait| !portrait.is_drawing()) {
        sentences.push("Bonds were assigned from covalent radii, and steric descriptors were integrated analytically over van der Waals spheres.".into());
    }
    sentences.extend(
        recipe
            .settings
            .core
            .iter()
            .map(|core| format!("Atoms were identified by the core {core}.")),
    );
    sentences.push(
        "Where a core matched a molecule in several ways, values were averaged over the matches."
            .into(),
    );
    sentences.extend(
        description
            .notes
            .iter()
            .filter(|note| note.starts_with("The core") || note.contains("onformers"))
            .take(6)
            .cloned(),
    );
    sentences.join(" ")
}

/// Some columns of a table's first rows.
fn excerpt(frame: &Frame, columns: &[usize], caption: &str) -> Block {
    let show = |cell: &Cell| {
        cell.number().filter(|it| it.fract() != 0.0).map_or_else(|| cell.to_string(), figure)
    };
    let header: Vec<&str> = columns.iter().map(|&at| frame.header[at].as_str()).collect();
    let rows = frame
        .rows
        .iter()
        .take(LISTED)
        .map(|row| columns.iter().map(|&at| show(&row[at])).collect());
    table(&format!("{caption}{}", first(frame.rows.len())), &header, rows)
}

/// Says that a list is cut short, if it is.
pub(super) fn first(total: usize) -> String {
    if total > LISTED { format!("The first {LISTED} of {total} are shown.") } else { String::new() }
}
