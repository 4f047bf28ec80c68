//! What a network needs of a number format.

use bytemuck::{Pod, Zeroable};

use crate::format::{Activation, Precision};
use crate::network::kernel::ranking::{Score, TopTwo};

/// What 256 nats count as. A class so far behind is as good as impossible.
pub(super) const MAX_GAP: u32 = 0xffff;

/// The most that an LSTM's cell holds. A tree cell could otherwise double at every level.
pub const CELL_LIMIT: f32 = 15.875;

/// The two activations of an LSTM.
#[derive(Clone, Copy)]
pub(crate) struct CellActivations<'a> {
    pub sigmoid: Activation<'a>,
    pub tanh: Activation<'a>,
}

/// The operations of a network. Each gives `None` if its arguments' sizes disagree, which those of
/// a validated model never do.
pub(crate) trait Arithmetic {
    const PRECISION: Precision;
    /// What goes into a matrix, and comes out of an activation.
    type Value: Pod;
    /// What comes out of a matrix, and goes into an activation.
    type Sum: Score;

    /// Adds the numbered `rows` of a table as wide as `sums`.
    fn add_rows(table: &[u8], rows: &[u32], sums: &mut [Self::Sum]) -> Option<()>;

    /// The same for a table of four-bit numbers, each step of which is worth `step`. Only fixed
    /// point has such tables.
    fn add_packed_rows(table: &[u8], step: u8, rows: &[u32], sums: &mut [Self::Sum]) -> Option<()>;

    /// Adds one vector of sums to the front of another.
    fn add(other: &[Self::Sum], sums: &mut [Self::Sum]) -> Option<()>;

    /// Sets `sums` to the matrix at the front of these bytes times `input`, plus its bias.
    fn multiply(matrix: &[u8], input: &[Self::Value], sums: &mut [Self::Sum]) -> Option<()>;

    /// Writes to the front of `output`.
    fn activate(with: &Activation, sums: &[Self::Sum], output: &mut [Self::Value]) -> Option<()>;

    /// Turns a stored embedding into the input of a matrix.
    fn load(embedding: &[u8], output: &mut [Self::Value]) -> Option<()>;

    /// `None` if there are no scores.
    fn top_two(scores: &[Self::Sum]) -> Option<TopTwo<Self::Sum>>;

    /// How far `lower` lies below `higher`, in 256ths of a nat, up to [`MAX_GAP`]. In fixed point a
    /// step of a score is `unit` 65,536ths of a nat.
    fn gap(higher: Self::Sum, lower: Self::Sum, unit: u16) -> u32;

    /// By how much the best class won, in sixteenths of a nat.
    #[inline(always)]
    fn margin(top: &TopTwo<Self::Sum>, unit: u16) -> u8 {
        (Self::gap(top.best, top.second, unit) >> 4).min(u8::MAX.into()) as u8
    }

    /// One unit of an LSTM, from the sums of its input, forget, candidate and output gates. The cell
    /// also takes in `inherited`. Returns the unit's output.
    fn update_cell(
        with: &CellActivations,
        gates: [Self::Sum; 4],
        cell: &mut Self::Sum,
        inherited: Self::Sum,
    ) -> Option<Self::Value>;

    /// That for each unit, with nothing inherited.
    #[inline(always)]
    fn update_cells(
        with: &CellActivations,
        gates: &[[Self::Sum; 4]],
        cells: &mut [Self::Sum],
        outputs: &mut [Self::Value],
    ) -> Option<()> {
        for ((output, cell), &gates) in outputs.iter_mut().zip(cells).zip(gates) {
            *output = Self::update_cell(with, gates, cell, Zeroable::zeroed())?;
        }
        Some(())
    }

    /// What a forget gate leaves of a cell.
    fn retain(with: &CellActivations, gate: Self::Sum, cell: Self::Sum) -> Option<Self::Sum>;

    /// A dot product, times `multiplier` 65,536ths.
    fn dot(a: &[Self::Value], b: &[Self::Value], multiplier: u16) -> Self::Sum;

    /// The product of two outputs of tanh, in their unit.
    fn product(a: Self::Value, b: Self::Value) -> Self::Value;

    /// The mean, from the sum of `count` numbers.
    fn divide(sum: Self::Sum, count: u8) -> Self::Sum;
}
