//! Dynamic oracles: what each move costs, in any configuration.

use arclet_core::internal::{Action, Configuration, NONE, Position, ROOT, System};

use crate::oracle::gold::Oracle;
use crate::oracle::state::State;

/// A head that a subtree can have, and the fewest wrong arcs beneath it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Subtree {
    head: Position,
    loss: usize,
}

/// The words of the stack, from the top.
fn stack(configuration: &Configuration) -> Vec<Position> {
    (0..)
        .map(|depth| configuration.stack(depth))
        .take_while(|&node| node != ROOT)
        .collect()
}

impl Oracle {
    /// How many gold arcs a legal action puts out of reach, plus a number that is the same for
    /// every action. Swap has no such oracle.
    pub fn cost(&self, state: &mut State, action: Action) -> usize {
        match self.system {
            System::ArcEager => self.eager_cost(&state.configuration(), action),
            _ => self.standard_loss(&state.after(action, 1).configuration()),
        }
    }

    /// Goldberg and Nivre (2012). The root takes its dependent last, so it counts as part of the
    /// buffer.
    fn eager_cost(&self, configuration: &Configuration, action: Action) -> usize {
        let top = configuration.stack(0);
        let next = configuration.buffer(0);
        let stack = stack(configuration);
        let comes_later = |node: Position| node > next || node == ROOT;
        let children_to_come = self.children[usize::from(top)]
            .iter()
            .filter(|&&child| child >= next)
            .count();
        let is_loose = |node: Position| configuration.nodes[usize::from(node)].head == NONE;
        let children_waiting = stack
            .iter()
            .filter(|&&node| is_loose(node) && self.head(node) == next)
            .count();
        let head = self.head(next);
        match action {
            Action::EagerLeft => children_to_come + usize::from(comes_later(self.head(top))),
            Action::EagerRight => {
                children_waiting + usize::from(comes_later(head) || stack[1..].contains(&head))
            }
            Action::Reduce => children_to_come,
            _ => children_waiting + usize::from(stack.contains(&head)),
        }
    }

    /// The fewest wrong heads in any tree that arc-standard can still build, by the table of
    /// Goldberg, Sartorio and Satta (2014).
    fn standard_loss(&self, configuration: &Configuration) -> usize {
        let words = (1..).zip(&configuration.nodes[1..]);
        let wrong_so_far = words
            .filter(|(word, node)| node.head != NONE && node.head != self.head(*word))
            .count();
        let left = stack(configuration);
        if left.is_empty() {
            return wrong_so_far;
        }
        let right = self.words_that_matter(&left, configuration.buffer(0));
        let trees = self.whole_trees(&left, &right);
        let losses = trees
            .iter()
            .map(|tree| tree.loss + self.arc_loss(ROOT, tree.head));
        wrong_so_far + losses.min().unwrap_or(0)
    }

    /// A word of the buffer, which starts at `front`, can be given its head there at no loss. Those
    /// that matter are the rest: their head is not in the buffer, or they have a descendant on the
    /// stack.
    fn words_that_matter(&self, stack: &[Position], front: Position) -> Vec<Position> {
        let mut matters: Vec<_> = self.heads.iter().map(|&head| head < front).collect();
        for &word in stack {
            let mut ancestor = self.head(word);
            while ancestor != ROOT {
                matters[usize::from(ancestor)] = true;
                ancestor = self.head(ancestor);
            }
        }
        (front..self.heads.len() as Position)
            .filter(|&word| matters[usize::from(word)])
            .collect()
    }

    /// The trees that grow from the first word of `left` by taking in, one at a time, the next word
    /// of either list. Cell `j` of row `i` has those with `i` more words of `left` and `j` of
    /// `right`.
    fn whole_trees(&self, left: &[Position], right: &[Position]) -> Vec<Subtree> {
        let mut above: Vec<Vec<Subtree>> = Vec::new();
        for (i, &left_word) in left.iter().enumerate() {
            let mut row: Vec<Vec<Subtree>> = Vec::new();
            for j in 0..=right.len() {
                let mut cell = Vec::new();
                if i == 0 && j == 0 {
                    cell.push(Subtree {
                        head: left_word,
                        loss: 0,
                    });
                }
                if i > 0 {
                    cell.extend(self.joined(&above[j], left_word));
                }
                if j > 0 {
                    cell.extend(self.joined(&row[j - 1], right[j - 1]));
                }
                // Each head keeps its least loss.
                cell.sort_unstable();
                cell.dedup_by_key(|subtree| subtree.head);
                row.push(cell);
            }
            above = row;
        }
        above.pop().unwrap_or_default()
    }

    /// Each subtree with `word` as its head's dependent, and with `word` as its new head.
    fn joined(&self, subtrees: &[Subtree], word: Position) -> impl Iterator<Item = Subtree> {
        subtrees.iter().flat_map(move |&Subtree { head, loss }| {
            [
                Subtree {
                    head,
                    loss: loss + self.arc_loss(head, word),
                },
                Subtree {
                    head: word,
                    loss: loss + self.arc_loss(word, head),
                },
            ]
        })
    }

    fn arc_loss(&self, head: Position, dependent: Position) -> usize {
        usize::from(self.head(dependent) != head)
    }
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;

    use super::*;
    use crate::oracle::projective::random_tree;

    /// A word without a head counts as the root's.
    fn wrong_heads(oracle: &Oracle, state: &State) -> usize {
        let heads = state.heads().into_iter().map(|head| head as Position);
        let heads = heads.map(|head| if head == NONE { ROOT } else { head });
        heads
            .zip(&oracle.heads[1..])
            .filter(|(found, gold)| found != *gold)
            .count()
    }

    /// The fewest wrong heads, by trying every sequence of moves. Arc-eager's costs are those of
    /// the plain system, in which the root takes the words that the last one leaves without a head.
    fn least_loss(oracle: &Oracle, state: &State, action: Action) -> usize {
        let mut next = state.after(action, 1);
        if oracle.system == System::ArcEager && !next.legal().contains(&Action::Shift) {
            let mut plain = state.clone();
            plain.configuration().apply(action, 1).unwrap();
            return wrong_heads(oracle, &plain);
        }
        if oracle.system == System::ArcStandard && next.is_final() {
            return wrong_heads(oracle, &next);
        }
        let actions = next.legal().into_iter();
        actions
            .map(|action| least_loss(oracle, &next, action))
            .min()
            .unwrap()
    }

    #[test]
    fn costs_equal_those_of_exhaustive_search() {
        let mut random = Rng::with_seed(2);
        for round in 0..1500 {
            for system in [System::ArcStandard, System::ArcEager] {
                let tree = random_tree(&mut random, 2 + round % 6);
                let oracle = Oracle::new(system, &tree);
                let mut state = State::new(system, &vec![0; tree.len()]);
                while state.legal().contains(&Action::Shift)
                    || system == System::ArcStandard && !state.is_final()
                {
                    let legal = state.legal();
                    let offset = |&action: &Action| {
                        least_loss(&oracle, &state, action) as isize
                            - oracle.cost(&mut state.clone(), action) as isize
                    };
                    let offsets: Vec<_> = legal.iter().map(offset).collect();
                    assert!(
                        offsets.iter().all(|&offset| offset == offsets[0]),
                        "{system:?} {tree:?} {legal:?} {offsets:?}"
                    );
                    state.apply(legal[random.usize(..legal.len())], 1);
                }
            }
        }
    }
}
