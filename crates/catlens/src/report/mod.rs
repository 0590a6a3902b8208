//! Composing reports: the answer, then the evidence, then the method.

mod answer;
pub(crate) mod building;
mod classes;
pub(crate) mod computation;
mod controls;
pub(crate) mod descriptions;
mod descriptors;
mod equation;
pub(crate) mod explanation;
pub(crate) mod mechanism;
mod method;
pub(crate) mod sampling;
pub(crate) mod screening;
mod training;
mod trust;
pub(crate) mod words;

use std::collections::HashMap;

use catlens_chem::Element;
use catlens_chem::steric::Radii;
use catlens_learn::Groups;
use catlens_report::{Ball, Block, Figure, Guide, Page, Plot, Point, Series, Table, Tone};

pub(crate) use answer::{answer, cautions};

use crate::describe::joined::Picture;
use crate::fit::Sample;
use crate::{Fit, FitResult, Frame, Verdict};
use words::{count, figure, fixed};

/// How many of the worst points a parity plot names.
const NAMED_POINTS: usize = 3;
/// How many rows or columns a list in the report names; the CSV tables have them all.
const LISTED: usize = 60;

/// How many molecules a page holds; each adds about 2 kB.
const MOST_SCENES: usize = 2_000;

/// The report of one fit, linked to its `tables`.
pub(crate) fn page(fit: &Fit, tables: &[(&str, Frame)]) -> Page {
    let Fit { summary, analysis, .. } = fit;
    let tone = match summary.verdict {
        _ if summary.validation.is_empty() => Tone::Neutral,
        Verdict::Predictive if !summary.fails_test() => Tone::Good,
        Verdict::Predictive | Verdict::Weak => Tone::Caution,
        Verdict::None => Tone::Bad,
    };
    let badge = format!("Verdict: {}", summary.verdict_in_words());
    let files = tables.iter().map(|(name, _)| format!("{name}.csv")).chain(["summary.json".into()]);
    let blocks = [
        vec![Block::Answer { badge, tone, sentences: summary.answer.clone() }],
        match &summary.classes {
            Some(both) => classes::sections(fit, both),
            None => {
                [equation::section(fit), trust::section(fit), trust::test_section(fit)].concat()
            }
        },
        training::section(fit),
        controls::section(summary),
        descriptors::section(fit),
        reading(fit),
        vec![Block::Heading("Method".into()), Block::Paragraph(method::paragraph(fit))],
        vec![Block::Files(files.collect())],
    ];
    let level =
        if fit.level == crate::Cell::Empty { String::new() } else { format!(", {}", fit.level) };
    let (rows, descriptors) = (count(summary.rows, "training row"), summary.inputs());
    Page {
        title: format!("Models of {}{level}", summary.target),
        subtitle: format!("{} · {rows} · {descriptors}", analysis.account.source),
        blocks: blocks.concat(),
        ..molecules(&analysis.account.pictures)
    }
}

/// A saved model's verdict in a word or two, and its colour.
fn badge(verdict: Option<Verdict>) -> (String, Tone) {
    let tone = match verdict {
        Some(Verdict::Predictive) => Tone::Good,
        Some(Verdict::Weak) => Tone::Caution,
        Some(Verdict::None) => Tone::Bad,
        None => Tone::Neutral,
    };
    (
        verdict.map_or("Model not validated".into(), |verdict| {
            format!("The model's verdict: {verdict}")
        }),
        tone,
    )
}

/// A page with nothing but the molecules that its points lead to.
pub(crate) fn molecules(pictures: &[Vec<(String, Picture)>]) -> Page {
    let (mut page, mut known) = (Page::default(), HashMap::new());
    for pictures in pictures {
        let scene = |(name, picture): &(String, Picture)| {
            let text = if let Picture::Smiles(text) = picture { text.as_str() } else { "" };
            *known.entry((name.clone(), text.to_owned())).or_insert_with(|| {
                let scene =
                    Some(picture).filter(|_| page.scenes.len() < MOST_SCENES)?.scene(name)?;
                page.scenes.push(scene);
                Some(page.scenes.len() - 1)
            })
        };
        let scenes = pictures.iter().filter_map(scene).collect();
        page.scenes_of_key.push(scenes);
    }
    page
}

/// The page that leads to the report of each level of `by`.
pub(crate) fn overview(result: &FitResult, by: &str, folders: &[String]) -> Page {
    let row = |Fit { level, summary, .. }: &Fit| {
        let rmse = |model: &str| {
            summary
                .models
                .get(model)
                .and_then(|m| m.held_out.as_ref())
                .map_or(f64::NAN, |s| s.errors.rmse)
        };
        let terms = summary.equation.iter().flat_map(|equation| equation.terms.keys().cloned());
        vec![
            level.to_string(),
            summary.rows.to_string(),
            summary.verdict.to_string(),
            summary.predictor.clone(),
            figure(rmse(summary.scored_as())),
            figure(rmse("mean")),
            fixed(summary.equation.as_ref().and_then(|equation| equation.nested_q2)),
            terms.collect::<Vec<_>>().join(", "),
        ]
    };
    let header = [
        by,
        "Rows",
        "Verdict",
        "Predictor",
        "RMSE",
        "RMSE of the mean",
        "Nested Q²",
        "Terms of the equation",
    ];
    let links = result.fits.iter().zip(folders).map(|(fit, folder)| {
        (format!("Report for {}", fit.level), format!("{folder}/report.html"))
    });
    let caption = "Each level was fitted and validated by itself. The verdict is that of its predictor, not of its equation.";
    let mut blocks = vec![
        classes::overview(result, by, caption)
            .unwrap_or_else(|| table(caption, &header, result.fits.iter().map(row))),
        Block::Links(links.collect()),
    ];
    if !result.failures.is_empty() {
        blocks.push(Block::Heading("Not fitted".into()));
        blocks.push(Block::List(
            result.failures.iter().map(|(level, why)| format!("{level}: {why}")).collect(),
        ));
    }
    let first = &result.fits[0];
    Page {
        title: format!("Models of {}, by {by}", first.summary.target),
        subtitle: first.analysis.account.source.clone(),
        blocks,
        ..Page::default()
    }
}

