//! What a shard's gold moves need computed: its stack elements, and what each decision reads.

use std::ops::Range;

use arclet_core::internal::joint::{APPEND, Character, FOCUS, LEFT, RIGHT, SHIFT};

use super::oracle::{self, Move};
use crate::corpus::Example;

/// The element beneath the bottom of every stack. Its state is all zeros.
pub(super) const BOTTOM: usize = 0;
/// No character.
pub(super) const NONE: u32 = u32::MAX;

/// An element of a stack.
pub(super) struct Element {
    /// Its head word, or the start of one, among [`Plan::strings`].
    pub string: u32,
    pub beneath: usize,
    /// For a subtree: its head's and its dependent's elements, and the arc's row.
    pub joins: Option<(usize, usize, u32)>,
    /// How many whole words and subtrees its sentence has before it. Nothing is built on the start of
    /// a word, so that has none, and waits until the end.
    pub step: Option<usize>,
}

pub(super) struct Decision {
    pub focus: [u32; FOCUS],
    pub top: usize,
    pub gold: Move,
    /// Whether appending, joining and shifting are legal.
    pub legal: [bool; 3],
}

pub(super) struct Plan {
    pub characters: Vec<Character>,
    /// How many characters each sentence has.
    pub lengths: Vec<usize>,
    /// The characters and the tag of each word, and of each start of one.
    pub strings: Vec<(Range<usize>, u32)>,
    pub elements: Vec<Element>,
    pub decisions: Vec<Decision>,
}

impl Plan {
    /// `labels` is how many each direction has.
    pub fn of(examples: &[Example], labels: usize) -> Self {
        let elements = vec![Element {
            string: 0,
            beneath: BOTTOM,
            joins: None,
            step: None,
        }];
        let mut plan = Self {
            characters: Vec::new(),
            lengths: Vec::new(),
            strings: Vec::new(),
            elements,
            decisions: Vec::new(),
        };
        examples
            .iter()
            .for_each(|example| plan.add(example, labels));
        plan
    }

    fn add(&mut self, example: &Example, labels: usize) {
        let ((characters, words), mut front) = (oracle::spell(example), self.characters.len());
        self.lengths.push(characters.len());
        self.characters.extend(characters);
        let (mut stack, mut steps, mut is_spelling) = (Vec::<usize>::new(), 0.., false);
        for gold in oracle::moves(example, &words) {
            let down = |stack: &[usize], places| stack.iter().nth_back(places).copied();
            let word =
                |element: usize| self.strings[self.elements[element].string as usize].clone();
            let first =
                |places| down(&stack, places).map_or(NONE, |element| word(element).0.start as u32);
            let (has_next, top) = (
                front < self.characters.len(),
                down(&stack, 0).unwrap_or(BOTTOM),
            );
            let focus = [
                first(2),
                first(1),
                first(0),
                if has_next { front as u32 } else { NONE },
            ];
            self.decisions.push(Decision {
                focus,
                top,
                gold,
                legal: [is_spelling && has_next, stack.len() >= 2, has_next],
            });

            is_spelling = !matches!(gold.number, LEFT | RIGHT);
            let (string, joins, is_whole) = if is_spelling {
                let (start, tag) = match gold.number {
                    APPEND => stack
                        .pop()
                        .map(word)
                        .map_or((0, 0), |(own, tag)| (own.start, tag)),
                    shift => (front, (shift - SHIFT) as u32),
                };
                front += 1;
                self.strings.push((start..front, tag));
                (
                    self.strings.len() as u32 - 1,
                    None,
                    self.characters
                        .get(front)
                        .is_none_or(|next| next.boundary == Character::SPLIT),
                )
            } else {
                let (pair, side) = (stack.split_off(stack.len() - 2), gold.number - LEFT);
                let (head, dependent) = (pair[1 - side], pair[side]);
                (
                    self.elements[head].string,
                    Some((head, dependent, (side * labels + gold.label) as u32)),
                    true,
                )
            };
            let step = if is_whole { steps.next() } else { None };
            self.elements.push(Element {
                string,
                beneath: down(&stack, 0).unwrap_or(BOTTOM),
                joins,
                step,
            });
            stack.push(self.elements.len() - 1);
        }
    }
}
