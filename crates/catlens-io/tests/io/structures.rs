//! Structure files that must read, each beside what it holds.

use catlens_chem::{KcalPerMol, Structure};
use catlens_io::Format::{self, GaussianInput, Mol2, Pdb, Sdf, Xyz};
use catlens_io::structures;

pub const V2000: &str = "\
hydroxide
  catlens           3D

  2  1  0  0  0  0  0  0  0  0999 V2000
    0.0000    0.0000    0.0000 O   0  0  0  0  0  0
    1.0000    0.0000    0.0000 H   0  0  0  0  0  0
  1  2  1  0
M  CHG  1   1  -1
M  END
$$$$
";

pub const V3000: &str = "
  catlens           3D

  0  0  0  0  0  0  0  0  0  0999 V3000
M  V30 BEGIN CTAB
M  V30 COUNTS 3 1 0 0 0
M  V30 BEGIN ATOM
M  V30 10 Fe 0 0 1.-
M  V30 5 0 CHG=2
M  V30 20 * 0 0 0 0
M  V30 30 Cl 0 0 4 0 CHG=-1
M  V30 END ATOM
M  V30 BEGIN BOND
M  V30 1 9 20 10 ENDPTS=(1 30) ATTACH=ALL
M  V30 END BOND
M  V30 END CTAB
M  END
";

pub const MOL2: &str = "\
# a comment
@<TRIPOS>MOLECULE
*****
 4 1
SMALL

@<TRIPOS>ATOM
  1 CU   0.0 0.0 0.0 CU  1 UNL 0.0
  2 CL2  2.0 0.0 0.0 CL  1 UNL 0.0
  3 LP1  3.0 0.0 0.0 LP
  4 CA   0.0 2.0 0.0 N.ar
@<TRIPOS>BOND
  1 1 2 1
";

pub const PDB: &str = "\
COMPND    salt
MODEL        1
HETATM    1 CA    CA A   1       1.000   0.000   0.000  1.00  0.00
ATOM      2  CA AGLY A   2    -100.000-200.000   0.000  0.50  0.00
ATOM      3  CA BGLY A   2       9.000   9.000   9.000  0.50  0.00
ATOM      4 HG11 GLY A   2    -101.000-200.000   0.000
HETATM    5  P1  UNL A   3       5.000   0.000   0.000  1.00  0.00          PD
ENDMDL
END
";

pub const Z_MATRIX: &str = "\
%chk=peroxide.chk
#p b3lyp/6-31G(d)
 opt=z-matrix

A title

0 1
O1
O2 O1 roo
H  1  1.0  2  90.0
H  2  1.0  1  A    3  -D  0
  Variables:
ROO=1.5
A 90.

D=90.0
";

/// A file's structures on one line: `O 0 0 0, H 1 0 0; named water; charge 0 | line 9: …`.
pub fn show(text: &str, format: Format) -> String {
    let shown = structures(text, format)
        .map(|read| read.map_or_else(|fault| fault.to_string(), |structure| show_one(&structure)));
    shown.collect::<Vec<_>>().join(" | ")
}

