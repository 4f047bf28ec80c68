//! Reads a transition-based parser back.
//!
//! A blob may hold nothing of a slot but its precomputed rows. Those become its layer, over
//! embeddings that each pick one row.

use arclet_core::internal::{Attribute, BINS, NO_ROW, Policy, Selector, Slot as Record};
use arclet_float::{Entry, Greedy, Layer, Linear, Lookup, Slot, Tensor, TensorName, Weights};

use super::layers::{Rows, Section};
use crate::slots::FEW_VALUES;

/// What a step of a stored embedding is taken to be. Only its product with the weights matters.
const EMBEDDING_UNIT: f32 = 0.01;

/// `vector` has the unit of each number of a word's vector.
pub(super) fn read(
    mut section: Section,
    lookups: Vec<Lookup>,
    vector: &[f32],
    weights: &mut Weights,
) -> Option<Greedy> {
    let (labels, (policy, _)): (_, (Policy, u16)) = (section.names()?, section.reader.value()?);
    let reader = &mut section.reader;
    let (selectors, records, index): (&[Selector], &[Record], &[u16]) =
        (reader.table()?, reader.table()?, reader.table()?);
    let Rows {
        layer: table,
        function: activation,
        units,
        ..
    } = section.rows()?;
    let (products, embeddings): (&[u8], &[u8]) = (section.reader.table()?, section.reader.table()?);
    let (width, mut slots) = (table.bias.len(), Vec::new());

    let tags = weights
        .get(Layer::TaggerOutput.bias())
        .map_or(0, |bias| bias.columns);
    for (number, record) in records.iter().enumerate() {
        let (attribute, columns) = (record.attribute, usize::from(record.columns));
        let count = match attribute {
            Attribute::TAG => tags + 1,
            Attribute::LABEL => labels.len() + 1,
            Attribute(own) => own
                .checked_sub(Attribute::LOOKUP.0)
                .map_or(BINS, |own| lookups[usize::from(own)].values()),
        };
        let inputs = if attribute == Attribute::VECTOR {
            vector.to_vec()
        } else {
            vec![EMBEDDING_UNIT; columns]
        };
        let product = (columns > 0).then(|| {
            section.decode(
                &products[record.weights as usize..],
                &inputs,
                width,
                units.sum,
            )
        });
        let embedded = || {
            let bytes = record.embedded as usize * columns * section.precision.weight_bytes();
            Tensor {
                columns,
                values: section.numbers(
                    &embeddings[record.embeddings as usize..][..bytes],
                    EMBEDDING_UNIT,
                    0,
                ),
            }
        };

        let mut slot = Slot::new(record.selector.into(), attribute);
        let layer = if attribute == Attribute::VECTOR {
            product?
        } else if count > FEW_VALUES && columns > 0 {
            weights.set(TensorName::GreedyEmbeddings(attribute), embedded());
            product?
        } else {
            (count <= 4 * FEW_VALUES).then_some(())?;
            let index = &index[record.index as usize..][..record.indexed as usize];
            let product = product.map(|layer| (layer, embedded()));
            let mut rows = Vec::new();
            for value in 0..count {
                match (index.get(value), &product) {
                    (Some(&row), _) if row != NO_ROW => rows.extend(
                        table
                            .weight
                            .row(record.first_row as usize + usize::from(row)),
                    ),
                    (_, Some((layer, own))) if value < own.height() => {
                        rows.extend(layer.apply(own.row(value)))
                    }
                    _ => slot.ignored.push(value as u32),
                }
                rows.resize((value + 1) * width, 0.0);
            }
            weights.set(
                TensorName::GreedyEmbeddings(attribute),
                Tensor::from_fn(count, count, |row, column| f32::from(row == column)),
            );
            Linear {
                weight: Tensor {
                    columns: width,
                    values: rows,
                },
                bias: Vec::new(),
            }
        };
        if layer.bias.iter().any(|bias| bias.abs() > 1e-4) {
            weights.set_layer(Layer::GreedySlot(number), layer);
        } else {
            weights.set(Layer::GreedySlot(number).weight(), layer.weight);
        }
        slots.push(slot);
    }

    let (hidden, mut arc_labels) = (vec![units.value; width], Vec::new());
    weights.set(
        TensorName::GreedyHiddenBias,
        Tensor {
            columns: width,
            values: table.bias,
        },
    );
    weights.set_layer(Layer::GreedyActions, section.matrix(&hidden)?);
    for arc in 0..policy
        .system
        .actions()
        .iter()
        .filter(|action| action.is_arc())
        .count()
    {
        arc_labels.push(section.reader.table()?.to_vec());
        weights.set_layer(Layer::GreedyLabels(arc), section.matrix(&hidden)?);
    }
    Some(Greedy {
        labels,
        policy,
        arc_labels,
        activation,
        lookups,
        nodes: selectors.to_vec(),
        slots,
    })
}

/// Values are numbered by falling frequency, so Zipf's law gives that back roughly.
pub(super) fn lookup(section: &mut Section) -> Option<Lookup> {
    let reader = &mut section.reader;
    let (recipe, hashes, values): (_, &[u32], &[u32]) =
        (reader.value()?, reader.table()?, reader.table()?);
    let entry = |(&hash, &value)| Entry {
        hash,
        value,
        frequency: 0.1 / (1.0 + value as f32),
    };
    Some(Lookup {
        recipe,
        entries: hashes.iter().zip(values).map(entry).collect(),
    })
}
