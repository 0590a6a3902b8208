//! A sheet of experiments of which some were run, some are under way, and most are only possible.

use catlens_chem::Kelvin;
use catlens_learn::Matrix;

use crate::dataset::{MOST_CLASSIFIERS, descriptors};
use crate::notes::{guesses, names_in_words, numbers_set_aside};
use crate::roles::{self, Role};
use crate::sieve::Sieve;
use crate::typed::{Typed, Value};
use crate::vocabulary::Words;
use crate::{Assembled, Cell, Column, Error, Failures, Request, Response, Schema, TargetKind};

/// What a result cell may say of an experiment that is chosen but not finished.
const AWAITED: [&str; 8] =
    ["pending", "chosen", "planned", "running", "in progress", "tbd", "x", "?"];
/// What programs write for an empty cell.
const BLANK: [&str; 5] = ["nan", "null", "na", "n/a", "#n/a"];

/// The rows of a table that can be placed in a space of descriptors, with or without results.
#[derive(Debug, Clone, PartialEq)]
pub struct Candidates {
    /// The rows of the table. The lists below follow their order.
    pub rows: Vec<usize>,
    /// Their descriptors, without gaps. A label that nothing describes has a 0/1 column per level.
    pub descriptors: Matrix,
    /// Their temperatures; NaN where there is none.
    pub temperatures: Vec<Kelvin>,
    /// How the columns are read. Its response is a blank.
    pub schema: Schema,
    /// The role of each column of the table.
    pub roles: Vec<Role>,
    /// The columns that say what to run: labels, and the sheet's own descriptors.
    pub conditions: Vec<usize>,
    /// The other rows of the table, each with the reason.
    pub set_aside: Vec<(usize, String)>,
    /// What was guessed or interpreted, in sentences.
    pub notes: Vec<String>,
}

/// What the cell of one result says.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Entry {
    /// Nothing.
    Blank,
    /// That the experiment is chosen or under way.
    Awaited,
    /// That it was run and gave nothing to measure.
    Failed,
    /// A value in the target's own unit.
    Measured(f64),
}

impl Assembled {
    /// The candidates in `rows`. The request names no target; results belong among its `ignored`.
    pub fn candidates(&self, rows: &[usize], request: &Request) -> Result<Candidates, Error> {
        let table = &self.table;
        let mut asked = request.resolve(table, rows)?;
        let mut sieve = Sieve::of_candidates(table, rows, &asked)?;
        sieve.remove(|row| Ok(self.unmatched[row.row].clone()))?;
        let rows = sieve.rows();
        // What is noted only for the rows that were run cannot describe those that were not.
        let is_sparse = |&at: &usize| {
            let blank = rows.iter().filter(|&&row| table.columns[at].cells[row] == Cell::Empty);
            let is_decided = asked.is_named_in_use(at) || asked.ignored.contains(&at);
            !is_decided && (rows.len() / 2 + 1..rows.len()).contains(&blank.count())
        };
        let sparse = Vec::from_iter((0..self.own).filter(is_sparse));
        asked.ignored.extend(&sparse);
        let mut roles = roles::assign(self, &asked, &rows, None)?;
        let with_role =
            |roles: &[Role], role| Vec::from_iter((0..roles.len()).filter(|&at| roles[at] == role));
        for at in with_role(&roles, Role::Descriptor) {
            if asked.temperature_column != Some(at) {
                rows.iter().try_for_each(|&row| table.columns[at].number(row).map(drop))?;
            }
        }
        sieve.close_gaps(&mut roles, &asked)?;

        let rows = sieve.rows();
        let mut schema = Schema {
            response: Response::new("", TargetKind::Plain, false, false),
            temperature: asked.temperature.clone(),
            id: asked
                .id
                .or_else(|| self.name_of_candidates(&roles, &rows))
                .map(|at| table.columns[at].name.clone()),
            descriptors: Vec::new(),
            labels: Vec::new(),
            structure: None,
            fixed_states: Vec::new(),
        };
        let mut notes = guesses(&schema, request, &asked, table).split_off(1);
        notes.extend(numbers_set_aside(table, &roles, &rows));
        notes.extend(
            names_in_words(table, &sparse)
                .map(|it| format!("Mostly empty, so not descriptors: {it}.")),
        );
        let labels = with_role(&roles, Role::Label);
        if !rows.is_empty() {
            schema.descriptors = descriptors(table, &roles, &asked, &rows)?;
            let numbers = schema.read(table, &rows).features.descriptors;
            for at in self.undescribed(&labels, &rows, &numbers) {
                let (name, levels) = (&table.columns[at].name, table.columns[at].levels(&rows));
                if numbers.columns() > 0 && levels.count() > MOST_CLASSIFIERS {
                    notes.push(format!("`{name}` has too many levels to be more than a name."));
                    continue;
                }
                notes.push(format!(
                    "`{name}` has no descriptors, so its levels are equally unlike."
                ));
                asked.classifiers.push((at, None));
            }
            schema.descriptors = descriptors(table, &roles, &asked, &rows)?;
        }
        let reading = schema.read(table, &rows);
        let own = with_role(&roles, Role::Descriptor).into_iter().filter(|&at| at < self.own);
        Ok(Candidates {
            descriptors: reading.features.descriptors,
            temperatures: reading.temperatures,
            conditions: labels.into_iter().filter(|&at| at < self.own).chain(own).collect(),
            set_aside: sieve.set_aside,
            rows,
            schema,
            roles,
            notes,
        })
    }

