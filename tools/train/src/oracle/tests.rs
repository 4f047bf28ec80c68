use fastrand::Rng;

use super::*;

pub(crate) fn random_tree(random: &mut Rng, words: usize) -> Vec<usize> {
    let (mut order, mut heads) = (Vec::from_iter(1..=words), vec![0; words]);
    random.shuffle(&mut order);
    (1..words).for_each(|rank| heads[order[rank] - 1] = order[random.usize(..rank)]);
    heads
}

fn heads(state: &mut State) -> Vec<usize> {
    state.configuration().nodes[1..]
        .iter()
        .map(|node| node.head.into())
        .collect()
}

#[test]
fn each_static_oracle_rebuilds_every_tree_that_its_system_can_reach() {
    let mut random = Rng::with_seed(1);
    for round in 0..3000 {
        for system in [System::ArcStandard, System::ArcEager, System::Swap] {
            let mut tree = random_tree(&mut random, 1 + round % 14);
            if system != System::Swap {
                lift(&mut tree);
            }
            let (oracle, mut state) = (
                Oracle::new(system, &tree),
                State::new(system, &vec![0; tree.len()]),
            );
            while !state.is_final() {
                let action = oracle.action(&state.configuration());
                assert!(
                    state.legal().contains(&action),
                    "{system:?} {tree:?} {action:?}"
                );
                state.apply(action, 1);
            }
            assert_eq!(heads(&mut state), tree, "{system:?}");
        }
    }
}

#[test]
fn the_lazy_oracle_moves_a_phrase_as_one_word() {
    // A hearing is scheduled on the issue today.
    let tree = [2, 3, 0, 3, 2, 7, 5, 4, 3];
    let (oracle, mut state, mut swaps) = (
        Oracle::new(System::Swap, &tree),
        State::new(System::Swap, &[0; 9]),
        0,
    );
    while !state.is_final() {
        let action = oracle.action(&state.configuration());
        swaps += usize::from(action == Action::Swap);
        state.apply(action, 1);
    }
    assert_eq!(swaps, 2, "an eager oracle takes six");
}

/// The fewest wrong heads, by trying every sequence of moves. Arc-eager's costs are those of the
/// plain system, in which the root takes the words that the last one leaves without a head.
fn least_loss(oracle: &Oracle, state: &State, action: Action) -> usize {
    let (mut plain, mut next) = (state.clone(), state.after(action, 1));
    let mut configuration = plain.configuration();
    configuration.apply(action, 1).unwrap();
    let last = match oracle.system {
        System::ArcEager => (!next.legal().contains(&Action::Shift)).then_some(&mut plain),
        _ => next.is_final().then_some(&mut next),
    };
    if let Some(last) = last {
        let found = heads(last)
            .into_iter()
            .map(|head| if head == usize::from(NONE) { 0 } else { head });
        return found
            .zip(&oracle.heads[1..])
            .filter(|(ours, gold)| *ours != usize::from(**gold))
            .count();
    }
    next.legal()
        .into_iter()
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
            let (oracle, mut state) = (
                Oracle::new(system, &tree),
                State::new(system, &vec![0; tree.len()]),
            );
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
                    offsets.iter().all(|own| *own == offsets[0]),
                    "{system:?} {tree:?} {legal:?} {offsets:?}"
                );
                state.apply(legal[random.usize(..legal.len())], 1);
            }
        }
    }
}
