//! The answer in plain sentences: what matters, how far to trust it, and what to do next.

use catlens_learn::Fitted;
use catlens_learn::validation::FEWEST_UNITS;

use super::classes::sentences;
use super::words::{amount, count, figure, fixed, list, model, noun, percent};
use crate::Verdict;
use crate::error::lacking;
use crate::fit::Analysis;
use crate::summary::{
    BEYOND_LABELS, EquationSummary, ErrorShare, NEW_COMBINATIONS, Repeated, SchemeSummary, Search,
    Summary, TestSet,
};

/// A term chosen in at least this share of the folds is stable.
pub(super) const STABLE: f64 = 0.7;
/// An equation whose nested Q² is below this is of little use.
const POOR: f64 = 0.3;
/// A descriptor that correlates with the target more strongly than this may be made from it.
const SUSPICIOUS: f64 = 0.98;

pub(crate) fn answer(summary: &Summary) -> Vec<String> {
    let equation = summary.equation.as_ref();
    let rest = [
        choice(summary),
        labels(summary).or_else(|| names(summary)),
        test(summary),
        test_sets(summary),
        repeats(summary),
        sentences::findings(summary),
        equation.map(terms),
        equation.and_then(optimism),
        equation.and_then(|equation| bystander(equation, summary)),
        worst_rows(summary),
        replicates(summary),
        failures(summary),
        Some(next_step(summary)),
    ];
    [skill(summary)]
        .into_iter()
        .chain(transfer(summary))
        .chain(rest.into_iter().flatten())
        .collect()
}

/// What a reader could otherwise mistake, beyond how the table was read.
pub(crate) fn cautions(analysis: &Analysis, summary: &Summary) -> Vec<String> {
    let mut notes = Vec::new();
    if let (Some(search), Some(study)) = (&analysis.methods.search, &analysis.equation) {
        let found = study.best().terms.len();
        if study.shortlist.search == Search::Beam && search.search == Search::Exact {
            notes.push(format!(
                "There are too many subsets of {found} among {} terms to try them all, so a beam search found the \
                 equation, and a better one may exist; --set exact-limit=N raises the limit.",
                study.shortlist.pool
            ));
        }
        if let Some(asked) = search.terms.filter(|&asked| asked > found) {
            notes.push(format!(
                "The equation has {}, not {asked}: the rows, the descriptors and --max-collinearity allow no more.",
                count(found, "term")
            ));
        }
    }
    if let Some(&(column, r)) =
        analysis.trends.first().filter(|(_, r)| r.abs() > SUSPICIOUS && summary.rows >= 10)
    {
        let name = &summary.descriptors[column];
        notes.push(format!("`{name}` follows the target closely (r = {r:.3}); if it was worked out from the result, --ignore it."));
    }
    for (name, scores) in summary.models.iter().filter(|(_, scores)| !scores.test_lacks.is_empty())
    {
        notes.push(format!(
            "`{name}` is not scored on the test, which lacks {}; --rename matches names.",
            lacking(&scores.test_lacks)
        ));
    }
    if let Fitted::Network(ensemble) = &analysis.predictor.model {
        notes.extend(ensemble.divergences().iter().map(ToString::to_string));
    }
    let outcomes = analysis.test.iter().flat_map(|test| &test.outcomes);
    let repeats = outcomes.filter(|outcome| outcome.tried == "measured").count();
    if repeats > 0 {
        notes.push(format!("To the predictor, the test repeats training rows ({repeats} of {}), which flatters it.", summary.test_rows));
    }
    notes
}

/// What is new in a scheme's held-out rows.
fn subject(scheme: &SchemeSummary, summary: &Summary) -> String {
    match scheme.name.as_str() {
        NEW_COMBINATIONS
            if summary
                .validation
                .iter()
                .any(|other| other.evidence.units < scheme.evidence.units) =>
        {
            "new combinations of known components".into()
        }
        NEW_COMBINATIONS => "new rows".into(),
        label => format!("a new {}", noun(label)),
    }
}

