//! The embeddings, the tagger and the words' vectors, as the core's tagger computes them.

use anyhow::{Context, Result};
use arclet_core::internal::spelling::{FEATURES, Ignore, Speller, has_lower_case};
use arclet_core::internal::{Lexicon, REACH, WINDOW};
use arclet_float::{Direction, EMBEDDING, Form, Layer, Linear, Model, RELU, TANH, Tagger, Weights};
use candle_core::Tensor;

use crate::corpus::Corpus;
use crate::corpus::example::Example;
use crate::learning::graph::{Graph, select, winners};
use crate::learning::initialiser::Initialiser;
use crate::learning::lstm;
use crate::learning::operations::Picks;
use crate::settings::Settings;
use crate::words::vocabulary::{add_forms, drops_word};
use crate::words::{feature_mask, pretrained};

const ALPHABETIC: [&str; 7] = [
    "shape", "prefix1", "prefix3", "suffix1", "suffix2", "suffix3", "suffix4",
];
/// Where so large a share of the words occur only once, many will be new, and their spelling must say more.
const MANY_RARE: f32 = 0.15;
const FOR_NEW_WORDS: [&str; 2] = ["length", "prefix2"];
const LOGOGRAPHIC: [&str; 4] = ["shape", "length", "prefix1", "suffix1"];

/// One word of the vocabulary in so many has its spelling kept, for `convert --flash`. That takes
/// about a hundredth of a blob, and covers two thirds of an English text.
const WORDS_A_SPELLING: usize = 10;

/// The embeddings have a row for each bucket, one for padding, this one, and then the vocabulary's.
fn unknown_row(buckets: u16) -> usize {
    usize::from(buckets) + 1
}

/// A tagger with random weights.
pub(crate) fn create(
    corpus: &Corpus,
    vocabulary: &[Form],
    settings: &Settings,
    new: &mut Initialiser,
) -> Result<Tagger> {
    let Settings {
        buckets,
        embedding,
        tagger: hidden,
        projection,
        lstm,
        ..
    } = *settings;
    let first_word = unknown_row(buckets) + 1;
    let hashes: Vec<_> = vocabulary.iter().map(|form| form.hash).collect();
    let mut table = new.noise(first_word + vocabulary.len(), embedding, 0.1);
    pretrained::seed(&corpus.lexicon, &mut table, first_word, &hashes, new);
    new.weights
        .set_layer(Layer::TaggerEmbeddings, Linear::from(table));
    new.layer(Layer::TaggerHidden, WINDOW * embedding, hidden);
    new.layer(Layer::TaggerOutput, hidden, corpus.tags.len());
    if projection > 0 {
        new.layer(Layer::TaggerProjection, hidden + embedding, projection);
    }
    if lstm > 0 {
        new.lstm(Layer::TaggerLstm, projection, lstm);
    }
    let features = if corpus.is_logographic() {
        LOGOGRAPHIC.to_vec()
    } else if corpus.share_of_rare_words() > MANY_RARE {
        [&ALPHABETIC[..], &FOR_NEW_WORDS].concat()
    } else {
        ALPHABETIC.to_vec()
    };
    add_second_task(corpus, settings, new)?;
    Ok(Tagger {
        tags: corpus.tags.clone(),
        features: feature_mask(&FEATURES, &features) as u16,
        buckets,
        frequent: corpus.frequent(vocabulary.len() / WORDS_A_SPELLING),
    })
}

/// Makes the layer by which the tagger learns bundles of features too, if it is to.
pub(crate) fn add_second_task(
    corpus: &Corpus,
    settings: &Settings,
    new: &mut Initialiser,
) -> Result<()> {
    let bundles = corpus.bundle_count().min(settings.bundles);
    if bundles > 1 {
        let hidden = new.weights.get(Layer::TaggerHidden.weight())?.columns;
        new.layer(Layer::TaggerFeatures, hidden, bundles);
    }
    Ok(())
}

/// Makes room for the tags and the words of a corpus that numbers its tags as the tagger does. A
/// new word starts out as the unknown word that it was.
pub(crate) fn extend(
    tagger: &mut Tagger,
    vocabulary: &mut Vec<Form>,
    corpus: &Corpus,
    settings: &Settings,
    new: &mut Initialiser,
) -> Result<()> {
    tagger.tags = corpus.tags.clone();
    // Another corpus numbers its bundles in another way.
    new.weights
        .take(|name| name.layer() == Some(Layer::TaggerFeatures));
    let hidden = new.weights.get(Layer::TaggerHidden.weight())?.columns;
    new.widen(Layer::TaggerOutput, hidden, corpus.tags.len())?;
    let table = new.weights.get_mut(Layer::TaggerEmbeddings.weight())?;
    let forms = corpus.vocabulary(settings.words);
    add_forms(forms, vocabulary, table, unknown_row(tagger.buckets));
    tagger.frequent = corpus.frequent(vocabulary.len() / WORDS_A_SPELLING);
    Ok(())
}

/// The width of the vector that a tagger with these weights makes for each word.
pub(crate) fn vector_width(weights: &Weights) -> usize {
    let outputs = |layer: Layer| weights.get(layer.bias()).map_or(0, |bias| bias.columns);
    outputs(Layer::TaggerProjection) + outputs(Layer::TaggerLstm) / lstm::Gate::COUNT
}

