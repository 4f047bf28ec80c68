//! A desktop program written against Arclet 0.1.0. It is never edited: see `../README.md`.
//!
//! Types are spelled out wherever they could be inferred, so that a change to one does not compile.

#![cfg(test)]
// A later compiler may have more to say, and a later release may deprecate.
#![allow(warnings, clippy::all)]

mod desktop;
mod embedded;
mod traits;
mod update;

macro_rules! frozen {
    ($name:literal) => {
        concat!(env!("CARGO_MANIFEST_DIR"), "/../../data/format-1/", $name)
    };
}

const INT8_PATH: &str = frozen!("int8.arclet");
static INT8: &[u8] = arclet_core::include_model!(frozen!("int8.arclet"));
static F16: &[u8] = arclet_core::include_model!(frozen!("f16.arclet"));
static LOOKUPS: &[u8] = arclet_core::include_model!(frozen!("swap-lookups.arclet"));
static BIAFFINE: &[u8] = arclet_core::include_model!(frozen!("biaffine.arclet"));
static JOINT: &[u8] = arclet_core::include_model!(frozen!("joint.arclet"));

/// How many words of the sentence below all those blobs attach rightly. They differ on the hall.
const AGREED: usize = 6;

const SENTENCE: &str = "Dim the red lamp in the hall.";
const FORMS: [&str; 8] = ["Dim", "the", "red", "lamp", "in", "the", "hall", "."];
const TAGS: [&str; 8] = ["VERB", "DET", "ADJ", "NOUN", "ADP", "DET", "NOUN", "PUNCT"];
const HEADS: [usize; 8] = [0, 4, 4, 1, 7, 7, 4, 1];
const LABELS: [&str; 8] = [
    "root", "det", "amod", "obj", "case", "det", "nmod:loc", "punct",
];
const TWO_SENTENCES: &str = "Dim the red lamp in the hall. open a door now near the shed!";
