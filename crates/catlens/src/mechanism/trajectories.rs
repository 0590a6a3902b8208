//! Reading trajectories: once for their events, and again for the coordinates that those suggest.

use std::path::PathBuf;

use catlens_chem::{Atom, Element, Graph, Snapshot};
use catlens_io::trajectories::{Options, Trajectory};
use catlens_learn::Context;
use catlens_mechanism::{Coordinates, Kind, Pathways, Request, Run, Series, System, Watch, select};
use rayon::prelude::*;

use super::runs::{self, Events, Reading, Watched};
use super::sources::{Log, Source, commonest};
use crate::folder::Checksums;
use crate::report::words::count;
use crate::{Error, MechanismSettings};

/// The atoms of the runs, and the way back to their frames.
pub(crate) struct Atoms {
    pub elements: Vec<Element>,
    pub coordinates: Coordinates,
    reader: Reader,
}

struct Reader {
    options: Options,
    stride: usize,
}

/// What opening a file tells.
struct Opening {
    elements: Vec<Element>,
    time_step: Option<f64>,
    side_files: Vec<PathBuf>,
}

pub(super) fn read(
    sources: &mut Vec<Source>,
    events: &Events,
    settings: &MechanismSettings,
    log: &mut Log,
    context: &Context,
) -> Result<Reading, Error> {
    if !(settings.used.is_empty() && settings.ignore.is_empty() && settings.energy.is_none()) {
        return Err(Error::Usage(
            "--use, --ignore and --energy are for tables; with trajectories see --select and --measure".into(),
        ));
    }
    let reader = Reader { options: settings.atoms.options(), stride: runs::stride(settings) };
    let frame_time = reader.stride as f64 * reader.agree(sources, settings, log, context)?;
    let (system, selection) = reader.system(sources, settings, log)?;

    context.monitor.begin("Finding events", sources.len());
    let mut runs = log.sift(sources, context, |source| {
        let mut watch = Watch::new(&system, frame_time);
        let file =
            reader.each_frame(source, selection.as_deref(), usize::MAX, context, |frame| {
                watch.push(frame)
            })?;
        source.remarks.extend_from_slice(file.notes());
        if file.is_truncated() {
            let frame = file.position();
            source.remarks.push(format!("It breaks off in frame {frame}, which is set aside."));
        }
        Ok(watch.finish()?)
    })?;
    if *events == Events::Bonds {
        runs = of_the_reactant(runs, sources, log)?;
    }
    sources.iter_mut().enumerate().for_each(|(slot, source)| source.slot = slot);
    let (coordinates, wanted) = choose(&system, &runs, events, settings)?;

    context.monitor.begin("Measuring coordinates", wanted.iter().filter(|&&is| is).count());
    let record = |(source, run): (&Source, &Run)| {
        if !wanted[source.slot] {
            return Ok(None);
        }
        let mut recorder = coordinates.recorder(source.slot, run.frames);
        let atoms = Some(coordinates.atoms_in(source.slot));
        reader.each_frame(source, atoms, run.frames, context, |frame| recorder.push(frame))?;
        context.monitor.advance();
        let series = Some(recorder.finish()).filter(|series| series.frames() == run.frames);
        series.map(Some).ok_or_else(|| changed(source))
    };
    let series: Vec<Option<Series>> =
        sources.par_iter().zip(&runs).with_max_len(1).map(record).collect::<Result<_, Error>>()?;
    let watch = |at: usize| Watched {
        runs: series.iter().flatten().map(|series| series.column(at).to_vec()).collect(),
        period: match coordinates.list()[at].kind {
            Kind::Torsion { period } => Some(period),
            _ => None,
        },
    };
    Ok(Reading {
        watched: events
            .conditions()
            .iter()
            .filter_map(|it| coordinates.find(&it.column))
            .map(watch)
            .collect(),
        coordinates: coordinates.list().to_vec(),
        atoms: Some(Atoms { elements: system.elements().to_vec(), coordinates, reader }),
        frame_time: Some(frame_time),
        runs,
        series,
    })
}

