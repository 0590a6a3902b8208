//! `describe` on bad input, its outputs, and its use by `fit` and `predict`.

use std::path::Path;

use catlens::{Error, Verdict};
use proptest::prelude::*;

use crate::molecules::{assert_failures, halomethane, peroxide, xyz};
use crate::support::assert_close;
use crate::{Lab, numbers, texts};

/// With the example's structures in `in`, and its results as `t.csv`.
fn bisoxazolines() -> Lab {
    let (lab, example) =
        (Lab::new(), Path::new(env!("CARGO_MANIFEST_DIR")).join("../../examples/bisoxazolines"));
    for entry in example.join("structures").read_dir().unwrap().flatten() {
        lab.input(
            &entry.file_name().to_string_lossy(),
            &std::fs::read_to_string(entry.path()).unwrap(),
        );
    }
    lab.write("t.csv", &std::fs::read_to_string(example.join("results.csv")).unwrap());
    lab
}

#[test]
fn one_bad_file_costs_one_row_and_is_named() {
    let (lab, good) = (Lab::new(), halomethane(17, 1.0));
    let moved = |change: fn([f64; 3]) -> [f64; 3]| {
        xyz(&good.iter().map(|&(number, place)| (number, change(place))).collect(), "")
    };
    let cases = [
        ("bohr.xyz", moved(|place| place.map(|x| x / 0.529)), "in bohr"),
        ("cut.xyz", xyz(&good, "")[..60].into(), "line"),
        ("empty.log", String::new(), "empty"),
        ("flat.xyz", moved(|[x, y, _]| [1.2 * x, 1.2 * y, 0.0]), "flat"),
        ("heap.xyz", moved(|_| [0.0; 3]), "only 0.00 Å apart"),
        ("letter.out", "Dear all,\n".into(), "no output of Gaussian"),
        ("other.xyz", xyz(&peroxide(100.0), ""), "core does not match"),
    ];
    for (name, text, _) in &cases {
        lab.input(name, text);
    }
    lab.input("good.XYZ", &xyz(&good, "")).input("notes.txt", "").input("slurm-7.out", "");
    let found = lab
        .input("metal.xyz", &xyz(&halomethane(46, 1.0), ""))
        .describe(&["v=buried_volume(C,radii=bondi)"], "core = '[C:C]F'");
    let expected: Vec<_> = cases
        .iter()
        .map(|(name, _, cause)| (*name, *cause))
        .chain([("metal", "Pd4 has no radius")])
        .collect();
    assert_failures(&found, &expected);
    assert!(texts(&found.frame, "name").contains(&"good".into()));
    assert!(
        matches!(lab.try_describe(&["charge(1)"], "paths = './in/good.XYZ'"), Err(Error::NothingDescribed(why)) if why.contains("no npa charges"))
    );
}

#[test]
fn wrong_usage_says_what_to_try() {
    let lab = Lab::new();
    lab.input("L.xyz", &xyz(&peroxide(100.0), ""));
    for (measures, settings, advice) in [
        (&["a=sterimoll(1,2)"][..], "", "did you mean sterimol(base, first)?"),
        (&["a=distance(X,1)"], "", "no labels without --core"),
        (&["a=distance(1,2)", "a=sasa"], "", "column `a` already"),
        (&["name=sasa"], "", "column `name` already"),
        (&[], "core = '[O:A'", "`]` is missing"),
        (&[], "core = 'bxo'", "is none of box,"),
        (&[], "conformers = 'L_*'", "needs {name}"),
        (&[], "window = -1", "below 0"),
        (&[], "convention = 'sambuca'", "sambvca"),
        (&["a=shift(1,reference=TMS)"], "", "among the inputs"),
    ] {
        let error = lab.try_describe(measures, settings).unwrap_err();
        assert!(error.is_usage() && error.to_string().contains(advice), "{error}");
    }
}

