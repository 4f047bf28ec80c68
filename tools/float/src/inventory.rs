//! Which tensors a model must have, and which it may have.

use std::collections::BTreeMap;

use anyhow::{Result, ensure};
use arclet_core::internal::{Attribute, MAX_LAYERS};

use crate::greedy::Greedy;
use crate::model::Model;
use crate::name::{Direction, HasBias, Layer, TensorName};
use crate::parser::{Biaffine, Parser};
use crate::weights::Weights;

impl Model {
    /// Refuses a model that lacks a tensor, or has one that is no part of it. The error names it.
    pub fn check_tensors(&self) -> Result<()> {
        let inventory = Inventory::of(self)?;
        for (&name, &is_required) in &inventory.is_required {
            if is_required {
                self.weights.get(name)?;
            }
        }
        for (name, _) in self.weights.iter() {
            ensure!(
                inventory.is_required.contains_key(&name),
                "the tensor {name} is no part of this model"
            );
        }
        Ok(())
    }
}

/// Every tensor that a model's description allows.
///
/// The description does not say which optional layers a model has. So such a layer is required as
/// soon as there is a trace of it: half of it, or another layer that reads its output.
pub(crate) struct Inventory<'m> {
    weights: &'m Weights,
    is_required: BTreeMap<TensorName, bool>,
}

impl<'m> Inventory<'m> {
    pub fn of(model: &'m Model) -> Result<Self> {
        let mut inventory = Self {
            weights: &model.weights,
            is_required: BTreeMap::new(),
        };
        if model.segmenter.is_some() {
            inventory.require(&[Layer::SegmenterHidden, Layer::SegmenterOutput]);
        }
        if model.tagger.is_some() {
            inventory.tagger(model.parser.reads_vectors());
        }
        match &model.parser {
            Parser::Greedy(parser) => inventory.greedy(parser),
            Parser::Biaffine(parser) => inventory.biaffine(parser)?,
            Parser::Joint(_) => inventory.joint(),
        }
        Ok(inventory)
    }

    pub fn names(&self) -> impl Iterator<Item = TensorName> {
        self.is_required.keys().copied()
    }

    fn tagger(&mut self, parser_reads_vectors: bool) {
        self.require(&[
            Layer::TaggerEmbeddings,
            Layer::TaggerHidden,
            Layer::TaggerOutput,
        ]);
        self.optional(&[Layer::TaggerFeatures], false);
        let has_lstm = self.optional(&[Layer::TaggerLstm], false);
        self.optional(&[Layer::TaggerProjection], has_lstm || parser_reads_vectors);
    }

    fn greedy(&mut self, parser: &Greedy) {
        self.tensor(TensorName::GreedyHiddenBias, true);
        self.require(&[Layer::GreedyActions]);
        for number in 0..parser.arc_labels.len() {
            self.require(&[Layer::GreedyLabels(number)]);
        }
        // An imported parser may bring embeddings that none of its slots reads.
        for number in 0..Attribute::VECTOR.0 {
            self.tensor(TensorName::GreedyEmbeddings(Attribute(number)), false);
        }
        for (number, _) in (Attribute::LOOKUP.0..=u8::MAX).zip(&parser.lookups) {
            self.tensor(TensorName::GreedyEmbeddings(Attribute(number)), true);
        }
        for (number, slot) in parser.slots.iter().enumerate() {
            self.require(&[Layer::GreedySlot(number)]);
            self.tensor(
                TensorName::GreedyStoredRows(number),
                !slot.stored.is_empty(),
            );
            if slot.attribute != Attribute::VECTOR {
                self.tensor(TensorName::GreedyEmbeddings(slot.attribute), true);
            }
        }
    }

    fn biaffine(&mut self, parser: &Biaffine) -> Result<()> {
        ensure!(
            parser.layers <= MAX_LAYERS,
            "the BiLSTM has {} layers, and the limit is {MAX_LAYERS}",
            parser.layers
        );
        for number in 0..parser.layers {
            self.require(&Direction::BOTH.map(|way| Layer::BiaffineLstm(number, way)));
        }
        self.require(&[
            Layer::BiaffineArcHead,
            Layer::BiaffineArcDependent,
            Layer::BiaffineArcQuery,
            Layer::BiaffineLabelHead,
            Layer::BiaffineLabelDependent,
            Layer::BiaffineLabels,
        ]);
        Ok(())
    }

    fn joint(&mut self) {
        self.require(&Direction::BOTH.map(Layer::JointGrams));
        self.require(&[
            Layer::JointStrings,
            Layer::JointFirstContext,
            Layer::JointSecondContext,
            Layer::JointDecision,
            Layer::JointMoves,
            Layer::JointLeftLabels,
            Layer::JointRightLabels,
        ]);
        let tree_cell = [Layer::JointArcs, Layer::JointTree, Layer::JointForget];
        let has_tree_cell = self.optional(&tree_cell, false);
        let has_tags = self.optional(&[Layer::JointTags], self.joint_word_reads_tags());
        self.optional(
            &[Layer::JointWord, Layer::JointStack],
            has_tree_cell || has_tags,
        );
    }

    /// Whether a word's layer has more inputs than a string's embedding fills.
    fn joint_word_reads_tags(&self) -> bool {
        let word = self.weights.get(Layer::JointWord.weight());
        let strings = self.weights.get(Layer::JointStrings.weight());
        word.is_ok_and(|word| strings.is_ok_and(|strings| word.height() > strings.columns))
    }

    fn require(&mut self, layers: &[Layer]) {
        self.optional(layers, true);
    }

    /// Layers that a model has all of or none of. Returns whether this one must have them.
    fn optional(&mut self, layers: &[Layer], is_read: bool) -> bool {
        let is_required = is_read || layers.iter().any(|&layer| self.weights.has_layer(layer));
        for &layer in layers {
            self.tensor(layer.weight(), is_required);
            match layer.has_bias() {
                HasBias::Always => self.tensor(layer.bias(), is_required),
                HasBias::Sometimes => self.tensor(layer.bias(), false),
                HasBias::Never => {}
            }
        }
        is_required
    }

    fn tensor(&mut self, name: TensorName, is_required: bool) {
        *self.is_required.entry(name).or_default() |= is_required;
    }
}
