//! Reading a list of cores, substituents or ligands.

use std::path::{Path, PathBuf};

use catlens_chem::building::{Misfit, Part, abbreviated};
use catlens_chem::{Molecule, Smiles, Structure};
use catlens_io::{Format, TableFile};
use catlens_table::{Column, Table};

use crate::Error;
use crate::describe::{files, listed_smiles};
use crate::settings::FileSettings;

/// One member of a list, as it was written.
#[derive(Clone)]
pub(super) struct Listed {
    pub name: Option<String>,
    /// The charge and multiplicity in its row of a table.
    pub state: (Option<i32>, Option<u32>),
    /// What is wrong with it, if it could not be read.
    pub source: Result<Source, String>,
}

#[derive(Clone)]
pub(super) enum Source {
    Smiles(String),
    Geometry(Structure),
}

/// Reads lists, and remembers their files.
pub(super) struct Reader<'a> {
    pub given: &'a FileSettings,
    pub paths: Vec<PathBuf>,
}

impl Reader<'_> {
    /// Reads a file, a folder, a table in memory, or several of those and SMILES between commas.
    pub fn read(&mut self, list: &str) -> Result<Vec<Listed>, Error> {
        let path = TableFile::parse(list).path;
        let extension = files::extension(&path);
        // A file that happens to be called `Me` or `Ph` is not what was meant.
        let exists = path.exists() && abbreviated(list).is_none();
        let members = if self.given.find(list).is_some() {
            of_table(&self.given.read(list, true)?)?
        } else if !exists && items(list) != [list] {
            items(list)
                .into_iter()
                .map(|item| self.read(item))
                .collect::<Result<Vec<_>, _>>()?
                .concat()
        } else if exists && path.is_dir() {
            let inner = files::list(&path)?.0;
            let unread = |file, error: Error| {
                vec![Listed {
                    state: (None, None),
                    name: Some(files::own_stem(file)),
                    source: Err(error.to_string()),
                }]
            };
            let members = inner
                .iter()
                .flat_map(|file| of_geometries(file).unwrap_or_else(|error| unread(file, error)));
            let members = members.collect();
            self.paths.extend(inner);
            members
        } else if files::is_molecule_file(&path) {
            self.paths.push(path.clone());
            of_geometries(&path)?
        } else if ["smi", "smiles"].contains(&extension.as_str()) {
            self.paths.push(path);
            let lines = listed_smiles(list)?.unwrap_or_default();
            lines
                .iter()
                .map(|(name, smiles)| of_text(smiles, if name == smiles { "" } else { name }))
                .collect()
        } else if exists || self.given.is_table(list) || extension == "txt" {
            self.paths.push(path);
            of_table(&self.given.read(list, true)?)?
        } else {
            let (smiles, name) = list.trim().split_once(' ').unwrap_or((list.trim(), ""));
            match Part::from_smiles(smiles) {
                Err(Misfit::Smiles(error)) if abbreviated(smiles).is_none() => vec![Listed {
                    name: Some(list.into()),
                    state: (None, None),
                    source: Err(format!("it is no file, and no SMILES: {error}")),
                }],
                _ => vec![of_text(smiles, name)],
            }
        };
        match members.is_empty() {
            true => Err(Error::NothingBuilt(format!("`{list}` lists no structure and no SMILES"))),
            false => Ok(members),
        }
    }
}

impl Listed {
    /// Spells out an abbreviation such as `Ph`, which is then its name too. Cores have none, for among
    /// whole molecules `CN` is methylamine. So does a ligand stay a SMILES if it has a name of its own.
    pub fn spell_out(&mut self, is_ligand: bool) {
        if let Ok(Source::Smiles(text)) = &mut self.source
            && let Some(smiles) = abbreviated(text)
            && (self.name.is_none()
                || Smiles::parse(text).is_err()
                || !is_ligand && smiles.contains('*'))
        {
            self.name.get_or_insert(std::mem::replace(text, smiles.into()));
        }
    }

    /// Gives its part what its row states.
    pub fn apply_state(&self, mut part: Part) -> Result<Part, String> {
        part.multiplicity = self.state.1.or(part.multiplicity);
        match self.state.0.filter(|&charge| charge != part.charge) {
            Some(charge) => {
                Err(format!("its row says charge {charge}, but its SMILES has {}", part.charge))
            }
            None => Ok(part),
        }
    }
}

