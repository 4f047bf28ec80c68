//! Patterns over trees, as the rules compiler leaves them in a blob.

pub(crate) mod search;

use bytemuck::{Pod, Zeroable};

use crate::blob::{Reader, require};
use crate::lexicon::Names;

/// The most expressions in a rule.
pub const MAX_EXPRESSIONS: usize = 96;
/// The most captures in a rule.
pub const MAX_CAPTURES: usize = 16;

/// Where a rule's parts start. It ends where the next starts, and one more record ends the last.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Rule {
    /// Among all the expressions.
    pub expressions: u16,
    /// Among all the captures' names.
    pub captures: u16,
}

/// A condition on a word. Its first operand is the expression after it.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Expression {
    /// One of the constants of this type.
    pub operation: u8,
    /// Not 0 if it holds a capture, so that a second way to satisfy it is worth finding.
    pub captures: u8,
    /// The number, in its rule, of a second operand or of a capture; or the first edge of a state.
    pub argument: u16,
}

impl Expression {
    /// Always holds.
    pub const ANY: u8 = 0;
    /// The word is a root word.
    pub const ROOT: u8 = 1;
    /// An automaton accepts the word's form.
    pub const FORM: u8 = 2;
    /// An automaton accepts its tag.
    pub const UPOS: u8 = 3;
    /// An automaton accepts its relation.
    pub const DEPREL: u8 = 4;
    /// Names the word, unless another has that name.
    pub const CAPTURE: u8 = 5;
    /// Both operands hold.
    pub const AND: u8 = 6;
    /// Either holds.
    pub const OR: u8 = 7;
    /// The operand does not hold.
    pub const NOT: u8 = 8;
    /// Always holds, through its operand if it can.
    pub const OPTIONAL: u8 = 9;
    /// The operand holds of a dependent.
    pub const CHILD: u8 = 10;
    /// It holds of a descendant.
    pub const DESCENDANT: u8 = 11;
    /// It holds of the head.
    pub const PARENT: u8 = 12;
    /// It holds of the word itself, or of an ancestor.
    pub const UPWARD: u8 = 13;
}

/// A move of an automaton over bytes. A state is its edges, in order, and then one that has `low`
/// above `high`, whose `next` is not 0 if the state accepts.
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

#[derive(Clone, Copy, Default)]
pub(crate) struct Rules<'a> {
    pub names: Names<'a>,
    captures: Names<'a>,
    rules: &'a [Rule],
    expressions: &'a [Expression],
    edges: &'a [Edge],
}

impl<'a> Rules<'a> {
    #[inline(never)]
    pub fn read(reader: &mut Reader<'a>) -> Option<Self> {
        let (names, captures) = (Names::read(reader)?, Names::read(reader)?);
        let this = Self {
            names,
            captures,
            rules: reader.table()?,
            expressions: reader.table()?,
            edges: reader.table()?,
        };
        for rule in 0..names.len() {
            require((1..=MAX_EXPRESSIONS).contains(&this.pattern(rule)?.len()))?;
        }
        Some(this)
    }

    /// A rule's expressions. The first is the whole pattern.
    fn pattern(&self, rule: usize) -> Option<&'a [Expression]> {
        let [own, next] = self.rules.get(rule..)?.first_chunk()?;
        self.expressions
            .get(own.expressions.into()..next.expressions.into())
    }

    fn accepts(&self, start: u16, text: &str) -> bool {
        // The first edge that takes the byte, or else the one that ends the state.
        let edge = |state: u16, byte: Option<u8>| {
            let is_due = |edge: &&Edge| {
                edge.low > edge.high
                    || byte.is_some_and(|byte| (edge.low..=edge.high).contains(&byte))
            };
            self.edges
                .get(state.into()..)?
                .iter()
                .take(257)
                .find(is_due)
        };
        // Keyboards differ in which apostrophe they give, and a rule is written with one.
        let mut rest = text.as_bytes();
        let mut bytes = core::iter::from_fn(|| match rest.strip_prefix("’".as_bytes()) {
            Some(after) => {
                rest = after;
                Some(b'\'')
            }
            None => rest.split_off_first().copied(),
        });
        let end = bytes.try_fold(start, |state, byte| {
            edge(state, Some(byte))
                .filter(|edge| edge.low <= edge.high)
                .map(|edge| edge.next)
        });
        end.and_then(|state| edge(state, None))
            .is_some_and(|edge| edge.next != 0)
    }
}
