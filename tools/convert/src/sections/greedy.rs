//! The sections of a transition-based parser.

use std::collections::BTreeMap;

use anyhow::{Result, ensure};
use arclet_core::Precision;
use arclet_core::internal::{Attribute, MAX_LOOKUPS, NO_ROW, TABLE_STEP, TILE_COLUMNS, format};
use arclet_float::{Greedy, Layer, Linear, Lookup, Model, Slot, Tensor, TensorName, usual_ways};
use bytemuck::Zeroable;

use crate::quantise::numbers::{Units, byte_unit, fraction, numbers, score_unit, share_rounding};
use crate::quantise::{Quantiser, matrix};
use crate::slots::{self, FEW_VALUES};

/// `vector` has the unit of each number of a word's vector, and `precomputed` the values that get
/// rows in each slot.
pub(super) fn section<'a>(
    quantiser: &Quantiser<'a>,
    model: &Model,
    parser: &'a Greedy,
    vector: &[f32],
    precomputed: &[Vec<u32>],
) -> Result<format::Greedy<'a>> {
    let mut bias = model
        .weights
        .get(TensorName::GreedyHiddenBias)?
        .values
        .clone();
    let hidden_units = bias.len();
    let width = hidden_units.next_multiple_of(TABLE_STEP);
    bias.resize(width, 0.0);

    let mut layout = Layout {
        model,
        parser,
        precision: quantiser.precision,
        width,
        arrays: Arrays::default(),
    };
    for (number, values) in precomputed.iter().enumerate() {
        layout.add_slot(number, values)?;
    }
    let units = Units::for_table(parser.activation, &layout.arrays.rows);
    if quantiser.precision == Precision::Int8 {
        for row in layout.arrays.rows.chunks_mut(width) {
            share_rounding(row, units.sum);
        }
    }
    for (number, values) in precomputed.iter().enumerate() {
        layout.add_product(number, values.len(), vector, units.sum)?;
    }
    let Arrays {
        slots,
        index,
        rows,
        weights,
        embeddings,
        ..
    } = layout.arrays;
    let table = Linear {
        weight: Tensor {
            columns: width,
            values: rows,
        },
        bias,
    };
    let hidden = format::Hidden {
        selectors: &parser.nodes,
        slots: quantiser.array(&slots),
        index: quantiser.array(&index),
        table: quantiser.rows(&table, parser.activation, units, 0)?,
        weights: quantiser.array(&weights),
        embeddings: quantiser.array(&embeddings),
    };

    let padded = |name: Layer| {
        let layer = model.weights.layer(name)?;
        ensure!(
            layer.weight.height() == hidden_units,
            "{name} does not fit the hidden layer"
        );
        let outputs = layer.bias.len();
        Ok(layer.padded(width, outputs))
    };
    let actions = padded(Layer::GreedyActions)?;
    let scorers = (0..parser.arc_labels.len())
        .map(Layer::GreedyLabels)
        .map(padded);
    let scorers = scorers.collect::<Result<Vec<_>>>()?;
    let unit = score_unit(scorers.iter().chain([&actions]), units.value);
    let inputs = vec![units.value; width];
    let mut labellers = format::ToEnd(Default::default());
    for (labels, scorer) in parser.arc_labels.iter().zip(&scorers) {
        let labeller = format::Labeller {
            labels,
            scorer: quantiser.matrix(scorer, &inputs, unit)?,
        };
        ensure!(
            labellers.0.push(labeller).is_ok(),
            "the parser has labels for too many actions"
        );
    }
    Ok(format::Greedy {
        labels: quantiser.names(&parser.labels),
        policy: parser.policy,
        score_unit: fraction(unit),
        hidden,
        actions: quantiser.matrix(&actions, &inputs, unit)?,
        labellers,
    })
}

pub(super) fn lookups<'a>(
    quantiser: &Quantiser<'a>,
    lookups: &[Lookup],
) -> Result<format::Lookups<'a>> {
    ensure!(
        lookups.len() <= MAX_LOOKUPS,
        "the parser has more than the limit of {MAX_LOOKUPS} lookups"
    );
    let list = lookups.iter().map(|lookup| {
        // Where two keys share a hash, the more frequent comes later, and stays.
        let mut entries: Vec<_> = lookup.entries.iter().collect();
        entries.sort_by(|a, b| a.frequency.total_cmp(&b.frequency));
        let listed: BTreeMap<_, _> = entries
            .iter()
            .map(|entry| (entry.hash, entry.value))
            .collect();
        let (keys, values): (Vec<_>, Vec<_>) = listed.into_iter().unzip();
        format::Lookup {
            recipe: lookup.recipe,
            keys: format::Lexicon(quantiser.array(&keys)),
            values: quantiser.array(&values),
        }
    });
    Ok(format::Lookups {
        list: format::ToEnd(list.collect()),
    })
}

