//! Labels of which the descriptors know nothing, and those among them that become inputs by name.

use catlens_learn::{Groups, Matrix};

use crate::request::Resolved;
use crate::vocabulary::Words;
use crate::{Assembled, Column, Reason, Request, Role};

/// The most levels of a label that becomes an input without being asked.
pub(crate) const MOST_LEVELS: usize = 100;

impl Assembled {
    /// The [`undescribed`](Self::undescribed) labels of a model of descriptors, other than its groups:
    /// those that become inputs, and the rest.
    ///
    /// One becomes an input if it tells apart rows whose descriptors agree, and is named as a part of a
    /// reaction. The name matters, since the number of a replicate would part its rows among the folds.
    pub(crate) fn bare_labels(
        &self,
        labels: &[usize],
        rows: &[usize],
        numbers: &Matrix,
        request: &Request,
        asked: &Resolved,
    ) -> (Vec<usize>, Vec<usize>) {
        if numbers.columns() == 0 || self.structure.is_some() {
            return Default::default();
        }
        let twins = Groups::of_identical_rows(numbers);
        let is_input = |&at: &usize| {
            let (column, levels) = (&self.table.columns[at], self.table.columns[at].levels(rows));
            request.used.is_empty()
                && Words::of(&column.name).is_component()
                && levels.count() <= MOST_LEVELS
                && splits(&levels, &twins)
        };
        let bare = self.undescribed(labels, rows, numbers).into_iter();
        bare.filter(|at| !asked.groups.contains(at)).partition(is_input)
    }

    /// The results table's own labels, under each of their names, that have no blanks and follow from no
    /// join's key. There are none beside whole structures.
    pub fn free_labels(&self, roles: &[Role]) -> Vec<&str> {
        if self.structure.is_some() {
            return Vec::new();
        }
        let rows =
            Vec::from_iter((0..self.table.rows()).filter(|&row| self.unmatched[row].is_none()));
        let keys = self.assembly.joins.iter().filter_map(|it| self.table.position(&it.keys[0].0));
        let keys = Vec::from_iter(keys.map(|at| self.table.columns[at].levels(&rows)));
        let is_free = |column: &&Column| {
            let levels = column.levels(&rows);
            rows.iter().all(|&row| !column.cells[row].is_missing())
                && keys.iter().all(|key| splits(&levels, key))
        };
        let is_label = |&at: &usize| {
            matches!(roles[at], Role::Label | Role::SetAside(Reason::SameGroupsAs(_)))
        };
        let labels = (0..self.own).filter(is_label).map(|at| &self.table.columns[at]);
        labels.filter(is_free).map(|column| &*column.name).collect()
    }

    /// The labels that fix no descriptor, and do not follow from a label that does.
    pub(crate) fn undescribed(
        &self,
        labels: &[usize],
        rows: &[usize],
        numbers: &Matrix,
    ) -> Vec<usize> {
        let levels = labels.iter().map(|&at| (at, self.table.columns[at].levels(rows)));
        let (described, bare): (Vec<_>, Vec<_>) = levels.partition(|(_, levels)| {
            (0..numbers.columns()).any(|column| levels.determine(numbers.column(column)))
        });
        let is_free =
            |(_, own): &(usize, Groups)| described.iter().all(|(_, levels)| splits(own, levels));
        bare.into_iter().filter(is_free).map(|(at, _)| at).collect()
    }
}

/// Whether some of the `groups` has rows of several `levels`.
pub(crate) fn splits(levels: &Groups, groups: &Groups) -> bool {
    Groups::by(groups.of_row().iter().zip(levels.of_row())) != *groups
}
