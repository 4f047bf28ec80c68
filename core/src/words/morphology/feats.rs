//! A word's grammatical features, as one of the bundles that its tag allows.

use core::fmt;

use super::context::Context;
use super::{check_votes, each_vote};
use crate::format::{Features, MAX_FEATURES, Names};

/// A word's grammatical features, as Universal Dependencies names them.
///
/// It prints as CoNLL-U's FEATS column does: `Mood=Imp|VerbForm=Fin`, or `_` for none.
#[derive(Clone, Copy)]
pub struct Feats<'a> {
    names: Names<'a>,
    bundle: &'a [u8],
}

impl<'a> Feats<'a> {
    /// Each feature with its value, as in `Mood=Imp`.
    pub fn iter(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        let names = self.names;
        let numbers = self.bundle.iter();
        numbers.filter_map(move |&number| names.get(number.into()))
    }

    /// The value of a feature, if the word has it: `Imp`, for the `Mood` of an imperative.
    pub fn get(&self, name: &str) -> Option<&'a str> {
        self.iter()
            .find_map(|feature| feature.strip_prefix(name)?.strip_prefix('='))
    }

    #[cfg(feature = "std")]
    pub(super) fn numbers(&self) -> &'a [u8] {
        self.bundle
    }
}

impl fmt::Display for Feats<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut features = self.iter();
        f.write_str(features.next().unwrap_or("_"))?;
        for feature in features {
            f.write_str("|")?;
            f.write_str(feature)?;
        }
        Ok(())
    }
}

impl fmt::Debug for Feats<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

#[cfg(feature = "defmt")]
impl defmt::Format for Feats<'_> {
    fn format(&self, f: defmt::Formatter) {
        let mut features = self.iter();
        defmt::write!(f, "{=str}", features.next().unwrap_or("_"));
        for feature in features {
            defmt::write!(f, "|{=str}", feature);
        }
    }
}

/// Takes the first bundle off a list of them.
#[inline(always)]
fn next_bundle<'a>(list: &mut &'a [u8]) -> Option<&'a [u8]> {
    let (&count, rest) = list.split_first()?;
    let (bundle, rest) = rest.split_at_checked(count.into())?;
    *list = rest;
    Some(bundle)
}

fn bundles_of<'a>(model: &Features<'a>, tag: usize) -> Option<&'a [u8]> {
    let &[start, end] = model.starts.get(tag..)?.first_chunk()?;
    model.bundles.get(start as usize..end as usize)
}

/// What [`choose`] chooses among for a tag. If the tag has no bundle, that is the empty one.
#[cfg(feature = "std")]
pub(super) fn allowed<'a>(model: &Features<'a>, tag: usize) -> impl Iterator<Item = Feats<'a>> {
    let mut list = bundles_of(model, tag).unwrap_or_default();
    let first = next_bundle(&mut list).unwrap_or_default();
    let names = model.names;
    core::iter::successors(Some(first), move |_| next_bundle(&mut list))
        .map(move |bundle| Feats { names, bundle })
}

pub(super) fn check<'a>(stored: &Features<'a>) -> Option<Features<'a>> {
    for tag in 0..stored.starts.len().saturating_sub(1) {
        let mut list = bundles_of(stored, tag)?;
        while !list.is_empty() {
            next_bundle(&mut list)?;
        }
    }
    check_votes(&stored.votes, MAX_FEATURES)?;
    Some(*stored)
}

/// The bundle whose features have the most votes in all. The first wins a tie.
#[inline(never)]
pub(super) fn choose<'a>(model: &Features<'a>, word: &Context) -> Feats<'a> {
    let mut list = bundles_of(model, word.tag()).unwrap_or_default();
    let mut best = next_bundle(&mut list).unwrap_or_default();
    if !list.is_empty() {
        let mut scores = [0; MAX_FEATURES];
        each_key(model, word, |key| count(model, key, &mut scores));

        let mut best_score = total(best, &scores);
        while let Some(bundle) = next_bundle(&mut list) {
            let score = total(bundle, &scores);
            if score > best_score {
                best = bundle;
                best_score = score;
            }
        }
    }
    Feats {
        names: model.names,
        bundle: best,
    }
}

/// Calls `visit` with each key of a word that may vote.
#[inline(always)]
pub(super) fn each_key(model: &Features, word: &Context, mut visit: impl FnMut(u32)) {
    word.each_word_key(&mut visit);
    if model.expects_new_words.0 == Some(true) {
        word.each_new_word_key(&mut visit);
    }
    let is_telling = |label: u16| {
        let bit = usize::from(label).wrapping_sub(1);
        let byte = model.telling_labels.get(bit / 8);
        byte.is_some_and(|byte| byte >> (bit % 8) & 1 != 0)
    };
    word.each_tree_key(
        is_telling,
        #[inline(always)]
        |key, _| visit(key),
    );
}

#[inline(never)]
fn count(model: &Features, key: u32, scores: &mut [i16; MAX_FEATURES]) {
    each_vote(&model.votes, key, |vote| {
        if let Some(score) = scores.get_mut(vote.output()) {
            *score = score.wrapping_add(vote.weight());
        }
    });
}

#[inline(always)]
fn total(bundle: &[u8], scores: &[i16; MAX_FEATURES]) -> i32 {
    let score = |&number: &u8| scores.get(usize::from(number)).copied().unwrap_or(0);
    bundle.iter().map(score).map(i32::from).sum()
}
