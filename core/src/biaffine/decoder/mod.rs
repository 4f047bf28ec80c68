//! Finds the cheapest tree in a matrix of arc costs. Nothing here knows of a network.
//!
//! Both decoders give the root exactly one dependent, and neither recurses.

mod chu_liu_edmonds;
mod eisner;
#[cfg(test)]
mod tests;

use serde::{Deserialize, Serialize};

use crate::node::Position;

/// How a biaffine model turns its scores into a tree.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum Decoder {
    /// Eisner's algorithm: the best tree whose arcs do not cross, in cubic time.
    Eisner,
    /// The Chu-Liu-Edmonds algorithm: the best of all trees, in quadratic time.
    Mst,
}

/// What each arc costs: a row for each node as a dependent, and a column for each as a head. Node 0
/// is the root, and its row means nothing.
#[derive(Clone, Copy)]
pub(crate) struct Costs<'c> {
    pub cells: &'c [u16],
    pub nodes: usize,
}

impl Costs<'_> {
    fn of(&self, head: usize, dependent: usize) -> Option<u32> {
        self.cells
            .get(dependent * self.nodes + head)
            .map(|&cost| cost.into())
    }
}

impl Decoder {
    /// How many words of memory either decoder needs.
    pub(crate) fn memory(nodes: usize) -> usize {
        nodes.saturating_mul(nodes.saturating_mul(2).saturating_add(6))
    }

    /// Step `number`, from 0, each in at most quadratic time. Returns whether `heads` is complete.
    #[inline(never)]
    pub(crate) fn step(
        self,
        number: usize,
        costs: Costs,
        memory: &mut [u32],
        heads: &mut [Position],
    ) -> Option<bool> {
        match self {
            Self::Eisner => eisner::step(number, costs, memory, heads),
            Self::Mst => chu_liu_edmonds::decode(costs, memory, heads).map(|()| true),
        }
    }
}
