//! The program itself: output streams, exit statuses, settings files and Ctrl-C.

mod generated;
mod manual;

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

fn repository() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

/// A scratch folder that holds the example's two tables.
fn lab() -> tempfile::TempDir {
    let lab = tempfile::tempdir().unwrap();
    for name in ["results.csv", "ligands.csv"] {
        std::fs::copy(repository().join("examples/phosphines").join(name), lab.path().join(name))
            .unwrap();
    }
    lab
}

const FIT: &str = "fit results.csv --target ee(%) --join ligand=ligands.csv -o out";

fn command(folder: &Path, line: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_catlens"));
    command.current_dir(folder).args(line.split_whitespace());
    command
}

/// The exit status, standard output and standard error.
fn run(folder: &Path, line: &str) -> (i32, String, String) {
    let output = command(folder, line).output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    (output.status.code().unwrap(), text(output.stdout), text(output.stderr))
}

fn json(text: &str) -> serde_json::Value {
    serde_json::from_str(text).unwrap()
}

#[test]
fn the_example_gives_back_the_law_it_was_made_from() {
    let lab = lab();
    let (status, output, errors) = run(lab.path(), &format!("{FIT} --json"));
    assert_eq!((status, errors.as_str()), (0, ""));
    assert_eq!(output, std::fs::read_to_string(lab.path().join("out/summary.json")).unwrap());
    let summary = json(&output);
    assert_eq!(summary["verdict"], "predictive");
    assert_eq!(
        summary["equation"]["terms"].as_object().unwrap().keys().collect::<Vec<_>>(),
        ["homo", "buried_volume"]
    );
    assert!(
        ["rmse", "mae", "r2", "coverage"]
            .iter()
            .all(|key| summary["models"]["extra-trees"][key].is_number())
    );

    let (status, output, _) = run(lab.path(), "predict out ligands.csv --temperature 0C");
    assert_eq!((status, output.lines().count()), (0, 61));
    assert!(output.starts_with("ligand,prediction,lower,upper,in_domain,"));
    assert_eq!(run(lab.path(), &format!("{FIT} --quiet")), (0, String::new(), String::new()));
}

#[test]
fn exit_statuses_tell_failure_from_wrong_usage() {
    let lab = lab();
    run(lab.path(), FIT);
    std::fs::write(lab.path().join("some.csv"), "ligand,T\nPMe3,0\nunheard of,0").unwrap();
    for (line, expected) in [
        ("inspect results.csv", 0),
        ("fit absent.csv --target y", 1),
        ("fit results.csv --target absent", 1),
        ("fit results.csv", 2),
        ("fit results.csv --target ee(%) --join ligands.csv", 2),
        ("fit results.csv --no-such-flag", 2),
        ("predict out some.csv", 3),
    ] {
        let (status, _, errors) = run(lab.path(), line);
        assert_eq!((status, errors.is_empty()), (expected, expected == 0), "{line}: {errors}");
    }
}

#[test]
fn a_flag_overrides_the_file_only_when_given() {
    let lab = lab();
    run(lab.path(), &format!("{FIT} --terms 1 --seed 5 --no-validation"));
    let rerun = |flags: &str| {
        json(&run(lab.path(), &format!("fit --config out/settings.toml -o again --json {flags}")).1)
    };
    let terms =
        |summary: &serde_json::Value| summary["equation"]["terms"].as_object().unwrap().len();
    assert_eq!((terms(&rerun("")), terms(&rerun("--terms 3"))), (1, 3));
    let saved = std::fs::read_to_string(lab.path().join("again/settings.toml")).unwrap();
    assert!(saved.contains("seed = 5") && saved.contains("no-validation = true"), "{saved}");
}

#[test]
fn inspect_shows_the_header_and_the_roles() {
    let lab = lab();
    let text = std::fs::read_to_string(lab.path().join("results.csv")).unwrap();
    std::fs::write(
        lab.path().join("titled.csv"),
        format!("Ligand screen\n\n{}", text.replace(',', ";")),
    )
    .unwrap();
    let found = json(&run(lab.path(), "inspect titled.csv --json").1);
    let roles: Vec<_> = found["columns"]
        .as_array()
        .unwrap()
        .iter()
        .map(|column| column["role"].as_str().unwrap())
        .collect();
    assert_eq!((&found["header_row"], &found["rows"]), (&3.into(), &40.into()));
    assert_eq!(roles, ["id", "id", "descriptor", "set aside", "set aside"]);
}

