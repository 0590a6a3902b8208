//! The report of `explain`.

mod answer;
mod fragments;

use catlens_learn::statistics::{mean, range};
use catlens_report::{Block, Figure, Guide, Page, Plot, Point, Series};

pub(crate) use answer::answer;

use super::words::{count, figure, fixed, model, percent, with_unit};
use super::{LISTED, table};
use crate::explain::summary::{Prediction, Summary};
use crate::explain::{Evidence, Findings};
use crate::{Cell, Explained, Failure};

/// How many bars a figure has at most.
const BARS: usize = 12;

/// The report of one model.
pub(crate) fn page(part: &Explained) -> Page {
    let summary = &part.summary;
    let (badge, tone) = super::badge(summary.verdict);
    let files = part.tables.iter().map(|(name, _)| format!("{name}.csv"));
    let files = files.chain(["summary.json".into()]);
    let notes = (!summary.notes.is_empty()).then(|| Block::List(summary.notes.clone()));
    let (evidence, scenes) = match &part.evidence {
        Evidence::Descriptors(findings) => {
            let (asked, curves) = (predictions(summary, findings), dependence(summary, findings));
            ([asked, importance(summary), held_out(summary), curves].concat(), Vec::new())
        }
        Evidence::Fragments(molecules) => fragments::sections(summary, molecules),
    };
    let blocks = [
        vec![Block::Answer { badge, tone, sentences: summary.answer.clone() }],
        evidence,
        vec![Block::Heading("Method".into()), Block::Paragraph(answer::method(summary))],
        notes.into_iter().chain([Block::Files(files.collect())]).collect(),
    ];
    let level = if part.level == Cell::Empty { String::new() } else { format!(", {}", part.level) };
    Page {
        title: format!("What drives {}{level}", summary.target),
        subtitle: format!(
            "{} · {}",
            model(&summary.predictor),
            count(summary.rows, "training row")
        ),
        blocks: blocks.concat(),
        scenes,
        ..Page::default()
    }
}

/// The page that leads to the report of each level of `by`.
pub(crate) fn overview(parts: &[Explained], by: &str, folders: &[String]) -> Page {
    let row = |Explained { level, summary, .. }: &Explained| {
        let slots =
            summary.fragments.iter().flat_map(|it| &it.slots).map(|(name, it)| (name, it.share));
        let leading = summary.importance.iter().map(|(name, it)| (name, it.share)).chain(slots);
        let leading = leading.take(3).map(|(name, share)| format!("{name} ({})", percent(share)));
        let verdict = summary.verdict.map_or("not validated".into(), |it| it.to_string());
        vec![
            level.to_string(),
            verdict,
            summary.predictor.clone(),
            Vec::from_iter(leading).join(", "),
        ]
    };
    let link = |(part, folder): (&Explained, &String)| {
        (format!("Report for {}", part.level), format!("{folder}/report.html"))
    };
    let caption = "Each level has a model of its own. One whose verdict is none tells little of the chemistry.";
    Page {
        title: format!("What drives {}, by {by}", parts[0].summary.target),
        blocks: vec![
            table(caption, &[by, "Verdict", "Predictor", "Leans most on"], parts.iter().map(row)),
            Block::Links(parts.iter().zip(folders).map(link).collect()),
        ],
        ..Page::default()
    }
}

/// The inputs that could not be explained, if there are any.
pub(crate) fn failures(failures: &[Failure]) -> Option<Block> {
    let rows = failures.iter().take(LISTED).map(|it| vec![it.name.clone(), it.cause.clone()]);
    (!failures.is_empty()).then(|| Block::Details {
        summary: format!("Not explained: {}", count(failures.len(), "input")),
        blocks: vec![table("summary.json lists them all.", &["Name", "Cause"], rows)],
    })
}

