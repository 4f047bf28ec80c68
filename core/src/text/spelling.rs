//! A word's spelling, as rows of the embedding table.

use super::character::{Class, Classified, SEED, bucket, classify, mix, read_as};
use crate::format::{Lexicon, Variant};

/// The hashed features that a model may use. Bit `i` of [`Speller::features`] turns on the `i`th.
pub const FEATURES: [&str; 9] = [
    "shape", "length", "prefix1", "prefix2", "prefix3", "suffix1", "suffix2", "suffix3", "suffix4",
];

/// What the hash of each feature starts from, so that no two share their rows.
const SALTS: [u32; FEATURES.len()] = {
    let mut salts = [0; FEATURES.len()];
    let mut number = 0;
    while let Some((salt, _)) = salts.split_at_mut(number).1.split_first_mut() {
        *salt = mix(SEED, number as u32);
        number += 1;
    }
    salts
};

/// Which capitals of a word tell nothing about it, and so are ignored. Its number is how many
/// characters, from the first, that goes for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u16)]
pub enum Ignore {
    /// None of them.
    Nothing = 0,
    /// The first, because the word starts the sentence.
    Initial = 1,
    /// All, because the whole sentence is in capitals.
    All = u16::MAX,
}

impl Ignore {
    /// The rule for word `index`, counted from 0.
    pub fn at(index: usize, sentence_has_lower_case: bool) -> Self {
        match (sentence_has_lower_case, index) {
            (false, _) => Self::All,
            (true, 0) => Self::Initial,
            (true, _) => Self::Nothing,
        }
    }
}

/// Whether a word shows that its sentence is not written all in capitals.
pub fn has_lower_case(form: &str) -> bool {
    form.chars()
        .any(|character| classify(character).class == Class::Lower)
}

/// The layout of the embedding table: the hash buckets, a row for what lies beyond the sentence,
/// a row for unknown words, then the vocabulary.
#[derive(Clone, Copy, Debug)]
pub struct Speller<'a> {
    /// The forms that have rows of their own.
    pub vocabulary: Lexicon<'a>,
    /// The characters that are read as others.
    pub variants: &'a [Variant],
    /// A bit for each of [`FEATURES`].
    pub features: u16,
    /// How many rows the hashed features share.
    pub buckets: u16,
}

impl Speller<'_> {
    /// The row for positions before the first word and after the last.
    pub fn padding_row(&self) -> u32 {
        self.buckets.into()
    }

    /// The row for a form outside the vocabulary.
    pub fn unknown_row(&self) -> u32 {
        self.padding_row() + 1
    }

    /// How many rows the table has.
    pub fn row_count(&self) -> usize {
        self.unknown_row() as usize + 1 + self.vocabulary.len()
    }

    /// Calls `row` with each row to sum for a word. The row of the whole form comes first.
    #[inline]
    pub fn spell(&self, form: &str, ignore: Ignore, mut row: impl FnMut(u32)) {
        let mut whole = SEED;
        let mut shape = 0u32;
        let mut length = 0u32;
        let mut prefixes = [SEED; 3];
        let [mut s1, mut s2, mut s3, mut s4] = [SEED; 4];
        let mut previous = 0;
        for character in form.chars() {
            let Classified { mut class, folded } = classify(character);
            let folded = read_as(folded, self.variants);
            // A word with a space in it is the same word when a line ends there.
            if folded == ' '.into() && previous == folded {
                continue;
            }
            previous = folded;
            if class == Class::Upper && length < ignore as u32 {
                class = Class::Lower;
            }
            // The classes of the first four runs, three bits each.
            if shape & 7 != class as u32 + 1 && shape < 1 << 9 {
                shape = shape << 3 | (class as u32 + 1);
            }
            whole = mix(whole, folded);
            if let Some(prefix) = prefixes.get_mut(length as usize) {
                *prefix = whole;
            }
            s4 = mix(s3, folded);
            s3 = mix(s2, folded);
            s2 = mix(s1, folded);
            s1 = mix(SEED, folded);
            length = length.wrapping_add(1);
        }

        let known = self.vocabulary.find(whole);
        row(self.unknown_row() + known.map_or(0, |rank| rank as u32 + 1));
        let [p1, p2, p3] = prefixes;
        // In the order of `FEATURES`.
        let hashes = [shape, length.min(6), p1, p2, p3, s1, s2, s3, s4];
        let mut wanted = self.features;
        for (&salt, &hash) in SALTS.iter().zip(&hashes) {
            if wanted & 1 != 0 {
                row(bucket(mix(salt, hash), self.buckets));
            }
            wanted >>= 1;
        }
    }
}
