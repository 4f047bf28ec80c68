//! When to swap: the lazy oracle of Nivre, Kuhlmann and Hall (2009), which first builds all that it
//! can.

use arclet_core::internal::{Configuration, Position, ROOT};

pub(super) struct SwapOracle {
    /// Each node's place in an order in which no arcs would cross.
    ranks: Vec<usize>,
    /// The top of the largest subtree around each node that needs no swap.
    components: Vec<Position>,
}

impl SwapOracle {
    /// From the head and the dependents of each node.
    pub fn new(heads: &[Position], children: &[Vec<Position>]) -> Self {
        Self {
            ranks: projective_ranks(children),
            components: components(heads, children),
        }
    }

    pub fn must_swap(&self, configuration: &Configuration) -> bool {
        let top = usize::from(configuration.stack(0));
        let second = usize::from(configuration.stack(1));
        let next = usize::from(configuration.buffer(0));
        self.ranks[top] < self.ranks[second]
            && self.components.get(next) != Some(&self.components[top])
    }
}

/// Numbers the nodes by an in-order walk.
fn projective_ranks(children: &[Vec<Position>]) -> Vec<usize> {
    struct Visit {
        node: Position,
        /// Whether the node's dependents have visits of their own by now.
        is_expanded: bool,
    }
    let subtree = |node| Visit {
        node,
        is_expanded: false,
    };
    let mut ranks = vec![0; children.len()];
    let mut next_rank = 0;
    let mut waiting = vec![subtree(ROOT)];
    while let Some(Visit { node, is_expanded }) = waiting.pop() {
        if is_expanded {
            ranks[usize::from(node)] = next_rank;
            next_rank += 1;
            continue;
        }
        let start = waiting.len();
        waiting.extend(children[usize::from(node)].iter().copied().map(subtree));
        waiting.push(Visit {
            node,
            is_expanded: true,
        });
        waiting[start..].sort_unstable_by_key(|visit| std::cmp::Reverse(visit.node));
    }
    ranks
}

/// Parses as arc-standard would, as far as that goes.
fn components(heads: &[Position], children: &[Vec<Position>]) -> Vec<Position> {
    let count = heads.len() as Position;
    // A node that is not attached is its own parent.
    let mut parents = Vec::from_iter(0..count);
    let mut missing: Vec<_> = children.iter().map(Vec::len).collect();
    let mut stack = Vec::new();
    for word in 1..count {
        stack.push(word);
        while let [.., second, top] = stack[..] {
            let is_due = |&[head, dependent]: &[Position; 2]| {
                heads[usize::from(dependent)] == head && missing[usize::from(dependent)] == 0
            };
            let Some([head, dependent]) = [[top, second], [second, top]].into_iter().find(is_due)
            else {
                break;
            };
            parents[usize::from(dependent)] = head;
            missing[usize::from(head)] -= 1;
            stack.truncate(stack.len() - 2);
            stack.push(head);
        }
    }
    let top_above = |mut node: Position| {
        while parents[usize::from(node)] != node {
            node = parents[usize::from(node)];
        }
        node
    };
    (0..count).map(top_above).collect()
}
