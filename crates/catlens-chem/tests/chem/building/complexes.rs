//! Ligands on metals.

use catlens_chem::Graph;
use catlens_chem::building::{Misfit, Polyhedron};
use catlens_chem::geometry::turn;

use super::{bend, distance, drawn, filled, fixed, group, joined, those, torsion};

#[test]
fn donors_are_found_where_they_are_plain() {
    for (smiles, binding) in [
        ("CC(C)[C@H]1COC(NC2=N[C@@H](C(C)C)CO2)=N1", "N,N"),
        ("CC1COC(=N1)c1cccc(n1)C1=NC(C)CO1", "N,N,N"),
        ("CN(C)P1OCCO1", "P"),
        ("CP(C)c1ccccc1C1=NCCO1", "P,N"),
        ("COc1ccccc1P(C)C", "P"),
        ("C[O:1]c1ccccc1[P:1](C)C", "O,P"),
        ("CN1C=CN(C)[C]1", "C"),
        ("CC#N", "N"),
        ("CC(=O)C=C(C)[O-]", "O,O"),
        ("CC(=O)[CH-]C(C)=O", "O,O"),
        ("[CH2-]C=C", "η3"),
        ("Nc1ccccc1N", "N,N"),
        ("CO", "C"),
        ("CC(=O)[O-]", "O"),
        ("[C-]#[O+]", "C"),
        ("[cH-]1cccc1", "η5"),
        ("[CH:1]1=[CH:1]CC[CH:1]=[CH:1]CC1", "η2,η2"),
        ("CN(C)C(=S)[S-]", "S,S"),
        ("CN1C=NN(C)[C]1", "C"),
        ("[O-]c1cccc2cccnc12", "O,N"),
        ("c1cnc2ncccc2c1", "N,N"),
        ("CP(C)c1cccc2cccc(P(C)C)c12", "P,P"),
        ("CC1(C)c2cccc(P(C)C)c2Oc2c(P(C)C)cccc21", "P,P"),
        ("CN1CCN(C)CC1", "N,N"),
        ("NCCO", "N"),
    ] {
        assert_eq!(group(smiles).unwrap().binding.unwrap(), binding, "{smiles}");
    }
    assert!(["CC(=O)C=C(C)[O-]", "CC(=O)[O-]"].iter().all(|it| group(it).unwrap().open.is_empty()));
    assert!(matches!(group("c1cnnc(n1)P(C)C"), Err(Misfit::AmbiguousDonors(_))));
}

#[test]
fn donors_that_cannot_face_one_metal_are_no_chelate() {
    for smiles in [
        "c1ccc(-c2cccnc2)nc1",
        "CP(C)CCc1cccnc1",
        "CN1CCC[C@H]1c1cccnc1",
        "c1cc(-c2ccncc2)ccn1",
        "c1cnccn1",
        "c1cncnc1",
        "CP(C)c1cccc(c1)P(C)C",
        "CP(C)C#CP(C)C",
        "N#CCCC#N",
    ] {
        assert!(matches!(group(smiles), Err(Misfit::AmbiguousDonors(_))), "{smiles}");
    }
}

/// The bites are the textbook ones of dppm, dppe, dppp and bipyridine. A start need only be near.
#[test]
fn chelates_close_with_their_usual_bites_in_the_square_plane() {
    let core = drawn("Cl[Pd]Cl");
    for (smiles, donor, bite) in [
        ("CP(C)CP(C)C", "P", 72.0),
        ("CP(C)CCP(C)C", "P", 85.0),
        ("CP(C)CCCP(C)C", "P", 91.0),
        ("c1ccc(-c2ccccn2)nc1", "N", 80.0),
    ] {
        let atoms = filled(&core, &[("L", smiles)]).unwrap().atoms;
        let donors = those(&atoms, donor);
        assert_eq!(
            Graph::from_geometry(&atoms).unwrap().neighbours(1),
            [0, 2, donors[0], donors[1]]
        );
        assert!((bend(&atoms, [donors[0], 1, donors[1]]) - bite).abs() < 8.0, "{smiles}");
        assert!(
            donors.iter().all(|&it| bend(&atoms, [it, 1, 0]).max(bend(&atoms, [it, 1, 2])) > 165.0)
        );
    }
    let misfit = filled(&core, &[("L", "c1cc(-c2cc[n:1]cc2)cc[n:1]1")]).unwrap_err();
    assert!(misfit.to_string().starts_with("it does not fit"), "{misfit}");
}

