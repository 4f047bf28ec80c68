//! Chooses the edit that makes a word its lemma.

use super::context::Context;
use super::lemma::Lemma;
use super::{check_votes, each_vote};
use crate::format::{Lemmas, require};

/// The most scripts that are weighed for one word.
const MOST_CANDIDATES: usize = 32;

pub(super) fn check<'a>(stored: &Lemmas<'a>) -> Option<Lemmas<'a>> {
    require(stored.scripts.len() == stored.suffixes.len())?;
    check_votes(&stored.votes, stored.scripts.len())?;
    Some(*stored)
}

/// A script that has been proposed.
#[derive(Clone, Copy)]
struct Candidate {
    script: u16,
    score: i16,
}

type Candidates = heapless::Vec<Candidate, MOST_CANDIDATES>;

/// The word's lemma. A script is *proposed* by a vote of the very ending that it takes off. The other
/// keys only vote among the proposed ones, so that no script is used on a word that it does not suit.
#[inline(never)]
pub(super) fn choose<'a>(model: &Lemmas<'a>, word: &Context<'a>) -> Lemma<'a> {
    let mut candidates = Candidates::new();
    word.each_ending_key(|key, strip| count(model, key, Some(strip), &mut candidates));
    // With no rival, a script needs no more votes.
    let is_contested = candidates.len() > 1;
    if is_contested {
        for key in word.lemma_keys() {
            count(model, key, None, &mut candidates);
        }
    }

    let mut best = Lemma::unchanged(word.form());
    let mut best_score = i16::MIN;
    for candidate in &candidates {
        let Some(lemma) = apply(model, candidate.script.into(), word.form()) else {
            continue;
        };
        let mut score = candidate.score;
        if is_contested {
            each_vote(&model.votes, word.key_of_lemma(&lemma), |vote| {
                score = score.saturating_add(vote.weight());
            });
        }
        if score > best_score {
            best = lemma;
            best_score = score;
        }
    }
    best
}

/// Counts the votes of a key. That of an ending comes with the `strip` that takes the ending off.
#[inline(never)]
fn count(model: &Lemmas, key: u32, strip: Option<u8>, candidates: &mut Candidates) {
    each_vote(&model.votes, key, |vote| {
        let script = vote.output() as u16;
        let score = vote.weight();
        if let Some(known) = candidates.iter_mut().find(|known| known.script == script) {
            known.score = known.score.saturating_add(score);
        } else if model.scripts.get(vote.output()).map(|its| its.strip) == strip {
            _ = candidates.push(Candidate { script, score });
        }
    });
}

fn apply<'a>(model: &Lemmas<'a>, script: usize, form: &'a str) -> Option<Lemma<'a>> {
    let suffix = model.suffixes.get(script)?;
    Lemma::new(form, *model.scripts.get(script)?, suffix)
}
