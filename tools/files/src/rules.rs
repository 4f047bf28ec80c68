//! Rules files.

use std::path::Path;

use anyhow::Result;
use arclet::internal::Decoding;

use crate::input::with_file;

/// The same blob, carrying the rules of a file in place of any others.
pub fn with_rules(model: &arclet::Model, path: &Path) -> Result<arclet::Model> {
    with_file(
        path,
        |file| Ok(model.with_rules_from(file, Decoding::Text)?),
    )
}
