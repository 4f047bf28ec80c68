//! The models, texts and outputs that commands name. `arclet` and `cargo xtask` share these, so that
//! a flag means the same to both.

mod destination;
mod model;
mod source;

pub use destination::Destination;
pub use model::{float_model, model, shipped};
pub use source::{Source, each_sentence, trees, warn_of_cuts};
