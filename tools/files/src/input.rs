//! Files that commands read.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use arclet::internal::{Source, composed, decoded};
use arclet::{Reader, Sentence};

/// The path that stands for standard input.
pub(crate) const STANDARD_INPUT: &str = "-";

pub(crate) fn open(path: &Path) -> Result<Box<dyn Read + Send>> {
    if path == STANDARD_INPUT {
        return Ok(Box::new(std::io::stdin()));
    }
    ensure!(!path.is_dir(), "it is a folder");
    Ok(Box::new(File::open(path)?))
}

/// What messages call the file.
pub(crate) fn name(path: &Path) -> String {
    if path == STANDARD_INPUT {
        "standard input".into()
    } else {
        path.display().to_string()
    }
}

/// Calls `read` with a file's bytes. An error gets the file's name.
pub fn with_file<T>(
    path: &Path,
    read: impl FnOnce(Box<dyn Read + Send>) -> Result<T>,
) -> Result<T> {
    open(path).and_then(read).with_context(|| name(path))
}

/// Calls `visit` with each line that is not blank. An error gets the file and the line.
pub(crate) fn each_line(path: &Path, mut visit: impl FnMut(&str) -> Result<()>) -> Result<()> {
    with_file(path, |file| {
        let mut source = Source::new(decoded(file, true));
        while !source.has_ended {
            source.fill()?;
            while let Some(line) = source.line()? {
                if !line.text.trim().is_empty() {
                    visit(&composed(line.text)).with_context(|| format!("line {}", line.number))?;
                }
            }
        }
        Ok(())
    })
}

/// Calls `visit` with each sentence of a CoNLL-U file.
pub fn each_sentence(path: &Path, mut visit: impl FnMut(Sentence) -> Result<()>) -> Result<()> {
    with_file(path, |file| {
        for sentence in Reader::conllu(file) {
            visit(sentence?)?;
        }
        Ok(())
    })
}

/// The sentences of a CoNLL-U file, each of which must be a tree.
pub fn trees(path: &Path) -> Result<Vec<Sentence>> {
    let mut sentences = Vec::new();
    each_sentence(path, |sentence| {
        sentence.heads()?;
        sentences.push(sentence);
        Ok(())
    })?;
    Ok(sentences)
}
