//! Components that have no column of names, but show in their descriptors.

use catlens_learn::{Groups, Matrix};

/// One descriptor for each set of two or more that split the rows into the same blocks, where no
/// label does: a component whose name was left out of the table.
///
/// There must be four blocks, and none with over a third of the rows: descriptors that are zero
/// in the same rows are not a component.
pub(crate) fn hidden_labels(descriptors: &Matrix, labels: Vec<Groups>) -> Vec<usize> {
    let (rows, twins) = (descriptors.rows(), Groups::of_identical_rows(descriptors));
    let blocks = |&column: &usize| {
        let values = descriptors.column(column);
        let is_component = |blocks: &Groups| {
            (4..=rows / 2).contains(&blocks.count())
                && blocks.members().iter().all(|block| 3 * block.len() <= rows)
                && *blocks != twins
                && labels.iter().all(|label| label.intraclass_correlation(values) < 0.95)
        };
        Some(Groups::of_values(values)).filter(is_component)
    };
    let columns: Vec<usize> = (0..descriptors.columns()).collect();
    let blocks: Vec<Option<Groups>> = columns.iter().map(blocks).collect();
    let alike = Groups::by(&blocks);
    let sets = alike.members().iter().filter(|set| set.len() >= 2 && blocks[set[0]].is_some());
    sets.map(|set| set[0]).take(4).collect()
}
