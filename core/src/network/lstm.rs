//! A long short-term memory.

use super::arithmetic::{Arithmetic, CellActivations};
use super::layer::{Matrix, check_activation};
use super::ram::Ram;
use crate::format::{self, Precision, TABLE_STEP, require};

#[derive(Clone, Copy)]
pub(crate) struct Lstm<'a> {
    pub units: usize,
    /// See [`format::Lstm::gates`].
    pub gates: Matrix<'a>,
    pub activations: CellActivations<'a>,
}

impl<'a> Lstm<'a> {
    #[inline(never)]
    pub fn new(stored: &format::Lstm<'a>, precision: Precision, inputs: usize) -> Option<Self> {
        let units = usize::from(stored.units);
        let gates = Matrix::new(&stored.gates, precision, inputs + units)?;
        require(units.is_multiple_of(TABLE_STEP) && gates.rows == 4 * units)?;
        check_activation(&stored.sigmoid, precision)?;
        check_activation(&stored.tanh, precision)?;
        let activations = CellActivations {
            sigmoid: stored.sigmoid,
            tanh: stored.tanh,
        };
        Some(Self {
            units,
            gates,
            activations,
        })
    }

    /// One step. `vector` holds the input and then, from `at`, the previous output, which the new
    /// output replaces.
    pub fn step<A: Arithmetic>(
        &self,
        vector: &mut [A::Value],
        at: usize,
        cells: &mut [A::Sum],
        sums: &mut [A::Sum],
    ) -> Option<()> {
        let gates = self.gates.apply::<A>(vector, sums)?.as_chunks().0;
        A::update_cells(&self.activations, gates, cells, vector.get_mut(at..)?)
    }

    pub fn copy_to(&mut self, ram: &mut Ram<'a>) {
        ram.take(&mut self.activations.sigmoid.table);
        ram.take(&mut self.activations.tanh.table);
        self.gates.copy_to(ram);
    }
}
