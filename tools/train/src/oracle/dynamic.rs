//! Dynamic oracles: what each move costs, in any configuration.

use arclet_core::internal::{Action, Arc, Configuration, NONE, Position, ROOT, System};

use crate::oracle::gold::Oracle;
use crate::oracle::state::State;

/// A number of wrong arcs.
type Loss = u16;
/// The loss of a head that a subtree cannot have. Adding a sentence's arcs to it cannot overflow.
const IMPOSSIBLE: Loss = Loss::MAX / 2;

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
            _ => self.standard_cost(&state.configuration(), action).into(),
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

    /// The fewest wrong arcs that arc-standard adds from here on, if it starts with `action`.
    fn standard_cost(&self, configuration: &Configuration, action: Action) -> Loss {
        let mut left = stack(configuration);
        let mut front = configuration.buffer(0);
        let mut loss = 0;
        match configuration.arc(action) {
            Some(Arc { head, dependent }) => {
                loss = self.arc_loss(head, dependent);
                left.retain(|&word| word != dependent);
            }
            None => {
                left.insert(0, front);
                front = configuration.buffer(1);
            }
        }
        let right = self.words_that_matter(&left, front);
        loss + self.least_loss(&left, &right)
    }

    /// A word of the buffer, which starts at `front`, can be given its head there at no loss. Those
    /// that matter are the rest: their head is not in the buffer, or they have a descendant on the
    /// stack.
    fn words_that_matter(&self, stack: &[Position], front: Position) -> Vec<Position> {
        let mut is_ancestor = vec![false; self.heads.len()];
        for &word in stack {
            let mut ancestor = self.head(word);
            while ancestor != ROOT && !is_ancestor[usize::from(ancestor)] {
                is_ancestor[usize::from(ancestor)] = true;
                ancestor = self.head(ancestor);
            }
        }
        (front..self.heads.len() as Position)
            .filter(|&word| self.head(word) < front || is_ancestor[usize::from(word)])
            .collect()
    }

    /// The fewest wrong arcs in a tree that grows from the first word of `left` by taking in, one at
    /// a time, the next word of either list: the table of Goldberg, Sartorio and Satta (2014).
    ///
    /// Cell `j` of row `i` is for the subtrees with `i` more words of `left` and `j` of `right`. It
    /// has their least loss for each word that could be their head. One row is kept at a time.
    fn least_loss(&self, left: &[Position], right: &[Position]) -> Loss {
        let words = [left, right].concat();
        if words.is_empty() {
            return 0;
        }
        let heads: Vec<_> = words.iter().map(|&word| self.head(word)).collect();
        // Adds the word at index `new` to a cell's subtrees, as their head's dependent or their head.
        let take_in = |cell: &mut [Loss], new: usize| {
            let mut as_head = IMPOSSIBLE;
            for ((loss, &word), &head) in cell.iter_mut().zip(&words).zip(&heads) {
                as_head = as_head.min(*loss + Loss::from(head != words[new]));
                *loss += Loss::from(heads[new] != word);
            }
            cell[new] = as_head;
        };

        let width = words.len();
        let mut row = vec![IMPOSSIBLE; (right.len() + 1) * width];
        row[0] = 0;
        let mut previous = vec![IMPOSSIBLE; width];
        for i in 0..left.len() {
            for (j, cell) in row.chunks_exact_mut(width).enumerate() {
                if i > 0 {
                    take_in(cell, i);
                }
                if j > 0 {
                    take_in(&mut previous, left.len() + j - 1);
                    for (loss, &other) in cell.iter_mut().zip(&previous) {
                        *loss = other.min(*loss);
                    }
                }
                previous.copy_from_slice(cell);
            }
        }
        let whole_trees = previous.iter().zip(&words);
        let losses = whole_trees.map(|(loss, &head)| loss + self.arc_loss(ROOT, head));
        losses.min().unwrap_or(0)
    }

    fn arc_loss(&self, head: Position, dependent: Position) -> Loss {
        Loss::from(self.head(dependent) != head)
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
