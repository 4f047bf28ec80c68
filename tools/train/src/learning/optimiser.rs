//! Gradient descent: AdamW on a one-cycle schedule, with each batch shared between threads.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use anyhow::{Result, ensure};
use arclet_float::{TensorName, Weights};
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::learning::graph::{Gradients, Graph, Variables};
use crate::learning::rounding;
use crate::settings::{Rounding, Settings};

/// How many parts a batch has, each on a thread. It is fixed, so that one seed gives one model
/// whatever the number of cores.
pub(crate) const SHARDS: usize = 2;
/// How much of the running mean of a slope a step keeps.
const BETA_1: f32 = 0.9;
/// The same, of its square.
const BETA_2: f32 = 0.98;
/// A longer gradient is scaled down to this.
const LONGEST_GRADIENT: f32 = 1.0;
/// The share of a training over which the rate rises.
const WARM_UP: f32 = 0.08;

/// What AdamW carries from step to step.
#[derive(Clone, Default)]
pub(crate) struct Moments {
    pub steps: i32,
    pub means: BTreeMap<TensorName, RunningMeans>,
}

/// For each weight of a tensor, the running means of its slope and of that slope's square.
#[derive(Clone)]
pub(crate) struct RunningMeans {
    pub slopes: Vec<f32>,
    pub squares: Vec<f32>,
}

pub(crate) struct Optimiser {
    peak_rate: f32,
    decay: f32,
    rounding: Rounding,
    /// The share of the training, at its end, in which rounded weights are made to settle.
    settling: f32,
    pub moments: Moments,
    /// A pool of one thread for each shard, or candle would spread every small product over all
    /// cores.
    threads: Vec<ThreadPool>,
}

/// The share of a training that is done, before a batch of an epoch of so many `shards`.
pub(crate) fn share_done(epoch: usize, epochs: usize, batch: usize, shards: usize) -> f32 {
    (epoch as f32 + (batch * SHARDS) as f32 / shards as f32) / epochs as f32
}

impl Optimiser {
    pub fn new(peak_rate: f32, decay: f32, settings: &Settings) -> Result<Self> {
        // candle walks its graph by recursion, and a long sentence makes a deep one.
        let thread = |_| {
            ThreadPoolBuilder::new()
                .num_threads(1)
                .stack_size(256 << 20)
                .build()
        };
        let threads = (0..SHARDS).map(thread).collect::<Result<_, _>>()?;
        Ok(Self {
            peak_rate,
            decay,
            rounding: settings.rounding,
            settling: settings.settling,
            moments: Moments::default(),
            threads,
        })
    }

    /// The gradients of a batch. `forward` builds a shard's loss, and returns what to scale it by.
    pub fn gradients<Shard: Sync>(
        &self,
        weights: &Weights,
        shards: &[Shard],
        seed: u64,
        forward: impl Fn(&mut Graph, &Shard) -> Result<f32> + Sync,
    ) -> Result<Gradients> {
        let variables = Variables::of(weights, self.rounding)?;
        let results = parallel(&self.threads, shards, &|number, shard| {
            let mut graph = Graph::new(&variables, seed.wrapping_add(number as u64));
            let scale = forward(&mut graph, shard)?;
            graph.backward(scale)
        });
        let mut total = Gradients::new();
        for gradients in results {
            accumulate(&mut total, gradients?);
        }
        Ok(total)
    }

    /// Takes a step. `progress` runs from 0 to 1 over the whole training.
    pub fn step(
        &mut self,
        weights: &mut Weights,
        gradients: &Gradients,
        progress: f32,
    ) -> Result<()> {
        let length = length(gradients);
        ensure!(length.is_finite(), "training diverged: try a lower rate");
        let clip = (LONGEST_GRADIENT / length).min(1.0);
        let rate = self.rate(progress);
        self.moments.steps += 1;
        let steps = self.moments.steps;
        // The means start at 0, and this corrects for that.
        let stride = rate * (1.0 - BETA_2.powi(steps)).sqrt() / (1.0 - BETA_1.powi(steps));
        let shrink = 1.0 - rate * self.decay;
        for (&name, slopes) in gradients {
            let values = &mut weights.get_mut(name)?.values;
            let means = self
                .moments
                .means
                .entry(name)
                .or_insert_with(|| RunningMeans {
                    slopes: vec![0.0; slopes.len()],
                    squares: vec![0.0; slopes.len()],
                });
            let means = means.slopes.iter_mut().zip(&mut means.squares);
            for ((weight, slope), (mean, square)) in values.iter_mut().zip(slopes).zip(means) {
                // The small constants keep the moments of rare words clear of subnormal numbers.
                let slope = slope * clip + 1e-16;
                *mean = BETA_1 * *mean + (1.0 - BETA_1) * slope;
                *square = BETA_2 * *square + (1.0 - BETA_2) * slope * slope;
                *weight = *weight * shrink - stride * *mean / (square.sqrt() + 1e-7);
            }
        }
        // At the very end the pull is as strong as the steadiest gradient.
        let firmness = (1.0 - (1.0 - progress) / self.settling).max(0.0);
        rounding::confine(self.rounding, weights, rate * firmness * firmness);
        Ok(())
    }

    /// It rises in a line to its peak, and falls in a line to 0.
    fn rate(&self, progress: f32) -> f32 {
        let rising = 0.02 + progress / WARM_UP;
        let falling = (1.0 - progress) / (1.0 - WARM_UP);
        self.peak_rate * rising.min(falling).min(1.0)
    }
}

fn accumulate(total: &mut Gradients, gradients: Gradients) {
    for (name, slopes) in gradients {
        match total.entry(name) {
            Entry::Vacant(entry) => {
                entry.insert(slopes);
            }
            Entry::Occupied(entry) => {
                for (sum, slope) in entry.into_mut().iter_mut().zip(slopes) {
                    *sum += slope;
                }
            }
        }
    }
}

/// The Euclidean length of all the gradients together.
fn length(gradients: &Gradients) -> f32 {
    // A sum of floats depends on its order. That of the names' spellings never changes, so one seed
    // gives one model however the names are declared.
    let mut sorted = Vec::from_iter(gradients);
    sorted.sort_by_cached_key(|(name, _)| name.to_string());
    let squares = sorted.iter().map(|(_, slopes)| sum_of_squares(slopes));
    squares.sum::<f32>().sqrt()
}

/// In lanes, which the compiler can make a vector of.
fn sum_of_squares(numbers: &[f32]) -> f32 {
    let mut lanes = [0.0; 16];
    for chunk in numbers.chunks(lanes.len()) {
        for (lane, number) in lanes.iter_mut().zip(chunk) {
            *lane += number * number;
        }
    }
    lanes.iter().sum()
}

/// Runs `work` on each item and its number, each on its own thread, and returns the results in
/// order.
fn parallel<T: Sync, R: Send>(
    threads: &[ThreadPool],
    items: &[T],
    work: &(impl Fn(usize, &T) -> R + Sync),
) -> Vec<R> {
    let Some((last, others)) = items.split_last() else {
        return Vec::new();
    };
    let mut last_result = None;
    let mut results = threads[others.len()].in_place_scope(|scope| {
        scope.spawn(|_| last_result = Some(work(others.len(), last)));
        parallel(threads, others, work)
    });
    results.extend(last_result);
    results
}
