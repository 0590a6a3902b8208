//! Joining parts at their sites.

use std::sync::Arc;

use glam::DQuat;

use super::skeleton::{Node, Order, Role, Skeleton};
use super::{Identity, MOST_ATOMS, Misfit, Part, Polyhedron};
use crate::{Atom, Element};

/// The fragment label of the core's atoms, unless they have their own.
const CORE: &str = "core";

/// One part, and where it goes.
#[derive(Debug, Clone, Copy)]
pub struct Filling<'a> {
    /// Linked sites. A part with one attachment point is put on each of their points; one with more
    /// takes that many at a time.
    pub sites: &'a [String],
    /// From [`Part::into_substituent`].
    pub part: &'a Part,
    /// Whether the part is added to the core's metal if no point has those names.
    pub may_open: bool,
}

/// A core with its sites filled, before its coordinates are final.
#[derive(Debug, Clone)]
pub struct Assembly {
    skeleton: Skeleton,
    /// Whether the parts' own shapes, laid end to end, make a start.
    is_posed: bool,
    /// How many of the atoms are the core's. They come first.
    core_atoms: usize,
    /// The sum of the parts' charges, less those of the anions that ligands replace.
    pub charge: i32,
    /// How many copies of each filling it holds. That is 0 if nothing carries the site.
    pub copies: Vec<usize>,
    /// The arrangement that was chosen for a metal's ligands, if the core left it open.
    pub polyhedron: Option<Polyhedron>,
}

/// A finished structure.
#[derive(Debug, Clone, PartialEq)]
pub struct Built {
    /// The core's atoms in their order, and then those of each part.
    pub atoms: Vec<Atom>,
    /// Each atom's site, or `core`. Empty if nothing was attached.
    pub fragments: Vec<String>,
    /// The least ratio of a distance to the sum of the van der Waals radii, over the atoms that were
    /// placed and all that are more than three bonds from them.
    pub clearance: Option<f64>,
}

impl Assembly {
    /// Fills the sites of a [core](Part::into_core), and those that the parts bring along.
    pub fn new(
        core: &Part,
        fillings: &[Filling],
        asked: Option<Polyhedron>,
    ) -> Result<Self, Misfit> {
        let mut assembly = Self {
            skeleton: core.skeleton.clone(),
            is_posed: core.is_shaped,
            core_atoms: core.skeleton.with_role(Role::Atom).count(),
            charge: core.charge,
            copies: vec![0; fillings.len()],
            polyhedron: None,
        };
        if !fillings.is_empty() {
            let label = Arc::<str>::from(CORE);
            let bare = assembly.skeleton.nodes.iter_mut().filter(|node| node.label.is_empty());
            bare.for_each(|node| node.label = label.clone());
        }
        let mut waiting = Vec::from_iter(0..fillings.len());
        while let Some(&first) = waiting.first() {
            // A site is filled after all the parts that carry it are in.
            let is_ready = |&at: &usize| {
                let mut carried = waiting.iter().flat_map(|&other| fillings[other].part.sites());
                carried.all(|site| fillings[at].sites.iter().all(|own| own != site))
            };
            let next = waiting.iter().position(is_ready);
            let next = waiting
                .remove(next.ok_or_else(|| Misfit::Circular(fillings[first].sites.join(",")))?);
            assembly.copies[next] = assembly.fill(&fillings[next])?;
        }
        let skeleton = &mut assembly.skeleton;
        if let Some(point) = skeleton.with_role(Role::Point).next() {
            return Err(Misfit::Unfilled(skeleton[point].label.to_string()));
        }
        assembly.polyhedron = skeleton.arrange(asked)?.or(core.polyhedron);
        Ok(assembly)
    }

    /// What it is, whatever the order of its atoms.
    pub fn identity(&self) -> Identity {
        self.skeleton.identity()
    }

    /// Its real atoms' elements.
    pub fn elements(&self) -> Vec<Element> {
        self.skeleton.with_role(Role::Atom).map(|atom| self.skeleton[atom].element).collect()
    }

