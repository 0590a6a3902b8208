//! The dialects of XYZ, their side files, and LAMMPS's dumps.

use catlens_chem::{Atom, BOHR, Element, Hartree, Vector};
use catlens_io::trajectories::{EnergySource, Format, Options, Trajectory, Writer};

use super::{Outcome, finish, message, open, open_with, read, symbols};

const ENER: &str = "#  Step Nr.  Time[fs]  Kin.[a.u.]  Temp[K]  Pot.[a.u.]  Cons Qty[a.u.]\n";

/// One hydrogen atom under each of these comments.
fn xyz(comments: &[&str]) -> String {
    comments.iter().map(|comment| format!("1\n{comment}\nH 0 0 1\n")).collect()
}

fn energies(found: &Outcome) -> Vec<Option<f64>> {
    found.frames.iter().map(|frame| frame.energy.map(|energy| energy.0)).collect()
}

#[test]
fn an_energy_needs_a_known_unit() {
    let orca = |energy| {
        format!("# ORCA AIMD Position Step 0, t=0.00 fs, E_Pot={energy}, Unit is Angstrom")
    };
    let cases = [
        (" energy: -2.0 gnorm: 0.1 xtb: 6.7.1 (edcfbbe)", Format::XtbXyz, true),
        (" i =  20, time =  20.000, E =  -2.0", Format::Cp2kXyz, true),
        (&orca("-2.0 Hartree"), Format::OrcaXyz, true),
        (&orca("-5250.99927896 kJ mol^-1"), Format::OrcaXyz, true),
        (&orca("-2.0 Rydberg"), Format::OrcaXyz, false),
        ("Properties=species:S:1:pos:R:3 energy=-54.422772492", Format::ExtendedXyz, true),
        ("energy=-1255.018948126 energy_unit=kcal/mol", Format::Xyz, true),
        ("energy=-2.0", Format::Xyz, false),
        ("E = -2.0", Format::Xyz, false),
    ];
    for (comment, format, is_known) in cases {
        let found = read(&[("run.xyz", xyz(&[comment]))]);
        assert_eq!(found.run.format(), format, "{comment}");
        assert_eq!(
            energies(&found)[0].map(|energy| (energy + 2.0).abs() < 1e-9),
            is_known.then_some(true)
        );
        assert_eq!(found.run.energy_source(), is_known.then_some(&EnergySource::Comments));
        assert_eq!(
            found.run.notes().concat().contains("unit is not known"),
            !is_known,
            "{comment}"
        );
    }
}

#[test]
fn lines_may_end_in_a_carriage_return_alone() {
    // Long enough to be read in several blocks.
    let run = xyz(&["a comment"; 5000]).replace('\n', "\r");
    assert_eq!(read(&[("run.xyz", run)]).frames.len(), 5000);
    for (name, topology) in super::topologies::samples() {
        let files = [("run.dump", super::topologies::dump(8).repeat(2)), (name, topology)];
        let found = read(&files.map(|(name, text)| (name, text.replace('\n', "\r"))));
        assert_eq!((found.frames.len(), &*symbols(&found.run)), (2, "C N H Ca O Cu Na"), "{name}");
    }
}

#[test]
fn the_habits_of_editors_and_programs_change_nothing() {
    let plain = "2\n\nCl 1.5 0 -2\nH 0.001 0 0\n".repeat(2);
    let variants = [
        format!("\u{feff}{}", plain.replace('\n', "\r\n")),
        format!("{plain}\n \n\t"),
        plain.trim_end().into(),
        plain.replace(' ', "\t").replace("0\n2", "0\n>\n2"),
        plain.replacen("Cl", "CL", 1).replace("H", "1"),
        plain.replace("1.5", "+.15D1").replace("0.001", "1e-3").replace("-2", "-2. extra"),
        plain.replace("2\n\n", "3\n\nX 9 9 9\n"),
        "2\nProperties=pos:R:3:species:S:1\n1.5 0 -2 Cl\n0.001 0 0 H\n".repeat(2),
    ];
    let expected = read(&[("run.xyz", &plain)]).frames;
    assert_eq!(expected[1].positions[0], Vector::new(1.5, 0.0, -2.0));
    for text in variants {
        let found = read(&[("run.xyz", &text)]);
        assert_eq!((&found.frames, &*symbols(&found.run)), (&expected, "Cl H"), "{text}");
    }
    let padded = finish(open(&[("run.xyz", plain + "2\n\nCl 1.5 0\n\n\n")]).unwrap());
    assert!(padded.frames == expected && padded.run.is_truncated());
}

#[test]
fn comments_give_lengths_and_periodicity() {
    let frame = |comment| read(&[("run.xyz", xyz(&[comment]))]).frames.remove(0);
    assert_eq!(frame("# ORCA AIMD Position Step 0, t=0.00 fs, Unit is Bohr").positions[0].z, BOHR);
    assert!(frame("Lattice=\"5 0 0 0 5 0 0 0 5\" pbc=\"T T F\"").cell.is_some());
    assert!(frame("Lattice=\"5 0 0 0 5 0 0 0 5\" pbc=\"F F F\"").cell.is_none());
}

