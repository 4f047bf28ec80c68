//! The models, texts and outputs that commands name. `arclet` and `cargo xtask` share these, so that
//! a flag means the same to both.
//!
//! This is a part of the `arclet` command, and has no stable API.

mod destination;
mod lexicon;
mod model;
mod rendering;
mod rules;
mod source;

pub use destination::Destination;
pub use lexicon::{each_cluster, each_vector};
pub use model::{Loaded, features, has_section, load, model, shipped};
pub use rendering::{Rendering, exit_code};
pub use rules::{rules, with_rules};
pub use source::{Format, Source, each_sentence, trees, warn_of_cuts, with_file};
