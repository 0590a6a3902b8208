//! The report of `compute`.

use catlens_chem::stacking::Arrangement;
use catlens_engines::Program;
use catlens_report::{Block, Curve, CurveStyle, Estimate, Figure, Page, Plot, Tone};
use catlens_table::Cell;

use super::descriptions::first;
use super::words::{count, figure, list};
use super::{LISTED, table};
use crate::Frame;
use crate::compute::{Plan, Standing, Tally};
use crate::settings::{Effort, Task};

/// So many curves differ in colour; further scans are drawn faintly behind them.
const COLOURED: usize = 7;
/// How many arenes the figure of Eπ names.
const RANKED: usize = 25;

/// The outcome in plain sentences.
pub(crate) fn answer(tally: &Tally, plan: &Plan) -> Vec<String> {
    let (done, total) = (tally.count(Standing::Done), tally.total());
    let mut sentences = vec![match (done == total, total) {
        (true, 1) => "The structure is done.".to_owned(),
        (true, 2) => "Both structures are done.".to_owned(),
        (true, _) => format!("All {total} structures are done."),
        (false, _) => {
            let others =
                [Standing::Running, Standing::Waiting, Standing::Flagged, Standing::Failed];
            let others = others
                .iter()
                .filter(|&&it| tally.count(it) > 0)
                .map(|&it| format!("{} {}", tally.count(it), it.name()));
            let counts = Vec::from_iter([format!("{done} done")].into_iter().chain(others));
            format!("Of {}: {}.", count(total, "structure"), list(&counts, "and"))
        }
    }];
    let mut say = |applies: bool, sentence: String| sentences.extend(applies.then_some(sentence));
    say(
        done > 0 && plan.has(Task::Conformers),
        format!(
            "There are {} within {} kcal/mol of the lowest.",
            count(tally.geometries, "conformer"),
            plan.window.0
        )
        .replace("are 1 ", "is 1 "),
    );
    say(
        tally.with_contacts > 0,
        format!(
            "{} gained a contact to the metal, which is no change of bonds; results.csv names each.",
            count(tally.with_contacts, "structure")
        ),
    );
    let barriers = numbers(&tally.results, "barrier_kcal_mol");
    let known = || barriers.iter().copied().filter(|barrier| !barrier.is_nan());
    let [least, most] =
        [known().reduce(f64::min), known().reduce(f64::max)].map(|it| it.map(figure));
    if let Some((least, most)) = least.zip(most) {
        let range = if least == most {
            format!("a barrier of {least}")
        } else {
            format!("barriers from {least} to {most}")
        };
        say(
            true,
            format!(
                "Scanning suggests {range} kcal/mol. The top of a scan is an estimate, not a located transition state."
            ),
        );
    }
    let flat = barriers.len() - known().count();
    say(
        flat > 0,
        format!("{} passed no maximum; scan further, or another coordinate.", count(flat, "scan")),
    );
    if plan.settings.jobs.status {
        return sentences;
    }
    if let Some((template, _)) = plan.template.as_ref().filter(|_| done > 0) {
        let program = template.dialect.name();
        say(
            true,
            format!(
                "The inputs for {program} are in {}/; `catlens describe` reads their outputs.",
                program.to_lowercase()
            ),
        );
    }
    say(
        tally.retried > 0,
        format!("{} needed a retry; status.csv says which.", count(tally.retried, "job")),
    );
    say(
        !tally.faults.is_empty(),
        "What failed or was flagged is not passed on; its logs and geometries are in failed/."
            .into(),
    );
    say(
        tally.faults.contains(&Standing::Failed),
        "The same command tries the failed jobs again.".into(),
    );
    say(
        plan.runs_xtb(),
        match tally.jobs_run {
            0 => "No job had to be run again.".into(),
            jobs => format!(
                "{} ran now. With any earlier ones, they took {}.",
                count(jobs, "job"),
                duration(tally.seconds)
            ),
        },
    );
    sentences
}

