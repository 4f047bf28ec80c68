//! The number formats. The engine is written once, over [`Arithmetic`].

#[cfg(feature = "f16")]
pub(crate) mod float;
#[cfg(feature = "int8")]
pub(crate) mod int8;

use bytemuck::Pod;
use serde::{Deserialize, Serialize};

use crate::layer::{Activation, MAX_SIZE, Score, TILE_ROWS};
use crate::lstm::Lstm;

/// How a blob stores its numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum Precision {
    /// One byte a weight, and integer arithmetic throughout.
    Int8,
    /// Two bytes a weight, accumulated in `f32`.
    F16,
    /// Four bytes a weight: the unquantised reference.
    F32,
}

impl Precision {
    /// `int8`, `f16` or `f32`.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Int8 => "int8",
            Self::F16 => "f16",
            Self::F32 => "f32",
        }
    }

    /// The size of a stored weight.
    #[doc(hidden)]
    pub const fn weight_bytes(self) -> usize {
        match self {
            Self::Int8 => 1,
            Self::F16 => 2,
            Self::F32 => 4,
        }
    }

    pub(crate) const fn value_bytes(self) -> usize {
        if matches!(self, Self::Int8) { 1 } else { 4 }
    }

    pub(crate) const fn sum_bytes(self) -> usize {
        if matches!(self, Self::Int8) { 2 } else { 4 }
    }

    /// A row is its weights and a bias, and in fixed point a multiplier too.
    #[inline(always)]
    pub(crate) fn matrix_bytes(self, rows: usize, columns: usize) -> Option<usize> {
        let trailer = if self == Self::Int8 { 8 } else { 4 };
        let rows = rows.next_multiple_of(TILE_ROWS);
        ((rows | columns) < MAX_SIZE).then(|| rows * (columns * self.weight_bytes() + trailer))
    }
}

/// What 256 nats count as. A class so far behind is as good as impossible.
pub(crate) const MAX_GAP: u32 = 0xffff;

/// The operations that a network needs. Each gives `None` if its arguments' sizes disagree, which
/// those of a validated model never do.
pub(crate) trait Arithmetic {
    const PRECISION: Precision;
    /// What goes into a matrix, and comes out of an activation.
    type Value: Pod;
    /// What comes out of a matrix, and goes into an activation.
    type Sum: Score;

    /// Adds the numbered `rows` of a table as wide as `sums`.
    fn add_rows(table: &[u8], rows: &[u32], sums: &mut [Self::Sum]) -> Option<()>;
    /// The same for a table of four-bit numbers, each step of which is worth `step`.
    fn add_packed_rows(
        _table: &[u8],
        _step: u8,
        _rows: &[u32],
        _sums: &mut [Self::Sum],
    ) -> Option<()> {
        None
    }
    fn add(other: &[Self::Sum], sums: &mut [Self::Sum]);
    /// Sets `sums` to a matrix times `input`, plus its bias.
    fn multiply(matrix: &[u8], input: &[Self::Value], sums: &mut [Self::Sum]) -> Option<()>;
    /// Writes to the front of `output`.
    fn activate(with: &Activation, sums: &[Self::Sum], output: &mut [Self::Value]) -> Option<()>;
    /// Turns a stored embedding into the input of a matrix.
    fn load(embedding: &[u8], output: &mut [Self::Value]) -> Option<()>;
    /// How far `lower` lies below `higher`, in 256ths of a nat, up to [`MAX_GAP`]. In fixed point a
    /// step of a score is `unit` 65,536ths of a nat.
    fn gap(higher: Self::Sum, lower: Self::Sum, unit: u16) -> u32;
    /// One unit of an LSTM, from the sums of its input, forget, candidate and output gates. The cell
    /// also takes in `inherited`.
    fn remember(
        lstm: &Lstm,
        gates: [Self::Sum; 4],
        cell: &mut Self::Sum,
        inherited: Self::Sum,
    ) -> Option<Self::Value>;
    /// What a forget gate leaves of a cell.
    #[cfg(feature = "alloc")]
    fn retain(lstm: &Lstm, gate: Self::Sum, cell: Self::Sum) -> Option<Self::Sum>;
    /// A dot product, times `multiplier` 65,536ths.
    #[cfg(feature = "alloc")]
    fn dot(a: &[Self::Value], b: &[Self::Value], multiplier: u16) -> Self::Sum;
    /// The product of two outputs of tanh, in their unit.
    #[cfg(feature = "alloc")]
    fn product(a: Self::Value, b: Self::Value) -> Self::Value;
    /// The mean, from the sum of `count` numbers.
    #[cfg(feature = "alloc")]
    fn divide(sum: Self::Sum, count: u8) -> Self::Sum;
}

/// Evaluates `$body` with `$A` as the [`Arithmetic`] of a precision, if this build has it.
macro_rules! with_arithmetic {
    ($precision:expr, $A:ident => $body:expr) => {
        match $precision {
            #[cfg(feature = "int8")]
            $crate::Precision::Int8 => {
                type $A = $crate::precision::int8::Int8;
                $body
            }
            #[cfg(feature = "f16")]
            $crate::Precision::F16 => {
                type $A = $crate::precision::float::Float<half::f16>;
                $body
            }
            #[cfg(feature = "f32")]
            $crate::Precision::F32 => {
                type $A = $crate::precision::float::Float<f32>;
                $body
            }
            #[cfg(not(feature = "int8"))]
            $crate::Precision::Int8 => Err($crate::Error::Disabled($crate::Feature::Int8)),
            #[cfg(not(feature = "f16"))]
            $crate::Precision::F16 => Err($crate::Error::Disabled($crate::Feature::F16)),
            #[cfg(not(feature = "f32"))]
            $crate::Precision::F32 => Err($crate::Error::Disabled($crate::Feature::F32)),
        }
    };
}
pub(crate) use with_arithmetic;
