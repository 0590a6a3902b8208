//! The report of a design: what to run, how far the campaign has come, and how the picks were made.

use std::collections::{HashMap, HashSet};

use catlens_learn::design::Cover;
use catlens_learn::statistics::{pick, spaced};
use catlens_report::{Block, Figure, Guide, Page, Plot, Point, Series, Table, Tone};
use catlens_table::{Entry, TargetKind};

use super::batch::Batch;
use super::campaign::{Campaign, Objective, Standing};
use crate::report::words::{amount, capitalised, count, figure, list, with_unit};
use crate::settings::Goal;

/// The most untried candidates on the map.
const MAPPED: usize = 1_500;
/// One untried candidate is drawn in each square of this side, in standard deviations.
const MAP_CELL: f64 = 0.3;

pub(super) fn answer(batch: &Batch) -> Vec<String> {
    let (campaign, shown) = (batch.campaign, batch.campaign.shown());
    let (run, open) = (campaign.those(Standing::Run).len(), campaign.those(Standing::Open).len());
    let (picks, first) =
        (count(batch.picks.len(), "experiment"), campaign.name(&shown, batch.picks[0]));
    let mut sentences = vec![match batch.cover {
        None => format!("Run the {picks} listed next, of {open} untried; the first is {first}."),
        Some(_) if run == 0 => {
            format!("Run the {picks} listed first, of {open} untried, to cover the space.")
        }
        Some(_) => format!(
            "Run the {picks} listed next, of {open} untried, to cover more of the space: the results are too few or too alike to steer by."
        ),
    }];
    if batch.picks.len() < batch.asked {
        sentences.push(format!("No more are left, though {} were asked for.", batch.asked));
    }
    for objective in &campaign.objectives {
        let Some((at, value)) = objective.best() else { continue };
        let word = match objective.goal {
            Goal::Max => "highest",
            Goal::Min => "lowest",
            Goal::Abs => "largest absolute",
        };
        let (name, unit) = (&objective.response.column, objective.response.kind.unit());
        let unit = if name.contains('%') { "" } else { unit.trim_end_matches(" ee") };
        sentences.push(format!(
            "After {}, the {word} {name} is {}, in {}.",
            count(run, "experiment"),
            amount(value, unit),
            campaign.name(&shown, at),
        ));
        let is_opposite = |at| objective.value(at).is_some_and(|it| -it > value.abs());
        if objective.goal == Goal::Max
            && objective.response.kind != TargetKind::Plain
            && (0..objective.entries.len()).any(is_opposite)
        {
            sentences.push(
                "The other isomer was made more selectively; --goal abs seeks either.".into(),
            );
        }
    }
    let has_failed =
        |at: &usize| campaign.objectives.iter().any(|it| it.entries[*at] == Entry::Failed);
    let tallies = [
        (
            campaign.those(Standing::Run).into_iter().filter(has_failed).count(),
            "Failed, and counted as the worst results",
        ),
        (campaign.those(Standing::Pending).len(), "Chosen already, and designed around"),
        (campaign.those(Standing::Excluded).len(), "Excluded"),
        (campaign.candidates.set_aside.len(), "Left out for lack of descriptors, even if run"),
    ];
    let tallies = tallies.into_iter().filter(|(rows, _)| *rows > 0);
    sentences.extend(tallies.map(|(rows, what)| format!("{what}: {}.", count(rows, "row"))));
    if let Some(costs) = &campaign.costs {
        sentences
            .push(format!("The batch costs {}.", figure(pick(costs, &batch.picks).iter().sum())));
    }
    sentences.push(match campaign.objectives.is_empty() {
        true => "Enter the results in a new column of the sheet, and run this again with --target naming it.".into(),
        false => "Enter the results in the same sheet, and run the same command again.".into(),
    });
    sentences
}

