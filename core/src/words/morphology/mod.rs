//! Lemmas and features. They are worked out from the finished tree, for one word, when it is asked.
//!
//! The tree is what tells an imperative from an infinitive, and gives a verb its subject's person.
//! And since no network is involved, the same classifiers serve every architecture and precision.

#[cfg(feature = "std")]
pub(crate) mod bundle_table;
pub(crate) mod context;
mod feats;
mod lemma;
mod lemmatiser;

use self::context::Context;
pub use self::feats::Feats;
pub use self::lemma::Lemma;
use crate::format::{self, Blob, Result, Vote, Votes};
use crate::text::character::bucket;

/// The two classifiers. A model may have either, both or neither.
#[derive(Clone, Copy, Default)]
pub(crate) struct Morphology<'a> {
    pub lemmas: Option<format::Lemmas<'a>>,
    pub features: Option<format::Features<'a>>,
}

impl<'a> Morphology<'a> {
    #[inline(never)]
    pub fn load(blob: &Blob<'a>) -> Result<Self> {
        Ok(Self {
            lemmas: blob.load(lemmatiser::check)?,
            features: blob.load(feats::check)?,
        })
    }

    pub fn lemma(&self, word: &Context<'a>) -> Option<Lemma<'a>> {
        Some(lemmatiser::choose(self.lemmas.as_ref()?, word))
    }

    pub fn feats(&self, word: &Context) -> Option<Feats<'a>> {
        Some(feats::choose(self.features.as_ref()?, word))
    }
}

/// Calls `visit` with each vote of a key.
#[inline(always)]
fn each_vote(table: &Votes, key: u32, mut visit: impl FnMut(Vote)) {
    let buckets = table.starts.len().wrapping_sub(1) as u16;
    let bucket = bucket(key, buckets) as usize;
    if let Some(&[start, end]) = table.starts.get(bucket..bucket + 2)
        && let Some(votes) = table.votes.get(start.into()..end.into())
    {
        for &vote in votes {
            if vote.is_of(key) {
                visit(vote);
            }
        }
    }
}

/// Checks that the buckets are all the votes, and that each vote is for one of `outputs` things.
fn check_votes(table: &Votes, outputs: usize) -> Option<()> {
    format::require(table.starts.len() <= 1 << 16)?;
    // `is_sorted` would leave a path to a panic on the M0.
    format::require(table.starts.is_sorted_by(|a, b| a <= b))?;
    format::require(usize::from(*table.starts.last()?) == table.votes.len())?;
    format::require(table.votes.iter().all(|vote| vote.output() < outputs))
}