/// What the tagger makes of a shard's words, a row for each.
pub(crate) struct Tagged {
    pub guesses: Vec<u8>,
    vectors: Option<Tensor>,
}

impl Tagged {
    pub fn vectors(&self) -> Result<&Tensor> {
        self.vectors.as_ref().context("the tagger makes no vectors")
    }
}

/// The tagger, ready for forward passes.
pub(crate) struct Network {
    lexicon: Vec<u32>,
    /// How often training met each word of the lexicon.
    counts: Vec<u32>,
    features: u16,
    buckets: u16,
    dropout: f32,
    affix_dropout: f32,
}

impl Network {
    pub fn new(model: &Model, tagger: &Tagger, settings: &Settings) -> Self {
        Self {
            lexicon: model.lexicon(),
            counts: model.vocabulary.iter().map(|form| form.count).collect(),
            features: tagger.features,
            buckets: tagger.buckets,
            dropout: settings.dropout,
            affix_dropout: settings.affix_dropout,
        }
    }

    /// Adds the loss of the tags.
    pub fn forward(&self, graph: &mut Graph, examples: &[Example]) -> Result<Tagged> {
        let lengths: Vec<_> = examples.iter().map(Example::len).collect();
        let words = lengths.iter().sum();
        let embeddings = self.embed(graph, examples)?;
        let windows = select(&embeddings, &windows(&lengths))?.reshape((words, ()))?;
        let hidden = graph.dense(Layer::TaggerHidden, &windows, RELU, self.dropout)?;
        let gold: Vec<_> = examples.iter().flat_map(|example| &example.tags).collect();
        let scores = graph.classify(Layer::TaggerOutput, &hidden, |word, tag| {
            (usize::from(*gold[word]) == tag).into()
        })?;

        if graph.has_layer(Layer::TaggerFeatures) {
            let bundles: Vec<_> = examples
                .iter()
                .flat_map(|it| (0..it.len()).map(|word| it.bundles.get(word)))
                .collect();
            graph.classify(Layer::TaggerFeatures, &hidden, |word, bundle| {
                (bundles[word] == Some(&(bundle as u16))).into()
            })?;
        }

        let mut vectors = None;
        if graph.has_layer(Layer::TaggerProjection) {
            let both = Tensor::cat(&[hidden, embeddings.narrow(0, 0, words)?], 1)?;
            vectors = Some(self.vectors(graph, &both, &lengths)?);
        }
        let guesses = winners(&scores)?.into_iter().map(|tag| tag as u8).collect();
        Ok(Tagged { guesses, vectors })
    }

    /// An embedding for each word, and then one for what lies beyond a sentence.
    fn embed(&self, graph: &mut Graph, examples: &[Example]) -> Result<Tensor> {
        let speller = Speller {
            vocabulary: Lexicon(&self.lexicon),
            // The corpus has respelt its words.
            variants: &[],
            features: self.features,
            buckets: self.buckets,
        };
        let unknown = speller.unknown_row();
        let mut picks = Picks::default();
        let mut word = 0;
        for Example { forms, .. } in examples {
            let has_lower_case = forms.iter().any(|form| has_lower_case(form));
            for (index, form) in forms.iter().enumerate() {
                speller.spell(form, Ignore::at(index, has_lower_case), |row| {
                    let is_hashed = row < speller.padding_row();
                    if is_hashed
                        && self.affix_dropout > 0.0
                        && graph.random.f32() < self.affix_dropout
                    {
                        return;
                    }
                    let rank = row.checked_sub(unknown + 1);
                    let is_dropped =
                        rank.is_some_and(|rank| drops_word(graph, self.counts[rank as usize]));
                    picks.push(if is_dropped { unknown } else { row }, word);
                });
                word += 1;
            }
        }
        picks.push(speller.padding_row(), word);
        let table = graph.variable(Layer::TaggerEmbeddings.weight())?;
        let sums = graph.sum_rows(table, picks, Layer::TaggerEmbeddings.bias(), word + 1)?;
        graph.activate(&sums, EMBEDDING, self.dropout)
    }

    /// Each word's projection, and beside it what an LSTM makes of the words from there on.
    fn vectors(&self, graph: &mut Graph, input: &Tensor, lengths: &[usize]) -> Result<Tensor> {
        let mut vectors = graph.dense(Layer::TaggerProjection, input, TANH, 0.0)?;
        if graph.has_layer(Layer::TaggerLstm) {
            let ahead = lstm::run(
                graph,
                Layer::TaggerLstm,
                &vectors,
                lengths,
                Direction::Backward,
            )?;
            vectors = Tensor::cat(&[vectors, ahead], 1)?;
        }
        graph.dropout(&vectors, self.dropout / 2.0)
    }
}

/// For each word of sentences of these lengths, the rows of the embeddings around it.
fn windows(lengths: &[usize]) -> Vec<u32> {
    let padding: usize = lengths.iter().sum();
    let mut rows = Vec::new();
    let mut first_word = 0;
    for &length in lengths {
        for word in 0..length {
            for place in word..word + WINDOW {
                let neighbour = place.checked_sub(REACH).filter(|&index| index < length);
                rows.push(neighbour.map_or(padding, |index| first_word + index) as u32);
            }
        }
        first_word += length;
    }
    rows
}
