//! 3D structures from SMILES, against those that `fixtures/make_shapes.py` made with RDKit 2026.09.3.

use catlens_chem::building::{Assembly, Misfit, Part};
use catlens_chem::geometry::turn;
use catlens_chem::{Atom, Graph, Smiles};
use proptest::prelude::*;
use serde::Deserialize;

use super::{bend, distance, drawn, embedded, filled, group, torsion};
use crate::seeded;

#[derive(Deserialize)]
struct Shape {
    name: String,
    smiles: String,
    positions: Vec<[f64; 3]>,
    centres: Vec<[usize; 4]>,
    sides: Vec<[usize; 4]>,
}

fn root_mean_square(values: &[f64]) -> f64 {
    (values.iter().map(|value| value * value).sum::<f64>() / values.len() as f64).sqrt()
}

#[test]
fn bonds_stereochemistry_lengths_and_angles_are_rdkits() {
    let (mut stretches, mut bends) = (Vec::new(), Vec::new());
    for line in include_str!("../../fixtures/shapes.jsonl").lines() {
        let Shape { name, smiles, positions, centres, sides } = serde_json::from_str(line).unwrap();
        let written = Smiles::parse(&smiles).unwrap();
        let graph = Graph::new(written.elements(), written.bonds());
        let place = |(&element, &at): (_, &[f64; 3])| Atom { element, position: at.into() };
        let theirs = Vec::from_iter(graph.elements().iter().zip(&positions).map(place));
        for seed in 0..3 {
            let core = Part::from_smiles(&smiles).unwrap().into_core(seed).unwrap();
            assert_eq!(core.open, [""; 0], "{name}");
            let ours = Assembly::new(&core, &[], None).unwrap().build(seed).unwrap().atoms;
            assert_eq!(Graph::from_geometry(&ours).unwrap(), graph, "{name}");
            let [own, wanted] = [&ours, &theirs].map(|atoms| {
                let hand = |&[centre, a, b, c]: &[usize; 4]| {
                    turn(atoms[centre].position, [a, b, c].map(|atom| atoms[atom].position))
                };
                let side = |&which: &[usize; 4]| i32::from(torsion(atoms, which).abs() < 90.0);
                Vec::from_iter(centres.iter().map(hand).chain(sides.iter().map(side)))
            });
            assert_eq!(own, wanted, "{name}");
            for (a, b) in graph.bonds() {
                stretches.push(distance(&ours, a, b) - distance(&theirs, a, b));
                for (centre, end) in [(a, b), (b, a)] {
                    let others = graph.neighbours(centre).iter().filter(|&&other| other < end);
                    bends.extend(others.map(|&other| {
                        bend(&ours, [other, centre, end]) - bend(&theirs, [other, centre, end])
                    }));
                }
            }
        }
    }
    // A start for an optimisation need only be about as near as force fields are to each other.
    let (lengths, angles) = (root_mean_square(&stretches), root_mean_square(&bends));
    println!("{lengths:.3} Å, {angles:.1}°");
    assert!(lengths < 0.025 && angles < 3.0, "{lengths} Å, {angles}°");
}

#[test]
fn cyclohexanes_are_chairs_with_their_substituents_equatorial() {
    let is_chair = |atoms: &[Atom], ring: [usize; 6]| {
        let around =
            (0..6).map(|first| torsion(atoms, [0, 1, 2, 3].map(|step| ring[(first + step) % 6])));
        around.map(f64::abs).all(|degrees| (45.0..70.0).contains(&degrees))
    };
    for (seed, first) in (0..5).flat_map(|seed| [1, 7, 13].map(|first| (seed, first))) {
        let core = Part::from_smiles("P(C1CCCCC1)(C1CCCCC1)C1CCCCC1").unwrap().into_core(seed);
        let phosphine = filled(&core.unwrap(), &[]).unwrap().atoms;
        assert!(is_chair(&phosphine, std::array::from_fn(|step| first + step)));
        assert!(torsion(&phosphine, [0, first, first + 1, first + 2]).abs() > 160.0);
    }
    for decalin in ["C1CC[C@H]2CCCC[C@@H]2C1", "C1CC[C@H]2CCCC[C@H]2C1"].map(embedded) {
        assert!(is_chair(&decalin, [0, 1, 2, 3, 8, 9]) && is_chair(&decalin, [3, 4, 5, 6, 7, 8]));
    }
}

