//! The loss of a graph-based parser, as the core scores it.

use anyhow::Result;
use arclet_core::Decoder;
use arclet_core::internal::ROOT_LABEL;
use arclet_float::{ARC_SCALE, Biaffine, Layer, QUERY, RELU, TANH};
use candle_core::Tensor;

use crate::corpus::Corpus;
use crate::corpus::example::Example;
use crate::learning::graph::{Graph, select, zeros};
use crate::learning::initialiser::Initialiser;
use crate::learning::loss::Verdict;
use crate::learning::lstm;
use crate::learning::operations::CPU;
use crate::oracle::projective::lift;
use crate::settings::Settings;

/// Eisner's algorithm suits a treebank in which no more than this share of arcs cross others.
const FEW_CROSSINGS: f32 = 0.01;

/// A parser with random weights.
pub(crate) fn create(corpus: &Corpus, settings: &Settings, new: &mut Initialiser) -> Biaffine {
    let Settings {
        layers,
        units,
        hidden,
        label_projection: label,
        ..
    } = *settings;
    let mut width = settings.projection + settings.lstm;
    for number in 0..layers {
        new.bilstm(|way| Layer::BiaffineLstm(number, way), width, units);
        width = 2 * units;
    }
    new.layer(Layer::BiaffineArcHead, width, hidden);
    new.layer(Layer::BiaffineLabelHead, width, label);
    new.layer(Layer::BiaffineArcDependent, width, hidden);
    new.layer(Layer::BiaffineLabelDependent, width, label);
    new.layer(Layer::BiaffineArcQuery, hidden, hidden);
    // It reads the dependent, the head, and each product of a number of one with one of the other.
    new.layer(
        Layer::BiaffineLabels,
        label * (2 + label),
        corpus.labels.len() - 1,
    );
    Biaffine {
        labels: corpus.labels.clone(),
        decoder: decoder_for(corpus),
        layers,
    }
}

fn decoder_for(corpus: &Corpus) -> Decoder {
    let mut crossings = 0;
    for example in &corpus.gold {
        let mut lifted = example.heads.clone();
        lift(&mut lifted);
        let pairs = lifted.iter().zip(&example.heads);
        crossings += pairs.filter(|(lifted, gold)| lifted != gold).count();
    }
    if (crossings as f32) < FEW_CROSSINGS * corpus.gold_words() as f32 {
        Decoder::Eisner
    } else {
        Decoder::Mst
    }
}

/// Makes room for the labels of a corpus that numbers them as the parser does.
pub(crate) fn extend(parser: &mut Biaffine, corpus: &Corpus, new: &mut Initialiser) -> Result<()> {
    parser.labels = corpus.labels.clone();
    let inputs = new.weights.get(Layer::BiaffineLabels.weight())?.height();
    new.widen(Layer::BiaffineLabels, inputs, corpus.labels.len() - 1)
}

/// The parser, ready for forward passes.
pub(crate) struct Network {
    layers: usize,
    dropout: f32,
}

impl Network {
    pub fn new(parser: &Biaffine, dropout: f32) -> Self {
        Self {
            layers: parser.layers,
            dropout,
        }
    }

    /// Adds the loss of the heads and the labels. `vectors` has a row for each word.
    pub fn forward(&self, graph: &mut Graph, examples: &[Example], vectors: &Tensor) -> Result<()> {
        let states = self.encode(graph, examples, vectors)?;
        self.learn_heads(graph, examples, &states)?;
        self.learn_labels(graph, examples, &states)
    }

    /// The BiLSTM's state at each word, and then a row of zeros for the root.
    fn encode(&self, graph: &mut Graph, examples: &[Example], vectors: &Tensor) -> Result<Tensor> {
        let lengths: Vec<_> = examples.iter().map(Example::len).collect();
        let mut states = vectors.clone();
        for number in 0..self.layers {
            let layer = |way| Layer::BiaffineLstm(number, way);
            let outputs = lstm::both_ways(graph, layer, &states, &lengths)?;
            states = graph.dropout(&outputs, self.dropout)?;
        }
        let root = zeros(1, states.dim(1)?)?;
        Ok(Tensor::cat(&[states, root], 0)?)
    }

