//! A log-linear classifier with a limited number of weights.
//!
//! Every weight has a *price*, and is kept only while it lowers the loss by more. Training goes through
//! the keys, the most frequent first, and fits, drops or adds one weight at a time: coordinate descent
//! with an L0 penalty. The price starts high and falls until there are enough weights.
//!
//! Pruning a full model does far worse. Keys say much the same, so each of them looks needless, and
//! they all go at once.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use crate::example::{Example, Target};
use crate::odds::{Odds, Split};
use crate::table::{MOST_WEIGHTS, Weight};

/// Prices are in nats, summed over the words.
const FIRST_PRICE: f32 = 40.0;
const LOWEST_PRICE: f32 = 0.05;
/// The most that the price falls by in one sweep.
const STEEPEST_FALL: f32 = 0.55;
const SWEEPS: usize = 13;
/// The score of a class that lacks its proposer: so low that no other weights can make up for it.
const UNPROPOSED: f32 = -60.0;
/// Its score once it has one, which puts it well ahead of a class that needs none.
const PROPOSED: f32 = 9.0;
/// How many of a key's most promising outputs are tried in one sweep.
const TRIALS: usize = 4;
/// Words and classes whose gradient is smaller do not count when those outputs are picked.
const NEGLIGIBLE: f32 = 0.02;

/// At most `most` weights that fit the examples. `ridge` is the strength of the L2 penalty, which
/// spreads what is learnt over several keys, and so helps with words that are new.
pub(crate) fn learn(examples: &[Example], most: usize, ridge: f32) -> Vec<Weight> {
    let most = most.min(MOST_WEIGHTS);
    let mut keys = index(examples);
    let mut learner = Learner {
        examples,
        odds: examples
            .iter()
            .map(|it| Odds::new(it, UNPROPOSED))
            .collect(),
        ridge,
        splits: Vec::new(),
    };
    let mut price = FIRST_PRICE;
    for _ in 0..SWEEPS {
        for key in &mut keys {
            learner.refit(key, price);
            learner.grow(key, price);
        }
        let count: usize = keys.iter().map(|key| key.parameters.len()).sum();
        // A little over the limit is aimed for, so that none of it is left unused.
        let fullness = count as f32 / (1.02 * most as f32);
        price = (price * fullness.max(STEEPEST_FALL)).max(LOWEST_PRICE);
    }
    learner.trim(&mut keys, most);
    for key in &mut keys {
        learner.refit(key, 0.0);
    }
    keys.iter().flat_map(Key::weights).collect()
}

/// A key, with where it occurs and what it votes for.
struct Key {
    hash: u32,
    /// Whether it is the own key of some classes, and votes for no output.
    is_own: bool,
    examples: Vec<usize>,
    parameters: Vec<Parameter>,
}

impl Key {
    fn weights(&self) -> impl Iterator<Item = Weight> {
        self.parameters.iter().map(|parameter| Weight {
            key: self.hash,
            output: match parameter.target {
                Target::Output(output) => Some(output),
                Target::Owners(_) => None,
            },
            value: parameter.value,
        })
    }
}

#[derive(Clone, Copy)]
struct Parameter {
    target: Target,
    value: f32,
    /// What its classes gain from its being there at all: it may be their proposer.
    bonus: f32,
    /// How much higher the loss would be without it.
    worth: f32,
}

/// The examples' keys, the most frequent first, so that a rule is learnt before its exceptions.
fn index(examples: &[Example]) -> Vec<Key> {
    let mut places = BTreeMap::<(u32, bool), Vec<usize>>::new();
    for (number, example) in examples.iter().enumerate() {
        let own = example
            .choices
            .classes
            .iter()
            .filter_map(|class| class.own_key);
        let shared = example.keys.iter().map(|&key| (key, false));
        for key in shared.chain(own.map(|key| (key, true))) {
            places.entry(key).or_default().push(number);
        }
    }
    let mut keys = Vec::new();
    for ((hash, is_own), mut examples) in places {
        examples.dedup();
        keys.push(Key {
            hash,
            is_own,
            examples,
            parameters: Vec::new(),
        });
    }
    keys.sort_by_key(|key| Reverse(key.examples.len()));
    keys
}

struct Learner<'e> {
    examples: &'e [Example],
    /// Each example's, with the weights as they are now.
    odds: Vec<Odds>,
    ridge: f32,
    /// How the weight in hand divides each of its examples.
    splits: Vec<Split>,
}

