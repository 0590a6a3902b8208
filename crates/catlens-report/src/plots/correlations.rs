//! The correlation matrix.

use super::annotations;
use crate::Figure;
use crate::draw::axis::Axis;
use crate::draw::canvas::{Align, COLUMN_WIDTH, Canvas, MARGIN};
use crate::draw::colour::{INK, MISSING, WHITE, diverging};
use crate::draw::frame::{self, LABEL_GAP, draw_bottom_axis};
use crate::draw::geometry::Rect;
use crate::draw::number::fixed;
use crate::draw::text::{LABEL, SMALL, Text, widest};

const NAME_ROOM: f64 = 230.0;
/// A smaller cell would crowd the names.
const SMALLEST_CELL: f64 = 8.5;
const LARGEST_CELL: f64 = 30.0;
/// A cell this large has its value printed in it.
const ROOMY_CELL: f64 = 20.0;
const COLOUR_BAR_LENGTH: f64 = 110.0;

pub fn draw(figure: &Figure, names: &[String], values: &[Vec<f64>]) -> Canvas {
    let labels: Vec<Text> =
        names.iter().map(|name| Text::wrapped(name, LABEL, NAME_ROOM, 1)).collect();
    let left = MARGIN + widest(&labels) + LABEL_GAP;
    let size = names.len() as f64;
    let cell = ((frame::RIGHT - left) / size.max(1.0)).clamp(SMALLEST_CELL, LARGEST_CELL);
    let matrix = Rect::new(left, 0.0, cell * size, cell * size);

    let mut canvas = Canvas::new((matrix.right + COLUMN_WIDTH - frame::RIGHT).max(COLUMN_WIDTH));
    let mut has_gaps = false;
    for (row, label) in labels.iter().enumerate() {
        let offset = row as f64 * cell;
        canvas.text(label, Rect::new(left - LABEL_GAP, offset, 0.0, cell), Align::End, INK);
        let below = Rect::new(left + offset, matrix.bottom + LABEL_GAP, cell, label.width());
        canvas.upright_text(label, below, Align::End, INK);
        for (column, other) in names.iter().enumerate() {
            let value = values.get(row).and_then(|row| row.get(column));
            let value = value.filter(|value| value.is_finite()).map(|value| value.clamp(-1.0, 1.0));
            let area = Rect::new(left + column as f64 * cell, offset, cell, cell);
            draw_cell(&mut canvas, area, value, &format!("{} and {other}", names[row]));
            has_gaps |= value.is_none();
        }
    }
    draw_colour_bar(&mut canvas, matrix.centre().x, &figure.x_label);
    if names.is_empty() {
        annotations::footnote(&mut canvas, "No data");
    } else if has_gaps {
        annotations::footnote(&mut canvas, "Grey: undefined");
    }
    canvas
}

fn draw_cell(canvas: &mut Canvas, area: Rect, value: Option<f64>, pair: &str) {
    let tile = area.grown(-0.25);
    let Some(value) = value else {
        return canvas.rect(tile, MISSING, &format!("{pair}: undefined"));
    };
    let digits = fixed(value, 2);
    canvas.rect(tile, &diverging(value), &format!("{pair}: {digits}"));
    if area.width() >= ROOMY_CELL {
        let colour = if value > 0.8 { WHITE } else { INK };
        canvas.text(&Text::new(&digits, SMALL), area, Align::Middle, colour);
    }
}

/// A colour bar over the matrix, centred on `x`.
fn draw_colour_bar(canvas: &mut Canvas, x: f64, title: &str) {
    const SHADES: u32 = 41;
    const OVERHANG: f64 = 10.0;
    let left = canvas.centred(x, COLOUR_BAR_LENGTH + 2.0 * OVERHANG) + OVERHANG;
    let bar = Rect::new(left, -25.0, COLOUR_BAR_LENGTH, 6.0);
    for shade in (0..SHADES).map(f64::from) {
        let start = bar.left + bar.width() * shade / f64::from(SHADES);
        // Each shade runs on under the later ones, so that no seams show.
        let colour = diverging(2.0 * shade / f64::from(SHADES - 1) - 1.0);
        canvas.rect(Rect { left: start, ..bar }, &colour, "");
    }
    draw_bottom_axis(canvas, bar, &Axis { low: -1.0, high: 1.0 }.ticks());

    let title = if title.is_empty() { "Correlation" } else { title };
    let title = Text::wrapped(title, LABEL, COLUMN_WIDTH - 2.0 * MARGIN, 2);
    canvas.text_above(&title, canvas.centred(bar.centre().x, title.width()), INK);
}
