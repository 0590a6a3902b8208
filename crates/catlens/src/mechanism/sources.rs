//! Which files are runs, what they are called, and a record of what became of each.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use catlens_io::TableFile;
use catlens_io::trajectories::{Options, Trajectory, is_trajectory, run_name};
use catlens_learn::Context;
use indexmap::IndexMap;
use rayon::prelude::*;

use crate::describe::natural_order;
use crate::folder::{Checksums, JOBS};
use crate::inputs::is_table_file;
use crate::report::words::{count, list};
use crate::{Error, Failure, MechanismSettings};

/// How many folders deep the search goes.
const DEEPEST: usize = 4;
/// How many runs a note names.
const NAMED: usize = 5;

/// One run's file.
#[derive(Debug, Clone)]
pub(crate) struct Source {
    /// Its stem, after as many of its folders as tell it from the others.
    pub name: String,
    /// Its path, or the name of a table in memory.
    pub file: String,
    /// Its position among the runs from which the coordinates were chosen.
    pub slot: usize,
    /// What the user should know about this run, in whole sentences.
    pub remarks: Vec<String>,
}

/// What was guessed, what failed, and what was read.
#[derive(Debug, Default)]
pub(crate) struct Log {
    pub general: Vec<String>,
    pub failures: Vec<Failure>,
    pub checksums: Checksums,
}

/// The runs that the settings name, and whether they are tables.
pub(super) fn find(settings: &MechanismSettings) -> Result<(Vec<Source>, bool), Error> {
    let mut files = Vec::new();
    for given in &settings.runs {
        if settings.files.find(given).is_some() || !Path::new(given).is_dir() {
            files.push(given.clone());
            continue;
        }
        let mut found = within(given.as_ref(), is_run, DEEPEST)?;
        if found.is_empty() {
            found = within(given.as_ref(), is_table_file, DEEPEST)?;
        }
        if found.is_empty() {
            let advice = match Path::new(given).join(JOBS).exists() {
                true => "if `catlens sample` was interrupted, run it again to finish",
                false => "name the files themselves",
            };
            let what = "holds no trajectories and no tables";
            return Err(Error::Usage(format!("{given} {what}; {advice}")));
        }
        files.extend(found.iter().map(|path| path.display().to_string()));
    }
    let is_series = |file: &&String| {
        settings.files.find(file).is_some() || is_table_file(&TableFile::parse(file).path)
    };
    let (tables, others): (Vec<_>, Vec<_>) = files.iter().partition(is_series);
    let are_tables = match (tables.first(), others.first()) {
        (None, None) => return Err(Error::Usage("name the runs, or a folder of them".into())),
        (Some(table), Some(other)) => {
            return Err(Error::Usage(format!(
                "{table} is a table and {other} is not; give only trajectories, or only tables"
            )));
        }
        (table, _) => table.is_some(),
    };
    let source = |(name, file)| Source { name, file, slot: 0, remarks: Vec::new() };
    Ok((names(&files).into_iter().zip(files).map(source).collect(), are_tables))
}

impl Log {
    /// Applies `work` to the runs in parallel, and sets aside those for which it fails.
    pub fn sift<T: Send>(
        &mut self,
        sources: &mut Vec<Source>,
        context: &Context,
        work: impl Fn(&mut Source) -> Result<T, Error> + Sync,
    ) -> Result<Vec<T>, Error> {
        let one = |source| {
            context.check()?;
            let result = work(source);
            context.monitor.advance();
            result
        };
        let results = sources.par_iter_mut().with_max_len(1).map(one).collect();
        context.check()?;
        self.keep(sources, results)
    }

    /// Keeps the runs that have a result. If none has, the first one's error is the answer.
    pub fn keep<T>(
        &mut self,
        sources: &mut Vec<Source>,
        results: Vec<Result<T, Error>>,
    ) -> Result<Vec<T>, Error> {
        let (mut kept, mut first) = (Vec::new(), None);
        for (source, result) in std::mem::take(sources).into_iter().zip(results) {
            match result {
                Ok(value) => {
                    kept.push(value);
                    sources.push(source);
                }
                Err(error) => {
                    self.failures.push(Failure { name: source.name, cause: error.to_string() });
                    first.get_or_insert((source.file, error));
                }
            }
        }
        match first.filter(|_| kept.is_empty()) {
            Some((file, Error::Run(cause))) => Err(Error::Run(format!("{file}: {cause}"))),
            Some((_, error)) => Err(error),
            None => Ok(kept),
        }
    }

