//! Two LSTMs that read a sentence, one from each end.

use bytemuck::Zeroable;

use super::arithmetic::Arithmetic;
use super::lstm::Lstm;
use super::scratch::{Needs, Scratch};
use super::slices::{copy, row, row_mut};
use crate::format::{self, Precision, require};

#[derive(Clone, Copy)]
pub(crate) struct BiLstm<'a> {
    forward: Lstm<'a>,
    backward: Lstm<'a>,
    pub inputs: usize,
}

impl<'a> BiLstm<'a> {
    #[inline(never)]
    pub fn new(stored: &format::BiLstm<'a>, precision: Precision, inputs: usize) -> Option<Self> {
        let forward = Lstm::new(&stored.forward, precision, inputs)?;
        let backward = Lstm::new(&stored.backward, precision, inputs)?;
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
        needs.layer(self.forward.gates.widest());
        needs.carry(self.forward.units);
    }

    /// Step `number` of the `2 * length` that a sentence takes. `input` writes a position's input to
    /// the front of `scratch.values`, and leaves the rest as it is.
    pub fn step<A: Arithmetic>(
        &self,
        number: usize,
        length: usize,
        input: impl FnOnce(usize, &mut Scratch<A>) -> Option<()>,
        outputs: &mut [A::Value],
        scratch: &mut Scratch<A>,
    ) -> Option<()> {
        let units = self.forward.units;
        let is_backward = number >= length;
        let lstm = if is_backward {
            &self.backward
        } else {
            &self.forward
        };
        let position = if is_backward {
            (2 * length).checked_sub(number + 1)?
        } else {
            number
        };

        input(position, scratch)?;
        let cells = scratch.carried.get_mut(..units)?;
        if number == 0 || number == length {
            scratch
                .values
                .get_mut(self.inputs..)?
                .fill(Zeroable::zeroed());
            cells.fill(Zeroable::zeroed());
        }
        lstm.step::<A>(scratch.values, self.inputs, cells, scratch.sums)?;

        let output = row(scratch.values.get(self.inputs..)?, 0, units)?;
        copy(
            output,
            row_mut(outputs, 2 * position + usize::from(is_backward), units)?,
        )
    }
}
