//! The embeddings, the tagger and the words' vectors, as the core's `tagger` module computes them.

use std::collections::BTreeMap;

use anyhow::Result;
use arclet_core::internal::spelling::{FEATURES, Ignore, Speller, has_lower_case};
use arclet_core::internal::{Lexicon, REACH, WINDOW};
use arclet_float::{Direction, EMBEDDING, Form, Layer, Linear, Model, RELU, TANH, Tagger};
use candle_core::Tensor;

use crate::Settings;
use crate::corpus::{Corpus, Example};
use crate::graph::{Graph, select, winners};
use crate::initial::Initialiser;
use crate::lstm;
use crate::operations::Picks;

const ALPHABETIC: [&str; 7] = [
    "shape", "prefix1", "prefix3", "suffix1", "suffix2", "suffix3", "suffix4",
];
const LOGOGRAPHIC: [&str; 4] = ["shape", "length", "prefix1", "suffix1"];

/// How many times a word of the fine-tuning data counts.
const NEW_DOMAIN: u32 = 5;

/// A bit for each of `all` that is among `chosen`.
pub(crate) fn mask(all: &[&str], chosen: &[&str]) -> u32 {
    (0..)
        .zip(all)
        .filter(|(_, name)| chosen.contains(name))
        .map(|(bit, _)| 1 << bit)
        .sum()
}

pub(crate) fn create(
    corpus: &Corpus,
    vocabulary: &[Form],
    settings: &Settings,
    new: &mut Initialiser,
) -> Tagger {
    let Settings {
        buckets,
        embedding,
        tagger,
        projection,
        lstm,
        ..
    } = *settings;
    let (first, hashes): (_, Vec<_>) = (
        usize::from(buckets) + 2,
        vocabulary.iter().map(|form| form.hash).collect(),
    );
    let mut weight = new.noise(first + vocabulary.len(), embedding, 0.1);
    corpus.lexicon.seed(&mut weight, first, &hashes, new);
    new.weights.set_layer(
        Layer::TaggerEmbeddings,
        Linear {
            weight,
            bias: vec![0.0; embedding],
        },
    );
    new.layer(Layer::TaggerHidden, WINDOW * embedding, tagger);
    new.layer(Layer::TaggerOutput, tagger, corpus.tags.len());
    if projection > 0 {
        new.layer(Layer::TaggerProjection, tagger + embedding, projection);
    }
    if lstm > 0 {
        new.lstm(Layer::TaggerLstm, projection, lstm);
    }
    let features = mask(
        &FEATURES,
        if corpus.is_logographic() {
            &LOGOGRAPHIC
        } else {
            &ALPHABETIC
        },
    );
    Tagger {
        tags: corpus.tags.clone(),
        features: features as u16,
        buckets,
    }
}

/// Makes room for the tags and the words of a corpus that numbers its tags as the tagger does. A new
/// word starts out as the unknown word that it was.
pub(crate) fn extend(
    tagger: &mut Tagger,
    vocabulary: &mut Vec<Form>,
    corpus: &Corpus,
    settings: &Settings,
    new: &mut Initialiser,
) -> Result<()> {
    tagger.tags = corpus.tags.clone();
    new.widen(
        Layer::TaggerOutput,
        new.weights.get(Layer::TaggerHidden.weight())?.columns,
        corpus.tags.len(),
    )?;
    let table = new.weights.get_mut(Layer::TaggerEmbeddings.weight())?;
    take_in(
        corpus.vocabulary(settings.words),
        vocabulary,
        table,
        usize::from(tagger.buckets) + 1,
    );
    Ok(())
}

/// Adds `forms` to a vocabulary whose rows end `table`. Each new row is a copy of the row `unknown`.
pub(crate) fn take_in(
    forms: Vec<Form>,
    vocabulary: &mut Vec<Form>,
    table: &mut arclet_float::Tensor,
    unknown: usize,
) {
    let first = table.height() - vocabulary.len();
    let mut rows: BTreeMap<_, _> = (first..)
        .zip(&*vocabulary)
        .map(|(row, form)| (form.hash, (row, form.count)))
        .collect();
    for Form { hash, count } in forms {
        // If words must be dropped to fit a flash budget, those of the new domain should stay.
        let known = &mut rows.entry(hash).or_insert((unknown, 0)).1;
        *known = known.saturating_add(count.saturating_mul(NEW_DOMAIN));
    }
    *vocabulary = rows
        .iter()
        .map(|(&hash, &(_, count))| Form { hash, count })
        .collect();
    *table = table.select_rows((0..first).chain(rows.values().map(|&(row, _)| row)));
}

