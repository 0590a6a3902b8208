//! Where the ligands of a metal go, when no geometry says.

use glam::{DMat3, DQuat};
use serde::{Deserialize, Serialize};

use super::Misfit;
use super::donors::LONGEST_CHELATE;
use super::ideal::Shape;
use super::skeleton::{Link, Role, Skeleton};
use crate::Vector;

/// The most atoms of a chelate, donors included, that cannot reach across a metal.
const LONGEST_BENT: usize = 7;

/// The arrangement of the ligands around a metal.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[expect(missing_docs, reason = "the names say it")]
pub enum Polyhedron {
    Linear,
    Trigonal,
    Tetrahedral,
    SquarePlanar,
    TrigonalBipyramidal,
    SquarePyramidal,
    Octahedral,
}

impl Polyhedron {
    fn vertices(self) -> Vec<Vector> {
        let (x, y, z) = (Vector::X, Vector::Y, Vector::Z);
        let (left, right) = (0.75f64.sqrt() * y - 0.5 * x, -(0.75f64.sqrt()) * y - 0.5 * x);
        match self {
            Self::Linear => vec![x, -x],
            Self::Trigonal => vec![x, left, right],
            Self::Tetrahedral => {
                [x + y + z, x - y - z, y - x - z, z - x - y].map(Vector::normalize).into()
            }
            Self::SquarePlanar => vec![x, y, -x, -y],
            Self::TrigonalBipyramidal => vec![z, x, left, right, -z],
            Self::SquarePyramidal => vec![x, y, -x, -y, z],
            Self::Octahedral => vec![x, y, -x, z, -y, -z],
        }
    }
}

impl Skeleton {
    /// Gives a direction to each link of a metal or hypervalent atom that lacks one. Returns the
    /// polyhedron that was chosen for the first metal.
    ///
    /// What is `asked` applies to all metals but those of sandwiches.
    pub fn arrange(&mut self, asked: Option<Polyhedron>) -> Result<Option<Polyhedron>, Misfit> {
        let mut chosen = None;
        for centre in self.all() {
            let node = &self[centre];
            let count = node.links.len();
            if count < 2
                || self.shape(centre) != Shape::Polyhedral
                || node.links.iter().all(|link| link.is_directed())
            {
                continue;
            }
            let is_sandwich = node.links.iter().all(|link| self[link.to].role == Role::Centroid);
            let polyhedron = match asked.filter(|_| node.is_metal() && !is_sandwich) {
                Some(asked) if asked.vertices().len() == count => asked,
                Some(_) => return Err(Misfit::WrongPolyhedron(self.name(centre), count)),
                None => self.usual(centre).ok_or(Misfit::Overcrowded(self.name(centre), count))?,
            };
            let is_full = polyhedron.vertices().len() == count;
            chosen = chosen.or((node.is_metal() && is_full).then_some(polyhedron));
            let directions = self.best_seating(centre, polyhedron).1;
            for (link, direction) in self[centre].links.iter_mut().zip(directions) {
                link.direction = if link.is_directed() { link.direction } else { direction };
            }
        }
        Ok(chosen)
    }

    /// That which three known ligands imply, or else the metal's commonest. A lone chelate takes two
    /// corners of a square.
    fn usual(&self, centre: usize) -> Option<Polyhedron> {
        let node = &self[centre];
        let has_ring = node.links.iter().any(|link| self[link.to].links.len() > 5);
        let better = |pair: [Polyhedron; 2]| {
            let [first, second] = pair.map(|polyhedron| self.best_seating(centre, polyhedron).0);
            pair[usize::from(second < first)]
        };
        let known = node.links.iter().filter(|link| link.is_directed()).count();
        // A ligand with three donors or more has a shape of its own, as salen does.
        let is_wrapped = node.links.iter().any(|link| {
            let is_reached = self.reach(&[link.to], |_, to| to != centre);
            node.links.iter().filter(|other| is_reached[other.to]).count() >= 3
        });
        let is_chelate = || {
            let [a, b] = [0, 1].map(|at| node.links[at].to);
            // The linear coinage metals are spanned by a long chelate.
            let longest = if node.is(&["Cu", "Ag", "Au"]) { LONGEST_BENT } else { LONGEST_CHELATE };
            self.path(a, b, longest, |node| node != centre).is_some()
        };
        let is_d8 = node.is(&["Ni", "Pd", "Pt", "Rh", "Ir", "Au"]) && !self.is_d10(centre);
        Some(match node.links.len() {
            4 if known == 3 => better([Polyhedron::Tetrahedral, Polyhedron::SquarePlanar]),
            5 if known >= 3 || is_wrapped => {
                better([Polyhedron::TrigonalBipyramidal, Polyhedron::SquarePyramidal])
            }
            2 if is_chelate() => Polyhedron::SquarePlanar,
            2 => Polyhedron::Linear,
            3 => Polyhedron::Trigonal,
            4 if is_d8 && !has_ring => Polyhedron::SquarePlanar,
            4 if is_wrapped => better([Polyhedron::Tetrahedral, Polyhedron::SquarePlanar]),
            4 => Polyhedron::Tetrahedral,
            5 => Polyhedron::TrigonalBipyramidal,
            6 => Polyhedron::Octahedral,
            _ => return None,
        })
    }

