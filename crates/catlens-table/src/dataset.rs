//! From an assembled table to the rows and features that models are fitted on.

use catlens_learn::statistics::pick;

use crate::notes::{guesses, lookalikes, names_in_words, numbers_set_aside};
use crate::request::{Resolved, says_test};
use crate::roles::{self, Role, hidden_labels};
use crate::sieve::Sieve;
use crate::{
    Assembled, Cell, Classes, Descriptor, Error, Failures, Label, Modelled, Reading, Request,
    Response, Schema, Table, TargetKind,
};

/// The most levels that one label may give 0/1 descriptors for.
pub(crate) const MOST_CLASSIFIERS: usize = 500;

/// The usable rows of a table, and an account of everything else.
#[derive(Debug, Clone, PartialEq)]
pub struct Dataset {
    /// How the columns are read.
    pub schema: Schema,
    /// The rows of the table that are used. The lists below follow their order.
    pub rows: Vec<usize>,
    /// Their descriptors, without gaps, and their labels and temperatures.
    pub reading: Reading,
    /// Their target, in its own unit.
    pub measured: Vec<f64>,
    /// Their weights, if any.
    pub weights: Option<Vec<f64>>,
    /// If a column divides them: the test that each is in, or `None` for training.
    pub test_sets: Option<Vec<Option<Cell>>>,
    /// The labels that were asked for as groups.
    pub groups: Vec<usize>,
    /// The role of each column of the table.
    pub roles: Vec<Role>,
    /// The other rows of the table, each with the reason.
    pub set_aside: Vec<(usize, String)>,
    /// Those among them that were tried and gave nothing.
    pub failures: Option<Failures>,
    /// What was guessed or interpreted, in sentences.
    pub notes: Vec<String>,
}

impl Assembled {
    /// Each column's role over `rows`, before a target is chosen.
    pub fn roles(&self, rows: &[usize], request: &Request) -> Result<Vec<Role>, Error> {
        roles::assign(self, &request.resolve(&self.table, rows)?, rows, None)
    }

    /// The dataset in `rows`.
    pub fn dataset(&self, rows: &[usize], request: &Request) -> Result<Dataset, Error> {
        let table = &self.table;
        let mut asked = request.resolve(table, rows)?;
        let Some(target) = asked.target else { return Err(table.no_column("")) };
        let column = &table.columns[target];
        // One column has one unit, whichever of its rows are fitted.
        let guess = || TargetKind::guess(column, &(0..table.rows()).collect::<Vec<_>>());
        let classes = Classes::find(column, request)?;
        let kind = classes.as_ref().map(|_| TargetKind::Class).or(request.target_kind);
        let (kind, has_temperature) = (kind.map_or_else(guess, Ok)?, asked.temperature.is_some());
        let response = Response {
            classes,
            ..Response::new(&column.name, kind, request.absolute, has_temperature)
        };

        let mut sieve = Sieve::new(table, rows, &asked, &response)?;
        let missing = sieve.remove(|row| {
            Ok(row.measured.is_nan().then(|| format!("no value for `{}`", column.name)))
        })?;
        let failures = Failures::find(table, target, &sieve.rows(), &missing);
        sieve.remove(|row| Ok(self.unmatched[row.row].clone()))?;
        if let Some(column) = self.structure.map(|at| &table.columns[at]) {
            sieve.remove(|row| {
                Ok(column.cells[row.row].is_missing().then(|| "its log has no geometry".into()))
            })?;
        }
        let needs_temperature = response.modelled == Modelled::BarrierGap;
        sieve.remove(|row| {
            Ok((needs_temperature && row.temperature.0.is_nan()).then(|| "no temperature".into()))
        })?;
        if let Some(column) = asked.split.map(|at| &table.columns[at]) {
            sieve.remove(|row| match &column.cells[row.row] {
                cell if cell.is_missing() => {
                    Ok(Some(format!("in neither set of `{}`", column.name)))
                }
                cell => says_test(cell).map(|_| None).ok_or_else(|| {
                    column.bad_cell(
                        row.row,
                        "`train` or `test`; to hold out each level in turn, see --group",
                    )
                }),
            })?;
        }
        if let Some(column) = asked.weight.map(|at| &table.columns[at]) {
            sieve.remove(|row| match column.number(row.row)? {
                weight if weight < 0.0 => {
                    Err(column.bad_cell(row.row, "a weight, which cannot be negative"))
                }
                weight => {
                    Ok((!weight.is_normal()).then(|| format!("no weight in `{}`", column.name)))
                }
            })?;
        }
        if let Some(classes) = &response.classes {
            classes.check(column, &sieve.measured())?;
        }
        sieve.check(column)?;

        let mut roles = roles::assign(
            self,
            &asked,
            &sieve.rows(),
            Some((&sieve.measured(), &sieve.temperatures())),
        )?;
        sieve.close_gaps(&mut roles, &asked)?;
        sieve.check(column)?;

        let rows = sieve.rows();
        let id = asked
            .id
            .or_else(|| self.guess_id(&roles, &rows))
            .map(|at| table.columns[at].name.clone());
        let (measured, set_aside) = (sieve.measured(), sieve.set_aside);
        let mut unseen = self.unseen_labels(&roles, &rows);
        unseen.retain(|at| {
            !asked.groups.contains(at) && asked.classifiers.iter().all(|it| it.0 != *at)
        });
        asked.classifiers.extend(unseen.iter().map(|&at| (at, None)));
        let mut schema = Schema {
            response,
            temperature: asked.temperature.clone(),
            id,
            descriptors: descriptors(table, &roles, &asked, &rows)?,
            labels: Vec::new(),
            structure: self.structure.map(|at| table.columns[at].name.clone()),
            fixed_states: self.fixed_states(&roles, &rows),
        };
        let mut reading = schema.read(table, &rows);
        let mut labels: Vec<usize> =
            (0..roles.len()).filter(|&at| roles[at] == Role::Label).collect();
        let (by_name, unread) =
            self.bare_labels(&labels, &rows, &reading.features.descriptors, request, &asked);
        if !by_name.is_empty() {
            asked.classifiers.extend(by_name.iter().map(|&at| (at, None)));
            schema.descriptors = descriptors(table, &roles, &asked, &rows)?;
            reading = schema.read(table, &rows);
        }
        let numbers = &reading.features.descriptors;
        let groups = asked
            .groups
            .iter()
            .filter_map(|group| labels.iter().position(|at| at == group))
            .collect();
        let mut notes = guesses(&schema, request, &asked, table);
        notes.extend(unseen.iter().map(|&at| format!("The structures do not show `{}`, so its levels are inputs too; --ignore leaves it out.", table.columns[at].name)));
        notes.extend(names_in_words(table, &by_name).map(|names| {
            format!("Known only by name, for want of descriptors, with a 0/1 input for each level: {names}. --ignore leaves one out.")
        }));
        notes.extend(names_in_words(table, &unread).map(|names| {
            format!("Unknown to the predictor, for want of descriptors: {names}. --join, --smiles or --classifier makes one an input.")
        }));
        if asked.groups.is_empty() && self.structure.is_none() {
            for hidden in hidden_labels(
                numbers,
                labels.iter().map(|&at| table.columns[at].levels(&rows)).collect(),
            ) {
                let name = schema.descriptors[hidden].column();
                notes.push(format!("Rows share `{name}` and other descriptors in blocks, so the blocks are also held out as groups."));
                labels.extend(table.position(name));
            }
        }
        schema.labels =
            labels.iter().map(|&at| Label::new(&table.columns[at], &rows, numbers)).collect();
        notes.extend(
            labels
                .iter()
                .zip(&schema.labels)
                .filter_map(|(&at, label)| lookalikes(&table.columns[at], label)),
        );
        reading.features.labels = schema.read_labels(table, &rows, numbers);
        if schema.descriptors.is_empty() && schema.labels.is_empty() && self.structure.is_none() {
            let notes = numbers_set_aside(table, &roles, &rows);
            return Err(Error::NothingToLearnFrom { table: table.origin.source.clone(), notes });
        }
        notes.extend(schema.response.interpretations(column, &rows));
        notes.extend(numbers_set_aside(table, &roles, &rows));

        let test_set = |at: usize, row: usize| {
            Some(table.columns[at].cells[row].clone()).filter(|_| asked.tests(table, row))
        };
        Ok(Dataset {
            reading,
            measured,
            weights: asked.weight.map(|at| table.columns[at].numbers(&rows)),
            test_sets: asked.split.map(|at| rows.iter().map(|&row| test_set(at, row)).collect()),
            set_aside,
            schema,
            rows,
            groups,
            roles,
            failures,
            notes,
        })
    }

