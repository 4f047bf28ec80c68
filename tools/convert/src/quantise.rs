//! Layers in a blob's precision.
//!
//! A *unit* is what one step of a fixed-point number is worth. Float blobs have no use for them.

use anyhow::{Result, ensure};
use arclet_core::Precision;
use arclet_core::internal::{Curve, Function, LOOKUP, TILE_COLUMNS, TILE_ROWS};
use arclet_float::{Direction, Layer, Linear, SIGMOID, TANH, Tensor, Weights};
use half::f16;

use crate::writer::Writer;

const MOST: f32 = i8::MAX as f32;
/// How many steps of a sum lie between two numbers of a packed table.
const PACKING: u8 = 8;
pub(crate) const FRACTION: f32 = (1 << 16) as f32;

/// The units of an activation.
#[derive(Clone, Copy)]
pub(crate) struct Units {
    pub sum: f32,
    pub value: f32,
}

impl Units {
    /// The finest at which the activation's table still covers every sum that matters.
    pub fn of(function: Function) -> Self {
        let (reach, value) = match function.curve {
            // These are the units that the core's LSTM counts in.
            Curve::Tanh => (function.limit.min(4.0), 1.0 / 128.0),
            Curve::Sigmoid => (function.limit.min(8.0), 1.0 / 128.0),
            _ => (function.limit, function.at(function.limit) / MOST),
        };
        Self {
            sum: reach / (LOOKUP / 2) as f32,
            value,
        }
    }

    /// The same, but coarse enough for a byte to hold each number of `rows`.
    pub fn for_table(function: Function, rows: &[f32]) -> Self {
        let finest = Self::of(function);
        Self {
            sum: finest.sum.max(byte_unit(rows)),
            ..finest
        }
    }
}

fn largest(values: impl IntoIterator<Item = f32>) -> f32 {
    values
        .into_iter()
        .fold(0.0, |largest, value| value.abs().max(largest))
}

/// The unit at which bytes hold `values` best. A few outliers may be clipped to serve the rest.
pub(crate) fn byte_unit(values: &[f32]) -> f32 {
    let whole = largest(values.iter().copied()).max(f32::MIN_POSITIVE * MOST) / MOST;
    // Outliers tend to belong to frequent values, so clipping costs more than its own error.
    let error = |unit: f32| {
        let clipped = values
            .iter()
            .map(|value| f64::from((value.abs() - MOST * unit).max(0.0)).powi(2));
        10.0 * clipped.sum::<f64>() + values.len() as f64 * f64::from(unit).powi(2) / 12.0
    };
    let units = (4..=10)
        .map(|tenths| whole * tenths as f32 / 10.0)
        .map(|unit| (error(unit), unit));
    units
        .min_by(|a, b| a.0.total_cmp(&b.0))
        .map_or(whole, |(_, unit)| unit)
}

/// The finest unit at which no score of these layers can overflow.
pub(crate) fn score_unit<'a>(layers: impl IntoIterator<Item = &'a Linear>, input: f32) -> f32 {
    let bounds = layers.into_iter().flat_map(|Linear { weight, bias }| {
        let bound = move |column: usize| {
            weight
                .rows()
                .map(|row| row[column].abs() * input * MOST)
                .sum::<f32>()
        };
        bias.iter()
            .enumerate()
            .map(move |(column, bias)| bound(column) + bias.abs())
    });
    (largest(bounds) / 32_000.0).max(1.0 / 1024.0)
}

/// A number below 1, in 65,536ths.
pub(crate) fn fraction(number: f32) -> u16 {
    (number * FRACTION).round() as u16
}

fn byte(steps: f32) -> i8 {
    steps.round().clamp(-MOST, MOST) as i8
}

/// Rounds each run of equal numbers to whole units, some up and some down, so that their mean stays. The
/// copies of a hidden unit then have between them more bits than one byte has.
pub(crate) fn share_rounding(values: &mut [f32], unit: f32) {
    for run in values.chunk_by_mut(|a, b| a == b) {
        let steps = run[0] / unit;
        for (before, value) in run.iter_mut().enumerate() {
            let total = |count: usize| (count as f32 * steps).round();
            *value = (total(before + 1) - total(before)) * unit;
        }
    }
}

