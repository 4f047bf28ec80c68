//! The layers of a graph-based parser, and the tables that they fill.

use bytemuck::Zeroable;

use super::decoder;
use crate::format::memory::Arena;
use crate::format::{self, Decoder, MAX_LAYERS, Names, Precision, require};
use crate::network::bilstm::BiLstm;
use crate::network::slices::{copy, row, row_mut};
use crate::network::{Arithmetic, Dense, Matrix, Needs, Scratch, TopTwo};
use crate::words::node::{Node, Position, ROOT, ROOT_LABEL, attach};

/// A word's projections, as a head and as a dependent.
#[derive(Clone, Copy)]
struct Roles<'a> {
    head: Dense<'a>,
    dependent: Dense<'a>,
}

impl<'a> Roles<'a> {
    fn new(
        head: &format::Dense<'a>,
        dependent: &format::Dense<'a>,
        precision: Precision,
        inputs: usize,
    ) -> Option<Self> {
        let head = Dense::new(head, precision, inputs)?;
        let dependent = Dense::new(dependent, precision, inputs)?;
        (head.outputs() == dependent.outputs()).then_some(Self { head, dependent })
    }

    fn width(&self) -> usize {
        self.head.outputs()
    }
}

/// A checked [`format::Biaffine`], which explains the fields.
#[derive(Clone)]
pub(crate) struct Parser<'a> {
    pub(super) labels: Names<'a>,
    pub(super) decoder: Decoder,
    arc_unit: u16,
    label_unit: u16,
    arc_multiplier: u16,
    pub(super) layers: heapless::Vec<BiLstm<'a>, MAX_LAYERS>,
    /// The width of each layer's output.
    width: usize,
    arc: Roles<'a>,
    query: Dense<'a>,
    label: Roles<'a>,
    labeller: Matrix<'a>,
}

/// The heap, divided. Matrices have a row for each node.
pub(super) struct Tables<'h, A: Arithmetic> {
    /// The last layer's output for each word, and then the root's, which is all zeros.
    states: &'h mut [A::Value],
    /// The same, of the layer before it.
    earlier_states: &'h mut [A::Value],
    /// Each node as a head.
    keys: &'h mut [A::Value],
    /// What one word looks for in a head.
    query: &'h mut [A::Value],
    pub decoding: &'h mut [u32],
    /// Those of one word's heads.
    scores: &'h mut [A::Sum],
    pub costs: &'h mut [u16],
    pub heads: &'h mut [Position],
}

impl<A: Arithmetic> Tables<'_, A> {
    fn words(&self) -> usize {
        self.heads.len().saturating_sub(1)
    }

    /// The row of the states that is a node's.
    fn state_row(&self, node: usize) -> usize {
        node.checked_sub(1).unwrap_or(self.words())
    }
}

impl<'a> Parser<'a> {
    /// `vector` is the width of the tagger's vectors.
    pub(super) fn new(
        stored: &format::Biaffine<'a>,
        precision: Precision,
        vector: usize,
    ) -> Option<Self> {
        let mut layers = heapless::Vec::new();
        let mut width = vector;
        for layer in &stored.layers.0 {
            let layer = BiLstm::new(layer, precision, width)?;
            require(layers.is_empty() || layer.outputs() == width)?;
            width = layer.outputs();
            layers.push(layer).ok()?;
        }
        require(!layers.is_empty())?;

        let arc = Roles::new(&stored.arc_head, &stored.arc_dependent, precision, width)?;
        let query = Dense::new(&stored.query, precision, arc.width())?;
        let label = Roles::new(
            &stored.label_head,
            &stored.label_dependent,
            precision,
            width,
        )?;
        require(query.outputs() == arc.width() && label.width() < 256)?;
        let labeller = Matrix::new(
            &stored.labeller,
            precision,
            label.width() * (2 + label.width()),
        )?;
        require(labeller.rows + 1 == stored.labels.len())?;
        Some(Self {
            labels: stored.labels,
            decoder: stored.decoder,
            arc_unit: stored.arc_unit,
            label_unit: stored.label_unit,
            arc_multiplier: stored.arc_multiplier,
            layers,
            width,
            arc,
            query,
            label,
            labeller,
        })
    }

    pub(super) fn declare_layers(&self, needs: &mut Needs) {
        for layer in &self.layers {
            layer.declare(needs);
        }
        needs.layer(self.arc.width());
        needs.layer(self.labeller.widest());
    }

    /// Enough for [`Self::tables`].
    pub(super) fn table_bytes(&self, precision: Precision, nodes: usize) -> usize {
        let values = (2 * self.width + 2 * self.arc.width()) * precision.value_bytes();
        let costs = nodes.saturating_mul(size_of::<u16>());
        let per_node = costs.saturating_add(values + precision.sum_bytes() + size_of::<Position>());
        let decoding = decoder::memory(nodes).saturating_mul(size_of::<u32>());
        nodes.saturating_mul(per_node).saturating_add(decoding)
    }