fn predictions(summary: &Summary, findings: &Findings) -> Vec<Block> {
    let Some((cases, _)) = &findings.asked else { return Vec::new() };
    let mut blocks = vec![Block::Heading("Why these predictions".into())];
    if cases.names.len() > summary.explained.len() {
        let (shown, all) = (summary.explained.len(), cases.names.len());
        let text = format!("These are the first {shown} rows; contributions.csv has all {all}.");
        blocks.push(Block::Paragraph(text));
    }
    for (at, row) in summary.explained.iter().enumerate() {
        let own = prediction(summary, row, at + 1);
        match at {
            // The answer has already described an only row.
            0 => blocks.extend(own.into_iter().skip(usize::from(summary.explained.len() == 1))),
            _ => blocks.push(Block::Details { summary: row.name.clone(), blocks: own }),
        }
    }
    blocks
}

fn prediction(summary: &Summary, row: &Prediction, number: usize) -> Vec<Block> {
    let axis = format!("Contribution to {}", quantity(summary));
    let mut largest: Vec<(String, f64)> = row.contributions.clone().into_iter().collect();
    if summary.importance.len() > largest.len() {
        let rest = row.sum - summary.baseline - row.contributions.values().sum::<f64>();
        largest.push(("all others".into(), rest));
    }
    let caption =
        format!("What moves {} from the baseline of {}.", row.name, figure(summary.baseline));
    let mut figures = vec![bars(&format!("prediction-{number}"), caption, &axis, largest)];
    if summary.components.len() > 1 {
        let (name, caption) =
            (format!("prediction-{number}-components"), "The same, summed by component.".into());
        figures.push(bars(&name, caption, &axis, row.components.clone()));
    }
    let nearest =
        row.nearest.iter().map(|it| vec![it.name.clone(), figure(it.measured), fixed(it.distance)]);
    vec![
        Block::Paragraph(answer::prediction(summary, row)),
        Block::Figures(figures),
        table(
            "The nearest measured reactions, in the descriptors that the model uses. Two training rows taken at random are about 1.4 apart.",
            &["Reaction", &format!("Measured {}", summary.target), "Distance"],
            nearest,
        ),
    ]
}

fn importance(summary: &Summary) -> Vec<Block> {
    if summary.importance.is_empty() {
        return Vec::new();
    }
    let axis = format!("Mean |contribution| to {}", quantity(summary));
    let sizes = summary.importance.iter().map(|(name, it)| (name.clone(), it.mean_contribution));
    let caption = "How far each descriptor moves a prediction, on average. Correlated descriptors share their credit.";
    let mut figures = vec![bars("importance", caption.into(), &axis, sizes)];
    if summary.components.len() > 1 && summary.components.values().any(|it| it.descriptors > 1) {
        let sizes =
            summary.components.iter().map(|(name, it)| (name.clone(), it.mean_contribution));
        let caption = "How far all descriptors of a reaction component together move a prediction, on average.";
        figures.insert(0, bars("components", caption.into(), &axis, sizes));
    }
    let rows = summary.importance.iter().take(LISTED).map(|(name, it)| {
        let (size, trend) = (figure(it.mean_contribution), answer::trend(it).into());
        vec![name.clone(), it.component.clone(), size, percent(it.share), trend]
    });
    let header = ["Descriptor", "Component", "Mean |contribution|", "Share", "Direction"];
    vec![
        Block::Heading("What the model leans on".into()),
        Block::Figures(figures),
        Block::Details {
            summary: "The leading descriptors".into(),
            blocks: vec![table("importance.csv lists them all.", &header, rows)],
        },
    ]
}

