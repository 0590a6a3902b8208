//! Which rows and columns a fit takes, and what it makes of them.

use catlens::summary::TargetKind;

use crate::support::assert_close;
use crate::{Lab, abc, law, numbers, scatter, terms};

/// R in kcal/(mol·K), as textbooks print it.
const R: f64 = 1.987_204e-3;
const QUICK: &str = "no-validation = true; model = 'linear'";

fn training(lab: &Lab, settings: &str) -> catlens::Frame {
    lab.try_fit(&format!("{QUICK}; {settings}")).unwrap().fits[0].tables().remove(0).1
}

#[test]
fn typed_results_convert_at_each_rows_temperature() {
    let lab = Lab::new();
    lab.write("t.csv", "ee,T,a\n95,rt,1\n95%,-78,2\n>99,0 °C,4\n97:3,300 K,3\nrac,25,7\nn.d.,25,5\n-,25,6\n80 (S),25,9");
    let rows = training(&lab, "target = 'ee'");
    assert_eq!(numbers(&rows, "measured"), [95.0, 95.0, 99.0, 94.0, 0.0, -80.0]);
    let expected = [
        (298.15, 39.0),
        (195.15, 39.0),
        (273.15, 199.0),
        (300.0, 97.0 / 3.0),
        (298.15, 1.0),
        (298.15, 1.0 / 9.0),
    ];
    for (found, (kelvin, ratio)) in numbers(&rows, "modelled").into_iter().zip(expected) {
        assert_close(found, R * kelvin * f64::ln(ratio), 1e-6);
    }
    assert_eq!(numbers(&training(&lab, "target = 'ee'; absolute = true"), "measured")[5], 80.0);
}

#[test]
fn every_form_of_one_selectivity_gives_one_equation() {
    let lab = Lab::new();
    lab.table("t.csv", "ddG,ddG (kJ/mol),ee,er,%major,a,b,c", 20, |row| {
        let ratio = (law(row) / (R * 343.15)).exp();
        let (kilojoules, excess) = (law(row) * 4.184, 100.0 * (ratio - 1.0) / (ratio + 1.0));
        format!("{},{kilojoules},{excess},{ratio}:1,{},{}", law(row), 50.0 + excess / 2.0, abc(row))
    });
    let fit = |target: &str| {
        lab.fit(&format!("{QUICK}; terms = 2; temperature = '70C'; target = '{target}'"))
    };
    let slope = fit("ddG").equation.unwrap().terms["a"];
    for (target, kind, factor) in [
        ("ddG (kJ/mol)", TargetKind::DdgKj, 4.184),
        ("ee", TargetKind::Ee, 1.0),
        ("er", TargetKind::Er, 1.0),
        ("%major", TargetKind::PercentMajor, 1.0),
    ] {
        let summary = fit(target);
        assert_eq!((summary.target_kind, summary.descriptors.len()), (kind, 3));
        assert_close(summary.equation.unwrap().terms["a"], factor * slope, 1e-5);
    }
}

#[test]
fn only_descriptors_are_descriptors() {
    let lab = Lab::new();
    let header =
        "entry,plate,well,T,ee,yield,out1,out2,out3,near,a,b,c,number_of_conformers,time_all,notes";
    lab.table("t.csv", header, 24, |row| {
        let (celsius, gap) = ([0.0, 25.0, 60.0][row % 3], law(row) / 2.0);
        let ee = 100.0 * (gap / (2.0 * R * (celsius + 273.15))).tanh();
        let (share, size, near) = (0.5 + ee / 200.0, ee.abs(), ee + scatter(row, 5));
        let note = if row == 3 { "cloudy" } else { "" };
        let tail = format!("{},{},{},{note}", abc(row), row * 7 % 11, scatter(row, 6));
        format!(
            "{row},{},A{row},{celsius},{ee:.1},{},{gap:.2},{share:.3},{size:.1},{near},{tail}",
            row / 8,
            50 + row * 5 % 13
        )
    });
    let summary = lab.fit(&format!("{QUICK}; target = 'ee'"));
    assert_eq!(summary.descriptors, ["T", "near", "a", "b", "c"]);
    assert!(
        ["out1", "out2", "out3"]
            .iter()
            .all(|&name| summary.excluded[name].contains("copy of the target"))
    );
    assert_eq!(
        lab.fit(&format!("{QUICK}; target = 'ee'; use = 'a,yield'")).descriptors,
        ["yield", "a"]
    );
    assert_eq!(
        lab.fit(&format!("{QUICK}; target = 'ee'; temperature = 'T'; ignore = ['n*', 'T']"))
            .descriptors,
        ["a", "b", "c"]
    );
}

