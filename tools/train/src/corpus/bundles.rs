//! Bundles of grammatical features, as numbers.
//!
//! A tagger that must also tell cases and tenses apart learns more of each ending from a small
//! treebank, and its vectors show the parser which words agree.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::Corpus;

impl Corpus {
    /// Gives each gold word the number of its bundle, counting from the most frequent. A sentence with
    /// no features gets none.
    pub(crate) fn number_bundles(&mut self) {
        let has_features = |sentence: &arclet::Sentence| {
            sentence.words().iter().any(|word| word.features() != "_")
        };
        let mut counts = BTreeMap::<&str, usize>::new();
        for sentence in self.written.iter().filter(|it| has_features(it)) {
            for word in sentence.words() {
                *counts.entry(word.features()).or_default() += 1;
            }
        }
        let mut bundles = Vec::from_iter(counts);
        bundles.sort_by_key(|&(_, count)| Reverse(count));
        let numbers: BTreeMap<_, _> = bundles.iter().map(|it| it.0).zip(0..u16::MAX).collect();
        for (example, sentence) in self.gold.iter_mut().zip(&self.written) {
            if has_features(sentence) {
                let words = sentence.words().iter();
                let number = |word: &arclet::Word| numbers.get(word.features()).copied();
                example.bundles = words.map(|it| number(it).unwrap_or(u16::MAX)).collect();
            }
        }
    }

    /// How many bundles there are.
    pub(crate) fn bundle_count(&self) -> usize {
        let numbers = self.gold.iter().flat_map(|example| &example.bundles);
        numbers.max().map_or(0, |&last| usize::from(last) + 1)
    }
}
