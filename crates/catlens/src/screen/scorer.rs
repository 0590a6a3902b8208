//! One fitted model, applied to the components' candidates.

use std::sync::Arc;

use catlens_chem::Kelvin;
use catlens_learn::{Axis, Context, Features, Fitted, Grid, Matrix, Model};
use catlens_table::{Descriptor, Modelled, Origin, Schema, Table, Temperature};

use super::components::{Component, TEMPERATURE};
use super::source::{Source, Widened};
use crate::predict::{Outcome, Single};
use crate::{Error, Failure};

/// A model with its reading of every candidate.
pub(super) struct Scorer {
    pub model: Arc<Single>,
    /// For each component, its candidates with all the columns that the model takes from them.
    tables: Vec<Table>,
    /// The same as numbers: descriptors, or for a model of labels their levels.
    axes: Vec<Axis>,
    /// The component that gives the temperature, the name of its column, and each candidate's.
    temperature: Option<(usize, String, Vec<Kelvin>)>,
    /// For each candidate, the least half-width of an interval that has it, on the model's scale.
    pub widths: Vec<Vec<f64>>,
    /// For each candidate, why it cannot be predicted, if it cannot.
    pub faults: Vec<Vec<Option<String>>>,
    /// The structures and SMILES that could not be described.
    pub failures: Vec<Failure>,
}

impl Scorer {
    pub fn new(
        source: &Source,
        components: &[Component],
        context: &Context,
    ) -> Result<Self, Error> {
        let (model, inputs) = (source.model.clone(), source.model.model.inputs());
        let mut scorer = Self {
            model: model.clone(),
            tables: Vec::new(),
            axes: Vec::new(),
            temperature: None,
            widths: Vec::new(),
            faults: Vec::new(),
            failures: Vec::new(),
        };
        let mut givers: Vec<Option<usize>> = vec![None; model.schema.descriptors.len()];
        for (index, component) in components.iter().enumerate() {
            let Widened { table, unmatched, failures } = source.widen(component, context)?;
            // --temperature wins over a column of the candidates.
            let has_own = components.iter().any(|other| other.keys[0] == TEMPERATURE);
            let temperature = source.temperature_in(&table).filter(|_| {
                scorer.temperature.is_none() && (!has_own || component.keys[0] == TEMPERATURE)
            });
            let schema = Schema { temperature: temperature.clone(), ..model.schema.clone() };
            let rows: Vec<usize> = (0..table.rows()).collect();
            let reading = schema.read(&table, &rows);
            let is_given = |&at: &usize| match &schema.descriptors[at] {
                Descriptor::Temperature(_) => temperature.is_some(),
                // A key that others depend on, such as the solvent, is given by the first that has it.
                descriptor => {
                    !reading.absent.contains(&at)
                        && (givers[at].is_none()
                            || !component.keys.iter().any(|key| key == descriptor.column()))
                }
            };
            let given: Vec<usize> = (0..givers.len()).filter(is_given).collect();
            if let Some((at, earlier)) =
                given.iter().find_map(|&at| Some((at, givers[at].replace(index)?)))
            {
                let (name, a, b) = (
                    schema.descriptors[at].column(),
                    &components[earlier].keys[0],
                    &component.keys[0],
                );
                return Err(Error::Usage(format!(
                    "the candidates for both `{a}` and `{b}` give `{name}`; leave it out of one, or use --rename"
                )));
            }
            let is_own = |&label: &usize| {
                component.keys.contains(&schema.labels[label].name)
                    && !components[..index]
                        .iter()
                        .any(|other| other.keys.contains(&schema.labels[label].name))
            };
            let labels: Vec<usize> = (0..schema.labels.len()).filter(is_own).collect();
            let fault = |row: usize| {
                let gap = given.iter().find(|at| {
                    inputs.contains(at) && reading.features.descriptors.get(row, **at).is_nan()
                });
                let cold = (temperature.is_some() && reading.temperatures[row].0.is_nan())
                    .then(|| "no temperature".into());
                gap.map(|&at| {
                    let unmatched = unmatched[row].iter().map(|cause| format!(", and {cause}"));
                    schema.fault(&table, row, at) + &String::from_iter(unmatched)
                })
                .or(cold)
                .or_else(|| {
                    let gives_structures = model.structure_key() == Some(&component.keys[0]);
                    (gives_structures && reading.lacks_structure(row))
                        .then(|| unmatched[row].clone().unwrap_or("no structure".into()))
                })
            };
            scorer.faults.push(rows.iter().copied().map(fault).collect());
            scorer.widths.push(
                rows.iter()
                    .map(|&row| {
                        model
                            .half_width(&reading.features, row, |label| labels.contains(&label))
                            .unwrap_or(f64::INFINITY)
                    })
                    .collect(),
            );
            let (data, columns) = if source.reads_labels() {
                (&reading.features.labels, labels)
            } else {
                (&reading.features.descriptors, given)
            };
            scorer.axes.push(Axis {
                values: Matrix::from_fn(rows.len(), columns.len(), |row, at| {
                    data.get(row, columns[at])
                }),
                columns,
            });
            if let Some(Temperature::Column { name, .. }) = temperature {
                scorer.temperature = Some((index, name, reading.temperatures));
            }
            scorer.tables.push(table);
            scorer.failures.extend(failures);
        }
        scorer.require(source, components, &givers)?;
        Ok(scorer)
    }

