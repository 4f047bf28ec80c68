//! What is known of words from outside the treebank: Brown clusters and pretrained vectors.

use std::collections::{BTreeMap, HashSet};

use arclet_core::internal::character::folded_hash;
use arclet_float::Tensor;

use crate::Corpus;
use crate::initial::Initialiser;

/// Vectors beyond so many are kept only for words of the treebank. Files list frequent words first.
const MOST_UNSEEN: usize = 50_000;
/// How widely the numbers of a pretrained embedding vary.
const DEVIATION: f32 = 0.2;

/// Both by the folded hash of the word.
#[derive(Default)]
pub(crate) struct Lexicon {
    /// The path, and the word's count.
    pub clusters: BTreeMap<u32, (String, u32)>,
    /// The word's rank in its file, and the vector.
    pub vectors: BTreeMap<u32, (usize, Vec<f32>)>,
    /// The folded hash of each word that has a vector, by its hash in a joint model.
    pub spellings: BTreeMap<u32, u32>,
    met: HashSet<u32>,
}

impl Corpus {
    /// Gives a word a Brown cluster. Of forms that differ only in case, the most frequent counts.
    pub fn add_cluster(&mut self, word: &str, path: &str, count: u32) {
        let known = self
            .lexicon
            .clusters
            .entry(folded_hash(word))
            .or_insert((path.into(), count));
        if count > known.1 {
            *known = (path.into(), count);
        }
    }

    /// Gives a word a pretrained vector, as long as all the others. Add the sentences first. Of forms
    /// that differ only in case, the first counts.
    pub fn add_vector(&mut self, word: &str, vector: &[f32]) {
        let Lexicon {
            vectors,
            spellings,
            met,
            ..
        } = &mut self.lexicon;
        if met.is_empty() {
            met.extend(
                self.gold
                    .iter()
                    .flat_map(|example| &example.forms)
                    .map(|form| folded_hash(form)),
            );
        }
        let (hash, rank) = (folded_hash(word), vectors.len());
        if rank < MOST_UNSEEN || met.contains(&hash) {
            vectors
                .entry(hash)
                .or_insert_with(|| (rank, vector.to_vec()));
            spellings.insert(crate::joint::hash(word), hash);
        }
    }
}

impl Lexicon {
    /// Starts each row of `table`, from `first`, at the principal components of its word's vector.
    pub fn seed(&self, table: &mut Tensor, first: usize, hashes: &[u32], new: &mut Initialiser) {
        let (rows, mut vectors): (Vec<_>, Vec<_>) = (first..)
            .zip(hashes)
            .filter_map(|(row, hash)| Some((row, self.vectors.get(hash)?.1.clone())))
            .unzip();
        let Some(length) = vectors.first().map(Vec::len) else {
            return;
        };
        vectors.iter_mut().for_each(|vector| normalise(vector));
        let mean = combine(&vectors, |_| 1.0 / vectors.len() as f32);
        vectors
            .iter_mut()
            .for_each(|vector| subtract(vector, &mean, 1.0));

        for column in 0..table.columns.min(length) {
            // Power iteration. What earlier components explain has been taken out of the vectors.
            let mut axis = new.noise(1, length, 1.0).values;
            for _ in 0..12 {
                axis = combine(&vectors, |vector| dot(vector, &axis));
                normalise(&mut axis);
            }
            let mut components: Vec<_> = vectors.iter().map(|vector| dot(vector, &axis)).collect();
            vectors
                .iter_mut()
                .zip(&components)
                .for_each(|(vector, &share)| subtract(vector, &axis, share));
            normalise(&mut components);
            for (row, component) in rows.iter().zip(components) {
                table.values[row * table.columns + column] =
                    component * DEVIATION * (rows.len() as f32).sqrt();
            }
        }
    }
}

fn dot(a: &[f32], b: &[f32]) -> f32 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

fn normalise(vector: &mut [f32]) {
    let length = dot(vector, vector).sqrt().max(1e-12);
    vector.iter_mut().for_each(|value| *value /= length);
}

fn subtract(vector: &mut [f32], other: &[f32], times: f32) {
    vector
        .iter_mut()
        .zip(other)
        .for_each(|(value, other)| *value -= times * other);
}

/// The sum of the vectors, each times its weight.
fn combine(vectors: &[Vec<f32>], weight: impl Fn(&[f32]) -> f32) -> Vec<f32> {
    let mut sum = vec![0.0; vectors[0].len()];
    vectors
        .iter()
        .for_each(|vector| subtract(&mut sum, vector, -weight(vector)));
    sum
}
