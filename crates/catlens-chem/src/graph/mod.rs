//! Which atoms are bonded, and the pieces that can be cut from them. Bonds have no order.

mod bonds;
mod changes;
mod fragments;
mod identity;
mod pieces;
mod stereo;

pub use bonds::longest_bond;
pub use changes::{Contact, changed_bond, new_contacts};
pub use identity::Formula;
pub(crate) use identity::{mix, sum};
pub use stereo::Stereo;
pub(crate) use stereo::TRANS_RING;

use crate::{AtomName, Element};

/// The atoms of a molecule and their bonds.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Graph {
    elements: Vec<Element>,
    /// In rising order.
    neighbours: Vec<Vec<usize>>,
}

impl Graph {
    /// The graph with these bonds, each given once.
    pub fn new(elements: Vec<Element>, bonds: impl IntoIterator<Item = (usize, usize)>) -> Self {
        let mut neighbours = vec![Vec::new(); elements.len()];
        for (a, b) in bonds {
            neighbours[a].push(b);
            neighbours[b].push(a);
        }
        neighbours.iter_mut().for_each(|list| list.sort_unstable());
        Self { elements, neighbours }
    }

    /// Each atom's element.
    pub fn elements(&self) -> &[Element] {
        &self.elements
    }

    /// The indices of all atoms.
    pub fn atoms(&self) -> std::ops::Range<usize> {
        0..self.elements.len()
    }

    /// The atoms bonded to one, in rising order.
    pub fn neighbours(&self, atom: usize) -> &[usize] {
        &self.neighbours[atom]
    }

    /// Each bond once, the lower index first.
    pub fn bonds(&self) -> impl Iterator<Item = (usize, usize)> {
        let from = |a| self.neighbours(a).iter().filter(move |&&b| a < b).map(move |&b| (a, b));
        self.atoms().flat_map(from)
    }

    /// Whether two atoms are bonded.
    pub fn are_bonded(&self, a: usize, b: usize) -> bool {
        self.neighbours[a].contains(&b)
    }

    /// An atom as messages name it.
    pub fn name(&self, atom: usize) -> AtomName {
        AtomName(self.elements[atom], atom)
    }

    /// Whether an atom is a metal.
    pub fn is_metal(&self, atom: usize) -> bool {
        self.elements[atom].is_metal()
    }

    /// Whether an atom is hydrogen.
    pub fn is_hydrogen(&self, atom: usize) -> bool {
        self.elements[atom] == Element::H
    }

    /// The neighbours that are not metals.
    pub fn covalent(&self, atom: usize) -> impl Iterator<Item = usize> {
        self.neighbours(atom).iter().copied().filter(|&other| !self.is_metal(other))
    }

    /// Whether `donor` binds `metal` side-on, together with a neighbour, as in alkenes and Cp rings.
    pub(crate) fn is_haptic(&self, metal: usize, donor: usize) -> bool {
        self.covalent(donor).any(|other| self.are_bonded(metal, other))
    }
}
