//! What a SMILES says about shape: bond orders, stereochemistry, attachment points and marks.

use chematic_smiles::rdkit_mol_view;

use super::{Smiles, SmilesError};
use crate::Element;

/// Attachment points are read as isotopes of iodine from this mass on, which keeps them distinct.
const FIRST_POINT: u16 = 900;
/// RDKit's number for that type of bond.
const DATIVE: u8 = 17;

/// A molecule with all its hydrogens, numbered as in [`Smiles::elements`].
pub(crate) struct Sketch {
    pub atoms: Vec<SketchedAtom>,
    pub bonds: Vec<SketchedBond>,
}

pub(crate) struct SketchedAtom {
    pub element: Element,
    pub charge: i32,
    /// The label of an attachment point: empty for `*`, and `1` for `[*:1]` or `[1*]`.
    pub point: Option<String>,
    /// Whether it has an atom map, as `[N:1]` does.
    pub is_marked: bool,
    /// Indices into the bonds.
    pub bonds: Vec<usize>,
    /// The sign of the triple product of its first three bonds; 0 if the SMILES does not say.
    pub handedness: f64,
    /// Whether it has a mark such as `@SP1` or `@OH3`.
    pub has_polyhedral_mark: bool,
}

pub(crate) struct SketchedBond {
    pub ends: [usize; 2],
    /// 1.5 if it is aromatic, and 1 if it is dative.
    pub order: f64,
    pub is_dative: bool,
    /// A neighbour of each end, and whether those two are cis.
    pub sides: Option<([usize; 2], bool)>,
}

impl Sketch {
    /// Reads a SMILES in which `*`, `[*:1]`, `[1*]` and `[*:name]` are attachment points.
    pub fn parse(text: &str) -> Result<Self, SmilesError> {
        let (plain, same_length, labels) = without_points(text.trim());
        // The second spelling gives the positions of faults as they were typed.
        let smiles = Smiles::parse(&plain)
            .map_err(|error| Smiles::parse(&same_length).err().unwrap_or(error))?;
        let view = rdkit_mol_view(&smiles.whole)
            .map_err(|error| SmilesError::Impossible { cause: error.to_string() })?;
        let atoms = smiles.whole.atoms().zip(&view.atoms).zip(view.atom_bonds);
        let atoms = atoms.map(|(((index, written), seen), bonds)| {
            let point = written.isotope.and_then(|mass| mass.checked_sub(FIRST_POINT));
            SketchedAtom {
                element: super::element(&smiles.whole, index),
                charge: seen.formal_charge,
                point: point.and_then(|point| labels.get(usize::from(point)).cloned()),
                is_marked: written.atom_map.is_some(),
                bonds,
                handedness: f64::from(seen.chiral_tag == 2) - f64::from(seen.chiral_tag == 1),
                has_polyhedral_mark: seen.chiral_tag > 2,
            }
        });
        let bonds = view.bonds.iter().map(|bond| SketchedBond {
            ends: [bond.begin, bond.end],
            order: bond.bond_type_as_double,
            is_dative: bond.bond_type == DATIVE,
            sides: (bond.stereo_atoms[..].try_into().ok())
                .filter(|_| bond.stereo > 1)
                .map(|atoms| (atoms, bond.stereo % 2 == 0)),
        });
        Ok(Self { atoms: atoms.collect(), bonds: bonds.collect() })
    }
}

/// The text with an isotope for each point, the same with plain iodine, and the points' labels.
fn without_points(text: &str) -> (String, String, Vec<String>) {
    let (mut plain, mut same_length, mut labels) = (String::new(), String::new(), Vec::new());
    let mut rest = text;
    while let Some(first) = rest.chars().next() {
        let end = rest.find(']').filter(|_| first == '[').map_or(first.len_utf8(), |at| at + 1);
        let (token, after) = rest.split_at(end);
        match label_of(token) {
            Some(label) => {
                plain += &format!("[{}I]", usize::from(FIRST_POINT) + labels.len());
                same_length += &match token.chars().count() {
                    1 => "I".into(),
                    3 => "[I]".into(),
                    4 => "[1I]".into(),
                    length => format!("[I:{:0>1$}]", 1, length - 4),
                };
                labels.push(label.into());
            }
            None => {
                plain += token;
                same_length += token;
            }
        }
        rest = after;
    }
    (plain, same_length, labels)
}

fn label_of(token: &str) -> Option<&str> {
    let label = match token.trim_start_matches('[').trim_end_matches(']').split_once('*')? {
        (isotope, "") if isotope.bytes().all(|byte| byte.is_ascii_digit()) => isotope,
        ("", map) => map.strip_prefix(':')?,
        _ => return None,
    };
    label.chars().all(char::is_alphanumeric).then_some(label)
}
