//! Measures, wraps and escapes text in the bundled font.

use std::sync::LazyLock;

use ttf_parser::Face;

/// The font size of axis titles.
pub const TITLE: f64 = 8.0;
/// The font size of ticks, names, legends and notes.
pub const LABEL: f64 = 7.0;
/// The font size of text among the data.
pub const SMALL: f64 = 6.0;

/// Verdana has nearly the same widths, for viewers that lack DejaVu.
pub const FONT_FAMILY: &str = "'DejaVu Sans', Verdana, sans-serif";

const LINE_SPACING: f64 = 1.25;

/// Lines of plain text in one size.
#[derive(Debug, Clone)]
pub struct Text {
    pub lines: Vec<String>,
    pub size: f64,
}

impl Text {
    /// One line, however long; none if there is nothing to print.
    pub fn new(text: &str, size: f64) -> Self {
        Self::wrapped(text, size, f64::INFINITY, 1)
    }

    /// Lines no wider than `room`. What exceeds `most_lines` gives way to an ellipsis.
    pub fn wrapped(text: &str, size: f64, room: f64, most_lines: usize) -> Self {
        let text: String = text.chars().map(printable).collect();
        let mut rest = text.trim();
        let mut lines = Vec::new();
        while !rest.is_empty() {
            let fitting = prefix(rest, size, room);
            if fitting.len() < rest.len() && lines.len() + 1 >= most_lines {
                lines.push(format!("{}…", prefix(rest, size, room - advance('…') * size)));
                break;
            }
            let end = if fitting.len() == rest.len() { rest.len() } else { line_break(fitting) };
            lines.push(rest[..end].trim_end().to_owned());
            rest = rest[end..].trim_start();
        }
        Self { lines, size }
    }

    pub fn width(&self) -> f64 {
        let width = |line: &String| line.chars().map(advance).sum::<f64>() * self.size;
        self.lines.iter().map(width).fold(0.0, f64::max)
    }

    pub fn height(&self) -> f64 {
        self.lines.len() as f64 * self.line_height()
    }

    pub fn line_height(&self) -> f64 {
        self.size * LINE_SPACING
    }
}

pub fn widest<'a>(texts: impl IntoIterator<Item = &'a Text>) -> f64 {
    texts.into_iter().map(Text::width).fold(0.0, f64::max)
}

pub fn font_file() -> &'static [u8] {
    dejavu::sans::regular()
}

/// Text made safe for the content of an element or a double-quoted attribute.
pub fn escape(text: &str) -> String {
    let text: String = text.chars().map(printable).collect();
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}

/// Replaces what XML forbids, and the overrides that would reverse the text that follows.
pub fn printable(c: char) -> char {
    match c {
        '\t' | '\n' | '\r' | '\u{2028}' | '\u{2029}' => ' ',
        '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}' => '�',
        _ if c.is_control() => '�',
        _ => c,
    }
}

/// The longest start of `text` that fits, and at least one character.
fn prefix(text: &str, size: f64, room: f64) -> &str {
    let mut width = 0.0;
    let overflow = text.char_indices().find(|&(index, c)| {
        width += advance(c) * size;
        index > 0 && width > room
    });
    overflow.map_or(text, |(index, _)| &text[..index])
}

/// Where to end a full line: at a space, else after a joint in a name, else anywhere.
fn line_break(line: &str) -> usize {
    let joint = line.rfind(' ').or_else(|| line.rfind(['_', '-', '/', ',']));
    joint.map_or(line.len(), |index| index + 1)
}

/// The width of a character in ems. One the font lacks counts as square.
fn advance(c: char) -> f64 {
    static FACE: LazyLock<Face> =
        LazyLock::new(|| Face::parse(font_file(), 0).expect("the bundled font is valid"));
    let units = FACE.glyph_index(c).and_then(|glyph| FACE.glyph_hor_advance(glyph));
    units.map_or(1.0, |units| f64::from(units) / f64::from(FACE.units_per_em()))
}
