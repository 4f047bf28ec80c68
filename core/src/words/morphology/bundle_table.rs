//! The classifier of features, laid out afresh for a desktop.
//!
//! A chip searches a bucket for each key, counts the votes feature by feature, and then adds up each
//! bundle. On a desktop most of that time goes to branches that cannot be foreseen. Here a key leads
//! straight to a *row*, which says what all its votes give to each bundle of the word's tag. The totals
//! are the same, and so is the winner.

use alloc::vec;
use alloc::vec::Vec;

use super::context::Context;
use super::feats::{self, Feats};
use crate::format::{Features, MAX_FEATURES, Vote, Votes, require};
use crate::text::character::bucket;

/// The scores of so many bundles fill a vector.
const LANES: usize = 8;
type Lanes = [i16; LANES];
/// The most memory that the rows may take, in [`Lanes`]. More would take too long to fill.
const MAX_LANES: usize = 1 << 18;
/// No word has as many keys.
const MAX_KEYS: usize = 128;
/// The most that a key may give to a bundle or a feature, if a total is never to overflow.
const HEAVIEST_KEY: u32 = i16::MAX as u32 / MAX_KEYS as u32;

/// What is worked out once for a model. It numbers the bundles from 0, tag after tag.
#[derive(Debug)]
pub struct BundleTable {
    keys: Keys,
    tags: Vec<Choice>,
}

/// The bundles that one tag allows.
#[derive(Debug)]
struct Choice {
    first_bundle: usize,
    /// How many [`Lanes`] a row has. With a single bundle there is no choice, and it has none.
    width: usize,
    /// One for each key, by its number. Spare lanes repeat the first bundle, which wins any tie.
    rows: Vec<Lanes>,
}

impl BundleTable {
    /// With the bundles, in order. `None` if the table would be too large, or a total could overflow.
    pub(crate) fn new<'a>(model: &Features<'a>) -> Option<(Self, Vec<Feats<'a>>)> {
        let (keys, votes) = Keys::of(&model.votes)?;
        let mut all_bundles = Vec::new();
        let mut tags = Vec::new();
        let mut lanes_left = MAX_LANES;
        for tag in 0..model.starts.len().saturating_sub(1) {
            let bundles = Vec::from_iter(feats::allowed(model, tag));
            let width = match bundles.len() {
                1 => 0,
                count => count.div_ceil(LANES),
            };
            lanes_left = lanes_left.checked_sub(width.saturating_mul(keys.count()))?;
            tags.push(Choice {
                first_bundle: all_bundles.len(),
                width,
                rows: rows_of(&bundles, width, &votes, keys.count())?,
            });
            all_bundles.extend(bundles);
        }
        Some((Self { keys, tags }, all_bundles))
    }

    /// The number of the bundle that [`feats::choose`] gives, unless the word's tag is unknown.
    #[inline(always)]
    pub(crate) fn choose(&self, model: &Features, word: &Context) -> Option<usize> {
        let choice = self.tags.get(word.tag())?;
        if choice.width == 0 {
            return Some(choice.first_bundle);
        }
        // A key with no votes is written too, and then written over, because that takes no branch.
        let mut voters = [0; MAX_KEYS];
        let mut count = 0;
        feats::each_key(
            model,
            word,
            #[inline(always)]
            |key| {
                let number = self.keys.number_of(key);
                if let Some(voter) = voters.get_mut(count % MAX_KEYS) {
                    *voter = number;
                }
                count += usize::from(number != Keys::NONE);
            },
        );

        // A score is in the high half, and in the low half what makes the first of equals win.
        let mut best = i32::MIN;
        for part in 0..choice.width {
            let mut totals = [0i16; LANES];
            for &voter in voters.get(..count)? {
                let lanes = choice.rows.get(usize::from(voter) * choice.width + part)?;
                for (total, &lane) in totals.iter_mut().zip(lanes) {
                    *total = total.wrapping_add(lane);
                }
            }
            for (bundle, total) in (part * LANES..).zip(totals) {
                best = best.max(i32::from(total) << 16 | i32::from(!(bundle as u16)));
            }
        }
        Some(choice.first_bundle + usize::from(!(best as u16)))
    }
}

