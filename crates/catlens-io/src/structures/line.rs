//! Numbered lines, and the fields that all structure formats share.

use std::str::FromStr;

use catlens_chem::{Atom, Element, Structure, Vector};

use super::MAX_ATOMS;
use crate::Fault;

/// No molecule reaches this far from the origin, in Å.
const FARTHEST: f64 = 1e5;
/// The most lines of one structure: room for its atoms, its bonds and its other data.
const MOST_LINES: usize = 10 * MAX_ATOMS;

/// What programs call a point that is not an atom: dummies, ghosts, lone pairs, lattice vectors.
const DUMMIES: &[&str] = &["X", "Xx", "DA", "Bq", "Du", "LP", "Tv"];
/// What programs call a molecule that was given no name.
const PLACEHOLDERS: &str = "untitled,unnamed,noname,no name,unknown,unl,unk,unl1,lig,mol,molecule,\
    molecule name,title,none,default,new,structure";

/// A line of the file, which knows where it is.
#[derive(Debug, Clone, Copy)]
pub struct Line<'a> {
    /// Counted from 1.
    pub number: usize,
    pub text: &'a str,
}

pub fn lines(text: &str) -> impl Iterator<Item = Line<'_>> {
    let lines = text.trim_start_matches('\u{feff}').lines();
    lines.zip(1..).map(|(text, number)| Line { number, text })
}

/// The runs of lines that end with a line that `is_last`, or with the file. None is empty.
pub fn records<'a>(
    mut lines: impl Iterator<Item = Line<'a>>,
    is_last: fn(&str) -> bool,
) -> impl Iterator<Item = Result<Vec<Line<'a>>, Fault>> {
    std::iter::from_fn(move || {
        let mut has_ended = false;
        let record = record(std::iter::from_fn(|| {
            let line = (!has_ended).then(|| lines.next())??;
            has_ended = is_last(line.text);
            Some(line)
        }));
        (!record.as_ref().is_ok_and(Vec::is_empty)).then_some(record)
    })
}

/// The lines of one structure, which are all passed over if they are too many to keep.
pub fn record<'a>(mut lines: impl Iterator<Item = Line<'a>>) -> Result<Vec<Line<'a>>, Fault> {
    let record = Vec::from_iter(lines.by_ref().take(MOST_LINES));
    match lines.count() {
        0 => Ok(record),
        _ => Err(record[0].fault(format!(
            "the structure runs on for more than {MOST_LINES} lines; cut out the part you need"
        ))),
    }
}

impl<'a> Line<'a> {
    pub fn fault(self, what: impl Into<String>) -> Fault {
        Fault { line: self.number, what: what.into() }
    }

    /// The fault of finding one thing where another belongs.
    pub fn expected(self, wanted: &str, found: &str, advice: &str) -> Fault {
        let found = match found.trim() {
            "" => "nothing".into(),
            found => format!("`{:.40}`", found.replace(char::is_control, " ")),
        };
        self.fault(format!("expected {wanted} but found {found}; {advice}"))
    }

    pub fn is_blank(self) -> bool {
        self.text.trim_start().is_empty()
    }

    /// The trimmed text from byte `start` up to `end`, or as much of it as the line has.
    pub fn columns(self, start: usize, end: usize) -> &'a str {
        self.text.get(start..end.min(self.text.len())).unwrap_or_default().trim()
    }

    /// A whole number, which the message calls `wanted`.
    pub fn integer<T: FromStr>(self, field: &str, wanted: &str) -> Result<T, Fault> {
        field.parse().map_err(|_| self.expected(wanted, field, "check the lines up to this one"))
    }

    /// Refuses a structure of no atoms, or of more than [`MAX_ATOMS`].
    pub fn check_size(self, atoms: usize) -> Result<usize, Fault> {
        match atoms {
            0 => Err(self.fault("the structure has no atoms; export it again, or delete it")),
            1..=MAX_ATOMS => Ok(atoms),
            _ => Err(self.fault(format!(
                "{atoms} atoms are more than the limit of {MAX_ATOMS}; cut out the part you need"
            ))),
        }
    }

    /// A structure of these atoms, about which nothing else is known yet.
    pub fn structure(self, atoms: Vec<Atom>) -> Result<Structure, Fault> {
        self.check_size(atoms.len())?;
        Ok(Structure { atoms, ..Structure::default() })
    }

    /// The element of a symbol, an atomic number or a label such as `C12`; `None` for a dummy.
    pub fn element(self, label: &str) -> Result<Option<Element>, Fault> {
        let symbol = letters(label);
        let element = match label.parse() {
            Ok(number) => Element::from_number(number),
            Err(_) => Element::from_symbol(symbol),
        };
        if element.is_some() || DUMMIES.iter().any(|dummy| dummy.eq_ignore_ascii_case(symbol)) {
            return Ok(element);
        }
        Err(self.expected("an element", label, "write its symbol or its atomic number"))
    }

    /// The point with these coordinates in Å.
    pub fn position(self, fields: [&str; 3]) -> Result<Vector, Fault> {
        let [x, y, z] = fields.map(|field| {
            real(field).ok_or_else(|| {
                self.expected("a coordinate", field, "each atom needs x, y and z as finite numbers")
            })
        });
        self.check_position(Vector::new(x?, y?, z?))
    }

    pub fn check_position(self, position: Vector) -> Result<Vector, Fault> {
        if position.is_finite() && position.abs().max_element() <= FARTHEST {
            return Ok(position);
        }
        Err(self.fault(format!(
            "the atom lies more than {FARTHEST} Å from the origin; check for a lost decimal point"
        )))
    }
}

/// A finite number, perhaps with Fortran's `D` exponent or a decimal comma.
pub fn real(field: &str) -> Option<f64> {
    let respelled = || field.replace(['D', 'd'], "e").replace(',', ".").replace('−', "-").parse();
    field.parse().or_else(|_| respelled()).ok().filter(|number: &f64| number.is_finite())
}

/// The first `N` words, padded with empty ones.
pub fn words<const N: usize>(text: &str) -> [&str; N] {
    let mut words = text.split_whitespace();
    std::array::from_fn(|_| words.next().unwrap_or_default())
}

/// The letters that a label starts with.
pub fn letters(label: &str) -> &str {
    label.split(|letter: char| !letter.is_ascii_alphabetic()).next().unwrap_or_default()
}

/// A title as a name, unless it is a placeholder or an energy left over from a conversion.
pub fn name(title: &str) -> Option<String> {
    let title = title.trim();
    let is_placeholder = !title.contains(char::is_alphanumeric)
        || PLACEHOLDERS.split(',').any(|placeholder| placeholder.eq_ignore_ascii_case(title));
    (!is_placeholder && super::comment::energy(title).is_none()).then(|| title.into())
}
