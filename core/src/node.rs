//! A word's place in a tree that is being built.

use bytemuck::{Pod, Zeroable};

/// A position in a sentence. Words count from 1.
pub type Position = u16;
/// The node above the sentence's root word.
pub const ROOT: Position = 0;
/// The label of the arc from the root, in every model that Arclet trains.
pub const ROOT_LABEL: u16 = 1;
/// No node. It lies beyond every sentence, so looking it up finds nothing.
pub const NONE: Position = Position::MAX;

/// A word, with its dependents so far as a list in sentence order.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Node {
    /// [`NONE`] until the word is attached.
    pub head: Position,
    /// The label of the arc from the head, counted from 1; 0 until the word is attached.
    pub label: u16,
    pub(crate) first_child: Position,
    pub(crate) last_child: Position,
    pub(crate) previous_sibling: Position,
    pub(crate) next_sibling: Position,
    /// The tag, counted from 1. The root's is 0.
    pub tag: u8,
    pub(crate) left_valency: u8,
    pub(crate) right_valency: u8,
    pub(crate) confidence: u8,
}

impl Node {
    /// A node with no tag and no arcs.
    pub const LOOSE: Self = Self {
        head: NONE,
        label: 0,
        first_child: NONE,
        last_child: NONE,
        previous_sibling: NONE,
        next_sibling: NONE,
        tag: 0,
        left_valency: 0,
        right_valency: 0,
        confidence: u8::MAX,
    };

    /// Notes a decision about this word that was won by `margin`.
    #[inline(always)]
    pub(crate) fn doubt(&mut self, margin: u8) {
        self.confidence = self.confidence.min(margin);
    }
}

/// Adds an arc. In a projective tree a new dependent is the first or the last, and this takes
/// constant time.
pub(crate) fn attach(
    nodes: &mut [Node],
    head: Position,
    dependent: Position,
    label: u16,
) -> Option<()> {
    let parent = *nodes.get(usize::from(head))?;
    let (mut previous, mut next) = (NONE, parent.first_child);
    if next < dependent {
        (previous, next) = (parent.last_child, NONE);
        while previous != NONE && previous > dependent {
            (previous, next) = (nodes.get(usize::from(previous))?.previous_sibling, previous);
        }
    }
    let node = nodes.get_mut(usize::from(dependent))?;
    *node = Node {
        head,
        label,
        previous_sibling: previous,
        next_sibling: next,
        ..*node
    };
    if let Some(sibling) = nodes.get_mut(usize::from(previous)) {
        sibling.next_sibling = dependent;
    }
    if let Some(sibling) = nodes.get_mut(usize::from(next)) {
        sibling.previous_sibling = dependent;
    }
    let parent = nodes.get_mut(usize::from(head))?;
    if previous == NONE {
        parent.first_child = dependent;
    }
    if next == NONE {
        parent.last_child = dependent;
    }
    let valency = if dependent < head {
        &mut parent.left_valency
    } else {
        &mut parent.right_valency
    };
    *valency = valency.saturating_add(1);
    Some(())
}
