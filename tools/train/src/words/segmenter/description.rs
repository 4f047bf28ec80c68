//! What a segmenter reads off its treebank, and does not learn: its atoms, its features and its
//! list of multiword tokens.

use std::collections::BTreeMap;

use arclet::{Sentence, Token};
use arclet_core::internal::character::{Class, classify, folded_hash};
use arclet_core::internal::segmenter::{Atoms, Boundary, FEATURES, Gap, PIECE_BITS, Pairs};
use arclet_float::Segmenter;

use crate::words::feature_mask;
use crate::words::segmenter::text::{Paragraph, paragraphs};

/// For text with spaces between its words, where the work is in punctuation and sentences.
const SPACED: [&str; 15] = [
    "c",
    "d",
    "b",
    "e",
    "bc",
    "cd",
    "ABCD",
    "CDE",
    "cD",
    "DEF",
    "chunk",
    "word",
    "sentence",
    "chunk-start",
    "marks",
];
/// For text without, where it is in knowing words.
const UNSPACED: [&str; 14] = [
    "c",
    "d",
    "b",
    "e",
    "bc",
    "cd",
    "de",
    "ABCD",
    "CDE",
    "word",
    "word+d",
    "known-word",
    "known-ahead",
    "quotes",
];

/// A pair of character classes is cut into atoms if the treebank parts it at least this often.
const SPLIT_SHARE: f32 = 0.05;
/// Words may hold white space if more than this share of the treebank's do.
const SPACED_WORD_SHARE: f32 = 0.0005;

/// The segmenter that suits a treebank.
pub(super) fn of(sentences: &[Sentence]) -> Segmenter {
    let splits = splits(sentences);
    let features: &[&str] = if is_spaced(sentences) {
        &SPACED
    } else {
        &UNSPACED
    };
    Segmenter {
        splits,
        spaced_words: has_spaced_words(sentences),
        features: feature_mask(&FEATURES, features),
        expansions: expansions(sentences, splits),
    }
}

/// Whether white space mostly tells where words end.
pub(super) fn is_spaced(sentences: &[Sentence]) -> bool {
    share(sentences, |token| token.space_after) > 0.5 && !has_spaced_words(sentences)
}

fn has_spaced_words(sentences: &[Sentence]) -> bool {
    share(sentences, |token| token.form.contains(char::is_whitespace)) > SPACED_WORD_SHARE
}

/// The share of tokens that pass a test.
fn share(sentences: &[Sentence], test: impl Fn(&Token) -> bool) -> f32 {
    let tokens = || sentences.iter().flat_map(Sentence::tokens);
    tokens().filter(test).count() as f32 / tokens().count() as f32
}

/// How often two classes of character touch, and how often a token ends between them.
#[derive(Default)]
struct PairCount {
    all: f32,
    parted: f32,
}

/// The pairs of classes that tokens part often enough.
fn splits(sentences: &[Sentence]) -> Pairs {
    const CLASSES: [Class; 5] = [
        Class::Lower,
        Class::Upper,
        Class::Caseless,
        Class::Number,
        Class::Other,
    ];
    let counts = count_pairs(sentences);
    let mut splits = Pairs(0);
    for left in CLASSES {
        for right in CLASSES {
            let bit = Pairs::bit(left, right);
            if is_split(left, right, counts.get(&bit)) {
                splits.0 |= 1 << bit;
            }
        }
    }
    splits
}

/// By the pair's [bit](Pairs::bit).
fn count_pairs(sentences: &[Sentence]) -> BTreeMap<u32, PairCount> {
    let mut counts = BTreeMap::<_, PairCount>::new();
    for sentences in paragraphs(sentences) {
        let paragraph = Paragraph::of(sentences, str::to_owned, &[]);
        let text = &paragraph.text;
        for (left, (at, right)) in text.chars().zip(text.char_indices().skip(1)) {
            if left.is_whitespace() || right.is_whitespace() {
                continue;
            }
            let bit = Pairs::bit(classify(left).class, classify(right).class);
            let is_parted = matches!(
                paragraph.boundary_at(at),
                Boundary::Token | Boundary::Sentence
            );
            let count = counts.entry(bit).or_default();
            count.all += 1.0;
            count.parted += f32::from(is_parted);
        }
    }
    counts
}

fn is_split(left: Class, right: Class, count: Option<&PairCount>) -> bool {
    let is_cased = |class| matches!(class, Class::Lower | Class::Upper);
    if left == Class::Other || right == Class::Other {
        return true;
    }
    // A word in capitals must be cut as it is in lower case.
    if left == Class::Upper && is_cased(right) {
        return false;
    }
    match count {
        Some(count) => count.parted / count.all > SPLIT_SHARE,
        // Of pairs that the treebank never has, letters or digits of one kind stay together.
        None => left != right && !(is_cased(left) && is_cased(right)),
    }
}

/// The tokens that are mostly several words, in a way that no boundary between atoms can give.
fn expansions(sentences: &[Sentence], splits: Pairs) -> Vec<(u32, Vec<String>)> {
    // For each token, how often it is each list of words. An empty list says that it needs none.
    let mut readings = BTreeMap::<u32, BTreeMap<Vec<String>, u32>>::new();
    for token in sentences.iter().flat_map(Sentence::tokens) {
        let words: Vec<_> = token.words.iter().map(|word| word.form()).collect();
        let mut reading = Vec::new();
        if (2..1 << PIECE_BITS).contains(&words.len())
            && !falls_between_atoms(token.form, &words, splits)
        {
            reading.extend(words.iter().map(|word| word.to_lowercase()));
        }
        let counts = readings.entry(folded_hash(token.form)).or_default();
        *counts.entry(reading).or_default() += 1;
    }

    let mut expansions = Vec::new();
    for (hash, counts) in readings {
        if let Some((commonest, _)) = counts.into_iter().max_by_key(|&(_, count)| count)
            && !commonest.is_empty()
        {
            expansions.push((hash, commonest));
        }
    }
    expansions
}

/// Whether the words spell the token, and each ends where an atom does.
fn falls_between_atoms(token: &str, words: &[&str], splits: Pairs) -> bool {
    let mut atoms = Atoms::new(token);
    let ends: Vec<_> = std::iter::repeat_with(|| atoms.next(token, splits, false))
        .take_while(|atom| atom.gap != Gap::End)
        .map(|atom| atom.end)
        .collect();
    words.concat() == token
        && (1..words.len()).all(|count| ends.contains(&words[..count].concat().len()))
}
