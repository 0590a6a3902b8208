//! Fills the templates, which escape every string they are given.

use askama::Template;

use crate::draw::canvas::COLUMN_WIDTH;
use crate::draw::text::printable;
use crate::molecule::json;
use crate::page::{FIGURE_FORMATS, Formats, GALLERY_FORMATS};
use crate::prose::{formula, prose};
use crate::{Block, Figure, Page, Table, Tone, plots};

/// A cell of more characters gets room to wrap in, and a word of more, such as a SMILES, may be broken.
const LONG: usize = 20;

pub fn render(page: &Page) -> String {
    let html = PageView { page }.to_string();
    html.chars().map(|c| if c == '\n' { c } else { printable(c) }).collect()
}

#[derive(Template)]
#[template(path = "page.html")]
struct PageView<'a> {
    page: &'a Page,
}

#[derive(Template)]
#[template(path = "blocks.html")]
struct BlocksView<'a> {
    blocks: &'a [Block],
}

#[derive(Template)]
#[template(path = "table.html")]
struct TableView<'a> {
    table: &'a Table,
    /// The CSS class of each column.
    classes: Vec<&'static str>,
}

#[derive(Template)]
#[template(path = "caption.html")]
struct CaptionView<'a> {
    figure: &'a Figure,
    formats: Formats,
}

/// A figure's SVG, and its width in journal columns if it needs a row of the page to itself.
fn drawn(figure: &Figure) -> (String, Option<f64>) {
    let canvas = plots::draw(figure);
    let columns = canvas.bounds().width() / COLUMN_WIDTH;
    (canvas.into_svg(&figure.caption), (columns > 1.15).then_some(columns))
}

fn figure_caption(figure: &Figure) -> CaptionView<'_> {
    CaptionView { figure, formats: FIGURE_FORMATS }
}

fn gallery_caption(figure: &Figure) -> CaptionView<'_> {
    CaptionView { figure, formats: GALLERY_FORMATS }
}

fn blocks_view(blocks: &[Block]) -> BlocksView<'_> {
    BlocksView { blocks }
}

fn table_view(table: &Table) -> TableView<'_> {
    let columns = table.rows.iter().map(Vec::len).fold(table.header.len(), usize::max);
    let class = |column: usize| {
        let mut cells = table.rows.iter().filter_map(|row| row.get(column));
        let is_long = |text: &str| text.chars().count() > LONG;
        match () {
            () if is_numeric(table, column) => "number",
            () if cells.clone().any(|cell| cell.split(' ').any(is_long)) => "text long unbroken",
            () if cells.any(|cell| is_long(cell)) => "text long",
            () => "text",
        }
    };
    TableView { table, classes: (0..columns).map(class).collect() }
}

/// Whether most of a column's cells are numbers. Blanks and dashes do not vote.
fn is_numeric(table: &Table, column: usize) -> bool {
    let (numbers, words): (Vec<_>, Vec<_>) = (table.rows.iter())
        .filter_map(|row| row.get(column))
        .filter(|cell| cell.contains(char::is_alphanumeric))
        .partition(|cell| looks_numeric(cell));
    numbers.len() > words.len()
}

/// True of `−0.3`, `<5`, `95:5`, `1e-3` and `0.8 ± 0.1`, but not of compound `3a`.
fn looks_numeric(cell: &str) -> bool {
    let first_word = cell.split_whitespace().find(|word| word.contains(char::is_alphanumeric));
    first_word.is_some_and(|word| {
        let digits = word.trim_matches(|c: char| !c.is_alphanumeric());
        digits.starts_with(|c: char| c.is_ascii_digit())
            && (!digits.contains(char::is_alphabetic) || digits.parse::<f64>().is_ok())
    })
}

fn tone_class(tone: &Tone) -> &'static str {
    match tone {
        Tone::Good => "good",
        Tone::Caution => "caution",
        Tone::Bad => "bad",
        Tone::Neutral => "neutral",
    }
}

/// A path as a relative URL: whatever it holds, it names a file and never a scheme or a host.
fn href(path: &str) -> String {
    let encode = |byte: u8| match byte {
        b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b'/' | b'.' | b'-' | b'_' => {
            char::from(byte).to_string()
        }
        _ => format!("%{byte:02X}"),
    };
    path.trim_start_matches('/').bytes().map(encode).collect()
}
