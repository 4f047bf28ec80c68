//! Static oracles: the one sequence of moves that builds a gold tree.

use arclet_core::internal::{Action, Arc, Configuration, NONE, Position, System};

use crate::oracle::projective::lift;
use crate::oracle::swap::SwapOracle;

/// The oracle of one tree.
pub(crate) struct Oracle {
    pub(super) system: System,
    /// The head of each node. The root has none.
    pub(super) heads: Vec<Position>,
    /// The dependents of each node.
    pub(super) children: Vec<Vec<Position>>,
    swap: Option<SwapOracle>,
}

impl Oracle {
    /// The oracle for the nearest tree to `heads` that the system can build.
    pub fn new(system: System, heads: &[usize]) -> Self {
        let mut reachable = heads.to_vec();
        if system.is_projective() {
            lift(&mut reachable);
        }
        let mut heads = vec![NONE];
        let mut children = vec![Vec::new(); reachable.len() + 1];
        for (word, head) in (1..).zip(reachable) {
            heads.push(head as Position);
            children[head].push(word);
        }
        let swap = (system == System::Swap).then(|| SwapOracle::new(&heads, &children));
        Self {
            system,
            heads,
            children,
            swap,
        }
    }

    pub fn head(&self, node: Position) -> Position {
        self.heads[usize::from(node)]
    }

    /// The next move, in a configuration that the oracle's own moves led to.
    pub fn action(&self, configuration: &Configuration) -> Action {
        match self.system {
            System::ArcEager => self.eager_action(configuration),
            _ => self.standard_action(configuration),
        }
    }

    fn standard_action(&self, configuration: &Configuration) -> Action {
        for action in [Action::Left, Action::Right] {
            if let Some(dependent) = self.gold_dependent(configuration, action)
                && self
                    .loose_children(configuration, dependent)
                    .next()
                    .is_none()
            {
                return action;
            }
        }
        match &self.swap {
            Some(swap) if swap.must_swap(configuration) => Action::Swap,
            _ => Action::Shift,
        }
    }

    fn eager_action(&self, configuration: &Configuration) -> Action {
        for action in [Action::EagerLeft, Action::EagerRight] {
            if self.gold_dependent(configuration, action).is_some() {
                return action;
            }
        }
        let top = configuration.stack(0);
        let next = configuration.buffer(0);
        let has_head_below = (1..top).contains(&self.head(next));
        let has_child_below = self
            .loose_children(configuration, next)
            .any(|child| child < top);
        if has_head_below || has_child_below {
            Action::Reduce
        } else {
            Action::Shift
        }
    }

    /// The dependent of the arc that an action adds, if that arc is gold.
    fn gold_dependent(&self, configuration: &Configuration, action: Action) -> Option<Position> {
        let Arc { head, dependent } = configuration.arc(action)?;
        (self.head(dependent) == head).then_some(dependent)
    }

    /// A node's gold dependents that have no head yet.
    fn loose_children(
        &self,
        configuration: &Configuration,
        node: Position,
    ) -> impl Iterator<Item = Position> {
        let children = self.children[usize::from(node)].iter().copied();
        children.filter(|&child| configuration.nodes[usize::from(child)].head == NONE)
    }
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;

    use super::*;
    use crate::oracle::projective::random_tree;
    use crate::oracle::state::State;

    #[test]
    fn each_static_oracle_rebuilds_every_tree_that_its_system_can_reach() {
        let mut random = Rng::with_seed(1);
        for round in 0..3000 {
            for system in [System::ArcStandard, System::ArcEager, System::Swap] {
                let mut tree = random_tree(&mut random, 1 + round % 14);
                if system != System::Swap {
                    lift(&mut tree);
                }
                let oracle = Oracle::new(system, &tree);
                let mut state = State::new(system, &vec![0; tree.len()]);
                while !state.is_final() {
                    let action = oracle.action(&state.configuration());
                    assert!(
                        state.legal().contains(&action),
                        "{system:?} {tree:?} {action:?}"
                    );
                    state.apply(action, 1);
                }
                assert_eq!(state.heads(), tree, "{system:?}");
            }
        }
    }

    #[test]
    fn the_lazy_oracle_moves_a_phrase_as_one_word() {
        // A hearing is scheduled on the issue today.
        let tree = [2, 3, 0, 3, 2, 7, 5, 4, 3];
        let oracle = Oracle::new(System::Swap, &tree);
        let mut state = State::new(System::Swap, &[0; 9]);
        let mut swaps = 0;
        while !state.is_final() {
            let action = oracle.action(&state.configuration());
            swaps += usize::from(action == Action::Swap);
            state.apply(action, 1);
        }
        assert_eq!(swaps, 2, "an eager oracle takes six");
    }
}
