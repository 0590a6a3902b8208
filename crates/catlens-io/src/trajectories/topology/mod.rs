//! What the atoms of a trajectory are: from the file itself, from the user, or from a topology.

mod amber;
mod columns;
mod search;

use std::ops::Range;
use std::path::{Path, PathBuf};

use catlens_chem::Element;

use super::frames::Header;
use super::source::Source;
use super::{Error, Options, format};
use crate::packing::{split_name, unpacking_limit};
use crate::{Fault, Format, read_text, structures};

/// Atoms that a topology groups under one name, such as a molecule of solvent.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Residue {
    /// Such as `WAT`.
    pub name: String,
    /// Its atoms, counted from 0.
    pub atoms: Range<usize>,
}

/// The atoms of a trajectory, without its dummies and virtual sites.
pub struct Topology {
    /// Where each atom is in a frame.
    pub places: Vec<usize>,
    /// Or why they are not known.
    pub elements: Result<Vec<Element>, String>,
    pub residues: Vec<Residue>,
    pub file: Option<PathBuf>,
}

/// Every point that a file lists, atom or not.
#[derive(Default)]
struct Listing {
    /// `None` for a point that is no atom.
    elements: Vec<Option<Element>>,
    /// The name of each residue, and its first point.
    residues: Vec<(String, usize)>,
    /// Whether some element rests on an atom's name alone.
    is_guessed: bool,
}

impl Topology {
    /// Settles the atoms of the trajectory at `path`. Only a topology that the user names can fail.
    pub fn of(
        path: &Path,
        header: Header,
        options: &Options,
        notes: &mut Vec<String>,
    ) -> Result<Self, Error> {
        let Header { atoms, elements, types, .. } = header;
        let has_types = !types.is_empty();
        let elements = match has_types && !options.types.is_empty() {
            true => by_type(&types, &options.types),
            false => elements,
        };
        let found = match (&options.topology, elements) {
            (Some(file), elements) => {
                let listing = Listing::read(file)?;
                let stated = elements.ok().filter(|_| !has_types || !options.types.is_empty());
                let listing = listing.fitted(atoms, stated).map_err(|what| {
                    Error::WrongTopology { path: path.into(), topology: file.clone(), what }
                })?;
                Ok((listing, Some(file.clone())))
            }
            (None, Ok(elements)) => Ok((Listing { elements, ..Listing::default() }, None)),
            (None, Err(why)) if has_types && !options.types.is_empty() => Err(why),
            (None, Err(why)) => match search::beside(path, atoms) {
                Ok((listing, file)) => Ok((listing, Some(file))),
                Err(lack) => Err(format!(
                    "{why}, and {lack}; name a prmtop, PSF, GRO, PDB or XYZ file with --topology{}",
                    if has_types { ", or the element of each type with --types" } else { "" }
                )),
            },
        };
        Ok(match found {
            Ok((listing, file)) => listing.into_topology(file, notes),
            Err(why) => {
                let places = (0..atoms).collect();
                Self { places, elements: Err(why), residues: Vec::new(), file: None }
            }
        })
    }
}

impl Listing {
    /// Reads a topology, or the first structure in a file.
    fn read(path: &Path) -> Result<Self, Error> {
        let extension = split_name(path).1;
        let read: fn(&str) -> Result<Self, Fault> = match extension.as_str() {
            "prmtop" | "parm7" | "parm" | "top" => amber::read,
            "psf" => columns::read_psf,
            "gro" => columns::read_gro,
            "pdb" | "ent" => return Self::read_pdb(path),
            "xyz" | "extxyz" | "trj" => return Self::read_first_frame(path),
            _ => return Self::read_structure(path, &extension),
        };
        read(&read_text(path)?).map_err(|fault| Error::SideFile { path: path.into(), fault })
    }

