//! The limits of each setting, and which settings a model has a use for.

use anyhow::{Result, ensure};
use arclet_core::internal::joint::{FOCUS, GRAMS};
use arclet_core::internal::{MAX_LAYERS, MAX_SIZE, TABLE_STEP, TILE_COLUMNS, WINDOW};

use crate::settings::{Architecture, Oracle, Settings, Stack, System};

const WIDEST_LAYER: usize = 4096;
/// An LSTM's matrix has a row for each gate of each unit.
const GATES: usize = 4;
/// The most rows or columns of a matrix that a blob can hold, once they are padded to whole tiles.
const LONGEST_SIDE: usize = MAX_SIZE - TILE_COLUMNS;
/// The most weights of one slot. A parser has up to about fifty slots.
const LARGEST_SLOT: usize = 1 << 20;

impl Architecture {
    /// Whether a model of this kind ever reads the setting of this name.
    fn reads(self, setting: &str) -> bool {
        match setting {
            "feature-embedding" | "word-slots" | "tag-slots" | "child-slots" | "counts"
            | "rarest-row" | "exploration" | "mistakes" => self == Self::Greedy,
            "layers" | "label-projection" => self == Self::Biaffine,
            "tag-embedding" | "stack" => self == Self::Joint,
            "units" => self != Self::Greedy,
            "buckets" | "tagger" | "lstm" => self != Self::Joint,
            _ => true,
        }
    }
}

impl Settings {
    /// Refuses a setting that a model of this architecture would ignore.
    pub fn check_use_of(&self, setting: &str) -> Result<()> {
        ensure!(
            self.arch.reads(setting),
            "a {} model has no use for {setting}",
            format!("{:?}", self.arch).to_lowercase()
        );
        Ok(())
    }

    /// Why the setting of this name changes nothing, if other settings are the reason.
    pub fn why_idle(&self, setting: &str) -> Option<&'static str> {
        match setting {
            "exploration" if self.oracle == Oracle::Static => Some("without --oracle dynamic"),
            "segmenter-buckets" if self.segmenter == 0 => Some("with segmenter=0"),
            "tag-embedding" | "projection" if self.stack == Stack::None => Some("with stack=none"),
            _ => None,
        }
    }

    /// Refuses settings that could not be trained, or whose model no blob could hold.
    pub fn check(&self) -> Result<()> {
        self.check_widths()?;
        self.check_matrices()?;
        self.check_architecture()?;
        self.check_ranges()
    }

    fn check_widths(&self) -> Result<()> {
        // These may be 0, which leaves the layer out.
        let optional = ["lstm", "segmenter", "tag-embedding"];
        for (name, width) in [
            ("embedding", self.embedding),
            ("tagger", self.tagger),
            ("projection", self.projection),
            ("lstm", self.lstm),
            ("hidden", self.hidden),
            ("units", self.units),
            ("label-projection", self.label_projection),
            ("segmenter", self.segmenter),
            ("tag-embedding", self.tag_embedding),
        ] {
            let may_be_absent = optional.contains(&name)
                || (name == "projection" && self.arch == Architecture::Greedy);
            let least = if may_be_absent { 0 } else { TABLE_STEP };
            ensure!(
                width.is_multiple_of(TABLE_STEP) && (least..=WIDEST_LAYER).contains(&width),
                "{name} is {width}, and must be a multiple of {TABLE_STEP} from {least} to \
                 {WIDEST_LAYER}"
            );
        }
        let vector_fits = (self.projection + self.lstm).is_multiple_of(TILE_COLUMNS)
            && (self.projection > 0 || self.lstm == 0);
        ensure!(
            self.arch == Architecture::Joint || vector_fits,
            "projection and lstm must add up to a multiple of {TILE_COLUMNS}, and an lstm needs a \
             projection"
        );
        let most = (LARGEST_SLOT / self.hidden).min(WIDEST_LAYER);
        ensure!(
            (1..=most).contains(&self.feature_embedding),
            "feature-embedding must be from 1 to {most}, when hidden is {}",
            self.hidden
        );
        Ok(())
    }

    /// Each setting is narrow enough alone. These are the sides of matrices that multiply one.
    fn check_matrices(&self) -> Result<()> {
        let tagger = [
            ("embedding", WINDOW * self.embedding),
            ("lstm", GATES * self.lstm),
        ];
        let gates = ("units", GATES * self.units);
        let label = self.label_projection;
        let sides = match self.arch {
            Architecture::Greedy => tagger.to_vec(),
            Architecture::Biaffine => {
                [tagger, [gates, ("label-projection", label * (2 + label))]].concat()
            }
            Architecture::Joint => vec![
                gates,
                ("units", FOCUS * 2 * self.units),
                ("embedding", GRAMS * self.embedding + self.units),
            ],
        };
        for (name, side) in sides {
            ensure!(
                side <= LONGEST_SIDE,
                "{name} is too large: it gives a matrix a side of {side}, and a blob holds up to \
                 {LONGEST_SIDE}"
            );
        }
        Ok(())
    }

    fn check_architecture(&self) -> Result<()> {
        ensure!(
            (1..=MAX_LAYERS).contains(&self.layers),
            "layers must be from 1 to {MAX_LAYERS}"
        );
        ensure!(
            self.arch == Architecture::Greedy || self.system == System::ArcStandard,
            "only the greedy architecture has a choice of system"
        );
        Ok(())
    }

    fn check_ranges(&self) -> Result<()> {
        for (name, count) in [
            ("buckets", self.buckets.into()),
            ("segmenter-buckets", self.segmenter_buckets.into()),
            ("epochs", self.epochs),
            ("batch", self.batch),
        ] {
            ensure!(count > 0, "{name} cannot be 0");
        }
        ensure!(
            (0.0..1.0).contains(&self.dropout),
            "dropout must be at least 0 and below 1"
        );
        at_most("tag-slots", self.tag_slots as f32, 6.0)?;
        at_most("child-slots", self.child_slots as f32, 12.0)?;
        at_most("rarest-row", self.rarest_row, 1.0)?;
        at_most("rate", self.rate, 1.0)?;
        at_most("decay", self.decay, 10.0)?;
        at_most("embedding-decay", self.embedding_decay, 10.0)?;
        at_most("spoken", self.spoken, 1.0)?;
        at_most("nouns-as-verbs", self.nouns_as_verbs, 1.0)?;
        at_most("no-articles", self.no_articles, 1.0)?;
        at_most("stray-commas", self.stray_commas, 1.0)?;
        at_most("affix-dropout", self.affix_dropout, 1.0)?;
        at_most("grafts", self.grafts, 1.0)?;
        at_most("settling", self.settling, 1.0)?;
        at_most("generated-share", self.generated_share, 1000.0)?;
        at_most("exploration", self.exploration, 1.0)?;
        at_most("mistakes", self.mistakes, 1.0)?;
        at_most("silver-share", self.silver_share, 1000.0)?;
        at_most("silver-weight", self.silver_weight, 1000.0)
    }
}

fn at_most(name: &str, value: f32, most: f32) -> Result<()> {
    ensure!(
        (0.0..=most).contains(&value),
        "{name} must be from 0 to {most}"
    );
    Ok(())
}
