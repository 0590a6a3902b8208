//! The sections on held-out folds and on the test.

use catlens_learn::validation::FEWEST_UNITS;
use catlens_report::{Block, Figure, Table};
use catlens_table::{Modelled, TargetKind};

use super::words::{
    amount, capitalised, count, figure, fixed, model, noun, p_value, percent, quantity, title,
};
use super::{LISTED, parity, series, table};
use crate::Fit;
use crate::summary::{NEW_COMBINATIONS, Repeated, SchemeSummary, Scores, Spread, Summary, TestSet};

pub(super) fn section(fit: &Fit) -> Vec<Block> {
    let summary = &fit.summary;
    let Some(first) = summary.validation.first() else { return Vec::new() };
    // Beside the quoted scheme, the decisive one that the predictor does worst on.
    let others = (1..summary.validation.len()).filter(|&index| summary.validation[index].decisive);
    let hardest = others.min_by(|&a, &b| {
        summary.validation[a].evidence.skill.total_cmp(&summary.validation[b].evidence.skill)
    });
    let plots = [("parity", Some(0)), ("parity_by_group", hardest)];
    let plots = plots.into_iter().filter_map(|(name, scheme)| held_out_plot(fit, name, scheme?));

    let caption = format!(
        "All models on the same {} folds, holding out {}. Coverage is that of the 90 % intervals.",
        first.folds,
        held_out(first)
    );
    let mut blocks = vec![
        Block::Heading("How far to trust the predictor".into()),
        Block::Figures(plots.collect()),
        scores(
            fit,
            &caption,
            first.models.iter().map(|(&name, scores)| (name, scores)),
            summary.rows,
        ),
    ];
    blocks.push(verdicts(summary));
    let worst = summary.worst_rows.iter().map(|row| {
        vec![
            row.name.clone(),
            row.row.to_string(),
            figure(row.measured),
            figure(row.predicted),
            percent(row.share),
        ]
    });
    let scale = match fit.analysis.predictor.schema.response.modelled {
        Modelled::AsMeasured => "",
        Modelled::BarrierGap => ", in ΔΔG‡",
        Modelled::LogRatio => ", in the logarithm",
    };
    blocks.push(table(
        &format!("The rows that the predictor misses most{scale}."),
        &["Name", "Row", "Measured", "Predicted", "Share of squared error"],
        worst,
    ));
    blocks.extend(super::controls::ranges(summary));
    let groups: Vec<Block> = summary.validation.iter().filter_map(groups).collect();
    match groups.len() {
        0..=2 => blocks.extend(groups),
        _ => blocks.push(Block::Details {
            summary: "Scores for each level of each label".into(),
            blocks: groups,
        }),
    }
    blocks
}

pub(super) fn test_section(fit: &Fit) -> Vec<Block> {
    let Fit { summary, analysis, .. } = fit;
    let Some(test) = &analysis.test else { return Vec::new() };
    let mut blocks = vec![Block::Heading("The test".into())];
    if let (Some(predictions), Some(scores)) =
        (test.predictions(summary.scored_as()), &summary.predictor_scores().test)
    {
        let own = test.sample.in_own_unit(&analysis.predictor.schema.response, predictions);
        let all = series("", &test.sample, &test.sample.measured, &own, summary.rows);
        let (inside, outside) = all
            .points
            .into_iter()
            .partition(|point| test.outcomes[point.key - summary.rows].in_domain == Some(true));
        let both = [("In the domain", inside), ("Outside it", outside)]
            .map(|(name, points)| catlens_report::Series { name: name.into(), points });
        let caption = format!(
            "{} on rows that took no part in fitting or choosing.",
            capitalised(model(&summary.predictor))
        );
        let both = both.into_iter().filter(|series| !series.points.is_empty()).collect();
        blocks.push(Block::Figures(vec![parity(
            "test",
            caption,
            &quantity(summary),
            both,
            notes(scores, summary),
        )]));
    }
    let caption = "R² is about the test rows' own mean. Predicted R² is about the training mean, as many papers quote it.";
    let scored =
        summary.models.iter().filter_map(|(&name, model)| Some((name, model.test.as_ref()?)));
    blocks.push(scores(fit, caption, scored, summary.test_rows));
    for (name, TestSet { rows, models }) in &summary.test_sets {
        let caption = format!("The {} of {name}.", count(*rows, "row"));
        blocks.push(scores(fit, &caption, models.iter().map(|(&name, it)| (name, it)), *rows));
    }
    if let Some((_, first)) = summary.repeats.first() {
        let row = |(name, Repeated { rmse, mae, r2, .. }): (&&str, &Repeated)| {
            vec![title(name), spread(*rmse, figure), spread(*mae, figure), spread(*r2, fixed)]
        };
        let caption = format!("Mean ± SD over the tests of {} random splits.", first.splits.len());
        blocks.push(table(
            &caption,
            &["Model", "RMSE", "MAE", "R²"],
            summary.repeats.iter().map(row),
        ));
    }
    blocks
}

