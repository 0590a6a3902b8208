//! The saved form of a forest, and the checks that make a loaded one safe to walk.

use serde::{Deserialize, Serialize};

use super::Forest;
use super::scale::Scale;
use super::tree::{Link, Node, Split, Tree};

/// A [`Forest`] as read, not yet checked.
#[derive(Deserialize)]
pub(super) struct StoredForest {
    scales: Vec<Scale>,
    trees: Vec<Tree>,
}

/// A [`Tree`] as arrays of plain numbers.
#[derive(Serialize, Deserialize)]
pub(super) struct StoredTree {
    columns: Vec<u32>,
    thresholds: Vec<f32>,
    left: Vec<Link>,
    right: Vec<Link>,
    values: Vec<f64>,
    weights: Vec<f32>,
}

/// What is wrong with a saved forest.
#[derive(Debug, thiserror::Error)]
#[error("the saved forest is damaged: {0}")]
pub(super) struct Damage(&'static str);

impl TryFrom<StoredForest> for Forest {
    type Error = Damage;

    fn try_from(StoredForest { scales, trees }: StoredForest) -> Result<Self, Damage> {
        require(!trees.is_empty(), "it has no trees")?;
        require(scales.iter().all(|scale| scale.is_valid()), "a column's scale is out of range")?;
        let mut splits = trees.iter().flat_map(|tree| &tree.splits);
        let known = splits.all(|split| (split.column as usize) < scales.len());
        require(known, "a split uses an unknown column")?;
        Ok(Self::new(scales, trees))
    }
}

impl TryFrom<StoredTree> for Tree {
    type Error = Damage;

    fn try_from(stored: StoredTree) -> Result<Self, Damage> {
        let StoredTree { columns, thresholds, left, right, values, weights } = stored;
        let count = columns.len();
        let matching = [thresholds.len(), left.len(), right.len()] == [count; 3]
            && [values.len(), weights.len()] == [count + 1; 2];
        require(matching, "a tree's arrays do not match in length")?;
        let in_range = thresholds.iter().all(|threshold| threshold.is_finite())
            && values.iter().all(|value| value.is_finite())
            && weights.iter().all(|&weight| weight.is_finite() && weight > 0.0);
        require(in_range, "a tree holds a number out of range")?;

        let split = |index: usize| Split {
            column: columns[index],
            threshold: thresholds[index],
            children: [left[index], right[index]],
        };
        let splits: Vec<_> = (0..count).map(split).collect();
        require(is_tree(&splits), "the nodes do not form a tree")?;
        Ok(Self { splits, values, weights })
    }
}

impl From<Tree> for StoredTree {
    fn from(Tree { splits, values, weights }: Tree) -> Self {
        Self {
            columns: splits.iter().map(|split| split.column).collect(),
            thresholds: splits.iter().map(|split| split.threshold).collect(),
            left: splits.iter().map(|split| split.children[0]).collect(),
            right: splits.iter().map(|split| split.children[1]).collect(),
            values,
            weights,
        }
    }
}

/// Whether every link leads onward, to a node that exists and has no other parent.
fn is_tree(splits: &[Split]) -> bool {
    let mut split_taken = vec![false; splits.len()];
    let mut leaf_taken = vec![false; splits.len() + 1];
    splits.iter().enumerate().all(|(parent, split)| {
        split.children.iter().all(|child| {
            let taken = match child.node() {
                Node::Split(index) => split_taken.get_mut(index).filter(|_| index > parent),
                Node::Leaf(index) => leaf_taken.get_mut(index),
            };
            taken.is_some_and(|taken| !std::mem::replace(taken, true))
        })
    })
}

fn require(sound: bool, damage: &'static str) -> Result<(), Damage> {
    if sound { Ok(()) } else { Err(Damage(damage)) }
}