#[test]
fn outputs_replace_only_their_own_kind_and_run_again() {
    let lab = bisoxazolines();
    let found =
        lab.describe(&[], "output = './d.csv'; report = './report'; convention = 'morfeus'");
    assert!(lab.read("d.columns.csv").contains("morfeus: bondi radii × 1.17"));
    let again = catlens::settings::Given::from_file::<catlens::DescribeSettings>(
        &lab.path().join("report/settings.toml"),
    );
    let again = catlens::DescribeSettings { threads: Some(1), ..again.unwrap().parse().unwrap() };
    assert_eq!(catlens::describe(&again, &Default::default()).unwrap().frame, found.frame);
    assert_eq!(lab.read("d.csv"), lab.read("report/descriptors.csv"));

    // A workbook that it wrote may be replaced, and holds the same table.
    (0..2).for_each(|_| drop(lab.describe(&[], "output = './d.xlsx'; convention = 'morfeus'")));
    let fit = |table| {
        lab.fit(&format!("target = 'ee (%)'; no-validation = true; join = 'ligand=./{table}'"))
            .equation
            .unwrap()
            .terms
    };
    assert_eq!(fit("d.xlsx"), fit("d.csv"));
    lab.write("mine.xlsx", "").write("e.columns.csv", "a,b\n1,2\n").write("job.log", "");
    for output in ["mine.xlsx", "e.csv", "job.log", "in", "report/descriptors.csv"] {
        assert!(
            matches!(
                lab.try_describe(&[], &format!("output = './{output}'")),
                Err(Error::Occupied { .. })
            ),
            "{output}"
        );
    }
}

#[test]
fn an_atom_map_serves_conformers_that_are_numbered_alike() {
    let (lab, mut renumbered) = (Lab::new(), peroxide(170.0));
    renumbered.rotate_left(1);
    for (name, atoms) in [
        ("L_1", peroxide(100.0)),
        ("L_2", peroxide(140.0)),
        ("L_3", renumbered),
        ("M", peroxide(90.0)),
        ("N", peroxide(90.0)),
    ] {
        lab.input(&format!("{name}.xyz"), &xyz(&atoms, ""));
    }
    lab.write("map.csv", "Atom numbers\n\nserial;File;A;B\n719;l_1.xyz;1;2\n720;M;1;9\n");
    let found = lab.describe(&["d=distance(A,B)"], "atom-map = './map.csv'");
    assert_eq!(
        (numbers(&found.frame, "d"), numbers(&found.frame, "conformers")),
        (vec![1.47], vec![2.0])
    );
    assert_failures(
        &found,
        &[
            ("M.xyz", "no atom 9, only 4 (map.csv, cell D5)"),
            ("N.xyz", "no row in map.csv"),
            ("L_3.xyz", "numbered alike"),
        ],
    );
}

#[test]
fn a_structure_that_cannot_be_read_is_in_the_summary_and_gets_a_row_of_predictions() {
    let lab = bisoxazolines();
    let whole = lab.read("in/tBu-BOX.xyz");
    lab.input("bad.xyz", "3\n\nC 0 0");
    let settings = "target = 'ee (%)'; structures = './in'; model = 'ridge'; no-validation = true";
    let result = lab.try_fit(&format!("{settings}; output = './out'")).unwrap();
    let saved: serde_json::Value = serde_json::from_str(&lab.read("out/summary.json")).unwrap();
    assert_eq!(saved["undescribed"][0]["name"], "bad.xyz");
    assert_eq!(saved, result.summary_json());

    // The fit knew a `tBu-BOX`, but its descriptors are not those of this file.
    std::fs::create_dir(lab.path().join("new")).unwrap();
    lab.write("new/tBu-BOX.xyz", &whole[..200]).write("new/fresh_conf1.xyz", &whole);
    lab.write("new/fresh_conf2.xyz", "")
        .write("new/lost_conf1.xyz", "")
        .write("new/lost_conf2.xyz", "");
    let settings = "result = './out'\ntable = './new'\ntemperature = 'rt'";
    let settings = crate::support::settings(lab.path(), settings).unwrap();
    let found = catlens::predict(&settings, &Default::default()).unwrap();
    assert_eq!(texts(&found.frame, "ligand"), ["fresh", "lost", "tBu-BOX"]);
    let is_predicted = numbers(&found.frame, "prediction").into_iter().map(f64::is_finite);
    assert_eq!((Vec::from_iter(is_predicted), found.failed), (vec![true, false, false], 2));
    assert_eq!(texts(&found.frame, "note")[1], "it is empty");
    assert_eq!(found.caveats, ["This model was not validated."]);
}

