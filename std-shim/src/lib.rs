//! Arclet's dependency parser for desktops: the core that runs on microcontrollers, behind an owned
//! model and plain types.
//!
//! ```
//! use arclet::{Model, Output};
//!
//! let model = Model::from_static(arclet_models::EN)?;
//! let sentences = model.parse_text("Turn off the light. It is late.")?;
//!
//! let object = sentences[0].words().iter().find(|word| word.deprel() == "obj");
//! assert_eq!(object.map(|word| word.form()), Some("light"));
//! Output::Conllu.write(&sentences, std::io::stdout())?;
//! # Ok::<(), arclet::Error>(())
//! ```

#![warn(missing_debug_implementations)]

mod action;
mod blob;
mod cell;
mod columns;
mod constants;
mod error;
mod matching;
mod model;
mod morphology;
mod parser;
mod pipeline;
mod read;
#[cfg(feature = "rules")]
mod rules;
mod score;
mod sentence;
mod tree;
mod word;
mod write;

pub use action::{Action, Slot};
pub use arclet_core::{self, Architecture, Column, Decoder, Number};
pub use error::{Error, Result};
pub use matching::Match;
pub use model::Model;
pub use parser::{MAX_WORDS, Parser};
pub use pipeline::Pipeline;
pub use read::{Input, Reader};
pub use score::{Count, Punctuation, Scores};
pub use sentence::{Sentence, Token};
pub use word::Word;
pub use write::Output;

/// What Arclet's own tools need beyond the API. This is no part of the stable API.
#[doc(hidden)]
pub mod internal {
    pub use crate::blob::{BlobBuilder, NameList, section_bytes};
    pub use crate::columns::{Columns, composed};
    pub use crate::read::decoder::{Decoding, whole_text};
    pub use crate::read::source::Source;
    pub use crate::read::text::{Piece, sentence_of};
    #[cfg(feature = "rules")]
    pub use crate::rules::why::Explainer;
    pub use crate::score::morphology::is_universal;
    pub use crate::word::Prediction;
    pub use crate::write::visible;
}