pub(crate) fn page(tally: &Tally, plan: &Plan, answer: &[String]) -> Page {
    let (badge, tone) = match tally.failures.len() {
        0 if tally.count(Standing::Done) < tally.total() => ("Not finished".into(), Tone::Neutral),
        0 => ("All done".into(), Tone::Good),
        failed if tally.count(Standing::Done) == 0 => (count(failed, "failure"), Tone::Bad),
        failed => (count(failed, "failure"), Tone::Caution),
    };
    let sentences = answer.iter().chain(tally.notes.iter().take(LISTED)).cloned().collect();
    let mut blocks = vec![Block::Answer { badge, tone, sentences }];
    if !tally.failures.is_empty() {
        let rows =
            tally.failures.iter().take(LISTED).map(|it| vec![it.name.clone(), it.cause.clone()]);
        blocks.extend([
            Block::Heading("What failed".into()),
            table(&first(tally.failures.len()), &["Structure", "Cause"], rows),
        ]);
    }
    if !tally.scenes.is_empty() {
        let figures = Vec::from_iter(
            [conformers(tally, plan), scans(tally, plan), stacking(tally, plan)]
                .into_iter()
                .flatten(),
        );
        blocks.push(Block::Heading("Results".into()));
        blocks.extend((!figures.is_empty()).then_some(Block::Figures(figures)));
        blocks.extend([
            results(&tally.results),
            Block::Heading("Structures".into()),
            Block::Viewer((0..tally.scenes.len()).collect()),
        ]);
    }
    let files = ["status.csv", "results.csv"]
        .into_iter()
        .chain((!tally.profiles.is_empty()).then_some("scans.csv"));
    blocks.extend([
        Block::Heading("Method".into()),
        Block::Paragraph(method(tally, plan)),
        Block::Files(files.chain(["summary.json"]).map(Into::into).collect()),
    ]);
    let solvent =
        plan.settings.solvent.map_or("the gas phase".into(), |solvent| solvent.to_string());
    Page {
        title: format!("Calculations on {}", count(tally.total(), "structure")),
        subtitle: if !plan.runs_xtb() {
            String::new()
        } else {
            format!("{} in {solvent}", plan.hamiltonian())
        },
        blocks,
        scenes: tally.scenes.clone(),
        scenes_of_key: Vec::new(),
    }
}

fn results(frame: &Frame) -> Block {
    let heading = |column: &String| {
        let words = column.replace("_kcal_mol", " (kcal/mol)").replace("_hartree", " (hartree)");
        super::words::capitalised(&words.replace("pi_", "π ").replace('_', " "))
    };
    let show = |(column, cell): (&String, &Cell)| match cell.number() {
        Some(energy) if column.ends_with("hartree") => format!("{energy:.5}").replace('-', "−"),
        Some(number) if number.fract() != 0.0 => super::words::fixed(number),
        _ => cell.to_string(),
    };
    // A charge and spin that all share would only take room.
    let is_shown = |&at: &usize| {
        at == 0 || at > 2 || frame.rows.iter().any(|row| row[at] != frame.rows[0][at])
    };
    let shown = Vec::from_iter((0..frame.header.len()).filter(is_shown));
    let header = Vec::from_iter(shown.iter().map(|&at| heading(&frame.header[at])));
    let rows = frame
        .rows
        .iter()
        .take(LISTED)
        .map(|row| shown.iter().map(|&at| show((&frame.header[at], &row[at]))).collect());
    table(&first(frame.rows.len()), &Vec::from_iter(header.iter().map(String::as_str)), rows)
}

fn conformers(tally: &Tally, plan: &Plan) -> Option<Figure> {
    let ladder = |(name, energies): &(String, Vec<f64>)| {
        (
            name.clone(),
            Vec::from_iter((1..).zip(energies).map(|(rank, &energy)| [f64::from(rank), energy])),
        )
    };
    plan.has(Task::Conformers).then(|| Figure {
        name: "conformers".into(),
        caption: "Each structure's conformers, in order of their electronic energy.".into(),
        x_label: "Conformer".into(),
        y_label: "Energy above the lowest (kcal/mol)".into(),
        plot: curves(tally.ladders.iter().map(ladder)),
    })
}

fn scans(tally: &Tally, plan: &Plan) -> Option<Figure> {
    let atoms = &plan.settings.scan.as_ref().filter(|_| !tally.profiles.is_empty())?.from.atoms;
    let (kind, unit) = [("Distance", "Å"), ("Angle", "°"), ("Torsion", "°")][atoms.len() - 2];
    let rising = |(name, mut points): (String, Vec<[f64; 2]>)| {
        points.sort_by(|a, b| a[0].total_cmp(&b[0]));
        (name, points)
    };
    Some(Figure {
        name: "scans".into(),
        caption: "The relaxed scans. At each point, all other coordinates are optimised.".into(),
        x_label: format!("{kind} {} ({unit})", atoms.join("–")),
        y_label: "Relative energy (kcal/mol)".into(),
        plot: curves(tally.profiles.iter().cloned().map(rising)),
    })
}

