//! What a shard's gold moves need computed: its stack elements, and what each decision reads.

use std::ops::Range;

use arclet_core::internal::joint::{APPEND, Character, FOCUS, LEFT, RIGHT};

use crate::corpus::example::Example;
use crate::learning::loss::Verdict;
use crate::parsers::joint::oracle::{self, Move, Spelling};

/// The element beneath the bottom of every stack. Its state is all zeros.
pub(super) const BOTTOM: usize = 0;

/// A word, or the start of one.
pub(super) struct Word {
    /// Among [`Plan::characters`].
    pub characters: Range<usize>,
    pub tag: u32,
}

/// An element of a stack.
pub(super) struct Element {
    /// Its head word, among [`Plan::words`].
    pub word: u32,
    pub beneath: usize,
    /// For a subtree.
    pub join: Option<Join>,
    /// How many whole words and subtrees its sentence has before it. Nothing is built on the start
    /// of a word, so that has none, and waits until the end.
    pub step: Option<usize>,
}

/// The two elements that a subtree is made of.
#[derive(Clone, Copy)]
pub(super) struct Join {
    pub head: usize,
    pub dependent: usize,
    /// The row of the arc's embedding.
    pub arc: u32,
}

pub(super) struct Decision {
    /// The first characters of the top three elements, and the front of the queue.
    pub focus: [Option<usize>; FOCUS],
    /// The element on top of the stack.
    pub top: usize,
    pub gold: Move,
    may_append: bool,
    may_join: bool,
    may_shift: bool,
}

impl Decision {
    /// That of a class of move.
    pub fn verdict(&self, class: usize) -> Verdict {
        let is_legal = match class {
            APPEND => self.may_append,
            LEFT | RIGHT => self.may_join,
            _ => self.may_shift,
        };
        if is_legal {
            (self.gold.class() == class).into()
        } else {
            Verdict::Illegal
        }
    }
}

pub(super) struct Plan {
    pub characters: Vec<Character>,
    /// How many characters each sentence has.
    pub lengths: Vec<usize>,
    pub words: Vec<Word>,
    pub elements: Vec<Element>,
    pub decisions: Vec<Decision>,
}

impl Plan {
    /// `labels` is how many each direction has.
    pub fn of(examples: &[Example], labels: usize) -> Self {
        let bottom = Element {
            word: 0,
            beneath: BOTTOM,
            join: None,
            step: None,
        };
        let mut plan = Self {
            characters: Vec::new(),
            lengths: Vec::new(),
            words: Vec::new(),
            elements: vec![bottom],
            decisions: Vec::new(),
        };
        for example in examples {
            let Spelling { characters, words } = Spelling::of(example);
            let front = plan.characters.len();
            plan.lengths.push(characters.len());
            plan.characters.extend(characters);
            let mut replay = Replay {
                plan: &mut plan,
                labels,
                front,
                stack: Vec::new(),
                steps: 0,
                is_spelling: false,
            };
            for gold in oracle::moves(example, &words) {
                replay.decide(gold);
                replay.apply(gold);
            }
        }
        plan
    }
}

/// Goes through the moves of a plan's last sentence.
struct Replay<'p> {
    plan: &'p mut Plan,
    labels: usize,
    /// The next character.
    front: usize,
    stack: Vec<usize>,
    /// How many whole words and subtrees there have been.
    steps: usize,
    /// Whether the last move took a character.
    is_spelling: bool,
}

impl Replay<'_> {
    fn decide(&mut self, gold: Move) {
        let first_character = |depth| {
            let &element = self.stack.iter().nth_back(depth)?;
            Some(self.word_of(element).characters.start)
        };
        let has_next = self.front < self.plan.characters.len();
        let decision = Decision {
            focus: [
                first_character(2),
                first_character(1),
                first_character(0),
                has_next.then_some(self.front),
            ],
            top: self.top(),
            gold,
            may_append: self.is_spelling && has_next,
            may_join: self.stack.len() >= 2,
            may_shift: has_next,
        };
        self.plan.decisions.push(decision);
    }

    fn apply(&mut self, gold: Move) {
        self.is_spelling = gold.label().is_none();
        match gold {
            Move::Shift { tag } => self.take_character(self.front, tag.into()),
            Move::Append => {
                let top = self.pop();
                let word = self.word_of(top);
                self.take_character(word.characters.start, word.tag);
            }
            Move::Left { label } => {
                let head = self.pop();
                let dependent = self.pop();
                self.join(head, dependent, label);
            }
            Move::Right { label } => {
                let dependent = self.pop();
                let head = self.pop();
                self.join(head, dependent, self.labels + label);
            }
        }
    }

    /// Pushes the word from `start` up to and with the next character.
    fn take_character(&mut self, start: usize, tag: u32) {
        self.front += 1;
        let next = self.plan.characters.get(self.front);
        let is_whole = next.is_none_or(|next| next.boundary == Character::SPLIT);
        let word = self.plan.words.len() as u32;
        self.plan.words.push(Word {
            characters: start..self.front,
            tag,
        });
        self.push(word, None, is_whole);
    }

    fn join(&mut self, head: usize, dependent: usize, arc: usize) {
        let join = Join {
            head,
            dependent,
            arc: arc as u32,
        };
        self.push(self.plan.elements[head].word, Some(join), true);
    }

    fn push(&mut self, word: u32, join: Option<Join>, is_whole: bool) {
        let element = Element {
            word,
            beneath: self.top(),
            join,
            step: is_whole.then_some(self.steps),
        };
        self.steps += usize::from(is_whole);
        self.stack.push(self.plan.elements.len());
        self.plan.elements.push(element);
    }

    fn pop(&mut self) -> usize {
        self.stack.pop().expect("the oracle's moves are legal")
    }

    fn top(&self) -> usize {
        self.stack.last().copied().unwrap_or(BOTTOM)
    }

    fn word_of(&self, element: usize) -> &Word {
        &self.plan.words[self.plan.elements[element].word as usize]
    }
}
