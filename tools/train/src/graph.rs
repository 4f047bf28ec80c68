//! A forward pass on candle's tensors, from which its autograd takes the gradients.
//!
//! candle is slow at broadcasts, reductions and comparisons, and quick at products and gathers, so
//! the helpers here say the former in terms of the latter.

use std::collections::BTreeMap;

use anyhow::{Context, Result};
use arclet_core::internal::{Curve, Function};
use arclet_float::{HasBias, Layer, TensorName, Weights};
use candle_core::{DType, Device, Tensor, Var};
use fastrand::Rng;

use crate::operations::{Activate, Picks, SumRows};
use crate::rounding::Rounding;

pub(crate) const CPU: &Device = &Device::Cpu;

/// The weights that a step differentiates by, by name.
pub(crate) struct Variables(BTreeMap<TensorName, Var>);

/// A gradient for each tensor that the loss depends on.
pub(crate) type Gradients = BTreeMap<TensorName, Vec<f32>>;

impl Variables {
    pub fn of(weights: &Weights, rounding: Rounding) -> Result<Self> {
        let variables = weights.iter().map(|(name, tensor)| {
            Ok((
                name,
                Var::from_vec(
                    rounding.of(name, tensor),
                    (tensor.height(), tensor.columns),
                    CPU,
                )?,
            ))
        });
        variables.collect::<Result<_>>().map(Self)
    }
}

/// What the loss makes of a class.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Verdict {
    Right,
    Wrong,
    /// It takes no part, as it will take none when parsing.
    Illegal,
}

impl From<bool> for Verdict {
    fn from(is_right: bool) -> Self {
        if is_right { Self::Right } else { Self::Wrong }
    }
}

pub(crate) struct Graph<'v> {
    variables: &'v Variables,
    pub random: Rng,
    /// Scores, each times the loss's slope there. Their sum has the loss's gradient.
    terms: Vec<Tensor>,
    /// The cross-entropy so far, in nats.
    pub loss: f64,
}

pub(crate) fn values(tensor: &Tensor) -> Result<Vec<f32>> {
    Ok(tensor.detach().flatten_all()?.to_vec1()?)
}

pub(crate) fn zeros(rows: usize, columns: usize) -> Result<Tensor> {
    Ok(Tensor::zeros((rows, columns), DType::F32, CPU)?)
}

pub(crate) fn select(table: &Tensor, rows: &[u32]) -> Result<Tensor> {
    Ok(table.index_select(&Tensor::from_slice(rows, rows.len(), CPU)?, 0)?)
}

/// The position of each row's highest score.
pub(crate) fn winners(scores: &Tensor) -> Result<Vec<u32>> {
    Ok(scores.detach().argmax(1)?.to_vec1()?)
}

impl<'v> Graph<'v> {
    pub fn new(variables: &'v Variables, seed: u64) -> Self {
        Self {
            variables,
            random: Rng::with_seed(seed),
            terms: Vec::new(),
            loss: 0.0,
        }
    }

    pub fn has(&self, name: TensorName) -> bool {
        self.variables.0.contains_key(&name)
    }

    pub fn variable(&self, name: TensorName) -> Result<&'v Tensor> {
        Ok(self
            .variables
            .0
            .get(&name)
            .with_context(|| format!("the model has no tensor {name}"))?)
    }

    /// `rows` copies of the one-row tensor `name`.
    pub fn repeat(&self, name: TensorName, rows: usize) -> Result<Tensor> {
        select(self.variable(name)?, &vec![0; rows])
    }

    /// Applies the layer `name` to each row.
    pub fn linear(&self, name: Layer, input: &Tensor) -> Result<Tensor> {
        let product = input.matmul(self.variable(name.weight())?)?;
        if name.has_bias() != HasBias::Always && !self.has(name.bias()) {
            return Ok(product);
        }
        Ok((product + self.repeat(name.bias(), input.dim(0)?)?)?)
    }

    /// The layer `name`, its activation, and dropout.
    pub fn dense(
        &mut self,
        name: Layer,
        input: &Tensor,
        function: Function,
        dropout: f32,
    ) -> Result<Tensor> {
        self.activate(&self.linear(name, input)?, function, dropout)
    }

    /// `height` sums, each of the tensor `bias` and of some rows of `table`.
    pub fn sum_rows(
        &self,
        table: &Tensor,
        picks: Picks,
        bias: TensorName,
        height: usize,
    ) -> Result<Tensor> {
        Ok((table.apply_op1(SumRows { picks, height })? + self.repeat(bias, height)?)?)
    }

    pub fn dropout(&mut self, input: &Tensor, dropout: f32) -> Result<Tensor> {
        self.activate(
            input,
            Function {
                curve: Curve::Identity,
                limit: f32::MAX,
            },
            dropout,
        )
    }

    /// An activation, followed by dropout.
    pub fn activate(&mut self, sums: &Tensor, function: Function, dropout: f32) -> Result<Tensor> {
        let (mut chances, threshold) =
            (vec![0; sums.elem_count()], (dropout * 256.0).round() as u8);
        if threshold > 0 {
            self.random.fill(&mut chances);
        }
        let operation = Activate {
            function,
            chances,
            threshold,
            slopes: Default::default(),
        };
        Ok(sums.contiguous()?.apply_op1(operation)?)
    }

    /// Adds to the loss, for each row of `scores`, minus the log of the right classes' softmax.
    pub fn learn(
        &mut self,
        scores: &Tensor,
        verdict: impl Fn(usize, usize) -> Verdict,
    ) -> Result<()> {
        let (mut slopes, mut verdicts) = (values(scores)?, Vec::new());
        for (row, slopes) in slopes.chunks_mut(scores.dim(1)?).enumerate() {
            verdicts.clear();
            verdicts.extend((0..slopes.len()).map(|class| verdict(row, class)));
            let legal = slopes
                .iter()
                .zip(&verdicts)
                .filter(|(_, verdict)| **verdict != Verdict::Illegal);
            let highest = legal.fold(f32::MIN, |highest, (score, _)| score.max(highest));
            let (mut all, mut right) = (0.0, 0.0);
            for (score, verdict) in slopes.iter_mut().zip(&verdicts) {
                // The floor keeps the slopes clear of subnormal numbers, which are slow.
                *score = if *verdict == Verdict::Illegal {
                    0.0
                } else {
                    (*score - highest).max(-25.0).exp()
                };
                all += *score;
                right += if *verdict == Verdict::Right {
                    *score
                } else {
                    0.0
                };
            }
            if right == 0.0 {
                slopes.fill(0.0);
                continue;
            }
            self.loss += f64::from((all / right).ln());
            for (odds, verdict) in slopes.iter_mut().zip(&verdicts) {
                *odds *= 1.0 / all
                    - if *verdict == Verdict::Right {
                        1.0 / right
                    } else {
                        0.0
                    };
            }
        }
        let slopes = Tensor::from_vec(slopes, (scores.elem_count(), 1), CPU)?;
        self.terms.push(scores.reshape((1, ()))?.matmul(&slopes)?);
        Ok(())
    }

    /// The gradients of the loss times `scale`.
    pub fn backward(self, scale: f32) -> Result<Gradients> {
        let store = (Tensor::cat(&self.terms, 0)?.sum_all()? * f64::from(scale))?.backward()?;
        let found = self
            .variables
            .0
            .iter()
            .filter_map(|(name, variable)| Some((name, store.get(variable)?)));
        found
            .map(|(name, gradient)| Ok((*name, values(gradient)?)))
            .collect()
    }
}
