//! What controls a catalyst's selectivity, how far to trust that, and what to try next.
//!
//! Each command of the `catlens` program is one function here: settings in, plain data out.
//!
//! ```
//! use catlens::{FitSettings, Monitor};
//!
//! # std::env::set_current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../.."))?;
//! let mut settings = FitSettings::default();
//! settings.data.table = Some("examples/phosphines/results.csv".into());
//! settings.data.target = Some("ee (%)".into());
//! settings.data.join = vec!["ligand=examples/phosphines/ligands.csv".into()];
//!
//! let result = catlens::fit(&settings, &Monitor::new())?;
//! let summary = &result.fits[0].summary;
//! assert_eq!(summary.verdict, catlens::Verdict::Predictive);
//! println!("{}", summary.answer.join("\n"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod error;
mod fit;
mod folder;
mod frame;
mod inputs;
mod inspect;
mod predict;
mod report;
pub mod settings;

pub use catlens_learn::Monitor;
pub use catlens_learn::validation::Verdict;
pub use catlens_table::Cell;
pub use error::Error;
pub use fit::{Fit, FitResult, fit, summary};
pub use frame::Frame;
pub use inspect::{ColumnReport, Inspection, inspect};
pub use predict::{Predictions, Predictor, predict};
pub use settings::{FitSettings, InspectSettings, PredictSettings};

/// The version of catlens.
pub const VERSION: &str = env!("CARGO_PKG_VERSION");

/// Runs `work` on a pool of its own: a global pool would hang in a forked process.
fn with_threads<T: Send>(
    threads: Option<u16>,
    work: impl FnOnce() -> Result<T, Error> + Send,
) -> Result<T, Error> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads.map_or(0, usize::from)).build();
    pool.map_err(|error| {
        Error::Usage(format!("cannot start threads: {error}; try fewer with --threads"))
    })?
    .install(work)
}
