//! Tables, matrices and dense layers.
//!
//! Each `new` checks a stored layer against the width of its input, and gives `None` if the two do
//! not fit. After that, only memory shorter than its [`Needs`](super::Needs) could make it fail.

use super::arithmetic::Arithmetic;
use super::ram::Ram;
use super::scratch::Scratch;
use super::slices::copy_aligned;
use crate::format::{
    self, ACTIVATION_ENTRIES, Activation, Precision, TABLE_STEP, TILE_COLUMNS, TILE_ROWS, require,
};

/// Row numbers that wait to be summed: the kernels are fastest on many at once.
pub type Picked = heapless::Vec<u32, 32>;

#[inline(never)]
pub(super) fn check_activation(activation: &Activation, precision: Precision) -> Option<()> {
    let entries = if precision == Precision::Int8 {
        ACTIVATION_ENTRIES
    } else {
        0
    };
    require(activation.table.len() == entries)?;
    // The kernels count on inputs that can be negated.
    require(activation.table.iter().all(|&value| value > i8::MIN))
}

/// Rows to be picked by number and summed onto a bias, and the activation that follows.
#[derive(Clone, Copy)]
pub(crate) struct Table<'a> {
    pub width: usize,
    /// How many rows there are.
    pub count: usize,
    /// See [`format::Table::packing`].
    pub packing: u8,
    pub rows: &'a [u8],
    bias: &'a [u8],
    pub activation: Activation<'a>,
}

impl<'a> Table<'a> {
    #[inline(never)]
    pub fn new(stored: &format::Table<'a>, precision: Precision) -> Option<Self> {
        let &format::Table {
            width,
            packing,
            rows,
            bias,
            activation,
        } = stored;
        let width = usize::from(width);
        let row_bytes = if packing > 0 {
            width / 2
        } else {
            width * precision.weight_bytes()
        };
        require(packing == 0 || precision == Precision::Int8)?;
        require(width.is_multiple_of(TABLE_STEP) && bias.len() == width * precision.sum_bytes())?;
        require(rows.len().checked_rem(row_bytes)? == 0)?;
        check_activation(&stored.activation, precision)?;
        let count = rows.len().checked_div(row_bytes)?;
        Some(Self {
            width,
            count,
            packing,
            rows,
            bias,
            activation,
        })
    }

    /// All but the rows, of which few are read.
    pub fn copy_to(&mut self, ram: &mut Ram<'a>) {
        ram.take(&mut self.activation.table);
        ram.take(&mut self.bias);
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
    #[inline(never)]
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
    pub fn new(stored: &format::Matrix<'a>, precision: Precision, inputs: usize) -> Option<Self> {
        let rows = usize::from(stored.rows);
        let columns = inputs.next_multiple_of(TILE_COLUMNS);
        require(rows > 0 && columns > 0)?;
        require(stored.data.len() == format::Matrix::bytes(precision, rows, columns)?)?;
        Some(Self {
            rows,
            columns,
            data: stored.data,
        })
    }

    /// Multiplies the front of `input` into the front of `sums`, and returns that part.
    #[inline(always)]
    pub fn apply<'s, A: Arithmetic>(
        &self,
        input: &[A::Value],
        sums: &'s mut [A::Sum],
    ) -> Option<&'s mut [A::Sum]> {
        #[expect(
            clippy::manual_div_ceil,
            reason = "`div_ceil` is more code, wherever this is inlined"
        )]
        let sums = sums.get_mut(..(self.rows + TILE_ROWS - 1) / TILE_ROWS * TILE_ROWS)?;
        A::multiply(self.data, input.get(..self.columns)?, sums)?;
        sums.get_mut(..self.rows)
    }

    pub fn copy_to(&mut self, ram: &mut Ram<'a>) {
        ram.take(&mut self.data);
    }

    /// The wider of its input and its output.
    pub fn widest(&self) -> usize {
        self.rows.max(self.columns)
    }
}

/// A matrix and the activation that follows it.
#[derive(Clone, Copy)]
pub(crate) struct Dense<'a> {
    pub matrix: Matrix<'a>,
    pub activation: Activation<'a>,
}

impl<'a> Dense<'a> {
    #[inline(never)]
    pub fn new(stored: &format::Dense<'a>, precision: Precision, inputs: usize) -> Option<Self> {
        let matrix = Matrix::new(&stored.matrix, precision, inputs)?;
        require(matrix.rows.is_multiple_of(TABLE_STEP))?;
        check_activation(&stored.activation, precision)?;
        Some(Self {
            matrix,
            activation: stored.activation,
        })
    }

