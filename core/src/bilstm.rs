//! Two LSTMs that read a sentence, one from each end.

use bytemuck::Zeroable;

use crate::blob::{Reader, require};
use crate::heap::{row, row_mut};
use crate::layer::copy;
use crate::lstm::Lstm;
use crate::precision::{Arithmetic, Precision};
use crate::workspace::{Needs, Scratch};

#[derive(Clone, Copy)]
pub(crate) struct BiLstm<'a> {
    forward: Lstm<'a>,
    backward: Lstm<'a>,
    pub inputs: usize,
}

impl<'a> BiLstm<'a> {
    #[inline(never)]
    pub fn read(reader: &mut Reader<'a>, precision: Precision, inputs: usize) -> Option<Self> {
        let forward = Lstm::read(reader, precision, inputs)?;
        let backward = Lstm::read(reader, precision, inputs)?;
        require(forward.units == backward.units)?;
        Some(Self {
            forward,
            backward,
            inputs,
        })
    }

    /// The width of a position's output: the forward half, then the backward half.
    pub fn outputs(&self) -> usize {
        2 * self.forward.units
    }

    pub fn declare(&self, needs: &mut Needs) {
        needs.layer(self.forward.gates.rows.max(self.forward.gates.columns));
        needs.carry(self.forward.units);
    }

    /// Step `number` of the `2 * length` that a sentence takes. `input` writes a position's input to
    /// the front of `scratch.values`, and leaves the rest as it is.
    pub fn step<A: Arithmetic>(
        &self,
        (number, length): (usize, usize),
        input: impl FnOnce(usize, &mut Scratch<A>) -> Option<()>,
        outputs: &mut [A::Value],
        scratch: &mut Scratch<A>,
    ) -> Option<()> {
        let units = self.forward.units;
        let (lstm, position, half) = match number.checked_sub(length) {
            None => (&self.forward, number, 0),
            Some(back) => (&self.backward, length.checked_sub(back + 1)?, 1),
        };
        input(position, scratch)?;
        let (vector, cells) = (&mut *scratch.values, scratch.carried.get_mut(..units)?);
        if number == 0 || number == length {
            vector.get_mut(self.inputs..)?.fill(Zeroable::zeroed());
            cells.fill(Zeroable::zeroed());
        }
        lstm.step::<A>(vector, self.inputs, cells, scratch.sums)?;
        copy(
            row(vector.get(self.inputs..)?, 0, units)?,
            row_mut(outputs, 2 * position + half, units)?,
        )
    }
}
