//! A model's sizes, and how it is trained.

use anyhow::{Context, Result, bail, ensure};
use arclet_core::internal::{MAX_LAYERS, TABLE_STEP, TILE_COLUMNS};
use arclet_float::Parser;
use serde::{Deserialize, Serialize};

use crate::rounding::Rounding;

/// The kinds of parser.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum Architecture {
    /// Transition-based: the fastest, and needs no heap
    Greedy,
    /// Graph-based: the most accurate
    Biaffine,
    /// Finds words, tags and arcs together, for scripts without spaces
    Joint,
}

impl Architecture {
    /// That of a model.
    pub fn of(model: &arclet_float::Model) -> Self {
        match model.parser {
            Parser::Greedy(_) => Self::Greedy,
            Parser::Biaffine(_) => Self::Biaffine,
            Parser::Joint(_) => Self::Joint,
        }
    }
}

/// How a joint model sums up its stack.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Stack {
    /// With a tree cell for each subtree.
    Tree,
    /// With an ordinary cell for each subtree's head word.
    Plain,
    /// Not at all.
    None,
}

/// The transition systems that can be trained.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum System {
    /// For trees whose arcs do not cross
    ArcStandard,
    /// The same trees, with each word attached as early as it can be
    ArcEager,
    /// For any tree
    Swap,
}

impl From<System> for arclet_core::internal::System {
    fn from(system: System) -> Self {
        match system {
            System::ArcStandard => Self::ArcStandard,
            System::ArcEager => Self::ArcEager,
            System::Swap => Self::Swap,
        }
    }
}

/// Which configurations a transition-based parser learns from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum Oracle {
    /// Those on the way to the right tree
    Static,
    /// Also those that its own mistakes lead to
    Dynamic,
}

/// Everything that decides what training makes of a treebank. `docs/training.md` explains each field.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[allow(missing_docs)]
pub struct Settings {
    pub arch: Architecture,
    pub system: System,
    pub words: usize,
    pub buckets: u16,
    pub embedding: usize,
    pub tagger: usize,
    pub projection: usize,
    pub lstm: usize,
    pub hidden: usize,
    pub feature_embedding: usize,
    pub word_slots: usize,
    pub tag_slots: usize,
    pub child_slots: usize,
    pub counts: bool,
    pub rarest_row: f32,
    pub layers: usize,
    pub units: usize,
    pub label_projection: usize,
    pub tag_embedding: usize,
    pub stack: Stack,
    pub segmenter: usize,
    pub segmenter_buckets: u16,

    pub seed: u64,
    pub epochs: usize,
    pub batch: usize,
    pub rate: f32,
    pub decay: f32,
    pub dropout: f32,
    pub spoken: f32,
    pub verbing: f32,
    pub oracle: Oracle,
    pub exploration: f32,
    pub mistakes: f32,
    pub rounding: Rounding,
    pub silver_share: f32,
    pub silver_weight: f32,
}

impl Settings {
    /// These settings, made gentler, to go on training `model`.
    pub fn continuing(self, model: &arclet_float::Model) -> Self {
        let rounding = if model.is_packed {
            Rounding::Int4
        } else {
            self.rounding
        };
        Self {
            rate: 0.002,
            decay: 0.0,
            epochs: 20,
            rounding,
            ..self
        }
    }

    /// The settings that a model has for good, once it is made.
    pub fn shape(&self) -> impl PartialEq + use<> {
        let words = (
            self.buckets,
            self.embedding,
            self.tagger,
            self.projection,
            self.lstm,
        );
        let slots = (
            self.word_slots,
            self.tag_slots,
            self.child_slots,
            self.counts,
            self.feature_embedding,
        );
        let recurrent = (
            self.layers,
            self.units,
            self.label_projection,
            self.tag_embedding,
            self.stack,
        );
        (
            self.arch,
            self.system,
            self.hidden,
            words,
            slots,
            recurrent,
            self.segmenter,
            self.segmenter_buckets,
        )
    }

    /// Changes one setting, given as `name=value`.
    pub fn set(&mut self, assignment: &str) -> Result<()> {
        let (name, value) = assignment
            .split_once('=')
            .context("a setting is written as name=value")?;
        let mut all: serde_json::Map<_, _> = serde_json::from_value(serde_json::to_value(&*self)?)?;
        let Some(place) = all.get_mut(name) else {
            bail!(
                "there is no setting {name}; there are {}",
                Vec::from_iter(all.keys().cloned()).join(", ")
            );
        };
        *place = serde_json::from_str(value).unwrap_or_else(|_| value.into());
        *self = serde_json::from_value(all.into())
            .with_context(|| format!("{name} cannot be {value}"))?;
        Ok(())
    }

    pub(crate) fn check(&self) -> Result<()> {
        let Self {
            embedding,
            tagger,
            projection,
            lstm,
            hidden,
            units,
            label_projection,
            ..
        } = *self;
        let others = [self.segmenter, self.tag_embedding];
        let widths = [
            embedding,
            tagger,
            projection,
            lstm,
            hidden,
            units,
            label_projection,
        ];
        ensure!(
            widths
                .iter()
                .chain(&others)
                .all(|width| width.is_multiple_of(TABLE_STEP) && *width <= 4096),
            "the width of each layer must be a multiple of {TABLE_STEP}, up to 4096"
        );
        ensure!(
            self.arch == Architecture::Joint
                || (projection + lstm).is_multiple_of(TILE_COLUMNS)
                    && (projection > 0 || lstm == 0),
            "projection and lstm must add up to a multiple of {TILE_COLUMNS}, and an lstm needs a projection"
        );
        let buckets = self.buckets.min(self.segmenter_buckets).into();
        ensure!(
            ![
                embedding,
                tagger,
                hidden,
                buckets,
                self.feature_embedding,
                self.epochs,
                self.batch
            ]
            .contains(&0),
            "embedding, tagger, hidden, feature-embedding, the buckets, epochs and batch cannot be 0"
        );
        ensure!(
            self.arch == Architecture::Greedy
                || ![projection, units, label_projection].contains(&0)
                    && (1..=MAX_LAYERS).contains(&self.layers),
            "projection, units and label-projection cannot be 0, and layers must be from 1 to {MAX_LAYERS}"
        );
        ensure!(
            self.arch == Architecture::Greedy || self.system == System::ArcStandard,
            "only the greedy architecture has a choice of system"
        );
        ensure!(
            (0.0..1.0).contains(&self.dropout),
            "dropout must be at least 0 and below 1"
        );
        for (name, value, most) in [
            ("tag-slots", self.tag_slots as f32, 6.0),
            ("child-slots", self.child_slots as f32, 12.0),
            ("rarest-row", self.rarest_row, 1.0),
            ("rate", self.rate, 1.0),
            ("decay", self.decay, 10.0),
            ("spoken", self.spoken, 1.0),
            ("verbing", self.verbing, 1.0),
            ("exploration", self.exploration, 1.0),
            ("mistakes", self.mistakes, 1.0),
            ("silver-share", self.silver_share, 1000.0),
            ("silver-weight", self.silver_weight, 1000.0),
        ] {
            ensure!(
                (0.0..=most).contains(&value),
                "{name} must be from 0 to {most}"
            );
        }
        Ok(())
    }
}
