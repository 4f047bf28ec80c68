//! A model's classifiers of lemmas and features.

use arclet_core::internal::format::{Blob, Features, Lemmas, Section, Tag};
use serde::{Deserialize, Serialize};

/// The two sections, as a blob holds them. Their weights are integers at any precision, so there is
/// nothing to convert.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[allow(missing_docs, reason = "each is the section of that name")]
pub struct Morphology {
    pub lemmas: Option<Vec<u8>>,
    pub features: Option<Vec<u8>>,
}

impl Morphology {
    /// That of a blob.
    pub fn of(blob: Blob) -> Self {
        Self {
            lemmas: blob.section(Lemmas::TAG).map(Vec::from),
            features: blob.section(Features::TAG).map(Vec::from),
        }
    }

    /// Whether it has neither section.
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// Each section's tag, and its bytes if it is there.
    pub fn sections(&self) -> [(Tag, Option<&[u8]>); 2] {
        [
            (Lemmas::TAG, self.lemmas.as_deref()),
            (Features::TAG, self.features.as_deref()),
        ]
    }
}