#[test]
fn a_join_finds_its_key_adds_no_rows_and_displaces_own_numbers() {
    let lab = Lab::new();
    lab.table("t.csv", "ligand,conc,y", 25, |row| {
        format!("{:04},{},{}", row + 1, scatter(row, 7), law(row))
    });
    lab.table("l.csv", "a,b,c,kraken", 48, |row| format!("{},{}", abc(row % 24), row % 24 + 1));
    let summary = lab.fit(&format!("{QUICK}; target = 'y'; join = 'ligand=./l.csv'"));
    assert_eq!((summary.rows, summary.descriptors.len(), terms(&summary)), (24, 3, vec!["a", "b"]));
    assert!(summary.notes.contains(&"Row 26 of t.csv is set aside: `25` is not in l.csv.".into()));
    let with = |settings: &str| {
        lab.fit(&format!("{QUICK}; target = 'y'; join = 'ligand=./l.csv'; {settings}")).descriptors
    };
    assert_eq!(with("use = 'conc'"), ["conc", "a", "b", "c"]);
    assert_eq!(with("use = 'conc,b'"), ["conc", "b"]);
    assert_eq!(with("take = 'a,c'"), ["a", "c"]);
}

#[test]
fn components_with_the_same_descriptor_names_stay_apart() {
    let lab = Lab::new();
    lab.table("t.csv", "lig,sub,y", 36, |row| {
        format!("L{},s{},{}", row / 6, row % 6, scatter(row / 6, 0) + 0.1 * scatter(row, 3))
    });
    lab.table("l.csv", "name,homo", 6, |row| format!("L{row},{}", scatter(row, 0)));
    lab.table("s.csv", "name,homo", 6, |row| format!("S{row},{}", scatter(row, 1)));
    let summary = lab
        .fit(&format!("{QUICK}; target = 'y'; terms = 1; join = ['lig=./l.csv', 'sub=./s.csv']"));
    assert_eq!(
        (summary.descriptors.join(" ").as_str(), terms(&summary)),
        ("lig.homo sub.homo", vec!["lig.homo"])
    );
}

#[test]
fn rows_are_filtered_cut_and_classified() {
    let lab = Lab::new();
    lab.table("t.csv", "id,metal,y,a,b,c", 36, |row| {
        let metal = ["Pd", "Ni", "ni"][row % 3];
        format!(
            "R{}-{},{metal},{},{}",
            row / 12,
            row % 12,
            law(row) + if metal == "Pd" { 9.0 } else { 0.0 },
            abc(row)
        )
    });
    let fit = |settings: &str| {
        lab.fit(&format!(
            "{QUICK}; target = 'y'; extract = 'id=R{{reaction}}-{{ligand}}'; {settings}"
        ))
    };
    assert_eq!(fit("where = 'metal = NI and reaction < 2 or ligand = 0'").rows, 19);
    assert_eq!(terms(&fit("classifier = 'metal'; terms = 1")), ["metal=Pd"]);
    assert_eq!(terms(&fit("use = 'metal,a'; terms = 2")), ["a", "metal=Pd"]);
    assert_eq!(terms(&fit("force = ['a*c', 'b^2']; terms = 2")), ["a*c", "b^2"]);
}

