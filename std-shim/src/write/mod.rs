//! From sentences to text, for programs and for people.

mod conllu;
mod json;
mod matches;
mod svg;
mod tree;

use std::io::{self, Write};
use std::ops::Range;

use crate::Sentence;

/// A format to write sentences in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Output {
    /// CoNLL-U.
    Conllu,
    /// One JSON object a line.
    Json,
    /// Arcs drawn with characters, for a terminal.
    Tree,
    /// Arc diagrams. All the sentences of one call make one picture.
    Svg,
    /// One JSON object a line, for each of the [matches](Sentence::matches) and the
    /// [actions](Sentence::actions).
    Matches,
}

/// A little more than CoNLL-U takes, with its comments.
const USUAL_BYTES_A_WORD: usize = 96;

impl Output {
    /// Writes the sentences, in one call to `to`.
    pub fn write(self, sentences: &[Sentence], mut to: impl Write) -> io::Result<()> {
        to.write_all(self.render(sentences).as_bytes())
    }

    /// The sentences as a string.
    pub fn render(self, sentences: &[Sentence]) -> String {
        let words: usize = sentences.iter().map(|sentence| sentence.words.len()).sum();
        let mut text = String::with_capacity(USUAL_BYTES_A_WORD * words);
        let write = match self {
            Self::Conllu => conllu::write,
            Self::Json => json::write,
            Self::Matches => matches::write,
            Self::Tree => tree::write,
            Self::Svg => return svg::picture(sentences),
        };
        for sentence in sentences {
            write(sentence, &mut text);
        }
        text
    }
}

/// An arc between two words, by their indices.
struct Arc {
    head: usize,
    dependent: usize,
    /// How far out to draw it, from 1: beyond every shorter arc that it spans or crosses.
    level: usize,
}

impl Arc {
    /// The gaps between words that it passes over. Gap `i` follows the word at index `i`.
    fn gaps(&self) -> Range<usize> {
        self.head.min(self.dependent)..self.head.max(self.dependent)
    }
}

/// The arcs that can be drawn, the shortest first.
fn arcs(sentence: &Sentence) -> Vec<Arc> {
    let mut arcs = Vec::new();
    for word in &sentence.words {
        if let Some(head) = word.head.and_then(|id| sentence.word(id))
            && head.id != word.id
        {
            arcs.push(Arc {
                head: head.id - 1,
                dependent: word.id - 1,
                level: 0,
            });
        }
    }
    arcs.sort_by_key(|arc| arc.gaps().len());

    let mut level_over_gap = vec![0; sentence.words.len()];
    for arc in &mut arcs {
        let levels = &mut level_over_gap[arc.gaps()];
        arc.level = 1 + levels.iter().max().unwrap_or(&0);
        levels.fill(arc.level);
    }
    arcs
}

/// Text that is safe to show: a control character would act on a terminal, and XML forbids it.
pub fn visible(text: &str) -> String {
    let is_hidden =
        |character: char| character.is_control() || matches!(character, '\u{fffe}' | '\u{ffff}');
    text.replace(is_hidden, "\u{fffd}")
}