pub(super) fn held_out(scheme: &SchemeSummary) -> String {
    if scheme.name == NEW_COMBINATIONS {
        "rows".into()
    } else {
        format!("each {}", noun(&scheme.name))
    }
}

fn spread(spread: Spread, show: fn(f64) -> String) -> String {
    format!("{} ± {}", show(spread.mean), show(spread.sd))
}

fn notes(scores: &Scores, summary: &Summary) -> Vec<String> {
    vec![
        format!("R² = {}", fixed(scores.errors.r2)),
        format!("RMSE = {}", amount(scores.errors.rmse, summary.unit)),
    ]
}

fn held_out_plot(Fit { summary, analysis, .. }: &Fit, name: &str, index: usize) -> Option<Figure> {
    let (training, scheme) = (&analysis.training, &summary.validation[index]);
    let predictions = analysis.validation.as_ref()?.trials[index].predictions(summary.scored_as());
    let own = training.in_own_unit(&analysis.predictor.schema.response, predictions);
    let caption = format!(
        "{}, holding out {}. No point saw its own result.",
        capitalised(model(summary.scored_as())),
        held_out(scheme)
    );
    let points = vec![series("", training, &training.measured, &own, 0)];
    Some(parity(
        name,
        caption,
        &quantity(summary),
        points,
        notes(&scheme.models[summary.scored_as()], summary),
    ))
}

/// The models side by side, with a selectivity's errors in its other units too.
fn scores<'a>(
    fit: &Fit,
    caption: &str,
    models: impl Iterator<Item = (&'a str, &'a Scores)>,
    rows: usize,
) -> Block {
    let Fit { summary, analysis, .. } = fit;
    let has_labels = !analysis.predictor.schema.labels.is_empty();
    let models: Vec<(&str, &Scores)> =
        models.filter(|(name, _)| has_labels || *name != "labels").collect();
    let mut header = vec!["Model".to_owned()];
    let mut cells: Vec<Vec<String>> = models.iter().map(|(name, _)| vec![title(name)]).collect();
    let mut column = |name: &str, cell: &dyn Fn(&Scores) -> Option<String>| {
        if models.iter().any(|(_, scores)| cell(scores).is_some()) {
            header.push(name.into());
            cells
                .iter_mut()
                .zip(&models)
                .for_each(|(row, (_, scores))| row.push(cell(scores).unwrap_or("–".into())));
        }
    };
    let unit = if summary.unit.is_empty() { String::new() } else { format!(" ({})", summary.unit) };
    column(&format!("RMSE{unit}"), &|scores| Some(figure(scores.errors.rmse)));
    column("MAE", &|scores| Some(figure(scores.errors.mae)));
    column("R²", &|scores| Some(fixed(scores.errors.r2)));
    column("Predicted R²", &|scores| Some(fixed(scores.predicted_r2)));
    column("Coverage", &|scores| scores.coverage.map(percent));
    if summary.target_kind != TargetKind::Ddg {
        column("MAE (kcal/mol)", &|scores| Some(figure(scores.selectivity.as_ref()?.kcal_mol.mae)));
    }
    if summary.target_kind != TargetKind::Ee {
        column("MAE (% ee)", &|scores| Some(figure(scores.selectivity.as_ref()?.ee.mae)));
    }
    column("Within 5 % ee", &|scores| {
        Some(format!("{}/{rows}", scores.selectivity.as_ref()?.within_5_ee))
    });
    column("Within 10 % ee", &|scores| {
        Some(format!("{}/{rows}", scores.selectivity.as_ref()?.within_10_ee))
    });

    let is_assumed = models.iter().any(|(_, scores)| scores.selectivity.is_some())
        && analysis.training.reading.temperatures.iter().any(|kelvin| kelvin.0.is_nan());
    let assumption = if is_assumed {
        " Without --temperature, ee and ΔΔG‡ are converted at 25 °C."
    } else {
        ""
    };
    let highlight = models.iter().position(|(name, _)| *name == summary.scored_as());
    Block::Table(Table {
        caption: format!("{caption}{assumption}"),
        header,
        rows: cells,
        highlight,
    })
}

