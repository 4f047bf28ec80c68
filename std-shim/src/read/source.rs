//! A stream of bytes, as text that knows its place.

use std::io::{ErrorKind, Read};

use super::decoder::{Decoder, Decoding, Fault};
use crate::{Error, Result};

/// The longest line, in bytes. Running text has no lines, and no such limit.
const MAX_LINE_BYTES: usize = 8 << 20;
const CHUNK_BYTES: usize = 64 << 10;
pub(super) const BYTE_ORDER_MARK: char = '\u{feff}';

/// Buffered UTF-8. Only [`fill`](Self::fill) waits for input.
#[derive(Debug)]
pub struct Source<R> {
    input: R,
    text: String,
    /// How much of `text` is consumed.
    start: usize,
    decoder: Decoder,
    /// Room for one read.
    chunk: Vec<u8>,
    /// How much of what is buffered is known to hold no line end.
    searched: usize,
    /// Why what follows `text` is not text.
    fault: Option<Fault>,
    /// Whether the last byte consumed was a CR, so that an LF next ends no further line.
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

impl<'t> Source<&'t [u8]> {
    /// With all of a string buffered. Its encoding is beyond doubt, so a NUL is a character like any other.
    pub(crate) fn of_string(text: &'t str) -> Result<Self> {
        let bytes = text.len().clamp(1, CHUNK_BYTES);
        let mut source = Self::with_chunk(text.as_bytes(), Decoding::Utf8, bytes);
        while !source.has_ended {
            source.fill()?;
        }
        Ok(source)
    }
}

impl<R: Read> Source<R> {
    /// At the start of `input`.
    pub fn new(input: R, decoding: Decoding) -> Self {
        Self::with_chunk(input, decoding, CHUNK_BYTES)
    }

    fn with_chunk(input: R, decoding: Decoding, bytes: usize) -> Self {
        Self {
            input,
            text: String::new(),
            start: 0,
            decoder: Decoder::new(decoding),
            chunk: vec![0; bytes],
            searched: 0,
            fault: None,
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

    /// Reads once more. What is not text is an error only when all before it has been offered.
    pub fn fill(&mut self) -> Result<()> {
        if let Some(fault) = self.fault {
            self.consume(self.buffered().len());
            return Err(Error::at(self.line, fault.explain(self.offset)));
        }
        self.text.drain(..self.start);
        self.start = 0;
        let count = loop {
            match self.input.read(&mut self.chunk) {
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                result => break result?,
            }
        };
        self.fault = self.decoder.decode(&self.chunk[..count], &mut self.text);
        self.is_drained = count < CHUNK_BYTES / 2;
        self.has_ended = count == 0 && self.fault.is_none();
        self.offset = self.offset.max(self.decoder.first_offset());
        Ok(())
    }

    /// Passes `count` buffered bytes.
    pub fn consume(&mut self, count: usize) {
        let bytes = &self.text.as_bytes()[self.start..][..count];
        for at in memchr::memchr2_iter(b'\n', b'\r', bytes) {
            let follows_return = match at {
                0 => self.was_carriage_return,
                _ => bytes[at - 1] == b'\r',
            };
            let completes_crlf = bytes[at] == b'\n' && follows_return;
            if !completes_crlf {
                self.line += 1;
            }
        }
        if let Some(&last) = bytes.last() {
            self.was_carriage_return = last == b'\r';
        }
        self.advance(count);
    }

    /// Passes the white space at the start of what is buffered.
    pub(crate) fn skip_white_space(&mut self) {
        let rest = self.buffered().trim_start_matches(is_blank);
        self.consume(self.buffered().len() - rest.len());
    }

    /// Passes `count` buffered bytes, whose line ends the caller counts.
    fn advance(&mut self, count: usize) {
        self.start += count;
        self.offset += count;
        self.searched = 0;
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
        let start = self.start;
        let offset = self.offset;
        let number = self.line;
        self.advance(length + usize::from(end.is_some()));
        self.line += 1;
        // Files that were joined have a byte-order mark at each joint.
        let text = self.text[start..][..length].trim_start_matches(BYTE_ORDER_MARK);
        Ok(Some(Line {
            text,
            number,
            offset: offset + length - text.len(),
        }))
    }
}

fn is_blank(character: char) -> bool {
    character.is_whitespace() || character == BYTE_ORDER_MARK
}

/// A line, without its end.
#[derive(Clone, Copy, Debug)]
pub struct Line<'s> {
    pub text: &'s str,
    /// From 1.
    pub number: usize,
    /// Of its first byte in the input.
    pub offset: usize,
}
