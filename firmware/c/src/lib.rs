//! Arclet as a C library. The comments on public items become those of `include/arclet.h`.
//!
//! Every function checks its pointers for null and for alignment. What it cannot check is in its
//! `# Safety` section. "The header's contract" is what the header's first lines ask of every caller.

#![cfg_attr(target_os = "none", no_std)]
#![allow(unsafe_code, non_camel_case_types, reason = "this is the C API")]

#[cfg(feature = "actions")]
mod actions;
#[cfg(target_os = "none")]
mod bare;
mod memory;
mod model;
mod morphology;
mod parser;
mod status;
mod tree;
