//! The layers of the joint model.

use bytemuck::Zeroable;

use super::characters::{AVERAGED, Character, GRAMS, UNKNOWN_ROWS, gram_row, row_of};
use crate::bilstm::BiLstm;
use crate::blob::{Reader, require};
use crate::heap::{concatenate, row, row_mut};
use crate::layer::{Dense, Matrix, Picked, Table, copy};
use crate::lexicon::{Lexicon, Names};
use crate::lstm::Lstm;
use crate::precision::{Arithmetic, Precision};
use crate::workspace::{Needs, Scratch};

/// How many characters a decision reads: the first of the head words of s2, s1 and s0, and the queue's.
pub const FOCUS: usize = 4;
/// The move that appends a character. [`LEFT`] and [`RIGHT`] follow, and then a [`SHIFT`] for each tag.
pub const APPEND: usize = 0;
/// The move that makes the second element depend on the top one.
pub const LEFT: usize = 1;
/// The move that makes the top element depend on the second.
pub const RIGHT: usize = 2;
/// The move that starts a word with the first tag.
pub const SHIFT: usize = 3;

#[derive(Clone)]
pub(crate) struct Joint<'a> {
    pub tags: Names<'a>,
    pub labels: Names<'a>,
    /// See [`Arithmetic::gap`].
    pub(super) score_unit: u16,
    vocabulary: Lexicon<'a>,
    /// For characters, n-grams and words alike.
    strings: Table<'a>,
    pub(super) grams: BiLstm<'a>,
    context: [Dense<'a>; 2],
    pub(super) stack: Option<StackLstm<'a>>,
    decision: Dense<'a>,
    pub(super) moves: Matrix<'a>,
    /// For [`LEFT`] and for [`RIGHT`]. They have no row for the root's label.
    pub(super) labellers: [Matrix<'a>; 2],
}

/// Gives each element of the stack an output and a cell, which sum it up with all beneath it.
#[derive(Clone, Copy)]
pub(super) struct StackLstm<'a> {
    tags: Option<Table<'a>>,
    word: Dense<'a>,
    /// Reads a word's vector, and goes on from the element beneath.
    pub cell: Lstm<'a>,
    /// Without it, a subtree is pushed as its head word is.
    pub tree: Option<TreeCell<'a>>,
}

#[derive(Clone, Copy)]
pub(super) struct TreeCell<'a> {
    /// A row for each label of [`LEFT`], then of [`RIGHT`].
    arcs: Table<'a>,
    /// Reads the arc, the dependent and the element beneath, and goes on from the head.
    cell: Lstm<'a>,
    /// The dependent's forget gate, on the same input.
    forget: Matrix<'a>,
}

/// The outputs and the cells of the stack's elements, above a row of zeros.
pub(super) struct States<'s, A: Arithmetic> {
    pub outputs: &'s mut [A::Value],
    pub cells: &'s mut [A::Sum],
}

impl<'a> Joint<'a> {
    #[inline(never)]
    pub fn read(
        reader: &mut Reader<'a>,
        precision: Precision,
        vocabulary: Lexicon<'a>,
    ) -> Option<Self> {
        let (tags, labels, score_unit) =
            (Names::read(reader)?, Names::read(reader)?, reader.value()?);
        let strings = Table::read(reader, precision)?;
        require(strings.count == UNKNOWN_ROWS + vocabulary.0.len())?;
        let grams = BiLstm::read(reader, precision, GRAMS * strings.width)?;
        let first = Dense::read(reader, precision, FOCUS * grams.outputs())?;
        let context = [first, Dense::read(reader, precision, first.matrix.rows)?];
        let counts = [tags.len(), 2 * labels.len().checked_sub(1)?];
        let stack =
            reader.optional(|reader| StackLstm::read(reader, precision, strings.width, counts))?;
        let decision = Dense::read(
            reader,
            precision,
            context[1].matrix.rows + stack.map_or(0, |stack| stack.cell.units),
        )?;
        let mut scorer = |rows| {
            Matrix::read(reader, precision, decision.matrix.rows).filter(|own| own.rows == rows)
        };
        let (moves, labellers) = (
            scorer(SHIFT + tags.len())?,
            [scorer(labels.len() - 1)?, scorer(labels.len() - 1)?],
        );
        require((1..usize::from(u8::MAX)).contains(&tags.len()))?;
        Some(Self {
            tags,
            labels,
            score_unit,
            vocabulary,
            strings,
            grams,
            context,
            stack,
            decision,
            moves,
            labellers,
        })
    }

    pub fn declare(&self, needs: &mut Needs) {
        self.grams.declare(needs);
        let mut declare = |matrix: Matrix| needs.layer(matrix.rows.max(matrix.columns));
        [
            self.context[0].matrix,
            self.context[1].matrix,
            self.decision.matrix,
            self.moves,
            self.labellers[0],
        ]
        .into_iter()
        .for_each(&mut declare);
        if let Some(stack) = self.stack {
            [stack.word.matrix, stack.cell.gates]
                .into_iter()
                .chain(stack.tree.map(|tree| tree.cell.gates))
                .for_each(declare);
        }
    }

    /// The width of an element's output, and of its cell.
    pub(super) fn units(&self) -> usize {
        self.stack.map_or(0, |stack| stack.cell.units)
    }

    /// Writes the embeddings of the n-grams that start `rest` to `scratch.values`.
    pub(super) fn embed_grams<A: Arithmetic>(
        &self,
        rest: &[Character],
        scratch: &mut Scratch<A>,
    ) -> Option<()> {
        (0..GRAMS).try_for_each(|index| {
            let own = gram_row(self.vocabulary, rest, index + 1)?;
            self.strings.apply::<A>(
                &[own],
                scratch.sums,
                row_mut(scratch.values, index, self.strings.width)?,
            )
        })
    }

