//! Writes SVG. The drawing has no ids and no styles, so any number can share a page.

use super::colour::{self, GREY, INK, WHITE};
use super::geometry::{Rect, Xy};
use super::path::{Paint, Path};
use super::text::{FONT_FAMILY, Text, escape};
use crate::MARK;

/// A journal's single column, 85 mm.
pub const COLUMN_WIDTH: f64 = 241.0;
/// The blank border of a figure.
pub const MARGIN: f64 = 3.0;

/// A drawing of fixed width that grows up and down to hold what is put on it.
pub struct Canvas {
    bounds: Rect,
    elements: String,
}

/// Which end of a text stays put if the viewer substitutes a narrower font.
#[derive(Debug, Clone, Copy)]
pub enum Align {
    Start,
    Middle,
    End,
}

#[derive(Debug, Clone, Copy)]
pub enum Stroke {
    Axis,
    Fit,
    Reference,
    Leader,
}

/// The shapes of points, all of about the same area.
#[derive(Debug, Clone, Copy)]
pub enum Shape {
    Circle,
    Triangle,
    Square,
    Diamond,
    /// Stands for a line in a legend.
    Dash,
}

#[derive(Debug, Clone, Copy)]
pub struct Marker {
    pub shape: Shape,
    pub colour: &'static str,
    pub radius: f64,
}

impl Marker {
    pub const RADIUS: f64 = 2.6;

    /// The marker of a series, counted from 0.
    pub fn nth(series: usize) -> Self {
        let shape = [Shape::Circle, Shape::Triangle, Shape::Square, Shape::Diamond][series % 4];
        Self { shape, colour: colour::of_group(Some(series)), radius: Self::RADIUS }
    }
}

impl Canvas {
    pub fn new(width: f64) -> Self {
        Self { bounds: Rect::new(0.0, 0.0, width, 0.0), elements: String::new() }
    }

