//! The models, texts and outputs that commands name. `arclet` and `cargo xtask` share these, so that
//! a flag means the same to both.
//!
//! With the `float` feature, a model may be a checkpoint or another tool's, and not only a blob.
//! With `destination`, files can be written.
//!
//! This is a part of the `arclet` command, and has no stable API.

#[cfg(feature = "destination")]
mod destination;
#[cfg(feature = "float")]
mod float;
mod format;
mod input;
mod lexicon;
mod messages;
mod model;
#[cfg(feature = "float")]
mod orthography;
mod remarks;
mod rendering;
mod rules;
mod source;

pub use arclet_report::features;
#[cfg(feature = "destination")]
pub use destination::Destination;
#[cfg(feature = "float")]
pub use float::{Loaded, load};
pub use format::{Format, in_format};
pub use input::{each_entry, each_sentence, trees, with_file};
pub use lexicon::{each_cluster, each_vector};
pub use messages::{exit_code, say};
pub use model::{SHIPPED, Shipped, has_morphology, model};
#[cfg(feature = "float")]
pub use orthography::{abbreviations, variants};
pub use remarks::{KnownTags, Remarks};
pub use rendering::Rendering;
pub use rules::{explainer, rule_sections, with_rules};
pub use source::Source;

/// What to tell the user of a build that was made without some cargo feature.
pub const HOW_TO_GET_EVERYTHING: &str = "the default build has everything: in a checkout, use \
    `cargo run --release --`, or install it with `cargo install --locked --path tools/cli`";