#[test]
fn a_lone_chelate_keeps_its_bite() {
    for (smiles, donor, bite) in [("dppe", "P", 85.0), ("bpy", "N", 80.0)] {
        let atoms = filled(&drawn("[Cu+]"), &[("L", smiles)]).unwrap().atoms;
        let donors = those(&atoms, donor);
        assert_eq!(Graph::from_geometry(&atoms).unwrap().neighbours(0), donors);
        assert!((bend(&atoms, [donors[0], 0, donors[1]]) - bite).abs() < 8.0, "{smiles}");
    }
}

#[test]
fn a_long_chelate_spans_gold() {
    let atoms = filled(&drawn("[Au+]"), &[("L", "CP(C)CCCCCCCP(C)C")]).unwrap().atoms;
    let donors = those(&atoms, "P");
    assert!(bend(&atoms, [donors[0], 0, donors[1]]) > 165.0);
}

#[test]
fn four_ligands_are_tetrahedral_on_d10_and_square_on_d8() {
    use Polyhedron::{SquarePlanar, Tetrahedral};
    for (core, ligand, polyhedron) in [
        ("*[Pd](*)(*)*", "PMe3", Tetrahedral),
        ("*[Ni](*)(*)*", "CO", Tetrahedral),
        ("*[Ni](*)(*)*", "cod", Tetrahedral),
        ("CP(C)(C)->[Ni]1<-C=C->1", "bpy", Tetrahedral),
        ("*[Pd+2](*)(*)*", "MeCN", SquarePlanar),
        ("*[Rh+](*)(*)*", "cod", SquarePlanar),
        ("*[Ni](*)(*)*", "acac", SquarePlanar),
        ("C[Ni]C", "bpy", SquarePlanar),
    ] {
        let assembly = joined(&drawn(core), &[("L", &group(ligand).unwrap())]).unwrap();
        assert_eq!(assembly.polyhedron, Some(polyhedron), "{ligand} on {core}");
        assembly.build(0).unwrap();
    }
}

#[test]
fn a_pincer_is_meridional() {
    let atoms =
        filled(&drawn("Cl[Ru](Cl)Cl"), &[("L", "n1ccccc1-c1cccc(n1)-c1ccccn1")]).unwrap().atoms;
    let donors = those(&atoms, "N");
    assert!(bend(&atoms, [donors[0], 1, donors[2]]) > 150.0);
}

#[test]
fn one_ligand_takes_the_place_of_another_on_a_fixed_core() {
    let parent = filled(&drawn("Cl[Pd]Br"), &[("L", "CN(C)CCN(C)C")]).unwrap().atoms;
    let core = fixed(&parent, &[("L", those(&parent, "N")[0])]).unwrap();
    let bare = fixed(&parent[..3], &[]).unwrap();
    for (core, smiles) in [(&core, "CP(C)CCP(C)C"), (&core, "CP(C)C"), (&bare, "CP(C)CCP(C)C")] {
        let atoms = filled(core, &[("L", smiles)]).unwrap().atoms;
        assert_eq!((&atoms[..3], those(&atoms, "N").len()), (&parent[..3], 0));
        let trans = |halide| {
            those(&atoms, "P").iter().filter(|&&it| bend(&atoms, [it, 1, halide]) > 160.0).count()
        };
        assert_eq!([trans(0), trans(2)], [1, 1], "{smiles}");
    }
}

