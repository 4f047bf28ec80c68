//! Whether a rule fits a clause.
//!
//! People leave out what they have just said: "lights on in the kitchen and off in the hall". So a
//! fragment, the clause that it goes on from, and a clause that has a pronoun may each *borrow* what
//! they lack from their neighbours. That one mechanism also gives conjoined slots their actions.

use super::clause::Clause;
use super::passage::{Passage, Set, Stretch, has};
use super::program::runs;
use super::sequence::{self, Captures};
use super::unit::Tag;
use crate::format::{Item, Link, Role};
use crate::parsers::Analysis;

/// Why a rule does not fit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Miss {
    /// It is for other kinds of clause.
    Kind,
    /// The clause is a statement, and the sentence has a command.
    Outranked,
    /// The test of this number, from 0, fails.
    Test(usize),
    /// It would have to borrow, and the clause is about something else.
    Unrelated,
    /// No word of the clause fits its pattern.
    Pattern,
}

/// A clause, and what it may borrow from.
#[derive(Clone, Copy, Default)]
pub(super) struct Scope {
    pub own: Stretch,
    /// What comes before it, and what comes after. Either may be empty.
    lenders: [Stretch; 2],
    has_pronoun: bool,
}

impl Scope {
    /// That of the clause with this number.
    pub fn of(clauses: &[Clause], number: usize, passage: &Passage) -> Option<Self> {
        let (before, [clause, after @ ..]) = clauses.split_at_checked(number)? else {
            return None;
        };
        let own = clause.at;
        let has_pronoun = passage.markers(Role::Pronoun) & own.set() != 0;
        let mut start = own.start;
        if clause.mood.is_fragment || has_pronoun {
            let first = before.iter().rfind(|it| !it.mood.is_fragment);
            start = first.map_or(start, |first| first.at.start);
        }
        let goes_on =
            |it: &&Clause| it.mood.is_fragment && it.mood.is_negated == clause.mood.is_negated;
        let end = after
            .iter()
            .take_while(goes_on)
            .last()
            .map_or(own.end, |last| last.at.end);
        Some(Self {
            own,
            lenders: [Stretch::new(start, own.start), Stretch::new(own.end, end)],
            has_pronoun,
        })
    }

    pub fn can_borrow(&self) -> bool {
        self.lenders.iter().any(|it| it.start < it.end)
    }

    fn borrow(&self, test: &[Item], passage: &Passage, captures: &mut Captures) -> bool {
        let mut lenders = self.lenders.iter().filter(|it| it.start < it.end);
        lenders.any(|&lender| sequence::find(test, passage, lender, captures).is_some())
    }
}

/// How a rule fits.
#[derive(Default)]
pub(super) struct Fit {
    pub captures: Captures,
    /// How many tests the clause passes by itself.
    pub own_tests: u8,
    /// Whether it passes one that is required only by borrowing.
    pub borrows: bool,
    /// Its units that the tests found.
    used: Set,
}

impl Fit {
    /// Tries a rule's items, in place of whatever was tried before.
    pub fn try_rule(
        &mut self,
        items: &[Item],
        scope: &Scope,
        passage: &Passage,
        tree: &Analysis,
    ) -> Result<(), Miss> {
        self.captures.clear();
        self.own_tests = 0;
        self.borrows = false;
        self.used = 0;
        let can_borrow = scope.can_borrow();
        // Two clauses that fill the same slot are parallel, and share the slots that only one fills.
        let mut is_parallel = scope.has_pronoun;
        for (number, test) in runs(items, Link::Forbidden).enumerate() {
            let filled = self.captures.len();
            let found = sequence::find(test, passage, scope.own, &mut self.captures);
            match (link_of(test), found) {
                (Link::Forbidden, Some(_)) => return Err(Miss::Test(number)),
                (Link::Required, None)
                    if can_borrow && scope.borrow(test, passage, &mut self.captures) =>
                {
                    self.borrows = true
                }
                (Link::Required, None) => return Err(Miss::Test(number)),
                (_, None) => {}
                (_, Some(units)) => {
                    self.used |= units;
                    self.own_tests = self.own_tests.saturating_add(1);
                    is_parallel |= can_borrow
                        && self.captures.len() > filled
                        && scope.borrow(test, passage, &mut Captures::new());
                }
            }
        }
        if !can_borrow {
            return Ok(());
        }
        for (number, test) in runs(items, Link::Forbidden).enumerate() {
            match link_of(test) {
                Link::Optional if is_parallel => {
                    _ = scope.borrow(test, passage, &mut self.captures)
                }
                Link::Forbidden
                    if self.borrows && scope.borrow(test, passage, &mut Captures::new()) =>
                {
                    return Err(Miss::Test(number));
                }
                _ => {}
            }
        }
        if self.borrows && (self.own_tests == 0 || self.leaves_a_noun(scope.own, passage, tree)) {
            return Err(Miss::Unrelated);
        }
        Ok(())
    }

    /// Whether the clause is about something that the rule has no test for, as "and the kitchen fan" is
    /// for a rule about lights. A noun that depends on another of the clause only describes that one.
    fn leaves_a_noun(&self, own: Stretch, passage: &Passage, tree: &Analysis) -> bool {
        let nouns = passage.tagged(Tag::Noun) & own.set();
        let unused = nouns & !self.used & !passage.padding;
        (0..).zip(&passage.units).any(|(number, unit)| {
            let head = tree.node(unit.start.word).head;
            has(unused, number) && passage.units_that(&|it| it.start.word == head) & nouns == 0
        })
    }

    /// From 0 to 255. It falls with each word of substance that the rule does not account for, and
    /// more if no list knows the word: what else was said may change what was meant.
    pub fn confidence(&self, own: Stretch, passage: &Passage) -> u8 {
        let words = passage.units_that(&|unit| {
            unit.start.byte == 0 && matches!(unit.tag, Tag::Verb | Tag::Noun | Tag::Quality)
        });
        let unused = words & own.set() & !self.used & !passage.padding;
        let unknown = unused & !passage.listed();
        let eighths_off =
            unused.count_ones() + 2 * unknown.count_ones() + 2 * u32::from(self.borrows);
        (0..eighths_off).fold(u8::MAX, |confidence, _| confidence - confidence / 8)
    }
}

fn link_of(test: &[Item]) -> Link {
    test.first().map_or(Link::Optional, |item| item.link)
}
