//! Keeping track of which rows are at which node.

use std::cell::Cell;

/// The rows 0, 1, …, parted again and again into groups.
pub(super) struct Groups {
    /// Room for all rows twice. A group's rows are adjacent, and its parts take the same places
    /// in the other half.
    rows: Vec<u32>,
}

/// Some of the rows in a [`Groups`].
#[derive(Clone, Copy)]
pub(super) struct Group {
    start: u32,
    size: u32,
}

impl Group {
    #[inline(always)]
    pub fn size(self) -> usize {
        self.size as usize
    }
}

impl Groups {
    pub fn new(rows: usize) -> Self {
        Self { rows: vec![0; 2 * rows] }
    }

    /// Starts over with one group of all rows.
    pub fn reset(&mut self) -> Group {
        let size = (self.rows.len() / 2) as u32;
        self.rows.iter_mut().zip(0..size).for_each(|(place, row)| *place = row);
        Group { start: 0, size }
    }

    /// The rows of `group`, ascending or descending. Valid until one of its parts is parted.
    #[inline(always)]
    pub fn rows(&self, group: Group) -> &[u32] {
        &self.rows[group.start as usize..group.start as usize + group.size()]
    }

    /// Parts `group` into its left and right rows, without branching on `goes_right`.
    #[inline(always)]
    pub fn part(&mut self, group: Group, goes_right: impl Fn(u32) -> bool) -> [Group; 2] {
        let (from, size, half) = (group.start as usize, group.size(), self.rows.len() / 2);
        let to = if from < half { from + half } else { from - half };
        let rows = Cell::from_mut(&mut self.rows[..]).as_slice_of_cells();
        let (source, parts) = (&rows[from..from + size], &rows[to..to + size]);

        // The parts fill from the two ends. Each row is written to both, and one keeps it.
        let mut left = 0;
        for (row, unread) in source.iter().map(Cell::get).zip((0..size).rev()) {
            parts[left].set(row);
            parts[left + unread].set(row);
            left += usize::from(!goes_right(row));
        }
        let (start, left) = (to as u32, left as u32);
        [Group { start, size: left }, Group { start: start + left, size: group.size - left }]
    }
}
