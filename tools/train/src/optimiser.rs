//! Gradient descent: AdamW on a one-cycle schedule, with each batch shared between threads.

use std::collections::BTreeMap;

use anyhow::{Result, ensure};
use arclet_float::{TensorName, Weights};
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::graph::{Gradients, Graph, Variables};
use crate::rounding::Rounding;

/// How many parts a batch has, each on a thread. It is fixed, so that one seed gives one model
/// whatever the number of cores.
pub(crate) const SHARDS: usize = 2;
const MOMENTUM: [f32; 2] = [0.9, 0.98];
const LONGEST_GRADIENT: f32 = 1.0;
const WARM_UP: f32 = 0.08;

/// What AdamW carries from step to step.
#[derive(Clone, Default)]
pub(crate) struct Moments {
    pub steps: i32,
    /// The running means of each weight's gradient, and of its square.
    pub means: BTreeMap<TensorName, [Vec<f32>; 2]>,
}

pub(crate) struct Optimiser {
    peak_rate: f32,
    decay: f32,
    rounding: Rounding,
    pub moments: Moments,
    /// A pool of one thread for each shard, or candle would spread every small product over all cores.
    threads: Vec<ThreadPool>,
}

impl Optimiser {
    pub fn new(peak_rate: f32, decay: f32, rounding: Rounding) -> Result<Self> {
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
            rounding,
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
            for (name, gradient) in gradients? {
                match total.get_mut(&name) {
                    Some(total) => total
                        .iter_mut()
                        .zip(gradient)
                        .for_each(|(total, slope)| *total += slope),
                    None => _ = total.insert(name, gradient),
                }
            }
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
        let rate = self.peak_rate
            * (0.02 + progress / WARM_UP)
                .min((1.0 - progress) / (1.0 - WARM_UP))
                .min(1.0);
        self.moments.steps += 1;
        let [first, second] = MOMENTUM;
        let stride = rate * (1.0 - second.powi(self.moments.steps)).sqrt()
            / (1.0 - first.powi(self.moments.steps));
        let shrink = 1.0 - rate * self.decay;
        for (name, tensor) in weights.iter_mut() {
            let Some(slopes) = gradients.get(&name) else {
                continue;
            };
            let [means, squares] = self
                .moments
                .means
                .entry(name)
                .or_insert_with(|| [(); 2].map(|()| vec![0.0; slopes.len()]));
            for (((weight, slope), mean), square) in
                tensor.values.iter_mut().zip(slopes).zip(means).zip(squares)
            {
                // The small constants keep the moments of rare words clear of subnormal numbers.
                let slope = slope * clip + 1e-16;
                *mean = first * *mean + (1.0 - first) * slope;
                *square = second * *square + (1.0 - second) * slope * slope;
                *weight = *weight * shrink - stride * *mean / (square.sqrt() + 1e-7);
            }
        }
        self.rounding.confine(weights);
        Ok(())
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
        lanes
            .iter_mut()
            .zip(chunk)
            .for_each(|(lane, number)| *lane += number * number);
    }
    lanes.iter().sum()
}

/// Runs `work` on each item and its number, each on its own thread, and returns the results in order.
fn parallel<T: Sync, R: Send>(
    threads: &[ThreadPool],
    items: &[T],
    work: &(impl Fn(usize, &T) -> R + Sync),
) -> Vec<R> {
    let Some((last, others)) = items.split_last() else {
        return Vec::new();
    };
    let mut own = None;
    let mut results = threads[others.len()].in_place_scope(|scope| {
        scope.spawn(|_| own = Some(work(others.len(), last)));
        parallel(threads, others, work)
    });
    results.extend(own);
    results
}
