//! Describing new rows' structures and SMILES as a fit described its own.

use catlens_learn::Context;
use catlens_table::names::position_among;
use catlens_table::{Assembly, Table};

use super::{Component, Described};
use crate::describe::{self, Keep};
use crate::inputs::{Inputs, rename};
use crate::settings::{DescriptorSettings, Statistic};
use crate::{DescribeSettings, Error, Failure, Frame};

/// The structures at one path, ready to be joined.
#[derive(Clone)]
pub(crate) struct NewStructures {
    /// Their names, under that of their component's column.
    pub names: Frame,
    /// The compounds that could not be described at all.
    pub lost: Vec<Failure>,
    lookup: (String, Table),
    described: Described,
}

impl NewStructures {
    /// `column` says which of a model's `components` they are, if it has several.
    pub fn read(
        components: &[Component],
        column: Option<&str>,
        path: &str,
        context: &Context,
    ) -> Result<Self, Error> {
        let component = Component::find(components, column)?;
        let request = DescribeSettings {
            paths: vec![path.into()],
            descriptors: component.in_full(),
            ..Default::default()
        };
        let keep = if component.library.is_some() { Keep::Molecules } else { Keep::Values };
        let description = describe::run(&request, keep, context)?.0;
        let names = description.frame.rows.iter().map(|row| row[..1].to_vec());
        let (names, lost) = (Frame::new(&[&component.column], names), description.lost.clone());
        let (molecules, mut described) = (description.molecules(), Described::default());
        let whole = match &component.library {
            Some(library) => library.columns(&molecules, &library.cutter.cut(&molecules)?),
            None => Vec::new(),
        };
        let lookup = described.lookup(component, description, whole, path)?;
        Ok(Self { names, lost, lookup, described })
    }
}

impl Described {
    /// Adds the `given` structures to the tables to join, and the descriptors of the rows' SMILES.
    pub fn again(
        components: &[Component],
        assembly: &Assembly,
        inputs: &mut Inputs,
        given: Vec<NewStructures>,
        context: &Context,
    ) -> Result<Self, Error> {
        let mut all = Self::default();
        for NewStructures { lookup, described, .. } in given {
            inputs.lookups.push(lookup);
            all.failures.extend(described.failures);
            all.notes.extend(described.notes);
            all.paths.extend(described.paths);
        }
        for component in components.iter().filter(|component| component.is_smiles) {
            let mut main = inputs.main.clone();
            rename(&mut main, &assembly.renames)?;
            let given = inputs.lookups.iter().map(|(_, table)| table);
            let stored = assembly.joins.iter().map(|join| &join.table);
            let tables = [&main].into_iter().chain(given).chain(stored);
            let lookup = all.describe_smiles(component, component.in_full(), tables, context)?;
            inputs.lookups.extend(lookup);
        }
        Ok(all)
    }
}

impl Component {
    /// The component of structures that `column` names, or else the only one.
    fn find<'a>(components: &'a [Self], column: Option<&str>) -> Result<&'a Self, Error> {
        let known = Vec::from_iter(components.iter().filter(|component| !component.is_smiles));
        let names = Vec::from_iter(known.iter().map(|component| component.column.as_str()));
        let position = match column {
            Some(column) => position_among(names.iter().copied(), column),
            None => (known.len() == 1).then_some(0),
        };
        position.map(|at| known[at]).ok_or_else(|| {
            Error::Usage(match names[..] {
                [] => "this model was not fitted with --structures; run `catlens describe` first, and predict its table".into(),
                _ => format!("give the structures as COLUMN=PATH, where COLUMN is {}", names.join(" or ")),
            })
        })
    }

    /// Its settings, with every column that the fit may have had.
    fn in_full(&self) -> DescriptorSettings {
        DescriptorSettings { statistics: vec![Statistic::All], ..self.settings.clone() }
    }
}
