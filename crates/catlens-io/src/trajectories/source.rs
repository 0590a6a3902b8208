//! The bytes of a file that may be compressed, handed out as lines or as blocks without copying.

use std::borrow::Cow;
use std::fs::File;
use std::io::{ErrorKind, Read, Seek};
use std::path::Path;

use memchr::{memchr, memchr_iter};

use super::Error;
use super::fields::Fields;
use super::frames::Stop;
use crate::Fault;
use crate::packing::{packing, unpacker};
use crate::read::unreadable;
use crate::structures::line::Line;

/// How much is read at once: little enough to stay in the processor's cache.
const BLOCK: usize = 1 << 16;
/// Spare bytes at the end of the buffer, so that parsers may look past the end of a line.
const SPARE: usize = 256;
/// The longest line, in bytes.
const LONGEST_LINE: usize = 1 << 22;

/// A window onto a file, which only moves forward.
pub struct Source {
    input: Input,
    buffer: Vec<u8>,
    /// The bytes in `start..end` have been read from the file, and not yet handed out.
    start: usize,
    end: usize,
    /// Whether a compressed stream has broken off.
    is_cut: bool,
    /// Whether lines end in a carriage return alone, which is replaced as it is read.
    has_bare_returns: bool,
    lines: usize,
}

enum Input {
    /// A file, and its size.
    Plain(File, u64),
    Packed(Box<dyn Read + Send>),
    Spent,
}

/// A line of a file.
#[derive(Clone, Copy)]
pub struct Row<'a> {
    /// Counted from 1.
    pub number: usize,
    /// The line, its line feed, and whatever follows in the buffer.
    onward: &'a [u8],
    length: usize,
}

impl<'a> Row<'a> {
    #[inline]
    pub fn fields(self) -> Fields<'a> {
        Fields::new(self.onward)
    }

    /// The line with its line feed.
    pub fn bytes(self) -> &'a [u8] {
        &self.onward[..=self.length]
    }

    pub fn text(self) -> Cow<'a, str> {
        String::from_utf8_lossy(self.bytes().trim_ascii_end())
    }

    /// What `read` makes of the line as text.
    pub fn parse<T>(self, read: impl FnOnce(Line) -> T) -> T {
        read(Line { number: self.number, text: &self.text() })
    }

    /// The fault of finding this line where something else belongs.
    pub fn expected(self, wanted: &str, advice: &str) -> Fault {
        self.parse(|line| line.expected(wanted, line.text, advice))
    }
}

impl Source {
    /// Opens a file, and passes over any byte-order mark of UTF-8.
    pub fn open(path: &Path) -> Result<Self, Error> {
        let failed = |cause| unreadable(path, cause);
        let metadata = path.metadata().map_err(failed)?;
        if !metadata.is_file() {
            return Err(Error::NotAFile { path: path.into() });
        }
        let mut file = File::open(path).map_err(failed)?;
        let mut start = Vec::new();
        (&mut file).take(8).read_to_end(&mut start).and_then(|_| file.rewind()).map_err(failed)?;
        let input = match packing(&start) {
            Some(format) => Input::Packed(unpacker(file, format).map_err(failed)?),
            None => Input::Plain(file, metadata.len()),
        };
        let buffer = vec![0; BLOCK + SPARE];
        let mut source = Self {
            input,
            buffer,
            start: 0,
            end: 0,
            is_cut: false,
            has_bare_returns: false,
            lines: 0,
        };
        if source.peek(3).map_err(|stop| stop.at(path, 0))? == "\u{feff}".as_bytes() {
            source.start = 3;
        }
        Ok(source)
    }

    /// Takes the file for text, whose lines may end in a carriage return alone, as on old Macs.
    pub fn allow_bare_returns(&mut self) -> Result<(), Stop> {
        // A return at the very end of the sample may have its line feed still to come.
        self.has_bare_returns = matches!(self.peek(SPARE)?, start @ [before @ .., _]
            if before.contains(&b'\r') && !start.contains(&b'\n'));
        self.replace_returns(self.start);
        Ok(())
    }

    /// The next `count` bytes, or as many as there are, which stay to be read.
    pub fn peek(&mut self, count: usize) -> Result<&[u8], Stop> {
        while self.end - self.start < count && self.refill()? {}
        Ok(&self.unread()[..count.min(self.end - self.start)])
    }

    /// The next `count` bytes. Room is made as they arrive, never on a header's word.
    pub fn take(&mut self, count: usize) -> Result<&[u8], Stop> {
        if self.peek(count)?.len() < count {
            return Err(Stop::Cut);
        }
        self.start += count;
        Ok(&self.buffer[self.start - count..self.start])
    }

    /// The next `N` big-endian integers of 32 bits.
    pub fn integers<const N: usize>(&mut self) -> Result<[u32; N], Stop> {
        let words = self.take(4 * N)?.as_chunks().0;
        Ok(std::array::from_fn(|index| u32::from_be_bytes(words[index])))
    }

    /// Passes over `count` bytes.
    pub fn discard(&mut self, mut count: usize) -> Result<(), Stop> {
        while count > self.end - self.start {
            count -= self.end - self.start;
            self.start = self.end;
            if let (Input::Plain(file, size), BLOCK..) = (&mut self.input, count) {
                let jump = std::io::SeekFrom::Current((count as u64).min(*size) as i64);
                let is_within = file.seek(jump).map_err(Stop::Unreadable)? <= *size;
                return if is_within { Ok(()) } else { Err(Stop::Cut) };
            }
            if !self.refill()? {
                return Err(Stop::Cut);
            }
        }
        self.start += count;
        Ok(())
    }

