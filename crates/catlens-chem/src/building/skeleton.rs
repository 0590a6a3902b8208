//! A molecule under construction: its bonds, and what is known of its shape.
//!
//! Stereochemistry is held as the directions of an atom's links. Joining two parts only points a
//! link at another atom, so no parity is ever rewritten.

use std::sync::Arc;

use crate::{AtomName, Element, Graph, Vector};

#[derive(Debug, Clone, Default)]
pub(super) struct Skeleton {
    pub nodes: Vec<Node>,
}

#[derive(Debug, Clone)]
pub(super) struct Node {
    /// For a point, the element that stands in for what will be there.
    pub element: Element,
    pub role: Role,
    /// An atom's fragment, or a point's site. It is empty on the points by which a part attaches.
    pub label: Arc<str>,
    /// An atom's formal charge, or for a point that of the ligand which was cut off there.
    pub charge: i32,
    pub links: Vec<Link>,
    pub position: Vector,
    /// Whether its links come from a geometry rather than a drawing.
    pub is_measured: bool,
    pub is_fixed: bool,
    /// Whether the user marked it as a donor.
    pub is_marked: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    Atom,
    /// The middle of atoms that bind a metal side-on. Its first link is to the metal.
    Centroid,
    /// Where another part attaches. It has one link.
    Point,
}

/// One end of a bond.
#[derive(Debug, Clone, Copy)]
pub(super) struct Link {
    pub to: usize,
    pub order: Order,
    /// A unit vector in the frame of the atom's own part; zero if any direction will do.
    /// From a side-on atom to its centroid, this and the length are those to the metal.
    pub direction: Vector,
    /// As measured.
    pub length: Option<f64>,
    pub hold: Hold,
    /// Whether a donor, or a centroid, gives both electrons of this bond to a metal.
    pub is_dative: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Order {
    /// A long bond of a transition state, or a centroid's link to one of its atoms.
    Contact,
    Single,
    Aromatic,
    Double,
    Triple,
}

/// What the directions at both ends of a bond say about the torsion around it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Hold {
    Free,
    /// Cis or trans.
    Side,
    /// The sense of the twist of a hindered biaryl, or about a long bond.
    Axis,
    /// The pucker of a ring, which is no part of a molecule's identity.
    Pucker,
}

impl Node {
    pub fn new(element: Element, role: Role) -> Self {
        Self {
            element,
            role,
            label: Arc::default(),
            charge: 0,
            links: Vec::new(),
            position: Vector::ZERO,
            is_measured: false,
            is_fixed: false,
            is_marked: false,
        }
    }

    /// Its links other than contacts.
    pub fn bonds(&self) -> impl Iterator<Item = &Link> + Clone {
        self.links.iter().filter(|link| link.order != Order::Contact)
    }

    /// The bonds other than that to one atom.
    pub fn bonds_but(&self, other: usize) -> impl Iterator<Item = &Link> + Clone {
        self.bonds().filter(move |link| link.to != other)
    }

    pub fn degree(&self) -> usize {
        self.bonds().count()
    }

    pub fn highest_order(&self) -> Order {
        self.links.iter().map(|link| link.order).max().unwrap_or(Order::Single)
    }

    pub fn is_metal(&self) -> bool {
        self.element.is_metal()
    }

    pub fn is(&self, symbols: &[&str]) -> bool {
        self.role == Role::Atom && symbols.contains(&self.element.symbol())
    }

    /// Whether it is beyond neon, and so has long bonds and narrow angles.
    pub fn is_heavy(&self) -> bool {
        self.element.number() > 10
    }
}

impl Link {
    pub fn new(to: usize, order: Order) -> Self {
        Self {
            to,
            order,
            direction: Vector::ZERO,
            length: None,
            hold: Hold::Free,
            is_dative: false,
        }
    }

    pub fn is_directed(&self) -> bool {
        self.direction != Vector::ZERO
    }
}

impl std::ops::Index<usize> for Skeleton {
    type Output = Node;

    fn index(&self, node: usize) -> &Node {
        &self.nodes[node]
    }
}

impl std::ops::IndexMut<usize> for Skeleton {
    fn index_mut(&mut self, node: usize) -> &mut Node {
        &mut self.nodes[node]
    }
}

impl Skeleton {
    pub fn all(&self) -> std::ops::Range<usize> {
        0..self.nodes.len()
    }

    pub fn with_role(&self, role: Role) -> impl Iterator<Item = usize> {
        self.all().filter(move |&node| self[node].role == role)
    }

    pub fn add(&mut self, node: Node) -> usize {
        self.nodes.push(node);
        self.nodes.len() - 1
    }

    pub fn connect(&mut self, a: usize, b: usize, order: Order) {
        self[a].links.push(Link::new(b, order));
        self[b].links.push(Link::new(a, order));
    }

    pub fn link(&self, from: usize, to: usize) -> Option<&Link> {
        self[from].links.iter().find(|link| link.to == to)
    }

    pub fn link_mut(&mut self, from: usize, to: usize) -> &mut Link {
        self[from].links.iter_mut().find(|link| link.to == to).expect("the two are linked")
    }

    /// The atom that a point, or a centroid, hangs on.
    pub fn anchor(&self, node: usize) -> usize {
        self[node].links[0].to
    }

    /// The atom whose direction a link gives: the metal, for a link from a side-on atom.
    pub fn partner(&self, link: &Link) -> usize {
        let is_side_on = link.order == Order::Contact && self[link.to].role == Role::Centroid;
        if is_side_on { self.anchor(link.to) } else { link.to }
    }

    /// Each bond once, as its lower end and the link from there.
    pub fn bonds(&self) -> impl Iterator<Item = (usize, &Link)> {
        let from =
            |a: usize| self[a].bonds().filter(move |link| a < link.to).map(move |it| (a, it));
        self.all().flat_map(from)
    }

    /// Takes the directions of an atom's links from where the atoms are now.
    pub fn record_directions(&mut self, node: usize) {
        for at in 0..self[node].links.len() {
            let arm = self[self.partner(&self[node].links[at])].position - self[node].position;
            self[node].links[at].direction = arm.normalize_or_zero();
        }
    }

    /// Removes the nodes that fail, and all links to them.
    pub fn retain(&mut self, stays: impl Fn(usize) -> bool) {
        let mut count = 0..;
        let places = Vec::from_iter(self.all().map(|node| stays(node).then(|| count.next())?));
        let mut old = places.iter();
        self.nodes.retain(|_| old.next().is_some_and(Option::is_some));
        for node in &mut self.nodes {
            node.links.retain_mut(|link| places[link.to].map(|place| link.to = place).is_some());
        }
    }

    /// The graph of all nodes and links.
    pub fn graph(&self) -> Graph {
        let from = |a: usize| self[a].links.iter().map(move |link| (a, link.to));
        let links = self.all().flat_map(from).filter(|(a, b)| a < b);
        Graph::new(self.nodes.iter().map(|node| node.element).collect(), links)
    }

    /// An atom by its number among the real ones.
    pub fn name(&self, node: usize) -> AtomName {
        let number = self.with_role(Role::Atom).take_while(|&atom| atom < node).count();
        AtomName(self[node].element, number)
    }

    /// The same with its fragment, such as `C14 of R1`.
    pub fn describe(&self, node: usize) -> String {
        match (self[node].role, &*self[node].label) {
            (Role::Atom, "") => self.name(node).to_string(),
            (Role::Atom, label) => format!("{} of {label}", self.name(node)),
            (Role::Point, _) => format!("the point on {}", self.name(self.anchor(node))),
            (Role::Centroid, _) => self.describe(self[node].links[1].to),
        }
    }
}
