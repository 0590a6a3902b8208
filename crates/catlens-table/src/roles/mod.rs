//! What each column is for.

mod blocks;
mod copies;
mod gaps;

use std::collections::HashMap;
use std::fmt;

use catlens_chem::Kelvin;
use catlens_learn::Groups;
use catlens_learn::statistics::varies;

pub(crate) use blocks::hidden_labels;
pub(crate) use gaps::columns_to_give_up;

use crate::request::Resolved;
use crate::vocabulary::Words;
use crate::{Assembled, Cell, Column, Error};

/// A column is a repeated label if it has at most this many levels for each row.
const REPEATED: f64 = 0.9;

/// The part that a column plays in a fit.
#[derive(Debug, Clone, PartialEq)]
pub enum Role {
    /// What is predicted.
    Target,
    /// A number that models learn from.
    Descriptor,
    /// Structures that models learn from whole.
    Structure,
    /// Names that repeat: they group rows in validation, and feed the labels-only model.
    Label,
    /// Names or numbers that tell rows apart.
    Id,
    /// Says which rows train and which test.
    Split,
    /// Weighs the rows.
    Weight,
    /// None of these.
    SetAside(Reason),
}

/// Why a column is not used.
#[derive(Debug, Clone, PartialEq)]
#[expect(missing_docs, reason = "the messages below document the variants")]
pub enum Reason {
    Ignored,
    NotUsed,
    Empty,
    Constant,
    Response,
    CopyOfTarget,
    Bookkeeping,
    Remarks,
    OwnNumbers,
    SameGroupsAs(String),
    NamesFragments(String),
    Gaps(usize),
}

impl Role {
    /// The role in a word or two.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Target => "target",
            Self::Descriptor => "descriptor",
            Self::Structure => "structure",
            Self::Label => "label",
            Self::Id => "id",
            Self::Split => "split",
            Self::Weight => "weight",
            Self::SetAside(_) => "set aside",
        }
    }
}

impl fmt::Display for Role {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(match self {
            Self::Target => "the target",
            Self::Descriptor => "descriptor",
            Self::Structure => "the structures",
            Self::Label => "a repeated label",
            Self::Id => "an id",
            Self::Split => "the split into training and test",
            Self::Weight => "the weights",
            Self::SetAside(Reason::Ignored) => "named in --ignore",
            Self::SetAside(Reason::NotUsed) => "not named in --use",
            Self::SetAside(Reason::Empty) => "empty in these rows",
            Self::SetAside(Reason::Constant) => "constant in these rows",
            Self::SetAside(Reason::Response) => "a response, known only after the reaction",
            Self::SetAside(Reason::CopyOfTarget) => "a copy of the target, in some unit",
            Self::SetAside(Reason::Bookkeeping) => "bookkeeping",
            Self::SetAside(Reason::Remarks) => "free or sparse text",
            Self::SetAside(Reason::OwnNumbers) => {
                "in the results table and not a joined one, so it may be a result"
            }
            Self::SetAside(Reason::SameGroupsAs(label)) => {
                return write!(formatter, "groups the rows as `{label}` does");
            }
            Self::SetAside(Reason::NamesFragments(slot)) => {
                return write!(
                    formatter,
                    "names the fragments of `{slot}`, which is held out instead"
                );
            }
            Self::SetAside(Reason::Gaps(rows)) => {
                return write!(formatter, "has no value in {rows} of these rows");
            }
        })
    }
}

/// The role of each column over `rows`. `measured` holds the target and temperature of each row.
pub(crate) fn assign(
    assembled: &Assembled,
    asked: &Resolved,
    rows: &[usize],
    measured: Option<(&[f64], &[Kelvin])>,
) -> Result<Vec<Role>, Error> {
    let columns = &assembled.table.columns;
    let words: Vec<Words> = columns.iter().map(|column| Words::of(&column.name)).collect();
    let named_labels = named_labels(assembled, asked, rows);
    let role = |at: usize| {
        let (column, name) = (&columns[at], &words[at]);
        let is_forced = asked.is_named_in_use(at) && column.is_numeric(rows);
        if let Some(role) = asked.role_of(at) {
            role
        } else if asked.groups.contains(&at) {
            Role::Label
        } else if assembled.structure == Some(at) {
            Role::Structure
        } else if asked.ignored.contains(&at) {
            Role::SetAside(Reason::Ignored)
        } else if let Some((_, slot)) = assembled.superseded.iter().find(|(own, _)| *own == at) {
            Role::SetAside(Reason::NamesFragments(slot.clone()))
        } else if let Some(reason) = lacks_variety(column, rows) {
            Role::SetAside(reason)
        } else if is_forced || asked.temperature_column == Some(at) || assembled.is_state(at) {
            Role::Descriptor
        } else if named_labels.contains(&at) || name.is_id() && !column.has_decimals(rows) {
            label_or_id(column, rows)
        } else if name.is_response() {
            Role::SetAside(Reason::Response)
        } else if name.is_bookkeeping() {
            Role::SetAside(Reason::Bookkeeping)
        } else if name.is_remark() {
            Role::SetAside(Reason::Remarks)
        } else if !column.is_numeric(rows) || is_numbering(column, name, &words, rows) {
            label_or_id(column, rows)
        } else if measured
            .is_some_and(|(y, kelvin)| copies::is_copy(&column.numbers(rows), y, kelvin))
        {
            Role::SetAside(Reason::CopyOfTarget)
        } else {
            Role::Descriptor
        }
    };
    let mut roles: Vec<Role> = (0..columns.len()).map(role).collect();
    limit_descriptors(&mut roles, assembled, asked);
    drop_equivalent_labels(&mut roles, columns, &named_labels, asked, rows);

    let numeric = (0..columns.len())
        .filter(|&at| roles[at] == Role::Descriptor && asked.temperature_column != Some(at));
    for column in numeric.map(|at| &columns[at]).filter(|_| measured.is_some()) {
        rows.iter().try_for_each(|&row| column.number(row).map(drop))?;
    }
    Ok(roles)
}