#[test]
fn an_anion_that_a_ligand_replaces_takes_its_charge_along() {
    for (parent, ligand, replaced, new, charge) in [
        ("Cl[Au]", "PMe3", "Cl", "[Br-]", 0),
        ("Cl[Au]", "PMe3", "Cl", "MeCN", 1),
        ("Cl[Au]", "PMe3", "Cl", "Me", 0),
        ("Cl[Au]", "PMe3", "P", "MeCN", 0),
        ("Cl[Au]", "PMe3", "P", "[Br-]", -1),
        ("Cl[Ti+](Cl)Cl", "Cp", "C", "Cp*", 0),
        ("C[Pt+]<-P(C)(C)C", "acac", "O", "acac", 0),
        ("C[Pt+]<-P(C)(C)C", "acac", "O", "MeCN", 1),
    ] {
        let atoms = filled(&drawn(parent), &[("L", ligand)]).unwrap().atoms;
        let core = fixed(&atoms, &[("L", those(&atoms, replaced)[0])]).unwrap();
        let assembly = joined(&core, &[("L", &group(new).unwrap())]).unwrap();
        assert_eq!(assembly.charge, charge, "{new} for {replaced} on {parent}");
    }
}

#[test]
fn a_fifth_ligand_sits_on_top_of_a_square() {
    let square = filled(&drawn("Cl[Rh-3](Cl)(Cl)Cl"), &[]).unwrap().atoms;
    let atoms = filled(&fixed(&square, &[]).unwrap(), &[("L", "[C-]#[O+]")]).unwrap().atoms;
    assert!(
        [0, 2, 3, 4].iter().all(|&chlorine| (bend(&atoms, [chlorine, 1, 5]) - 90.0).abs() < 3.0)
    );
}

#[test]
fn a_ring_binds_side_on_and_a_marked_arm_turns_to_the_metal() {
    let parent = filled(&drawn("C[Ti+](C)C"), &[("L", "[cH-]1cccc1")]).unwrap().atoms;
    let core = fixed(&[&parent[..3], &parent[4..10]].concat(), &[]).unwrap();
    let atoms = filled(&core, &[("L", "[*:A][c-]1cccc1"), ("A", "*CC[O:1]C")]).unwrap().atoms;
    assert_eq!(Graph::from_geometry(&atoms).unwrap().neighbours(1).len(), 2 + 5);
    assert!((2.66..3.1).contains(&distance(&atoms, 1, those(&atoms, "O")[0])));
}

#[test]
fn a_ferrocene_keeps_its_iron_when_it_chelates() {
    let dmpf = "CP(C)[C-]12->[Fe+2]3456789(<-[CH]1=[CH]->3[CH]->4=[CH]2->5)<-[CH]1=[CH]->6[C-]->7(P(C)C)[CH]->8=[CH]1->9";
    let atoms = filled(&drawn("Cl[Pd]Cl"), &[("L", dmpf)]).unwrap().atoms;
    let graph = Graph::from_geometry(&atoms).unwrap();
    assert_eq!([1, those(&atoms, "Fe")[0]].map(|metal| graph.neighbours(metal).len()), [4, 10]);
}

#[test]
fn an_open_axis_has_one_sense_in_a_whole_library() {
    // The torsion about each bond that joins two rings, between their carbons that bear no methyl.
    let twists = |core: &str, ligand: &str| {
        let atoms = filled(&drawn(core), &[("L", ligand)]).unwrap().atoms;
        let graph = Graph::from_geometry(&atoms).unwrap();
        let bears_heteroatom = |&atom: &usize| {
            graph.covalent(atom).any(|it| ["O", "P"].contains(&atoms[it].element.symbol()))
        };
        let is_aromatic = |atom: usize| graph.ring(atom).is_some_and(|ring| ring.len() == 6);
        let twist = |(a, b): (usize, usize)| {
            let is_axis = is_aromatic(a)
                && is_aromatic(b)
                && graph.ring_along(a, b).is_none_or(|ring| ring.len() > 6);
            let [near, far] = [a, b].map(|end| graph.covalent(end).find(bears_heteroatom));
            Some(torsion(&atoms, [near.filter(|_| is_axis)?, a, b, far?]))
        };
        Vec::from_iter(graph.bonds().filter_map(twist))
    };
    let cores =
        ["Cl[Pd](Cl)(*)*", "Cl[Pt](Cl)(*)*", "Cl[Ni](Cl)(*)*", "Br[Pd](Br)(*)*", "I[Pt](I)(*)*"];
    let monophos = "CN(C)P1Oc2ccc3ccccc3c2-c2c(O1)ccc1ccccc21";
    for (ligand, axes) in [("CP(C)c1cccc(C)c1-c1c(C)cccc1P(C)C", 5), (monophos, 10)] {
        let all = cores.map(|core| twists(core, ligand)).concat();
        assert!(all.len() == axes && all.iter().all(|twist| twist * all[0] > 900.0), "{all:?}");
        assert!(group(ligand).unwrap().open[0].starts_with("the axis"));
    }
    let free = super::embedded(monophos);
    assert!(bend(&free, [1, 3, 4]) < 112.0);
}

