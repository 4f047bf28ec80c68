//! A stream of bytes, as text that knows its place.

use std::io::{ErrorKind, Read};

use crate::{Error, Result};

/// The longest line, in bytes. Running text has no lines, and no such limit.
const MAX_LINE_BYTES: usize = 8 << 20;
const CHUNK_BYTES: usize = 64 << 10;

/// Buffered UTF-8. Only [`fill`](Self::fill) waits for input.
pub struct Source<R> {
    input: R,
    text: String,
    /// How much of `text` is consumed.
    start: usize,
    /// Bytes that follow `text`: part of a character, or what is not UTF-8.
    undecoded: Vec<u8>,
    /// How much of what is buffered is known to hold no line end.
    searched: usize,
    is_invalid: bool,
    was_carriage_return: bool,
    /// Whether the last read took all that there was, so that the next may wait long.
    pub is_drained: bool,
    /// Whether everything is buffered.
    pub has_ended: bool,
    /// How many bytes are consumed.
    pub offset: usize,
    /// The line that the next byte is on, from 1.
    pub line: usize,
}

impl<R: Read> Source<R> {
    /// At the start of `input`.
    pub fn new(input: R) -> Self {
        Self {
            input,
            text: String::new(),
            start: 0,
            undecoded: Vec::new(),
            searched: 0,
            is_invalid: false,
            was_carriage_return: false,
            is_drained: false,
            has_ended: false,
            offset: 0,
            line: 1,
        }
    }

    /// What is read and not consumed.
    pub fn buffered(&self) -> &str {
        &self.text[self.start..]
    }

    /// Reads once more. Invalid UTF-8 is an error only when all before it has been offered.
    pub fn fill(&mut self) -> Result<()> {
        if self.is_invalid {
            self.consume(self.buffered().len());
            let (offset, encoding) = (
                self.offset,
                "the file may be compressed, binary, UTF-16 or in a legacy encoding",
            );
            return Err(Error::at(
                self.line,
                format!("invalid UTF-8 at byte {offset}: {encoding}; save it as UTF-8"),
            ));
        }
        self.text.drain(..std::mem::take(&mut self.start));
        let kept = self.undecoded.len();
        self.undecoded.resize(kept + CHUNK_BYTES, 0);
        let count = loop {
            match self.input.read(&mut self.undecoded[kept..]) {
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                result => break result?,
            }
        };
        self.undecoded.truncate(kept + count);
        self.is_drained = count < CHUNK_BYTES / 2;
        let valid = std::str::from_utf8(&self.undecoded).unwrap_or_else(|error| {
            self.is_invalid = error.error_len().is_some() || count == 0;
            self.undecoded
                .utf8_chunks()
                .next()
                .map_or("", |chunk| chunk.valid())
        });
        self.text.push_str(valid);
        self.undecoded.drain(..valid.len());
        self.has_ended = count == 0 && !self.is_invalid;
        if self.offset == 0 && self.text.starts_with('\u{feff}') {
            self.consume('\u{feff}'.len_utf8());
        }
        Ok(())
    }

    /// Passes `count` buffered bytes.
    pub fn consume(&mut self, count: usize) {
        let bytes = &self.text.as_bytes()[self.start..][..count];
        for at in memchr::memchr2_iter(b'\n', b'\r', bytes) {
            let follows_return = at
                .checked_sub(1)
                .map_or(self.was_carriage_return, |before| bytes[before] == b'\r');
            self.line += usize::from(!(bytes[at] == b'\n' && follows_return));
        }
        self.was_carriage_return = bytes
            .last()
            .map_or(self.was_carriage_return, |&last| last == b'\r');
        (self.start, self.offset, self.searched) = (self.start + count, self.offset + count, 0);
    }

    /// The next line, if the whole of it is buffered. It ends at LF, CRLF, CR or the input's end.
    pub fn line(&mut self) -> Result<Option<Line<'_>>> {
        if self.was_carriage_return && self.buffered().starts_with('\n') {
            self.consume(1);
        }
        let rest = self.buffered().as_bytes();
        let end =
            memchr::memchr2(b'\n', b'\r', &rest[self.searched..]).map(|at| self.searched + at);
        let length = end.unwrap_or(rest.len());
        if length > MAX_LINE_BYTES {
            return Err(Error::at(
                self.line,
                format!("the line is longer than the limit of {MAX_LINE_BYTES} bytes"),
            ));
        }
        if end.is_none() && (!self.has_ended || length == 0) {
            self.searched = length;
            return Ok(None);
        }
        self.was_carriage_return = rest.get(length) == Some(&b'\r');
        let line = Line {
            text: &self.text[self.start..][..length],
            number: self.line,
            offset: self.offset,
        };
        let count = length + usize::from(end.is_some());
        (self.start, self.offset, self.searched) = (self.start + count, self.offset + count, 0);
        self.line += 1;
        Ok(Some(line))
    }
}

/// A line, without its end.
#[derive(Clone, Copy)]
pub struct Line<'s> {
    pub text: &'s str,
    /// From 1.
    pub number: usize,
    /// Of its first byte in the input.
    pub offset: usize,
}