pub(super) fn page(batch: &Batch, answer: &[String], seed: u32) -> Page {
    let campaign = batch.campaign;
    let (open, run) = (campaign.those(Standing::Open), campaign.those(Standing::Run));
    let others = pick(&open, &spaced(open.len(), MAPPED));
    let others = Vec::from_iter(others.into_iter().filter(|at| !batch.picks.contains(at)));
    let groups = [
        ("Untried", others),
        ("Next", batch.picks.clone()),
        ("Run", run),
        ("Pending", campaign.those(Standing::Pending)),
    ];
    // Picks and results come first, so that the page has room for their molecules.
    let drawn =
        Drawn::new(campaign, [1, 2, 3, 0].iter().flat_map(|&it| groups[it].1.clone()).collect());

    let badge = if batch.cover.is_some() { "Covering the space" } else { "Optimising" };
    let mut blocks = vec![
        Block::Answer { badge: badge.into(), tone: Tone::Neutral, sentences: answer.to_vec() },
        Block::Heading("What to run".into()),
        Block::Table(picks_table(batch)),
    ];
    let mut figures =
        Vec::from_iter((0..campaign.objectives.len()).filter_map(|it| drawn.progress(batch, it)));
    figures.extend(drawn.front(batch));
    figures.push(drawn.map(&groups));
    blocks.push(Block::Heading("The campaign so far".into()));
    blocks.extend(figures.chunks(2).map(|pair| Block::Figures(pair.to_vec())));
    if !campaign.candidates.notes.is_empty() {
        blocks.push(Block::Heading("How the table was read".into()));
        blocks.push(Block::List(campaign.candidates.notes.clone()));
    }
    blocks.push(Block::Heading("Method".into()));
    blocks.push(Block::Paragraph(method(batch, seed)));
    blocks.push(Block::Files(vec!["next.csv".into(), "summary.json".into()]));

    let rows = pick(&campaign.candidates.rows, &drawn.candidates);
    let (candidates, descriptors) =
        (campaign.space.rows(), campaign.candidates.descriptors.columns());
    Page {
        title: "The next experiments".into(),
        subtitle: format!(
            "{} · {} · {}",
            campaign.table.origin.source,
            count(candidates, "candidate"),
            count(descriptors, "descriptor")
        ),
        blocks,
        ..crate::report::molecules(&campaign.described.pictures(&campaign.table, &rows))
    }
}

fn picks_table(Batch { campaign, picks, forecasts, reasons, .. }: &Batch) -> Table {
    let shown = campaign.shown();
    let forecast = || {
        campaign.objectives.iter().zip(forecasts).filter_map(|(of, it)| Some((of, it.as_ref()?)))
    };
    let row = |(number, &at): (usize, &usize)| {
        let mut cells = vec![(number + 1).to_string(), campaign.line(at).to_string()];
        cells.extend(shown.iter().map(|column| campaign.label(column, at)));
        cells.extend(forecast().map(|(_, it)| {
            let [value, lower, upper] = it[number].map(figure);
            format!("{value} ({lower} to {upper})")
        }));
        cells.push(capitalised(&reasons[number]));
        cells
    };
    let mut header = vec!["Pick".to_owned(), "Row".into()];
    header.extend(shown.iter().map(|column| column.name.clone()));
    header.extend(forecast().map(|(objective, _)| format!("Predicted {}", axis(objective))));
    header.push("Why".into());
    let caption = match forecast().count() {
        0 => "The picks, with their rows in the sheet.",
        _ => {
            "The picks, with their rows in the sheet. The 90 % intervals are the model's own, and hold if the reaction works."
        }
    };
    Table {
        caption: caption.into(),
        header,
        rows: picks.iter().enumerate().map(row).collect(),
        highlight: None,
    }
}

/// The candidates that appear as points; a point's key is its place among them.
struct Drawn {
    candidates: Vec<usize>,
    names: HashMap<usize, (usize, String)>,
    places: Vec<[f64; 2]>,
}

impl Drawn {
    fn new(campaign: &Campaign, candidates: Vec<usize>) -> Self {
        let shown = campaign.shown();
        let names =
            candidates.iter().enumerate().map(|(key, &at)| (at, (key, campaign.name(&shown, at))));
        Self { names: names.collect(), places: campaign.space.map(&candidates), candidates }
    }

    fn series(&self, name: &str, points: impl IntoIterator<Item = (usize, [f64; 2])>) -> Series {
        let point = |(at, [x, y]): (usize, [f64; 2])| {
            let (key, label) = self.names[&at].clone();
            Point { x, y, key, label, named: false }
        };
        let points = Vec::from_iter(points.into_iter().map(point));
        Series { name: if points.is_empty() { String::new() } else { name.into() }, points }
    }

    /// In the colours that they have on the map, whose first is that of the untried.
    fn results_and_forecasts(
        &self,
        measured: impl IntoIterator<Item = (usize, [f64; 2])>,
        next: impl IntoIterator<Item = (usize, [f64; 2])>,
    ) -> Vec<Series> {
        vec![
            self.series("", []),
            self.series("Next, predicted", next),
            self.series("Measured", measured),
        ]
    }