    pub fn into_svg(self, description: &str) -> String {
        let (top, width) = (self.bounds.top - MARGIN, self.bounds.width());
        let height = self.bounds.height() + 2.0 * MARGIN;
        format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width:.1}pt\" \
             height=\"{height:.1}pt\" viewBox=\"0 {top:.1} {width:.1} {height:.1}\" \
             font-family=\"{FONT_FAMILY}\" role=\"img\" aria-label=\"{}\">\n\
             <metadata>{MARK}</metadata>\n\
             <rect y=\"{top:.1}\" width=\"{width:.1}\" height=\"{height:.1}\" fill=\"{WHITE}\"/>\n\
             {}</svg>\n",
            escape(description),
            self.elements
        )
    }

    /// The area drawn on so far.
    pub fn bounds(&self) -> Rect {
        self.bounds
    }

    /// The left edge that centres something on `x`, as nearly as the margins allow.
    pub fn centred(&self, x: f64, width: f64) -> f64 {
        (x - width / 2.0).min(self.bounds.right - MARGIN - width).max(MARGIN)
    }

    pub fn line(&mut self, from: Xy, to: Xy, stroke: Stroke) {
        let (colour, width, extra) = match stroke {
            Stroke::Axis => (INK, 0.6, r#" stroke-linecap="square""#),
            Stroke::Fit => (INK, 0.8, ""),
            Stroke::Reference => (GREY, 0.6, r#" stroke-dasharray="3 2""#),
            Stroke::Leader => (GREY, 0.35, ""),
        };
        self.reach(from.y.min(to.y), from.y.max(to.y));
        self.push(format!(
            r#"<path d="M{:.2} {:.2}L{:.2} {:.2}" fill="none" stroke="{colour}" stroke-width="{width}"{extra}/>"#,
            from.x, from.y, to.x, to.y
        ));
    }

    /// A filled rectangle, with a text to show on hover unless that is empty.
    pub fn rect(&mut self, area: Rect, colour: &str, hover: &str) {
        let (x, y, width, height) = (area.left, area.top, area.width(), area.height());
        self.reach(area.top, area.bottom);
        self.push(format!(
            r#"<rect x="{x:.2}" y="{y:.2}" width="{width:.2}" height="{height:.2}" fill="{colour}">{}</rect>"#,
            title(hover)
        ));
    }

    /// A free shape. Like a circle or a rounded rectangle, it does not make the canvas grow.
    pub fn path(&mut self, path: &Path, paint: Paint) {
        self.named_path(path, paint, "");
    }

    /// The same, with a text to show on hover.
    pub fn named_path(&mut self, path: &Path, paint: Paint, hover: &str) {
        if !path.0.is_empty() {
            self.push(format!(r#"<path d="{}" {}{}"#, path.0, paint.attributes(), path_end(hover)));
        }
    }

    pub fn circle(&mut self, centre: Xy, radius: f64, paint: Paint) {
        let (Xy { x, y }, paint) = (centre, paint.attributes());
        self.push(format!(r#"<circle cx="{x:.1}" cy="{y:.1}" r="{radius:.1}" {paint}/>"#));
    }

    pub fn rounded_rect(&mut self, area: Rect, paint: Paint) {
        let (x, y, width, height) = (area.left, area.top, area.width(), area.height());
        self.push(format!(
            r#"<rect x="{x:.2}" y="{y:.2}" width="{width:.2}" height="{height:.2}" rx="2" {}/>"#,
            paint.attributes()
        ));
    }

    pub fn marker(&mut self, at: Xy, marker: Marker) {
        self.markers(marker, [(at, None)]);
    }

    /// Markers of one kind. One that stands for a row carries its key and label for the page.
    pub fn markers<'a>(
        &mut self,
        marker: Marker,
        places: impl IntoIterator<Item = (Xy, Option<(usize, &'a str)>)>,
    ) {
        self.push(format!(
            r#"<g fill="{}" fill-opacity=".85" stroke="{WHITE}" stroke-width="{:.2}">"#,
            marker.colour,
            marker.radius / 7.0,
        ));
        for (at, row) in places {
            let key = row.map(|(key, _)| format!(r#" data-key="{key}""#)).unwrap_or_default();
            let end = path_end(row.map_or("", |(_, label)| label));
            self.push(format!(r#"<path d="{}"{key}{end}"#, outline(at, marker)));
        }
        self.push("</g>".into());
    }

    /// Text aligned across `area` and centred on its height.
    pub fn text(&mut self, text: &Text, area: Rect, align: Align, colour: &str) {
        let middle = area.centre().y;
        self.reach(middle - text.height() / 2.0, middle + text.height() / 2.0);
        self.lines(text, area, align, &format!(r#"fill="{colour}""#));
    }

    /// Text that reads upwards, aligned along the height of `area` and centred on its width.
    pub fn upright_text(&mut self, text: &Text, area: Rect, align: Align, colour: &str) {
        self.reach(area.top, area.bottom);
        let turned = Rect::new(-area.bottom, area.left, area.height(), area.width());
        self.lines(text, turned, align, &format!(r#"fill="{colour}" transform="rotate(-90)""#));
    }

    /// Text above all that has been drawn, from `left` on.
    pub fn text_above(&mut self, text: &Text, left: f64, colour: &str) {
        let area = Rect::new(left, self.bounds.top - 2.0 - text.height(), 0.0, text.height());
        self.text(text, area, Align::Start, colour);
    }

    /// Text below all that has been drawn, centred on `x`.
    pub fn text_below(&mut self, text: &Text, x: f64, colour: &str) {
        if !text.lines.is_empty() {
            let left = self.centred(x, text.width());
            let area = Rect::new(left, self.bounds.bottom + 3.0, text.width(), text.height());
            self.text(text, area, Align::Middle, colour);
        }
    }

    fn lines(&mut self, text: &Text, area: Rect, align: Align, attributes: &str) {
        let (x, anchor) = match align {
            Align::Start => (area.left, "start"),
            Align::Middle => (area.centre().x, "middle"),
            Align::End => (area.right, "end"),
        };
        let first_baseline = area.centre().y - text.height() / 2.0 + 0.97 * text.size;
        for (index, line) in text.lines.iter().enumerate() {
            let y = first_baseline + index as f64 * text.line_height();
            self.push(format!(
                r#"<text x="{x:.2}" y="{y:.2}" font-size="{}" text-anchor="{anchor}" {attributes}>{}</text>"#,
                (100.0 * text.size).round() / 100.0,
                escape(line)
            ));
        }
    }

    /// Grows to include these heights.
    pub fn reach(&mut self, top: f64, bottom: f64) {
        self.bounds.top = self.bounds.top.min(top);
        self.bounds.bottom = self.bounds.bottom.max(bottom);
    }

    fn push(&mut self, element: String) {
        self.elements.push_str(&element);
        self.elements.push('\n');
    }
}

fn path_end(hover: &str) -> String {
    if hover.is_empty() { "/>".into() } else { format!(">{}</path>", title(hover)) }
}

fn title(hover: &str) -> String {
    if hover.is_empty() { String::new() } else { format!("<title>{}</title>", escape(hover)) }
}

/// A marker's path data.
fn outline(at: Xy, marker: Marker) -> String {
    let r = marker.radius;
    let corner = |&(x, y): &(f64, f64)| format!("{:.2} {:.2}", at.x + r * x, at.y + r * y);
    let corners: &[(f64, f64)] = match marker.shape {
        Shape::Circle => {
            let (left, right) = (corner(&(-1.0, 0.0)), corner(&(1.0, 0.0)));
            return format!("M{left}A{r} {r} 0 0 0 {right}A{r} {r} 0 0 0 {left}Z");
        }
        Shape::Triangle => &[(0.0, -1.4), (1.25, 0.8), (-1.25, 0.8)],
        Shape::Square => &[(-0.88, -0.88), (0.88, -0.88), (0.88, 0.88), (-0.88, 0.88)],
        Shape::Diamond => &[(0.0, -1.25), (1.25, 0.0), (0.0, 1.25), (-1.25, 0.0)],
        Shape::Dash => &[(-1.3, -0.4), (1.7, -0.4), (1.7, 0.4), (-1.3, 0.4)],
    };
    format!("M{}Z", corners.iter().map(corner).collect::<Vec<_>>().join(" "))
}
