//! The joint model's four moves, over a stack of subtrees and a queue of characters.

use bytemuck::{Pod, Zeroable};

use super::characters::Character;
use super::network::{APPEND, Joint, LEFT, RIGHT, SHIFT, States};
use crate::heap::{row, row_mut};
use crate::layer::Podium;
use crate::node::{Node, Position, ROOT, ROOT_LABEL, attach};
use crate::precision::{Arithmetic, Precision};
use crate::workspace::{Scratch, carve};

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

/// A sentence, in the heap.
pub(super) struct Sentence<'h, A: Arithmetic> {
    pub characters: &'h mut [Character],
    stack: &'h mut [Element],
    /// The BiLSTM's output for each character, and then a row of zeros for none.
    pub vectors: &'h mut [A::Value],
    states: States<'h, A>,
}

impl Joint<'_> {
    pub fn heap_bytes(&self, precision: Precision, characters: usize) -> usize {
        let numbers = (self.grams.outputs() + self.units()) * precision.value_bytes()
            + self.units() * precision.sum_bytes();
        characters
            .saturating_add(1)
            .saturating_mul(size_of::<Character>() + size_of::<Element>() + numbers)
    }
}

impl<'h, A: Arithmetic> Sentence<'h, A> {
    pub fn new(model: &Joint, mut heap: &'h mut [u8], length: usize) -> Option<Self> {
        let (rest, states) = (&mut heap, (length + 1) * model.units());
        Some(Self {
            characters: carve(rest, length)?,
            stack: carve(rest, length)?,
            vectors: carve(rest, (length + 1) * model.grams.outputs())?,
            states: States {
                outputs: carve(rest, states)?,
                cells: carve(rest, states)?,
            },
        })
    }

    pub fn start(&mut self, model: &Joint, nodes: &mut [Node]) -> Option<Cursor> {
        *nodes.first_mut()? = Node::LOOSE;
        row_mut(self.vectors, self.characters.len(), model.grams.outputs())?
            .fill(Zeroable::zeroed());
        self.states
            .clear_bottom(model.units())
            .map(|()| Cursor::default())
    }

    /// Makes one move, and returns whether the tree is complete. `tag` is that of the next word, if it
    /// is given. Words that `nodes` has no room for are only counted.
    #[inline(never)]
    pub fn advance(
        &mut self,
        model: &Joint,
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
        let (chosen, margin) = if next == Some(Character::JOIN) {
            (APPEND, 0)
        } else {
            self.choose(model, cursor, tag, scratch)?
        };
        if chosen != APPEND {
            // Either element might have been attached here, whether or not it was.
            for element in self
                .stack
                .get(..cursor.depth)?
                .last_chunk::<2>()
                .into_iter()
                .flatten()
            {
                nodes
                    .get_mut(usize::from(element.position))
                    .into_iter()
                    .for_each(|node| node.doubt(margin));
            }
        }
        cursor.is_spelling = !matches!(chosen, LEFT | RIGHT);
        if !cursor.is_spelling {
            return self
                .join(model, chosen, cursor, nodes, scratch)
                .map(|()| false);
        }
        if let Some(tag) = chosen.checked_sub(SHIFT) {
            (cursor.words, cursor.depth) = (cursor.words + 1, cursor.depth + 1);
            *self.stack.get_mut(cursor.depth - 1)? = Element {
                position: cursor.words as Position,
                start: cursor.front as u16,
                end: 0,
                tag: tag as u16,
            };
            nodes.get_mut(cursor.words).into_iter().for_each(|node| {
                *node = Node {
                    tag: tag as u8 + 1,
                    ..Node::LOOSE
                }
            });
        }
        self.characters.get_mut(cursor.front)?.boundary = if chosen == APPEND {
            Character::JOIN
        } else {
            Character::SPLIT
        };
        cursor.front += 1;
        self.stack.get_mut(cursor.depth.checked_sub(1)?)?.end = cursor.front as u16;
        // No decision reads the start of a word that is known to go on.
        if self
            .characters
            .get(cursor.front)
            .is_none_or(|next| next.boundary != Character::JOIN)
        {
            self.push_head(model, cursor.depth, scratch)?;
        }
        Some(false)
    }

    /// The best legal move, and its margin among those that leave a boundary here. The margin is thus
    /// the same whether the boundaries are found or given.
    fn choose(
        &self,
        model: &Joint,
        cursor: &Cursor,
        tag: Option<usize>,
        scratch: &mut Scratch<A>,
    ) -> Option<(usize, u8)> {
        let (stack, none) = (self.stack.get(..cursor.depth)?, self.characters.len());
        let first = |down: usize| {
            stack
                .iter()
                .nth_back(down)
                .map_or(none, |element| element.start.into())
        };
        let top = row(self.states.outputs, cursor.depth, model.units())?;
        model.consider(
            self.vectors,
            [first(2), first(1), first(0), cursor.front],
            top,
            scratch,
        )?;
        let (scores, next) = (
            model.moves.apply::<A>(scratch.values, scratch.scores)?,
            self.characters.get(cursor.front),
        );
        let mut podium = Podium::default();
        for (number, &score) in scores.iter().enumerate().skip(LEFT) {
            let is_legal = match number.checked_sub(SHIFT) {
                None => cursor.depth >= 2,
                Some(own) => next.is_some() && tag.is_none_or(|tag| tag == own),
            };
            if is_legal {
                podium.enter(number, score);
            }
        }
        let may_append = cursor.is_spelling
            && next
                .zip(self.characters.get(first(0)))
                .is_some_and(|(next, first)| next.may_join(first));
        let chosen = if may_append && *scores.get(APPEND)? > podium.best {
            APPEND
        } else {
            podium.winner
        };
        Some((chosen, podium.margin::<A>(model.score_unit)))
    }

    fn push_head(&mut self, model: &Joint, depth: usize, scratch: &mut Scratch<A>) -> Option<()> {
        let Element {
            start, end, tag, ..
        } = *self.stack.get(depth - 1)?;
        model.push_word(
            self.characters.get(start.into()..end.into())?,
            tag.into(),
            depth,
            &mut self.states,
            scratch,
        )
    }

    /// Joins the top two elements, with the best label by the hidden layer in `scratch.values`.
    fn join(
        &mut self,
        model: &Joint,
        action: usize,
        cursor: &mut Cursor,
        nodes: &mut [Node],
        scratch: &mut Scratch<A>,
    ) -> Option<()> {
        let (side, top) = (action - LEFT, cursor.depth);
        let labeller = model.labellers.get(side)?;
        let podium = Podium::of(labeller.apply::<A>(scratch.values, scratch.scores)?)?;
        let depths = if action == LEFT {
            [top, top - 1]
        } else {
            [top - 1, top]
        };
        let [head, dependent] = [
            *self.stack.get(depths[0] - 1)?,
            *self.stack.get(depths[1] - 1)?,
        ];
        if cursor.words < nodes.len() {
            nodes
                .get_mut(usize::from(dependent.position))?
                .doubt(podium.margin::<A>(model.score_unit));
            attach(
                nodes,
                head.position,
                dependent.position,
                ROOT_LABEL + 1 + podium.winner as u16,
            )?;
        }
        cursor.depth -= 1;
        *self.stack.get_mut(cursor.depth - 1)? = head;
        match model.stack.as_ref().and_then(|stack| stack.tree.as_ref()) {
            Some(tree) => tree.join(
                side * labeller.rows + podium.winner,
                depths,
                &mut self.states,
                scratch,
            ),
            None => self.push_head(model, cursor.depth, scratch),
        }
    }
}