/// Counts the runs that react and return, and sets aside those that start in the product.
fn of_the_reactant(
    mut runs: Vec<Run>,
    sources: &mut Vec<Source>,
    log: &mut Log,
) -> Result<Vec<Run>, Error> {
    for (source, _) in sources.iter_mut().zip(Pathways::count_returns(&mut runs)).filter(|it| it.1)
    {
        source.remarks.push("It reacts and returns, and counts as far as its return.".into());
    }
    let keep = |(starts_in_product, run)| match starts_in_product {
        true => Err(Error::Run("it starts with the bonds that most runs end with".into())),
        false => Ok(run),
    };
    log.keep(sources, Pathways::start_in_product(&runs).into_iter().zip(runs).map(keep).collect())
}

/// The coordinates, and for each run whether they are to be measured in it.
fn choose(
    system: &System,
    runs: &[Run],
    events: &Events,
    settings: &MechanismSettings,
) -> Result<(Coordinates, Vec<bool>), Error> {
    let mut pathways = Pathways::sort(runs);
    match settings.side {
        Some(side) if side >= pathways.pathways.len() => {
            let found = count(pathways.pathways.len().saturating_sub(1), "side pathway");
            return Err(Error::Usage(format!("--side is {side}, but these runs have {found}")));
        }
        Some(side) => pathways.pathways.swap(0, side),
        None => {}
    }
    let mut request = Request {
        set: settings.coordinates.unwrap_or_default(),
        sites: settings.site.clone(),
        coordinates: settings.measure.clone(),
    };
    let mut coordinates = Coordinates::choose(system, runs, &pathways, &request);
    // What a threshold or --couple names is measured, even if it is not in the set.
    for text in events.conditions().into_iter().map(|it| &it.column).chain(&settings.couple) {
        let is_known = coordinates.as_ref().is_ok_and(|known| known.find(text).is_some());
        if !is_known && !text.contains('(') {
            request.coordinates.push(text.clone());
            coordinates = Coordinates::choose(system, runs, &pathways, &request);
        }
    }
    let coordinates = coordinates?;
    if let Some(lost) = events.conditions().iter().find(|it| coordinates.find(&it.column).is_none())
    {
        return Err(Error::Usage(format!(
            "`{}` is no coordinate; name it with --measure NAME=SITES, and use that name",
            lost.column
        )));
    }
    let is_wanted = |run| *events != Events::Bonds || pathways.main_runs().contains(&run);
    Ok((coordinates, (0..runs.len()).map(is_wanted).collect()))
}

impl Reader {
    fn open(&self, source: &Source) -> Result<Trajectory, Error> {
        Ok(Trajectory::open(source.file.as_ref(), &self.options)?)
    }

    /// Sets aside the runs whose atoms or time step differ from those of most, and returns that step.
    fn agree(
        &self,
        sources: &mut Vec<Source>,
        settings: &MechanismSettings,
        log: &mut Log,
        context: &Context,
    ) -> Result<f64, Error> {
        context.monitor.begin("Opening the runs", sources.len());
        let openings = log.sift(sources, context, |source| {
            let file = self.open(source)?;
            let guessed = file.topology_file().filter(|_| self.options.topology.is_none());
            source.remarks.extend(guessed.map(|it| {
                format!("Its elements are taken from {}; --topology changes that.", it.display())
            }));
            let side_files = file.side_files().into_iter().map(PathBuf::from).collect();
            Ok(Opening {
                elements: file.elements()?.to_vec(),
                time_step: file.time_step(),
                side_files,
            })
        })?;
        let mut side_files = Vec::from_iter(openings.iter().flat_map(|it| it.side_files.clone()));
        side_files.sort();
        side_files.dedup();
        log.checksums.append(Checksums::of(&side_files, context)?);

        let lists = Vec::from_iter(openings.iter().map(|opening| &opening.elements[..]));
        let usual = commonest(&lists, |a, b| a == b).unwrap_or_default();
        let fits = |it: &Opening| other_atoms(&it.elements, usual).map_or(Ok(it.time_step), Err);
        let stated = log.keep(sources, openings.iter().map(fits).collect())?;
        let (step, fits) = runs::time_step(&stated, settings, log);
        log.keep(sources, fits)?;
        step.ok_or_else(runs::ask_for_time_step)
    }

