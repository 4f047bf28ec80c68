//! Stands in for `beam.rs` in a build without the `beam` feature.

use core::marker::PhantomData;

use super::classifier::Classifier;
use super::hidden::SlotMemory;
use super::transition::Configuration;
use crate::format::memory::{Arena, Budget};
use crate::network::{Arithmetic, Scratch};
use crate::words::node::Node;

/// A beam that has no places.
pub(super) struct Beam<'a>(PhantomData<&'a mut [u8]>);

impl<'a> Beam<'a> {
    pub fn budget(_width: u8) -> Budget {
        Budget::default()
    }

    pub fn new(_: &mut Arena<'a>, _width: u8, _nodes: usize) -> Option<Self> {
        Some(Self(PhantomData))
    }

    pub fn start(&mut self, _: &Configuration) -> Option<()> {
        None
    }

    pub fn advance<A: Arithmetic>(
        &mut self,
        _: &Classifier,
        _: &mut [Node],
        _: &mut SlotMemory,
        _: &mut Scratch<A>,
    ) -> Option<bool> {
        None
    }
}
