//! What the optimiser remembers of each tensor's gradients, and the step that it makes of that.

use std::collections::BTreeMap;

use anyhow::{Result, ensure};
use arclet_float::{Tensor, TensorName};

use crate::learning::axes::Axes;

/// How much of the running mean of a slope a step keeps.
const BETA_1: f32 = 0.9;
/// The same, of its square.
const BETA_2: f32 = 0.98;
/// Added to each slope, it keeps the moments of rare words clear of subnormal numbers.
const LEAST_SLOPE: f32 = 1e-16;
/// Added to what a step is divided by.
const EPSILON: f32 = 1e-7;

/// What the optimiser carries from step to step.
#[derive(Clone, Default)]
pub(crate) struct Moments {
    pub steps: i32,
    pub means: BTreeMap<TensorName, RunningMeans>,
}

/// For each weight of a tensor, the running means of its slope and of that slope's square.
#[derive(Clone)]
pub(crate) struct RunningMeans {
    slopes: Vec<f32>,
    /// With `axes`, these are of the gradient's coordinates on them.
    squares: Vec<f32>,
    axes: Option<Axes>,
}

/// One step of one tensor.
#[derive(Clone, Copy)]
pub(super) struct Step {
    /// From 1.
    pub number: i32,
    pub rate: f32,
    pub decay: f32,
    /// What the gradients are multiplied by.
    pub clip: f32,
}

impl RunningMeans {
    pub fn new(weights: &Tensor, has_axes: bool) -> Self {
        Self {
            slopes: vec![0.0; weights.values.len()],
            squares: vec![0.0; weights.values.len()],
            axes: has_axes.then(|| Axes::of(weights)),
        }
    }

    /// Takes in a gradient, and moves the weights as AdamW does.
    pub(super) fn descend(
        &mut self,
        weights: &mut [f32],
        slopes: &[f32],
        step: &Step,
    ) -> Result<()> {
        // The means start at 0, and this corrects for that.
        let stride =
            step.rate * (1.0 - BETA_2.powi(step.number)).sqrt() / (1.0 - BETA_1.powi(step.number));
        let shrink = 1.0 - step.rate * step.decay;
        let slopes = slopes.iter().map(|slope| slope * step.clip + LEAST_SLOPE);
        for (mean, slope) in self.slopes.iter_mut().zip(slopes.clone()) {
            *mean = BETA_1 * *mean + (1.0 - BETA_1) * slope;
        }
        let scaled = |mean: f32, square: &mut f32, slope: f32| {
            *square = BETA_2 * *square + (1.0 - BETA_2) * slope * slope;
            stride * mean / (square.sqrt() + EPSILON)
        };

        let Some(axes) = &mut self.axes else {
            let means = self.slopes.iter().zip(&mut self.squares);
            for ((weight, slope), (&mean, square)) in weights.iter_mut().zip(slopes).zip(means) {
                *weight = *weight * shrink - scaled(mean, square, slope);
            }
            return Ok(());
        };
        let slopes = Vec::from_iter(slopes);
        axes.follow(&slopes, step.number)?;
        let mut changes = axes.coordinates(&self.slopes)?;
        let means = changes.iter_mut().zip(&mut self.squares);
        for ((mean, square), slope) in means.zip(axes.coordinates(&slopes)?) {
            *mean = scaled(*mean, square, slope.abs() + LEAST_SLOPE);
        }
        for (weight, change) in weights.iter_mut().zip(axes.matrix(&changes)?) {
            *weight = *weight * shrink - change;
        }
        Ok(())
    }

    /// Two rows: the slopes and then any covariances; the squares and then any bases.
    pub fn into_tensor(mut self) -> Tensor {
        for side in self.axes.iter_mut().flat_map(Axes::sides) {
            self.slopes.append(&mut side.covariance.values);
            self.squares.append(&mut side.basis.values);
        }
        Tensor::from_rows([&self.slopes[..], &self.squares[..]])
    }

    /// Reads what [`Self::into_tensor`] made, for these `weights`.
    pub fn from_tensor(stored: &Tensor, weights: &Tensor) -> Result<Self> {
        let mut means = Self::new(weights, stored.columns > weights.values.len());
        let mut parts = vec![[&mut means.slopes, &mut means.squares]];
        let sides = means.axes.iter_mut().flat_map(Axes::sides);
        parts.extend(sides.map(|side| [&mut side.covariance.values, &mut side.basis.values]));
        let columns: usize = parts.iter().map(|[part, _]| part.len()).sum();
        ensure!(
            (stored.height(), stored.columns) == (2, columns),
            "they do not fit its weights"
        );
        let mut start = 0;
        for pair in parts {
            let place = start..start + pair[0].len();
            start = place.end;
            for (part, row) in pair.into_iter().zip(stored.rows()) {
                part.copy_from_slice(&row[place.clone()]);
            }
        }
        Ok(means)
    }
}
