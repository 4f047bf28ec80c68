//! The graph-based parser of Dozat and Manning (2017): a stacked BiLSTM over the tagger's vectors,
//! a biaffine score for every arc, a decoder, and biaffine labels for the chosen arcs.

pub(crate) mod decoder;

use bytemuck::Zeroable;

use self::decoder::{Costs, Decoder};
use crate::bilstm::BiLstm;
use crate::blob::{Reader, require};
use crate::heap::{row, row_mut};
use crate::layer::{Dense, Matrix, Podium, copy};
use crate::lexicon::Names;
use crate::node::{Node, Position, ROOT, ROOT_LABEL, attach};
use crate::precision::{Arithmetic, Precision};
use crate::workspace::{Needs, Scratch, carve};

/// The most layers that the BiLSTM may have.
pub const MAX_LAYERS: usize = 4;

/// A word's projections, as a head and as a dependent.
#[derive(Clone, Copy)]
struct Roles<'a> {
    head: Dense<'a>,
    dependent: Dense<'a>,
}

impl<'a> Roles<'a> {
    fn read(reader: &mut Reader<'a>, precision: Precision, inputs: usize) -> Option<Self> {
        let head = Dense::read(reader, precision, inputs)?;
        let dependent = Dense::read(reader, precision, inputs)?;
        (head.matrix.rows == dependent.matrix.rows).then_some(Self { head, dependent })
    }

    fn width(&self) -> usize {
        self.head.matrix.rows
    }
}

#[derive(Clone)]
pub(crate) struct Biaffine<'a> {
    pub labels: Names<'a>,
    /// The one that suits the treebank.
    pub decoder: Decoder,
    /// For arcs and for labels: see [`Arithmetic::gap`].
    score_units: [u16; 2],
    /// See [`Arithmetic::dot`].
    multiplier: u16,
    layers: heapless::Vec<BiLstm<'a>, MAX_LAYERS>,
    /// The width of each layer's output.
    width: usize,
    arc: Roles<'a>,
    /// The biaffine matrix and the head bias: what a dependent looks for in a head.
    query: Dense<'a>,
    label: Roles<'a>,
    /// Reads the dependent, the head, and their outer product. It has no row for the root's label.
    labeller: Matrix<'a>,
}

/// The next piece of work.
#[derive(Clone, Copy)]
pub(crate) enum Phase {
    /// A layer, and one of its steps.
    Encode(usize, usize),
    /// A node, as a head.
    Project(usize),
    /// A word's possible heads.
    Score(usize),
    /// One of the decoder's steps.
    Decode(usize),
    /// A word's arc.
    Label(usize),
    Done,
}

/// The heap, divided. Matrices have a row for each node, unless they say otherwise.
struct Tables<'h, A: Arithmetic> {
    /// The last layer's output for each word, and that of the layer before it.
    states: [&'h mut [A::Value]; 2],
    keys: &'h mut [A::Value],
    decoding: &'h mut [u32],
    scores: &'h mut [A::Sum],
    costs: &'h mut [u16],
    heads: &'h mut [Position],
}

impl<'a> Biaffine<'a> {
    #[inline(never)]
    pub fn read(reader: &mut Reader<'a>, precision: Precision, vector: usize) -> Option<Self> {
        let (labels, (decoder, score_units, multiplier)) = (Names::read(reader)?, reader.value()?);
        let (mut layers, mut width) = (heapless::Vec::<BiLstm, _>::new(), vector);
        for _ in 0..reader.size()? {
            let layer = BiLstm::read(reader, precision, width)?;
            require(layers.is_empty() || layer.outputs() == width)?;
            width = layer.outputs();
            layers.push(layer).ok()?;
        }
        let arc = Roles::read(reader, precision, width)?;
        let query = Dense::read(reader, precision, arc.width())?;
        let label = Roles::read(reader, precision, width)?;
        require(!layers.is_empty() && query.matrix.rows == arc.width() && label.width() < 256)?;
        let labeller = Matrix::read(reader, precision, label.width() * (2 + label.width()))?;
        require(labeller.rows + 1 == labels.len())?;
        Some(Self {
            labels,
            decoder,
            score_units,
            multiplier,
            layers,
            width,
            arc,
            query,
            label,
            labeller,
        })
    }

    pub fn declare(&self, needs: &mut Needs) {
        self.layers.iter().for_each(|layer| layer.declare(needs));
        needs.layer(
            self.arc
                .width()
                .max(self.labeller.columns)
                .max(self.labeller.rows),
        );
    }

    pub fn heap_bytes(&self, precision: Precision, words: usize) -> usize {
        let nodes = words.saturating_add(1);
        let values = (2 * self.width + 2 * self.arc.width()) * precision.value_bytes();
        let per_node = nodes
            .saturating_mul(size_of::<u16>())
            .saturating_add(values + precision.sum_bytes() + size_of::<Position>());
        nodes
            .saturating_mul(per_node)
            .saturating_add(Decoder::memory(nodes).saturating_mul(size_of::<u32>()))
    }