    fn learn_heads(&self, graph: &mut Graph, examples: &[Example], states: &Tensor) -> Result<()> {
        let dropout = self.dropout / 2.0;
        let keys = graph.dense(Layer::BiaffineArcHead, states, RELU, dropout)?;
        let dependents = graph.dense(Layer::BiaffineArcDependent, states, RELU, dropout)?;
        let queries = graph.dense(Layer::BiaffineArcQuery, &dependents, QUERY, 0.0)?;

        let nodes = 1 + examples.iter().map(Example::len).max().unwrap_or(0);
        let rows = padded_rows(examples, nodes);
        let padded =
            |matrix| anyhow::Ok(select(matrix, &rows)?.reshape((examples.len(), nodes, ()))?);
        let scores = (padded(&queries)?.matmul(&padded(&keys)?.t()?)? * f64::from(ARC_SCALE))?;
        let scores = scores.reshape(((), nodes))?;
        graph.learn(Layer::BiaffineArcQuery, &scores, |row, head| {
            let gold = &examples[row / nodes].heads;
            let word = row % nodes;
            if (1..=gold.len()).contains(&word) && head <= gold.len() && head != word {
                (gold[word - 1] == head).into()
            } else {
                Verdict::Illegal
            }
        })
    }

    /// Of the gold arcs between words.
    fn learn_labels(&self, graph: &mut Graph, examples: &[Example], states: &Tensor) -> Result<()> {
        let mut dependent_rows = Vec::new();
        let mut head_rows = Vec::new();
        let mut classes = Vec::new();
        let mut first_word = 0;
        for example in examples {
            for (index, &head) in example.heads.iter().enumerate() {
                if head > 0 {
                    dependent_rows.push((first_word + index) as u32);
                    head_rows.push((first_word + head - 1) as u32);
                    classes.push(usize::from(example.labels[index] - ROOT_LABEL - 1));
                }
            }
            first_word += example.len();
        }
        if classes.is_empty() {
            return Ok(());
        }
        let mut project =
            |layer, rows| graph.dense(layer, &select(states, rows)?, TANH, self.dropout / 2.0);
        let dependents = project(Layer::BiaffineLabelDependent, &dependent_rows)?;
        let heads = project(Layer::BiaffineLabelHead, &head_rows)?;
        let products = outer(&dependents, &heads)?;
        let input = Tensor::cat(&[dependents, heads, products], 1)?;
        graph.classify(Layer::BiaffineLabels, &input, |row, class| {
            (classes[row] == class).into()
        })?;
        Ok(())
    }
}

/// For each sentence, the rows of its root and its words, padded with the root's to `nodes`.
fn padded_rows(examples: &[Example], nodes: usize) -> Vec<u32> {
    let root = examples.iter().map(Example::len).sum::<usize>() as u32;
    let mut rows = Vec::new();
    let mut first_word = 0;
    for (number, example) in examples.iter().enumerate() {
        let end = first_word + example.len() as u32;
        rows.push(root);
        rows.extend(first_word..end);
        rows.resize((number + 1) * nodes, root);
        first_word = end;
    }
    rows
}

/// Each row's outer product. candle is slow at broadcasts, so products with constant matrices
/// spread the factors out.
fn outer(a: &Tensor, b: &Tensor) -> Result<Tensor> {
    let width = a.dim(1)?;
    let spread = |factor: &Tensor, source: &dyn Fn(usize) -> usize| {
        let ones = arclet_float::Tensor::from_fn(width, width * width, |row, column| {
            f32::from(source(column) == row)
        });
        factor.matmul(&Tensor::from_vec(ones.values, (width, ones.columns), CPU)?)
    };
    Ok((spread(a, &|column| column / width)? * spread(b, &|column| column % width)?)?)
}
