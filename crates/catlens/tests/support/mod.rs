//! Running commands from settings written as a user would write them.

use std::path::Path;

use catlens::settings::Given;
use catlens::{Error, FitResult, Monitor};

/// Settings from TOML text, whose paths count from `folder`.
pub fn settings<T: clap::Args>(folder: &Path, toml: &str) -> Result<T, Error> {
    let scratch = tempfile::NamedTempFile::new().unwrap();
    let located = toml.replace("./", &format!("{}/", folder.display()));
    std::fs::write(&scratch, located).unwrap();
    Given::from_file::<T>(scratch.path())?.parse()
}

pub fn try_fit(folder: &Path, toml: &str) -> Result<FitResult, Error> {
    catlens::fit(&settings(folder, toml)?, &Monitor::new())
}

#[track_caller]
pub fn assert_close(found: f64, expected: f64, tolerance: f64) {
    assert!((found - expected).abs() <= tolerance, "{found} is not {expected} ± {tolerance}");
}
