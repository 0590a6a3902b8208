//! What the inputs of a result were when they were read.

use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};

use catlens_learn::Context;
use rayon::prelude::*;
use serde::{Serialize, Serializer};
use sha2::{Digest, Sha256};

use crate::Error;

/// The absolute path and the SHA-256 of some files. Take them on reading: by the time that a result
/// is saved, a file may have been edited.
#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Checksums(Vec<(PathBuf, String)>);

impl Checksums {
    /// Passes over what is no file, such as a pipe or the name of a table in memory.
    pub fn of(paths: &[impl AsRef<Path> + Sync], context: &Context) -> Result<Self, Error> {
        let files = paths.par_iter().map(AsRef::as_ref).filter(|path| path.is_file());
        files.map(|path| checksum(path, context)).collect::<Result<_, _>>().map(Self)
    }

    pub fn append(&mut self, others: Self) {
        self.0.extend(others.0);
    }

    pub fn iter(&self) -> impl Iterator<Item = (&Path, &str)> {
        self.0.iter().map(|(path, digits)| (path.as_path(), digits.as_str()))
    }

    pub fn paths(&self) -> Vec<PathBuf> {
        self.iter().map(|(path, _)| path.into()).collect()
    }
}

impl Serialize for Checksums {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.iter().map(|(path, digits)| (path.to_string_lossy(), digits)))
    }
}

/// The file is read piece by piece, as trajectories can be huge.
fn checksum(path: &Path, context: &Context) -> Result<(PathBuf, String), Error> {
    let file = std::fs::File::open(path).map_err(Error::reading(path))?;
    let (mut file, mut digest) = (BufReader::with_capacity(1 << 16, file), Sha256::new());
    while let piece @ [_, ..] = file.fill_buf().map_err(Error::reading(path))? {
        context.check()?;
        digest.update(piece);
        let length = piece.len();
        file.consume(length);
    }
    let digits = digest.finalize().iter().map(|byte| format!("{byte:02x}")).collect();
    Ok((std::path::absolute(path).map_err(Error::reading(path))?, digits))
}