#[cfg(unix)]
#[test]
fn ctrl_c_leaves_the_earlier_result_whole() {
    use std::io::Write;

    let lab = lab();
    run(lab.path(), FIT);
    let summary = || std::fs::read(lab.path().join("out/summary.json")).unwrap();
    let before = summary();
    // Opening a pipe returns once catlens reads from it, and by then it is listening for Ctrl-C.
    assert!(Command::new("mkfifo").arg(lab.path().join("slow.csv")).status().unwrap().success());
    let line = format!(
        "{} --set trees=10000 --scrambles 10000 --cross-terms",
        FIT.replace("results", "slow")
    );
    let child = command(lab.path(), &line).stderr(Stdio::piped()).spawn().unwrap();
    let mut pipe = std::fs::File::create(lab.path().join("slow.csv")).unwrap();
    assert!(
        Command::new("kill").args(["-INT", &child.id().to_string()]).status().unwrap().success()
    );
    pipe.write_all(&std::fs::read(lab.path().join("results.csv")).unwrap()).unwrap();
    drop(pipe);

    let output = child.wait_with_output().unwrap();
    assert_eq!(
        (output.status.code(), &output.stderr[..]),
        (Some(130), &b"interrupted; nothing was written\n"[..])
    );
    assert_eq!((summary(), lab.path().read_dir().unwrap().count()), (before, 4));
}

#[test]
fn inspect_tells_of_a_trajectory_and_still_reads_a_set_of_structures() {
    let lab = tempfile::tempdir().unwrap();
    let frame =
        |step| format!("2\n i = {step}, time = {step}.0, E = -1.{step}\nH 0 0 0\nH 0 0 0.74\n");
    let dump = "ITEM: TIMESTEP\n0\nITEM: NUMBER OF ATOMS\n1\nITEM: BOX BOUNDS pp pp pp\n\
                0 9\n0 9\n0 9\nITEM: ATOMS id type x y z\n1 2 0 0 0\n";
    let files = [
        ("run.xyz", frame(0) + &frame(2) + &frame(4)[..40]),
        ("set.xyz", frame(0) + "3\n\nO 0 0 0\nH 0 0 0.96\nH 0 0.93 -0.24\n"),
        ("ion.dump", dump.into()),
        ("empty.dcd", String::new()),
    ];
    files.iter().for_each(|(name, text)| std::fs::write(lab.path().join(name), text).unwrap());
    let cases = [
        ("run.xyz", "run.xyz (XYZ from CP2K): H2\n- 2 frames of 2 atoms. The file breaks off"),
        ("run.xyz", "Time step: 2 fs.\n- Energies: -1.200000 to -1.000000 hartree in 2 frames"),
        ("set.xyz", "set.xyz (XYZ): 2 structures; the first is H2"),
        ("ion.dump", "unknown elements"),
        ("ion.dump", "Cell: 9.000 × 9.000 × 9.000 Å"),
        ("ion.dump --types C,Cu", "ion.dump (LAMMPS dump): Cu\n"),
    ];
    for (arguments, expected) in cases {
        let (status, output, _) = run(lab.path(), &format!("inspect {arguments}"));
        assert!(status == 0 && output.contains(expected), "{output}");
    }
    let (status, _, errors) = run(lab.path(), "inspect empty.dcd");
    assert!(status == 1 && errors.contains("holds no whole frame"), "{errors}");
}

