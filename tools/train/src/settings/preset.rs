//! Ready-made settings.

use anyhow::{Result, ensure};

use crate::settings::{Architecture, Method, Oracle, Rounding, Settings, Stack, System};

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

impl Settings {
    /// A preset's settings.
    pub fn of(arch: Architecture, preset: Preset) -> Result<Self> {
        let plain = Self::of_first_release(arch, preset)?;
        Ok(match (arch, preset) {
            // Embeddings of four bits leave room for more and wider ones.
            (Architecture::Greedy, Preset::Small) => Self {
                words: 4550,
                buckets: 2000,
                embedding: 32,
                child_slots: 8,
                segmenter_buckets: 6144,
                optimiser: Method::Soap,
                epochs: 60,
                batch: 768,
                dropout: 0.1,
                decay: 0.08,
                embedding_decay: 0.12,
                grafts: 0.8,
                bundles: 300,
                affix_dropout: 0.2,
                settling: 0.6,
                rounding: Rounding::Int4,
                oracle: Oracle::Dynamic,
                ..plain
            },
            (Architecture::Greedy, Preset::Tiny | Preset::Large) => Self {
                oracle: Oracle::Dynamic,
                ..plain
            },
            _ => plain,
        })
    }

    /// What a preset meant in the first release. A training that it began goes on with these.
    pub fn of_first_release(arch: Architecture, preset: Preset) -> Result<Self> {
        let greedy = Self {
            arch,
            ..Self::greedy(preset)
        };
        ensure!(
            arch == Architecture::Greedy || preset != Preset::ChenManning,
            "the chen-manning preset is a greedy parser"
        );
        Ok(match arch {
            Architecture::Greedy => greedy,
            Architecture::Biaffine => greedy.biaffine(preset),
            Architecture::Joint => greedy.joint(preset),
        })
    }

    fn biaffine(self, preset: Preset) -> Self {
        let small = Self {
            projection: 64,
            lstm: 0,
            layers: 2,
            units: 64,
            hidden: 64,
            label_projection: 16,
            rate: 0.004,
            dropout: 0.25,
            spoken: 0.15,
            ..self
        };
        match preset {
            Preset::Tiny => Self {
                projection: 32,
                layers: 1,
                units: 32,
                hidden: 32,
                dropout: 0.15,
                ..small
            },
            Preset::Large => Self {
                words: 12_000,
                embedding: 64,
                projection: 128,
                layers: 3,
                units: 128,
                hidden: 128,
                label_projection: 24,
                batch: 1024,
                ..small
            },
            _ => Self {
                embedding: 32,
                ..small
            },
        }
    }

    fn joint(self, preset: Preset) -> Self {
        let small = Self {
            words: 24_000,
            embedding: 64,
            projection: 64,
            units: 96,
            hidden: 160,
            segmenter_buckets: 4096,
            rate: 0.004,
            dropout: 0.3,
            spoken: 0.0,
            ..self
        };
        match preset {
            Preset::Tiny => Self {
                words: 8000,
                embedding: 24,
                projection: 32,
                units: 32,
                hidden: 64,
                dropout: 0.15,
                ..small
            },
            // The paper's sizes and training.
            Preset::Large => Self {
                words: 60_000,
                embedding: 200,
                tag_embedding: 32,
                projection: 200,
                units: 200,
                hidden: 400,
                rate: 0.001,
                dropout: 0.2,
                ..small
            },
            _ => small,
        }
    }

    fn greedy(preset: Preset) -> Self {
        let small = Self {
            arch: Architecture::Greedy,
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
            tag_slots: 6,
            child_slots: 12,
            counts: true,
            rarest_row: 0.0003,
            layers: 2,
            units: 64,
            label_projection: 16,
            tag_embedding: 16,
            stack: Stack::Tree,
            segmenter: 8,
            segmenter_buckets: 4096,
            seed: 1,
            epochs: 30,
            batch: 512,
            rate: 0.005,
            decay: 0.05,
            dropout: 0.15,
            spoken: 0.25,
            nouns_as_verbs: 0.0,
            oracle: Oracle::Static,
            exploration: 0.7,
            mistakes: 0.0,
            rounding: Rounding::None,
            silver_share: 2.0,
            silver_weight: 1.0,
            generated_share: 0.2,
            no_articles: 0.0,
            stray_commas: 0.0,
            bundles: 0,
            affix_dropout: 0.0,
            settling: 0.0,
            optimiser: Method::Adam,
            grafts: 0.0,
            embedding_decay: 0.0,
            morphology: 1500,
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
                morphology: 600,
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
                morphology: 8000,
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
}