    /// Whether it reads whole structures, and nothing of the component at this place.
    pub fn ignores(&self, at: usize, component: &Component) -> bool {
        self.model.structure_key().is_some_and(|key| key != component.keys[0])
            && self.axes[at].columns.is_empty()
            && self.temperature.as_ref().is_none_or(|(own, ..)| *own != at)
    }

    /// The predictions for all combinations of some candidates, on the model's scale and within its
    /// bounds. The last component runs fastest.
    pub fn predict(&self, candidates: &[Vec<usize>]) -> Vec<f64> {
        let among = |(axis, rows): (&Axis, &Vec<usize>)| Axis {
            values: Matrix::from_fn(rows.len(), axis.columns.len(), |row, column| {
                axis.values.get(rows[row], column)
            }),
            columns: axis.columns.clone(),
        };
        let (axes, schema) =
            (self.axes.iter().zip(candidates).map(among).collect(), &self.model.schema);
        let mut values = match &self.model.model {
            Fitted::Labels(effects) => {
                Grid { axes, columns: schema.labels.len() }.predict_by_rows(effects)
            }
            model if schema.structure.is_some() => {
                let mut combinations = Vec::new();
                super::space::for_each(candidates, |_, combination| {
                    combinations.push(combination.to_vec())
                });
                let combinations = Vec::from_iter(combinations.iter().map(Vec::as_slice));
                model.predict(&self.features(&combinations), &Vec::from_iter(0..combinations.len()))
            }
            model => model
                .predict_grid(&Grid { axes, columns: schema.descriptors.len() })
                .expect("all other models have a grid"),
        };
        values.iter_mut().for_each(|value| *value = self.model.bounded(*value));
        values
    }

    /// A value on the model's scale in the target's own unit, for a combination of candidates.
    pub fn measured(&self, value: f64, combination: &[usize]) -> f64 {
        let response = &self.model.schema.response;
        if response.modelled == Modelled::AsMeasured {
            return value;
        }
        let kelvin = self
            .temperature
            .as_ref()
            .map_or(Kelvin(f64::NAN), |(at, _, kelvin)| kelvin[combination[*at]]);
        response.to_measured(self.model.bounded(value), kelvin)
    }

    /// What `predict` says of each combination.
    pub fn outcomes(&self, combinations: &[&[usize]]) -> Result<Vec<Outcome>, Error> {
        let (table, rows) = (self.table(combinations), Vec::from_iter(0..combinations.len()));
        let temperature = self.temperature.as_ref().map(|(_, name, _)| name.as_str());
        self.model.predict(&table, &rows, &vec![None; rows.len()], temperature, &Context::seeded(0))
    }

    /// The descriptors of each combination that the model uses, its labels as 0/1 columns, or the
    /// outline of its structure.
    pub fn inputs(&self, combinations: &[&[usize]]) -> Matrix {
        if self.model.schema.structure.is_some() {
            return self.features(combinations).outlined().into_owned().descriptors;
        }
        let (inputs, mut matrix) = (self.model.model.inputs(), Matrix::new(combinations.len()));
        for (index, axis) in self.axes.iter().enumerate() {
            for (own, column) in axis.columns.iter().enumerate() {
                let values = || {
                    combinations
                        .iter()
                        .map(move |combination| axis.values.get(combination[index], own))
                };
                if inputs.is_empty() {
                    let levels: std::collections::BTreeSet<u64> =
                        values().map(f64::to_bits).collect();
                    levels.into_iter().for_each(|level| {
                        matrix.push("", values().map(|value| f64::from(value.to_bits() == level)))
                    });
                } else if inputs.contains(column) {
                    matrix.push("", values());
                }
            }
        }
        matrix
    }

