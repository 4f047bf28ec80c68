//! The learned segmenter: from raw text to words, tokens and sentences.

pub(crate) mod atom;
pub(crate) mod boundary;
mod classifier;
pub(crate) mod context;
pub(crate) mod conventions;
mod expansion;
mod picker;
pub(crate) mod scan;

pub(crate) use classifier::Segmenter;
