//! Rules files.

use std::path::Path;

use anyhow::Result;
use arclet::internal::{Decoding, Explainer};
use arclet_core::internal::format::{Actions, Frame, Rules, Section};

use crate::input::with_file;

/// The same blob, carrying the rules of a file in place of any others.
pub fn with_rules(model: &arclet::Model, path: &Path) -> Result<arclet::Model> {
    with_file(
        path,
        |file| Ok(model.with_rules_from(file, Decoding::Text)?),
    )
}

/// The same, with what it takes to say why a rule does not fit.
pub fn explainer(model: &arclet::Model, path: &Path) -> Result<Explainer> {
    with_file(path, |file| {
        Ok(Explainer::new(model, file, Decoding::Text)?)
    })
}

/// The sections of a blob that hold its rules.
pub fn rule_sections(model: &arclet::Model) -> Vec<Frame<'_>> {
    let frames = model.core().blob().frames();
    frames
        .filter(|frame| [Rules::TAG, Actions::TAG].contains(&frame.tag))
        .collect()
}
