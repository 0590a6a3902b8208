//! `screen`, against `predict` on every combination written out.

use catlens::{Error, Frame, Monitor, Screening};

use crate::{Lab, numbers, scatter, support, texts};

const JOINS: &str = "join = ['ligand=./ligands.csv', 'base=./bases.csv']";
const VARY: &str = "vary = ['ligand=./more.csv', 'base']";

/// 12 ligands × 4 bases × 2 loadings, less every seventh, with a `y` and a `yield`. Both components
/// have a descriptor called `size`. `more.csv` has 30 ligands, the last of them far out, and `new.csv`
/// all 240 combinations.
fn lab() -> Lab {
    let (lab, size) =
        (Lab::new(), |ligand: usize| if ligand == 29 { 9.0 } else { scatter(ligand, 0) });
    let ligand = |at: usize| format!("L{at},{},{},{}", size(at), scatter(at, 1), 10 * at);
    let parts = |row: usize| (row / 8, row / 2 % 4, 1 + row % 2);
    lab.table("more.csv", "name,size,charge,price", 30, ligand).table(
        "ligands.csv",
        "name,size,charge",
        12,
        |at| ligand(at).rsplit_once(',').unwrap().0.into(),
    );
    lab.table("bases.csv", "name,size", 4, |at| format!("B{at},{}", scatter(at, 2)));
    let rows = (0..96).filter(|row| row % 7 != 3).map(|row| {
        let (ligand, base, loading) = parts(row);
        let y =
            2.0 * size(ligand) + scatter(base, 2) + 0.3 * loading as f64 + 0.1 * scatter(row, 3);
        format!(
            "\nL{ligand},B{base},{loading},{y},{}",
            50.0 - 40.0 * scatter(ligand, 1) + scatter(row, 4)
        )
    });
    lab.write("t.csv", &format!("ligand,base,loading,y,yield (%){}", rows.collect::<String>()));
    lab.table("new.csv", "ligand,base,loading", 240, |row| {
        format!("L{},B{},{}", parts(row).0, parts(row).1, parts(row).2)
    });
    lab
}

impl Lab {
    fn try_screen(&self, settings: &str) -> Result<Screening, Error> {
        let result = if settings.contains("result") { "" } else { "result = './out'\n" };
        catlens::screen(
            &support::settings(self.path(), &format!("{result}{}", settings.replace("; ", "\n")))?,
            &Monitor::new(),
        )
    }

    #[track_caller]
    fn screen(&self, settings: &str) -> Screening {
        self.try_screen(settings).unwrap()
    }

    /// What `predict` gives for all combinations: each one's name, three numbers, and two flags.
    fn everything(&self) -> Vec<Row> {
        let mut frame = self.predict("join = 'ligand=./more.csv'");
        frame.push("loading", (0..240).map(|row| f64::from(1 + row % 2)));
        rows(&frame)
    }
}

type Row = (String, [f64; 3], [String; 2]);

fn rows(frame: &Frame) -> Vec<Row> {
    let [ligand, base, loading, inside, tried] =
        ["ligand", "base", "loading", "in_domain", "tried"].map(|column| texts(frame, column));
    let values = ["prediction", "lower", "upper"].map(|column| numbers(frame, column));
    let row = |at: usize| {
        (
            format!("{} {} {}", ligand[at], base[at], loading[at]),
            [0, 1, 2].map(|part| values[part][at]),
            [inside[at].clone(), tried[at].clone()],
        )
    };
    (0..frame.rows.len()).map(row).collect()
}

