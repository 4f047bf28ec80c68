//! The layers of the joint model.

use super::characters::{AVERAGED, Character, GRAMS, UNKNOWN_ROWS, gram_row, row_of};
use super::stack::StackLstm;
use crate::format::{self, Lexicon, Names, Precision, require};
use crate::network::bilstm::BiLstm;
use crate::network::slices::{copy, row, row_mut};
use crate::network::{Arithmetic, Dense, Matrix, Needs, Picked, Scratch, Table};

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

/// A checked [`format::Joint`], which explains the fields.
#[derive(Clone)]
pub(crate) struct Parser<'a> {
    pub(super) tags: Names<'a>,
    pub(super) labels: Names<'a>,
    pub(super) score_unit: u16,
    vocabulary: Lexicon<'a>,
    strings: Table<'a>,
    pub(super) grams: BiLstm<'a>,
    focus: Dense<'a>,
    context: Dense<'a>,
    pub(super) stack: Option<StackLstm<'a>>,
    decision: Dense<'a>,
    pub(super) moves: Matrix<'a>,
    pub(super) left_labels: Matrix<'a>,
    pub(super) right_labels: Matrix<'a>,
}

impl<'a> Parser<'a> {
    pub(super) fn new(
        stored: &format::Joint<'a>,
        precision: Precision,
        vocabulary: Lexicon<'a>,
    ) -> Option<Self> {
        let &format::Joint {
            tags,
            labels,
            score_unit,
            ..
        } = stored;
        // A node keeps its tag in a byte.
        require((1..usize::from(u8::MAX)).contains(&tags.len()))?;
        let arc_labels = labels.len().checked_sub(1)?;

        let strings = Table::new(&stored.strings, precision)?;
        require(strings.count == UNKNOWN_ROWS + vocabulary.len())?;
        let grams = BiLstm::new(&stored.grams, precision, GRAMS * strings.width)?;
        let focus = Dense::new(&stored.focus, precision, FOCUS * grams.outputs())?;
        let context = Dense::new(&stored.context, precision, focus.outputs())?;
        let stack = match &stored.stack {
            Some(stored) => Some(StackLstm::new(
                stored,
                precision,
                strings.width,
                tags.len(),
                2 * arc_labels,
            )?),
            None => None,
        };
        let units = stack.as_ref().map_or(0, |stack| stack.cell.units);
        let decision = Dense::new(&stored.decision, precision, context.outputs() + units)?;
        let scorer = |stored, rows| {
            Matrix::new(stored, precision, decision.outputs()).filter(|matrix| matrix.rows == rows)
        };
        Some(Self {
            tags,
            labels,
            score_unit,
            vocabulary,
            strings,
            grams,
            focus,
            context,
            stack,
            decision,
            moves: scorer(&stored.moves, SHIFT + tags.len())?,
            left_labels: scorer(&stored.left_labels, arc_labels)?,
            right_labels: scorer(&stored.right_labels, arc_labels)?,
        })
    }

    pub(super) fn declare_layers(&self, needs: &mut Needs) {
        self.grams.declare(needs);
        for layer in [&self.focus, &self.context, &self.decision] {
            needs.layer(layer.matrix.widest());
        }
        needs.layer(self.moves.widest());
        needs.layer(self.left_labels.widest());
        if let Some(stack) = &self.stack {
            stack.declare(needs);
        }
    }

    /// The width of an element's output, and of its cell.
    pub(super) fn units(&self) -> usize {
        self.stack.as_ref().map_or(0, |stack| stack.cell.units)
    }

    /// Writes the embeddings of the n-grams that start `rest` to `scratch.values`.
    pub(super) fn embed_grams<A: Arithmetic>(
        &self,
        rest: &[Character],
        scratch: &mut Scratch<A>,
    ) -> Option<()> {
        for index in 0..GRAMS {
            let gram = gram_row(self.vocabulary, rest, index + 1)?;
            let embedding = row_mut(scratch.values, index, self.strings.width)?;
            self.strings.apply::<A>(&[gram], scratch.sums, embedding)?;
        }
        Some(())
    }

    /// Writes the embedding of a word, or of the start of one, to `scratch.values`.
    pub(super) fn embed_word<A: Arithmetic>(
        &self,
        word: &[Character],
        scratch: &mut Scratch<A>,
    ) -> Option<()> {
        let mut rows = Picked::new();
        if let Some(known) = row_of(self.vocabulary, word) {
            rows.push(known).ok()?;
        } else {
            for at in word.len().saturating_sub(AVERAGED)..word.len() {
                rows.push(gram_row(self.vocabulary, word.get(at..)?, 1)?)
                    .ok()?;
            }
        }
        let sums = self.strings.sum::<A>(&rows, scratch.sums)?;
        for sum in &mut *sums {
            *sum = A::divide(*sum, rows.len() as u8);
        }
        A::activate(&self.strings.activation, sums, scratch.values)
    }

    /// Leaves the last hidden layer in `scratch.values`. `focus` has the rows of `vectors` to read,
    /// and `top` is the output of the stack's top element.
    pub(super) fn hidden<A: Arithmetic>(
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
        self.focus.update(scratch)?;
        self.context.update(scratch)?;
        copy(top, scratch.values.get_mut(self.context.outputs()..)?)?;
        self.decision.update(scratch)
    }
}
