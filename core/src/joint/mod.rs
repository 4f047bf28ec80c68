//! The joint model of Liu, Liu, Zhang, Xu and Chen, which finds words, tags and arcs together, a
//! character at a time, with a Stack-Tree LSTM.

pub(crate) mod characters;
mod moves;
pub(crate) mod network;

use self::characters::{Character, MAX_CHARACTERS};
use self::moves::{Cursor, Sentence};
pub(crate) use self::network::Joint;
use crate::character::MAX_WORD_BYTES;
use crate::error::INCONSISTENT;
use crate::heap::Heap;
use crate::input::{Column, Source, Span};
use crate::node::Node;
use crate::precision::Arithmetic;
use crate::segmenter::atom::Atoms;
use crate::segmenter::scan::Scan;
use crate::workspace::Scratch;
use crate::{Error, Input, Model, Result};

/// Running text is cut after so many bytes, which keeps a sentence below [`MAX_CHARACTERS`].
const MAX_SENTENCE_BYTES: usize = MAX_CHARACTERS / 2;

/// How far a parse has come.
#[derive(Clone, Copy, Default)]
pub(crate) struct Progress {
    phase: Phase,
    /// How many characters there are.
    length: usize,
}

/// The next piece of work.
#[derive(Clone, Copy, Default)]
enum Phase {
    /// Finds the sentence's end, or its given words.
    #[default]
    Scan,
    Read,
    /// One of the BiLSTM's steps.
    Encode(usize),
    Move(Cursor),
    Done,
}

/// A parse's input and memory.
pub(crate) struct Work<'w, 'h> {
    pub model: &'w Model<'w>,
    pub joint: &'w Joint<'w>,
    pub input: Input<'w>,
    pub scan: &'w mut Scan,
    pub spans: &'w mut [Span],
    pub nodes: &'w mut [Node],
    pub heap: &'w mut Heap<'h>,
}

impl Progress {
    /// Whether the words are known.
    pub fn has_words(&self, input: Input) -> bool {
        match self.phase {
            Phase::Scan => false,
            Phase::Done => true,
            _ => input.raw().is_none(),
        }
    }

    /// Does one piece of work, and returns whether the tree is complete.
    #[inline(never)]
    pub fn advance<A: Arithmetic>(
        &mut self,
        work: &mut Work,
        scratch: &mut Scratch<A>,
    ) -> Result<bool> {
        self.phase = match self.phase {
            Phase::Scan if work.scan(scratch)? => Phase::Read,
            Phase::Read => {
                self.length = work.read::<A>()?;
                if self.length == 0 {
                    Phase::Done
                } else {
                    Phase::Encode(0)
                }
            }
            Phase::Encode(step) => self.encode(step, work, scratch).ok_or(INCONSISTENT)?,
            Phase::Move(mut cursor) => {
                let given = Source::new(work.input, &[], work.model.pieces())
                    .column(cursor.words, Column::Upos);
                let tag = given.and_then(|given| work.joint.tags.position(given));
                let mut sentence = Sentence::new(work.joint, work.heap.bytes(), self.length)
                    .ok_or(INCONSISTENT)?;
                match sentence
                    .advance(work.joint, &mut cursor, tag, work.nodes, scratch)
                    .ok_or(INCONSISTENT)?
                {
                    true => self.finish::<A>(cursor.words, work)?,
                    false => Phase::Move(cursor),
                }
            }
            phase => phase,
        };
        Ok(matches!(self.phase, Phase::Done))
    }

    fn encode<A: Arithmetic>(
        &self,
        step: usize,
        work: &mut Work,
        scratch: &mut Scratch<A>,
    ) -> Option<Phase> {
        let (joint, mut sentence) = (
            work.joint,
            Sentence::<A>::new(work.joint, work.heap.bytes(), self.length)?,
        );
        let input = |index, scratch: &mut Scratch<A>| {
            joint.embed_grams(sentence.characters.get(index..)?, scratch)
        };
        joint
            .grams
            .step((step, self.length), input, sentence.vectors, scratch)?;
        if step + 1 < 2 * self.length {
            Some(Phase::Encode(step + 1))
        } else {
            sentence.start(joint, work.nodes).map(Phase::Move)
        }
    }

