//! Learns which bundle of features a word has.

use std::collections::{BTreeMap, HashMap};

use anyhow::Result;
use arclet::{Column, Sentence, Word};
use arclet_core::internal::morphology::Context;
use fastrand::Rng;

use crate::bundles::Bundles;
use crate::example::{Example, thinned};
use crate::new_words::NewWords;
use crate::samples::{self, Samples};
use crate::table::Weight;
use crate::{Learnt, dropout, learner};

/// The most relations whose dependents the core is told to look at. Each costs it time.
const MOST_TELLING: usize = 4;
/// How many words it takes to find those.
const TRIAL_WORDS: usize = 15_000;
/// A bundle is not worth the time that the core spends on it unless it is chosen once in so many words.
const WORDS_A_WIN: f32 = 10_000.0;
const RIDGE: f32 = 0.5;
/// The power that [`thinned`] takes.
const THINNING: f32 = 0.75;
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
pub(crate) fn learn(
    samples: &Samples,
    new_words: Option<&NewWords>,
    dev: &[Sentence],
    most: usize,
    random: &mut Rng,
) -> Result<Learnt> {
    let expects_new_words = new_words.is_some();
    let mut words = Vec::new();
    samples.each_word(|word, parsed| {
        let context = parsed.context();
        words.push(Seen::new(word, &context, expects_new_words));
        if let Some(tag) = new_words.and_then(|it| it.guess_for(word, random)) {
            words.push(Seen::new(word, &context.as_new_word(tag), true));
        }
    })?;
    let tags = samples.model.core().tags().count();
    let mut bundles = Bundles::of(
        words.iter().map(|word| (word.tag, word.bundle)),
        tags,
        (BUNDLE_SHARE * most as f32) as usize,
        expects_new_words,
    );
    let noise = samples::share_misattached(samples.model, dev)? / 2.0;

    // Where many words are new the trees are poor, and rare bundles matter.
    let (thinning, most_telling, fewest_wins) = match expects_new_words {
        true => (1.0, 1, 0.0),
        false => (THINNING, MOST_TELLING, words.len() as f32 / WORDS_A_WIN),
    };
    let learn = |examples: &[Example], most, random: &mut Rng| match expects_new_words {
        true => dropout::learn(examples, most, random),
        false => learner::learn(examples, most, RIDGE),
    };

    // A first training, which looks at every dependent, shows which ones are telling.
    let mut examples = examples_of(&words, &bundles, noise, thinning, random);
    random.shuffle(&mut examples);
    examples.truncate(TRIAL_WORDS);
    let mut telling = telling_labels(&words, &learn(&examples, most / 4, random));
    telling.truncate(most_telling);
    for word in &mut words {
        word.tree_keys
            .retain(|(_, label)| label.is_none_or(|label| telling.contains(&label)));
    }

    let examples = examples_of(&words, &bundles, noise, thinning, random);
    let weights = learn(&examples, most, random);
    bundles.drop_losers(&examples, &weights, fewest_wins);
    Ok(bundles.write(weights, &telling))
}

/// The relations, those whose keys have the most weight first.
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
    labels
}

/// The words that have a choice, [`thinned`] by a `power`. The model's trees of its own training
/// sentences are too good, so a share of the words, `noise`, get the tree keys of another with the same tag.
fn examples_of(
    words: &[Seen],
    bundles: &Bundles,
    noise: f32,
    power: f32,
    random: &mut Rng,
) -> Vec<Example> {
    let mut by_tag = BTreeMap::<usize, Vec<&Seen>>::new();
    for word in words {
        by_tag.entry(word.tag).or_default().push(word);
    }
    let mut examples = Vec::new();
    for word in words {
        let Some(mut example) = bundles.example(word.tag, word.bundle) else {
            continue;
        };
        let peers = &by_tag[&word.tag];
        let in_tree = if random.f32() < noise {
            peers[random.usize(..peers.len())]
        } else {
            word
        };
        example.keys.extend(&word.word_keys);
        example
            .keys
            .extend(in_tree.tree_keys.iter().map(|(key, _)| key));
        examples.push(((word.form, word.tag, example.right[0]), example));
    }
    thinned(examples, power, random)
}
