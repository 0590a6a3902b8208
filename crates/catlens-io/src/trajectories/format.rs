//! Telling the formats apart: by name for listing a folder, and by content for reading.

use std::fmt;
use std::path::Path;

use catlens_chem::Snapshot;

use super::frames::{Frames, Stop};
use super::source::Source;
use super::{Error, Options, dcd, lammps, netcdf, trr, xtc, xyz};
use crate::packing::split_name;

const BINARY: &[&str] = &["dcd", "xtc", "trr", "nc", "ncdf", "netcdf"];
const TEXT: &[&str] = &["trj", "lammpstrj", "lammpsdump", "dump"];
/// What CP2K puts in the names of XYZ and DCD files that hold velocities or forces.
const NOT_POSITIONS: &[&str] = &["-vel-", "-frc-"];

/// A format of trajectories.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Format {
    /// XYZ with free comments.
    Xyz,
    /// XYZ as xtb writes it.
    XtbXyz,
    /// XYZ from ORCA's molecular dynamics.
    OrcaXyz,
    /// XYZ as CP2K writes it.
    Cp2kXyz,
    /// XYZ with `key=value` comments.
    ExtendedXyz,
    /// The binary format of CHARMM and NAMD.
    Dcd,
    /// GROMACS's compressed positions.
    Xtc,
    /// GROMACS's full-precision format.
    Trr,
    /// NetCDF 3 under Amber's convention.
    AmberNetcdf,
    /// A text dump from LAMMPS.
    LammpsDump,
}

impl fmt::Display for Format {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(match self {
            Self::Xyz => "XYZ",
            Self::XtbXyz => "XYZ from xtb",
            Self::OrcaXyz => "XYZ from ORCA",
            Self::Cp2kXyz => "XYZ from CP2K",
            Self::ExtendedXyz => "extended XYZ",
            Self::Dcd => "DCD",
            Self::Xtc => "XTC",
            Self::Trr => "TRR",
            Self::AmberNetcdf => "Amber NetCDF",
            Self::LammpsDump => "LAMMPS dump",
        })
    }
}

/// Whether a file looks like a trajectory: by its extension, or as XYZ that goes on after its
/// first frame. Velocities and forces that CP2K and ORCA write in the same formats do not.
pub fn is_trajectory(path: &Path) -> bool {
    let (stem, extension) = split_name(path);
    let has_second_frame = || {
        let (mut source, mut frames) = open(path, &Options::default()).ok()?;
        frames.next(&mut source, &[], &mut Snapshot::default()).ok()?;
        source.expect_text(|text| text.trim().is_empty()).ok()
    };
    match extension.as_str() {
        _ if is_not_positions(&stem) => false,
        "xyz" | "extxyz" => has_second_frame().is_some(),
        extension => BINARY.contains(&extension) || TEXT.contains(&extension),
    }
}

/// A file's name without its folder, format and compression: `run01` for `300K/run01.trj.gz`.
pub fn run_name(path: &Path) -> String {
    split_name(path).0
}

/// The bytes of a file, and the reader for its frames.
pub fn open(path: &Path, options: &Options) -> Result<(Source, Box<dyn Frames>), Error> {
    let mut source = Source::open(path)?;
    let frames = reader(&mut source, &split_name(path).1, options);
    Ok((source, frames.map_err(|stop| stop.at(path, 0))?))
}

fn is_not_positions(stem: &str) -> bool {
    let project = stem.trim_end_matches(|letter: char| letter.is_ascii_digit());
    NOT_POSITIONS.iter().any(|kind| project.ends_with(kind))
}

fn reader(
    source: &mut Source,
    extension: &str,
    options: &Options,
) -> Result<Box<dyn Frames>, Stop> {
    let unsupported = |what: &str| Err(Stop::Unsupported(what.into()));
    let start = source.peek(64)?;
    if let Some(records) = dcd::Records::detect(start) {
        return Ok(Box::new(dcd::Dcd::open(source, records)?));
    }
    let magic = start.first_chunk().map(|magic| u32::from_be_bytes(*magic));
    Ok(match start {
        _ if magic.is_some_and(|magic| xtc::MAGIC.contains(&magic)) => Box::<xtc::Xtc>::default(),
        _ if magic == Some(trr::MAGIC) => Box::<trr::Trr>::default(),
        [b'C', b'D', b'F', 1 | 2, ..] => Box::new(netcdf::Netcdf::open(source)?),
        [b'C', b'D', b'F', ..] | [0x89, b'H', b'D', b'F', ..] => {
            return unsupported(
                "is HDF5 or a later NetCDF than Amber's; \
                 convert it, for NetCDF with `nccopy -k 64-bit-offset`",
            );
        }
        [0xff, 0xfe, ..] | [0xfe, 0xff, ..] => return unsupported("is UTF-16; save it as UTF-8"),
        _ if start.trim_ascii_start().starts_with(b"ITEM:") => {
            source.allow_bare_returns()?;
            Box::new(lammps::Dump::new(options))
        }
        _ if BINARY.contains(&extension) && start.len() < 12 => return Err(Stop::Cut),
        _ if BINARY.contains(&extension) || start.contains(&0) => {
            return unsupported(
                "is not XYZ, DCD, XTC, TRR, Amber NetCDF or a LAMMPS text dump; \
                 check the file, or convert it to one of these",
            );
        }
        _ => {
            source.allow_bare_returns()?;
            Box::<xyz::Xyz>::default()
        }
    })
}
