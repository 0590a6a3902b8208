//! Keeping text such as `=A1` or `-OMe` from being run as a formula by a spreadsheet program.

use std::borrow::Cow;

/// The text, after an apostrophe if it needs one.
pub fn guard(text: &str) -> Cow<'_, str> {
    if needs_guard(text) { format!("'{text}").into() } else { text.into() }
}

/// The inverse of [`guard`].
pub fn unguard(text: &str) -> &str {
    text.strip_prefix('\'').filter(|rest| needs_guard(rest)).unwrap_or(text)
}

/// Text that already looks guarded needs a guard too, or it would lose its own apostrophe.
fn needs_guard(text: &str) -> bool {
    text.trim_start_matches('\'').starts_with(['=', '+', '-', '@', '\t', '\r'])
}
