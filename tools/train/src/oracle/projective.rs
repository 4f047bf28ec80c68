//! Trees whose arcs do not cross.

/// Makes a tree projective, by moving the shortest crossing arc up to its grandparent until none is
/// left (Nivre and Nilsson, 2005).
pub(crate) fn lift(heads: &mut [usize]) {
    while let Some(word) = shortest_non_projective(heads) {
        heads[word - 1] = heads[heads[word - 1] - 1];
    }
}

/// The dependent of the shortest arc that spans a word which does not descend from its head.
fn shortest_non_projective(heads: &[usize]) -> Option<usize> {
    let is_non_projective = |&word: &usize| {
        let head = heads[word - 1];
        let mut between = word.min(head) + 1..word.max(head);
        between.any(|other| !dominates(heads, head, other))
    };
    (1..=heads.len())
        .filter(is_non_projective)
        .min_by_key(|&word| word.abs_diff(heads[word - 1]))
}

fn dominates(heads: &[usize], ancestor: usize, mut word: usize) -> bool {
    while word != ancestor && word != 0 {
        word = heads[word - 1];
    }
    word == ancestor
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
