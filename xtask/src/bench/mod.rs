//! Times catlens beside its peers in one run, and prints the tables of `docs/performance.md`.

mod building;
mod cases;
mod consensus;
mod couplings;
mod describe;
mod gaussian;
mod jobs;
mod logs;
mod mechanism;
pub mod networks;
pub mod peers;
mod python;
mod reading;
mod screen;
mod sterics;
mod trees;
mod tuned;

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;

use anyhow::Result;
use catlens_learn::linear::BestSubset;
use catlens_learn::trees::ExtraTrees;
use catlens_learn::{Context, Learner, Matrix, Model};

use cases::Case;
use peers::Peers;

#[derive(clap::Args)]
pub struct Settings {
    /// The folder that holds the public data sets
    #[arg(long, default_value = "../shared/data")]
    data: PathBuf,
    /// A Python that has PyTorch and PyG, which `networks` would otherwise install
    #[arg(long, value_name = "PYTHON")]
    torch: Option<PathBuf>,
    /// Run only this part
    only: Option<Part>,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Part {
    Search,
    Trees,
    Forests,
    Tuned,
    Gaussian,
    Consensus,
    Granger,
    Pcmci,
    Fit,
    Sterics,
    Logs,
    Describe,
    Screen,
    Reading,
    Mechanism,
    Build,
    Python,
    Scaling,
    Networks,
    Jobs,
}

pub fn run(Settings { data, torch, only }: &Settings) -> Result<()> {
    let is_wanted = |part| only.is_none_or(|only| only == part);
    let repository = crate::repository();
    let scratch = tempfile::tempdir()?;
    let (folder, for_peer) = (scratch.path(), scratch.path().join("matrix.csv"));
    if is_wanted(Part::Networks) {
        networks::run(data, torch.as_deref(), folder)?;
    }
    if is_wanted(Part::Jobs) {
        jobs::run(data, &crate::release_program()?, folder)?;
    }
    if matches!(only, Some(Part::Networks | Part::Jobs)) {
        // They need none of the other peers.
        return Ok(());
    }
    let peers = Peers::install(&repository)?;

    if is_wanted(Part::Search) {
        println!(
            "| Exact 4-term search | catlens | leaps | Ratio | Two threads | R², catlens and leaps |"
        );
        println!("| --- | --- | --- | --- | --- | --- |");
        for case in [Case::nickel(data), Case::heck(data), Case::random(60, 240, folder)?] {
            search(&case, &peers, &for_peer)?;
        }
    }
    if is_wanted(Part::Trees) {
        println!(
            "\n| Extra trees | catlens | scikit-learn | Ratio | Two threads | RMSE, catlens and scikit-learn |"
        );
        println!("| --- | --- | --- | --- | --- | --- |");
        for (case, repeats) in [
            (Case::heck(data), 20),
            (Case::buchwald(data), 5),
            (Case::random(1500, 60, folder)?, 5),
        ] {
            trees(&case, repeats, &peers, &for_peer)?;
        }
    }
    if is_wanted(Part::Forests) {
        trees::run(data, &peers, folder)?;
    }
    if is_wanted(Part::Tuned) {
        tuned::run(data, &peers, &for_peer)?;
    }
    if is_wanted(Part::Gaussian) {
        gaussian::run(data, &peers, &for_peer)?;
    }
    if is_wanted(Part::Consensus) {
        consensus::run(&peers, &for_peer)?;
    }
    if is_wanted(Part::Granger) {
        couplings::granger(&peers, &for_peer)?;
    }
    if is_wanted(Part::Pcmci) {
        couplings::pcmci(&peers, &for_peer)?;
    }
    let program = crate::release_program()?;
    if is_wanted(Part::Fit) {
        println!(
            "\n| Default `catlens fit` | One thread | Peak memory | Two threads |\n| --- | --- | --- | --- |"
        );
        for case in [
            Case::nickel(data),
            Case::heck(data),
            Case::buchwald(data),
            Case::random(10_000, 200, folder)?,
        ] {
            let shape = title(&case, &case.matrix(&for_peer)?.0);
            let ([one, megabytes], [two, _]) =
                (whole_run(&program, &case, 1, folder)?, whole_run(&program, &case, 2, folder)?);
            println!("| {shape} | {} | {megabytes:.0} MB | {:.2}× |", duration(one), one / two);
        }
        Case::buchwald(data).matrix(&for_peer)?;
        let mut peer = Command::new(&peers.python);
        peer.arg(peers.scripts.join("same_folds.py")).arg(&for_peer).args(["random", "0"]);
        let [seconds, _] = peers::numbers(&mut peer)?;
        println!(
            "\nOne 5-fold cross-validation of scikit-learn's random forest on Buchwald-Hartwig takes {}.",
            duration(seconds)
        );
    }
    if is_wanted(Part::Sterics) {
        sterics::run(data, &peers)?;
    }
    if is_wanted(Part::Logs) {
        logs::run(data, &peers)?;
    }
    if is_wanted(Part::Describe) {
        describe::run(data, &peers, &program, folder)?;
    }
    if is_wanted(Part::Screen) {
        screen::run(data, &peers, &program, folder)?;
    }
    if is_wanted(Part::Reading) {
        reading::run(&peers)?;
    }
    if is_wanted(Part::Mechanism) {
        mechanism::run(data, &peers, &program, folder)?;
    }
    if is_wanted(Part::Build) {
        building::run(&peers, &program, folder)?;
    }
    if is_wanted(Part::Python) {
        python::run(data, &peers, folder)?;
    }
    if is_wanted(Part::Scaling) {
        python::scaling(data, &peers, &program, folder)?;
    }
    Ok(())
}

/// Without the collinearity limit, which `leaps` lacks, and keeping the usual 200 best.
fn search(case: &Case, peers: &Peers, for_peer: &Path) -> Result<()> {
    let (data, target) = case.matrix(for_peer)?;
    let rows: Vec<usize> = (0..data.rows()).collect();
    let settings = BestSubset { terms: Some(4), max_collinearity: 1.0, ..BestSubset::default() };
    let search =
        || Ok(settings.shortlist(&data, &rows, &target, &Context::seeded(0))?.candidates[0].r2);
    compare(&title(case, &data), 20, search, search()?, peers.leaps(for_peer)?)
}

fn trees(case: &Case, repeats: usize, peers: &Peers, for_peer: &Path) -> Result<()> {
    let (data, target) = case.matrix(for_peer)?;
    let rows: Vec<usize> = (0..data.rows()).collect();
    let fit = || ExtraTrees::default().fit(&data, &rows, &target, &Context::seeded(0));
    let rmse = trees::held_out_rmse(&ExtraTrees::default(), &data, &target, repeats)?;
    compare(
        &title(case, &data),
        repeats,
        || Ok(fit()?.predict(&data, &rows)[0]),
        rmse,
        peers.extra_trees(for_peer, repeats)?,
    )
}

/// Prints one row: the best time of `work`, and its `quality`, beside a peer's.
fn compare(
    title: &str,
    repeats: usize,
    work: impl Fn() -> Result<f64> + Sync,
    quality: f64,
    peer: [f64; 2],
) -> Result<()> {
    let best = |threads| best_time(threads, repeats, &work);
    let (one, two, [seconds, peer_quality]) = (best(1)?, best(2)?, peer);
    let times = format!(
        "{} | {} | {:.0}× | {:.2}×",
        duration(one),
        duration(seconds),
        seconds / one,
        one / two
    );
    println!("| {title} | {times} | {quality:.4}, {peer_quality:.4} |");
    Ok(())
}

/// The seconds of the quickest of some runs of `work` on so many threads.
fn best_time<T: Send>(
    threads: usize,
    repeats: usize,
    work: impl Fn() -> Result<T> + Sync,
) -> Result<f64> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build()?;
    (0..repeats).try_fold(f64::INFINITY, |best, _| {
        let start = Instant::now();
        std::hint::black_box(pool.install(&work)?);
        Ok(best.min(start.elapsed().as_secs_f64()))
    })
}

