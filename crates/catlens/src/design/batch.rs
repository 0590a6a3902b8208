//! The picks, with what is expected of each and why it was made.

use catlens_learn::Context;
use catlens_learn::design::{Cover, Outcome, Pick, Request, pareto_front};
use catlens_learn::statistics::{pick, range};
use catlens_table::{Cell, Column, Entry, Role};

use super::campaign::{Campaign, Objective, Standing};
use crate::report::words::{count, list};
use crate::{DesignSettings, Error};

/// How many experiments are picked unless `--batch` says.
const USUAL_SIZE: u16 = 5;
/// The most rows, run or pending, that a design takes into account.
const MOST_TAKEN: usize = 5_000;
/// The longest label that goes into a name or a reason whole.
const LONGEST_LABEL: usize = 32;

/// The experiments to run next.
pub(super) struct Batch<'a> {
    pub campaign: &'a Campaign,
    /// How many were asked for.
    pub asked: usize,
    /// The candidates picked, in order.
    pub picks: Vec<usize>,
    /// How they cover the space, if the results were too few to optimise by.
    pub cover: Option<Cover>,
    /// For each objective that can be forecast, each pick's prediction and bounds, in its own unit.
    pub forecasts: Vec<Option<Vec<[f64; 3]>>>,
    pub reasons: Vec<String>,
    /// With several objectives, the results that no other beats in all of them.
    pub front: Vec<usize>,
}

impl<'a> Batch<'a> {
    pub fn choose(
        campaign: &'a Campaign,
        settings: &DesignSettings,
        context: &Context,
    ) -> Result<Self, Error> {
        let Campaign { space, objectives, costs, .. } = campaign;
        let open = campaign.those(Standing::Open);
        let taken = [campaign.those(Standing::Run), campaign.those(Standing::Pending)].concat();
        check(campaign, &open, &taken)?;
        let asked = settings.batch.unwrap_or(USUAL_SIZE).into();
        let request = Request { open: &open, taken: &taken, costs: costs.as_deref(), count: asked };
        let outcomes = Vec::from_iter(objectives.iter().map(Objective::outcomes));

        let improving = space.improve(&outcomes, &request, context)?;
        let cover = improving.is_empty().then(|| settings.cover.unwrap_or_default());
        let picks = match cover {
            Some(method) => space.cover(method, &request, context)?,
            None => improving.iter().map(|pick| pick.row).collect(),
        };
        let forecast = |objective| forecast(campaign, objective, &picks, context);
        let mut batch = Self {
            forecasts: objectives.iter().map(forecast).collect::<Result<_, _>>()?,
            front: if outcomes.len() > 1 { pareto_front(&outcomes) } else { Vec::new() },
            reasons: Vec::new(),
            campaign,
            asked,
            picks,
            cover,
        };
        let reason = |number| batch.reason(number, improving.get(number), &taken);
        batch.reasons = (0..batch.picks.len()).map(reason).collect();
        Ok(batch)
    }

    fn reason(&self, number: usize, pick: Option<&Pick>, taken: &[usize]) -> String {
        let mut parts = vec![match (pick, self.cover) {
            (Some(pick), _) => self.prospect(number, &pick.weights),
            (_, Some(Cover::DOptimal)) => "pins down the trends".into(),
            (_, Some(Cover::Clustering)) => "typical of an untried region".into(),
            _ if number == 0 && taken.is_empty() => "at the edge of the space".into(),
            _ => "unlike all before it".into(),
        }];
        let Campaign { candidates, table, .. } = self.campaign;
        let is_untried = |column: &&Column| {
            let key = |at: usize| column.cells[candidates.rows[at]].key(column.holds_structures());
            let own = key(self.picks[number]);
            !taken.is_empty() && taken.iter().all(|&at| key(at) != own)
        };
        let labels =
            candidates.conditions.iter().filter(|&&at| candidates.roles[at] == Role::Label);
        let untried = labels.map(|&at| &table.columns[at]).filter(is_untried);
        let untried = Vec::from_iter(untried.map(|column| column.name.clone()));
        parts.extend((!untried.is_empty()).then(|| format!("new {}", list(&untried, "and"))));
        parts.join("; ")
    }

    /// How the forecast for the objective that weighed most compares with the results so far.
    fn prospect(&self, number: usize, weights: &[f64]) -> String {
        let most =
            (0..weights.len()).max_by(|&a, &b| weights[a].total_cmp(&weights[b])).unwrap_or(0);
        let objective = &self.campaign.objectives[most];
        let known = Vec::from_iter(objective.outcomes().into_iter().filter_map(Outcome::value));
        let forecast =
            self.forecasts[most].as_ref().map(|it| it[number].map(|it| objective.sign() * it));
        let best = range(&known).1;
        let prospect = match forecast {
            Some([value, ..]) if value >= best => "predicted best",
            Some([value, ..]) if value >= catlens_learn::statistics::quantile(&known, 0.75) => {
                "predicted good"
            }
            Some([_, a, b]) if a.max(b) >= best => "could be best",
            _ => "little known",
        };
        match weights.len() {
            1 => prospect.into(),
            _ => format!("{prospect} in {}", objective.response.column),
        }
    }
}

