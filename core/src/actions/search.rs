//! Goes through a sentence's clauses and the rules, a bounded piece of work at a time.

use super::clause::{Clause, Clauses, Finder, Mood};
use super::fit::{Fit, Miss, Scope};
use super::found::{Filled, Found};
use super::passage::{Full, Hit, MOST_UNITS, Passage, Set, Stretch};
use super::pause::is_pause;
use super::program::ActionProgram;
use super::unit::{Place, Unit};
use super::values::{self, Reader};
use crate::format::{ActionRule, Error, FIRST_PATTERN, Kind, MAX_SLOTS, Result, Role, UNGATED};
use crate::parsers::Analysis;
use crate::rules::{self, MAX_STEPS, Program};
use crate::words::node::Position;

/// What a search works on.
#[derive(Clone, Copy)]
pub(crate) struct Subject<'s> {
    pub tree: &'s Analysis<'s>,
    pub actions: &'s ActionProgram<'s>,
    pub tree_rules: &'s Program<'s>,
}

/// What the next step does.
#[derive(Clone, Copy)]
enum Stage {
    Read,
    LookUp {
        unit: u8,
    },
    /// With the number of a kind of value, and the unit to go on from once all have been tried.
    Evaluate {
        unit: u8,
        kind: u8,
        next: u8,
    },
    Test {
        unit: u8,
        pattern: u8,
    },
    Divide,
    AddClause,
    StartClause,
    TryAction {
        rule: usize,
    },
    /// Fills the slots of the rule that has just fitted. It may be the last that the clause gets.
    Act {
        rule: usize,
        is_last: bool,
    },
    TryTreeRule {
        rule: usize,
        word: Position,
    },
    Done,
}

impl Stage {
    fn evaluating(unit: u8) -> Self {
        Self::Evaluate {
            unit,
            kind: 0,
            next: unit + 1,
        }
    }
}

/// A rule that was tried on a clause, for whoever asks why it did not fit.
#[derive(Clone, Copy, Debug)]
pub struct Trial {
    /// The ids of the clause's first and last words.
    pub words: [Position; 2],
    /// What the clause is.
    pub mood: Mood,
    /// The rule's number, among the action rules and then the tree rules.
    pub rule: usize,
    /// If it fits, whether it has to borrow.
    pub outcome: core::result::Result<bool, Miss>,
}

pub(crate) struct Search {
    stage: Stage,
    passage: Passage,
    finder: Finder,
    clauses: Clauses,
    /// Where the next unit is to be read.
    cursor: Place,
    /// The mood of the last clause before the passage.
    previous: Option<Mood>,
    /// The number of the clause in hand.
    clause: usize,
    scope: Scope,
    /// How the last rule fitted it.
    fit: Fit,
    /// Of the rules that fit it by borrowing, the first that it passes the most tests of, and how many.
    best: Option<(usize, u8)>,
    /// The signature of the last action, which is not given twice in a row.
    last_action: Option<u32>,
    /// Whether to go on with a clause after the first action rule that fits, and try no tree rules.
    pub is_exhaustive: bool,
    pub trial: Option<Trial>,
}

impl Search {
    pub fn new() -> Self {
        Self {
            stage: Stage::Read,
            passage: Passage::default(),
            finder: Finder::default(),
            clauses: Clauses::new(),
            cursor: Place { word: 1, byte: 0 },
            previous: None,
            clause: 0,
            scope: Scope::default(),
            fit: Fit::default(),
            best: None,
            last_action: None,
            is_exhaustive: false,
            trial: None,
        }
    }

    pub fn is_done(&self) -> bool {
        matches!(self.stage, Stage::Done)
    }

