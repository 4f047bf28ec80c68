//! A pattern over the tree, once it is read.

use std::fmt;

use arclet_core::internal::format::Operation;

/// A condition on a word. Offsets are in the rules' text, for errors to point at.
pub(super) enum Pattern<'p> {
    Leaf(Operation),
    /// Of one of the word's strings, such as its form or its tag.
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
    /// With the bits of an [`Order`](arclet_core::internal::format::Order).
    Ordered(u16, Box<Self>),
    Binary(Operation, Box<[Self; 2]>),
}

/// What a string is compared with.
pub(super) enum Value<'p> {
    Literal(&'p str),
    Regex {
        expression: &'p str,
        ignores_case: bool,
    },
    /// A feature that has this value, alone or among others, as `PronType=Int,Rel` has `Rel`.
    Feature(&'p str, Box<Self>),
}

impl Value<'_> {
    /// The regular expression that accepts the same strings.
    pub fn expression(&self) -> String {
        match self {
            Self::Literal(text) => regex_syntax::escape(text),
            Self::Regex {
                expression,
                ignores_case: true,
            } => format!("(?i){expression}"),
            Self::Regex { expression, .. } => (*expression).into(),
            Self::Feature(name, value) => {
                let name = regex_syntax::escape(name);
                format!("{name}=(?:[,-z]*,)?(?:{})(?:,[,-z]*)?", value.expression())
            }
        }
    }
}

/// As a rule has it.
impl fmt::Display for Value<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Literal(text) => f.write_str(text),
            Self::Regex { expression, .. } => write!(f, "/{expression}/"),
            Self::Feature(name, value) => write!(f, "{name}={value}"),
        }
    }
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
