//! Cores, substituents and ligands.

use super::open::Open;
use super::skeleton::{Hold, Order, Role, Skeleton};
use super::{Cut, MOST_ATOMS, Misfit, Polyhedron};
use crate::smiles::Sketch;
use crate::{Formula, Graph, Problem, Structure};

/// A core, a substituent or a ligand.
///
/// It is read from a SMILES or a geometry, and then made ready by [`into_core`](Self::into_core) or
/// [`into_substituent`](Self::into_substituent).
#[derive(Debug, Clone)]
pub struct Part {
    pub(super) skeleton: Skeleton,
    /// The sum of its formal charges, or what its file states.
    pub charge: i32,
    /// What its file states.
    pub multiplicity: Option<u32>,
    /// For a ligand, its donors, such as `N,N` or `η5`.
    pub binding: Option<String>,
    /// The stereocentres, double bonds and axes that its SMILES leaves open.
    pub open: Vec<String>,
    is_3d: bool,
    /// Whether its coordinates are ready to be used.
    pub(super) is_shaped: bool,
    /// The arrangement that was chosen for its metal, if it was shaped with one.
    pub(super) polyhedron: Option<Polyhedron>,
}

/// The name of the site with this label: `R1` for `1`, and any other label as it is.
pub fn site_name(label: &str) -> String {
    label.parse::<u32>().map_or(label.into(), |number| format!("R{number}"))
}

impl Part {
    /// Reads a SMILES in which `*` is an attachment point, `[*:1]` or `[*:A]` is one with a label,
    /// and an atom map as in `[N:1]` marks a donor.
    pub fn from_smiles(text: &str) -> Result<Self, Misfit> {
        let skeleton = Skeleton::from_sketch(&Sketch::parse(text)?)?;
        let is_loose = |point: usize| match &skeleton[point].links[..] {
            [link] => link.order != Order::Single || skeleton[link.to].role == Role::Point,
            _ => true,
        };
        if skeleton.with_role(Role::Point).any(is_loose) {
            return Err(Misfit::LoosePoint);
        }
        let charge = skeleton.nodes.iter().map(|node| node.charge).sum();
        Self::new(skeleton, charge, false).connected()
    }

    /// Takes a geometry whose sites are its dummies, the `cuts`, and those of `labelled` that are fragment
    /// labels of its atoms.
    pub fn from_structure(
        structure: &Structure,
        cuts: &[Cut],
        labelled: &[String],
    ) -> Result<Self, Misfit> {
        match structure {
            Structure { atoms, .. } if atoms.is_empty() => Err(Problem::NoAtoms.into()),
            Structure { atoms, .. } if atoms.len() > MOST_ATOMS => {
                Err(Misfit::TooLarge(atoms.len()))
            }
            Structure { is_drawing: true, .. } => Err(Problem::Flat.into()),
            Structure { lacks_hydrogens: true, .. } => Err(Problem::NoHydrogens.into()),
            _ => Ok(()),
        }?;
        let mut skeleton = Skeleton::from_structure(structure)?;
        let by_label = labelled.iter().flat_map(|site| skeleton.cuts_around(site));
        let cuts = Vec::from_iter(cuts.iter().cloned().chain(by_label));
        skeleton.cut(&cuts)?;
        let part = Self::new(skeleton, structure.charge.unwrap_or(0), true);
        Ok(Self { multiplicity: structure.multiplicity, ..part })
    }

    /// Makes it a core. A geometry is fixed as it is, and may be a transition state.
    ///
    /// Points without a label become the site `L` on a metal, and elsewhere `R`, or `R1`, `R2`, ….
    pub fn into_core(mut self, seed: u64) -> Result<Self, Misfit> {
        let skeleton = &mut self.skeleton;
        let bare =
            skeleton.with_role(Role::Point).filter(|&point| skeleton[point].label.is_empty());
        let (on_metal, others): (Vec<_>, Vec<_>) =
            bare.partition(|&point| skeleton[skeleton.anchor(point)].is_metal());
        on_metal.into_iter().for_each(|point| skeleton[point].label = "L".into());
        let taken = Vec::from_iter(skeleton.nodes.iter().map(|node| node.label.clone()));
        let names = (usize::from(others.len() > 1)..)
            .map(|number| if number == 0 { "R".into() } else { format!("R{number}") })
            .filter(|name| taken.iter().all(|known| **known != **name));
        others.into_iter().zip(names).for_each(|(point, name)| skeleton[point].label = name.into());
        if self.is_3d {
            skeleton.nodes.iter_mut().for_each(|node| node.is_fixed = true);
            skeleton.add_contacts();
            skeleton.measure();
            return Ok(self);
        }
        self.note_open();
        // A metal may yet gain ligands, or be given another geometry.
        let has_metal = self.skeleton.nodes.iter().any(|node| node.is_metal());
        if has_metal { Ok(self.with_one_hand(seed)) } else { self.shaped(seed) }
    }

    /// Shapes a core with a metal once for a whole library, rather than anew in each structure. That
    /// suits only [plain](Self::is_plain) parts. `None` if it has its shape, or has a site on its metal.
    pub fn shaped_around_metal(&self, asked: Option<Polyhedron>, seed: u64) -> Option<Self> {
        let skeleton = &self.skeleton;
        let is_on_metal = |point: usize| skeleton[skeleton.anchor(point)].is_metal();
        if self.is_shaped || skeleton.with_role(Role::Point).any(is_on_metal) {
            return None;
        }
        let mut core = self.clone();
        core.polyhedron = core.skeleton.arrange(asked).ok()?;
        core.shaped(seed).ok()
    }

    /// Whether it is a substituent with one bond, which leaves the core's metal as it is.
    pub fn is_plain(&self) -> bool {
        self.binding.is_none() && self.attachments().count() == 1
    }

