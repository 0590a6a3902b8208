//! Substituents on a core that stays as it is.

use catlens_chem::building::{Misfit, Part};
use catlens_chem::geometry::turn;
use catlens_chem::steric::Radii;
use catlens_chem::{Atom, Dummy, Graph, Smiles, Stereo, Structure};
use proptest::prelude::*;

use super::{distance, drawn, embedded, filled, fixed, group, joined, those, torsion};
use crate::seeded;

const GROUPS: [&str; 10] =
    ["H", "Me", "tBu", "Ph", "Mes", "Cy", "OMe", "CO2Me", "*/C=C\\C", "*C#C[Si](C)(C)C"];

/// Whether two geometries are one stereoisomer of one compound, by the reader of `describe`.
fn are_alike(a: &[Atom], b: &[Atom]) -> bool {
    let [a, b] = [a, b].map(|atoms| {
        let graph = Graph::from_geometry(atoms).unwrap();
        (graph.fingerprint(), Stereo::of(&graph, atoms, &graph.colours()))
    });
    a.0 == b.0 && a.1.agrees_with(&b.1)
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn the_core_stays_and_nothing_clashes(groups in prop::array::uniform3(prop::sample::select(&GROUPS[..]))) {
        let atoms = embedded("Br[C@H]1C[C@H](Br)N(Br)C1=O");
        let replaced = those(&atoms, "Br");
        let sites = ["R1", "R2", "R3"];
        let core = fixed(&atoms, &Vec::from_iter(sites.into_iter().zip(replaced.clone()))).unwrap();
        let built = filled(&core, &Vec::from_iter(sites.into_iter().zip(groups))).unwrap();

        let kept = Vec::from_iter(atoms.iter().filter(|atom| atom.element.symbol() != "Br").copied());
        prop_assert_eq!(&built.atoms[..kept.len()], &kept[..]);
        let graph = Graph::from_geometry(&built.atoms).unwrap();
        prop_assert_eq!(graph.molecules().len(), 1);
        for (site, gone) in sites.into_iter().zip(replaced) {
            let first = built.fragments.iter().position(|label| label == site).unwrap();
            let anchor = built.atoms[graph.neighbours(first)[0]].position;
            let turned = (built.atoms[first].position - anchor).angle_between(atoms[gone].position - anchor);
            prop_assert!(turned.to_degrees() < 15.0);
        }
        let radius = |atom: usize| Radii::Bondi.of(graph.elements()[atom]).unwrap();
        for (a, b) in graph.atoms().flat_map(|a| (0..a).map(move |b| (a, b))) {
            let is_near = distance(&built.atoms, a, b) < 0.7 * (radius(a) + radius(b));
            prop_assert!(!is_near || graph.path(a, b, 4, |_, _| true).is_some());
        }
    }
}

#[test]
fn a_substituent_keeps_its_configuration_as_smiles_and_as_geometry() {
    let core = fixed(&embedded("Brc1ccccn1"), &[("R", 0)]).unwrap();
    for (chain, other) in
        [("[C@H](O)/C=C/C", "[C@@H](O)/C=C/C"), ("[C@H](O)/C=C\\C", "[C@H](O)/C=C/C")]
    {
        let [whole, wrong] = [chain, other].map(|chain| embedded(&format!("n1ccccc1{chain}")));
        let from_smiles = filled(&core, &[("R", &format!("*{chain}"))]).unwrap().atoms;

        let mut atoms = embedded(&format!("Br{chain}"));
        let dummies = vec![Dummy { label: String::new(), position: atoms.remove(0).position }];
        let part =
            Part::from_structure(&Structure { atoms, dummies, ..Structure::default() }, &[], &[]);
        let part = part.unwrap().into_substituent(&[], 0).unwrap();
        let from_geometry = joined(&core, &[("R", &part)]).unwrap().build(0).unwrap().atoms;
        for built in [from_smiles, from_geometry] {
            assert!(are_alike(&built, &whole) && !are_alike(&built, &wrong), "{chain}");
        }
    }
}

#[test]
fn a_double_bond_in_a_medium_ring_is_cis_or_trans() {
    for size in [8, 10, 12] {
        let chain = "C".repeat(size - 4);
        let [cis, trans, again] = ["C1/C=C\\C", "C1/C=C/C", "C1\\C=C\\C"]
            .map(|start| embedded(&format!("{start}{chain}1")));
        assert!(!are_alike(&cis, &trans) && are_alike(&trans, &again), "{size}");
    }
}

