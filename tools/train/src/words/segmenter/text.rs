//! A treebank as running text, with the places of its words.

use std::collections::BTreeMap;
use std::ops::Range;

use arclet::{Sentence, Token};
use arclet_core::internal::character::folded_hash;
use arclet_core::internal::segmenter::{Atom, Atoms, Boundary, Context, Gap, Pairs, Variant};
use fastrand::Rng;

/// A remixed paragraph draws on so many others on each side. Near ones are mostly written in its style.
const NEIGHBOURS: usize = 4;

/// Sentences with no blank line between them.
#[derive(Default)]
pub(super) struct Paragraph {
    pub text: String,
    pub sentences: Vec<Range<usize>>,
    /// What starts at each offset where a word does.
    boundaries: BTreeMap<usize, Boundary>,
}

/// Changes the case of a paragraph.
pub(super) type Casing = fn(&str) -> String;

impl Paragraph {
    /// The words of `listed` tokens get no boundaries: the list splits those.
    pub fn of<'s>(
        sentences: impl IntoIterator<Item = &'s Sentence>,
        casing: Casing,
        listed: &[(u32, Vec<String>)],
    ) -> Self {
        let mut paragraph = Self::default();
        for sentence in sentences {
            let start = paragraph.text.len();
            let mut end = start;
            for (token, space_after) in sentence.tokens().zip(spacing(sentence)) {
                let at = paragraph.text.len();
                let boundary = if at == start {
                    Boundary::Sentence
                } else {
                    Boundary::Token
                };
                paragraph.boundaries.insert(at, boundary);
                let hash = folded_hash(token.form);
                let is_listed = listed
                    .binary_search_by_key(&hash, |&(hash, _)| hash)
                    .is_ok();
                paragraph.spell(&token, casing, is_listed);
                end = paragraph.text.len();
                if space_after {
                    paragraph.text.push(' ');
                }
            }
            paragraph.sentences.push(start..end);
        }
        paragraph
    }

    pub fn boundary_at(&self, offset: usize) -> Boundary {
        self.boundaries
            .get(&offset)
            .copied()
            .unwrap_or(Boundary::None)
    }

    /// Goes from boundary to boundary as the core would if it made no mistake. `visit` gets the
    /// text from the sentence's start, the context and the right boundary. `disguise` may change
    /// each atom as it is read.
    pub fn walk(
        &self,
        splits: Pairs,
        variants: &[Variant],
        mut disguise: impl FnMut(Atom) -> Atom,
        mut visit: impl FnMut(&str, &Context, Boundary),
    ) {
        for sentence in &self.sentences {
            let text = &self.text[sentence.start..];
            let mut atoms = Atoms::new(text);
            let mut next_atom =
                || disguise(atoms.next(text, splits, true).read_with(variants, text));
            let mut context = Context::start(text, &mut next_atom);
            while context.after().gap != Gap::End && context.before().end <= sentence.len() {
                let gold = self.boundary_at(sentence.start + context.after().start);
                visit(text, &context, gold);
                context.advance(text, variants, gold, next_atom());
            }
        }
    }

    /// Appends a token, with a boundary before each of its words if they spell it.
    fn spell(&mut self, token: &Token, casing: Casing, is_listed: bool) {
        let words: Vec<_> = token.words.iter().map(|word| word.form()).collect();
        if is_listed || words.concat() != token.form {
            self.text += &casing(token.form);
            return;
        }
        for word in words {
            self.boundaries
                .entry(self.text.len())
                .or_insert(Boundary::Word);
            self.text += &casing(word);
        }
    }
}

/// The treebank's paragraphs. If it marks none, one ends at each sentence that has no closing
/// punctuation: such sentences come one at a time, and nothing in them says where they end.
pub(super) fn paragraphs(sentences: &[Sentence]) -> Vec<&[Sentence]> {
    let has_marks = sentences.iter().skip(1).any(Sentence::starts_paragraph);
    let stay_together = |before: &Sentence, after: &Sentence| {
        if has_marks {
            return !after.starts_paragraph();
        }
        let last = before.words().last();
        last.is_some_and(|word| is_punctuation(word.form()))
    };
    sentences.chunk_by(stay_together).collect()
}

/// A paragraph whose sentences, after the first, come from those around it, so that the same ends meet
/// new starts. Only a last sentence takes a last one's place: many of those have no closing punctuation.
pub(super) fn remixed<'s>(
    paragraphs: &[&'s [Sentence]],
    number: usize,
    random: &mut Rng,
) -> Vec<&'s Sentence> {
    let near = number.saturating_sub(NEIGHBOURS)..paragraphs.len().min(number + NEIGHBOURS + 1);
    let mut sentences = Vec::from_iter(paragraphs[number]);
    let count = sentences.len();
    for (place, sentence) in sentences.iter_mut().enumerate().skip(1) {
        if let [_, inner @ .., last] = paragraphs[random.usize(near.clone())] {
            let is_last = place + 1 == count;
            *sentence = if is_last {
                last
            } else {
                random.choice(inner).unwrap_or(sentence)
            };
        }
    }
    sentences
}

/// Whether there is punctuation, and nothing to say that it ever touches a word.
pub(crate) fn lacks_spacing(sentences: &[Sentence]) -> bool {
    let tokens = || sentences.iter().flat_map(Sentence::tokens);
    tokens().any(|token| is_punctuation(token.form))
        && tokens().all(|token| token.space_after)
        && sentences
            .iter()
            .all(|sentence| sentence.comment("text").is_none())
}

fn is_punctuation(form: &str) -> bool {
    !form.chars().any(char::is_alphanumeric)
}

/// Whether white space follows each token. The `# text` line decides, if it spells the tokens out.
fn spacing(sentence: &Sentence) -> Vec<bool> {
    spacing_in_text(sentence)
        .unwrap_or_else(|| sentence.tokens().map(|token| token.space_after).collect())
}

fn spacing_in_text(sentence: &Sentence) -> Option<Vec<bool>> {
    let mut rest = sentence.comment("text")?;
    let mut spacing = Vec::new();
    for token in sentence.tokens() {
        rest = rest.trim_start().strip_prefix(token.form)?;
        let next = rest.chars().next();
        spacing.push(next.map_or(token.space_after, char::is_whitespace));
    }
    Some(spacing)
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn a_remixed_paragraph_keeps_its_start_and_ends_as_some_paragraph_does() {
        let sentences =
            ["a", "b", "c", "X", "Y", "Z", "alone"].map(|word| Sentence::from_words([word]));
        let paragraphs = Vec::from_iter(sentences.chunks(3));
        let mut random = Rng::with_seed(1);
        let mut spell = || -> String {
            let remixed = remixed(&paragraphs, 0, &mut random);
            remixed.iter().map(|it| it.words()[0].form()).collect()
        };
        let found = BTreeSet::from_iter((0..100).map(|_| spell()));
        assert_eq!(Vec::from_iter(found), ["aYZ", "aYc", "abZ", "abc"]);
    }
}
