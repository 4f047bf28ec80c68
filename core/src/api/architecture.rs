//! The kinds of parser that a blob may hold. It holds exactly one.

use crate::format::memory::Budget;
use crate::format::{self, Error, Names, Result, Section};
use crate::network::{Arithmetic, Needs, Ram};
use crate::parsers::{self, Driver, Parts, SearchOptions, Work};
use crate::words::Milestone;

/// Makes the enums that hold any driver, and passes each call on to the one that they hold. A line
/// names a variant and the module of `parsers` that has its `Parser` and its `Progress`.
macro_rules! architectures {
    ($($(#[$doc:meta])* $variant:ident => $module:ident,)+) => {
        /// The kind of parser that a model is.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[cfg_attr(feature = "defmt", derive(defmt::Format))]
        #[non_exhaustive]
        pub enum Architecture {
            $($(#[$doc])* $variant,)+
        }

        impl Architecture {
            /// Its name in lower case, such as `greedy`.
            pub const fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => stringify!($module),)+
                }
            }
        }

        #[derive(Clone)]
        #[allow(clippy::large_enum_variant, reason = "a model has no heap to box them in")]
        pub(super) enum AnyDriver<'a> {
            $($variant(parsers::$module::Parser<'a>),)+
        }

        impl<'a> AnyDriver<'a> {
            #[inline(always)]
            pub fn load(parts: &Parts<'a>) -> Result<Self> {
                $(if let Some(driver) = Driver::load(parts)? {
                    return Ok(Self::$variant(driver));
                })+
                Err(format::Greedy::MALFORMED)
            }

            pub fn architecture(&self) -> Architecture {
                match self {
                    $(Self::$variant(_) => Architecture::$variant,)+
                }
            }

            pub fn malformed(&self) -> Error {
                match self {
                    $(Self::$variant(_) => parsers::$module::Parser::MALFORMED,)+
                }
            }

            pub fn labels(&self) -> &Names<'a> {
                match self {
                    $(Self::$variant(driver) => driver.labels(),)+
                }
            }

            pub fn tags(&self) -> Option<&Names<'a>> {
                match self {
                    $(Self::$variant(driver) => driver.tags(),)+
                }
            }

            pub fn declare(&self, needs: &mut Needs, search: SearchOptions) -> Budget {
                match self {
                    $(Self::$variant(driver) => driver.declare(needs, search),)+
                }
            }

            pub fn copy_to(&mut self, ram: &mut Ram<'a>) {
                match self {
                    $(Self::$variant(driver) => driver.copy_to(ram),)+
                }
            }

            #[cfg(feature = "alloc")]
            pub fn heap_bytes(&self, precision: format::Precision, length: usize) -> usize {
                match self {
                    $(Self::$variant(driver) => driver.heap_bytes(precision, length),)+
                }
            }

            pub fn start(&'a self) -> Running<'a> {
                match self {
                    $(Self::$variant(driver) => Running::$variant(driver, Default::default()),)+
                }
            }
        }

        /// A driver, and how far it has come with a sentence.
        pub(super) enum Running<'a> {
            $($variant(&'a parsers::$module::Parser<'a>, parsers::$module::Progress),)+
        }

        impl Running<'_> {
            #[inline(always)]
            pub fn run<A: Arithmetic>(
                &mut self,
                work: &mut Work<A>,
                goal: Milestone,
            ) -> Result<Milestone> {
                match self {
                    $(Self::$variant(driver, progress) => driver.run(progress, work, goal),)+
                }
            }
        }
    };
}

architectures! {
    /// One move after another: the fastest, and the only one that needs no heap.
    Greedy => greedy,
    /// Graph-based: it scores every possible arc.
    Biaffine => biaffine,
    /// It finds words, tags and arcs together, a character at a time.
    Joint => joint,
}
