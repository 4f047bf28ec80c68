//! The loss of a graph-based parser, as the core's `biaffine` module scores it.

use anyhow::Result;
use arclet_core::Decoder;
use arclet_core::internal::ROOT_LABEL;
use arclet_float::{ARC_SCALE, Biaffine, Layer, QUERY, RELU, TANH};
use candle_core::Tensor;

use crate::Settings;
use crate::corpus::{Corpus, Example};
use crate::graph::{CPU, Graph, Verdict, select, zeros};
use crate::initial::Initialiser;
use crate::{lstm, oracle};

/// Eisner's algorithm suits a treebank in which no more than this share of arcs cross others.
const FEW_CROSSINGS: f32 = 0.01;

pub(crate) fn create(corpus: &Corpus, settings: &Settings, new: &mut Initialiser) -> Biaffine {
    let Settings {
        layers,
        units,
        hidden,
        label_projection: label,
        ..
    } = *settings;
    for number in 0..layers {
        new.bilstm(
            |way| Layer::BiaffineLstm(number, way),
            if number == 0 {
                settings.projection + settings.lstm
            } else {
                2 * units
            },
            units,
        );
    }
    new.layer(Layer::BiaffineArcHead, 2 * units, hidden);
    new.layer(Layer::BiaffineLabelHead, 2 * units, label);
    new.layer(Layer::BiaffineArcDependent, 2 * units, hidden);
    new.layer(Layer::BiaffineLabelDependent, 2 * units, label);
    new.layer(Layer::BiaffineArcQuery, hidden, hidden);
    new.layer(
        Layer::BiaffineLabels,
        label * (2 + label),
        corpus.labels.len() - 1,
    );

    let crossings = corpus.gold.iter().map(|example| {
        let mut lifted = example.heads.clone();
        oracle::lift(&mut lifted);
        lifted
            .iter()
            .zip(&example.heads)
            .filter(|(lifted, own)| lifted != own)
            .count()
    });
    let is_projective =
        (crossings.sum::<usize>() as f32) < FEW_CROSSINGS * corpus.gold_words() as f32;
    Biaffine {
        labels: corpus.labels.clone(),
        decoder: if is_projective {
            Decoder::Eisner
        } else {
            Decoder::Mst
        },
        layers,
    }
}

/// Makes room for the labels of a corpus that numbers them as the parser does.
pub(crate) fn extend(parser: &mut Biaffine, corpus: &Corpus, new: &mut Initialiser) -> Result<()> {
    parser.labels = corpus.labels.clone();
    new.widen(
        Layer::BiaffineLabels,
        new.weights.get(Layer::BiaffineLabels.weight())?.height(),
        corpus.labels.len() - 1,
    )?;
    Ok(())
}

/// The parser, ready for forward passes.
pub(crate) struct Network {
    pub layers: usize,
    pub dropout: f32,
}

impl Network {
    /// Adds the loss of the heads and the labels. `vectors` has a row for each word.
    pub fn forward(
        &self,
        graph: &mut Graph,
        examples: &[Example],
        mut vectors: Tensor,
    ) -> Result<()> {
        let lengths: Vec<_> = examples.iter().map(Example::len).collect();
        for number in 0..self.layers {
            let outputs = lstm::both_ways(
                graph,
                |way| Layer::BiaffineLstm(number, way),
                &vectors,
                &lengths,
            )?;
            vectors = graph.dropout(&outputs, self.dropout)?;
        }
        // The root's state is a last row of zeros.
        let (words, width) = vectors.dims2()?;
        let states = Tensor::cat(&[vectors, zeros(1, width)?], 0)?;
        self.arcs(graph, examples, &states)?;

        let (mut dependents, mut heads, mut labels, mut first) =
            (Vec::new(), Vec::new(), Vec::new(), 0);
        for example in examples {
            for (index, (&head, &label)) in example
                .heads
                .iter()
                .zip(&example.labels)
                .enumerate()
                .filter(|(_, (head, _))| **head > 0)
            {
                dependents.push((first + index) as u32);
                heads.push((first + head - 1) as u32);
                labels.push(usize::from(label - ROOT_LABEL - 1));
            }
            first += example.len();
        }
        debug_assert_eq!(first, words);
        if labels.is_empty() {
            return Ok(());
        }
        let mut project =
            |name, rows| graph.dense(name, &select(&states, rows)?, TANH, self.dropout / 2.0);
        let (below, above) = (
            project(Layer::BiaffineLabelDependent, &dependents)?,
            project(Layer::BiaffineLabelHead, &heads)?,
        );
        let products = outer(&below, &above)?;
        let scores = graph.linear(
            Layer::BiaffineLabels,
            &Tensor::cat(&[below, above, products], 1)?,
        )?;
        graph.learn(&scores, |row, class| (labels[row] == class).into())
    }

    fn arcs(&self, graph: &mut Graph, examples: &[Example], states: &Tensor) -> Result<()> {
        let keys = graph.dense(Layer::BiaffineArcHead, states, RELU, self.dropout / 2.0)?;
        let dependents = graph.dense(
            Layer::BiaffineArcDependent,
            states,
            RELU,
            self.dropout / 2.0,
        )?;
        let queries = graph.dense(Layer::BiaffineArcQuery, &dependents, QUERY, 0.0)?;

        // Each sentence is padded to the same number of nodes, with the root's row.
        let (nodes, root) = (
            1 + examples.iter().map(Example::len).max().unwrap_or(0),
            states.dim(0)? as u32 - 1,
        );
        let (mut rows, mut first) = (vec![root; examples.len() * nodes], 0..);
        for (rows, example) in rows.chunks_mut(nodes).zip(examples) {
            rows[1..=example.len()]
                .iter_mut()
                .zip(&mut first)
                .for_each(|(row, own)| *row = own);
        }
        let padded =
            |matrix| anyhow::Ok(select(matrix, &rows)?.reshape((examples.len(), nodes, ()))?);
        let scores = (padded(&queries)?.matmul(&padded(&keys)?.t()?)? * f64::from(ARC_SCALE))?;
        graph.learn(&scores.reshape(((), nodes))?, |row, head| {
            let (heads, word) = (&examples[row / nodes].heads, row % nodes);
            match heads.get(word.wrapping_sub(1)) {
                Some(&gold) if head != word && head <= heads.len() => (gold == head).into(),
                _ => Verdict::Illegal,
            }
        })
    }
}

/// Each row's outer product. Products with constant matrices spread the factors out: see `graph`.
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
