//! Stereochemistry, judged from coordinates.

use std::collections::{BTreeMap, BTreeSet};

use super::Graph;
use super::identity::sum;
use crate::geometry::{angle, dihedral, turn};
use crate::{Atom, Element};

/// A bond between two three-coordinate carbons is double below this length, in Å.
const DOUBLE_BOND: f64 = 1.39;
/// The smallest ring that can hold a trans double bond.
pub(crate) const TRANS_RING: usize = 8;

/// The features of a geometry that no change of conformation alters: stereocentres, planar chirality,
/// cis and trans across double bonds, rings and metals, and the axes of hindered biaryls.
///
/// Each kind of feature has the least and the most that its signs can add up to. They differ where
/// a geometry is between the two states.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Stereo(Box<[(u64, [i32; 2])]>);

impl Stereo {
    /// Reads the features of a geometry, whose graph has these [`colours`](Graph::colours).
    pub fn of(graph: &Graph, atoms: &[Atom], colours: &[u64]) -> Self {
        let site = Site { graph, atoms, colours };
        let centres = graph.atoms().filter_map(|atom| site.centre(atom));
        let rings = graph.atoms().flat_map(|atom| site.across_ring(atom));
        let metals = graph.atoms().flat_map(|atom| site.across_metal(atom));
        let bonds = graph.bonds().filter_map(|bond| site.along_bond(bond));
        let mut totals = BTreeMap::<u64, [i32; 2]>::new();
        for (kind, sign) in centres.chain(rings).chain(metals).chain(bonds) {
            let [least, most] = totals.entry(kind).or_default();
            *least += if sign == 0 { -1 } else { sign };
            *most += if sign == 0 { 1 } else { sign };
        }
        Self(totals.into_iter().collect())
    }

    /// Whether two geometries of one graph can be the same stereoisomer.
    pub fn agrees_with(&self, other: &Self) -> bool {
        self.0.iter().all(|(kind, [least, most])| {
            let found = other.0.binary_search_by_key(kind, |(kind, _)| *kind);
            found.map_or(true, |at| other.0[at].1[0] <= *most && *least <= other.0[at].1[1])
        })
    }
}

impl Graph {
    /// Whether an atom has four different neighbours, or three and a lone pair that does not invert.
    pub(crate) fn is_stereocentre(&self, atom: usize, colours: &[u64]) -> bool {
        let neighbours = self.neighbours(atom);
        let is_pyramid =
            neighbours.len() == 3 && ["P", "As", "S", "Se"].contains(&self.elements[atom].symbol());
        let is_unique = |(rank, &a): (usize, &usize)| {
            neighbours[..rank].iter().all(|&b| colours[a] != colours[b])
        };
        (is_pyramid || neighbours.len() == 4)
            && !self.is_metal(atom)
            && neighbours.iter().enumerate().all(is_unique)
    }
}

/// The kind of a feature, and its state: 1, −1, or 0 for neither.
type Feature = (u64, i32);

struct Site<'a> {
    graph: &'a Graph,
    atoms: &'a [Atom],
    colours: &'a [u64],
}

