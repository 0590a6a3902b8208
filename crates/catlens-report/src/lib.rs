//! Figures and report pages.
//!
//! A [`Page`] is a list of [`Block`]s that becomes one offline HTML file. A [`Figure`] becomes
//! SVG, PDF or PNG at the width of a journal column. This crate knows nothing of models and
//! touches no files; a molecule comes to it as a [`Scene`] of symbols and coordinates. Every
//! string is plain text, never markup, and the same input gives the same bytes.
//!
//! ```
//! use catlens_report::{Block, Figure, Page, Plot};
//!
//! let weights = Figure {
//!     name: "weights".into(),
//!     caption: "Bulk matters most.".into(),
//!     x_label: "Effect on ΔΔG‡ (kcal/mol)".into(),
//!     y_label: String::new(),
//!     plot: Plot::Bars {
//!         bars: vec![("buried volume".into(), 0.42), ("charge on P".into(), -0.31)],
//!         guides: vec![],
//!     },
//! };
//! assert!(weights.pdf()?.starts_with(b"%PDF"));
//!
//! let page = Page { blocks: vec![Block::Figures(vec![weights])], ..Page::default() };
//! assert!(page.html().contains("figures/weights.pdf"));
//! # Ok::<(), catlens_report::Error>(())
//! ```

mod curve;
mod diagram;
mod draw;
mod error;
mod export;
mod figure;
mod html;
mod molecule;
mod page;
mod plots;
mod prose;
mod scene;

pub use curve::{Curve, CurveStyle, Estimate, Panel};
pub use diagram::{Decision, Edge, Merge, Node};
pub use error::Error;
pub use figure::{Bar, Figure, Guide, Plot, Point, Series};
pub use page::{Block, Page, Table, Tone};
pub use scene::{Animation, Ball, Overlay, Scene, Shading, Snapshot};

/// What every page and figure has in its metadata, and what tells it from other files.
pub const MARK: &str = "Made with catlens";
