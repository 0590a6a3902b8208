//! The commands, and the flags that they share.

use std::path::PathBuf;

use catlens::settings::Given;
use catlens::{
    BuildSettings, ComputeSettings, DescribeSettings, DesignSettings, Error, ExplainSettings,
    FitSettings, InspectSettings, MechanismSettings, PredictSettings, SampleSettings,
    ScreenSettings,
};
use clap::{ArgMatches, Args, Parser};
use clap_complete::Shell;

use crate::show;

const DESCRIBE_EXAMPLES: &str = "Examples:
  catlens describe logs/ -o ligands.csv
  catlens describe logs/ --core '[Cu:M]([N:Na])[N:Nb]' -o ligands.csv \\
      --measure 'bite=bite_angle(Na,M,Nb)' --measure 'vbur=buried_volume(M,remove=Cl)'";

/// What controls a catalyst's selectivity, how far to trust that, and what to try next
#[derive(Parser)]
#[command(name = "catlens", version, max_term_width = 110)]
#[command(
    after_help = "Exit status: 0 done, 1 failed, 2 wrong usage, 3 done but some inputs failed."
)]
pub enum Command {
    /// Show how a file is read: a table's columns, a structure's numbered atoms, a log's steps, or a trajectory's frames
    Inspect(Box<Invocation<InspectSettings>>),
    /// Make a table of descriptors from structures, logs or SMILES; without -o, the CSV goes to standard output
    #[command(after_help = DESCRIBE_EXAMPLES, after_long_help = format!("{DESCRIBE_EXAMPLES}\n\n{}", show::functions()))]
    Describe(Invocation<DescribeSettings>),
    /// Fit and validate models of a results table, and write a report
    #[command(
        after_help = "Example:\n  catlens fit results.xlsx --target ee --join ligand=ligands.csv -o model/"
    )]
    Fit(Box<Invocation<FitSettings>>),
    /// Predict new rows with a fitted result; without -o, the CSV goes to standard output
    #[command(after_help = "Example:\n  catlens predict model/ candidates.csv -o predictions.csv")]
    Predict(Invocation<PredictSettings>),
    /// Say what a fitted result's predictions owe to each descriptor, reaction component or fragment
    #[command(
        after_help = "Examples:\n  catlens explain model/ -o why/\n  catlens explain model/ candidates.csv -o why/\n  catlens explain net/ --method removal -o why/"
    )]
    Explain(Invocation<ExplainSettings>),
    /// Rank every combination of the components' candidates with a fitted result
    #[command(after_help = "Examples:
  catlens screen model/ --vary ligand=candidates.csv --top 20 -o screen/
  catlens screen ee/ yield/ --vary ligand=logs/ --vary base=KOH --require 'yield>=50' --untried")]
    Screen(Invocation<ScreenSettings>),
    /// Pick the experiments to run first, or next, from a sheet of candidates and results
    #[command(
        after_help = "Example:\n  catlens design plan.xlsx --target yield --target ee --join ligand=ligands.csv --batch 8 -o next/"
    )]
    Design(Box<Invocation<DesignSettings>>),
    /// Find the events, the reaction coordinate and the sequence of motions in molecular dynamics runs
    #[command(after_help = "Examples:
  catlens mechanism runs/*.trj.gz --dt 2fs -o mechanism/
  catlens mechanism series/*.csv --event none")]
    Mechanism(Box<Invocation<MechanismSettings>>),
    /// Build 3D structures: from SMILES, ligands on a metal, or every combination of substituents on a core
    #[command(after_help = "Examples:
  catlens build molecules.smi -o 3d/
  catlens build 'Cl[Cu]Cl' --ligand ligands.smi -o complexes/
  catlens build core.xyz --at R1=12 --at R2=15 --site R1,R2=Me,iPr,Ph --site X=groups.csv -o library/")]
    Build(Invocation<BuildSettings>),
    /// Optimise structures, find conformers and compute properties with xtb and CREST, or write Gaussian and ORCA inputs
    #[command(after_help = "Examples:
  catlens compute library/ --task conformers,ligand --solvent DCM -o xtb/
  catlens compute complex.xyz --charge 1 --scan 2-3=1.5 -o scan/
  catlens compute xtb/ --template opt.gjf -o dft/")]
    Compute(Box<Invocation<ComputeSettings>>),
    /// Make an ensemble of unbiased molecular dynamics runs from one reactant with xtb, for `mechanism`
    #[command(after_help = "Examples:
  catlens sample start.xyz --runs 30 --temperature 300K --restrain 2-3=2.55 --time 1ps -o runs/
  catlens sample start.xyz --restrain 2-3=2.55 --solvent chloroform --molecules 25 --slurm")]
    Sample(Box<Invocation<SampleSettings>>),
    /// Print a script that completes commands and flags in a shell
    #[command(
        after_help = "Example:\n  catlens completions bash > ~/.local/share/bash-completion/completions/catlens"
    )]
    Completions {
        /// bash, elvish, fish, powershell or zsh
        #[arg(hide_possible_values = true)]
        shell: Shell,
    },
    /// Run one task of the Slurm array that `compute` or `sample` submitted
    #[command(hide = true)]
    SlurmTask {
        /// The folder of jobs
        folder: PathBuf,
    },
}

/// A command's settings, and the flags that all commands share.
#[derive(Args)]
pub struct Invocation<S: Args> {
    #[command(flatten)]
    pub(crate) settings: S,
    /// Read settings from a TOML file; flags override it
    #[arg(long, value_name = "FILE.toml", help_heading = "General")]
    config: Option<PathBuf>,
    /// Print the summary as JSON on standard output
    #[arg(long, help_heading = "General")]
    pub(crate) json: bool,
    /// Print nothing but errors
    #[arg(short, long, help_heading = "General")]
    pub(crate) quiet: bool,
}

impl<S: Args> Invocation<S> {
    /// The flags, over what `--config` sets.
    pub(crate) fn read(matches: &ArgMatches) -> Result<Self, Error> {
        let flags = Given::from_matches::<Self>(matches);
        let file = matches.get_one::<PathBuf>("config").map(|path| Given::from_file::<Self>(path));
        flags.over(file.transpose()?.unwrap_or_default()).parse()
    }
}
