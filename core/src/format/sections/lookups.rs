//! The section that maps columns of the input, such as the form, to the numbers that slots read.

use serde::{Deserialize, Serialize};

use crate::format::strings::Lexicon;
use crate::format::wire::{Section, Tag, ToEnd, plain, record};

/// The most lookups that a model may have.
pub const MAX_LOOKUPS: usize = 8;

record! {
    /// What a transition-based parser looks up for each word.
    pub struct Lookups<'a> {
        /// In the order of their attributes.
        pub list: ToEnd<Lookup<'a>, MAX_LOOKUPS>,
    }
}

impl<'a> Section<'a> for Lookups<'a> {
    const TAG: Tag = *b"LOOK";
}

record! {
    /// A map from strings to numbers.
    pub struct Lookup<'a> {
        /// Which string of a word it reads, and how.
        pub recipe: Recipe,
        /// The listed strings' exact hashes.
        pub keys: Lexicon<'a>,
        /// The number of each.
        pub values: &'a [u32],
    }
}

plain!(Recipe);

/// The string of a word that a lookup reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Key {
    /// A column.
    Column(Column),
    /// The universal tag, directly followed by the features.
    UposAndFeats,
    /// What follows `LId=` in the last column, or else the lemma.
    LemmaId,
}

/// What is done to a string before it is looked for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Rewrite {
    /// Nothing.
    None,
    /// Lower case, and plain quotes.
    Fold,
    /// A string that starts with an ASCII character becomes that character's full-width form.
    FullWidthInitial,
    /// Each space becomes this character.
    Spaces(char),
    /// The same, and Arabic loses its vowel marks and its variants of letters.
    SpacesAndArabic(char),
}

/// How a lookup treats its strings.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Recipe {
    /// What to read.
    pub key: Key,
    /// What to make of it.
    pub rewrite: Rewrite,
    /// Whether a string that is not listed is tried again: with only its first capital, with none,
    /// and, if it is a number, as its first digit.
    pub backs_off: bool,
    /// The value of the root.
    pub root: u32,
    /// The value of a string that is not listed.
    pub unknown: u32,
}

/// A column of CoNLL-U that a model may read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum Column {
    /// The word as written.
    Form,
    /// Its dictionary form.
    Lemma,
    /// Its universal part of speech.
    Upos,
    /// Its treebank's own part of speech.
    Xpos,
    /// Its morphological features, as one string.
    Feats,
    /// Anything else.
    Misc,
}
