//! Which moves lead to a given tree, or to the best that is still within reach.

mod dynamic;
mod state;
#[cfg(test)]
pub(crate) mod tests;

use arclet_core::internal::{Action, Configuration, NONE, Position, ROOT, System};

pub(crate) use self::state::State;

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
        match (1..=heads.len())
            .filter(crosses)
            .min_by_key(|&word| word.abs_diff(heads[word - 1]))
        {
            Some(word) => heads[word - 1] = heads[heads[word - 1] - 1],
            None => return,
        }
    }
}

/// The oracle of one tree.
pub(crate) struct Oracle {
    system: System,
    /// The head of each node. The root has none.
    heads: Vec<Position>,
    /// The dependents of each node.
    children: Vec<Vec<Position>>,
    /// For swap: each node's place in an order in which no arcs would cross.
    ranks: Vec<usize>,
    /// For swap: the top of the largest subtree around each node that needs no swap.
    components: Vec<Position>,
}

impl Oracle {
    /// The oracle for the nearest tree to `heads` that the system can build.
    pub fn new(system: System, heads: &[usize]) -> Self {
        let mut heads = heads.to_vec();
        if system != System::Swap {
            lift(&mut heads);
        }
        let mut children = vec![Vec::new(); heads.len() + 1];
        (1..)
            .zip(&heads)
            .for_each(|(word, &head)| children[head].push(word));
        let heads = [NONE]
            .into_iter()
            .chain(heads.iter().map(|&head| head as Position))
            .collect();
        let mut oracle = Self {
            system,
            heads,
            children,
            ranks: Vec::new(),
            components: Vec::new(),
        };
        if system == System::Swap {
            (oracle.ranks, oracle.components) = (oracle.projective_ranks(), oracle.components());
        }
        oracle
    }

    pub fn head(&self, node: Position) -> Position {
        self.heads[usize::from(node)]
    }

    /// The static oracle: the next move, in a configuration that its own moves led to.
    pub fn action(&self, configuration: &Configuration) -> Action {
        let (top, next) = (configuration.stack(0), configuration.buffer(0));
        let is_gold = |action| {
            configuration
                .arc(action)
                .is_some_and(|(head, dependent)| self.head(dependent) == head)
        };
        if self.system == System::ArcEager {
            let is_wanted_below = || {
                let is_loose =
                    |child: &Position| configuration.nodes[usize::from(*child)].head == NONE;
                let has_loose_child = self.children[usize::from(next)]
                    .iter()
                    .any(|child| *child < top && is_loose(child));
                (1..top).contains(&self.head(next)) || has_loose_child
            };
            let arc = [Action::EagerLeft, Action::EagerRight]
                .into_iter()
                .find(|&action| is_gold(action));
            return arc.unwrap_or_else(|| {
                if is_wanted_below() {
                    Action::Reduce
                } else {
                    Action::Shift
                }
            });
        }
        let is_due = |&action: &Action| {
            is_gold(action)
                && configuration
                    .arc(action)
                    .is_some_and(|(_, dependent)| self.is_complete(configuration, dependent))
        };
        let arc = [Action::Left, Action::Right].into_iter().find(is_due);
        arc.unwrap_or_else(|| {
            if self.must_swap(configuration) {
                Action::Swap
            } else {
                Action::Shift
            }
        })
    }

    fn is_complete(&self, configuration: &Configuration, node: Position) -> bool {
        self.children[usize::from(node)]
            .iter()
            .all(|&child| configuration.nodes[usize::from(child)].head != NONE)
    }

    /// The lazy oracle of Nivre, Kuhlmann and Hall (2009), which first builds all that it can.
    fn must_swap(&self, configuration: &Configuration) -> bool {
        let [top, second, next] = [
            configuration.stack(0),
            configuration.stack(1),
            configuration.buffer(0),
        ]
        .map(usize::from);
        self.system == System::Swap
            && self.ranks[top] < self.ranks[second]
            && self.components.get(next) != Some(&self.components[top])
    }

    fn projective_ranks(&self) -> Vec<usize> {
        let (mut ranks, mut waiting, mut rank) =
            (vec![0; self.heads.len()], vec![(ROOT, false)], 0);
        while let Some((node, is_opened)) = waiting.pop() {
            if is_opened {
                (ranks[usize::from(node)], rank) = (rank, rank + 1);
                continue;
            }
            let start = waiting.len();
            waiting.extend(
                self.children[usize::from(node)]
                    .iter()
                    .map(|&child| (child, false)),
            );
            waiting.push((node, true));
            waiting[start..].sort_unstable_by(|a, b| b.cmp(a));
        }
        ranks
    }

    /// Parses as arc-standard would, as far as that goes.
    fn components(&self) -> Vec<Position> {
        let count = self.heads.len();
        let (mut parents, mut stack) =
            (Vec::from_iter(0..count as Position), Vec::<Position>::new());
        let mut missing: Vec<_> = self.children.iter().map(Vec::len).collect();
        for word in 1..count as Position {
            stack.push(word);
            while let [.., second, top] = stack[..] {
                let is_due = |&(head, dependent): &(Position, Position)| {
                    self.head(dependent) == head && missing[usize::from(dependent)] == 0
                };
                let Some((head, dependent)) =
                    [(top, second), (second, top)].into_iter().find(is_due)
                else {
                    break;
                };
                parents[usize::from(dependent)] = head;
                missing[usize::from(head)] -= 1;
                stack.splice(stack.len() - 2.., [head]);
            }
        }
        let top = |node| {
            std::iter::successors(Some(node), |&own: &Position| {
                Some(parents[usize::from(own)]).filter(|&parent| parent != own)
            })
            .last()
        };
        (0..count as Position).filter_map(top).collect()
    }
}
