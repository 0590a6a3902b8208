//! The report of `screen`.

use catlens_report::{Block, Figure, Page, Plot, Point, Series, Tone};
use catlens_table::Cell;

use super::words::{amount, count, figure, list, model, thousands, with_unit};
use super::{LISTED, table};
use crate::predict::Outcome;
use crate::settings::Goal;
use crate::{Frame, ScreenSummary, Screening, Verdict};

/// How many combinations the report's table lists.
const SHOWN: usize = 20;

/// What to try, and how far to trust that. `first` heads the shortlist.
pub(crate) fn answer(screening: &Screening, first: Option<(String, &Outcome)>) -> Vec<String> {
    let Screening { summary, settings, best, .. } = screening;
    let sizes: Vec<String> = summary
        .components
        .iter()
        .filter(|(_, size)| **size > 1)
        .map(|(name, size)| format!("{name} ({})", thousands(*size as f64)))
        .collect();
    let made_of = if sizes.len() > 1 {
        format!(", from the candidates for {}", list(&sizes, "and"))
    } else {
        String::new()
    };
    let passed = match settings.require.is_empty() {
        true => String::new(),
        false => format!(
            "; {} meet {}",
            thousands(summary.meeting_requirements as f64),
            settings.require.join(" and ")
        ),
    };
    let mut sentences = vec![format!(
        "Combinations screened: {}{made_of}{passed}.",
        thousands(summary.combinations as f64)
    )];
    let predicted = |Outcome { prediction, lower, upper, .. }: &Outcome| {
        let interval = if lower.is_finite() {
            format!(" (90 % interval {} to {})", figure(*lower), figure(*upper))
        } else {
            String::new()
        };
        format!("{}{interval}", amount(*prediction, summary.unit))
    };
    let Some((top, outcome)) = best.first() else {
        sentences.push("None is left to list; loosen --require, --untried or --in-domain.".into());
        return sentences;
    };
    if first.as_ref().is_none_or(|(name, _)| name != top) {
        let but = match outcome.tried {
            "failed" => "it was tried, and gave too little product".into(),
            "measured" => "it has been measured already".into(),
            _ if outcome.in_domain != Some(true) => {
                format!("it is outside the model's domain: {}", outcome.notes.join("; "))
            }
            _ => "another of the models has it as tried, or as outside its domain".into(),
        };
        let but = if settings.shortlist == Some(0)
            && outcome.tried.is_empty()
            && outcome.in_domain == Some(true)
        {
            String::new()
        } else {
            format!(", but {but}")
        };
        sentences.push(format!("The top of the list is {top}, at {}{but}.", predicted(outcome)));
    }
    sentences.extend(match first {
        Some((name, outcome)) => Some(format!("The best untried combination inside the domain is {name}, predicted at {}.", predicted(outcome))),
        None => (settings.shortlist != Some(0)).then(|| "None of the best is both untried and inside the domain; --untried --in-domain looks further down.".into()),
    });
    let tied = best.iter().take_while(|(_, it)| it.prediction == outcome.prediction).count();
    if tied > 1 && !settings.cautious {
        let which = if tied == best.len() { "All" } else { "The first" };
        sentences.push(format!(
            "{which} {tied} listed have the same prediction, so their order means nothing."
        ));
    }
    if summary.outside_domain + summary.failed > 0 {
        sentences.push(format!(
            "Marked among the {} listed: {} outside the domain, {} tried and failed.",
            summary.listed, summary.outside_domain, summary.failed
        ));
    }
    if summary.verdict_for_known.is_some() {
        sentences.push("All that are listed combine components of the training rows, so the verdict is that for such combinations.".into());
    }
    sentences.push(match summary.verdict_for_known.or(summary.verdict) {
        Some(Verdict::Predictive) => "The model was predictive in validation. The best of many predictions still tends to be too good, so expect worse than the top figures.",
        Some(Verdict::Weak) => "The model was weak in validation: use the order as a guide, and not the figures.",
        Some(Verdict::None) => "The model's verdict was `none`: this order is not shown to beat chance for new components. The report of the fit says what it is good for.",
        None => "The model was not validated, so nothing shows how good this order is.",
    }.into());
    sentences
}

/// The page, with links to the `files` beside it.
pub(crate) fn page(screening: &Screening, files: &[String]) -> Page {
    let Screening { summary, ranked, shortlist, left_out, .. } = screening;
    let (mut badge, tone) = super::badge(summary.verdict_for_known.or(summary.verdict));
    badge.extend(summary.verdict_for_known.map(|_| " for known components"));
    let mut blocks = vec![Block::Answer {
        badge,
        tone: if ranked.rows.is_empty() { Tone::Bad } else { tone },
        sentences: summary.answer.clone(),
    }];
    if !shortlist.rows.is_empty() {
        let caption = "Untried and inside the domain: the best, and those among the next best that are least alike.";
        blocks.extend([
            Block::Heading("What to try".into()),
            excerpt(shortlist, caption, usize::MAX),
        ]);
    }
    let figures: Vec<Figure> =
        [ranks(screening), heat_map(screening)].into_iter().flatten().collect();
    blocks.extend([
        Block::Heading("The ranking".into()),
        Block::Figures(figures),
        excerpt(
            ranked,
            &format!("The first {} of ranked.csv.", ranked.rows.len().min(SHOWN)),
            SHOWN,
        ),
    ]);
    if !summary.notes.is_empty() {
        blocks.extend([
            Block::Heading("How the candidates were read".into()),
            Block::List(summary.notes.clone()),
        ]);
    }
    if !left_out.rows.is_empty() {
        let rows =
            left_out.rows.iter().take(LISTED).map(|row| row.iter().map(Cell::to_string).collect());
        blocks.push(Block::Details {
            summary: format!("Left out: {}", count(left_out.rows.len(), "candidate")),
            blocks: vec![table("", &["Component", "Candidate", "Reason"], rows)],
        });
    }
    blocks.extend([
        Block::Heading("Method".into()),
        Block::Paragraph(method(screening)),
        Block::Files(files.into()),
    ]);
    Page {
        title: format!("Screen for {}", summary.target),
        subtitle: format!("{} combinations", thousands(summary.combinations as f64)),
        blocks,
        ..Page::default()
    }
}

