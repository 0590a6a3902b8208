//! What a figure shows. How it looks is decided in `plots`.

use crate::{Curve, Decision, Edge, Error, Estimate, Merge, Node, Panel, Scene, export, plots};

/// One plot with its labels, laid out for a journal column of 85 mm, or wider if its names need it.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Figure {
    /// The file stem: a page links to `figures/NAME.svg`, `.pdf` and `.png`.
    pub name: String,
    /// Printed under the figure on a page; not part of the image.
    pub caption: String,
    /// The horizontal axis, with its unit. For correlations, the title of the colour bar; for a
    /// network, what the width of a line means.
    pub x_label: String,
    /// The vertical axis, with its unit. For a steric map, the title of the colour bar.
    pub y_label: String,
    /// The data.
    pub plot: Plot,
}

impl Figure {
    /// The figure as SVG with editable text, to save or to inline in HTML.
    pub fn svg(&self) -> String {
        plots::draw(self).into_svg(&self.caption)
    }

    /// The figure as a vector PDF with its font embedded.
    pub fn pdf(&self) -> Result<Vec<u8>, Error> {
        export::pdf(&self.svg()).map_err(|reason| self.failed("PDF", reason))
    }

    /// The figure as a PNG at 300 dpi.
    pub fn png(&self) -> Result<Vec<u8>, Error> {
        export::png(&self.svg()).map_err(|reason| self.failed("PNG", reason))
    }

    fn failed(&self, format: &'static str, reason: export::Failure) -> Error {
        Error { figure: self.name.clone(), format, reason: reason.to_string() }
    }
}

/// The kinds of plot. Values that are not finite are left out, and the figure says so.
#[derive(Debug, Clone, PartialEq)]
pub enum Plot {
    /// Points. Beyond about 5,000, the crowded regions are thinned; outliers and series of up to
    /// 500 are kept. Smaller series are drawn over larger ones.
    Scatter {
        /// Four series differ in shape and seven in colour.
        series: Vec<Series>,
        /// Reference lines.
        guides: Vec<Guide>,
        /// Short lines such as `R² = 0.87`, set in a free corner or else above the plot.
        notes: Vec<String>,
    },
    /// Horizontal bars, each with its value printed at its end.
    Bars {
        /// Names and values, from the top down.
        bars: Vec<(String, f64)>,
        /// Reference lines. Only [`Guide::Vertical`] has a meaning here.
        guides: Vec<Guide>,
    },
    /// Horizontal bars with whiskers, coloured by their sign or by their group.
    WhiskeredBars {
        /// From the top down.
        bars: Vec<Bar>,
        /// The name of each [`Bar::group`] for the legend; up to seven differ in colour.
        groups: Vec<String>,
        /// Values that the axis must include, so that several figures can share it.
        span: Vec<f64>,
    },
    /// Counts in bins of a round width.
    Histogram {
        /// The values to count.
        values: Vec<f64>,
        /// Reference lines.
        guides: Vec<Guide>,
    },
    /// A table of coloured tiles. The figure's `x_label` titles the colour bar.
    HeatMap {
        /// The names of the rows; up to about 50.
        rows: Vec<String>,
        /// The names of the columns; up to about 50.
        columns: Vec<String>,
        /// Row by row, each value and whether it is crossed as doubtful.
        values: Vec<Vec<(f64, bool)>>,
        /// Whether white stands for zero even if all values have one sign.
        is_signed: bool,
    },
    /// A matrix coloured from −1 to 1. Grows wider than a column if its names need the room.
    Correlations {
        /// The names of both rows and columns; up to about 50.
        names: Vec<String>,
        /// One row per name.
        values: Vec<Vec<f64>>,
    },
    /// Lines, each in its own colour and perhaps with a band.
    Curves {
        /// Up to seven differ in colour.
        curves: Vec<Curve>,
        /// Faint lines behind them, such as single runs. Of more than 60, an even sample is drawn.
        background: Vec<Vec<[f64; 2]>>,
        /// Reference lines.
        guides: Vec<Guide>,
    },
    /// Narrow panels that share the time axis, each with a y axis of its own.
    StackedCurves {
        /// From the top down; up to about 8.
        panels: Vec<Panel>,
        /// Printed above the line at time 0, such as `bond forms`.
        event: String,
    },
    /// Estimates with their intervals, in named rows: a forest plot.
    Intervals {
        /// From the top down, each name with one estimate of each kind.
        rows: Vec<(String, Vec<Estimate>)>,
        /// The legend, such as `Onset` and `Half-way`; empty for none.
        kinds: Vec<String>,
        /// Reference lines. Only [`Guide::Vertical`] has a meaning here.
        guides: Vec<Guide>,
    },
    /// A hierarchical clustering on its side. With texts and a target, it is a propagation map.
    Dendrogram {
        /// Up to about 50. A branch has the colour of its leaves if they are of one group.
        leaves: Vec<Node>,
        /// In the order in which they happen. The figure's `x_label` names their height.
        merges: Vec<Merge>,
        /// Texts such as `37 %`, each at a leaf or a merge, numbered as in [`Merge::children`].
        texts: Vec<(usize, String)>,
        /// A leaf to highlight, with a bold arrow from the root to it.
        target: Option<usize>,
    },
    /// Nodes on a ring, joined by lines and arrows.
    Network {
        /// Up to about 20. They run clockwise from the top, group by group.
        nodes: Vec<Node>,
        /// The links.
        edges: Vec<Edge>,
        /// The name of each [`Node::group`] for the legend; empty for none.
        groups: Vec<String>,
    },
    /// A decision tree on its side, with the shares of the classes at each leaf.
    DecisionTree {
        /// The first question. A column holds a depth of four.
        root: Decision,
        /// The legend. The colours are those of a scatter plot's series in the same order.
        classes: Vec<String>,
    },
    /// A molecule as balls and sticks, turned to its clearest view, or as a skeletal formula.
    Structure {
        /// The molecule.
        scene: Scene,
        /// Whether to print the atoms' numbers, counted from 1.
        numbered: bool,
    },
    /// The surface that a ligand shows to a substrate, as contours seen from +z.
    ///
    /// The colours always run from −radius to +radius, so that maps can be compared.
    StericMap {
        /// Heights in Å, NaN where there is nothing, on a square grid about 100 across. Rows are
        /// of rising y; the first and last row and column lie at ∓radius.
        heights: Vec<Vec<f64>>,
        /// The radius of the sphere in Å.
        radius: f64,
        /// The buried volume in % of the quadrants NE, NW, SW and SE, printed in the corners.
        quadrants: [f64; 4],
        /// Printed above the map.
        title: String,
    },
}

