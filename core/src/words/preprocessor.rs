//! What comes before a parser: finding the words, and tagging them.

use super::node::Node;
use super::segmenter::Segmenter;
use super::sentence::{Milestone, Sentence};
use super::tagger::Tagger;
use super::window::{Known, REACH, WINDOW};
use crate::format::{
    self, Blob, Column, Error, Lexicon, Names, Orthography, Precision, Result, Section, require,
};
use crate::network::{Arithmetic, Needs, Scratch};
use crate::text::character::MAX_WORD_BYTES;
use crate::text::source::Source;
use crate::text::spelling::{Ignore, has_lower_case};

/// An imported model may have neither part, and a joint model has no tagger.
#[derive(Clone)]
pub(crate) struct Preprocessor<'a> {
    pub segmenter: Option<Segmenter<'a>>,
    pub tagger: Option<Tagger<'a>>,
}

/// How far a [`Preprocessor`] has come.
#[derive(Clone, Copy, Default)]
pub(crate) struct Progress {
    next: Stage,
    /// Whether some word shows that the sentence is not written all in capitals.
    has_lower_case: bool,
    known: Known,
}

/// A piece of work. The numbers are those of words, from 0.
#[derive(Clone, Copy, Default)]
enum Stage {
    #[default]
    Segment,
    Check(usize),
    /// The window's leading edge, which starts [`REACH`] places before the first word.
    Tag(usize),
    LookAhead(usize),
    Done,
}

fn checked<'a>(stored: &Orthography<'a>) -> Option<Orthography<'a>> {
    require(stored.roles.len() == stored.atoms.len())?;
    require(stored.variants.is_sorted_by(|a, b| a.written < b.written))?;
    Some(*stored)
}

#[inline(always)]
fn checked_form<'s>(source: &Source<'s>, index: usize) -> Result<&'s str> {
    let form = source.form(index);
    if form.len() > MAX_WORD_BYTES {
        return Err(Error::WordTooLong {
            word: index + 1,
            limit: MAX_WORD_BYTES,
        });
    }
    Ok(form)
}

impl<'a> Preprocessor<'a> {
    #[inline(always)]
    pub fn load(blob: &Blob<'a>, precision: Precision, vocabulary: Lexicon<'a>) -> Result<Self> {
        let orthography = blob.load(checked)?.unwrap_or_default();
        let variants = orthography.variants;
        let window = blob.read()?;
        Ok(Self {
            segmenter: blob
                .load(|stored| Segmenter::new(stored, precision, vocabulary, &orthography))?,
            tagger: blob.load(|stored| {
                Tagger::new(stored, window.as_ref(), precision, vocabulary, variants)
            })?,
        })
    }

    pub fn declare(&self, needs: &mut Needs) {
        if let Some(segmenter) = &self.segmenter {
            segmenter.declare(needs);
        }
        if let Some(tagger) = &self.tagger {
            tagger.declare(needs);
        }
    }

