//! The atoms by which a ligand binds a metal.

use super::Misfit;
use super::ideal::Shape;
use super::skeleton::{Link, Node, Order, Role, Skeleton};

/// The most atoms of a chelate ring, without the metal.
pub(super) const LONGEST_CHELATE: usize = 9;
/// The largest ring that holds its atoms' lone pairs outwards.
const RIGID_RING: usize = 7;

impl Skeleton {
    /// The marked atoms, or else the obvious donors.
    pub fn donors(&self) -> Result<Vec<usize>, Misfit> {
        let marked = Vec::from_iter(self.all().filter(|&atom| self[atom].is_marked));
        if !marked.is_empty() {
            return Ok(marked);
        }
        let ranked =
            || self.with_role(Role::Atom).filter_map(|atom| Some((self.rank(atom)?, atom)));
        let best = ranked().min().ok_or(Misfit::NoDonor)?.0;
        let found =
            Vec::from_iter(ranked().filter(|(rank, _)| *rank == best).map(|(_, atom)| atom));
        // The atoms of a chelate ring other than the metal; a third donor must close a small ring.
        let spans = if found.len() == 2 { 3..=LONGEST_CHELATE } else { 4..=5 };
        let chelates = |&a: &usize| {
            let others = found.iter().filter(|&&b| a != b);
            let paths = others.filter_map(|&b| self.path(a, b, LONGEST_CHELATE, |_| true));
            let nearest = paths.min_by_key(|path| (path.len(), !self.can_close(path)));
            nearest.is_some_and(|path| spans.contains(&path.len()) && self.can_close(&path))
        };
        if found.len() > 4 || found.len() > 1 && !found.iter().all(chelates) {
            let names = Vec::from_iter(found.iter().map(|&atom| self.name(atom).to_string()));
            return Err(Misfit::AmbiguousDonors(names.join(", ")));
        }
        Ok(found
            .into_iter()
            .flat_map(|atom| {
                self.cyclopentadienide(atom).or_else(|| self.allyl(atom)).unwrap_or(vec![atom])
            })
            .collect())
    }

    /// Whether the donors at the ends of a path can both face one metal. A ring or a triple bond may
    /// hold them apart, as in 2,3′-bipyridine, a meta-phenylene or a dinitrile.
    fn can_close(&self, path: &[usize]) -> bool {
        let &[first, ref inner @ .., last] = path else { return false };
        let is_along_ring = |atoms: &[usize]| {
            let ring = atoms.first_chunk().and_then(|&angle| self.ring(angle, RIGID_RING));
            ring.is_some_and(|ring| atoms.iter().all(|atom| ring.contains(atom)))
        };
        let is_flat = |&atom: &usize| self.shape(atom) == Shape::Trigonal;
        // The lone pair of a ring's flat atom reaches only what hangs on the atoms beside it.
        let looks_away = |donor: usize, start: &[usize]| {
            self[donor].degree() == 2 && is_flat(&donor) && is_along_ring(start)
        };
        let straight = path.iter().filter(|&&atom| self.shape(atom) == Shape::Linear).count();
        let is_across_ring = inner.iter().all(is_flat) && is_along_ring(inner);
        path.len() >= 3 + 2 * straight
            && !looks_away(first, &path[..3])
            && !looks_away(last, &path[path.len() - 3..])
            && !is_across_ring
    }

    /// How readily an atom binds, from 0. Only atoms of a ligand's best rank count.
    fn rank(&self, atom: usize) -> Option<u8> {
        let (node, degree, shape) = (&self[atom], self[atom].degree(), self.shape(atom));
        let beside =
            |test: &dyn Fn(&Node) -> bool| node.links.iter().any(|link| test(&self[link.to]));
        let is_amine = degree == 3 && shape == Shape::Tetrahedral && !beside(&Node::is_heavy);
        let is_carbene = degree == 2 && shape == Shape::Trigonal || degree == 1;
        let is_anion = node.charge < 0 && degree < 4 && !beside(&|other| other.charge > 0);
        match () {
            () if node.is_metal() || node.charge > 0 => None,
            () if beside(&|other| other.is_metal() || other.role == Role::Centroid) => None,
            () if self.is_between_carbonyls(atom) => None,
            () if node.is(&["N"]) && self.is_in_carbene_ring(atom) => None,
            () if is_anion || node.is(&["C"]) && is_carbene => Some(0),
            () if node.is(&["O"]) && degree == 1 && self.is_in_diketonate(atom) => Some(0),
            () if node.is(&["S"]) && degree == 1 && self.is_beside_thiolate(atom) => Some(0),
            () if node.is(&["P", "As", "Sb"]) && degree == 3 => Some(0),
            () if node.is(&["N"]) && (degree == 2 && shape != Shape::Linear || is_amine) => Some(0),
            () if node.is(&["N"]) && degree == 1 || node.is(&["S", "Se"]) && degree < 3 => Some(1),
            () if node.is(&["O"]) && degree < 3 => Some(1 + degree as u8),
            () if node.is(&["N"])
                && node.bonds().filter(|link| self[link.to].is(&["H"])).count() == 2 =>
            {
                Some(4)
            }
            () => None,
        }
    }

