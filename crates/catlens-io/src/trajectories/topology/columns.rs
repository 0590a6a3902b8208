//! Topologies with a line for each atom: PSF, GRO and PDB.

use catlens_chem::Element;

use super::Listing;
use crate::Fault;
use crate::structures::labels::{Label, unknown};
use crate::structures::line::{Line, letters, lines, real, words};
use crate::structures::pdb;

/// CHARMM's and NAMD's PSF: number, segment, residue and its name, name, type, charge and mass.
pub fn read_psf(text: &str) -> Result<Listing, Fault> {
    let mut lines = lines(text).skip_while(|line| !line.text.contains("!NATOM"));
    let mut list = List::default();
    for line in counted(&mut lines)? {
        let mut fields: Vec<_> = line.text.split_whitespace().collect();
        // The segment may be blank. Then the charge, with its decimal point, comes a field early.
        if fields.get(5).is_some_and(|field| field.contains('.') && real(field).is_some()) {
            fields.insert(1, "");
        }
        let (&[_, segment, number, residue, name, ..], Some(mass)) =
            (&fields[..], fields.get(7).and_then(|mass| real(mass)))
        else {
            return Err(line.expected("an atom with its mass", line.text, "check the PSF file"));
        };
        let label = Label { name, residue };
        list.push(line, [segment, number], label, label.with_mass(mass))?;
    }
    Ok(list.listing)
}

/// GROMACS's GRO: residue number, residue name and atom name, in five columns each.
pub fn read_gro(text: &str) -> Result<Listing, Fault> {
    let mut list = List::default();
    list.listing.is_guessed = true;
    for line in counted(&mut lines(text).skip(1))? {
        let label = Label { name: line.columns(10, 15), residue: line.columns(5, 10) };
        list.push(line, ["", line.columns(0, 5)], label, label.alone())?;
    }
    Ok(list.listing)
}

/// Every atom record of a PDB file, as each has its place in the trajectory.
pub fn read_pdb(text: &str) -> Result<Listing, Fault> {
    let mut list = List::default();
    for line in pdb::atom_lines(lines(text))? {
        let label = Label { name: line.columns(12, 16), residue: line.columns(17, 21) };
        let stated = Element::from_symbol(letters(line.columns(76, 78)));
        list.listing.is_guessed |= stated.is_none() && !label.is_virtual();
        // Programs for dynamics do not indent names as the standard does, so that tells nothing.
        let element = stated.map(Some).or_else(|| label.alone());
        list.push(line, [line.columns(21, 22), line.columns(22, 27)], label, element)?;
    }
    Ok(list.listing)
}

/// A listing that grows, and the last residue's chain, number and name.
#[derive(Default)]
struct List<'a> {
    listing: Listing,
    residue: Option<([&'a str; 2], &'a str)>,
}

impl<'a> List<'a> {
    fn push(
        &mut self,
        line: Line,
        number: [&'a str; 2],
        label: Label<'a>,
        element: Option<Option<Element>>,
    ) -> Result<(), Fault> {
        let Listing { elements, residues, .. } = &mut self.listing;
        if self.residue.replace((number, label.residue)) != self.residue {
            residues.push((label.residue.into(), elements.len()));
        }
        elements.push(element.ok_or_else(|| unknown(line, label.name))?);
        Ok(())
    }
}

/// The lines after one that starts with their number.
fn counted<'a>(lines: &mut impl Iterator<Item = Line<'a>>) -> Result<Vec<Line<'a>>, Fault> {
    let first = lines.next().unwrap_or(Line { number: 1, text: "" });
    let count = first.integer(words::<1>(first.text)[0], "the number of atoms")?;
    let found: Vec<_> = lines.take(count).collect();
    if found.len() < count {
        let what = format!("{count} atoms are promised, but the file ends after {}", found.len());
        return Err(first.fault(what + "; check that it is whole"));
    }
    Ok(found)
}
