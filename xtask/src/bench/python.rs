//! What calling from Python costs beyond the same call in Rust, and how both grow with their input.

use std::path::Path;
use std::process::Command;

use anyhow::Result;
use catlens::{DescribeSettings, FitSettings, Monitor};
use catlens_learn::linear::BestSubset;
use catlens_learn::trees::ExtraTrees;
use catlens_learn::{Context, Learner, Model};

use super::cases::Case;
use super::peers::{Peers, numbers};
use super::{best_time, duration, title};

pub fn run(data: &Path, peers: &Peers, folder: &Path) -> Result<()> {
    install(peers)?;
    let script = || {
        let mut command = Command::new(&peers.python);
        command.arg(peers.scripts.join("from_python.py"));
        command
    };
    let [seconds] = numbers(script().arg("import"))?;
    println!("\n`import catlens` after NumPy: {}", duration(seconds));

    let table = folder.join("matrix.csv");
    println!(
        "\n| Call, one thread | Input | Rust | Python | Extra |\n| --- | --- | --- | --- | --- |"
    );
    for (case, repeats) in [
        (Case::random(30, 200, folder)?, [200, 5, 5]),
        (Case::random(100_000, 200, folder)?, [2; 3]),
    ] {
        let (x, y) = case.matrix(&table)?;
        let (rows, context): (Vec<usize>, _) = ((0..x.rows()).collect(), Context::seeded(0));
        let mut settings = FitSettings { threads: Some(1), ..FitSettings::default() };
        (settings.data.table, settings.data.target) =
            (Some(table.display().to_string()), Some("y".into()));
        (settings.validation.no_validation, settings.models.model) = (true, vec!["linear".into()]);
        let in_rust = [
            best_time(1, repeats[0], || {
                Ok(ExtraTrees::default().fit(&x, &rows, &y, &context)?.predict(&x, &rows))
            })?,
            best_time(1, repeats[1], || {
                Ok(BestSubset::default().fit(&x, &rows, &y, &context)?.predict(&x, &rows))
            })?,
            best_time(1, repeats[2], || Ok(catlens::fit(&settings, &Monitor::new())?))?,
        ];
        let in_python: [f64; 4] = numbers(
            script().arg("calls").arg(&table).args(repeats.map(|count| count.to_string())),
        )?;
        let calls = [
            "`ExtraTreesRegressor`",
            "`BestSubsetRegressor`",
            "`fit` of a file",
            "`fit` of an array, against the file in Rust",
        ];
        for ((call, python), rust) in
            calls.iter().zip(in_python).zip([in_rust[0], in_rust[1], in_rust[2], in_rust[2]])
        {
            row(call, &format!("{} × {}", x.rows(), x.columns()), rust, python);
        }
    }
    for (name, input) in
        [("44 MOL2 files", "structures/box_cucl2"), ("1,947 frames", "catalysts/vaska_dft.xyz.gz")]
    {
        let paths = vec![data.join(input).display().to_string()];
        let settings = DescribeSettings { paths, threads: Some(1), ..DescribeSettings::default() };
        let rust = best_time(1, 5, || Ok(catlens::describe(&settings, &Monitor::new())?))?;
        let [python] = numbers(script().arg("describe").args(&settings.paths))?;
        row("`describe`", name, rust, python);
    }

    println!(
        "\n| Extra trees from Python | catlens | scikit-learn | Ratio |\n| --- | --- | --- | --- |"
    );
    for (case, repeats) in [(Case::heck(data), 20), (Case::buchwald(data), 5)] {
        let shape = title(&case, &case.matrix(&table)?.0);
        let [own] = numbers(script().arg("calls").arg(&table).arg(repeats.to_string()))?;
        let [peer, _] = peers.extra_trees(&table, repeats)?;
        println!("| {shape} | {} | {} | {:.0}× |", duration(own), duration(peer), peer / own);
    }
    Ok(())
}

/// Every command and estimator at three sizes. It needs xtb on PATH.
pub fn scaling(data: &Path, peers: &Peers, program: &Path, folder: &Path) -> Result<()> {
    install(peers)?;
    let mut script = Command::new(&peers.python);
    script.arg(peers.scripts.join("scaling.py")).arg(program).arg(data.canonicalize()?);
    anyhow::ensure!(script.current_dir(folder).status()?.success(), "scaling.py failed");
    Ok(())
}

fn install(peers: &Peers) -> Result<()> {
    let pip = ["-m", "pip", "install", "--force-reinstall"];
    crate::output(Command::new(&peers.python).args(pip).arg(crate::repository())).map(drop)
}

fn row(call: &str, input: &str, rust: f64, python: f64) {
    let extra = 100.0 * (python / rust - 1.0);
    println!("| {call} | {input} | {} | {} | {extra:+.0} % |", duration(rust), duration(python));
}
