//! Single numbers in fixed point, and the choice of their units.

use arclet_core::Precision;
use arclet_core::internal::{ACTIVATION_ENTRIES, Curve, Function};
use arclet_float::Linear;
use half::f16;

/// The most steps that a byte holds.
pub(super) const MOST: f32 = i8::MAX as f32;
/// What multipliers count in: this stands for 1.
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
            sum: reach / (ACTIVATION_ENTRIES / 2) as f32,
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

pub(super) fn largest(values: impl IntoIterator<Item = f32>) -> f32 {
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

pub(super) fn byte(steps: f32) -> i8 {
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
pub(super) fn pack(values: &[f32], step: f32) -> Vec<u8> {
    let nibble = |value: f32| ((value / step).round().clamp(-8.0, 7.0) + 8.0) as u8;
    let bytes =
        |eight: &[f32; 8]| [0, 1, 2, 3].map(|at| nibble(eight[at]) | nibble(eight[at + 4]) << 4);
    values.as_chunks().0.iter().flat_map(bytes).collect()
}
