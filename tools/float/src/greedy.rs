//! The description of a transition-based parser.

use arclet_core::internal::{Attribute, Function, Policy, Recipe, Selector};
use serde::{Deserialize, Serialize};

/// A transition-based parser.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Greedy {
    /// The relations.
    pub labels: Vec<String>,
    /// The moves, and how one is chosen.
    pub policy: Policy,
    /// For each action that adds an arc, the labels that it can give, counted from 1.
    pub arc_labels: Vec<Vec<u16>>,
    /// That of the hidden layer.
    pub activation: Function,
    /// What is looked up for each word.
    pub lookups: Vec<Lookup>,
    /// The nodes that slots read.
    pub nodes: Vec<Selector>,
    /// The features.
    pub slots: Vec<Slot>,
}

/// Maps a column of a word to a value.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Lookup {
    /// How.
    pub recipe: Recipe,
    /// The strings that are known, as the recipe rewrites them.
    pub entries: Vec<Entry>,
}

impl Lookup {
    /// One more than the highest value that it gives.
    pub fn values(&self) -> usize {
        let listed = self.entries.iter().map(|entry| entry.value);
        listed.fold(self.recipe.root.max(self.recipe.unknown), u32::max) as usize + 1
    }
}

/// A string that a lookup knows.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Entry {
    /// The [`exact_hash`](arclet_core::internal::exact_hash) of the string.
    pub hash: u32,
    /// Its row among the lookup's embeddings.
    pub value: u32,
    /// About what share of running words it makes up.
    pub frequency: f32,
}

/// An attribute of a node. It adds to the hidden layer its value's embedding times its own layer.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Slot {
    /// An index into [`Greedy::nodes`].
    pub node: usize,
    /// What it reads.
    pub attribute: Attribute,
    /// Values too rare here to be worth a row. They add nothing.
    pub ignored: Vec<u32>,
    /// Values that add, in place of their products, the slot's [rows](crate::TensorName::GreedyStoredRows).
    pub stored: Vec<u32>,
}

impl Slot {
    /// A slot that multiplies every value.
    pub fn new(node: usize, attribute: Attribute) -> Self {
        Self {
            node,
            attribute,
            ignored: Vec::new(),
            stored: Vec::new(),
        }
    }
}

impl Greedy {
    /// The number of the node that a path of steps and indices leads to. New nodes are added.
    pub fn node(&mut self, path: &[(u8, u8)]) -> usize {
        path.iter().fold(0, |from, &(step, index)| {
            let node = Selector {
                step,
                index,
                from: from as u8,
            };
            self.nodes
                .iter()
                .position(|known| *known == node)
                .unwrap_or_else(|| {
                    self.nodes.push(node);
                    self.nodes.len() - 1
                })
        })
    }
}
