//! DCD: Fortran records of x, y and z in single precision, in either byte order.

use catlens_chem::{Snapshot, UnitCell, Vector};

use super::Format;
use super::clock::rounded;
use super::frames::{AtomCount, Frames, Header, Stamp, Stop, Wanted, check_finite, push_wanted};
use super::source::Source;

/// CHARMM's unit of time, in fs.
const AKMA: f64 = 48.888_21;
/// The most that a title may take up, in bytes.
const LONGEST_TITLE: usize = 1 << 20;
/// How the programs sign their titles that state the time step in CHARMM's unit. Others write a
/// placeholder, or use a unit of their own.
const TIMEKEEPERS: &[&str] = &["NAMD", "OpenMM"];

/// How a file stores numbers and marks the length of its records.
#[derive(Clone, Copy)]
pub struct Records {
    is_big_endian: bool,
    /// The size of the marker before and after each record.
    marker: usize,
}

/// The reader of DCD files.
pub struct Dcd {
    records: Records,
    atoms: usize,
    /// The places of the atoms that move, if some are fixed and so are only in the first frame.
    free: Option<Vec<usize>>,
    /// Every position, when some atoms are fixed.
    all: Vec<Vector>,
    has_cell: bool,
    /// Since version 26, CHARMM writes the cell as a symmetric matrix of its edges.
    has_shape_matrix: bool,
    /// Records that follow z: a fourth dimension, and fluctuating charges.
    extras: usize,
    /// The step of the next frame, and the steps between frames.
    steps: Option<(i64, i64)>,
    /// The integrator's time step, in fs.
    time_step: Option<f64>,
}

impl Dcd {
    /// Reads the header. Its count of frames is ignored, as a run that is killed leaves it wrong.
    pub fn open(source: &mut Source, records: Records) -> Result<Self, Stop> {
        let control: Vec<_> = records.integers(&records.read(source, 84)?[4..]).collect();
        let title = records.title(source)?;
        let atoms = records.integers(records.read(source, 4)?).next().unwrap_or_default();
        let atoms = AtomCount::default().check(atoms as u32 as usize, None)?;

        let (start, stride, fixed, version) = (control[1], control[2], control[8], control[19]);
        let fixed = usize::try_from(fixed).ok().filter(|&fixed| fixed <= atoms);
        let fixed = fixed.ok_or_else(|| Stop::damaged("more atoms are fixed than there are"))?;
        let free = (fixed > 0).then(|| records.free_atoms(source, atoms - fixed, atoms));

        // X-PLOR's files have version 0, and none of CHARMM's flags.
        let flag = |index: usize| version != 0 && control[index] != 0;
        let keeps_time = version != 0
            && (title.starts_with('*') || TIMEKEEPERS.iter().any(|name| title.contains(name)));
        let counts_steps = (keeps_time || title.contains("CP2K")) && start >= 0 && stride > 0;
        let time_step = rounded(AKMA * f64::from(f32::from_bits(control[9] as u32)));
        Ok(Self {
            records,
            atoms,
            free: free.transpose()?,
            all: Vec::new(),
            has_cell: flag(10),
            has_shape_matrix: version > 25,
            extras: usize::from(flag(11)) + usize::from(flag(12)),
            steps: counts_steps.then_some((start.into(), stride.into())),
            time_step: (keeps_time && time_step > 0.0).then_some(time_step),
        })
    }

    fn cell(&self, bytes: &[u8]) -> Option<UnitCell> {
        let [a, gamma, b, beta, alpha, c] = std::array::from_fn(|index| {
            let bytes = bytes.as_chunks().0[index];
            let big = self.records.is_big_endian;
            if big { f64::from_be_bytes(bytes) } else { f64::from_le_bytes(bytes) }
        });
        if self.has_shape_matrix {
            let rows = [[a, gamma, beta], [gamma, b, alpha], [beta, alpha, c]];
            return UnitCell::from_edges(rows.map(Vector::from));
        }
        let mut angles = [alpha, beta, gamma];
        if angles.iter().all(|angle| angle.abs() <= 1.0) {
            angles = angles.map(|cosine| 90.0 - cosine.asin().to_degrees());
        }
        UnitCell::from_lengths_and_angles([a, b, c], angles)
    }
}

