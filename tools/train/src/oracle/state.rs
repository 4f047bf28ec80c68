//! A parse that the trainer drives.

use arclet_core::internal::{Action, Configuration, Cursor, Node, Position, System};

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
        let words = tags.iter().map(|&tag| {
            let mut node = Node::LOOSE;
            node.tag = tag + 1;
            node
        });
        let (nodes, mut order) = (
            [Node::LOOSE].into_iter().chain(words).collect(),
            vec![0; tags.len() + 1],
        );
        let mut state = Self {
            system,
            nodes,
            cursor: Cursor::start(&mut order),
            order,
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
        let (actions, configuration) = (self.system.actions(), self.configuration());
        actions
            .iter()
            .copied()
            .filter(|&action| configuration.is_legal(action, true))
            .collect()
    }

    /// Takes a legal action, and then every move that is forced.
    pub fn apply(&mut self, action: Action, label: u16) {
        let (system, mut next) = (self.system, Some((action, label)));
        let mut configuration = self.configuration();
        while let Some((action, label)) = next {
            configuration
                .apply(action, label)
                .expect("the move is legal");
            let forced = configuration
                .forced(system, true)
                .filter(|_| !configuration.is_final());
            next = forced.map(|action| (action, 1));
        }
        self.cursor = configuration.cursor;
    }

    pub fn after(&self, action: Action, label: u16) -> Self {
        let mut next = self.clone();
        next.apply(action, label);
        next
    }
}