#[test]
fn side_files_are_matched_by_step_through_a_restart() {
    let steps = [2, 4, 6, 4, 8].map(|step| format!("Atoms. Timestep: {step}"));
    let rows = [0, 1, 2, 3, 4, 5, 6, 3, 4, 5].iter().enumerate();
    let rows: String =
        rows.map(|(row, step)| format!("{step} {step}.0 0 300 -{row} 0\n")).collect();
    let cell = "# Step Time [fs] Ax [Angstrom]\n4 4.0 9 0 0 0 9 0 0 0 9 729\n";
    let found = read(&[
        ("w-pos-1.xyz", xyz(&steps.each_ref().map(String::as_str))),
        ("w-1.ener", format!("{ENER}{rows}8 8.0 0 300 -1")),
        ("w-1.cell", cell.into()),
    ]);
    assert_eq!(energies(&found), [Some(-2.0), Some(-4.0), Some(-6.0), Some(-8.0), None]);
    let has_cell: Vec<_> = found.frames.iter().map(|frame| frame.cell.is_some()).collect();
    assert_eq!(has_cell, [false, true, false, true, false]);
    assert_eq!((found.run.time_step(), found.run.side_files().len()), (Some(2.0), 2));
    let notes = found.run.notes().concat();
    assert!(notes.contains("from 6 to 4 fs at frame 3"), "{notes}");
    assert!(notes.contains("w-1.ener has no row for some frames, first for 4"), "{notes}");
}

#[test]
fn side_files_serve_only_where_they_are_understood() {
    let orca = xyz(&["# ORCA AIMD Position Step 1, t=0.50 fs"]);
    let table = "# Step; Sim. Time; Iter; E_Kin; E_Pot\n\
                 0; 0.0; ; 0.1; -76.1\n 1; 0.5; 6; ; -76.2\n 2; 1.0; 6; 0.1; \n";
    let found = read(&[("job-traj.xyz", &*orca), ("job-md-ener.csv", table)]);
    assert_eq!(energies(&found), [Some(-76.2)]);
    assert!(matches!(found.run.energy_source(), Some(EnergySource::SideFile(_))));
    assert_eq!(energies(&read(&[("job-2.xyz", &*orca), ("job-md-ener.csv", table)])), [None]);

    let ener = format!("{ENER}1 0.5 0 300 -1 0\n");
    let cases = [
        (xyz(&[""]), ener.clone(), "no step or time"),
        (orca.clone(), ener.replace("a.u.", "Ry"), "units"),
    ];
    for (text, table, expected) in cases {
        let found = read(&[("run.xyz", text), ("run.ener", table)]);
        assert!(energies(&found) == [None] && found.run.notes()[0].contains(expected));
    }
    let found =
        message(&[("run.xyz", orca), ("run.ener", ener.replace("-1", "**"))], &Options::default());
    assert!(found.contains("run.ener, line 2: expected a row of numbers"), "{found}");
}

#[test]
fn every_kind_of_dump_coordinates_names_the_same_point() {
    // The corner is (1, 2, 3), and the edges (10, 0, 0), (−2, 8, 0) and (1, 2, 4).
    let tilted = "xy xz yz pp pp pp\n-1 12 -2\n2 12 1\n3 7 2";
    let general = "abc origin pp pp pp\n10 0 0 1\n-2 8 0 2\n1 2 4 3";
    let (inside, travelled) = (Vector::new(6.0, 5.0, 5.0), Vector::new(15.0, 3.0, 1.0));
    let cases = [
        ("x y z\n6 5 5", false, inside),
        ("z q x y\n5 0 6 5", true, inside),
        ("xs ys zs ix iy iz\n0.5 0.25 0.5 1 0 -1", false, inside),
        ("xs ys zs ix iy iz\n0.5 0.25 0.5 1 0 -1", true, travelled),
        ("xsu ysu zsu\n1.5 0.25 -0.5", false, travelled),
        ("x y z xu yu zu ix iy iz\n6 5 5 15 3 1 1 0 -1", true, travelled),
    ];
    for (bounds, (atoms, unwrap, expected)) in
        [tilted, general].into_iter().flat_map(|b| cases.map(|c| (b, c)))
    {
        let text = format!(
            "ITEM: TIMESTEP\n0\nITEM: NUMBER OF ATOMS\n1\nITEM: BOX BOUNDS {bounds}\nITEM: ATOMS {atoms}\n"
        );
        let options = Options { unwrap, ..Options::default() };
        let found = finish(open_with(&[("run.dump", text.repeat(2))], &options).unwrap());
        assert_eq!(found.frames[1].positions, [expected], "{text}");
        assert_eq!(found.frames[1].cell.unwrap().0[2], Vector::new(1.0, 2.0, 4.0));
        assert!(found.run.notes()[0].contains("no ids"));
    }
}

#[test]
fn a_time_in_extended_xyz_needs_its_unit() {
    for (unit, step) in [("time_unit=fs", Some(0.5)), ("time_unit=ps", Some(500.0)), ("", None)] {
        let comments = [0.0, 0.5, 1.0].map(|time| format!("pbc=\"F F F\" Time={time} {unit}"));
        let found = read(&[("run.xyz", xyz(&comments.each_ref().map(String::as_str)))]);
        assert_eq!((found.run.time_step(), found.run.solute()), (step, None));
    }
}

#[test]
fn a_written_run_states_its_time_step_energies_and_solute() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("run.xyz.gz");
    // Frames a picosecond apart are believed here, though converters write that by default.
    let mut writer =
        Writer::create(&path, 1000.0, catlens_chem::State { charge: -1, multiplicity: 1 }, Some(1))
            .unwrap();
    let atom = |element, x| Atom { element, position: Vector::X * x };
    for x in [1.25, -2.5, 1e5] {
        writer.push(&[atom(Element::O, 0.0), atom(Element::H, x)], Hartree(-x)).unwrap();
    }
    writer.finish().unwrap();
    let found = finish(Trajectory::open(&path, &Options::default()).unwrap());
    assert_eq!((found.run.time_step(), found.run.solute()), (Some(1000.0), Some(1)));
    assert_eq!((found.frames.len(), symbols(&found.run).as_str()), (3, "O H"));
    assert!(found.frames.iter().all(|it| (it.energy.unwrap().0 + it.positions[1].x).abs() < 1e-8));
}
