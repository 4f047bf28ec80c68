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
//! | `morphology` | Words' lemmas and features |
//! | `actions` | Action rules, and `Tree::actions` |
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
#![warn(missing_debug_implementations)]

#[cfg(feature = "alloc")]
extern crate alloc;
#[cfg(feature = "std")]
extern crate std;

#[cfg(target_endian = "big")]
compile_error!(
    "Arclet reads a blob's little-endian numbers in place, so it needs a little-endian target"
);

// The floors, from the top down. Each imports only those below it.
//
// | `internal` | What Arclet's own tools share with the core |
// | `api` | `Model`, `Parser`, `Job`, `Tree`: the only floor that chooses among the architectures |
// | `batch` | The greedy parser for a desktop, a whole sentence at a time |
// | `actions` | Clauses, values, and the rules that test a clause's words |
// | `rules` | Patterns over a tree |
// | `parsers` | The greedy, biaffine and joint parsers, each a driver with the same few methods |
// | `words` | The segmenter, the tagger, lemmas and features |
// | `network` | Layers, their arithmetic, and the kernels |
// | `text` | Characters, Unicode, spelling, input |
// | `format` | The blob's sections, errors, and the arena that stages take their memory from |
#[cfg(feature = "actions")]
mod actions;
mod api;
#[cfg(feature = "std")]
#[cfg_attr(not(kernel = "avx2"), path = "batch/absent.rs")]
mod batch;
mod format;
#[doc(hidden)]
pub mod internal;
mod network;
mod parsers;
mod rules;
mod text;
mod words;

#[cfg(feature = "actions")]
pub use api::{Action, Actions, Number, Slot};
pub use api::{Architecture, Job, Match, Matches, Model, Parser, Tree, Word, Workspace};
#[cfg(feature = "alloc")]
pub use format::Decoder;
pub use format::{Column, Error, Feature, Precision, Result};
pub use text::character::MAX_WORD_BYTES;
pub use text::input::{Input, Words};
#[cfg(feature = "morphology")]
pub use words::morphology::{Feats, Lemma};
