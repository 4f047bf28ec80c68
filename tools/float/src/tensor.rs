//! Matrices and layers.

/// A matrix, row by row. A layer's has a row for each input and a column for each output.
#[derive(Clone, Debug, PartialEq)]
pub struct Tensor {
    /// Never 0.
    pub columns: usize,
    /// A whole number of rows.
    pub values: Vec<f32>,
}

impl Tensor {
    /// All zeros.
    pub fn zeros(rows: usize, columns: usize) -> Self {
        Self {
            columns,
            values: vec![0.0; rows * columns],
        }
    }

    /// A matrix of one row, such as a bias.
    pub fn from_row(values: Vec<f32>) -> Self {
        Self {
            columns: values.len(),
            values,
        }
    }

    /// These rows, of which there must be some, all of one length.
    pub fn from_rows<'r>(rows: impl IntoIterator<Item = &'r [f32]>) -> Self {
        let rows = Vec::from_iter(rows);
        Self {
            columns: rows[0].len(),
            values: rows.concat(),
        }
    }

    /// With the value that `at` gives for each row and column.
    pub fn from_fn(rows: usize, columns: usize, mut at: impl FnMut(usize, usize) -> f32) -> Self {
        Self {
            columns,
            values: (0..rows * columns)
                .map(|cell| at(cell / columns, cell % columns))
                .collect(),
        }
    }

    /// How many rows there are.
    pub fn height(&self) -> usize {
        self.values.len() / self.columns
    }

    /// One row.
    pub fn row(&self, row: usize) -> &[f32] {
        &self.values[row * self.columns..][..self.columns]
    }

    /// Every row.
    pub fn rows(&self) -> impl Iterator<Item = &[f32]> {
        self.values.chunks(self.columns)
    }

    /// These rows, in this order.
    pub fn select_rows(&self, rows: impl IntoIterator<Item = usize>) -> Self {
        Self {
            columns: self.columns,
            values: rows
                .into_iter()
                .flat_map(|row| self.row(row))
                .copied()
                .collect(),
        }
    }

    /// These columns, in this order.
    pub fn select_columns(&self, columns: &[usize]) -> Self {
        Self::from_fn(self.height(), columns.len(), |row, column| {
            self.row(row)[columns[column]]
        })
    }

    /// The top left corner of this size, with zeros where it reaches beyond the matrix.
    pub fn resized(&self, rows: usize, columns: usize) -> Self {
        let is_inside = |row, column| row < self.height() && column < self.columns;
        Self::from_fn(rows, columns, |row, column| {
            if is_inside(row, column) {
                self.row(row)[column]
            } else {
                0.0
            }
        })
    }
}

/// A layer's weights and its bias.
#[derive(Clone, Debug, PartialEq)]
pub struct Linear {
    /// A row for each input.
    pub weight: Tensor,
    /// A value for each output.
    pub bias: Vec<f32>,
}

impl From<Tensor> for Linear {
    /// With no bias.
    fn from(weight: Tensor) -> Self {
        Self {
            bias: vec![0.0; weight.columns],
            weight,
        }
    }
}

impl Linear {
    /// The layer's output.
    pub fn apply(&self, input: &[f32]) -> Vec<f32> {
        let mut output = self.bias.clone();
        for (row, value) in self.weight.rows().zip(input) {
            for (sum, weight) in output.iter_mut().zip(row) {
                *sum += weight * value;
            }
        }
        output
    }

    /// The layer with these outputs only.
    pub fn select(&self, outputs: &[usize]) -> Self {
        Self {
            weight: self.weight.select_columns(outputs),
            bias: outputs.iter().map(|&at| self.bias[at]).collect(),
        }
    }

    /// The layer with zeros for more inputs and outputs.
    pub fn padded(mut self, inputs: usize, outputs: usize) -> Self {
        self.bias.resize(outputs, 0.0);
        Self {
            weight: self.weight.resized(inputs, outputs),
            bias: self.bias,
        }
    }
}