/// `RMSE 8.6 % ee against 13.1 for the mean`.
fn against_mean(scheme: &SchemeSummary, summary: &Summary) -> String {
    let classes = |model: &str| scheme.models[model].classes;
    if let Some((own, mean)) = classes(summary.scored_as()).zip(classes("mean")) {
        return sentences::against_mean(own, mean);
    }
    let rmse = |model: &str| scheme.models[model].errors.rmse;
    format!(
        "RMSE {} against {} for the training mean",
        amount(rmse(summary.scored_as()), summary.unit),
        figure(rmse("mean"))
    )
}

fn skill(summary: &Summary) -> String {
    let predictor = model(&summary.predictor);
    let Some(scheme) = summary.validation.first() else {
        let loss = if summary.test_rows > 0 {
            "it has no verdict and no intervals"
        } else {
            "nothing here says how well it predicts"
        };
        return format!("The predictor ({predictor}) was not validated, so {loss}.");
    };
    let (subject, errors) = (subject(scheme, summary), against_mean(scheme, summary));
    match scheme.verdict {
        _ if scheme.evidence.units < FEWEST_UNITS => format!(
            "There are too few to tell: a verdict for {subject} needs {FEWEST_UNITS} to hold out, and there are {} ({errors}).",
            scheme.evidence.units
        ),
        Verdict::Predictive => {
            format!("The predictor ({predictor}) is good for {subject}: {errors}.")
        }
        Verdict::Weak => format!(
            "The predictor ({predictor}) is better than chance for {subject}, but rough: {errors}."
        ),
        Verdict::None => format!(
            "The predictor ({predictor}) is not shown to beat guessing for {subject}: {errors}."
        ),
    }
}

/// Why the figures may differ from the predictor's own row among the models.
fn choice(summary: &Summary) -> Option<String> {
    let text = "It was picked from several candidates. Each fold picked again, so these figures \
                include the cost of choosing.";
    summary.choice.map(|_| text.into())
}

/// The verdicts of the other schemes, worst first.
fn transfer(summary: &Summary) -> Vec<String> {
    let others = summary.validation.get(1..).unwrap_or_default();
    let clause = |opening: &str, is_one: &dyn Fn(&SchemeSummary) -> bool| {
        let mut schemes: Vec<&SchemeSummary> =
            others.iter().filter(|scheme| is_one(scheme)).collect();
        schemes.sort_by(|a, b| a.evidence.skill.total_cmp(&b.evidence.skill));
        let (worst, rest) = schemes.split_first()?;
        let rest: Vec<String> = rest.iter().map(|scheme| subject(scheme, summary)).collect();
        let likewise = if rest.is_empty() {
            String::new()
        } else {
            format!(" Likewise for {}.", list(&rest, "and"))
        };
        Some(format!(
            "{opening} {}: {}.{likewise}",
            subject(worst, summary),
            against_mean(worst, summary)
        ))
    };
    let judged = |scheme: &SchemeSummary, verdict| {
        scheme.evidence.units >= FEWEST_UNITS && scheme.verdict == verdict
    };
    let few = others.iter().filter(|scheme| scheme.evidence.units < FEWEST_UNITS);
    let few: Vec<String> = few.map(|scheme| subject(scheme, summary)).collect();
    let clauses = [
        clause("It does not transfer to", &|s| judged(s, Verdict::None) && s.evidence.skill <= 0.0),
        clause("It is not shown to transfer to", &|s| {
            judged(s, Verdict::None) && s.evidence.skill > 0.0
        }),
        clause("It is rough for", &|s| judged(s, Verdict::Weak)),
        clause("It is good for", &|s| judged(s, Verdict::Predictive)),
        (!few.is_empty())
            .then(|| format!("There are too few levels to tell for {}.", list(&few, "or"))),
    ];
    clauses.into_iter().flatten().collect()
}