impl Learner<'_> {
    /// Fits a key's weights again, and drops those that are not worth their price.
    fn refit(&mut self, key: &mut Key, price: f32) {
        let mut parameters = std::mem::take(&mut key.parameters);
        parameters.retain_mut(|parameter| {
            let held = parameter.value + parameter.bonus;
            self.fit(key, parameter, held, 1);
            let is_kept = parameter.worth > price;
            let wanted = if is_kept {
                parameter.value + parameter.bonus
            } else {
                0.0
            };
            self.shift(key, parameter.target, wanted - held);
            is_kept
        });
        key.parameters = parameters;
    }

    /// Gives a key those of its most promising weights that are worth their price.
    fn grow(&mut self, key: &mut Key, price: f32) {
        for mut parameter in self.prospects(key, price) {
            self.fit(key, &mut parameter, 0.0, 4);
            if parameter.worth > price {
                self.shift(key, parameter.target, parameter.value + parameter.bonus);
                key.parameters.push(parameter);
            }
        }
    }

    /// Drops the weights that are worth least, until there are `most`.
    fn trim(&mut self, keys: &mut [Key], most: usize) {
        let all = keys.iter().flat_map(|key| &key.parameters);
        let mut worths = Vec::from_iter(all.map(|parameter| parameter.worth));
        worths.sort_unstable_by(|a, b| b.total_cmp(a));
        let Some(&bar) = worths.get(most) else { return };
        for key in keys {
            let dropped = Vec::from_iter(key.parameters.extract_if(.., |it| it.worth <= bar));
            for parameter in dropped {
                self.shift(key, parameter.target, -parameter.value - parameter.bonus);
            }
        }
    }

    /// The weights that a key lacks and that may be worth the price, by a hopeful estimate.
    fn prospects(&self, key: &Key, price: f32) -> Vec<Parameter> {
        // For each target, the gradient, and whether the key would be its proposer.
        let mut targets = BTreeMap::<Target, (f32, bool)>::new();
        for &number in &key.examples {
            let example = &self.examples[number];
            self.odds[number].each_gradient(example, NEGLIGIBLE, |class, gradient| {
                let mut note = |target| {
                    let noted = targets.entry(target).or_default();
                    noted.0 += example.count * gradient;
                    noted.1 |= class.proposer == Some(key.hash);
                };
                if example.keys[..class.unheard_keys].contains(&key.hash) {
                    return;
                }
                if !key.is_own {
                    class
                        .outputs
                        .iter()
                        .copied()
                        .map(Target::Output)
                        .for_each(note);
                } else if class.own_key == Some(key.hash) {
                    note(Target::Owners(key.hash));
                }
            });
        }
        let mut prospects = Vec::new();
        for (target, (gradient, proposes)) in targets {
            // A weight seldom gains more than 3 nats for each word that it puts right.
            let worth = gradient.abs() * if proposes { 6.0 } else { 3.0 };
            if worth > price && key.parameters.iter().all(|it| it.target != target) {
                prospects.push(Parameter {
                    target,
                    value: 0.0,
                    bonus: if proposes { PROPOSED - UNPROPOSED } else { 0.0 },
                    worth,
                });
            }
        }
        prospects.sort_by(|a, b| b.worth.total_cmp(&a.worth));
        prospects.truncate(TRIALS);
        prospects
    }

    /// Takes steps of Newton's method, and sets the parameter's value and worth. `held` is what it
    /// adds to its classes' scores in the odds, which stay as they are.
    fn fit(&mut self, key: &Key, parameter: &mut Parameter, held: f32, steps: usize) {
        self.splits.clear();
        for &number in &key.examples {
            let split = self.odds[number].split(&self.examples[number], parameter.target);
            self.splits.extend(split);
        }
        let factor_at = |value: f32| f64::from(value + parameter.bonus - held).exp();
        let mut value = parameter.value;
        for _ in 0..steps {
            let factor = factor_at(value);
            let mut gradient = self.ridge * value;
            let mut curvature = self.ridge;
            for split in &self.splits {
                let (first, second) = split.derivatives(factor);
                gradient += first;
                curvature += second;
            }
            value -= (gradient / curvature).clamp(-1.5, 1.5);
        }
        let with = factor_at(value);
        let without = f64::from(-held).exp();
        let gain: f32 = self.splits.iter().map(|it| it.gain(without, with)).sum();
        parameter.worth = gain - self.ridge * value * value / 2.0;
        parameter.value = value;
    }

    /// Adds to the scores of a target's classes, in all of a key's examples.
    fn shift(&mut self, key: &Key, target: Target, by: f32) {
        let factor = f64::from(by).exp();
        for &number in &key.examples {
            self.odds[number].scale(&self.examples[number], target, factor);
        }
    }
}
