//! Which move leads to a given tree.

use arclet_core::internal::{Action, Configuration, Cursor, NONE, Node, Position};

/// A parse that the trainer drives.
#[derive(Clone)]
pub(crate) struct State {
    nodes: Vec<Node>,
    order: Vec<Position>,
    cursor: Cursor,
}

impl State {
    /// The start of a parse of words with these tags, counted from 0.
    pub fn new(tags: &[u8]) -> Self {
        let words = tags.iter().map(|&tag| {
            let mut node = Node::LOOSE;
            node.tag = tag + 1;
            node
        });
        let mut order = vec![0; tags.len() + 1];
        Self {
            nodes: [Node::LOOSE].into_iter().chain(words).collect(),
            cursor: Cursor::start(&mut order),
            order,
        }
    }

    pub fn configuration(&mut self) -> Configuration<'_> {
        Configuration { nodes: &mut self.nodes, order: &mut self.order, cursor: self.cursor }
    }

    pub fn apply(&mut self, action: Action, label: u16) {
        let mut configuration = self.configuration();
        configuration.apply(action, label).expect("oracles give legal moves");
        self.cursor = configuration.cursor;
    }
}

/// Makes a tree projective, by moving the shortest crossing arc up to its grandparent until none is
/// left (Nivre and Nilsson, 2005).
pub(crate) fn lift(heads: &mut [usize]) {
    loop {
        let dominates = |head: usize, mut word: usize| {
            while word != head && word != 0 {
                word = heads[word - 1];
            }
            word == head
        };
        let crosses = |&word: &usize| {
            let head = heads[word - 1];
            !(word.min(head) + 1..word.max(head)).all(|between| dominates(head, between))
        };
        match (1..=heads.len()).filter(crosses).min_by_key(|&word| word.abs_diff(heads[word - 1])) {
            Some(word) => heads[word - 1] = heads[heads[word - 1] - 1],
            None => return,
        }
    }
}

/// The static oracle of one tree.
pub(crate) struct Oracle {
    /// The head of each node. The root has none.
    heads: Vec<Position>,
    /// The dependents of each node.
    children: Vec<Vec<Position>>,
}

impl Oracle {
    /// The oracle for the nearest tree to `heads` that the system can build.
    pub fn new(heads: &[usize]) -> Self {
        let mut heads = heads.to_vec();
        lift(&mut heads);
        let mut children = vec![Vec::new(); heads.len() + 1];
        (1..).zip(&heads).for_each(|(word, &head)| children[head].push(word));
        Self {
            heads: [NONE].into_iter().chain(heads.iter().map(|&head| head as Position)).collect(),
            children,
        }
    }

    /// The next move, in a configuration that the oracle's own moves led to.
    pub fn action(&self, configuration: &Configuration) -> Action {
        let is_due = |action: &Action| {
            configuration.arc(*action).is_some_and(|(head, dependent)| {
                let is_attached =
                    |child: &Position| configuration.nodes[usize::from(*child)].head != NONE;
                self.heads[usize::from(dependent)] == head
                    && self.children[usize::from(dependent)].iter().all(is_attached)
            })
        };
        [Action::Left, Action::Right].into_iter().find(is_due).unwrap_or(Action::Shift)
    }
}
