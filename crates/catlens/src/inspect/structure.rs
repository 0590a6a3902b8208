//! How a structure, a log or a trajectory is read: its numbered atoms, its core and its steps.

use std::path::Path;

use catlens_chem::calculation::{Status, Step};
use catlens_chem::measure::Site;
use catlens_chem::{Atom, MOST_ATOMS, Molecule, Problem, check_finished};
use catlens_io::trajectories::is_trajectory;
use catlens_report::{Block, Figure, Page, Plot};
use serde::Serialize;

use super::trajectory::{Survey, TrajectoryReport};
use crate::describe::{Contents, Portrait, Recipe, is_molecule_file, is_saddle, read_file};
use crate::frame::cells;
use crate::{DescribeSettings, Error, Frame, InspectSettings, folder};

/// How a structure, a log or a trajectory is read.
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
pub struct StructureInspection {
    /// The file.
    pub file: String,
    /// Its format, or the program that wrote it.
    pub format: String,
    /// How many structures it holds. The first one is listed; of a log, the last geometry.
    pub frames: usize,
    /// The molecular formula.
    pub formula: String,
    /// The core that labels the atoms, and the number of ways in which it matches.
    pub core: Option<(String, usize)>,
    /// The atoms.
    pub atoms: Vec<AtomReport>,
    /// A log's steps.
    pub steps: Vec<StepReport>,
    /// What a trajectory holds beyond its first frame.
    pub trajectory: Option<TrajectoryReport>,
    /// What would keep it out of a table of descriptors.
    pub notes: Vec<String>,
    /// The structure with its numbers and labels, as SVG.
    #[serde(skip)]
    pub drawing: String,
}

/// One atom.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct AtomReport {
    /// Its number, from 1.
    pub number: usize,
    /// Its element.
    pub element: &'static str,
    /// Its label in the core.
    pub label: Option<String>,
    /// The atoms that it is bonded to, such as `C2`.
    pub bonds: Vec<String>,
    /// In Å.
    pub position: [f64; 3],
}

/// One job of a log.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct StepReport {
    /// Its level of theory.
    pub level: String,
    /// `finished`, `cut off`, or `failed` with the cause.
    pub status: String,
    /// The total charge.
    pub charge: Option<i32>,
    /// 2S + 1.
    pub multiplicity: Option<u32>,
    /// In hartree.
    pub energy: Option<f64>,
    /// What it did and printed.
    pub contents: Vec<String>,
}

impl InspectSettings {
    /// Whether the file is named as a structure, a log or a trajectory, and so is for
    /// [`inspect_structure`].
    pub fn names_structure(&self) -> bool {
        self.data.table.as_ref().is_some_and(|name| {
            (is_molecule_file(Path::new(name)) || is_trajectory(Path::new(name)))
                && self.data.files.find(name).is_none()
        })
    }
}

/// Reads a structure or a log as [`describe`](crate::describe()) would, or a trajectory to its
/// end. `output` may be a CSV file of the atoms,
/// a drawing (SVG, PDF, PNG), or a page with the 3D viewer (HTML).
pub fn inspect_structure(settings: &InspectSettings) -> Result<StructureInspection, Error> {
    let file =
        settings.data.table.clone().ok_or_else(|| Error::Usage("name the file to read".into()))?;
    let (path, descriptors) = (Path::new(&file), settings.data.descriptors.clone());
    let recipe = Recipe::new(
        &DescribeSettings { descriptors, ..Default::default() },
        crate::describe::Keep::Portraits,
    )?;
    let mut found = StructureInspection { file: file.clone(), frames: 1, ..Default::default() };
    let (molecule, atoms) = found.read(path, settings)?;
    let molecule = molecule.unwrap_or_else(|problem| {
        found.notes.push(problem.to_string());
        Molecule::unchecked(if atoms.len() > MOST_ATOMS { Vec::new() } else { atoms })
    });
    let doubts = catlens_chem::doubts(&molecule.steps, is_saddle(&molecule, &[path.into()]));
    found.notes.extend(doubts.into_iter().map(|(_, problem)| problem.to_string()));
    let (set, site) = recipe
        .locate(&molecule)
        .map_err(|problem| found.notes.push(problem.to_string()))
        .unwrap_or((0, Site::default()));
    let core = recipe.settings.core.clone().or(recipe.core_of(set).map(|core| core.name.into()));
    found.core = core.filter(|_| site != Site::default()).map(|core| (core, site.matches()));
    if found.trajectory.is_none() {
        found.formula = molecule.graph.formula().to_string();
    }
    let report = |(index, atom): (usize, &Atom)| AtomReport {
        number: index + 1,
        element: atom.element.symbol(),
        label: site.label_of(index).map(String::from),
        bonds: molecule
            .graph
            .neighbours(index)
            .iter()
            .map(|&other| molecule.graph.name(other).to_string())
            .collect(),
        position: atom.position.into(),
    };
    found.atoms = molecule.atoms.iter().enumerate().map(report).collect();

    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let scene = Portrait::new(molecule, site, &[]).scene(&name, None);
    let figure = Figure {
        caption: name.to_string(),
        plot: Plot::Structure { scene: scene.clone(), numbered: true },
        ..Figure::default()
    };
    found.drawing = figure.svg();
    if let Some(output) = &settings.output {
        folder::check_free_for_csv(output, &[path.into()])?;
        let is = |extension| folder::has_extension(output, extension);
        let page = || Page {
            title: name.to_string(),
            subtitle: found.formula.clone(),
            blocks: vec![Block::Viewer(vec![0])],
            scenes: vec![scene],
            ..Page::default()
        };
        let content = match () {
            () if is("svg") => found.drawing.clone().into_bytes(),
            () if is("pdf") => figure.pdf()?,
            () if is("png") => figure.png()?,
            () if is("html") => page().html().into_bytes(),
            () if is_molecule_file(output) => {
                return Err(Error::Usage(
                    "-o writes .csv, .svg, .pdf, .png or .html, and no structure".into(),
                ));
            }
            () => return folder::replace_csv(output, &found.frame()).map(|()| found),
        };
        folder::check_earlier_drawing(output)?;
        folder::write_file(output, &content)?;
    }
    Ok(found)
}

