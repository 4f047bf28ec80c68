//! A configuration, laid out so that reading any feature takes the same few loads and no branch.
//!
//! Each node has a *record* of numbers. Some are its attributes, and the others lead to other records.
//! The record of no node is all zeros, and so leads only to itself.

use alloc::vec::Vec;

use crate::parsers::greedy::feature::{BINS, bin};
use crate::words::node::{Node, Position};

/// A place in a record. An attribute is stored plus 1, since 0 stands for no node.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
pub(super) enum Field {
    /// The word's position, which is 0 for the root too.
    Position,
    Tag,
    /// The label times the number of tags, plus the tag. Slots that read both share one row.
    LabelAndTag,
    /// Only the stack's second node has this right.
    Distance,
    /// Likewise the bins of the left valency and of the right.
    Valencies,
    /// The next node down the stack.
    Below,
    /// The next word of the sentence, and so of the buffer.
    Next,
    /// Its leftmost dependent on the left.
    Left,
    /// Its rightmost dependent on the right.
    Right,
    /// The sibling that is next nearer to their head.
    Inner,
}

const FIELDS: usize = Field::Inner as usize + 1;

/// Where a record starts.
pub(super) type Record = u32;
pub(super) const NO_RECORD: Record = 0;

#[inline(always)]
pub(super) const fn record_of(position: usize) -> Record {
    ((position + 1) * FIELDS) as Record
}

/// That of no node, the root's, and then each word's.
#[derive(Clone, Debug, Default)]
pub(super) struct Records(Vec<u32>);

impl Records {
    /// Starts on a sentence that has its tags, and no arcs.
    pub fn start(&mut self, nodes: &[Node]) -> Option<()> {
        self.0.clear();
        self.0.resize((nodes.len() + 1) * FIELDS, 0);
        let records = self.0.as_chunks_mut::<FIELDS>().0.iter_mut().skip(1);
        for (position, (record, node)) in records.zip(nodes).enumerate() {
            let [own, tag, label_and_tag, _, valencies, _, next, ..] = record;
            *own = position as u32;
            *tag = 1 + u32::from(node.tag);
            *label_and_tag = *tag;
            *valencies = 1;
            *next = record_of(position + 1);
        }
        self.set(
            record_of(nodes.len().checked_sub(1)?),
            Field::Next,
            NO_RECORD,
        )
    }

    /// A field is at its record plus its number.
    #[inline(always)]
    pub fn cells(&self) -> &[u32] {
        &self.0
    }

    #[inline(always)]
    pub fn get(&self, record: Record, field: Field) -> Option<u32> {
        self.0
            .get(record.wrapping_add(field as u32) as usize)
            .copied()
    }

    #[inline(always)]
    pub fn set(&mut self, record: Record, field: Field, value: u32) -> Option<()> {
        *self.0.get_mut(record.wrapping_add(field as u32) as usize)? = value;
        Some(())
    }

    #[inline(always)]
    pub fn position(&self, record: Record) -> Option<Position> {
        Some(self.get(record, Field::Position)? as Position)
    }

    /// Notes an arc that `parent`, the head's node, has already. In arc-standard, a new dependent is the
    /// outermost on its side.
    #[inline(always)]
    pub fn attach(
        &mut self,
        [head, dependent]: [Record; 2],
        label_times_tags: u32,
        parent: &Node,
    ) -> Option<()> {
        let side = if dependent < head {
            Field::Left
        } else {
            Field::Right
        };
        let tag = self.get(dependent, Field::Tag)?;
        self.set(dependent, Field::LabelAndTag, label_times_tags + tag)?;
        self.set(dependent, Field::Inner, self.get(head, side)?)?;
        self.set(head, side, dependent)?;
        let [left, right] = [parent.left_valency, parent.right_valency].map(|it| bin(it.into()));
        self.set(head, Field::Valencies, 1 + left * BINS as u32 + right)
    }
}
