//! The order in which training meets its sentences.

use anyhow::Result;
use arclet::{Sentence, Word};
use fastrand::Rng;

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

/// Gives each epoch all the gold sentences, and the next part of the silver ones.
pub(super) struct Batcher<'c> {
    corpus: &'c Corpus,
    settings: &'c Settings,
    /// The silver sentences that have not had their turn.
    waiting: Vec<&'c Example>,
    /// Each noun of the gold sentences, as often as they have it.
    nouns: Vec<&'c str>,
}

impl<'c> Batcher<'c> {
    pub fn new(corpus: &'c Corpus, settings: &'c Settings) -> Self {
        let words = corpus.written.iter().flat_map(Sentence::words);
        let nouns = words
            .filter(|word| word.upos() == "NOUN")
            .map(Word::form)
            .collect();
        Self {
            corpus,
            settings,
            waiting: Vec::new(),
            nouns,
        }
    }

    /// An epoch's shards. Each run of [`SHARDS`] is a batch.
    pub fn epoch(&mut self, random: &mut Rng) -> Vec<Shard> {
        let silver = self.next_silver(random);
        let mut shards = self.shards(self.corpus.gold.iter().collect(), 1.0, random);
        shards.extend(self.shards(silver, self.settings.silver_weight, random));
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

    /// The silver sentences whose turn it is.
    fn next_silver(&mut self, random: &mut Rng) -> Vec<&'c Example> {
        let wanted_words = self.settings.silver_share * self.corpus.gold_words() as f32;
        let mut silver = Vec::new();
        let mut words = 0;
        while (words as f32) < wanted_words {
            if self.waiting.is_empty() {
                self.waiting.extend(&self.corpus.silver);
                random.shuffle(&mut self.waiting);
            }
            let Some(example) = self.waiting.pop() else {
                break;
            };
            words += example.len();
            silver.push(example);
        }
        silver
    }

    /// Augments the sentences, sorts them roughly by length, and cuts them into shards.
    fn shards(&self, examples: Vec<&Example>, weight: f32, random: &mut Rng) -> Vec<Shard> {
        let mut by_length = Vec::new();
        for example in examples {
            let example = self.augment(example, random);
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

    /// The sentence as it is, or changed as the settings ask.
    fn augment(&self, example: &Example, random: &mut Rng) -> Example {
        let punctuation = self.corpus.tag("PUNCT");
        // In "water the plants", only the words that follow show that the first is a verb.
        if self.settings.nouns_as_verbs > 0.0
            && self.is_command(example)
            && random.f32() < self.settings.nouns_as_verbs
            && let Some(&noun) = random.choice(&self.nouns)
        {
            let mut command = example.clone();
            command.forms[0] = noun.into();
            return command.spoken(punctuation);
        }
        if random.f32() < self.settings.spoken {
            example.spoken(punctuation)
        } else {
            example.clone()
        }
    }

    /// Whether it starts as "feed the plants" does: with the root verb, and then a determiner or a
    /// pronoun whose head is still to come.
    fn is_command(&self, example: &Example) -> bool {
        let has_tag = |index: usize, name| self.corpus.tag(name) == Some(example.tags[index]);
        matches!(example.heads[..], [0, head, ..] if head > 2)
            && has_tag(0, "VERB")
            && (has_tag(1, "DET") || has_tag(1, "PRON"))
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