    /// Whether it has two bonds, in a ring with a carbon that has two, as in a triazolylidene.
    fn is_in_carbene_ring(&self, atom: usize) -> bool {
        let [a, b] = self[atom].links[..] else { return false };
        let is_carbene = |&member: &usize| self[member].is(&["C"]) && self[member].degree() == 2;
        self.ring([a.to, atom, b.to], RIGID_RING).is_some_and(|ring| ring.iter().any(is_carbene))
    }

    /// Whether its neighbour also bears an anionic sulfur, as in a dithiocarbamate or a xanthate.
    fn is_beside_thiolate(&self, sulfur: usize) -> bool {
        let mut beyond = self[sulfur].bonds().flat_map(|link| self[link.to].bonds());
        beyond.any(|link| self[link.to].is(&["S"]) && self[link.to].charge < 0)
    }

    /// Whether three flat atoms lie between a carbonyl oxygen and an anionic one, as in acac.
    fn is_in_diketonate(&self, oxygen: usize) -> bool {
        let is_flat = |atom: usize| self.shape(atom) == Shape::Trigonal;
        let mut anions =
            self.all().filter(|&atom| self[atom].is(&["O", "N"]) && self[atom].charge < 0);
        let is_enolate = anions
            .any(|anion| self.path(oxygen, anion, 5, is_flat).is_some_and(|path| path.len() == 5));
        let mut beyond = self[oxygen].bonds().flat_map(|link| self[link.to].bonds());
        self[oxygen].highest_order() == Order::Double
            && (is_enolate || beyond.any(|link| self.is_between_carbonyls(link.to)))
    }

    /// Whether it is the middle of a diketonate that is drawn as a carbanion.
    fn is_between_carbonyls(&self, atom: usize) -> bool {
        let is_oxo = |link: &Link| link.order == Order::Double && self[link.to].is(&["O"]);
        let is_carbonyl =
            |link: &&Link| self[link.to].is(&["C"]) && self[link.to].bonds().any(is_oxo);
        self[atom].is(&["C"])
            && self[atom].charge < 0
            && self[atom].bonds().filter(is_carbonyl).count() == 2
    }

    /// A carbanion with the two carbons of the double bond beside it.
    fn allyl(&self, atom: usize) -> Option<Vec<usize>> {
        let is_carbon = |link: &&Link| self[link.to].is(&["C"]);
        let is_carbanion = self[atom].is(&["C"])
            && self[atom].charge < 0
            && self[atom].highest_order() == Order::Single;
        self[atom].bonds().filter(|link| is_carbanion && is_carbon(link)).find_map(|middle| {
            let end = self[middle.to]
                .bonds()
                .filter(is_carbon)
                .find(|link| link.order == Order::Double)?;
            Some(vec![atom, middle.to, end.to])
        })
    }

    /// The five flat carbons of the ring that a carbanion is in.
    fn cyclopentadienide(&self, atom: usize) -> Option<Vec<usize>> {
        let others = || self[atom].bonds().map(|link| link.to);
        let angles =
            others().flat_map(|a| others().filter(move |&b| a < b).map(move |b| [a, atom, b]));
        let is_flat_carbon =
            |&member: &usize| self[member].is(&["C"]) && self[member].degree() == 3;
        (angles.filter_map(|angle| self.ring(angle, 5)))
            .find(|ring| ring.len() == 5 && ring.iter().all(is_flat_carbon))
    }
}
