//! The names of layers and tensors.
//!
//! The two `Display` impls here are the only place that spells them. Checkpoints hold those
//! spellings, so one that is released never changes.

use std::fmt;

use arclet_core::internal::Attribute;

/// Which way an LSTM reads a sentence.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Direction {
    /// From the first word to the last.
    Forward,
    /// From the last word to the first.
    Backward,
}

impl Direction {
    /// In the order in which a BiLSTM joins their outputs.
    pub const BOTH: [Self; 2] = [Self::Forward, Self::Backward];
}

/// A matrix of weights, with or without a bias.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Layer {
    /// The rows that the segmenter's features pick.
    SegmenterHidden,
    /// Scores each kind of boundary.
    SegmenterOutput,

    /// The rows that a word's spelling picks. The last ones are the vocabulary's.
    TaggerEmbeddings,
    /// Reads a window of embeddings.
    TaggerHidden,
    /// Scores each tag.
    TaggerOutput,
    /// Scores each bundle of features. It only guides training, and no blob has it.
    TaggerFeatures,
    /// Makes a word's vector, for the parser.
    TaggerProjection,
    /// Reads the vectors from right to left.
    TaggerLstm,

    /// What the slot of this number adds to the hidden layer.
    GreedySlot(usize),
    /// Scores each action.
    GreedyActions,
    /// Scores the labels of an action. The number counts only the actions that add an arc.
    GreedyLabels(usize),

    /// One direction of the BiLSTM's layer of this number.
    BiaffineLstm(usize, Direction),
    /// A word as the head of an arc.
    BiaffineArcHead,
    /// A word as the dependent of an arc.
    BiaffineArcDependent,
    /// The biaffine matrix, which turns a dependent into a query for its head.
    BiaffineArcQuery,
    /// A word as a head, for labelling.
    BiaffineLabelHead,
    /// A word as a dependent, for labelling.
    BiaffineLabelDependent,
    /// Scores each label.
    BiaffineLabels,

    /// The embeddings of characters, n-grams and words. The last ones are the vocabulary's.
    JointStrings,
    /// One direction of the BiLSTM over n-grams.
    JointGrams(Direction),
    /// Reads the characters in focus.
    JointFirstContext,
    /// Reads the first layer of context.
    JointSecondContext,
    /// The embeddings of tags.
    JointTags,
    /// Makes a word's vector, for the stack.
    JointWord,
    /// The ordinary cell of the stack's LSTM.
    JointStack,
    /// The embeddings of arcs: a row for each label leftward, and then for each rightward.
    JointArcs,
    /// The tree cell of the stack's LSTM.
    JointTree,
    /// The tree cell's forget gate for the dependent.
    JointForget,
    /// The hidden layer that moves and labels are scored from.
    JointDecision,
    /// Scores each move.
    JointMoves,
    /// Scores each label of a leftward arc.
    JointLeftLabels,
    /// Scores each label of a rightward arc.
    JointRightLabels,
}

/// Whether a layer has a bias.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HasBias {
    /// A model that lacks it is refused.
    Always,
    /// An imported slot has one, to cancel what the other tool adds for a missing node. A native
    /// slot has none.
    Sometimes,
    /// The layer is a plain table of embeddings.
    Never,
}

impl Layer {
    /// Whether this layer has a bias.
    pub fn has_bias(self) -> HasBias {
        match self {
            Self::GreedySlot(_) => HasBias::Sometimes,
            Self::JointStrings | Self::JointTags | Self::JointArcs => HasBias::Never,
            _ => HasBias::Always,
        }
    }

    /// The name of its weights.
    pub const fn weight(self) -> TensorName {
        TensorName::Weight(self)
    }

    /// The name of its bias.
    pub const fn bias(self) -> TensorName {
        TensorName::Bias(self)
    }
}

/// One matrix of a model.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum TensorName {
    /// A layer's weights.
    Weight(Layer),
    /// A layer's bias, as one row.
    Bias(Layer),
    /// The bias of a greedy parser's hidden layer, whose weights are those of its slots.
    GreedyHiddenBias,
    /// A greedy parser's embeddings of an attribute's values.
    GreedyEmbeddings(Attribute),
    /// The [stored rows](crate::Slot::stored) of the slot of this number.
    GreedyStoredRows(usize),
}

