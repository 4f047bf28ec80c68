//! From input to words, and to what is known of each before it has a head: its tag and its vector.

pub(crate) mod node;
mod preprocessor;
pub(crate) mod segmenter;
mod sentence;
pub(crate) mod tagger;

pub(crate) use preprocessor::{Preprocessor, Progress};
pub(crate) use sentence::{Milestone, Sentence};