#[test]
fn amides_and_esters_are_z_and_allenes_are_twisted() {
    assert!(torsion(&embedded("O=C(C)NC"), [0, 1, 3, 4]).abs() < 10.0);
    assert!(torsion(&embedded("O=C(C)OC"), [0, 1, 3, 4]).abs() < 10.0);
    assert!((torsion(&embedded("CC=C=CC"), [0, 1, 3, 4]).abs() - 90.0).abs() < 5.0);
}

#[test]
fn what_a_smiles_leaves_open_is_named() {
    assert!(drawn("Cl[Ni]1([P](C)(C)C)Oc2ccccc2C=[N]1C").open.is_empty());
    for (smiles, open) in [
        ("CC(N)C(=O)O", &["the stereocentre C2"][..]),
        ("CC=CC", &["the double bond C2=C3"]),
        ("CC1CCC(C)CC1", &["the stereocentre C2", "the stereocentre C5"]),
        ("CC=C=CC", &["the allene at C3"]),
        ("Cc1cccc(O)c1-c1c(C)cccc1O", &["the axis C8–C9"]),
        ("CC1CCCCC1", &[]),
        ("C1CC2CCC1C2", &[]),
        ("CC(C)=CC1=CCCCC1", &[]),
    ] {
        assert_eq!(drawn(smiles).open, open, "{smiles}");
    }
    assert_eq!(group("C[c-]1ccc2ccccc12").unwrap().open, ["the face that binds at C2"]);
    assert!(group("C[c-]1cc2ccccc2c1").unwrap().open.is_empty());
}

#[test]
fn an_open_centre_is_the_same_in_every_copy() {
    let atoms = filled(&drawn("[*:1]C[*:2]"), &[("R1,R2", "*C(F)Cl")]).unwrap().atoms;
    let hand = |centre: usize| {
        turn(atoms[centre].position, [0, centre + 1, centre + 2].map(|atom| atoms[atom].position))
    };
    assert_eq!(hand(3) * hand(7), 1);
}

#[test]
fn what_cannot_be_built_says_why() {
    for (smiles, cause) in [
        ("*C(C", "a parenthesis has no partner"),
        ("[*:12]CQ", "`Q` at character 8"),
        ("*=O", "attachment point"),
        ("C*C", "attachment point"),
        ("[Na+].[Cl-]", "several molecules"),
        ("Cl[Pt@SP1](Cl)(<-N)<-N", "@SP1"),
        ("C1=C2CCC(C2)C1", "far out of shape"),
        // Camphor with one bridgehead turned inside out.
        ("CC1(C)[C@H]2CC[C@@]1(C)C(=O)C2", "far out of shape"),
    ] {
        let misfit: Misfit =
            Part::from_smiles(smiles).and_then(|part| part.into_core(0)).expect_err(smiles);
        assert!(misfit.to_string().contains(cause), "{smiles}: {misfit}");
    }
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn any_text_is_refused_or_built_with_its_atoms_apart(
        text in r"(C|C|C|c1ccccc1|N|O|P|\*|\[\*:A\]|\[N:1\]|\[C@H\]|\[Pd\]|\[O-\]|\(C\)|\(\*\)|=|#|/|1|->|\[|é){1,7}",
        core in prop::sample::select(vec!["Cl[Pd]Cl", "[Au+]", "[*:L]c1ccccc1[*:L]"]),
    ) {
        let alone = Part::from_smiles(&text).and_then(|part| filled(&part.into_core(0)?, &[]));
        for built in [alone, filled(&drawn(core), &[("L", &text), ("A", "Me")])].into_iter().flatten() {
            prop_assert!(built.atoms.iter().all(|atom| atom.position.is_finite()));
            prop_assert!(Graph::from_geometry(&built.atoms).is_ok());
        }
    }
}
