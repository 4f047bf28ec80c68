//! Gradient descent: AdamW or SOAP on a one-cycle schedule, with each batch shared between threads.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use anyhow::{Result, ensure};
use arclet_float::{Layer, TensorName, Weights};
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::learning::axes::dot;
use crate::learning::graph::{Gradients, Graph, Variables};
use crate::learning::moments::{Moments, RunningMeans, Step};
use crate::learning::rounding;
use crate::settings::{Method, Rounding, Settings};

/// How many parts a batch has, each on a thread. It is fixed, so that one seed gives one model
/// whatever the number of cores.
pub(crate) const SHARDS: usize = 2;
/// A longer gradient is scaled down to this.
const LONGEST_GRADIENT: f32 = 1.0;
/// The share of a training over which the rate rises.
const WARM_UP: f32 = 0.08;
/// A step takes about so many times as long for a weight of a layer as for one of a table.
const COST_OF_AXES: usize = 16;

pub(crate) struct Optimiser {
    method: Method,
    peak_rate: f32,
    decay: f32,
    /// What the embeddings of words get besides.
    embedding_decay: f32,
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
            method: settings.optimiser,
            peak_rate,
            decay,
            embedding_decay: settings.embedding_decay,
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
        let results = parallel(&self.threads, Vec::from_iter(shards), &|number, shard| {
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
        let rate = self.rate(progress);
        self.moments.steps += 1;
        let step = Step {
            number: self.moments.steps,
            rate,
            decay: self.decay,
            clip: (LONGEST_GRADIENT / length).min(1.0),
        };
        for &name in gradients.keys() {
            let tensor = weights.get(name)?;
            let has_axes = self.method == Method::Soap && tensor.height() > 1 && !is_table(name);
            let means = self.moments.means.entry(name);
            means.or_insert_with(|| RunningMeans::new(tensor, has_axes));
        }

        // Each thread gets about as many weights as the other.
        let mut tensors: BTreeMap<_, _> = weights.iter_mut().collect();
        let mut shares = Vec::from_iter((0..SHARDS).map(|_| (0, Vec::new())));
        for (name, means) in &mut self.moments.means {
            if let (Some(tensor), Some(slopes)) = (tensors.remove(name), gradients.get(name))
                && let Some((size, share)) = shares.iter_mut().min_by_key(|(size, _)| *size)
            {
                *size += slopes.len() * if is_table(*name) { 1 } else { COST_OF_AXES };
                let is_embedding = is_table(*name) && !name.is_segmenter();
                let decay = self.decay
                    + if is_embedding {
                        self.embedding_decay
                    } else {
                        0.0
                    };
                share.push((means, tensor, slopes, Step { decay, ..step }));
            }
        }
        let outcomes = parallel(&self.threads, shares, &|_, (_, share)| {
            let mut share = share.into_iter();
            share.try_for_each(|(means, tensor, slopes, step)| {
                means.descend(&mut tensor.values, slopes, &step)
            })
        });
        outcomes.into_iter().collect::<Result<()>>()?;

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

/// Whether words pick its rows. Each step meets few of those, so their slopes say little of their axes.
fn is_table(name: TensorName) -> bool {
    name.is_segmenter()
        || matches!(
            name.layer(),
            Some(Layer::TaggerEmbeddings | Layer::JointStrings)
        )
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
    let squares = sorted.iter().map(|(_, slopes)| dot(slopes, slopes));
    squares.sum::<f32>().sqrt()
}

/// Runs `work` on each item and its number, each on its own thread, and returns the results in
/// order.
fn parallel<T: Send, R: Send>(
    threads: &[ThreadPool],
    mut items: Vec<T>,
    work: &(impl Fn(usize, T) -> R + Sync),
) -> Vec<R> {
    let Some(last) = items.pop() else {
        return Vec::new();
    };
    let number = items.len();
    let mut last_result = None;
    let mut results = threads[number].in_place_scope(|scope| {
        scope.spawn(|_| last_result = Some(work(number, last)));
        parallel(threads, items, work)
    });
    results.extend(last_result);
    results
}