fn show_one(structure: &Structure) -> String {
    let round = |number: f64| (number * 1e4).round() / 1e4 + 0.0;
    let atoms = structure.atoms.iter().map(|atom| {
        let [x, y, z] = atom.position.to_array().map(round);
        format!("{} {x} {y} {z}", atom.element)
    });
    let parts = [
        Some(atoms.collect::<Vec<_>>().join(", ")),
        structure.name.as_ref().map(|name| format!("named {name}")),
        structure.energy.map(|energy| format!("{} Eh", round(energy.0))),
        structure.charge.map(|charge| format!("charge {charge}")),
        structure.multiplicity.map(|multiplicity| format!("multiplicity {multiplicity}")),
        structure.is_drawing.then(|| "drawing".into()),
        structure.lacks_hydrogens.then(|| "lacks H".into()),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join("; ")
}

#[track_caller]
fn check(format: Format, cases: &[(&str, &str)]) {
    for (text, expected) in cases {
        assert_eq!(show(text, format), *expected, "{text}");
        let from_windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
        assert_eq!(show(&from_windows, format), *expected, "{text}");
    }
}

fn only(text: &str, format: Format) -> Structure {
    structures(text, format).next().unwrap().unwrap()
}

#[test]
fn extensions_name_formats_in_any_case() {
    let found = ["extXYZ", "MOL", "mol2", "ent", "Com", "log"].map(Format::from_extension);
    assert_eq!(found, [Some(Xyz), Some(Sdf), Some(Mol2), Some(Pdb), Some(GaussianInput), None]);
}

#[test]
fn xyz_atoms() {
    check(
        Xyz,
        &[
            ("3\n\nC12 1 2 3\nCU\t0\t0\t0\t0.3\n46 0 0 1", "C 1 2 3, Cu 0 0 0, Pd 0 0 1"),
            ("3\n\nH 1.5D-1 1,25 −2\nX 0 0 0\nDA 0 0 1\n", "H 0.15 1.25 -2"),
            (
                "\n1\n\nH 0 0 0\n\n\n1\n\nHe 0 0 0\n>\n1\n\nLi 0 0 0\n\n",
                "H 0 0 0 | He 0 0 0 | Li 0 0 0",
            ),
            ("1\nProperties=forces:R:3:pos:R:3:species:S:1\n9 9 9 1 2 3 Ir", "Ir 1 2 3"),
            ("1\nProperties=\"Z:I:1:pos:R:3\"\n8 1 2 3", "O 1 2 3"),
        ],
    );
}

#[test]
fn xyz_comments() {
    for (comment, expected) in [
        ("   -75.81329003", "; -75.8133 Eh"),
        ("-75,81329003 !CONF1", "; -75.8133 Eh"),
        ("-75.8132900312 converged=true", "; -75.8133 Eh"),
        (" energy: -72.5 gnorm: 0.0003 xtb: 6.7.1 (edcfbbe)", "; -72.5 Eh"),
        ("Coordinates from ORCA-job my job E -40.25", "; -40.25 Eh"),
        ("complex 3: SCF Done: -1953.26 A.U.", "; -1953.26 Eh"),
        ("pbc=\"F F F\" energy=-27.211386 charge=-1 name=\"L 1\"", "; named L 1; -1 Eh; charge -1"),
        ("energy=-2.5 energy_units=Hartree id = L2 mult=3", "; named L2; -2.5 Eh; multiplicity 3"),
        ("note=\"id=7 \\\"x\\\" name=y\"", ""),
        ("Coordinates from ORCA-job input", ""),
        ("energy=-12.5", ""),
        ("Energy: 12.5", ""),
        ("17", ""),
        ("-12.5 kcal/mol", ""),
    ] {
        check(Xyz, &[(&format!("1\n{comment}\nH 0 0 0\n"), &format!("H 0 0 0{expected}"))]);
    }
}

#[test]
fn molfiles() {
    let hydroxide = "O 0 0 0, H 1 0 0; named hydroxide; charge -1";
    let drawing = format!("{hydroxide}; drawing");
    let old_style = V2000.replace("M  CHG  1   1  -1\n", "").replace("O   0  0", "O   0  5");
    check(
        Sdf,
        &[
            (V2000, hydroxide),
            (&format!("{V2000}{V2000}\n\n"), &format!("{hydroxide} | {hydroxide}")),
            (&old_style, hydroxide),
            (&V2000.replace("H   0  0", "H   0  3"), hydroxide),
            (&V2000.replace("    1.0000    0.0000    0.0000", "1 0,0 0"), hydroxide),
            (&V2000.replace("3D", "2D"), &drawing),
            (&V2000.replace("3D", ""), &drawing),
            (V3000, "Fe 0 0 1.5, Cl 0 0 4; charge 1"),
            (&V3000[1..], "Fe 0 0 1.5, Cl 0 0 4; charge 1"),
        ],
    );
}

#[test]
fn sdf_energies_need_a_known_unit() {
    for (data, expected) in [
        ("> <r_mmod_Potential_Energy-OPLS4>\n41.84\n\n", Some(10.0)),
        ("> <r_mmod_Relative_Potential_Energy-MM3*>\n4.184\n\n", Some(1.0)),
        (">  <Energy>  (1) \n12.5\n\n>  <Real charge>  (1) \n-1\n\n", Some(12.5)),
        ("> <Energy>\n12.5\n\n", None),
    ] {
        let energy = only(&V2000.replace("$$$$", &format!("{data}$$$$")), Sdf).energy;
        let rounded = energy.map(|energy| (KcalPerMol::from(energy).0 * 1e6).round() / 1e6);
        assert_eq!(rounded, expected, "{data}");
    }
}

#[test]
fn implicit_hydrogens_are_noticed_and_carbenes_are_not_mistaken_for_them() {
    for (atoms, bonds, lacks) in [
        ("C C O", "1 1 2,1 2 3", true),
        ("C O H", "1 1 2,1 2 3", true),
        ("O", "", true),
        ("O C O", "2 1 2,2 2 3", false),
        ("Ni C O", "1 1 2,2 2 3", false),
        ("C_RAD=1 F F", "1 1 2,1 1 3", false),
        ("C_CHG=-1 N", "3 1 2", false),
        ("C Cl C H H H", "1 1 2,1 1 3,1 3 4,1 3 5,1 3 6", false),
    ] {
        let mut table = vec!["BEGIN ATOM".to_string()];
        for (atom, number) in atoms.split(' ').zip(1..) {
            let (symbol, mark) = atom.split_once('_').unwrap_or((atom, ""));
            table.push(format!("{number} {symbol} 0 0 {number} 0 {mark}"));
        }
        table.push("BEGIN BOND".into());
        table.extend(bonds.split_terminator(',').map(|bond| format!("1 {bond}")));
        let text = format!("\n\n\n V3000\nM  V30 {}\nM  END", table.join("\nM  V30 "));
        assert_eq!(only(&text, Sdf).lacks_hydrogens, lacks, "{atoms}");
    }
    assert!(only(&MOL2.replace("N.ar", "C.3"), Mol2).lacks_hydrogens);
    for (bond, lacks) in [(1.43, true), (1.13, false)] {
        let atom =
            |name, x| format!("HETATM    1  {name}   UNL     1    {x:8.3}   0.000   0.000\n");
        assert_eq!(only(&(atom("C", 0.0) + &atom("O", bond)), Pdb).lacks_hydrogens, lacks);
    }
}

#[test]
fn mol2() {
    let atoms = "Cu 0 0 0, Cl 2 0 0, N 0 2 0";
    let named = MOL2.replace("*****", "L7");
    check(
        Mol2,
        &[
            (&format!("{MOL2}{named}"), &format!("{atoms} | {atoms}; named L7")),
            (&MOL2.replace("0.0 CU", "0.0 Du").replace("0.0 LP", "0.0 Du"), atoms),
            (&MOL2.replace("*****", "Molecule Name"), atoms),
        ],
    );
}

#[test]
fn pdb() {
    let model = "Ca 1 0 0, C -100 -200 0, H -101 -200 0, Pd 5 0 0; named salt";
    let twice = PDB.replace("END\n", "") + PDB.split_once('\n').unwrap().1;
    let remarked = format!("TITLE     ONE HETATM\nREMARK {}\n{PDB}", PDB.lines().nth(2).unwrap());
    check(Pdb, &[(PDB, model), (&remarked, model), (&twice, &format!("{model} | {model}"))]);
}

#[test]
fn the_indent_of_a_pdb_name_counts_only_if_the_file_keeps_to_the_standard() {
    for (names, expected) in [
        (&[" N  ", " CA ", "CA  ", "CO  ", "CD11", "1HB ", " MW "][..], "N C Ca Co C H"),
        (&["N   ", "CA  ", "HE1 ", "CD  ", "NE2 ", "PD  ", "FE  "], "N C H C N Pd Fe"),
    ] {
        let line = |name| format!("ATOM      1 {name} LYS     1       1.000   0.000   0.000\n");
        let atoms = only(&String::from_iter(names.iter().map(line)), Pdb).atoms;
        let symbols = Vec::from_iter(atoms.iter().map(|atom| atom.element.symbol()));
        assert_eq!(symbols.join(" "), expected);
    }
    for names in [["HG  ", "C1  "], ["OS10", " C1 "], ["CO1A", " C1 "]] {
        let line = |name| format!("ATOM      1 {name} LIG     1       1.000   0.000   0.000\n");
        let fault = catlens_io::read_structures(&names.map(line).concat(), Pdb).unwrap_err();
        assert!(fault.to_string().contains("may be"), "{fault}");
    }
}

#[test]
fn indented_pdb_names_may_have_two_letters() {
    for (name, symbol) in [("Cl1", "Cl"), ("BR2", "Br"), ("Pd", "Pd"), ("CD1", "C"), ("HE", "H")] {
        let line = format!("ATOM      1  {name:<3} MOL     1       1.000   0.000   0.000\n");
        assert_eq!(only(&line, Pdb).atoms[0].element.symbol(), symbol);
    }
}

#[test]
fn gaussian_cartesians() {
    for (route, molecule, expected) in [
        ("", "C 1 2 3\n6 0. 0. 1.\nX 0 0 0\nBq 0 0 0\nO-Bq 0 0 0", "C 1 2 3, C 0 0 1"),
        ("", "C -1 1.0 2.0 3.0\nH 0 0 0 1\nN,0,4.,5.,6.", "C 1 2 3, H 0 0 1, N 4 5 6"),
        ("", "C(Fragment=1, Iso=13) 1 2 3 ! note\n! note\nPd1 0 0 0", "C 1 2 3, Pd 0 0 0"),
        ("oniom(hf:uff)", "C-CT--0.1 0 1. 2. 3. H\nO-OH 0. 0. 1. L H-HC 1", "C 1 2 3, O 0 0 1"),
        ("Units=Bohr", "H 0 0 1", "H 0 0 0.5292"),
        ("units(deg,au)", "H 0 0 z\n\nz=2", "H 0 0 1.0584"),
        ("geom=connectivity", "H 0 0 1\n\n1 2 1.0\n\n--Link1--\n# geom=allcheck", "H 0 0 1"),
    ] {
        let text = format!("%mem=1GB\n# hf {route}\n\ntitle\n\n-1,2 0,1\n{molecule}\n\n");
        check(GaussianInput, &[(&text, &format!("{expected}; charge -1; multiplicity 2"))]);
    }
}

#[test]
fn a_z_matrix_keeps_its_distances_angles_and_handedness() {
    let atoms = only(Z_MATRIX, GaussianInput).atoms;
    let [o1, o2, h1, h2] = [0, 1, 2, 3].map(|index| atoms[index].position);
    // By IUPAC's rule, sin φ has the sign of the triple product of the three bonds in order.
    let (first, middle, last) = (o1 - h1, o2 - o1, h2 - o2);
    let found =
        [middle.length(), first.dot(middle), middle.dot(last), first.dot(middle.cross(last))];
    for (found, expected) in found.into_iter().zip([1.5, 0.0, 0.0, -1.5]) {
        assert!((found - expected).abs() < 1e-12, "{found} is not {expected}");
    }
}
