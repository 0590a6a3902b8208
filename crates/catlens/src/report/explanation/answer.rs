//! An explanation in plain sentences.

use catlens_learn::explain::{Attribution, LEAST_R2, Loss};
use catlens_table::TargetKind;
use indexmap::IndexMap;

use crate::Verdict;
use crate::explain::summary::{GroupLoss, Importance, Prediction, Summary};
use crate::report::words::{amount, count, figure, fixed, list, model, percent};

/// How many components, descriptors or groups a sentence names.
const NAMED: usize = 3;
/// A descriptor with less than this of the leading one's share is not named.
const SLIGHT: f64 = 0.1;
/// From this rank correlation on, a contribution is said to rise or fall with its descriptor.
const STEADY: f64 = 0.7;

/// What matters, whether that holds on held-out rows, and how far the model can be trusted.
pub(crate) fn answer(summary: &Summary) -> Vec<String> {
    if let Some(fragments) = &summary.fragments {
        return super::fragments::answer(summary, fragments);
    }
    let only_row = summary.explained.first().filter(|_| summary.explained.len() == 1);
    let sentences = [
        only_row.map(|row| prediction(summary, row)),
        components(summary),
        descriptors(summary),
        held_out(summary),
        Some(trust(summary)),
    ];
    sentences.into_iter().flatten().collect()
}

fn components(summary: &Summary) -> Option<String> {
    let used = summary.components.iter().filter(|(_, it)| it.share >= 0.005).take(NAMED + 1);
    let shares = used.map(|(name, it)| format!("{name} ({})", percent(it.share)));
    let shares: Vec<String> = shares.collect();
    (shares.len() > 1)
        .then(|| format!("The predictions of {} turn on {}.", summary.of, list(&shares, "and")))
}

fn descriptors(summary: &Summary) -> Option<String> {
    if summary.importance.is_empty() {
        return Some("The model predicts the same for every row, so nothing contributes.".into());
    }
    // Labels have no direction, and are the components that were just named.
    let leading = summary.importance.iter().take(NAMED).filter(|(_, it)| it.direction.is_some());
    let leading: Vec<String> = leading
        .filter(|(_, it)| it.share >= SLIGHT * summary.importance[0].share)
        .map(|(name, it)| format!("{name} ({}; {})", percent(it.share), trend(it)))
        .collect();
    (!leading.is_empty()).then(|| format!("The model leans most on {}.", list(&leading, "and")))
}

/// How the prediction moves with a descriptor.
pub(super) fn trend(importance: &Importance) -> &'static str {
    match importance.direction {
        Some(rho) if rho >= STEADY => "more raises the prediction",
        Some(rho) if rho <= -STEADY => "more lowers the prediction",
        Some(_) => "no steady direction",
        None => "",
    }
}

fn held_out(summary: &Summary) -> Option<String> {
    let r2 = fixed(summary.held_out_r2?);
    let clear = summary.permutation.iter().filter(|group| group.r2_lost.lower > 0.0).take(NAMED);
    let clear: Vec<String> =
        clear.map(|it| format!("{} ({})", group_name(it), fixed(it.r2_lost.mean))).collect();
    Some(match clear.is_empty() {
        true => format!(
            "On held-out rows (R² {r2}), shuffling no one group of descriptors clearly harms the model, so the data do not single any out."
        ),
        false => format!(
            "On held-out rows (R² {r2}), the most R² is lost by shuffling {}.",
            list(&clear, "and")
        ),
    })
}

pub(super) fn trust(summary: &Summary) -> String {
    let name = model(&summary.predictor);
    match summary.verdict {
        Some(Verdict::Predictive) if summary.fragments.is_some() => format!(
            "The fit found this model ({name}) predictive. The credits describe its predictions, and compare only the fragments that it was shown."
        ),
        Some(Verdict::Predictive) => format!(
            "The fit found this model ({name}) predictive. What it uses need not be a cause: a correlated descriptor could serve as well."
        ),
        Some(Verdict::Weak) => {
            format!("The fit found this model ({name}) only weak, so take all this as hints.")
        }
        Some(Verdict::None) => format!(
            "The fit gave this model ({name}) the verdict none, so all this describes the model and may not hold for new compounds; the fit's report says what it is good for."
        ),
        None => format!(
            "This model ({name}) was not validated, so all this describes the model and may not hold for the chemistry."
        ),
    }
}