#[test]
fn every_model_ranks_as_predict_does_toward_every_goal() {
    let lab = lab();
    type Case = (&'static str, fn([f64; 3]) -> f64, fn(&[String; 2]) -> bool);
    let cases: [Case; 5] = [
        ("goal = 'max'", |[value, ..]| value, |_| true),
        ("goal = 'min'; untried = true", |[value, ..]| -value, |[_, tried]| tried.is_empty()),
        (
            "goal = 'abs'; in-domain = true",
            |[value, ..]| value.abs(),
            |[inside, _]| inside == "true",
        ),
        ("goal = 'max'; cautious = true", |[_, lower, _]| lower, |_| true),
        ("goal = 'abs'; cautious = true", |[_, lower, upper]| lower.max(-upper), |_| true),
    ];
    for model in ["blend", "linear", "boosting", "gaussian-process", "knn"] {
        lab.fit(&format!("target = 'y'; {JOINS}; use = 'loading'; model = '{model}'; scrambles = 0; output = './out'"));
        let everything = lab.everything();
        for (settings, merit, counts) in cases {
            let found = lab.screen(&format!("{VARY}; top = 15; shortlist = 0; {settings}"));
            let mut expected: Vec<f64> =
                everything.iter().filter(|row| counts(&row.2)).map(|row| merit(row.1)).collect();
            expected.sort_by(|a, b| b.total_cmp(a));
            assert_eq!((found.summary.combinations, found.ranked.rows.len()), (240, 15));
            for (row, expected) in rows(&found.ranked).iter().zip(expected) {
                let own = everything.iter().find(|other| other.0 == row.0).unwrap();
                assert!(
                    own.2 == row.2
                        && (merit(row.1) - expected).abs() < 1e-9
                        && (own.1[1] - row.1[1]).abs() < 1e-9,
                    "{model}, {settings}: {row:?}, {own:?}"
                );
            }
        }
    }
}

#[test]
fn requirements_filters_and_the_shortlist() {
    let lab = lab();
    lab.fit(&format!("target = 'yield (%)'; {JOINS}; model = 'linear'; output = './out'"));
    std::fs::rename(lab.path().join("out"), lab.path().join("activity")).unwrap();
    lab.fit(&format!("target = 'y'; {JOINS}; use = 'loading'; model = 'linear'; output = './out'"));
    let plain = lab.screen(&format!("{VARY}; output = './screen'"));
    assert_eq!(
        (&texts(&plain.ranked, "ligand")[0][..], &texts(&plain.ranked, "in_domain")[0][..]),
        ("L29", "false")
    );
    assert!(plain.summary.answer[1].contains("but it is outside the model's domain"));
    let shortlist = rows(&plain.shortlist);
    assert!(shortlist.len() == 8 && shortlist.iter().all(|row| row.2 == ["true", ""]));
    let ligands = |rows: &[Row]| {
        rows.iter().map(|row| row.0[..3].to_owned()).collect::<std::collections::HashSet<_>>().len()
    };
    let best: Vec<Row> =
        rows(&plain.ranked).into_iter().filter(|row| row.2 == ["true", ""]).take(8).collect();
    assert!(shortlist[0] == best[0] && ligands(&shortlist) > ligands(&best));

    // The yield is 50 − 40 × charge, and the other result is found by its target or by its folder.
    let active = (0..30).filter(|&ligand| scatter(ligand, 1) <= -0.25).count() as u64;
    for naming in
        ["result = ['./out', './activity']; require = 'yield >= 60'", "require = 'activity>=60'"]
    {
        let found = lab.screen(&format!("{VARY}; {naming}"));
        assert_eq!(found.summary.meeting_requirements, 8 * active);
        assert!(numbers(&found.ranked, "yield (%) prediction").iter().all(|&value| value >= 60.0));
    }
    let narrow =
        lab.screen("vary = ['ligand=./more.csv', 'loading=2', 'base=B1,B3']; where = 'price < 45'");
    assert_eq!((narrow.summary.combinations, lab.screen("").summary.combinations), (10, 96));

    let again = catlens::settings::Given::from_file::<catlens::ScreenSettings>(
        &lab.path().join("screen/settings.toml"),
    )
    .unwrap()
    .parse()
    .unwrap();
    assert_eq!(
        catlens::screen(&catlens::ScreenSettings { threads: Some(1), ..again }, &Monitor::new())
            .unwrap()
            .ranked,
        plain.ranked
    );
    assert!(matches!(lab.try_screen("output = './out'"), Err(Error::Occupied { .. })));
}

#[test]
fn descriptors_that_depend_on_the_solvent_are_keyed_on_both() {
    // Three ligands in water and two in toluene, four substrates in water and all five in toluene.
    let lab = Lab::new();
    let rows = [(0, 3, 4), (1, 2, 5)].into_iter().flat_map(|(solvent, ligands, substrates)| {
        (0..ligands * substrates).map(move |at| (solvent, at / substrates, at % substrates))
    });
    let rows = rows.skip(1).map(|(solvent, ligand, substrate)| {
        let (a, b) = (scatter(ligand, solvent), scatter(substrate, 2 + solvent));
        format!("\nL{ligand},S{substrate},{},{a},{b},{}", ["water", "toluene"][solvent], a + b)
    });
    lab.write("t.csv", &format!("ligand,substrate,solvent,q-L,q-S,y{}", rows.collect::<String>()));
    lab.fit("target = 'y'; model = 'linear'; terms = 2; max-collinearity = 1; no-validation = true; output = './out'");
    let found = lab.screen("vary = ['ligand:*-L', 'substrate:*-S']; untried = true");
    assert_eq!(
        (found.summary.combinations, Vec::from_iter(found.summary.missing_pairs.values().copied())),
        (22, vec![1, 1])
    );
    assert_eq!(found.ranked.rows.len(), 1);
    support::assert_close(
        numbers(&found.ranked, "prediction")[0],
        scatter(0, 0) + scatter(0, 2),
        1e-9,
    );
}

#[test]
fn labels_smiles_and_temperatures_can_be_varied() {
    let lab = Lab::new();
    lab.table("t.csv", "a,b,y", 24, |row| {
        format!("A{},B{},{}", row / 4, row % 4, row / 4 + 10 * (row % 4))
    });
    lab.fit("target = 'y'; output = './out'");
    assert_eq!(lab.screen("").ranked.rows[0][..2], ["A5".into(), "B3".into()]);

    // ΔΔG‡ is 0.1 kcal/mol for each heavy atom, so the longest chain at the lowest temperature wins.
    let excess = |atoms: usize, kelvin: f64| {
        100.0 * (0.1 * atoms as f64 / (2.0 * 1.987_204e-3 * kelvin)).tanh()
    };
    lab.table("t.csv", "smiles,T (K),ee", 12, |row| {
        format!(
            "{}O,{},{}",
            "C".repeat(row + 2),
            250 + 20 * (row % 3),
            excess(row + 3, 250.0 + 20.0 * (row % 3) as f64)
        )
    });
    lab.fit("target = 'ee'; model = 'linear'; terms = 1; use = 'heavy_atoms'; output = './out'");
    let found = lab
        .write("s.smi", "CCCCCCN amine\nCCCN short\nC1CC bad\n")
        .screen("vary = 'smiles=./s.smi'; temperature = ['200K', '300K']");
    let expected = [excess(7, 200.0), excess(7, 300.0), excess(4, 200.0), excess(4, 300.0)];
    assert_eq!(
        (
            found.ranked.rows.len(),
            found.summary.undescribed.len(),
            &texts(&found.ranked, "name")[0][..]
        ),
        (4, 1, "amine")
    );
    numbers(&found.ranked, "prediction")
        .into_iter()
        .zip(expected)
        .for_each(|(found, expected)| support::assert_close(found, expected, 1e-3));
}

#[test]
fn what_cannot_be_screened_is_counted_and_has_a_remedy() {
    let lab = lab();
    lab.fit(&format!("target = 'y'; {JOINS}; use = 'loading'; model = 'extra-trees'; no-validation = true; output = './out'"));
    lab.write("gaps.csv", "name,size,charge\nX,0.1,\nY,0.2,0.3\n")
        .write("thin.csv", "name,size\nX,0.1\nY,0.2\n");
    let found = lab.screen("vary = 'ligand=./gaps.csv'");
    assert_eq!((found.summary.combinations, found.left_out.rows.len()), (8, 1));
    lab.table("ligands.csv", "name,size,charge", 40_000, |at| format!("X{at},{at},1")).table(
        "bases.csv",
        "name,size",
        30_000,
        |at| format!("Y{at},{at}"),
    );
    for (settings, message) in [
        (
            "vary = 'ligand=./thin.csv'",
            "none of the 2 candidates for `ligand` can be predicted. The first is `X`: no value for `charge`",
        ),
        ("vary = ['ligand=./ligands.csv', 'base=./bases.csv']", "make 2,400,000,000 combinations"),
        ("vary = 'base=B9'", "`B9` is not in bases.csv"),
        ("vary = 'lgand'", "did you mean `ligand`"),
        ("require = 'yield>10'", "no result predicts `yield`"),
        ("where = 'colour = red'", "one of the components"),
        ("cautious = true", "needs intervals"),
        ("heat-map = 'ligand'", "takes two of"),
    ] {
        let error = lab.try_screen(settings).unwrap_err().to_string();
        assert!(error.contains(message), "{error}");
    }
}

#[test]
fn renames_are_made_once_or_refused_and_a_level_needs_by() {
    let (lab, swap) = (lab(), "rename = ['size=charge', 'charge=size']");
    lab.fit(&format!(
        "target = 'y'; {swap}; join = 'ligand=./ligands.csv'; model = 'ridge'; output = './out'"
    ));
    let ranked = |more: &str| {
        lab.try_screen(&format!("vary = 'ligand=./more.csv'; {more}")).map(|it| it.ranked)
    };
    assert_eq!(ranked(swap).unwrap(), ranked("").unwrap());
    for (settings, expected) in [
        ("rename = 'price=size'", "has a column `size` already"),
        ("rename = ['price=cost', 'size=cost']", "has a column `cost` already"),
        ("level = 'B1'", "--level is for a result of `fit --by`"),
    ] {
        let error = ranked(settings).unwrap_err();
        assert!(error.is_usage() && error.to_string().contains(expected), "{error}");
    }
}

#[test]
fn a_result_that_is_saved_later_records_its_inputs_as_they_were_read() {
    let lab = lab();
    lab.fit(&format!("target = 'y'; model = 'linear'; {JOINS}; output = './out'"));
    let screening = lab.screen(&format!("{VARY}; output = './first'"));
    lab.write("more.csv", "edited");
    screening.save(&lab.path().join("later"), &Monitor::new()).unwrap();
    assert!(lab.read("first/settings.toml").contains("more.csv\" = "));
    assert_eq!(lab.read("later/settings.toml"), lab.read("first/settings.toml"));
}

#[test]
fn ties_at_the_top_are_named() {
    let lab = lab();
    lab.fit(&format!("target = 'y'; model = 'linear'; terms = 1; {JOINS}; output = './out'"));
    // The one term is the ligand's, so its four bases tie.
    let answer = lab.screen(VARY).summary.answer;
    assert!(
        answer.iter().any(|it| it.starts_with("The first 4 listed have the same")),
        "{answer:?}"
    );
}
