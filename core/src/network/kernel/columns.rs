//! A matrix that is laid out afresh for a desktop with AVX2.
//!
//! A blob's tiles suit a chip, whose registers hold a few weights of one row. In a wide vector, the
//! parts of a row must then be added up across it, which is slow. Here a vector holds four columns of
//! eight rows, or with AVX-512 of sixteen, so each of its sums is a whole row's.

use alloc::vec::Vec;

use bytemuck::{Pod, Zeroable};

use super::back_end::bands::{self, Added, Scaled};
use super::portable::{self, GROUP_TRAILER, TILE_BYTES};
use crate::format::{TILE_COLUMNS, TILE_ROWS, require};

/// How many rows a vector has.
pub(crate) const EIGHT: usize = 8;
/// And a wide one.
pub(super) const SIXTEEN: usize = 16;
/// The most sixteens of rows whose sums a kernel keeps in registers.
pub(super) const TALLEST_BAND: usize = 3;
/// For these, a kernel keeps two bytes each on the stack.
pub(super) const MAX_COLUMNS: usize = 1024;

/// Four columns of sixteen rows, row by row.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C, align(64))]
pub(super) struct Quad([[i8; 4]; SIXTEEN]);

/// What makes sums of eight rows' dot products: see [`portable::multiply`].
#[derive(Clone, Copy, Debug)]
#[repr(align(32))]
pub(super) struct Scales {
    pub multipliers: [i32; EIGHT],
    pub biases: [i32; EIGHT],
}

/// A row of a matrix, in no layout.
#[derive(Clone, Default)]
pub(crate) struct Row {
    /// A multiple of four.
    pub weights: Vec<i8>,
    pub multiplier: i32,
    pub bias: i32,
}

impl Row {
    /// The first `count` rows of a matrix as a blob has it: see [`portable::multiply`].
    pub fn all_of(matrix: &[u8], count: usize, columns: usize) -> Option<Vec<Self>> {
        let groups = matrix.chunks_exact(TILE_ROWS * columns + GROUP_TRAILER);
        let mut rows = Vec::with_capacity(count);
        for (group, number) in groups
            .flat_map(|it| (0..TILE_ROWS).map(move |row| (it, row)))
            .take(count)
        {
            let (tiles, trailer) = group.as_chunks::<TILE_BYTES>();
            let mut weights = alloc::vec![0; columns];
            for (weights, tile) in weights
                .as_chunks_mut::<TILE_COLUMNS>()
                .0
                .iter_mut()
                .zip(tiles)
            {
                let stored = tile.as_chunks::<TILE_COLUMNS>().0.get(number)?;
                let pairs: [[u8; 2]; TILE_COLUMNS / 2] = bytemuck::cast(*stored);
                *weights = bytemuck::cast(pairs.map(portable::weights_of));
            }
            let scale = |at| Some(i32::from_le_bytes(*trailer.as_chunks().0.get(at)?));
            rows.push(Self {
                weights,
                multiplier: scale(number)?,
                bias: scale(TILE_ROWS + number)?,
            });
        }
        (rows.len() == count).then_some(rows)
    }
}

/// The rows lie in *bands* of a few sixteens. A band has its first four columns, then its next four, and
/// so on.
#[derive(Debug)]
pub(crate) struct Columns {
    /// A multiple of [`TILE_COLUMNS`] other than 0, up to [`MAX_COLUMNS`].
    columns: usize,
    /// How many sixteens each band has, from 1 to [`TALLEST_BAND`].
    bands: Vec<usize>,
    quads: Vec<Quad>,
    /// For each row, its weights' total times -128.
    offsets: Vec<[i32; SIXTEEN]>,
    /// One for each eight.
    scales: Vec<Scales>,
}

impl Columns {
    /// Rows and columns of zeros fill the last sixteen and the last tile. `None` if the processor has no AVX2.
    pub fn new(rows: &[Row]) -> Option<Self> {
        let widest = rows.iter().map(|row| row.weights.len()).max()?;
        let columns = widest.next_multiple_of(TILE_COLUMNS);
        require(super::back_end::is_available() && (1..=MAX_COLUMNS).contains(&columns))?;
        let mut rows = rows.to_vec();
        rows.resize(rows.len().next_multiple_of(SIXTEEN), Row::default());
        let sixteens = rows.as_chunks::<SIXTEEN>().0;
        let height = sixteens
            .len()
            .div_ceil(sixteens.len().div_ceil(TALLEST_BAND));
        let mut quads = Vec::with_capacity(sixteens.len() * columns / 4);
        for band in sixteens.chunks(height) {
            for first in (0..columns).step_by(4) {
                quads.extend(band.iter().map(|sixteen| quad_of(sixteen, first)));
            }
        }
        let offset_of = |row: &Row| -128 * row.weights.iter().copied().map(i32::from).sum::<i32>();
        let scales_of = |eight: &[Row; EIGHT]| Scales {
            multipliers: eight.each_ref().map(|row| row.multiplier),
            biases: eight.each_ref().map(|row| row.bias),
        };
        Some(Self {
            columns,
            bands: sixteens.chunks(height).map(<[_]>::len).collect(),
            quads,
            offsets: Vec::from_iter(sixteens.iter().map(|rows| rows.each_ref().map(offset_of))),
            scales: rows.as_chunks().0.iter().map(scales_of).collect(),
        })
    }