#[test]
fn a_part_with_two_points_closes_a_ring_in_the_order_of_its_labels() {
    let atoms = embedded("Brc1cccnc1Br");
    let core = fixed(&atoms, &[("R", 0), ("R", 7)]).unwrap();
    for (part, product) in [
        ("*C=CC=C*", "c1ccc2ncccc2c1"),
        ("[*:1]OCC[*:2]", "O1CCc2ncccc12"),
        ("[*:2]OCC[*:1]", "C1COc2ncccc12"),
    ] {
        assert!(
            are_alike(&filled(&core, &[("R", part)]).unwrap().atoms, &embedded(product)),
            "{part}"
        );
    }
    let spiro = filled(
        &fixed(&embedded("BrC1(Br)COC1"), &[("R", 0), ("R", 2)]).unwrap(),
        &[("R", "*CCCCC*")],
    );
    assert!(are_alike(&spiro.unwrap().atoms, &embedded("C1OCC12CCCCC2")));
}

#[test]
fn a_site_replaces_a_whole_group_and_a_part_may_carry_a_site() {
    let core = fixed(&embedded("c1ccc2ccccc2c1C(C)C"), &[("R", 10)]).unwrap();
    let built = filled(&core, &[("A", "CF3"), ("R", "*O[*:A]")]).unwrap();
    let wanted = Smiles::parse("c1ccc2ccccc2c1OC(F)(F)F").unwrap();
    let wanted = Graph::new(wanted.elements(), wanted.bonds());
    assert_eq!(Graph::from_geometry(&built.atoms).unwrap().fingerprint(), wanted.fingerprint());
    assert_eq!(built.fragments[16..], ["core", "R", "A", "A", "A", "A"]);
}

#[test]
fn a_chelate_given_in_3d_keeps_its_axis() {
    let free = embedded("CP(C)c1cccc(C)c1-c1c(C)cccc1P(C)C");
    for hand in [1.0, -1.0] {
        let atoms = Vec::from_iter(
            free.iter().map(|atom| Atom { position: hand * atom.position, ..*atom }),
        );
        let twist = torsion(&atoms, [3, 9, 10, 16]);
        let part =
            Part::from_structure(&Structure { atoms, ..Structure::default() }, &[], &[]).unwrap();
        let part = part.into_substituent(&[], 0).unwrap();
        let complex = joined(&drawn("Cl[Pd]Cl"), &[("L", &part)]).unwrap().build(0).unwrap().atoms;
        assert!(twist * torsion(&complex, [6, 12, 13, 19]) > 0.0);
        assert!([4, 20].iter().all(|&phosphorus| distance(&complex, 1, phosphorus) < 2.5));
    }
}

#[test]
fn a_p_stereogenic_ligand_keeps_its_hand_on_the_metal() {
    for smiles in ["[P@](C)(CC)c1ccccc1", "[P@@](C)(CC)c1ccccc1"] {
        let (free, bound) =
            (embedded(smiles), filled(&drawn("Cl[Au]"), &[("L", smiles)]).unwrap().atoms);
        let hand =
            |atoms: &[Atom]| turn(atoms[0].position, [1, 2, 4].map(|atom| atoms[atom].position));
        assert_eq!(hand(&free) * hand(&bound[2..]), 1);
    }
}

#[test]
fn what_does_not_fit_says_why() {
    let crowded = fixed(&embedded("Brc1c(C(C)(C)C)cccc1C(C)(C)C"), &[("R", 0)]).unwrap();
    let misfit = filled(&crowded, &[("R", "*C(C(C)(C)C)(C(C)(C)C)C(C)(C)C")]).unwrap_err();
    assert!(misfit.to_string().starts_with("it does not fit"), "{misfit}");
    assert!(filled(&crowded, &[("R", "F")]).is_ok());
    assert!(matches!(filled(&crowded, &[("R", "*CC*")]), Err(Misfit::Places { .. })));
    assert!(matches!(filled(&crowded, &[("R", "CP(C)C")]), Err(Misfit::NotOnMetal(_))));
    assert!(matches!(filled(&crowded, &[("R", "*C[*:A]")]), Err(Misfit::Unfilled(_))));
    assert!(matches!(
        filled(&crowded, &[("R", "Me"), ("A", "*C[*:C]"), ("C", "*C[*:A]")]),
        Err(Misfit::Circular(_))
    ));

    let (benzene, ethanol) = (embedded("c1ccccc1"), embedded("CCO"));
    assert!(matches!(fixed(&benzene, &[("R", 0)]), Err(Misfit::InRing(_))));
    assert!(matches!(fixed(&ethanol, &[("R1", 2), ("R2", 8)]), Err(Misfit::CutTwice(_))));
    assert!(fixed(&benzene, &[("R", 12)]).unwrap_err().to_string().contains("no atom 13, only 12"));
    assert!(matches!(group("CCC"), Err(Misfit::NoDonor)));
}