    /// A PDB file may be a long trajectory itself, so only its first model is read.
    fn read_pdb(path: &Path) -> Result<Self, Error> {
        let (mut source, mut text) = (Source::open(path)?, String::new());
        source.allow_bare_returns().map_err(|stop| stop.at(path, 0))?;
        let limit = unpacking_limit(path.metadata().map_or(0, |file| file.len()));
        while let Ok(row) = source.mend_last_line(|_| true).and_then(|_| source.line())
            && !row.text().starts_with("END")
        {
            text.extend([&row.text(), "\n"]);
            if text.len() as u64 > limit {
                return Err(
                    crate::Error::Inflates { file: path.display().to_string(), limit }.into()
                );
            }
            if source.expect_frame().is_err() {
                break;
            }
        }
        columns::read_pdb(&text).map_err(|fault| Error::SideFile { path: path.into(), fault })
    }

    fn read_first_frame(path: &Path) -> Result<Self, Error> {
        let (mut source, mut frames) = format::open(path, &Options::default())?;
        frames.next(&mut source, &[], &mut Default::default()).map_err(|stop| stop.at(path, 0))?;
        let unknown = |why| Error::NoElements { path: path.into(), why };
        Ok(Self { elements: frames.header().elements.map_err(unknown)?, ..Self::default() })
    }

    fn read_structure(path: &Path, extension: &str) -> Result<Self, Error> {
        let format = Format::from_extension(extension).ok_or_else(|| Error::Unsupported {
            path: path.into(),
            what: "is not named as a topology; use prmtop, parm7, PSF, GRO, PDB, XYZ, SDF or MOL2"
                .into(),
        })?;
        let text = read_text(path)?;
        let first = structures(&text, format).next().transpose();
        let first = first.map_err(|fault| Error::SideFile { path: path.into(), fault })?;
        let atoms = first.into_iter().flat_map(|structure| structure.atoms);
        Ok(Self { elements: atoms.map(|atom| Some(atom.element)).collect(), ..Self::default() })
    }

    /// Checks the listing against a trajectory's atoms. What that states outweighs a guess.
    fn fitted(self, atoms: usize, stated: Option<Vec<Option<Element>>>) -> Result<Self, String> {
        if self.elements.len() != atoms {
            return Err(format!("it has {} atoms, not {atoms}", self.elements.len()));
        }
        let Some(elements) = stated else { return Ok(self) };
        let show = |element: Option<Element>| element.map_or("a dummy", Element::symbol);
        match (0..atoms).find(|&atom| self.elements[atom] != elements[atom]) {
            Some(atom) if !self.is_guessed => {
                let (listed, stated) = (show(self.elements[atom]), show(elements[atom]));
                Err(format!("its atom {} is {listed}, not {stated}", atom + 1))
            }
            _ => Ok(Self { elements, is_guessed: false, ..self }),
        }
    }

    fn into_topology(self, file: Option<PathBuf>, notes: &mut Vec<String>) -> Topology {
        let points = self.elements.len();
        let places: Vec<_> = (0..points).filter(|&at| self.elements[at].is_some()).collect();
        if places.len() < points {
            notes.push(format!(
                "{} dummies or virtual sites are left out, and the atoms are numbered without them",
                points - places.len()
            ));
        }
        if self.is_guessed {
            notes.push("elements are guessed from the atoms' names; check the formula".into());
        }
        let atom = |point: usize| places.partition_point(|&place| place < point);
        let ends = self.residues.iter().skip(1).map(|&(_, start)| start).chain([points]);
        let residues = self.residues.iter().zip(ends).map(|((name, start), end)| Residue {
            name: name.clone(),
            atoms: atom(*start)..atom(end),
        });
        let residues = residues.filter(|residue| !residue.atoms.is_empty()).collect();
        let elements = Ok(self.elements.into_iter().flatten().collect());
        Topology { places, elements, residues, file }
    }
}

fn by_type(types: &[usize], elements: &[Element]) -> Result<Vec<Option<Element>>, String> {
    let element = |&kind: &usize| match elements.get(kind.wrapping_sub(1)) {
        Some(&element) => Ok(Some(element)),
        None => Err(format!("it has atoms of type {kind}, but --types lists {}", elements.len())),
    };
    types.iter().map(element).collect()
}
