//! How likely each class of one example is, kept up to date as weights change.

use crate::example::{Class, Example, Target};

/// A share of every class's odds that counts as right. It bounds a word's loss, so that no weight is
/// spent on making a hopeless word a little less wrong.
const FORGIVEN: f64 = 0.003;

/// The exponential of each class's score.
pub(crate) struct Odds {
    of_class: Vec<f64>,
    total: f64,
}

impl Odds {
    /// With no weights, when a class that needs a proposer has the score `unproposed`.
    pub fn new(example: &Example, unproposed: f32) -> Self {
        let of = |class: &Class| class.proposer.map_or(1.0, |_| f64::from(unproposed).exp());
        let of_class = Vec::from_iter(example.choices.classes.iter().map(of));
        Self {
            total: of_class.iter().sum(),
            of_class,
        }
    }

    fn right(&self, example: &Example) -> f64 {
        example.right.iter().map(|&it| self.of_class[it]).sum()
    }

    /// Multiplies the odds of a target's classes.
    pub fn scale(&mut self, example: &Example, target: Target, factor: f64) {
        for number in example.choices.members(target) {
            self.of_class[number] *= factor;
        }
        self.total = self.of_class.iter().sum();
    }

    /// Calls `visit` with each class for whose score the gradient of the loss is at least `least`.
    pub fn each_gradient(&self, example: &Example, least: f32, mut visit: impl FnMut(&Class, f32)) {
        let right = self.right(example);
        if right > f64::from(1.0 - least) * self.total {
            return;
        }
        for (number, &odds) in self.of_class.iter().enumerate() {
            let wanted = if example.right.contains(&number) {
                odds / right
            } else {
                0.0
            };
            let gradient = (odds / self.total - wanted) as f32;
            if gradient.abs() >= least {
                visit(&example.choices.classes[number], gradient);
            }
        }
    }

    /// How a target divides the classes, unless it is for none of them.
    pub fn split(&self, example: &Example, target: Target) -> Option<Split> {
        let mut inside = 0.0;
        let mut right_inside = 0.0;
        for number in example.choices.members(target) {
            inside += self.of_class[number];
            if example.right.contains(&number) {
                right_inside += self.of_class[number];
            }
        }
        let outside = (self.total - inside).max(0.0);
        let right_outside = (self.right(example) - right_inside).max(0.0);
        (inside > 0.0).then_some(Split {
            all: Parts { inside, outside },
            right: Parts {
                inside: right_inside + FORGIVEN * inside,
                outside: right_outside + FORGIVEN * outside,
            },
            count: example.count,
        })
    }
}

/// An example's loss, as a function of a factor on the odds of some of its classes.
pub(crate) struct Split {
    all: Parts,
    right: Parts,
    count: f32,
}

/// The odds of the classes that the factor is on, and of the others.
#[derive(Clone, Copy)]
struct Parts {
    inside: f64,
    outside: f64,
}

impl Parts {
    fn total(self, factor: f64) -> f64 {
        factor * self.inside + self.outside
    }

    fn share_inside(self, factor: f64) -> f32 {
        (factor * self.inside / self.total(factor)) as f32
    }
}

impl Split {
    /// The gradient with respect to the factor's logarithm, and a bound on the curvature.
    pub fn derivatives(&self, factor: f64) -> (f32, f32) {
        let share = self.all.share_inside(factor);
        let gradient = share - self.right.share_inside(factor);
        (self.count * gradient, self.count * share * (1.0 - share))
    }

    /// How much the loss falls if the factor goes from one value to another.
    pub fn gain(&self, from: f64, to: f64) -> f32 {
        let chance = |factor| self.right.total(factor) / self.all.total(factor);
        self.count * ((chance(to) / chance(from)) as f32).ln()
    }
}
