//! A matrix's bytes, as the kernels read them.

use anyhow::{Result, ensure};
use arclet_core::Precision;
use arclet_core::internal::{TILE_COLUMNS, TILE_ROWS};
use arclet_float::{Linear, Tensor};

use super::numbers::{FRACTION, MOST, byte, largest, numbers, share_rounding};

/// `inputs` has the unit of each input, and `output` is that of the sums.
pub(crate) fn bytes(
    precision: Precision,
    layer: &Linear,
    inputs: &[f32],
    output: f32,
) -> Result<Vec<u8>> {
    let height = layer.weight.height();
    ensure!(
        height == inputs.len(),
        "a layer has {height} inputs where the one before it gives {}",
        inputs.len()
    );
    let rows = layer.bias.len().next_multiple_of(TILE_ROWS);
    let columns = height.next_multiple_of(TILE_COLUMNS);
    let Linear { weight, bias } = layer.clone().padded(columns, rows);
    // A blob has a row for each output, where a float model has a column.
    let mut weights = Tensor::from_fn(rows, columns, |row, column| weight.row(column)[row]);
    if precision != Precision::Int8 {
        let mut bytes = bytemuck::cast_slice(&bias).to_vec();
        bytes.extend(numbers(precision, &weights.values, 1.0, 0));
        return Ok(bytes);
    }

    let mut bytes = Vec::new();
    let groups = weights.values.chunks_mut(TILE_ROWS * columns);
    for (group, biases) in groups.zip(bias.chunks(TILE_ROWS)) {
        let multipliers: Vec<_> = group
            .chunks_mut(columns)
            .map(|row| fit_row(row, inputs, output))
            .collect();
        write_tiles(group, columns, &mut bytes);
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

/// Turns a row's weights into whole numbers that fit a byte, and returns their multiplier. That is a
/// whole number too, so it is chosen first and the weights are fitted to it.
fn fit_row(row: &mut [f32], inputs: &[f32], output: f32) -> i32 {
    for (weight, input) in row.iter_mut().zip(inputs) {
        *weight *= input / output * FRACTION;
    }
    let multiplier = (largest(row.iter().copied()) / MOST).ceil().max(1.0);
    for weight in &mut *row {
        *weight /= multiplier;
    }
    share_rounding(row, 1.0);
    multiplier as i32
}

/// Writes four rows a tile at a time. Weights in even columns are stored plus 128.
fn write_tiles(group: &[f32], columns: usize, bytes: &mut Vec<u8>) {
    for tile in (0..columns).step_by(TILE_COLUMNS) {
        for row in group.chunks(columns) {
            for &[even, odd] in row[tile..][..TILE_COLUMNS].as_chunks().0 {
                bytes.push(byte(even).cast_unsigned().wrapping_add(128));
                bytes.push(byte(odd).cast_unsigned());
            }
        }
    }
}
