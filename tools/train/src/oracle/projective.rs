//! Trees whose arcs do not cross.

use std::collections::BTreeSet;
use std::ops::Range;

/// Makes a tree projective, by moving the shortest non-projective arc up to its grandparent until
/// none is left (Nivre and Nilsson, 2005). An arc is non-projective if it spans a word which does
/// not descend from its head.
pub(crate) fn lift(heads: &mut [usize]) {
    let mut descendants = Descendants::of(heads);
    let spans: Vec<_> = (0..=heads.len())
        .map(|node| descendants.span(node))
        .collect();
    // Each arc as its length and its dependent, so that the shortest comes first.
    let arc = |head: usize, word: usize| (head.abs_diff(word), word);
    let mut non_projective = BTreeSet::new();
    for (word, &head) in (1..).zip(&*heads) {
        if !spans[head].contains(&word) {
            non_projective.insert(arc(head, word));
        }
    }

    while let Some((_, word)) = non_projective.pop_first() {
        let old_head = heads[word - 1];
        let new_head = heads[old_head - 1];
        heads[word - 1] = new_head;
        if !descendants.span(new_head).contains(&word) {
            non_projective.insert(arc(new_head, word));
        }
        // Only the old head loses descendants, so only its arcs can become non-projective.
        descendants.detach(old_head, word);
        let span = descendants.span(old_head);
        for (sibling, &head) in (1..).zip(&*heads) {
            if head == old_head && !span.contains(&sibling) {
                non_projective.insert(arc(head, sibling));
            }
        }
    }
}

/// For each node, whether each node descends from it or is itself.
struct Descendants {
    nodes: usize,
    rows: Vec<bool>,
}

impl Descendants {
    fn of(heads: &[usize]) -> Self {
        let nodes = heads.len() + 1;
        let mut rows = vec![false; nodes * nodes];
        rows[..nodes].fill(true);
        for word in 1..nodes {
            let mut ancestor = word;
            while ancestor != 0 {
                rows[ancestor * nodes + word] = true;
                ancestor = heads[ancestor - 1];
            }
        }
        Self { nodes, rows }
    }

    /// The unbroken run of descendants around a node. Its projective arcs end there.
    fn span(&self, node: usize) -> Range<usize> {
        let (before, after) = self.rows[node * self.nodes..][..self.nodes].split_at(node);
        let left = before
            .iter()
            .rev()
            .take_while(|&&descends| descends)
            .count();
        let right = after.iter().take_while(|&&descends| descends).count();
        node - left..node + right
    }

    /// Takes the subtree of `word` away from `head`.
    fn detach(&mut self, head: usize, word: usize) {
        for node in 0..self.nodes {
            self.rows[head * self.nodes + node] &= !self.rows[word * self.nodes + node];
        }
    }
}

/// The heads of a random tree, whose arcs may cross, for tests.
#[cfg(test)]
pub(crate) fn random_tree(random: &mut fastrand::Rng, words: usize) -> Vec<usize> {
    let mut order = Vec::from_iter(1..=words);
    random.shuffle(&mut order);
    let mut heads = vec![0; words];
    for rank in 1..words {
        heads[order[rank] - 1] = order[random.usize(..rank)];
    }
    heads
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The dependent of the shortest non-projective arc, straight from the definition.
    fn shortest_non_projective(heads: &[usize]) -> Option<usize> {
        let dominates = |ancestor: usize, mut word: usize| {
            while word != ancestor && word != 0 {
                word = heads[word - 1];
            }
            word == ancestor
        };
        let is_non_projective = |&word: &usize| {
            let head = heads[word - 1];
            (word.min(head) + 1..word.max(head)).any(|other| !dominates(head, other))
        };
        (1..=heads.len())
            .filter(is_non_projective)
            .min_by_key(|&word| word.abs_diff(heads[word - 1]))
    }

    #[test]
    fn lifting_follows_the_definition() {
        let mut random = fastrand::Rng::with_seed(3);
        for round in 0..2000 {
            let mut lifted = random_tree(&mut random, 1 + round % 25);
            let mut expected = lifted.clone();
            while let Some(word) = shortest_non_projective(&expected) {
                expected[word - 1] = expected[expected[word - 1] - 1];
            }
            lift(&mut lifted);
            assert_eq!(lifted, expected);
        }
    }
}
