//! Lemmas and features as text. They are the core's, but come sooner than by asking it word by word.

use arclet_core::internal::{BundleTable, Spellings};
use arclet_core::{Feats, Lemma, Tree};
use compact_str::CompactString;

use crate::Model;
use crate::cell::as_column;
use crate::word::Prediction;

/// Every bundle of features that a model can give.
pub(crate) struct Bundles {
    table: BundleTable,
    /// By their numbers in the table.
    texts: Vec<CompactString>,
}

impl Bundles {
    pub fn of(model: &arclet_core::Model) -> Option<Self> {
        let (table, bundles) = model.bundle_table()?;
        let texts = bundles.into_iter().map(text_of_feats).collect();
        Some(Self { table, texts })
    }
}

/// What a parser keeps from one sentence to the next.
#[derive(Clone, Debug, Default)]
pub(crate) struct Analyser {
    spellings: Spellings,
    lemmas: LemmaCache,
}

impl Analyser {
    /// Gives each word's prediction its lemma and its features. The tree is one of `model`, which must
    /// be the same in every call.
    pub fn analyse(&mut self, tree: &Tree, model: &Model, predictions: &mut [Prediction]) {
        for (word, prediction) in tree.words().zip(&mut *predictions) {
            prediction.lemma = self.lemmas.lemma_of(word);
        }
        let bundles = model.bundles();
        tree.spell(&mut self.spellings);
        for (word, prediction) in tree.words().zip(predictions) {
            let listed = |it: &Bundles| word.bundle(&it.table, &self.spellings);
            prediction.feats = match bundles.and_then(|it| it.texts.get(listed(it)?)) {
                Some(text) => Some(text.clone()),
                None => word.features().map(text_of_feats),
            };
        }
    }
}

/// The lemmas of recent words. A text keeps coming back to the same few words.
#[derive(Clone, Debug, Default)]
struct LemmaCache {
    /// A word's [signature](arclet_core::Word::lemma_signature), and its lemma. The latest word to
    /// hash to a place takes it.
    places: Vec<Option<(u128, CompactString)>>,
    misses: usize,
}

impl LemmaCache {
    /// It starts small and grows with use, so a parser that is made for one sentence pays little.
    const FEWEST_PLACES: usize = 16;
    /// More would not stay in the processor's cache.
    const MOST_PLACES: usize = 4096;

    #[inline(always)]
    fn lemma_of(&mut self, word: arclet_core::Word) -> Option<CompactString> {
        let Some(signature) = word.lemma_signature() else {
            return word.lemma().map(text_of_lemma);
        };
        match self.places.get(self.place_of(signature)) {
            Some(Some((known, lemma))) if *known == signature => Some(lemma.clone()),
            _ => Some(self.insert(signature, text_of_lemma(word.lemma()?))),
        }
    }

    fn insert(&mut self, signature: u128, lemma: CompactString) -> CompactString {
        self.misses += 1;
        if self.misses > self.places.len() && self.places.len() < Self::MOST_PLACES {
            self.places = vec![None; Self::FEWEST_PLACES.max(4 * self.places.len())];
        }
        let place = self.place_of(signature);
        self.places[place] = Some((signature, lemma.clone()));
        lemma
    }

    #[inline(always)]
    fn place_of(&self, signature: u128) -> usize {
        const SPREAD: u64 = 0x9e37_79b9_7f4a_7c15;
        let [high, low] = [(signature >> 64) as u64, signature as u64];
        let hash = (high.wrapping_mul(SPREAD).rotate_left(32) ^ low).wrapping_mul(SPREAD);
        (((hash >> 32) * self.places.len() as u64) >> 32) as usize
    }
}

fn text_of_lemma(lemma: Lemma) -> CompactString {
    match lemma.as_str() {
        Some(text) => as_column(text),
        None => as_column(CompactString::from_iter(lemma.chars())),
    }
}

fn text_of_feats(feats: Feats) -> CompactString {
    compact_str::format_compact!("{feats}")
}
