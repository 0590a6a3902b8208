//! What a page says. How it looks is decided in `html` and the templates.

use crate::{Figure, Scene, html};

/// The extensions of the files in which a figure is offered.
pub(crate) type Formats = &'static [&'static str];
pub(crate) const FIGURE_FORMATS: Formats = &["svg", "pdf", "png"];
/// The other formats are slow to write for dozens of figures.
pub(crate) const GALLERY_FORMATS: Formats = &["svg"];

/// A report.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Page {
    /// The headline, also shown in the browser's tab.
    pub title: String,
    /// A quiet line under the title.
    pub subtitle: String,
    /// The content, from the top down.
    pub blocks: Vec<Block>,
    /// The molecules that viewers and points refer to by index.
    pub scenes: Vec<Scene>,
    /// For each [`Point::key`](crate::Point::key), the scenes that a click on that point shows.
    /// It may stop short of the last key.
    pub scenes_of_key: Vec<Vec<usize>>,
}

impl Page {
    /// The page as one HTML file that needs no network.
    pub fn html(&self) -> String {
        html::render(self)
    }

    /// Every figure in reading order, the folded ones included.
    pub fn figures(&self) -> Vec<&Figure> {
        self.blocks.iter().flat_map(Block::figures).map(|(figure, _)| figure).collect()
    }

    /// The figure files that the page links to, each as a figure and an extension.
    ///
    /// A gallery links to `svg` alone, and other figures to `pdf` and `png` too.
    pub fn figure_files(&self) -> Vec<(&Figure, &'static str)> {
        (self.blocks.iter().flat_map(Block::figures))
            .flat_map(|(figure, formats)| formats.iter().map(move |&format| (figure, format)))
            .collect()
    }
}

/// One piece of a page.
#[derive(Debug, Clone, PartialEq)]
pub enum Block {
    /// The start of a section.
    Heading(String),
    /// Running text.
    Paragraph(String),
    /// A list with bullets.
    List(Vec<String>),
    /// The conclusion, set off from the rest.
    Answer {
        /// The verdict in a word or two.
        badge: String,
        /// The colour of the verdict.
        tone: Tone,
        /// The conclusion, a sentence to a line.
        sentences: Vec<String>,
    },
    /// An equation, written in Unicode.
    Formula(String),
    /// A table.
    Table(Table),
    /// Figures, side by side where there is room.
    Figures(Vec<Figure>),
    /// Many small figures in a grid. A click on one is a click on the points with its key.
    Gallery(Vec<(Figure, usize)>),
    /// Molecules to turn and measure, one at a time, as indices into [`Page::scenes`].
    Viewer(Vec<usize>),
    /// Blocks that are folded on screen and open in print.
    Details {
        /// The line that stays visible.
        summary: String,
        /// What is folded away.
        blocks: Vec<Block>,
    },
    /// Links to files, each as its text and its path relative to the page, with `/` as separator.
    Links(Vec<(String, String)>),
    /// The names of the files beside the page, as a closing line that is not printed.
    Files(Vec<String>),
}

impl Block {
    fn figures(&self) -> Vec<(&Figure, Formats)> {
        match self {
            Self::Figures(all) => all.iter().map(|figure| (figure, FIGURE_FORMATS)).collect(),
            Self::Gallery(all) => all.iter().map(|(figure, _)| (figure, GALLERY_FORMATS)).collect(),
            Self::Details { blocks, .. } => blocks.iter().flat_map(Self::figures).collect(),
            _ => Vec::new(),
        }
    }
}

/// How far an answer can be trusted.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Tone {
    /// It can be relied on.
    Good,
    /// It comes with doubts.
    Caution,
    /// It should not be used.
    Bad,
    /// No judgement is made.
    #[default]
    Neutral,
}

/// Rows of text. Columns that look numeric align right.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Table {
    /// Printed above the table.
    pub caption: String,
    /// The names of the columns.
    pub header: Vec<String>,
    /// The cells, row by row.
    pub rows: Vec<Vec<String>>,
    /// The index of a row to emphasise.
    pub highlight: Option<usize>,
}
