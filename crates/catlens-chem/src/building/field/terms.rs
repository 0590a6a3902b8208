//! The terms that hold lengths, angles and handedness.

use super::{Balance, Contacts, Field, Spring, Tether, Volume};
use crate::building::ideal::Shape;
use crate::building::identity::CLEAR;
use crate::building::skeleton::{Link, Order, Role, Skeleton};
use crate::building::topology::Tree;
use crate::longest_bond;

/// A stiffness in kcal/mol/Å², and the slack that a sound structure may use in Å.
type Strength = (f64, f64);

const BOND: Strength = (200.0, 0.15);
const METAL_BOND: Strength = (100.0, 0.25);
const ANGLE: Strength = (45.0, 0.4);
/// Of an angle with a metal at one end.
const DONOR_ANGLE: Strength = (15.0, 0.7);
const METAL_ANGLE: Strength = (5.0, 1.0);
const SITE: Strength = (30.0, 0.6);
const METAL_SITE: Strength = (8.0, 1.0);
const PULL: Strength = (10.0, f64::INFINITY);
/// The largest triple product of a flat atom's unit arms, which bends a bond 25° out of the plane.
const BUCKLE: f64 = 0.37;
/// A marked donor is drawn to so much beyond a bond, in Å. Whether it binds is for an optimisation
/// to say.
const REACH: f64 = 0.15;

impl Field {
    pub fn of(skeleton: &Skeleton, tree: &Tree) -> Self {
        let is_fixed = skeleton.nodes.iter().map(|node| node.is_fixed).collect();
        let mut field = Self { is_fixed, contacts: Contacts::of(skeleton), ..Self::default() };
        let metal = skeleton.open_metals().first().copied();
        for node in skeleton.all() {
            let moves = |link: &Link| !skeleton[link.to].is_fixed;
            match skeleton[node].role {
                _ if skeleton[node].is_fixed => {
                    skeleton[node]
                        .bonds()
                        .filter(|it| moves(it))
                        .for_each(|it| field.add_site(skeleton, node, it));
                }
                Role::Centroid => field.add_centroid(skeleton, node),
                _ => field.add_centre(skeleton, tree, node),
            }
            if let Some(metal) = metal.filter(|&metal| {
                skeleton[node].is_marked && skeleton.path(node, metal, 3, |_| true).is_none()
            }) {
                let length = longest_bond(skeleton[node].element, skeleton[metal].element) + REACH;
                field.pulls.push(spring([node, metal], length, PULL));
                field.contacts.allow(node, metal);
            }
        }
        for (a, link) in skeleton.bonds() {
            if !skeleton[a].is_fixed || !skeleton[link.to].is_fixed {
                let is_metal = skeleton[a].is_metal() || skeleton[link.to].is_metal();
                let strength = if is_metal { METAL_BOND } else { BOND };
                field.springs.push(spring([a, link.to], skeleton.length(a, link), strength));
                field.add_torsions(skeleton, tree, a, link);
            }
        }
        field.add_chairs(skeleton, tree);
        field
    }

    fn add_site(&mut self, skeleton: &Skeleton, anchor: usize, link: &Link) {
        let place = skeleton[anchor].position + skeleton.length(anchor, link) * link.direction;
        let (stiffness, slack) = if skeleton[anchor].is_metal() { METAL_SITE } else { SITE };
        if link.is_directed() {
            self.tethers.push(Tether { atom: link.to, place: place.extend(0.0), stiffness, slack });
        }
    }

    fn add_centroid(&mut self, skeleton: &Skeleton, centroid: usize) {
        let (metal, members) = (skeleton.anchor(centroid), &skeleton[centroid].links[1..]);
        let shares = members.iter().map(|link| (link.to, -1.0 / members.len() as f64));
        self.balances
            .push(Balance { weights: shares.chain([(centroid, 1.0)]).collect(), stiffness: 100.0 });
        for member in members.iter().map(|link| link.to) {
            let Some(inwards) = skeleton.link(member, centroid) else { continue };
            let slant = skeleton.length(member, inwards);
            self.springs.push(spring([member, metal], slant, (40.0, 0.3)));
            // The substituents lean away from the metal.
            let degrees = if members.len() > 4 { 122.0 } else { 112.0 };
            let is_given = skeleton[member].is_measured && inwards.is_directed();
            let outer =
                skeleton[member].bonds().filter(|it| members.iter().all(|own| own.to != it.to));
            for link in outer.filter(|_| !is_given) {
                let length = across(slant, skeleton.length(member, link), degrees);
                self.springs.push(spring([link.to, metal], length, METAL_ANGLE));
            }
        }
    }

