//! Finds the matches of rules by backtracking, with no recursion and no heap.
//!
//! Each expression is a box with four ports, as in Byrd's (1980) model of Prolog. It is on the path
//! of the search once at most, so one frame for each is all the memory that the search needs.

use super::automaton::accepts;
use super::program::Program;
use crate::format::{
    self, Error, Expression, MAX_CAPTURES, MAX_EXPRESSIONS, Operation, Order, Result, Section,
};
use crate::parsers::Analysis;
use crate::words::node::{NONE, Position, ROOT};

/// The most steps that one rule may take on one sentence.
pub const MAX_STEPS: usize = 1 << 16;

#[derive(Clone, Copy, PartialEq, Eq)]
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

/// Where the search goes on: a port of one of the rule's expressions.
#[derive(Clone, Copy)]
struct Event {
    port: Port,
    expression: usize,
}

impl Port {
    fn of(self, expression: usize) -> Event {
        Event {
            port: self,
            expression,
        }
    }
}

#[derive(Clone, Copy, Default)]
struct Frame {
    /// The word that the expression is about.
    word: Position,
    /// The word or the operand that it is trying, or how it was last satisfied.
    choice: u16,
    /// The expression whose operand it is.
    caller: u8,
}

/// How an optional expression, or a capture, was satisfied.
const UNTRIED: u16 = 0;
const BOUND: u16 = 1;
const SKIPPED: u16 = 2;

/// A way in which a rule fits.
#[derive(Clone, Copy)]
pub(crate) struct Found {
    /// The rule's number, from 0.
    pub rule: usize,
    /// The word of each of its captures, or [`ROOT`] for none.
    pub captures: [Position; MAX_CAPTURES],
}

/// A search through all the rules and all the words, which stops at each match.
pub(crate) struct Search {
    found: Found,
    frames: [Frame; MAX_EXPRESSIONS],
    /// How many the current rule has taken.
    steps: usize,
    next: Event,
    /// Whether it ends with its word, and does not move on.
    is_anchored: bool,
}

impl Search {
    pub fn new() -> Self {
        Self {
            found: Found {
                rule: 0,
                captures: [ROOT; _],
            },
            frames: [Frame::default(); _],
            steps: 0,
            // As if the pattern had failed just before the first word.
            next: Port::Fail.of(0),
            is_anchored: false,
        }
    }

    /// The next match. There are none after an error.
    pub fn next(&mut self, program: &Program, tree: &Analysis) -> Option<Result<Found>> {
        let error = loop {
            let pattern = program.pattern(self.found.rule)?;
            self.next = match self.next {
                Event {
                    port: Port::Exit,
                    expression: 0,
                } => {
                    self.next = Port::Redo.of(0);
                    return Some(Ok(self.found));
                }
                Event {
                    port: Port::Fail,
                    expression: 0,
                } => self.move_on(tree.len())?,
                _ if self.steps == MAX_STEPS => {
                    break Error::TooManySteps {
                        rule: self.found.rule + 1,
                        limit: MAX_STEPS,
                    };
                }
                event => {
                    self.steps += 1;
                    match self.step(event, pattern, program, tree) {
                        Some(next) => next,
                        None => break format::Rules::MALFORMED,
                    }
                }
            };
        };
        self.found.rule = program.names().len();
        Some(Err(error))
    }

    /// The first way in which one rule fits, from one word.
    #[cfg(feature = "actions")]
    #[inline(never)]
    pub fn first_at(
        program: &Program,
        tree: &Analysis,
        rule: usize,
        word: Position,
    ) -> Result<Option<Found>> {
        let mut search = Self::new();
        search.found.rule = rule;
        search.frames[0].word = word;
        search.next = Port::Call.of(0);
        search.is_anchored = true;
        search.next(program, tree).transpose()
    }

    /// Starts on the next word, or else on the next rule.
    fn move_on(&mut self, words: usize) -> Option<Event> {
        let [top, ..] = &mut self.frames;
        if usize::from(top.word) >= words {
            self.found.rule += 1;
            self.steps = 0;
            top.word = ROOT;
        }
        top.word += 1;
        (words > 0 && !self.is_anchored).then_some(Port::Call.of(0))
    }

