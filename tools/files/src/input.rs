//! Files that commands read.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use arclet::internal::{Decoding, Source, composed};
use arclet::{Reader, Sentence};

use crate::say;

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
///
/// Tools that cut long words short may do so in the middle of a character. A line with such a word
/// is skipped, with a warning.
pub(crate) fn each_line(path: &Path, mut visit: impl FnMut(Line) -> Result<()>) -> Result<()> {
    let mut first_damaged = None;
    let mut damaged = 0;
    with_file(path, |file| {
        let mut source = Source::new(file, Decoding::LossyText);
        while !source.has_ended {
            source.fill()?;
            while let Some(line) = source.line()? {
                if line.text.trim().is_empty() {
                    continue;
                }
                let is_damaged = line.text.contains(char::REPLACEMENT_CHARACTER);
                if is_damaged {
                    damaged += 1;
                    first_damaged.get_or_insert(line.number);
                }
                let text = &composed(line.text);
                visit(Line { text, is_damaged })
                    .with_context(|| format!("line {}", line.number))?;
            }
        }
        Ok(())
    })?;
    if let Some(number) = first_damaged {
        say!(
            "warning: {}: {damaged} of the words are not valid UTF-8 and are skipped, the first on \
             line {number}",
            name(path)
        );
    }
    Ok(())
}

/// Calls `visit` with each line of a file that people write, less any comment, which starts with
/// `#`. An error gets the file and the line.
pub fn each_entry(path: &Path, mut visit: impl FnMut(&str) -> Result<()>) -> Result<()> {
    let mut entries = 0;
    each_line(path, |Line { text, is_damaged }| {
        let (entry, _comment) = text.split_once('#').unwrap_or((text, ""));
        ensure!(!is_damaged, "the line is not valid UTF-8");
        if entry.trim().is_empty() {
            return Ok(());
        }
        entries += 1;
        visit(entry.trim())
    })?;
    ensure!(entries > 0, "{}: the file lists nothing", name(path));
    Ok(())
}

/// A line of a list of words.
pub(crate) struct Line<'l> {
    pub text: &'l str,
    /// Whether it has a malformed character, so that its word is to be skipped.
    pub is_damaged: bool,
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