#[test]
fn an_open_face_is_the_same_in_a_whole_library() {
    let ferrocene = "CP(C)C[C-]12->[Fe+2]3456789(<-[CH]1=[CH]->3[CH]->4=[C]2->5P(C)C)<-[CH]1=[CH]->6[CH-]->7[CH]->8=[CH]1->9";
    // Each ligand has a carbon that binds a metal, and two neighbours of that carbon.
    for (ligand, [carbon, a, b]) in [
        ("C[c-]1cccc1CC", [1, 0, 2]),
        ("C[CH:1]=[CH2:1]", [1, 0, 2]),
        ("C/[CH:1]=[CH:1]/CC", [1, 0, 2]),
        ("CP(C)CC[c-]1cccc1C", [5, 4, 6]),
        (ferrocene, [4, 3, 6]),
    ] {
        let part = group(ligand).unwrap();
        assert!(part.open.iter().any(|it| it.starts_with("the face")), "{ligand}");
        let face = |seed: u64| {
            let core = drawn(["Cl[Rh]Cl", "Br[Ir]Br", "I[Co]I"][seed as usize % 3]);
            let atoms = joined(&core, &[("L", &part)]).unwrap().build(seed).unwrap().atoms;
            let metal = those(&atoms, "Fe").pop().unwrap_or(1);
            turn(atoms[3 + carbon].position, [3 + a, 3 + b, metal].map(|it| atoms[it].position))
        };
        assert_eq!((0..9).map(face).sum::<i32>().abs(), 9, "{ligand}");
    }
}

#[test]
fn salen_lies_flat() {
    let atoms =
        filled(&drawn("[Co+2]"), &[("L", "[O-]c1ccccc1C=NCCN=Cc1ccccc1[O-]")]).unwrap().atoms;
    assert!(bend(&atoms, [those(&atoms, "O")[0], 0, those(&atoms, "N")[1]]) > 160.0);
}

#[test]
fn a_core_that_is_shaped_once_keeps_its_metal_as_asked() {
    let core = drawn("Cl[Ni]1([P](C)(C)C)Oc2c([*:1])cccc2C=[N]1C");
    for (asked, widest) in [(None, 165.0..180.0), (Some(Polyhedron::Tetrahedral), 105.0..135.0)] {
        let shaped = core.shaped_around_metal(asked, 0).unwrap();
        let assembly = super::joined(&shaped, &[("R1", &group("tBu").unwrap())]).unwrap();
        assert_eq!(assembly.polyhedron, asked.or(Some(Polyhedron::SquarePlanar)));
        let atoms = assembly.build(0).unwrap().atoms;
        let around = Graph::from_geometry(&atoms).unwrap().neighbours(1).to_vec();
        let angles = around[1..].iter().map(|&other| bend(&atoms, [around[0], 1, other]));
        assert!(around.len() == 4 && widest.contains(&angles.fold(0.0, f64::max)));
    }
    assert!(drawn("Cl[Pd](Cl)(*)*").shaped_around_metal(None, 0).is_none());
}
