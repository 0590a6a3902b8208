//! Which character separates the fields.

use csv_nose::{Quote, Sniffer};

/// How many bytes are examined.
const SAMPLE: usize = 1 << 17;

/// The separator that a first line such as `sep=;` declares, and the text after that line.
pub fn declared(text: &str) -> Option<(u8, &str)> {
    let (first, rest) = text.split_at(text.find(['\r', '\n'])?);
    let rest = rest.strip_prefix("\r\n").unwrap_or(&rest[1..]);
    match first.trim_matches('"').as_bytes() {
        [key @ .., separator] if key.eq_ignore_ascii_case(b"sep=") => Some((*separator, rest)),
        _ => None,
    }
}

/// The separator that the text seems to use; a comma for a single column.
pub fn detect(text: &str) -> u8 {
    let sample = &text.as_bytes()[..text.floor_char_boundary(SAMPLE)];
    match Sniffer::new()
        .quote(Quote::Some(b'"'))
        .sniff_bytes(sample)
        .map(|found| found.dialect.delimiter)
    {
        // The sniffer also tries `#` and `/`, which here are bonds in SMILES.
        Ok(separator @ (b';' | b'\t' | b'|' | b' ')) => separator,
        _ => b',',
    }
}
