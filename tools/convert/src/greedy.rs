//! The section of a transition-based parser.

use std::collections::BTreeMap;

use anyhow::{Result, ensure};
use arclet_core::Precision;
use arclet_core::internal::{
    Attribute, NO_ROW, Selector, Slot as Record, TABLE_STEP, TILE_COLUMNS,
};
use arclet_float::{Greedy, Layer, Linear, Lookup, Model, Tensor, TensorName};
use bytemuck::Zeroable;

use crate::quantise::{Units, byte_unit, fraction, matrix, numbers, score_unit, share_rounding};
use crate::slots::{self, FEW_VALUES};
use crate::writer::Writer;

/// `vector` has the unit of each number of a word's vector.
pub(crate) fn write(
    out: &mut Writer,
    (model, parser): (&Model, &Greedy),
    vector: &[f32],
    precomputed: &[Vec<u32>],
) -> Result<()> {
    let weights = &model.weights;
    let bias = &weights.get(TensorName::GreedyHiddenBias)?.values;
    let width = bias.len().next_multiple_of(TABLE_STEP);
    let scorer = |name: Layer| {
        let layer = weights.layer(name)?;
        let outputs = layer.bias.len();
        ensure!(
            layer.weight.height() == bias.len(),
            "{name} does not fit the hidden layer"
        );
        Ok(layer.padded(width, outputs))
    };
    let actions = scorer(Layer::GreedyActions)?;
    let labellers = (0..parser.arc_labels.len())
        .map(|arc| scorer(Layer::GreedyLabels(arc)))
        .collect::<Result<Vec<_>>>()?;

    let mut hidden = Hidden {
        model,
        parser,
        width,
        records: Vec::new(),
        index: Vec::new(),
        rows: Vec::new(),
    };
    for (number, values) in precomputed.iter().enumerate() {
        hidden.precompute(number, values)?;
    }
    let units = Units::for_table(parser.activation, &hidden.rows);
    if out.precision == Precision::Int8 {
        hidden
            .rows
            .chunks_mut(width)
            .for_each(|row| share_rounding(row, units.sum));
    }
    let (products, embeddings) = hidden.multiply_the_rest(out, precomputed, vector, units.sum)?;
    let score = score_unit(labellers.iter().chain([&actions]), units.value);

    out.names(&parser.labels)?;
    out.value((parser.policy, fraction(score)))?;
    out.table(&parser.nodes)?;
    out.table(&hidden.records)?;
    out.table(&hidden.index)?;
    let mut table = Linear {
        weight: Tensor {
            columns: width,
            values: hidden.rows,
        },
        bias: bias.clone(),
    };
    table.bias.resize(width, 0.0);
    out.rows(&table, parser.activation, units, 0)?;
    out.table(&products)?;
    out.table(&embeddings)?;
    out.matrix(&actions, &vec![units.value; width], score)?;
    for (labels, labeller) in parser.arc_labels.iter().zip(&labellers) {
        out.table(labels)?;
        out.matrix(labeller, &vec![units.value; width], score)?;
    }
    Ok(())
}

pub(crate) fn lookup(out: &mut Writer, lookup: &Lookup) -> Result<()> {
    // Where two keys share a hash, the more frequent comes later, and stays.
    let mut entries: Vec<_> = lookup.entries.iter().collect();
    entries.sort_by(|a, b| a.frequency.total_cmp(&b.frequency));
    let listed: BTreeMap<_, _> = entries
        .iter()
        .map(|entry| (entry.hash, entry.value))
        .collect();
    let (keys, values): (Vec<_>, Vec<_>) = listed.into_iter().unzip();
    out.value(lookup.recipe)?;
    out.table(&keys)?;
    out.table(&values)
}

/// The hidden layer, as it is laid out.
struct Hidden<'m> {
    model: &'m Model,
    parser: &'m Greedy,
    width: usize,
    records: Vec<Record>,
    index: Vec<u16>,
    rows: Vec<f32>,
}