fn held_out(summary: &Summary) -> Vec<Block> {
    let Some(r2) = summary.held_out_r2.filter(|_| !summary.permutation.is_empty()) else {
        return Vec::new();
    };
    let groups = summary.permutation.iter().map(|it| (answer::group_name(it), it.r2_lost));
    let components =
        summary.components.iter().filter_map(|(name, it)| Some((name.clone(), it.r2_lost?)));
    let losses = |caption: &str, what, losses: Vec<(String, _)>| {
        let row = |(name, loss): (String, crate::explain::summary::Loss)| {
            let is_clear = if loss.lower > 0.0 { "yes" } else { "no" };
            vec![name, fixed(loss.mean), answer::interval(loss), is_clear.into()]
        };
        let header = [what, "R² lost", "95 % interval", "Above zero"];
        table(caption, &header, losses.into_iter().take(BARS).map(row))
    };
    let mut blocks = vec![
        Block::Heading("What holds on rows that the model has not seen".into()),
        Block::Paragraph(format!(
            "A model leans on something even when it has learned only noise. So it was fitted again without each fifth of the data, where it reaches R² {}, and descriptors of the held-out rows were shuffled. A descriptor is shuffled together with its correlates, which could otherwise stand in for it. A loss can exceed the R², since wrong values do more harm than none. Unless the fit was grouped, held-out rows may share their compounds with the others.",
            fixed(r2)
        )),
        Block::Figures(vec![bars(
            "permutation",
            "The held-out R² that is lost when each group is shuffled.".into(),
            "Held-out R² lost",
            groups.clone().map(|(name, loss)| (name, loss.mean)),
        )]),
        losses(
            &format!(
                "{} of {}; permutation.csv names their members. About 1 useless group in 40 is above zero by chance.",
                summary.permutation.len().min(BARS),
                count(summary.permutation.len(), "group")
            ),
            "Group",
            groups.collect(),
        ),
    ];
    if summary.components.len() > 1 {
        blocks.push(losses("Whole components, shuffled.", "Component", components.collect()));
    }
    blocks
}

fn dependence(summary: &Summary, findings: &Findings) -> Vec<Block> {
    let (cases, contributions) = &findings.training;
    let average = mean(&contributions.totals());
    let changes = findings.dependence.iter().flat_map(|(input, curve)| {
        let own = contributions.values.column(*input).iter().copied();
        own.chain(curve.iter().map(|(_, y)| y - average))
    });
    let span = Guide::Span(range(&Vec::from_iter(changes)).into());
    let figure = |at: usize| {
        let (input, curve) = &findings.dependence[at];
        let name = &findings.names[*input];
        let row = |row: usize| Point {
            x: cases.features.descriptors.get(row, *input),
            y: contributions.values.get(row, *input),
            key: row,
            label: cases.names[row].clone(),
            named: false,
        };
        let points = (0..cases.names.len()).map(row).collect();
        let series = vec![Series { name: String::new(), points }];
        let line = Guide::Curve(curve.iter().map(|&(x, y)| [x, y - average]).collect());
        let zero = Guide::Horizontal { at: 0.0, label: String::new() };
        Figure {
            name: format!("dependence-{}", at + 1),
            caption: format!("How the prediction depends on {name}."),
            x_label: name.clone(),
            y_label: format!("Change in {}", quantity(summary)),
            plot: Plot::Scatter {
                series,
                guides: vec![zero, line, span.clone()],
                notes: Vec::new(),
            },
        }
    };
    if findings.dependence.is_empty() {
        return Vec::new();
    }
    vec![
        Block::Heading("How the leading descriptors act".into()),
        Block::Paragraph(
            "The plots share one scale. Each circle is the descriptor's contribution in one training row; spread at one value means that its effect depends on other descriptors. The line, the partial dependence, shows how the mean prediction changes when all rows are given that value and nothing else is changed, which no real compound may allow."
                .into(),
        ),
        Block::Figures((0..findings.dependence.len()).map(figure).collect()),
    ]
}

fn bars(
    name: &str,
    caption: String,
    axis: &str,
    bars: impl IntoIterator<Item = (String, f64)>,
) -> Figure {
    let plot = Plot::Bars { bars: bars.into_iter().take(BARS).collect(), guides: Vec::new() };
    Figure { name: name.into(), caption, x_label: axis.into(), y_label: String::new(), plot }
}

/// What the contributions are parts of, as an axis names it.
fn quantity(Summary { of, unit, .. }: &Summary) -> String {
    with_unit(of, unit)
}