fn ranks(Screening { summary, best, .. }: &Screening) -> Option<Figure> {
    let kinds = ["Untried", "Measured", "Outside the domain", "Tried and failed"];
    let kind = |outcome: &Outcome| match outcome.tried {
        "failed" => 3,
        "measured" => 1,
        _ => 2 * usize::from(outcome.in_domain != Some(true)),
    };
    let series = kinds.iter().enumerate().map(|(wanted, name)| {
        let points = best.iter().enumerate().filter(|(_, (_, outcome))| kind(outcome) == wanted);
        let point = |(key, (label, outcome)): (usize, &(String, Outcome))| Point {
            x: (key + 1) as f64,
            y: outcome.prediction,
            key,
            label: label.clone(),
            named: false,
        };
        Series { name: (*name).into(), points: points.map(point).collect() }
    });
    (best.len() > 1).then(|| Figure {
        name: "ranking".into(),
        caption: "The listed combinations, by what is known of them.".into(),
        x_label: "Rank".into(),
        y_label: quantity(summary),
        plot: Plot::Scatter {
            series: series.filter(|series| !series.points.is_empty()).collect(),
            guides: Vec::new(),
            notes: Vec::new(),
        },
    })
}

fn heat_map(Screening { summary, heat_map, .. }: &Screening) -> Option<Figure> {
    let map = heat_map.as_ref().filter(|map| !map.names[0].is_empty())?;
    let side = |side: usize| match (map.names[side].len(), map.totals[side]) {
        (shown, all) if shown < all => {
            format!("{} (the best {shown} of {})", map.titles[side], thousands(all as f64))
        }
        _ => map.titles[side].clone(),
    };
    let others = if summary.components.values().filter(|&&size| size > 1).count() > 2 {
        ", with the best choice of the other components"
    } else {
        ""
    };
    Some(Figure {
        name: "heat-map".into(),
        caption: format!(
            "The prediction for each {} and {}{others}. A cross marks one outside the domain, or tried and failed.",
            side(0),
            side(1)
        ),
        x_label: quantity(summary),
        y_label: String::new(),
        plot: Plot::HeatMap {
            is_signed: false,
            rows: map.names[0].clone(),
            columns: map.names[1].clone(),
            values: map.values(),
        },
    })
}

fn quantity(summary: &ScreenSummary) -> String {
    format!("Predicted {}", with_unit(&summary.target, summary.unit))
}

/// The keys and predictions of a table's first rows, with the flags in words.
fn excerpt(frame: &Frame, caption: &str, most: usize) -> Block {
    let Some(rank) = frame.header.iter().position(|name| name == "rank") else {
        return Block::Paragraph(caption.into());
    };
    let is_prediction = |&at: &usize| at > rank && frame.header[at].ends_with("prediction");
    let predictions: Vec<usize> = (0..frame.header.len()).filter(is_prediction).collect();
    let row = |cells: &Vec<Cell>| {
        let [number, keys] = [&cells[rank..=rank], &cells[..rank]]
            .map(|cells| cells.iter().map(Cell::to_string).collect::<Vec<_>>().join(" / "));
        // Each prediction is followed by the ends of its interval.
        let values = predictions.iter().map(|&at| {
            match [at, at + 1, at + 2].map(|at| cells[at].number().map(figure)) {
                [Some(value), Some(lower), Some(upper)] => format!("{value} ({lower} to {upper})"),
                [value, ..] => value.unwrap_or_default(),
            }
        });
        let flags =
            frame.header.iter().zip(cells).skip(rank).filter_map(|(name, cell)| {
                match &*cell.to_string() {
                    "false" if name.ends_with("in_domain") => Some("outside the domain".to_owned()),
                    tried @ ("measured" | "failed") if name.ends_with("tried") => {
                        Some(tried.into())
                    }
                    _ => None,
                }
            });
        [number, keys]
            .into_iter()
            .chain(values)
            .chain([Vec::from_iter(flags.collect::<indexmap::IndexSet<_>>()).join(", ")])
            .collect()
    };
    let keys = frame.header[..rank].join(" / ");
    let header: Vec<&str> = ["rank", &keys]
        .into_iter()
        .chain(predictions.iter().map(|&at| frame.header[at].as_str()))
        .chain([""])
        .collect();
    table(
        &format!("{caption} In brackets, 90 % intervals."),
        &header,
        frame.rows.iter().take(most).map(row),
    )
}

fn method(Screening { summary, settings, .. }: &Screening) -> String {
    let toward = match summary.goal {
        Goal::Max => "highest",
        Goal::Min => "lowest",
        Goal::Abs => "most selective, for either isomer,",
    };
    let by = if settings.cautious {
        "the worse end of the 90 % prediction interval"
    } else {
        "the prediction"
    };
    let required = if settings.require.is_empty() {
        String::new()
    } else {
        format!(
            " Only combinations predicted to have {} were kept.",
            settings.require.join(" and ")
        )
    };
    format!(
        "All {} combinations of the candidates were predicted by {} (catlens {}), and ranked {toward} first by {by}.{required} \
         The shortlist was chosen among the best untried combinations inside the applicability domain, by taking in turn the one farthest from those already taken.",
        thousands(summary.combinations as f64),
        model(&summary.predictor),
        summary.catlens,
    )
}
