//! Frames picked from trajectories, as structures.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use catlens_chem::{Atom, Element, Snapshot, Structure};
use catlens_io::trajectories::{Trajectory, run_name};
use catlens_learn::Context;

use crate::jobs::MOST_ATOMS;
use crate::{ComputeSettings, Error, Failure};

/// The most frames that are taken from one run.
const MOST_FRAMES: usize = 100_000;

/// Hands over the frames that are asked for. Returns the files and the notes.
pub(super) fn each(
    settings: &ComputeSettings,
    context: &Context,
    mut take: impl FnMut(Result<Structure, Failure>) -> Result<(), Error>,
) -> Result<(Vec<PathBuf>, Vec<String>), Error> {
    let ranges =
        settings.frames.iter().flat_map(|it| (it.first..=it.last).step_by(it.step.max(1) as usize));
    let wanted = Vec::from_iter(ranges.take(MOST_FRAMES + 1).map(|frame| frame as usize));
    if wanted.len() > MOST_FRAMES {
        return Err(Error::Usage(format!(
            "--frames names more than {MOST_FRAMES} frames; take every nth, as in 0:5000:50"
        )));
    }
    let (wanted, mut notes) = (BTreeSet::from_iter(wanted), Vec::new());
    context.monitor.begin("Reading", settings.paths.len());
    for path in settings.paths.iter().map(Path::new) {
        let failure = |cause: String| Failure { name: path.display().to_string(), cause };
        match Run::open(path, settings) {
            Err(error) => take(Err(failure(error.to_string())))?,
            Ok(mut run) => {
                for (taken, &frame) in wanted.iter().enumerate() {
                    context.check()?;
                    let found = run.frame(frame).transpose();
                    let is_last = !matches!(found, Some(Ok(_)));
                    let ending =
                        format!("it has only {} frames, counted from 0", run.trajectory.position());
                    match found {
                        Some(structure) => {
                            take(structure.map_err(|error| failure(error.to_string())))?
                        }
                        None if taken == 0 => take(Err(failure(ending)))?,
                        None => notes.push(format!("{}: {ending}.", run.name)),
                    }
                    if is_last {
                        break;
                    }
                }
            }
        }
        context.monitor.advance();
    }
    Ok((settings.paths.iter().map(PathBuf::from).collect(), notes))
}

struct Run {
    name: String,
    trajectory: Trajectory,
    /// Of the atoms that are selected.
    elements: Vec<Element>,
}

impl Run {
    fn open(path: &Path, settings: &ComputeSettings) -> Result<Self, Error> {
        let mut trajectory = Trajectory::open(path, &settings.atoms.options())?;
        let selected = match &settings.select {
            Some(text) => crate::mechanism::selected(&trajectory, text)?,
            None => (0..trajectory.solute().unwrap_or(trajectory.atoms())).collect(),
        };
        if selected.len() > MOST_ATOMS {
            return Err(Error::Run(format!(
                "it has over {MOST_ATOMS} atoms; pick some with --select"
            )));
        }
        let elements = trajectory.elements()?;
        let elements = selected.iter().map(|&atom| elements[atom]).collect();
        trajectory.select(&selected)?;
        Ok(Self { name: run_name(path), trajectory, elements })
    }

    /// A frame that lies ahead, unless the run ends first.
    fn frame(&mut self, frame: usize) -> Result<Option<Structure>, Error> {
        let mut snapshot = Snapshot::default();
        self.trajectory.skip(frame - self.trajectory.position())?;
        if !self.trajectory.read(&mut snapshot)? {
            return Ok(None);
        }
        catlens_mechanism::make_whole(self.elements.clone(), &mut snapshot)?;
        let atoms = self
            .elements
            .iter()
            .zip(snapshot.positions)
            .map(|(&element, position)| Atom { element, position });
        let name = Some(format!("{}_frame{frame}", self.name));
        let (charge, multiplicity) = self.trajectory.state();
        Ok(Some(Structure {
            name,
            atoms: atoms.collect(),
            charge,
            multiplicity,
            ..Structure::default()
        }))
    }
}
