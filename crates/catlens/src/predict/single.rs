//! One fitted model with its recipe, intervals and domain.

use std::collections::BTreeSet;

use catlens_chem::{Element, Kelvin};
use catlens_learn::validation::{Domain, FEWEST_UNITS, Position, Verdict};
use catlens_learn::{Context, Features, Fitted, Model};
use catlens_table::{
    Assembly, Cell, Descriptor, Join, Label, Modelled, Reading, Schema, Table, Temperature,
};
use serde::{Deserialize, Serialize};

use super::{Experience, Outcome};
use crate::Error;
use crate::describe::joined::Component;
use crate::report::words::list;

/// How many rows are predicted between two looks at the monitor.
const BATCH: usize = 8_192;
/// The same for a model of whole structures.
pub(crate) const STRUCTURES_AT_ONCE: usize = 256;

/// What `model.json` holds.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Single {
    /// The model's name.
    pub name: String,
    /// `None` if it was not validated.
    pub verdict: Option<Verdict>,
    /// The verdict for new combinations of known components, if that is better.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub verdict_for_known: Option<Verdict>,
    pub schema: Schema,
    /// The limits of predictions, on the model's scale.
    pub bounds: (Option<f64>, Option<f64>),
    /// For two classes, the probability above which a row is called active.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cutoff: Option<f64>,
    /// The temperature of the training rows, if they all had the same.
    pub temperature: Option<Kelvin>,
    /// One for each way of holding rows out.
    pub calibration: Vec<Calibration>,
    pub experience: Experience,
    pub domain: Domain,
    pub model: Fitted,
    pub assembly: Assembly,
    /// How structures and SMILES were described.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub components: Vec<Component>,
}

/// The interval for one kind of new row.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Calibration {
    /// The label whose level is new; `None` for any row.
    pub label: Option<usize>,
    /// How many units it was calibrated on.
    pub units: usize,
    /// On the model's scale; `None` if the units were too few.
    pub half_width: Option<f64>,
}

impl Single {
    /// Predicts `rows` of a table that [`Assembly::repeat`] has widened.
    pub fn predict(
        &self,
        table: &Table,
        rows: &[usize],
        unmatched: &[Option<String>],
        temperature: Option<&str>,
        context: &Context,
    ) -> Result<Vec<Outcome>, Error> {
        let schema = self.schema_for(table, temperature)?;
        let inputs = self.model.inputs();
        let batch = if schema.structure.is_some() { STRUCTURES_AT_ONCE } else { BATCH };
        context.monitor.begin("Predicting", rows.len().div_ceil(batch));
        let mut outcomes = Vec::with_capacity(rows.len());
        for rows in rows.chunks(batch) {
            context.check()?;
            let reading = schema.read(table, rows);
            self.require(table, &reading)?;
            for (position, mut outcome) in self.outcomes(&reading).into_iter().enumerate() {
                if outcome.prediction.is_nan() {
                    let gap = inputs
                        .iter()
                        .find(|&&d| reading.features.descriptors.get(position, d).is_nan());
                    let is_cold = schema.response.modelled == Modelled::BarrierGap
                        && reading.temperatures[position].0.is_nan();
                    let lacking = match schema.structure {
                        Some(_) if reading.lacks_structure(position) => "no structure",
                        Some(_) if !is_cold => "its structure is larger than this model takes",
                        _ => "no temperature",
                    };
                    let fault =
                        gap.map_or(lacking.into(), |&d| schema.fault(table, rows[position], d));
                    let cause = unmatched[rows[position]].clone().unwrap_or(fault);
                    let advice =
                        if reading.lacks_structure(position) { "; see --structures" } else { "" };
                    outcome.notes = vec![cause + advice];
                } else if let Some(doubt) = schema.other_state(table, rows[position]) {
                    (outcome.in_domain, outcome.tried) = (Some(false), "");
                    outcome.notes.insert(0, doubt);
                }
                outcomes.push(outcome);
            }
            context.monitor.advance();
        }
        Ok(outcomes)
    }

