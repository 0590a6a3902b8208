//! From addressed cells to a dataset. Nothing here opens a file or fits a model.
//!
//! A sheet's cells become a [`Table`] once its header is found. Joins widen that to an
//! [`Assembled`] table, whose [`Dataset`] holds the usable rows and the [`Schema`] that reads any
//! later table the same way.

mod assembly;
mod bare_labels;
mod beside_structures;
mod candidates;
mod cell;
mod classes;
mod dataset;
mod error;
mod extract;
mod failures;
mod filter;
mod join;
mod levels;
pub mod names;
mod notes;
mod numbers;
mod request;
mod response;
mod roles;
mod schema;
pub mod sheet;
mod sieve;
mod table;
mod target_kind;
mod temperature;
mod typed;
mod vocabulary;

pub use assembly::{Assembled, Assembly};
pub use candidates::{Candidates, Entry};
pub use cell::Cell;
pub use classes::Classes;
pub use dataset::Dataset;
pub use error::Error;
pub use extract::Extract;
pub use failures::Failures;
pub use join::Join;
pub use request::{Request, SplitColumn};
pub use response::{Modelled, Response};
pub use roles::{Reason, Role};
pub use schema::{Descriptor, Label, Reading, Schema, signature};
pub use table::{Column, Origin, Place, Table};
pub use target_kind::TargetKind;
pub use temperature::{Temperature, TemperatureUnit};

/// The fewest rows that anything is fitted to.
pub const FEWEST_ROWS: usize = 5;
