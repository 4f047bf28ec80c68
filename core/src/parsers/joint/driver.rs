//! The stages of a joint parse: the sentence's end, its characters, their vectors, and the moves.

use super::characters::{Character, MAX_CHARACTERS};
use super::moves::{Configuration, Cursor};
use super::network::Parser;
use crate::format::memory::Budget;
use crate::format::{self, Column, Error, Names, Pairs, Precision, Result, Section};
use crate::network::{Arithmetic, Needs, Scratch};
use crate::parsers::driver::{Driver, Parts, SearchOptions, Work, until};
use crate::text::character::MAX_WORD_BYTES;
use crate::text::input::Input;
use crate::text::source::Span;
use crate::words::segmenter::atom::{Atoms, Gap};
use crate::words::segmenter::scan::check_length;
use crate::words::{Milestone, Sentence};

/// Running text is cut after so many bytes, which keeps a sentence below [`MAX_CHARACTERS`].
const MAX_SENTENCE_BYTES: usize = MAX_CHARACTERS / 2;

/// How far a parse has come.
#[derive(Default)]
pub(crate) struct Progress {
    next: Stage,
    /// How many characters there are.
    length: usize,
}

/// A piece of work.
#[derive(Clone, Copy, Default)]
enum Stage {
    /// Finds the sentence's end, or its given words.
    #[default]
    Scan,
    Read,
    /// One of the BiLSTM's steps.
    Encode(usize),
    Move(Cursor),
    Done,
}

impl<'a> Driver<'a> for Parser<'a> {
    type Progress = Progress;

    const MALFORMED: Error = format::Joint::MALFORMED;

    #[inline(never)]
    fn load(parts: &Parts<'a>) -> Result<Option<Self>> {
        parts
            .blob
            .load(|stored| Self::new(stored, parts.precision, parts.vocabulary))
    }

    fn labels(&self) -> &Names<'a> {
        &self.labels
    }

    fn tags(&self) -> Option<&Names<'a>> {
        Some(&self.tags)
    }

    fn declare(&self, needs: &mut Needs, _: SearchOptions) -> Budget {
        self.declare_layers(needs);
        Budget::default()
    }

    fn heap_bytes(&self, precision: Precision, characters: usize) -> usize {
        super::moves::heap_bytes(self, precision, characters)
    }

    #[inline(never)]
    fn run<A: Arithmetic>(
        &self,
        progress: &mut Progress,
        work: &mut Work<A>,
        goal: Milestone,
    ) -> Result<Milestone> {
        until(goal, || self.step(progress, work))
    }
}

/// The text, if its words are still to be found.
fn raw_text(input: Input<'_>) -> Option<&str> {
    match input {
        Input::Text(text) | Input::Line(text) => Some(text),
        Input::Spaced(_) | Input::Words(_) => None,
    }
}

