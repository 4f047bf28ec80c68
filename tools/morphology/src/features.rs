//! Learns which bundle of features a word has.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;

use anyhow::Result;
use arclet::internal::{NameList, section_bytes};
use arclet::{Column, Sentence, Word};
use arclet_core::internal::format::{Features, MAX_FEATURES, Trailing};
use arclet_core::internal::morphology::Context;
use fastrand::Rng;
use indexmap::IndexSet;

use crate::Learnt;
use crate::example::{Choices, Class, Example, thinned};
use crate::learner;
use crate::new_words::NewWords;
use crate::samples::{self, Samples};
use crate::table::{Table, Weight};

/// The most relations whose dependents the core is told to look at. Each costs it time.
const MOST_TELLING: usize = 4;
/// How many words it takes to find those.
const TRIAL_WORDS: usize = 15_000;
/// A bundle is not worth the time that the core spends on it unless it is chosen once in so many words.
const WORDS_A_WIN: f32 = 10_000.0;
const RIDGE: f32 = 0.5;
/// The power that [`thinned`] takes.
const THINNING: f32 = 0.75;
/// A byte counts a bundle's features, and its own output.
const MOST_IN_A_BUNDLE: usize = 254;
/// A bundle takes about the flash of a weight, and the bundles may take this share of the weights'.
const BUNDLE_SHARE: f32 = 0.15;

pub(crate) fn is_given(word: &Word) -> bool {
    word.column(Column::Feats) != "_"
}

/// A word, as the classifier sees it.
struct Seen<'s> {
    form: &'s str,
    tag: usize,
    /// Its FEATS column.
    bundle: &'s str,
    word_keys: Vec<u32>,
    /// Each with the relation of the dependent that it tells of, if any.
    tree_keys: Vec<(u32, Option<u16>)>,
}

impl<'s> Seen<'s> {
    fn new(word: &'s Word, context: &Context, expects_new_words: bool) -> Self {
        let mut word_keys = Vec::new();
        let mut tree_keys = Vec::new();
        context.each_word_key(|key| word_keys.push(key));
        if expects_new_words {
            context.each_new_word_key(&mut |key| word_keys.push(key));
        }
        context.each_tree_key(|_| true, |key, label| tree_keys.push((key, label)));
        Self {
            form: word.form(),
            tag: context.tag(),
            bundle: word.column(Column::Feats),
            word_keys,
            tree_keys,
        }
    }
}

/// The model knows its training sentences too well, so its trees are spoilt as much as they are wrong in `dev`.
pub(crate) fn learn<'s>(
    samples: &Samples<'s>,
    dev: &'s [Sentence],
    most: usize,
    random: &mut Rng,
) -> Result<Learnt> {
    let new_words = NewWords::of(samples, dev)?;
    let expects_new_words = new_words.is_some();
    let mut words = Vec::new();
    samples.each_word(|word, parsed| {
        let context = parsed.context();
        words.push(Seen::new(word, &context, expects_new_words));
        if let Some(tag) = new_words.as_ref().and_then(|it| it.guess_for(word, random)) {
            words.push(Seen::new(word, &context.as_new_word(tag), true));
        }
    })?;
    let tags = samples.model.core().tags().count();
    let mut bundles = Bundles::of(&words, tags, (BUNDLE_SHARE * most as f32) as usize);
    let noise = samples::share_misattached(samples.model, dev)? / 2.0;

    // A first training, which looks at every dependent, shows which ones are telling.
    let mut examples = bundles.examples(&words, noise, random);
    random.shuffle(&mut examples);
    examples.truncate(TRIAL_WORDS);
    let weights = learner::learn(&examples, most / 4, RIDGE);
    let telling = telling_labels(&words, &weights);
    for word in &mut words {
        word.tree_keys
            .retain(|(_, label)| label.is_none_or(|label| telling.contains(&label)));
    }
    let examples = bundles.examples(&words, noise, random);
    let weights = learner::learn(&examples, most, RIDGE);
    bundles.drop_losers(&examples, &weights, words.len() as f32 / WORDS_A_WIN);
    Ok(bundles.write(weights, &telling, expects_new_words))
}

