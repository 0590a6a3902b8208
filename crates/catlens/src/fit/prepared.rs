//! The rows that a fit works on, and an account of the rest.

use catlens_learn::statistics::pick;
use catlens_learn::{Context, Groups};
use catlens_table::{Cell, Dataset, Failures, Reason, Role, Table};

use super::Sample;
use super::repeats::Repeats;
use super::test_set::{self, TestSource};
use crate::describe::joined::Picture;
use crate::inputs::Data;
use crate::{Error, FitSettings};

/// The dataset, divided into training and test.
pub(super) struct Prepared {
    pub dataset: Dataset,
    pub account: Account,
    pub training: Sample,
    pub weights: Option<Vec<f64>>,
    /// The training rows' ids and labels.
    pub columns: Vec<(String, Vec<Cell>)>,
    pub test: Option<Sample>,
    /// The set that the split's column puts each test row in; empty without such a column.
    pub test_sets: Vec<Cell>,
    pub repeats: Option<Repeats>,
}

/// What became of the table's rows and columns.
#[derive(Debug, Clone)]
pub(crate) struct Account {
    pub source: String,
    pub roles: Vec<(String, Role)>,
    /// The table, row number, id and reason of each row that was not used.
    pub set_aside: Vec<(String, u32, Cell, String)>,
    pub failures: Option<Failures>,
    pub notes: Vec<String>,
    pub seed: u32,
    pub is_weighted: bool,
    /// The molecules of each training row, and then of each test row.
    pub pictures: Vec<Vec<(String, Picture)>>,
}

impl Prepared {
    pub fn new(
        data: &Data,
        rows: &[usize],
        level: &Cell,
        external: Option<&Table>,
        settings: &FitSettings,
        context: &Context,
    ) -> Result<Self, Error> {
        let table = &data.assembled.table;
        let source = TestSource::new(&settings.validation, table)?;
        let dataset =
            data.assembled.dataset(rows, &super::classes::request(settings, source.column()))?;
        let Dataset { schema, rows, roles, .. } = &dataset;
        let naming = Sample::naming(table, rows, schema, roles);
        let all = Sample::new(
            table,
            rows,
            schema,
            &naming,
            dataset.reading.clone(),
            dataset.measured.clone(),
        );
        let (training, tested) = source.divide(&all, &dataset, context)?;

        let mut account = Account {
            source: table.origin.source.clone(),
            roles: table
                .columns
                .iter()
                .map(|column| column.name.clone())
                .zip(roles.iter().cloned())
                .collect(),
            set_aside: Vec::new(),
            failures: dataset.failures.clone(),
            notes: [table.notes.as_slice(), &dataset.notes].concat(),
            seed: settings.seed,
            is_weighted: dataset.weights.is_some(),
            pictures: data
                .described
                .pictures(table, &pick(rows, &[training.as_slice(), &tested].concat())),
        };
        account.list(
            table,
            schema.id.as_deref(),
            &[data.filtered.as_slice(), &dataset.set_aside].concat(),
        );
        let mut test = all.among(&tested);
        if let Some(external) = external {
            let by = settings.by.as_deref().map(|column| (column, level));
            let test_set::External { sample, table, set_aside } =
                test_set::external(external, &data.assembled.assembly, schema, &naming, by)?;
            account.notes.extend(table.notes.iter().cloned());
            account.list(&table, schema.id.as_deref(), &set_aside);
            if let Some((row, why)) = set_aside.first().filter(|_| sample.len() == 0) {
                let (source, line) = (&table.origin.source, table.origin.lines[*row]);
                return Err(Error::Usage(format!(
                    "no row of the test {source} can be used; in row {line}: {why}"
                )));
            }
            let row = |line| table.origin.lines.binary_search(line).ok();
            account.pictures.truncate(training.len());
            account.pictures.extend(
                data.described
                    .pictures(&table, &Vec::from_iter(sample.lines.iter().filter_map(row))),
            );
            test = sample;
        }
        let is_name = |role: &Role| {
            matches!(
                role,
                Role::Id
                    | Role::Label
                    | Role::SetAside(Reason::SameGroupsAs(_) | Reason::NamesFragments(_))
            )
        };
        let named = table.columns.iter().zip(roles).filter(|(_, role)| is_name(role));
        Ok(Self {
            columns: named
                .map(|(column, _)| {
                    (column.name.clone(), pick(&column.cells, &pick(rows, &training)))
                })
                .collect(),
            weights: dataset.weights.as_ref().map(|weights| pick(weights, &training)),
            training: all.among(&training),
            test: (test.len() > 0).then_some(test),
            test_sets: dataset.test_sets.iter().flatten().flatten().cloned().collect(),
            repeats: (settings.validation.repeats.filter(|&splits| splits > 1))
                .map(|splits| Repeats { all, source, count: usize::from(splits) - 1 }),
            dataset,
            account,
        })
    }
}

impl Account {
    fn list(&mut self, table: &Table, id: Option<&str>, set_aside: &[(usize, String)]) {
        self.notes.extend(set_aside_in_words(table, set_aside));
        let id = id.and_then(|id| table.position(id)).map(|at| &table.columns[at]);
        for (row, reason) in set_aside {
            let id = id.map(|id| id.cells[*row].clone()).unwrap_or_default();
            self.set_aside.push((
                table.origin.source.clone(),
                table.origin.lines[*row],
                id,
                reason.clone(),
            ));
        }
    }
}

/// One sentence for each of the commonest reasons for which rows were set aside.
pub(crate) fn set_aside_in_words(table: &Table, set_aside: &[(usize, String)]) -> Vec<String> {
    const SHOWN: usize = 6;
    let reasons = Groups::by(set_aside.iter().map(|(_, reason)| reason));
    let mut reasons: Vec<&Vec<usize>> = reasons.members().iter().collect();
    reasons.sort_by_key(|rows| std::cmp::Reverse(rows.len()));
    let source = &table.origin.source;
    let sentence = |rows: &&Vec<usize>| {
        let (row, reason) = &set_aside[rows[0]];
        match (rows.len(), table.origin.lines[*row]) {
            (1, line) => format!("Row {line} of {source} is set aside: {reason}."),
            (count, line) => {
                format!(
                    "{count} rows of {source} are set aside, the first being row {line}: {reason}."
                )
            }
        }
    };
    let mut sentences: Vec<String> = reasons.iter().take(SHOWN).map(sentence).collect();
    if reasons.len() > SHOWN {
        let count: usize = reasons[SHOWN..].iter().map(|rows| rows.len()).sum();
        sentences.push(format!("Further rows of {source} set aside for other reasons: {count}."));
    }
    sentences
}
