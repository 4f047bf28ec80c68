//! Rules files.

use std::path::Path;

use anyhow::{Context, Result};
use arclet_convert::rules::{Compiler, Rules};

/// Compiles a rules file for a model that gives these tags and labels.
pub fn rules(
    path: &Path,
    tags: impl IntoIterator<Item = impl Into<String>>,
    labels: impl IntoIterator<Item = impl Into<String>>,
) -> Result<Rules> {
    let mut compiler = Compiler::new(
        tags.into_iter().map(Into::into).collect(),
        labels.into_iter().map(Into::into).collect(),
    );
    crate::input::each_line(path, |line| compiler.add(line))?;
    compiler
        .finish()
        .with_context(|| path.display().to_string())
}

/// The same blob, carrying the rules of a file in place of any others.
pub fn with_rules(model: &arclet::Model, path: &Path) -> Result<arclet::Model> {
    rules(path, model.core().tags(), model.core().labels())?.add_to(model)
}
