//! Results as text for the terminal.

use std::path::Path;

use catlens::summary::{Scores, Summary};
use catlens::{Cell, ColumnReport, FitResult, Inspection, Predictions};
use comfy_table::{Table, presets};

/// Sentences are wrapped to this many characters.
const WIDTH: usize = 100;

pub fn fit(result: &FitResult, folder: &Path) -> String {
    let mut parts = Vec::new();
    for fit in &result.fits {
        let summary = &fit.summary;
        let level = result
            .settings
            .by
            .as_ref()
            .map_or(String::new(), |by| format!(", {by} = {}", fit.level));
        let verdict = if summary.validation.is_empty() {
            "not validated".into()
        } else {
            summary.verdict.to_string()
        };
        parts.push(format!(
            "{}{level}: {} rows, {} descriptors",
            summary.target,
            summary.rows,
            summary.descriptors.len()
        ));
        parts.push(bullets(&summary.notes));
        parts.extend(summary.formula());
        parts.extend(models(summary));
        parts.push(format!("Verdict: {verdict}\n{}", bullets(&summary.answer)));
    }
    parts.push(format!("Report: {}", folder.join("report.html").display()));
    parts.join("\n\n")
}

pub fn inspection(inspection: &Inspection) -> String {
    let Inspection { table: name, header_row, rows, rows_used, columns, notes } = inspection;
    let row = |column: &ColumnReport| {
        let role = column
            .reason
            .as_ref()
            .map_or(column.role.into(), |reason| format!("{}: {reason}", column.role));
        let example: String = column.example.to_string().chars().take(20).collect();
        vec![
            column.letters.clone(),
            column.name.clone(),
            column.filled.to_string(),
            column.distinct.to_string(),
            example,
            role,
        ]
    };
    let used =
        if rows_used < rows { format!(", of which {rows_used} are used") } else { String::new() };
    let parts = [
        format!("{name}: header in row {header_row}, then {rows} rows{used}"),
        table(&["", "name", "filled", "distinct", "example", "role"], columns.iter().map(row)),
        bullets(notes),
    ];
    parts.join("\n\n").trim_end().into()
}

pub fn predictions(predictions: &Predictions, output: Option<&Path>) -> String {
    let Predictions { frame, failed, outside_domain, notes } = predictions;
    let place = output.map_or(String::new(), |path| format!(" into {}", path.display()));
    let mut lines = vec![format!(
        "Predicted {} rows{place}; outside the domain: {outside_domain}.",
        frame.rows.len() - failed
    )];
    let reasons = frame
        .column("prediction")
        .into_iter()
        .flatten()
        .zip(frame.column("note").into_iter().flatten());
    if let Some((row, (_, why))) =
        reasons.enumerate().find(|(_, (prediction, _))| **prediction == Cell::Empty)
    {
        lines.push(format!(
            "Not predicted: {failed}; `note` says why. The first is `{}`: {why}.",
            frame.rows[row][0]
        ));
    }
    lines.extend(notes.iter().cloned());
    lines.join("\n")
}

pub fn predictions_json(predictions: &Predictions) -> serde_json::Value {
    let Predictions { frame, failed, outside_domain, notes } = predictions;
    let value = |(name, cell): (&String, &Cell)| match cell {
        Cell::Text(flag) if name == "in_domain" => (name.clone(), (&**flag == "true").into()),
        cell => (name.clone(), serde_json::json!(cell)),
    };
    let record = |row: &Vec<Cell>| frame.header.iter().zip(row).map(value).collect();
    let records: Vec<serde_json::Map<_, _>> = frame.rows.iter().map(record).collect();
    serde_json::json!({
        "rows": records.len(), "failed": failed, "outside_domain": outside_domain, "notes": notes, "predictions": records,
    })
}

/// Text without the control characters by which a cell could steer the terminal.
pub fn printable(text: &str) -> String {
    text.chars().map(|c| if c.is_control() && c != '\n' { ' ' } else { c }).collect()
}

fn models(summary: &Summary) -> Option<String> {
    let errors = |scores: &Scores| {
        [scores.errors.rmse, scores.errors.mae, scores.errors.r2].map(|value| format!("{value:.3}"))
    };
    let (is_validated, is_tested) = (!summary.validation.is_empty(), summary.test_rows > 0);
    let mut header = vec!["model"];
    header.extend(["held-out RMSE", "MAE", "R²"].iter().filter(|_| is_validated));
    header.extend(["test RMSE", "MAE", "R²"].iter().filter(|_| is_tested));
    let has_labels = summary.validation.len() != 1;
    let rows = summary.models.iter().filter(|(name, _)| has_labels || **name != "labels").map(
        |(name, model)| {
            let name = if *name == summary.predictor {
                format!("{name} (predictor)")
            } else {
                (*name).into()
            };
            [name]
                .into_iter()
                .chain(model.held_out.iter().chain(&model.test).flat_map(errors))
                .collect()
        },
    );
    (is_validated || is_tested).then(|| table(&header, rows))
}

fn table(header: &[&str], rows: impl Iterator<Item = Vec<String>>) -> String {
    Table::new().load_style(presets::NOTHING).set_header(header).add_rows(rows).trim_fmt()
}

fn bullets(sentences: &[String]) -> String {
    let options = textwrap::Options::new(WIDTH)
        .initial_indent("- ")
        .subsequent_indent("  ")
        .break_words(false);
    let options = options.word_splitter(textwrap::WordSplitter::NoHyphenation);
    sentences
        .iter()
        .map(|sentence| textwrap::fill(sentence, &options))
        .collect::<Vec<_>>()
        .join("\n")
}