impl TensorName {
    /// The layer that this is the weights or the bias of.
    pub fn layer(self) -> Option<Layer> {
        match self {
            Self::Weight(layer) | Self::Bias(layer) => Some(layer),
            Self::GreedyHiddenBias | Self::GreedyEmbeddings(_) | Self::GreedyStoredRows(_) => None,
        }
    }

    /// Whether it belongs to a greedy parser.
    pub fn is_greedy(self) -> bool {
        matches!(
            self.layer(),
            None | Some(Layer::GreedySlot(_) | Layer::GreedyActions | Layer::GreedyLabels(_))
        )
    }

    /// Whether it belongs to the segmenter.
    pub fn is_segmenter(self) -> bool {
        matches!(
            self.layer(),
            Some(Layer::SegmenterHidden | Layer::SegmenterOutput)
        )
    }
}

impl fmt::Display for Layer {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        use Direction::{Backward, Forward};
        match self {
            Self::SegmenterHidden => write!(out, "segmenter.hidden"),
            Self::SegmenterOutput => write!(out, "segmenter.output"),

            Self::TaggerEmbeddings => write!(out, "tagger.embeddings"),
            Self::TaggerHidden => write!(out, "tagger.hidden"),
            Self::TaggerOutput => write!(out, "tagger.output"),
            Self::TaggerFeatures => write!(out, "tagger.features"),
            Self::TaggerProjection => write!(out, "tagger.projection"),
            Self::TaggerLstm => write!(out, "tagger.lstm"),

            Self::GreedySlot(number) => write!(out, "parser.slot{number}"),
            Self::GreedyActions => write!(out, "parser.actions"),
            Self::GreedyLabels(number) => write!(out, "parser.labels{number}"),

            Self::BiaffineLstm(number, Forward) => write!(out, "biaffine.lstm{number}.forward"),
            Self::BiaffineLstm(number, Backward) => write!(out, "biaffine.lstm{number}.backward"),
            Self::BiaffineArcHead => write!(out, "biaffine.arc.head"),
            Self::BiaffineArcDependent => write!(out, "biaffine.arc.dependent"),
            Self::BiaffineArcQuery => write!(out, "biaffine.arc.query"),
            Self::BiaffineLabelHead => write!(out, "biaffine.label.head"),
            Self::BiaffineLabelDependent => write!(out, "biaffine.label.dependent"),
            Self::BiaffineLabels => write!(out, "biaffine.labels"),

            Self::JointStrings => write!(out, "joint.strings"),
            Self::JointGrams(Forward) => write!(out, "joint.grams.forward"),
            Self::JointGrams(Backward) => write!(out, "joint.grams.backward"),
            Self::JointFirstContext => write!(out, "joint.context0"),
            Self::JointSecondContext => write!(out, "joint.context1"),
            Self::JointTags => write!(out, "joint.tags"),
            Self::JointWord => write!(out, "joint.word"),
            Self::JointStack => write!(out, "joint.stack"),
            Self::JointArcs => write!(out, "joint.arcs"),
            Self::JointTree => write!(out, "joint.tree"),
            Self::JointForget => write!(out, "joint.forget"),
            Self::JointDecision => write!(out, "joint.decision"),
            Self::JointMoves => write!(out, "joint.moves"),
            Self::JointLeftLabels => write!(out, "joint.labels0"),
            Self::JointRightLabels => write!(out, "joint.labels1"),
        }
    }
}

impl fmt::Display for TensorName {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Self::Weight(layer) => write!(out, "{layer}.weight"),
            Self::Bias(layer) => write!(out, "{layer}.bias"),
            Self::GreedyHiddenBias => write!(out, "parser.hidden.bias"),
            Self::GreedyEmbeddings(Attribute(number)) => write!(out, "parser.embeddings{number}"),
            Self::GreedyStoredRows(number) => write!(out, "{}.rows", Layer::GreedySlot(number)),
        }
    }
}
