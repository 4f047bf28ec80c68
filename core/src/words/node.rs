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
// Aligned, it is copied by a few loads and stores, and not by a call.
#[repr(C, align(4))]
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
    pub const UNATTACHED: Self = Self {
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

    /// Notes a decision about this word that was won by `margin`. The narrowest is its confidence.
    #[inline(always)]
    pub(crate) fn note_margin(&mut self, margin: u8) {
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
    let mut previous = NONE;
    let mut next = parent.first_child;
    if next < dependent {
        // It does not come first, so its place is sought from the last.
        previous = parent.last_child;
        next = NONE;
        while previous != NONE && previous > dependent {
            next = previous;
            previous = nodes.get(usize::from(previous))?.previous_sibling;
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn dependents_are_listed_in_order_however_they_were_attached() {
        let mut nodes = [Node::UNATTACHED; 7];
        for dependent in [5, 1, 6, 2, 4] {
            attach(&mut nodes, 3, dependent, 2).unwrap();
        }
        let list = |first, next: fn(&Node) -> Position| {
            let step = |&child: &Position| nodes.get(usize::from(child)).map(next);
            Vec::from_iter(core::iter::successors(Some(first), step))
        };
        assert_eq!(
            list(nodes[3].first_child, |node| node.next_sibling),
            [1, 2, 4, 5, 6, NONE]
        );
        assert_eq!(
            list(nodes[3].last_child, |node| node.previous_sibling),
            [6, 5, 4, 2, 1, NONE]
        );
        assert_eq!((nodes[3].left_valency, nodes[3].right_valency), (2, 3));
    }
}