/// Lays the hidden layer out, a slot at a time.
struct Layout<'m> {
    model: &'m Model,
    parser: &'m Greedy,
    precision: Precision,
    width: usize,
    arrays: Arrays,
}

/// What will be a [`format::Hidden`].
#[derive(Default)]
struct Arrays {
    slots: Vec<format::Slot>,
    index: Vec<u16>,
    /// Not yet quantised: their unit depends on them all.
    rows: Vec<f32>,
    weights: Vec<u8>,
    embeddings: Vec<u8>,
    /// Slots of one attribute share its embeddings.
    placed: BTreeMap<Attribute, Embeddings>,
    ways: u16,
}

/// A table of embeddings that has its place in the blob.
#[derive(Clone)]
struct Embeddings {
    offset: u32,
    /// The unit of each column.
    units: Vec<f32>,
}

impl Layout<'_> {
    /// Adds a slot, with rows for these values.
    fn add_slot(&mut self, number: usize, values: &[u32]) -> Result<()> {
        let slot = &self.parser.slots[number];
        let weights = &self.model.weights;
        let Arrays {
            slots, index, rows, ..
        } = &mut self.arrays;
        let first_entry = index.len();
        let first_row = rows.len() / self.width;
        let indexed = values.iter().max().map_or(0, |last| last + 1);
        index.resize(first_entry + indexed as usize, NO_ROW);

        let layer = weights.layer(Layer::GreedySlot(number))?;
        let embeddings = slots::embeddings(self.model, number);
        for (row, &value) in (0..NO_ROW).zip(values) {
            index[first_entry + value as usize] = row;
            if let Ok(stored) = slot.stored.binary_search(&value) {
                rows.extend(
                    weights
                        .get(TensorName::GreedyStoredRows(number))?
                        .row(stored),
                );
            } else if let Some(embeddings) = embeddings {
                rows.extend(layer.apply(embeddings.row(value as usize)));
            }
            rows.resize((first_row + usize::from(row) + 1) * self.width, 0.0);
        }
        slots.push(format::Slot {
            attribute: slot.attribute,
            selector: slot.node as u16,
            index: first_entry as u32,
            indexed,
            first_row: first_row as u32,
            ..Zeroable::zeroed()
        });
        Ok(())
    }

    /// Gives a slot its weights, unless its `rows` precomputed rows cover all its values.
    fn add_product(
        &mut self,
        number: usize,
        rows: usize,
        vector: &[f32],
        sum_unit: f32,
    ) -> Result<()> {
        let mut slot = self.arrays.slots[number];
        slot.first_way = self.arrays.ways;
        let values = slots::values(self.model, number).len();
        let (inputs, is_of_words) = match slots::embeddings(self.model, number) {
            None if slot.attribute == Attribute::VECTOR => (vector.to_vec(), true),
            // A slot of words keeps its weights even if it has every row, for fine-tuning to start from.
            Some(table) if rows < values || values > FEW_VALUES => {
                let Embeddings { offset, units } = self.place(slot.attribute, table);
                slot.embeddings = offset;
                slot.embedded = table.height() as u32;
                (
                    units,
                    slot.attribute >= Attribute::LOOKUP && table.height() > FEW_VALUES,
                )
            }
            _ => {
                self.arrays.slots[number] = slot;
                return Ok(());
            }
        };

        let layer = self.model.weights.layer(Layer::GreedySlot(number))?;
        let height = layer.weight.height();
        slot.columns = height.next_multiple_of(TILE_COLUMNS).try_into()?;
        slot.weights = self.arrays.weights.len().try_into()?;
        if is_of_words {
            let Slot { node, ways, .. } = self.parser.slots[number];
            slot.ways = ways.unwrap_or(usual_ways(self.parser.nodes[node]));
        }
        let layer = layer.padded(height, self.width);
        self.arrays
            .weights
            .extend(matrix::bytes(self.precision, &layer, &inputs, sum_unit)?);
        self.arrays.ways += u16::from(slot.ways);
        self.arrays.slots[number] = slot;
        Ok(())
    }

    /// Adds an attribute's embeddings, if no earlier slot has.
    fn place(&mut self, attribute: Attribute, table: &Tensor) -> Embeddings {
        let Arrays {
            placed,
            embeddings: bytes,
            ..
        } = &mut self.arrays;
        let embeddings = placed.entry(attribute).or_insert_with(|| {
            let offset = bytes.len() as u32;
            let unit_of = |column| byte_unit(&table.select_columns(&[column]).values);
            let units: Vec<_> = (0..table.columns).map(unit_of).collect();
            let padded =
                table.resized(table.height(), table.columns.next_multiple_of(TILE_COLUMNS));
            for row in padded.rows() {
                for (&value, &unit) in row.iter().zip(units.iter().cycle()) {
                    bytes.extend(numbers(self.precision, &[value], unit, 0));
                }
            }
            Embeddings { offset, units }
        });
        embeddings.clone()
    }
}
