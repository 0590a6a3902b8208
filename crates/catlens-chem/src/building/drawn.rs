//! From a SMILES to a skeleton.

use super::skeleton::{Hold, Link, Node, Order, Role, Skeleton};
use super::{Misfit, site_name};
use crate::smiles::Sketch;
use crate::{Element, Vector};

impl Skeleton {
    pub fn from_sketch(Sketch { atoms, bonds }: &Sketch) -> Result<Self, Misfit> {
        let mut skeleton = Self::default();
        for (index, atom) in atoms.iter().enumerate() {
            if atom.has_polyhedral_mark {
                return Err(Misfit::PolyhedralMark);
            }
            let mut node = match &atom.point {
                Some(label) => {
                    Node { label: site_name(label).into(), ..Node::new(Element::C, Role::Point) }
                }
                None => Node::new(atom.element, Role::Atom),
            };
            (node.charge, node.is_marked) = (atom.charge, atom.is_marked);
            for bond in atom.bonds.iter().map(|&bond| &bonds[bond]) {
                let order = match bond.order {
                    ..1.25 => Order::Single,
                    ..1.75 => Order::Aromatic,
                    ..2.5 => Order::Double,
                    _ => Order::Triple,
                };
                let link = Link::new(bond.ends[0] + bond.ends[1] - index, order);
                node.links.push(Link { is_dative: bond.is_dative, ..link });
            }
            // The first three of these have a positive triple product.
            let corners =
                [[1.0, 1.0, 1.0], [1.0, -1.0, -1.0], [-1.0, 1.0, -1.0], [-1.0, -1.0, 1.0]];
            for (link, corner) in node.links.iter_mut().zip(corners) {
                link.direction = atom.handedness * Vector::from(corner).normalize();
            }
            skeleton.add(node);
        }
        for bond in bonds {
            if let Some((neighbours, is_cis)) = bond.sides {
                skeleton.set_sides(bond.ends, neighbours, is_cis);
            }
        }
        skeleton.unflatten_large_rings();
        skeleton.level_oxyanions();
        skeleton.gather_side_on();
        Ok(skeleton)
    }

    fn set_sides(&mut self, [a, b]: [usize; 2], neighbours: [usize; 2], is_cis: bool) {
        let far_side = if is_cis { 1.0 } else { -1.0 };
        for (end, other, along, side) in [(a, b, 1.0, 1.0), (b, a, -1.0, far_side)] {
            for link in &mut self[end].links {
                let across = if neighbours.contains(&link.to) { side } else { -side };
                link.direction = Vector::new(-0.5 * along, 0.75f64.sqrt() * across, 0.0);
            }
            let link = self.link_mut(end, other);
            (link.direction, link.hold) = (along * Vector::X, Hold::Side);
        }
    }

    /// Counting electrons makes the seven-membered ring of a BINOL phosphite aromatic. It is twisted.
    fn unflatten_large_rings(&mut self) {
        let is_twisted = |&(a, b): &(usize, usize)| {
            let rings = self[a].bonds_but(b).filter_map(|link| self.ring([link.to, a, b], 9));
            let smallest = rings.min_by_key(Vec::len).unwrap_or_default();
            smallest.len() > 6 && smallest.iter().any(|&atom| !self[atom].is(&["C", "N"]))
        };
        let aromatic = self.bonds().filter(|(_, link)| link.order == Order::Aromatic);
        for (a, b) in Vec::from_iter(aromatic.map(|(a, link)| (a, link.to)).filter(is_twisted)) {
            self.link_mut(a, b).order = Order::Single;
            self.link_mut(b, a).order = Order::Single;
        }
    }

    /// Makes both bonds of a nitro group or a carboxylate short.
    fn level_oxyanions(&mut self) {
        for oxygen in self.all() {
            let node = &self[oxygen];
            if node.is(&["O"]) && node.charge < 0 && node.links.len() == 1 {
                let centre = self.anchor(oxygen);
                let is_oxo = |link: &Link| link.order == Order::Double && self[link.to].is(&["O"]);
                if self[centre].links.iter().any(is_oxo) {
                    self.link_mut(oxygen, centre).order = Order::Double;
                    self.link_mut(centre, oxygen).order = Order::Double;
                }
            }
        }
    }
}
