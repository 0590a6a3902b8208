//! What can go wrong in an export.

/// A figure could not be converted to another format.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("could not draw figure `{figure}` as {format}: {reason}; use its SVG file instead")]
pub struct Error {
    /// The figure's name.
    pub figure: String,
    /// `PDF` or `PNG`.
    pub format: &'static str,
    /// What the converter reported.
    pub reason: String,
}