    /// Gives the words of raw text their spans. Running text that has too many is parsed again, as
    /// far as those that fit.
    fn finish<A: Arithmetic>(&mut self, words: usize, work: &mut Work) -> Result<Phase> {
        let limit = work.spans.len();
        if words > limit && !matches!(work.input, Input::Text(_)) {
            return Err(Error::TooManyWords { words, limit });
        }
        if work.input.raw().is_some() {
            let characters = Sentence::<A>::new(work.joint, work.heap.bytes(), self.length)
                .ok_or(INCONSISTENT)?
                .characters;
            self.length = 0;
            for span in work.spans.iter_mut() {
                let Some([first, rest @ ..]) = characters.get(self.length..) else {
                    break;
                };
                let word = rest
                    .iter()
                    .take_while(|next| next.boundary == Character::JOIN);
                *span = Span::new(first.start as usize, first.end as usize);
                self.length += 1;
                word.for_each(|next| (span.end, self.length) = (next.end, self.length + 1));
            }
        }
        if let Some(last) = work.spans.last().filter(|_| words > limit) {
            (work.scan.ending.offset, work.scan.ending.was_cut) = (last.end as usize, true);
            return Ok(Phase::Encode(0));
        }
        work.scan.words = words;
        Ok(Phase::Done)
    }
}

impl Work<'_, '_> {
    fn scan<A: Arithmetic>(&mut self, scratch: &mut Scratch<A>) -> Result<bool> {
        let segmenter = self.model.segmenter.as_ref();
        match self.input {
            Input::Text(text) | Input::Line(text) if u32::try_from(text.len()).is_err() => {
                Err(Error::TextTooLong)
            }
            Input::Text(text) => self.scan.skim(
                segmenter.ok_or(Error::NeedsWords)?,
                text,
                MAX_SENTENCE_BYTES,
                scratch,
            ),
            Input::Line(text) => {
                self.scan.ending.offset = text.len();
                Ok(true)
            }
            _ => self
                .scan
                .advance(segmenter, self.input, self.spans, scratch),
        }
    }

    /// Puts the sentence's characters in the heap, and returns how many they are.
    fn read<A: Arithmetic>(&mut self) -> Result<usize> {
        let (source, raw) = (
            Source::new(self.input, self.spans, self.model.pieces()),
            self.input.raw(),
        );
        let words = if raw.is_some() { 0 } else { self.scan.words };
        if let Some(index) = (0..words).find(|&index| source.form(index).len() > MAX_WORD_BYTES) {
            return Err(Error::WordTooLong {
                word: index + 1,
                limit: MAX_WORD_BYTES,
            });
        }
        let text = raw
            .and_then(|text| text.get(..self.scan.ending.offset))
            .unwrap_or_default();
        let characters = || {
            let mut atoms = Atoms::new(text);
            core::iter::from_fn(move || Character::next(&mut atoms, text))
                .chain((0..words).flat_map(|index| Character::of_word(source.form(index))))
        };
        let length = characters().take(MAX_CHARACTERS + 1).count();
        if length > MAX_CHARACTERS {
            return Err(Error::TooManyCharacters {
                limit: MAX_CHARACTERS,
            });
        }
        self.heap
            .reserve(self.joint.heap_bytes(A::PRECISION, length))?;
        let sentence =
            Sentence::<A>::new(self.joint, self.heap.bytes(), length).ok_or(INCONSISTENT)?;
        sentence
            .characters
            .iter_mut()
            .zip(characters())
            .for_each(|(place, character)| *place = character);
        self.scan.words = words;
        Ok(length)
    }
}
