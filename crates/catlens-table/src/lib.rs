//! From addressed cells to a dataset. Nothing here opens a file or fits a model.

mod cell;
pub mod sheet;
mod table;

pub use cell::Cell;
pub use table::{Column, Origin, Place, Table};
