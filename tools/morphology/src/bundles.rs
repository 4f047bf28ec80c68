//! The bundles of features that a classifier chooses among.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};
use std::ops::Range;
use std::rc::Rc;

use arclet::internal::{NameList, is_universal, section_bytes};
use arclet_core::internal::format::{Features, MAX_FEATURES, Trailing};
use indexmap::IndexSet;

use crate::Learnt;
use crate::example::{Choices, Class, Example};
use crate::table::{Table, Weight};

/// A byte counts a bundle's features, and its other outputs.
const MOST_IN_A_BUNDLE: usize = u8::MAX as usize - FUSED.len();
/// Features that an ending often marks together.
const FUSED: [&[&str]; 4] = [
    &["Case", "Number"],
    &["Case", "Gender", "Number"],
    &["Number", "Person"],
    &["Aspect", "Mood", "Tense", "VerbForm", "Voice"],
];

/// The bundles that each tag allows, the most frequent first.
pub(crate) struct Bundles<'s> {
    expects_new_words: bool,
    features: IndexSet<&'s str>,
    /// For each tag, its bundles as they are written.
    written: Vec<IndexSet<&'s str>>,
    /// The same, with only their universal features.
    universal: Vec<Vec<String>>,
    /// The same as lists of features.
    choices: Vec<Rc<Choices>>,
}