#[test]
fn describe_delivers_the_good_rows_and_inspect_numbers_the_atoms() {
    let lab = tempfile::tempdir().unwrap();
    std::fs::copy(
        repository().join("examples/bisoxazolines/structures/tBu-BOX.xyz"),
        lab.path().join("good.xyz"),
    )
    .unwrap();
    let measure = "--core [Zn:M]([N:Na])[N:Nb] --measure bite=bite_angle(Na,M,Nb) --quiet";
    let (status, table, errors) = run(lab.path(), &format!("describe . {measure}"));
    assert!(table.starts_with("name,bite\ngood,"), "{table}");
    assert_eq!((status, errors.as_str()), (0, ""));

    std::fs::write(lab.path().join("bad.xyz"), "3\n\nO 0 0 0\n").unwrap();
    let (status, output, errors) = run(lab.path(), &format!("describe . {measure}"));
    assert_eq!((status, output), (3, table));
    assert!(errors.starts_with("error: bad.xyz: line"), "{errors}");
    assert_eq!(
        [run(lab.path(), "describe bad.xyz").0, run(lab.path(), "describe . --measure x=y").0],
        [1, 2]
    );

    let found = json(&run(lab.path(), "inspect good.xyz --json -o good.png").1);
    let donors = found["atoms"].as_array().unwrap().iter().filter(|atom| atom["element"] == "N");
    let mut labels: Vec<_> = donors.map(|atom| atom["label"].as_str().unwrap()).collect();
    labels.sort_unstable();
    assert_eq!((labels, &found["core"]), (vec!["Na", "Nb"], &serde_json::json!(["box", 2])));
    assert!(std::fs::read(lab.path().join("good.png")).unwrap().starts_with(b"\x89PNG"));
}

#[test]
fn a_ligand_that_never_gave_product_is_not_recommended_at_another_temperature() {
    let lab = lab();
    run(lab.path(), FIT);
    let results = std::fs::read_to_string(lab.path().join("results.csv")).unwrap();
    let failed = results.lines().filter(|line| line.ends_with("n.d."));
    let failed =
        Vec::from_iter(failed.map(|line| format!("\n{},", line.split(',').nth(1).unwrap())));
    assert_eq!(failed.len(), 4);
    let ranked = |flags: &str| {
        run(lab.path(), &format!("screen out --vary ligand=ligands.csv --temperature 10C {flags}"));
        std::fs::read_to_string(lab.path().join("catlens-screen/ranked.csv")).unwrap()
    };
    let (all, untried) = (ranked(""), ranked("--untried"));
    assert_eq!(all.matches("tried and failed at another temperature").count(), 4);
    assert!(failed.iter().all(|name| all.contains(name) && !untried.contains(name)), "{untried}");
    // A ligand that worked is a new experiment at a new temperature.
    assert_eq!(untried.lines().count(), 1 + 56);
}

#[test]
fn a_drawing_replaces_only_another_of_catlens() {
    let lab = lab();
    std::fs::write(lab.path().join("w.xyz"), "3\n\nO 0 0 0\nH 0.96 0 0\nH -0.24 0.93 0").unwrap();
    let drawings = ["svg", "pdf", "png", "html"].map(|format| ("inspect w.xyz -o", format));
    for (line, format) in drawings.into_iter().chain([("describe w.xyz --report", "html")]) {
        let draw = |name: &str| run(lab.path(), &format!("{line} {name}.{format}")).0;
        let mine = lab.path().join(format!("mine.{format}"));
        std::fs::write(&mine, "my figure").unwrap();
        assert_eq!([draw("own"), draw("own"), draw("mine")], [0, 0, 1], "{line} {format}");
        assert_eq!(std::fs::read_to_string(mine).unwrap(), "my figure");
    }
}

#[test]
fn lists_of_smiles_are_inspected_and_renamed_as_they_are_described() {
    let lab = lab();
    std::fs::write(lab.path().join("l.smi"), "CP(C)C trimethyl phosphine\nCCO ethanol").unwrap();
    let found = json(&run(lab.path(), "inspect l.smi --json").1);
    assert_eq!(
        (&found["rows"], &found["columns"][0]["example"]),
        (&2.into(), &"trimethyl phosphine".into())
    );

    std::fs::write(lab.path().join("l.csv"), "a,b,smiles\nx,p,CCO\ny,q,CCN").unwrap();
    let (_, table, _) = run(lab.path(), "describe l.csv --rename b=code --id code");
    assert!(table.contains("\np,") && table.contains("\nq,"), "{table}");
    let (status, _, errors) = run(lab.path(), "describe l.smi --rename a=b");
    assert!(status == 2 && errors.contains("--measure"), "{errors}");
}
