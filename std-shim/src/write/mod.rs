//! From sentences to text, for programs and for people.

mod conllu;
mod json;
mod matches;
mod svg;
mod tree;

use std::io::{self, Write};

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
    /// One JSON object a line, for each of the [matches](Sentence::matches).
    Matches,
}

impl Output {
    /// Writes the sentences, in one call to `to`.
    pub fn write(self, sentences: &[Sentence], mut to: impl Write) -> io::Result<()> {
        to.write_all(self.render(sentences).as_bytes())
    }

    /// The sentences as a string.
    pub fn render(self, sentences: &[Sentence]) -> String {
        let words: usize = sentences.iter().map(|sentence| sentence.words.len()).sum();
        let mut text = String::with_capacity(64 * words);
        let write = match self {
            Self::Conllu => conllu::write,
            Self::Json => json::write,
            Self::Matches => matches::write,
            Self::Tree => tree::write,
            Self::Svg => return svg::picture(sentences),
        };
        sentences
            .iter()
            .for_each(|sentence| write(sentence, &mut text));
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

fn arcs(sentence: &Sentence) -> Vec<Arc> {
    let count = sentence.words.len();
    let arc = |(dependent, word): (usize, &crate::Word)| {
        let head = word
            .head?
            .checked_sub(1)
            .filter(|&head| head < count && head != dependent)?;
        Some(Arc {
            head,
            dependent,
            level: 0,
        })
    };
    let mut arcs: Vec<_> = sentence.words.iter().enumerate().filter_map(arc).collect();
    arcs.sort_by_key(|arc| arc.head.abs_diff(arc.dependent));
    let mut above_gap = vec![0; count];
    for arc in &mut arcs {
        let gaps = &mut above_gap[arc.head.min(arc.dependent)..arc.head.max(arc.dependent)];
        arc.level = 1 + gaps.iter().max().unwrap_or(&0);
        gaps.fill(arc.level);
    }
    arcs
}

/// Text that is safe to show: a control character would act on a terminal, and XML forbids it.
fn visible(text: &str) -> String {
    let is_hidden =
        |character: char| character.is_control() || matches!(character, '\u{fffe}' | '\u{ffff}');
    text.chars()
        .map(|character| {
            if is_hidden(character) {
                '\u{fffd}'
            } else {
                character
            }
        })
        .collect()
}