    pub fn copy_to(&mut self, ram: &mut Ram<'a>) {
        ram.take(&mut self.activation.table);
        self.matrix.copy_to(ram);
    }

    pub fn outputs(&self) -> usize {
        self.matrix.rows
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
    pub fn update<A: Arithmetic>(&self, scratch: &mut Scratch<A>) -> Option<()> {
        let sums = self.matrix.apply::<A>(scratch.values, scratch.sums)?;
        A::activate(&self.activation, sums, scratch.values)
    }
}

#[cfg(all(test, feature = "int8"))]
mod tests {
    use super::*;
    use crate::format::{Curve, Function};
    use crate::network::arithmetic::int8::Int8;

    /// Each sum as it is, as far as a value can hold it.
    static IDENTITY: [i8; ACTIVATION_ENTRIES] = {
        let mut table = [0; ACTIVATION_ENTRIES];
        let mut index = 0;
        while index < ACTIVATION_ENTRIES {
            let sum = index as i32 - 256;
            table[index] = if sum.abs() > 127 {
                127 * sum.signum()
            } else {
                sum
            } as i8;
            index += 1;
        }
        table
    };

    fn activation(table: &[i8]) -> Activation<'_> {
        let function = Function {
            curve: Curve::Identity,
            limit: 1.0,
        };
        Activation {
            function,
            sum_unit: 1.0,
            table,
        }
    }

    /// Two bytes of bias for each of eight columns: 1, 0, 0 and so on.
    static BIAS: [u32; 4] = [1, 0, 0, 0];

    fn table(packing: u8, rows: &[u32]) -> format::Table<'_> {
        format::Table {
            width: 8,
            packing,
            rows: bytemuck::cast_slice(rows),
            bias: bytemuck::cast_slice(&BIAS),
            activation: activation(&IDENTITY),
        }
    }

    fn sum_of(table: &Table, rows: &[u32]) -> Option<[i8; 8]> {
        let mut sums = [0u32; 4];
        let mut output = [0; 8];
        table.apply::<Int8>(rows, bytemuck::cast_slice_mut(&mut sums), &mut output)?;
        Some(output)
    }

    #[test]
    fn a_table_sums_its_rows_onto_the_bias_and_saturates() {
        // A row of 2s and a row of -100s, each stored plus 128.
        let rows = [0x8282_8282, 0x8282_8282, 0x1c1c_1c1c, 0x1c1c_1c1c];
        let table = Table::new(&table(0, &rows), Precision::Int8).unwrap();
        assert_eq!(sum_of(&table, &[0, 0]), Some([5, 4, 4, 4, 4, 4, 4, 4]));
        assert_eq!(sum_of(&table, &[1, 1, 1]), Some([-127; 8]));
        assert_eq!(sum_of(&table, &[2]), None);
    }

    #[test]
    fn a_packed_row_has_its_first_columns_in_the_low_halves() {
        let table = Table::new(&table(3, &[0xf8f8_f809]), Precision::Int8).unwrap();
        assert_eq!(sum_of(&table, &[0]), Some([4, 0, 0, 0, -24, 21, 21, 21]));
    }

    #[test]
    fn a_matrix_scales_each_row_and_hides_its_padding() {
        // Even weights are stored plus 128, so the first row is all 1s and the others are all 0s.
        let mut data = [0x0080_0080u32; 24];
        data[..4].fill(0x0181_0181);
        data[16..].copy_from_slice(&[1 << 15, 0, 0, 0, 3 << 16, 7 << 16, 0, 0]);
        let stored = format::Matrix {
            rows: 2,
            sum_unit: 1.0,
            data: bytemuck::cast_slice(&data),
        };
        let matrix = Matrix::new(&stored, Precision::Int8, 10).unwrap();
        let mut sums = [0; 4];
        assert_eq!(matrix.apply::<Int8>(&[5; 16], &mut sums).unwrap(), [43, 7]);
        assert!(Matrix::new(&stored, Precision::Int8, 17).is_none());
        assert!(Matrix::new(&stored, Precision::F16, 16).is_none());
    }

    #[test]
    fn a_table_that_the_kernels_could_not_take_is_refused() {
        let is_refused = |stored| Table::new(&stored, Precision::Int8).is_none();
        assert!(is_refused(table(0, &[0; 3])));
        assert!(is_refused(format::Table {
            width: 0,
            bias: &[],
            ..table(0, &[])
        }));
        assert!(is_refused(format::Table {
            activation: activation(&[0; 8]),
            ..table(0, &[])
        }));
        let lowest = activation(&[i8::MIN; ACTIVATION_ENTRIES]);
        assert!(is_refused(format::Table {
            activation: lowest,
            ..table(0, &[])
        }));
    }
}