    fn step(
        &mut self,
        event: Event,
        pattern: &[Expression],
        program: &Program,
        tree: &Analysis,
    ) -> Option<Event> {
        use Operation::*;
        use Port::*;
        // An outcome is for the expression's caller to act on.
        let current = match event.port {
            Call | Redo => event.expression,
            Exit | Fail => self.frames.get(event.expression)?.caller.into(),
        };
        let &Expression {
            operation,
            has_captures,
            argument,
        } = pattern.get(current)?;
        let frame = self.frames.get_mut(current)?;
        let word = frame.word;
        // The operands, as far as it has them.
        let first = current + 1;
        let second = usize::from(argument);
        let verdict = |holds| Some(if holds { Exit } else { Fail }.of(current));
        let test = |text| verdict(accepts(program.edges(), argument, text));

        match (operation, event.port) {
            (_, Redo) if !has_captures => verdict(false),
            (Any, _) => verdict(true),
            (Root, _) => verdict(tree.node(word).head == ROOT),
            (Form, _) => test(tree.form(word)),
            (Upos, _) => test(tree.upos(word)),
            (Deprel, _) => test(tree.deprel(word)),
            #[cfg(feature = "morphology")]
            (Lemma, _) => verdict(tree.lemma(word).is_some_and(|lemma| {
                super::automaton::accepts_all(program.edges(), argument, lemma.chars())
            })),
            #[cfg(feature = "morphology")]
            (Feature, _) => verdict(tree.feats(word).is_some_and(|feats| {
                feats
                    .iter()
                    .any(|text| accepts(program.edges(), argument, text))
            })),
            (Capture, port) => verdict(capture(self.found.captures.get_mut(second)?, frame, port)),

            (And | Or | Not | Optional, Call) => {
                frame.choice = UNTRIED;
                self.call(first, word, current)
            }
            (And, Exit) if event.expression == first => self.call(second, word, current),
            (And, Fail) if event.expression == second => Some(Redo.of(first)),
            (And, Redo) => Some(Redo.of(second)),
            (Or, Fail) if event.expression == first => {
                frame.choice = argument;
                self.call(second, word, current)
            }
            (Or, Redo) => Some(Redo.of(if frame.choice == UNTRIED {
                first
            } else {
                second
            })),
            (Not, outcome) => verdict(outcome == Fail),
            (Optional, Redo) if frame.choice == SKIPPED => verdict(false),
            (Optional, Exit) => {
                frame.choice = BOUND;
                verdict(true)
            }
            (Optional, Fail) => {
                let was_untried = frame.choice == UNTRIED;
                frame.choice = SKIPPED;
                verdict(was_untried)
            }

            (Child | Descendant | Parent | Upward | Ordered, port @ (Call | Fail)) => {
                let last = (port == Fail).then_some(frame.choice);
                let relative = match operation {
                    Ordered => next_in_order(argument, word, last, tree),
                    _ => next_relative(operation, word, last, tree),
                };
                if !tree.is_word(relative) {
                    return verdict(false);
                }
                frame.choice = relative;
                self.call(first, relative, current)
            }

            (_, Redo) => Some(Redo.of(first)),
            (_, outcome) => Some(outcome.of(current)),
        }
    }

    /// Asks whether `operand` holds of `word`.
    fn call(&mut self, operand: usize, word: Position, caller: usize) -> Option<Event> {
        *self.frames.get_mut(operand)? = Frame {
            word,
            choice: UNTRIED,
            caller: caller as u8,
        };
        Some(Port::Call.of(operand))
    }
}

/// Gives a name to a frame's word, or takes it back. Returns whether the word has the name.
fn capture(named: &mut Position, frame: &mut Frame, port: Port) -> bool {
    match port {
        Port::Call if *named == ROOT => {
            *named = frame.word;
            frame.choice = BOUND;
        }
        Port::Redo if frame.choice == BOUND => *named = ROOT,
        _ => {}
    }
    port == Port::Call && *named == frame.word
}

/// What stands in a relation to `word`, after `last`. It is no word if none is left.
fn next_relative(
    relation: Operation,
    word: Position,
    last: Option<Position>,
    tree: &Analysis,
) -> Position {
    match (relation, last) {
        (Operation::Child | Operation::Descendant, None) => tree.node(word).first_child,
        (Operation::Child, Some(last)) => tree.node(last).next_sibling,
        (Operation::Descendant, Some(last)) => tree.next_below(last, word),
        (Operation::Parent, None) => tree.node(word).head,
        (Operation::Upward, None) => word,
        (Operation::Upward, Some(last)) => tree.node(last).head,
        _ => NONE,
    }
}

/// The same of the words that stand in an [`Order`] to it.
fn next_in_order(order: u16, word: Position, last: Option<Position>, tree: &Analysis) -> Position {
    let asks = |bit| order & bit != 0;
    let head = tree.node(word).head;
    let is_in_order = |&other: &Position| {
        let its_head = tree.node(other).head;
        (asks(Order::BEFORE) && other < word || asks(Order::AFTER) && other > word)
            && (!asks(Order::ADJACENT) || other.abs_diff(word) == 1)
            && (!asks(Order::SIBLING) || its_head == head)
            && (!asks(Order::CHILD) || its_head == word)
            && (!asks(Order::PARENT) || other == head)
    };
    let mut untried = last.unwrap_or(ROOT).saturating_add(1)..tree.nodes.len() as Position;
    untried.find(is_in_order).unwrap_or(NONE)
}

#[cfg(test)]
mod tests {
    use super::Operation::*;
    use super::*;
    use crate::format::{Names, Rule};
    use crate::text::input::Input;
    use crate::text::source::Source;
    use crate::words::node::{Node, attach};

