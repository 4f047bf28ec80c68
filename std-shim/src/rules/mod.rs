//! Compiles rules into the sections that the core matches by.

mod actions;
mod automaton;
mod compiler;
mod fault;
mod file;
mod lists;
mod names;
mod pattern;
mod scanner;
mod syntax;
pub(crate) mod why;
mod word_tests;

use std::io::Read;

use self::file::Compiled;
use crate::blob::BlobBuilder;
use crate::columns::composed;
use crate::read::decoder::Decoding;
use crate::read::source::Source;
use crate::{Error, Model, Result};

const MOST_BYTES: usize = 64 << 20;

impl Model {
    /// The same model, carrying these rules in place of any that it has. They are written as in a
    /// rules file. Its [bytes](arclet_core::Model::as_bytes) are then a blob for a device.
    ///
    /// ```
    /// let model = arclet::Model::from_static(arclet_models::EN)?;
    /// let model = model.with_rules("command: {upos:VERB}=action >obj {}=thing")?;
    ///
    /// let mut sentence = arclet::Sentence::from_words(["open", "the", "door"]);
    /// model.parser().matching(true).parse(&mut sentence)?;
    /// assert_eq!(sentence.matches()[0].captures, [("action".into(), 1), ("thing".into(), 3)]);
    /// # Ok::<(), arclet::Error>(())
    /// ```
    pub fn with_rules(&self, rules: &str) -> Result<Self> {
        self.with_rules_from(rules.as_bytes(), Decoding::Utf8)
    }

    /// The same, from a file's bytes.
    #[doc(hidden)]
    pub fn with_rules_from(&self, rules: impl Read, decoding: Decoding) -> Result<Self> {
        self.carrying(&Compiled::of(&whole_text(rules, decoding)?, self.core())?)
    }

    fn carrying(&self, rules: &Compiled) -> Result<Self> {
        let mut blob = BlobBuilder::copy_of(self.core());
        for (tag, bytes) in &rules.sections {
            match bytes {
                Some(bytes) => blob.set_bytes(*tag, bytes.clone()),
                None => blob.remove(*tag),
            }
        }
        Self::from_bytes(&blob.finish()?)
    }
}

/// A rules file, composed, and with each line ended by a line feed.
fn whole_text(rules: impl Read, decoding: Decoding) -> Result<String> {
    let mut text = String::new();
    let mut source = Source::new(rules, decoding);
    while !source.has_ended {
        source.fill()?;
        while let Some(line) = source.line()? {
            text.extend([&*composed(line.text), "\n"]);
            if text.len() > MOST_BYTES {
                return Err(Error::at(
                    line.number,
                    format!("the rules are longer than the limit of {MOST_BYTES} bytes"),
                ));
            }
        }
    }
    Ok(text)
}
