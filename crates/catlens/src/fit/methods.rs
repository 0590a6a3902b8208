//! From model settings to learners.

use catlens_learn::Method;
use catlens_learn::linear::{BestSubset, EquationAverage, Factors};
use catlens_learn::trees::ExtraTrees;
use catlens_table::names::{nearest, position_among};

use crate::Error;
use crate::settings::ModelSettings;

const MODELS: [&str; 3] = ["extra-trees", "linear-average", "linear"];
const KEYS: [&str; 5] = ["trees", "column-share", "min-leaf", "keep", "exact-limit"];

/// The learners of one fit.
#[derive(Debug, Clone)]
pub(crate) struct Methods {
    /// The predictors to choose from; not empty.
    pub candidates: Vec<Method>,
    /// The search behind the equation, unless only trees were asked for.
    pub search: Option<BestSubset>,
}

impl Methods {
    /// The learners for a table with these `descriptors` and so many `units`.
    pub fn new(
        settings: &ModelSettings,
        descriptors: &[String],
        units: usize,
    ) -> Result<Self, Error> {
        if descriptors.is_empty() {
            return match settings.model.first() {
                None => Ok(Self { candidates: vec![Method::Labels], search: None }),
                Some(model) => Err(Error::Usage(format!(
                    "`{model}` needs descriptors, and the table has only labels; add some with --join or --classifier"
                ))),
            };
        }
        let (mut search, trees) = configure(settings, descriptors)?;
        // Settled here, so that every fold considers the sizes that the final fit does.
        search.max_terms = search.max_terms.or(Some(search.largest_size(units)));
        let asked: Vec<String> =
            settings.model.iter().map(|name| name.trim().to_lowercase()).collect();
        if let Some(unknown) = asked.iter().find(|name| !MODELS.contains(&name.as_str())) {
            return Err(no_such("model", unknown, &MODELS));
        }
        let all = [
            Method::ExtraTrees(trees),
            Method::LinearAverage(EquationAverage { search: search.clone() }),
            Method::Linear(search.clone()),
        ];
        let is_wanted = |method: &Method| match asked.is_empty() {
            true => !matches!(method, Method::Linear(_)),
            false => asked.iter().any(|name| name == method.name()),
        };
        let candidates: Vec<Method> = all.into_iter().filter(is_wanted).collect();
        let has_equation = candidates.iter().any(|method| !matches!(method, Method::ExtraTrees(_)));
        Ok(Self { candidates, search: has_equation.then_some(search) })
    }

    /// The equation, where it is not a candidate itself.
    pub fn companions(&self) -> Vec<Method> {
        let equation = self.search.clone().map(Method::Linear);
        equation.into_iter().filter(|equation| !self.candidates.contains(equation)).collect()
    }
}

fn configure(
    settings: &ModelSettings,
    descriptors: &[String],
) -> Result<(BestSubset, ExtraTrees), Error> {
    let usual = BestSubset::default();
    let mut forced = Vec::new();
    for text in &settings.force {
        let whole = term(text, descriptors).map(|term| vec![term]);
        forced.extend(
            whole.or_else(|_| text.split(',').map(|part| term(part, descriptors)).collect())?,
        );
    }
    forced.sort_unstable();
    forced.dedup();
    let mut search = BestSubset {
        terms: settings.terms,
        max_terms: settings.max_terms,
        max_collinearity: settings.max_collinearity.unwrap_or(usual.max_collinearity),
        search: settings.search.unwrap_or_default(),
        rank: settings.rank.unwrap_or_default(),
        cross_terms: settings.cross_terms,
        squared_terms: settings.squared_terms,
        robust: settings.robust,
        forced,
        ..usual
    };
    let mut trees = ExtraTrees::default();
    for text in &settings.set {
        let (key, value) = text.split_once('=').unwrap_or((text, ""));
        match key.trim().replace('_', "-").as_str() {
            "trees" => trees.trees = number(key, value)?,
            "column-share" => trees.column_share = number(key, value)?,
            "min-leaf" => trees.min_leaf = number(key, value)?,
            "keep" => search.keep = number(key, value)?,
            "exact-limit" => search.exact_limit = number(key, value)?,
            _ => return Err(no_such("--set key", key, &KEYS)),
        }
    }
    Ok((search, trees))
}

/// Reads `a`, `a^2` or `a*b`, where a name can hold a `*` of its own.
fn term(text: &str, descriptors: &[String]) -> Result<Factors, Error> {
    let find = |name: &str| position_among(descriptors.iter().map(String::as_str), name.trim());
    let square =
        || find(text.trim().strip_suffix("^2")?).map(|column| Factors::product(column, column));
    let product = |(at, _)| Some(Factors::product(find(&text[..at])?, find(&text[at + 1..])?));
    let found = find(text).map(|column| Factors(column, None)).or_else(square);
    found.or_else(|| text.match_indices('*').find_map(product)).ok_or_else(|| {
        let advice = match nearest(text, descriptors) {
            Some(nearest) => format!("did you mean `{nearest}`?"),
            None => "`catlens inspect` shows each column's role".into(),
        };
        Error::Usage(format!("--force `{text}` is not made of descriptors; {advice}"))
    })
}

fn number<T: std::str::FromStr<Err: std::fmt::Display>>(
    key: &str,
    value: &str,
) -> Result<T, Error> {
    let wrong = |error| {
        Error::Usage(format!(
            "--set {key} takes a number, as in trees=200, not `{value}` ({error})"
        ))
    };
    value.trim().parse().map_err(wrong)
}

fn no_such(what: &str, name: &str, known: &[&str]) -> Error {
    Error::Usage(format!("there is no {what} `{name}`; choose from {}", known.join(", ")))
}
