//! A sentence as characters, and the strings that they spell.

use bytemuck::{Pod, Zeroable};

use crate::format::{Lexicon, Pairs, Variant};
use crate::text::character::{Class, MAX_WORD_BYTES, mix};
use crate::words::segmenter::atom::{Atoms, Gap};

/// The most characters in a sentence.
pub const MAX_CHARACTERS: usize = 32_768;
/// The longest n-gram.
pub const GRAMS: usize = 4;
/// A word outside the vocabulary is the mean of its last characters, up to so many.
pub const AVERAGED: usize = 16;
/// The embeddings start with a row for each class of unknown character, and then one for each
/// length of unknown n-gram. The vocabulary's rows follow.
pub const UNKNOWN_ROWS: usize = Class::Other as usize + GRAMS;

/// A character, with any marks that combine with it.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Character {
    /// Its bytes in the text, or in its given word.
    pub start: u32,
    /// Where those end.
    pub end: u32,
    /// Of its folded spelling.
    pub hash: u32,
    /// Its [`Class`].
    pub class: u16,
    /// Whether a word starts here: one of the constants of this type.
    pub boundary: u16,
}

impl Character {
    /// The model decides.
    pub const OPEN: u16 = 0;
    /// A word starts.
    pub const SPLIT: u16 = 1;
    /// The word before goes on.
    pub const JOIN: u16 = 2;

    /// Stands for a given word that has no characters but white space.
    const BLANK: Self = Self {
        start: 0,
        end: 0,
        hash: 0,
        class: Class::Other as u16,
        boundary: Self::SPLIT,
    };

    /// The next character of raw text. White space always parts words.
    pub fn next(atoms: &mut Atoms, text: &str, variants: &[Variant]) -> Option<Self> {
        let atom = atoms
            .next(text, Pairs::ALL, false)
            .read_with(variants, text);
        let boundary = if atom.gap == Gap::Tight {
            Self::OPEN
        } else {
            Self::SPLIT
        };
        (atom.gap != Gap::End).then_some(Self {
            start: atom.start as u32,
            end: atom.end as u32,
            hash: atom.hash,
            class: atom.first as u16,
            boundary,
        })
    }

    /// The characters of a given word.
    pub fn of_word(form: &str, variants: &[Variant]) -> impl Iterator<Item = Self> {
        let mut atoms = Atoms::default();
        let first = Self {
            boundary: Self::SPLIT,
            ..Self::next(&mut atoms, form, variants).unwrap_or(Self::BLANK)
        };
        core::iter::successors(Some(first), move |_| {
            Some(Self {
                boundary: Self::JOIN,
                ..Self::next(&mut atoms, form, variants)?
            })
        })
    }

    /// Whether the model may add this character to the word that starts with `first`.
    pub(super) fn may_join(&self, first: &Self) -> bool {
        self.boundary == Self::OPEN && (self.end - first.start) as usize <= MAX_WORD_BYTES
    }
}

/// The hash under which the vocabulary lists the string that some characters spell.
pub fn string_hash(characters: &[Character]) -> u32 {
    characters
        .iter()
        .map(|character| character.hash)
        .reduce(mix)
        .unwrap_or(0)
}

/// A string's row, if the vocabulary has it.
#[inline(never)]
pub fn row_of(vocabulary: Lexicon, string: &[Character]) -> Option<u32> {
    vocabulary
        .find(string_hash(string))
        .map(|rank| (UNKNOWN_ROWS + rank) as u32)
}

/// The row for the n-gram of `length` characters that starts with `first`, if that is unknown.
pub fn unknown_row(first: &Character, length: usize) -> u32 {
    if length == 1 {
        first.class.into()
    } else {
        (Class::Other as usize + length - 1) as u32
    }
}

/// The row for the n-gram of `length` characters at the start of `rest`.
pub(super) fn gram_row(vocabulary: Lexicon, rest: &[Character], length: usize) -> Option<u32> {
    rest.get(..length)
        .and_then(|gram| row_of(vocabulary, gram))
        .or(Some(unknown_row(rest.first()?, length)))
}
