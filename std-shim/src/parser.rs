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
    matching: Matching,
}

/// What a parser does about its model's rules.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Matching {
    is_on: bool,
    keeps_going: bool,
}

impl<'m> Parser<'m> {
    pub(crate) fn new(model: &'m Model) -> Self {
        Self {
            model,
            workspace: Vec::new(),
            beam: 0,
            decoder: None,
            matching: Matching {
                is_on: false,
                keeps_going: false,
            },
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
    pub fn matching(mut self, is_matching: bool) -> Self {
        self.matching.is_on = is_matching;
        self
    }

    /// Whether a rule that reaches the matcher's step limit is only
    /// [noted in its sentence](Sentence::exhausted_rule). Otherwise that is an error.
    pub fn keep_going(mut self, keeps_going: bool) -> Self {
        self.matching.keeps_going = keeps_going;
        self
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
        let matching = self.matching;
        let model = self.model;
        let columns = Columns::new(sentence, keep_tags, self.model.core());
        let mut parser = self.core(sentence.words.len())?;
        let tree = parser
            .parse(&columns)
            .map_err(Error::in_sentence(sentence.line))?;
        let analysis = Analysis::of(&tree, model, matching, sentence.line)?;
        analysis.apply_to(sentence);
        Ok(())
    }

    pub(crate) fn model(&self) -> &'m Model {
        self.model
    }

    pub(crate) fn matching_options(&self) -> Matching {
        self.matching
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
    exhausted_rule: Option<String>,
}

impl Analysis {
    /// Copies the tree of the sentence on `line`, and runs the rules on it as `matching` says.
    pub fn of(
        tree: &arclet_core::Tree,
        model: &Model,
        matching: Matching,
        line: usize,
    ) -> Result<Self> {
        let mut predictions = Vec::with_capacity(tree.len());
        predictions.extend(tree.words().map(Prediction::from));
        let mut analysis = Self {
            predictions,
            matches: Vec::new(),
            exhausted_rule: None,
        };
        if matching.is_on {
            match Match::all_in(tree) {
                Ok(matches) => analysis.matches = matches,
                Err(arclet_core::Error::TooManySteps { rule, .. }) if matching.keeps_going => {
                    let name = model.core().rules().nth(rule - 1);
                    analysis.exhausted_rule = name.map(String::from);
                }
                Err(cause) => return Err(Error::Sentence { line, cause }),
            }
        }
        Ok(analysis)
    }

    pub fn apply_to(self, sentence: &mut Sentence) {
        sentence.accept(self.predictions);
        sentence.matches = self.matches;
        sentence.exhausted_rule = self.exhausted_rule;
    }
}
