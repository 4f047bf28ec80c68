//! From a treebank to a float model.
//!
//! The crate is built in floors, and each imports only those below it. From the top:
//!
//! | Floor | What it holds |
//! |---|---|
//! | `training` | The loop over epochs, with its batches, snapshots and teachers |
//! | `network` | A whole model: the only place that knows every architecture |
//! | `parsers` | Greedy, biaffine and joint: how each is made, extended and scored |
//! | `words` | The segmenter, the embeddings and the tagger |
//! | `oracle` | Which moves lead to a tree |
//! | `corpus` | Treebanks, grammars, clusters and pretrained vectors, as numbers |
//! | `learning` | Layers, the loss, gradients and the optimiser, which know nothing of language |
//! | `settings` | What the user chooses, and the presets |
//!
//! This is a part of the `arclet` command, and has no stable API.

mod corpus;
mod learning;
mod network;
mod oracle;
mod parsers;
mod settings;
mod training;
mod words;

pub use crate::corpus::grammar::Grammar;
pub use crate::corpus::{Corpus, NewName};
pub use crate::network::Initial;
pub use crate::network::narrowing::Narrowing;
pub use crate::settings::preset::Preset;
pub use crate::settings::{Architecture, Method, Oracle, Part, Rounding, Settings, Stack, System};
pub use crate::training::morphology::Learnt;
pub use crate::training::snapshot::Snapshot;
pub use crate::training::teacher::Teachers;
pub use crate::training::{Best, Event, Start, Training};