    /// The column that names the structures, if the model learns from them whole.
    pub fn structure_key(&self) -> Option<&str> {
        Some(&self.components.iter().find(|component| component.library.is_some())?.column)
    }

    /// Makes those of the user's `renames` that are not the fit's own. These follow anyway, and a swap
    /// must not be made twice.
    pub fn rename(&self, table: &mut Table, renames: &[(String, String)]) -> Result<(), Error> {
        let new = renames.iter().filter(|rename| !self.assembly.renames.contains(rename));
        crate::inputs::rename(table, &Vec::from_iter(new.cloned()))
    }

    /// The join that brings a column, if one does.
    pub fn join_of(&self, column: &str) -> Option<&Join> {
        self.assembly
            .joins
            .iter()
            .find(|join| join.taken().iter().any(|taken| join.joined_name(&taken.name) == column))
    }

    /// How a new table is read, given `--temperature`.
    pub fn schema_for(&self, table: &Table, temperature: Option<&str>) -> Result<Schema, Error> {
        Ok(Schema { temperature: self.temperature_in(table, temperature)?, ..self.schema.clone() })
    }

    /// The prediction, interval and flags of each row.
    pub fn outcomes(&self, reading: &Reading) -> Vec<Outcome> {
        let Reading { features, temperatures, .. } = reading;
        let rows: Vec<usize> = (0..temperatures.len()).collect();
        let whole: Vec<usize> =
            rows.iter().copied().filter(|&row| !reading.lacks_structure(row)).collect();
        let mut values = vec![f64::NAN; rows.len()];
        whole
            .iter()
            .zip(self.model.predict(features, &whole))
            .for_each(|(&row, value)| values[row] = value);
        let positions = self.domain.locate(&features.outlined().descriptors);
        let (features, heat) = (&features.identified(), Experience::temperatures(&self.schema));
        let outcome = |row: usize| {
            let measured =
                |value| self.schema.response.to_measured(self.bounded(value), temperatures[row]);
            let (value, mut notes) = (self.bounded(values[row]), Vec::new());
            if measured(value).is_nan() {
                return Outcome::failed(String::new());
            }
            let (tried, note) = self.tried(features, row, &heat);
            notes.extend(note.map(String::from));
            let doubt = self.doubt(features, row, positions[row]).filter(|_| tried != "measured");
            let in_domain = Some(doubt.is_none());
            notes.extend(doubt);
            let half_width = self.half_width(features, row, |_| true).unwrap_or_else(|why| {
                notes.push(why);
                f64::NAN
            });
            let is_gap = self.schema.response.modelled == Modelled::BarrierGap;
            Outcome {
                prediction: measured(value),
                lower: measured(value - half_width),
                upper: measured(value + half_width),
                barrier_gap: if is_gap { value } else { f64::NAN },
                class: self.class(value),
                in_domain,
                tried,
                notes,
            }
        };
        rows.iter().map(|&row| outcome(row)).collect()
    }

    /// A value on the model's scale, held within the bounds.
    pub fn bounded(&self, value: f64) -> f64 {
        let (lowest, highest) = limits(self.bounds);
        value.clamp(lowest, highest)
    }

    /// The class that a probability stands for; `None` if the target is a number.
    pub fn class(&self, probability: f64) -> Option<Cell> {
        Some(self.schema.response.classes.as_ref()?.name(probability > self.cutoff?))
    }

    /// What to say beside every prediction of a model that did not earn trust.
    pub fn caveat(&self, level: &Cell) -> Option<String> {
        let which = if *level == Cell::Empty {
            "This model".into()
        } else {
            format!("The model for `{level}`")
        };
        match self.verdict {
            None => Some(format!("{which} was not validated.")),
            Some(Verdict::Predictive) => None,
            Some(verdict) => Some(format!(
                "{which} has the verdict `{verdict}`; its report says what it is good for."
            )),
        }
    }

