//! Models that learn from whole structures, through `fit`, `predict` and `screen`.

use std::collections::BTreeSet;

use catlens::{FitSettings, Monitor, Verdict};

use crate::complexes::{ANIONS, Complex};
use crate::{Lab, numbers, support, texts};

const WHOLE: &str = "target = 'y'; structures = './all.xyz'";
const QUICK: &str = "model = 'schnet'; epochs = 12; set = ['width=16', 'blocks=1', 'ensemble=2']";

fn some() -> Vec<Complex> {
    Complex::all().into_iter().step_by(3).collect()
}

fn levels(lab: &Lab, label: &str) -> BTreeSet<String> {
    let groups = lab.read("out/groups.csv");
    let rows = groups.lines().map(|line| Vec::from_iter(line.split(',')));
    rows.filter(|cells| cells[0] == label).map(|cells| cells[1].into()).collect()
}

#[test]
fn many_structures_get_the_kernel_and_their_ligands_are_found_without_labels() {
    let lab = Lab::complexes(&Complex::all(), false, false);
    let summary = lab.fit(&format!("{WHOLE}; output = './out'"));
    assert_eq!((summary.predictor.as_str(), summary.verdict), ("kernel", Verdict::Predictive));
    assert!(summary.descriptors.is_empty() && summary.excluded.contains_key("leak"));
    let units: Vec<usize> = summary.validation.iter().map(|it| it.evidence.units).collect();
    assert_eq!(units, [300, 2, 10, 5]);
    assert!(
        levels(&lab, "ligand 2").is_superset(&["CNS-κN", "CNS-κS", "Cl"].map(Into::into).into())
    );

    // Names do as well as geometry for known ligands, and are of no use for a new one.
    let mae = |scheme: usize, model: &str| summary.validation[scheme].models[model].errors.mae;
    assert!(mae(0, "kernel") < 0.1 && mae(0, "labels") < 0.1);
    assert!(
        mae(2, "kernel") < 0.5 * mae(2, "labels"),
        "{} and {}",
        mae(2, "kernel"),
        mae(2, "labels")
    );
}

#[test]
fn few_structures_and_asked_descriptors_are_described() {
    let lab = Lab::complexes(&some(), false, false);
    assert!(!lab.fit(&format!("{WHOLE}; no-validation = true")).has_structures);
    let lab = Lab::complexes(&Complex::all(), false, false);
    assert!(!lab.fit(&format!("{WHOLE}; ready = true; no-validation = true")).has_structures);
}

#[test]
fn the_table_names_fragments_and_two_sites_are_held_out_as_one() {
    for has_labels in [false, true] {
        let lab = Lab::complexes(&some(), true, has_labels);
        let summary = lab.fit(&format!("{WHOLE}; model = 'kernel'; output = './out'"));
        let names = BTreeSet::from_iter(summary.verdicts.keys().map(String::as_str));
        assert!(names.is_superset(&["A", "B", "C"].into()) && !names.contains("A1"), "{names:?}");
        assert!(summary.excluded["A2"].contains("names the fragments of `A`"));
        assert_eq!(levels(&lab, "B"), ANIONS.map(Into::into).into());
    }
}

#[test]
fn a_held_out_ligand_trains_at_neither_site() {
    // The results follow the donors' names alone, so any skill for a new one would be a leak.
    let (all, lab) = (Complex::all(), Lab::complexes(&Complex::all(), true, true));
    let effect = |name: &str| 10.0 * crate::scatter(name.bytes().map(usize::from).sum(), 7);
    lab.table("t.csv", "id,y,A1,A2", all.len(), |row| {
        let [x, y, ..] = all[row].0;
        format!("c{row},{},{x},{y}", effect(x) + effect(y))
    });
    for (group, label) in [("", "A"), ("group = 'A1'", "A1")] {
        let summary = lab.fit(&format!("{WHOLE}; folds = 5; {group}"));
        let mae = |name: &str| {
            summary.validation.iter().find(|it| it.name == name).unwrap().models["labels"]
                .errors
                .mae
        };
        assert!(mae("new_combinations") < 0.1 && mae(label) > 2.0, "{label}: {}", mae(label));
    }
}