/// What stands between commas. Those within a name's locants, as in `2,4-xylyl`, part nothing.
fn items(list: &str) -> Vec<&str> {
    let (mut items, mut start) = (Vec::new(), 0);
    for (at, _) in list.match_indices(',') {
        let (before, after) = (&list[start..at], &list[at + 1..]);
        let is_locant = after.starts_with(|c: char| c.is_ascii_digit())
            || after.starts_with("N-")
            || after.starts_with("N'");
        if !(is_locant && before.trim().contains(' ') && !Path::new(before.trim()).exists()) {
            items.push(before.trim());
            start = at + 1;
        }
    }
    items.push(list[start..].trim());
    items.retain(|item| !item.is_empty());
    items
}

fn of_text(smiles: &str, name: &str) -> Listed {
    let name = Some(name.trim().to_owned()).filter(|name| !name.is_empty());
    Listed { name, state: (None, None), source: Ok(Source::Smiles(smiles.into())) }
}

/// The SMILES are in the column that says so or looks so. The names are in `name`, `id` or `label`,
/// or else in the first other column of text.
fn of_table(table: &Table) -> Result<Vec<Listed>, Error> {
    let find = |test: &dyn Fn(&Column) -> bool| table.columns.iter().find(|column| test(column));
    let smiles = find(&|column| column.name.to_lowercase().contains("smiles"))
        .or_else(|| find(&Column::holds_structures))
        .ok_or_else(|| {
            Error::NothingBuilt(format!(
                "{} has no SMILES; call their column `smiles`, or name a plain list .smi",
                table.origin.source
            ))
        })?;
    if Part::from_smiles(&smiles.name).is_ok() || abbreviated(&smiles.name).is_some() {
        return Err(Error::NothingBuilt(format!(
            "{} begins with `{}` rather than a header; add one such as `smiles,name`, or name a plain list .smi",
            table.origin.source, smiles.name
        )));
    }
    let [charges, multiplicities] =
        ["charge", "multiplicity"].map(|state| find(&|column| column.states(state)));
    let stated = |column: Option<&Column>, row: usize| column?.cells[row].number();
    let rows = Vec::from_iter(0..table.rows());
    let is_spare = |column: &Column| {
        column.name != smiles.name && !["charge", "multiplicity"].iter().any(|it| column.states(it))
    };
    let names = ["name", "id", "label"]
        .into_iter()
        .find_map(|word| find(&|column| column.name.eq_ignore_ascii_case(word)))
        .or_else(|| find(&|column| is_spare(column) && !column.is_numeric(&rows)))
        .or_else(|| find(&is_spare));
    let member = |row: usize| {
        let name = &names.map_or(String::new(), |column| column.cells[row].to_string());
        match smiles.cells[row].to_string().trim() {
            "" => Listed {
                source: Err(format!("{} is empty", smiles.place(row))),
                ..of_text("", name)
            },
            text => {
                let state = (
                    stated(charges, row).map(|it| it as i32),
                    stated(multiplicities, row).map(|it| it as u32),
                );
                Listed { state, ..of_text(text, name) }
            }
        }
    };
    Ok((0..table.rows()).map(member).collect())
}

/// The structures of a file with their dummies, or the last geometry of a log.
fn of_geometries(path: &Path) -> Result<Vec<Listed>, Error> {
    let (text, stem) = (catlens_io::read_text(path)?, files::own_stem(path));
    let found: Vec<Result<Structure, String>> =
        match Format::from_extension(&files::extension(path)) {
            Some(format) => catlens_io::marked_structures(&text, format)
                .map(|it| it.map_err(|fault| fault.to_string()))
                .collect(),
            None => vec![of_log(&text)],
        };
    let is_alone = found.len() == 1;
    let member = |(structure, number): (Result<Structure, String>, usize)| {
        let own = structure.as_ref().ok().and_then(|it| it.name.clone()).filter(|_| !is_alone);
        let name =
            own.unwrap_or_else(|| if is_alone { stem.clone() } else { format!("{stem}#{number}") });
        Listed { name: Some(name), state: (None, None), source: structure.map(Source::Geometry) }
    };
    Ok(found.into_iter().zip(1..).map(member).collect())
}

fn of_log(text: &str) -> Result<Structure, String> {
    let log = catlens_io::read_log(text).ok_or("it is no log of Gaussian, ORCA or xtb")?;
    let steps = log.map_err(|fault| fault.to_string())?.steps;
    let Molecule { atoms, charge, multiplicity, .. } = crate::describe::reading::finished(steps)?;
    Ok(Structure { atoms, charge, multiplicity, ..Structure::default() })
}
