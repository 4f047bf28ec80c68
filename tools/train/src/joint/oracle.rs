//! The moves that build a sentence's gold tree from its characters, and the stack that they leave.

use std::ops::Range;

use arclet_core::internal::joint::{APPEND, Character, LEFT, RIGHT, SHIFT};
use arclet_core::internal::{Action, ROOT_LABEL, System};

use crate::corpus::Example;
use crate::oracle::{Oracle, State};

/// A move, and its label among those of its direction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Move {
    pub number: usize,
    pub label: usize,
}

/// A sentence's characters, with each word's among them.
pub(super) fn spell(example: &Example) -> (Vec<Character>, Vec<Range<usize>>) {
    let mut characters = Vec::new();
    let words = example.forms.iter().map(|form| {
        let start = characters.len();
        characters.extend(Character::of_word(form));
        start..characters.len()
    });
    let words = words.collect();
    (characters, words)
}

/// Arc-standard's moves, with each shift spelt out. The last arc, from the root, is no choice.
pub(super) fn moves(example: &Example, words: &[Range<usize>]) -> Vec<Move> {
    let (oracle, mut state) = (
        Oracle::new(System::ArcStandard, &example.heads),
        State::new(System::ArcStandard, &example.tags),
    );
    let (mut moves, mut shifted) = (Vec::new(), 0);
    loop {
        // The state takes forced shifts by itself.
        let taken = usize::from(state.configuration().buffer(0) - 1).min(words.len());
        for (word, &tag) in words[..taken].iter().zip(&example.tags).skip(shifted) {
            moves.push(Move {
                number: SHIFT + usize::from(tag),
                label: 0,
            });
            moves.extend(word.clone().skip(1).map(|_| Move {
                number: APPEND,
                label: 0,
            }));
        }
        shifted = taken;
        if state.is_final() {
            return moves;
        }
        let action = oracle.action(&state.configuration());
        if let Some((_, dependent)) = state.configuration().arc(action) {
            let label = usize::from(example.labels[usize::from(dependent) - 1] - ROOT_LABEL - 1);
            moves.push(Move {
                number: if action == Action::Left { LEFT } else { RIGHT },
                label,
            });
        }
        state.apply(action, ROOT_LABEL);
    }
}

#[test]
fn the_moves_rebuild_every_projective_tree() {
    let mut random = fastrand::Rng::with_seed(1);
    for count in (1..=12).cycle().take(600) {
        let mut heads = crate::oracle::tests::random_tree(&mut random, count);
        crate::oracle::lift(&mut heads);
        let forms = (0..count)
            .map(|_| "字".repeat(random.usize(1..4)).into())
            .collect();
        let labels = heads
            .iter()
            .map(|&head| {
                if head == 0 {
                    ROOT_LABEL
                } else {
                    random.u16(2..9)
                }
            })
            .collect();
        let example = Example {
            forms,
            tags: (0..count).map(|_| random.u8(..5)).collect(),
            heads,
            labels,
            explored: None,
        };

        let mut built = Example {
            forms: Vec::new(),
            tags: Vec::new(),
            heads: vec![0; count],
            labels: vec![ROOT_LABEL; count],
            explored: None,
        };
        let (mut stack, mut lengths) = (Vec::new(), Vec::new());
        for Move { number, label } in moves(&example, &spell(&example).1) {
            match number {
                APPEND => *lengths.last_mut().unwrap() += 1,
                LEFT | RIGHT => {
                    let dependent: usize =
                        stack.remove(stack.len() - 1 - usize::from(number == LEFT));
                    (built.heads[dependent - 1], built.labels[dependent - 1]) =
                        (*stack.last().unwrap(), label as u16 + 2);
                }
                _ => {
                    lengths.push(1);
                    stack.push(lengths.len());
                    built.tags.push((number - SHIFT) as u8);
                }
            }
        }
        built.forms = lengths
            .iter()
            .map(|&length| "字".repeat(length).into())
            .collect();
        assert_eq!(built, example);
    }
}
