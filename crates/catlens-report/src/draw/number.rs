//! Numbers as a typesetter would write them.
//!
//! Powers of ten go through decimal text, because `log10` and `powi` may round differently from
//! one platform to the next.

/// Whether a value can go on an axis: finite, with room to spare for sums and margins.
pub fn is_drawable(value: f64) -> bool {
    value.abs() < 1e300
}

/// Writes values alike, each down to the digit for 10^`last_digit`.
pub fn format_all(values: &[f64], last_digit: i32) -> Vec<String> {
    let first_digit = exponent(largest(values));
    let format = |&value: &f64| {
        if (-4..6).contains(&first_digit) {
            fixed(value, -last_digit)
        } else if value == 0.0 {
            "0".to_owned()
        } else {
            let mantissa = fixed(value / power_of_ten(first_digit), first_digit - last_digit);
            format!("{mantissa}×10{}", superscript(first_digit))
        }
    };
    values.iter().map(format).collect()
}

/// A value with a true minus sign, and with none if it rounds to zero.
pub fn fixed(value: f64, decimals: i32) -> String {
    let digits = format!("{:.*}", decimals.max(0) as usize, value.abs());
    let is_zero = digits.chars().all(|c| matches!(c, '0' | '.'));
    if value < 0.0 && !is_zero { format!("−{digits}") } else { digits }
}

/// A count with its thousands separated: 12,000.
pub fn count(n: usize) -> String {
    if n < 1000 { n.to_string() } else { format!("{},{:03}", count(n / 1000), n % 1000) }
}

/// The largest magnitude, or zero if there is none above 10⁻³⁰⁰.
pub fn largest(values: &[f64]) -> f64 {
    values.iter().map(|value| value.abs()).filter(|&size| size > 1e-300).fold(0.0, f64::max)
}

/// ⌊log₁₀|value|⌋, and 0 for zero.
pub fn exponent(value: f64) -> i32 {
    format!("{value:e}").split_once('e').and_then(|(_, power)| power.parse().ok()).unwrap_or(0)
}

pub fn power_of_ten(exponent: i32) -> f64 {
    format!("1e{exponent}").parse().expect("1e and an integer make a number")
}

fn superscript(n: i32) -> String {
    const DIGITS: [char; 10] = ['⁰', '¹', '²', '³', '⁴', '⁵', '⁶', '⁷', '⁸', '⁹'];
    n.to_string().chars().map(|c| c.to_digit(10).map_or('⁻', |d| DIGITS[d as usize])).collect()
}
