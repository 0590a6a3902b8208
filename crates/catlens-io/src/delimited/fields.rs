//! Splitting text into fields, as RFC 4180 describes.
//!
//! The `csv` crate accepts any input, so an unclosed quote swallows the rows after it. It also
//! passes over empty lines, which row numbers must count.

use std::borrow::Cow;

/// The fields of some text, line after line.
pub struct Fields<'a> {
    /// What is left to read; `None` after the last field.
    rest: Option<&'a str>,
    /// An ASCII character. A space stands for any run of spaces.
    separator: u8,
}

pub struct Field<'a> {
    pub text: Cow<'a, str>,
    pub ends_line: bool,
    /// Whether it holds both line breaks and separators, as rows between two stray quotes would.
    pub could_be_rows: bool,
}

impl Field<'_> {
    /// Whether a quoted field seems to open inside this one, after some other separator.
    pub fn hides_quote(&self) -> bool {
        // Text that had its own doubled quotes undone is owned.
        let Cow::Borrowed(text) = self.text else { return false };
        [",\"", ";\"", "\t\""].iter().any(|opening| text.contains(opening))
    }
}

/// A quote opens a field and none ends it.
pub struct UnclosedQuote;

impl<'a> Fields<'a> {
    pub fn new(text: &'a str, separator: u8) -> Self {
        Self { rest: Some(text).filter(|text| !text.is_empty()), separator }
    }

    fn is_boundary(&self, byte: u8) -> bool {
        byte == self.separator || byte == b'\n' || byte == b'\r'
    }

    #[inline]
    fn bare(&mut self, text: &'a str) -> Field<'a> {
        let end = text.bytes().position(|byte| self.is_boundary(byte)).unwrap_or(text.len());
        let (text, rest) = text.split_at(end);
        Field { text: text.into(), ends_line: self.pass_boundary(rest), could_be_rows: false }
    }

    fn quoted(&mut self, text: &'a str) -> Result<Field<'a>, UnclosedQuote> {
        let mut end = 1;
        loop {
            end += text[end..].find('"').ok_or(UnclosedQuote)?;
            if !text[end + 1..].starts_with('"') {
                break;
            }
            end += 2;
        }
        let (inside, rest) = (&text[1..end], &text[end + 1..]);
        let rest = if self.separator == b' ' { rest } else { rest.trim_start_matches(' ') };
        if rest.bytes().next().is_some_and(|byte| !self.is_boundary(byte)) {
            // The quotes of `"wet" THF` are part of the text, and hide nothing.
            let hides_boundary = inside.bytes().any(|byte| self.is_boundary(byte));
            return if hides_boundary { Err(UnclosedQuote) } else { Ok(self.bare(text)) };
        }
        let could_be_rows =
            inside.contains(['\n', '\r']) && inside.contains(char::from(self.separator));
        let text =
            if inside.contains('"') { inside.replace("\"\"", "\"").into() } else { inside.into() };
        Ok(Field { text, ends_line: self.pass_boundary(rest), could_be_rows })
    }

    /// Steps over the separator or line end that `rest` opens with, and says if the line ended.
    #[inline]
    fn pass_boundary(&mut self, rest: &'a str) -> bool {
        let rest = if self.separator == b' ' { rest.trim_start_matches(' ') } else { rest };
        let (length, ends_line) = match rest.as_bytes() {
            [] => (0, true),
            [b'\r', b'\n', ..] => (2, true),
            [b'\r' | b'\n', ..] => (1, true),
            _ => (usize::from(self.separator != b' '), false),
        };
        self.rest = Some(&rest[length..]).filter(|rest| !(ends_line && rest.is_empty()));
        ends_line
    }
}

impl<'a> Iterator for Fields<'a> {
    type Item = Result<Field<'a>, UnclosedQuote>;

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        let text = self.rest.take()?.trim_start_matches(' ');
        Some(if text.starts_with('"') { self.quoted(text) } else { Ok(self.bare(text)) })
    }
}
