//! Compiles rules into the section that the core matches by.

mod automaton;
mod compiler;
mod fault;
mod names;
mod pattern;
mod syntax;

use std::io::Read;

use arclet_core::internal::format::{self, Section};

use self::compiler::Compiler;
use crate::blob::BlobBuilder;
use crate::columns::composed;
use crate::read::decoder::Decoding;
use crate::read::source::Source;
use crate::{Error, Model, Result};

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
        let mut blob = BlobBuilder::copy_of(self.core());
        blob.set_bytes(format::Rules::TAG, compile(rules, decoding, self.core())?);
        Self::from_bytes(&blob.finish()?)
    }
}

/// The section of a rules file, for a model.
fn compile(rules: impl Read, decoding: Decoding, model: &arclet_core::Model) -> Result<Vec<u8>> {
    let mut compiler = Compiler::new(model);
    let mut source = Source::new(rules, decoding);
    while !source.has_ended {
        source.fill()?;
        while let Some(line) = source.line()? {
            let text = composed(line.text);
            compiler
                .add(&text)
                .map_err(|fault| Error::at(line.number, fault.describe(&text)))?;
        }
    }
    compiler
        .finish()
        .ok_or_else(|| Error::at(1, "there are no rules"))
}