/// Numbers as a blob stores weights. `offset` is added to each fixed-point one.
pub(crate) fn numbers(precision: Precision, values: &[f32], unit: f32, offset: u8) -> Vec<u8> {
    let half =
        |value: f32| f16::from_f32(value.clamp(f16::MIN.into(), f16::MAX.into())).to_le_bytes();
    match precision {
        Precision::Int8 => values
            .iter()
            .map(|value| byte(value / unit).cast_unsigned().wrapping_add(offset))
            .collect(),
        Precision::F16 => values.iter().copied().flat_map(half).collect(),
        _ => bytemuck::cast_slice(values).to_vec(),
    }
}

/// Four bits a number, plus 8. Of each eight, the first four are their bytes' low halves.
fn pack(values: &[f32], step: f32) -> Vec<u8> {
    let nibble = |value: f32| ((value / step).round().clamp(-8.0, 7.0) + 8.0) as u8;
    let bytes =
        |eight: &[f32; 8]| [0, 1, 2, 3].map(|at| nibble(eight[at]) | nibble(eight[at + 4]) << 4);
    values.as_chunks().0.iter().flat_map(bytes).collect()
}

/// A matrix's bytes. `inputs` has the unit of each input, and `output` is that of the sums.
pub(crate) fn matrix(
    precision: Precision,
    layer: &Linear,
    inputs: &[f32],
    output: f32,
) -> Result<Vec<u8>> {
    let found = layer.weight.height();
    ensure!(
        found == inputs.len(),
        "a layer has {found} inputs where the one before it gives {}",
        inputs.len()
    );
    let (rows, columns) = (
        layer.bias.len().next_multiple_of(TILE_ROWS),
        found.next_multiple_of(TILE_COLUMNS),
    );
    let Linear { weight, bias } = layer.clone().padded(columns, rows);
    let mut weights = Tensor::from_fn(rows, columns, |row, column| weight.row(column)[row]);
    if precision != Precision::Int8 {
        return Ok([
            bytemuck::cast_slice(&bias),
            &numbers(precision, &weights.values, 1.0, 0)[..],
        ]
        .concat());
    }

    let mut bytes = Vec::new();
    for (group, biases) in weights
        .values
        .chunks_mut(TILE_ROWS * columns)
        .zip(bias.chunks(TILE_ROWS))
    {
        // The multiplier is a whole number, so it is chosen first and the weights are fitted to it.
        let multipliers = group.chunks_mut(columns).map(|row| {
            row.iter_mut()
                .zip(inputs)
                .for_each(|(weight, input)| *weight *= input / output * FRACTION);
            let multiplier = (largest(row.iter().copied()) / MOST).ceil().max(1.0);
            row.iter_mut().for_each(|weight| *weight /= multiplier);
            share_rounding(row, 1.0);
            multiplier as i32
        });
        let multipliers: Vec<_> = multipliers.collect();
        for tile in (0..columns).step_by(TILE_COLUMNS) {
            for &[even, odd] in group
                .chunks(columns)
                .flat_map(|row| row[tile..][..TILE_COLUMNS].as_chunks().0)
            {
                bytes.extend([
                    byte(even).cast_unsigned().wrapping_add(128),
                    byte(odd).cast_unsigned(),
                ]);
            }
        }
        // The half turns the kernel's shift into rounding.
        let biases = biases
            .iter()
            .map(|bias| ((bias / output + 0.5) * FRACTION) as i32);
        bytes.extend(
            multipliers
                .into_iter()
                .chain(biases)
                .flat_map(i32::to_le_bytes),
        );
    }
    Ok(bytes)
}

impl Writer {
    pub fn activation(&mut self, function: Function, units: Units) -> Result<()> {
        let entries = if self.precision == Precision::Int8 {
            LOOKUP
        } else {
            0
        };
        let entry = |index| {
            byte(function.at((index as f32 - (LOOKUP / 2) as f32) * units.sum) / units.value)
        };
        self.value((function, units.sum))?;
        self.table(&(0..entries).map(entry).collect::<Vec<_>>())
    }