#[test]
fn patterns_cut_inside_a_ligand() {
    let lab = Lab::complexes(&some(), false, true);
    let settings = format!("{WHOLE}; fragment = ['tail=[M]NC[F,H:1]', 'nitrile=[M][N:1]C[F,H]']");
    let notes = lab.fit(&format!("{settings}; no-validation = true")).notes.join("\n");
    assert!(
        notes.contains(
            "by the patterns of --fragment, which gives `tail` (5 kinds) and `nitrile` (2 kinds)"
        ),
        "{notes}"
    );
    let error = lab.try_fit(&format!("{WHOLE}; fragment = 'arm=[Xe]'")).unwrap_err().to_string();
    assert!(error.contains("--fragment arm=[Xe] finds no atom"), "{error}");
}

#[test]
fn charge_is_an_input_from_the_table_or_from_the_files() {
    let (all, charge) = (some(), |row: usize| row % 2);
    let twice = |row: usize| all[row / 2];
    for is_in_table in [true, false] {
        let lab = Lab::new();
        let header = if is_in_table { "id,y,Total charge" } else { "id,y,leak" };
        lab.table("t.csv", header, 200, |row| {
            format!("c{row},{},{}", twice(row).result() + 5.0 * charge(row) as f64, charge(row))
        });
        let frame = |row| twice(row).xyz(&format!("c{row} charge={}", charge(row)), false);
        lab.write("all.xyz", &(0..200).map(frame).collect::<String>());
        let summary = lab.fit(&format!("{WHOLE}; folds = 3"));
        assert_eq!(summary.descriptors, [if is_in_table { "Total charge" } else { "charge" }]);
        assert!(summary.models["kernel"].held_out.as_ref().unwrap().errors.mae < 0.5);
    }
}

#[test]
fn bad_structures_and_new_elements_are_named() {
    let lab = Lab::complexes(&some(), true, true);
    let overlapping = "2\nid=c1\nC 0 0 0\nO 0 0 0.1\n";
    let frames =
        lab.read("all.xyz").replace("id=c1\n", "id=other\n").replace("id=c2\n", "id=spare\n");
    lab.write("all.xyz", &(frames + overlapping));
    let result = lab.try_fit(&format!("{WHOLE}; model = 'kernel'; output = './out'")).unwrap();
    assert!(
        result.undescribed[0].name.contains("c1") && result.undescribed[0].cause.contains("0.10 Å")
    );
    assert!(lab.read("out/rows_set_aside.csv").contains("`c2` is not in"));

    let new = [
        ("known", Complex(["CO", "NN", "Cl", "CNF"])),
        ("new_ligand", Complex(["CO", "NN", "NCO", "CNF"])),
        ("new_element", Complex(["CO", "NN", "SeH", "CNF"])),
    ];
    lab.write("new.xyz", &new.map(|(name, it)| it.xyz(name, false)).concat());
    lab.write("new.csv", "id\nknown\nnew_ligand\nnew_element\nc0\nmissing\n");
    let frame = lab.predict("structures = './new.xyz'");
    let [values, lower] = ["prediction", "lower"].map(|column| numbers(&frame, column));
    support::assert_close(values[0], new[0].1.result(), 0.3);
    assert!(values[1] - lower[1] > 2.0 * (values[0] - lower[0]));
    let notes = texts(&frame, "note");
    assert_eq!(notes[2], "it has Se, which no training structure has");
    assert_eq!(
        (&*texts(&frame, "tried")[3], &*texts(&frame, "in_domain")[2]),
        ("measured", "false")
    );
    assert!(values[4].is_nan() && notes[4].contains("`missing` is not in"));

    let toml = "result = './out'\nvary = 'id=./new.xyz'\ngoal = 'min'";
    let screening =
        catlens::screen(&support::settings(lab.path(), toml).unwrap(), &Monitor::new()).unwrap();
    assert_eq!(texts(&screening.ranked, "id"), ["new_ligand", "known", "new_element"]);
    assert_eq!(numbers(&screening.ranked, "prediction"), [values[1], values[0], values[2]]);

    let screen = |more: &str| {
        catlens::screen(
            &support::settings(lab.path(), &format!("result = './out'\n{more}"))?,
            &Monitor::new(),
        )
    };
    assert_eq!(
        texts(&screen("vary = 'id=./new.xyz'\nwhere = 'B == Cl'").unwrap().ranked, "id"),
        ["known"]
    );
    assert!(screen("vary = 'B=Cl,Br'").unwrap_err().to_string().contains("cannot be varied apart"));
}

