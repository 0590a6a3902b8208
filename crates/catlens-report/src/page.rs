//! What a page says. How it looks is decided in `html` and the templates.

use crate::{Figure, html};

/// A report.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Page {
    /// The headline, also shown in the browser's tab.
    pub title: String,
    /// A quiet line under the title.
    pub subtitle: String,
    /// The content, from the top down.
    pub blocks: Vec<Block>,
}

impl Page {
    /// The page as one HTML file that needs no network.
    pub fn html(&self) -> String {
        html::render(self)
    }

    /// Every figure in reading order, the folded ones included.
    pub fn figures(&self) -> Vec<&Figure> {
        self.blocks.iter().flat_map(Block::figures).collect()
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
    /// Blocks that are folded on screen and open in print.
    Details {
        /// The line that stays visible.
        summary: String,
        /// What is folded away.
        blocks: Vec<Block>,
    },
    /// Links to files, each as its text and its path relative to the page, with `/` as separator.
    Links(Vec<(String, String)>),
}

impl Block {
    fn figures(&self) -> Vec<&Figure> {
        match self {
            Self::Figures(figures) => figures.iter().collect(),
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
