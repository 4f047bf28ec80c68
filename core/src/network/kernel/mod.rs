//! The only code that knows the processor. Kernels take slices, and know no layer.
//!
//! [`portable`] is the specification, and each back end equals it bit for bit: [`check`] is the one
//! suite that holds them to that.

#![allow(
    unsafe_code,
    unused_unsafe,
    reason = "a back end may borrow a portable kernel, which is safe"
)]
#![cfg_attr(not(feature = "int8"), allow(unused))]

pub mod check;
#[cfg(all(feature = "std", kernel = "avx2"))]
pub(crate) mod columns;
mod dispatch;
#[cfg(feature = "f16")]
pub(crate) mod half_float;
pub(crate) mod portable;
pub(crate) mod ranking;

// `build.rs` chooses the back end.
#[cfg_attr(kernel = "avx2", path = "avx2.rs")]
#[cfg_attr(kernel = "dsp", path = "dsp.rs")]
#[cfg_attr(kernel = "helium", path = "helium.rs")]
#[cfg_attr(any(kernel = "lanes", kernel = "thumb"), path = "lanes.rs")]
#[cfg_attr(kernel = "neon", path = "neon.rs")]
#[cfg_attr(kernel = "portable", path = "none.rs")]
mod back_end;

#[cfg(all(feature = "std", kernel = "avx2"))]
pub(crate) use back_end::{has_wide_vectors, stay_rolled, vectorised};
pub(crate) use dispatch::{
    activate, add, add_packed_rows, add_rows, detect, top_two, update_cells,
};
pub use dispatch::{multiply, name};
