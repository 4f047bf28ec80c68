//! The moves that build a sentence's gold tree from its characters.

use std::ops::Range;

use arclet_core::internal::joint::{APPEND, Character, LEFT, RIGHT, SHIFT};
use arclet_core::internal::{Action, Arc, ROOT_LABEL, System};

use crate::corpus::example::Example;
use crate::oracle::gold::Oracle;
use crate::oracle::state::State;

/// A move of the joint model. A label counts from 0, and leaves the root's out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Move {
    /// Adds a character to the word on top of the stack.
    Append,
    /// Makes the top of the stack the head of the element beneath it.
    Left { label: usize },
    /// The other way round.
    Right { label: usize },
    /// Starts a word.
    Shift { tag: u8 },
}

impl Move {
    /// Its place among the scores of moves.
    pub fn class(self) -> usize {
        match self {
            Self::Append => APPEND,
            Self::Left { .. } => LEFT,
            Self::Right { .. } => RIGHT,
            Self::Shift { tag } => SHIFT + usize::from(tag),
        }
    }

    /// That of the arc which it adds.
    pub fn label(self) -> Option<usize> {
        match self {
            Self::Left { label } | Self::Right { label } => Some(label),
            Self::Append | Self::Shift { .. } => None,
        }
    }
}

/// A sentence as characters.
pub(super) struct Spelling {
    pub characters: Vec<Character>,
    /// Each word's among them.
    pub words: Vec<Range<usize>>,
}

impl Spelling {
    pub fn of(example: &Example) -> Self {
        let mut characters = Vec::new();
        let mut words = Vec::new();
        for form in &example.forms {
            let start = characters.len();
            characters.extend(Character::of_word(form, &[]));
            words.push(start..characters.len());
        }
        Self { characters, words }
    }
}

/// Arc-standard's moves, with each shift spelt out. The last arc, from the root, is no choice.
pub(super) fn moves(example: &Example, words: &[Range<usize>]) -> Vec<Move> {
    let oracle = Oracle::new(System::ArcStandard, &example.heads);
    let mut state = State::new(System::ArcStandard, &example.tags);
    let mut moves = Vec::new();
    let mut spelt = 0;
    loop {
        // The state takes forced shifts by itself.
        let shifted = usize::from(state.configuration().buffer(0) - 1).min(words.len());
        for (word, &tag) in words[..shifted].iter().zip(&example.tags).skip(spelt) {
            moves.push(Move::Shift { tag });
            moves.extend(word.clone().skip(1).map(|_| Move::Append));
        }
        spelt = shifted;
        if state.is_final() {
            return moves;
        }
        let action = oracle.action(&state.configuration());
        if let Some(Arc { dependent, .. }) = state.configuration().arc(action) {
            let label = usize::from(example.labels[usize::from(dependent) - 1] - ROOT_LABEL - 1);
            moves.push(match action {
                Action::Left => Move::Left { label },
                _ => Move::Right { label },
            });
        }
        state.apply(action, ROOT_LABEL);
    }
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;

    use super::*;
    use crate::oracle::projective::{lift, random_tree};

    const CHARACTER: &str = "字";

    fn random_example(random: &mut Rng, words: usize) -> Example {
        let mut example = Example::default();
        let mut heads = random_tree(random, words);
        lift(&mut heads);
        for head in heads {
            let label = if head == 0 {
                ROOT_LABEL
            } else {
                random.u16(2..9)
            };
            example
                .forms
                .push(CHARACTER.repeat(random.usize(1..4)).into());
            example.tags.push(random.u8(..5));
            example.heads.push(head);
            example.labels.push(label);
        }
        example
    }

    fn replay(moves: &[Move]) -> Example {
        let mut built = Example::default();
        let mut stack = Vec::new();
        for &step in moves {
            match step {
                Move::Shift { tag } => {
                    stack.push(built.len());
                    built.forms.push(CHARACTER.into());
                    built.tags.push(tag);
                    built.heads.push(0);
                    built.labels.push(ROOT_LABEL);
                }
                Move::Append => {
                    let form = built.forms.last_mut().unwrap();
                    *form = [form, CHARACTER].concat().into();
                }
                Move::Left { label } | Move::Right { label } => {
                    let depth = if step.class() == LEFT { 2 } else { 1 };
                    let dependent = stack.remove(stack.len() - depth);
                    built.heads[dependent] = stack.last().unwrap() + 1;
                    built.labels[dependent] = ROOT_LABEL + 1 + label as u16;
                }
            }
        }
        built
    }

    #[test]
    fn the_moves_rebuild_every_projective_tree() {
        let mut random = Rng::with_seed(1);
        for words in (1..=12).cycle().take(600) {
            let example = random_example(&mut random, words);
            let moves = moves(&example, &Spelling::of(&example).words);
            assert_eq!(replay(&moves), example);
        }
    }
}