    pub(super) fn tables<'h, A: Arithmetic>(
        &self,
        mut heap: Arena<'h>,
        nodes: usize,
    ) -> Option<Tables<'h, A>> {
        Some(Tables {
            states: heap.take(nodes * self.width)?,
            earlier_states: heap.take(nodes * self.width)?,
            keys: heap.take(nodes * self.arc.width())?,
            query: heap.take(self.arc.width())?,
            decoding: heap.take(decoder::memory(nodes))?,
            scores: heap.take(nodes)?,
            costs: heap.take(nodes * nodes)?,
            heads: heap.take(nodes)?,
        })
    }

    /// One step of layer `number`.
    pub(super) fn encode<A: Arithmetic>(
        &self,
        number: usize,
        step: usize,
        tables: &mut Tables<A>,
        scratch: &mut Scratch<A>,
    ) -> Option<()> {
        let layer = self.layers.get(number)?;
        let words = tables.words();
        // The layers take turns with the two matrices, so that the last writes to `states`.
        let mut output = &mut *tables.states;
        let mut below = &mut *tables.earlier_states;
        if (self.layers.len() - number).is_multiple_of(2) {
            core::mem::swap(&mut output, &mut below);
        }
        if step == 0 {
            row_mut(output, words, self.width)?.fill(Zeroable::zeroed());
        }
        let input = |index, scratch: &mut Scratch<A>| {
            let inputs = if number == 0 {
                &*scratch.vectors
            } else {
                &*below
            };
            copy(row(inputs, index, layer.inputs)?, scratch.values)
        };
        layer.step(step, words, input, output, scratch)
    }

    /// Fills in a node's key.
    pub(super) fn project<A: Arithmetic>(
        &self,
        node: usize,
        tables: &mut Tables<A>,
        scratch: &mut Scratch<A>,
    ) -> Option<()> {
        let state = row(tables.states, tables.state_row(node), self.width)?;
        let key = row_mut(tables.keys, node, self.arc.width())?;
        self.arc.head.apply::<A>(state, scratch.sums, key)
    }

    /// Fills in a word's costs, and returns the margin of its best head.
    pub(super) fn score<A: Arithmetic>(
        &self,
        word: usize,
        tables: &mut Tables<A>,
        scratch: &mut Scratch<A>,
    ) -> Option<u8> {
        let state = row(tables.states, tables.state_row(word), self.width)?;
        self.arc
            .dependent
            .apply::<A>(state, scratch.sums, scratch.values)?;
        self.query
            .apply::<A>(scratch.values, scratch.sums, tables.query)?;

        let mut top = TopTwo::NONE;
        for (head, score) in tables.scores.iter_mut().enumerate() {
            let key = row(tables.keys, head, self.arc.width())?;
            *score = A::dot(tables.query, key, self.arc_multiplier);
            if head != word {
                top.consider(head, *score);
            }
        }
        let costs = row_mut(tables.costs, word, tables.heads.len())?;
        for (cost, &score) in costs.iter_mut().zip(&*tables.scores) {
            *cost = A::gap(top.best, score, self.arc_unit) as u16;
        }
        Some(A::margin(&top, self.arc_unit))
    }

    /// Adds a word's arc, with its best label.
    pub(super) fn label<A: Arithmetic>(
        &self,
        word: usize,
        nodes: &mut [Node],
        tables: &Tables<A>,
        scratch: &mut Scratch<A>,
    ) -> Option<()> {
        let head = *tables.heads.get(word)?;
        // The decoder may have overruled the word's own choice.
        if *row(tables.costs, word, nodes.len())?.get(usize::from(head))? > 0 {
            nodes.get_mut(word)?.note_margin(0);
        }
        let mut label = ROOT_LABEL;
        if head != ROOT {
            let top = self.score_labels(head.into(), word, tables, scratch)?;
            nodes
                .get_mut(word)?
                .note_margin(A::margin(&top, self.label_unit));
            label += 1 + top.class as u16;
        }
        attach(nodes, head, word as Position, label)
    }

    fn score_labels<A: Arithmetic>(
        &self,
        head: usize,
        dependent: usize,
        tables: &Tables<A>,
        scratch: &mut Scratch<A>,
    ) -> Option<TopTwo<A::Sum>> {
        let width = self.label.width();
        let state = |node| row(tables.states, tables.state_row(node), self.width);
        let (below, rest) = scratch.values.split_at_mut_checked(width)?;
        let (above, products) = rest.split_at_mut_checked(width)?;
        self.label
            .dependent
            .apply::<A>(state(dependent)?, scratch.sums, below)?;
        self.label
            .head
            .apply::<A>(state(head)?, scratch.sums, above)?;
        for (index, &factor) in below.iter().enumerate() {
            for (product, &other) in row_mut(products, index, width)?.iter_mut().zip(&*above) {
                *product = A::product(factor, other);
            }
        }
        A::top_two(self.labeller.apply::<A>(scratch.values, scratch.sums)?)
    }
}