impl Hidden<'_> {
    /// Adds a slot, with rows for these values.
    fn precompute(&mut self, number: usize, values: &[u32]) -> Result<()> {
        let (slot, weights) = (&self.parser.slots[number], &self.model.weights);
        let indexed = values.iter().max().map_or(0, |last| last + 1);
        let (index, first_row) = (self.index.len(), self.rows.len() / self.width);
        self.index.resize(index + indexed as usize, NO_ROW);
        let product = slots::embeddings(self.model, number)
            .zip(Some(weights.layer(Layer::GreedySlot(number))?));
        for (row, &value) in (0..NO_ROW).zip(values) {
            self.index[index + value as usize] = row;
            match (slot.stored.binary_search(&value), &product) {
                (Ok(stored), _) => self.rows.extend(
                    weights
                        .get(TensorName::GreedyStoredRows(number))?
                        .row(stored),
                ),
                (_, Some((table, layer))) => {
                    self.rows.extend(layer.apply(table.row(value as usize)))
                }
                _ => {}
            }
            self.rows
                .resize((first_row + usize::from(row) + 1) * self.width, 0.0);
        }
        let (index, first_row) = (index as u32, first_row as u32);
        self.records.push(Record {
            attribute: slot.attribute,
            selector: slot.node as u16,
            index,
            indexed,
            first_row,
            ..Record::zeroed()
        });
        Ok(())
    }

    /// Gives weights to each slot that has values without rows. Returns those, and the embeddings.
    fn multiply_the_rest(
        &mut self,
        out: &Writer,
        precomputed: &[Vec<u32>],
        vector: &[f32],
        sum_unit: f32,
    ) -> Result<(Vec<u8>, Vec<u8>)> {
        let (parser, weights) = (&self.parser, &self.model.weights);
        let (mut products, mut embeddings, mut ways) = (Vec::new(), Vec::new(), 0);
        let mut placed = BTreeMap::new();
        for (number, record) in self.records.iter_mut().enumerate() {
            record.first_way = ways;
            // A slot of words keeps its weights even so, for fine-tuning to start from.
            let values = slots::values(self.model, number).len();
            let is_partial = precomputed[number].len() < values || values > FEW_VALUES;
            let (inputs, is_of_words) = match slots::embeddings(self.model, number) {
                None if record.attribute == Attribute::VECTOR => (vector.to_vec(), true),
                Some(table) if is_partial => {
                    let (offset, inputs) = placed.entry(record.attribute.0).or_insert_with(|| {
                        let offset = embeddings.len() as u32;
                        (offset, embed(out, table, &mut embeddings))
                    });
                    (record.embeddings, record.embedded) = (*offset, table.height() as u32);
                    (
                        inputs.clone(),
                        record.attribute.0 >= Attribute::LOOKUP.0 && table.height() > FEW_VALUES,
                    )
                }
                _ => continue,
            };
            let layer = weights.layer(Layer::GreedySlot(number))?;
            let height = layer.weight.height();
            record.columns = height.next_multiple_of(TILE_COLUMNS).try_into()?;
            record.weights = products.len().try_into()?;
            record.ways = if is_of_words {
                ways_for(parser.nodes[parser.slots[number].node])
            } else {
                0
            };
            ways += u16::from(record.ways);
            products.extend(matrix(
                out.precision,
                &layer.padded(height, self.width),
                &inputs,
                sum_unit,
            )?);
        }
        Ok((products, embeddings))
    }
}

/// Appends a table of embeddings, and returns the unit of each column.
fn embed(out: &Writer, table: &Tensor, bytes: &mut Vec<u8>) -> Vec<f32> {
    let units: Vec<_> = (0..table.columns)
        .map(|column| byte_unit(&table.select_columns(&[column]).values))
        .collect();
    for row in table
        .resized(table.height(), table.columns.next_multiple_of(TILE_COLUMNS))
        .rows()
    {
        let units = units.iter().cycle();
        bytes.extend(
            row.iter()
                .zip(units)
                .flat_map(|(&value, &unit)| numbers(out.precision, &[value], unit, 0)),
        );
    }
    units
}

/// How many products a slot keeps. Words come back to the top of the stack, but pass the buffer once.
fn ways_for(node: Selector) -> u8 {
    if node.step == Selector::STACK && node.index < 2 {
        4
    } else {
        1
    }
}
