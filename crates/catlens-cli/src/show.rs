//! Results as text for the terminal.

use std::path::Path;

use catlens::summary::{ControlScore, Scores, Summary, figure};
use catlens::{
    AtomReport, Cell, ColumnReport, DescribeSettings, Description, Explanation, FitResult,
    Inspection, Predictions, StepReport, StructureInspection,
};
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
        let verdict = summary.verdict_in_words();
        parts.push(format!(
            "{}{level}: {} rows, {}",
            summary.target,
            summary.rows,
            summary.inputs()
        ));
        parts.push(bullets(&summary.notes));
        parts.extend(summary.formula());
        parts.extend(models(summary).into_iter().chain(controls(summary)));
        parts.push(format!("Verdict: {verdict}\n{}", bullets(&summary.answer)));
    }
    parts.push(report(folder));
    paragraphs(parts)
}

pub fn explanation(explanation: &Explanation, folder: &Path) -> String {
    let parts = explanation.parts.iter().map(|part| {
        let (summary, by) = (&part.summary, explanation.by.as_ref());
        let level = by.map_or(String::new(), |by| format!(", {by} = {}", part.level));
        let sentences = [&summary.answer[..], &summary.notes].concat();
        format!("{}{level}\n{}", summary.target, bullets(&sentences))
    });
    paragraphs(parts.chain([report(folder)]))
}

pub fn design(design: &catlens::Design, folder: &Path) -> String {
    let header = Vec::from_iter(design.next.header.iter().map(String::as_str));
    let text = |cell: &Cell| match cell {
        Cell::Number(number) if number.to_string().len() > 10 => format!("{number:.2}"),
        Cell::Text(text) if text.chars().count() > 48 => {
            text.chars().take(47).chain(['…']).collect()
        }
        cell => cell.to_string(),
    };
    let parts = [
        bullets(&design.notes),
        table(&header, design.next.rows.iter().map(|row| row.iter().map(text).collect())),
        bullets(&design.answer),
        report(folder),
    ];
    paragraphs(parts)
}

/// Notes, an answer and where the report is; or if there is a `status` table, how far the jobs are.
pub fn in_folder(
    notes: &[String],
    answer: &[String],
    status: Option<&catlens::Frame>,
    folder: &Path,
) -> String {
    paragraphs([bullets(notes), bullets(answer), status.map_or_else(|| report(folder), unfinished)])
}

/// The first rows of a status table that are running or have yet to.
fn unfinished(status: &catlens::Frame) -> String {
    let with =
        |word: &'static str| status.rows.iter().filter(move |row| row[2].to_string() == word);
    let rows = Vec::from_iter(with("running").chain(with("waiting")).take(40));
    let texts = rows.iter().map(|row| row[..3].iter().map(Cell::to_string).collect());
    if rows.is_empty() {
        String::new()
    } else {
        table(&Vec::from_iter(status.header[..3].iter().map(String::as_str)), texts)
    }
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
    paragraphs(parts)
}

pub fn structure(inspection: &StructureInspection) -> String {
    let StructureInspection { file, format, frames, formula, core, atoms, steps, notes, .. } =
        inspection;
    let summary = match &inspection.trajectory {
        Some(run) if formula.is_empty() => format!("unknown elements\n{}", bullets(&run.sentences)),
        Some(run) => format!("{formula}\n{}", bullets(&run.sentences)),
        None if atoms.is_empty() => "no geometry".into(),
        None if *frames > 1 => format!("{frames} structures; the first is {formula}"),
        None => formula.clone(),
    };
    let mut parts = vec![format!("{file} ({format}): {summary}")];
    let step = |(number, step): (usize, &StepReport)| {
        let state = step
            .charge
            .zip(step.multiplicity)
            .map(|(charge, multiplicity)| format!("{charge} {multiplicity}"));
        let energy = step.energy.map(|energy| format!("{energy:.6}"));
        vec![
            number.to_string(),
            step.level.clone(),
            state.unwrap_or_default(),
            energy.unwrap_or_default(),
            step.status.clone(),
            step.contents.join(", "),
        ]
    };
    let header = ["step", "level", "charge, spin", "energy (hartree)", "status", "gives"];
    parts.extend((!steps.is_empty()).then(|| table(&header, (1..).zip(steps).map(step))));
    let atom = |AtomReport { number, element, label, bonds, position }: &AtomReport| {
        let names = [number.to_string(), element.to_string(), label.clone().unwrap_or_default()];
        names
            .into_iter()
            .chain(position.map(|value| format!("{value:8.3}")))
            .chain([bonds.join(" ")])
            .collect()
    };
    parts.extend((!atoms.is_empty()).then(|| {
        table(
            &["atom", "", "label", "       x", "       y", "       z", "bonded to"],
            atoms.iter().map(atom),
        )
    }));
    parts.extend(core.iter().map(|(core, matches)| {
        format!("Matches of the core `{core}`: {matches}. The labels are those of the first.")
    }));
    parts.push(bullets(notes));
    paragraphs(parts)
}