#[test]
fn fitting_structures_is_fitting_their_table() {
    let lab = bisoxazolines();
    let measures =
        "measure = ['s=sterimol(C4,branch(C4))', 'v=buried_volume(metal,Na+Nb)']; core = 'box'";
    let direct =
        lab.fit(&format!("target = 'ee (%)'; structures = './in'; {measures}; output = './out'"));
    lab.describe(
        &["s=sterimol(C4,branch(C4))", "v=buried_volume(metal,Na+Nb)"],
        "core = 'box'; output = './new.csv'",
    );
    let joined = lab.fit("target = 'ee (%)'; join = 'ligand=./new.csv'");
    assert_eq!((direct.formula(), direct.verdict), (joined.formula(), Verdict::Predictive));
    assert!(lab.read("out/report.html").contains("<canvas"));

    // One new structure has none of the conformers' spread, and must be predicted all the same.
    let by_table = lab.predict("temperature = 'rt'");
    let row = texts(&by_table, "name").iter().position(|name| name == "tBu-BOX").unwrap();
    lab.write("fresh.xyz", &lab.read("in/tBu-BOX.xyz")).write("new.csv", "ligand\nfresh\n");
    let alone = catlens::predict(
        &crate::support::settings(
            lab.path(),
            "result = './out'\ntable = './fresh.xyz'\ntemperature = 'rt'",
        )
        .unwrap(),
        &Default::default(),
    );
    for frame in
        [alone.unwrap().frame, lab.predict("structures = './fresh.xyz'; temperature = 'rt'")]
    {
        assert_eq!(
            (texts(&frame, "ligand"), numbers(&frame, "prediction")),
            (vec!["fresh".into()], vec![numbers(&by_table, "prediction")[row]])
        );
    }
}

#[test]
fn smiles_are_described_beside_the_tables_own_numbers() {
    // y = 2 × heavy atoms + 10 × loading, for alcohols and amines of 3 to 14 heavy atoms.
    let (lab, smiles) = (Lab::new(), |carbons: usize| {
        format!("{}{}", "C".repeat(carbons), ["O", "N"][carbons % 2])
    });
    lab.table("t.csv", "substrate,loading,y", 24, |row| {
        format!("{},{},{}", smiles(2 + row / 2), row % 2, 2 * (3 + row / 2) + 10 * (row % 2))
    });
    let settings = "target = 'y'; model = 'linear'; no-validation = true; terms = 2";
    let found = lab.fit(&format!("{settings}; output = './out'"));
    assert!(
        found.descriptors.contains(&"loading".into())
            && found.descriptors.contains(&"heavy_atoms".into())
    );
    let predicted = lab
        .write("new.csv", "substrate,loading\nCCCCCCCCCCCCCCO,1\nC1CC,0\n")
        .try_predict("")
        .unwrap();
    assert_close(numbers(&predicted.frame, "prediction")[0], 40.0, 1e-6);
    assert_eq!((predicted.failed, predicted.undescribed.len()), (1, 1));

    let by_name = lab.fit("target = 'y'; no-validation = true; smiles = 'none'").descriptors;
    assert!(by_name[0] == "loading" && by_name[1..].iter().all(|it| it.starts_with("substrate=")));
    lab.table("t.csv", "substrate,size,y", 12, |row| {
        format!("{},{},{}", smiles(4 + row), row * row, row % 5)
    });
    assert_eq!(lab.fit("target = 'y'; no-validation = true").descriptors, ["size"]);
}

#[test]
fn smiles_come_from_tables_lists_and_the_command_line() {
    let lab = Lab::new();
    lab.write("s.csv", "yield,code,structure\n5,A,Clc1ccc(cc1)C#N\n")
        .write("s.smi", "# a list\nClc1ccc(cc1)C#N A\n");
    for paths in ["./s.csv", "./s.smi", "Clc1ccc(cc1)C#N"] {
        let frame = lab
            .describe(
                &["s=aryl_sigma(X,R)", "p=peoe_vsa(bin=14)"],
                &format!("paths = '{paths}'; core = '[Cl:X][*:R]'"),
            )
            .frame;
        assert_eq!(
            (numbers(&frame, "s"), texts(&frame, "name")[0] == "A"),
            (vec![0.66], paths.starts_with('.'))
        );
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, rng_seed: proptest::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    /// Whatever files are called, each is accounted for once, and no two rows share a name.
    #[test]
    fn no_name_loses_a_file(names in prop::collection::btree_set("[aé]{1,2}([_ .-](1|2|conf|TS|NoPd|é)){0,3}", 1..7)) {
        let lab = Lab::new();
        for (at, name) in names.iter().enumerate() {
            lab.input(&format!("{name}.xyz"), &xyz(&if at % 3 == 2 { halomethane(17, 1.0) } else { peroxide(25.0 * at as f64) }, ""));
        }
        let found = lab.describe(&["sasa"], "");
        prop_assert_eq!(found.conformers.rows.len(), names.len());
        prop_assert!(found.failures.iter().all(|failure| failure.cause.contains("marked as other species")));
        prop_assert_eq!(texts(&found.frame, "name").into_iter().collect::<std::collections::BTreeSet<_>>().len(), found.frame.rows.len());
    }
}
