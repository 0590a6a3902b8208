//! What is saved of a fit: the predictor with its intervals and domain, and the training rows.

use std::collections::BTreeSet;

use catlens_learn::statistics::varies;
use catlens_learn::validation::{Domain, Scheme, Validation, absolute_errors, intervals};
use catlens_learn::{Features, Fitted, Model, Target};
use catlens_table::{Cell, Dataset, Failures, Table};

use super::analysis::Task;
use super::{EquationStudy, classes};
use crate::predict::{Calibration, Experience, Single};
use crate::settings::ModelSettings;
use crate::study::{Columns, Training};

impl Task<'_> {
    /// A `model` is scored under one name and has its own; they differ if it was picked from several.
    pub fn predictor(
        &self,
        [scored_as, name]: [&str; 2],
        model: Fitted,
        schemes: &[Scheme],
        validation: Option<&Validation>,
        equation: Option<&EquationStudy>,
    ) -> Single {
        let Self { data, dataset, training, target, settings } = *self;
        let (schema, features) = (&dataset.schema, &training.reading.features);
        let temperatures = &training.reading.temperatures;
        let is_constant = !varies(&Vec::from_iter(temperatures.iter().map(|kelvin| kelvin.0)));
        let share = target.mean(&Vec::from_iter(0..training.len()));
        let cutoff = schema.response.classes.as_ref().map(|_| classes::cutoff(scored_as, share));
        let mut needed = schema.columns();
        needed.extend(settings.by.as_deref());

        let (outline, mut inputs) = (&features.outlined().descriptors, model.inputs());
        inputs.extend(features.descriptors.columns()..outline.columns());
        let decisive = Vec::from_iter(schemes.iter().filter(|it| it.decisive).map(|it| &it.units));
        let watched = equation.iter().flat_map(|study| study.best().scales()).collect();
        let verdict = validation.map(|validation| validation.verdict(scored_as));
        let for_known = validation.and_then(|validation| {
            let random = validation.trials.iter().find(|trial| trial.scheme.label.is_none())?;
            Some(validation.evidence(random, scored_as, "mean").verdict())
        });
        Single {
            name: name.into(),
            verdict,
            verdict_for_known: for_known.filter(|&known| Some(known) > verdict),
            schema: schema.clone(),
            bounds: schema.response.bounds(&target.values),
            cutoff,
            temperature: temperatures.iter().copied().find(|it| is_constant && it.0.is_finite()),
            calibration: validation
                .filter(|_| cutoff.is_none())
                .map_or(Vec::new(), |it| calibrate(it, scored_as, target)),
            experience: experience(dataset, &data.assembled.table, features),
            domain: Domain::new(outline, &inputs, &decisive, watched),
            model,
            assembly: data.assembled.assembly.trimmed(&needed),
            components: data.described.components.clone(),
        }
    }

    /// The training rows, with the `columns` that name them and the settings of their `models`.
    pub fn stored(&self, columns: Vec<(String, Vec<Cell>)>, models: &ModelSettings) -> Training {
        let (rows, Target { values, weights, units }) = (self.training, self.target.clone());
        let (features, temperatures) = (&rows.reading.features, &rows.reading.temperatures);
        Training {
            names: rows.names.clone(),
            lines: rows.lines.clone(),
            columns,
            kelvin: temperatures.iter().map(|it| it.0.is_finite().then_some(it.0)).collect(),
            measured: rows.measured.clone(),
            modelled: values,
            weights,
            units,
            descriptors: Columns::of(&features.descriptors),
            labels: Columns::of(&features.labels),
            structures: features.structures.clone(),
            models: toml::Table::try_from(models).expect("settings hold only plain data"),
        }
    }
}

fn calibrate(validation: &Validation, name: &str, target: &Target) -> Vec<Calibration> {
    let calibrate = |trial: &catlens_learn::validation::Trial| Calibration {
        label: trial.scheme.label,
        units: trial.scheme.units.count(),
        half_width: intervals::half_width(
            &absolute_errors(&target.values, trial.predictions(name)),
            &trial.scheme.units,
        ),
    };
    validation.trials.iter().map(calibrate).collect()
}

fn experience(dataset: &Dataset, table: &Table, training: &Features) -> Experience {
    let identities = |features: &Features, ignored: &[usize]| -> BTreeSet<u64> {
        let features = &features.identified();
        let both =
            |row| [true, false].map(|labels| Experience::identity(ignored, features, row, labels));
        (0..features.labels.rows()).flat_map(both).collect()
    };
    let read = |rows: fn(&Failures) -> &[usize]| {
        dataset.schema.read(table, dataset.failures.as_ref().map_or(&[], rows)).features
    };
    let (failed, unmeasured) = (&read(|it| &it.rows), &read(|it| &it.worked));
    let always_failed = match &Experience::temperatures(&dataset.schema)[..] {
        [] => BTreeSet::new(),
        heat => {
            &(&identities(failed, heat) - &identities(training, heat))
                - &identities(unmeasured, heat)
        }
    };
    let levels =
        |label| training.labels.column(label).iter().map(|&level| level as usize).collect();
    Experience {
        levels: (0..training.labels.columns()).map(levels).collect(),
        elements: training.structures.iter().flat_map(|it| it.elements.iter().copied()).collect(),
        fragments: (training.structures.iter().flat_map(|it| &it.parts))
            .map(|part| part.name.clone())
            .collect(),
        measured: identities(training, &[]),
        failed: identities(failed, &[]),
        always_failed,
    }
}
