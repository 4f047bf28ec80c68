//! The order in which training meets its sentences.

use anyhow::Result;
use arclet::{Sentence, Word};
use fastrand::Rng;

use super::augmentation::Augmenter;
use crate::corpus::Corpus;
use crate::corpus::example::{Example, Parse};
use crate::learning::optimiser::SHARDS;
use crate::settings::{Architecture, Settings};

/// Among so many batches, shards are paired by length.
const NEARBY_BATCHES: usize = 16;
/// The most words of a sentence in which training follows the parser's mistakes. At worst,
/// arc-standard's dynamic oracle takes time with the fourth power of the length.
pub(super) const LONGEST_EXPLORED: usize = 200;
/// In filling a joint model's shard, so many characters count as a word at least.
const CHARACTERS_A_WORD: usize = 12;

/// One thread's part of a batch: sentences of about one length, so that an LSTM has little padding
/// to read.
pub(super) struct Shard {
    pub examples: Vec<Example>,
    /// How much their loss counts.
    pub weight: f32,
}

/// Sentences of which each epoch gets only some.
struct Pool<'c> {
    all: &'c [Example],
    /// Those that have not had their turn.
    waiting: Vec<&'c Example>,
}

impl<'c> Pool<'c> {
    fn new(all: &'c [Example]) -> Self {
        let waiting = Vec::new();
        Self { all, waiting }
    }

    /// The sentences whose turn it is, until they have so many words.
    fn take(&mut self, wanted_words: f32, random: &mut Rng) -> Vec<&'c Example> {
        let mut taken = Vec::new();
        let mut words = 0;
        while (words as f32) < wanted_words {
            if self.waiting.is_empty() {
                self.waiting.extend(self.all);
                random.shuffle(&mut self.waiting);
            }
            let Some(example) = self.waiting.pop() else {
                break;
            };
            words += example.len();
            taken.push(example);
        }
        taken
    }
}

/// Gives each epoch all the gold sentences, and the next part of the silver and the generated ones.
pub(super) struct Batcher<'c> {
    corpus: &'c Corpus,
    settings: &'c Settings,
    silver: Pool<'c>,
    generated: Pool<'c>,
    augmenter: Augmenter<'c>,
}

impl<'c> Batcher<'c> {
    pub fn new(corpus: &'c Corpus, settings: &'c Settings) -> Self {
        Self {
            corpus,
            settings,
            silver: Pool::new(&corpus.silver),
            generated: Pool::new(&corpus.generated),
            augmenter: Augmenter::new(corpus, settings),
        }
    }

    /// An epoch's shards. Each run of [`SHARDS`] is a batch.
    pub fn epoch(&mut self, random: &mut Rng) -> Vec<Shard> {
        let settings = self.settings;
        let gold_words = self.corpus.gold_words() as f32;
        let silver = self.silver.take(settings.silver_share * gold_words, random);
        let mut certain = Vec::from_iter(&self.corpus.gold);
        certain.extend(
            self.generated
                .take(settings.generated_share * gold_words, random),
        );
        let mut shards = self.shards(certain, 1.0, random);
        shards.extend(self.shards(silver, settings.silver_weight, random));
        shuffle_in_batches(shards, random)
    }

    /// Has `model` parse some of the sentences, so that training follows it into its mistakes.
    pub fn explore(
        &self,
        shards: &mut [Shard],
        model: &arclet::Model,
        random: &mut Rng,
    ) -> Result<()> {
        let mut parser = model.parser();
        let label = |word: &Word| {
            let names = self.corpus.labels.iter();
            1 + names.take_while(|name| *name != word.deprel()).count() as u16
        };
        for example in shards.iter_mut().flat_map(|shard| &mut shard.examples) {
            if random.f32() < self.settings.exploration && example.len() <= LONGEST_EXPLORED {
                let mut sentence = Sentence::from_words(&example.forms);
                parser.parse(&mut sentence)?;
                example.explored = Some(Parse {
                    heads: sentence.heads()?,
                    labels: sentence.words().iter().map(label).collect(),
                });
            }
        }
        Ok(())
    }

    /// Augments the sentences, sorts them roughly by length, and cuts them into shards.
    fn shards(&self, examples: Vec<&Example>, weight: f32, random: &mut Rng) -> Vec<Shard> {
        let mut by_length = Vec::new();
        for example in examples {
            let example = self.augmenter.augment(example, random);
            // The noise gives a sentence other neighbours in each epoch.
            let noisy_length = (example.len() as f32 + 4.0) * (1.0 + 0.5 * random.f32());
            by_length.push((noisy_length, example));
        }
        by_length.sort_by(|(a, _), (b, _)| a.total_cmp(b));

        let mut shards = Vec::new();
        let mut rest = by_length.into_iter().map(|(_, example)| example).peekable();
        while rest.peek().is_some() {
            let mut examples = Vec::new();
            let mut words = 0;
            while words < self.settings.batch.div_ceil(SHARDS)
                && let Some(example) = rest.next()
            {
                words += self.size_in_words(&example);
                examples.push(example);
            }
            shards.push(Shard { examples, weight });
        }
        shards
    }

    /// A joint model takes memory for each character, so very long words must not crowd a shard.
    fn size_in_words(&self, example: &Example) -> usize {
        match self.settings.arch {
            Architecture::Joint => example.len().max(example.characters() / CHARACTERS_A_WORD),
            _ => example.len(),
        }
    }
}

/// A batch takes as long as its slower shard, so its shards are of like lengths.
fn shuffle_in_batches(mut shards: Vec<Shard>, random: &mut Rng) -> Vec<Shard> {
    random.shuffle(&mut shards);
    for nearby in shards.chunks_mut(NEARBY_BATCHES * SHARDS) {
        nearby.sort_by_key(|shard| shard.examples.len());
    }
    let mut batches: Vec<Vec<_>> = Vec::new();
    while !shards.is_empty() {
        batches.push(shards.split_off(shards.len().saturating_sub(SHARDS)));
    }
    // A short batch stays last, or it would put all the later ones out of step.
    let full = batches.iter().filter(|batch| batch.len() == SHARDS).count();
    random.shuffle(&mut batches[..full]);
    batches.into_iter().flatten().collect()
}
