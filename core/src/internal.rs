//! The definitions that Arclet's own tools share with the core, so that training and inference
//! cannot drift apart. This is no part of the stable API.

#[cfg(feature = "std")]
pub use crate::batch::{Plan, Room};
pub use crate::format::{
    ACTIVATION_ENTRIES, Attribute, Curve, Function, Key, Lexicon, MAX_LAYERS, MAX_LOOKUPS,
    MAX_SIZE, NO_ROW, Policy, Recipe, Rewrite, Route, Selector, System, TABLE_STEP, TILE_COLUMNS,
    TILE_ROWS,
};
pub use crate::network::Picked;
pub use crate::network::arithmetic::CELL_LIMIT;
pub use crate::parsers::greedy::feature::{BINS, select};
#[cfg(feature = "lookups")]
pub use crate::parsers::greedy::lookup::{Found, exact_hash};
pub use crate::parsers::greedy::transition::{Action, Arc, Configuration, Cursor};
pub use crate::rules::MAX_STEPS;
#[cfg(feature = "std")]
pub use crate::words::morphology::{bundle_table::BundleTable, context::Spellings};
pub use crate::words::node::{NONE, Node, Position, ROOT, ROOT_LABEL};
pub use crate::words::shortcuts::shortcut_key;
pub use crate::words::window::{REACH, WINDOW, window_key};

/// The blob, and its sections as structs.
pub mod format {
    pub use crate::format::{
        ActionRule, Actions, Activation, BiLstm, Biaffine, Blob, Case, Counted, Decoder, Dense,
        Edge, Expansions, Expression, FIRST_LIST, FIRST_PATTERN, Features, Frame, Frequent, Greedy,
        HEADER_BYTES, Hidden, Info, Item, Joint, Kind, Labeller, Lemmas, Lexicon, Link, Lookup,
        Lookups, Lstm, MAGIC, MAX_CAPTURES, MAX_EXPRESSIONS, MAX_FEATURES, MAX_PATTERNS,
        MAX_SEQUENCE, MAX_SLOTS, Matrix, Names, Operation, Order, Orthography, Phrase, Reader,
        Role, Rule, Rules, Run, Script, Section, Segmenter, Shortcuts, Slot, StackLstm, Stored,
        Table, Tag, Tagger, ToEnd, Trailing, TreeCell, UNGATED, Vocabulary, Vote, Votes, Window,
        Writer, checksum, feature_of, header, stated_length,
    };
}

/// How characters are classed, and strings hashed.
pub mod character {
    pub use crate::text::character::{Class, bucket, classify, folded_hash, mix, read_as};
}

/// What holds a back end to the portable kernels, and measures it.
#[cfg(feature = "int8")]
pub mod kernel {
    pub use crate::network::kernel::{check, multiply, name};
}

/// The joint model's strings and moves.
#[cfg(feature = "alloc")]
pub mod joint {
    pub use crate::parsers::joint::characters::{
        AVERAGED, Character, GRAMS, UNKNOWN_ROWS, row_of, string_hash, unknown_row,
    };
    pub use crate::parsers::joint::network::{APPEND, FOCUS, LEFT, RIGHT, SHIFT};
}

/// What the classifiers of lemmas and features see.
#[cfg(feature = "morphology")]
pub mod morphology {
    pub use crate::words::morphology::context::Context;
}

/// How action rules know phrases and names, and what came of trying one.
#[cfg(feature = "actions")]
pub mod actions {
    pub use crate::actions::clause::Mood;
    pub use crate::actions::fit::Miss;
    pub use crate::actions::program::id_of;
    pub use crate::actions::search::Trial;
    pub use crate::actions::unit::Spelling;
}

/// The segmenter's atoms and features.
pub mod segmenter {
    pub use crate::format::{PIECE_BITS, Pairs, Test, Variant, fact};
    pub use crate::words::segmenter::atom::{Atom, Atoms, Gap};
    pub use crate::words::segmenter::boundary::{Boundary, Choices};
    pub use crate::words::segmenter::context::{Context, FEATURES, Features};
    pub use crate::words::segmenter::conventions::choices;
}

/// The tagger's features.
pub mod spelling {
    pub use crate::text::spelling::{FEATURES, Ignore, Speller, has_lower_case};
}
