//! Reads layers back as floats: the inverse of the `quantise` module.

use arclet_core::Precision;
use arclet_core::internal::blob::Reader;
use arclet_core::internal::{Function, Names, TILE_COLUMNS, TILE_ROWS};
use arclet_float::{Linear, Tensor};
use half::f16;

use crate::quantise::{FRACTION, Units};

/// A section that the core has validated. Each method gives `None` if it is malformed all the same.
pub(super) struct Section<'a> {
    pub reader: Reader<'a>,
    pub precision: Precision,
}

/// A table of rows to be summed.
pub(super) struct Rows {
    pub layer: Linear,
    pub function: Function,
    pub units: Units,
    pub is_packed: bool,
}

impl Section<'_> {
    pub fn names(&mut self) -> Option<Vec<String>> {
        Some(
            Names::read(&mut self.reader)?
                .iter()
                .map(String::from)
                .collect(),
        )
    }

    /// Stored weights. `offset` was added to each fixed-point one.
    pub fn numbers(&self, bytes: &[u8], unit: f32, offset: u8) -> Vec<f32> {
        let number = |byte: &u8| f32::from(byte.wrapping_sub(offset).cast_signed()) * unit;
        match self.precision {
            Precision::Int8 => bytes.iter().map(number).collect(),
            Precision::F16 => bytes
                .as_chunks()
                .0
                .iter()
                .map(|&pair| f16::from_le_bytes(pair).into())
                .collect(),
            _ => bytemuck::pod_collect_to_vec(bytes),
        }
    }

    /// The function, and its units. Those of a float blob are 1.
    fn activation(&mut self) -> Option<(Function, Units)> {
        let (function, sum) = self.reader.value()?;
        self.reader.table::<u8>()?;
        Some(match self.precision {
            Precision::Int8 => (
                function,
                Units {
                    sum,
                    ..Units::of(function)
                },
            ),
            _ => (
                function,
                Units {
                    sum: 1.0,
                    value: 1.0,
                },
            ),
        })
    }

    pub fn rows(&mut self) -> Option<Rows> {
        let (columns, packing): (_, u8) = (self.reader.size()?, self.reader.value()?);
        let (rows, bias): (&[u8], &[u8]) = (self.reader.table()?, self.reader.table()?);
        let (function, units) = self.activation()?;
        let unpack = |four: &[u8; 4]| [four.map(|byte| byte & 15), four.map(|byte| byte >> 4)];
        let values = match packing {
            0 => self.numbers(rows, units.sum, 128),
            _ => (rows.as_chunks().0.iter().flat_map(unpack).flatten())
                .map(|nibble| (f32::from(nibble) - 8.0) * f32::from(packing) * units.sum)
                .collect(),
        };
        let bias = match self.precision {
            Precision::Int8 => bytemuck::pod_collect_to_vec(bias)
                .into_iter()
                .map(|sum: i16| f32::from(sum) * units.sum)
                .collect(),
            _ => bytemuck::pod_collect_to_vec(bias),
        };
        let layer = Linear {
            weight: Tensor { columns, values },
            bias,
        };
        Some(Rows {
            layer,
            function,
            units,
            is_packed: packing > 0,
        })
    }

    /// The matrix at the start of `bytes`. `inputs` has the unit of each input.
    pub fn decode(&self, bytes: &[u8], inputs: &[f32], outputs: usize, unit: f32) -> Linear {
        let (rows, columns) = (
            outputs.next_multiple_of(TILE_ROWS),
            inputs.len().next_multiple_of(TILE_COLUMNS),
        );
        if self.precision != Precision::Int8 {
            let (bias, weights) = bytes.split_at(4 * rows);
            let weights = self.numbers(
                &weights[..rows * columns * self.precision.weight_bytes()],
                1.0,
                0,
            );
            let weight = Tensor::from_fn(inputs.len(), outputs, |input, row| {
                weights[row * columns + input]
            });
            return Linear {
                weight,
                bias: bytemuck::pod_collect_to_vec(&bias[..4 * outputs]),
            };
        }
        let group = |row: usize| &bytes[row / TILE_ROWS * TILE_ROWS * (columns + 8)..];
        let trailer = |row: usize, part: usize| {
            let numbers = group(row)[TILE_ROWS * columns..].as_chunks().0;
            i32::from_le_bytes(numbers[part * TILE_ROWS + row % TILE_ROWS]) as f32 / FRACTION
        };
        let weight = Tensor::from_fn(inputs.len(), outputs, |input, row| {
            let line = input / TILE_COLUMNS * TILE_ROWS + row % TILE_ROWS;
            let byte = group(row)[line * TILE_COLUMNS + input % TILE_COLUMNS];
            let steps = if input % 2 == 0 {
                byte.wrapping_sub(128)
            } else {
                byte
            };
            f32::from(steps.cast_signed()) * trailer(row, 0) * unit / inputs[input]
        });
        Linear {
            weight,
            bias: (0..outputs)
                .map(|row| (trailer(row, 1) - 0.5) * unit)
                .collect(),
        }
    }

    pub fn matrix(&mut self, inputs: &[f32]) -> Option<Linear> {
        let (outputs, unit, bytes) = (
            self.reader.size()?,
            self.reader.value()?,
            self.reader.table()?,
        );
        Some(self.decode(bytes, inputs, outputs, unit))
    }

    /// A layer, and the unit of each output.
    pub fn dense(&mut self, inputs: &[f32]) -> Option<(Linear, Vec<f32>)> {
        let layer = self.matrix(inputs)?;
        let outputs = vec![self.activation()?.1.value; layer.bias.len()];
        Some((layer, outputs))
    }

    /// The gates, and the unit of each output.
    pub fn lstm(&mut self, inputs: &[f32]) -> Option<(Linear, Vec<f32>)> {
        let count = self.reader.size()?;
        let outputs = vec![Units::of(arclet_float::TANH).value; count];
        let mut gates = self.matrix(&[inputs, &outputs].concat())?;
        let (sigmoid, tanh) = (self.activation()?.1, self.activation()?.1);
        let candidates = gates
            .weight
            .values
            .iter_mut()
            .chain(&mut gates.bias)
            .skip(2)
            .step_by(4);
        candidates.for_each(|number| *number *= tanh.sum / sigmoid.sum);
        let by_gate: Vec<_> = (0..4 * count)
            .map(|row| row % count * 4 + row / count)
            .collect();
        Some((gates.select(&by_gate), outputs))
    }
}
