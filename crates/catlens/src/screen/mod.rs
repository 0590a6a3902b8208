//! `screen`: every combination of the components' candidates, ranked.
//!
//! Each of the [`components`] is a small table of candidates, which each model reads once
//! ([`scorer`]). Their combinations ([`space`]) are never written out: models predict whole grids, and
//! the [`ranking`] keeps the best.

mod candidates;
mod components;
mod heat_map;
mod output;
mod owners;
mod ranking;
mod requirements;
mod scorer;
mod source;
mod space;
mod summary;
mod tables;

use catlens_learn::design::farthest_points;
use catlens_learn::statistics::pick;
use catlens_learn::{Context, Monitor};
use catlens_table::TargetKind;

pub(crate) use heat_map::HeatMap;
pub use summary::ScreenSummary;

use crate::folder::Checksums;
use crate::predict::Outcome;
use crate::settings::Goal;
use crate::{Error, Frame, ScreenSettings, Study};
use components::Component;
use heat_map::Tally;
use ranking::{Entry, Ranking};
use requirements::Requirement;
use scorer::Scorer;
use source::Source;
use space::Space;
use tables::{name, tabulate, usable};

/// How many are listed, and how many suggested, unless told.
const TOP: u32 = 100;
const SHORTLIST: u16 = 8;
/// The shortlist is drawn from at most so many times its length of the best combinations that qualify.
const SHORTLIST_CHOICE: usize = 5;
/// How many of the best are looked through for those.
const SHORTLIST_DEPTH: usize = 500;

/// What [`screen`] found.
#[derive(Debug, Clone)]
pub struct Screening {
    /// The best combinations: each component's candidate, `rank`, and the columns of `predict`.
    pub ranked: Frame,
    /// Good, untried and unlike combinations inside the domain, with the same columns.
    pub shortlist: Frame,
    /// The candidates that could not be predicted, each with the reason.
    pub left_out: Frame,
    /// The findings, as in `summary.json`.
    pub summary: ScreenSummary,
    /// The settings that it ran with.
    pub settings: ScreenSettings,
    inputs: Checksums,
    pub(crate) heat_map: Option<HeatMap>,
    /// What to call each ranked row, and its outcome.
    pub(crate) best: Vec<(String, Outcome)>,
}

/// Loads result folders and screens with them, and writes a result folder if `output` is set.
pub fn screen(settings: &ScreenSettings, monitor: &Monitor) -> Result<Screening, Error> {
    monitor.begin("Reading", 0);
    let studies =
        settings.result.iter().map(|folder| Study::load(folder)).collect::<Result<_, _>>()?;
    screen_with(studies, settings, monitor)
}

/// Like [`screen`], with the results in memory: the one that ranks, then any others.
pub fn screen_with(
    mut studies: Vec<Study>,
    settings: &ScreenSettings,
    monitor: &Monitor,
) -> Result<Screening, Error> {
    if studies.is_empty() {
        return Err(Error::Usage("name the folder that `fit` wrote".into()));
    } else if let Some(output) = &settings.output {
        crate::folder::check_free_for("screen", output)?;
    }
    crate::threads::run(settings.threads, || {
        let (context, mut notes) = (Context { seed: 0, monitor }, Vec::new());
        let requirements = Requirement::all(settings, &mut studies)?;
        if settings.level.is_some() && studies.iter().all(|study| study.predictor.by.is_none()) {
            return Err(Error::Usage("--level is for a result of `fit --by`; to hold a component fixed, write --vary COLUMN=VALUE".into()));
        }
        let sources = studies
            .iter()
            .map(|study| Source::new(study, settings))
            .collect::<Result<Vec<_>, _>>()?;
        let (components, scorers) = read_candidates(&sources, settings, &mut notes, &context)?;
        let inputs = Checksums::of(&output::inputs(settings), &context)?;
        let (usable, left_out) = usable(&components, &scorers, &mut notes)?;
        let has_structures = sources.iter().any(|it| it.model.structure_key().is_some());
        let space = Space::new(&components, &usable, has_structures)?;

        let (top, shortlist) = (
            settings.top.unwrap_or(TOP) as usize,
            usize::from(settings.shortlist.unwrap_or(SHORTLIST)),
        );
        let ranking = Ranking {
            scorers: &scorers,
            requirements: &requirements,
            goal: settings.goal.unwrap_or_else(|| usual_goal(&sources[0], &mut notes)),
            is_cautious: settings.cautious,
            only_untried: settings.untried,
            only_in_domain: settings.in_domain,
            length: top.max(if shortlist > 0 { SHORTLIST_DEPTH } else { 0 }),
        };
        let mut tally = Tally::new(&components, &settings.heat_map)?;
        let (list, passed) = ranking.run(&space, &mut tally, &context)?;
        if settings.cautious
            && list.is_empty()
            && passed > 0
            && !settings.untried
            && !settings.in_domain
        {
            return Err(Error::Usage("--cautious needs intervals, and the model has none for these candidates; `catlens predict` says why".into()));
        }

        let suggested = diverse(&list, shortlist, &scorers[0], &context)?;
        let listed = &list[..top.min(list.len())];
        let mut screening = Screening {
            ranked: tabulate(&list, &Vec::from_iter(0..listed.len()), &components, &scorers),
            shortlist: tabulate(&list, &suggested, &components, &scorers),
            left_out,
            inputs,
            summary: ScreenSummary::new(&components, &space, &ranking, listed, passed, notes),
            settings: settings.clone(),
            heat_map: tally.map(|tally| tally.finish(&components, &ranking)).transpose()?,
            best: listed
                .iter()
                .map(|entry| (name(entry, &components), entry.outcomes[0].clone()))
                .collect(),
        };
        let first =
            suggested.first().map(|&at| (name(&list[at], &components), &list[at].outcomes[0]));
        screening.summary.answer = crate::report::screening::answer(&screening, first);
        if let Some(output) = &settings.output {
            screening.save(output, monitor)?;
        }
        Ok(screening)
    })
}

