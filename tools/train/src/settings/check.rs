//! The limits of each setting.

use anyhow::{Result, ensure};
use arclet_core::internal::{MAX_LAYERS, TABLE_STEP, TILE_COLUMNS};

use crate::settings::{Architecture, Settings, System};

const WIDEST_LAYER: usize = 4096;

impl Settings {
    pub(crate) fn check(&self) -> Result<()> {
        self.check_sizes()?;
        self.check_architecture()?;
        self.check_ranges()
    }

    fn check_sizes(&self) -> Result<()> {
        let widths = [
            self.embedding,
            self.tagger,
            self.projection,
            self.lstm,
            self.hidden,
            self.units,
            self.label_projection,
            self.segmenter,
            self.tag_embedding,
        ];
        let fits = |width: usize| width.is_multiple_of(TABLE_STEP) && width <= WIDEST_LAYER;
        ensure!(
            widths.into_iter().all(fits),
            "the width of each layer must be a multiple of {TABLE_STEP}, up to {WIDEST_LAYER}"
        );
        let vector_fits = (self.projection + self.lstm).is_multiple_of(TILE_COLUMNS)
            && (self.projection > 0 || self.lstm == 0);
        ensure!(
            self.arch == Architecture::Joint || vector_fits,
            "projection and lstm must add up to a multiple of {TILE_COLUMNS}, and an lstm needs a \
             projection"
        );
        let needed = [
            self.embedding,
            self.tagger,
            self.hidden,
            self.feature_embedding,
            self.buckets.into(),
            self.segmenter_buckets.into(),
            self.epochs,
            self.batch,
        ];
        ensure!(
            !needed.contains(&0),
            "embedding, tagger, hidden, feature-embedding, the buckets, epochs and batch cannot \
             be 0"
        );
        Ok(())
    }

    fn check_architecture(&self) -> Result<()> {
        if self.arch == Architecture::Greedy {
            return Ok(());
        }
        let needed = [self.projection, self.units, self.label_projection];
        ensure!(
            !needed.contains(&0) && (1..=MAX_LAYERS).contains(&self.layers),
            "projection, units and label-projection cannot be 0, and layers must be from 1 to \
             {MAX_LAYERS}"
        );
        ensure!(
            self.system == System::ArcStandard,
            "only the greedy architecture has a choice of system"
        );
        Ok(())
    }

    fn check_ranges(&self) -> Result<()> {
        ensure!(
            (0.0..1.0).contains(&self.dropout),
            "dropout must be at least 0 and below 1"
        );
        at_most("tag-slots", self.tag_slots as f32, 6.0)?;
        at_most("child-slots", self.child_slots as f32, 12.0)?;
        at_most("rarest-row", self.rarest_row, 1.0)?;
        at_most("rate", self.rate, 1.0)?;
        at_most("decay", self.decay, 10.0)?;
        at_most("spoken", self.spoken, 1.0)?;
        at_most("nouns-as-verbs", self.nouns_as_verbs, 1.0)?;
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
