//! The sections, a struct each.

pub(super) mod actions;
pub(super) mod biaffine;
pub(super) mod greedy;
pub(super) mod info;
pub(super) mod joint;
pub(super) mod lookups;
pub(super) mod morphology;
pub(super) mod orthography;
pub(super) mod rules;
pub(super) mod words;