    /// Does one step, which may leave an action in `found`. It is done after an error.
    #[inline(never)]
    pub fn step(&mut self, subject: &Subject, found: &mut Option<Found>) -> Result<()> {
        self.trial = None;
        self.stage = match core::mem::replace(&mut self.stage, Stage::Done) {
            Stage::Read => self.read(subject.actions, subject.tree),
            Stage::LookUp { unit } if unit >= self.passage.len() => Stage::evaluating(0),
            Stage::LookUp { unit } => {
                match self.passage.look_up(unit, subject.actions, subject.tree) {
                    Ok(()) => Stage::LookUp { unit: unit + 1 },
                    Err(Full) => self.shorten(),
                }
            }
            Stage::Evaluate { unit, .. } if unit >= self.passage.len() => Stage::Test {
                unit: 0,
                pattern: 0,
            },
            Stage::Evaluate { unit, kind, next } => self
                .evaluate(unit, kind, next, subject)
                .unwrap_or_else(|Full| self.shorten()),
            Stage::Test { unit, pattern } => self.test(unit, pattern, subject)?,
            Stage::Divide => {
                self.finder = Finder::new(&mut self.passage, subject.tree);
                Stage::AddClause
            }
            Stage::AddClause => self.add_clause(subject.tree),
            Stage::StartClause => self.start_clause(),
            Stage::TryAction { rule } => self.try_action(rule, subject),
            Stage::Act { rule, is_last } => {
                *found = self.action(rule, subject);
                if is_last {
                    self.next_clause()
                } else {
                    Stage::TryAction { rule: rule + 1 }
                }
            }
            Stage::TryTreeRule { rule, word } => self.try_tree_rule(rule, word, subject, found)?,
            Stage::Done => Stage::Done,
        };
        Ok(())
    }

    #[inline(never)]
    fn read(&mut self, program: &ActionProgram, tree: &Analysis) -> Stage {
        if !tree.is_word(self.cursor.word) || self.passage.units.len() == MOST_UNITS {
            return if self.passage.units.is_empty() {
                Stage::Done
            } else {
                Stage::LookUp { unit: 0 }
            };
        }
        let next_word = Place {
            word: self.cursor.word.saturating_add(1),
            byte: 0,
        };
        match Unit::at(tree, self.cursor) {
            Some(unit) => {
                if !is_pause(&unit, program, tree) {
                    _ = self.passage.units.push(unit);
                }
                let is_last = usize::from(unit.end) == tree.form(self.cursor.word).len();
                self.cursor = if is_last { next_word } else { unit.after() };
            }
            None => self.cursor = next_word,
        }
        Stage::Read
    }

    /// Starts again with half the passage, because its hits are too many.
    fn shorten(&mut self) -> Stage {
        let half = self.passage.len() / 2;
        let Some(unit) = self.passage.unit(half).filter(|_| half > 0) else {
            return Stage::Divide;
        };
        self.cursor = unit.start;
        self.passage.units.truncate(half.into());
        self.passage.forget_hits();
        Stage::LookUp { unit: 0 }
    }

    /// Adds the value of one kind that starts at a unit, if there is one. None starts inside a number.
    #[inline(never)]
    fn evaluate(
        &mut self,
        unit: u8,
        kind: u8,
        mut next: u8,
        subject: &Subject,
    ) -> core::result::Result<Stage, Full> {
        let mut reader = Reader {
            passage: &self.passage,
            program: subject.actions,
            tree: subject.tree,
            at: unit,
        };
        let role = values::KINDS.get(usize::from(kind));
        let Some(&role) = role.filter(|_| kind > 0 || reader.is_promising()) else {
            return Ok(Stage::evaluating(next));
        };
        let mut numerals = reader;
        let has_value = reader.value(role).is_some();
        if role == Role::Number {
            numerals.pass_numerals();
            next = next.max(numerals.at).max(reader.at);
        }
        if has_value {
            self.passage
                .add(Hit::plain(role as u16, Stretch::new(unit, reader.at)))?;
        }
        Ok(Stage::Evaluate {
            unit,
            kind: kind + 1,
            next,
        })
    }