    fn add_centre(&mut self, skeleton: &Skeleton, tree: &Tree, centre: usize) {
        let node = &skeleton[centre];
        if node.links.len() < 2 {
            return;
        }
        let arms = Vec::from_iter(
            node.links.iter().map(|it| (skeleton.partner(it), skeleton.length(centre, it))),
        );
        for (pair, degrees) in skeleton.angles(centre, tree) {
            let [(a, to_a), (b, to_b)] = pair.map(|at| arms[at]);
            let strength = match () {
                () if node.is_metal() => METAL_ANGLE,
                () if skeleton[a].is_metal() || skeleton[b].is_metal() => DONOR_ANGLE,
                () => ANGLE,
            };
            if degrees > 175.0 {
                let weights =
                    vec![(a, 1.0 / to_a), (b, 1.0 / to_b), (centre, -1.0 / to_a - 1.0 / to_b)];
                self.balances.push(Balance { weights, stiffness: 30.0 });
            }
            if skeleton.link(a, b).is_none() {
                self.springs.push(spring([a, b], across(to_a, to_b, degrees), strength));
            }
        }
        self.add_allene(skeleton, centre);
        if skeleton.is_handed(centre) {
            let triples = (0..arms.len())
                .flat_map(|k| (0..k).flat_map(move |j| (0..j).map(move |i| [i, j, k])));
            for triple in triples {
                let [u, v, w] = triple.map(|at| node.links[at].direction);
                let (volume, scale) =
                    (u.dot(v.cross(w)), triple.map(|at| arms[at].1).iter().product::<f64>());
                let [a, b, c] = triple.map(|at| arms[at].0);
                if volume.abs() > CLEAR {
                    self.volumes.push(Volume::signed([centre, a, b, c], volume, scale));
                }
            }
        }
        if let (Shape::Trigonal, [a, b, c]) =
            (skeleton.shape(centre), &Vec::from_iter(node.bonds())[..])
        {
            let scale: f64 = [a, b, c].map(|link| skeleton.length(centre, link)).iter().product();
            let measured = a.direction.dot(b.direction.cross(c.direction)) * scale;
            let is_stiff = node.highest_order() > Order::Single
                && [a, b, c].iter().all(|it| !skeleton[it.to].is_metal());
            self.volumes.push(Volume {
                atoms: [centre, a.to, b.to, c.to],
                range: [if node.is_measured { measured } else { 0.0 }; 2],
                stiffness: if is_stiff { 25.0 } else { 12.0 } / (scale * scale),
                slack: if is_stiff { BUCKLE * scale } else { f64::INFINITY },
            });
        }
    }
}

impl Volume {
    /// Keeps the sign of a `volume` of unit arms, whose real lengths multiply to `scale`.
    pub(super) fn signed(atoms: [usize; 4], volume: f64, scale: f64) -> Self {
        let least = CLEAR * (2.0 * volume).clamp(-1.0, 1.0) * scale;
        let range = if volume > 0.0 { [least, f64::INFINITY] } else { [f64::NEG_INFINITY, least] };
        Self { atoms, range, stiffness: 200.0 / (scale * scale), slack: least.abs() * 2.0 / 3.0 }
    }
}

pub(super) fn spring(ends: [usize; 2], length: f64, (stiffness, slack): Strength) -> Spring {
    Spring { ends, length, stiffness, slack }
}

/// The third side of a triangle.
fn across(a: f64, b: f64, degrees: f64) -> f64 {
    (a * a + b * b - 2.0 * a * b * degrees.to_radians().cos()).sqrt()
}
