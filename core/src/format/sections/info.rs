//! What a blob says of itself.

use crate::format::precision::Precision;
use crate::format::wire::{Section, Tag, record};

record! {
    /// The section that every blob has.
    pub struct Info<'a> {
        /// The model's name.
        pub name: &'a str,
        /// The model's version, which has nothing to do with the format's.
        pub version: &'a str,
        /// Its licence and credit.
        pub licence: &'a str,
        /// How all the other sections store their numbers.
        pub precision: Precision,
    }
}

impl<'a> Section<'a> for Info<'a> {
    const TAG: Tag = *b"INFO";
}
