//! The comment line of an XYZ frame: extended XYZ's `key=value` pairs, or a program's energy.

use catlens_chem::{Hartree, KcalPerMol, Structure};

use super::line::{Line, real, words};
use crate::Fault;

pub struct Comment<'a> {
    line: Line<'a>,
    pairs: Vec<(&'a str, &'a str)>,
}

/// A program whose comments are known by their form.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Program {
    Xtb,
    Orca,
    Cp2k,
    Lammps,
}

impl<'a> Comment<'a> {
    pub fn parse(line: Line<'a>) -> Self {
        let mut pairs = Vec::new();
        let mut rest = line.text;
        while let Some((before, after)) = rest.split_once('=') {
            let key = before.split_whitespace().next_back().unwrap_or_default();
            let value;
            (value, rest) = split_value(after.trim_start());
            pairs.push((key, value));
        }
        Self { line, pairs }
    }

    /// Which fields of an atom's line hold its element and its x, which y and z follow.
    pub fn columns(&self) -> Result<(usize, usize), Fault> {
        let Some(properties) = self.get(&["Properties"]) else { return Ok((0, 1)) };
        let start = |wanted| self.column(wanted);
        let species = ["species", "Z", "numbers"].into_iter().find_map(start);
        species.zip(["pos", "positions"].into_iter().find_map(start)).ok_or_else(|| {
            let advice = "the usual is Properties=species:S:1:pos:R:3";
            self.line.expected("columns for species and pos", properties, advice)
        })
    }

    /// The field of an atom's line at which a property of extended XYZ starts.
    pub fn column(&self, wanted: &str) -> Option<usize> {
        let parts: Vec<_> = self.get(&["Properties"])?.split(':').collect();
        let mut start = 0;
        for [name, _kind, width] in parts.as_chunks().0 {
            if name.eq_ignore_ascii_case(wanted) {
                return Some(start);
            }
            start += usize::from(width.parse::<u16>().ok()?);
        }
        None
    }

    /// Adds what the comment says to the frame's atoms.
    pub fn describe(&self, structure: Structure) -> Structure {
        let whole = |keys| self.get(keys).and_then(real).filter(|number| number.fract() == 0.0);
        let multiplicity = whole(&["multiplicity", "mult"]).filter(|&number| number >= 1.0);
        Structure {
            name: self.get(&["id", "name"]).map(|name| name.replace("\\\"", "\"")),
            energy: self.energy(),
            charge: whole(&["charge", "total_charge"]).map(|charge| charge as i32),
            multiplicity: multiplicity.map(|multiplicity| multiplicity as u32),
            ..structure
        }
    }

    /// The energy, if its unit is stated or follows from the program that wrote the comment.
    pub fn energy(&self) -> Option<Hartree> {
        let of_dynamics = || match self.program()? {
            Program::Cp2k => self.number("E").map(Hartree),
            Program::Orca => {
                let stated = self.line.text.split_once("E_Pot=")?.1.split(',').next()?;
                let (energy, unit) = stated.trim().split_once(' ')?;
                in_hartree(real(energy)?, unit)
            }
            Program::Xtb | Program::Lammps => None,
        };
        self.keyed_energy().or_else(of_dynamics).or_else(|| energy(self.line.text))
    }

    /// Whether the comment speaks of an energy, in whatever unit.
    pub fn mentions_energy(&self) -> bool {
        self.get(&["E", "E_Pot", "Epot"]).is_some()
            || self.line.text.to_ascii_lowercase().contains("energy")
    }

    /// The program that writes such comments in a run of molecular dynamics.
    pub fn program(&self) -> Option<Program> {
        match words(self.line.text) {
            ["energy:", _, "gnorm:"] => Some(Program::Xtb),
            ["#", "ORCA", "AIMD"] => Some(Program::Orca),
            ["Atoms.", "Timestep:", _] => Some(Program::Lammps),
            ["i", ..] if self.get(&["E"]).is_some() => Some(Program::Cp2k),
            _ => None,
        }
    }

    /// Whether the comment is that of extended XYZ.
    pub fn is_extended(&self) -> bool {
        self.get(&["Properties", "Lattice", "pbc"]).is_some()
    }

    /// The number that a key has, with or without a comma after it.
    pub fn number(&self, key: &str) -> Option<f64> {
        real(self.get(&[key])?.trim_end_matches(','))
    }

    /// `energy=` is in eV in extended XYZ. In a free comment it could be in anything.
    fn keyed_energy(&self) -> Option<Hartree> {
        let energy = real(self.get(&["energy"])?)?;
        let implied = self.is_extended().then_some("eV");
        in_hartree(energy, self.get(&["energy_units", "energy_unit"]).or(implied)?)
    }

    /// The value of the first of these keys that has one.
    pub fn get(&self, keys: &[&str]) -> Option<&'a str> {
        keys.iter().find_map(|wanted| {
            let (_, value) = self.pairs.iter().find(|(key, _)| key.eq_ignore_ascii_case(wanted))?;
            (!value.is_empty()).then_some(*value)
        })
    }
}

/// The energy in a comment written by CREST, xtb, ORCA or its GOAT, or copied from a Gaussian log.
pub fn energy(comment: &str) -> Option<Hartree> {
    let field = match words::<3>(comment) {
        ["energy:", energy, "gnorm:"] => energy,
        ["Coordinates", "from", "ORCA-job"] => words::<1>(comment.rsplit_once(" E ")?.1)[0],
        [energy, remark, _]
            if energy.starts_with('-')
                && energy.contains(['.', ','])
                && (remark.is_empty()
                    || remark.starts_with('!')
                    || remark.starts_with("converged=")) =>
        {
            energy
        }
        _ => comment.split_once("SCF Done:")?.1.split_whitespace().find(|w| w.starts_with('-'))?,
    };
    real(field).map(Hartree)
}

/// An energy in the unit of this name, if it is one that is known.
pub fn in_hartree(energy: f64, unit: &str) -> Option<Hartree> {
    match unit.trim().to_ascii_lowercase().as_str() {
        "ev" => Some(Hartree::from_electronvolts(energy)),
        "hartree" | "ha" | "eh" | "au" | "a.u." => Some(Hartree(energy)),
        "kcal/mol" | "kcal mol^-1" => Some(KcalPerMol(energy).into()),
        "kj/mol" | "kj mol^-1" => Some(KcalPerMol::from_kilojoules(energy).into()),
        _ => None,
    }
}

/// Splits off a value: a quoted text, or one word.
fn split_value(text: &str) -> (&str, &str) {
    let Some(quote) = text.chars().next().filter(|first| matches!(first, '"' | '\'')) else {
        return text.split_once(char::is_whitespace).unwrap_or((text, ""));
    };
    let inside = &text[1..];
    match inside.match_indices(quote).find(|&(end, _)| !inside[..end].ends_with('\\')) {
        Some((end, _)) => (inside[..end].trim(), &inside[end + 1..]),
        None => (inside.trim(), ""),
    }
}