/// A molecule or why there is none, and the atoms to list in that case.
type Reading = (Result<Molecule, Problem>, Vec<Atom>);

impl StructureInspection {
    /// The atoms, one in each row.
    pub fn frame(&self) -> Frame {
        let row =
            |AtomReport { number, element, label, bonds, position: [x, y, z] }: &AtomReport| {
                cells![
                    *number as f64,
                    *element,
                    label.as_deref().unwrap_or(""),
                    &*bonds.join(" "),
                    *x,
                    *y,
                    *z
                ]
            };
        Frame::new(
            &["atom", "element", "label", "bonds", "x", "y", "z"],
            self.atoms.iter().map(row),
        )
    }

    fn read(&mut self, path: &Path, settings: &InspectSettings) -> Result<Reading, Error> {
        let survey = is_trajectory(path).then(|| Survey::of(path, &settings.atoms.options()));
        // An XYZ file that is no sound run may still be a set of structures.
        let is_sound = matches!(survey, Some(Ok(Survey { damage: None, .. })));
        let may_be_set = is_molecule_file(path) && settings.atoms == Default::default();
        match survey {
            None => self.take_contents(read_file(path).map_err(|why| unusable(&self.file, why))?),
            Some(survey) => match (may_be_set && !is_sound).then(|| read_file(path)) {
                Some(Ok(contents)) => self.take_contents(contents),
                _ => Ok(self.take_survey(survey?)),
            },
        }
    }

    fn take_survey(&mut self, survey: Survey) -> Reading {
        let Survey { format, frames, formula, first, report, notes, damage } = survey;
        (self.format, self.frames, self.formula) = (format, frames, formula);
        self.trajectory = Some(report);
        self.notes = damage.iter().map(ToString::to_string).chain(notes).collect();
        match first.atoms.is_empty() {
            // A note already says that the elements are not known.
            true => (Ok(Molecule::unchecked(Vec::new())), Vec::new()),
            false => (Molecule::from_structure(first.clone()), first.atoms),
        }
    }

    fn take_contents(&mut self, contents: Contents) -> Result<Reading, Error> {
        let file = self.file.clone();
        let unusable = |cause| unusable(&file, cause);
        Ok(match contents {
            Contents::Log(log) => {
                self.format = format!("{} {}", log.program, log.version);
                self.steps = log.steps.iter().map(StepReport::of).collect();
                self.notes
                    .extend(check_finished(&log.steps).err().map(|problem| problem.to_string()));
                (Molecule::from_steps(log.steps), Vec::new())
            }
            Contents::Structures(format, frames) => {
                (self.format, self.frames) = (format.to_string(), frames.len());
                self.notes.extend(
                    frames
                        .iter()
                        .filter_map(|frame| frame.as_ref().err())
                        .take(10)
                        .map(|fault| fault.to_string()),
                );
                let none = || {
                    unusable(self.notes.first().cloned().unwrap_or("it holds no structure".into()))
                };
                let first = frames.into_iter().flatten().next().ok_or_else(none)?;
                let atoms = first.atoms.clone();
                (Molecule::from_structure(first), atoms)
            }
        })
    }
}

impl StepReport {
    fn of(step: &Step) -> Self {
        let search = step.optimisation.as_ref().map(|search| {
            match (step.series, search.seeks_saddle, search.converged) {
                (Some(_), ..) => "scan or path".into(),
                (_, is_saddle, converged) => format!(
                    "{}{}optimisation",
                    if converged { "" } else { "unconverged " },
                    if is_saddle { "TS " } else { "" }
                ),
            }
        });
        let imaginary = step.modes.iter().filter(|mode| mode.frequency < 0.0).count();
        let modes =
            (!step.modes.is_empty()).then(|| format!("frequencies ({imaginary} imaginary)"));
        let charges = step.charges.iter().map(|(scheme, _)| format!("{scheme:?}").to_lowercase());
        let others = [
            (step.homo.is_some(), "orbitals"),
            (step.dipole.is_some(), "dipole"),
            (step.polarisability.is_some(), "polarisability"),
            (!step.natural_orbitals.is_empty(), "NBO"),
            (!step.wiberg_orders.is_empty() || !step.mayer_orders.is_empty(), "bond orders"),
            (!step.shieldings.is_empty(), "NMR"),
            (!step.couplings.is_empty(), "couplings"),
        ];
        let others =
            others.into_iter().filter(|(is_there, _)| *is_there).map(|(_, name)| name.into());
        Self {
            level: step.level.to_string(),
            status: match &step.status {
                Status::Finished => "finished".into(),
                Status::Failed(why) => format!("failed: {why}"),
                Status::CutOff => "cut off".into(),
            },
            charge: step.charge,
            multiplicity: step.multiplicity,
            energy: step.energy.map(|energy| energy.0),
            contents: search.into_iter().chain(modes).chain(others).chain(charges).collect(),
        }
    }
}

fn unusable(file: &str, cause: String) -> Error {
    Error::NothingDescribed(format!(" {file}: {cause}"))
}