/// The rows of a [`Choice`], for so many `keys`. Each vote comes with its key's number.
fn rows_of(
    bundles: &[Feats],
    width: usize,
    votes: &[(u16, Vote)],
    keys: usize,
) -> Option<Vec<Lanes>> {
    require(u16::try_from(bundles.len()).is_ok())?;
    let lanes = width * LANES;
    let mut lanes_of_feature = vec![Vec::new(); MAX_FEATURES];
    for lane in 0..lanes {
        for &feature in bundles.get(lane).or(bundles.first())?.numbers() {
            let known = lanes_of_feature.get_mut(usize::from(feature))?;
            // Were a feature to count twice in a bundle, the bound on a key's weight would not hold.
            require(known.last() != Some(&lane))?;
            known.push(lane);
        }
    }
    let mut rows = vec![[0; LANES]; keys * width];
    for &(key, vote) in votes {
        let row = rows
            .as_flattened_mut()
            .get_mut(usize::from(key) * lanes..)?;
        for &lane in lanes_of_feature.get(vote.output())? {
            *row.get_mut(lane)? += vote.weight();
        }
    }
    Some(rows)
}

/// Numbers the keys that have votes. It is a hash table so sparse that a search seldom takes a second step.
#[derive(Debug)]
struct Keys {
    /// How many the blob's table has.
    buckets: u16,
    /// By a key's [fingerprint](Vote::fingerprint), the number of the last key that has it.
    latest: Vec<u16>,
    entries: Vec<Entry>,
}

/// All that the blob keeps of a key is its fingerprint and its bucket.
#[derive(Clone, Copy, Debug)]
struct Entry {
    bucket: u16,
    /// The number of the key before it that has the same fingerprint.
    earlier: u16,
}

impl Keys {
    /// The number of any key that has no votes.
    const NONE: u16 = 0;

    /// With all the votes, each beside its key's number.
    fn of(table: &Votes) -> Option<(Self, Vec<(u16, Vote)>)> {
        let no_key = Entry {
            bucket: 0,
            earlier: Self::NONE,
        };
        let mut keys = Self {
            buckets: table.starts.len().checked_sub(1)? as u16,
            latest: vec![Self::NONE; Vote::FINGERPRINTS],
            entries: vec![no_key],
        };
        let mut votes = Vec::with_capacity(table.votes.len());
        let mut weights = vec![0; table.votes.len() + 1];
        for (bucket, &[start, end]) in (0..=u16::MAX).zip(table.starts.array_windows()) {
            for &vote in table.votes.get(start.into()..end.into())? {
                let number = keys.insert(bucket, vote.fingerprint())?;
                let weight = weights.get_mut(usize::from(number))?;
                *weight += u32::from(vote.weight().unsigned_abs());
                require(*weight <= HEAVIEST_KEY)?;
                votes.push((number, vote));
            }
        }
        Some((keys, votes))
    }

    /// One more than the highest number.
    fn count(&self) -> usize {
        self.entries.len()
    }

    /// Gives a key its number, unless it has one. Keys must come in the order of their buckets.
    fn insert(&mut self, bucket: u16, fingerprint: usize) -> Option<u16> {
        let latest = self.latest.get_mut(fingerprint)?;
        if *latest == Self::NONE || self.entries.get(usize::from(*latest))?.bucket != bucket {
            let earlier = core::mem::replace(latest, self.entries.len().try_into().ok()?);
            self.entries.push(Entry { bucket, earlier });
        }
        Some(*latest)
    }

    #[inline(always)]
    fn number_of(&self, key: u32) -> u16 {
        let bucket = bucket(key, self.buckets) as u16;
        let latest = self.latest.get(key as usize % Vote::FINGERPRINTS);
        let mut number = latest.copied().unwrap_or(Self::NONE);
        while let Some(entry) = self.entries.get(usize::from(number)) {
            if entry.earlier == Self::NONE || entry.bucket == bucket {
                return core::hint::select_unpredictable(
                    entry.bucket == bucket,
                    number,
                    Self::NONE,
                );
            }
            number = entry.earlier;
        }
        Self::NONE
    }
}