fn labels(summary: &Summary) -> Option<String> {
    let inputs = if summary.has_structures { "structures" } else { "descriptors" };
    if summary.descriptors.is_empty() && !summary.has_structures {
        return Some(
            "The table has no descriptors, so the predictor knows the components by name only."
                .into(),
        );
    }
    if summary.verdicts.contains_key(BEYOND_LABELS) {
        return Some(format!(
            "That skill is not shown to come from the {inputs}: knowing only the components' names does about \
                    as well, however rows are held out. The overall verdict is therefore none."
        ));
    }
    let first = summary.validation.first()?;
    let [labels, mean] = ["labels", "mean"].map(|model| first.models[model].errors);
    (labels.skill_over(&mean) > 0.1 && !first.against_labels.is_better()).then(|| {
        let (subject, error) = (
            subject(first, summary),
            match first.models["labels"].classes {
                Some(scores) => format!("Brier score {}", figure(scores.brier)),
                None => format!("RMSE {}", amount(labels.rmse, summary.unit)),
            },
        );
        format!(
            "For {subject}, the {inputs} are not shown to add anything: labels alone give {error}."
        )
    })
}

/// What the fragments' names alone achieve, which is most of what a library's random folds show.
fn names(summary: &Summary) -> Option<String> {
    let of_scheme = |scheme: &SchemeSummary| {
        format!("{} for {}", figure(scheme.models["labels"].errors.rmse), subject(scheme, summary))
    };
    let errors = Vec::from_iter(summary.validation.iter().filter(|it| it.decisive).map(of_scheme));
    (summary.has_structures && summary.classes.is_none() && errors.len() > 1)
        .then(|| format!("Without the geometry, names alone give RMSE {}.", list(&errors, "and")))
}

fn test(summary: &Summary) -> Option<String> {
    let scored = |name: &str| summary.models.get(name)?.test.as_ref();
    let name =
        [summary.predictor.as_str(), "linear"].into_iter().find(|name| scored(name).is_some())?;
    let (own, mean) = (scored(name)?.errors, scored("mean")?.errors);
    let whose = if name == summary.predictor { "the predictor" } else { model(name) };
    if let Some((own, mean)) = scored(name)?.classes.zip(scored("mean")?.classes) {
        let (rows, scores) =
            (count(summary.test_rows, "test row"), sentences::against_mean(own, mean));
        return Some(format!("On the {rows}, {whose} has {scores}."));
    }
    Some(format!(
        "On the {}, {whose} has RMSE {} against {} for the training mean (R² {}).",
        count(summary.test_rows, "test row"),
        amount(own.rmse, summary.unit),
        figure(mean.rmse),
        fixed(own.r2),
    ))
}

fn test_sets(summary: &Summary) -> Option<String> {
    let of_set = |(name, set): (&String, &TestSet)| {
        Some(format!("{} on {name}", figure(set.models.get(summary.scored_as())?.errors.rmse)))
    };
    let errors: Vec<String> = summary.test_sets.iter().filter_map(of_set).collect();
    (!errors.is_empty() && summary.classes.is_none())
        .then(|| format!("Its RMSE is {}.", list(&errors, "and")))
}

fn repeats(summary: &Summary) -> Option<String> {
    let Repeated { rmse, splits, .. } = summary.repeats.get(summary.scored_as())?;
    let (mean, sd) = (figure(rmse.mean), amount(rmse.sd, summary.unit));
    Some(format!("Over {} random splits, its RMSE on the test is {mean} ± {sd}.", splits.len()))
}

fn terms(equation: &EquationSummary) -> String {
    let named = |rising: bool| -> Vec<String> {
        let mut terms: Vec<_> =
            equation.terms.iter().filter(|(_, slope)| (**slope >= 0.0) == rising).collect();
        terms.sort_by(|a, b| b.1.abs().total_cmp(&a.1.abs()));
        terms.into_iter().map(|(name, _)| name.clone()).collect()
    };
    let trends = [("rises", named(true)), ("falls", named(false))]
        .into_iter()
        .filter(|(_, names)| !names.is_empty());
    let trends: Vec<String> =
        trends.map(|(verb, names)| format!("{verb} with {}", list(&names, "and"))).collect();
    if trends.is_empty() {
        return "No descriptor could enter an equation.".into();
    }
    let unstable =
        equation.details.iter().filter(|term| term.chosen.is_some_and(|share| share < STABLE));
    let unstable: Vec<String> =
        unstable.map(|term| format!("{} ({})", term.term, percent(term.chosen))).collect();
    let doubt = match equation.scramble_p {
        Some(p) if p > 0.05 => {
            format!(" Scrambling the target does not rule out chance for these terms (p = {p:.2}).")
        }
        _ if !unstable.is_empty() => format!(
            " Repeating the search in each fold does not reliably pick {}.",
            list(&unstable, "or")
        ),
        _ => String::new(),
    };
    let subject = if equation.of.chars().count() <= 12 { &equation.of } else { "the target" };
    format!("In the best equation, {subject} {}.{doubt}", trends.join(", and "))
}

