//! The links between a metal and its ligands, end-on or side-on.

use super::ideal::Shape;
use super::skeleton::{Link, Node, Order, Role, Skeleton};
use crate::geometry::centroid;
use crate::{Element, Vector};

/// The metal that a ligand is shaped for, before it meets its own.
const STAND_IN: &str = "Pd";

impl Skeleton {
    /// Gives each donor a point for the metal. Donors that are bonded to each other share one.
    /// Returns how they bind, such as `N,N` or `η5`.
    pub fn offer(&mut self, donors: &[usize]) -> String {
        let stand_in = Element::from_symbol(STAND_IN).expect("it is an element");
        let mut modes = Vec::new();
        for group in self.runs(donors) {
            let point = self.add(Node::new(stand_in, Role::Point));
            group.iter().for_each(|&donor| self[donor].is_marked = false);
            let &[donor] = &group[..] else {
                self.add_centroid(point, &group, true);
                modes.push(format!("η{}", group.len()));
                continue;
            };
            // The lone pair of a stereocentre, or of an imine, becomes the bond.
            let away = -self[donor].links.iter().map(|link| link.direction).sum::<Vector>();
            let is_bent = self[donor].degree() < 2 && self.shape(donor) != Shape::Linear;
            self.connect(donor, point, Order::Single);
            self.link_mut(donor, point).is_dative = true;
            if !is_bent && away.length() > 0.3 {
                self.link_mut(donor, point).direction = away.normalize();
            }
            modes.push(self[donor].element.to_string());
        }
        modes.join(",")
    }

    /// Replaces a metal's bonds to atoms that are bonded to each other by one to their centroid.
    pub fn gather_side_on(&mut self) {
        for metal in self.all() {
            let bound = self[metal].links.iter().map(|link| link.to);
            let bound = Vec::from_iter(
                bound.filter(|&atom| self[metal].is_metal() && !self[atom].is_metal()),
            );
            for group in self.runs(&bound).into_iter().filter(|group| group.len() > 1) {
                let is_dative =
                    group.iter().all(|&atom| self.link(atom, metal).is_some_and(|it| it.is_dative));
                self[metal].links.retain(|link| !group.contains(&link.to));
                group.iter().for_each(|&atom| self[atom].links.retain(|link| link.to != metal));
                self.add_centroid(metal, &group, is_dative);
            }
        }
    }

    fn add_centroid(&mut self, metal: usize, members: &[usize], is_dative: bool) {
        let position = centroid(members.iter().map(|&atom| self[atom].position));
        let middle = self.add(Node { position, ..Node::new(Element::C, Role::Centroid) });
        self.connect(middle, metal, Order::Single);
        self.link_mut(middle, metal).is_dative = is_dative;
        members.iter().for_each(|&atom| self.connect(middle, atom, Order::Contact));
    }

    /// Some atoms, sorted into the sets that their own bonds join. The single bond of a diene parts
    /// nothing, so its four carbons bind as one.
    fn runs(&self, atoms: &[usize]) -> Vec<Vec<usize>> {
        let mut runs = Vec::<Vec<usize>>::new();
        for &first in atoms {
            if !runs.iter().flatten().any(|&known| known == first) {
                let is_joined = self.reach(&[first], |_, to| atoms.contains(&to));
                runs.push(atoms.iter().copied().filter(|&atom| is_joined[atom]).collect());
            }
        }
        runs
    }

    /// The metals that a ligand can be added to: all but those of sandwiches, if there are others.
    pub fn open_metals(&self) -> Vec<usize> {
        let metals =
            Vec::from_iter(self.with_role(Role::Atom).filter(|&atom| self[atom].is_metal()));
        let is_sandwich = |metal: usize| {
            let is_ring = |link: &Link| self[link.to].role == Role::Centroid;
            self[metal].degree() == 2 && self[metal].bonds().all(is_ring)
        };
        metals.iter().copied().filter(|&metal| metals.len() == 1 || !is_sandwich(metal)).collect()
    }
}
