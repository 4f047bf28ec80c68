//! Finds the words of one sentence, a boundary at a time.

use super::atom::{Atoms, Gap, Pairs};
use super::context::{Context, MARKS_REACH};
use super::{Boundary, Segmenter};
use crate::character::MAX_WORD_BYTES;
use crate::input::Span;
use crate::precision::Arithmetic;
use crate::workspace::Scratch;
use crate::{Error, Input, Result, blob};

/// How a sentence ended.
#[derive(Clone, Copy, Default)]
pub(crate) struct Ending {
    pub offset: usize,
    pub was_cut: bool,
    pub saw_end: bool,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Scan {
    /// How many words have been found. Those beyond the workspace are counted for the error.
    pub words: usize,
    pub ending: Ending,
    atoms: Atoms,
    context: Option<Context>,
    /// The number and the offset of the current token's first word.
    token: (usize, usize),
    pub is_over: bool,
}

impl Scan {
    /// Decides one boundary, and returns whether the sentence is complete.
    #[inline(never)]
    pub fn advance<A: Arithmetic>(
        &mut self,
        segmenter: Option<&Segmenter>,
        input: Input,
        spans: &mut [Span],
        scratch: &mut Scratch<A>,
    ) -> Result<bool> {
        match input {
            _ if self.is_over => {}
            Input::Words(words) => (self.words, self.is_over) = (words.count(), true),
            Input::Text(text) | Input::Line(text) | Input::Spaced(text)
                if u32::try_from(text.len()).is_err() =>
            {
                return Err(Error::TextTooLong);
            }
            Input::Spaced(text) => self.split_at_space(text, spans),
            Input::Text(text) | Input::Line(text) => {
                let segmenter = segmenter.ok_or(Error::NeedsWords)?;
                self.segment(
                    segmenter,
                    text,
                    matches!(input, Input::Text(_)),
                    spans,
                    scratch,
                )?;
            }
        }
        if self.is_over && self.words > spans.len() {
            return Err(Error::TooManyWords {
                words: self.words,
                limit: spans.len(),
            });
        }
        Ok(self.is_over)
    }

    /// Decides one boundary of running text, for a parser that finds its own words. Returns whether
    /// the sentence's end is found, or is forced because it has passed `limit` bytes.
    #[cfg(feature = "alloc")]
    pub fn skim<A: Arithmetic>(
        &mut self,
        segmenter: &Segmenter,
        text: &str,
        limit: usize,
        scratch: &mut Scratch<A>,
    ) -> Result<bool> {
        (self.words, self.token.0) = (0, 0);
        self.segment(
            segmenter,
            text,
            true,
            &mut [Span::new(0, 0); 1 << super::PIECE_BITS],
            scratch,
        )?;
        let start = self.token.1;
        if !self.is_over && self.words > 0 && start > limit {
            self.ending.was_cut = true;
            self.end(start);
        }
        Ok(self.is_over)
    }

    fn split_at_space(&mut self, text: &str, spans: &mut [Span]) {
        if self.words == 0 {
            self.atoms = Atoms::new(text);
        }
        let atom = self.atoms.next(text, Pairs(0), false);
        if atom.gap == Gap::End {
            (self.is_over, self.ending.offset) = (true, text.len());
        } else {
            self.push(Span::new(atom.start, atom.end), spans);
        }
    }

    fn segment<A: Arithmetic>(
        &mut self,
        segmenter: &Segmenter,
        text: &str,
        is_running: bool,
        spans: &mut [Span],
        scratch: &mut Scratch<A>,
    ) -> Result<()> {
        let Some(context) = &mut self.context else {
            self.atoms = Atoms::new(text);
            let context =
                Context::start(text, || self.atoms.next(text, segmenter.splits, is_running));
            (self.context, self.token) = (Some(context), (0, context.word_start));
            if context.before().gap == Gap::End {
                self.end(text.len());
            }
            return Ok(());
        };
        let (word_start, before, after) = (context.word_start, *context.before(), *context.after());
        if before.end - before.start > MAX_WORD_BYTES {
            return Err(Error::WordTooLong {
                word: self.words + 1,
                limit: MAX_WORD_BYTES,
            });
        }
        let boundary = if after.gap == Gap::End {
            Boundary::Sentence
        } else if after.end - self.token.1 > MAX_WORD_BYTES {
            Boundary::Token
        } else {
            segmenter
                .classify(text, context, is_running, scratch)
                .ok_or(Error::Malformed {
                    tag: blob::SEGMENTER,
                })?
        };
        // The search for marks goes further than the atoms, as far as white space.
        let rest = text.as_bytes().get(after.end..).unwrap_or_default();
        self.atoms.saw_end |= rest.len() < MARKS_REACH
            && after.gap == Gap::Tight
            && rest.iter().all(|&byte| byte > b' ');
        if boundary != Boundary::Sentence {
            context.advance(
                text,
                boundary,
                self.atoms.next(text, segmenter.splits, is_running),
            );
        }
        if boundary == Boundary::None {
            return Ok(());
        }
        let joined = u16::from(self.words > self.token.0);
        self.push(
            Span {
                joined,
                ..Span::new(word_start, before.end)
            },
            spans,
        );
        if boundary == Boundary::Word {
            return Ok(());
        }

        let (first_word, token_start) = self.token;
        if let Some(words) = segmenter
            .expansions
            .words(text, Span::new(token_start, before.end))
        {
            self.words = first_word;
            words.for_each(|word| self.push(word, spans));
        }
        self.token = (self.words, after.start);
        if is_running && self.words > spans.len() {
            // The token does not fit, so the next sentence starts with it, unless this one did.
            self.is_over = true;
            if let Some(last) = spans.get(first_word.wrapping_sub(1)) {
                (self.words, self.ending.was_cut) = (first_word, true);
                self.end(last.end as usize);
            }
        } else if boundary == Boundary::Sentence {
            self.end(before.end);
        }
        Ok(())
    }

    fn push(&mut self, span: Span, spans: &mut [Span]) {
        if let Some(place) = spans.get_mut(self.words) {
            *place = span;
        }
        self.words += 1;
    }

    fn end(&mut self, offset: usize) {
        self.is_over = true;
        self.ending = Ending {
            offset,
            saw_end: self.atoms.saw_end,
            ..self.ending
        };
    }
}