impl Campaign {
    /// The column that names the candidates, if one does.
    pub(super) fn id(&self) -> Option<&Column> {
        self.table.column(self.candidates.schema.id.as_ref()?).ok()
    }

    /// The columns that say what to run, the id first.
    pub(super) fn shown(&self) -> Vec<&Column> {
        /// Beyond so many, a sheet's own numbers are descriptors rather than conditions.
        const MOST_NUMBERS: usize = 8;
        let (conditions, roles) = (&self.candidates.conditions, &self.candidates.roles);
        let numbers = conditions.iter().filter(|&&at| roles[at] == Role::Descriptor).count();
        let is_shown = |at: &usize| match roles[*at] {
            Role::Id => !self.table.columns[*at].is_numeric(&self.candidates.rows),
            Role::Descriptor => numbers <= MOST_NUMBERS && conditions.contains(at),
            _ => conditions.contains(at),
        };
        let others = (0..roles.len()).filter(is_shown).map(|at| &self.table.columns[at]);
        let id = self.id();
        let others = others.filter(|it| id.is_none_or(|id| id.name != it.name));
        let mut shown = Vec::from_iter(id.into_iter().chain(others));
        // A joined table's SMILES would only repeat the sheet's.
        let is_own = |column: &Column| column.origin.source == self.table.origin.source;
        if shown.iter().any(|it| is_own(it) && it.holds_structures()) {
            shown.retain(|it| is_own(it) || !it.holds_structures());
        }
        shown
    }

    /// A candidate's row in its sheet.
    pub(super) fn line(&self, at: usize) -> u32 {
        self.table.origin.lines[self.candidates.rows[at]]
    }

    /// A candidate's cell in a column, cut short for the eye.
    pub(super) fn label(&self, column: &Column, at: usize) -> String {
        let text = column.cells[self.candidates.rows[at]].to_string();
        match text.chars().count() > LONGEST_LABEL {
            true => text.chars().take(LONGEST_LABEL - 1).chain(['…']).collect(),
            false => text,
        }
    }

    /// What to call a candidate, given the columns [`shown`](Self::shown).
    pub(super) fn name(&self, shown: &[&Column], at: usize) -> String {
        let is_text = |it: &&&Column| matches!(it.cells[self.candidates.rows[at]], Cell::Text(_));
        let has_names = shown.iter().filter(is_text).any(|it| !it.holds_structures());
        let is_apt = |it: &&&Column| is_text(it) && !(has_names && it.holds_structures());
        let words = shown.iter().filter(is_apt).take(4).map(|column| self.label(column, at));
        match words.collect::<Vec<_>>().join(" / ") {
            words if words.is_empty() => format!("row {}", self.line(at)),
            words => format!("row {} ({words})", self.line(at)),
        }
    }
}

/// Each pick's prediction and bounds. Failed reactions have no value, and take no part.
fn forecast(
    Campaign { space, candidates, .. }: &Campaign,
    Objective { response, entries, .. }: &Objective,
    picks: &[usize],
    context: &Context,
) -> Result<Option<Vec<[f64; 3]>>, Error> {
    let modelled = |(at, entry): (usize, &Entry)| match *entry {
        Entry::Measured(value) => Some((at, response.to_model(value, candidates.temperatures[at]))),
        _ => None,
    };
    let known = entries.iter().enumerate().filter_map(modelled).filter(|it| it.1.is_finite());
    let (rows, values): (Vec<usize>, Vec<f64>) = known.unzip();
    let (floor, ceiling) = response.bounds(&values);
    let measured = |(forecast, kelvin): ([f64; 3], _)| {
        let bounded = |it: f64| it.max(floor.unwrap_or(it)).min(ceiling.unwrap_or(f64::INFINITY));
        forecast.map(|value| response.to_measured(bounded(value), kelvin))
    };
    let forecasts = space.forecast(&rows, &values, picks, context)?;
    Ok(forecasts.map(|it| {
        it.into_iter().zip(pick(&candidates.temperatures, picks)).map(measured).collect()
    }))
}

fn check(campaign: &Campaign, open: &[usize], taken: &[usize]) -> Result<(), Error> {
    let source = &campaign.table.origin.source;
    Err(Error::Usage(if open.is_empty() {
        format!(
            "no candidate is left in {source}: {} run or pending, {} excluded, {} without descriptors; add rows whose result cells are empty",
            count(taken.len(), "row"),
            campaign.those(Standing::Excluded).len(),
            campaign.candidates.set_aside.len(),
        )
    } else if taken.len() > MOST_TAKEN {
        format!(
            "{source} has {} rows run or pending, and the limit is {MOST_TAKEN}; with so many results, use `catlens fit` and `catlens screen`",
            taken.len()
        )
    } else {
        return Ok(());
    }))
}