    /// The system of the first run whose first frame is sound, and the atoms that it or `--select` names.
    fn system(
        &self,
        sources: &[Source],
        settings: &MechanismSettings,
        log: &mut Log,
    ) -> Result<(System, Option<Vec<usize>>), Error> {
        let of = |source: &Source| -> Result<_, Error> {
            let (mut file, mut first) = (self.open(source)?, Snapshot::default());
            file.read(&mut first)?;
            let selection =
                settings.select.as_ref().map(|text| selected(&file, text)).transpose()?;
            let selection = selection.or(file.solute().map(|count| Vec::from_iter(0..count)));
            let system = System::new(file.elements()?.to_vec(), &first, selection.as_deref());
            Ok((
                system.map_err(|cause| Error::Run(format!("{}: {cause}", source.file)))?,
                selection,
            ))
        };
        let (system, selection) = of(&sources[0])
            .or_else(|error| sources[1..].iter().find_map(|it| of(it).ok()).ok_or(error))?;
        log.general.extend(selection.iter().filter(|_| settings.select.is_none()).map(|solute| {
            format!("The runs name atoms 1-{} as the solute; --select changes that.", solute.len())
        }));
        log.general.extend(system.solvents().iter().map(|solvent| {
            format!(
                "{} molecules of {} are taken for solvent; --select changes that.",
                solvent.molecules, solvent.formula
            )
        }));
        Ok((system, selection))
    }

    /// Visits at most so many frames, with only these atoms read, and returns the file at its end.
    fn each_frame(
        &self,
        source: &Source,
        atoms: Option<&[usize]>,
        most: usize,
        context: &Context,
        mut visit: impl FnMut(&Snapshot) -> Result<(), catlens_mechanism::Error>,
    ) -> Result<Trajectory, Error> {
        let (mut file, mut frame) = (self.open(source)?, Snapshot::default());
        atoms.into_iter().try_for_each(|atoms| file.select_in_place(atoms))?;
        for _ in 0..most {
            if !file.read(&mut frame)? {
                break;
            }
            context.check()?;
            visit(&frame)?;
            file.skip(self.stride - 1)?;
        }
        Ok(file)
    }
}

impl Atoms {
    /// The solute, made whole, in some frames of a run, which are given in rising order.
    pub(super) fn structures(
        &self,
        source: &Source,
        frames: &[usize],
    ) -> Result<Vec<Vec<Atom>>, Error> {
        let (mut file, mut snapshot) = (self.reader.open(source)?, Snapshot::default());
        let structure = |frame: &usize| {
            file.skip(frame * self.reader.stride - file.position())?;
            if !file.read(&mut snapshot)? {
                return Err(changed(source));
            }
            Ok(self.coordinates.structure(source.slot, &snapshot)?)
        };
        frames.iter().map(structure).collect()
    }

    /// An atom of the files as chemists name it: `Cu1`.
    pub fn name(&self, atom: usize) -> String {
        format!("{}{}", self.elements[atom], atom + 1)
    }
}

fn other_atoms(own: &[Element], usual: &[Element]) -> Option<Error> {
    let formula = |elements: &[Element]| Graph::new(elements.to_vec(), []).formula().to_string();
    let difference = match own.iter().zip(usual).position(|(a, b)| a != b) {
        _ if own.len() != usual.len() => format!("{}, not {}", formula(own), formula(usual)),
        Some(atom) => format!("atom {} is {}, not {}", atom + 1, own[atom], usual[atom]),
        None => return None,
    };
    Some(Error::Run(format!("it has other atoms than most runs ({difference})")))
}

fn changed(source: &Source) -> Error {
    Error::Run(format!("{} became shorter while it was being read; run this again", source.file))
}

/// The atoms of a trajectory that `--select` names.
pub(crate) fn selected(file: &Trajectory, text: &str) -> Result<Vec<usize>, Error> {
    let mut residues = Vec::new();
    for residue in file.residues() {
        residues.resize(residue.atoms.start, String::new());
        residues.resize(residue.atoms.end, residue.name.clone());
    }
    Ok(select(text, file.elements()?, &residues)?)
}
