//! A parser that owns its workspace.

use crate::columns::Columns;
use crate::word::Prediction;
use crate::{Decoder, Error, Match, Model, Result, Sentence};

/// The most words that a sentence may have.
pub const MAX_WORDS: usize = 1000;

/// Parses sentences, one at a time.
#[derive(Clone, Debug)]
pub struct Parser<'m> {
    model: &'m Model,
    workspace: Vec<u32>,
    beam: u8,
    decoder: Option<Decoder>,
    is_matching: bool,
}

impl<'m> Parser<'m> {
    pub(crate) fn new(model: &'m Model) -> Self {
        Self {
            model,
            workspace: Vec::new(),
            beam: 0,
            decoder: None,
            is_matching: false,
        }
    }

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
        let is_matching = self.is_matching;
        let columns = Columns::new(sentence, keep_tags, self.model.core());
        let mut parser = self.core(sentence.words.len())?;
        let tree = parser
            .parse(&columns)
            .map_err(Error::in_sentence(sentence.line))?;
        let analysis = Analysis::of(&tree, is_matching, sentence.line)?;
        analysis.apply_to(sentence);
        Ok(())
    }

    pub(crate) fn model(&self) -> &Model {
        self.model
    }

    pub(crate) fn is_matching(&self) -> bool {
        self.is_matching
    }

    /// The core's parser, with room for `words` words or the most allowed.
    pub(crate) fn core(&mut self, words: usize) -> Result<arclet_core::Parser<'_>> {
        let model = self.model.core();
        let bytes = model.beam_workspace_bytes(words.clamp(1, MAX_WORDS), self.beam);
        let length = bytes.div_ceil(size_of::<u32>());
        if self.workspace.len() < length {
            self.workspace.resize(length, 0);
        }
        let workspace = &mut bytemuck::cast_slice_mut(&mut self.workspace)[..bytes];
        let mut parser = arclet_core::Parser::with_beam(model, workspace, self.beam)?;
        if let Some(decoder) = self.decoder {
            parser.set_decoder(decoder);
        }
        Ok(parser)
    }
}

/// What a parser says of a sentence, copied out of the core's tree, which may borrow the sentence.
pub(crate) struct Analysis {
    predictions: Vec<Prediction>,
    matches: Vec<Match>,
}

impl Analysis {
    /// Copies the tree of the sentence on `line`, and runs the model's rules on it if `is_matching`.
    pub fn of(tree: &arclet_core::Tree, is_matching: bool, line: usize) -> Result<Self> {
        let mut predictions = Vec::with_capacity(tree.len());
        predictions.extend(tree.words().map(Prediction::from));
        let matches = if is_matching {
            Match::all_in(tree).map_err(Error::in_sentence(line))?
        } else {
            Vec::new()
        };
        Ok(Self {
            predictions,
            matches,
        })
    }

    pub fn apply_to(self, sentence: &mut Sentence) {
        sentence.accept(self.predictions);
        sentence.matches = self.matches;
    }
}
