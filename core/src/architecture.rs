//! The kinds of parser that a blob may hold. It holds exactly one.

#[cfg(feature = "alloc")]
use crate::biaffine::Biaffine;
use crate::greedy::Greedy;
#[cfg(feature = "alloc")]
use crate::joint::Joint;
use crate::lexicon::Names;
use crate::workspace::Needs;

#[derive(Clone)]
#[allow(
    clippy::large_enum_variant,
    reason = "a model is a view, and has no heap to box them in"
)]
pub(crate) enum Architecture<'a> {
    Greedy(Greedy<'a>),
    #[cfg(feature = "alloc")]
    Biaffine(Biaffine<'a>),
    #[cfg(feature = "alloc")]
    Joint(Joint<'a>),
}

impl<'a> Architecture<'a> {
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