impl Site<'_> {
    fn centre(&self, atom: usize) -> Option<Feature> {
        self.graph.is_stereocentre(atom, self.colours).then(|| {
            // With the metal first, the other three of a Cp carbon, which lie flat, are never the ones used.
            let mut ranked = self.graph.neighbours(atom).to_vec();
            ranked.sort_by_key(|&other| (!self.graph.is_metal(other), self.colours[other]));
            (self.kind(0, &[atom]), self.turn(atom, [ranked[0], ranked[1], ranked[2]]))
        })
    }

    /// Cis or trans between ring atoms that are no stereocentres, as in 1,4-dimethylcyclohexane.
    fn across_ring(&self, atom: usize) -> Vec<Feature> {
        let ring = self.is_mirror_centre(atom).then(|| self.graph.ring(atom)).flatten();
        let Some(ring) = ring else { return Vec::new() };
        let side = |at: usize| {
            let (centre, size) = (ring[at], ring.len());
            let [before, after] = [at + size - 1, at + 1].map(|at| ring[at % size]);
            let (outer, inner) =
                self.two_others(centre, |other| other != before && other != after)?;
            // At a bridgehead, the numbering would decide which of the rings was found.
            let is_open = |other| self.graph.ring_along(centre, other).is_none();
            (self.is_mirror_centre(centre) && is_open(outer) && is_open(inner))
                .then(|| self.turn(centre, [before, after, outer]))
        };
        // The ring ends with the atom itself.
        let own = ring.len() - 1;
        let Some(own_side) = side(own) else { return Vec::new() };
        let feature = |at: usize| {
            let apart = (at + 1).min(own - at) as u64;
            Some((self.kind(1, &[atom, ring[at]]).wrapping_add(apart), own_side * side(at)?))
        };
        (0..own).filter_map(feature).collect()
    }

    /// Whether just two of an atom's four neighbours are alike, and it is no flat atom of a bound ring.
    fn is_mirror_centre(&self, atom: usize) -> bool {
        let (graph, neighbours) = (self.graph, self.graph.neighbours(atom));
        let kinds: BTreeSet<u64> = neighbours.iter().map(|&other| self.colours[other]).collect();
        (neighbours.len(), kinds.len()) == (4, 3)
            && neighbours.iter().filter(|&&other| graph.is_hydrogen(other)).count() < 2
            && !neighbours
                .iter()
                .any(|&other| graph.is_metal(other) && graph.is_haptic(other, atom))
    }

    /// Which donors of a square-planar or octahedral metal are trans.
    fn across_metal(&self, metal: usize) -> Vec<Feature> {
        let donors = self.graph.neighbours(metal);
        if !self.graph.is_metal(metal)
            || ![4, 6].contains(&donors.len())
            || donors.iter().any(|&donor| self.graph.is_haptic(metal, donor))
        {
            return Vec::new();
        }
        let pairs = donors
            .iter()
            .enumerate()
            .flat_map(|(rank, &a)| donors[..rank].iter().map(move |&b| (a, b)));
        let feature = |(a, b): (usize, usize)| {
            let degrees = angle([a, metal, b].map(|atom| self.atoms[atom].position));
            (self.kind(2, &[a, metal, b]), i32::from(degrees > 165.0) - i32::from(degrees < 105.0))
        };
        pairs.map(feature).collect()
    }

    /// E or Z of a double bond, or the twist of a biaryl with three or four ortho substituents.
    fn along_bond(&self, (a, b): (usize, usize)) -> Option<Feature> {
        let is_trigonal = |atom: usize| {
            self.graph.elements[atom] == Element::C && self.graph.neighbours(atom).len() == 3
        };
        if !is_trigonal(a) || !is_trigonal(b) {
            return None;
        }
        let (left, right) =
            (self.two_others(a, |other| other != b)?, self.two_others(b, |other| other != a)?);
        let degrees = dihedral([left.0, a, b, right.0].map(|atom| self.atoms[atom].position));
        let state = |value: f64| i32::from(value > 0.5) - i32::from(value < -0.5);
        if self.atoms[a].position.distance(self.atoms[b].position) < DOUBLE_BOND {
            let is_open = self.graph.ring_along(a, b).is_none_or(|ring| ring.len() >= TRANS_RING);
            return is_open.then(|| (self.kind(3, &[a, b]), state(degrees.to_radians().cos())));
        }
        let is_blocked = |&ortho: &usize| {
            self.graph.covalent(ortho).filter(|&other| !self.graph.is_hydrogen(other)).count() == 3
        };
        let is_aryl = |(ipso, ortho)| {
            self.graph
                .ring_along(ipso, ortho)
                .is_some_and(|ring| ring.len() == 6 && !(ring.contains(&a) && ring.contains(&b)))
        };
        let is_hindered =
            [left.0, left.1, right.0, right.1].iter().filter(|ortho| is_blocked(ortho)).count()
                >= 3;
        (is_hindered && is_aryl((a, left.0)) && is_aryl((b, right.0)))
            .then(|| (self.kind(4, &[a, b]), state(degrees.to_radians().sin())))
    }

    /// The two neighbours that pass, in a fixed order, if they differ.
    fn two_others(&self, atom: usize, passes: impl Fn(usize) -> bool) -> Option<(usize, usize)> {
        let mut others = self.graph.neighbours(atom).iter().copied().filter(|&other| passes(other));
        let (a, b) = (others.next()?, others.next()?);
        (self.colours[a] != self.colours[b])
            .then(|| if self.colours[a] > self.colours[b] { (a, b) } else { (b, a) })
    }

    fn turn(&self, centre: usize, around: [usize; 3]) -> i32 {
        turn(self.atoms[centre].position, around.map(|atom| self.atoms[atom].position))
    }

    fn kind(&self, family: u64, atoms: &[usize]) -> u64 {
        sum(atoms.iter().map(|&atom| self.colours[atom]).chain([family]))
    }
}
