//! The ground floor: what a blob's bytes say, what can go wrong, and where memory comes from.
//!
//! Each section of a blob is one struct, whose fields are read and written in the order that they
//! are declared. The runtime, the converter and `restore` all go through these structs, so the
//! layout is stated once. Whether a section's parts fit together is for the floor that uses it to
//! check. `docs/format.md` specifies the bytes.

mod container;
mod directory;
mod error;
mod layers;
pub(crate) mod memory;
mod precision;
mod sections;
mod strings;
mod wire;

pub use container::{Blob, HEADER_BYTES, MAGIC, checksum, header, stated_length};
pub use directory::{Frame, feature_of};
pub use error::{Error, Feature, Result};
pub use layers::{
    ACTIVATION_ENTRIES, Activation, BiLstm, Curve, Dense, Function, Lstm, MAX_SIZE, Matrix,
    TABLE_STEP, TILE_COLUMNS, TILE_ROWS, Table,
};
pub use precision::Precision;
pub use sections::actions::{
    ActionRule, Actions, FIRST_LIST, FIRST_PATTERN, Item, Kind, Link, MAX_PATTERNS, MAX_SEQUENCE,
    MAX_SLOTS, Phrase, Role, UNGATED,
};
pub use sections::biaffine::{Biaffine, Decoder, MAX_LAYERS};
pub use sections::greedy::{
    Attribute, Greedy, Hidden, Labeller, NO_ROW, Policy, Route, Selector, Slot, System,
};
pub use sections::info::Info;
pub use sections::joint::{Joint, StackLstm, TreeCell};
pub use sections::lookups::{Column, Key, Lookup, Lookups, MAX_LOOKUPS, Recipe, Rewrite};
pub use sections::morphology::{Case, Features, Lemmas, MAX_FEATURES, Script, Vote, Votes};
pub use sections::orthography::{Orthography, Test, Variant, fact};
pub use sections::rules::{
    Edge, Expression, MAX_CAPTURES, MAX_EXPRESSIONS, Operation, Order, Rule, Rules,
};
pub use sections::words::{
    Expansions, Frequent, PIECE_BITS, Pairs, Run, Segmenter, Shortcuts, Tagger, Vocabulary, Window,
};
pub use strings::{Lexicon, Names};
pub(crate) use wire::require;
pub use wire::{ALIGNMENT, Counted, Reader, Section, Stored, Tag, ToEnd, Trailing, Writer};
