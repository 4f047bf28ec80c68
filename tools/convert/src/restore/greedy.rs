//! Reads a transition-based parser back.
//!
//! A blob may hold nothing of a slot but its precomputed rows. Those become its layer, over
//! embeddings that each pick one row.

use anyhow::{Context, Result, ensure};
use arclet_core::internal::{Attribute, BINS, NO_ROW, format};
use arclet_float::{Entry, Greedy, Layer, Linear, Lookup, Slot, Tensor, TensorName, usual_ways};

use super::layers::{Restorer, names};
use crate::slots::FEW_VALUES;

/// What a step of a stored embedding is taken to be. Only its product with the weights matters.
const EMBEDDING_UNIT: f32 = 0.01;
/// A bias below this is only what rounding left of none.
const LEAST_BIAS: f32 = 1e-4;
/// The most values for which a slot is rebuilt from its rows, which takes a square of them.
const MOST_REBUILT: usize = 4 * FEW_VALUES;

/// The model has so many `tags`, and `vector` has the unit of each number of a word's vector.
pub(super) fn parser(
    stored: &format::Greedy,
    lookups: Vec<Lookup>,
    tags: usize,
    vector: &[f32],
    restorer: &mut Restorer,
) -> Result<Greedy> {
    let labels = names(stored.labels);
    let hidden = Hidden {
        stored: &stored.hidden,
        table: restorer.rows(&stored.hidden.table),
        vector,
    };
    let mut slots = Vec::new();
    for (number, slot) in stored.hidden.slots.iter().enumerate() {
        let values = match slot.attribute {
            Attribute::TAG => tags + 1,
            Attribute::LABEL => labels.len() + 1,
            Attribute(other) => match other.checked_sub(Attribute::LOOKUP.0) {
                Some(lookup) => lookups[usize::from(lookup)].values(),
                None => BINS,
            },
        };
        slots.push(
            hidden
                .slot(number, values, restorer)
                .with_context(|| format!("slot {number}"))?,
        );
    }

    let activation = &stored.hidden.table.activation;
    let inputs = vec![restorer.units(activation).value; hidden.table.bias.len()];
    restorer.weights.set(
        TensorName::GreedyHiddenBias,
        Tensor::from_row(hidden.table.bias),
    );
    restorer.matrix(Layer::GreedyActions, &stored.actions, &inputs);
    let mut arc_labels = Vec::new();
    for (number, labeller) in stored.labellers.0.iter().enumerate() {
        arc_labels.push(labeller.labels.to_vec());
        restorer.matrix(Layer::GreedyLabels(number), &labeller.scorer, &inputs);
    }
    Ok(Greedy {
        labels,
        policy: stored.policy,
        arc_labels,
        activation: activation.function,
        lookups,
        nodes: stored.hidden.selectors.to_vec(),
        slots,
    })
}

struct Hidden<'h> {
    stored: &'h format::Hidden<'h>,
    /// The precomputed rows, and the bias.
    table: Linear,
    vector: &'h [f32],
}

impl Hidden<'_> {
    /// Restores the layer and the embeddings of a slot whose attribute has so many `values`.
    fn slot(&self, number: usize, values: usize, restorer: &mut Restorer) -> Result<Slot> {
        let stored = &self.stored.slots[number];
        let mut slot = Slot::new(stored.selector.into(), stored.attribute);
        let usual = usual_ways(self.stored.selectors[slot.node]);
        slot.ways = Some(stored.ways).filter(|&ways| ways != 0 && ways != usual);
        let embeddings = TensorName::GreedyEmbeddings(stored.attribute);
        let layer = match self.weights(stored, restorer) {
            weights if stored.attribute == Attribute::VECTOR => {
                weights.context("it has no weights")?
            }
            Some(weights) if values > FEW_VALUES => {
                restorer
                    .weights
                    .set(embeddings, self.embeddings(stored, restorer));
                weights
            }
            weights => {
                ensure!(
                    values <= MOST_REBUILT,
                    "it has only rows, for over {MOST_REBUILT} values"
                );
                let rows = self.all_rows(stored, values, weights, &mut slot.ignored, restorer);
                let one_hot =
                    Tensor::from_fn(values, values, |row, column| f32::from(row == column));
                restorer.weights.set(embeddings, one_hot);
                Linear::from(rows)
            }
        };
        if layer.bias.iter().any(|bias| bias.abs() > LEAST_BIAS) {
            restorer.weights.set_layer(Layer::GreedySlot(number), layer);
        } else {
            restorer
                .weights
                .set(Layer::GreedySlot(number).weight(), layer.weight);
        }
        Ok(slot)
    }

    fn weights(&self, slot: &format::Slot, restorer: &Restorer) -> Option<Linear> {
        let matrix = format::Matrix {
            rows: self.stored.table.width,
            sum_unit: restorer.units(&self.stored.table.activation).sum,
            data: self.stored.weights.get(slot.weights as usize..)?,
        };
        let inputs = match slot.attribute {
            Attribute::VECTOR => self.vector.to_vec(),
            _ => vec![EMBEDDING_UNIT; slot.columns.into()],
        };
        (slot.columns > 0).then(|| restorer.linear(&matrix, &inputs))
    }

    /// Those of a slot that has weights.
    fn embeddings(&self, slot: &format::Slot, restorer: &Restorer) -> Tensor {
        let columns = usize::from(slot.columns);
        let length = slot.embedded as usize * columns * restorer.precision.weight_bytes();
        let bytes = &self.stored.embeddings[slot.embeddings as usize..][..length];
        Tensor {
            columns,
            values: restorer.numbers(bytes, EMBEDDING_UNIT, 0),
        }
    }

    /// What each value adds: its precomputed row, or else its product. One that has neither adds
    /// zeros, and is `ignored`.
    fn all_rows(
        &self,
        slot: &format::Slot,
        values: usize,
        weights: Option<Linear>,
        ignored: &mut Vec<u32>,
        restorer: &Restorer,
    ) -> Tensor {
        let index = &self.stored.index[slot.index as usize..][..slot.indexed as usize];
        let product = weights.map(|weights| (weights, self.embeddings(slot, restorer)));
        let columns = self.table.bias.len();
        let mut rows = Vec::new();
        for value in 0..values {
            match (index.get(value), &product) {
                (Some(&row), _) if row != NO_ROW => {
                    rows.extend(
                        self.table
                            .weight
                            .row(slot.first_row as usize + usize::from(row)),
                    );
                }
                (_, Some((weights, embeddings))) if value < embeddings.height() => {
                    rows.extend(weights.apply(embeddings.row(value)));
                }
                _ => ignored.push(value as u32),
            }
            rows.resize((value + 1) * columns, 0.0);
        }
        Tensor {
            columns,
            values: rows,
        }
    }
}

pub(super) fn lookups(stored: &format::Lookups) -> Vec<Lookup> {
    // Values are numbered by falling frequency, so Zipf's law gives that back roughly.
    let entry = |(&hash, &value): (&u32, &u32)| Entry {
        hash,
        value,
        frequency: 0.1 / (1.0 + value as f32),
    };
    let lookup = |stored: &format::Lookup| Lookup {
        recipe: stored.recipe,
        entries: stored.keys.0.iter().zip(stored.values).map(entry).collect(),
    };
    stored.list.0.iter().map(lookup).collect()
}