    /// Finds coordinates without clashes and with the stereochemistry of the parts.
    pub fn build(mut self, seed: u64) -> Result<Built, Misfit> {
        let clearance = self.skeleton.embed(seed, self.is_posed)?;
        let atoms = || self.skeleton.nodes.iter().filter(|node| node.role == Role::Atom);
        let labels = atoms().filter(|_| !self.copies.is_empty()).map(|node| node.label.to_string());
        Ok(Built {
            atoms: atoms()
                .map(|node| Atom { element: node.element, position: node.position })
                .collect(),
            fragments: labels.collect(),
            clearance,
        })
    }

    /// Returns how many copies went in.
    fn fill(&mut self, &Filling { sites, part, may_open }: &Filling) -> Result<usize, Misfit> {
        let (skeleton, taken) = (&self.skeleton, part.attachments().count());
        let named = |site: &String| {
            Vec::from_iter(
                skeleton.with_role(Role::Point).filter(|&it| *skeleton[it].label == **site),
            )
        };
        let mut points = Vec::from_iter(sites.iter().flat_map(named));
        if points.is_empty() && may_open {
            points = self.open(&sites[0], taken)?;
        }
        let skeleton = &self.skeleton;
        let is_on_metal = |&point: &usize| skeleton[skeleton.anchor(point)].is_metal();
        if part.binding.is_some() && !points.iter().all(is_on_metal) {
            return Err(Misfit::NotOnMetal(sites.join(",")));
        }
        if points.len() % taken != 0 {
            return Err(Misfit::Places { site: sites.join(","), points: points.len(), taken });
        }
        let size =
            skeleton.nodes.len() + points.len() / taken * (part.skeleton.nodes.len() - 2 * taken);
        if size > MOST_ATOMS {
            return Err(Misfit::TooLarge(size));
        }
        points.chunks(taken).for_each(|points| self.attach(part, points));
        let is_spent = Vec::from_iter(
            self.skeleton.nodes.iter().map(|it| it.role == Role::Point && it.links.is_empty()),
        );
        self.skeleton.retain(|node| !is_spent[node]);
        Ok(points.len() / taken)
    }

    /// Adds points to the core's one metal.
    fn open(&mut self, site: &str, count: usize) -> Result<Vec<usize>, Misfit> {
        let mut metals = self.skeleton.open_metals();
        metals.retain(|&metal| self.skeleton.name(metal).1 < self.core_atoms);
        let &[metal] = &metals[..] else { return Err(Misfit::WhichMetal(metals.len())) };
        self.is_posed = false;
        let add = |_| {
            let point = self
                .skeleton
                .add(Node { label: site.into(), ..Node::new(Element::C, Role::Point) });
            self.skeleton.connect(metal, point, Order::Single);
            point
        };
        Ok((0..count).map(add).collect())
    }

    /// Adds one copy of a part. The points on both sides are left without links.
    fn attach(&mut self, part: &Part, points: &[usize]) {
        let skeleton = &mut self.skeleton;
        let (start, label) = (skeleton.nodes.len(), skeleton[points[0]].label.clone());
        for mut node in part.skeleton.nodes.iter().cloned() {
            node.links.iter_mut().for_each(|link| link.to += start);
            if node.role != Role::Point {
                node.label = label.clone();
            }
            skeleton.add(node);
        }
        self.charge += part.charge;
        // A ligand brings its own pair of electrons, so what it replaces leaves with its pair too.
        if part.binding.is_some() {
            self.charge -= points.iter().map(|&point| skeleton[point].charge).sum::<i32>();
        }
        self.is_posed &= points.len() == 1;
        for (&point, own) in points.iter().zip(part.attachments().map(|own| own + start)) {
            let (anchor, first) = (skeleton.anchor(point), skeleton.anchor(own));
            skeleton.link_mut(anchor, point).to = first;
            skeleton.link_mut(first, own).to = anchor;
            skeleton[point].links.clear();
            skeleton[own].links.clear();
            if self.is_posed {
                let arm = |from: usize, to: usize| {
                    (skeleton[to].position - skeleton[from].position).normalize()
                };
                let (outwards, pivot) = (arm(anchor, point), skeleton[first].position);
                let turn = DQuat::from_rotation_arc(arm(own, first), outwards);
                let length =
                    skeleton.link(anchor, first).map_or(0.0, |link| skeleton.length(anchor, link));
                let place = skeleton[anchor].position + length * outwards;
                for node in &mut skeleton.nodes[start..] {
                    node.position = place + turn * (node.position - pivot);
                }
            }
        }
    }
}
