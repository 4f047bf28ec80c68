//! The number formats.

use serde::{Deserialize, Serialize};

use super::error::Feature;
use super::wire::plain;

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

plain!(Precision);

impl Precision {
    /// `int8`, `f16` or `f32`.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Int8 => "int8",
            Self::F16 => "f16",
            Self::F32 => "f32",
        }
    }

    pub(crate) const fn feature(self) -> Feature {
        match self {
            Self::Int8 => Feature::Int8,
            Self::F16 => Feature::F16,
            Self::F32 => Feature::F32,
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

    /// The size of a number that goes into a matrix.
    pub(crate) const fn value_bytes(self) -> usize {
        if matches!(self, Self::Int8) { 1 } else { 4 }
    }

    /// The size of a number that comes out of one.
    pub(crate) const fn sum_bytes(self) -> usize {
        if matches!(self, Self::Int8) { 2 } else { 4 }
    }
}
