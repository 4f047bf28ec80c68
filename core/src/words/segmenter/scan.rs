//! Finds the words of one sentence, a boundary at a time.

use super::atom::{Atom, Atoms, Gap};
use super::boundary::Boundary;
use super::classifier::Segmenter;
use super::context::{Context, MARKS_REACH};
use super::expansion;
use crate::format::{self, Error, Pairs, Result, Section};
use crate::network::{Arithmetic, Scratch};
use crate::text::character::MAX_WORD_BYTES;
use crate::text::input::Input;
use crate::text::source::Span;

/// How a sentence ended.
#[derive(Clone, Copy, Default)]
pub(crate) struct Ending {
    pub offset: usize,
    /// Whether it ended for want of room, and not at a boundary.
    pub was_cut: bool,
    /// Whether more text after the input could have changed the sentence.
    pub saw_end: bool,
}

/// Where the token that is being read starts.
#[derive(Clone, Copy, Default)]
struct TokenStart {
    /// The number of its first word, from 0.
    word: usize,
    offset: usize,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Scan {
    /// How many words have been found. Those beyond the workspace are counted for the error.
    pub words: usize,
    pub ending: Ending,
    atoms: Atoms,
    context: Option<Context>,
    token: TokenStart,
    is_over: bool,
}

/// Spans count bytes in 32 bits.
pub(crate) fn check_length(text: &str) -> Result<()> {
    u32::try_from(text.len())
        .map(drop)
        .or(Err(Error::TextTooLong))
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
            Input::Words(words) => {
                self.words = words.count();
                self.is_over = true;
            }
            Input::Spaced(text) => {
                check_length(text)?;
                self.split_at_space(text, spans);
            }
            Input::Text(text) | Input::Line(text) => {
                check_length(text)?;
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
        // The words are not kept, so there need only be room for those of one token.
        let mut spans = [Span::new(0, 0); 1 << format::PIECE_BITS];
        self.words = 0;
        self.token.word = 0;
        self.segment(segmenter, text, true, &mut spans, scratch)?;
        if !self.is_over && self.words > 0 && self.token.offset > limit {
            self.ending.was_cut = true;
            self.end(self.token.offset);
        }
        Ok(self.is_over)
    }

    fn split_at_space(&mut self, text: &str, spans: &mut [Span]) {
        if self.words == 0 {
            self.atoms = Atoms::new(text);
        }
        let atom = self.atoms.next(text, Pairs::NONE, false);
        if atom.gap == Gap::End {
            self.is_over = true;
            self.ending.offset = text.len();
        } else {
            self.push(Span::new(atom.start, atom.end), spans);
        }
    }

    /// In running text the sentence's end is to be found too.
    fn segment<A: Arithmetic>(
        &mut self,
        segmenter: &Segmenter,
        text: &str,
        is_running: bool,
        spans: &mut [Span],
        scratch: &mut Scratch<A>,
    ) -> Result<()> {
        let Some(context) = &mut self.context else {
            self.start(segmenter, text, is_running);
            return Ok(());
        };
        let word_start = context.word_start;
        let before = *context.before();
        let after = *context.after();
        if before.end - before.start > MAX_WORD_BYTES {
            return Err(Error::WordTooLong {
                word: self.words + 1,
                limit: MAX_WORD_BYTES,
            });
        }

        let boundary = if after.gap == Gap::End {
            Boundary::Sentence
        } else if after.end - self.token.offset > MAX_WORD_BYTES {
            Boundary::Token
        } else {
            segmenter
                .classify(text, context, is_running, scratch)
                .ok_or(format::Segmenter::MALFORMED)?
        };
        self.atoms.saw_end |= marks_reach_the_end(text, &after);
        if boundary != Boundary::Sentence {
            let next = segmenter.next_atom(&mut self.atoms, text, is_running);
            context.advance(text, segmenter.orthography.variants, boundary, next);
        }
        if boundary == Boundary::None {
            return Ok(());
        }

        let joined = u16::from(self.words > self.token.word);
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

        let token = self.token;
        let whole_token = Span::new(token.offset, before.end);
        if let Some(words) = expansion::words(&segmenter.expansions, text, whole_token) {
            self.words = token.word;
            for word in words {
                self.push(word, spans);
            }
        }
        self.token = TokenStart {
            word: self.words,
            offset: after.start,
        };
        if is_running && self.words > spans.len() {
            self.cut_before(token.word, spans);
        } else if boundary == Boundary::Sentence {
            self.end(before.end);
        }
        Ok(())
    }

    /// Reads the sentence's first atoms.
    fn start(&mut self, segmenter: &Segmenter, text: &str, is_running: bool) {
        self.atoms = Atoms::new(text);
        let context = Context::start(text, || {
            segmenter.next_atom(&mut self.atoms, text, is_running)
        });
        self.context = Some(context);
        self.token = TokenStart {
            word: 0,
            offset: context.word_start,
        };
        if context.before().gap == Gap::End {
            self.end(text.len());
        }
    }

    /// Leaves a token that does not fit to the next sentence. If this sentence starts with it, the
    /// count of words stays too high, which is an error.
    fn cut_before(&mut self, first_word: usize, spans: &[Span]) {
        self.is_over = true;
        if let Some(last) = spans.get(first_word.wrapping_sub(1)) {
            self.words = first_word;
            self.ending.was_cut = true;
            self.end(last.end as usize);
        }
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

/// The search for marks goes further than the atoms, as far as white space.
fn marks_reach_the_end(text: &str, after: &Atom) -> bool {
    let rest = text.as_bytes().get(after.end..).unwrap_or_default();
    rest.len() < MARKS_REACH && after.gap == Gap::Tight && rest.iter().all(|&byte| byte > b' ')
}
