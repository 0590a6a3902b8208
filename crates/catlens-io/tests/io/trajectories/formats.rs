//! What must hold for every format.

use catlens_chem::{Snapshot, Vector};
use catlens_io::trajectories::{Error, is_trajectory, run_name};

use super::samples::{self, ATOMS, Dcd, EDGE, FRAMES, INTERVAL, position};
use super::{finish, open, read};

#[test]
fn a_dcd_title_may_be_longer_than_it_is_marked_as_mdanalysis_wrote_it() {
    let (whole, marker) = (samples::dcd(Dcd::default()), 164_u32.to_le_bytes());
    let bytes = [&whole[..92], &marker, &3_u32.to_le_bytes(), &[0; 240], &marker, &whole[184..]];
    assert_eq!(read(&[("run.dcd", bytes.concat())]).frames.len(), FRAMES);
}

#[test]
fn every_format_gives_the_same_run() {
    for (name, bytes) in samples::all() {
        let found = read(&[(name, bytes)]);
        assert_eq!((found.frames.len(), found.run.atoms()), (FRAMES, ATOMS), "{name}");
        let (has_times, has_cell) =
            (!name.ends_with("EXTXYZ"), !["run.xyz", "run.trj.gz"].contains(&name));
        assert_eq!(found.run.time_step(), has_times.then_some(INTERVAL), "{name}");
        assert_eq!(found.run.notes(), [""; 0], "{name}");
        for (number, frame) in found.frames.iter().enumerate() {
            // Single precision holds seven digits.
            let agrees =
                |atom: usize| frame.positions[atom].distance(position(number, atom)) < 3e-6;
            assert!(frame.positions.len() == ATOMS && (0..ATOMS).all(agrees), "{name}");
            let cube = has_cell.then(|| Vector::AXES.map(|axis| EDGE * axis));
            assert_eq!(frame.cell.map(|cell| cell.0), cube, "{name}");
            assert_eq!(frame.time, has_times.then_some(INTERVAL * number as f64), "{name}");
        }
    }
}

#[test]
fn selecting_and_skipping_give_part_of_the_same_frames() {
    for (name, bytes) in samples::all() {
        let all = read(&[(name, &bytes)]).frames;
        for (skipped, atoms) in [(0, vec![0]), (1, vec![11, 3, 4, 3]), (3, vec![1, 7]), (2, vec![])]
        {
            let mut run = open(&[(name, &bytes)]).unwrap();
            run.select(&atoms).unwrap();
            assert_eq!(run.skip(skipped).unwrap(), skipped);
            let part = |frame: &Snapshot| {
                let places = (0..ATOMS).filter(|atom| atoms.contains(atom));
                Snapshot { positions: places.map(|atom| frame.positions[atom]).collect(), ..*frame }
            };
            assert_eq!(
                finish(run).frames,
                all[skipped..].iter().map(part).collect::<Vec<_>>(),
                "{name}"
            );
        }
        let mut run = open(&[(name, &bytes)]).unwrap();
        run.select_in_place(&[9, 0, 2]).unwrap();
        let positions = finish(run).frames.remove(1).positions;
        let kept = |atom: &usize| positions[*atom] == all[1].positions[*atom];
        assert_eq!((0..ATOMS).filter(kept).collect::<Vec<_>>(), [0, 2, 9], "{name}");

        let mut run = open(&[(name, &bytes)]).unwrap();
        assert!(matches!(run.select(&[ATOMS]), Err(Error::NoSuchAtom { number: 13, .. })));
        assert_eq!((run.skip(100).unwrap(), run.position()), (FRAMES, FRAMES), "{name}");
    }
}

#[test]
fn frames_larger_than_the_buffer_are_read_and_skipped() {
    let atoms = 30_000;
    let mut xtc = molly::XTCWriter::new(Vec::new());
    let mut xyz = String::new();
    for frame in 0..3 {
        let positions: Vec<_> =
            (0..3_u64 * atoms).map(|at| ((at * at + frame) % 997) as f32).collect();
        xyz += &format!("{atoms}\n\n");
        xyz.extend(positions.chunks(3).map(|p| format!("O {}0 {}0 {}0\n", p[0], p[1], p[2])));
        xtc.write_frame(&molly::Frame { positions, precision: 1.0, ..Default::default() }).unwrap();
    }
    let expected = read(&[("run.xyz", &xyz)]).frames.remove(2).positions;
    for (name, bytes) in [("run.xyz", xyz.as_bytes()), ("run.xtc", &xtc.file)] {
        let mut run = open(&[(name, bytes)]).unwrap();
        run.select(&[5, 20_000]).unwrap();
        run.skip(2).unwrap();
        assert_eq!(finish(run).frames[0].positions, [expected[5], expected[20_000]], "{name}");
        let mut cut = open(&[(name, &bytes[..bytes.len() - 100])]).unwrap();
        assert_eq!((cut.skip(3).unwrap(), cut.is_truncated()), (2, true), "{name}");
    }
}

#[test]
fn a_placeholder_is_no_time_step() {
    let xtc = |steps, interval| samples::xtc(molly::Magic::Xtc1995, steps, interval);
    let dcd = |title| samples::dcd(Dcd { title: Some(title), ..Dcd::default() });
    let cases = [
        (xtc(500, 1000.0), Some(1000.0)),
        (xtc(1, 1000.0), None),
        (xtc(1, 100.0), None),
        (xtc(1, 0.0), None),
        (dcd("Created by OpenMM"), Some(INTERVAL)),
        (dcd("Created by DCD plugin"), None),
    ];
    for (bytes, step) in cases {
        let found = read(&[("run", bytes)]);
        assert_eq!((found.run.time_step(), found.frames[1].time), (step, step));
    }
}

#[test]
fn trajectories_are_told_from_other_files() {
    let folder = tempfile::tempdir().unwrap();
    let (one, two) = ("1\n\nH 0 0 0\n\n", "1\n\nH 0 0 0\n1\n\nH 0 0 1\n");
    let forces = two.replace("\n\n", "\n# ORCA AIMD Force Step 0, t=0.00 fs\n");
    let cases = [
        ("run.TRJ.GZ", "", true),
        ("run.xyz", two, true),
        ("water-pos-1.xyz", two, true),
        ("water-vel-1.xyz", two, false),
        ("forces.xyz", &forces, false),
        ("start.xyz", one, false),
        ("md.inp", two, false),
    ];
    for (name, text, expected) in cases {
        std::fs::write(folder.path().join(name), text).unwrap();
        assert_eq!(is_trajectory(&folder.path().join(name)), expected, "{name}");
    }
    assert_eq!(run_name("300K/run.1.trj.gz".as_ref()), "run.1");
}