fn whole_run(program: &Path, case: &Case, threads: usize, folder: &Path) -> Result<[f64; 2]> {
    let mut command = Command::new(program);
    command.arg("fit").args(case.arguments());
    timed(
        command.args(["--quiet", &format!("--threads={threads}"), "-o"]).arg(folder.join("result")),
    )
}

/// The seconds and megabytes of the quickest of three runs of a program.
fn timed(program: &Command) -> Result<[f64; 2]> {
    (0..3).try_fold([f64::INFINITY; 2], |best, _| {
        timed_once(program).map(|run| if run[0] < best[0] { run } else { best })
    })
}

fn timed_once(program: &Command) -> Result<[f64; 2]> {
    let mut command = Command::new("/usr/bin/time");
    command
        .args(["--format=%M", "--output=/dev/stdout"])
        .arg(program.get_program())
        .args(program.get_args());
    let start = Instant::now();
    let [kibibytes] = peers::numbers(&mut command)?;
    Ok([start.elapsed().as_secs_f64(), kibibytes * 1024.0 / 1e6])
}

fn title(case: &Case, data: &Matrix) -> String {
    format!("{}, {} × {}", case.name, data.rows(), data.columns())
}

fn duration(seconds: f64) -> String {
    match seconds {
        ..1e-4 => format!("{:.1} µs", 1e6 * seconds),
        ..0.1 => format!("{:.2} ms", 1e3 * seconds),
        _ => format!("{seconds:.2} s"),
    }
}
