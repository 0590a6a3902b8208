//! `design`, as a chemist runs it round after round on one sheet.

use catlens::{Design, Error, Monitor};

use crate::{Lab, numbers, support, texts};

const SOLVENTS: [&str; 4] = ["THF", "toluene", "DMF", "water"];
const HEADER: &str = "id,ligand,solvent,T (°C),price,yield,ee";
const USUAL: &str = "join = 'ligand=./ligands.csv'; cost = 'price'";

/// 12 ligands × 4 solvents × 3 temperatures. The best are ligand 7, toluene and 60 °C.
fn yield_of(row: usize) -> f64 {
    let (ligand, solvent, heat) = (row / 12, row / 3 % 4, row % 3);
    70.0 - 1.2 * (ligand as f64 - 7.0).powi(2) + [5.0, 15.0, 0.0, -8.0][solvent] + 4.0 * heat as f64
}

/// A sheet whose last two cells in each row come from `results`.
fn sheet(results: impl Fn(usize) -> String) -> Lab {
    let lab = Lab::new();
    lab.table("ligands.csv", "ligand,bulk,donor", 12, |it| {
        format!("L{it},{}.5,{}.1", 20 + it, it * it % 7)
    });
    lab.table("t.csv", HEADER, 144, |row| {
        format!(
            "E{row},L{},{},{},1,{}",
            row / 12,
            SOLVENTS[row / 3 % 4],
            20 * (1 + row % 3),
            results(row)
        )
    });
    lab
}

/// Every eleventh row has been run.
fn begun(row: usize) -> String {
    if row.is_multiple_of(11) { format!("{},{}", yield_of(row), 95 - row / 2) } else { ",".into() }
}

fn try_design(lab: &Lab, settings: &str) -> Result<Design, Error> {
    let toml = format!("table = './t.csv'\n{}", settings.replace("; ", "\n"));
    catlens::design(&support::settings(lab.path(), &toml)?, &Monitor::new())
}

#[track_caller]
fn design(lab: &Lab, settings: &str) -> Design {
    try_design(lab, &format!("{USUAL}; {settings}")).unwrap()
}

fn picked(design: &Design) -> Vec<usize> {
    texts(&design.next, "id").iter().map(|id| id[1..].parse().unwrap()).collect()
}

#[test]
fn the_same_command_leads_from_an_empty_sheet_to_the_best() {
    let mut run: Vec<usize> = Vec::new();
    for round in 0..5 {
        let lab =
            sheet(
                |row| if run.contains(&row) { format!("{},", yield_of(row)) } else { ",".into() },
            );
        let next = design(&lab, "target = 'yield'; batch = 6");
        assert_eq!(next.summary["method"] == "expected-improvement", round > 0);
        assert_eq!(next.summary["component_levels"], serde_json::json!([3, 12, 4]));
        assert!(picked(&next).iter().all(|row| !run.contains(row)));
        assert_eq!(
            numbers(&next.next, "sheet_row"),
            Vec::from_iter(picked(&next).iter().map(|&it| it as f64 + 2.0))
        );
        run.extend(picked(&next));
    }
    assert!(run.iter().any(|&row| yield_of(row) > 91.0), "{run:?}");
}

#[test]
fn no_target_an_empty_one_and_an_absent_one_all_cover_the_space() {
    let lab = sheet(|_| ",".into());
    let first = picked(&design(&lab, "batch = 8"));
    assert_eq!(picked(&design(&lab, "batch = 8; target = 'ee'")), first);
    assert_eq!(picked(&design(&lab, "batch = 8; target = 'TON'")), first);
    assert_eq!(
        picked(&design(&sheet(|_| "PENDING,".into()), "batch = 8; target = 'yield'")),
        first
    );
}

#[test]
fn goals_steer_the_picks() {
    let lab =
        sheet(
            |row| if row % 7 == 0 { format!(",{}", 30 - row as i32 * 5 / 6) } else { ",".into() },
        );
    let ligand = |goal| picked(&design(&lab, &format!("target = 'ee'; goal = '{goal}'")))[0] / 12;
    assert!(ligand("max") <= 1 && ligand("min") >= 10 && ligand("abs") >= 10);
}

#[test]
fn failed_pending_and_excluded_rows_are_never_picked() {
    let lab = sheet(|row| match row {
        1 => "n.r.,".into(),
        2 => "12,n.d.".into(),
        3 => ",pending".into(),
        _ => begun(row),
    });
    let next =
        design(&lab, "target = 'ee'; batch = 200; exclude = 'solvent = water'; chosen = 'id = E4'");
    let is_open =
        |row: &usize| !(1..=4).contains(row) && !row.is_multiple_of(11) && row / 3 % 4 != 3;
    let mut picks = picked(&next);
    picks.sort_unstable();
    assert_eq!(picks, Vec::from_iter((0..144).filter(is_open)));
    assert_eq!(
        (&next.summary["targets"]["ee"]["failed"], &next.summary["pending"]),
        (&2.into(), &2.into())
    );
}

