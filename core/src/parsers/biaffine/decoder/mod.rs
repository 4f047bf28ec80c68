//! Finds the cheapest tree in a matrix of arc costs. Nothing here knows of a network.
//!
//! Both decoders give the root exactly one dependent, and neither recurses.

mod chu_liu_edmonds;
mod costs;
mod eisner;

pub(super) use self::costs::Costs;
use crate::format::Decoder;
use crate::words::node::Position;

/// How many words of memory either decoder needs.
pub(super) fn memory(nodes: usize) -> usize {
    nodes.saturating_mul(nodes.saturating_mul(2).saturating_add(6))
}

/// Step `number`, from 0, each in at most quadratic time. Returns whether `heads` is complete.
#[inline(never)]
pub(super) fn step(
    decoder: Decoder,
    number: usize,
    costs: Costs,
    memory: &mut [u32],
    heads: &mut [Position],
) -> Option<bool> {
    match decoder {
        Decoder::Eisner => eisner::step(number, costs, memory, heads),
        Decoder::Mst => chu_liu_edmonds::decode(costs, memory, heads).map(|()| true),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn dominates(heads: &[Position], ancestor: usize, node: usize) -> bool {
        let climb = std::iter::successors(Some(node), |&node| Some(heads[node].into()));
        climb.take(heads.len()).any(|node| node == ancestor)
    }

    fn is_allowed(decoder: Decoder, heads: &[Position]) -> bool {
        let is_projective = |word: usize| {
            let head = usize::from(heads[word]);
            (word.min(head) + 1..word.max(head)).all(|between| dominates(heads, head, between))
        };
        let mut words = 1..heads.len();
        heads[1..].iter().filter(|&&head| head == 0).count() == 1
            && words.clone().all(|word| dominates(heads, 0, word))
            && (decoder == Decoder::Mst || words.all(is_projective))
    }

    fn decode(decoder: Decoder, costs: Costs) -> Vec<Position> {
        let mut memory = vec![u32::MAX; memory(costs.nodes)];
        let mut heads = vec![0; costs.nodes];
        let mut number = 0;
        while !step(decoder, number, costs, &mut memory, &mut heads).unwrap() {
            number += 1;
        }
        heads
    }

    /// Every choice of heads, as the digits of a number, of which the trees are kept.
    fn all_trees(decoder: Decoder, nodes: usize) -> Vec<Vec<Position>> {
        let digits = |code: usize| {
            let digit = |place| (code * nodes / nodes.pow(place as u32) % nodes) as Position;
            Vec::from_iter((0..nodes).map(digit))
        };
        (0..nodes.pow(nodes as u32 - 1))
            .map(digits)
            .filter(|heads| is_allowed(decoder, heads))
            .collect()
    }

    #[test]
    fn each_decoder_finds_what_exhaustive_search_does() {
        let mut random = fastrand::Rng::with_seed(1);
        for nodes in 2..=7 {
            for decoder in [Decoder::Eisner, Decoder::Mst] {
                let trees = all_trees(decoder, nodes);
                // The small ranges are full of ties.
                for most in [0, 1, 3, 20, u16::MAX].repeat(30) {
                    let cells: Vec<_> = (0..nodes * nodes).map(|_| random.u16(..=most)).collect();
                    let costs = Costs {
                        cells: &cells,
                        nodes,
                    };
                    let cost = |heads: &Vec<Position>| {
                        (1..nodes)
                            .map(|word| costs.of(heads[word].into(), word).unwrap())
                            .sum::<u32>()
                    };
                    let heads = decode(decoder, costs);
                    assert!(
                        is_allowed(decoder, &heads),
                        "{decoder:?} made {heads:?} of {cells:?}"
                    );
                    assert_eq!(
                        Some(cost(&heads)),
                        trees.iter().map(cost).min(),
                        "{decoder:?} on {cells:?}"
                    );
                }
            }
        }
    }

    #[test]
    fn a_long_sentence_is_a_tree_too() {
        let nodes = 120;
        let mut random = fastrand::Rng::with_seed(2);
        let cells: Vec<_> = (0..nodes * nodes).map(|_| random.u16(..)).collect();
        for decoder in [Decoder::Eisner, Decoder::Mst] {
            assert!(is_allowed(
                decoder,
                &decode(
                    decoder,
                    Costs {
                        cells: &cells,
                        nodes
                    }
                )
            ));
        }
    }
}
