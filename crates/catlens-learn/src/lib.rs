//! Learning from matrices with named columns. Nothing here knows of atoms or files.

mod context;
mod error;
mod learner;
mod matrix;
pub mod trees;

pub use context::{Context, Monitor, Random};
pub use error::Error;
pub use learner::{Learner, Model, Target};
pub use matrix::Matrix;
