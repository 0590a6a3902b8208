//! The report of `mechanism`, in the order of the story: what happens, in what order, along which
//! coordinates, what is coupled, and what comes out.

mod answer;
mod coordinate;
mod coupling;
mod method;
mod motions;
mod reaction;
mod scenes;
mod thresholds;

use catlens_mechanism::{Bond, Estimate, Kind};
use catlens_report::{Block, Figure, Page, Plot};

pub(crate) use answer::answer;
pub(super) use reaction::survival;

use super::words::{count, figure, list, thousands};
use crate::mechanism::{Findings, Runs};

/// The report, linked to its `files`.
pub(crate) fn page(
    findings: &Findings,
    answer: &[String],
    notes: &[String],
    files: Vec<String>,
) -> Page {
    let (runs, (badge, tone)) = (&findings.runs, answer::badge(findings));
    let failures =
        runs.log.failures.iter().map(|it| format!("{} is set aside: {}.", it.name, it.cause));
    let notes = Vec::from_iter(failures.chain(notes.iter().cloned()));
    let blocks = [
        vec![Block::Answer { badge, tone, sentences: answer.to_vec() }],
        section("What happens", reaction::blocks(findings)),
        section("The sequence of motions", motions::blocks(findings)),
        section("Energy and lifetime", reaction::energetics(findings)),
        section("The reaction coordinate", coordinate::blocks(findings)),
        section("The states in numbers", thresholds::blocks(findings)),
        section("Slow motions", coordinate::slow_motions(findings)),
        section("Which motion predicts which", coupling::blocks(findings)),
        section("The product", scenes::products(findings)),
        section("Notes", Vec::from_iter((!notes.is_empty()).then_some(Block::List(notes)))),
        section("Method", method::blocks(findings)),
        vec![Block::Files([files, vec!["summary.json".into()]].concat())],
    ];
    let frames = runs.all.iter().map(|run| run.frames).sum::<usize>();
    Page {
        title: match runs.pathway().map(|pathway| bonds(runs, &pathway.formed)) {
            Some(formed) if !formed.is_empty() => format!("How {formed} forms"),
            _ => "Motions in the runs".into(),
        },
        subtitle: format!(
            "{}, {} frames · catlens {}",
            count(runs.all.len(), "run"),
            thousands(frames as f64),
            crate::VERSION
        ),
        blocks: blocks.concat(),
        scenes: scenes::all(findings),
        ..Page::default()
    }
}

/// Blocks under a heading, if there are any.
pub(super) fn section(heading: &str, blocks: Vec<Block>) -> Vec<Block> {
    (!blocks.is_empty()).then(|| Block::Heading(heading.into())).into_iter().chain(blocks).collect()
}

pub(super) fn plot(
    name: &str,
    caption: impl Into<String>,
    [x_label, y_label]: [&str; 2],
    plot: Plot,
) -> Figure {
    Figure {
        name: name.into(),
        caption: caption.into(),
        x_label: x_label.into(),
        y_label: y_label.into(),
        plot,
    }
}

fn folded(summary: &str, blocks: Vec<Block>) -> Block {
    Block::Details { summary: summary.into(), blocks }
}

/// A feature's name, with dashes between its sites. A table's column keeps its own.
fn name(runs: &Runs, feature: usize) -> String {
    let coordinate = &runs.coordinates[runs.ensemble.features()[feature].coordinate];
    match coordinate.kind {
        Kind::Column | Kind::Cartesian(_) => runs.feature(feature).into(),
        _ => runs.feature(feature).replace('-', "–"),
    }
}

fn names(runs: &Runs, features: &[usize]) -> String {
    list(&Vec::from_iter(features.iter().map(|&feature| name(runs, feature))), "and")
}

/// A value of a feature, with its unit.
fn quantity(runs: &Runs, feature: usize, value: f64) -> String {
    match runs.ensemble.features()[feature].unit {
        unit @ ("" | "°") => format!("{}{unit}", figure(value)),
        unit => format!("{} {unit}", figure(value)),
    }
}

/// `Cu1–C2 and Cu1–N3`.
fn bonds(runs: &Runs, bonds: &[Bond]) -> String {
    let named = runs.atoms.iter().flat_map(|atoms| {
        bonds.iter().map(|bond| format!("{}–{}", atoms.name(bond.0), atoms.name(bond.1)))
    });
    list(&named.collect::<Vec<_>>(), "and")
}

/// A unit in which times up to some length read well.
#[derive(Clone, Copy)]
struct TimeUnit {
    symbol: &'static str,
    femtoseconds: f64,
}

impl TimeUnit {
    fn up_to(longest: f64) -> Self {
        let (symbol, femtoseconds) = match longest.abs() {
            2e6.. => ("ns", 1e6),
            2e3.. => ("ps", 1e3),
            _ => ("fs", 1.0),
        };
        Self { symbol, femtoseconds }
    }

    fn of(self, time: f64) -> f64 {
        time / self.femtoseconds
    }

    /// The number alone.
    fn number(self, time: f64) -> String {
        if self.symbol == "fs" { whole(time) } else { figure(self.of(time)) }
    }
}

pub(super) fn time(time: f64) -> String {
    let unit = TimeUnit::up_to(time);
    let number = if time.abs() < 10.0 {
        ((time * 100.0).round() / 100.0).to_string().replace('-', "−")
    } else {
        unit.number(time)
    };
    format!("{number} {}", unit.symbol)
}

pub(super) fn whole(value: f64) -> String {
    format!("{}", value.round() + 0.0).replace('-', "−")
}

/// `−146 kJ/mol (−148 to −145)`.
pub(super) fn with_interval(
    estimate: &Estimate,
    unit: &str,
    number: impl Fn(f64) -> String,
) -> String {
    let interval =
        estimate.interval.map(|[low, high]| format!("({} to {})", number(low), number(high)));
    let parts = [number(estimate.value), unit.into(), interval.unwrap_or_default()];
    parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(" ")
}