impl Default for Plot {
    fn default() -> Self {
        Self::Scatter { series: Vec::new(), guides: Vec::new(), notes: Vec::new() }
    }
}

/// One of [`Plot::WhiskeredBars`].
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Bar {
    /// Printed beside the axis.
    pub name: String,
    /// Its length.
    pub value: f64,
    /// How far its whiskers reach to either side, if it has any.
    pub spread: Option<f64>,
    /// Its group, counted from 0; without one it is coloured by its sign, or grey among groups.
    pub group: Option<usize>,
}

/// Points that share a colour and a shape.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Series {
    /// The entry in the legend; there is none if this is empty.
    pub name: String,
    /// The points.
    pub points: Vec<Point>,
}

/// One row of a table, as a point.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Point {
    /// The horizontal coordinate.
    pub x: f64,
    /// The vertical coordinate.
    pub y: f64,
    /// Points with the same key light up together in all figures of a page.
    pub key: usize,
    /// Shown on hover. A point without a label takes no notice of the pointer.
    pub label: String,
    /// Whether to print the label beside the point too, if there is room.
    pub named: bool,
}

/// A reference line. The axes stretch to include a curve, or a horizontal or vertical line.
#[derive(Debug, Clone, PartialEq)]
pub enum Guide {
    /// y = x. Gives a scatter plot square axes of equal range: the parity plot.
    Identity,
    /// y = intercept + slope·x.
    Line {
        /// y at x = 0.
        intercept: f64,
        /// The rise of y per unit of x.
        slope: f64,
    },
    /// A line through points of rising x, drawn over those of a scatter plot. Others show none.
    Curve(Vec<[f64; 2]>),
    /// No line, but values that the y axis must include, so that several figures can share it.
    Span([f64; 2]),
    /// A line of constant y.
    Horizontal {
        /// The value of y.
        at: f64,
        /// Printed beside the line.
        label: String,
    },
    /// A line of constant x.
    Vertical {
        /// The value of x.
        at: f64,
        /// Printed above the line.
        label: String,
    },
}
