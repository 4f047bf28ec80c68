//! Reads layers back as floats: the inverse of the `quantise` module.

use arclet_core::Precision;
use arclet_core::internal::{TILE_COLUMNS, TILE_ROWS, format};
use arclet_float::{Direction, Layer, Linear, TANH, Tensor, Weights};
use half::f16;

use crate::quantise::numbers::{FRACTION, Units};

/// Collects the layers of a blob that the core has validated.
///
/// `inputs` is always the unit of each of a layer's inputs, and a returned list that of each output.
pub(super) struct Restorer {
    pub precision: Precision,
    pub weights: Weights,
    /// Whether some table had four bits a number.
    pub is_packed: bool,
}

pub(super) fn names(names: format::Names) -> Vec<String> {
    names.iter().map(String::from).collect()
}

impl Restorer {
    /// Stored weights. `offset` was added to each fixed-point one.
    pub fn numbers(&self, bytes: &[u8], unit: f32, offset: u8) -> Vec<f32> {
        let fixed = |byte: &u8| f32::from(byte.wrapping_sub(offset).cast_signed()) * unit;
        let half = |&pair: &[u8; 2]| f32::from(f16::from_le_bytes(pair));
        match self.precision {
            Precision::Int8 => bytes.iter().map(fixed).collect(),
            Precision::F16 => bytes.as_chunks().0.iter().map(half).collect(),
            _ => bytemuck::pod_collect_to_vec(bytes),
        }
    }

    /// Those of a float blob are 1.
    pub fn units(&self, activation: &format::Activation) -> Units {
        match self.precision {
            Precision::Int8 => Units {
                sum: activation.sum_unit,
                ..Units::of(activation.function)
            },
            _ => Units {
                sum: 1.0,
                value: 1.0,
            },
        }
    }

    /// A table's rows and its bias.
    pub fn rows(&self, table: &format::Table) -> Linear {
        let unit = self.units(&table.activation).sum;
        let values = if table.packing == 0 {
            self.numbers(table.rows, unit, 128)
        } else {
            let unpack = |four: &[u8; 4]| [four.map(|byte| byte & 15), four.map(|byte| byte >> 4)];
            let nibbles = table.rows.as_chunks().0.iter().flat_map(unpack).flatten();
            nibbles
                .map(|nibble| (f32::from(nibble) - 8.0) * f32::from(table.packing) * unit)
                .collect()
        };
        let bias = if self.precision == Precision::Int8 {
            let sums: Vec<i16> = bytemuck::pod_collect_to_vec(table.bias);
            sums.into_iter().map(|sum| f32::from(sum) * unit).collect()
        } else {
            bytemuck::pod_collect_to_vec(table.bias)
        };
        Linear {
            weight: Tensor {
                columns: table.width.into(),
                values,
            },
            bias,
        }
    }

    /// The layer whose matrix starts the stored data.
    pub fn linear(&self, matrix: &format::Matrix, inputs: &[f32]) -> Linear {
        let outputs = usize::from(matrix.rows);
        let rows = outputs.next_multiple_of(TILE_ROWS);
        let columns = inputs.len().next_multiple_of(TILE_COLUMNS);
        if self.precision != Precision::Int8 {
            let (bias, weights) = matrix.data.split_at(4 * rows);
            let weights = self.numbers(
                &weights[..rows * columns * self.precision.weight_bytes()],
                1.0,
                0,
            );
            return Linear {
                weight: Tensor::from_fn(inputs.len(), outputs, |input, row| {
                    weights[row * columns + input]
                }),
                bias: bytemuck::pod_collect_to_vec(&bias[..4 * outputs]),
            };
        }

        let group = |row: usize| &matrix.data[row / TILE_ROWS * TILE_ROWS * (columns + 8)..];
        let trailer = |row: usize, skipped: usize| {
            let numbers = group(row)[TILE_ROWS * columns..].as_chunks().0;
            i32::from_le_bytes(numbers[skipped + row % TILE_ROWS]) as f32 / FRACTION
        };
        let multiplier = |row| trailer(row, 0);
        let bias = |row| (trailer(row, TILE_ROWS) - 0.5) * matrix.sum_unit;
        let weight = |input: usize, row: usize| {
            let line = input / TILE_COLUMNS * TILE_ROWS + row % TILE_ROWS;
            let byte = group(row)[line * TILE_COLUMNS + input % TILE_COLUMNS];
            let steps = if input.is_multiple_of(2) {
                byte.wrapping_sub(128)
            } else {
                byte
            };
            f32::from(steps.cast_signed()) * multiplier(row) * matrix.sum_unit / inputs[input]
        };
        Linear {
            weight: Tensor::from_fn(inputs.len(), outputs, weight),
            bias: (0..outputs).map(bias).collect(),
        }
    }

    pub fn table(&mut self, layer: Layer, table: &format::Table) -> Vec<f32> {
        self.is_packed |= table.packing > 0;
        self.weights.set_layer(layer, self.rows(table));
        vec![self.units(&table.activation).value; table.width.into()]
    }

    pub fn matrix(&mut self, layer: Layer, matrix: &format::Matrix, inputs: &[f32]) {
        self.weights.set_layer(layer, self.linear(matrix, inputs));
    }

    pub fn dense(&mut self, layer: Layer, dense: &format::Dense, inputs: &[f32]) -> Vec<f32> {
        self.matrix(layer, &dense.matrix, inputs);
        vec![self.units(&dense.activation).value; dense.matrix.rows.into()]
    }

    pub fn lstm(&mut self, layer: Layer, lstm: &format::Lstm, inputs: &[f32]) -> Vec<f32> {
        let count = usize::from(lstm.units);
        let outputs = vec![Units::of(TANH).value; count];
        let mut gates = self.linear(&lstm.gates, &[inputs, &outputs].concat());
        let candidate_scale = self.units(&lstm.tanh).sum / self.units(&lstm.sigmoid).sum;
        let numbers = gates.weight.values.iter_mut().chain(&mut gates.bias);
        for candidate in numbers.skip(2).step_by(4) {
            *candidate *= candidate_scale;
        }
        let by_gate: Vec<_> = (0..4 * count)
            .map(|row| row % count * 4 + row / count)
            .collect();
        self.weights.set_layer(layer, gates.select(&by_gate));
        outputs
    }

    pub fn bilstm(
        &mut self,
        layer: impl Fn(Direction) -> Layer,
        bilstm: &format::BiLstm,
        inputs: &[f32],
    ) -> Vec<f32> {
        let forward = self.lstm(layer(Direction::Forward), &bilstm.forward, inputs);
        let backward = self.lstm(layer(Direction::Backward), &bilstm.backward, inputs);
        [forward, backward].concat()
    }
}