impl Parser<'_> {
    fn step<A: Arithmetic>(
        &self,
        progress: &mut Progress,
        work: &mut Work<A>,
    ) -> Result<Milestone> {
        progress.next = match progress.next {
            Stage::Scan if scan(work)? => Stage::Read,
            Stage::Read => {
                progress.length = self.read(work)?;
                if progress.length == 0 {
                    Stage::Done
                } else {
                    Stage::Encode(0)
                }
            }
            Stage::Encode(step) => self
                .encode(step, progress.length, work)
                .ok_or(Self::MALFORMED)?,
            Stage::Move(cursor) => self.make_move(cursor, &mut progress.length, work)?,
            stage => stage,
        };
        Ok(match progress.next {
            Stage::Scan => Milestone::Started,
            Stage::Done => Milestone::Parsed,
            _ if raw_text(work.sentence.input).is_some() => Milestone::Delimited,
            _ => Milestone::Segmented,
        })
    }

    /// Puts the sentence's characters in the heap, and returns how many they are.
    fn read<A: Arithmetic>(&self, work: &mut Work<A>) -> Result<usize> {
        let raw = raw_text(work.sentence.input);
        if raw.is_some() {
            work.sentence.scan.words = 0;
        }
        let source = work.sentence.source();
        let given_words = || (0..work.sentence.words()).map(|index| source.form(index));
        if let Some(index) = given_words().position(|form| form.len() > MAX_WORD_BYTES) {
            return Err(Error::WordTooLong {
                word: index + 1,
                limit: MAX_WORD_BYTES,
            });
        }

        // There is either text or given words, never both.
        let text = raw
            .and_then(|text| text.get(..work.sentence.scan.ending.offset))
            .unwrap_or_default();
        let segmenter = work.preprocessor.segmenter.as_ref();
        check_runs(text, segmenter.map_or(Pairs::ALL, |own| own.splits))?;
        let variants = segmenter.map_or(&[][..], |own| own.orthography.variants);
        let characters = || {
            let mut atoms = Atoms::new(text);
            let of_text = core::iter::from_fn(move || Character::next(&mut atoms, text, variants));
            of_text.chain(given_words().flat_map(|form| Character::of_word(form, variants)))
        };
        let length = characters().take(MAX_CHARACTERS + 1).count();
        if length > MAX_CHARACTERS {
            return Err(Error::TooManyCharacters {
                limit: MAX_CHARACTERS,
            });
        }

        work.heap.reserve(self.heap_bytes(A::PRECISION, length))?;
        let configuration =
            Configuration::<A>::new(self, work.heap.arena(), length).ok_or(Self::MALFORMED)?;
        for (place, character) in configuration.characters.iter_mut().zip(characters()) {
            *place = character;
        }
        Ok(length)
    }

    fn encode<A: Arithmetic>(
        &self,
        step: usize,
        length: usize,
        work: &mut Work<A>,
    ) -> Option<Stage> {
        let mut configuration = Configuration::<A>::new(self, work.heap.arena(), length)?;
        let input = |index, scratch: &mut Scratch<A>| {
            self.embed_grams(configuration.characters.get(index..)?, scratch)
        };
        self.grams.step(
            step,
            length,
            input,
            configuration.vectors,
            &mut work.scratch,
        )?;
        if step + 1 < 2 * length {
            return Some(Stage::Encode(step + 1));
        }
        configuration
            .start(self, work.sentence.nodes)
            .map(Stage::Move)
    }

    fn make_move<A: Arithmetic>(
        &self,
        mut cursor: Cursor,
        length: &mut usize,
        work: &mut Work<A>,
    ) -> Result<Stage> {
        let sentence = &mut work.sentence;
        let given = sentence.source().column(cursor.words, Column::Upos);
        let tag = given.and_then(|given| self.tags.position(given));
        let mut configuration =
            Configuration::new(self, work.heap.arena(), *length).ok_or(Self::MALFORMED)?;
        let is_final = configuration
            .advance(self, &mut cursor, tag, sentence.nodes, &mut work.scratch)
            .ok_or(Self::MALFORMED)?;
        if !is_final {
            return Ok(Stage::Move(cursor));
        }
        if raw_text(sentence.input).is_some() {
            *length = place_words(configuration.characters, sentence.spans);
        }
        finish(cursor.words, sentence)
    }
}

/// Decides one boundary. Returns whether the sentence's end is found, or its given words are.
fn scan<A: Arithmetic>(work: &mut Work<A>) -> Result<bool> {
    let segmenter = work.preprocessor.segmenter.as_ref();
    let Sentence {
        input, scan, spans, ..
    } = &mut work.sentence;
    match *input {
        Input::Text(text) => {
            check_length(text)?;
            let segmenter = segmenter.ok_or(Error::NeedsWords)?;
            scan.skim(segmenter, text, MAX_SENTENCE_BYTES, &mut work.scratch)
        }
        Input::Line(text) => {
            check_length(text)?;
            scan.ending.offset = text.len();
            Ok(true)
        }
        words => scan.advance(segmenter, words, spans, &mut work.scratch),
    }
}

/// Refuses a run of characters that the model's treebank never parts, if it is too long for a word.
/// The words are not known yet, so the error counts such runs.
fn check_runs(text: &str, splits: Pairs) -> Result<()> {
    let mut atoms = Atoms::new(text);
    let runs = core::iter::repeat_with(|| atoms.next(text, splits, false));
    let too_long = runs
        .take(MAX_CHARACTERS)
        .take_while(|run| run.gap != Gap::End)
        .position(|run| run.end - run.start > MAX_WORD_BYTES);
    too_long.map_or(Ok(()), |index| {
        Err(Error::WordTooLong {
            word: index + 1,
            limit: MAX_WORD_BYTES,
        })
    })
}

/// Gives as many words as there is room for their spans. Returns how many characters those have.
fn place_words(characters: &[Character], spans: &mut [Span]) -> usize {
    // `chunk_by` would say this more plainly, but it brings a panic into a Cortex-M0's build.
    let mut words = 0;
    for (index, character) in characters.iter().enumerate() {
        let starts_word = index == 0 || character.boundary != Character::JOIN;
        words += usize::from(starts_word);
        let Some(span) = spans.get_mut(words.wrapping_sub(1)) else {
            return index;
        };
        let start = if starts_word {
            character.start
        } else {
            span.start
        };
        *span = Span::new(start as usize, character.end as usize);
    }
    characters.len()
}

/// Running text that has too many words is parsed again, as far as those that fit.
fn finish(words: usize, sentence: &mut Sentence) -> Result<Stage> {
    let limit = sentence.spans.len();
    if words <= limit {
        sentence.scan.words = words;
        return Ok(Stage::Done);
    }
    let (Input::Text(_), Some(last)) = (sentence.input, sentence.spans.last()) else {
        return Err(Error::TooManyWords { words, limit });
    };
    sentence.scan.ending.offset = last.end as usize;
    sentence.scan.ending.was_cut = true;
    Ok(Stage::Encode(0))
}
