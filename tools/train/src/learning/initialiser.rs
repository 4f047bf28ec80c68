//! Weights before training.

use anyhow::Result;
use arclet_float::{Direction, Layer, Linear, Tensor, TensorName, Weights};
use fastrand::Rng;

use crate::learning::lstm::Gate;

/// Adds random tensors to a model.
pub(crate) struct Initialiser<'w> {
    pub weights: &'w mut Weights,
    pub random: &'w mut Rng,
}

impl Initialiser<'_> {
    /// Uniform numbers with this standard deviation.
    pub fn noise(&mut self, rows: usize, columns: usize, deviation: f32) -> Tensor {
        Tensor::from_fn(rows, columns, |_, _| {
            (2.0 * self.random.f32() - 1.0) * deviation * 3f32.sqrt()
        })
    }

    /// A matrix of noise.
    pub fn tensor(&mut self, name: TensorName, rows: usize, columns: usize, deviation: f32) {
        let tensor = self.noise(rows, columns, deviation);
        self.weights.set(name, tensor);
    }

    /// A table whose rows are summed onto a bias.
    pub fn table(&mut self, name: Layer, rows: usize, columns: usize, deviation: f32) {
        let weight = self.noise(rows, columns, deviation);
        self.weights.set_layer(
            name,
            Linear {
                weight,
                bias: vec![0.0; columns],
            },
        );
    }

    /// A layer whose outputs vary about as much as its inputs.
    pub fn layer(&mut self, name: Layer, inputs: usize, outputs: usize) {
        self.table(name, inputs, outputs, (1.0 / inputs as f32).sqrt());
    }

    /// Gives a layer, which may be new, at least `outputs` outputs. A new one starts as the mean of the
    /// old ones, and so never wins before it is trained. One of zeros might win everywhere.
    pub fn widen(&mut self, name: Layer, inputs: usize, outputs: usize) -> Result<()> {
        if !self.weights.has_layer(name) {
            self.layer(name, inputs, outputs);
        }
        let layer = self.weights.layer(name)?;
        if layer.bias.len() < outputs {
            let known = layer.bias.len();
            let mut wider = layer.padded(inputs, outputs);
            for row in wider
                .weight
                .values
                .chunks_mut(outputs)
                .chain([&mut wider.bias[..]])
            {
                let (old, new) = row.split_at_mut(known);
                new.fill(old.iter().sum::<f32>() / known.max(1) as f32);
            }
            self.weights.set_layer(name, wider);
        }
        Ok(())
    }

    /// Gives a tensor at least `rows` rows.
    pub fn lengthen(&mut self, name: TensorName, rows: usize, deviation: f32) -> Result<()> {
        let old = self.weights.get(name)?;
        let more = self.noise(rows.saturating_sub(old.height()), old.columns, deviation);
        self.weights.get_mut(name)?.values.extend(more.values);
        Ok(())
    }

    /// An [LSTM](Self::lstm) for each direction.
    pub fn bilstm(&mut self, name: impl Fn(Direction) -> Layer, inputs: usize, units: usize) {
        for direction in Direction::BOTH {
            self.lstm(name(direction), inputs, units);
        }
    }

    /// An LSTM whose forget gates start out mostly open, so that gradients reach far back.
    pub fn lstm(&mut self, name: Layer, inputs: usize, units: usize) {
        let rows = inputs + units;
        let columns = Gate::COUNT * units;
        let weight = self.noise(rows, columns, (1.0 / rows as f32).sqrt());
        let mut bias = vec![0.0; columns];
        bias[Gate::Forget as usize * units..][..units].fill(1.0);
        self.weights.set_layer(name, Linear { weight, bias });
    }
}
