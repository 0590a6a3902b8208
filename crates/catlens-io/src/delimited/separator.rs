//! Which character separates the fields.
//!
//! csv-nose is not asked: on wide tables it prefers the one space in `(E)-Iminium 10` to
//! hundreds of commas.

use std::collections::BTreeMap;

use super::fields::Fields;

/// How many lines are examined.
const SAMPLE: usize = 200;

/// The separator that a first line such as `sep=;` declares, and the text after that line.
pub fn declared(text: &str) -> Option<(u8, &str)> {
    let (first, rest) = text.split_at(text.find(['\r', '\n'])?);
    let rest = rest.strip_prefix("\r\n").unwrap_or(&rest[1..]);
    match first.trim_matches('"').as_bytes() {
        [key @ .., separator] if key.eq_ignore_ascii_case(b"sep=") => Some((*separator, rest)),
        _ => None,
    }
}

/// The separator that cuts the most lines into the same number of fields.
///
/// A comma loses ties, because names and decimals hold commas too. Spaces count only if they are
/// allowed, nothing else does, and they cut every line alike.
pub fn detect(text: &str, allow_spaces: bool) -> u8 {
    let agreement = |separator| most_alike(&field_counts(text, separator));
    let best = [b'|', b',', b';', b'\t'].map(|separator| (agreement(separator), separator));
    let (lines, separator) = best.into_iter().max_by_key(|&(lines, _)| lines).unwrap_or_default();
    let is_spaced = || {
        let counts = field_counts(text, b' ');
        counts.len() > 1 && most_alike(&counts) == counts.len()
    };
    match lines {
        0 if allow_spaces && is_spaced() => b' ',
        0 => b',',
        _ => separator,
    }
}

/// The number of fields in each of the first lines that are neither empty nor comments.
fn field_counts(text: &str, separator: u8) -> Vec<usize> {
    let (mut counts, mut fields, mut is_comment) = (Vec::new(), 0, false);
    for field in Fields::new(text, separator).map_while(Result::ok) {
        if field.hides_quote() {
            break;
        }
        if fields == 0 {
            is_comment = field.text.starts_with("# ") || field.ends_line && field.text.is_empty();
        }
        fields += 1;
        if field.ends_line {
            counts.extend((!is_comment).then_some(fields));
            fields = 0;
        }
        if counts.len() == SAMPLE {
            break;
        }
    }
    // A line that was cut short by a quote still shows the separator.
    counts.extend((fields > 0).then_some(fields + 1));
    counts
}

/// The largest number of lines that have equally many fields, and more than one.
fn most_alike(counts: &[usize]) -> usize {
    let mut lines = BTreeMap::new();
    for &count in counts.iter().filter(|&&count| count > 1) {
        *lines.entry(count).or_insert(0) += 1;
    }
    lines.into_values().max().unwrap_or(0)
}
