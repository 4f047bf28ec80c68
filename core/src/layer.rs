//! The pieces of a classifier, as views into the blob.
//!
//! Every decision is a bias plus a sum of [`Table`] rows and [`Matrix`] products, an
//! [`Activation`], and an output [`Matrix`].

use bytemuck::Pod;
use serde::{Deserialize, Serialize};

use crate::blob::{Reader, require};
use crate::precision::{Arithmetic, Precision};

/// A table's width is a multiple of this.
pub const TABLE_STEP: usize = 8;
/// A matrix is stored in tiles of this many rows.
pub const TILE_ROWS: usize = 4;
/// A matrix is stored in tiles of this many columns.
pub const TILE_COLUMNS: usize = 16;
/// A matrix has fewer rows and columns than this, so that its size cannot overflow. Checking for that
/// is a long call on a Cortex-M0.
pub(crate) const MAX_SIZE: usize = 1 << 14;
/// An int8 activation has an entry for each sum in `-LOOKUP / 2..LOOKUP / 2`.
pub const LOOKUP: usize = 512;

/// Rows to be picked by number and summed onto a bias, and the activation that follows.
#[derive(Clone, Copy)]
pub(crate) struct Table<'a> {
    pub width: usize,
    pub count: usize,
    /// What a step of a four-bit number is worth to the sums, or 0 if the numbers are whole weights.
    pub packing: u8,
    pub rows: &'a [u8],
    bias: &'a [u8],
    pub activation: Activation<'a>,
}

/// Row numbers that wait to be summed: the kernels are fastest on many at once.
pub type Picked = heapless::Vec<u32, 32>;

impl<'a> Table<'a> {
    #[inline(never)]
    pub fn read(reader: &mut Reader<'a>, precision: Precision) -> Option<Self> {
        let (width, packing): (_, u8) = (reader.size()?, reader.value()?);
        let (rows, bias): (&[u8], &[u8]) = (reader.table()?, reader.table()?);
        let row_bytes = if packing > 0 {
            width / 2
        } else {
            width * precision.weight_bytes()
        };
        require(packing == 0 || precision == Precision::Int8)?;
        require(width.is_multiple_of(TABLE_STEP) && bias.len() == width * precision.sum_bytes())?;
        require(rows.len().checked_rem(row_bytes)? == 0)?;
        let (count, activation) = (
            rows.len().checked_div(row_bytes)?,
            Activation::read(reader, precision)?,
        );
        Some(Self {
            width,
            count,
            packing,
            rows,
            bias,
            activation,
        })
    }

    /// Sets the front of `sums` to the bias, and returns that part.
    #[inline(always)]
    pub fn start<'s, A: Arithmetic>(&self, sums: &'s mut [A::Sum]) -> Option<&'s mut [A::Sum]> {
        let sums = sums.get_mut(..self.width)?;
        copy_aligned(self.bias, sums)?;
        Some(sums)
    }

    /// The sum of the bias and some rows, in the front of `sums`.
    #[inline(always)]
    pub fn sum<'s, A: Arithmetic>(
        &self,
        rows: &[u32],
        sums: &'s mut [A::Sum],
    ) -> Option<&'s mut [A::Sum]> {
        let sums = self.start::<A>(sums)?;
        match self.packing {
            0 => A::add_rows(self.rows, rows, sums)?,
            step => A::add_packed_rows(self.rows, step, rows, sums)?,
        }
        Some(sums)
    }

    /// That sum, activated.
    pub fn apply<A: Arithmetic>(
        &self,
        rows: &[u32],
        sums: &mut [A::Sum],
        output: &mut [A::Value],
    ) -> Option<()> {
        A::activate(&self.activation, self.sum::<A>(rows, sums)?, output)
    }
}

/// Weights, with a bias for each row.
#[derive(Clone, Copy)]
pub(crate) struct Matrix<'a> {
    /// How many rows mean something. Those that fill the last tile do not.
    pub rows: usize,
    /// A multiple of [`TILE_COLUMNS`]. Columns beyond the input have zero weights.
    pub columns: usize,
    pub data: &'a [u8],
}

impl<'a> Matrix<'a> {
    #[inline(never)]
    pub fn read(reader: &mut Reader<'a>, precision: Precision, inputs: usize) -> Option<Self> {
        // What a step of the sums is worth is there to turn the blob back into a float model.
        let (rows, _sum_unit, data): (_, f32, &[u8]) =
            (reader.size()?, reader.value()?, reader.table()?);
        let columns = inputs.next_multiple_of(TILE_COLUMNS);
        require(rows > 0 && columns > 0)?;
        require(Some(data.len()) == precision.matrix_bytes(rows, columns))?;
        Some(Self {
            rows,
            columns,
            data,
        })
    }

    /// Multiplies the front of `input` into the front of `sums`, and returns that part.
    #[inline(always)]
    pub fn apply<'s, A: Arithmetic>(
        &self,
        input: &[A::Value],
        sums: &'s mut [A::Sum],
    ) -> Option<&'s mut [A::Sum]> {
        let sums = sums.get_mut(..self.rows.next_multiple_of(TILE_ROWS))?;
        A::multiply(self.data, input.get(..self.columns)?, sums)?;
        sums.get_mut(..self.rows)
    }
}

/// A matrix and the activation that follows it.
#[derive(Clone, Copy)]
pub(crate) struct Dense<'a> {
    pub matrix: Matrix<'a>,
    activation: Activation<'a>,
}

impl<'a> Dense<'a> {
    #[inline(never)]
    pub fn read(reader: &mut Reader<'a>, precision: Precision, inputs: usize) -> Option<Self> {
        let matrix = Matrix::read(reader, precision, inputs)?;
        require(matrix.rows.is_multiple_of(TABLE_STEP))?;
        Some(Self {
            matrix,
            activation: Activation::read(reader, precision)?,
        })
    }