#[test]
fn a_network_predicts_after_saving_as_it_did_in_its_test() {
    let lab = Lab::complexes(&some(), false, false);
    let settings =
        format!("{WHOLE}; {QUICK}; split = 'random'; repeats = 3; folds = 2; output = './out'");
    let fit = lab.try_fit(&settings).unwrap().fits.remove(0);
    assert_eq!(fit.summary.network.as_ref().unwrap().epochs, [12, 12]);
    let repeated = &fit.summary.repeats["schnet"];
    assert_eq!(repeated.splits[0], fit.summary.models["schnet"].test.as_ref().unwrap().errors);
    assert!(
        repeated.splits.len() == 3
            && repeated.mae.mean < 0.6 * fit.summary.repeats["mean"].mae.mean
    );
    assert_eq!(lab.read("out/epochs.csv").lines().count(), 25);
    assert!(
        lab.path().join("out/figures/training.svg").exists()
            && !lab.path().join("out.checkpoints").exists()
    );

    let (_, test) = fit.tables().into_iter().find(|(name, _)| *name == "test").unwrap();
    lab.write("new.csv", &format!("id\n{}", texts(&test, "id").join("\n")));
    assert_eq!(numbers(&lab.predict(""), "prediction"), numbers(&test, "prediction"));
}

#[test]
fn an_interrupted_fit_goes_on_from_its_checkpoints() {
    let lab = Lab::complexes(&some(), false, false);
    let toml = format!(
        "table = './t.csv'; {WHOLE}; model = 'schnet'; epochs = 60; set = 'ensemble=1'; no-validation = true; output = './out'"
    );
    let settings: FitSettings = support::settings(lab.path(), &toml.replace("; ", "\n")).unwrap();
    catlens::fit(&settings, &Monitor::new()).unwrap();
    let whole = lab.read("out/model.json");
    let is_paused = |monitor: Monitor| {
        std::thread::scope(|scope| {
            let fit = scope.spawn(|| catlens::fit(&settings, &monitor));
            while !fit.is_finished() && !matches!(monitor.progress(), ("Fitting", 30.., _)) {
                std::thread::yield_now();
            }
            monitor.cancel();
            matches!(fit.join().unwrap(), Err(catlens::Error::Paused(_)))
        })
    };
    // On a busy machine the training can end before this thread has its turn.
    assert!((0..20).any(|_| is_paused(Monitor::new())));
    assert_eq!(std::fs::read_dir(lab.path().join("out.checkpoints")).unwrap().count(), 1);
    let notes = catlens::fit(&settings, &Monitor::new()).unwrap().fits.remove(0).summary.notes;
    assert!(notes.iter().any(|note| note.contains("went on from the checkpoints")));
    assert!(lab.read("out/model.json") == whole && !lab.path().join("out.checkpoints").exists());
}

#[test]
fn validation_rows_train_beside_tests_that_are_scored_apart() {
    let lab = Lab::new();
    let sets = ["train", "train", "val", "easy test", "hard_test"];
    lab.table("t.csv", "y,a,b,c,split", 50, |row| {
        format!("{},{},{}", crate::law(row), crate::abc(row), sets[row % 5])
    });
    let summary = lab.fit("target = 'y'; model = 'ridge'");
    assert_eq!((summary.rows, summary.test_rows), (30, 20));
    let mae = |set: &str| summary.test_sets[set].models["ridge"].errors.mae;
    let both = summary.models["ridge"].test.as_ref().unwrap().errors.mae;
    support::assert_close((mae("easy test") + mae("hard_test")) / 2.0, both, 1e-12);
}

