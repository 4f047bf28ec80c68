//! The pieces of a classifier, as checked views into the blob.
//!
//! Every decision is a bias plus a sum of [`Table`] rows and [`Matrix`] products, an activation,
//! and an output [`Matrix`]. The layers are written once, over an [`Arithmetic`], which in fixed
//! point hands its work to the kernels.

// Some layers and operations serve only the parsers that need a heap.
#![cfg_attr(not(feature = "alloc"), allow(dead_code))]

pub(crate) mod arithmetic;
#[cfg(feature = "alloc")]
pub(crate) mod bilstm;
pub(crate) mod kernel;
mod layer;
mod lstm;
mod ram;
mod scratch;
pub(crate) mod slices;

pub(crate) use arithmetic::Arithmetic;
pub(crate) use kernel::ranking::TopTwo;
pub use layer::Picked;
pub(crate) use layer::{Dense, Matrix, Table};
pub(crate) use lstm::Lstm;
pub(crate) use ram::Ram;
pub(crate) use scratch::{Needs, Scratch};
