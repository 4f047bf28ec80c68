//! The axes along which a matrix's gradients vary independently.
//!
//! Adam scales each weight's step by how large that weight's own slopes have been, which suits slopes
//! that are unrelated. Those of a layer are closely related, since its inputs are, and so are its outputs.
//! SOAP (Vyas and others, 2024) therefore runs Adam on the eigenvectors of the gradients' covariances.

use anyhow::Result;
use arclet_float::Tensor;

use crate::learning::operations::CPU;

/// The work grows with the cube of a side, so a longer side than this keeps its plain axes.
const LONGEST_SIDE: usize = 512;
/// How much of a covariance a step keeps.
const MEMORY: f32 = 0.98;
/// The axes are refined at each of the first so many steps, and then once in twice as many.
const EARLY_STEPS: i32 = 10;
/// Added to the diagonal of a covariance whose trace is 1, so that no axis vanishes.
const RIDGE: f32 = 1e-6;

/// The axes of a matrix's rows, and those of its columns.
#[derive(Clone)]
pub(crate) struct Axes {
    columns: usize,
    sides: [Option<Side>; 2],
}

/// Two square matrices.
#[derive(Clone)]
pub(crate) struct Side {
    pub covariance: Tensor,
    /// Its rows are orthonormal, and near the covariance's eigenvectors.
    pub basis: Tensor,
}

impl Axes {
    /// The plain axes of a matrix.
    pub fn of(matrix: &Tensor) -> Self {
        let side = |size| {
            (2..=LONGEST_SIDE).contains(&size).then(|| Side {
                covariance: Tensor::zeros(size, size),
                basis: Tensor::from_fn(size, size, |row, column| (row == column).into()),
            })
        };
        Self {
            columns: matrix.columns,
            sides: [side(matrix.height()), side(matrix.columns)],
        }
    }

    /// Those that have axes of their own.
    pub fn sides(&mut self) -> impl Iterator<Item = &mut Side> {
        self.sides.iter_mut().flatten()
    }

    /// Takes in the gradient of a step, counted from 1.
    pub fn follow(&mut self, gradient: &[f32], step: i32) -> Result<()> {
        let gradient = matrix(gradient, self.columns)?;
        for (side, vectors) in self.sides.iter_mut().zip([gradient.clone(), gradient.t()?]) {
            let Some(side) = side else { continue };
            let latest = values(vectors.matmul(&vectors.t()?)?)?;
            for (mean, latest) in side.covariance.values.iter_mut().zip(latest) {
                *mean = MEMORY * *mean + (1.0 - MEMORY) * latest;
            }
            if step <= EARLY_STEPS || step % (2 * EARLY_STEPS) == 0 {
                side.refine()?;
            }
        }
        Ok(())
    }

    /// A matrix's coordinates on these axes.
    pub fn coordinates(&self, numbers: &[f32]) -> Result<Vec<f32>> {
        self.turn(numbers, Ok)
    }

    /// The matrix that has these coordinates.
    pub fn matrix(&self, coordinates: &[f32]) -> Result<Vec<f32>> {
        self.turn(coordinates, |basis| basis.t())
    }

    fn turn(
        &self,
        numbers: &[f32],
        rotation: fn(candle_core::Tensor) -> candle_core::Result<candle_core::Tensor>,
    ) -> Result<Vec<f32>> {
        let rotation = |Side { basis, .. }: &Side| rotation(matrix(&basis.values, basis.columns)?);
        let mut turned = matrix(numbers, self.columns)?;
        let [rows, columns] = &self.sides;
        if let Some(side) = rows {
            turned = rotation(side)?.matmul(&turned)?;
        }
        if let Some(side) = columns {
            turned = turned.matmul(&rotation(side)?.t()?)?;
        }
        Ok(values(turned)?)
    }
}

impl Side {
    /// One round of the power method. The covariance changes slowly, so that keeps up with it.
    fn refine(&mut self) -> Result<()> {
        let size = self.basis.columns;
        let mut scaled = self.covariance.values.clone();
        let trace = scaled.iter().step_by(size + 1).sum::<f32>() + f32::MIN_POSITIVE;
        scaled.iter_mut().for_each(|value| *value /= trace);
        let diagonal = scaled.iter_mut().step_by(size + 1);
        diagonal.for_each(|value| *value += RIDGE);

        let basis = matrix(&self.basis.values, size)?;
        self.basis.values = values(basis.matmul(&matrix(&scaled, size)?)?)?;
        orthonormalise(&mut self.basis);
        Ok(())
    }
}

/// By Gram and Schmidt's method.
fn orthonormalise(vectors: &mut Tensor) {
    let size = vectors.columns;
    for number in 0..vectors.height() {
        let (done, rest) = vectors.values.split_at_mut(number * size);
        let vector = &mut rest[..size];
        for earlier in done.chunks(size) {
            let overlap = dot(earlier, vector);
            for (value, earlier) in vector.iter_mut().zip(earlier) {
                *value -= overlap * earlier;
            }
        }
        let length = dot(vector, vector).sqrt().max(f32::MIN_POSITIVE);
        vector.iter_mut().for_each(|value| *value /= length);
    }
}

/// In lanes, which the compiler can make a vector of.
pub(super) fn dot(left: &[f32], right: &[f32]) -> f32 {
    let mut lanes = [0.0; 16];
    for (left, right) in left.chunks(lanes.len()).zip(right.chunks(lanes.len())) {
        for ((lane, left), right) in lanes.iter_mut().zip(left).zip(right) {
            *lane += left * right;
        }
    }
    lanes.iter().sum()
}

fn matrix(numbers: &[f32], columns: usize) -> candle_core::Result<candle_core::Tensor> {
    candle_core::Tensor::from_slice(numbers, (numbers.len() / columns, columns), CPU)
}

fn values(matrix: candle_core::Tensor) -> candle_core::Result<Vec<f32>> {
    matrix.flatten_all()?.to_vec1()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn gradients_that_point_one_way_end_on_one_axis() {
        let gradient =
            Tensor::from_fn(3, 4, |row, column| (row + 1) as f32 * (column as f32 - 1.0));
        let mut axes = Axes::of(&gradient);
        for step in 1..=3 {
            axes.follow(&gradient.values, step).unwrap();
        }
        let coordinates = axes.coordinates(&gradient.values).unwrap();
        let length = dot(&gradient.values, &gradient.values).sqrt();
        assert!(
            (coordinates[0].abs() - length).abs() < 1e-3,
            "{coordinates:?}"
        );

        let restored = axes.matrix(&coordinates).unwrap();
        for (restored, original) in restored.iter().zip(&gradient.values) {
            assert!(
                (restored - original).abs() < 1e-3,
                "{restored} for {original}"
            );
        }
    }
}
