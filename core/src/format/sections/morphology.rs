//! The sections that give words their lemmas and their features.

use bytemuck::{CheckedBitPattern, NoUninit, Pod, Zeroable};

use crate::format::strings::Names;
use crate::format::wire::{Section, Tag, Trailing, record};

record! {
    /// The classifier of lemmas. Its classes are edit scripts.
    #[derive(Copy)]
    pub struct Lemmas<'a> {
        /// What each script does to the word.
        pub scripts: &'a [Script],
        /// What each then adds at the end.
        pub suffixes: Names<'a>,
        /// For scripts, by their numbers.
        pub votes: Votes<'a>,
    }
}

impl<'a> Section<'a> for Lemmas<'a> {
    const TAG: Tag = *b"lemm";
}

/// How to get the stem of a lemma from a word.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, CheckedBitPattern, NoUninit)]
#[repr(C)]
pub struct Script {
    /// How many characters to take off the end, or [`Self::WHOLE`].
    pub strip: u8,
    /// What becomes of the others.
    pub case: Case,
}

impl Script {
    /// The most characters that a script takes off, unless it takes them all.
    pub const LONGEST_ENDING: usize = 6;
    /// Takes off the whole word, as from "went" to "go".
    pub const WHOLE: u8 = u8::MAX;
}

/// What a [`Script`] does to capitals. Only ASCII letters are ever made into capitals.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, CheckedBitPattern, NoUninit)]
#[repr(u8)]
pub enum Case {
    /// There are none, and typographic quotes are made plain.
    Lower = 0,
    /// They stay as they are.
    Kept = 1,
    /// Only the first letter is one.
    Title = 2,
    /// Every letter is one.
    Upper = 3,
}

record! {
    /// The classifier of features. Its classes are the *bundles* of features that a tag allows.
    #[derive(Copy)]
    pub struct Features<'a> {
        /// Each feature with its value, as in `Mood=Imp`. There are at most [`MAX_FEATURES`].
        pub names: Names<'a>,
        /// Each tag's bundles in turn. A bundle is a count, and then its features' numbers. A number
        /// that has no name is voted for like any other, but is not shown.
        pub bundles: &'a [u8],
        /// Where each tag's bundles start, and then where the last one's end.
        pub starts: &'a [u32],
        /// A bit for each relation, from the first, whose dependents are worth a look.
        pub telling_labels: &'a [u8],
        /// For features, by their numbers.
        pub votes: Votes<'a>,
        /// Whether the keys for new words vote too. They take time, and pay where many words are new.
        pub expects_new_words: Trailing<bool>,
    }
}

/// The most features that a model can have.
pub const MAX_FEATURES: usize = 256;

impl<'a> Section<'a> for Features<'a> {
    const TAG: Tag = *b"feat";
}

record! {
    /// The weights of a sparse linear classifier, as a hash table. A *key* is the hash of something
    /// that is true of a word, such as that it is a verb and ends in "ed".
    #[derive(Copy)]
    pub struct Votes<'a> {
        /// Where each bucket starts, and then where the last one ends. A key's high 16 bits, as a
        /// fraction of the number of buckets, give its bucket.
        pub starts: &'a [u16],
        /// The buckets.
        pub votes: &'a [Vote],
    }
}

/// From the high bits down: a key's low 15 bits, 11 for what it votes for, and 6 for the weight.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(transparent)]
pub struct Vote(u32);

impl Vote {
    /// How many things can be voted for.
    pub const OUTPUTS: usize = 1 << 11;
    /// How many values the part of a key that a vote keeps can have.
    pub const FINGERPRINTS: usize = 1 << 15;
    /// The greatest weight. The least is as far below 0.
    pub const HEAVIEST: i8 = 31;

    /// The vote of `key` for `output`.
    pub fn new(key: u32, output: u16, weight: i8) -> Self {
        Self(key << 17 | u32::from(output) << 6 | (weight as u32 % 64))
    }

    /// Whether it is the vote of this key, given that it is in the key's bucket.
    #[inline(always)]
    pub fn is_of(self, key: u32) -> bool {
        self.0 ^ key << 17 < 1 << 17
    }

    /// Its key's low bits.
    pub fn fingerprint(self) -> usize {
        (self.0 >> 17) as usize
    }

    /// What it is for.
    #[inline(always)]
    pub fn output(self) -> usize {
        (self.0 >> 6) as usize % Self::OUTPUTS
    }

    /// How much it counts for. It may count against.
    #[inline(always)]
    pub fn weight(self) -> i16 {
        ((self.0 as i8) << 2 >> 2).into()
    }
}
