//! How a model fares with words that it has not met.
//!
//! It tags its own training sentences almost perfectly, so a classifier that learns from those alone
//! trusts every tag. With a small treebank, many words of other text are new, and many of their tags wrong.

use std::collections::{BTreeMap, HashMap};

use anyhow::Result;
use arclet::{Sentence, Word};
use fastrand::Rng;

use crate::samples::Samples;

/// They are worth learning for if more than this share of the development words are new.
const MANY: f32 = 0.1;

pub(crate) struct NewWords<'s> {
    /// How often training has each form, in lower case.
    counts: HashMap<String, usize>,
    /// For each right tag, the numbers of the tags that the model gave to new words that have it.
    guesses: BTreeMap<&'s str, Vec<usize>>,
}

impl<'s> NewWords<'s> {
    /// `None` unless `dev` has many.
    pub fn of(samples: &Samples<'s>, dev: &'s [Sentence]) -> Result<Option<Self>> {
        let mut counts = HashMap::new();
        for word in samples.words() {
            *counts.entry(word.form().to_lowercase()).or_default() += 1;
        }
        let mut guesses = BTreeMap::<_, Vec<_>>::new();
        let dev = Samples::new(samples.model, dev.iter().collect());
        dev.each_word(|gold, parsed| {
            if !counts.contains_key(&gold.form().to_lowercase()) {
                guesses
                    .entry(gold.upos())
                    .or_default()
                    .push(parsed.context().tag());
            }
        })?;
        let new: usize = guesses.values().map(Vec::len).sum();
        let are_many = new as f32 > MANY * dev.words().count() as f32;
        Ok(are_many.then_some(Self { counts, guesses }))
    }

    /// A tag that the model might give a training word if it were new. Only those that occur once are
    /// like new words.
    pub fn guess_for(&self, word: &Word, random: &mut Rng) -> Option<usize> {
        let is_rare = self.counts.get(&word.form().to_lowercase()) == Some(&1);
        let guesses = self.guesses.get(word.upos()).filter(|_| is_rare)?;
        random.choice(guesses).copied()
    }
}
