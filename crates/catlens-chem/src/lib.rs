//! Chemistry without files or models: units and selectivity.

mod selectivity;
mod units;

pub use selectivity::Selectivity;
pub use units::{GAS_CONSTANT, KcalPerMol, Kelvin};
