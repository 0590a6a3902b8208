//! The components of a screen: those that `--vary` names, the rest at their training levels, and `--where`.

use catlens_chem::Kelvin;
use catlens_learn::Context;
use catlens_table::{Cell, Table, Temperature};

use super::candidates::Varied;
use super::source::Source;
use crate::frame::cells;
use crate::{Error, Frame, ScreenSettings};

/// The column of the temperatures that are screened.
pub(super) const TEMPERATURE: &str = "temperature (K)";

/// The candidates for one component.
pub(super) struct Component {
    /// The column that names them, and then any that they also depend on.
    pub keys: Vec<String>,
    /// One row for each candidate: the keys, and then all that the user's table says of it.
    pub table: Table,
    /// The structures that they come from.
    pub structures: Option<String>,
    /// Whether the user brought them, so that they may be new.
    pub is_given: bool,
}

impl Component {
    /// Those that the user varies, then those of the model's other descriptors, then the temperature.
    pub fn all(
        source: &Source,
        settings: &ScreenSettings,
        notes: &mut Vec<String>,
        context: &Context,
    ) -> Result<Vec<Self>, Error> {
        let mut components = Vec::<Self>::new();
        for varied in settings.vary.iter().map(|text| Varied::parse(text)) {
            let component = Self::varied(&varied, source, settings, context)?;
            if components.iter().any(|known| known.keys[0] == component.keys[0]) {
                return Err(Error::Usage(format!("--vary names `{}` twice", component.keys[0])));
            }
            components.push(component);
        }
        let mut supplied = Vec::new();
        for component in &components {
            supplied.extend(
                source
                    .widen(component, context)?
                    .table
                    .columns
                    .into_iter()
                    .map(|column| column.name),
            );
        }
        let (schema, mut defaults) = (&source.model.schema, Vec::<String>::new());
        let is_supplied = |name: &str| {
            catlens_table::names::position_among(supplied.iter().map(String::as_str), name)
                .is_some()
        };
        let owned =
            source.owners.iter().flat_map(|owners| schema.descriptors.iter().zip(&owners.keys));
        let firsts = owned
            .filter(|(descriptor, _)| !is_supplied(descriptor.column()))
            .filter_map(|(_, keys)| keys.first());
        let key = source.model.structure_key().map(String::from);
        for name in key
            .iter()
            .chain(firsts)
            .chain(schema.labels.iter().map(|label| &label.name).filter(|_| source.reads_labels()))
        {
            if !defaults.contains(name)
                && components.iter().all(|component| component.keys[0] != *name)
            {
                defaults.push(name.clone());
            }
        }
        for name in &defaults {
            components.push(Self::from_training(name, source)?);
        }
        if !defaults.is_empty() && !settings.vary.is_empty() {
            notes.push(format!("Also varied, over their training levels: `{}`. --vary COLUMN=VALUE holds one fixed.", defaults.join("`, `")));
        }
        if components.is_empty() {
            return Err(Error::Usage("name the candidates with --vary COLUMN=TABLE".into()));
        }
        filter(&mut components, &settings.conditions, source, context)?;
        Ok(components)
    }

    /// The temperatures of `--temperature`, or else a model's commonest.
    pub fn temperatures(
        source: &Source,
        settings: &ScreenSettings,
        notes: &mut Vec<String>,
    ) -> Result<Self, Error> {
        let mut kelvin = settings
            .temperature
            .iter()
            .flat_map(|text| text.split(','))
            .map(|text| Ok(Temperature::value(text, None)?.0))
            .collect::<Result<Vec<f64>, Error>>()?;
        if kelvin.is_empty() {
            let known: Vec<f64> = source
                .training
                .iter()
                .flat_map(|training| training.kelvin.iter().flatten())
                .copied()
                .collect();
            let levels = catlens_learn::Groups::of_values(&known);
            let commonest = levels
                .members()
                .iter()
                .min_by_key(|rows| std::cmp::Reverse(rows.len()))
                .map(|rows| known[rows[0]]);
            let usual = source.model.temperature.map(|kelvin| kelvin.0).or(commonest);
            kelvin.push(usual.ok_or_else(|| {
                Error::Usage("say at which temperature to screen, as in --temperature 25C".into())
            })?);
            notes.extend((levels.count() > 1).then(|| format!("Predictions are for {:.2} K ({:.0} °C), the commonest temperature in training; see --temperature.", kelvin[0], Kelvin(kelvin[0]).celsius())));
        }
        Self::listed(
            &[TEMPERATURE],
            Frame::new(&[TEMPERATURE], kelvin.into_iter().map(|kelvin| cells![kelvin])),
            "--temperature",
        )
    }

    /// What to call a candidate.
    pub fn name(&self, row: usize) -> String {
        let parts = self.table.columns[..self.keys.len()]
            .iter()
            .map(|column| column.cells[row].to_string());
        parts.collect::<Vec<_>>().join(" / ")
    }

    pub fn from_training(column: &str, source: &Source) -> Result<Self, Error> {
        let keys = source.keys_of(column);
        Self::new(keys.clone(), source.owners()?.levels_of(&keys)?, false)
    }

    pub fn listed(keys: &[&str], frame: Frame, source: &str) -> Result<Self, Error> {
        let table = frame.read(source, Default::default()).map_err(catlens_io::Error::from)?;
        Self::new(keys.iter().map(|&key| key.into()).collect(), table, true)
    }

    /// Puts the keys first, and keeps one of the rows that agree throughout.
    pub fn new(keys: Vec<String>, mut table: Table, is_given: bool) -> Result<Self, Error> {
        for (place, key) in keys.iter().enumerate() {
            let column = table.columns.remove(table.find(key)?);
            table.columns.insert(place, catlens_table::Column { name: key.clone(), ..column });
        }
        let rows = table.identical_rows();
        let named = rows
            .members()
            .iter()
            .map(|rows| rows[0])
            .filter(|&row| !is_given || table.columns[0].cells[row] != Cell::Empty);
        Ok(Self {
            table: table.among(&named.collect::<Vec<_>>()),
            keys,
            structures: None,
            is_given,
        })
    }
}

/// Applies each condition to the components that have its columns. Whole structures have their slots.
fn filter(
    components: &mut [Component],
    conditions: &[String],
    source: &Source,
    context: &Context,
) -> Result<(), Error> {
    for condition in conditions {
        let (mut is_applied, mut errors) = (false, Vec::new());
        for component in components.iter_mut() {
            let is_whole = source.model.structure_key() == Some(&component.keys[0]);
            let wide = is_whole.then(|| source.widen(component, context)).transpose()?;
            match wide.as_ref().map_or(&component.table, |it| &it.table).meets(condition) {
                Ok(meets) if !meets.contains(&true) => {
                    return Err(Error::Usage(format!(
                        "no `{}` meets `{condition}`; check --where",
                        component.keys[0]
                    )));
                }
                Ok(meets) => {
                    component.table = component
                        .table
                        .among(&Vec::from_iter((0..meets.len()).filter(|&row| meets[row])));
                    is_applied = true;
                }
                Err(catlens_table::Error::NoColumn { .. }) => {}
                Err(error) => errors.push(error),
            }
        }
        if !is_applied {
            let names: Vec<&str> =
                components.iter().map(|component| component.keys[0].as_str()).collect();
            let none = format!(
                "--where `{condition}` must be about the columns of one of the components ({}); give a --where for each",
                names.join(", ")
            );
            return Err(errors.pop().map_or(Error::Usage(none), Error::from));
        }
    }
    Ok(())
}