impl<'s> Bundles<'s> {
    /// With the `most` frequent bundles, and at least one for each tag that was met.
    /// Each word is its tag and its bundle.
    pub fn of(
        words: impl Iterator<Item = (usize, &'s str)>,
        tags: usize,
        most: usize,
        expects_new_words: bool,
    ) -> Self {
        let mut counts = BTreeMap::<(usize, &str), usize>::new();
        for word in words {
            *counts.entry(word).or_default() += 1;
        }
        let mut counts = Vec::from_iter(counts);
        counts.sort_by_key(|&(_, count)| Reverse(count));

        let mut features = IndexSet::new();
        let mut written = vec![IndexSet::new(); tags];
        let mut classes = Vec::from_iter((0..tags).map(|_| Vec::new()));
        for (rank, ((tag, bundle), _)) in counts.iter().copied().enumerate() {
            let parts = Vec::from_iter(bundle.split('|').filter(|&part| part != "_"));
            let new = parts.iter().filter(|&part| !features.contains(part));
            let fits =
                features.len() + new.count() <= MAX_FEATURES && parts.len() < MOST_IN_A_BUNDLE;
            if !fits || (rank >= most && !written[tag].is_empty()) {
                continue;
            }
            let number = |&part| features.insert_full(part).0 as u16;
            classes[tag].push(Class {
                outputs: parts.iter().map(number).collect(),
                ..Class::default()
            });
            written[tag].insert(bundle);
        }
        let spare = features.len()..MAX_FEATURES;
        if expects_new_words {
            add_fused_outputs(&counts, &written, &mut classes, spare);
        } else {
            add_own_outputs(&mut classes, spare);
        }
        Self {
            expects_new_words,
            features,
            universal: written
                .iter()
                .map(|bundles| bundles.iter().map(|it| universal(it)).collect())
                .collect(),
            written,
            choices: classes.into_iter().map(Choices::new).collect(),
        }
    }

    /// What a word with this tag and bundle teaches, but for its keys. `None` if it has no choice, or
    /// no right one. Where new words are expected, a bundle with the right universal features will do.
    pub fn example(&self, tag: usize, bundle: &str) -> Option<Example> {
        let written = Some(&self.written[tag]).filter(|written| written.len() > 1)?;
        let mut right = Vec::from_iter(written.get_index_of(bundle));
        if self.expects_new_words {
            let wanted = universal(bundle);
            let alike =
                |&class: &usize| self.universal[tag][class] == wanted && written[class] != bundle;
            right.extend((0..written.len()).filter(alike));
        }
        (!right.is_empty()).then(|| Example {
            keys: Vec::new(),
            choices: Rc::clone(&self.choices[tag]),
            right,
            count: 1.0,
        })
    }

    /// Drops the bundles that the weights choose for no more than `least` words. A tag that is left
    /// with one costs the core almost nothing.
    pub fn drop_losers(&mut self, examples: &[Example], weights: &[Weight], least: f32) {
        let mut by_key = HashMap::<u32, Vec<&Weight>>::new();
        for weight in weights {
            by_key.entry(weight.key).or_default().push(weight);
        }
        for choices in &mut self.choices {
            let mut wins = vec![0.0; choices.classes.len()];
            for example in examples
                .iter()
                .filter(|it| Rc::ptr_eq(&it.choices, choices))
            {
                let votes = example
                    .keys
                    .iter()
                    .filter_map(|key| by_key.get(key))
                    .flatten();
                wins[choices.winner(votes.map(|it| (it.output, it.value)))] += example.count;
            }
            let numbered = choices.classes.iter().enumerate();
            let kept = numbered.filter(|&(number, _)| number == 0 || wins[number] > least);
            *choices = Choices::new(kept.map(|(_, class)| class.clone()).collect());
        }
    }

    pub fn write(&self, weights: Vec<Weight>, telling: &[u16]) -> Learnt {
        let mut bundles = Vec::new();
        let mut starts = vec![0];
        for choices in &self.choices {
            for class in &choices.classes {
                bundles.push(class.outputs.len() as u8);
                bundles.extend(class.outputs.iter().map(|&feature| feature as u8));
            }
            starts.push(bundles.len() as u32);
        }
        let mut telling_labels = Vec::new();
        for bit in telling.iter().map(|&label| usize::from(label) - 1) {
            telling_labels.resize(telling_labels.len().max(bit / 8 + 1), 0);
            telling_labels[bit / 8] |= 1 << (bit % 8);
        }
        let count = weights.len();
        let section = section_bytes(&Features {
            names: NameList::from_iter(&self.features).names(),
            bundles: &bundles,
            starts: &starts,
            telling_labels: &telling_labels,
            votes: Table::new(weights).votes(),
            expects_new_words: Trailing(self.expects_new_words.then_some(true)),
        });
        Learnt {
            section,
            weights: count,
        }
    }
}

fn universal(bundle: &str) -> String {
    Vec::from_iter(bundle.split('|').filter(|feature| is_universal(feature))).join("|")
}

/// Makes the `spare` numbers outputs of single bundles. One vote can then choose "we", which has four
/// features, or a bundle that has none. A key has a tag, so tags can share them.
fn add_own_outputs(classes: &mut [Vec<Class>], spare: Range<usize>) {
    for of_a_tag in classes {
        for (class, output) in of_a_tag.iter_mut().zip(spare.clone()) {
            class.outputs.push(output as u16);
        }
    }
}

/// Makes them outputs of the commonest [`FUSED`] features instead. Some keys for new words have no tag,
/// so an output must mean the same for all.
fn add_fused_outputs(
    counts: &[((usize, &str), usize)],
    written: &[IndexSet<&str>],
    classes: &mut [Vec<Class>],
    spare: Range<usize>,
) {
    let mut outputs = IndexSet::new();
    for &((tag, bundle), _) in counts {
        let Some(class) = written[tag].get_index_of(bundle) else {
            continue;
        };
        for names in FUSED {
            let is_named =
                |feature: &&str| names.contains(&feature.split('=').next().unwrap_or(""));
            let fused = Vec::from_iter(bundle.split('|').filter(is_named));
            if fused.len() == 1 {
                continue;
            }
            let output = spare.start + outputs.insert_full(fused).0;
            let own = &mut classes[tag][class].outputs;
            if spare.contains(&output) && !own.contains(&(output as u16)) {
                own.push(output as u16);
            }
        }
    }
}