#[test]
fn settings_that_do_not_suit_structures_are_refused() {
    let lab = Lab::complexes(&some(), false, false);
    for (settings, message) in [
        ("target = 'y'; model = 'painn'", "name the file or folder with --structures"),
        ("target = 'y'; epochs = 5", "--epochs needs a network"),
        (&format!("{WHOLE}; set = 'trials=5'"), "--set trials needs a network"),
        (&format!("{WHOLE}; model = 'kernel,ridge'"), "`ridge` needs descriptors"),
        (&format!("{WHOLE}; model = 'kernel'; oversample = 'smote'"), "cannot make up structures"),
        (&format!("{WHOLE}; model = 'kernel'; repeats = 3"), "--repeats needs --split random"),
        (&format!("{WHOLE}; fragment = '[M]C'"), "write NAME=PATTERN"),
    ] {
        let error = lab.try_fit(settings).unwrap_err().to_string();
        assert!(error.contains(message), "{error}");
    }
}

#[test]
fn another_charge_than_all_of_training_had_is_outside_the_domain() {
    let lab = Lab::complexes(&some(), false, false);
    lab.write("all.xyz", &lab.read("all.xyz").replace(" id=", " charge=0 id="));
    lab.fit(&format!("{WHOLE}; model = 'kernel'; no-validation = true; output = './out'"));
    let frames =
        ["same charge=0", "cation charge=1", "unstated"].map(|name| some()[0].xyz(name, false));
    lab.write("new.xyz", &frames.concat()).write("new.csv", "id\nsame\ncation\nunstated\n");
    let frame = lab.predict("structures = './new.xyz'");
    assert_eq!(texts(&frame, "in_domain"), ["true", "false", "true"]);
    assert_eq!(texts(&frame, "tried"), ["measured", "", "measured"]);
    assert!(texts(&frame, "note")[1].starts_with("its `charge` is 1, and in training always 0"));
}

#[test]
fn a_substrate_is_an_input_beside_the_catalysts_structure() {
    let (all, lab) = (some(), Lab::complexes(&some(), false, false));
    lab.table("t.csv", "catalyst,substrate,y", 120, |row| {
        let (catalyst, substrate) = (row / 3, row % 3);
        format!("c{catalyst},s{substrate},{}", all[catalyst].result() + 10.0 * substrate as f64)
    });
    let summary = lab.fit(&format!("{WHOLE}; model = 'kernel'; folds = 3"));
    assert_eq!(summary.descriptors, ["substrate=s0", "substrate=s1", "substrate=s2"]);
    assert!(summary.models["kernel"].held_out.as_ref().unwrap().errors.r2 > 0.95);
}

#[test]
fn numbered_structures_that_two_columns_could_name_are_asked_about() {
    let (all, lab) = (some(), Lab::new());
    lab.table("t.csv", "entry,cat,y", 40, |row| {
        format!("{},{},{}", row + 1, 40 - row, all[39 - row].result())
    });
    std::fs::create_dir(lab.path().join("xyz")).unwrap();
    (0..40).for_each(|at| _ = lab.write(&format!("xyz/{}.xyz", at + 1), &all[at].xyz("", false)));
    for model in ["kernel", "ridge"] {
        let error = lab.try_fit(&format!("target = 'y'; structures = './xyz'; model = '{model}'"));
        assert!(error.unwrap_err().to_string().contains("both `entry` and `cat`"));
    }
}

#[test]
fn compounds_with_and_without_conformers_are_all_found() {
    let example = concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples/bisoxazolines");
    let toml =
        "table = './results.csv'\ntarget = 'ee (%)'\nstructures = './structures'\nmodel = 'kernel'";
    assert_eq!(support::try_fit(example.as_ref(), toml).unwrap().fits[0].summary.rows, 16);
}