fn curves(mut lines: impl Iterator<Item = (String, Vec<[f64; 2]>)>) -> Plot {
    let curve =
        |(name, points)| Curve { name, points, band: Vec::new(), style: CurveStyle::Marked };
    let curves = lines.by_ref().take(COLOURED).map(curve).collect();
    Plot::Curves {
        curves,
        background: lines.map(|(_, points)| points).collect(),
        guides: Vec::new(),
    }
}

fn stacking(tally: &Tally, plan: &Plan) -> Option<Figure> {
    let energies =
        Arrangement::ALL.map(|it| numbers(&tally.results, &format!("Epi_{}_kcal_mol", it.name())));
    let bare = |value| Estimate { value, low: f64::NAN, high: f64::NAN };
    let row = |at: usize| {
        (tally.results.rows[at][0].to_string(), energies.iter().map(|it| bare(it[at])).collect())
    };
    let mut order = Vec::from_iter(0..energies[0].len());
    order.sort_by(|&a, &b| energies[0][a].total_cmp(&energies[0][b]));
    order.truncate(RANKED);
    plan.has(Task::Pi).then(|| Figure {
        name: "pi".into(),
        caption: "How strongly the probe binds, the best sandwich first: face to face (sandwich), with its C–H on the arene's face (face), and with the arene's C–H on its own (edge).".into(),
        x_label: "Eπ (kcal/mol)".into(),
        plot: Plot::Intervals {
            rows: order.into_iter().map(row).collect(),
            kinds: Arrangement::ALL.map(|it| it.name().into()).into(),
            guides: Vec::new(),
        },
        ..Figure::default()
    })
}

fn method(tally: &Tally, plan: &Plan) -> String {
    let settings = plan.settings;
    let program = |program: Program| {
        format!("{program} {}", tally.versions.get(&program).map_or("", String::as_str))
    };
    let solvent = settings
        .solvent
        .map_or("in the gas phase".into(), |it| format!("with the ALPB model of {it}"));
    let level =
        format!("with {} {solvent} ({})", plan.hamiltonian(), program(Program::Xtb).trim_end());
    let effort = match settings.effort.unwrap_or_default() {
        Effort::Quickest => ", --mquick",
        Effort::Quick => ", --quick",
        Effort::Full => "",
    };
    let held = Vec::from_iter(settings.constrain.iter().map(ToString::to_string));
    let sentences = [
        (plan.has(Task::Optimise), format!("Geometries were optimised {level}, and rejected if a bond broke or one formed between non-metals.")),
        (plan.has(Task::Properties) && !plan.has(Task::Optimise), format!("Single points were computed {level}.")),
        (!held.is_empty(), format!("These coordinates were held: {}.", held.join(", "))),
        (settings.transition_state.is_some(), "The distances between the labelled atoms of the core were held at those of a template transition state.".into()),
        (
            plan.has(Task::Conformers),
            format!(
                "Conformers were sought by metadynamics with {} ({}{effort}). The lowest were optimised again, and those within {} kcal/mol kept, without duplicates and stereoisomers.",
                plan.search_hamiltonian(),
                program(Program::Crest).trim_end(),
                plan.window.0
            ),
        ),
        (plan.has(Task::Frequencies), format!("Harmonic frequencies confirmed each minimum, and gave free energies at {:.2} K.", plan.temperature.0)),
        (plan.has(Task::Ligand), "Free ligands were taken at their geometry in the complex.".into()),
        (plan.has(Task::Scan), "Barriers were estimated from the highest maximum of a relaxed scan.".into()),
        (
            plan.has(Task::Pi),
            format!(
                "Eπ and Dπ are the interaction energy and the distance between ring centres at the minimum of a rigid scan with {}, Boltzmann-averaged over orientations at {:.2} K.",
                if settings.probe.is_some() { "the probe" } else { "benzene" },
                plan.temperature.0
            ),
        ),
        (true, format!("The work was set up with catlens {}.", crate::VERSION)),
    ];
    Vec::from_iter(
        sentences.into_iter().filter_map(|(applies, sentence)| applies.then_some(sentence)),
    )
    .join(" ")
}

/// A column's values, with NaN for blanks; none if there is no such column.
fn numbers(frame: &Frame, column: &str) -> Vec<f64> {
    frame
        .column(column)
        .unwrap_or_default()
        .iter()
        .map(|cell| cell.number().unwrap_or(f64::NAN))
        .collect()
}

fn duration(seconds: f64) -> String {
    match seconds {
        ..120.0 => format!("{} s", figure(seconds)),
        ..7200.0 => format!("{} min", figure(seconds / 60.0)),
        _ => format!("{} h", figure(seconds / 3600.0)),
    }
}
