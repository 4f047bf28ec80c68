//! A parse that the trainer drives.

use arclet_core::internal::{Action, Configuration, Cursor, Node, Position, ROOT_LABEL, System};

/// A configuration that owns its memory, and always stands at a choice or at the end.
#[derive(Clone)]
pub(crate) struct State {
    system: System,
    nodes: Vec<Node>,
    order: Vec<Position>,
    cursor: Cursor,
}

impl State {
    /// The first choice in a parse of words with these tags, counted from 0.
    pub fn new(system: System, tags: &[u8]) -> Self {
        let mut nodes = vec![Node::UNATTACHED; tags.len() + 1];
        for (node, tag) in nodes[1..].iter_mut().zip(tags) {
            node.tag = tag + 1;
        }
        let mut order = vec![0; nodes.len()];
        let cursor = Cursor::start(&mut order);
        let mut state = Self {
            system,
            nodes,
            order,
            cursor,
        };
        state.apply(Action::Shift, 0);
        state
    }

    pub fn configuration(&mut self) -> Configuration<'_> {
        Configuration {
            nodes: &mut self.nodes,
            order: &mut self.order,
            cursor: self.cursor,
        }
    }

    pub fn is_final(&mut self) -> bool {
        self.configuration().is_final()
    }

    pub fn legal(&mut self) -> Vec<Action> {
        let system = self.system;
        let legal = self.configuration().legal(system, true);
        legal.actions(system).collect()
    }

    /// Takes a legal action, and then every move that is forced.
    pub fn apply(&mut self, action: Action, label: u16) {
        let system = self.system;
        let mut configuration = self.configuration();
        configuration
            .apply(action, label)
            .expect("the move is legal");
        while !configuration.is_final()
            && let Some(forced) = configuration.forced(system, true)
        {
            configuration
                .apply(forced, ROOT_LABEL)
                .expect("a forced move is legal");
        }
        self.cursor = configuration.cursor;
    }

    /// The state that [`Self::apply`] would leave.
    pub fn after(&self, action: Action, label: u16) -> Self {
        let mut next = self.clone();
        next.apply(action, label);
        next
    }

    /// The head of each word so far.
    #[cfg(test)]
    pub fn heads(&self) -> Vec<usize> {
        self.nodes[1..]
            .iter()
            .map(|node| node.head.into())
            .collect()
    }
}
