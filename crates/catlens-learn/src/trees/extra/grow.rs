//! Growing one tree.

use pulp::{Arch, Simd, WithSimd};

use super::draw::Lottery;
use super::search::{Cut, Search};
use super::training::Training;
use crate::trees::tree::{Link, Split, Tree};
use crate::{Context, Error, Random};

/// What all trees of a forest are grown from.
#[derive(Clone, Copy)]
pub(super) struct Plan<'a> {
    pub training: &'a Training,
    pub lottery: &'a Lottery,
    pub min_leaf: usize,
}

impl Plan<'_> {
    /// Grows the tree of `context`'s stream, which is the same on every `arch`.
    pub fn grow(self, arch: Arch, context: &Context) -> Result<Tree, Error> {
        if self.training.weights.is_some() {
            arch.dispatch(Growth::<true>::new(self, context))
        } else {
            arch.dispatch(Growth::<false>::new(self, context))
        }
    }
}

/// Nodes with fewer rows wait to be handled together with others of their size. The loops over
/// their rows then repeat exactly, and the processor predicts them.
const LARGE: usize = 16;

/// Small nodes wait for at most this many large ones, so that their rows are still in the cache.
const PATIENCE: usize = 64;

/// A node that is not yet a split or a leaf.
#[derive(Clone, Copy)]
struct Bud {
    /// Its rows are `rows[start..end]`.
    start: u32,
    end: u32,
    /// The split above it, and which child of that it is. The root has none.
    parent: u32,
    side: u32,
}

/// A tree under way.
struct Growth<'a, const WEIGHTED: bool> {
    plan: Plan<'a>,
    context: &'a Context<'a>,
    random: Random,
    /// All rows, with those of each node adjacent and ascending.
    rows: Vec<u32>,
    spare_rows: Vec<u32>,
    /// A stack of buds for each small size, and one for all large sizes.
    buds: [Vec<Bud>; LARGE + 1],
    tree: Tree,
}

impl<const WEIGHTED: bool> WithSimd for Growth<'_, WEIGHTED> {
    type Output = Result<Tree, Error>;

    #[inline(always)]
    fn with_simd<S: Simd>(mut self, simd: S) -> Self::Output {
        let mut search = Search::<S, WEIGHTED>::new(simd, self.plan.training, self.plan.min_leaf);
        self.push(Bud { start: 0, end: self.rows.len() as u32, parent: u32::MAX, side: 0 });
        loop {
            for size in (2..=LARGE).rev() {
                let quota = if size == LARGE { PATIENCE } else { usize::MAX };
                for _ in 0..quota {
                    let Some(bud) = self.buds[size].pop() else { break };
                    self.context.check()?;
                    if self.split(bud, &mut search).is_none() {
                        self.close(bud);
                    }
                }
            }
            while let Some(bud) = self.buds[1].pop() {
                let row = self.rows[bud.start as usize];
                let training = self.plan.training;
                self.add_leaf(bud, training.values[row as usize], training.weight(row));
            }
            if self.buds[LARGE].is_empty() {
                self.tree.splits.shrink_to_fit();
                self.tree.values.shrink_to_fit();
                self.tree.weights.shrink_to_fit();
                return Ok(self.tree);
            }
        }
    }
}

impl<'a, const WEIGHTED: bool> Growth<'a, WEIGHTED> {
    fn new(plan: Plan<'a>, context: &'a Context<'a>) -> Self {
        let count = plan.training.values.len();
        let leaves = (count / plan.min_leaf).max(1);
        Self {
            plan,
            context,
            random: context.random(),
            rows: (0..count as u32).collect(),
            spare_rows: vec![0; count],
            buds: std::array::from_fn(|_| Vec::with_capacity(PATIENCE)),
            tree: Tree {
                splits: Vec::with_capacity(leaves - 1),
                values: Vec::with_capacity(leaves),
                weights: Vec::with_capacity(leaves),
            },
        }
    }

    /// Turns `bud` into a split with two new buds, if it can be split.
    #[inline(always)]
    fn split<S: Simd>(&mut self, bud: Bud, search: &mut Search<S, WEIGHTED>) -> Option<()> {
        let Plan { lottery, min_leaf, .. } = self.plan;
        let rows = &self.rows[bud.start as usize..bud.end as usize];
        if rows.len() / 2 < min_leaf {
            return None;
        }
        let cut = search.best_cut(rows, &lottery.draw(&mut self.random))?;
        let middle = self.partition(bud, cut);
        if ((middle - bud.start).min(bud.end - middle) as usize) < min_leaf {
            return None;
        }

        let index = self.tree.splits.len();
        self.attach(bud, Link::split(index));
        let Cut { column, threshold } = cut;
        let children = Default::default();
        self.tree.splits.push(Split { column: column as u32, threshold, children });
        self.push(Bud { start: middle, end: bud.end, parent: index as u32, side: 1 });
        self.push(Bud { start: bud.start, end: middle, parent: index as u32, side: 0 });
        Some(())
    }

    /// Moves the rows that go left to the front, without branching. Returns where the rest begin.
    #[inline(always)]
    fn partition(&mut self, bud: Bud, cut: Cut) -> u32 {
        let training = self.plan.training;
        let column = &training.cells()[cut.column..];
        let rows = &mut self.rows[bud.start as usize..bud.end as usize];
        let mut left = 0;
        for index in 0..rows.len() {
            let row = rows[index];
            rows[left] = row;
            self.spare_rows[index - left] = row;
            left += usize::from(column[row as usize * training.width] <= cut.threshold);
        }
        let right = rows.len() - left;
        rows[left..].copy_from_slice(&self.spare_rows[..right]);
        bud.start + left as u32
    }

    /// Turns `bud` into a leaf that predicts the weighted mean of its rows.
    fn close(&mut self, bud: Bud) {
        let training = self.plan.training;
        let rows = &self.rows[bud.start as usize..bud.end as usize];
        // Summing differences keeps the mean of equal values exact.
        let first = training.values[rows[0] as usize];
        let (mut excess, mut weight) = (0.0, 0.0);
        for &row in rows {
            excess += training.weight(row) * (training.values[row as usize] - first);
            weight += training.weight(row);
        }
        self.add_leaf(bud, first + excess / weight, weight);
    }

    #[inline(always)]
    fn add_leaf(&mut self, bud: Bud, value: f64, weight: f64) {
        self.attach(bud, Link::leaf(self.tree.values.len()));
        self.tree.values.push(value);
        self.tree.weights.push(weight as f32);
    }

    #[inline(always)]
    fn attach(&mut self, bud: Bud, link: Link) {
        if let Some(parent) = self.tree.splits.get_mut(bud.parent as usize) {
            parent.children[bud.side as usize] = link;
        }
    }

    #[inline(always)]
    fn push(&mut self, bud: Bud) {
        self.buds[LARGE.min((bud.end - bud.start) as usize)].push(bud);
    }
}
