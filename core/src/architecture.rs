//! The kinds of parser that a blob may hold. It holds exactly one.

#[cfg(feature = "alloc")]
use crate::biaffine::Biaffine;
use crate::greedy::Greedy;
#[cfg(feature = "alloc")]
use crate::joint::Joint;
use crate::lexicon::Names;
use crate::workspace::Needs;

/// The kind of parser that a model is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum Architecture {
    /// Transition-based: the fastest, and the only one that needs no heap.
    Greedy,
    /// Graph-based: it scores every possible arc.
    Biaffine,
    /// It finds words, tags and arcs together, a character at a time.
    Joint,
}

impl Architecture {
    /// `greedy`, `biaffine` or `joint`.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Greedy => "greedy",
            Self::Biaffine => "biaffine",
            Self::Joint => "joint",
        }
    }
}

#[derive(Clone)]
#[allow(
    clippy::large_enum_variant,
    reason = "a model is a view, and has no heap to box them in"
)]
pub(crate) enum AnyParser<'a> {
    Greedy(Greedy<'a>),
    #[cfg(feature = "alloc")]
    Biaffine(Biaffine<'a>),
    #[cfg(feature = "alloc")]
    Joint(Joint<'a>),
}

impl<'a> AnyParser<'a> {
    #[inline(always)]
    pub fn greedy(&self) -> Option<&Greedy<'a>> {
        match self {
            Self::Greedy(greedy) => Some(greedy),
            #[cfg(feature = "alloc")]
            _ => None,
        }
    }

    pub fn labels(&self) -> Names<'a> {
        match self {
            Self::Greedy(greedy) => greedy.labels,
            #[cfg(feature = "alloc")]
            Self::Biaffine(biaffine) => biaffine.labels,
            #[cfg(feature = "alloc")]
            Self::Joint(joint) => joint.labels,
        }
    }

    pub fn declare(&self, needs: &mut Needs) {
        match self {
            Self::Greedy(greedy) => greedy.declare(needs),
            #[cfg(feature = "alloc")]
            Self::Biaffine(biaffine) => biaffine.declare(needs),
            #[cfg(feature = "alloc")]
            Self::Joint(joint) => joint.declare(needs),
        }
    }
}
