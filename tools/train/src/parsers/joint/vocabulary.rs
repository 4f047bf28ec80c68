//! Which characters, n-grams and words a joint model has embeddings for.

use std::collections::HashMap;

use arclet_core::internal::joint::{GRAMS, string_hash};
use arclet_float::Form;

use crate::corpus::Corpus;
use crate::parsers::joint::oracle::Spelling;

/// What meeting an n-gram says for giving it a row, by its length from 1.
const GRAM_MERITS: [f32; GRAMS] = [8.0, 1.0, 0.5, 0.25];
/// The same, of meeting a word or of having its pretrained vector.
const WORD_MERIT: f32 = 2.0;
const LEAST_MERIT: f32 = 2.0;

#[derive(Default)]
struct Candidate {
    /// How often it is met as an n-gram.
    count: f32,
    merit: f32,
}

/// The `size` strings that most merit a row, in the order of their hashes.
pub(crate) fn choose(corpus: &Corpus, size: usize) -> Vec<Form> {
    let mut strings = Vec::from_iter(candidates(corpus));
    strings.retain(|(_, candidate)| candidate.merit >= LEAST_MERIT);
    strings.sort_unstable_by(|(a_hash, a), (b_hash, b)| {
        b.merit.total_cmp(&a.merit).then(a_hash.cmp(b_hash))
    });
    strings.truncate(size);
    strings.sort_unstable_by_key(|&(hash, _)| hash);
    let form = |(hash, candidate): (u32, Candidate)| Form {
        hash,
        count: candidate.count.ceil().max(1.0) as u32,
    };
    strings.into_iter().map(form).collect()
}

fn candidates(corpus: &Corpus) -> HashMap<u32, Candidate> {
    let mut candidates = HashMap::<u32, Candidate>::new();
    for (example, worth) in corpus.weighted() {
        let Spelling { characters, words } = Spelling::of(example);
        for (length, merit) in (1..).zip(GRAM_MERITS) {
            for gram in characters.windows(length) {
                let candidate = candidates.entry(string_hash(gram)).or_default();
                candidate.count += worth;
                candidate.merit += merit * worth;
            }
        }
        for word in words {
            let hash = string_hash(&characters[word]);
            candidates.entry(hash).or_default().merit += WORD_MERIT * worth;
        }
    }
    for &hash in corpus.lexicon.spellings.keys() {
        candidates.entry(hash).or_default().merit += WORD_MERIT;
    }
    candidates
}