    /// Whether training had all the components of some combinations.
    pub fn knows(&self, combinations: &[&[usize]]) -> bool {
        let features = self.features(combinations);
        (0..combinations.len()).all(|row| self.model.knows(&features, row))
    }

    /// All that the model reads of some combinations.
    fn features(&self, combinations: &[&[usize]]) -> Features {
        let (table, mut schema) = (self.table(combinations), self.model.schema.clone());
        schema.temperature = schema.temperature_in(&table).ok().flatten();
        schema.read(&table, &Vec::from_iter(0..combinations.len())).features
    }

    /// Some combinations as rows of one table.
    fn table(&self, combinations: &[&[usize]]) -> Table {
        let origin = Arc::new(Origin {
            source: "the candidates".into(),
            lines: (1..=combinations.len() as u32).collect(),
        });
        let mut wanted: std::collections::HashSet<&str> =
            self.model.schema.columns().into_iter().collect();
        let mut table = Table {
            origin: origin.clone(),
            header_line: 0,
            columns: Vec::new(),
            notes: Vec::new(),
        };
        for (index, own) in self.tables.iter().enumerate() {
            let temperature = self
                .temperature
                .iter()
                .filter(|(at, ..)| *at == index)
                .map(|(_, name, _)| name.as_str());
            let is_temperature = |name: &str| matches!(&self.model.schema.temperature, Some(Temperature::Column { name: own, .. }) if own == name);
            let names: Vec<&str> = wanted
                .iter()
                .copied()
                .filter(|name| !is_temperature(name))
                .chain(temperature)
                .collect();
            for (name, at) in names.into_iter().filter_map(|name| Some((name, own.position(name)?)))
            {
                let cells = combinations
                    .iter()
                    .map(|combination| own.columns[at].cells[combination[index]].clone())
                    .collect();
                table.columns.push(catlens_table::Column {
                    name: name.into(),
                    position: at,
                    origin: origin.clone(),
                    cells,
                });
                wanted.remove(name);
            }
        }
        table
    }

    /// Fails if no component gives a descriptor that the model uses.
    fn require(
        &self,
        source: &Source,
        components: &[Component],
        givers: &[Option<usize>],
    ) -> Result<(), Error> {
        let schema = &self.model.schema;
        let lacking: Vec<usize> =
            self.model.model.inputs().into_iter().filter(|&at| givers[at].is_none()).collect();
        let labels = schema.labels.iter().filter(|label| {
            source.reads_labels()
                && components.iter().all(|component| !component.keys.contains(&label.name))
        });
        let columns: Vec<String> = lacking
            .iter()
            .map(|&at| schema.descriptors[at].column().into())
            .chain(labels.map(|label| label.name.clone()))
            .collect();
        if columns.is_empty() {
            return Ok(());
        }
        let owner = lacking
            .first()
            .zip(source.owners.as_ref())
            .and_then(|(&at, owners)| owners.keys[at].first());
        let given: Vec<&Component> = components
            .iter()
            .filter(|component| component.is_given && component.keys[0] != TEMPERATURE)
            .collect();
        let (table, remedy) = match (
            given.iter().find(|component| Some(&component.keys[0]) == owner),
            &given[..],
        ) {
            (Some(component), _) | (None, [component]) => (
                component.table.origin.source.clone(),
                "add them, match their names with --rename, or hold one fixed with --vary COLUMN=VALUE",
            ),
            (None, _) => (
                "the screen".into(),
                "say which component they belong to with --vary 'COLUMN:PATTERN' or COLUMN=TABLE, or hold one fixed with --vary COLUMN=VALUE",
            ),
        };
        Err(Error::LacksColumns {
            table: format!("for the model of `{}`, {table}", schema.response.column),
            columns,
            remedy: remedy.into(),
        })
    }
}