pub fn description(description: &Description, settings: &DescribeSettings) -> String {
    let Description { frame, columns, conformers, notes, .. } = description;
    let place =
        settings.output.as_ref().map_or(String::new(), |path| format!(" into {}", path.display()));
    let (structures, rows, columns) = (conformers.rows.len(), frame.rows.len(), columns.len());
    let mut notes = notes.clone();
    let remarks = frame
        .rows
        .iter()
        .zip(frame.column("note").unwrap_or_default())
        .filter(|(_, note)| **note != Cell::Empty);
    let remarks: Vec<String> =
        remarks.map(|(row, note)| format!("`{}`: {note}.", row[0])).collect();
    notes.extend(
        remarks
            .first()
            .map(|first| format!("Rows with a `note`: {}. The first is {first}", remarks.len())),
    );
    let report = settings
        .report
        .as_ref()
        .map(|path| if path.is_dir() { path.join("report.html") } else { path.clone() });
    let report = report.map_or(String::new(), |path| format!("Report: {}", path.display()));
    let parts = [
        format!(
            "Described{place}: structures {structures}, rows {rows}, descriptor columns {columns}."
        ),
        bullets(&notes),
        report,
    ];
    parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join("\n")
}

/// The summary, and the table too if it is written nowhere else.
pub fn description_json(
    description: &Description,
    settings: &DescribeSettings,
) -> serde_json::Value {
    let (mut summary, frame) = (description.summary_json(), &description.frame);
    if settings.output.is_none() {
        let record = |row: &Vec<Cell>| {
            frame
                .header
                .iter()
                .cloned()
                .zip(row.iter().map(|cell| serde_json::json!(cell)))
                .collect::<serde_json::Map<_, _>>()
        };
        summary["table"] = frame.rows.iter().map(record).collect();
    }
    summary
}

pub fn screening(screening: &catlens::Screening, folder: &Path) -> String {
    let (summary, ranked) = (&screening.summary, &screening.ranked);
    let shown = ranked.header.iter().position(|name| name == "note").unwrap_or(0);
    let text = |cell: &Cell| match cell.number().filter(|number| number.fract() != 0.0) {
        Some(number) => format!("{number:.2}"),
        None => cell.to_string().chars().take(28).collect(),
    };
    let header: Vec<&str> = ranked.header[..shown].iter().map(String::as_str).collect();
    let top = table(
        &header,
        ranked.rows.iter().take(10).map(|row| row[..shown].iter().map(text).collect()),
    );
    let parts = [bullets(&summary.notes), top, bullets(&summary.answer), report(folder)];
    paragraphs(parts)
}

/// The functions of `--measure`.
pub fn functions() -> String {
    let family = |(name, functions): (&str, &[catlens::chem::measure::Function])| {
        let lines = functions
            .iter()
            .map(|function| format!("\n  {:<37} {}", function.signature(), function.meaning));
        format!("{name} functions:{}", lines.collect::<String>())
    };
    catlens::chem::measure::functions().map(family).join("\n\n")
}

pub fn predictions(predictions: &Predictions, output: Option<&Path>) -> String {
    let Predictions { frame, failed, outside_domain, notes, .. } = predictions;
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
    let Predictions { frame, failed, outside_domain, notes, .. } = predictions;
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
        let (errors, share) = (scores.errors, |value: f64| format!("{value:.3}"));
        match scores.classes {
            Some(classes) => [classes.accuracy, classes.auc, classes.brier].map(share),
            None => [figure(errors.rmse), figure(errors.mae), share(errors.r2)],
        }
    };
    let (is_validated, is_tested) = (!summary.validation.is_empty(), summary.test_rows > 0);
    let mut header = vec!["model"];
    let [held_out, test, second, third] = match summary.classes {
        Some(_) => ["held-out accuracy", "test accuracy", "AUC", "Brier"],
        None => ["held-out RMSE", "test RMSE", "MAE", "R²"],
    };
    header.extend([held_out, second, third].iter().filter(|_| is_validated));
    header.extend([test, second, third].iter().filter(|_| is_tested));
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

fn controls(summary: &Summary) -> Option<String> {
    let row = |score: &ControlScore| {
        vec![score.name.clone(), figure(score.errors.rmse), format!("{:.3}", score.errors.r2)]
    };
    let rows = summary.controls.iter().map(row);
    (rows.len() > 0).then(|| table(&["control", "held-out RMSE", "R²"], rows))
}

fn report(folder: &Path) -> String {
    format!("Report: {}", folder.join("report.html").display())
}

/// Those parts that are not empty, with a blank line between them.
fn paragraphs(parts: impl IntoIterator<Item = String>) -> String {
    Vec::from_iter(parts.into_iter().filter(|part| !part.is_empty())).join("\n\n").trim_end().into()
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