    #[derive(Clone)]
    enum Pattern {
        Leaf(Operation, u16),
        Over(Operation, Vec<Pattern>),
    }
    use Pattern::{Leaf, Over};

    const A: Pattern = Leaf(Capture, 0);
    const B: Pattern = Leaf(Capture, 1);

    fn emit(pattern: &Pattern, out: &mut Vec<Expression>) -> bool {
        let number = out.len();
        match *pattern {
            Leaf(operation, argument) => out.push(Expression {
                operation,
                has_captures: operation == Capture,
                argument,
            }),
            Over(operation, ref operands) => {
                out.push(Expression {
                    operation,
                    has_captures: false,
                    argument: 0,
                });
                for operand in operands {
                    out[number].argument = out.len() as u16;
                    out[number].has_captures |= emit(operand, out);
                }
            }
        }
        out[number].has_captures
    }

    /// The two captures of each match, in the tree that has these heads.
    fn matches(pattern: Pattern, heads: &[Position]) -> Result<Vec<[Position; 2]>> {
        let mut expressions = Vec::new();
        emit(&pattern, &mut expressions);
        let end = Rule {
            expressions: expressions.len() as u16,
            captures: 2,
        };
        let stored = format::Rules {
            names: Names {
                text: "r",
                bounds: &[0, 1],
            },
            captures: Names {
                text: "ab",
                bounds: &[0, 1, 2],
            },
            starts: &[
                Rule {
                    expressions: 0,
                    captures: 0,
                },
                end,
            ],
            expressions: &expressions,
            edges: &[],
        };
        let program = Program::new(&stored).unwrap();

        let mut nodes = vec![Node::UNATTACHED; heads.len() + 1];
        for (word, &head) in (1..).zip(heads) {
            attach(&mut nodes, head, word, 1).unwrap();
        }
        let none = &Names::EMPTY;
        let source = Source {
            input: Input::Line(""),
            spans: &[],
            pieces: none,
        };
        let tree = Analysis {
            source,
            nodes: &nodes,
            tags: none,
            labels: none,
            #[cfg(feature = "morphology")]
            morphology: &Default::default(),
        };
        let mut search = Search::new();
        let found = core::iter::from_fn(|| search.next(&program, &tree));
        found
            .map(|found| found.map(|found| [found.captures[0], found.captures[1]]))
            .collect()
    }

    fn and(first: Pattern, second: Pattern) -> Pattern {
        Over(And, vec![first, second])
    }

    fn over(operation: Operation, operand: Pattern) -> Pattern {
        Over(operation, vec![operand])
    }

    /// Dim the red lamp now.
    const HEADS: &[Position] = &[0, 4, 4, 1, 1];

    #[test]
    fn each_relation_visits_its_words_in_order() {
        let relatives = |relation, of| {
            let found = matches(and(A, over(relation, B)), HEADS).unwrap();
            Vec::from_iter(found.into_iter().filter(|[a, _]| *a == of).map(|[_, b]| b))
        };
        assert_eq!(relatives(Child, 1), [4, 5]);
        assert_eq!(relatives(Descendant, 1), [4, 2, 3, 5]);
        assert_eq!(relatives(Descendant, 4), [2, 3]);
        assert_eq!(relatives(Parent, 1), []);
        assert_eq!(relatives(Upward, 2), [2, 4, 1]);
    }

    #[test]
    fn a_part_that_captures_nothing_counts_once() {
        assert_eq!(
            matches(and(A, over(Child, Leaf(Any, 0))), HEADS),
            Ok(vec![[1, 0], [4, 0]])
        );
    }

    #[test]
    fn an_optional_part_is_skipped_only_where_it_cannot_hold() {
        let pattern = and(A, over(Optional, over(Child, B)));
        assert_eq!(
            matches(pattern, &[0, 1, 1]),
            Ok(vec![[1, 2], [1, 3], [2, 0], [3, 0]])
        );
    }

    #[test]
    fn backtracking_takes_captures_back() {
        let either = Over(
            Or,
            vec![and(B, Leaf(Root, 0)), and(A, over(Not, Leaf(Root, 0)))],
        );
        assert_eq!(
            matches(either, &[2, 0, 2]),
            Ok(vec![[1, 0], [0, 2], [3, 0]])
        );
        assert_eq!(matches(and(A, over(Child, A)), HEADS), Ok(vec![]));
    }

    #[test]
    fn a_sentence_of_no_words_has_no_matches() {
        assert_eq!(matches(A, &[]), Ok(vec![]));
    }

    #[test]
    fn the_work_of_a_rule_is_bounded() {
        let never = over(Not, Leaf(Any, 0));
        let pattern = and(over(Descendant, A), and(over(Descendant, B), never));
        let chain = Vec::from_iter(0..100);
        assert_eq!(
            matches(pattern, &chain),
            Err(Error::TooManySteps {
                rule: 1,
                limit: MAX_STEPS
            })
        );
    }
}
