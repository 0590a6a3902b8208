//! Structure files that must not read, each beside its message.

use catlens_io::Format::{self, GaussianInput, Mol2, Pdb, Sdf, Xyz};
use catlens_io::{read_structures, structures};

use crate::structures::{MOL2, PDB, V2000, V3000, Z_MATRIX};

#[track_caller]
fn check(format: Format, cases: &[(&str, &str)]) {
    for (text, message) in cases.iter().chain(&[("\n", "line 1: the file holds no atoms")]) {
        let fault = read_structures(text, format).expect_err(text).to_string();
        assert!(fault.starts_with(message), "{text}\n gave {fault}");
    }
}

#[test]
fn xyz() {
    check(
        Xyz,
        &[
            ("H 0 0 0", "line 1: expected the number of atoms but found `H 0 0 0`"),
            ("0\n\n", "line 1: the structure has no atoms"),
            ("99999999999\n\n", "line 1: 99999999999 atoms are more than the limit of 100000"),
            ("2\n\nH 0 0 0\n", "line 3: line 1 promises 2 atoms, but they end after 1"),
            ("2\n\nH 0 0 0\n2\n", "line 4: line 1 promises 2 atoms, but they end after 1"),
            ("1\n\nH 0 0 0\n6 0 0 1", "line 4: expected the number of atoms but found `6 0 0 1`"),
            ("1\n\nQq 0 0 0", "line 3: expected an element but found `Qq`"),
            ("1\n\nH 0 0", "line 3: expected a coordinate but found nothing"),
            ("1\n\nH 0 nan 0", "line 3: expected a coordinate but found `nan`"),
            ("1\n\nH 0 1e9 0", "line 3: the atom lies more than 100000 Å from the origin"),
            ("1\nProperties=species:S:1\nH", "line 2: expected columns for species and pos"),
        ],
    );
}

#[test]
fn sdf() {
    check(
        Sdf,
        &[
            (&V2000[..120], "line 5: the record ends before `M  END`"),
            (&V2000.replace("  2  1  0  0", "  3  1  0  0"), "line 4: 3 atoms and 1 bonds are"),
            (&V2000.replace("  2  1  0  0", "  1  0  0  0"), "line 6: this is an atom beyond"),
            (&V2000.replace("H  ", "R# "), "line 6: expected an element but found `R#`"),
            (&V2000.replace("  1  2  1", "  1  7  1"), "line 7: expected the number of a listed"),
            (&V2000.replace("$$$$\n", V2000), "line 18: a second molecule ends here"),
            (&V3000.replace("COUNTS 3", "COUNTS 4"), "line 4: 4 atoms are promised, but 3 follow"),
        ],
    );
}

#[test]
fn mol2() {
    check(
        Mol2,
        &[
            (
                &MOL2.replace(" 4 1", " 5 1"),
                "line 4: 5 atoms and 1 bonds are promised, but 4 and 1",
            ),
            (&MOL2.replace("N.ar", "ca"), "line 11: expected an atom type such as C.3 or Pd"),
            ("@<TRIPOS>MOLECULE\nL1", "line 1: the molecule ends before its atoms"),
        ],
    );
}

#[test]
fn pdb() {
    check(
        Pdb,
        &[
            (&PDB[..200], "line 2: this model has no `ENDMDL`"),
            (&PDB.replace("   1.000", "    1.000"), "line 3: expected x, y and z in columns 31"),
            (
                &PDB.replace("HETATM    5", "\u{fffd}xHETATM    5"),
                "line 7: `HETATM` does not start",
            ),
            (&PDB.replace("ATOM      4", " ATOM     4"), "line 6: `ATOM` does not start its line"),
            (&PDB.replace("\nHETATM    5", "HETATM    5"), "line 6: `HETATM` does not start"),
            (
                &PDB.replace("HG11", "H1  ").replace("CA    CA", "CO   LIG"),
                "line 3: `CO` may be C or Co",
            ),
            (&PDB.replace("  PD", "  QQ"), "line 7: expected an element but found `QQ`"),
        ],
    );
}

#[test]
fn gaussian_input() {
    let job = |molecule| format!("# hf\n\ntitle\n\n{molecule}\n");
    check(
        GaussianInput,
        &[
            ("# hf\n\n0 1\nH 0 0 0\n", "line 1: no molecule follows this route"),
            (&job("H 0 0 0"), "line 5: expected the charge but found `H`"),
            (&job("0 1\nH 0,5 0,0 1,5"), "line 6: Gaussian splits numbers at a decimal comma"),
            (&job("0 1\nH 0.0 0.0"), "line 6: expected x, y and z"),
            (&job("0 1\nC\nO 2 1.2"), "line 7: expected an atom but found `2`"),
            (&job("0 1\nC\nC 1 1\nC 2 1 1 180\nH 3 1 2 90 1 0"), "line 9: the atoms it refers to"),
            (
                &Z_MATRIX.replace("D=", "E="),
                "line 11: expected a number or a variable but found `-D`",
            ),
        ],
    );
}

#[test]
fn a_bad_record_costs_only_itself() {
    for (format, good, part) in [(Sdf, V2000, "1.0000"), (Mol2, MOL2, "2.0"), (Pdb, PDB, "5.000")] {
        let text = [good, &good.replace(part, "oops"), good].concat();
        let read: Vec<_> = structures(&text, format).map(|read| read.is_ok()).collect();
        assert_eq!(read, [true, false, true], "{format}");
    }
}

#[test]
fn an_endless_record_is_passed_over() {
    let blanks = "\n".repeat(1_000_000);
    for (format, good) in [(Sdf, V2000), (Mol2, MOL2), (Pdb, PDB)] {
        let text =
            good.replacen("\n ", &format!("\n{blanks} "), 1).replace("MODEL ", &blanks) + good;
        let read: Vec<_> = structures(&text, format).collect();
        let [Err(fault), Ok(_)] = &read[..] else { panic!("{format}: {read:?}") };
        assert!(fault.what.contains("more than 1000000 lines"), "{format}: {fault}");
    }
}
