//! Running the chosen test for coupling on the frames before each event.

use catlens_learn::clustering::Hierarchy;
use catlens_learn::{Context, Matrix};
use catlens_mechanism::States;
use catlens_mechanism::coupling::{
    self, Coupling, LeftOut, PcmciPlus, SurrogateTest, TodaYamamoto,
};

use super::Runs;
use crate::report::words::list;
use crate::settings::CouplingTest;
use crate::{Error, MechanismSettings};

/// The most frames of one run that are tested unasked.
const MOST_FRAMES: usize = 20_000;

/// A test's outcome. Its pairs name coordinates by their positions in `features`.
pub(crate) struct Couplings {
    pub features: Vec<usize>,
    /// Positions in `features`.
    pub clusters: Vec<Vec<usize>>,
    pub outcome: Outcome,
}

pub(crate) enum Outcome {
    NotAsked,
    /// Why the runs allow no test.
    Untested(String),
    Surrogates(coupling::Couplings),
    TodaYamamoto(coupling::Propagation),
    Pcmci(coupling::Network),
}

impl Couplings {
    /// Tests the `followed` features, and remarks on the runs that are too short for that.
    pub(super) fn test(
        runs: &mut Runs,
        states: &[States],
        followed: Option<&Hierarchy>,
        settings: &MechanismSettings,
        context: &Context,
    ) -> Result<Self, Error> {
        let Some(Hierarchy { columns: features, clusters, .. }) = followed else {
            return Ok(Self {
                features: Vec::new(),
                clusters: Vec::new(),
                outcome: Outcome::NotAsked,
            });
        };
        let position = |member: &usize| features.iter().position(|feature| feature == member);
        let clusters = Vec::from_iter(
            clusters.iter().map(|it| Vec::from_iter(it.iter().filter_map(position))),
        );
        let windows = || -> Vec<Matrix> {
            let window = |run| {
                let frames =
                    states.get(run).map_or(0..runs.ensemble.frames(run), |it| it.reactant.clone());
                let start = frames
                    .end
                    .saturating_sub(settings.window.unwrap_or(MOST_FRAMES))
                    .max(frames.start);
                runs.ensemble.stretch(run, start..frames.end.max(start), features)
            };
            (0..runs.analysed.len()).map(window).collect()
        };
        let lag = settings.lag;
        let outcome = match settings.coupling_test.unwrap_or_default() {
            CouplingTest::None => Ok(Outcome::NotAsked),
            CouplingTest::Surrogates => SurrogateTest { lag, window: settings.window }
                .run(&windows(), &clusters, context)
                .map(Outcome::Surrogates),
            CouplingTest::TodaYamamoto => lag
                .map_or_else(TodaYamamoto::default, |most_lags| TodaYamamoto { most_lags })
                .run(&windows(), context)
                .map(Outcome::TodaYamamoto),
            CouplingTest::Pcmci => lag
                .map_or_else(PcmciPlus::default, |lag| PcmciPlus { lag })
                .run(&windows(), context)
                .map(Outcome::Pcmci),
        };
        let left_out = match &outcome {
            Ok(Outcome::Surrogates(found)) => Some(found.left_out.clone()),
            Ok(Outcome::TodaYamamoto(found)) => Some(found.left_out.clone()),
            Ok(Outcome::Pcmci(found)) => Some(found.left_out.clone()),
            Err(coupling::Error::TooFewRuns { frames, too_short, .. }) => Some(LeftOut {
                frames_needed: *frames,
                too_short: too_short.clone(),
                constant: Vec::new(),
            }),
            _ => None,
        };
        left_out.iter().for_each(|left_out| remark(left_out, features, states.is_empty(), runs));
        let outcome = match outcome {
            Err(coupling::Error::Learn(error)) => return Err(error.into()),
            Err(error @ coupling::Error::TooManyCoordinates(_)) => {
                return Err(Error::Usage(error.to_string()));
            }
            Err(coupling::Error::TooFewRuns { usable, needed, frames, too_short }) => {
                let advice = match usable + too_short.len() {
                    1 => "for a single run there is --test pcmci",
                    all if all < needed => "add runs",
                    _ => "add runs that last longer before their events, or save frames more often",
                };
                Outcome::Untested(format!(
                    "too few runs to test for coupling: the test needs {needed} with at least {frames} frames each, and has {usable}; {advice}"
                ))
            }
            outcome => outcome.unwrap_or_else(|error| Outcome::Untested(error.to_string())),
        };
        Ok(Self { features: features.clone(), clusters, outcome })
    }

    /// Every ordered pair, the surest first.
    pub fn pairs(&self) -> Vec<Coupling> {
        let mut pairs = match &self.outcome {
            Outcome::NotAsked | Outcome::Untested(_) => Vec::new(),
            Outcome::Surrogates(found) => found.pairs.iter().map(|pair| pair.coupling).collect(),
            Outcome::TodaYamamoto(found) => found.pairs.clone(),
            Outcome::Pcmci(found) => found.pairs.clone(),
        };
        pairs.sort_by(|a, b| a.q.total_cmp(&b.q).then(b.strength.total_cmp(&a.strength)));
        pairs
    }

    /// The share of pairs for which a classical test fires within runs, and between mismatched runs.
    pub fn firing_rates(&self) -> Option<(Option<f64>, Option<f64>)> {
        match &self.outcome {
            Outcome::TodaYamamoto(found) => Some((found.matched, found.mismatched)),
            Outcome::Pcmci(found) => Some((found.matched, found.mismatched)),
            _ => None,
        }
    }

    /// The cluster of the feature at a position.
    pub fn cluster_of(&self, position: usize) -> Option<usize> {
        self.clusters.iter().position(|cluster| cluster.contains(&position))
    }
}

fn remark(left_out: &LeftOut, features: &[usize], are_whole: bool, runs: &mut Runs) {
    let frames =
        format!("{} {}frames", left_out.frames_needed, if are_whole { "" } else { "reactant " });
    for &run in &left_out.too_short {
        let remark =
            format!("Too short for the test for coupling, which takes {frames} from each run.");
        runs.sources[runs.analysed[run]].remarks.push(remark);
    }
    let still = Vec::from_iter(
        left_out.constant.iter().map(|&at| format!("`{}`", runs.feature(features[at]))),
    );
    if !still.is_empty() {
        runs.log
            .general
            .push(format!("Constant, and so not tested for coupling: {}.", list(&still, "and")));
    }
}
