//! Chores of the repository, run as `cargo xtask CHORE`.

mod bench;
mod simulate;

use clap::Parser;

#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Chore {
    /// Time catlens beside its peers, which it installs
    Bench(bench::Settings),
    /// Measure the error rates, power and coverage of `fit` on simulated tables
    Simulate(simulate::Settings),
}

fn main() -> anyhow::Result<()> {
    match Chore::parse() {
        Chore::Bench(settings) => bench::run(&settings),
        Chore::Simulate(settings) => simulate::run(&settings),
    }
}
