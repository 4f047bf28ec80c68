//! What a classifier learns from.
//!
//! A word has *keys*, and a key has a weight for each *output* that it votes for. The word may be of
//! several *classes*, and a class's score is the sum of the votes for its outputs.

use std::hash::Hash;
use std::rc::Rc;

use fastrand::Rng;
use indexmap::IndexMap;

/// One of the answers for a word.
#[derive(Clone, Default)]
pub(crate) struct Class {
    pub outputs: Vec<u16>,
    /// A key that votes for this class alone.
    pub own_key: Option<u32>,
    /// A key without whose weight for the first output this class cannot be chosen.
    pub proposer: Option<u32>,
    /// How many of the example's keys, from the first, have no say on it.
    pub unheard_keys: usize,
}

/// What a weight votes for.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Target {
    /// The classes that have this output.
    Output(u16),
    /// The classes that have this key as their own.
    Owners(u32),
}

/// The classes that a word may be of.
pub(crate) struct Choices {
    pub classes: Vec<Class>,
    /// Each target with the number of each class that it is for, in order.
    members: Vec<(Target, usize)>,
}

impl Choices {
    pub fn new(classes: Vec<Class>) -> Rc<Self> {
        let mut members = Vec::new();
        for (number, class) in classes.iter().enumerate() {
            let outputs = class.outputs.iter().copied().map(Target::Output);
            let targets = outputs.chain(class.own_key.map(Target::Owners));
            members.extend(targets.map(|target| (target, number)));
        }
        members.sort_unstable();
        Rc::new(Self { classes, members })
    }

    /// The number of the class that has most of these votes for outputs. The first wins a tie.
    pub fn winner(&self, votes: impl Iterator<Item = (Option<u16>, f32)>) -> usize {
        let mut scores = vec![0.0_f32; self.classes.len()];
        for (output, value) in votes {
            for number in output
                .into_iter()
                .flat_map(|it| self.members(Target::Output(it)))
            {
                scores[number] += value;
            }
        }
        let numbers = (0..scores.len()).rev();
        numbers
            .max_by(|&a, &b| scores[a].total_cmp(&scores[b]))
            .unwrap_or(0)
    }

    /// The numbers of the classes that a target is for.
    pub fn members(&self, target: Target) -> impl Iterator<Item = usize> {
        let start = self.members.partition_point(|member| member.0 < target);
        self.members[start..]
            .iter()
            .map_while(move |&(its, number)| (its == target).then_some(number))
    }
}

/// A word to learn from.
pub(crate) struct Example {
    pub keys: Vec<u32>,
    pub choices: Rc<Choices>,
    /// The numbers of the right classes. There is at least one.
    pub right: Vec<usize>,
    /// How many words it stands for.
    pub count: f32,
}

/// Fewer examples that stand for them all. Of `n` that are of one `kind`, about `n` to the `power`
/// stay, so that "the" does not take most of the time.
pub(crate) fn thinned<K: Hash + Eq>(
    examples: Vec<(K, Example)>,
    power: f32,
    random: &mut Rng,
) -> Vec<Example> {
    let mut kinds = IndexMap::<K, Vec<Example>>::new();
    for (kind, example) in examples {
        kinds.entry(kind).or_default().push(example);
    }
    let mut kept = Vec::new();
    for mut alike in kinds.into_values() {
        let all = alike.len() as f32;
        let some = all.powf(power).ceil();
        random.shuffle(&mut alike);
        alike.truncate(some as usize);
        let count = all / some;
        kept.extend(alike.into_iter().map(|it| Example { count, ..it }));
    }
    kept
}