    /// The id that is a join's key, or else the first.
    pub(crate) fn guess_id(&self, roles: &[Role], rows: &[usize]) -> Option<usize> {
        let keys =
            self.assembly.joins.iter().filter_map(|join| self.table.position(&join.keys[0].0));
        let is_id = |&at: &usize| {
            roles[at] == Role::Id && self.table.columns[at].levels(rows).count() == rows.len()
        };
        keys.chain(0..self.own).find(is_id)
    }
}

pub(crate) fn descriptors(
    table: &Table,
    roles: &[Role],
    asked: &Resolved,
    rows: &[usize],
) -> Result<Vec<Descriptor>, Error> {
    let numeric = (0..roles.len()).filter(|&at| roles[at] == Role::Descriptor).map(|at| {
        let name = table.columns[at].name.clone();
        if asked.temperature_column == Some(at) {
            Descriptor::Temperature(name)
        } else {
            Descriptor::Column(name)
        }
    });
    let mut descriptors: Vec<Descriptor> = numeric.collect();
    for (at, only) in &asked.classifiers {
        let column = &table.columns[*at];
        let firsts: Vec<usize> =
            column.levels(rows).members().iter().map(|members| rows[members[0]]).collect();
        let mut levels: Vec<Cell> = pick(&column.cells, &firsts);
        if let Some(only) = only {
            levels.retain(|level| level.to_string().eq_ignore_ascii_case(only));
            if levels.is_empty() {
                let (table, what) = (table.origin.source.clone(), format!("is `{only}`"));
                return Err(Error::NoMatch {
                    table,
                    column: column.name.clone(),
                    what,
                    example: column.example(),
                });
            }
        } else if levels.len() > MOST_CLASSIFIERS {
            let why = format!(
                "it has {} levels, and the limit is {MOST_CLASSIFIERS}; name one as COLUMN=LEVEL",
                levels.len()
            );
            return Err(Error::WrongRole {
                column: column.name.clone(),
                role: "a classifier",
                why,
            });
        } else if levels.len() <= 2 {
            // Of two levels one says it all: the later in the alphabet, whatever the rows' order.
            levels.sort_by_key(|level| level.key(false));
            levels.remove(0);
        }
        for classifier in
            levels.into_iter().map(|level| Descriptor::Classifier(column.name.clone(), level))
        {
            if !descriptors.contains(&classifier) {
                descriptors.push(classifier);
            }
        }
    }
    Ok(descriptors)
}
