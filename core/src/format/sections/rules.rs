//! The section of patterns over trees, as the rules compiler leaves them.

use bytemuck::{CheckedBitPattern, NoUninit, Pod, Zeroable};

use crate::format::strings::Names;
use crate::format::wire::{Section, Tag, record};

/// The most expressions in a rule.
pub const MAX_EXPRESSIONS: usize = 96;
/// The most captures in a rule.
pub const MAX_CAPTURES: usize = 16;

record! {
    /// Compiled rules.
    #[derive(Copy)]
    pub struct Rules<'a> {
        /// Each rule's name.
        pub names: Names<'a>,
        /// The names of each rule's captures in turn.
        pub captures: Names<'a>,
        /// Where each rule's parts start, and then where the last one's end.
        pub starts: &'a [Rule],
        /// Each rule's pattern in turn, with every expression ahead of its operands.
        pub expressions: &'a [Expression],
        /// The automata that expressions test strings with.
        pub edges: &'a [Edge],
    }
}

impl Rules<'_> {
    /// Whether any rule tests a lemma or a feature.
    pub fn needs_morphology(&self) -> bool {
        let mut operations = self.expressions.iter().map(|it| it.operation);
        operations.any(|operation| matches!(operation, Operation::Lemma | Operation::Feature))
    }
}

impl<'a> Section<'a> for Rules<'a> {
    const TAG: Tag = *b"RULE";
}

/// Where a rule's parts start.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Rule {
    /// Among all the expressions.
    pub expressions: u16,
    /// Among all the captures' names.
    pub captures: u16,
}

/// A condition on a word. Its first operand is the expression after it.
#[derive(Clone, Copy, Debug, CheckedBitPattern, NoUninit)]
#[repr(C)]
pub struct Expression {
    /// What it asks.
    pub operation: Operation,
    /// Whether it holds a capture, so that a second way to satisfy it is worth finding.
    pub has_captures: bool,
    /// The number, in its rule, of a second operand or of a capture; the first edge of a state; or
    /// an [`Order`].
    pub argument: u16,
}

/// What an [`Expression`] asks of a word.
#[derive(Clone, Copy, Debug, PartialEq, Eq, CheckedBitPattern, NoUninit)]
#[repr(u8)]
pub enum Operation {
    /// Always holds.
    Any = 0,
    /// The word is a root word.
    Root = 1,
    /// An automaton accepts the word's form.
    Form = 2,
    /// An automaton accepts its tag.
    Upos = 3,
    /// An automaton accepts its relation.
    Deprel = 4,
    /// Names the word, unless another has that name.
    Capture = 5,
    /// Both operands hold.
    And = 6,
    /// Either holds.
    Or = 7,
    /// The operand does not hold.
    Not = 8,
    /// Always holds, through its operand if it can.
    Optional = 9,
    /// The operand holds of a dependent.
    Child = 10,
    /// It holds of a descendant.
    Descendant = 11,
    /// It holds of the head.
    Parent = 12,
    /// It holds of the word itself, or of an ancestor.
    Upward = 13,
    /// An automaton accepts the word's lemma.
    Lemma = 14,
    /// It accepts one of its features, as in `Mood=Imp`.
    Feature = 15,
    /// The operand holds of a word that stands in an [`Order`] to this one.
    Ordered = 16,
}

/// Where another word must be, as the argument of [`Operation::Ordered`]: one of the first two bits,
/// and any of the others.
#[derive(Debug)]
pub struct Order;

impl Order {
    /// It comes before.
    pub const BEFORE: u16 = 1;
    /// It comes after.
    pub const AFTER: u16 = 2;
    /// No word lies between the two.
    pub const ADJACENT: u16 = 4;
    /// They have the same head.
    pub const SIBLING: u16 = 8;
    /// It is a dependent.
    pub const CHILD: u16 = 16;
    /// It is the head.
    pub const PARENT: u16 = 32;
    /// Every bit.
    pub const ALL: u16 = 63;
}

/// A move of an automaton over bytes. A state is its edges, in order, and then an [`Edge::end`].
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Edge {
    /// The least byte that takes it.
    pub low: u8,
    /// The greatest.
    pub high: u8,
    /// The first edge of the state that it leads to.
    pub next: u16,
}

impl Edge {
    /// What ends a state: no byte takes it, and `next` says whether the state accepts.
    pub fn end(accepts: bool) -> Self {
        Self {
            low: 1,
            high: 0,
            next: accepts.into(),
        }
    }

    /// Whether this ends a state.
    pub fn is_end(&self) -> bool {
        self.low > self.high
    }
}
