//! The atoms by which a ligand binds a metal.

use super::Misfit;
use super::ideal::Shape;
use super::skeleton::{Link, Node, Order, Role, Skeleton};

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
        let spans = if found.len() == 2 { 3..=9 } else { 4..=5 };
        let chelates = |&a: &usize| {
            let paths = found.iter().filter_map(|&b| self.path(a, b, 9, |_| true));
            paths
                .map(|path| path.len())
                .filter(|&length| length > 1)
                .min()
                .is_some_and(|it| spans.contains(&it))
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
            () if is_anion || node.is(&["C"]) && is_carbene => Some(0),
            () if node.is(&["O"]) && degree == 1 && self.is_in_diketonate(atom) => Some(0),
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
