//! What the scores that count lemmas and features compare.

use super::align::Layout;
use super::relation;
use crate::Word;

const UNIVERSAL_FEATURES: &str = "Abbr Animacy Aspect Case Definite Degree Evident Foreign Gender \
    Mood NumType Number Person Polarity Polite Poss PronType Reflex Tense VerbForm Voice";
const CONTENT_RELATIONS: &str = "acl advcl advmod amod appos ccomp compound conj csubj dep \
    discourse dislocated expl fixed flat goeswith iobj list nmod nsubj nummod obj obl orphan \
    parataxis reparandum root vocative xcomp";
const FUNCTION_RELATIONS: &str = "aux case cc clf cop det mark";

fn is_among(list: &str, name: &str) -> bool {
    list.split(' ').any(|listed| listed == name)
}

/// Whether MLAS and BLEX count the word.
pub(super) fn is_content(word: &Word) -> bool {
    is_among(CONTENT_RELATIONS, relation(word))
}

/// Any lemma is right for a word that was given none.
pub(super) fn has_right_lemma(gold: &Word, predicted: &Word) -> bool {
    gold.lemma() == "_" || gold.lemma() == predicted.lemma()
}

/// Whether a feature, such as `Mood=Imp`, is one that all languages share.
pub fn is_universal(feature: &str) -> bool {
    is_among(
        UNIVERSAL_FEATURES,
        feature.split('=').next().unwrap_or_default(),
    )
}

/// Only the features that all languages share count, in any order.
pub(super) fn has_right_features(gold: &Word, predicted: &Word) -> bool {
    fn universal(word: &Word) -> Vec<&str> {
        let mut features = Vec::from_iter(word.features().split('|'));
        features.retain(|feature| is_universal(feature));
        features.sort_unstable();
        features
    }
    gold.features() == predicted.features() || universal(gold) == universal(predicted)
}

/// What MLAS asks of a word, and of each of its function words.
pub(super) fn is_analysed_alike(gold: &Word, predicted: &Word) -> bool {
    relation(gold) == relation(predicted)
        && gold.upos() == predicted.upos()
        && has_right_features(gold, predicted)
}

/// For each word, the indices of the function words that depend on it.
pub(super) fn function_words(layout: &Layout) -> Vec<Vec<usize>> {
    let mut dependents = vec![Vec::new(); layout.words.len()];
    for (index, placed) in layout.words.iter().enumerate() {
        if let Some(list) = placed.head.and_then(|head| dependents.get_mut(head))
            && is_among(FUNCTION_RELATIONS, relation(placed.word))
        {
            list.push(index);
        }
    }
    dependents
}
