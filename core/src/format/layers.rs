//! The pieces of a network, as a blob stores them.
//!
//! A layer's *unit* is its quantisation scale: what a fixed-point 1 is worth. Parsing has no use for
//! it. It is there to turn a blob back into a float model.

use serde::{Deserialize, Serialize};

use super::precision::Precision;
use super::wire::{plain, record};

/// A table's width is a multiple of this.
pub const TABLE_STEP: usize = 8;
/// A matrix is stored in tiles of this many rows.
pub const TILE_ROWS: usize = 4;
/// A matrix is stored in tiles of this many columns.
pub const TILE_COLUMNS: usize = 16;
/// A matrix has fewer rows and columns than this, so that its size cannot overflow. Checking for
/// overflow is a long call on a Cortex-M0.
pub const MAX_SIZE: usize = 1 << 14;
/// An int8 activation has an entry for each sum in `-ACTIVATION_ENTRIES / 2..ACTIVATION_ENTRIES / 2`.
pub const ACTIVATION_ENTRIES: usize = 512;

/// The shape of an activation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[allow(missing_docs, reason = "the usual functions")]
// An `Option` of any layer keeps its flag here. A flag narrower than a word would split every copy
// of the layer in three, at a cost of 800 bytes of code.
#[repr(u32)]
pub enum Curve {
    Identity,
    Relu,
    Cube,
    Tanh,
    Sigmoid,
}

/// A curve, applied to sums that were first clamped to `-limit..=limit`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Function {
    /// The shape.
    pub curve: Curve,
    /// [`f32::MAX`] for no clamp.
    pub limit: f32,
}

plain!(Function);

record! {
    /// What turns a layer's sums into the next layer's input.
    #[derive(Copy)]
    pub struct Activation<'a> {
        /// What floating point computes.
        pub function: Function,
        /// The unit of the sums.
        pub sum_unit: f32,
        /// What fixed point looks up: [`ACTIVATION_ENTRIES`] entries, or none in a float blob.
        pub table: &'a [i8],
    }
}

record! {
    /// Rows to be picked by number and summed onto a bias, and the activation that follows.
    pub struct Table<'a> {
        /// How many numbers a row has.
        pub width: u16,
        /// What a step of a four-bit number adds to a sum, or 0 if the numbers are whole weights.
        pub packing: u8,
        /// One after another.
        pub rows: &'a [u8],
        /// A sum for each column.
        pub bias: &'a [u8],
        /// What follows the sum.
        pub activation: Activation<'a>,
    }
}

record! {
    /// Weights, with a bias for each row. It has as many columns as its input has numbers.
    pub struct Matrix<'a> {
        /// How many rows mean something. Those that fill the last tile do not.
        pub rows: u16,
        /// The unit of its output.
        pub sum_unit: f32,
        /// The weights and the biases, laid out for the kernels.
        pub data: &'a [u8],
    }
}

impl Matrix<'_> {
    /// The length of the data. A row is its weights and a bias, and in fixed point a multiplier too.
    #[inline(always)]
    pub(crate) fn bytes(precision: Precision, rows: usize, columns: usize) -> Option<usize> {
        let trailer = if precision == Precision::Int8 { 8 } else { 4 };
        let rows = rows.next_multiple_of(TILE_ROWS);
        ((rows | columns) < MAX_SIZE).then(|| rows * (columns * precision.weight_bytes() + trailer))
    }
}

record! {
    /// A fully connected layer.
    pub struct Dense<'a> {
        /// Its rows are a multiple of [`TABLE_STEP`].
        pub matrix: Matrix<'a>,
        /// What follows the matrix.
        pub activation: Activation<'a>,
    }
}

record! {
    /// A long short-term memory.
    pub struct Lstm<'a> {
        /// The width of its output, and of its cell.
        pub units: u16,
        /// Reads the input and then the previous output. Each unit has four adjacent rows: its
        /// input, forget, candidate and output gates.
        pub gates: Matrix<'a>,
        /// For the three gates that open and close.
        pub sigmoid: Activation<'a>,
        /// For the candidate, and for the cell.
        pub tanh: Activation<'a>,
    }
}

record! {
    /// Two LSTMs of one size.
    pub struct BiLstm<'a> {
        /// Reads from the first position to the last.
        pub forward: Lstm<'a>,
        /// Reads from the last position to the first.
        pub backward: Lstm<'a>,
    }
}
