//! What a table says that whole structures cannot: electronic states, and the other components.

use catlens_learn::Groups;

use crate::bare_labels::{MOST_LEVELS, splits};
use crate::vocabulary::Words;
use crate::{Assembled, Column, Reason, Role};

impl Column {
    /// Whether it holds each row's charge, spin or oxidation state as a number.
    pub(crate) fn holds_states(&self) -> bool {
        let is_state = |number: f64| number.abs() <= 16.0 && (2.0 * number).fract() == 0.0;
        let mut cells = self.cells.iter().filter(|cell| !cell.is_missing());
        Words::of(&self.name).is_state() && cells.all(|cell| cell.number().is_some_and(is_state))
    }

    /// Whether it gives the state that structure files call `name`: `charge` or `multiplicity`.
    pub fn states(&self, name: &str) -> bool {
        let words = Words::of(&self.name);
        self.holds_states()
            && words.has(&["charge"]) == (name == "charge")
            && !words.has(&["oxidation"])
    }
}

impl Assembled {
    /// Whether a column holds the states of whole structures.
    pub(crate) fn is_state(&self, column: usize) -> bool {
        self.structure.is_some() && self.table.columns[column].holds_states()
    }

    /// The states that all `rows` share, each with its value. A model knows no others.
    pub(crate) fn fixed_states(&self, roles: &[Role], rows: &[usize]) -> Vec<(String, f64)> {
        let is_fixed =
            |&at: &usize| roles[at] == Role::SetAside(Reason::Constant) && self.is_state(at);
        let value = |column: &Column| {
            Some((column.name.clone(), rows.iter().find_map(|&row| column.cells[row].number())?))
        };
        (0..roles.len()).filter(is_fixed).filter_map(|at| value(&self.table.columns[at])).collect()
    }

    /// The labels that a model of whole structures would be blind to: states in words, and those
    /// that vary for one structure and have no descriptors.
    pub(crate) fn unseen_labels(&self, roles: &[Role], rows: &[usize]) -> Vec<usize> {
        let columns = &self.table.columns;
        let Some(structures) = self.structure.map(|at| columns[at].levels(rows)) else {
            return Vec::new();
        };
        let has_descriptors = |levels: &Groups| {
            let mut descriptors =
                columns.iter().zip(roles).filter(|(_, role)| **role == Role::Descriptor);
            descriptors.any(|(column, _)| levels.determine(&column.numbers(rows)))
        };
        let is_unseen = |&at: &usize| {
            let levels = columns[at].levels(rows);
            (splits(&levels, &structures) || Words::of(&columns[at].name).is_state())
                && levels.count() <= MOST_LEVELS
                && !has_descriptors(&levels)
        };
        (0..roles.len()).filter(|&at| roles[at] == Role::Label).filter(is_unseen).collect()
    }
}