fn optimism(equation: &EquationSummary) -> Option<String> {
    let nested = equation.nested_q2.filter(|nested| equation.q2 - nested > 0.1)?;
    let cause = dominant(&equation.worst_rows, usize::MAX)
        .map_or(String::new(), |rows| format!("; of that error, {rows}"));
    Some(format!(
        "Its usual Q² of {} drops to {} once the search is repeated inside each fold{cause}.",
        fixed(equation.q2),
        fixed(nested)
    ))
}

/// Keeps a good verdict from being taken for that of a poor equation.
fn bystander(equation: &EquationSummary, summary: &Summary) -> Option<String> {
    let nested = equation.nested_q2.filter(|&nested| nested < POOR)?;
    (summary.verdict > Verdict::None && summary.scored_as() != "linear").then(|| {
        format!(
            "The verdict is not the equation's, which by itself predicts little (nested Q² {}).",
            fixed(nested)
        )
    })
}

fn worst_rows(summary: &Summary) -> Option<String> {
    let rows = dominant(&summary.worst_rows, summary.rows).filter(|_| summary.classes.is_none())?;
    Some(format!("Of the predictor's squared error, {rows}."))
}

fn replicates(summary: &Summary) -> Option<String> {
    let replicates = summary.replicates.as_ref()?;
    Some(format!(
        "Rows with the same descriptors and labels ({}) scatter by {}; no model can do better than that.",
        replicates.rows,
        amount(replicates.sd, summary.unit)
    ))
}

fn failures(summary: &Summary) -> Option<String> {
    let failed = summary.tried_and_failed.as_ref()?;
    Some(format!(
        "There is no result for {} where {} is at most {}. The models know nothing of such failures, \
         and predictions mark them as tried and failed.",
        count(failed.rows, "reaction"),
        failed.column,
        failed.highest,
    ))
}

/// Up to three rows, and a tenth of all, that cause two fifths of the squared error.
fn dominant(worst: &[ErrorShare], rows: usize) -> Option<String> {
    let share = |taken: usize| worst[..taken].iter().map(|row| row.share).sum::<f64>();
    let taken = (1..=worst.len().min(3).min(rows / 10)).find(|&taken| share(taken) >= 0.4)?;
    let names: Vec<String> =
        worst[..taken].iter().map(|row| format!("{} (row {})", row.name, row.row)).collect();
    let names = list(&names, "and");
    Some(format!("{} comes from {}", percent(share(taken)), names))
}

fn next_step(summary: &Summary) -> String {
    let holds = |scheme: &&SchemeSummary| scheme.verdict > Verdict::None;

    let advice = match summary.verdict {
        _ if summary.fails_test() => "find out how the test differs from the training rows, for on it the predictor does no better than their mean".into(),
        _ if summary.validation.is_empty() => "run it again with validation before relying on it".into(),
        Verdict::Predictive => "rank your candidates with catlens screen, and prefer those inside the domain".into(),
        Verdict::Weak if summary.classes.is_some() => "use catlens screen to sort candidates by their probability, and expect some wrong calls".into(),
        Verdict::Weak => "use catlens screen to sort candidates roughly, and judge them by their intervals".into(),
        Verdict::None => match summary.validation.iter().find(holds) {
            Some(scheme) => format!("use it only for {}; to go beyond that, measure more varied components", subject(scheme, summary)),
            None => "do not plan experiments on it; add more varied results, or descriptors closer to the mechanism".into(),
        },
    };
    format!("Next, {advice}.")
}