    pub fn apply<A: Arithmetic>(
        &self,
        input: &[A::Value],
        sums: &mut [A::Sum],
        output: &mut [A::Value],
    ) -> Option<()> {
        A::activate(
            &self.activation,
            self.matrix.apply::<A>(input, sums)?,
            output,
        )
    }

    /// Replaces `scratch.values` with the layer's output.
    #[cfg(feature = "alloc")]
    pub fn update<A: Arithmetic>(&self, scratch: &mut crate::workspace::Scratch<A>) -> Option<()> {
        A::activate(
            &self.activation,
            self.matrix.apply::<A>(scratch.values, scratch.sums)?,
            scratch.values,
        )
    }
}

/// The shape of an activation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[allow(missing_docs, reason = "the usual functions")]
pub enum Curve {
    Identity,
    Relu,
    Cube,
    Tanh,
    Sigmoid,
}

/// A curve, applied to sums that were first clamped to `-limit..=limit`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Function {
    /// The shape.
    pub curve: Curve,
    /// [`f32::MAX`] for no clamp.
    pub limit: f32,
}

#[cfg(feature = "f16")]
impl Function {
    /// The function's value, the same on every processor.
    #[inline]
    pub fn at(self, sum: f32) -> f32 {
        let z = sum.max(-self.limit).min(self.limit);
        match self.curve {
            Curve::Identity => z,
            Curve::Relu => z.max(0.0),
            Curve::Cube => z * z * z,
            Curve::Tanh => libm::tanhf(z),
            Curve::Sigmoid => 1.0 / (1.0 + libm::expf(-z)),
        }
    }
}

/// A [`Function`], and in fixed point its table.
#[derive(Clone, Copy)]
pub(crate) struct Activation<'a> {
    #[cfg_attr(not(feature = "f16"), expect(dead_code))]
    pub function: Function,
    #[cfg_attr(not(feature = "int8"), expect(dead_code))]
    pub lookup: &'a [i8],
}

impl<'a> Activation<'a> {
    #[inline(never)]
    pub fn read(reader: &mut Reader<'a>, precision: Precision) -> Option<Self> {
        let (function, _sum_unit): (Function, f32) = reader.value()?;
        let lookup: &[i8] = reader.table()?;
        require(
            lookup.len()
                == if precision == Precision::Int8 {
                    LOOKUP
                } else {
                    0
                },
        )?;
        // The kernels count on inputs that can be negated.
        require(!lookup.contains(&i8::MIN))?;
        Some(Self { function, lookup })
    }
}

/// A class's score.
pub(crate) trait Score: Pod + PartialOrd {
    const LOWEST: Self;

    /// `None` if there are no scores.
    #[inline(always)]
    fn podium(scores: &[Self]) -> Option<Podium<Self>> {
        crate::kernel::portable::podium(scores)
    }
}

impl Score for i16 {
    const LOWEST: Self = Self::MIN;

    #[inline(always)]
    fn podium(scores: &[Self]) -> Option<Podium<Self>> {
        crate::kernel::podium(scores)
    }
}

/// The best of some classes, and the score of the second best. The first to enter wins a tie.
#[derive(PartialEq)]
pub(crate) struct Podium<S> {
    pub winner: usize,
    pub best: S,
    pub second: S,
}

impl<S: Score> Default for Podium<S> {
    fn default() -> Self {
        Self {
            winner: usize::MAX,
            best: S::LOWEST,
            second: S::LOWEST,
        }
    }
}

impl<S: Score> Podium<S> {
    #[inline(always)]
    pub fn of(scores: &[S]) -> Option<Self> {
        S::podium(scores)
    }

    /// By how much the winner won, in sixteenths of a nat. See [`Arithmetic::gap`] for `unit`.
    #[inline(always)]
    pub fn margin<A: Arithmetic<Sum = S>>(&self, unit: u16) -> u8 {
        (A::gap(self.best, self.second, unit) >> 4).min(u8::MAX.into()) as u8
    }

    #[inline(always)]
    pub fn enter(&mut self, class: usize, score: S) {
        if score > self.best || self.winner == usize::MAX {
            *self = Self {
                winner: class,
                best: score,
                second: self.best,
            };
        } else if score > self.second {
            self.second = score;
        }
    }
}

/// Copies `from` onto the front of `to`.
#[inline(always)]
pub(crate) fn copy<T: Copy>(from: &[T], to: &mut [T]) -> Option<()> {
    to.get_mut(..from.len())?.copy_from_slice(from);
    Some(())
}

/// The same in blocks of eight aligned bytes, which are a load and a store each, where `memcpy` is a
/// long call on a microcontroller.
#[inline(always)]
pub(crate) fn copy_aligned<From: Pod, To: Pod>(from: &[From], to: &mut [To]) -> Option<()> {
    let from: &[Block] = bytemuck::try_cast_slice(from).ok()?;
    copy_blocks(
        from,
        bytemuck::try_cast_slice_mut::<_, Block>(to)
            .ok()?
            .get_mut(..from.len())?,
    );
    Some(())
}

pub(crate) type Block = [u32; 2];

#[inline(never)]
fn copy_blocks(from: &[Block], to: &mut [Block]) {
    let ((pairs, last), places) = (from.as_chunks::<2>(), to.as_chunks_mut::<2>());
    for (place, pair) in places.0.iter_mut().zip(pairs) {
        // Otherwise the compiler turns the loop back into the call.
        *core::hint::black_box(place) = *pair;
    }
    places
        .1
        .first_mut()
        .zip(last.first())
        .into_iter()
        .for_each(|(place, block)| *place = *block);
}