    /// Stops if the file ends here, where a binary frame would start.
    pub fn expect_frame(&mut self) -> Result<(), Stop> {
        if self.peek(1)?.is_empty() { Err(self.ending()) } else { Ok(()) }
    }

    /// The next line. One that lacks its line feed counts as cut short.
    #[inline]
    pub fn line(&mut self) -> Result<Row<'_>, Stop> {
        let length = match memchr(b'\n', self.unread()) {
            Some(length) => length,
            None => self.find_line_end()?.ok_or(Stop::Cut)?,
        };
        let onward = &self.buffer[self.start..];
        self.start += length + 1;
        self.lines += 1;
        Ok(Row { number: self.lines, onward, length })
    }

    /// The next line as `read` understands it, if that is sure of its length. It is shown `N` bytes.
    #[inline(always)]
    pub fn line_of_length<const N: usize, T>(
        &mut self,
        length: usize,
        read: impl FnOnce(&[u8; N]) -> Option<T>,
    ) -> Option<T> {
        let window = self.buffer[self.start..].first_chunk()?;
        let found = read(window).filter(|_| length <= self.end - self.start)?;
        self.start += length;
        self.lines += 1;
        Some(found)
    }

    /// Passes over lines until one that `is_filler` does not claim. Stops if the file ends first.
    pub fn expect_text(&mut self, is_filler: fn(&str) -> bool) -> Result<(), Stop> {
        loop {
            let length = self.find_line_end()?;
            let line = &self.unread()[..length.unwrap_or(self.end - self.start)];
            match (is_filler(&String::from_utf8_lossy(line)), length) {
                (false, _) => return Ok(()),
                (true, None) => return Err(self.ending()),
                (true, Some(_)) => self.line().map(drop)?,
            }
        }
    }

    /// Gives the next line the line feed that it lacks, if it is the last and `is_whole`. Returns
    /// whether it did.
    pub fn mend_last_line(&mut self, is_whole: impl Fn(&str) -> bool) -> Result<bool, Stop> {
        let is_mended = self.find_line_end()?.is_none()
            && !self.is_cut
            && is_whole(&String::from_utf8_lossy(self.unread()));
        if is_mended {
            self.buffer.insert(self.end, b'\n');
            self.end += 1;
        }
        Ok(is_mended)
    }

    /// Passes over `count` lines, by counting line feeds in bulk.
    pub fn skip_lines(&mut self, mut count: usize) -> Result<(), Stop> {
        self.lines += count;
        while count > 0 {
            if self.start == self.end && !self.refill()? {
                return Err(Stop::Cut);
            }
            // Lines are seldom shorter than this, so that most stretches are only counted.
            let stretch = &self.unread()[..(self.end - self.start).min(24 * count.max(8))];
            let found = memchr_iter(b'\n', stretch).count();
            let last = (found >= count).then(|| memchr_iter(b'\n', stretch).nth(count - 1));
            self.start += last.flatten().map_or(stretch.len(), |last| last + 1);
            count = count.saturating_sub(found);
        }
        Ok(())
    }

    #[inline]
    fn unread(&self) -> &[u8] {
        &self.buffer[self.start..self.end]
    }

    fn ending(&self) -> Stop {
        if self.is_cut { Stop::Cut } else { Stop::End }
    }

    /// The length of the next line, unless the file ends before its line feed.
    fn find_line_end(&mut self) -> Result<Option<usize>, Stop> {
        let mut searched = 0;
        loop {
            if let Some(length) = memchr(b'\n', &self.unread()[searched..]) {
                return Ok(Some(searched + length));
            }
            searched = self.end - self.start;
            if searched > LONGEST_LINE {
                let what = "the line runs on for megabytes; check that the file is text";
                return Err(Stop::Damaged(Some(self.lines + 1), what.into()));
            }
            if !self.refill()? {
                return Ok(None);
            }
        }
    }

    /// Reads on. Returns whether there was anything more.
    fn refill(&mut self) -> Result<bool, Stop> {
        if self.start > 0 {
            self.buffer.copy_within(self.start..self.end, 0);
            (self.start, self.end) = (0, self.end - self.start);
        }
        if self.buffer.len() < self.end + BLOCK + SPARE {
            self.buffer.resize(self.end + BLOCK + SPARE, 0);
        }
        let room = &mut self.buffer[self.end..][..BLOCK];
        let count = match &mut self.input {
            Input::Spent => 0,
            Input::Plain(file, _) => file.read(room).map_err(Stop::Unreadable)?,
            Input::Packed(stream) => match stream.read(room) {
                Ok(count) => count,
                Err(cause) if cause.kind() == ErrorKind::UnexpectedEof => {
                    self.is_cut = true;
                    0
                }
                Err(cause) => return Err(Stop::damaged(format!("it does not unpack ({cause})"))),
            },
        };
        if count == 0 {
            self.input = Input::Spent;
        }
        self.end += count;
        self.replace_returns(self.end - count);
        Ok(count > 0)
    }

    fn replace_returns(&mut self, from: usize) {
        if self.has_bare_returns {
            let returns = self.buffer[from..self.end].iter_mut().filter(|byte| **byte == b'\r');
            returns.for_each(|byte| *byte = b'\n');
        }
    }
}
