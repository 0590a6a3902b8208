//! Reference lines and their labels.

use crate::Guide;
use crate::draw::canvas::{Align, Canvas, Stroke};
use crate::draw::colour::GREY;
use crate::draw::crowd::Crowd;
use crate::draw::frame::Frame;
use crate::draw::geometry::{Rect, Xy};
use crate::draw::number::is_drawable;
use crate::draw::text::{LABEL, Text};

/// From a line to its label.
const GAP: f64 = 1.5;

pub fn draw_lines(canvas: &mut Canvas, frame: &Frame, guides: &[Guide], crowd: &mut Crowd) {
    for guide in guides {
        let Some((from, to)) = ends(frame, guide) else { continue };
        let is_fit = matches!(guide, Guide::Line { .. });
        canvas.line(from, to, if is_fit { Stroke::Fit } else { Stroke::Reference });
        crowd.add_line(from, to);
    }
}

pub fn draw_labels(canvas: &mut Canvas, frame: &Frame, guides: &[Guide], crowd: &mut Crowd) {
    let mut above_frame = Vec::new();
    for guide in guides {
        let (Guide::Horizontal { label, .. } | Guide::Vertical { label, .. }) = guide else {
            continue;
        };
        let Some((from, to)) = ends(frame, guide).filter(|_| !label.is_empty()) else { continue };
        let text = Text::wrapped(label, LABEL, frame.area.width() - 8.0, 2);
        if let Guide::Horizontal { .. } = guide {
            if let Some(place) = crowd.claim_best(places_along(from, to, &text)) {
                canvas.text(&text, place, Align::Middle, GREY);
            }
            continue;
        }
        // Labels stacked over neighbouring lines would not show which belongs to which.
        let above = place_above(canvas, to, &text, &above_frame);
        let is_stacked = above.bottom < to.y - 2.0 * GAP;
        if is_stacked && let Some(place) = crowd.claim_best(places_beside(to, &text)) {
            canvas.upright_text(&text, place, Align::End, GREY);
        } else {
            canvas.text(&text, above, Align::Middle, GREY);
            above_frame.push(above);
        }
    }
}

/// The guides that have a meaning where y counts rows.
pub fn vertical(guides: &[Guide]) -> Vec<Guide> {
    guides.iter().filter(|guide| matches!(guide, Guide::Vertical { .. })).cloned().collect()
}

/// The values that the x axis must include.
pub fn xs(guides: &[Guide]) -> impl Iterator<Item = f64> {
    guides.iter().filter_map(|guide| match guide {
        Guide::Vertical { at, .. } => Some(*at),
        _ => None,
    })
}

/// The values that the y axis must include.
pub fn ys(guides: &[Guide]) -> impl Iterator<Item = f64> {
    guides
        .iter()
        .flat_map(|guide| match guide {
            Guide::Horizontal { at, .. } => std::slice::from_ref(at),
            Guide::Span(ends) => ends,
            _ => &[],
        })
        .copied()
}

/// Where a straight guide enters and leaves the frame, if it does.
fn ends(frame: &Frame, guide: &Guide) -> Option<(Xy, Xy)> {
    match *guide {
        Guide::Curve(_) | Guide::Span(_) => None,
        Guide::Identity => clip(frame, 0.0, 1.0),
        Guide::Line { intercept, slope } => clip(frame, intercept, slope),
        Guide::Horizontal { at, .. } => clip(frame, at, 0.0),
        Guide::Vertical { at, .. } => {
            is_drawable(at).then(|| (frame.locate(at, frame.y.low), frame.locate(at, frame.y.high)))
        }
    }
}

/// The part of y = intercept + slope·x that lies in the frame.
fn clip(frame: &Frame, intercept: f64, slope: f64) -> Option<(Xy, Xy)> {
    // In shares of the frame, the line runs from (0, left) to (1, right).
    let [left, right] = [frame.x.low, frame.x.high].map(|x| frame.y.share(intercept + slope * x));
    let misses = left.max(right) < 0.0 || left.min(right) > 1.0;
    if misses || !is_drawable(left) || !is_drawable(right) {
        return None;
    }
    let end = |across: f64, up: f64| {
        let inside = up.clamp(0.0, 1.0);
        let across = if inside == up { across } else { (inside - left) / (right - left) };
        frame.at_shares(across, inside)
    };
    Some((end(0.0, left), end(1.0, right)))
}

/// Places just above and below a horizontal line, starting from its right end.
fn places_along(from: Xy, to: Xy, text: &Text) -> impl Iterator<Item = Rect> {
    let (width, height) = (text.width(), text.height());
    [1.0, 0.0, 0.75, 0.25, 0.5].into_iter().flat_map(move |share| {
        let left = from.x + 3.0 + share * (to.x - from.x - 6.0 - width);
        [from.y - GAP - height, from.y + GAP].map(|top| Rect::new(left, top, width, height))
    })
}

/// Places for upright text on either side of the top of a vertical line.
fn places_beside(top: Xy, text: &Text) -> [Rect; 2] {
    let (length, thickness) = (text.width(), text.height());
    [top.x - GAP - thickness, top.x + GAP]
        .map(|left| Rect::new(left, top.y + 3.0, thickness, length))
}

/// The lowest free place over the top of a vertical line.
fn place_above(canvas: &Canvas, top: Xy, text: &Text, taken: &[Rect]) -> Rect {
    let left = canvas.centred(top.x, text.width());
    let ending_at = |y: f64| Rect::new(left, y - GAP - text.height(), text.width(), text.height());
    let mut place = ending_at(top.y);
    while let Some(other) = taken.iter().find(|other| other.grown(1.0).overlaps(place)) {
        place = ending_at(other.top);
    }
    place
}
