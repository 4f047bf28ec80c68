//! A program written against Arclet's second release. It is never edited: see `../README.md`.
//!
//! Types are spelled out wherever they could be inferred, so that a change to one does not compile.

#![cfg(test)]
// A later compiler may have more to say, and a later release may deprecate.
#![allow(warnings, clippy::all)]

mod desktop;
mod embedded;

static BLOB: &[u8] = arclet_core::include_model!(concat!(
    env!("CARGO_MANIFEST_DIR"),
    "/../../data/format-1-sections/blob.arclet"
));

const DIM: &str = "Please dim the lamps to 12.5%. Dr. Who didn't open doors :)";
const TIMER: &str = "set a timer for two minutes";

// Firmware has these compiled in, from `arclet names`.
const LEVEL: u32 = 0x7e7f_a3b3;
const SLOT_WHICH: u32 = 0x51dd_ba2f;
const ENTRY_LAMP: u32 = 0x76b3_719d;
