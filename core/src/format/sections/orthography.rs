//! The section that says what is certain about how a language is written.

use bytemuck::{Pod, Zeroable};
use serde::{Deserialize, Serialize};

use crate::format::strings::Lexicon;
use crate::format::wire::{Section, Tag, record};

record! {
    /// What need not be left to a classifier. A blob without it has the default: nothing.
    #[derive(Copy, Default)]
    pub struct Orthography<'a> {
        /// Which of the tools' conventions the tests were made from, and [`Self::SMALL_LETTERS`].
        pub conventions: u16,
        /// Patterns of atoms, which say what may lie between two of them.
        pub tests: &'a [Test],
        /// The folded hashes of the atoms that the tests know.
        pub atoms: Lexicon<'a>,
        /// For each of those atoms, the low half of its [facts](fact).
        pub roles: &'a [u16],
        /// The characters that are read as others, in rising order.
        pub variants: &'a [Variant],
    }
}

impl Orthography<'_> {
    /// The one convention that has no tests: where a single space parts two words in small letters, the
    /// sentence goes on. That is most boundaries, and testing each would take as long as classifying it.
    pub const SMALL_LETTERS: u16 = 1 << 10;
}

impl<'a> Section<'a> for Orthography<'a> {
    const TAG: Tag = *b"orth";
}

/// A step of a pattern. The tests run in order, until one passes that has choices.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Test {
    /// The [facts](fact) that it asks about.
    pub facts: u32,
    /// Of which atom, from 0. The boundary lies between atoms 2 and 3 of six.
    pub atom: u8,
    /// 1 if the atom must have one of the facts, and 0 if it must have none.
    pub has_one: u8,
    /// How many tests to pass over if this one fails: the rest of its pattern.
    pub skip: u8,
    /// In a pattern's last test, a bit for each kind of boundary that may fall here. Otherwise 0.
    pub choices: u8,
}

/// What a [`Test`] can ask about an atom, a bit for each. The low 16 bits are for a model to define.
pub mod fact {
    /// The first of five bits for the class of its first character: lower case, upper case,
    /// caseless, number, other. What lies beyond the sentence or the text has none.
    pub const CLASS: u32 = 1 << 16;
    /// The first of three bits, for an atom of one, two or three characters.
    pub const LENGTH: u32 = 1 << 21;
    /// It touches the atom before it.
    pub const TIGHT: u32 = 1 << 24;
    /// It starts with a pictograph or a regional indicator.
    pub const EMOJI: u32 = 1 << 25;
    /// It starts with a regional indicator, two of which are a flag.
    pub const FLAG: u32 = 1 << 26;
    /// Of atom 3 only: a line ends before it.
    pub const LINE: u32 = 1 << 27;
    /// Of atom 2 only: it starts its word.
    pub const WORD_START: u32 = 1 << 28;
    /// Of atom 2 only: its word starts with an ASCII digit or a period.
    pub const IN_NUMBER: u32 = 1 << 29;
    /// Of atom 2 only: ASCII letters and digits, with single hyphens and periods among them, lead
    /// from it to a period and two small letters.
    pub const IN_DOMAIN: u32 = 1 << 30;
    /// Of atom 2 only: it is `《`, or follows one that is still open.
    pub const IN_TITLE: u32 = 1 << 31;
}

/// A Chinese character that a model reads as another: a traditional one as the simplified one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable, Serialize, Deserialize)]
#[repr(C)]
pub struct Variant {
    /// The code of the character that is written, [`Self::FIRST`] or above.
    pub written: u16,
    /// The code of the one that is read.
    pub read: u16,
}

impl Variant {
    /// Where the Han characters start. No character below this is looked up.
    pub const FIRST: u16 = 0x3400;
}
