//! Finding the inputs, and sorting files into the jobs that belong together.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use catlens_chem::Smiles;
use catlens_io::TableFile;
use catlens_table::{Assembly, Cell, Column, Table};
use indexmap::{IndexMap, IndexSet};

use super::Recipe;
use super::conformer::Origin;
use super::files::{self, extension, folder_name, own_stem};
use super::naming::{Kinship, Name, free_ligand_mark};
use crate::folder::is_result;
use crate::{DescribeSettings, Error};

/// More files than this with one name are not one conformer's jobs.
const MOST_PAIRED: usize = 12;

/// All that there is to read.
#[derive(Default)]
pub(super) struct Sources {
    pub jobs: Vec<Job>,
    pub inputs: Vec<PathBuf>,
    pub notes: Vec<String>,
}

/// What is read together.
pub(super) enum Job {
    /// Files whose names differ only in the word for the job.
    Files(Vec<Origin>),
    /// A name and a SMILES.
    Smiles(String, String),
}

impl Sources {
    /// Also gives the recipe the species and the references that the files bring.
    pub fn find(settings: &DescribeSettings, recipe: &mut Recipe) -> Result<Self, Error> {
        if settings.paths.is_empty() {
            return Err(Error::Usage("name the structures, logs or folders to describe".into()));
        }
        let (mut sources, mut files) = (Self::default(), Vec::new());
        for text in &settings.paths {
            files.extend(sources.add(text, settings)?);
        }
        let mut seen = HashSet::new();
        files
            .retain(|file| seen.insert(std::path::absolute(file).unwrap_or_else(|_| file.clone())));
        sources.inputs.extend(files.iter().cloned());
        sources
            .inputs
            .extend(settings.descriptors.atom_map.iter().map(|map| TableFile::parse(map).path));
        take_references(&mut files, recipe)?;
        sources.find_free_ligands(&files, recipe);

        let mut jobs = IndexMap::<_, Vec<Origin>>::new();
        for origin in origins(&files, recipe) {
            jobs.entry((origin.name.species.clone(), origin.name.base.clone()))
                .or_default()
                .push(origin);
        }
        let is_declared = |origin: &Origin| origin.name.kinship == Kinship::Declared;
        if recipe.naming.is_declared()
            && !files.is_empty()
            && !jobs.values().flatten().any(is_declared)
        {
            sources.notes.push(
                "No file's name fits --conformers, so no files are taken for conformers.".into(),
            );
        }
        for files in jobs.into_values() {
            let is_one_job = |a: &Origin, b: &Origin| {
                files.len() <= MOST_PAIRED || a.paths[0].parent() == b.paths[0].parent()
            };
            sources.jobs.extend(files.chunk_by(is_one_job).map(|files| Job::Files(files.into())));
        }
        Ok(sources)
    }

    /// Adds the SMILES that a path gives, and returns its files.
    fn add(&mut self, text: &str, settings: &DescribeSettings) -> Result<Vec<PathBuf>, Error> {
        let (path, table) = (Path::new(text), TableFile::parse(text).path);
        if path.is_dir() {
            let (files, passed) = files::list(path)?;
            if let Some(first) = passed.iter().find(|inner| {
                settings.paths.iter().all(|named| !Path::new(named).starts_with(inner))
            }) {
                self.notes.push(format!("Folders that lie beside structures were not read; name them, as in {}, to include them.", first.display()));
            }
            let none = format!(
                " {text} holds no structure or log (xyz, sdf, mol, mol2, pdb, gjf, com, log, out)"
            );
            return if files.is_empty() { Err(Error::NothingDescribed(none)) } else { Ok(files) };
        } else if settings.files.is_table(text) {
            let mut own = settings.files.read(text, true)?;
            if !settings.files.rename.is_empty() {
                crate::inputs::rename(&mut own, &Assembly::parse_renames(&settings.files.rename)?)?;
            }
            self.add_table(&own, settings)?;
            self.inputs.push(table);
        } else if let Some(entries) = listed_smiles(text)? {
            self.jobs.extend(entries.into_iter().map(|(name, smiles)| Job::Smiles(name, smiles)));
            self.inputs.push(path.into());
        } else if path.exists() || settings.paths.len() > 1 {
            return Ok(vec![path.into()]);
        } else {
            let missing = catlens_io::Error::NotFound { path: path.into() };
            return Err(match Smiles::parse(text) {
                Err(error) if text.starts_with(['C', 'c', '[']) && !text.contains(['.', '/']) => {
                    Error::NothingDescribed(format!(
                        " `{text}` is neither a file nor a SMILES: {error}"
                    ))
                }
                _ => missing.into(),
            });
        }
        Ok(Vec::new())
    }

