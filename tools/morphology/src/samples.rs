//! The words of a treebank, as the model parses them.

use anyhow::Result;
use arclet::{Model, Sentence, Word};

/// A file may be several treebanks in one, so so many sentences at a time are asked for a column.
const STRETCH: usize = 200;
/// A stretch in which fewer than one in so many words have a column lacks it: those are strays.
const WORDS_A_STRAY: usize = 50;

/// The sentences from the parts of the treebanks that have a column.
pub(crate) fn having<'s>(
    treebanks: &[&'s [Sentence]],
    is_given: fn(&Word) -> bool,
) -> Vec<&'s Sentence> {
    let has_column = |stretch: &&[Sentence]| {
        let words = || stretch.iter().flat_map(Sentence::words);
        WORDS_A_STRAY * words().filter(|word| is_given(word)).count() > words().count()
    };
    let stretches = treebanks.iter().flat_map(|file| file.chunks(STRETCH));
    stretches.filter(has_column).flatten().collect()
}

/// The share of these sentences' words to which a model gives a wrong head or relation.
pub(crate) fn share_misattached(model: &Model, sentences: &[Sentence]) -> Result<f32> {
    let mut words = 0;
    let mut misattached = 0;
    Samples::new(model, sentences.iter().collect()).each_word(|gold, word| {
        words += 1;
        misattached +=
            usize::from(Some(word.head()) != gold.head() || word.deprel() != gold.deprel());
    })?;
    Ok(misattached as f32 / words.max(1) as f32)
}

/// Sentences, and the model that is to parse them.
pub(crate) struct Samples<'s> {
    pub model: &'s Model,
    sentences: Vec<&'s Sentence>,
}

impl<'s> Samples<'s> {
    pub fn new(model: &'s Model, sentences: Vec<&'s Sentence>) -> Self {
        Self { model, sentences }
    }

    /// As the treebank has them.
    pub fn words(&self) -> impl Iterator<Item = &'s Word> {
        self.sentences.iter().flat_map(|sentence| sentence.words())
    }

    /// Calls `visit` with each word as the treebank has it, and as the model parses it.
    pub fn each_word(&self, mut visit: impl FnMut(&'s Word, &arclet_core::Word)) -> Result<()> {
        let mut parser = self.model.parser();
        for &sentence in &self.sentences {
            let outcome = parser.with_tree(sentence, |tree| {
                for (gold, word) in sentence.words().iter().zip(tree.words()) {
                    visit(gold, &word);
                }
            });
            match outcome {
                // Training has no limit on a sentence's length, but parsing has.
                Err(arclet::Error::Sentence { .. }) => {}
                outcome => outcome?,
            }
        }
        Ok(())
    }
}