/// What the tagger makes of a shard's words, a row for each.
pub(crate) struct Tagged {
    pub guesses: Vec<u8>,
    pub vectors: Option<Tensor>,
}

/// Whether to hide a word that training met `count` times, so that "unknown" comes to mean something.
pub(crate) fn forgets(graph: &mut Graph, count: u32) -> bool {
    graph.random.f32() < 0.02 + 1.0 / (1.0 + count as f32)
}

/// The tagger, ready for forward passes.
pub(crate) struct Network {
    lexicon: Vec<u32>,
    counts: Vec<u32>,
    features: u16,
    buckets: u16,
    dropout: f32,
}

impl Network {
    pub fn new(
        model: &Model,
        &Tagger {
            features, buckets, ..
        }: &Tagger,
        dropout: f32,
    ) -> Self {
        let counts = model.vocabulary.iter().map(|form| form.count).collect();
        Self {
            lexicon: model.lexicon(),
            counts,
            features,
            buckets,
            dropout,
        }
    }

    /// An embedding for each word, and then one for what lies beyond a sentence.
    fn embed(&self, graph: &mut Graph, examples: &[Example]) -> Result<Tensor> {
        let speller = Speller {
            vocabulary: Lexicon(&self.lexicon),
            features: self.features,
            buckets: self.buckets,
        };
        let (mut picks, mut word) = (Picks::default(), 0);
        for Example { forms, .. } in examples {
            let has_lower_case = forms.iter().any(|form| has_lower_case(form));
            for (index, form) in forms.iter().enumerate() {
                speller.spell(form, Ignore::at(index, has_lower_case), |row| {
                    let rank = row.checked_sub(speller.unknown_row() + 1);
                    let is_hidden =
                        rank.is_some_and(|rank| forgets(graph, self.counts[rank as usize]));
                    picks.push(
                        if is_hidden {
                            speller.unknown_row()
                        } else {
                            row
                        },
                        word,
                    );
                });
                word += 1;
            }
        }
        picks.push(speller.padding_row(), word);
        let sums = graph.sum_rows(
            graph.variable(Layer::TaggerEmbeddings.weight())?,
            picks,
            Layer::TaggerEmbeddings.bias(),
            word + 1,
        )?;
        graph.activate(&sums, EMBEDDING, self.dropout)
    }

    /// Adds the loss of the tags.
    pub fn forward(&self, graph: &mut Graph, examples: &[Example]) -> Result<Tagged> {
        let embeddings = self.embed(graph, examples)?;
        let words = embeddings.dim(0)? - 1;
        let lengths: Vec<_> = examples.iter().map(Example::len).collect();
        let (mut windows, mut first) = (Vec::new(), 0);
        for length in &lengths {
            for place in (0..*length).flat_map(|index| index..index + WINDOW) {
                let index = place.checked_sub(REACH).filter(|index| index < length);
                windows.push(index.map_or(words, |index| first + index) as u32);
            }
            first += length;
        }
        let windows = select(&embeddings, &windows)?.reshape((words, ()))?;
        let hidden = graph.dense(Layer::TaggerHidden, &windows, RELU, self.dropout)?;
        let scores = graph.linear(Layer::TaggerOutput, &hidden)?;
        let gold: Vec<_> = examples.iter().flat_map(|example| &example.tags).collect();
        graph.learn(&scores, |word, tag| {
            (usize::from(*gold[word]) == tag).into()
        })?;

        let mut vectors = None;
        if graph.has(Layer::TaggerProjection.weight()) {
            let both = Tensor::cat(&[hidden, embeddings.narrow(0, 0, words)?], 1)?;
            let mut own = graph.dense(Layer::TaggerProjection, &both, TANH, 0.0)?;
            if graph.has(Layer::TaggerLstm.weight()) {
                let ahead = lstm::run(
                    graph,
                    Layer::TaggerLstm,
                    &own,
                    &lengths,
                    Direction::Backward,
                )?;
                own = Tensor::cat(&[own, ahead], 1)?;
            }
            vectors = Some(graph.dropout(&own, self.dropout / 2.0)?);
        }
        Ok(Tagged {
            guesses: winners(&scores)?.into_iter().map(|tag| tag as u8).collect(),
            vectors,
        })
    }
}