    /// Whether it is Ni(0), Pd(0) or Pt(0): drawn without a charge, and with only neutral donors.
    fn is_d10(&self, metal: usize) -> bool {
        let node = &self[metal];
        let is_dative = |link: &Link| self.link(link.to, metal).is_some_and(|it| it.is_dative);
        node.is(&["Ni", "Pd", "Pt"])
            && !node.is_measured
            && node.links.iter().all(is_dative)
            && node.charge == 0
            && self.nodes.iter().map(|node| node.charge).sum::<i32>() == 0
    }

    /// The vertex of each link that best suits the known directions and the chelate rings, after
    /// a measure of how badly it does.
    fn best_seating(&self, centre: usize, polyhedron: Polyhedron) -> (f64, Vec<Vector>) {
        let links = &self[centre].links;
        let pairs = (0..links.len()).flat_map(|j| (0..j).map(move |i| (i, j)));
        // The cosine that a pair of donors wants, and how much: a pincer's ends are trans.
        let wish = |(i, j): (usize, usize)| {
            let path = self.path(links[i].to, links[j].to, 12, |node| node != centre)?;
            let is_flat_donor = |&node: &usize| {
                self.link(centre, node).is_some() && self.shape(node) == Shape::Trigonal
            };
            let is_pincer = path[1..path.len() - 1].iter().any(is_flat_donor);
            Some((i, j, -f64::from(is_pincer), 1.0 / path.len() as f64))
        };
        let wishes: Vec<_> = pairs.filter_map(wish).collect();
        let known = Vec::from_iter((0..links.len()).filter(|&at| links[at].is_directed()));
        let mut best = (f64::INFINITY, Vec::new());
        permute(&mut polyhedron.vertices(), 0, &mut |seats| {
            let turn =
                overlay(&Vec::from_iter(known.iter().map(|&at| (seats[at], links[at].direction))));
            let misses =
                known.iter().map(|&at| (turn * seats[at]).distance_squared(links[at].direction));
            let bites = (wishes.iter())
                .map(|&(i, j, cosine, weight)| weight * (seats[i].dot(seats[j]) - cosine).powi(2));
            let cost = 10.0 * misses.sum::<f64>() + bites.sum::<f64>();
            if cost < best.0 - 1e-6 {
                best = (cost, seats.iter().map(|&seat| turn * seat).collect());
            }
        });
        best
    }
}

/// The rotation that lays the first direction of each pair on the second, judged by two pairs.
pub(super) fn overlay(pairs: &[(Vector, Vector)]) -> DMat3 {
    let Some(&(from, to)) = pairs.first() else { return DMat3::IDENTITY };
    let frame = |a: Vector, b: Vector| {
        let (x, z) = ((a + b).normalize(), a.cross(b).normalize());
        DMat3::from_cols(x, z.cross(x), z)
    };
    match pairs.iter().find(|(a, b)| from.cross(*a).length().min(to.cross(*b).length()) > 0.3) {
        Some(&(a, b)) => frame(to, b) * frame(from, a).transpose(),
        None => DMat3::from_quat(DQuat::from_rotation_arc(from, to)),
    }
}

/// Visits every order of the items from `start` on, the present one first.
fn permute(items: &mut [Vector], start: usize, visit: &mut impl FnMut(&[Vector])) {
    if start == items.len() {
        visit(items);
    }
    for next in start..items.len() {
        items.swap(start, next);
        permute(items, start + 1, visit);
        items.swap(start, next);
    }
}
