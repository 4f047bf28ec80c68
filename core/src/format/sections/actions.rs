//! The section of action rules, which test the words of a clause.

use bytemuck::{CheckedBitPattern, NoUninit, Pod, Zeroable};

use super::rules::Rules;
use crate::format::strings::Names;
use crate::format::wire::{Section, Tag, record};

/// The most items in a sequence.
pub const MAX_SEQUENCE: usize = 12;
/// The most slots in an action.
pub const MAX_SLOTS: usize = 8;
/// The most patterns over the tree that all the actions may use.
pub const MAX_PATTERNS: usize = 32;
/// The number of the list that holds the words which fit the first pattern. Those below are [`Role`]s.
pub const FIRST_PATTERN: u16 = 64;
/// The number of the first list that a rule's author made.
pub const FIRST_LIST: u16 = FIRST_PATTERN + MAX_PATTERNS as u16;
/// The gate of a pattern that every word is tried on.
pub const UNGATED: u16 = u16::MAX;

record! {
    /// Compiled action rules, with the words that they and the runtime look for.
    #[derive(Copy)]
    pub struct Actions<'a> {
        /// The actions' names. Rules may share one.
        pub names: Names<'a>,
        /// The slots' names.
        pub slots: Names<'a>,
        /// In the order in which they are tried.
        pub rules: &'a [ActionRule],
        /// Each rule's tests in turn.
        pub items: &'a [Item],
        /// What the lists hold, in the order of the hashes.
        pub phrases: &'a [Phrase],
        /// The most characters that any phrase's hash is made of.
        pub longest_phrase: u8,
        /// The first meanings that phrases can have, in thousandths.
        pub numbers: &'a [i32],
        /// The other meanings.
        pub entries: Names<'a>,
        /// Patterns over the tree, which have no captures.
        pub patterns: Rules<'a>,
        /// For each of those, the one list whose phrases it only ever narrows down, so that no other word
        /// need be tried; or else [`UNGATED`].
        pub gates: &'a [u16],
    }
}

impl<'a> Section<'a> for Actions<'a> {
    const TAG: Tag = *b"ACTS";
}

/// A rule that gives an action.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct ActionRule {
    /// The number of its name.
    pub name: u16,
    /// The [bits](Kind::bit) of the clauses that it is for.
    pub clauses: u16,
    /// Its first item.
    pub start: u16,
    /// The item after its last.
    pub end: u16,
}

/// What a clause does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// It asks for something to be done.
    Command = 0,
    /// It asks for an answer.
    Question = 1,
    /// It says how things are.
    Statement = 2,
    /// It tells of what was said or done, or of what might be.
    Report = 3,
}

impl Kind {
    /// What stands for such a clause in a set.
    pub fn bit(self, is_negated: bool) -> u16 {
        1 << (2 * self as u8 + u8::from(is_negated))
    }
}

/// A phrase that a rule looks for. A *test* is one or more *sequences* of these, of which one must be
/// in the clause.
#[derive(Clone, Copy, Debug, CheckedBitPattern, NoUninit)]
#[repr(C)]
pub struct Item {
    /// The list that the phrase must be in.
    pub list: u16,
    /// The number of the slot that it fills, or [`Self::NO_SLOT`].
    pub slot: u8,
    /// What it has to do with the item before it.
    pub link: Link,
}

impl Item {
    /// The slot of an item that fills none.
    pub const NO_SLOT: u8 = u8::MAX;
}

/// How an [`Item`] goes on from the one before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, CheckedBitPattern, NoUninit)]
#[repr(u8)]
pub enum Link {
    /// It starts a test that must hold.
    Required = 0,
    /// It starts one that may.
    Optional = 1,
    /// It starts one that must not.
    Forbidden = 2,
    /// It starts another sequence of the same test.
    Or = 3,
    /// It comes right after.
    Next = 4,
    /// It comes anywhere after.
    Later = 5,
    /// It is no phrase of its own: the one before must have a word in this list too.
    Also = 6,
    /// The one before must have none.
    AlsoNot = 7,
}

/// A member of a list.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Pod, Zeroable)]
#[repr(C)]
pub struct Phrase {
    /// Of its folded characters, without white space, apostrophes and hyphens.
    pub hash: u32,
    /// The list's number.
    pub list: u16,
    /// Its number among the section's `numbers` and then its `entries`. It has none if it is beyond both.
    pub meaning: u16,
}

/// The lists that the runtime itself fills, or reads. `docs/languages.md` explains those that it reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "the manual has a table of them")]
pub enum Role {
    Start = 0,
    End = 1,
    Number = 2,
    Percent = 3,
    Duration = 4,
    Time = 5,

    Opener = 8,
    Request = 9,
    Question = 10,
    QuestionMark = 11,
    Past = 12,
    Report = 13,
    Condition = 14,
    Negation = 15,
    Aside = 16,
    And = 17,
    Or = 18,
    But = 19,
    Stop = 20,
    Pronoun = 21,
    Cease = 22,

    Numeral = 32,
    Scale = 33,
    Fraction = 34,
    Article = 35,
    Point = 36,
    Minus = 37,
    Plus = 38,
    PercentAfter = 39,
    PercentBefore = 40,
    TimeUnit = 41,
    Filler = 42,
    NamedTime = 43,
    Meridiem = 44,
    PartOfDay = 45,
    OClock = 46,
    After = 47,
    Before = 48,
}