    /// Adds a hit for the next word, `from` a unit on, if it fits a pattern.
    #[inline(never)]
    fn test(&mut self, from: u8, pattern: u8, subject: &Subject) -> Result<Stage> {
        let wanted = match subject.actions.gates.get(usize::from(pattern)) {
            None => return Ok(Stage::Divide),
            Some(&UNGATED) => Set::MAX,
            Some(&gate) => self.passage.covered_by(gate),
        };
        let next = (wanted & Stretch::new(from, self.passage.len()).set()).trailing_zeros();
        let Some(word) = self.passage.unit(next as u8).map(|unit| unit.start.word) else {
            return Ok(Stage::Test {
                unit: 0,
                pattern: pattern + 1,
            });
        };
        let units = self.passage.units_that(&|unit| unit.start.word == word);
        let at = Stretch::new(
            units.trailing_zeros() as u8,
            (Set::BITS - units.leading_zeros()) as u8,
        );
        let list = FIRST_PATTERN + u16::from(pattern);
        let fits = rules::Search::first_at(
            &subject.actions.patterns,
            subject.tree,
            pattern.into(),
            word,
        );
        Ok(match fits.map_err(|_| too_many_steps(list, subject))? {
            Some(_) if self.passage.add(Hit::plain(list, at)).is_err() => self.shorten(),
            _ => Stage::Test {
                unit: at.end,
                pattern,
            },
        })
    }

    /// Finds a clause. If the sentence goes on, the last may be cut short, and waits for the next passage.
    #[inline(never)]
    fn add_clause(&mut self, tree: &Analysis) -> Stage {
        if self
            .finder
            .add_clause(&mut self.passage, tree, self.previous, &mut self.clauses)
        {
            return Stage::AddClause;
        }
        let mut end = self.clauses.last().map_or(0, |last| last.at.end);
        if tree.is_word(self.cursor.word) || end < self.passage.len() {
            match self.clauses.iter().rposition(|it| !it.mood.is_fragment) {
                Some(last @ 1..) => self.clauses.truncate(last),
                _ => self
                    .clauses
                    .iter_mut()
                    .for_each(|it| it.mood = Mood::UNREAD),
            }
            end = self.clauses.last().map_or(0, |last| last.at.end);
            self.cursor = self
                .passage
                .unit(end)
                .map_or(self.cursor, |unit| unit.start);
        }
        self.previous = self.clauses.last().map(|last| last.mood);
        self.clause = 0;
        Stage::StartClause
    }

    #[inline(never)]
    fn start_clause(&mut self) -> Stage {
        let Some(scope) = Scope::of(&self.clauses, self.clause, &self.passage) else {
            self.clauses.clear();
            self.passage.units.clear();
            self.passage.forget_hits();
            return Stage::Read;
        };
        self.scope = scope;
        self.best = None;
        Stage::TryAction { rule: 0 }
    }

    fn next_clause(&mut self) -> Stage {
        self.clause += 1;
        Stage::StartClause
    }

    fn try_action(&mut self, number: usize, subject: &Subject) -> Stage {
        let rules = subject.actions.rules;
        let Some(rule) = rules.get(number) else {
            if let Some((best, _)) = self.best
                && rules
                    .get(best)
                    .is_some_and(|rule| self.fit(rule, subject).is_ok())
            {
                return Stage::Act {
                    rule: best,
                    is_last: true,
                };
            } else if !self.is_exhaustive {
                return Stage::TryTreeRule {
                    rule: 0,
                    word: self.words()[0],
                };
            }
            return self.next_clause();
        };
        let outcome = self.fit(rule, subject).map(|()| self.fit.borrows);
        self.note(number, outcome);
        match outcome {
            Ok(false) => {
                // No rule that borrows can better this.
                self.best = Some((rules.len(), u8::MAX));
                return Stage::Act {
                    rule: number,
                    is_last: !self.is_exhaustive,
                };
            }
            Ok(true)
                if self
                    .best
                    .is_none_or(|(_, tests)| self.fit.own_tests > tests) =>
            {
                self.best = Some((number, self.fit.own_tests))
            }
            _ => {}
        }
        Stage::TryAction { rule: number + 1 }
    }

