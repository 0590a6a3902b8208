//! The section on the equation: its terms, its figures, and how much they depend on the search.

use catlens_report::{Block, Figure, Guide, Plot};

use super::words::{count, figure, fixed, list, modelled_quantity, p_value, percent};
use super::{parity, series, table};
use crate::Fit;
use crate::fit::EquationStudy;
use crate::summary::{EquationSummary, TermSummary};

/// How many terms and equations are shown; the CSV tables have them all.
const SHOWN: usize = 10;

pub(super) fn section(fit: &Fit) -> Vec<Block> {
    let (Some(equation), Some(study)) = (&fit.summary.equation, &fit.analysis.equation) else {
        return Vec::new();
    };
    let mut blocks = vec![
        Block::Heading("The equation".into()),
        Block::Formula(fit.summary.formula().unwrap_or_default()),
        Block::Paragraph(
            "Descriptors are z-scored, so a coefficient is the change for one standard deviation."
                .into(),
        ),
        Block::Figures(
            [Some(fit_plot(fit, equation, study)), frequency_plot(fit)]
                .into_iter()
                .flatten()
                .collect(),
        ),
        statistics(equation),
        terms(equation),
        Block::Figures(
            [scramble_plot(equation, study), Some(influence_plot(fit, equation, study))]
                .into_iter()
                .flatten()
                .collect(),
        ),
    ];
    if study.shortlist.candidates.len() > 1 {
        blocks.push(rivals(fit, equation, study));
    }
    blocks
}

fn fit_plot(fit: &Fit, equation: &EquationSummary, study: &EquationStudy) -> Figure {
    let training = &fit.analysis.training;
    let test = fit
        .analysis
        .test
        .as_ref()
        .and_then(|test| Some((&test.sample, test.predictions("linear")?)));
    let mut all = vec![series(
        if test.is_some() { "Training" } else { "" },
        training,
        &training.modelled,
        &study.fitted,
        0,
    )];
    all.extend(test.map(|(sample, predictions)| {
        series("Test", sample, &sample.modelled, predictions, training.len())
    }));
    let figures = [
        ("R²", Some(equation.r2)),
        ("Q²", Some(equation.q2)),
        ("Nested Q²", equation.nested_q2),
        ("Predicted R²", equation.predicted_r2),
    ];
    let notes = figures
        .iter()
        .filter(|(_, value)| value.is_some())
        .map(|(name, value)| format!("{name} = {}", fixed(*value)));
    let caption = "The equation against the rows it was fitted to, as papers show it. Nested Q² is the figure to trust.";
    parity(
        "equation",
        caption.into(),
        &modelled_quantity(&fit.summary, equation),
        all,
        notes.collect(),
    )
}

fn frequency_plot(fit: &Fit) -> Option<Figure> {
    let names = fit.analysis.training.reading.features.descriptors.names();
    let frequencies = fit.analysis.term_frequencies().into_iter().take(SHOWN);
    let bars: Vec<(String, f64)> =
        frequencies.map(|(term, share)| (term.name(names), (100.0 * share).round())).collect();
    (!bars.is_empty()).then(|| Figure {
        name: "term_frequency".into(),
        caption: "How often each term is chosen when the search is repeated in each fold.".into(),
        x_label: "Folds that choose it (%)".into(),
        y_label: String::new(),
        plot: Plot::Bars { bars, guides: Vec::new() },
    })
}

fn statistics(equation: &EquationSummary) -> Block {
    let k_fold = format!("{}-fold R²", equation.k_fold);
    let rows = [
        ("R²", Some(fixed(equation.r2)), "fit to the training rows"),
        (
            "Q²",
            Some(fixed(equation.q2)),
            "leave-one-out with the terms fixed, though all rows chose them",
        ),
        (&k_fold, Some(fixed(equation.k_fold_r2)), "likewise, averaged over 10 sets of folds"),
        ("Predicted R²", equation.predicted_r2.map(fixed), "test rows, about the training mean"),
        ("Nested Q²", equation.nested_q2.map(fixed), "the whole search repeated inside each fold"),
        (
            "Scrambling p",
            equation.scramble_p.map(p_value),
            "the whole search repeated on a shuffled target",
        ),
    ];
    let rows = rows
        .into_iter()
        .filter_map(|(name, value, meaning)| Some(vec![name.into(), value?, meaning.into()]));
    table("", &["Figure", "Value", "What it measures"], rows)
}

