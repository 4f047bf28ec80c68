//! The description of a transition-based parser.

use arclet_core::internal::{Attribute, Function, Policy, Recipe, Route, Selector};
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
        let special = [self.recipe.root, self.recipe.unknown];
        listed.chain(special).max().unwrap_or(0) as usize + 1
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
    /// Values that add, in place of their products, the slot's
    /// [rows](crate::TensorName::GreedyStoredRows).
    pub stored: Vec<u32>,
    /// How many products it caches, if not the [usual number](usual_ways).
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub ways: Option<u8>,
}

impl Slot {
    /// A slot that multiplies every value.
    pub fn new(node: usize, attribute: Attribute) -> Self {
        Self {
            node,
            attribute,
            ignored: Vec::new(),
            stored: Vec::new(),
            ways: None,
        }
    }
}

/// How many products a slot of words caches. Words come back to the top of the stack, but pass the
/// buffer once.
pub fn usual_ways(node: Selector) -> u8 {
    if node.step == Route::Stack && node.index < 2 {
        4
    } else {
        1
    }
}

/// One step of a path to a node: the first picks from the stack or the buffer, and each later one
/// goes to a relative of the node before.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Step {
    /// One of [`Selector`]'s constants.
    pub kind: Route,
    /// Which of the nodes of that kind, from 0.
    pub index: u8,
}

impl Step {
    /// A step of any kind.
    pub const fn new(kind: Route, index: u8) -> Self {
        Self { kind, index }
    }

    /// To the node so far down the stack.
    pub const fn stack(index: u8) -> Self {
        Self::new(Route::Stack, index)
    }

    /// To the node so far into the buffer.
    pub const fn buffer(index: u8) -> Self {
        Self::new(Route::Buffer, index)
    }

    /// To a dependent on the left, from the outermost.
    pub const fn left(index: u8) -> Self {
        Self::new(Route::Left, index)
    }

    /// To a dependent on the right, from the outermost.
    pub const fn right(index: u8) -> Self {
        Self::new(Route::Right, index)
    }
}

impl Greedy {
    /// Adds a lookup, and returns the attribute that reads it.
    pub fn add_lookup(&mut self, lookup: Lookup) -> Attribute {
        let attribute = Attribute(Attribute::LOOKUP.0 + self.lookups.len() as u8);
        self.lookups.push(lookup);
        attribute
    }

    /// The number of the node that a path leads to. New nodes are added.
    pub fn node(&mut self, path: &[Step]) -> usize {
        let mut number = 0;
        for step in path {
            let node = Selector {
                step: step.kind,
                index: step.index,
                from: number as u8,
            };
            let known = self.nodes.iter().position(|&known| known == node);
            number = known.unwrap_or(self.nodes.len());
            if known.is_none() {
                self.nodes.push(node);
            }
        }
        number
    }
}
