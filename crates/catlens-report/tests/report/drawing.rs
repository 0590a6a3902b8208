//! A figure as usvg reads it.

use catlens_report::Figure;
use resvg::usvg::{Group, Node, Options, Rect, Tree};

pub struct Drawing {
    width: f32,
    height: f32,
    /// Each line of text with its bounding box.
    texts: Vec<(String, Rect)>,
}

impl Drawing {
    pub fn of(figure: &Figure) -> Self {
        let mut options = Options { dpi: 72.0, ..Options::default() };
        options.fontdb_mut().load_font_data(dejavu::sans::regular().to_vec());
        let tree = Tree::from_str(&figure.svg(), &options).expect("the SVG is well formed");
        Self { width: tree.size().width(), height: tree.size().height(), texts: texts(tree.root()) }
    }

    pub fn lines(&self) -> Vec<&str> {
        self.texts.iter().map(|(line, _)| line.as_str()).collect()
    }

    pub fn place_of(&self, line: &str) -> Rect {
        let found = self.texts.iter().find(|(text, _)| text == line);
        found.unwrap_or_else(|| panic!("no {line:?} among {:?}", self.lines())).1
    }

    pub fn assert_nothing_is_clipped(&self) {
        for (line, place) in &self.texts {
            let fits_across = place.left() >= 0.0 && place.right() <= self.width;
            let fits_down = place.top() >= 0.0 && place.bottom() <= self.height;
            assert!(fits_across && fits_down, "{line:?} is clipped at {place:?}");
        }
    }

    pub fn assert_no_text_overlaps(&self) {
        for (index, (line, place)) in self.texts.iter().enumerate() {
            for (other, other_place) in &self.texts[..index] {
                assert!(place.intersect(other_place).is_none(), "{line:?} overlaps {other:?}");
            }
        }
    }
}

fn texts(group: &Group) -> Vec<(String, Rect)> {
    let of_node = |node: &Node| match node {
        Node::Group(group) => texts(group),
        Node::Text(text) => vec![(text.chunks()[0].text().to_owned(), text.abs_bounding_box())],
        _ => Vec::new(),
    };
    group.children().iter().flat_map(of_node).collect()
}