    fn map(&self, groups: &[(&str, Vec<usize>)]) -> Figure {
        let placed = |&at: &usize| (at, self.places[self.names[&at].0]);
        let mut placed =
            Vec::from_iter(groups.iter().map(|(_, rows)| Vec::from_iter(rows.iter().map(placed))));
        // A crowd of untried rows would hide the few that matter.
        let mut occupied = HashSet::new();
        placed[0]
            .retain(|(_, place)| occupied.insert(place.map(|it| (it / MAP_CELL).round() as i64)));
        let series = groups.iter().zip(placed).map(|((name, _), points)| self.series(name, points));
        Figure {
            name: "space".into(),
            caption: "The candidates on the first two principal axes of the component with the most levels, shifted a little by the others. Of untried candidates close together, one is shown.".into(),
            x_label: "PC1".into(),
            y_label: "PC2".into(),
            plot: scatter(series.collect(), Vec::new()),
        }
    }

    /// The results from worst to best, and then the forecasts.
    fn progress(&self, batch: &Batch, number: usize) -> Option<Figure> {
        let objective = &batch.campaign.objectives[number];
        let mut results = Vec::from_iter(
            (0..objective.entries.len()).filter_map(|at| Some((at, objective.value(at)?))),
        );
        results.sort_by(|a, b| (objective.sign() * a.1).total_cmp(&(objective.sign() * b.1)));
        let best = Guide::Horizontal { at: results.last()?.1, label: "best so far".into() };
        let forecasts = batch.picks.iter().zip(batch.forecasts[number].iter().flatten());
        let measured = results.iter().zip(1..).map(|(&(at, y), x)| (at, [f64::from(x), y]));
        let next = forecasts.zip(results.len() + 1..).map(|((&at, it), x)| (at, [x as f64, it[0]]));
        Some(Figure {
            name: format!("progress_{}", number + 1),
            caption: format!(
                "The results for {} so far, from worst to best, and then the predictions for the picks in their order.",
                objective.response.column
            ),
            x_label: "Rank of result, then order of pick".into(),
            y_label: axis(objective),
            plot: scatter(self.results_and_forecasts(measured, next), vec![best]),
        })
    }

    fn front(&self, batch: &Batch) -> Option<Figure> {
        let [a, b, ..] = batch.campaign.objectives.as_slice() else { return None };
        batch.front.first()?;
        let both = (0..a.entries.len()).filter_map(|at| Some((at, [a.value(at)?, b.value(at)?])));
        let (front, beaten): (Vec<_>, Vec<_>) = both.partition(|(at, _)| batch.front.contains(at));
        let forecasts =
            batch.forecasts[0].iter().flatten().zip(batch.forecasts[1].iter().flatten());
        let next = batch.picks.iter().zip(forecasts).map(|(&at, (x, y))| (at, [x[0], y[0]]));
        let mut series = self.results_and_forecasts(beaten, next);
        series.push(self.series("Pareto front", front));
        Some(Figure {
            name: "pareto_front".into(),
            caption: "The Pareto front: the results that no other beats in one target without losing in another.".into(),
            x_label: axis(a),
            y_label: axis(b),
            plot: scatter(series, Vec::new()),
        })
    }
}

fn scatter(series: Vec<Series>, guides: Vec<Guide>) -> Plot {
    Plot::Scatter { series, guides, notes: Vec::new() }
}

fn axis(Objective { response, goal, .. }: &Objective) -> String {
    let name =
        if *goal == Goal::Abs { format!("|{}|", response.column) } else { response.column.clone() };
    with_unit(&name, response.kind.unit())
}

fn method(Batch { campaign, cover, .. }: &Batch, seed: u32) -> String {
    let levels = Vec::from_iter(campaign.space.levels().iter().map(usize::to_string));
    let choice = match cover {
        Some(Cover::Clustering) => {
            "The picks lie nearest to the centres of k-means clusters, with the rows already taken as fixed centres."
        }
        Some(Cover::DOptimal) => {
            "The picks, with the rows already taken, are D-optimal by exchange for a plane through the leading principal components."
        }
        Some(Cover::KennardStone) => {
            "Each pick lies farthest from the rows before it (Kennard and Stone)."
        }
        None => {
            "A Gaussian process with a Matérn 5/2 kernel for each component was fitted to the squared ranks of the results, failures lowest. Each pick has the greatest expected improvement, given the picks before it. Predictions come from a second such process, fitted to the values."
        }
    };
    let several = (cover.is_none() && campaign.objectives.len() > 1).then_some("The targets' ranks were combined by Chebyshev's scalarisation, with other weights for each pick.");
    let costs =
        campaign.costs.as_ref().map(|_| "Each candidate's gain was weighed against its cost.");
    let opening = format!(
        "Experiments were chosen with catlens {} (seed {seed}). The descriptors form {} of {} levels; each was placed on its principal axes and given the same total variance.",
        crate::VERSION,
        count(levels.len(), "component"),
        list(&levels, "and"),
    );
    [opening.as_str(), choice].into_iter().chain(several).chain(costs).collect::<Vec<_>>().join(" ")
}