/// One row's prediction, and what moves it most.
pub(super) fn prediction(summary: &Summary, row: &Prediction) -> String {
    let parts = if summary.components.len() > 1 { &row.components } else { &row.contributions };
    let causes = format!(
        " The model moves {} from a baseline of {} to {}, most through {}.",
        super::quantity(summary),
        figure(summary.baseline),
        figure(row.sum),
        largest(parts)
    );
    predicted(summary, row) + if parts.is_empty() { "" } else { &causes }
}

/// The first few of some contributions, each with its sign.
pub(super) fn largest(parts: &IndexMap<String, f64>) -> String {
    let part = |(name, &value): (&String, &f64)| format!("{name} ({})", signed(value));
    list(&Vec::from_iter(parts.iter().take(NAMED).map(part)), "and")
}

pub(super) fn signed(value: f64) -> String {
    format!("{}{}", if value > 0.0 { "+" } else { "" }, figure(value))
}

/// One row's prediction, with what `predict` says beside it.
pub(super) fn predicted(summary: &Summary, row: &Prediction) -> String {
    let unit = match summary.target_kind {
        TargetKind::Class => "as its chance of being active",
        kind => kind.unit(),
    };
    let interval = row
        .interval
        .map(|(lower, upper)| format!("90 % interval {} to {}", figure(lower), figure(upper)));
    let measured =
        row.measured.map(|value| format!("measured {}, which the model has seen", figure(value)));
    let note = Some(row.note.clone()).filter(|note| !note.is_empty());
    let remarks = Vec::from_iter([interval, measured, note].into_iter().flatten()).join("; ");
    let remarks = if remarks.is_empty() { remarks } else { format!(" ({remarks})") };
    format!("{} is predicted at {}{remarks}.", row.name, amount(row.prediction, unit))
}

pub(super) fn group_name(group: &GroupLoss) -> String {
    match group.descriptors.len() - 1 {
        0 => group.descriptors[0].clone(),
        others => format!("{} with {}", group.descriptors[0], count(others, "correlate")),
    }
}

pub(super) fn interval(loss: Loss) -> String {
    format!("{} to {}", fixed(loss.lower), fixed(loss.upper))
}

/// A paragraph fit for a paper's supporting information.
pub(super) fn method(summary: &Summary) -> String {
    if let Some(fragments) = &summary.fragments {
        return super::fragments::method(summary, fragments);
    }
    let way = |method: &Attribution| match method {
        Attribution::TreeShap => "exact path-dependent TreeSHAP values of the trees",
        Attribution::KernelShapley => {
            "exact Shapley values of the kriging models, with each descriptor left out independently, centred on the training rows"
        }
        Attribution::Terms => {
            "the terms of the equation, with a product shared equally between its factors"
        }
        Attribution::SampledShapley => {
            "Shapley values against the training rows, estimated from random orders that keep each component's descriptors together"
        }
    };
    let ways: Vec<String> = summary.methods.iter().map(|method| way(method).into()).collect();
    let contributions = match ways.len() {
        0 => String::new(),
        1 => format!(" The contributions are {}.", ways[0]),
        _ => {
            format!(" The contributions combine, by the members' weights, {}.", ways.join("; and "))
        }
    };
    let permutation = summary.held_out_r2.map(|_| {
        format!(
            " For permutation importance the model was fitted again in five folds that keep the fit's units whole. Each descriptor was replaced, together with those having r² ≥ {LEAST_R2} to it, by the values of another held-out unit; intervals are Student's over the units, with the variance doubled because the folds share their training rows, and are not corrected for the number of groups."
        )
    });
    format!(
        "Predictions of {} by {} were explained with catlens {}.{contributions} Importance is the mean absolute contribution over {} of {}.{}",
        summary.of,
        model(&summary.predictor),
        summary.catlens,
        summary.rows_sampled,
        count(summary.rows, "training row"),
        permutation.unwrap_or_default(),
    )
}
