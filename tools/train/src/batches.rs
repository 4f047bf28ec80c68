//! The order in which training meets its sentences.

use anyhow::Result;
use arclet::Sentence;
use fastrand::Rng;

use crate::Settings;
use crate::corpus::{Corpus, Example};
use crate::optimiser::SHARDS;

/// Sentences of about one length, so that an LSTM has little padding to read.
pub(crate) struct Shard {
    pub examples: Vec<Example>,
    /// How much their loss counts.
    pub weight: f32,
}

/// Deals each epoch all the gold sentences, and the next part of the silver ones.
pub(crate) struct Dealer<'c> {
    corpus: &'c Corpus,
    settings: &'c Settings,
    /// The silver sentences that have not had their turn.
    waiting: Vec<&'c Example>,
    /// Each noun of the gold sentences, as often as they have it.
    nouns: Vec<&'c str>,
}

impl<'c> Dealer<'c> {
    pub fn new(corpus: &'c Corpus, settings: &'c Settings) -> Self {
        let words = corpus.written.iter().flat_map(Sentence::words);
        let nouns = words
            .filter(|word| word.upos() == "NOUN")
            .map(arclet::Word::form)
            .collect();
        Self {
            corpus,
            settings,
            waiting: Vec::new(),
            nouns,
        }
    }

    pub fn epoch(&mut self, random: &mut Rng) -> Vec<Shard> {
        let gold_words = self.corpus.gold_words();
        let (mut silver, mut words) = (Vec::new(), 0);
        while !self.corpus.silver.is_empty()
            && (words as f32) < self.settings.silver_share * gold_words as f32
        {
            if self.waiting.is_empty() {
                self.waiting.extend(&self.corpus.silver);
                random.shuffle(&mut self.waiting);
            }
            silver.extend(self.waiting.pop().inspect(|example| words += example.len()));
        }
        let mut shards = self.shards(self.corpus.gold.iter().collect(), 1.0, random);
        shards.extend(self.shards(silver, self.settings.silver_weight, random));
        // A batch takes as long as its slower shard, so its shards are of like lengths.
        random.shuffle(&mut shards);
        for near in shards.chunks_mut(16 * SHARDS) {
            near.sort_by_key(|shard| shard.examples.len());
        }
        let mut batches: Vec<Vec<_>> = Vec::new();
        while !shards.is_empty() {
            batches.push(shards.split_off(shards.len().saturating_sub(SHARDS)));
        }
        let full = batches.iter().filter(|batch| batch.len() == SHARDS).count();
        random.shuffle(&mut batches[..full]);
        batches.into_iter().flatten().collect()
    }

    /// Has `model` parse some of the sentences, so that training follows it into its mistakes.
    pub fn explore(
        &self,
        shards: &mut [Shard],
        model: &arclet::Model,
        random: &mut Rng,
    ) -> Result<()> {
        let mut parser = model.parser();
        let examples = shards.iter_mut().flat_map(|shard| &mut shard.examples);
        for example in examples.filter(|_| random.f32() < self.settings.exploration) {
            let mut sentence = Sentence::from_words(&example.forms);
            parser.parse(&mut sentence)?;
            let label = |word: &arclet::Word| {
                1 + self
                    .corpus
                    .labels
                    .iter()
                    .take_while(|name| *name != word.deprel())
                    .count() as u16
            };
            example.explored = Some((
                sentence.heads()?,
                sentence.words().iter().map(label).collect(),
            ));
        }
        Ok(())
    }

    /// The sentence as it is, or changed as the settings ask.
    fn vary(&self, example: &Example, random: &mut Rng) -> Example {
        let tag = |name| {
            self.corpus
                .tags
                .iter()
                .position(|tag| tag == name)
                .map(|tag| tag as u8)
        };
        let Settings {
            verbing, spoken, ..
        } = *self.settings;
        // In "water the plants", only the words that follow show that the first is a verb.
        if let ([0, 3..=usize::MAX, ..], &[first, second, ..]) =
            (&example.heads[..], &example.tags[..])
            && Some(first) == tag("VERB")
            && [tag("DET"), tag("PRON")].contains(&Some(second))
            && verbing > 0.0
            && random.f32() < verbing
            && let Some(&noun) = random.choice(&self.nouns)
        {
            let mut command = example.clone();
            command.forms[0] = noun.into();
            return command.spoken(tag("PUNCT"));
        }
        if random.f32() < spoken {
            example.spoken(tag("PUNCT"))
        } else {
            example.clone()
        }
    }

    fn shards(&self, examples: Vec<&Example>, weight: f32, random: &mut Rng) -> Vec<Shard> {
        let vary = |example: &Example| {
            let example = self.vary(example, random);
            (
                (example.len() as f32 + 4.0) * (1.0 + 0.5 * random.f32()),
                example,
            )
        };
        let mut examples: Vec<_> = examples.into_iter().map(vary).collect();
        examples.sort_by(|a, b| a.0.total_cmp(&b.0));
        let (mut shards, mut room) = (Vec::<Shard>::new(), 0);
        for (_, example) in examples {
            if room == 0 {
                shards.push(Shard {
                    examples: Vec::new(),
                    weight,
                });
                room = self.settings.batch.div_ceil(SHARDS);
            }
            room = room.saturating_sub(example.len());
            shards
                .last_mut()
                .into_iter()
                .zip([example])
                .for_each(|(shard, example)| shard.examples.push(example));
        }
        shards
    }
}
