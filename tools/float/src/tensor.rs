//! Matrices, and the names that they go by.

use std::collections::BTreeMap;

use anyhow::{Context, Result, ensure};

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
            output
                .iter_mut()
                .zip(row)
                .for_each(|(sum, weight)| *sum += weight * value);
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

/// A model's tensors, by name.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Weights(pub BTreeMap<String, Tensor>);

impl Weights {
    /// The tensor of this name.
    pub fn get(&self, name: &str) -> Result<&Tensor> {
        self.0
            .get(name)
            .with_context(|| format!("the model has no tensor {name}"))
    }

    /// The same, to be changed.
    pub fn get_mut(&mut self, name: &str) -> Result<&mut Tensor> {
        self.0
            .get_mut(name)
            .with_context(|| format!("the model has no tensor {name}"))
    }

    /// Adds or replaces a tensor.
    pub fn set(&mut self, name: impl Into<String>, tensor: Tensor) {
        self.0.insert(name.into(), tensor);
    }

    /// Whether there is a layer of this name.
    pub fn has_layer(&self, name: &str) -> bool {
        self.0.contains_key(&format!("{name}.weight"))
    }

    /// The tensors `name.weight` and `name.bias`. Without the second, the bias is zero.
    pub fn layer(&self, name: &str) -> Result<Linear> {
        let weight = self.get(&format!("{name}.weight"))?.clone();
        let bias = self.0.get(&format!("{name}.bias"));
        let bias = bias.map_or_else(|| vec![0.0; weight.columns], |bias| bias.values.clone());
        ensure!(
            bias.len() == weight.columns,
            "the bias of {name} does not fit its weights"
        );
        Ok(Linear { weight, bias })
    }

    /// Adds or replaces a layer.
    pub fn set_layer(&mut self, name: &str, Linear { weight, bias }: Linear) {
        self.set(
            format!("{name}.bias"),
            Tensor {
                columns: bias.len(),
                values: bias,
            },
        );
        self.set(format!("{name}.weight"), weight);
    }
}
