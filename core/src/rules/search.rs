//! Finds the matches of rules by backtracking, with no recursion and no heap.
//!
//! Each expression is a box with four ports, as in Byrd's (1980) model of Prolog. It is on the path
//! of the search once at most, so one frame for each is all the memory that the search needs.

use super::{Expression, MAX_CAPTURES, MAX_EXPRESSIONS};
use crate::error::INCONSISTENT;
use crate::{Error, Result, Tree, Word};

/// The most steps that one rule may take on one sentence.
const MAX_STEPS: usize = 1 << 16;

#[derive(Clone, Copy)]
enum Port {
    /// Find a first way to satisfy the expression.
    Call,
    /// Find another.
    Redo,
    /// It is satisfied.
    Exit,
    /// It cannot be.
    Fail,
}

#[derive(Clone, Copy, Default)]
struct Frame {
    /// The id of the word that the expression is about.
    word: u16,
    /// The word or the operand that it is trying, or how it was last satisfied.
    choice: u16,
    caller: u8,
}

/// How an optional expression, or a capture, was satisfied.
const BOUND: u16 = 1;
const SKIPPED: u16 = 2;

/// The matches in a tree. It ends after an error.
pub struct Matches<'t, 'a> {
    found: Match<'t, 'a>,
    frames: [Frame; MAX_EXPRESSIONS],
    steps: usize,
    /// Where the search goes on.
    next: (Port, usize),
}

/// A way in which a rule fits a tree.
#[derive(Clone, Copy)]
pub struct Match<'t, 'a> {
    tree: &'t Tree<'a>,
    rule: usize,
    /// The id of each capture's word, or 0.
    ids: [u16; MAX_CAPTURES],
}

impl<'t, 'a> Match<'t, 'a> {
    /// The rule's name.
    pub fn rule(&self) -> &'a str {
        self.tree
            .model
            .rules
            .names
            .get(self.rule)
            .unwrap_or_default()
    }

    /// The word that was captured under this name.
    pub fn capture(&self, name: &str) -> Option<Word<'t, 'a>> {
        self.captures()
            .find(|(own, _)| *own == name)
            .map(|(_, word)| word)
    }

    /// Each name and its word, in the rule's order. An optional part that is absent captures nothing.
    pub fn captures(&self) -> impl Iterator<Item = (&'a str, Word<'t, 'a>)> + use<'t, 'a> {
        let (tree, rules) = (self.tree, &self.tree.model.rules);
        let first = rules
            .rules
            .get(self.rule)
            .map_or(0, |rule| rule.captures.into());
        (first..)
            .zip(self.ids)
            .filter_map(move |(name, id)| Some((rules.captures.get(name)?, tree.word(id.into())?)))
    }
}

impl<'t, 'a> Iterator for Matches<'t, 'a> {
    type Item = Result<Match<'t, 'a>>;

    fn next(&mut self) -> Option<Self::Item> {
        let rules = &self.found.tree.model.rules;
        let error = loop {
            let pattern = rules
                .pattern(self.found.rule)
                .filter(|_| self.found.rule < rules.names.len())?;
            self.next = match self.next {
                (Port::Exit, 0) => {
                    self.next = (Port::Redo, 0);
                    return Some(Ok(self.found));
                }
                (Port::Fail, 0) => self.move_on()?,
                _ if self.steps == MAX_STEPS => {
                    break Error::TooManySteps {
                        rule: self.found.rule + 1,
                        limit: MAX_STEPS,
                    };
                }
                (port, number) => {
                    self.steps += 1;
                    let Some(next) = self.step(pattern, port, number) else {
                        break INCONSISTENT;
                    };
                    next
                }
            };
        };
        self.found.rule = rules.names.len();
        Some(Err(error))
    }
}

impl<'t, 'a> Matches<'t, 'a> {
    pub(crate) fn new(tree: &'t Tree<'a>) -> Self {
        let found = Match {
            tree,
            rule: 0,
            ids: [0; _],
        };
        Self {
            found,
            frames: [Frame::default(); _],
            steps: 0,
            next: (Port::Fail, 0),
        }
    }

    /// Starts on the next word, or else on the next rule.
    fn move_on(&mut self) -> Option<(Port, usize)> {
        let [top, ..] = &mut self.frames;
        if usize::from(top.word) == self.found.tree.len() {
            (self.found.rule, top.word, self.steps) = (self.found.rule + 1, 0, 0);
        }
        top.word += 1;
        (!self.found.tree.is_empty()).then_some((Port::Call, 0))
    }

