//! Recognising units, in a row of their own or after a number.

use super::text;

/// Symbols that units are made of, in lower case.
const SYMBOLS: &str = "% ° º deg degree degrees rad å angstrom angstroms nm pm cm mm m bohr \
    kcal kj cal j ev mev hartree hartrees eh ha au a.u. d debye ppm hz mhz \
    mol mmol µmol μmol umol mol% wt% equiv equiv. eq eq. g mg kg da amu l ml µl μl ul µm μm \
    s sec ms min h hr hrs hours days bar mbar atm psi torr pa kpa mpa v mv ma w rpm";

/// Symbols of temperature, in lower case.
const TEMPERATURES: &str = "°c ºc ℃ c k °f ℉ degc celsius kelvin";

/// Whether this is a unit, such as `Å³`, `kcal/mol` or `kJ mol-1 K-1`.
pub fn is_unit(text: &str) -> bool {
    let text = text.to_lowercase();
    // The elementary charge takes no power, or `1e-6` would be a quantity.
    if text == "e" {
        return true;
    }
    let is_power = |c: char| c.is_numeric() || "^-−⁻".contains(c);
    let mut symbols = text.strip_prefix("1/").unwrap_or(&text).split(['/', ' ', '·', '*']);
    symbols.all(|symbol| {
        let symbol = symbol.trim_end_matches(is_power);
        SYMBOLS.split(' ').chain(TEMPERATURES.split(' ')).any(|known| known == symbol)
    })
}

/// Whether this fills a row of units without being one: `-`, `Units`, or `R:S` above ratios.
pub fn is_placeholder(text: &str) -> bool {
    let is_legend = text.len() <= 12 && text.contains(':') && !text.contains(char::is_numeric);
    is_legend || text::is_missing(text) || text::is_among(text, "unit,units")
}

/// Whether this is a unit of temperature, however it is spaced.
pub fn is_temperature(unit: &str) -> bool {
    let unit = unit.to_lowercase().replace(' ', "");
    TEMPERATURES.split(' ').any(|known| known == unit)
}

/// What stands inside `(…)` or `[…]`.
pub fn in_brackets(text: &str) -> Option<&str> {
    let inside = text.strip_prefix(['(', '['])?.strip_suffix([')', ']'])?;
    (!inside.contains(['(', '['])).then_some(inside.trim())
}

/// The figures of `>99,5 %` or `1.2 Å`, up to their last digit, and what follows them.
pub fn split_figures(text: &str) -> (&str, &str) {
    let is_figure =
        |c: char| c.is_ascii_digit() || c.is_whitespace() || ".,:/<>=≤≥~≈±+-−–%".contains(c);
    let figures = &text[..text.find(|c| !is_figure(c)).unwrap_or(text.len())];
    text.split_at(figures.trim_end_matches(|c: char| !c.is_ascii_digit()).len())
}
