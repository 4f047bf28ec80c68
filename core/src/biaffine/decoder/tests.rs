use super::*;

fn dominates(heads: &[Position], ancestor: usize, node: usize) -> bool {
    std::iter::successors(Some(node), |&own| Some(heads[own].into()))
        .take(heads.len())
        .any(|own| own == ancestor)
}

fn is_allowed(decoder: Decoder, heads: &[Position]) -> bool {
    let is_projective = |word: usize| {
        let head = usize::from(heads[word]);
        (word.min(head) + 1..word.max(head)).all(|between| dominates(heads, head, between))
    };
    heads[1..].iter().filter(|&&head| head == 0).count() == 1
        && (1..heads.len()).all(|word| {
            dominates(heads, 0, word) && (decoder == Decoder::Mst || is_projective(word))
        })
}

fn decode(decoder: Decoder, costs: Costs) -> Vec<Position> {
    let (mut memory, mut heads) = (
        vec![u32::MAX; Decoder::memory(costs.nodes)],
        vec![0; costs.nodes],
    );
    (0..).find(|&number| {
        decoder
            .step(number, costs, &mut memory, &mut heads)
            .unwrap()
    });
    heads
}

#[test]
fn each_decoder_finds_what_exhaustive_search_does() {
    let mut random = fastrand::Rng::with_seed(1);
    for (nodes, decoder) in
        (2..=7usize).flat_map(|nodes| [(nodes, Decoder::Eisner), (nodes, Decoder::Mst)])
    {
        let digits = |code: usize| {
            (0..nodes)
                .map(|place| (code * nodes / nodes.pow(place as u32) % nodes) as Position)
                .collect()
        };
        let trees: Vec<Vec<_>> = (0..nodes.pow(nodes as u32 - 1))
            .map(digits)
            .filter(|heads: &Vec<_>| is_allowed(decoder, heads))
            .collect();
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

#[test]
fn a_long_sentence_is_a_tree_too() {
    let (nodes, mut random) = (120, fastrand::Rng::with_seed(2));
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
