//! A dependency parser for microcontrollers: no heap, no panics, and a model that is read in place
//! from flash.
//!
//! ```
//! use arclet_core::{Model, Parser, Workspace};
//!
//! let model = Model::from_bytes(arclet_models::EN)?;
//! let mut workspace = Workspace::<8192>::new();
//! let mut parser = Parser::new(&model, &mut workspace)?;
//!
//! let tree = parser.parse("turn off the light")?;
//! let object = tree.words().find(|word| word.deprel() == "obj");
//! assert_eq!(object.map(|word| word.form()), Some("light"));
//! # Ok::<(), arclet_core::Error>(())
//! ```
//!
//! | Feature | Effect |
//! |---|---|
//! | `int8` (default), `f16`, `f32` | The precisions that blobs may have |
//! | `lookups` | Imported models, word clusters and the `chen-manning` preset |
//! | `alloc` | Biaffine and joint models, which need a heap |
//! | `beam` | Beam search |
//! | `helium` | Vector kernels for the Cortex-M55 |
//! | `defmt` | `defmt::Format` on errors, trees and words |

#![cfg_attr(not(test), no_std)]
#![cfg_attr(
    not(test),
    deny(
        clippy::indexing_slicing,
        clippy::string_slice,
        clippy::unwrap_used,
        clippy::expect_used,
        clippy::panic
    )
)]

#[cfg(feature = "alloc")]
extern crate alloc;

mod architecture;
#[cfg(feature = "alloc")]
mod biaffine;
#[cfg(feature = "alloc")]
mod bilstm;
mod blob;
mod character;
mod error;
mod greedy;
#[cfg(feature = "alloc")]
mod heap;
mod input;
mod job;
#[cfg(feature = "alloc")]
mod joint;
mod kernel;
mod layer;
mod lexicon;
mod lstm;
mod model;
mod node;
mod parser;
mod precision;
mod rules;
mod segmenter;
mod spelling;
mod tagger;
mod tree;
mod unicode;
mod workspace;

pub use architecture::Architecture;
#[cfg(feature = "alloc")]
pub use biaffine::decoder::Decoder;
pub use character::MAX_WORD_BYTES;
pub use error::{Error, Feature, Result};
pub use input::{Column, Input, Words};
pub use job::Job;
pub use model::Model;
pub use parser::Parser;
pub use precision::Precision;
pub use rules::search::{Match, Matches};
pub use tree::{Tree, Word};
pub use workspace::Workspace;

/// The definitions that Arclet's own tools share with the core, so that training and inference
/// cannot drift apart. This is no part of the stable API.
#[doc(hidden)]
pub mod internal {
    #[cfg(feature = "alloc")]
    pub use crate::biaffine::MAX_LAYERS;
    pub use crate::greedy::feature::{Attribute, BINS, Found, Selector, select};
    pub use crate::greedy::hidden::{NO_ROW, Slot};
    pub use crate::greedy::lookup::{Key, Recipe, Rewrite, exact_hash};
    pub use crate::greedy::transition::{Action, Configuration, Cursor, System};
    pub use crate::greedy::{MAX_LOOKUPS, Policy};
    pub use crate::layer::{Curve, Function, LOOKUP, Picked, TABLE_STEP, TILE_COLUMNS, TILE_ROWS};
    pub use crate::lexicon::{Lexicon, Names};
    pub use crate::lstm::CELL_LIMIT;
    pub use crate::node::{NONE, Node, Position, ROOT, ROOT_LABEL};
    pub use crate::tagger::{REACH, WINDOW};

    pub mod blob {
        pub use crate::blob::*;
    }
    pub mod character {
        pub use crate::character::*;
    }
    #[cfg(feature = "int8")]
    pub mod kernel {
        pub use crate::kernel::*;
    }
    #[cfg(feature = "alloc")]
    pub mod joint {
        pub use crate::joint::characters::*;
        pub use crate::joint::network::{APPEND, FOCUS, LEFT, RIGHT, SHIFT};
    }
    pub mod rules {
        pub use crate::rules::{Edge, Expression, MAX_CAPTURES, MAX_EXPRESSIONS, Rule};
    }
    pub mod segmenter {
        pub use crate::segmenter::atom::{Atom, Atoms, Gap, Pairs};
        pub use crate::segmenter::context::{Context, FEATURES, Features};
        pub use crate::segmenter::{Boundary, PIECE_BITS};
    }
    pub mod spelling {
        pub use crate::spelling::*;
    }
}
