//! Ensembles of regression trees.
//!
//! [`Forest`] and its trees know nothing of how they were grown. [`ExtraTrees`] grows them.

mod descent;
mod extra;
mod forest;
mod groups;
mod scale;
mod stored;
#[cfg(test)]
mod tests;
mod tree;

pub use extra::ExtraTrees;
pub use forest::Forest;
