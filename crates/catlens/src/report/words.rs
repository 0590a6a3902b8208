//! Numbers, units and lists as they read in a sentence.

use catlens_table::TargetKind;

use crate::Verdict;
use crate::summary::{EquationSummary, Summary};

/// What stands in for a figure that is undefined.
const UNDEFINED: &str = "–";

/// A number as the reports give it: to three significant digits.
pub fn figure(value: f64) -> String {
    match value.abs() {
        size if !size.is_finite() => UNDEFINED.into(),
        0.0 => "0".into(),
        size if !(1e-4..1e7).contains(&size) => format!("{value:.2e}").replace('-', "−"),
        size => {
            format!("{value:.*}", (2.0 - size.log10().floor()).max(0.0) as usize).replace('-', "−")
        }
    }
}

/// Two decimals, as R² is quoted.
pub(super) fn fixed(value: impl Into<Option<f64>>) -> String {
    match value.into().filter(|value| value.is_finite()) {
        Some(value) if value.abs() >= 100.0 => figure(value),
        Some(value) => format!("{value:.2}").replace("-0.00", "0.00").replace('-', "−"),
        None => UNDEFINED.into(),
    }
}

pub(super) fn percent(share: impl Into<Option<f64>>) -> String {
    share
        .into()
        .filter(|share| share.is_finite())
        .map_or(UNDEFINED.into(), |share| format!("{:.0} %", 100.0 * share))
}

pub(super) fn p_value(p: f64) -> String {
    if p < 0.001 { "< 0.001".into() } else { format!("{p:.3}") }
}

/// `1 row`, `2 rows`.
pub(crate) fn count(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// A whole number with its thousands set off: `10,000,000`.
pub(crate) fn thousands(number: f64) -> String {
    let digits = format!("{number:.0}").into_bytes();
    digits.rchunks(3).rev().map(String::from_utf8_lossy).collect::<Vec<_>>().join(",")
}

/// `a, b and c`, or with another `conjunction`.
pub(crate) fn list(items: &[String], conjunction: &str) -> String {
    match items {
        [rest @ .., last] if !rest.is_empty() => {
            format!("{} {conjunction} {last}", rest.join(", "))
        }
        _ => items.concat(),
    }
}

/// A figure with its unit, if there is one.
pub(crate) fn amount(value: f64, unit: &str) -> String {
    format!("{} {unit}", figure(value)).trim_end().into()
}

/// A model's name in a sentence.
pub(super) fn model(name: &str) -> &str {
    match name {
        "mean" => "the training mean",
        "labels" => "labels alone",
        "blend" => "the blend",
        "choice" => "the choice among the candidates",
        "linear" => "the best equation",
        "linear-average" => "the average of the best equations",
        "extra-trees" => "extra trees",
        "random-forest" => "a random forest",
        "boosting" => "gradient boosting",
        "gaussian-process" => "a Gaussian process",
        "knn" => "nearest neighbours",
        "ridge" => "ridge regression",
        "lasso" => "the LASSO",
        "pls" => "partial least squares",
        "pcr" => "principal component regression",
        "logistic" => "logistic regression",
        "threshold" => "the threshold",
        "kernel" => "the kernel model",
        "schnet" => "SchNet",
        "painn" => "PaiNN",
        "dimenet" => "DimeNet++",
        "spherenet" => "SphereNet",
        "comenet" => "ComENet",
        "gcn" => "a GCN",
        "gat" => "a GAT",
        "mlp" => "an MLP",
        other => other,
    }
}

/// A model's name at the start of a row.
pub(super) fn title(name: &str) -> String {
    let words = model(name);
    capitalised(
        ["the ", "a ", "an "]
            .iter()
            .find_map(|article| words.strip_prefix(article))
            .unwrap_or(words),
    )
}

pub(crate) fn capitalised(text: &str) -> String {
    let mut characters = text.chars();
    characters.next().into_iter().flat_map(char::to_uppercase).chain(characters).collect()
}

/// A label's column as a noun: `ligand (lig_name)`.
pub(super) fn noun(label: &str) -> String {
    let lower = label.to_lowercase();
    let word = match ["name", "id"]
        .iter()
        .find_map(|end| lower.strip_suffix(end))
        .unwrap_or(&lower)
        .trim_end_matches(['_', ' '])
    {
        "lig" => "ligand",
        "cat" => "catalyst",
        "sub" => "substrate",
        "sol" | "solv" => "solvent",
        "nuc" => "nucleophile",
        "add" => "additive",
        _ => return label.into(),
    };
    format!("{word} ({label})")
}

/// The target as an axis names it.
pub(super) fn quantity(summary: &Summary) -> String {
    quantity_of(&summary.target, summary.target_kind)
}

/// A column of some kind as an axis names it.
pub(super) fn quantity_of(column: &str, kind: TargetKind) -> String {
    match kind {
        TargetKind::Ddg | TargetKind::DdgKj => format!("ΔΔG‡ ({})", kind.unit()),
        _ => with_unit(column, kind.unit()),
    }
}

/// `yield (%)`, unless the name has the unit already or there is none.
pub(crate) fn with_unit(name: &str, unit: &str) -> String {
    let unit = unit.trim_end_matches(" ee");
    if name.contains(unit) { name.into() } else { format!("{name} ({unit})") }
}

/// What the equation gives, as an axis names it.
pub(super) fn modelled_quantity(summary: &Summary, equation: &EquationSummary) -> String {
    if equation.of == summary.target {
        quantity(summary)
    } else {
        with_unit(&equation.of, equation.unit)
    }
}

impl Summary {
    /// What the models learn from: `3 descriptors`, or `whole structures`.
    pub fn inputs(&self) -> String {
        match (self.has_structures, &self.descriptors[..]) {
            (false, descriptors) => count(descriptors.len(), "descriptor"),
            (true, []) => "whole structures".into(),
            (true, few @ ([_] | [_, _] | [_, _, _])) => {
                format!("whole structures with {}", list(few, "and"))
            }
            (true, many) => format!("whole structures with {}", count(many.len(), "descriptor")),
        }
    }

    /// The verdict, with what qualifies it.
    pub fn verdict_in_words(&self) -> String {
        match self.verdict {
            _ if self.validation.is_empty() => "not validated".into(),
            Verdict::Predictive if self.fails_test() => "predictive, but it fails the test".into(),
            Verdict::None if self.verdicts.values().any(|&verdict| verdict > Verdict::None) => {
                "none beyond known components".into()
            }
            verdict => verdict.to_string(),
        }
    }

    /// The equation in one line, such as `ΔΔG‡ (kcal/mol) = 1.20 + 0.473 B1 − 0.162 HOMO`.
    pub fn formula(&self) -> Option<String> {
        let equation = self.equation.as_ref()?;
        let term = |(name, slope): (&String, &f64)| {
            format!(" {} {} {name}", if *slope < 0.0 { '−' } else { '+' }, figure(slope.abs()))
        };
        let terms: String = equation.terms.iter().map(term).collect();
        Some(format!(
            "{} = {}{terms}",
            modelled_quantity(self, equation),
            figure(equation.intercept)
        ))
    }
}