    /// Whether a row was `measured` or has `failed`, and how. `heat` lists the temperature's descriptors.
    fn tried(
        &self,
        features: &Features,
        row: usize,
        heat: &[usize],
    ) -> (&'static str, Option<&'static str>) {
        let Experience { measured, failed, always_failed, .. } = &self.experience;
        let with_labels =
            (0..self.schema.labels.len()).all(|label| self.is_stated(features, row, label));
        let identity = |ignored| Experience::identity(ignored, features, row, with_labels);
        let (exact, why) =
            (identity(&[]), "tried and failed: it gave too little product to measure");
        match () {
            () if measured.contains(&exact) => ("measured", None),
            // All new names look alike, so this may be another than the one that failed.
            () if self.new_name(features, row).is_some() => ("", None),
            () if failed.contains(&exact) => ("failed", Some(why)),
            () if !always_failed.is_empty() && always_failed.contains(&identity(heat)) => {
                ("failed", Some("tried and failed at another temperature"))
            }
            () => ("", None),
        }
    }

    /// Why a row is outside the domain, if it is.
    fn doubt(&self, features: &Features, row: usize, position: Position) -> Option<String> {
        if let Some(label) = self.new_name(features, row) {
            let name = &self.schema.labels[label].name;
            return Some(format!("its `{name}` is new, and the model knows only names"));
        } else if self.model.reads_labels() {
            return None;
        }
        let elements = features.structures.get(row).into_iter().flat_map(|atoms| &atoms.elements);
        let unseen: BTreeSet<&u8> =
            elements.filter(|it| !self.experience.elements.contains(it)).collect();
        if !unseen.is_empty() {
            let symbols = unseen.into_iter().filter_map(|&it| Element::from_number(it.into()));
            let symbols = Vec::from_iter(symbols.map(|element| element.to_string()));
            return Some(format!(
                "it has {}, which no training structure has",
                list(&symbols, "and")
            ));
        }
        match position {
            Position::Inside => None,
            Position::Far | Position::Unknown => Some("far from every training row".into()),
            Position::Beyond(at) => Some(format!(
                "`{}` is beyond its training range",
                self.schema.descriptors[at].name()
            )),
        }
    }

    /// A label that the model knows by name alone, and whose level in this row is new to it.
    fn new_name(&self, features: &Features, row: usize) -> Option<usize> {
        let is_by_name = |label: usize| {
            let Label { name, determined, .. } = &self.schema.labels[label];
            let is_level = |&at: &usize| matches!(&self.schema.descriptors[at], Descriptor::Classifier(column, _) if column == name);
            self.model.reads_labels() || !determined.is_empty() && determined.iter().all(is_level)
        };
        (0..self.schema.labels.len())
            .find(|&label| is_by_name(label) && self.is_new(features, row, label))
    }

    /// Whether training had each of a row's components that the model can tell apart.
    pub fn knows(&self, features: &Features, row: usize) -> bool {
        let counts = |&label: &usize| {
            self.model.reads_labels()
                || self.schema.structure.is_some()
                || !self.schema.labels[label].determined.is_empty()
        };
        (0..self.schema.labels.len()).filter(counts).all(|label| !self.is_new(features, row, label))
    }

    fn is_stated(&self, features: &Features, row: usize, label: usize) -> bool {
        features.labels.get(row, label) as usize != self.schema.labels[label].unstated_level()
    }

    fn is_new(&self, features: &Features, row: usize, label: usize) -> bool {
        // A slot's label names only one of its fragments.
        let parts = features.structures.get(row).into_iter().flat_map(|atoms| &atoms.parts);
        let mut parts = parts.filter(|part| part.slot == self.schema.labels[label].name).peekable();
        match parts.peek() {
            Some(_) => parts.any(|part| !self.experience.fragments.contains(&part.name)),
            None => {
                !self.experience.levels[label].contains(&(features.labels.get(row, label) as usize))
            }
        }
    }

