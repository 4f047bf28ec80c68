//! From input to words, and to what is known of each: its tag and its vector, its lemma and features.

#[cfg(feature = "morphology")]
pub(crate) mod morphology;
pub(crate) mod node;
mod preprocessor;
pub(crate) mod segmenter;
mod sentence;
pub(crate) mod shortcuts;
pub(crate) mod tagger;
pub(crate) mod window;

pub(crate) use preprocessor::{Preprocessor, Progress};
pub(crate) use sentence::{Milestone, Sentence};
