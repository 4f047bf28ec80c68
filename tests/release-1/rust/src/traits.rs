//! The traits that each type has, the automatic ones too. To compile is all that this must do.

use std::fmt::{Debug, Display};
use std::io::Empty;
use std::ops::{Deref, DerefMut};
use std::panic::{RefUnwindSafe, UnwindSafe};

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::update::Flash;

macro_rules! implements {
    ($type:ty: $($bounds:tt)+) => {
        const _: fn() = || {
            fn check<T: $($bounds)+>() {}
            check::<$type>();
        };
    };
}

/// A value that lives long may stand for one that lives less long.
macro_rules! covariant {
    ($($name:ident)::+) => {
        const _: () = {
            fn shorten<'short>(value: $($name)::+<'static>) -> $($name)::+<'short> {
                value
            }
        };
    };
}

/// Every automatic trait.
trait Plain: Send + Sync + Unpin + UnwindSafe + RefUnwindSafe {}
impl<T: Send + Sync + Unpin + UnwindSafe + RefUnwindSafe> Plain for T {}

/// What a small enum has.
trait Value: Plain + Copy + Debug + Eq + 'static {}
impl<T: Plain + Copy + Debug + Eq + 'static> Value for T {}

implements!(arclet_core::Column: Value + Serialize + DeserializeOwned);
implements!(arclet_core::Decoder: Value + Serialize + DeserializeOwned);
implements!(arclet_core::Precision: Value + Serialize + DeserializeOwned);
implements!(arclet_core::Error: Value + Display + std::error::Error);
implements!(arclet_core::Feature: Value + Display + std::error::Error);
implements!(arclet_core::Model: Plain + Clone + Debug);
implements!(arclet_core::Parser: Send + Sync + Unpin + RefUnwindSafe);
implements!(arclet_core::Workspace<8>: Plain + Clone + Default + Deref<Target = [u8]> + DerefMut);
implements!(arclet_core::Input: Unpin + Copy + From<&'static str>);
implements!(arclet_core::Input: From<&'static [&'static str; 2]>);
implements!(arclet_core::Input: From<&'static &'static [&'static str]>);
implements!(arclet_core::Job: Unpin);
implements!(arclet_core::Tree: Unpin + Copy + Debug);
implements!(arclet_core::Word: Unpin + Copy + Debug);
implements!(arclet_core::Match: Unpin + Copy);
implements!(arclet_core::Matches: Unpin + Iterator);
implements!([&str; 3]: arclet_core::Words);
implements!(&[&str]: arclet_core::Words);
covariant!(arclet_core::Model);
covariant!(arclet_core::Parser);
covariant!(arclet_core::Input);
covariant!(arclet_core::Tree);

implements!(arclet::Input: Value);
implements!(arclet::Output: Value);
implements!(arclet::Punctuation: Value);
implements!(arclet::Count: Value + Default);
implements!(arclet::Error: Send + Sync + Unpin + Debug + Display + std::error::Error + 'static);
implements!(arclet::Error: From<std::io::Error> + From<arclet_core::Error>);
implements!(arclet::Match: Plain + Clone + Debug + Eq + 'static);
implements!(arclet::Model: Plain + Debug + 'static);
implements!(arclet::Parser: Plain + Clone + Debug);
implements!(arclet::Pipeline: Plain + Clone + Debug);
implements!(arclet::Reader<Empty>: Plain + Iterator<Item = arclet::Result<arclet::Sentence>>);
implements!(arclet::Scores: Plain + Clone + Debug + Default + PartialEq + 'static);
implements!(arclet::Sentence: Plain + Clone + Debug + Default + PartialEq + 'static);
implements!(arclet::Token: Plain + Clone + Debug + PartialEq);
implements!(arclet::Word: Plain + Clone + Debug + PartialEq + 'static);
covariant!(arclet::Parser);
covariant!(arclet::Pipeline);
covariant!(arclet::Token);

implements!(arclet_update::Error<u8>: Value + Display + std::error::Error);
implements!(arclet_update::Update<Flash>: Send + Sync + Unpin + RefUnwindSafe);

/// The desktop crate gives the core's own types, and not copies of them.
fn reexports(
    column: arclet::Column,
    decoder: arclet::Decoder,
    error: arclet::arclet_core::Error,
) -> (
    arclet_core::Column,
    arclet_core::Decoder,
    arclet_core::Error,
) {
    (column, decoder, error)
}

fn results(
    embedded: arclet_core::Result<u8>,
    desktop: arclet::Result<u8>,
    other: arclet::Result<u8, ()>,
) -> (
    Result<u8, arclet_core::Error>,
    Result<u8, arclet::Error>,
    Result<u8, ()>,
) {
    (embedded, desktop, other)
}

/// Names borrow the blob, and outlive the model.
fn names<'a>(model: arclet_core::Model<'a>) -> impl Iterator<Item = &'a str> + Send + Sync {
    let about = [model.name(), model.version(), model.licence()];
    model
        .tags()
        .chain(model.labels())
        .chain(model.rules())
        .chain(about)
}

/// A word's strings outlive the tree, and its children outlive the word.
fn parts<'t, 'a>(
    word: arclet_core::Word<'t, 'a>,
) -> (
    [&'a str; 3],
    impl Iterator<Item = arclet_core::Word<'t, 'a>>,
) {
    ([word.form(), word.upos(), word.deprel()], word.children())
}

/// What a match gives outlives the match.
fn captures<'t, 'a>(
    found: arclet_core::Match<'t, 'a>,
) -> (
    &'a str,
    Option<arclet_core::Word<'t, 'a>>,
    impl Iterator<Item = (&'a str, arclet_core::Word<'t, 'a>)>,
) {
    (found.rule(), found.capture("name"), found.captures())
}

fn tokens(sentence: &arclet::Sentence) -> impl Iterator<Item = arclet::Token<'_>> + Send + Sync {
    sentence.tokens()
}