    fn fit(&mut self, rule: &ActionRule, subject: &Subject) -> core::result::Result<(), Miss> {
        let mood = self.mood();
        if mood
            .kind
            .is_none_or(|kind| rule.clauses & kind.bit(mood.is_negated) == 0)
        {
            return Err(Miss::Kind);
        }
        // "It's too bright, turn the lamp off" asks for one thing.
        let is_command = |it: &Clause| it.mood.kind == Some(Kind::Command) && it.mood.has_verb;
        if mood.kind == Some(Kind::Statement) && self.clauses.iter().any(is_command) {
            return Err(Miss::Outranked);
        }
        self.fit.try_rule(
            subject.actions.items(rule),
            &self.scope,
            &self.passage,
            subject.tree,
        )
    }

    /// The action of the rule that has just fitted, unless it repeats the last.
    #[inline(never)]
    fn action(&mut self, rule: usize, subject: &Subject) -> Option<Found> {
        let rule = subject.actions.rules.get(rule)?;
        let mut slots = [None; MAX_SLOTS];
        let mut signature = u32::from(rule.name);
        for (slot, capture) in slots.iter_mut().zip(&self.fit.captures) {
            *slot = Filled::of(capture, &self.passage, subject.actions, subject.tree);
            signature = signature.wrapping_add(slot.map_or(0, |slot| slot.signature(subject.tree)));
        }
        (self.last_action.replace(signature) != Some(signature)).then(|| Found::Words {
            name: rule.name,
            confidence: self.fit.confidence(self.scope.own, &self.passage),
            slots,
        })
    }

    /// A tree rule is for any clause that has the word which its pattern starts from.
    #[inline(never)]
    fn try_tree_rule(
        &mut self,
        rule: usize,
        word: Position,
        subject: &Subject,
        found: &mut Option<Found>,
    ) -> Result<Stage> {
        if rule >= subject.tree_rules.names().len() {
            return Ok(self.next_clause());
        }
        let number = subject.actions.rules.len() + rule;
        let [first, last] = self.words();
        if let Some(captures) =
            rules::Search::first_at(subject.tree_rules, subject.tree, rule, word)?
        {
            self.note(number, Ok(false));
            *found = Some(Found::Tree(captures));
            Ok(self.next_clause())
        } else if word < last {
            Ok(Stage::TryTreeRule {
                rule,
                word: word + 1,
            })
        } else {
            self.note(number, Err(Miss::Pattern));
            Ok(Stage::TryTreeRule {
                rule: rule + 1,
                word: first,
            })
        }
    }

    fn mood(&self) -> Mood {
        self.clauses
            .get(self.clause)
            .map_or(Mood::UNREAD, |clause| clause.mood)
    }

    /// The first and last words of the clause in hand.
    fn words(&self) -> [Position; 2] {
        let word = |unit| self.passage.unit(unit).map_or(0, |unit| unit.start.word);
        [
            word(self.scope.own.start),
            word(self.scope.own.end.wrapping_sub(1)),
        ]
    }

    fn note(&mut self, rule: usize, outcome: core::result::Result<bool, Miss>) {
        self.trial = Some(Trial {
            words: self.words(),
            mood: self.mood(),
            rule,
            outcome,
        });
    }
}

/// Blames the first action that uses the pattern whose words are in `list`.
#[cold]
fn too_many_steps(list: u16, subject: &Subject) -> Error {
    let actions = subject.actions;
    let uses = |rule: &&ActionRule| actions.items(rule).iter().any(|item| item.list == list);
    let name = actions.rules.iter().find(uses).map_or(0, |rule| rule.name);
    Error::TooManySteps {
        rule: subject.tree_rules.names().len() + usize::from(name) + 1,
        limit: MAX_STEPS,
    }
}