    /// Leaves the last hidden layer in `scratch.values`. `focus` has the rows of `vectors` to read.
    pub(super) fn consider<A: Arithmetic>(
        &self,
        vectors: &[A::Value],
        focus: [usize; FOCUS],
        top: &[A::Value],
        scratch: &mut Scratch<A>,
    ) -> Option<()> {
        let width = self.grams.outputs();
        for (place, number) in focus.into_iter().enumerate() {
            copy(
                row(vectors, number, width)?,
                row_mut(scratch.values, place, width)?,
            )?;
        }
        self.context
            .iter()
            .try_for_each(|layer| layer.update(scratch))?;
        copy(top, scratch.values.get_mut(self.context[1].matrix.rows..)?)?;
        self.decision.update(scratch)
    }

    /// Sets the element at `depth`, from 1, to a word or the start of one.
    pub(super) fn push_word<A: Arithmetic>(
        &self,
        word: &[Character],
        tag: usize,
        depth: usize,
        states: &mut States<A>,
        scratch: &mut Scratch<A>,
    ) -> Option<()> {
        let Some(stack) = &self.stack else {
            return Some(());
        };
        let mut rows = Picked::new();
        match row_of(self.vocabulary, word) {
            Some(own) => rows.push(own).ok()?,
            None => (word.len().saturating_sub(AVERAGED)..word.len()).try_for_each(|at| {
                rows.push(gram_row(self.vocabulary, word.get(at..)?, 1)?)
                    .ok()
            })?,
        }
        let sums = self.strings.sum::<A>(&rows, scratch.sums)?;
        sums.iter_mut()
            .for_each(|sum| *sum = A::divide(*sum, rows.len() as u8));
        A::activate(&self.strings.activation, sums, scratch.values)?;
        if let Some(tags) = &stack.tags {
            tags.apply::<A>(
                &[tag as u32],
                scratch.sums,
                scratch.values.get_mut(self.strings.width..)?,
            )?;
        }
        stack.word.update(scratch)?;

        let (at, units) = (stack.word.matrix.rows, stack.cell.units);
        copy(
            row(states.outputs, depth - 1, units)?,
            scratch.values.get_mut(at..)?,
        )?;
        let (beneath, own) = states.cells.split_at_mut_checked(depth * units)?;
        copy(row(beneath, depth - 1, units)?, own)?;
        stack
            .cell
            .step::<A>(scratch.values, at, own, scratch.sums)?;
        copy(
            scratch.values.get(at..at + units)?,
            row_mut(states.outputs, depth, units)?,
        )
    }
}

impl<'a> StackLstm<'a> {
    /// `counts` are those of the tags and of the arcs.
    fn read(
        reader: &mut Reader<'a>,
        precision: Precision,
        string: usize,
        counts: [usize; 2],
    ) -> Option<Self> {
        let table = |reader: &mut Reader<'a>, count| {
            Table::read(reader, precision).filter(|own| own.count == count)
        };
        let tags = reader.optional(|reader| table(reader, counts[0]))?;
        let word = Dense::read(
            reader,
            precision,
            string + tags.map_or(0, |tags| tags.width),
        )?;
        let cell = Lstm::read(reader, precision, word.matrix.rows)?;
        let tree = reader.optional(|reader| {
            let (arcs, units) = (table(reader, counts[1])?, cell.units);
            let cell = Lstm::read(reader, precision, arcs.width + 2 * units)?;
            let forget = Matrix::read(reader, precision, arcs.width + 3 * units)?;
            (cell.units == units && forget.rows == units).then_some(TreeCell { arcs, cell, forget })
        })?;
        Some(Self {
            tags,
            word,
            cell,
            tree,
        })
    }
}

impl TreeCell<'_> {
    /// Sets the lower of two adjacent elements, `[head, dependent]` by depth, to their subtree.
    pub fn join<A: Arithmetic>(
        &self,
        arc: usize,
        [head, dependent]: [usize; 2],
        states: &mut States<A>,
        scratch: &mut Scratch<A>,
    ) -> Option<()> {
        let (units, depth) = (self.cell.units, head.min(dependent));
        self.arcs
            .apply::<A>(&[arc as u32], scratch.sums, scratch.values)?;
        let output = |depth| row(states.outputs, depth, units);
        concatenate(
            &[output(dependent)?, output(depth - 1)?, output(head)?],
            scratch.values.get_mut(self.arcs.width..)?,
        )?;
        let gates = self
            .cell
            .gates
            .apply::<A>(scratch.values, scratch.sums)?
            .as_chunks()
            .0;
        let forget = self.forget.apply::<A>(scratch.values, scratch.scores)?;
        for (unit, (&gates, &forget)) in gates.iter().zip(&*forget).enumerate() {
            let cell = |depth| states.cells.get(depth * units + unit).copied();
            let (mut own, inherited) = (
                cell(head)?,
                A::retain(&self.cell, forget, cell(dependent)?)?,
            );
            *states.outputs.get_mut(depth * units + unit)? =
                A::remember(&self.cell, gates, &mut own, inherited)?;
            *states.cells.get_mut(depth * units + unit)? = own;
        }
        Some(())
    }
}

impl<A: Arithmetic> States<'_, A> {
    pub fn clear_bottom(&mut self, units: usize) -> Option<()> {
        self.outputs.get_mut(..units)?.fill(Zeroable::zeroed());
        self.cells
            .get_mut(..units)
            .map(|cells| cells.fill(Zeroable::zeroed()))
    }
}