    /// The id, where a name goes before a SMILES.
    fn name_of_candidates(&self, roles: &[Role], rows: &[usize]) -> Option<usize> {
        let mut of_names = roles.to_vec();
        for (role, column) in of_names.iter_mut().zip(&self.table.columns) {
            if *role == Role::Id && column.holds_structures() {
                *role = Role::Label;
            }
        }
        self.guess_id(&of_names, rows).or_else(|| self.guess_id(roles, rows))
    }

    /// The sheet's own columns that are named as results and hold some.
    pub fn filled_responses(&self) -> Vec<&Column> {
        let has_results = |column: &&Column| {
            Words::of(&column.name).is_response()
                && column.cells.iter().any(|it| it.number().is_some())
        };
        self.table.columns[..self.own].iter().filter(has_results).collect()
    }
}

impl Candidates {
    /// How one result is read, and its entry in each row. Adds to the notes.
    ///
    /// A blank selectivity is a failure too beside yields of nothing, or where a fit would call it one.
    pub fn results(
        &mut self,
        assembled: &Assembled,
        request: &Request,
    ) -> Result<(Response, Vec<Entry>), Error> {
        let table = &assembled.table;
        let column = table.column(request.target.as_deref().unwrap_or(""))?;
        let guess = || TargetKind::guess(column, &Vec::from_iter(0..table.rows()));
        let kind = request.target_kind.map_or_else(guess, Ok)?;
        let temperature = self.schema.temperature.is_some();
        let response = Response::new(&column.name, kind, request.absolute, temperature);

        let is_yield = |it: &&Column| Words::of(&it.name).kind() == TargetKind::Yield;
        let mut yields = Vec::from_iter(table.columns[..assembled.own].iter().filter(is_yield));
        yields.retain(|_| !is_yield(&column));
        let gave_nothing = |row: usize| {
            let values = yields.iter().filter_map(|it| Some(Typed::of(&it.cells[row])?.value));
            let mut values = values.filter(|value| *value != Value::Missing).peekable();
            values.peek().is_some()
                && values.all(|value| [Value::NoProduct, Value::Number(0.0)].contains(&value))
        };
        let entry = |(&row, &kelvin): (&usize, &Kelvin)| {
            let text = column.cells[row].to_string().to_lowercase();
            Ok(match text.as_str() {
                text if AWAITED.contains(&text) => Entry::Awaited,
                text if text.is_empty() || BLANK.contains(&text) => {
                    if gave_nothing(row) {
                        Entry::Failed
                    } else {
                        Entry::Blank
                    }
                }
                "failed" | "fail" => Entry::Failed,
                _ => match response.read(column, row, kelvin)? {
                    value if value.is_nan() => Entry::Failed,
                    value => Entry::Measured(value),
                },
            })
        };
        let entries = self.rows.iter().zip(&self.temperatures).map(entry);
        let mut entries = entries.collect::<Result<Vec<_>, Error>>()?;

        let rows_where = |is: fn(&Entry) -> bool| {
            Vec::from_iter(self.rows.iter().zip(&entries).filter(|it| is(it.1)).map(|it| *it.0))
        };
        let measured = rows_where(|it| matches!(it, Entry::Measured(_)));
        let missing = rows_where(|it| matches!(it, Entry::Blank | Entry::Failed));
        let found = Failures::find(table, table.find(&column.name)?, &measured, &missing);
        let found = found.filter(|it| yields.iter().any(|column| column.name == it.column));
        for (row, entry) in self.rows.iter().zip(&mut entries) {
            if found.as_ref().is_some_and(|found| found.rows.binary_search(row).is_ok()) {
                *entry = Entry::Failed;
            }
        }
        if !measured.is_empty() {
            self.notes.push(crate::notes::target(&response, request));
            self.notes.extend(response.interpretations(column, &measured));
        }
        Ok((response, entries))
    }
}