pub(super) fn verdicts(summary: &Summary) -> Block {
    let (has_labels, is_number) = (summary.validation.len() > 1, summary.classes.is_none());
    let row = |scheme: &SchemeSummary| {
        let rmse = |model: &str| {
            let Scores { errors, classes, .. } = &scheme.models[model];
            figure(classes.map_or(errors.rmse, |classes| classes.brier))
        };
        let verdict = if scheme.evidence.units < FEWEST_UNITS {
            "too few to tell".into()
        } else {
            scheme.verdict.to_string()
        };
        let mut row = vec![
            capitalised(&held_out(scheme)),
            scheme.evidence.units.to_string(),
            rmse(summary.scored_as()),
            rmse("mean"),
        ];
        row.extend(has_labels.then(|| rmse("labels")));
        row.extend([fixed(scheme.evidence.skill), p_value(scheme.evidence.p)]);
        row.extend(is_number.then(|| percent(scheme.models[summary.scored_as()].coverage)));
        row.push(verdict);
        row
    };
    let mut header = vec![
        "Held out",
        "Units",
        if is_number { "RMSE" } else { "Brier score" },
        "Of the mean",
        "Of labels alone",
        "Skill",
        "p",
        "Coverage",
        "Verdict",
    ];
    header.retain(|&name| has_labels || name != "Of labels alone");
    header.retain(|&name| is_number || name != "Coverage");
    let caption = "The predictor for each kind of new row. Skill is 1 − MSE/MSE of the mean on the model's scale, with rows or with units weighted alike, whichever gives less. Predictive needs p ≤ 0.05 and skill ≥ 0.5; weak needs p ≤ 0.05 and skill > 0.";
    table(caption, &header, summary.validation.iter().map(row))
}

fn groups(scheme: &SchemeSummary) -> Option<Block> {
    let mut groups: Vec<_> = scheme.groups.iter().collect();
    groups.sort_by(|a, b| b.errors.rmse.total_cmp(&a.errors.rmse));
    let rows = groups.iter().take(LISTED).map(|group| {
        vec![
            group.level.clone(),
            group.rows.to_string(),
            figure(group.errors.rmse),
            figure(group.errors.mae),
            fixed(group.predicted_r2),
        ]
    });
    let (rmse, r2) =
        (spread(scheme.group_rmse?, figure), spread(scheme.group_predicted_r2?, fixed));
    Some(Block::Details {
        summary: format!(
            "{}: RMSE {rmse}, predicted R² {r2} (mean ± SD of {})",
            capitalised(&held_out(scheme)),
            groups.len()
        ),
        blocks: vec![table(
            "Worst first; groups.csv lists them all.",
            &[&scheme.name, "Rows", "RMSE", "MAE", "Predicted R²"],
            rows,
        )],
    })
}
