//! A forward pass on candle's tensors, from which its autograd takes the gradients.
//!
//! candle is slow at broadcasts, reductions and comparisons, and quick at products and gathers, so
//! the helpers here say the former in terms of the latter.

use std::collections::BTreeMap;

use anyhow::{Context, Result};
use arclet_core::internal::{Curve, Function};
use arclet_float::{HasBias, Layer, TensorName, Weights};
use candle_core::{DType, Tensor, Var};
use fastrand::Rng;

use crate::learning::loss::{Verdict, cross_entropy, distil};
use crate::learning::operations::{Activate, CPU, Picks, SumRows};
use crate::learning::rounding::rounded;
use crate::settings::Rounding;

const IDENTITY: Function = Function {
    curve: Curve::Identity,
    limit: f32::MAX,
};

/// The weights that a step differentiates by, by name.
pub(crate) struct Variables(BTreeMap<TensorName, Var>);

/// A gradient for each tensor that the loss depends on.
pub(crate) type Gradients = BTreeMap<TensorName, Vec<f32>>;

impl Variables {
    pub fn of(weights: &Weights, rounding: Rounding) -> Result<Self> {
        let mut variables = BTreeMap::new();
        for (name, tensor) in weights.iter() {
            let shape = (tensor.height(), tensor.columns);
            let values = rounded(rounding, name, tensor);
            variables.insert(name, Var::from_vec(values, shape, CPU)?);
        }
        Ok(Self(variables))
    }
}

/// For some layers, a teacher's score of each class of each choice, in the order that they are learnt.
pub(crate) type SoftLabels = BTreeMap<Layer, Vec<f32>>;

/// Is shown each choice: the layer that scored it, and the score and the verdict of each class.
type Observer<'o> = &'o mut dyn FnMut(Layer, &[f32], &[Verdict]);

/// One forward pass, and the loss that it has gathered.
pub(crate) struct Graph<'v> {
    variables: &'v Variables,
    pub random: Rng,
    /// Whether known words are sometimes passed off as unknown, as training needs.
    pub drops_words: bool,
    /// Gathers a teacher's scores, or lets a test hold the scores to the core's.
    pub observer: Option<Observer<'v>>,
    pub soft_labels: SoftLabels,
    /// Scores, each times the loss's slope there. Their sum has the loss's gradient.
    terms: Vec<Tensor>,
    /// The cross-entropy so far, in nats.
    pub loss: f64,
}

fn values(tensor: &Tensor) -> Result<Vec<f32>> {
    Ok(tensor.detach().flatten_all()?.to_vec1()?)
}

pub(crate) fn zeros(rows: usize, columns: usize) -> Result<Tensor> {
    Ok(Tensor::zeros((rows, columns), DType::F32, CPU)?)
}

/// A view of some weights. Candle keeps every term of a tensor's gradient until it has summed them
/// all, which for a recurrent layer is a whole matrix for each step. A view's one term is freed at
/// once.
pub(crate) fn for_one_use(weights: &Tensor) -> Result<Tensor> {
    Ok(weights.reshape(weights.shape())?)
}

/// These rows of a table, in this order.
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
            drops_words: true,
            observer: None,
            soft_labels: SoftLabels::new(),
            terms: Vec::new(),
            loss: 0.0,
        }
    }

    /// Whether the model has this optional layer.
    pub fn has_layer(&self, layer: Layer) -> bool {
        self.variables.0.contains_key(&layer.weight())
    }

    pub fn variable(&self, name: TensorName) -> Result<&'v Tensor> {
        let variable = self.variables.0.get(&name);
        Ok(variable.with_context(|| format!("the model has no tensor {name}"))?)
    }

    /// `rows` copies of a one-row tensor.
    pub fn repeat(&self, name: TensorName, rows: usize) -> Result<Tensor> {
        select(self.variable(name)?, &vec![0; rows])
    }

    /// Applies a layer to each row.
    pub fn linear(&self, layer: Layer, input: &Tensor) -> Result<Tensor> {
        let product = input.matmul(&for_one_use(self.variable(layer.weight())?)?)?;
        if layer.has_bias() != HasBias::Always && !self.variables.0.contains_key(&layer.bias()) {
            return Ok(product);
        }
        Ok((product + self.repeat(layer.bias(), input.dim(0)?)?)?)
    }

    /// A layer, its activation, and dropout.
    pub fn dense(
        &mut self,
        layer: Layer,
        input: &Tensor,
        function: Function,
        dropout: f32,
    ) -> Result<Tensor> {
        self.activate(&self.linear(layer, input)?, function, dropout)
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
        self.activate(input, IDENTITY, dropout)
    }

    /// An activation, followed by dropout.
    pub fn activate(&mut self, sums: &Tensor, function: Function, dropout: f32) -> Result<Tensor> {
        let threshold = (dropout * 256.0).round() as u8;
        let mut chances = vec![0; sums.elem_count()];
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

    /// Scores each row of `input` with a layer, and [learns](Self::learn) from that. Returns the
    /// scores.
    pub fn classify(
        &mut self,
        layer: Layer,
        input: &Tensor,
        verdict: impl Fn(usize, usize) -> Verdict,
    ) -> Result<Tensor> {
        let scores = self.linear(layer, input)?;
        self.learn(layer, &scores, verdict)?;
        Ok(scores)
    }

    /// Adds to the loss the cross-entropy of each row of `scores`, which come from `layer`.
    /// `verdict` is given a row and a class.
    pub fn learn(
        &mut self,
        layer: Layer,
        scores: &Tensor,
        verdict: impl Fn(usize, usize) -> Verdict,
    ) -> Result<()> {
        let classes = scores.dim(1)?;
        let mut numbers = values(scores)?;
        let soft_labels = self.soft_labels.remove(&layer).unwrap_or_default();
        let mut soft_labels = soft_labels.chunks(classes);
        let mut verdicts = Vec::new();
        for (row, numbers) in numbers.chunks_mut(classes).enumerate() {
            verdicts.clear();
            verdicts.extend((0..classes).map(|class| verdict(row, class)));
            if let Some(observer) = &mut self.observer {
                observer(layer, numbers, &verdicts);
            }
            self.loss += f64::from(match soft_labels.next() {
                Some(teacher) => distil(numbers, teacher, &verdicts),
                None => cross_entropy(numbers, &verdicts),
            });
        }
        let slopes = Tensor::from_vec(numbers, (scores.elem_count(), 1), CPU)?;
        self.terms.push(scores.reshape((1, ()))?.matmul(&slopes)?);
        Ok(())
    }

    /// The gradients of the loss times `scale`.
    pub fn backward(self, scale: f32) -> Result<Gradients> {
        let store = (Tensor::cat(&self.terms, 0)?.sum_all()? * f64::from(scale))?.backward()?;
        let mut gradients = Gradients::new();
        for (&name, variable) in &self.variables.0 {
            if let Some(gradient) = store.get(variable) {
                gradients.insert(name, values(gradient)?);
            }
        }
        Ok(gradients)
    }
}
