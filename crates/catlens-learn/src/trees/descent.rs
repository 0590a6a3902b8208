//! Sending a batch of rows down a tree, without branching on their values.

use super::groups::Groups;
use super::tree::{Link, Node, Split, Tree};

/// Fewer rows than this at a node are not worth a loop of their own.
const CROWD: usize = 24;

/// The working memory for one batch of rows, reused from tree to tree.
pub(super) struct Descent<'a> {
    /// Scaled values, column by column.
    columns: &'a [f32],
    groups: Groups,
    /// The rows that have left their crowd and not yet reached a leaf, and where they are.
    stragglers: Vec<(u32, Link)>,
    spare: Vec<(u32, Link)>,
    leaves: Vec<Link>,
}

impl<'a> Descent<'a> {
    pub fn new(columns: &'a [f32], rows: usize) -> Self {
        Self {
            columns,
            groups: Groups::new(rows),
            stragglers: Vec::with_capacity(rows),
            spare: Vec::with_capacity(rows),
            leaves: vec![Link::default(); rows],
        }
    }

    /// Adds each row's prediction to `sums`.
    pub fn add_predictions(&mut self, tree: &Tree, sums: &mut [f64]) {
        warm_cache(&tree.splits, sums.len());
        self.move_crowds(tree);
        while !self.stragglers.is_empty() {
            self.move_stragglers(tree);
        }
        for (sum, leaf) in sums.iter_mut().zip(&self.leaves) {
            *sum += tree.values[leaf.leaf_index()];
        }
    }

    /// Near the root many rows share a node, which parts them all in one tight loop.
    fn move_crowds(&mut self, tree: &Tree) {
        let rows = self.leaves.len();
        let mut pending = vec![(self.groups.reset(), tree.root())];
        while let Some((group, place)) = pending.pop() {
            let members = self.groups.rows(group);
            match place.node() {
                Node::Leaf(_) => members.iter().for_each(|&row| self.leaves[row as usize] = place),
                Node::Split(_) if members.len() < CROWD => {
                    self.stragglers.extend(members.iter().map(|&row| (row, place)));
                }
                Node::Split(index) => {
                    let Split { column, threshold, children } = tree.splits[index];
                    let values = &self.columns[column as usize * rows..][..rows];
                    let sides = self.groups.part(group, |row| values[row as usize] > threshold);
                    pending.extend(sides.into_iter().zip(children));
                }
            }
        }
    }

    /// Moves every straggler down one level, so that no step waits for the one before it.
    fn move_stragglers(&mut self, tree: &Tree) {
        let (splits, columns, leaves) = (&tree.splits[..], self.columns, &mut self.leaves[..]);
        self.spare.resize(self.stragglers.len(), Default::default());
        let remaining = &mut self.spare[..];
        let mut count = 0;
        for &(row, place) in &self.stragglers {
            let split = &splits[place.split_index()];
            let value = columns[split.column as usize * leaves.len() + row as usize];
            let child = split.children[usize::from(value > split.threshold)];
            leaves[row as usize] = child;
            remaining[count] = (row, child);
            count += usize::from(child.is_split());
        }
        self.spare.truncate(count);
        std::mem::swap(&mut self.stragglers, &mut self.spare);
    }
}

/// Reads `splits` in order if so many `rows` will visit most of them, because memory delivers
/// them several times faster that way than on demand.
fn warm_cache(splits: &[Split], rows: usize) {
    const SPLITS_PER_LINE: usize = 64 / size_of::<Split>();
    if splits.len() < 64 * rows {
        let lines = splits.iter().step_by(SPLITS_PER_LINE);
        std::hint::black_box(lines.fold(0, |bits, split| bits | split.column));
    }
}