/// What was guessed, and which rows and columns were set aside.
fn reading(Fit { summary, analysis, .. }: &Fit) -> Vec<Block> {
    let mut blocks =
        vec![Block::Heading("How the table was read".into()), Block::List(summary.notes.clone())];
    let excluded: Vec<(&String, &String)> = summary.excluded.iter().collect();
    let by_reason = Groups::by(excluded.iter().map(|(_, reason)| reason));
    let columns = by_reason.members().iter().map(|members| {
        let names: Vec<&str> =
            members.iter().take(LISTED).map(|&at| excluded[at].0.as_str()).collect();
        vec![
            excluded[members[0]].1.clone(),
            names.join(", ") + if members.len() > LISTED { ", …" } else { "" },
        ]
    });
    if !excluded.is_empty() {
        let summary = format!("Not descriptors: {}", count(excluded.len(), "column"));
        blocks.push(Block::Details {
            summary,
            blocks: vec![table("", &["Reason", "Columns"], columns)],
        });
    }
    let set_aside = &analysis.account.set_aside;
    if !set_aside.is_empty() {
        // Rare reasons first: a thousand untested ligands must not hide one misspelt name.
        let reasons = Groups::by(set_aside.iter().map(|(.., reason)| reason));
        let mut reasons: Vec<&Vec<usize>> = reasons.members().iter().collect();
        reasons.sort_by_key(|rows| rows.len());
        let rows = reasons.iter().take(LISTED).map(|rows| {
            let lines: Vec<String> =
                rows.iter().take(8).map(|&row| set_aside[row].1.to_string()).collect();
            let (source, .., reason) = &set_aside[rows[0]];
            let more = if rows.len() > lines.len() { ", …" } else { "" };
            vec![
                reason.clone(),
                rows.len().to_string(),
                format!("{source}, row {}{more}", lines.join(", ")),
            ]
        });
        let blocks_inside =
            vec![table("rows_set_aside.csv lists them all.", &["Reason", "Rows", "Where"], rows)];
        blocks.push(Block::Details {
            summary: format!("Set aside: {}", count(set_aside.len(), "row")),
            blocks: blocks_inside,
        });
    }
    blocks
}

/// An atom as the viewer draws it.
pub(crate) fn ball(element: Element, position: impl Into<[f64; 3]>, label: &str) -> Ball {
    let (symbol, radius) = (element.symbol().into(), Radii::BondiCrc.of(element).unwrap_or(2.0));
    Ball { symbol, position: position.into(), radius, label: label.into(), faded: false }
}

fn table(caption: &str, header: &[&str], rows: impl IntoIterator<Item = Vec<String>>) -> Block {
    let header = header.iter().map(|&name| name.into()).collect();
    Block::Table(Table {
        caption: caption.into(),
        header,
        rows: rows.into_iter().collect(),
        highlight: None,
    })
}

/// One point for each row of a sample. Test rows take keys from `first_key`, after the training rows.
fn series(name: &str, sample: &Sample, x: &[f64], y: &[f64], first_key: usize) -> Series {
    let point = |row: usize| Point {
        x: x[row],
        y: y[row],
        key: first_key + row,
        label: sample.names[row].clone(),
        named: false,
    };
    Series { name: name.into(), points: (0..sample.len()).map(point).collect() }
}

/// Predicted against measured, with the worst points named if they stand out and their names are short.
fn parity(
    name: &str,
    caption: String,
    quantity: &str,
    mut series: Vec<Series>,
    notes: Vec<String>,
) -> Figure {
    let miss = |point: &Point| (point.y - point.x).abs();
    let mut points: Vec<&mut Point> =
        series.iter_mut().flat_map(|series| &mut series.points).collect();
    let typical =
        (points.iter().map(|point| miss(point).powi(2)).sum::<f64>() / points.len() as f64).sqrt();
    points.sort_by(|a, b| miss(b).total_cmp(&miss(a)));
    for point in points.into_iter().take(NAMED_POINTS) {
        point.named = miss(point) > 2.0 * typical && point.label.chars().count() <= 26;
    }
    Figure {
        name: name.into(),
        caption,
        x_label: format!("Measured {quantity}"),
        y_label: format!("Predicted {quantity}"),
        plot: Plot::Scatter { series, guides: vec![Guide::Identity], notes },
    }
}