    /// Takes each file's checksum, and sets copies aside: every test counts runs as independent.
    pub fn drop_copies(
        &mut self,
        sources: &mut Vec<Source>,
        context: &Context,
    ) -> Result<(), Error> {
        context.monitor.begin("Checking the files", sources.len());
        let sum = |source: &mut Source| {
            let TableFile { path, sheet } = TableFile::parse(&source.file);
            Ok((Checksums::of(&[path], context)?, sheet))
        };
        let (sums, mut seen) = (self.sift(sources, context, sum)?, HashMap::new());
        let mut results = Vec::new();
        for (source, (sum, sheet)) in sources.iter().zip(sums) {
            let earlier = sum.iter().next().and_then(|(_, digits)| {
                let first = seen.entry((digits.to_owned(), sheet)).or_insert(source);
                (!std::ptr::eq(*first, source)).then_some(&first.file)
            });
            self.checksums.append(sum);
            results.push(earlier.map_or(Ok(()), |file| {
                Err(Error::Run(format!("it is a copy of {file}, and each run may count only once")))
            }));
        }
        self.keep(sources, results).map(drop)
    }

    /// The general notes, then each remark once with the runs that it is about.
    pub fn notes(&self, sources: &[Source]) -> Vec<String> {
        let mut runs: IndexMap<&String, Vec<String>> = IndexMap::new();
        for source in sources {
            for remark in &source.remarks {
                runs.entry(remark).or_default().push(source.name.clone());
            }
        }
        let about = |(remark, mut names): (&String, Vec<String>)| {
            if names.len() == sources.len() && names.len() > 1 {
                return format!("Every run: {remark}");
            } else if names.len() > NAMED + 1 {
                let more = count(names.split_off(NAMED).len(), "more run");
                names.push(more);
            }
            format!("{}: {remark}", list(&names, "and"))
        };
        self.general.iter().cloned().chain(runs.into_iter().map(about)).collect()
    }
}

/// The value that most runs share; of equally common ones, the first.
pub(super) fn commonest<T: Copy>(values: &[T], are_alike: impl Fn(T, T) -> bool) -> Option<T> {
    let mut kinds: Vec<(T, usize)> = Vec::new();
    for &value in values {
        match kinds.iter_mut().find(|(kind, _)| are_alike(*kind, value)) {
            Some((_, count)) => *count += 1,
            None => kinds.push((value, 1)),
        }
    }
    kinds.into_iter().rev().max_by_key(|(_, count)| *count).map(|(value, _)| value)
}

/// An XYZ file of one structure is no run. One that is empty or damaged is, so that it gets named.
fn is_run(path: &Path) -> bool {
    let is_xyz =
        path.to_string_lossy().to_lowercase().split('.').rev().take(2).any(|end| end == "xyz");
    is_trajectory(path) || is_xyz && Trajectory::open(path, &Options::default()).is_err()
}

/// A folder's own files of one kind; only if it has none, those of the folders in it, but for results.
fn within(
    folder: &Path,
    is_wanted: fn(&Path) -> bool,
    depth: usize,
) -> Result<Vec<PathBuf>, Error> {
    let entries = std::fs::read_dir(folder)
        .and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>, _>>());
    let mut entries = entries.map_err(Error::reading(folder))?;
    let name = |entry: &Path| entry.file_name().unwrap_or_default().to_string_lossy().into_owned();
    entries.retain(|entry| !name(entry).starts_with('.') && !entry.join("report.html").exists());
    entries.sort_by_cached_key(|entry| natural_order(&name(entry)));
    let (inner, mut found): (Vec<_>, Vec<_>) = entries.into_iter().partition(|it| it.is_dir());
    found.retain(|file| is_wanted(file));
    if found.is_empty() && depth > 0 {
        for inner in inner {
            found.extend(within(&inner, is_wanted, depth - 1)?);
        }
    }
    Ok(found)
}

/// The shortest names that differ: `run01`, or `300K/run01`, or else the paths as given.
fn names(files: &[String]) -> Vec<String> {
    let name = |file: &String, folders: usize| {
        let TableFile { path, sheet } = TableFile::parse(file);
        let inner = path.iter().rev().skip(1).take(folders).map(|part| part.to_string_lossy());
        let own = sheet.unwrap_or_else(|| run_name(&path));
        inner.fold(own, |name, folder| format!("{folder}/{name}"))
    };
    let distinct = files.iter().collect::<HashSet<_>>().len();
    (0..=DEEPEST)
        .map(|folders| Vec::from_iter(files.iter().map(|file| name(file, folders))))
        .find(|names| names.iter().collect::<HashSet<_>>().len() == distinct)
        .unwrap_or_else(|| files.to_vec())
}