    /// How many there are, with the padding.
    pub fn rows(&self) -> usize {
        EIGHT * self.scales.len()
    }

    /// Multiplies the front of `input`, which has no -128, into the front of `sums`.
    #[inline(always)]
    pub fn multiply(&self, input: &[i8], sums: &mut [i16]) -> Option<()> {
        let input = input.get(..self.columns)?;
        let sink = Scaled {
            scales: self.scales.as_ptr(),
            sums: sums.get_mut(..self.rows())?.as_mut_ptr().cast(),
        };
        // SAFETY: `new` has found AVX2, and has made the bands, quads and offsets fit the input. There
        // are scales and sums for each eight.
        unsafe { bands::multiply(&self.bands, &self.quads, &self.offsets, input, sink) };
        Some(())
    }

    /// The same, but it adds the rows' dot products, unscaled, to the front of `totals`.
    #[inline(always)]
    pub fn add_dots(&self, input: &[i8], totals: &mut [i32]) -> Option<()> {
        let input = input.get(..self.columns)?;
        let sink = Added(totals.get_mut(..self.rows())?.as_mut_ptr().cast());
        // SAFETY: as in `multiply`, with totals for each eight.
        unsafe { bands::multiply(&self.bands, &self.quads, &self.offsets, input, sink) };
        Some(())
    }

    /// Turns such totals into sums. They are those of the first `rows` rows, over and over.
    pub fn scale(&self, rows: usize, totals: &[i32], sums: &mut [i16]) -> Option<()> {
        let scales = self.scales.get(..rows / EIGHT)?;
        // SAFETY: `new` has found AVX2.
        unsafe { bands::scale(scales, totals.as_chunks().0, sums.as_chunks_mut().0) };
        Some(())
    }
}

fn quad_of(sixteen: &[Row], first: usize) -> Quad {
    let mut quad = Quad::zeroed();
    for (four, row) in quad.0.iter_mut().zip(sixteen) {
        if let Some(own) = row.weights.as_chunks().0.get(first / 4) {
            *four = *own;
        }
    }
    quad
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_columns_give_what_the_portable_kernel_does() {
        super::super::back_end::in_each_way(compare_with_the_portable_kernel);
    }

    fn compare_with_the_portable_kernel() {
        let mut random = fastrand::Rng::with_seed(1);
        for round in 0..600 {
            let rows = TILE_ROWS * random.usize(1..=50);
            let columns = TILE_COLUMNS * random.usize(1..=if round % 20 == 0 { 64 } else { 11 });
            // Extremes are where sums overflow.
            let mut byte = || match round % 3 {
                0 => *random.choice(&[0x00, 0x7f, 0x80, 0x81, 0xff]).unwrap(),
                _ => random.u8(..),
            };
            let matrix = Vec::from_iter((0..rows * (columns + 8)).map(|_| byte()));
            let input = Vec::from_iter((0..columns).map(|_| byte().cast_signed().max(-127)));
            let mut expected = vec![0; rows.next_multiple_of(SIXTEEN)];
            portable::multiply(&matrix, &input, &mut expected[..rows]);

            let laid_out = Columns::new(&Row::all_of(&matrix, rows, columns).unwrap()).unwrap();
            let mut sums = vec![1; laid_out.rows()];
            laid_out.multiply(&input, &mut sums).unwrap();
            assert_eq!(sums, expected, "{rows} by {columns}");

            let mut totals = vec![0; 2 * laid_out.rows()];
            let mut twice = vec![1; totals.len()];
            for half in totals.chunks_mut(laid_out.rows()) {
                laid_out.add_dots(&input, half).unwrap();
            }
            laid_out
                .scale(laid_out.rows(), &totals, &mut twice)
                .unwrap();
            assert_eq!(twice, expected.repeat(2), "{rows} by {columns}");
        }
    }
}