/// The relations whose keys have the most weight.
fn telling_labels(words: &[Seen], weights: &[Weight]) -> Vec<u16> {
    let keys = words.iter().flat_map(|word| &word.tree_keys);
    let label_of: HashMap<_, _> = keys.copied().collect();
    let mut totals = BTreeMap::<u16, f32>::new();
    for weight in weights {
        if let Some(&Some(label)) = label_of.get(&weight.key) {
            *totals.entry(label).or_default() += weight.value * weight.value;
        }
    }
    let mut labels = Vec::from_iter(totals.keys().copied());
    labels.sort_by(|a, b| totals[b].total_cmp(&totals[a]));
    labels.truncate(MOST_TELLING);
    labels
}

/// The bundles that each tag allows, the most frequent first.
struct Bundles<'s> {
    features: IndexSet<&'s str>,
    /// For each tag, its bundles as they are written.
    written: Vec<IndexSet<&'s str>>,
    /// The same as lists of features.
    choices: Vec<Rc<Choices>>,
}

impl<'s> Bundles<'s> {
    /// With the `most` frequent bundles, and at least one for each tag that was met.
    fn of(words: &[Seen<'s>], tags: usize, most: usize) -> Self {
        let mut counts = BTreeMap::<(usize, &str), usize>::new();
        for word in words {
            *counts.entry((word.tag, word.bundle)).or_default() += 1;
        }
        let mut counts = Vec::from_iter(counts);
        counts.sort_by_key(|&(_, count)| Reverse(count));

        let mut features = IndexSet::new();
        let mut written = vec![IndexSet::new(); tags];
        let mut classes = Vec::from_iter((0..tags).map(|_| Vec::new()));
        for (rank, ((tag, bundle), _)) in counts.into_iter().enumerate() {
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
        // The numbers that no feature has are outputs of single bundles. One vote can then choose "we",
        // which has four features, or a bundle that has none. A key has a tag, so tags can share them.
        for of_a_tag in &mut classes {
            for (class, output) in of_a_tag.iter_mut().zip(features.len()..MAX_FEATURES) {
                class.outputs.push(output as u16);
            }
        }
        Self {
            features,
            written,
            choices: classes.into_iter().map(Choices::new).collect(),
        }
    }

    /// The words that have a choice. The model's trees of its own training sentences are too good,
    /// so a share of the words, `noise`, get the tree keys of another word with the same tag.
    fn examples(&self, words: &[Seen], noise: f32, random: &mut Rng) -> Vec<Example> {
        let mut by_tag = vec![Vec::new(); self.choices.len()];
        for word in words {
            by_tag[word.tag].push(word);
        }
        let mut examples = Vec::new();
        for word in words.iter().filter(|word| self.written[word.tag].len() > 1) {
            let Some(right) = self.written[word.tag].get_index_of(word.bundle) else {
                continue;
            };
            let peers = &by_tag[word.tag];
            let in_tree = if random.f32() < noise {
                peers[random.usize(..peers.len())]
            } else {
                word
            };
            let mut keys = word.word_keys.clone();
            keys.extend(in_tree.tree_keys.iter().map(|(key, _)| key));
            let example = Example {
                keys,
                choices: Rc::clone(&self.choices[word.tag]),
                right: vec![right],
                count: 1.0,
            };
            examples.push(((word.form, word.tag, right), example));
        }
        thinned(examples, THINNING, random)
    }

    /// Drops the bundles that the weights choose for no more than `least` words. A tag that is left
    /// with one costs the core almost nothing.
    fn drop_losers(&mut self, examples: &[Example], weights: &[Weight], least: f32) {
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

    fn write(&self, weights: Vec<Weight>, telling: &[u16], expects_new_words: bool) -> Learnt {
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
            expects_new_words: Trailing(expects_new_words),
        });
        Learnt {
            section,
            weights: count,
        }
    }
}
