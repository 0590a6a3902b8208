//! One fitted result, and what it knows of the components.

use std::cell::RefCell;
use std::collections::hash_map::{Entry, HashMap};
use std::sync::Arc;

use catlens_learn::Context;
use catlens_table::{Cell, Table, Temperature};

use super::candidates::Varied;
use super::components::Component;
use super::owners::Owners;
use crate::describe::joined::{self, Described, NewStructures};
use crate::inputs::Inputs;
use crate::predict::Single;
use crate::study::Training;
use crate::{Error, Failure, ScreenSettings, Study};

/// A model, and what its training rows say of the components.
pub(super) struct Source {
    pub model: Arc<Single>,
    pub training: Option<Arc<Training>>,
    pub owners: Option<Owners>,
    /// The structures that were read so far, by their column and path.
    structures: RefCell<HashMap<[String; 2], NewStructures>>,
}

/// Candidates with the columns that a model reads.
pub(super) struct Widened {
    pub table: Table,
    /// For each candidate, why a join did not find it.
    pub unmatched: Vec<Option<String>>,
    /// What could not be described.
    pub failures: Vec<Failure>,
}

impl Source {
    pub fn new(study: &Study, settings: &ScreenSettings) -> Result<Self, Error> {
        let parts = &study.predictor.parts;
        let is_asked = |(level, _): &(Cell, _)| {
            settings
                .level
                .as_ref()
                .is_some_and(|asked| Cell::parse(asked).key(false) == level.key(false))
        };
        let part = parts
            .iter()
            .position(is_asked)
            .or(study.predictor.by.is_none().then_some(0))
            .ok_or_else(|| {
                let levels: Vec<String> =
                    parts.iter().map(|(level, _)| level.to_string()).collect();
                Error::Usage(format!(
                    "this result has a model for each level of --by; choose one of {} with --level",
                    levels.join(", ")
                ))
            })?;
        let (model, training) = (parts[part].1.clone(), study.training[part].clone());
        let varied: Vec<_> = settings
            .vary
            .iter()
            .map(|text| Varied::parse(text))
            .map(|varied| (varied.columns[0], varied.pattern))
            .chain(model.structure_key().map(|key| (key, None)))
            .collect();
        let owners =
            training.as_ref().map(|training| Owners::new(&model, training, &varied)).transpose()?;
        Ok(Self { model, training, owners, structures: RefCell::default() })
    }

    /// The candidates at `path`, described as the fit's own `column` was. They are read only once.
    pub fn structures(
        &self,
        column: &str,
        path: &str,
        context: &Context,
    ) -> Result<NewStructures, Error> {
        Ok(match self.structures.borrow_mut().entry([column.into(), path.into()]) {
            Entry::Occupied(known) => known.get().clone(),
            Entry::Vacant(place) => place
                .insert(NewStructures::read(&self.model.components, Some(column), path, context)?)
                .clone(),
        })
    }

    pub fn owners(&self) -> Result<&Owners, Error> {
        self.owners.as_ref().ok_or_else(Study::lacks_training)
    }

    /// Whether the model knows its components by name alone.
    pub fn reads_labels(&self) -> bool {
        self.model.model.reads_labels()
    }

    /// A column's name as the fit spells it. `id` also stands for the column that names whole structures.
    pub fn spelling(&self, column: &str) -> String {
        let keys = self
            .model
            .assembly
            .joins
            .iter()
            .flat_map(|join| &join.keys)
            .map(|(left, _)| left.as_str());
        let mut known: Vec<&str> = self
            .training
            .iter()
            .flat_map(|training| &training.columns)
            .map(|(name, _)| name.as_str())
            .chain(keys)
            .chain(self.model.schema.columns())
            .collect();
        known.sort_unstable();
        known.dedup();
        catlens_table::names::position_among(known.iter().copied(), column)
            .map(|at| known[at])
            .or(self.model.structure_key().filter(|_| column == "id"))
            .unwrap_or(column)
            .into()
    }

    /// A component's column, and those on which some of its descriptors also depend.
    pub fn keys_of(&self, column: &str) -> Vec<String> {
        let owned = self
            .owners
            .iter()
            .flat_map(|owners| &owners.keys)
            .filter(|keys| keys.first().is_some_and(|first| first == column));
        Vec::from_iter(
            [column.to_owned()]
                .into_iter()
                .chain(owned.flatten().cloned())
                .collect::<indexmap::IndexSet<_>>(),
        )
    }

    /// A component's candidates with the model's columns for them, as `predict` would find those.
    pub fn widen(&self, component: &Component, context: &Context) -> Result<Widened, Error> {
        let Single { assembly, components, .. } = &*self.model;
        let mut inputs = Inputs {
            main: component.table.clone(),
            lookups: Vec::new(),
            test: None,
            renames: Vec::new(),
            paths: Vec::new(),
        };
        // Where the fit joined a table of this component, the candidates' columns are named as that one's were.
        let is_joined = |join: &&catlens_table::Join| join.keys[0].0 == component.keys[0];
        for join in assembly.joins.iter().filter(is_joined) {
            for taken in join.taken() {
                let (own, name) =
                    (inputs.main.position(&taken.name), join.joined_name(&taken.name));
                own.filter(|&at| {
                    at >= component.keys.len() && inputs.main.position(&name).is_none()
                })
                .into_iter()
                .for_each(|at| inputs.main.columns[at].name = name.clone());
            }
        }
        let mut failures = Vec::new();
        if component.is_given {
            let has_structures = components
                .iter()
                .any(|known| !known.is_smiles && known.column == component.keys[0]);
            let given = component
                .structures
                .iter()
                .filter(|_| has_structures)
                .map(|path| self.structures(&component.keys[0], path, context));
            let is_here =
                |known: &&joined::Component| inputs.main.position(&known.column).is_some();
            let here: Vec<_> = components.iter().filter(is_here).cloned().collect();
            failures = Described::again(
                &here,
                assembly,
                &mut inputs,
                given.collect::<Result<_, _>>()?,
                context,
            )?
            .failures;
        }
        let unmatched = catlens_table::Assembly { renames: Vec::new(), ..assembly.clone() }
            .repeat(&mut inputs.main, inputs.lookups)?;
        self.owners
            .iter()
            .for_each(|owners| owners.complete(&self.model, &mut inputs.main, &component.keys));
        Ok(Widened { table: inputs.main, unmatched, failures })
    }

    /// Whether it needs a temperature that none of the components' tables gives.
    pub fn lacks_temperature(&self, components: &[Component]) -> bool {
        self.model.schema.temperature.is_some()
            && components.iter().all(|component| self.temperature_in(&component.table).is_none())
    }

    pub fn temperature_in(&self, table: &Table) -> Option<Temperature> {
        self.model
            .schema
            .temperature_in(table)
            .ok()?
            .filter(|found| matches!(found, Temperature::Column { .. }))
    }
}
