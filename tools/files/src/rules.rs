//! Rules files.

use std::path::Path;

use anyhow::Result;
use arclet::internal::{Decoding, compile_rules};

use crate::input::with_file;

/// The section that a rules file compiles to, for a model that gives these tags and labels.
pub fn rules(path: &Path, tags: &[String], labels: &[String]) -> Result<Vec<u8>> {
    let tags = Vec::from_iter(tags.iter().map(String::as_str));
    let labels = Vec::from_iter(labels.iter().map(String::as_str));
    with_file(path, |file| {
        Ok(compile_rules(file, Decoding::Text, &tags, &labels)?)
    })
}

/// The same blob, carrying the rules of a file in place of any others.
pub fn with_rules(model: &arclet::Model, path: &Path) -> Result<arclet::Model> {
    with_file(
        path,
        |file| Ok(model.with_rules_from(file, Decoding::Text)?),
    )
}