    pub fn tags(&self) -> &Names<'a> {
        self.tagger
            .as_ref()
            .map_or(&Names::EMPTY, |tagger| &tagger.tags)
    }

    /// The words of listed multiword tokens.
    pub fn pieces(&self) -> &Names<'a> {
        self.segmenter
            .as_ref()
            .map_or(&Names::EMPTY, |segmenter| &segmenter.expansions.pieces)
    }

    /// The width of a word's vector.
    pub fn vector(&self) -> usize {
        self.tagger.as_ref().map_or(0, |tagger| tagger.vector)
    }

    /// Deals with one boundary or one word. A sentence of no words needs no parser, and so is
    /// [`Milestone::Parsed`] at once; any other comes as far as [`Milestone::Tagged`].
    #[inline(always)]
    pub fn step<A: Arithmetic>(
        &self,
        progress: &mut Progress,
        sentence: &mut Sentence,
        scratch: &mut Scratch<A>,
    ) -> Result<Milestone> {
        let malformed = format::Tagger::MALFORMED;
        progress.next = match progress.next {
            Stage::Segment => {
                let Sentence {
                    scan, input, spans, ..
                } = sentence;
                if !scan.advance(self.segmenter.as_ref(), *input, spans, scratch)? {
                    return Ok(Milestone::Started);
                }
                if sentence.words() == 0 {
                    return Ok(Milestone::Parsed);
                }
                if let Some(root) = sentence.nodes.first_mut() {
                    *root = Node::UNATTACHED;
                }
                Stage::Check(0)
            }
            Stage::Check(index) => self.check(index, &mut progress.has_lower_case, sentence)?,
            Stage::Tag(edge) => self.tag(edge, progress, sentence, scratch)?,
            Stage::LookAhead(index) => self
                .look_ahead(index, sentence.words(), scratch)
                .ok_or(malformed)?,
            Stage::Done => Stage::Done,
        };
        Ok(match progress.next {
            Stage::Done => Milestone::Tagged,
            _ => Milestone::Segmented,
        })
    }

    /// Checks a word, and notes what the tagger must know before it starts. Once that is known, the
    /// tagger checks the other words as it reads them.
    #[inline(always)]
    fn check(
        &self,
        index: usize,
        any_lower_case: &mut bool,
        sentence: &mut Sentence,
    ) -> Result<Stage> {
        let word = index + 1;
        if let Some(node) = sentence.nodes.get_mut(word) {
            *node = Node::UNATTACHED;
        }
        let form = checked_form(&sentence.source(), index)?;
        let is_last = word >= sentence.words();
        if self.tagger.is_none() {
            return Ok(if is_last {
                Stage::Done
            } else {
                Stage::Check(word)
            });
        }
        *any_lower_case = has_lower_case(form);
        Ok(if is_last || *any_lower_case {
            Stage::Tag(0)
        } else {
            Stage::Check(word)
        })
    }

    /// Moves the window on by one word, and tags the word that is then in its middle.
    #[inline(always)]
    fn tag<A: Arithmetic>(
        &self,
        edge: usize,
        Progress {
            has_lower_case,
            known,
            ..
        }: &mut Progress,
        sentence: &mut Sentence,
        scratch: &mut Scratch<A>,
    ) -> Result<Stage> {
        let malformed = format::Tagger::MALFORMED;
        let tagger = self.tagger.as_ref().ok_or(malformed)?;
        let words = sentence.words();
        let source = sentence.source();
        let mut entering = None;
        if let Some(index) = edge.checked_sub(REACH).filter(|&index| index < words) {
            entering = Some((
                checked_form(&source, index)?,
                Ignore::at(index, *has_lower_case),
            ));
        }
        tagger.slide(scratch).ok_or(malformed)?;
        *known = [known[1], known[2], known[3], known[4], known[4]];
        // Sliding leaves the last embedding in place, so padding that follows padding is there already.
        if entering.is_some() || edge == 0 || edge == REACH + words {
            known[WINDOW - 1] = tagger.enter(entering, scratch).ok_or(malformed)?;
        }
        let Some(index) = edge.checked_sub(2 * REACH) else {
            return Ok(Stage::Tag(edge + 1));
        };

        let guess = tagger.tag(index, known, scratch).ok_or(malformed)?;
        let tag = tagger.number_of(source.column(index, Column::Upos), guess);
        *sentence.nodes.get_mut(index + 1).ok_or(malformed)? = Node {
            tag,
            ..Node::UNATTACHED
        };
        Ok(match tagger.lstm {
            _ if index + 1 < words => Stage::Tag(edge + 1),
            Some(_) => Stage::LookAhead(index),
            None => Stage::Done,
        })
    }

    #[inline(always)]
    fn look_ahead<A: Arithmetic>(
        &self,
        index: usize,
        words: usize,
        scratch: &mut Scratch<A>,
    ) -> Option<Stage> {
        self.tagger
            .as_ref()?
            .look_ahead(index, index + 1 == words, scratch)?;
        Some(index.checked_sub(1).map_or(Stage::Done, Stage::LookAhead))
    }
}
