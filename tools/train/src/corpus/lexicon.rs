//! What is known of words from outside the treebank: Brown clusters and pretrained vectors.

use std::collections::BTreeMap;
use std::hash::{Hash, Hasher};

use arclet_core::internal::character::folded_hash;
use arclet_core::internal::joint::{Character, string_hash};

#[derive(Default)]
pub(crate) struct Lexicon {
    /// By the folded hash of the word.
    pub clusters: BTreeMap<u32, Cluster>,
    /// By the folded hash of the word.
    pub vectors: BTreeMap<u32, Vector>,
    /// The folded hash of each word that has a vector, by its hash in a joint model.
    pub spellings: BTreeMap<u32, u32>,
}

/// A word's Brown cluster.
#[derive(Hash)]
pub(crate) struct Cluster {
    /// The bits that lead to it from the root of the hierarchy.
    pub path: String,
    /// How often the word was met.
    pub count: u32,
}

/// A word's pretrained vector.
pub(crate) struct Vector {
    /// The word's place in its file.
    pub rank: usize,
    pub values: Vec<f32>,
}

impl Lexicon {
    pub fn hash_vectors(&self, hasher: &mut impl Hasher) {
        for value in self.vectors.values().flat_map(|vector| &vector.values) {
            value.to_bits().hash(hasher);
        }
    }

    pub(super) fn add_cluster(&mut self, word: &str, path: &str, count: u32) {
        let hash = folded_hash(word);
        if self
            .clusters
            .get(&hash)
            .is_none_or(|known| count > known.count)
        {
            let path = path.into();
            self.clusters.insert(hash, Cluster { path, count });
        }
    }

    pub(super) fn add_vector(&mut self, word: &str, values: &[f32]) {
        let hash = folded_hash(word);
        let rank = self.vectors.len();
        self.vectors.entry(hash).or_insert_with(|| Vector {
            rank,
            values: values.to_vec(),
        });
        let joint_hash = string_hash(&Vec::from_iter(Character::of_word(word, &[])));
        self.spellings.insert(joint_hash, hash);
    }
}
