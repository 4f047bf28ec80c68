//! Weights as the core's hash table.

use arclet_core::internal::character::bucket;
use arclet_core::internal::format::{Vote, Votes};

/// The most weights of a table, whose buckets' starts have 16 bits.
pub(crate) const MOST_WEIGHTS: usize = u16::MAX as usize;
/// Fewer would take more flash, and more would take more time.
const VOTES_A_BUCKET: usize = 3;
/// What a weight of 1 is stored as.
const SCALE: f32 = 3.0;

/// What a key says of an output.
#[derive(Clone, Copy)]
pub(crate) struct Weight {
    pub key: u32,
    /// None for a key that is the own key of a class. It is stored as 0.
    pub output: Option<u16>,
    pub value: f32,
}

/// Owns the arrays of [`Votes`].
pub(crate) struct Table {
    starts: Vec<u16>,
    votes: Vec<Vote>,
}

impl Table {
    pub fn new(mut weights: Vec<Weight>) -> Self {
        let buckets = weights.len().div_ceil(VOTES_A_BUCKET).max(1) as u16;
        weights.sort_by_key(|weight| (weight.key, weight.output));
        let start_of =
            |number: u16| weights.partition_point(|it| bucket(it.key, buckets) < number.into());
        let vote = |weight: &Weight| {
            let value = (SCALE * weight.value).round() as i8;
            let value = value.clamp(-Vote::HEAVIEST, Vote::HEAVIEST);
            Vote::new(weight.key, weight.output.unwrap_or(0), value)
        };
        Self {
            starts: (0..=buckets).map(|it| start_of(it) as u16).collect(),
            votes: weights.iter().map(vote).collect(),
        }
    }

    pub fn votes(&self) -> Votes<'_> {
        Votes {
            starts: &self.starts,
            votes: &self.votes,
        }
    }
}
