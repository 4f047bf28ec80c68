//! A rule, once it is read.

use arclet_core::internal::format::Operation;

pub(super) struct Rule<'p> {
    pub name: &'p str,
    pub pattern: Pattern<'p>,
}

/// A condition on a word. Offsets are in the rule's line, for errors to point at.
pub(super) enum Pattern<'p> {
    Leaf(Operation),
    /// Of the word's form, its tag or its relation.
    Test {
        operation: Operation,
        value: Value<'p>,
        offset: usize,
    },
    Capture {
        name: &'p str,
        offset: usize,
    },
    Unary(Operation, Box<Self>),
    Binary(Operation, Box<[Self; 2]>),
}

/// What a string is compared with.
#[derive(Clone, Copy)]
pub(super) enum Value<'p> {
    Literal(&'p str),
    Regex {
        expression: &'p str,
        ignores_case: bool,
    },
}

impl Pattern<'_> {
    pub const ANY: Self = Self::Leaf(Operation::Any);

    /// This, as the operand of an operation.
    pub fn under(self, operation: Operation) -> Self {
        Self::Unary(operation, self.into())
    }

    pub fn and(self, other: Self) -> Self {
        match (self, other) {
            (Self::Leaf(Operation::Any), only) | (only, Self::Leaf(Operation::Any)) => only,
            (first, second) => Self::Binary(Operation::And, [first, second].into()),
        }
    }

    pub fn or(self, other: Self) -> Self {
        Self::Binary(Operation::Or, [self, other].into())
    }
}