    /// Makes it a substituent or, if it has no attachment point, a ligand.
    ///
    /// A point that is labelled as one of the `other_sites` is a site that the part carries. For
    /// labels such as `[*:1]`, that needs a bare `*` too. The other points attach, in the order of
    /// their labels.
    pub fn into_substituent(self, other_sites: &[String], seed: u64) -> Result<Self, Misfit> {
        self.into_filling(other_sites, false, seed)
    }

    /// The same for what is known to be a ligand, on which `[*:1]` may be a site without a bare `*`.
    pub fn into_ligand(self, other_sites: &[String], seed: u64) -> Result<Self, Misfit> {
        self.into_filling(other_sites, true, seed)
    }

    fn into_filling(
        mut self,
        other_sites: &[String],
        is_ligand: bool,
        seed: u64,
    ) -> Result<Self, Misfit> {
        let skeleton = &mut self.skeleton;
        let mut points = Vec::from_iter(skeleton.with_role(Role::Point));
        let has_bare = points.iter().any(|&point| skeleton[point].label.is_empty());
        points.retain(|&point| {
            let label = &*skeleton[point].label;
            let is_numbered = label.strip_prefix('R').is_some_and(|it| it.parse::<u32>().is_ok());
            let is_other = other_sites.iter().any(|site| site == label);
            label.is_empty() || !has_bare && (is_numbered && !is_ligand || !is_other)
        });
        // Points attach in the order of the nodes, so their contents change places.
        let mut sorted = points.clone();
        sorted.sort_by_key(|&point| (skeleton[point].label.len(), skeleton[point].label.clone()));
        let contents = Vec::from_iter(sorted.iter().map(|&point| skeleton[point].clone()));
        for link in skeleton.nodes.iter_mut().flat_map(|node| &mut node.links) {
            link.to =
                sorted.iter().position(|&point| point == link.to).map_or(link.to, |at| points[at]);
        }
        for (&point, content) in points.iter().zip(contents) {
            skeleton[point] = content;
            skeleton[point].label = "".into();
        }
        let mut part = self.connected()?;
        if part.is_3d {
            part.skeleton.measure();
        }
        if points.is_empty() {
            let donors = part.skeleton.donors()?;
            (part.binding, part.is_shaped) = (Some(part.skeleton.offer(&donors)), false);
        }
        part.note_open();
        // A part that closes a ring is shaped where it sits.
        match part.attachments().count() {
            _ if part.is_shaped => Ok(part),
            0 | 1 => part.shaped(seed),
            _ => Ok(part.with_one_hand(seed)),
        }
    }

    /// The names of the sites on it, each once.
    pub fn sites(&self) -> Vec<&str> {
        let mut sites = Vec::new();
        for label in self.skeleton.with_role(Role::Point).map(|point| &*self.skeleton[point].label)
        {
            sites.extend((!label.is_empty() && !sites.contains(&label)).then_some(label));
        }
        sites
    }

    /// The formula of its real atoms.
    pub fn formula(&self) -> Formula {
        let elements = self.skeleton.with_role(Role::Atom).map(|atom| self.skeleton[atom].element);
        Graph::new(elements.collect(), []).formula()
    }

    /// The points by which it attaches.
    pub(super) fn attachments(&self) -> impl Iterator<Item = usize> {
        self.skeleton.with_role(Role::Point).filter(|&point| self.skeleton[point].label.is_empty())
    }

    fn new(skeleton: Skeleton, charge: i32, is_3d: bool) -> Self {
        Self {
            skeleton,
            charge,
            multiplicity: None,
            binding: None,
            open: Vec::new(),
            is_3d,
            is_shaped: is_3d,
            polyhedron: None,
        }
    }

    fn connected(self) -> Result<Self, Misfit> {
        match self.skeleton.nodes.len() {
            count if count > MOST_ATOMS => Err(Misfit::TooLarge(count)),
            _ if self.skeleton.reach(&[0], |_, _| true).contains(&false) => {
                Err(Misfit::Disconnected)
            }
            _ => Ok(self),
        }
    }

    fn note_open(&mut self) {
        let features = self.skeleton.open_features().into_iter();
        self.open = features.map(|feature| self.skeleton.describe_feature(feature)).collect();
    }

    /// Holds the open axes, centres and ring faces of a part that is only shaped where it sits, as they
    /// come out in it alone. Double bonds, their faces and nitrogen centres stay open, for closing a
    /// ring may decide those.
    fn with_one_hand(mut self, seed: u64) -> Self {
        let mut open = self.skeleton.open_features();
        open.retain(|feature| match *feature {
            Open::Centre(atom) => !self.skeleton[atom].is(&["N"]),
            Open::Face(centroid) => self.skeleton[centroid].links.len() > 5,
            other => matches!(other, Open::Bond(.., Hold::Axis)),
        });
        let mut alone = self.skeleton.clone();
        if !open.is_empty() && alone.arrange(None).is_ok() && alone.embed(seed, false).is_ok() {
            self.skeleton
                .nodes
                .iter_mut()
                .zip(alone.nodes)
                .for_each(|(node, laid)| node.position = laid.position);
            open.into_iter().for_each(|feature| self.skeleton.settle(feature));
        }
        self
    }

    /// Gives it coordinates, and holds what was open as it came out, so that it is the same
    /// stereoisomer in every structure.
    fn shaped(mut self, seed: u64) -> Result<Self, Misfit> {
        let open = self.skeleton.open_features();
        self.skeleton.arrange(None)?;
        self.skeleton.embed(seed, false)?;
        open.into_iter().for_each(|feature| self.skeleton.settle(feature));
        Ok(Self { is_shaped: true, ..self })
    }
}
