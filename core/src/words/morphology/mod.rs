//! Lemmas and features. They are worked out from the finished tree, for one word, when it is asked.
//!
//! The tree is what tells an imperative from an infinitive, and gives a verb its subject's person.
//! And since no network is involved, the same classifiers serve every architecture and precision.

pub(crate) mod context;
mod feats;
mod lemma;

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
            lemmas: blob.load(lemma::check)?,
            features: blob.load(feats::check)?,
        })
    }

    pub fn lemma(&self, word: &Context<'a>) -> Option<Lemma<'a>> {
        Some(lemma::choose(self.lemmas.as_ref()?, word))
    }

    pub fn feats(&self, word: &Context) -> Option<Feats<'a>> {
        Some(feats::choose(self.features.as_ref()?, word))
    }
}

/// The votes of a key.
#[inline(always)]
fn votes_of<'a>(table: &Votes<'a>, key: u32) -> impl Iterator<Item = Vote> + use<'a> {
    let buckets = table.starts.len().saturating_sub(1) as u16;
    let bounds = table.starts.get(bucket(key, buckets) as usize..);
    let &[start, end] = bounds.and_then(<[_]>::first_chunk).unwrap_or(&[0, 0]);
    let votes = table.votes.get(start.into()..end.into());
    let votes = votes.unwrap_or_default().iter().copied();
    votes.filter(move |vote| vote.is_of(key))
}

/// Checks that the buckets are all the votes, and that each vote is for one of `outputs` things.
fn check_votes(table: &Votes, outputs: usize) -> Option<()> {
    format::require(table.starts.len() <= 1 << 16 && table.starts.is_sorted())?;
    format::require(usize::from(*table.starts.last()?) == table.votes.len())?;
    format::require(table.votes.iter().all(|vote| vote.output() < outputs))
}
