//! A model's tensors, by name.

use std::collections::BTreeMap;

use anyhow::{Context, Result, ensure};

use crate::name::{HasBias, Layer, TensorName};
use crate::tensor::{Linear, Tensor};

/// A model's tensors, by name.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Weights(BTreeMap<TensorName, Tensor>);

impl Weights {
    /// Whether there is a tensor of this name.
    pub fn contains(&self, name: TensorName) -> bool {
        self.0.contains_key(&name)
    }

    /// The tensor of this name.
    pub fn get(&self, name: TensorName) -> Result<&Tensor> {
        self.0.get(&name).with_context(|| missing(name))
    }

    /// The same, to be changed.
    pub fn get_mut(&mut self, name: TensorName) -> Result<&mut Tensor> {
        self.0.get_mut(&name).with_context(|| missing(name))
    }

    /// Adds or replaces a tensor.
    pub fn set(&mut self, name: TensorName, tensor: Tensor) {
        self.0.insert(name, tensor);
    }

    /// Every tensor.
    pub fn iter(&self) -> impl Iterator<Item = (TensorName, &Tensor)> {
        self.0.iter().map(|(&name, tensor)| (name, tensor))
    }

    /// The same, to be changed.
    pub fn iter_mut(&mut self) -> impl Iterator<Item = (TensorName, &mut Tensor)> {
        self.0.iter_mut().map(|(&name, tensor)| (name, tensor))
    }

    /// Removes the tensors whose names pass a test, and returns them.
    pub fn take(&mut self, is_wanted: impl Fn(TensorName) -> bool) -> Self {
        Self(self.0.extract_if(.., |&name, _| is_wanted(name)).collect())
    }

    /// Adds or replaces all the tensors of `other`.
    pub fn merge(&mut self, other: Self) {
        self.0.extend(other.0);
    }

    /// Whether any of a layer is here. If only half of it is, [`Self::layer`] names the other.
    pub fn has_layer(&self, layer: Layer) -> bool {
        self.contains(layer.weight()) || self.contains(layer.bias())
    }

    /// A layer's weights and bias. One that [needs no bias](Layer::has_bias) adds nothing.
    pub fn layer(&self, layer: Layer) -> Result<Linear> {
        let weight = self.get(layer.weight())?.clone();
        if layer.has_bias() != HasBias::Always && !self.contains(layer.bias()) {
            return Ok(Linear::from(weight));
        }
        let bias = self.get(layer.bias())?.values.clone();
        ensure!(
            bias.len() == weight.columns,
            "the bias of {layer} does not fit its weights"
        );
        Ok(Linear { weight, bias })
    }

    /// Adds or replaces a layer. Of one that never has a bias, only the weights are kept.
    pub fn set_layer(&mut self, layer: Layer, linear: Linear) {
        self.set(layer.weight(), linear.weight);
        if layer.has_bias() != HasBias::Never {
            self.set(layer.bias(), Tensor::from_row(linear.bias));
        }
    }
}

fn missing(name: TensorName) -> String {
    format!("the model has no tensor {name}")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn with_only(name: TensorName) -> Weights {
        let mut weights = Weights::default();
        weights.set(name, Tensor::from_row(vec![1.0, 2.0]));
        weights
    }

    #[test]
    fn half_a_layer_is_an_error_that_names_the_other_half() {
        let layer = Layer::TaggerLstm;
        for [present, absent] in [
            [layer.weight(), layer.bias()],
            [layer.bias(), layer.weight()],
        ] {
            let weights = with_only(present);
            assert!(weights.has_layer(layer));
            assert_eq!(
                weights.layer(layer).unwrap_err().to_string(),
                missing(absent)
            );
        }
    }

    #[test]
    fn a_slot_and_a_table_need_no_bias() {
        for layer in [Layer::GreedySlot(3), Layer::JointTags] {
            let linear = with_only(layer.weight()).layer(layer).unwrap();
            assert_eq!(linear.apply(&[2.0]), [2.0, 4.0]);
        }
    }
}