    /// The widest interval that applies to a row, by those of its labels that count, or why there is none.
    pub fn half_width(
        &self,
        features: &Features,
        row: usize,
        counts: impl Fn(usize) -> bool,
    ) -> Result<f64, String> {
        if self.cutoff.is_some() {
            return Err("no interval for a probability".into());
        }
        let applies = |calibration: &&Calibration| {
            calibration.label.is_none_or(|label| {
                // A row that does not state its level may be new, but that alone never costs it its interval.
                let is_stated = self.is_stated(features, row, label);
                counts(label)
                    && self.is_new(features, row, label)
                    && (is_stated || calibration.half_width.is_some())
            })
        };
        let width = |calibration: &Calibration| {
            calibration.half_width.ok_or_else(|| {
                let what = match calibration.label {
                    Some(label) => {
                        format!("its `{}` is new, and training had", self.schema.labels[label].name)
                    }
                    None => "training had, of distinct rows,".into(),
                };
                format!(
                    "no interval: {what} only {} ({FEWEST_UNITS} are needed)",
                    calibration.units
                )
            })
        };
        let widths =
            self.calibration.iter().filter(applies).map(width).collect::<Result<Vec<_>, _>>()?;
        widths
            .into_iter()
            .reduce(f64::max)
            .ok_or_else(|| "no interval: the model was not validated".into())
    }

    /// Where the temperatures of a new table come from: `--temperature`, else as in the fit.
    fn temperature_in(
        &self,
        table: &Table,
        asked: Option<&str>,
    ) -> Result<Option<Temperature>, Error> {
        let Some(fitted) = &self.schema.temperature else {
            let refusal =
                "the model was fitted without a temperature, so --temperature would change nothing";
            return asked.map_or(Ok(None), |_| Err(Error::Usage(refusal.into())));
        };
        let found = match asked {
            Some(_) => Temperature::find(table, asked, None, |_| false)?,
            None => self.schema.temperature_in(table)?,
        };
        Ok(found.or(self.temperature.map(Temperature::Fixed)).or(Some(fitted.clone())))
    }

    /// Fails if the table lacks a column that the model reads.
    fn require(&self, table: &Table, reading: &Reading) -> Result<(), Error> {
        if self.schema.structure.as_ref().is_some_and(|name| table.position(name).is_none()) {
            return Err(Error::LacksColumns {
                table: table.origin.source.clone(),
                columns: Vec::from_iter(self.structure_key().map(Into::into)),
                remedy: "it names each row's structure; see --rename and --structures".into(),
            });
        }
        let mut columns = self.schema.lacking(&self.model.inputs(), reading);
        if self.model.reads_labels() {
            let labels = self.schema.labels.iter().map(|label| label.name.clone());
            columns.extend(labels.filter(|name| table.position(name).is_none()));
        }
        let mut keys =
            columns.iter().filter_map(|column| self.join_of(column)).flat_map(|join| &join.keys);
        let mut remedy = match keys.find(|(key, _)| table.position(key).is_none()) {
            Some((key, _)) => {
                format!("give the table a column `{key}` to look them up by, or use --rename")
            }
            None => "add them, match their names with --rename, or look them up with --join".into(),
        };
        if let Some(Temperature::Column { name, .. }) = &self.schema.temperature {
            let is_converted = self.schema.response.modelled == Modelled::BarrierGap;
            let is_lacking =
                table.position(name).is_none() && reading.temperatures.iter().all(|t| t.0.is_nan());
            let is_input =
                |&d: &usize| matches!(self.schema.descriptors[d], Descriptor::Temperature(_));
            let is_needed = is_converted || self.model.inputs().iter().any(is_input);
            if is_lacking && is_needed && columns.iter().all(|column| column == name) {
                columns = vec![name.clone()];
                remedy = "say at which temperature to predict, as in --temperature 25C".into();
            }
        }
        if columns.is_empty() {
            return Ok(());
        }
        Err(Error::LacksColumns { table: table.origin.source.clone(), columns, remedy })
    }
}

/// The lowest and highest value that a prediction may take, where either bound may be absent.
pub(crate) fn limits((lowest, highest): (Option<f64>, Option<f64>)) -> (f64, f64) {
    (lowest.unwrap_or(f64::MIN), highest.unwrap_or(f64::MAX))
}
