//! Making sites on a 3D core by taking atoms away.

use super::Misfit;
use super::skeleton::{Node, Order, Role, Skeleton};
use crate::{Element, Problem};

/// A hydrogen, group or ligand of a core that a site replaces. Atoms count from 0.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Cut {
    /// The site's name.
    pub site: String,
    /// The atom that stays. Without it, that is the metal, or else the neighbour with most behind it.
    pub kept: Option<usize>,
    /// The first atom that goes.
    pub replaced: usize,
}

impl Skeleton {
    /// Takes away what lies beyond the cuts, and leaves a point at each. A ligand leaves one for
    /// each of its donors, and the first of those records the charge that it had as an ion.
    pub fn cut(&mut self, cuts: &[Cut]) -> Result<(), Misfit> {
        let atoms = self.with_role(Role::Atom).count();
        let mut bonds = Vec::<(usize, usize, &str)>::new();
        for cut in cuts {
            if let Some(atom) =
                cut.kept.into_iter().chain([cut.replaced]).find(|&atom| atom >= atoms)
            {
                return Err(Problem::NoSuchAtom { number: atom + 1, atoms }.into());
            }
            for (kept, gone) in self.bonds_of(cut)? {
                match bonds.iter().find(|bond| (bond.0, bond.1) == (kept, gone)) {
                    Some(bond) if bond.2 != cut.site => {
                        return Err(Misfit::CutTwice(self.name(cut.replaced)));
                    }
                    Some(_) => {}
                    None => bonds.push((kept, gone, &cut.site)),
                }
            }
        }
        let mut is_gone = vec![false; self.nodes.len()];
        let mut charges = Vec::new();
        for &(kept, gone, _) in &bonds {
            let beyond =
                self.reach(&[gone], |from, to| bonds.iter().all(|it| (it.1, it.0) != (from, to)));
            if beyond[kept] {
                return Err(Misfit::InRing(self.name(gone)));
            }
            if let Some(&(holder, ..)) = bonds.iter().find(|bond| beyond[bond.0]) {
                return Err(Misfit::CutTwice(self.name(holder)));
            }
            let is_anion = self[kept].is_metal() && !is_gone[gone] && self.is_radical(&beyond);
            charges.push(-i32::from(is_anion));
            is_gone.iter_mut().zip(beyond).for_each(|(is_gone, is_beyond)| *is_gone |= is_beyond);
        }
        for ((kept, gone, site), charge) in bonds.into_iter().zip(charges) {
            let (position, label) = (self[gone].position, site.into());
            let point =
                self.add(Node { position, label, charge, ..Node::new(Element::C, Role::Point) });
            self.connect(kept, point, Order::Single);
        }
        self.retain(|node| is_gone.get(node) != Some(&true));
        Ok(())
    }

    /// Whether some nodes, taken to be neutral, have an odd number of electrons.
    fn is_radical(&self, is_among: &[bool]) -> bool {
        let electrons = |node: usize| match self[node].role {
            Role::Atom => self[node].element.number(),
            Role::Point => 1,
            Role::Centroid => 0,
        };
        self.all().filter(|&node| is_among[node]).map(electrons).sum::<usize>() % 2 == 1
    }

    /// The cuts that replace the atoms with a fragment label.
    pub fn cuts_around(&self, site: &str) -> Vec<Cut> {
        let is_inside = |atom: usize| self[atom].role == Role::Atom && *self[atom].label == *site;
        let from = |replaced: usize| {
            let others = self[replaced].links.iter().map(|link| self.partner(link));
            others
                .filter(move |&kept| !is_inside(kept) && self[kept].role == Role::Atom)
                .map(move |kept| Cut { site: site.into(), kept: Some(kept), replaced })
        };
        self.all().filter(|&atom| is_inside(atom)).flat_map(from).collect()
    }

    /// The links that a cut parts, each as the node that stays and the one that goes.
    fn bonds_of(&self, &Cut { kept, replaced, .. }: &Cut) -> Result<Vec<(usize, usize)>, Misfit> {
        let partners = || self[replaced].links.iter().map(|link| self.partner(link));
        let behind = |&other: &usize| {
            let is_reached = self.reach(&[other], |_, to| to != replaced);
            is_reached.into_iter().filter(|&is_so| is_so).count()
        };
        let kept = match kept {
            Some(kept) if partners().any(|other| other == kept) => kept,
            Some(kept) => return Err(Misfit::NotBonded(self.name(kept), self.name(replaced))),
            None => (partners().find(|&other| self[other].is_metal()))
                .or_else(|| partners().max_by_key(behind))
                .ok_or(Misfit::LoosePoint)?,
        };
        if !self[kept].is_metal() {
            return Ok(vec![(kept, replaced)]);
        }
        let is_ligand = self.reach(&[replaced], |_, to| to != kept);
        let donors = self[kept].links.iter().map(|link| link.to).filter(|&donor| is_ligand[donor]);
        let mut bonds = Vec::from_iter(donors.map(|donor| (kept, donor)));
        bonds.sort_by_key(|&(_, donor)| donor != replaced);
        Ok(bonds)
    }
}
