//! `model.json`: a predictor on disk.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use catlens_learn::environment::signatures;
use catlens_learn::{Fitted, Model};
use catlens_table::Cell;
use serde::{Deserialize, Serialize};

use super::{Predictor, Single};
use crate::Error;
use crate::folder::{File, ResultFolder};

/// The version of the layout. A change that older files do not fit needs a new one, and a migration.
const FORMAT: u32 = 1;
const FILE: &str = "model.json";

#[derive(Serialize, Deserialize)]
struct Stored {
    format: u32,
    /// The version of catlens that wrote it.
    catlens: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    predictor: Option<Arc<Single>>,
    /// For `--by`: the column, and each level with the folder of its own result.
    #[serde(skip_serializing_if = "Option::is_none")]
    by: Option<(String, Vec<(Cell, String)>)>,
}

/// The part that every format has.
#[derive(Deserialize)]
struct Version {
    format: u32,
}

impl Predictor {
    /// Opens the model of a result folder.
    pub fn load(folder: &Path) -> Result<Self, Error> {
        let folder = Self::folder_of(folder);
        Ok(Self::open(&folder, |name| std::fs::read(folder.join(name)))?.0)
    }

    /// Opens the model of a result folder in memory.
    pub fn from_folder(folder: &ResultFolder) -> Result<Self, Error> {
        Ok(Self::open(Path::new("the result"), |name| folder.read(name))?.0)
    }

    /// The result folder, where its model's file was named instead.
    pub(crate) fn folder_of(path: &Path) -> PathBuf {
        if path.is_file() && path.ends_with(FILE) { path.with_file_name("") } else { path.into() }
    }

    /// The model's file in a result.
    pub(crate) fn path_in(result: &Path) -> PathBuf {
        Self::folder_of(result).join(FILE)
    }

    /// `read` gives the content of a file inside `folder`. Also returns what the names of each
    /// part's files begin with.
    pub(crate) fn open(
        folder: &Path,
        read: impl Fn(&str) -> std::io::Result<Vec<u8>>,
    ) -> Result<(Self, Vec<String>), Error> {
        let stored = Stored::parse(folder, read(FILE))?;
        let Some((column, levels)) = stored.by.clone() else {
            return Ok((
                Self { by: None, parts: vec![(Cell::Empty, stored.single(folder)?)] },
                vec![String::new()],
            ));
        };
        if levels.is_empty() {
            return Err(damaged(folder, "it lists no levels"));
        }
        let places = levels.iter().map(|(_, name)| format!("{name}/")).collect();
        let part = |(level, name): (Cell, String)| {
            let folder = folder.join(&name);
            Ok((level, Stored::parse(&folder, read(&format!("{name}/{FILE}")))?.single(&folder)?))
        };
        let parts = levels.into_iter().map(part).collect::<Result<_, Error>>()?;
        Ok((Self { by: Some(column), parts }, places))
    }

    /// The file that holds one model.
    pub(crate) fn file_of(single: &Arc<Single>) -> File {
        Stored::file(Some(single.clone()), None)
    }

    /// The file that leads to the models of each level.
    pub(crate) fn index_of(column: &str, levels: Vec<(Cell, String)>) -> File {
        Stored::file(None, Some((column.into(), levels)))
    }
}

impl Stored {
    fn file(predictor: Option<Arc<Single>>, by: Option<(String, Vec<(Cell, String)>)>) -> File {
        let stored = Self { format: FORMAT, catlens: crate::VERSION.into(), predictor, by };
        (FILE.into(), serde_json::to_vec(&stored).expect("models hold only plain data"))
    }

    fn parse(folder: &Path, content: std::io::Result<Vec<u8>>) -> Result<Self, Error> {
        let bytes = content.map_err(|cause| match cause.kind() {
            ErrorKind::NotFound | ErrorKind::NotADirectory => {
                let why = format!(
                    "it has no {FILE}; name the folder that `fit -o` wrote, then the table"
                );
                Error::NotAModel { path: folder.into(), why }
            }
            _ => Error::reading(&folder.join(FILE))(cause),
        })?;
        match serde_json::from_slice::<Self>(&bytes) {
            Ok(stored) if stored.format == FORMAT => Ok(stored),
            other => Err(match serde_json::from_slice::<Version>(&bytes) {
                Ok(Version { format }) if format > FORMAT => {
                    let why = format!(
                        "it has format {format}, and this version reads up to {FORMAT}; upgrade catlens"
                    );
                    Error::NotAModel { path: folder.into(), why }
                }
                _ => damaged(
                    folder,
                    &other.err().map_or("no such format".into(), |error| error.to_string()),
                ),
            }),
        }
    }

    fn single(self, folder: &Path) -> Result<Arc<Single>, Error> {
        self.predictor
            .filter(|single| single.is_consistent())
            .ok_or_else(|| damaged(folder, "its parts do not fit together"))
    }
}

impl Single {
    /// Whether every position that it holds points at something, so that predicting cannot panic.
    fn is_consistent(&self) -> bool {
        let labels = &self.schema.labels;
        let determined = labels.iter().flat_map(|label| label.determined.iter().copied());
        let mut descriptors = self.model.inputs().into_iter().chain(determined);
        let has_structures = self.schema.structure.is_some();
        let outline = self.schema.descriptors.len()
            + if has_structures { signatures(&[]).columns() } else { 0 };
        let mut joined = self
            .assembly
            .joins
            .iter()
            .flat_map(|join| &join.table.columns)
            .flat_map(|it| &it.cells);
        let model_fits = match &self.model {
            Fitted::Labels(effects) => effects.is_consistent(labels.len()),
            Fitted::Names(_) => false,
            Fitted::Kernel(_) => has_structures,
            Fitted::Network(ensemble) => {
                ensemble.is_consistent() && ensemble.uses_structures() == has_structures
            }
            _ => true,
        };
        model_fits
            && descriptors.all(|descriptor| descriptor < self.schema.descriptors.len())
            && self.domain.inputs().all(|input| input < outline)
            && joined.all(|cell| cell.structure().is_none_or(|atoms| atoms.is_consistent()))
            && self.experience.levels.len() == labels.len()
            && self
                .calibration
                .iter()
                .filter_map(|calibration| calibration.label)
                .all(|label| label < labels.len())
            && self.bounds.0.zip(self.bounds.1).is_none_or(|(lowest, highest)| lowest <= highest)
            && self.assembly.joins.iter().all(catlens_table::Join::is_consistent)
    }
}

fn damaged(folder: &Path, detail: &str) -> Error {
    let why = format!(
        "its {FILE} is damaged ({detail}); fit it again with `catlens fit --config settings.toml`"
    );
    Error::NotAModel { path: folder.into(), why }
}
