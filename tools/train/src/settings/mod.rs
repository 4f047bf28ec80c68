//! A model's sizes, and how it is trained.

mod check;
pub(crate) mod preset;

use anyhow::{Context, Result, bail};
use arclet_float::Parser;
use serde::{Deserialize, Serialize};

/// Settings that were released under another name, which `--set` still takes.
const RENAMED: [Renamed; 1] = [Renamed {
    first: "verbing",
    now: "nouns-as-verbs",
}];

/// The settings that came after the first release, with the values that leave training as it was.
const ADDED: &str = ", generated_share: 0.2, no_articles: 0.0, stray_commas: 0.0, bundles: 0, affix_dropout: 0.0, settling: 0.0, optimiser: Adam, grafts: 0.0, embedding_decay: 0.0";

struct Renamed {
    first: &'static str,
    now: &'static str,
}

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

/// A part of a trained model that can be made anew.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, clap::ValueEnum)]
pub enum Part {
    /// What finds words and sentences
    Segmenter,
    /// A greedy model's classifier of moves
    Parser,
    /// What gives lemmas and features
    Morphology,
}

impl Part {
    /// Whether the setting of this name describes this part, and no other.
    pub fn has_setting(self, name: &str) -> bool {
        match self {
            Self::Segmenter => matches!(name, "segmenter" | "segmenter-buckets"),
            Self::Morphology => name == "morphology",
            Self::Parser => matches!(
                name,
                "system"
                    | "hidden"
                    | "feature-embedding"
                    | "word-slots"
                    | "tag-slots"
                    | "child-slots"
                    | "counts"
            ),
        }
    }
}

/// Which weights training rounds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Rounding {
    /// None.
    None,
    /// Each layer's, to eight bits.
    Int8,
    /// The embeddings of the tagger and the segmenter, to four bits. An int8 blob then packs them.
    Int4,
}

/// How gradients become steps.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Method {
    /// AdamW.
    Adam,
    /// AdamW on the axes along which each layer's gradients vary independently.
    Soap,
}

/// Everything that decides what training makes of a treebank. `docs/training.md` explains each
/// field.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[allow(missing_docs, reason = "the manual has them")]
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
    pub nouns_as_verbs: f32,
    pub oracle: Oracle,
    pub exploration: f32,
    pub mistakes: f32,
    pub rounding: Rounding,
    pub silver_share: f32,
    pub silver_weight: f32,
    pub generated_share: f32,
    pub no_articles: f32,
    pub stray_commas: f32,
    pub bundles: usize,
    pub affix_dropout: f32,
    pub settling: f32,
    pub optimiser: Method,
    pub grafts: f32,
    pub embedding_decay: f32,
    pub morphology: usize,
}

impl Settings {
    /// These settings, made gentler, to go on training `model`.
    pub fn continuing(self, model: &arclet_float::Model) -> Self {
        let rounding = if model.is_packed {
            Rounding::Int4
        } else {
            Rounding::None
        };
        Self {
            optimiser: Method::Adam,
            rate: 0.002,
            decay: 0.0,
            epochs: 20,
            bundles: 0,
            affix_dropout: 0.0,
            grafts: 0.0,
            embedding_decay: 0.0,
            rounding,
            ..self
        }
    }

    /// The settings that a model has for good, once it is made.
    pub fn shape(&self) -> impl PartialEq + use<> {
        // Whatever may change from one training of a model to the next is made the same here.
        Self {
            words: 0,
            rarest_row: 0.0,
            seed: 0,
            epochs: 0,
            batch: 0,
            rate: 0.0,
            decay: 0.0,
            dropout: 0.0,
            spoken: 0.0,
            nouns_as_verbs: 0.0,
            oracle: Oracle::Static,
            exploration: 0.0,
            mistakes: 0.0,
            rounding: Rounding::None,
            silver_share: 0.0,
            silver_weight: 0.0,
            generated_share: 0.0,
            no_articles: 0.0,
            stray_commas: 0.0,
            bundles: 0,
            affix_dropout: 0.0,
            settling: 0.0,
            optimiser: Method::Adam,
            grafts: 0.0,
            embedding_decay: 0.0,
            morphology: 0,
            ..*self
        }
    }

    /// Changes one setting, given as `name=value`.
    pub fn set(&mut self, assignment: &str) -> Result<()> {
        let (name, value) = assignment
            .split_once('=')
            .context("a setting is written as name=value")?;
        let mut all: serde_json::Map<_, _> = serde_json::from_value(serde_json::to_value(&*self)?)?;
        let renamed = RENAMED.iter().find(|renamed| renamed.first == name);
        let Some(place) = all.get_mut(renamed.map_or(name, |renamed| renamed.now)) else {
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

    /// All the settings as text, each under the name that it was first released with. A snapshot's
    /// fingerprint is made from this, and so outlasts a renaming.
    pub(crate) fn under_first_names(&self) -> String {
        // Lemmas and features are learnt after the last epoch, so no snapshot depends on them.
        let morphology = format!(", morphology: {}", self.morphology);
        let mut text = format!("{self:?}")
            .replace(&morphology, "")
            .replace(ADDED, "");
        for Renamed { first, now } in RENAMED {
            text = text.replace(&now.replace('-', "_"), &first.replace('-', "_"));
        }
        text
    }
}

#[cfg(test)]
mod tests {
    use super::preset::Preset;
    use super::*;

    fn tiny() -> Settings {
        Settings::of_first_release(Architecture::Greedy, Preset::Tiny).unwrap()
    }

    #[test]
    fn a_renamed_setting_answers_to_both_names() {
        for name in ["nouns-as-verbs", "verbing"] {
            let mut settings = tiny();
            settings.set(&format!("{name}=0.5")).unwrap();
            assert_eq!(
                settings,
                Settings {
                    nouns_as_verbs: 0.5,
                    ..tiny()
                }
            );
        }
    }

    #[test]
    fn the_text_that_snapshots_hash_is_as_released() {
        assert_eq!(
            tiny().under_first_names(),
            "Settings { arch: Greedy, system: ArcStandard, words: 700, buckets: 400, \
             embedding: 16, tagger: 32, projection: 16, lstm: 0, hidden: 48, \
             feature_embedding: 16, word_slots: 4, tag_slots: 6, child_slots: 8, counts: true, \
             rarest_row: 0.0003, layers: 2, units: 64, label_projection: 16, tag_embedding: 16, \
             stack: Tree, segmenter: 8, segmenter_buckets: 512, seed: 1, epochs: 30, batch: 512, \
             rate: 0.005, decay: 0.05, dropout: 0.15, spoken: 0.25, verbing: 0.0, \
             oracle: Static, exploration: 0.7, mistakes: 0.0, rounding: None, silver_share: 2.0, \
             silver_weight: 1.0 }"
        );
    }
}
