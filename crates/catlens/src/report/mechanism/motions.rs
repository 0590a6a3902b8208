//! The event-aligned curves, and when each coordinate starts to move.

use catlens_mechanism::{Motions, Onset, Timing};
use catlens_report::{Block, Curve, Estimate, Figure, Guide, Panel, Plot};

use super::{TimeUnit, name, plot, time};
use crate::mechanism::Findings;
use crate::report::words::count;

/// How many coordinates the stacked curves show, and how many the plot of onsets.
const PANELS: usize = 7;
const ROWS: usize = 20;

pub(super) fn blocks(findings: &Findings) -> Vec<Block> {
    let Some(motions) = &findings.motions else { return Vec::new() };
    let (moving, all) = (motions.sequence().len(), count(motions.motions.len(), "coordinate"));
    let text = if are_too_few(motions) {
        "An onset needs six runs, each with six frames before its event, so none is given.".into()
    } else {
        format!(
            "Shown to move with the event: {moving} of {all}. Onsets come from the {} that span {} to {}, \
             whose first third before the event is the baseline. The frames are {} apart. An order in time is not a cause.",
            count(motions.runs_in_window, "run"),
            time(motions.window[0]),
            time(motions.window[1]),
            time(findings.runs.run(0).frame_time),
        )
    };
    let figures = [stacked(findings, motions)].into_iter().chain(onsets(findings, motions));
    vec![Block::Paragraph(text), Block::Figures(figures.collect())]
}

pub(super) fn are_too_few(motions: &Motions) -> bool {
    motions.motions.iter().all(|motion| motion.onset == Onset::TooFewRuns)
}

/// The features that tell the story, the earliest first: the bonds that change, then the most
/// important others, of which those that are shown to move come first.
pub(super) fn headline(findings: &Findings, most: usize) -> Vec<(usize, Option<Timing>)> {
    let (runs, Some(motions)) = (&findings.runs, &findings.motions) else { return Vec::new() };
    let ranked =
        findings.separation.iter().flat_map(|it| &it.consensus.ranking).map(|it| it.column);
    let order: indexmap::IndexSet<usize> =
        runs.changing_bonds().chain(ranked).chain(0..motions.motions.len()).collect();
    let timed = |feature: usize| match motions.motions[feature].onset {
        Onset::Shown(timing) => (feature, Some(timing)),
        _ => (feature, None),
    };
    let mut shown = Vec::from_iter(order.into_iter().map(timed));
    shown.sort_by_key(|(_, timing)| timing.is_none());
    shown.truncate(most);
    let start = |timing: &Option<Timing>| timing.map_or(f64::INFINITY, |it| it.onset.value);
    shown.sort_by(|(_, a), (_, b)| start(a).total_cmp(&start(b)));
    shown
}

/// `−82 fs`, or `−90 fs or earlier`.
pub(super) fn onset(timing: &Timing, unit: TimeUnit) -> String {
    let number = unit.number(timing.onset.value);
    let sign = if timing.onset.value > 0.0 && number != "0" { "+" } else { "" };
    format!(
        "{sign}{number} {}{}",
        unit.symbol,
        if timing.may_be_earlier { " or earlier" } else { "" }
    )
}

pub(super) fn unit(motions: &Motions) -> TimeUnit {
    TimeUnit::up_to(motions.times.iter().fold(0.0, |longest, time| time.abs().max(longest)))
}

pub(super) fn curve(name: String, curve: &catlens_mechanism::Curve, motions: &Motions) -> Curve {
    let unit = unit(motions);
    Curve {
        name,
        points: motions
            .times
            .iter()
            .zip(&curve.mean)
            .map(|(&time, &mean)| [unit.of(time), mean])
            .collect(),
        band: curve.lower.iter().zip(&curve.upper).map(|(&low, &high)| [low, high]).collect(),
        ..Curve::default()
    }
}

fn in_unit(time: &catlens_mechanism::Estimate, unit: TimeUnit) -> Estimate {
    let [low, high] = time.interval.unwrap_or([f64::NAN; 2]).map(|end| unit.of(end));
    Estimate { value: unit.of(time.value), low, high }
}

fn stacked(findings: &Findings, motions: &Motions) -> Figure {
    let (runs, unit) = (&findings.runs, unit(motions));
    let panel = |(feature, timing): (usize, Option<Timing>)| Panel {
        curve: curve(name(runs, feature), &motions.motions[feature].curve, motions),
        unit: runs.ensemble.features()[feature].unit.into(),
        onset: timing.map(|timing| in_unit(&timing.onset, unit)),
        note: timing.map_or(String::new(), |timing| onset(&timing, unit)),
    };
    plot(
        "motions",
        format!(
            "The bonds that change and the most important coordinates, in the order of their onsets. Each is the mean \
             of up to {}. A band is its 95 % interval, and a marker is where a tenth of the change is made.",
            count(runs.analysed.len(), "run")
        ),
        [&format!("Time from the event ({})", unit.symbol), ""],
        Plot::StackedCurves {
            panels: headline(findings, PANELS).into_iter().map(panel).collect(),
            event: "event".into(),
        },
    )
}

fn onsets(findings: &Findings, motions: &Motions) -> Option<Figure> {
    let unit = unit(motions);
    let row = |(feature, timing): (usize, Option<Timing>)| {
        let (timing, name) = (timing?, name(&findings.runs, feature));
        let mut onset = in_unit(&timing.onset, unit);
        if timing.may_be_earlier {
            onset.low = f64::NEG_INFINITY;
        }
        Some((name, vec![onset, in_unit(&timing.half_way, unit)]))
    };
    let rows = Vec::from_iter(headline(findings, ROWS).into_iter().filter_map(row));
    (!rows.is_empty()).then(|| {
        plot(
            "onsets",
            "When each motion starts and when it is half done, with 95 % intervals over runs. An arrow means that it may \
             have begun before these runs can show.",
            [&format!("Time from the event ({})", unit.symbol), ""],
            Plot::Intervals {
                rows,
                kinds: vec!["onset".into(), "half-way".into()],
                guides: vec![Guide::Vertical { at: 0.0, label: "event".into() }],
            },
        )
    })
}
