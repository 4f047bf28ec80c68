//! Dynamic oracles: what each move costs, in any configuration.

use arclet_core::internal::{Action, Configuration, NONE, Position, ROOT, System};

use super::{Oracle, State};

fn stack(configuration: &Configuration) -> Vec<Position> {
    (0..)
        .map(|depth| configuration.stack(depth))
        .take_while(|&node| node != ROOT)
        .collect()
}

impl Oracle {
    /// How many gold arcs a legal action puts out of reach, plus a number that is the same for every
    /// action. Swap has no such oracle.
    pub fn cost(&self, state: &mut State, action: Action) -> usize {
        match self.system {
            System::ArcEager => self.eager_cost(&state.configuration(), action),
            _ => self.standard_loss(&state.after(action, 1).configuration()),
        }
    }

    /// Goldberg and Nivre (2012). The root takes its dependent last, so it counts as part of the buffer.
    fn eager_cost(&self, configuration: &Configuration, action: Action) -> usize {
        let (top, next, stack) = (
            configuration.stack(0),
            configuration.buffer(0),
            stack(configuration),
        );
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
        let made = words
            .filter(|(word, node)| node.head != NONE && node.head != self.head(*word))
            .count();
        let left = stack(configuration);
        let Some(&top) = left.first() else {
            return made;
        };

        // A word of the buffer can be given its head there at no loss, unless that head is not in the
        // buffer or the word has a descendant on the stack.
        let front = configuration.buffer(0);
        let mut matters: Vec<_> = self.heads.iter().map(|&head| head < front).collect();
        for &word in &left {
            let ancestors = std::iter::successors(Some(self.head(word)), |&node| {
                (node != ROOT).then(|| self.head(node))
            });
            ancestors.for_each(|node| matters[usize::from(node)] = true);
        }
        let right: Vec<_> = (front..self.heads.len() as Position)
            .filter(|&word| matters[usize::from(word)])
            .collect();

        // A cell lists the heads that one subtree of `i` more words of `left` and `j` of `right` can
        // have, each with its least loss.
        let wrong = |head, dependent| usize::from(self.head(dependent) != head);
        let mut above: Vec<Vec<(Position, usize)>> = Vec::new();
        for (i, &next) in left.iter().enumerate() {
            let mut row: Vec<Vec<(Position, usize)>> = Vec::new();
            for j in 0..=right.len() {
                let mut cell = if i + j == 0 {
                    vec![(top, 0)]
                } else {
                    Vec::new()
                };
                let smaller = [
                    above.get(j).map(|own| (own, next)),
                    row.last().map(|own| (own, right[j - 1])),
                ];
                for (subtrees, word) in smaller.into_iter().flatten() {
                    for &(head, loss) in subtrees {
                        cell.extend([
                            (head, loss + wrong(head, word)),
                            (word, loss + wrong(word, head)),
                        ]);
                    }
                }
                cell.sort_unstable();
                cell.dedup_by_key(|(head, _)| *head);
                row.push(cell);
            }
            above = row;
        }
        made + above[right.len()]
            .iter()
            .map(|&(head, loss)| loss + wrong(ROOT, head))
            .min()
            .unwrap_or(0)
    }
}