    /// Rows to be summed, their bias and their activation. See the core's `Table` for `packing`.
    pub fn rows(
        &mut self,
        table: &Linear,
        function: Function,
        units: Units,
        packing: u8,
    ) -> Result<()> {
        self.size(table.weight.columns)?;
        self.value(packing)?;
        self.table(&match packing {
            0 => numbers(self.precision, &table.weight.values, units.sum, 128),
            _ => pack(&table.weight.values, units.sum * f32::from(packing)),
        })?;
        if self.precision == Precision::Int8 {
            self.table(
                &table
                    .bias
                    .iter()
                    .map(|bias| (bias / units.sum).round() as i16)
                    .collect::<Vec<_>>(),
            )?;
        } else {
            self.table(&table.bias)?;
        }
        self.activation(function, units)
    }

    /// [`Self::rows`] in the units that suit them. Returns the unit of each output.
    pub fn lookup_layer(
        &mut self,
        table: &Linear,
        function: Function,
        is_packed: bool,
    ) -> Result<Vec<f32>> {
        let (units, packing) = match self.precision {
            Precision::Int8 if is_packed => (Units::of(function), PACKING),
            _ => (Units::for_table(function, &table.weight.values), 0),
        };
        self.rows(table, function, units, packing)?;
        Ok(vec![units.value; table.bias.len()])
    }

    pub fn matrix(&mut self, layer: &Linear, inputs: &[f32], output: f32) -> Result<()> {
        self.size(layer.bias.len())?;
        self.value(output)?;
        self.table(&matrix(self.precision, layer, inputs, output)?)
    }

    /// A matrix whose outputs are only compared with each other.
    pub fn scorer(&mut self, layer: &Linear, inputs: &[f32]) -> Result<()> {
        self.matrix(
            layer,
            inputs,
            score_unit([layer], largest(inputs.iter().copied())),
        )
    }

    /// A matrix and its activation. Returns the unit of each output.
    pub fn dense(
        &mut self,
        layer: &Linear,
        inputs: &[f32],
        function: Function,
    ) -> Result<Vec<f32>> {
        let units = Units::of(function);
        self.matrix(layer, inputs, units.sum)?;
        self.activation(function, units)?;
        Ok(vec![units.value; layer.bias.len()])
    }

    /// `gates` has all the input gates, then the forget, candidate and output gates. Returns the unit
    /// of each output.
    pub fn lstm(&mut self, gates: &Linear, inputs: &[f32]) -> Result<Vec<f32>> {
        let (count, sigmoid, tanh) = (gates.bias.len() / 4, Units::of(SIGMOID), Units::of(TANH));
        ensure!(count > 0, "an LSTM has no units");
        let mut gates = gates.select(
            &(0..4 * count)
                .map(|row| row % 4 * count + row / 4)
                .collect::<Vec<_>>(),
        );
        if self.precision == Precision::Int8 {
            // The candidates' sums count in a finer unit than the rest of their matrix.
            let candidates = gates
                .weight
                .values
                .iter_mut()
                .chain(&mut gates.bias)
                .skip(2)
                .step_by(4);
            candidates.for_each(|number| *number *= sigmoid.sum / tanh.sum);
        }
        let outputs = vec![tanh.value; count];
        self.size(count)?;
        self.matrix(&gates, &[inputs, &outputs].concat(), sigmoid.sum)?;
        self.activation(SIGMOID, sigmoid)?;
        self.activation(TANH, tanh)?;
        Ok(outputs)
    }

    /// The two LSTMs that `name` gives. Returns the unit of each output.
    pub fn bilstm(
        &mut self,
        weights: &Weights,
        name: impl Fn(Direction) -> Layer,
        inputs: &[f32],
    ) -> Result<Vec<f32>> {
        let mut outputs = Vec::new();
        for direction in Direction::BOTH {
            outputs.extend(self.lstm(&weights.layer(name(direction))?, inputs)?);
        }
        Ok(outputs)
    }

    /// The layer of this name, if there is one, after a flag that says so.
    pub fn optional<T>(
        &mut self,
        weights: &Weights,
        name: Layer,
        write: impl FnOnce(&mut Self, &Linear) -> Result<T>,
    ) -> Result<Option<T>> {
        self.value(weights.has_layer(name))?;
        weights
            .has_layer(name)
            .then(|| write(self, &weights.layer(name)?))
            .transpose()
    }
}