#[test]
fn gaps_cost_a_row_or_a_column_and_are_listed() {
    let lab = Lab::new();
    lab.table("t.csv", "y,a,b,c,sparse", 24, |row| {
        let descriptors = if row == 5 { "0.5,n.d.,0.1".into() } else { abc(row) };
        format!(
            "{},{descriptors},{}",
            law(row),
            if row % 2 == 0 { row.to_string() } else { "".into() }
        )
    });
    let summary = lab.fit(&format!("{QUICK}; target = 'y'"));
    assert_eq!(
        (summary.rows, summary.excluded["sparse"].as_str()),
        (23, "has no value in 12 of these rows")
    );
    assert!(summary.notes.contains(&"Row 7 of t.csv is set aside: no value for `b`.".into()));
}

#[test]
fn every_kind_of_split_sets_its_test_aside() {
    let lab = Lab::planted();
    lab.table("x.csv", "result,a,B", 7, |row| {
        format!("{},{},{}", law(row + 50), scatter(row + 50, 0), scatter(row + 50, 1))
    });
    for (settings, test_rows) in [
        ("split = 'random'", 5),
        ("split = 'kennard-stone'; test-fraction = 0.5", 12),
        ("split = 'y-equidistant'; test-fraction = 0.25", 6),
        ("test-ids = 'L3,L4'", 2),
    ] {
        let summary = lab.fit(&format!("{QUICK}; target = 'y'; terms = 2; {settings}"));
        assert_eq!((summary.rows, summary.test_rows), (24 - test_rows, test_rows), "{settings}");
        assert!(summary.models["linear"].test.as_ref().unwrap().errors.r2 > 0.9, "{settings}");
    }
    // The external table lacks `c`, which the trees need and the equation does not.
    let summary = lab.fit("target = 'y'; terms = 2; test = './x.csv'; rename = 'result=y'");
    assert!(summary.models["linear"].test.as_ref().unwrap().errors.r2 > 0.9);
    assert_eq!(summary.models["extra-trees"].test_lacks, ["c"]);
}

#[test]
fn a_name_typed_once_for_its_block_still_groups_the_rows() {
    for below in ["", "ditto"] {
        let lab = Lab::new();
        let ligand =
            |row: usize| if row.is_multiple_of(4) { format!("L{row}") } else { below.into() };
        lab.table("t.csv", "ligand,y,a,b,c", 48, |row| {
            format!("{},{},{}", ligand(row), law(row), abc(row))
        });
        assert_eq!(lab.fit("target = 'y'; group = 'ligand'").validation[0].evidence.units, 12);
    }
}

#[test]
fn two_tables_for_one_key_keep_their_columns_apart() {
    let lab = Lab::new();
    lab.table("t.csv", "lig,y", 20, |row| format!("L{row},{}", law(row)));
    lab.table("dft.csv", "lig,homo", 20, |row| format!("L{row},{}", scatter(row, 0)));
    lab.table("xtb.csv", "lig,homo", 20, |row| format!("L{row},{}", scatter(row, 1)));
    let summary =
        lab.fit(&format!("{QUICK}; target = 'y'; join = ['lig=./dft.csv', 'lig=./xtb.csv']"));
    assert_eq!(terms(&summary), ["dft.homo", "xtb.homo"]);
}

#[test]
fn gaps_in_the_test_never_cost_a_descriptor() {
    let lab = Lab::new();
    lab.table("t.csv", "Set,y,a,b,c", 30, |row| match row {
        0..20 => format!("train,{},{}", law(row), abc(row)),
        20 => format!("test,{},{}", law(row), abc(row)),
        _ => format!("test,{},,0.5,{}", law(row), scatter(row, 2)),
    });
    let summary = lab.fit(&format!("{QUICK}; target = 'y'"));
    assert_eq!((terms(&summary), summary.test_rows), (vec!["a", "b"], 1));
}

