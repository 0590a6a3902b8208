//! PDB: `ATOM` and `HETATM` records in fixed columns, in one model or several.

use std::collections::HashMap;

use catlens_chem::{Atom, Element, Structure};

use super::hydrogens;
use super::labels::Label;
use super::line::{Line, letters, name, records};
use crate::Fault;

const RECORDS: [&str; 2] = ["ATOM", "HETATM"];
/// Residues whose atoms, such as `CA` and `HG1`, are never the elements that they look like. The last
/// are what force fields call the states of some.
const AMINO_ACIDS: &str = "ALA ARG ASN ASP CYS GLN GLU GLY HIS ILE LEU LYS MET PHE PRO SER THR TRP TYR VAL \
    ASH CYM CYX GLH HID HIE HIP HSD HSE HSP LYN";

pub fn read<'a>(
    lines: impl Iterator<Item = Line<'a>>,
) -> impl Iterator<Item = Result<Structure, Fault>> {
    // A name given once, at the top, is that of every model.
    let mut compound = None;
    records(lines, |text| text.starts_with("END")).filter_map(move |lines| {
        let lines = match lines {
            Ok(lines) => lines,
            Err(fault) => return Some(Err(fault)),
        };
        // The Protein Data Bank's own entries have `KEY: value` lists here, not names.
        if let Some(line) = lines.iter().find(|line| line.text.starts_with("COMPND")) {
            compound = name(line.columns(6, 80)).filter(|name| !name.contains(':'));
        }
        let model = match atom_lines(lines.iter().copied()) {
            Ok(atoms) if atoms.is_empty() => return None,
            atoms => atoms.and_then(|atoms| model(&lines, &atoms)),
        };
        Some(model.map(|structure| Structure { name: compound.clone(), ..structure }))
    })
}

fn model(lines: &[Line], atom_lines: &[Line]) -> Result<Structure, Fault> {
    let last = lines[lines.len() - 1];
    let mut starts = lines.iter().filter(|line| line.text.starts_with("MODEL"));
    if let Some(start) = starts.next()
        && (starts.next().is_some() || !last.text.starts_with("END"))
    {
        return Err(start.fault("this model has no `ENDMDL`; check that the file is whole"));
    }

    let mut starts = atom_lines.iter().filter_map(|&line| unindented(line));
    let is_standard = starts.all(|start| start.len() == 2 && Element::from_symbol(start).is_some());

    let mut atoms = Vec::new();
    let mut first_locations = HashMap::new();
    for &line in atom_lines {
        let (location, residue) = (line.columns(16, 17), line.columns(21, 27));
        if !location.is_empty() && location != *first_locations.entry(residue).or_insert(location) {
            continue;
        }
        if !has_position(line) {
            return Err(line.fault(
                "expected x, y and z in columns 31 to 54, each with a decimal point \
                 (not a comma) and three decimals; export the file again",
            ));
        }
        let position = line.position([30, 38, 46].map(|start| line.columns(start, start + 8)))?;
        atoms.extend(element(line, is_standard)?.map(|element| Atom { element, position }));
    }
    let structure = last.structure(atoms)?;
    Ok(Structure {
        lacks_hydrogens: hydrogens::missing_from_geometry(&structure.atoms),
        ..structure
    })
}

/// The `ATOM` and `HETATM` records. One that does not start its line is a fault, not a lost atom.
pub fn atom_lines<'a>(lines: impl Iterator<Item = Line<'a>>) -> Result<Vec<Line<'a>>, Fault> {
    let mut atoms = Vec::new();
    for line in lines.filter(|line| !line.text.starts_with("REMARK")) {
        for (start, record) in RECORDS.iter().flat_map(|record| line.text.match_indices(record)) {
            let (before, text) = line.text.split_at(start);
            if start == 0 {
                atoms.push(line);
            } else if before.trim().is_empty() || has_position(Line { text, ..line }) {
                return Err(line.fault(format!(
                    "`{record}` does not start its line; delete the stray characters before it, \
                     which an editor may not show, or put it on a line of its own"
                )));
            }
        }
    }
    Ok(atoms)
}

/// Whether x, y and z are in their columns. One that has slipped would lose its sign or a digit.
fn has_position(line: Line) -> bool {
    line.text.len() >= 54 && [34, 42, 50].iter().all(|&at| line.columns(at, at + 1) == ".")
}

/// The start of a short name that is not indented, which by the standard is a symbol of two letters.
fn unindented(line: Line<'_>) -> Option<&str> {
    let is_unindented = !letters(line.columns(12, 13)).is_empty();
    (is_unindented && line.columns(15, 16).is_empty()).then(|| line.columns(12, 14))
}

/// The element column, or else the atom's name; `None` for a dummy or a virtual site.
///
/// By the standard ` CA ` is carbon and `CA  ` calcium. But Amber and GROMACS indent every name,
/// even ` Cl1`, and CHARMM indents none, so that its files are not `standard`.
fn element(line: Line, is_standard: bool) -> Result<Option<Element>, Fault> {
    let stated = letters(line.columns(76, 78));
    if !stated.is_empty() {
        return line.element(stated);
    }
    let label = Label { name: line.columns(12, 16), residue: line.columns(17, 21) };
    let is_of_protein = AMINO_ACIDS.split(' ').any(|residue| residue == label.residue);
    // A name of four characters has no room for an indent; those that start with H are hydrogens.
    let is_full = label.name.len() == 4 && !label.name.starts_with('H');
    let start = unindented(line).or(is_full.then(|| line.columns(12, 14)));
    match (start.and_then(Element::from_symbol), label.alone()) {
        (Some(by_place), _) if is_standard && !is_full => Ok(Some(by_place)),
        (Some(by_place), Some(Some(by_name))) if by_place != by_name && !is_of_protein => Err(line
            .fault(format!(
                "`{}` may be {by_name} or {by_place}; write the elements in columns 77 and 78",
                label.name
            ))),
        (_, by_name) => by_name.map_or_else(|| line.element(label.name), Ok),
    }
}
