//! Measuring an ods file before calamine lays out every cell that its sheets span.

use std::io::{BufReader, Read};

use quick_xml::Reader;
use quick_xml::events::{BytesStart, Event};

/// What the sheets of an ods file hold, all together.
#[derive(Default)]
pub struct Extent {
    /// The cells between A1 and the furthest value.
    pub cells: u64,
    /// The bytes of text, counting each repeat of a cell.
    pub text_bytes: u64,
    /// Whether any cell is a percentage, which calamine does not tell.
    pub has_percentages: bool,
}

/// Measures the part `content.xml`, where one element may stand for many equal rows or cells.
pub fn measure(content: impl Read) -> quick_xml::Result<Extent> {
    let mut reader = Reader::from_reader(BufReader::new(content));
    reader.config_mut().expand_empty_elements = true;
    let (mut extent, mut buffer) = (Extent::default(), Vec::new());
    // Where the current cell ends, how often its row and it repeat, and where the last value is.
    let (mut row, mut column, mut rows, mut copies, mut height, mut width) = (0, 0, 1, 1, 0, 0);
    loop {
        buffer.clear();
        match reader.read_event_into(&mut buffer)? {
            Event::Start(element) => match element.name().as_ref() {
                "table:table-row" => {
                    rows = repeats(&element, "table:number-rows-repeated");
                    (row, column) = (row + rows, 0);
                }
                "table:table-cell" | "table:covered-table-cell" => {
                    let columns = repeats(&element, "table:number-columns-repeated");
                    (column, copies) = (column + columns, rows * columns);
                    if let Ok(Some(kind)) = element.try_get_attribute("office:value-type") {
                        extent.has_percentages |= kind.value == "percentage";
                        (height, width) = (row, column.max(width));
                    }
                }
                _ => {}
            },
            Event::Text(text) => add(&mut extent.text_bytes, text.trim().len() as u64, copies),
            Event::End(element) if element.name().as_ref() == "table:table" => {
                add(&mut extent.cells, height, width);
                (row, copies, height, width) = (0, 1, 0, 0);
            }
            Event::Eof => return Ok(extent),
            _ => {}
        }
    }
}

fn repeats(element: &BytesStart, attribute: &str) -> u64 {
    let count = element.try_get_attribute(attribute).ok().flatten();
    count.map_or(1, |count| count.value.parse().unwrap_or(u32::MAX).into())
}

fn add(total: &mut u64, each: u64, times: u64) {
    *total = total.saturating_add(each.saturating_mul(times));
}
