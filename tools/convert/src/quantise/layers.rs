//! From a float model's layers to those that a blob stores.

use anyhow::{Context, Result, ensure};
use arclet_core::Precision;
use arclet_core::internal::{ACTIVATION_ENTRIES, Function, format};
use arclet_float::{Direction, Layer, Linear, SIGMOID, TANH, Weights};
use bumpalo::Bump;

use super::matrix;
use super::numbers::{Units, byte, largest, numbers, pack, score_unit};

/// How many steps of a sum lie between two numbers of a packed table.
const PACKING: u8 = 8;

/// Makes the layers of a section.
pub(crate) struct Quantiser<'a> {
    pub precision: Precision,
    pub weights: &'a Weights,
    /// The format's structs borrow their arrays, so these live here until the blob is written.
    pub arrays: &'a Bump,
}

/// A stored layer, and what the next one must know of it.
pub(crate) struct Quantised<T> {
    pub stored: T,
    /// The unit of each output.
    pub outputs: Vec<f32>,
}

impl<T> Quantised<T> {
    /// Adds this layer's outputs to the inputs of a later one.
    pub fn feed(self, inputs: &mut Vec<f32>) -> T {
        inputs.extend(self.outputs);
        self.stored
    }
}

fn dimension(size: usize) -> Result<u16> {
    u16::try_from(size).with_context(|| format!("a dimension of {size} is too large"))
}

impl<'a> Quantiser<'a> {
    pub fn array<T: Copy>(&self, items: &[T]) -> &'a [T] {
        self.arrays.alloc_slice_copy(items)
    }

    pub fn names(&self, names: &[impl AsRef<str>]) -> format::Names<'a> {
        let list = arclet::internal::NameList::from_iter(names);
        let names = list.names();
        format::Names {
            text: self.arrays.alloc_str(names.text),
            bounds: self.array(names.bounds),
        }
    }

    /// What `quantise` makes of a layer, if the model has it.
    pub fn optional<T>(
        &self,
        layer: Layer,
        quantise: impl FnOnce(Layer) -> Result<T>,
    ) -> Result<Option<T>> {
        self.weights
            .has_layer(layer)
            .then(|| quantise(layer))
            .transpose()
    }

    fn activation(&self, function: Function, units: Units) -> format::Activation<'a> {
        let entries = if self.precision == Precision::Int8 {
            ACTIVATION_ENTRIES
        } else {
            0
        };
        let entry = |index| {
            let sum = (index as f32 - (ACTIVATION_ENTRIES / 2) as f32) * units.sum;
            byte(function.at(sum) / units.value)
        };
        format::Activation {
            function,
            sum_unit: units.sum,
            table: self.arrays.alloc_slice_fill_with(entries, entry),
        }
    }

    /// Rows to be summed, in these units. See [`format::Table::packing`] for `packing`.
    pub fn rows(
        &self,
        table: &Linear,
        function: Function,
        units: Units,
        packing: u8,
    ) -> Result<format::Table<'a>> {
        let rows = match packing {
            0 => numbers(self.precision, &table.weight.values, units.sum, 128),
            _ => pack(&table.weight.values, units.sum * f32::from(packing)),
        };
        let bias: Vec<_> = if self.precision == Precision::Int8 {
            let steps = table
                .bias
                .iter()
                .map(|bias| (bias / units.sum).round() as i16);
            steps.flat_map(i16::to_le_bytes).collect()
        } else {
            table
                .bias
                .iter()
                .flat_map(|bias| bias.to_le_bytes())
                .collect()
        };
        Ok(format::Table {
            width: dimension(table.weight.columns)?,
            packing,
            rows: self.array(&rows),
            bias: self.array(&bias),
            activation: self.activation(function, units),
        })
    }

    /// [`Self::rows`] in the units that suit them. One that `is_packed` was trained to four bits.
    pub fn table(
        &self,
        layer: Layer,
        function: Function,
        is_packed: bool,
    ) -> Result<Quantised<format::Table<'a>>> {
        let table = self.weights.layer(layer)?;
        let (units, packing) = match self.precision {
            Precision::Int8 if is_packed => (Units::of(function), PACKING),
            _ => (Units::for_table(function, &table.weight.values), 0),
        };
        Ok(Quantised {
            stored: self.rows(&table, function, units, packing)?,
            outputs: vec![units.value; table.bias.len()],
        })
    }

    /// `inputs` has the unit of each input, here and below.
    pub fn matrix(
        &self,
        layer: &Linear,
        inputs: &[f32],
        sum_unit: f32,
    ) -> Result<format::Matrix<'a>> {
        Ok(format::Matrix {
            rows: dimension(layer.bias.len())?,
            sum_unit,
            data: self.array(&matrix::bytes(self.precision, layer, inputs, sum_unit)?),
        })
    }

    /// A matrix whose outputs are only compared with each other.
    pub fn scorer(&self, layer: Layer, inputs: &[f32]) -> Result<format::Matrix<'a>> {
        let layer = self.weights.layer(layer)?;
        self.matrix(
            &layer,
            inputs,
            score_unit([&layer], largest(inputs.iter().copied())),
        )
    }

    pub fn dense(
        &self,
        layer: Layer,
        inputs: &[f32],
        function: Function,
    ) -> Result<Quantised<format::Dense<'a>>> {
        let layer = self.weights.layer(layer)?;
        let units = Units::of(function);
        let stored = format::Dense {
            matrix: self.matrix(&layer, inputs, units.sum)?,
            activation: self.activation(function, units),
        };
        Ok(Quantised {
            stored,
            outputs: vec![units.value; layer.bias.len()],
        })
    }

    pub fn lstm(&self, layer: Layer, inputs: &[f32]) -> Result<Quantised<format::Lstm<'a>>> {
        let by_gate = self.weights.layer(layer)?;
        let count = by_gate.bias.len() / 4;
        ensure!(count > 0, "an LSTM has no units");
        // A float model has all the input gates, then the forget, candidate and output gates. A blob
        // has each unit's four together.
        let order: Vec<_> = (0..4 * count)
            .map(|row| row % 4 * count + row / 4)
            .collect();
        let mut gates = by_gate.select(&order);

        let sigmoid = Units::of(SIGMOID);
        let tanh = Units::of(TANH);
        if self.precision == Precision::Int8 {
            // The candidates' sums count in a finer unit than the rest of their matrix.
            let numbers = gates.weight.values.iter_mut().chain(&mut gates.bias);
            for candidate in numbers.skip(2).step_by(4) {
                *candidate *= sigmoid.sum / tanh.sum;
            }
        }
        let outputs = vec![tanh.value; count];
        let stored = format::Lstm {
            units: dimension(count)?,
            gates: self.matrix(&gates, &[inputs, &outputs].concat(), sigmoid.sum)?,
            sigmoid: self.activation(SIGMOID, sigmoid),
            tanh: self.activation(TANH, tanh),
        };
        Ok(Quantised { stored, outputs })
    }

    pub fn bilstm(
        &self,
        layer: impl Fn(Direction) -> Layer,
        inputs: &[f32],
    ) -> Result<Quantised<format::BiLstm<'a>>> {
        let mut outputs = Vec::new();
        let stored = format::BiLstm {
            forward: self
                .lstm(layer(Direction::Forward), inputs)?
                .feed(&mut outputs),
            backward: self
                .lstm(layer(Direction::Backward), inputs)?
                .feed(&mut outputs),
        };
        Ok(Quantised { stored, outputs })
    }
}
