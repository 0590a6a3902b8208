//! Scatter and parity plots.

use super::thinning::thin;
use super::{annotations, guides};
use crate::draw::axis::Axis;
use crate::draw::canvas::{COLUMN_WIDTH, Canvas, Marker, Shape};
use crate::draw::colour::{BLUE, GREEN, PURPLE, VERMILION};
use crate::draw::crowd::Crowd;
use crate::draw::frame::{self, Frame, LeftSide};
use crate::draw::number::{count, is_drawable};
use crate::{Figure, Guide, Point, Series};

const STYLES: [(Shape, &str); 4] = [
    (Shape::Circle, BLUE),
    (Shape::Triangle, VERMILION),
    (Shape::Square, GREEN),
    (Shape::Diamond, PURPLE),
];
const RADIUS: f64 = 2.6;
const PADDING: f64 = 0.07;

pub fn draw(figure: &Figure, series: &[Series], guides: &[Guide], notes: &[String]) -> Canvas {
    let drawable: Vec<Vec<&Point>> = series.iter().map(drawable_points).collect();
    let (frame, side) = lay_out(figure, &drawable.concat(), guides);
    let shown = thin(&drawable, frame.x, frame.y);
    let all_shown = shown.concat();
    let locate = |point: &Point| frame.locate(point.x, point.y);

    let mut canvas = Canvas::new(COLUMN_WIDTH);
    let mut crowd = Crowd::new(frame.area, all_shown.iter().map(|point| locate(point)).collect());
    frame.draw_axes(&mut canvas, &side, &figure.x_label);
    guides::draw_lines(&mut canvas, &frame, guides, &mut crowd);
    for (points, marker) in shown.iter().zip(markers(radius_for(all_shown.len()))) {
        for point in points {
            canvas.marker(locate(point), marker, Some((point.key, &point.label)));
        }
    }

    guides::draw_labels(&mut canvas, &frame, guides, &mut crowd);
    annotations::notes(&mut canvas, frame.area, notes, &mut crowd);
    let named = all_shown.iter().filter(|point| point.named);
    annotations::names(&mut canvas, named.map(|point| (locate(point), &*point.label)), &mut crowd);
    let entries = series.iter().map(|series| &*series.name).zip(markers(RADIUS));
    annotations::legend(&mut canvas, frame.area, entries);

    let given: usize = series.iter().map(|series| series.points.len()).sum();
    let drawable: usize = drawable.iter().map(Vec::len).sum();
    if all_shown.len() < drawable {
        let (shown, of) = (count(all_shown.len()), count(drawable));
        let remark = format!("{shown} of {of} points shown; outliers are kept");
        annotations::footnote(&mut canvas, &remark);
    }
    annotations::omissions(&mut canvas, given, drawable);
    canvas
}

fn drawable_points(series: &Series) -> Vec<&Point> {
    series.points.iter().filter(|point| is_drawable(point.x) && is_drawable(point.y)).collect()
}

fn lay_out(figure: &Figure, points: &[&Point], guides: &[Guide]) -> (Frame, LeftSide) {
    let xs = points.iter().map(|point| point.x).chain(guides::xs(guides));
    let ys = points.iter().map(|point| point.y).chain(guides::ys(guides));
    let is_parity = guides.contains(&Guide::Identity);
    let axes = if is_parity {
        [Axis::covering(xs.chain(ys)); 2]
    } else {
        [Axis::covering(xs), Axis::covering(ys)]
    };
    let [x, y] = axes.map(|axis| axis.padded(PADDING, PADDING));
    let side = LeftSide::with_ticks(&figure.y_label, &y.ticks());
    let height = if is_parity { frame::RIGHT - side.width() } else { frame::HEIGHT };
    (Frame::new(&side, height, x, y), side)
}

fn markers(radius: f64) -> impl Iterator<Item = Marker> {
    STYLES.into_iter().cycle().map(move |(shape, colour)| Marker { shape, colour, radius })
}

fn radius_for(points: usize) -> f64 {
    match points {
        0..=150 => RADIUS,
        151..=1000 => 1.8,
        _ => 1.1,
    }
}
