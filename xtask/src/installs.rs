//! Tries each way of installing catlens, outside the checkout and in a clean environment.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use clap::ValueEnum;

use crate::{output, repository};

#[derive(clap::Args)]
pub struct Settings {
    /// Try only this way
    only: Option<Way>,
}

#[derive(Debug, Clone, Copy, PartialEq, ValueEnum)]
enum Way {
    Wheel,
    SourceDistribution,
    PipFromGit,
    CargoFromGit,
}

pub fn run(settings: &Settings) -> Result<()> {
    for &way in
        Way::value_variants().iter().filter(|&&way| settings.only.is_none_or(|only| only == way))
    {
        let scratch = tempfile::tempdir()?;
        let folder = scratch.path();
        let program = install(way, folder)?;
        let example = repository().join("examples/phosphines");
        for name in ["results.csv", "ligands.csv"] {
            std::fs::copy(example.join(name), folder.join(name))?;
        }
        let arguments =
            ["fit", "results.csv", "--target", "ee (%)", "--join", "ligand=ligands.csv"];
        let printed = output(Command::new(program).args(arguments).current_dir(folder))?;
        ensure!(
            printed.contains("Verdict: predictive")
                && folder.join("catlens-fit/report.html").exists(),
            "{printed}"
        );
        println!("{way:?}: the example ran");
    }
    Ok(())
}

/// Installs into `folder/home`, and returns the program.
fn install(way: Way, folder: &Path) -> Result<PathBuf> {
    let (home, address) = (folder.join("home"), format!("file://{}", repository().display()));
    match way {
        Way::Wheel => pip_install(&home, package(&["build", "--release"], folder)?)?,
        Way::SourceDistribution => pip_install(&home, package(&["sdist"], folder)?)?,
        Way::PipFromGit => pip_install(&home, format!("git+{address}"))?,
        Way::CargoFromGit => {
            output(
                Command::new("cargo")
                    .args(["install", "--locked", "--git", &address, "catlens-cli", "--root"])
                    .arg(&home),
            )?;
        }
    }
    Ok(home.join("bin/catlens"))
}

/// Builds a package with maturin, and returns its file.
fn package(arguments: &[&str], folder: &Path) -> Result<PathBuf> {
    let (tools, built) = (folder.join("tools"), folder.join("built"));
    pip_install(&tools, "maturin")?;
    output(
        Command::new(tools.join("bin/maturin"))
            .args(arguments)
            .arg("--out")
            .arg(&built)
            .current_dir(repository()),
    )?;
    Ok(built.read_dir()?.next().context("maturin built nothing")??.path())
}

/// Makes a virtual environment that holds one package.
fn pip_install(environment: &Path, package: impl AsRef<OsStr>) -> Result<()> {
    output(Command::new("python3").args(["-m", "venv"]).arg(environment))?;
    output(
        Command::new(environment.join("bin/pip")).args(["install", "--no-cache-dir"]).arg(package),
    )
    .map(drop)
}