#[test]
fn traces_of_product_without_a_selectivity_are_failures_as_in_a_fit() {
    let lab = sheet(|row| if (1..=4).contains(&row) { "2,".into() } else { begun(row) });
    let next = design(&lab, "target = 'ee'; batch = 200");
    assert_eq!(next.summary["targets"]["ee"]["failed"], 4);
    assert!(picked(&next).iter().all(|row| !(1..=4).contains(row)));
}

#[test]
fn names_that_hardly_repeat_are_no_descriptors() {
    let lab = Lab::new();
    lab.table("t.csv", "name,a,b,c", 700, |row| format!("L{},{}", row.min(650), crate::abc(row)));
    let settings = support::settings(lab.path(), "table = './t.csv'").unwrap();
    let next = catlens::design(&settings, &Monitor::new()).unwrap();
    assert_eq!(next.summary["descriptors"], serde_json::json!(["a", "b", "c"]));
}

#[test]
fn a_dear_candidate_gives_way() {
    let lab = sheet(begun);
    let best = picked(&design(&lab, "target = 'yield'"))[0];
    let dear = |line: &str| match line.starts_with(&format!("E{best},")) {
        true => line.replace(",1,", ",1000,"),
        false => line.to_owned(),
    };
    lab.write("t.csv", &Vec::from_iter(lab.read("t.csv").lines().map(dear)).join("\n"));
    assert!(!picked(&design(&lab, "target = 'yield'")).contains(&best));
}

#[test]
fn two_targets_get_a_front_and_forecasts_on_any_thread_count() {
    let lab = sheet(begun);
    let before = lab.read("t.csv");
    let next = design(&lab, "target = ['yield', 'ee']; threads = 3; output = './out'");
    for target in ["yield", "ee"] {
        let [value, lower, upper] = ["prediction", "lower", "upper"]
            .map(|it| numbers(&next.next, &format!("{target}_{it}")));
        assert!(
            (0..5).all(|it| lower[it] < value[it] && value[it] <= upper[it] && upper[it] <= 100.0)
        );
    }
    // The first row has the highest ee, so nothing beats it.
    assert_eq!(next.summary["pareto_front"][0], 2);
    assert!(lab.read("out/report.html").contains("figures/pareto_front.pdf"));
    assert_eq!(lab.read("t.csv"), before);

    let saved = catlens::settings::Given::from_file::<catlens::DesignSettings>(
        &lab.path().join("out/settings.toml"),
    );
    let again = catlens::DesignSettings { threads: Some(1), ..saved.unwrap().parse().unwrap() };
    assert_eq!(catlens::design(&again, &Monitor::new()).unwrap().next, next.next);
}

#[test]
fn a_candidate_without_descriptors_is_counted() {
    let lab = sheet(begun);
    lab.write("ligands.csv", &lab.read("ligands.csv").replace("L3,", "other,"));
    let next = design(&lab, "target = 'yield'");
    assert_eq!(next.summary["set_aside"], 12);
    assert!(next.answer.iter().any(|it| it.contains("even if run: 12 rows")));
}

#[test]
fn mistakes_are_named() {
    let lab = sheet(begun);
    lab.table("few.csv", "name,note", 3, |it| format!("n{it},"));
    lab.table("many.csv", "a,b", 200_001, |it| format!("{it},1"));
    lab.table("fit.csv", "y,a", 8, |it| format!("{},{it}.5", it * 5 % 7));
    let fit = "table = './fit.csv'\ntarget = 'y'\nno-validation = true\noutput = './model'";
    support::try_fit(lab.path(), fit).unwrap();
    for (table, settings, expected) in [
        ("t", "target = 'yeild'", "yield"),
        ("t", "target = ['ee', 'ee']", "twice"),
        ("t", "target = 'ee'; goal = ['max', 'min']", "2 goals for 1 target"),
        ("t", "target = 'ee'; cost = 'yield'", "130 candidates have no positive cost"),
        ("t", "exclude = 'price > 0'", "144 excluded"),
        ("t", "output = './model'", "another command"),
        ("few", "", "how its 3 candidates differ"),
        ("many", "", "200001 candidates, and the limit is 200000"),
    ] {
        let toml = format!("table = './{table}.csv'\n{}", settings.replace("; ", "\n"));
        let error =
            catlens::design(&support::settings(lab.path(), &toml).unwrap(), &Monitor::new());
        let message = error.err().unwrap().to_string();
        assert!(message.contains(expected), "{message}");
    }
}
