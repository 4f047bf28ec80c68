//! Fixed and floating point. The engine is written once, over [`Arithmetic`].

#[cfg(feature = "f16")]
pub(crate) mod float;
#[cfg(feature = "int8")]
pub(crate) mod int8;
mod operations;

pub use operations::CELL_LIMIT;
pub(crate) use operations::{Arithmetic, CellActivations};

/// Evaluates `$body` with `$A` as the [`Arithmetic`] of a precision, if this build has it.
macro_rules! with_arithmetic {
    ($precision:expr, $A:ident => $body:expr) => {
        match $precision {
            #[cfg(feature = "int8")]
            $crate::format::Precision::Int8 => {
                type $A = $crate::network::arithmetic::int8::Int8;
                $body
            }
            #[cfg(feature = "f16")]
            $crate::format::Precision::F16 => {
                type $A = $crate::network::arithmetic::float::Float<half::f16>;
                $body
            }
            #[cfg(feature = "f32")]
            $crate::format::Precision::F32 => {
                type $A = $crate::network::arithmetic::float::Float<f32>;
                $body
            }
            #[allow(unreachable_patterns, reason = "a build may have every precision")]
            other => Err($crate::format::Error::Disabled(other.feature())),
        }
    };
}
pub(crate) use with_arithmetic;