    fn step(&mut self, pattern: &[Expression], port: Port, number: usize) -> Option<(Port, usize)> {
        use Expression as E;
        // An outcome is for the caller to act on.
        let own = if matches!(port, Port::Exit | Port::Fail) {
            self.frames.get(number)?.caller.into()
        } else {
            number
        };
        let (
            &Expression {
                operation,
                captures,
                argument,
            },
            frame,
        ) = (pattern.get(own)?, self.frames.get_mut(own)?);
        let (tree, first, second) = (self.found.tree, own + 1, usize::from(argument));
        let word = tree.word(frame.word.into())?;
        let verdict = |holds| Some((if holds { Port::Exit } else { Port::Fail }, own));
        let accepts = |text| verdict(tree.model.rules.accepts(argument, text));

        let (operand, about) = match (operation, port) {
            (_, Port::Redo) if captures == 0 => return verdict(false),
            (E::ANY, _) => return verdict(true),
            (E::ROOT, _) => return verdict(word.head() == 0),
            (E::FORM, _) => return accepts(word.form()),
            (E::UPOS, _) => return accepts(word.upos()),
            (E::DEPREL, _) => return accepts(word.deprel()),
            (E::CAPTURE, _) => {
                return verdict(capture(self.found.ids.get_mut(second)?, frame, port));
            }
            (E::AND | E::OR | E::NOT | E::OPTIONAL, Port::Call) => {
                frame.choice = 0;
                (first, word)
            }
            (E::AND, Port::Exit) if number == first => (second, word),
            (E::AND, Port::Fail) if number == second => return Some((Port::Redo, first)),
            (E::AND, Port::Redo) => return Some((Port::Redo, second)),
            (E::OR, Port::Fail) if number == first => {
                frame.choice = argument;
                (second, word)
            }
            (E::OR, Port::Redo) => return Some((Port::Redo, first.max(frame.choice.into()))),
            (E::NOT, _) => return verdict(matches!(port, Port::Fail)),
            (E::OPTIONAL, Port::Redo) if frame.choice == SKIPPED => return verdict(false),
            (E::OPTIONAL, Port::Exit | Port::Fail) => {
                let is_exit = matches!(port, Port::Exit);
                let was_untried =
                    core::mem::replace(&mut frame.choice, if is_exit { BOUND } else { SKIPPED })
                        == 0;
                return verdict(is_exit || was_untried);
            }
            (E::CHILD.., Port::Call | Port::Fail) => {
                let last = tree
                    .word(frame.choice.into())
                    .filter(|_| matches!(port, Port::Fail));
                let Some(next) = relative(operation, tree, word, last) else {
                    return verdict(false);
                };
                frame.choice = next.id() as u16;
                (first, next)
            }
            (_, Port::Redo) => return Some((Port::Redo, first)),
            (_, outcome) => return Some((outcome, own)),
        };
        *self.frames.get_mut(operand).filter(|_| operand > own)? = Frame {
            word: about.id() as u16,
            choice: 0,
            caller: own as u8,
        };
        Some((Port::Call, operand))
    }
}

/// Gives a name to a frame's word, or takes it back. Returns whether the word has the name.
fn capture(id: &mut u16, frame: &mut Frame, port: Port) -> bool {
    match port {
        Port::Call if *id == 0 => (*id, frame.choice) = (frame.word, BOUND),
        Port::Redo if frame.choice == BOUND => *id = 0,
        _ => {}
    }
    matches!(port, Port::Call) && *id == frame.word
}

/// The next word that stands in a relation to `word`, after `last`.
fn relative<'t, 'a>(
    relation: u8,
    tree: &'t Tree<'a>,
    word: Word<'t, 'a>,
    last: Option<Word<'t, 'a>>,
) -> Option<Word<'t, 'a>> {
    match (relation, last) {
        (Expression::CHILD | Expression::DESCENDANT, None) => word.children().next(),
        (Expression::CHILD, Some(last)) => last.next_sibling(),
        (Expression::DESCENDANT, Some(last)) => last.next_below(word.id()),
        (Expression::PARENT, None) => tree.word(word.head()),
        (Expression::UPWARD, None) => Some(word),
        (Expression::UPWARD, Some(last)) => tree.word(last.head()),
        _ => None,
    }
}