    fn add_table(&mut self, table: &Table, settings: &DescribeSettings) -> Result<(), Error> {
        let smiles = match (&settings.smiles, &super::joined::smiles_columns(table)[..]) {
            (Some(name), _) => table.column(name)?,
            (None, [only]) => only,
            (None, _) => {
                return Err(Error::Usage(format!(
                    "say which column of {} holds SMILES with --smiles",
                    table.origin.source
                )));
            }
        };
        let rows: Vec<usize> =
            (0..table.rows()).filter(|&row| smiles.cells[row] != Cell::Empty).collect();
        let levels = smiles.levels(&rows);
        let names_each =
            |column: &&Column| !column.is_numeric(&rows) && column.levels(&rows) == levels;
        let others = || table.columns.iter().filter(|column| column.name != smiles.name);
        let guessed = || {
            others()
                .find(names_each)
                .or_else(|| others().find(|column| column.could_be_id()))
                .unwrap_or(smiles)
        };
        let names =
            settings.id.as_ref().map(|id| table.column(id)).transpose()?.unwrap_or_else(guessed);
        let entries = names.cells.iter().zip(&smiles.cells).map(|(name, smiles)| {
            (if *name == Cell::Empty { smiles } else { name }.to_string(), smiles.to_string())
        });
        let entries: IndexSet<_> = entries.filter(|(name, _)| !name.is_empty()).collect();
        self.jobs.extend(entries.into_iter().map(|(name, smiles)| Job::Smiles(name, smiles)));
        self.notes.extend(table.notes.iter().cloned());
        Ok(())
    }

    /// A mark such as `NoPd` is a species if the complex is there too.
    fn find_free_ligands(&mut self, files: &[PathBuf], recipe: &mut Recipe) {
        let stems: Vec<String> = files.iter().map(|file| own_stem(file)).collect();
        let bases: HashSet<String> =
            stems.iter().map(|stem| recipe.naming.read(stem, "").base).collect();
        for (mark, rest) in stems.iter().filter_map(|stem| free_ligand_mark(stem)) {
            let naming = &mut recipe.naming;
            if !naming.is_off()
                && naming.mark(mark).is_none()
                && bases.contains(&naming.read(&rest, "").base)
            {
                self.notes.push(format!("Files marked `{mark}` are taken as their compounds' free ligands; of={mark} measures them."));
                naming.species.push(mark.into());
            }
        }
    }
}

/// The names and SMILES in a `.smi` file, or of a text that is a SMILES and no file.
pub(crate) fn listed_smiles(text: &str) -> Result<Option<Vec<(String, String)>>, Error> {
    let path = Path::new(text);
    if !["smi", "smiles"].contains(&extension(path).as_str()) {
        return Ok((!path.exists() && Smiles::parse(text).is_ok())
            .then(|| vec![(text.into(), text.into())]));
    }
    let list = catlens_io::read_text(path)?;
    let lines =
        list.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with('#'));
    let entries = lines
        .map(|line| line.split_once([' ', '\t', ',']).unwrap_or((line, line)))
        .filter(|(smiles, _)| !smiles.eq_ignore_ascii_case("smiles"));
    Ok(Some(entries.map(|(smiles, name)| (name.trim().into(), smiles.into())).collect()))
}

/// Reads the logs that shifts refer to, which get no row.
fn take_references(files: &mut Vec<PathBuf>, recipe: &mut Recipe) -> Result<(), Error> {
    let names: IndexSet<String> =
        recipe.asked().iter().filter_map(|measure| measure.reference()).map(String::from).collect();
    for name in names {
        let at = files
            .iter()
            .position(|file| own_stem(file).eq_ignore_ascii_case(&name) || file.ends_with(&name));
        let file = at
            .map(|at| files.remove(at))
            .or(Some(PathBuf::from(&name)).filter(|file| file.is_file()));
        let file = file.ok_or_else(|| {
            Error::Usage(format!("the reference `{name}` is neither a number nor among the inputs"))
        })?;
        recipe.references.push((name, super::reading::read_reference(&file)?));
    }
    Ok(())
}

fn origins(files: &[PathBuf], Recipe { naming, .. }: &Recipe) -> Vec<Origin> {
    let root = files::common_folder(files);
    // In `L1/R/a.log` and `L2/R/a.log`, the folders above those of the species are the compounds.
    let above =
        |file: &PathBuf| naming.mark(&folder_name(file)).and(file.parent()).map(folder_name);
    let are_compounds = files.iter().filter_map(above).collect::<HashSet<_>>().len() > 1;
    let origin = |file: &PathBuf| {
        let name = naming.read(&files::stem(file, naming), &folder_name(file));
        let name = match above(file).filter(|_| are_compounds) {
            Some(family) => Name {
                base: format!("{family}_{}", name.base),
                family,
                kinship: Kinship::Marked,
                ..name
            },
            None if name.kinship == Kinship::Marked && file.parent().is_some_and(is_result) => {
                Name { kinship: Kinship::Searched, ..name }
            }
            None => name,
        };
        Origin::new(
            file.strip_prefix(root).unwrap_or(file).display().to_string(),
            name,
            vec![file.clone()],
        )
    };
    files.iter().map(origin).collect()
}
