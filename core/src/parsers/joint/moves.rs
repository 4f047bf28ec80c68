//! The joint model's four moves, over a stack of subtrees and a queue of characters.

use bytemuck::{Pod, Zeroable};

use super::characters::Character;
use super::network::{APPEND, LEFT, Parser, RIGHT, SHIFT};
use super::stack::States;
use crate::format::Precision;
use crate::format::memory::Arena;
use crate::network::slices::{row, row_mut};
use crate::network::{Arithmetic, Scratch, TopTwo};
use crate::words::node::{Node, Position, ROOT, ROOT_LABEL, attach};

/// An element of the stack, by its head word.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Element {
    position: Position,
    /// The word's characters.
    start: u16,
    end: u16,
    tag: u16,
}

/// How far the moves have come.
#[derive(Clone, Copy, Default)]
pub(super) struct Cursor {
    /// The front of the queue.
    front: usize,
    depth: usize,
    pub words: usize,
    /// Whether the last move was one that took a character.
    is_spelling: bool,
}

/// A move's number, and by how much it won.
struct Choice {
    number: usize,
    margin: u8,
}

/// The queue and the stack, in the heap.
pub(super) struct Configuration<'h, A: Arithmetic> {
    pub characters: &'h mut [Character],
    stack: &'h mut [Element],
    /// The BiLSTM's output for each character, and then a row of zeros for none.
    pub vectors: &'h mut [A::Value],
    states: States<'h, A>,
}

/// Enough for a [`Configuration`].
pub(super) fn heap_bytes(model: &Parser, precision: Precision, characters: usize) -> usize {
    let values = (model.grams.outputs() + model.units()) * precision.value_bytes();
    let sums = model.units() * precision.sum_bytes();
    let per_character = size_of::<Character>() + size_of::<Element>() + values + sums;
    characters.saturating_add(1).saturating_mul(per_character)
}

impl<'h, A: Arithmetic> Configuration<'h, A> {
    pub fn new(model: &Parser, mut heap: Arena<'h>, length: usize) -> Option<Self> {
        let states = (length + 1) * model.units();
        Some(Self {
            characters: heap.take(length)?,
            stack: heap.take(length)?,
            vectors: heap.take((length + 1) * model.grams.outputs())?,
            states: States {
                outputs: heap.take(states)?,
                cells: heap.take(states)?,
            },
        })
    }

    pub fn start(&mut self, model: &Parser, nodes: &mut [Node]) -> Option<Cursor> {
        *nodes.first_mut()? = Node::UNATTACHED;
        row_mut(self.vectors, self.characters.len(), model.grams.outputs())?
            .fill(Zeroable::zeroed());
        self.states.clear_bottom(model.units())?;
        Some(Cursor::default())
    }

    /// Makes one move, and returns whether the tree is complete. `tag` is that of the next word, if it
    /// is given. Words that `nodes` has no room for are only counted.
    #[inline(never)]
    pub fn advance(
        &mut self,
        model: &Parser,
        cursor: &mut Cursor,
        tag: Option<usize>,
        nodes: &mut [Node],
        scratch: &mut Scratch<A>,
    ) -> Option<bool> {
        let next = self.characters.get(cursor.front).map(|next| next.boundary);
        if next.is_none() && cursor.depth == 1 {
            attach(nodes, ROOT, self.stack.first()?.position, ROOT_LABEL);
            return Some(true);
        }
        let choice = match next {
            Some(Character::JOIN) => Choice {
                number: APPEND,
                margin: 0,
            },
            _ => self.choose(model, cursor, tag, scratch)?,
        };
        if choice.number != APPEND
            && let Some(top_two) = self.stack.get(..cursor.depth)?.last_chunk::<2>()
        {
            // Either element might have been attached here, whether or not it was.
            for element in top_two {
                if let Some(node) = nodes.get_mut(usize::from(element.position)) {
                    node.note_margin(choice.margin);
                }
            }
        }

        cursor.is_spelling = !matches!(choice.number, LEFT | RIGHT);
        match choice.number {
            LEFT | RIGHT => self.add_arc(model, choice.number, cursor, nodes, scratch)?,
            APPEND => self.take_character(model, Character::JOIN, cursor, scratch)?,
            shift => {
                self.start_word(shift - SHIFT, cursor, nodes)?;
                self.take_character(model, Character::SPLIT, cursor, scratch)?;
            }
        }
        Some(false)
    }