impl Frames for Dcd {
    fn next(
        &mut self,
        source: &mut Source,
        wanted: Wanted,
        snapshot: &mut Snapshot,
    ) -> Result<Stamp, Stop> {
        source.expect_frame()?;
        let records = self.records;
        if self.has_cell {
            snapshot.cell = self.cell(records.read(source, 48)?);
        }
        let moving = self.free.as_ref().filter(|_| !self.all.is_empty());
        let count = moving.map_or(self.atoms, Vec::len);
        let size = 4 * count + 2 * records.marker;
        if wanted.is_empty() && self.free.is_none() {
            records.check(source.take(records.marker)?, 4 * count)?;
            source.discard(3 * size - records.marker)?;
        } else {
            let bytes = source.take(3 * size)?;
            let [x, y, z] = [0, 1, 2].map(|axis| records.open(&bytes[axis * size..][..size]));
            let axes = [x?, y?, z?].map(|axis| axis.as_chunks().0);
            let points = |places| records.points(axes, places);
            match moving {
                Some(free) => free.iter().zip(points(0..count)).for_each(|(&i, p)| self.all[i] = p),
                None if self.free.is_some() => self.all.extend(points(0..count)),
                None => wanted.iter().for_each(|r| snapshot.positions.extend(points(r.clone()))),
            }
            if self.free.is_some() {
                push_wanted(&self.all, wanted, &mut snapshot.positions);
            }
        }
        for _ in 0..self.extras {
            let length = records.length(source.peek(records.marker)?).ok_or(Stop::Cut)?;
            records.read(source, length.min(4 * self.atoms))?;
        }
        check_finite(&snapshot.positions)?;

        let step = self.steps.map(|(step, _)| step);
        self.steps = self.steps.map(|(step, stride)| (step + stride, stride));
        let time = step.zip(self.time_step).map(|(step, time_step)| step as f64 * time_step);
        Ok(Stamp { step, time })
    }

    fn header(&self) -> Header {
        Header::new(Format::Dcd, self.atoms)
    }
}

impl Records {
    /// The convention of a file that starts with these bytes, if it is a DCD file of positions.
    pub fn detect(start: &[u8]) -> Option<Self> {
        let marker = [4, 8].into_iter().find(|&at| start.get(at..at + 4) == Some(b"CORD"))?;
        let orders = [false, true].map(|is_big_endian| Self { is_big_endian, marker });
        orders.into_iter().find(|records| records.length(start) == Some(84))
    }

    /// The next record, as a count of lines and then 80 bytes for each.
    fn title(self, source: &mut Source) -> Result<String, Stop> {
        let start = source.peek(self.marker + 4)?;
        let length = self.length(start).ok_or(Stop::Cut)?;
        let lines = self.integers(&start[self.marker..]).next();
        let record = match (length, lines) {
            // Older versions of MDAnalysis write three lines, but mark the record as holding two.
            (164, Some(3)) => &source.take(244 + 2 * self.marker)?[self.marker..][..244],
            _ => self.read(source, length.min(LONGEST_TITLE))?,
        };
        Ok(String::from_utf8_lossy(record.get(4..).unwrap_or_default()).into_owned())
    }

    /// The content of the next record, which must be of this length.
    fn read(self, source: &mut Source, length: usize) -> Result<&[u8], Stop> {
        self.open(source.take(length + 2 * self.marker)?)
    }

    /// The content of a record, once its markers are checked.
    fn open(self, record: &[u8]) -> Result<&[u8], Stop> {
        let (content, after) = record[self.marker..].split_at(record.len() - 2 * self.marker);
        self.check(record, content.len())?;
        self.check(after, content.len())?;
        Ok(content)
    }

    fn check(self, marker: &[u8], length: usize) -> Result<(), Stop> {
        if self.length(marker) == Some(length) {
            return Ok(());
        }
        Err(Stop::damaged(format!("a record of {length} bytes is not marked as such")))
    }

    /// What the marker at the start of these bytes says.
    fn length(self, bytes: &[u8]) -> Option<usize> {
        let bytes = bytes.get(..self.marker)?.iter();
        let append = |length: u64, byte: &u8| length << 8 | u64::from(*byte);
        let length =
            if self.is_big_endian { bytes.fold(0, append) } else { bytes.rfold(0, append) };
        Some(length as usize)
    }

    #[inline]
    fn word(self, bytes: [u8; 4]) -> u32 {
        if self.is_big_endian { u32::from_be_bytes(bytes) } else { u32::from_le_bytes(bytes) }
    }

    fn integers(self, bytes: &[u8]) -> impl Iterator<Item = i32> {
        bytes.as_chunks().0.iter().map(move |&bytes| self.word(bytes) as i32)
    }

    fn points(
        self,
        axes: [&[[u8; 4]]; 3],
        places: std::ops::Range<usize>,
    ) -> impl Iterator<Item = Vector> {
        let [x, y, z] = axes.map(|axis| &axis[places.clone()]);
        let real = move |bytes: &[u8; 4]| f64::from(f32::from_bits(self.word(*bytes)));
        x.iter().zip(y).zip(z).map(move |((x, y), z)| Vector::new(real(x), real(y), real(z)))
    }

    fn free_atoms(
        self,
        source: &mut Source,
        free: usize,
        atoms: usize,
    ) -> Result<Vec<usize>, Stop> {
        let place =
            |number: i32| usize::try_from(number).ok()?.checked_sub(1).filter(|&i| i < atoms);
        let places: Option<_> = self.integers(self.read(source, 4 * free)?).map(place).collect();
        places.ok_or_else(|| Stop::damaged("the list of free atoms names one that is not there"))
    }
}