impl Assembled {
    /// Whether structures were joined, or a table other than a computed one that has a descriptor
    /// among these roles.
    pub fn joins_bring_descriptors(&self, roles: &[Role]) -> bool {
        self.structure.is_some()
            || roles[self.own..roles.len() - self.computed].contains(&Role::Descriptor)
    }
}

impl Column {
    /// Whether it tells all of its rows apart, by names or by numbers that measure nothing.
    pub fn could_be_id(&self) -> bool {
        let (rows, name): (Vec<usize>, _) =
            ((0..self.cells.len()).collect(), Words::of(&self.name));
        let is_name = name.is_id() && !self.has_decimals(&rows)
            || !self.is_numeric(&rows)
            || is_numbering(self, &name, &[], &rows);
        is_name && !name.is_response() && self.levels(&rows).count() == rows.len()
    }
}

/// The columns that the user made labels of, the most deliberate first.
fn named_labels(assembled: &Assembled, asked: &Resolved, rows: &[usize]) -> Vec<usize> {
    let Assembled { table, assembly, .. } = assembled;
    // Among several keys, a number such as the temperature only helps to tell rows apart.
    let keys = assembly.joins.iter().flat_map(|join| {
        let positions = join.keys.iter().filter_map(|(left, _)| table.position(left));
        positions.filter(|&at| join.keys.len() == 1 || !table.columns[at].is_numeric(rows))
    });
    let extracted = assembly
        .extracts
        .iter()
        .flat_map(|extract| extract.names().filter_map(|name| table.position(name)));
    asked.groups.iter().copied().chain(keys).chain(extracted).chain(asked.id).collect()
}

fn lacks_variety(column: &Column, rows: &[usize]) -> Option<Reason> {
    let cells = || rows.iter().map(|&row| &column.cells[row]);
    let Some(first) = cells().find(|cell| !cell.is_missing()) else { return Some(Reason::Empty) };
    let constant = match first {
        Cell::Number(_) => {
            cells().all(|cell| cell.is_missing() || cell.number().is_some())
                && !varies(&column.numbers(rows))
        }
        _ => column.levels(rows).count() == 1,
    };
    constant.then_some(Reason::Constant)
}

fn label_or_id(column: &Column, rows: &[usize]) -> Role {
    let filled = rows.iter().filter(|&&row| column.cells[row] != Cell::Empty).count();
    if 2 * filled < rows.len() {
        Role::SetAside(Reason::Remarks)
    } else if column.levels(rows).count() as f64 <= REPEATED * filled as f64 {
        Role::Label
    } else {
        Role::Id
    }
}

/// Whole numbers under a name such as `entry` or none, or a first column that counts its rows.
fn is_numbering(column: &Column, name: &Words, all: &[Words], rows: &[usize]) -> bool {
    let is_unnamed = column.name == format!("column {}", crate::Place::letters(column.position));
    let counts_rows = || {
        let start = column.cells[0].number().filter(|&start| start == 0.0 || start == 1.0);
        let counts = |start: f64| {
            (0..)
                .zip(&column.cells)
                .all(|(row, cell)| cell.number() == Some(start + f64::from(row)))
        };
        column.position == 0 && column.cells.len() >= 10 && start.is_some_and(counts)
    };
    !column.has_decimals(rows) && (is_unnamed || name.is_numbering(all) || counts_rows())
}

/// Applies `--use`, and the rule that joined descriptors displace the results' own numbers.
///
/// `--use` is the whole list of descriptors, unless it names only the results' own columns while
/// joins bring descriptors: then it adds to those.
fn limit_descriptors(roles: &mut [Role], assembled: &Assembled, asked: &Resolved) {
    let (own, joins_bring_some) = (assembled.own, assembled.joins_bring_descriptors(roles));
    let only_adds = joins_bring_some && asked.used.iter().all(|&(at, _)| at < own);
    let is_whole_list = !asked.used.is_empty() && !only_adds;
    for (at, role) in roles.iter_mut().enumerate() {
        if *role != Role::Descriptor || asked.used.iter().any(|&(used, _)| used == at) {
            continue;
        }
        if is_whole_list {
            *role = Role::SetAside(Reason::NotUsed);
        } else if joins_bring_some
            && at < own
            && asked.temperature_column != Some(at)
            && !assembled.is_state(at)
        {
            *role = Role::SetAside(Reason::OwnNumbers);
        }
    }
}

/// Of a ligand's name, number and SMILES, one is enough.
fn drop_equivalent_labels(
    roles: &mut [Role],
    columns: &[Column],
    named: &[usize],
    asked: &Resolved,
    rows: &[usize],
) {
    let mut labels: Vec<usize> = (0..roles.len()).filter(|&at| roles[at] == Role::Label).collect();
    labels.sort_by_key(|at| {
        (
            named.iter().position(|named| named == at).unwrap_or(usize::MAX),
            columns[*at].holds_structures(),
        )
    });
    let mut first_with: HashMap<Groups, usize> = HashMap::new();
    for at in labels {
        let first = *first_with.entry(columns[at].levels(rows)).or_insert(at);
        if first != at && !asked.groups.contains(&at) {
            roles[at] = Role::SetAside(Reason::SameGroupsAs(columns[first].name.clone()));
        }
    }
}
