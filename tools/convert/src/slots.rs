//! What the parser's slots can take, and how often each value is expected.

use anyhow::{Result, ensure};
use arclet_core::internal::{Attribute, MAX_LOOKUPS};
use arclet_float::{Greedy, Layer, Model, Slot, Tensor, TensorName};

/// An attribute with more values than this is made of words, and one with fewer of tags or the like.
pub(crate) const FEW_VALUES: usize = 256;

/// A selector names an earlier one in a byte.
const MOST_NODES: usize = 256;
const MOST_SLOTS: usize = 2048;

/// Holds a model, which may come from a file, to what the rest of this crate counts on.
pub(crate) fn check(model: &Model) -> Result<()> {
    let Some(Greedy {
        nodes,
        slots,
        lookups,
        ..
    }) = model.parser.greedy()
    else {
        return Ok(());
    };
    ensure!(
        nodes.len() <= MOST_NODES && slots.len() <= MOST_SLOTS,
        "the parser has {} slots over {} nodes, and the limits are {MOST_SLOTS} and {MOST_NODES}",
        slots.len(),
        nodes.len()
    );
    ensure!(
        lookups.len() <= MAX_LOOKUPS,
        "the parser has {} lookups, and the limit is {MAX_LOOKUPS}",
        lookups.len()
    );
    let width = model
        .weights
        .get(TensorName::GreedyHiddenBias)?
        .values
        .len();
    for (number, slot) in slots.iter().enumerate() {
        let layer = model.weights.layer(Layer::GreedySlot(number))?;
        let mut fits = slot.node < nodes.len() && layer.bias.len() == width;
        if slot.attribute != Attribute::VECTOR {
            let table = model
                .weights
                .get(TensorName::GreedyEmbeddings(slot.attribute))?;
            fits &= table.columns == layer.weight.height();
            fits &= slot
                .stored
                .iter()
                .all(|&value| (value as usize) < table.height());
        }
        if !slot.stored.is_empty() {
            let rows = model.weights.get(TensorName::GreedyStoredRows(number))?;
            fits &= rows.columns == width && rows.height() == slot.stored.len();
            fits &= slot.stored.is_sorted_by(|a, b| a < b)
                && slot.stored.iter().all(|&value| value < 1 << 24);
        }
        ensure!(fits, "slot {number} does not fit the rest of the model");
    }
    for (lookup, attribute) in lookups.iter().zip(Attribute::LOOKUP.0..) {
        let count = model
            .weights
            .get(TensorName::GreedyEmbeddings(Attribute(attribute)))?
            .height();
        let mut values = lookup
            .entries
            .iter()
            .map(|entry| entry.value)
            .chain([lookup.recipe.root, lookup.recipe.unknown]);
        ensure!(
            values.all(|value| (value as usize) < count),
            "a lookup gives a value that has no embedding"
        );
    }
    Ok(())
}

/// The embeddings that a slot multiplies, unless it reads the tagger's vectors, which have none.
pub(crate) fn embeddings(model: &Model, number: usize) -> Option<&Tensor> {
    let attribute = model.parser.slots()[number].attribute;
    model
        .weights
        .get(TensorName::GreedyEmbeddings(attribute))
        .ok()
}

/// The values that add something to the hidden layer through a slot.
pub(crate) fn values(model: &Model, number: usize) -> Vec<u32> {
    let slot = &model.parser.slots()[number];
    match embeddings(model, number) {
        Some(table) => (0..table.height() as u32)
            .filter(|value| !slot.ignored.contains(value))
            .collect(),
        None => slot.stored.clone(),
    }
}

/// For each of an attribute's `count` values, the share of words that have it.
pub(crate) fn frequencies(parser: &Greedy, attribute: Attribute, count: usize) -> Vec<f32> {
    let Some(lookup) = attribute
        .0
        .checked_sub(Attribute::LOOKUP.0)
        .and_then(|number| parser.lookups.get(usize::from(number)))
    else {
        return vec![1.0 / count as f32; count];
    };
    let mut shares = vec![0.0; count];
    let special = [lookup.recipe.root, lookup.recipe.unknown].map(|value| (value, 0.05));
    for (value, share) in lookup
        .entries
        .iter()
        .map(|entry| (entry.value, entry.frequency))
        .chain(special)
    {
        shares[value as usize] += share;
    }
    shares
}

/// About what share of configurations have the slot's node. Each step away loses most.
pub(crate) fn occupancy(parser: &Greedy, slot: &Slot) -> f32 {
    let mut number = slot.node;
    let mut share = 1.0;
    while parser.nodes[number].step.is_relative() && usize::from(parser.nodes[number].from) < number
    {
        let node = parser.nodes[number];
        number = node.from.into();
        share = share * 0.35 / f32::from(node.index).mul_add(1.5, 1.0);
    }
    share
}