    fn tables<'h, A: Arithmetic>(
        &self,
        mut heap: &'h mut [u8],
        nodes: usize,
    ) -> Option<Tables<'h, A>> {
        let rest = &mut heap;
        Some(Tables {
            states: [
                carve(rest, nodes * self.width)?,
                carve(rest, nodes * self.width)?,
            ],
            // One row more holds a query.
            keys: carve(rest, (nodes + 1) * self.arc.width())?,
            decoding: carve(rest, Decoder::memory(nodes))?,
            scores: carve(rest, nodes)?,
            costs: carve(rest, nodes * nodes)?,
            heads: carve(rest, nodes)?,
        })
    }

    /// Does one piece of work, and returns the next.
    #[inline(never)]
    pub fn advance<A: Arithmetic>(
        &self,
        phase: Phase,
        decoder: Decoder,
        nodes: &mut [Node],
        heap: &mut [u8],
        scratch: &mut Scratch<A>,
    ) -> Option<Phase> {
        let (mut tables, words) = (self.tables::<A>(heap, nodes.len())?, nodes.len() - 1);
        Some(match phase {
            Phase::Encode(layer, step) => {
                self.encode(layer, (step, words), &mut tables, scratch)?;
                match (step + 1 < 2 * words, layer + 1 < self.layers.len()) {
                    (true, _) => Phase::Encode(layer, step + 1),
                    (false, true) => Phase::Encode(layer + 1, 0),
                    (false, false) => Phase::Project(0),
                }
            }
            Phase::Project(node) => {
                let key = row_mut(tables.keys, node, self.arc.width())?;
                self.arc.head.apply::<A>(
                    self.state(tables.states[0], node, words)?,
                    scratch.sums,
                    key,
                )?;
                if node < words {
                    Phase::Project(node + 1)
                } else {
                    Phase::Score(1)
                }
            }
            Phase::Score(word) => {
                nodes
                    .get_mut(word)?
                    .doubt(self.score(word, &mut tables, scratch)?);
                if word < words {
                    Phase::Score(word + 1)
                } else {
                    Phase::Decode(0)
                }
            }
            Phase::Decode(number) => {
                let costs = Costs {
                    cells: tables.costs,
                    nodes: nodes.len(),
                };
                if decoder.step(number, costs, tables.decoding, tables.heads)? {
                    Phase::Label(1)
                } else {
                    Phase::Decode(number + 1)
                }
            }
            Phase::Label(word) => {
                self.label(word, nodes, &mut tables, scratch)?;
                if word < words {
                    Phase::Label(word + 1)
                } else {
                    Phase::Done
                }
            }
            Phase::Done => Phase::Done,
        })
    }

    /// A node's row of the last layer's output. The root's, which is all zeros, follows the words'.
    fn state<'s, T>(&self, states: &'s [T], node: usize, words: usize) -> Option<&'s [T]> {
        row(states, node.checked_sub(1).unwrap_or(words), self.width)
    }

    fn encode<A: Arithmetic>(
        &self,
        number: usize,
        step: (usize, usize),
        tables: &mut Tables<A>,
        scratch: &mut Scratch<A>,
    ) -> Option<()> {
        // The layers take turns with the two matrices, so that the last writes to the first.
        let (layer, [even, odd]) = (self.layers.get(number)?, &mut tables.states);
        let (output, below) = if (self.layers.len() - number) % 2 == 1 {
            (even, odd)
        } else {
            (odd, even)
        };
        row_mut(output, step.1, self.width)?.fill(Zeroable::zeroed());
        let input = |index, scratch: &mut Scratch<A>| {
            copy(
                row(
                    if number == 0 { scratch.vectors } else { below },
                    index,
                    layer.inputs,
                )?,
                scratch.values,
            )
        };
        layer.step(step, input, output, scratch)
    }

    /// Fills in a word's costs, and returns the margin of its best head.
    fn score<A: Arithmetic>(
        &self,
        word: usize,
        tables: &mut Tables<A>,
        scratch: &mut Scratch<A>,
    ) -> Option<u8> {
        let (nodes, width, unit) = (tables.heads.len(), self.arc.width(), self.score_units[0]);
        let (keys, query) = tables.keys.split_at_mut_checked(nodes * width)?;
        self.arc.dependent.apply::<A>(
            self.state(tables.states[0], word, nodes - 1)?,
            scratch.sums,
            scratch.values,
        )?;
        self.query.apply::<A>(scratch.values, scratch.sums, query)?;
        let mut podium = Podium::default();
        for (head, score) in tables.scores.iter_mut().enumerate() {
            *score = A::dot(query, row(keys, head, width)?, self.multiplier);
            if head != word {
                podium.enter(head, *score);
            }
        }
        for (cost, &score) in row_mut(tables.costs, word, nodes)?
            .iter_mut()
            .zip(&*tables.scores)
        {
            *cost = A::gap(podium.best, score, unit) as u16;
        }
        Some(podium.margin::<A>(unit))
    }

    /// Adds a word's arc, with its best label.
    fn label<A: Arithmetic>(
        &self,
        word: usize,
        nodes: &mut [Node],
        tables: &mut Tables<A>,
        scratch: &mut Scratch<A>,
    ) -> Option<()> {
        let (head, mut label, width) = (*tables.heads.get(word)?, ROOT_LABEL, self.label.width());
        // The decoder may have overruled the word's own choice.
        if *tables.costs.get(word * nodes.len() + usize::from(head))? > 0 {
            nodes.get_mut(word)?.doubt(0);
        }
        if head != ROOT {
            let (pair, products) = scratch.values.split_at_mut_checked(2 * width)?;
            let (below, above) = pair.split_at_mut_checked(width)?;
            let state = |node| self.state(tables.states[0], node, nodes.len() - 1);
            self.label
                .dependent
                .apply::<A>(state(word)?, scratch.sums, below)?;
            self.label
                .head
                .apply::<A>(state(head.into())?, scratch.sums, above)?;
            for (index, &factor) in below.iter().enumerate() {
                row_mut(products, index, width)?
                    .iter_mut()
                    .zip(&*above)
                    .for_each(|(product, &other)| *product = A::product(factor, other));
            }
            let podium = Podium::of(self.labeller.apply::<A>(scratch.values, scratch.sums)?)?;
            nodes
                .get_mut(word)?
                .doubt(podium.margin::<A>(self.score_units[1]));
            label += 1 + podium.winner as u16;
        }
        attach(nodes, head, word as Position, label)
    }
}
