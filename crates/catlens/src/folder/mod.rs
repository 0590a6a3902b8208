//! Writing results so that they appear whole or not at all.

mod checksums;
mod contents;
mod draft;
mod earlier;

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use catlens_learn::Monitor;

pub(crate) use checksums::Checksums;
pub(crate) use contents::{
    findings_files, report_files, settings_files, summary_file, table_files,
};
pub(crate) use draft::Draft;
pub(crate) use earlier::{NOT_OURS, check_earlier, check_earlier_drawing, margins, replace_csv};

use crate::Error;

/// Lists the files that catlens wrote. It marks a result folder, and tells them from the user's.
const MANIFEST: &str = ".catlens-files";

/// What stands before the command in a line of that list. No file is named so.
const MADE_BY: &str = "/made by ";
/// Where a result folder keeps the jobs that it was made from.
pub(crate) const JOBS: &str = ".jobs";

/// A file's path inside a result folder, with `/` between folders, and its content.
pub(crate) type File = (String, Vec<u8>);

/// Fails unless `path` is free, a folder with nothing but jobs, or an earlier result of this `command`.
pub(crate) fn check_free_for(command: &str, path: &Path) -> Result<(), Error> {
    let is_jobs =
        |entry: std::io::Result<fs::DirEntry>| entry.is_ok_and(|it| it.file_name() == JOBS);
    let is_empty = || fs::read_dir(path).is_ok_and(|mut entries| entries.all(is_jobs));
    let holds_here = || {
        std::env::current_dir()
            .is_ok_and(|here| path.canonicalize().is_ok_and(|path| here.starts_with(path)))
    };
    let is_result = is_result(path);
    let what = if path.exists() && !is_result && !is_empty() {
        "exists and is not an earlier result"
    } else if holds_here() {
        "holds the working folder, and would be replaced"
    } else if is_result && maker(path) != command {
        "holds the result of another command"
    } else {
        return Ok(());
    };
    Err(Error::Occupied { path: path.into(), what })
}

/// The command whose result a folder is. The first results say so only in their settings.
fn maker(folder: &Path) -> String {
    let listed = fs::read_to_string(folder.join(MANIFEST)).unwrap_or_default();
    let stated = listed.lines().find_map(|line| line.strip_prefix(MADE_BY)).map(String::from);
    stated.unwrap_or_else(|| {
        contents::command_of(&fs::read(folder.join("settings.toml")).unwrap_or_default())
    })
}

/// The files of a result folder, in memory.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct ResultFolder {
    /// Each file's path inside the folder, with `/` between folders, and its content.
    pub files: Vec<(String, Vec<u8>)>,
    /// The files that the result was made from. Saving never removes them, wherever they are.
    pub inputs: Vec<PathBuf>,
}

impl ResultFolder {
    /// The content of one file.
    pub fn file(&self, name: &str) -> Option<&[u8]> {
        self.files.iter().find(|(known, _)| known == name).map(|(_, content)| content.as_slice())
    }

    /// One file, as if it were read from disk.
    pub(crate) fn read(&self, name: &str) -> std::io::Result<Vec<u8>> {
        self.file(name).map(<[u8]>::to_vec).ok_or(std::io::ErrorKind::NotFound.into())
    }

    /// Writes the folder, whole or not at all. It replaces only an earlier result of the
    /// same command, and keeps any files that the user added to that.
    pub fn save(&self, path: &Path, monitor: &Monitor) -> Result<(), Error> {
        let command = contents::command_of(self.file("settings.toml").unwrap_or_default());
        let draft = Draft::begin(&command, path)?;
        crate::threads::run(None, || draft.write_all(&self.files))?;
        draft.commit(&self.inputs, monitor)
    }
}

/// Whether a folder is a result of catlens.
pub(crate) fn is_result(folder: &Path) -> bool {
    folder.join(MANIFEST).is_file()
}

/// A user's name as that of a file. Only what no file can be called, or what would hide it, changes.
pub(crate) fn file_stem(name: &str) -> String {
    let banned = if cfg!(windows) { "/\\:*?\"<>|" } else { "/" };
    // Names have at most 255 bytes, and this one is yet to get its endings.
    let name = &name[..name.floor_char_boundary(200)];
    let name = name.replace(|c: char| c.is_control() || banned.contains(c), "_");
    if name.is_empty() || name.starts_with('.') { format!("_{name}") } else { name }
}

/// Whether a file's name ends so, in any letter case.
pub(crate) fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension))
}

/// Fails unless a CSV file may be written to `path`: not over an input, a workbook or a result's file.
pub(crate) fn check_free_for_csv(path: &Path, inputs: &[PathBuf]) -> Result<(), Error> {
    check_free_for_file(path, inputs)?;
    match ["xlsx", "xlsm", "xls", "ods"].iter().any(|workbook| has_extension(path, workbook)) {
        true => Err(Error::Occupied {
            path: path.into(),
            what: "is named as a workbook, but the output is CSV",
        }),
        false => Ok(()),
    }
}

/// Fails if `path` is an input, a folder or a result's file.
pub(crate) fn check_free_for_file(path: &Path, inputs: &[PathBuf]) -> Result<(), Error> {
    let real = path.canonicalize().ok();

    let lists = |folder: &Path| {
        let listed = fs::read_to_string(folder.join(MANIFEST)).unwrap_or_default();
        listed.lines().any(|name| Some(folder.join(name)) == real)
    };
    let what = if real.is_some() && inputs.iter().any(|input| input.canonicalize().ok() == real) {
        "is also an input"
    } else if path.is_dir() {
        "is a folder, but the output is one file"
    } else if real.iter().flat_map(|real| real.ancestors().skip(1)).any(lists) {
        "belongs to a result folder"
    } else {
        return Ok(());
    };
    Err(Error::Occupied { path: path.into(), what })
}

/// Replaces one file in one step.
pub(crate) fn write_file(path: &Path, content: &[u8]) -> Result<(), Error> {
    write_files(&[(path, content)])
}

/// Replaces files that belong together. None is touched until all are on the disk.
pub(crate) fn write_files(files: &[(&Path, &[u8])]) -> Result<(), Error> {
    let mut drafts = Vec::new();
    for &(path, content) in files {
        let mut write = || {
            // A pipe or a terminal, such as /dev/stdout, cannot be replaced.
            if path.exists() && !path.is_file() {
                return fs::write(path, content);
            }
            let (place, parent) = resolve(path)?;
            let mut builder = tempfile::Builder::new();
            let mut draft =
                builder.prefix(".catlens-").make_in(parent, |path| fs::File::create_new(path))?;
            draft.write_all(content)?;
            draft.as_file().sync_data().map(|()| drafts.push((draft, place)))
        };
        write().map_err(Error::writing(path))?;
    }
    drafts.into_iter().try_for_each(|(draft, place)| {
        draft.persist(&place).map(drop).map_err(|error| Error::writing(&place)(error.error))
    })
}

/// Where `path` really leads, and the folder that holds it, which is made if need be.
fn resolve(path: &Path) -> std::io::Result<(PathBuf, PathBuf)> {
    let place = path.canonicalize().or_else(|_| std::path::absolute(path))?;
    let parent = place.parent().unwrap_or(&place).to_owned();
    fs::create_dir_all(&parent)?;
    Ok((place, parent))
}
