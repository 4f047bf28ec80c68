//! A long short-term memory.

use crate::blob::{Reader, require};
use crate::layer::{Activation, Matrix, TABLE_STEP};
use crate::precision::{Arithmetic, Precision};

/// The most that a cell holds. A tree cell could otherwise double at every level.
pub const CELL_LIMIT: f32 = 15.875;

#[derive(Clone, Copy)]
pub(crate) struct Lstm<'a> {
    pub units: usize,
    /// Reads the input and then the previous output. Each unit's four gates are adjacent rows.
    pub gates: Matrix<'a>,
    pub sigmoid: Activation<'a>,
    pub tanh: Activation<'a>,
}

impl<'a> Lstm<'a> {
    #[inline(never)]
    pub fn read(reader: &mut Reader<'a>, precision: Precision, inputs: usize) -> Option<Self> {
        let units = reader.size()?;
        let gates = Matrix::read(reader, precision, inputs + units)?;
        require(units.is_multiple_of(TABLE_STEP) && gates.rows == 4 * units)?;
        let sigmoid = Activation::read(reader, precision)?;
        Some(Self {
            units,
            gates,
            sigmoid,
            tanh: Activation::read(reader, precision)?,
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
        for ((output, cell), &gates) in vector.get_mut(at..)?.iter_mut().zip(cells).zip(gates) {
            *output = A::remember(self, gates, cell, bytemuck::Zeroable::zeroed())?;
        }
        Some(())
    }
}
