//! Chores of the repository, run as `cargo xtask CHORE`.

mod simulate;

use clap::Parser;

#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Chore {
    /// Measure the error rates, power and coverage of `fit` on simulated tables
    Simulate(simulate::Settings),
}

fn main() -> anyhow::Result<()> {
    match Chore::parse() {
        Chore::Simulate(settings) => simulate::run(&settings),
    }
}
