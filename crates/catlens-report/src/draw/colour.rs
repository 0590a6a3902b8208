//! Colours that colour-blind readers can tell apart.
//!
//! Okabe and Ito, Color Universal Design, 2008.

pub const BLUE: &str = "#0072b2";
pub const VERMILION: &str = "#d55e00";
pub const GREEN: &str = "#009e73";
pub const PURPLE: &str = "#cc79a7";

pub const INK: &str = "#1a1a1a";
pub const GREY: &str = "#666666";
pub const MISSING: &str = "#bbbbbb";
pub const WHITE: &str = "#ffffff";

/// Vermilion at −1, through near white, to blue at 1.
pub fn diverging(value: f64) -> String {
    const MIDDLE: f64 = 247.0;
    let end = if value < 0.0 { [213.0, 94.0, 0.0] } else { [0.0, 114.0, 178.0] };
    let [r, g, b] = end.map(|end| (MIDDLE + value.abs().min(1.0) * (end - MIDDLE)).round() as u8);
    format!("#{r:02x}{g:02x}{b:02x}")
}
