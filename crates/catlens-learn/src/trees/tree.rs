//! One binary regression tree, however it was grown.

use serde::{Deserialize, Serialize};

use super::stored::StoredTree;

/// Splits and leaves in flat arrays. Every split comes before its children, so the root is first.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(into = "StoredTree", try_from = "StoredTree")]
pub(super) struct Tree {
    pub splits: Vec<Split>,
    /// What each leaf predicts.
    pub values: Vec<f64>,
    /// The training weight that reached each leaf, in any unit common to the forest.
    pub weights: Vec<f32>,
}

/// Sends a row to its second child if the scaled value in `column` exceeds `threshold`.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Split {
    pub column: u32,
    pub threshold: f32,
    pub children: [Link; 2],
}

/// Where a node is: split i is stored as i, and leaf i as −1 − i.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Link(i32);

/// A [`Link`], spelled out.
pub(super) enum Node {
    Split(usize),
    Leaf(usize),
}

impl Link {
    pub fn split(index: usize) -> Self {
        Self(index as i32)
    }

    pub fn leaf(index: usize) -> Self {
        Self(!(index as i32))
    }

    pub fn node(self) -> Node {
        if self.is_split() { Node::Split(self.0 as usize) } else { Node::Leaf(!self.0 as usize) }
    }

    fn is_split(self) -> bool {
        self.0 >= 0
    }
}

/// The most rows that go down a tree together.
pub(super) const BATCH: usize = 1024;

impl Tree {
    pub fn root(&self) -> Link {
        if self.splits.is_empty() { Link::leaf(0) } else { Link::split(0) }
    }

    /// Adds each row's prediction to `sums`. `columns` holds scaled values, column by column.
    ///
    /// All rows descend one level at a time, and those that reach a leaf drop out. No step then
    /// waits for the one before it or branches on the data.
    pub fn add_predictions(&self, columns: &[f32], sums: &mut [f64]) {
        let rows = sums.len();
        let mut places = [self.root(); BATCH];
        let mut moving: [u16; BATCH] = std::array::from_fn(|row| row as u16);
        let mut count = if self.root().is_split() { rows } else { 0 };
        while count > 0 {
            let mut kept = 0;
            for index in 0..count {
                let row = usize::from(moving[index]) % BATCH;
                let split = &self.splits[places[row].0 as usize];
                let value = columns[split.column as usize * rows + row];
                let child = split.children[usize::from(value > split.threshold)];
                places[row] = child;
                moving[kept % BATCH] = row as u16;
                kept += usize::from(child.is_split());
            }
            count = kept;
        }
        for (sum, place) in sums.iter_mut().zip(places) {
            *sum += self.values[!place.0 as usize];
        }
    }

    /// Adds to each column the squared error that its splits remove, with values times `factor`.
    ///
    /// Parting weights w₁ and w₂ with means m₁ and m₂ removes (m₁ − m₂)² · w₁w₂ / (w₁ + w₂).
    pub fn add_gains(&self, factor: f64, gains: &mut [f64]) {
        let mut below = vec![(0.0, 0.0); self.splits.len()];
        for (index, split) in self.splits.iter().enumerate().rev() {
            let [(w1, m1), (w2, m2)] = split.children.map(|child| match child.node() {
                Node::Split(split) => below[split],
                Node::Leaf(leaf) => (f64::from(self.weights[leaf]), factor * self.values[leaf]),
            });
            let share = w2 / (w1 + w2);
            gains[split.column as usize] += (m1 - m2).powi(2) * w1 * share;
            below[index] = (w1 + w2, m1 + share * (m2 - m1));
        }
    }
}
