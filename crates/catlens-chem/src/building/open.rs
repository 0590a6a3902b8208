//! The stereochemistry that a SMILES leaves open.

use super::ideal::Shape;
use super::polyhedron::overlay;
use super::skeleton::{Hold, Link, Order, Role, Skeleton};
use super::topology::Tree;
use crate::graph::TRANS_RING;

/// A feature whose configuration nothing has set.
#[derive(Debug, Clone, Copy)]
pub(super) enum Open {
    Centre(usize),
    Bond(usize, usize, Hold),
    /// By its middle atom.
    Allene(usize),
    /// The face by which a ring or an alkene binds a metal, by its centroid.
    Face(usize),
}

impl Skeleton {
    pub fn open_features(&self) -> Vec<Open> {
        let (graph, tree) = (self.graph(), Tree::of(self));
        // Any two points may come to hold different groups.
        let own = |node: usize| match self[node].role {
            Role::Point => 200 + node as u64,
            _ => self[node].element.number() as u64,
        };
        let colours = graph.refine(self.all().map(own).collect());
        let is_open = |atom: usize| !self[atom].links.iter().any(Link::is_directed);
        let is_lopsided = |end: usize, other: usize| {
            let sides = Vec::from_iter(self[end].bonds_but(other).map(|link| colours[link.to]));
            self.shape(end) == Shape::Trigonal
                && (sides.len() == 1 || sides.first() != sides.last())
        };
        // The ring of an atom that has two different groups on it, as in 1,4-dimethylcyclohexane.
        let ring_of = |atom: usize| {
            let around = self[atom].bonds().map(|link| link.to);
            match around.partition::<Vec<_>, _>(|&other| tree.is_cyclic(atom, other)) {
                (inner, outer) if inner.len() != 2 || outer.len() != 2 => None,
                (_, outer) if colours[outer[0]] == colours[outer[1]] => None,
                (inner, _) => self.ring([inner[0], atom, inner[1]], 12),
            }
        };
        let is_centre = |atom: usize| {
            let has_partner =
                |ring: Vec<usize>| ring[1..].iter().any(|&other| ring_of(other).is_some());
            is_open(atom)
                && self.shape(atom) == Shape::Tetrahedral
                && self[atom].links.len() == self[atom].degree()
                && (graph.is_stereocentre(atom, &colours) || ring_of(atom).is_some_and(has_partner))
        };
        let at_node = |node: usize| match (self[node].role, self.allene(node)) {
            (Role::Centroid, _) if self[node].is_measured => None,
            (Role::Centroid, _) => self.has_two_faces(node, &colours).then_some(Open::Face(node)),
            (_, Some(ends)) if is_open(node) => {
                ends.iter().all(|&end| is_lopsided(end, node)).then_some(Open::Allene(node))
            }
            _ => is_centre(node).then_some(Open::Centre(node)),
        };
        let at_bond = |(a, &Link { to: b, order, .. }): (usize, &Link)| match order {
            _ if !(is_open(a) && is_open(b) && is_lopsided(a, b) && is_lopsided(b, a)) => None,
            Order::Double if self.can_be_trans(a, b) => Some(Open::Bond(a, b, Hold::Side)),
            Order::Single if self.is_hindered_axis(a, b) => Some(Open::Bond(a, b, Hold::Axis)),
            _ => None,
        };
        self.all().filter_map(at_node).chain(self.bonds().filter_map(at_bond)).collect()
    }

    /// Whether a double bond has two sides, and is in no small ring: not a chelate ring either, nor
    /// one that the part is yet to close.
    fn can_be_trans(&self, a: usize, b: usize) -> bool {
        let points = || self.with_role(Role::Point).filter(|&point| self[point].label.is_empty());
        let mut spans = points().flat_map(|from| {
            points().filter_map(move |to| self.path(from, to, TRANS_RING, |_| true))
        });
        let is_on_way = |node: usize| node != a && self[node].role == Role::Atom;
        let closes = |link: &Link| self.path(link.to, b, TRANS_RING - 2, is_on_way).is_some();
        [a, b].iter().all(|&end| !self[end].is(&["O"]))
            && !self[a].bonds_but(b).any(closes)
            && !spans.any(|path| path.contains(&a) && path.contains(&b))
    }

    /// Whether no mirror or turn exchanges the faces of a side-on ring, or of an open-chain alkene.
    fn has_two_faces(&self, centroid: usize, colours: &[u64]) -> bool {
        let members = Vec::from_iter(self[centroid].links[1..].iter().map(|link| link.to));
        let differ = |atom: usize, is_inside: bool| {
            let around = self[atom].bonds().filter(|link| members.contains(&link.to) == is_inside);
            matches!(around.collect::<Vec<_>>()[..], [a, b] if colours[a.to] != colours[b.to])
        };
        let is_mirrored = |&atom: &usize| {
            self[atom]
                .bonds()
                .any(|link| members.contains(&link.to) && colours[link.to] == colours[atom])
        };
        match members[..] {
            [a, b] => (differ(a, false) || differ(b, false)) && self.ring_size(a, b, 12).is_none(),
            _ => members.iter().all(|atom| differ(*atom, true) && !is_mirrored(atom)),
        }
    }

    /// Holds a centre, a bond or a face as the coordinates now have it.
    pub fn settle(&mut self, feature: Open) {
        match feature {
            Open::Centre(atom) => self.record_directions(atom),
            Open::Bond(a, b, hold) => {
                for (end, other) in [(a, b), (b, a)] {
                    self.record_directions(end);
                    self.link_mut(end, other).hold = hold;
                }
            }
            Open::Face(centroid) => {
                for at in 1..self[centroid].links.len() {
                    self.complete_directions(self[centroid].links[at].to);
                }
            }
            Open::Allene(_) => {}
        }
    }

    /// Takes the directions that an atom lacks from the coordinates, in the frame of those it has.
    fn complete_directions(&mut self, atom: usize) {
        let known = self[atom].links.clone();
        self.record_directions(atom);
        let both = self[atom].links.iter().zip(&known).filter(|(_, old)| old.is_directed());
        let turn = overlay(&Vec::from_iter(both.map(|(new, old)| (new.direction, old.direction))));
        for (link, old) in self[atom].links.iter_mut().zip(known) {
            link.direction = if old.is_directed() { old.direction } else { turn * link.direction };
        }
    }

    pub fn describe_feature(&self, feature: Open) -> String {
        match feature {
            Open::Centre(atom) => format!("the stereocentre {}", self.name(atom)),
            Open::Bond(a, b, Hold::Axis) => format!("the axis {}–{}", self.name(a), self.name(b)),
            Open::Bond(a, b, _) => format!("the double bond {}={}", self.name(a), self.name(b)),
            Open::Allene(atom) => format!("the allene at {}", self.name(atom)),
            Open::Face(centroid) => {
                format!("the face that binds at {}", self.name(self[centroid].links[1].to))
            }
        }
    }
}