/// The components, and each model's reading of their candidates.
fn read_candidates(
    sources: &[Source],
    settings: &ScreenSettings,
    notes: &mut Vec<String>,
    context: &Context,
) -> Result<(Vec<Component>, Vec<Scorer>), Error> {
    let mut components = Component::all(&sources[0], settings, notes, context)?;
    let is_asked = !settings.temperature.is_empty();
    match sources.iter().find(|source| {
        source.lacks_temperature(&components)
            || is_asked && source.model.schema.temperature.is_some()
    }) {
        Some(source) => components.push(Component::temperatures(source, settings, notes)?),
        None if is_asked => {
            return Err(Error::Usage(
                "the model was fitted without a temperature, so --temperature would change nothing"
                    .into(),
            ));
        }
        None => {}
    }
    let scorers = sources
        .iter()
        .map(|source| Scorer::new(source, &components, context))
        .collect::<Result<Vec<_>, _>>()?;
    let is_idle = |&at: &usize| scorers.iter().all(|scorer| scorer.ignores(at, &components[at]));
    if let Some(at) = (0..components.len()).find(is_idle) {
        let key = &components[at].keys[0];
        return Err(Error::Usage(format!(
            "`{key}` is no input of a model of whole structures, so it cannot be varied apart from them; to choose among them, write --where '{key} == …'"
        )));
    }
    Ok((components, scorers))
}

/// A selectivity with a sign is good either way, since the other enantiomer of a catalyst turns it round.
fn usual_goal(source: &Source, notes: &mut Vec<String>) -> Goal {
    let is_signed = matches!(
        source.model.schema.response.kind,
        TargetKind::Ee | TargetKind::EeFraction | TargetKind::Ddg | TargetKind::DdgKj
    );
    if is_signed
        && source.training.iter().flat_map(|training| &training.measured).any(|&value| value < 0.0)
    {
        notes.push("The selectivity goes below 0, so either sign counts as good; --goal max or min asks for one isomer.".into());
        return Goal::Abs;
    }
    Goal::Max
}

/// The places in the list of the best untried combination in the domain, and of those among the next
/// best that are least like it and each other.
fn diverse(
    list: &[Entry],
    length: usize,
    scorer: &Scorer,
    context: &Context,
) -> Result<Vec<usize>, Error> {
    let qualified = (0..list.len()).filter(|&at| list[at].is_untried() && list[at].is_in_domain());
    let mut pool: Vec<usize> = qualified.collect();
    // Among few candidates, the most unlike of many would be poor ones.
    pool.truncate((pool.len() / 4).clamp(length, SHORTLIST_CHOICE * length));
    if pool.len() <= length {
        return Ok(pool);
    }
    let inputs = scorer.inputs(&Vec::from_iter(pool.iter().map(|&at| &list[at].combination[..])));
    let mut picked =
        pick(&pool, &farthest_points(&inputs, &Vec::from_iter(0..pool.len()), length, context)?);
    picked.sort_unstable();
    Ok(picked)
}