fn terms(equation: &EquationSummary) -> Block {
    let row = |term: &TermSummary| {
        let stand_ins = term
            .stand_ins
            .iter()
            .take(3)
            .map(|s| format!("{} (r {}, R² {})", s.descriptor, fixed(s.r), fixed(s.r2)));
        let stand_ins =
            Some(stand_ins.collect::<Vec<_>>().join("; ")).filter(|text| !text.is_empty());
        let coefficient =
            format!("{} ± {}", figure(equation.terms[&term.term]), figure(term.standard_error));
        vec![
            term.term.clone(),
            coefficient,
            percent(term.chosen),
            stand_ins.unwrap_or("none".into()),
        ]
    };
    let caption = "Standard errors ignore the search. A stand-in correlates with the term (r); R² is the equation's with it swapped in.";
    table(
        caption,
        &["Term", "Coefficient", "Chosen in folds", "Stand-ins"],
        equation.details.iter().map(row),
    )
}

fn scramble_plot(equation: &EquationSummary, study: &EquationStudy) -> Option<Figure> {
    let scrambling = study.scrambling.as_ref()?;
    Some(Figure {
        name: "scrambling".into(),
        caption: format!(
            "What the search finds in noise: the best R² with {} on each of {} shuffled targets.",
            count(equation.terms.len(), "term"),
            scrambling.r2.len()
        ),
        x_label: "Best R² on a shuffled target".into(),
        y_label: "Searches".into(),
        plot: Plot::Histogram {
            values: scrambling.r2.clone(),
            guides: vec![Guide::Vertical { at: equation.r2, label: "Real target".into() }],
        },
    })
}

fn influence_plot(fit: &Fit, equation: &EquationSummary, study: &EquationStudy) -> Figure {
    let (training, rows) = (&fit.analysis.training, &study.diagnostics.rows);
    let (leverages, residuals): (Vec<f64>, Vec<f64>) =
        rows.iter().map(|row| (row.leverage, row.studentised)).unzip();
    let high_leverage = 3.0 * (equation.terms.len() + 1) as f64 / rows.len() as f64;
    let mut points = series("", training, &leverages, &residuals, 0);
    let notable: Vec<usize> = (0..rows.len())
        .filter(|&row| rows[row].outlier_p <= 0.05 || leverages[row] > high_leverage)
        .collect();
    for &row in notable.iter().filter(|_| notable.len() <= 5) {
        points.points[row].named = training.names[row].chars().count() <= 26;
    }
    let outliers = match equation.outliers.len() {
        0 => "No row is an outlier".into(),
        1..=5 => format!("Outliers: {}", list(&equation.outliers, "and")),
        many => format!("{many} rows are outliers"),
    };
    let mut guides = vec![Guide::Horizontal { at: 0.0, label: String::new() }];
    guides.extend(
        (high_leverage < 1.0)
            .then(|| Guide::Vertical { at: high_leverage, label: "3 × mean".into() }),
    );
    Figure {
        name: "influence".into(),
        caption: format!(
            "Rows to the right pull hardest on the equation. {outliers} (t-test, corrected for the number of rows)."
        ),
        x_label: "Leverage".into(),
        y_label: "Studentised residual".into(),
        plot: Plot::Scatter { series: vec![points], guides, notes: Vec::new() },
    }
}

fn rivals(fit: &Fit, equation: &EquationSummary, study: &EquationStudy) -> Block {
    let (names, candidates) =
        (fit.analysis.training.reading.features.descriptors.names(), &study.shortlist.candidates);
    let rows = candidates.iter().take(SHOWN).map(|candidate| {
        let terms: Vec<String> =
            candidate.equation.terms.iter().map(|(term, _)| term.factors().name(names)).collect();
        vec![terms.join(", "), fixed(candidate.r2), fixed(candidate.q2)]
    });
    Block::Details {
        summary: format!(
            "Other equations, of which {} within 0.05 of this Q²",
            match equation.rivals.saturating_sub(1) {
                0 => "none comes".into(),
                1 => "one comes".into(),
                rivals => format!("{rivals} come"),
            }
        ),
        blocks: vec![table("equations.csv lists them all.", &["Terms", "R²", "Q²"], rows)],
    }
}