#[test]
fn a_component_that_no_join_describes_is_read_from_its_smiles_or_named() {
    let (lab, substrates) = (Lab::new(), ["C=Cc1ccccc1", "O=C(OCC)C=O", "CCCCCCC=C"]);
    lab.table("ligands.csv", "name,a,b,c", 12, |row| format!("L{row},{}", abc(row)));
    lab.table("t.csv", "ligand,ligand smiles,substrate,solvent,y", 72, |row| {
        let (ligand, substrate, solvent) = (row / 6, row % 3, ["THF", "DCM"][row % 2]);
        let (smiles, y) = ("C".repeat(6 + ligand / 2), law(ligand) + 2.0 * substrate as f64);
        format!("L{ligand},P{smiles},{},{solvent},{y}", substrates[substrate])
    });
    let summary = lab.fit("target = 'y'; join = 'ligand=./ligands.csv'");
    let noted = |text: &str| summary.notes.iter().filter(|note| note.contains(text)).count();
    assert_eq!([noted("The SMILES in `substrate`"), noted("The SMILES in")], [1, 1]);
    assert_eq!(noted("for each level: `solvent`."), 1);
    assert!(summary.predictor_scores().held_out.as_ref().unwrap().errors.r2 > 0.9);
}

#[test]
fn components_beside_conditions_are_known_by_name_and_replicates_are_not() {
    let lab = Lab::new();
    lab.table("t.csv", "Ligand,base,loading,replicate,y", 96, |row| {
        let (ligand, base, loading) = (row / 12, row / 4 % 3, row / 2 % 2);
        let y = 2.0 * scatter(ligand, 0) + scatter(base, 1);
        format!("L{ligand},B{base},{loading}.5,{},{}", 1 + row % 2, y + 0.05 * scatter(row, 2))
    });
    let summary = lab.fit("target = 'y'; output = './out'");
    assert_eq!(summary.descriptors.len(), 1 + 8 + 3);
    assert!(
        summary.notes.iter().any(|it| it.starts_with("Unknown to") && it.contains("`replicate`"))
    );
    assert!(summary.predictor_scores().held_out.as_ref().unwrap().errors.r2 > 0.9);

    lab.write("new.csv", "Ligand,base,loading\nL1,B1,1.5\nfresh,B1,1.5");
    let found = lab.predict("");
    assert_eq!(crate::texts(&found, "in_domain"), ["true", "false"]);
    assert!(crate::texts(&found, "note")[1].contains("knows only names"));
    let settings = crate::support::settings(lab.path(), "result = './out'").unwrap();
    let why =
        catlens::explain(&settings, &catlens::Monitor::new()).unwrap().parts.remove(0).summary;
    let (name, first) = why.importance.first().unwrap();
    assert!(name.contains('=') && first.direction.unwrap().abs() > 0.9, "{name} {first:?}");
    let screened = |vary: &str| {
        let settings =
            crate::support::settings(lab.path(), &format!("result = './out'\nvary = '{vary}'"));
        catlens::screen(&settings.unwrap(), &catlens::Monitor::new())
            .unwrap()
            .summary
            .verdict_for_known
    };
    assert_eq!(summary.verdict, catlens::Verdict::None);
    assert_eq!(
        [screened("base=B1"), screened("base=B1,fresh")],
        [Some(catlens::Verdict::Predictive), None]
    );
    assert_eq!(lab.fit("target = 'y'; use = 'loading'").descriptors, ["loading"]);
}

#[test]
fn good_yields_without_a_selectivity_are_no_failures() {
    let lab = Lab::new();
    lab.table("t.csv", "yield,ddG,a,b,c", 24, |row| {
        format!(
            "{},{},{}",
            70 + row,
            if row < 4 { String::new() } else { law(row).to_string() },
            abc(row)
        )
    });
    assert!(lab.fit("target = 'ddG'").tried_and_failed.is_none());
}

#[test]
fn labels_that_look_alike_are_pointed_out() {
    let lab = Lab::new();
    lab.table("t.csv", "base,y,a,b,c", 24, |row| {
        format!(
            "{},{},{}",
            if row == 5 { "KOH." } else { ["KOH", "DBU"][row % 2] },
            law(row),
            abc(row)
        )
    });
    let notes = lab.fit("target = 'y'; no-validation = true").notes;
    assert!(notes.iter().any(|it| it.starts_with("In `base`, `KOH` and `KOH.` are")), "{notes:?}");
}
