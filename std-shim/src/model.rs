//! A model that owns its blob, and a parser that owns its workspace.

use std::path::Path;

use arclet_core::Model as View;

use crate::columns::Columns;
use crate::sentence::Prediction;
use crate::{Decoder, Error, Input, Match, Reader, Result, Sentence};

/// The most words that a sentence may have.
pub const MAX_WORDS: usize = 1000;

enum Blob {
    Static(&'static [u8]),
    /// In words, for their alignment, and the length in bytes.
    Owned(Vec<u32>, usize),
}

self_cell::self_cell!(
    struct Loaded {
        owner: Blob,
        #[covariant]
        dependent: View,
    }
);

/// A validated blob. Threads can share one.
pub struct Model(Loaded);

impl Model {
    /// Reads a blob from a file.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        Self::from_bytes(&std::fs::read(path)?)
    }

    /// Copies a blob.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let mut words = vec![0; bytes.len().div_ceil(size_of::<u32>())];
        bytemuck::cast_slice_mut(&mut words)[..bytes.len()].copy_from_slice(bytes);
        Self::load(Blob::Owned(words, bytes.len()))
    }

    /// Uses in place a blob that is part of the program, such as those of `arclet-models`.
    pub fn from_static(bytes: &'static [u8]) -> Result<Self> {
        Self::load(Blob::Static(bytes))
    }

    fn load(blob: Blob) -> Result<Self> {
        let loaded = Loaded::try_new(blob, |blob| match blob {
            Blob::Static(bytes) => View::from_bytes(bytes),
            Blob::Owned(words, length) => View::from_bytes(&bytemuck::cast_slice(words)[..*length]),
        });
        Ok(Self(loaded?))
    }

    /// The core's view of the blob, which has its name, labels and sizes.
    pub fn core(&self) -> &arclet_core::Model<'_> {
        self.0.borrow_dependent()
    }

    /// A parser, for one thread.
    pub fn parser(&self) -> Parser<'_> {
        Parser {
            model: self,
            workspace: Vec::new(),
            beam: 0,
            decoder: None,
            is_matching: false,
        }
    }

    /// Splits running text into sentences, and parses them.
    pub fn parse_text(&self, text: &str) -> Result<Vec<Sentence>> {
        let mut parser = self.parser();
        let parse = |sentence: Result<Sentence>| {
            let mut sentence = sentence?;
            parser.parse(&mut sentence).map(|()| sentence)
        };
        Reader::new(text.as_bytes(), Input::Text, self)
            .map(parse)
            .collect()
    }
}

impl std::fmt::Debug for Model {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.core().fmt(f)
    }
}

/// Parses sentences, one at a time.
#[derive(Clone, Debug)]
pub struct Parser<'m> {
    model: &'m Model,
    workspace: Vec<u32>,
    beam: u8,
    decoder: Option<Decoder>,
    is_matching: bool,
}

impl Parser<'_> {
    /// Follows the `width` likeliest sequences of moves. A width of 0 or 1 gives the greedy trees.
    pub fn beam(self, width: u8) -> Self {
        Self {
            beam: width,
            ..self
        }
    }

    /// Has a biaffine model use this decoder, and not the one that suits its treebank.
    pub fn decoder(self, decoder: Decoder) -> Self {
        Self {
            decoder: Some(decoder),
            ..self
        }
    }

    /// Whether to run the model's rules on each tree, and leave the [matches](Sentence::matches) with it.
    pub fn matching(self, is_matching: bool) -> Self {
        Self {
            is_matching,
            ..self
        }
    }

    /// Predicts the sentence's tags and its tree, from its forms alone.
    pub fn parse(&mut self, sentence: &mut Sentence) -> Result<()> {
        self.annotate(sentence, false)
    }

    /// Predicts the sentence's tree, and the tags of only those words that have none.
    pub fn parse_tagged(&mut self, sentence: &mut Sentence) -> Result<()> {
        self.annotate(sentence, true)
    }

    pub(crate) fn annotate(&mut self, sentence: &mut Sentence, keep_tags: bool) -> Result<()> {
        let (columns, is_matching) = (
            Columns::new(sentence, keep_tags, self.model.core()),
            self.is_matching,
        );
        let mut parser = self.core(sentence.words.len())?;
        let refusal = |cause| Error::Sentence {
            line: sentence.line,
            cause,
        };
        let tree = parser.parse(&columns).map_err(refusal)?;
        let predictions: Vec<_> = tree.words().map(Prediction::from).collect();
        let find = || {
            tree.matches()
                .map(|found| found.map(Match::of))
                .collect::<Result<_, _>>()
        };
        sentence.matches = if is_matching {
            find().map_err(refusal)?
        } else {
            Vec::new()
        };
        sentence.accept(predictions);
        Ok(())
    }

    /// The core's parser, with room for `words` words or the most allowed.
    pub(crate) fn core(&mut self, words: usize) -> Result<arclet_core::Parser<'_>> {
        let bytes = self
            .model
            .core()
            .beam_workspace_bytes(words.clamp(1, MAX_WORDS), self.beam);
        self.workspace.resize(
            self.workspace.len().max(bytes.div_ceil(size_of::<u32>())),
            0,
        );
        let workspace = &mut bytemuck::cast_slice_mut(&mut self.workspace)[..bytes];
        let mut parser = arclet_core::Parser::with_beam(self.model.core(), workspace, self.beam)?;
        self.decoder
            .into_iter()
            .for_each(|decoder| parser.set_decoder(decoder));
        Ok(parser)
    }
}