    /// The best legal move, and its margin among those that leave a boundary here. The margin is thus
    /// the same whether the boundaries are found or given.
    fn choose(
        &self,
        model: &Parser,
        cursor: &Cursor,
        tag: Option<usize>,
        scratch: &mut Scratch<A>,
    ) -> Option<Choice> {
        let stack = self.stack.get(..cursor.depth)?;
        let none = self.characters.len();
        let first = |down: usize| {
            stack
                .iter()
                .nth_back(down)
                .map_or(none, |element| element.start.into())
        };
        let focus = [first(2), first(1), first(0), cursor.front];
        model.hidden(
            self.vectors,
            focus,
            row(self.states.outputs, cursor.depth, model.units())?,
            scratch,
        )?;
        let scores = model.moves.apply::<A>(scratch.values, scratch.scores)?;

        let next = self.characters.get(cursor.front);
        let mut top = TopTwo::NONE;
        for (number, &score) in scores.iter().enumerate().skip(LEFT) {
            let is_legal = match number.checked_sub(SHIFT) {
                None => cursor.depth >= 2,
                Some(shifted) => next.is_some() && tag.is_none_or(|given| given == shifted),
            };
            if is_legal {
                top.consider(number, score);
            }
        }
        let may_append = match (next, self.characters.get(first(0))) {
            (Some(next), Some(first)) => cursor.is_spelling && next.may_join(first),
            _ => false,
        };
        let appends = may_append && *scores.get(APPEND)? > top.best;
        Some(Choice {
            number: if appends { APPEND } else { top.class },
            margin: A::margin(&top, model.score_unit),
        })
    }

    /// Pushes a word that has no characters yet.
    fn start_word(&mut self, tag: usize, cursor: &mut Cursor, nodes: &mut [Node]) -> Option<()> {
        cursor.words += 1;
        *self.stack.get_mut(cursor.depth)? = Element {
            position: cursor.words as Position,
            start: cursor.front as u16,
            end: 0,
            tag: tag as u16,
        };
        cursor.depth += 1;
        if let Some(node) = nodes.get_mut(cursor.words) {
            *node = Node {
                tag: tag as u8 + 1,
                ..Node::UNATTACHED
            };
        }
        Some(())
    }

    /// Moves the queue's first character into the word on top of the stack.
    fn take_character(
        &mut self,
        model: &Parser,
        boundary: u16,
        cursor: &mut Cursor,
        scratch: &mut Scratch<A>,
    ) -> Option<()> {
        self.characters.get_mut(cursor.front)?.boundary = boundary;
        cursor.front += 1;
        self.stack.get_mut(cursor.depth.checked_sub(1)?)?.end = cursor.front as u16;
        // No decision reads the start of a word that is known to go on.
        if self
            .characters
            .get(cursor.front)
            .is_some_and(|next| next.boundary == Character::JOIN)
        {
            return Some(());
        }
        self.encode_head(model, cursor.depth, scratch)
    }

    /// Sets the state of the element at `depth` from its head word alone.
    fn encode_head(
        &mut self,
        model: &Parser,
        depth: usize,
        scratch: &mut Scratch<A>,
    ) -> Option<()> {
        let Some(stack) = &model.stack else {
            return Some(());
        };
        let Element {
            start, end, tag, ..
        } = *self.stack.get(depth - 1)?;
        model.embed_word(self.characters.get(start.into()..end.into())?, scratch)?;
        stack.push(tag.into(), depth, &mut self.states, scratch)
    }

    /// Joins the top two elements, with the best label by the hidden layer in `scratch.values`.
    fn add_arc(
        &mut self,
        model: &Parser,
        direction: usize,
        cursor: &mut Cursor,
        nodes: &mut [Node],
        scratch: &mut Scratch<A>,
    ) -> Option<()> {
        let is_left = direction == LEFT;
        let labeller = if is_left {
            &model.left_labels
        } else {
            &model.right_labels
        };
        let label = A::top_two(labeller.apply::<A>(scratch.values, scratch.scores)?)?;
        let head_depth = cursor.depth - usize::from(!is_left);
        let dependent_depth = cursor.depth - usize::from(is_left);
        let head = *self.stack.get(head_depth - 1)?;
        let dependent = self.stack.get(dependent_depth - 1)?.position;
        if cursor.words < nodes.len() {
            nodes
                .get_mut(usize::from(dependent))?
                .note_margin(A::margin(&label, model.score_unit));
            attach(
                nodes,
                head.position,
                dependent,
                ROOT_LABEL + 1 + label.class as u16,
            )?;
        }

        cursor.depth -= 1;
        *self.stack.get_mut(cursor.depth - 1)? = head;
        match model.stack.as_ref().and_then(|stack| stack.tree.as_ref()) {
            Some(tree) => {
                let arc = (direction - LEFT) * labeller.rows + label.class;
                tree.join(arc, head_depth, dependent_depth, &mut self.states, scratch)
            }
            None => self.encode_head(model, cursor.depth, scratch),
        }
    }
}
