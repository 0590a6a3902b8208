//! Reading one number, given its decimal mark.

/// The character that starts the decimals. The other one may separate thousands.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Mark {
    Point,
    Comma,
}

/// The finite number that `text` plainly is. A percent sign is dropped: `95 %` is 95.
pub fn parse(text: &str, mark: Mark) -> Option<f64> {
    if mark == Mark::Point
        && let Some(number) = parse_plain(text)
    {
        return Some(number);
    }
    if text.starts_with(char::is_alphabetic) {
        return None;
    }
    let text: String = text.chars().map(to_ascii).collect();
    let text = text.strip_suffix('%').unwrap_or(&text).trim_end();
    let (decimal, separators) = match mark {
        Mark::Point => ('.', [',', ' ', '\'']),
        Mark::Comma => (',', ['.', ' ', '\'']),
    };
    let (sign, unsigned) = text.split_at(usize::from(text.starts_with(['+', '-'])));
    let (whole, rest) =
        unsigned.split_at(unsigned.find([decimal, 'e', 'E']).unwrap_or(unsigned.len()));
    let whole = without_thousands(whole, separators)?;
    parse_plain(&format!("{sign}{whole}{}", rest.replacen(decimal, ".", 1)))
}

/// The number with a decimal point, or failing that with a decimal comma.
pub fn parse_either(text: &str) -> Option<f64> {
    parse(text, Mark::Point).or_else(|| parse(text, Mark::Comma))
}

/// A number as programs write it, unless it is an integer that an `f64` would alter.
fn parse_plain(text: &str) -> Option<f64> {
    const EXACT_BELOW: f64 = (1u64 << f64::MANTISSA_DIGITS) as f64;
    let number = text.parse().ok().filter(|number: &f64| number.is_finite())?;
    let is_long_integer = number.abs() >= EXACT_BELOW && !text.contains(['.', 'e', 'E']);
    (!is_long_integer).then_some(number)
}

/// The digits of `1,234,567`, if they are grouped in threes by one of the separators.
fn without_thousands(whole: &str, separators: [char; 3]) -> Option<String> {
    let Some(separator) = whole.chars().find(|c| separators.contains(c)) else {
        return Some(whole.to_owned());
    };
    let (first, rest) = whole.split_once(separator)?;
    let is_grouped = (1..=3).contains(&first.len())
        && !first.starts_with('0')
        && rest.split(separator).all(|group| group.len() == 3);
    let digits = whole.replace(separator, "");
    (is_grouped && digits.bytes().all(|byte| byte.is_ascii_digit())).then_some(digits)
}

/// The plain form of a typographic minus, space or apostrophe, or of a full-width character.
fn to_ascii(c: char) -> char {
    match c {
        '−' | '–' | '‐' | '‑' | '‒' => '-',
        '\u{a0}' | '\u{2009}' | '\u{202f}' | '\u{3000}' => ' ',
        '’' => '\'',
        '！'..='～' => char::from((c as u32 - '！' as u32) as u8 + b'!'),
        _ => c,
    }
}
