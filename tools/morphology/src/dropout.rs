//! A log-linear classifier for a small treebank, which has room for about a weight a word.
//!
//! With so many, the [usual learner](crate::learner) gives each word a weight of its own, and learns
//! little that holds for new ones. Here every key has a weight for every output at first. Keys are
//! dropped at random, so that each must do without the others, and the smallest weights go little by little.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};

use fastrand::Rng;

use crate::example::Example;
use crate::table::{MOST_WEIGHTS, Weight};

const EPOCHS: usize = 30;
/// In these, at the start and at the end, no weights go.
const STEADY_EPOCHS: usize = 2;
/// The first pruning leaves so many times the weights that the last one does.
const FIRST_EXCESS: f32 = 8.0;
const RATE: f32 = 0.25;
const DROPOUT: f32 = 0.3;
/// How much it counts to choose the very class, beside choosing one of the right ones.
const EXACTNESS: f32 = 0.25;
/// A word that is this likely to be right teaches too little to be worth the time.
const CERTAIN: f32 = 0.98;
/// Each key takes a kilobyte while it is learnt.
const MOST_KEYS: usize = 100_000;
/// These weights are small, and the table would round them too coarsely.
const MAGNIFICATION: f32 = 3.0;

/// At most `most` weights that fit the examples. Of an example's right classes, the first is the best.
pub(crate) fn learn(examples: &[Example], most: usize, random: &mut Rng) -> Vec<Weight> {
    let keys = frequent_keys(examples);
    let row_of: HashMap<u32, usize> = keys.iter().copied().zip(0..).collect();
    let rows_of = |example: &Example| -> Vec<usize> {
        let rows = example.keys.iter().filter_map(|key| row_of.get(key));
        rows.copied().collect()
    };
    let mut lessons = Vec::from_iter(examples.iter().map(|it| (it, rows_of(it))));
    let mut weights = Weights::new(keys.len(), examples);

    for epoch in 0..EPOCHS {
        let rate = RATE * (1.0 - epoch as f32 / (EPOCHS as f32 + 0.5));
        random.shuffle(&mut lessons);
        for (example, rows) in &lessons {
            let heard = rows.iter().copied().filter(|_| random.f32() > DROPOUT);
            weights.step(example, &Vec::from_iter(heard), rate);
        }
        let last = EPOCHS - STEADY_EPOCHS - 1;
        if (STEADY_EPOCHS - 1..=last).contains(&epoch) {
            let still_to_do = (last - epoch) as f32 / (last + 1 - STEADY_EPOCHS) as f32;
            let wanted = most.min(MOST_WEIGHTS) as f32 * FIRST_EXCESS.powf(still_to_do);
            weights.prune(wanted as usize);
        }
    }

    let kept = weights.values.iter().enumerate();
    let weight = |(place, value): (usize, &f32)| Weight {
        key: keys[place / weights.outputs],
        output: Some((place % weights.outputs) as u16),
        value: MAGNIFICATION * value,
    };
    kept.filter(|(_, value)| **value != 0.0)
        .map(weight)
        .collect()
}

fn frequent_keys(examples: &[Example]) -> Vec<u32> {
    let mut counts = BTreeMap::<u32, usize>::new();
    for &key in examples.iter().flat_map(|example| &example.keys) {
        *counts.entry(key).or_default() += 1;
    }
    let mut keys = Vec::from_iter(counts.keys().copied());
    keys.sort_by_cached_key(|key| Reverse(counts[key]));
    keys.truncate(MOST_KEYS);
    keys
}

/// A row for each key, and a column for each output.
struct Weights {
    outputs: usize,
    values: Vec<f32>,
    /// Whether some are gone. Those are then 0, and stay so.
    is_pruned: bool,
}

impl Weights {
    fn new(keys: usize, examples: &[Example]) -> Self {
        let classes = examples.iter().flat_map(|example| &example.choices.classes);
        let last = classes.flat_map(|class| &class.outputs).max();
        let outputs = last.map_or(1, |&last| usize::from(last) + 1);
        Self {
            outputs,
            values: vec![0.0; keys * outputs],
            is_pruned: false,
        }
    }

    /// Goes down the gradient of one example, of whose keys these `rows` are heard.
    fn step(&mut self, example: &Example, rows: &[usize], rate: f32) {
        let mut votes = vec![0.0; self.outputs];
        for row in rows {
            for (vote, value) in votes.iter_mut().zip(&self.values[row * self.outputs..]) {
                *vote += value;
            }
        }
        let classes = &example.choices.classes;
        let score = |outputs: &[u16]| outputs.iter().map(|&it| votes[usize::from(it)]).sum();
        let mut slopes = softmax(classes.iter().map(|class| score(&class.outputs)).collect());
        if slopes[example.right[0]] > CERTAIN {
            return;
        }
        let right: f32 = example.right.iter().map(|&class| slopes[class]).sum();
        for &class in &example.right {
            slopes[class] -= (1.0 - EXACTNESS) * slopes[class] / right;
        }
        slopes[example.right[0]] -= EXACTNESS;

        let mut changes = vec![0.0; self.outputs];
        for (class, slope) in classes.iter().zip(slopes) {
            for &output in &class.outputs {
                changes[usize::from(output)] -= rate * slope;
            }
        }
        for row in rows {
            for (value, &change) in self.values[row * self.outputs..].iter_mut().zip(&changes) {
                *value += if self.is_pruned && *value == 0.0 {
                    0.0
                } else {
                    change
                };
            }
        }
    }

    /// Leaves at most `most` of them, the largest.
    fn prune(&mut self, most: usize) {
        let mut sizes =
            Vec::from_iter(self.values.iter().map(|it| it.abs()).filter(|&it| it > 0.0));
        if most < sizes.len() {
            let (_, &mut bar, _) = sizes.select_nth_unstable_by(most, |a, b| b.total_cmp(a));
            for value in self.values.iter_mut().filter(|value| value.abs() <= bar) {
                *value = 0.0;
            }
            self.is_pruned = true;
        }
    }
}

/// None of the probabilities is 0.
fn softmax(mut scores: Vec<f32>) -> Vec<f32> {
    let best = scores.iter().copied().fold(f32::MIN, f32::max);
    for score in &mut scores {
        *score = (*score - best).max(-40.0).exp();
    }
    let total: f32 = scores.iter().sum();
    scores.iter().map(|odds| odds / total).collect()
}
