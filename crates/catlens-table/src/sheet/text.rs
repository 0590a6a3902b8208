//! Tidying text, so that what looks the same is the same.

use std::borrow::Cow;

use unicode_normalization::UnicodeNormalization;

use crate::Cell;

/// Trimmed, in Unicode's composed form (NFC), and without invisible characters.
pub fn clean(text: &str) -> Cow<'_, str> {
    if text.bytes().all(|byte| matches!(byte, b' '..=b'~')) {
        return text.trim_ascii().into();
    }
    let visible: String = text.chars().filter(|&c| !is_invisible(c)).nfc().collect();
    visible.trim().replace("\r\n", "\n").into()
}

/// A column's name, with plain brackets and one plain space for each run of spaces and line breaks.
pub fn as_name(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ").replace('（', "(").replace('）', ")")
}

/// Whether a list, in lower case and separated by commas, has this text, full stops aside.
pub fn is_among(text: &str, list: &str) -> bool {
    let text = text.to_lowercase().replace('.', "");
    list.split(',').any(|entry| entry == text)
}

/// Whether this says that there is no value, as `n.d.` does.
pub fn is_missing(text: &str) -> bool {
    Cell::from(text).is_missing()
}

fn is_invisible(c: char) -> bool {
    const ZERO_WIDTH: [char; 5] = ['\u{200b}', '\u{200e}', '\u{200f}', '\u{2060}', '\u{feff}'];
    (c.is_control() && !c.is_whitespace()) || ZERO_WIDTH.contains(&c)
}
