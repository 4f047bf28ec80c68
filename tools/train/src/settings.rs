//! A model's sizes, and how it is trained.

use anyhow::{Context, Result, bail, ensure};
use arclet_core::internal::{TABLE_STEP, TILE_COLUMNS};
use serde::{Deserialize, Serialize};

use crate::rounding::Rounding;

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

/// A ready-made choice of [`Settings`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Preset {
    /// For a narrow domain, in about 64 KiB
    Tiny,
    /// For a language, in about 256 KiB
    Small,
    /// For a language, in about 1 MiB
    Large,
    /// The paper's own network: 48 slots, 50 dimensions, 200 hidden units
    ChenManning,
}

/// Everything that decides what training makes of a treebank. `docs/training.md` explains each field.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[allow(missing_docs)]
pub struct Settings {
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
    pub child_slots: usize,
    pub counts: bool,
    pub rarest_row: f32,
    pub segmenter: usize,
    pub segmenter_buckets: u16,

    pub seed: u64,
    pub epochs: usize,
    pub batch: usize,
    pub rate: f32,
    pub decay: f32,
    pub dropout: f32,
    pub spoken: f32,
    pub oracle: Oracle,
    pub exploration: f32,
    pub mistakes: f32,
    pub rounding: Rounding,
    pub silver_share: f32,
    pub silver_weight: f32,
}

impl Settings {
    /// A preset's settings.
    pub fn of(preset: Preset) -> Self {
        let small = Self {
            system: System::ArcStandard,
            words: 3200,
            buckets: 1600,
            embedding: 24,
            tagger: 64,
            projection: 32,
            lstm: 16,
            hidden: 96,
            feature_embedding: 16,
            word_slots: 3,
            child_slots: 12,
            counts: true,
            rarest_row: 0.0003,
            segmenter: 8,
            segmenter_buckets: 4096,
            seed: 1,
            epochs: 30,
            batch: 512,
            rate: 0.005,
            decay: 0.05,
            dropout: 0.15,
            spoken: 0.25,
            oracle: Oracle::Static,
            exploration: 0.7,
            mistakes: 0.0,
            rounding: Rounding::None,
            silver_share: 2.0,
            silver_weight: 1.0,
        };
        match preset {
            Preset::Small => small,
            Preset::Tiny => Self {
                words: 700,
                buckets: 400,
                embedding: 16,
                tagger: 32,
                projection: 16,
                lstm: 0,
                hidden: 48,
                word_slots: 4,
                child_slots: 8,
                segmenter_buckets: 512,
                ..small
            },
            Preset::Large => Self {
                words: 8000,
                buckets: 4000,
                embedding: 48,
                tagger: 128,
                projection: 64,
                lstm: 64,
                hidden: 160,
                word_slots: 4,
                rarest_row: 0.00005,
                segmenter_buckets: 16_384,
                rate: 0.004,
                dropout: 0.25,
                ..small
            },
            Preset::ChenManning => Self {
                words: 10_000,
                projection: 0,
                lstm: 0,
                hidden: 200,
                feature_embedding: 50,
                word_slots: 18,
                counts: false,
                rarest_row: 0.0,
                epochs: 12,
                batch: 2048,
                rate: 0.003,
                dropout: 0.3,
                ..small
            },
        }
    }

    /// The same, made gentler, to go on training `model`.
    pub fn continuing(self, model: &arclet_float::Model) -> Self {
        let rounding = if model.is_packed { Rounding::Int4 } else { self.rounding };
        Self { rate: 0.002, decay: 0.0, epochs: 20, rounding, ..self }
    }

    /// Changes one setting, given as `name=value`.
    pub fn set(&mut self, assignment: &str) -> Result<()> {
        let (name, value) =
            assignment.split_once('=').context("a setting is written as name=value")?;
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
        let Self { embedding, tagger, projection, lstm, hidden, segmenter, .. } = *self;
        let widths = [embedding, tagger, projection, lstm, hidden, segmenter];
        ensure!(
            widths.iter().all(|width| width.is_multiple_of(TABLE_STEP) && *width <= 4096),
            "embedding, tagger, projection, lstm, hidden and segmenter must be multiples of {TABLE_STEP}, up to 4096"
        );
        ensure!(
            (projection + lstm).is_multiple_of(TILE_COLUMNS) && (projection > 0 || lstm == 0),
            "projection and lstm must add up to a multiple of {TILE_COLUMNS}, and an lstm needs a projection"
        );
        let buckets = self.buckets.min(self.segmenter_buckets).into();
        ensure!(
            ![embedding, tagger, hidden, buckets, self.feature_embedding, self.epochs, self.batch]
                .contains(&0),
            "embedding, tagger, hidden, feature-embedding, the buckets, epochs and batch cannot be 0"
        );
        ensure!((0.0..1.0).contains(&self.dropout), "dropout must be at least 0 and below 1");
        ensure!((0.0..=1000.0).contains(&self.silver_share), "silver-share must be from 0 to 1000");
        Ok(())
    }
}
