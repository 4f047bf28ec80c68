//! A forward pass on candle's tensors, from which its autograd takes the gradients.
//!
//! candle is slow at broadcasts, reductions and comparisons, and quick at products and gathers, so
//! the helpers here say the former in terms of the latter.

use std::collections::BTreeMap;

use anyhow::{Context, Result};
use arclet_core::internal::{Curve, Function};
use arclet_float::Weights;
use candle_core::{DType, Device, Tensor, Var};
use fastrand::Rng;

const CPU: &Device = &Device::Cpu;

/// The weights that a step differentiates by, by name.
pub(crate) struct Variables(BTreeMap<String, Var>);

/// A gradient for each tensor that the loss depends on.
pub(crate) type Gradients = BTreeMap<String, Vec<f32>>;

impl Variables {
    pub fn of(weights: &Weights) -> Result<Self> {
        let variables = weights.0.iter().map(|(name, tensor)| {
            Ok((
                name.clone(),
                Var::from_slice(&tensor.values, (tensor.height(), tensor.columns), CPU)?,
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

/// Rows of a table to be summed: which, and into which row of the result.
#[derive(Default)]
pub(crate) struct Picks {
    pub from: Vec<u32>,
    pub into: Vec<u32>,
}

impl Picks {
    pub fn push(&mut self, from: u32, into: usize) {
        self.from.push(from);
        self.into.push(into as u32);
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

fn indices(rows: &[u32]) -> Result<Tensor> {
    Ok(Tensor::from_slice(rows, rows.len(), CPU)?)
}

pub(crate) fn select(table: &Tensor, rows: &[u32]) -> Result<Tensor> {
    Ok(table.index_select(&indices(rows)?, 0)?)
}

/// The position of each row's highest score.
pub(crate) fn winners(scores: &Tensor) -> Result<Vec<u32>> {
    Ok(scores.detach().argmax(1)?.to_vec1()?)
}

impl<'v> Graph<'v> {
    pub fn new(variables: &'v Variables, seed: u64) -> Self {
        Self { variables, random: Rng::with_seed(seed), terms: Vec::new(), loss: 0.0 }
    }

    pub fn has(&self, name: &str) -> bool {
        self.variables.0.contains_key(name)
    }

    pub fn variable(&self, name: &str) -> Result<&'v Tensor> {
        Ok(self.variables.0.get(name).with_context(|| format!("the model has no tensor {name}"))?)
    }

    /// `rows` copies of the one-row tensor `name`.
    pub fn repeat(&self, name: &str, rows: usize) -> Result<Tensor> {
        select(self.variable(name)?, &vec![0; rows])
    }

    /// Applies the layer `name` to each row.
    pub fn linear(&self, name: &str, input: &Tensor) -> Result<Tensor> {
        let (product, bias) =
            (input.matmul(self.variable(&format!("{name}.weight"))?)?, format!("{name}.bias"));
        Ok(if self.has(&bias) { (product + self.repeat(&bias, input.dim(0)?)?)? } else { product })
    }

    /// `rows` sums, each of the tensor `bias` and of some rows of `table`.
    pub fn sum_rows(
        &self,
        table: &Tensor,
        picks: &Picks,
        bias: &str,
        rows: usize,
    ) -> Result<Tensor> {
        Ok(self.repeat(bias, rows)?.index_add(
            &indices(&picks.into)?,
            &select(table, &picks.from)?,
            0,
        )?)
    }

    /// A factor for each of `count` numbers: 0 for a share `dropout` of them, and `kept` for the rest.
    fn mask(&mut self, count: usize, dropout: f32, kept: f32) -> Vec<f32> {
        let mut chances = vec![0; count];
        self.random.fill(&mut chances);
        let threshold = (dropout * 256.0).round() as u8;
        chances.into_iter().map(|chance| if chance < threshold { 0.0 } else { kept }).collect()
    }

    pub fn dropout(&mut self, input: &Tensor, dropout: f32) -> Result<Tensor> {
        let mask = self.mask(input.elem_count(), dropout, 1.0 / (1.0 - dropout));
        Ok((input * Tensor::from_vec(mask, input.shape(), CPU)?)?)
    }

    /// An activation, followed by dropout.
    pub fn activate(&mut self, sums: &Tensor, function: Function, dropout: f32) -> Result<Tensor> {
        let (low, high) =
            (if function.curve == Curve::Relu { 0.0 } else { -function.limit }, function.limit);
        let power = match function.curve {
            Curve::Identity | Curve::Relu => 1.0,
            Curve::Cube => 3.0,
            Curve::Tanh => return self.dropout(&sums.tanh()?, dropout),
            Curve::Sigmoid => {
                return self.dropout(&sums.affine(0.5, 0.0)?.tanh()?.affine(0.5, 0.5)?, dropout);
            }
        };
        // One mask drops out and clamps: sums out of range are zeroed, and their bounds added back.
        let mut mask = self.mask(sums.elem_count(), dropout, (1.0 - dropout).powf(-1.0 / power));
        let mut bounds = values(sums)?;
        for (factor, sum) in mask.iter_mut().zip(&mut bounds) {
            let bound = sum.max(low).min(high);
            (*factor, *sum) = if bound == *sum { (*factor, 0.0) } else { (0.0, bound * *factor) };
        }
        let [mask, bounds] =
            [mask, bounds].map(|numbers| Tensor::from_vec(numbers, sums.shape(), CPU));
        let clamped = ((sums * mask?)? + bounds?)?;
        Ok(if function.curve == Curve::Cube { (clamped.sqr()? * clamped)? } else { clamped })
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
            let legal =
                slopes.iter().zip(&verdicts).filter(|(_, verdict)| **verdict != Verdict::Illegal);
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
                right += if *verdict == Verdict::Right { *score } else { 0.0 };
            }
            if right == 0.0 {
                slopes.fill(0.0);
                continue;
            }
            self.loss += f64::from((all / right).ln());
            for (odds, verdict) in slopes.iter_mut().zip(&verdicts) {
                *odds *= 1.0 / all - if *verdict == Verdict::Right { 1.0 / right } else { 0.0 };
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
        found.map(|(name, gradient)| Ok((name.clone(), values(gradient)?))).collect()
    }
}
