//! Rows that belong together: a ligand's reactions, a paper's entries, replicates.

use std::collections::HashMap;
use std::hash::Hash;

use crate::Matrix;
use crate::statistics::{mean, pick, sum_of_squares};

/// A partition of rows, with groups numbered in order of first appearance.
///
/// Two labels that split the rows alike therefore give equal `Groups`.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Groups {
    of_row: Vec<usize>,
    members: Vec<Vec<usize>>,
}

impl Groups {
    /// Groups rows with equal keys.
    pub fn by<K: Hash + Eq>(keys: impl IntoIterator<Item = K>) -> Self {
        let mut numbers = HashMap::new();
        let mut groups = Self { of_row: Vec::new(), members: Vec::new() };
        for (row, key) in keys.into_iter().enumerate() {
            let group = *numbers.entry(key).or_insert_with(|| {
                groups.members.push(Vec::new());
                groups.members.len() - 1
            });
            groups.of_row.push(group);
            groups.members[group].push(row);
        }
        groups
    }

    /// Groups rows with equal values.
    pub fn of_values(values: &[f64]) -> Self {
        Self::by(values.iter().map(|&value| bits(value)))
    }

    /// Groups rows that agree in every column.
    pub fn of_identical_rows(data: &Matrix) -> Self {
        let mut groups = Self::by(vec![(); data.rows()]);
        for column in 0..data.columns() {
            if groups.count() == data.rows() {
                break;
            }
            let values = data.column(column);
            if !groups.determine(values) {
                groups = Self::by(groups.of_row.iter().zip(values).map(|(&g, &v)| (g, bits(v))));
            }
        }
        groups
    }

    /// The finest partition that splits no group of either.
    pub fn merged_with(&self, other: &Self) -> Self {
        let mut parent: Vec<usize> = (0..self.count()).collect();
        let root = |parent: &mut [usize], row: usize| {
            let mut group = self.of_row[row];
            while parent[group] != group {
                parent[group] = parent[parent[group]];
                group = parent[group];
            }
            group
        };
        for pair in other.members.iter().flat_map(|rows| rows.windows(2)) {
            let (first, second) = (root(&mut parent, pair[0]), root(&mut parent, pair[1]));
            parent[second] = first;
        }
        Self::by((0..self.rows()).map(|row| root(&mut parent, row)))
    }

    /// The partition of some of the rows, which are numbered anew.
    pub fn among(&self, rows: &[usize]) -> Self {
        Self::by(pick(&self.of_row, rows))
    }

    /// The number of groups.
    pub fn count(&self) -> usize {
        self.members.len()
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.of_row.len()
    }

    /// Each row's group.
    pub fn of_row(&self) -> &[usize] {
        &self.of_row
    }

    /// Each group's rows, ascending.
    pub fn members(&self) -> &[Vec<usize>] {
        &self.members
    }

    /// Each group's mean of `values`.
    pub fn means(&self, values: &[f64]) -> Vec<f64> {
        let total = |rows: &[usize]| rows.iter().map(|&row| values[row]).sum::<f64>();
        self.members.iter().map(|rows| total(rows) / rows.len() as f64).collect()
    }

    /// Whether `values` are the same throughout each group.
    pub fn determine(&self, values: &[f64]) -> bool {
        self.members.iter().all(|rows| rows.iter().all(|&row| values[row] == values[rows[0]]))
    }

    /// The pooled variance inside groups; NaN if no group has two rows.
    pub fn variance_within(&self, values: &[f64]) -> f64 {
        let means = self.means(values);
        let squares = values.iter().zip(&self.of_row).map(|(value, &g)| (value - means[g]).powi(2));
        squares.sum::<f64>() / (self.rows() - self.count()) as f64
    }

    /// How alike two rows of one group are, from 0 to 1: the intraclass correlation of a one-way
    /// analysis of variance with unequal groups. 0 where it is undefined.
    pub fn intraclass_correlation(&self, values: &[f64]) -> f64 {
        let (rows, groups) = (self.rows() as f64, self.count() as f64);
        let within = self.variance_within(values);
        let between = (sum_of_squares(values) - within * (rows - groups)) / (groups - 1.0);
        let size = (rows - self.size_around_a_row()) / (groups - 1.0);
        let share = (between - within) / (between + (size - 1.0) * within);
        if share.is_finite() { share.clamp(0.0, 1.0) } else { 0.0 }
    }

    /// The mean over rows of the size of the row's group.
    fn size_around_a_row(&self) -> f64 {
        mean(&self.of_row.iter().map(|&g| self.members[g].len() as f64).collect::<Vec<_>>())
    }
}

/// A key that is equal for equal numbers, 0 and −0 included.
fn bits(value: f64) -> u64 {
    (value + 0.0).to_bits()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn merging_follows_chains() {
        let merged = Groups::by([0, 0, 1, 1, 2, 3]).merged_with(&Groups::by([0, 1, 1, 2, 2, 3]));
        assert_eq!(merged.of_row(), [0, 0, 0, 0, 0, 1]);
    }

    #[test]
    fn identical_rows_agree_in_every_column() {
        let values = [[0.0, 1.0], [0.0, 2.0], [-0.0, 1.0], [3.0, 1.0]];
        let data = Matrix::from_fn(4, 2, |row, column| values[row][column]);
        assert_eq!(Groups::of_identical_rows(&data).of_row(), [0, 1, 0, 2]);
    }

    /// Mean squares are 32 between and 2 within, so (32 − 2) / (32 + 2).
    #[test]
    fn intraclass_correlation_matches_the_balanced_formula() {
        let groups = Groups::by([0, 0, 1, 1, 2, 2]);
        let share = groups.intraclass_correlation(&[0.0, 2.0, 4.0, 6.0, 8.0, 10.0]);
        assert!((share - 30.0 / 34.0).abs() < 1e-12);
    }
}
