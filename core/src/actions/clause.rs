//! What each clause is: a command, a question, a statement or a report, and negated or not.
//!
//! A clause is a command unless there is clear evidence that it is not. Parsers often take "lights
//! off" for a subject and its predicate, and people often say it.

use super::division::Division;
use super::passage::{Passage, Set, Stretch, has, only};
use super::unit::{Relation, Tag, Unit};
use crate::format::{Kind, Role};
use crate::parsers::Analysis;
use crate::words::node::Position;

const MOST_CLAUSES: usize = 16;

pub(super) type Clauses = heapless::Vec<Clause, MOST_CLAUSES>;

/// What a clause does.
#[derive(Clone, Copy, Debug)]
pub struct Mood {
    /// `None` for a clause that is too long to be read whole.
    pub kind: Option<Kind>,
    /// Whether it has a "not", or the like.
    pub is_negated: bool,
    /// Whether it has no verb, and goes on from the clause before it, as "and the hall" does.
    pub is_fragment: bool,
    pub(super) has_verb: bool,
    /// Whether it is, or follows, something like "she said" or "remind me to".
    is_reported: bool,
}

impl Mood {
    pub(super) const UNREAD: Self = Self {
        kind: None,
        is_negated: false,
        is_fragment: true,
        has_verb: false,
        is_reported: false,
    };
}

#[derive(Clone, Copy)]
pub(super) struct Clause {
    pub at: Stretch,
    pub mood: Mood,
}

/// Finds a passage's clauses, one at a time.
#[derive(Default)]
pub(super) struct Finder {
    division: Division,
    /// The units that can come before a clause's substance.
    openers: Set,
}

impl Finder {
    /// It also notes the passage's padding, and hides its relative clauses.
    #[inline(never)]
    pub fn new(passage: &mut Passage, tree: &Analysis) -> Self {
        let division = Division::of(passage, tree);
        let mut openers =
            passage.units_that(&|unit| matches!(unit.tag, Tag::Punctuation | Tag::Interjection));
        for role in [Role::Opener, Role::And, Role::Or, Role::But] {
            openers |= passage.covered_by(role as u16);
        }
        passage.padding = openers | passage.covered_by(Role::Request as u16);
        // "The lamp that is off" asks for nothing to be off, but "that is in the hall" says which lamp.
        if division.relative != 0 {
            let naming = passage.units_that(&|unit| matches!(unit.tag, Tag::Noun | Tag::Quality));
            passage.hide(division.relative & !naming);
        }
        Self { division, openers }
    }

    /// Adds the next clause, and hides its asides. Returns whether there may be more, and room for them.
    /// `before` is the mood of the clause before the passage.
    #[inline(never)]
    pub fn add_clause(
        &self,
        passage: &mut Passage,
        tree: &Analysis,
        before: Option<Mood>,
        clauses: &mut Clauses,
    ) -> bool {
        let start = clauses.last().map_or(0, |last| last.at.end);
        let from = |unit| Stretch::new(unit, passage.len()).set();
        let first_of = |units: Set| (units | only(passage.len())).trailing_zeros() as u8;
        let first = first_of(from(start) & !self.openers);
        let end = first_of(from(first + 1) & self.division.starts);
        let at = Stretch::new(start, end);

        hide_asides(passage, at, first);
        let evidence = Evidence {
            passage,
            tree,
            division: &self.division,
            at,
            first,
        };
        let mut mood = evidence.mood(clauses.last().map(|last| last.mood).or(before));
        if !mood.is_fragment && evidence.goes_on_with_nouns() {
            share_verb(clauses, &mut mood);
        }
        clauses.push(Clause { at, mood }).is_ok() && end < passage.len() && !clauses.is_full()
    }
}

/// Gives a clause's mood to the conjuncts before it, if they are still waiting for a verb, as in
/// 把客厅和卧室的灯打开.
fn share_verb(clauses: &mut [Clause], mood: &mut Mood) {
    let Some(first) = clauses.iter().rposition(|it| !it.mood.is_fragment) else {
        return;
    };
    let conjuncts = clauses.get_mut(first..).unwrap_or_default();
    if conjuncts
        .iter()
        .all(|it| !it.mood.has_verb && it.mood.kind == Some(Kind::Command))
    {
        mood.is_negated |= conjuncts.iter().any(|it| it.mood.is_negated);
        for conjunct in conjuncts {
            conjunct.mood = Mood {
                is_fragment: conjunct.mood.is_fragment,
                ..*mood
            };
        }
        mood.is_fragment = true;
    }
}

/// Hides what a clause names only to rule it out, as in "instead of red" and "…, not the bedroom".
fn hide_asides(passage: &mut Passage, clause: Stretch, first: u8) {
    let asides = passage.markers(Role::Aside);
    let negations = passage.markers(Role::Negation);
    if (asides | negations) & clause.set() == 0 {
        return;
    }
    let nouns = passage.tagged(Tag::Noun);
    for start in clause.start..clause.end {
        let follows_noun = nouns & Stretch::new(first, start).set() != 0;
        let role = match start {
            _ if has(asides, start) => Role::Aside,
            _ if has(negations, start) && follows_noun => Role::Negation,
            _ => continue,
        };
        let Some(marker) = passage.hit_at(start, role) else {
            continue;
        };
        let end = end_of_phrase(passage, marker.at.end, clause.end);
        // A "not" that has a verb after it, or an auxiliary before it, is the clause's own.
        let verbs = passage.units_that(&|unit| matches!(unit.tag, Tag::Verb | Tag::Auxiliary));
        let is_of_verb = verbs & Stretch::new(start.saturating_sub(1), clause.end).set() != 0;
        if role == Role::Aside || (end > marker.at.end && !is_of_verb) {
            passage.hide(Stretch::new(start, end).set());
        }
    }
}

/// The end of the noun phrase that starts at `unit`. One that starts with a verb goes to the `limit`.
fn end_of_phrase(passage: &Passage, mut unit: u8, limit: u8) -> u8 {
    if passage.tag(unit) == Tag::Verb {
        return limit;
    }
    for tag in [Tag::Lead, Tag::Pronoun, Tag::Quality, Tag::Noun] {
        while unit < limit && passage.tag(unit) == tag {
            unit += 1;
        }
    }
    unit
}

/// What there is to tell one clause's mood by.
struct Evidence<'e> {
    passage: &'e Passage,
    tree: &'e Analysis<'e>,
    division: &'e Division,
    at: Stretch,
    /// Its first unit after "please" and the like.
    first: u8,
}

impl Evidence<'_> {
    fn mood(&self, previous: Option<Mood>) -> Mood {
        let opening = Stretch::new(self.at.start, self.first).set();
        let opens_with = |role: Role| self.passage.covered_by(role as u16) & opening != 0;
        let verbs = self.passage.tagged(Tag::Verb);
        let has_verb = verbs & self.at.set() != 0;
        let ceased = self.passage.markers(Role::Cease) & verbs >> 1;
        let is_negated =
            (self.passage.markers(Role::Negation) | ceased) & self.at.set() & !opening != 0;
        let is_new_sentence = self.division.after_stops & (opening | only(self.first)) != 0;

        let mut mood = Mood {
            kind: Some(Kind::Command),
            is_negated,
            is_fragment: false,
            has_verb,
            is_reported: self.has(Role::Report),
        };
        let mut inherited = Kind::Command;
        if let Some(previous) = previous.filter(|_| !is_new_sentence) {
            let was_cut_here = previous.kind.is_none() && self.at.start == 0;
            if was_cut_here || !(has_verb || self.has_tag(Tag::Auxiliary)) {
                let is_negated = is_negated || previous.is_negated;
                // "Everything but the hall" must not borrow its way to an action on the hall.
                let is_fragment = was_cut_here || !opens_with(Role::But);
                return Mood {
                    is_negated,
                    is_fragment,
                    ..previous
                };
            }
            // "Don't turn off the lights or mute the radio", "he came in and turned them off".
            mood.is_negated |= previous.is_negated && opens_with(Role::Or);
            mood.is_reported |= previous.is_reported && !opens_with(Role::But);
            if previous.has_verb && (opens_with(Role::And) || opens_with(Role::Or)) {
                inherited = previous.kind.unwrap_or(Kind::Report);
            }
        }
        let is_subordinate = self.division.subordinate & (opening | only(self.first)) != 0;
        let is_conditional = self.passage.markers(Role::Condition) != 0;
        mood.kind = Some(match self.own_kind() {
            Some(Kind::Question) => Kind::Question,
            _ if mood.is_reported || is_subordinate || is_conditional => Kind::Report,
            kind => kind.unwrap_or(inherited),
        });
        mood
    }

    /// Whether it starts with "and", between two nouns.
    fn goes_on_with_nouns(&self) -> bool {
        has(self.passage.covered_by(Role::And as u16), self.at.start)
            && self.passage.tag(self.at.start.wrapping_sub(1)) == Tag::Noun
            && self.passage.tag(self.first) == Tag::Noun
    }

    /// Its kind, if its own words tell.
    fn own_kind(&self) -> Option<Kind> {
        // "Can you dim the lights" is a command, and "can you tell me which are on" a question.
        let said =
            (self.at.set() & !self.passage.padding | only(self.at.end)).trailing_zeros() as u8;
        if said < self.at.end && has(self.passage.markers(Role::Question), said) {
            Some(Kind::Question)
        } else if self.has(Role::Request) {
            Some(Kind::Command)
        } else if self.has(Role::QuestionMark) {
            Some(Kind::Question)
        } else if self.has(Role::Past) {
            Some(Kind::Report)
        } else if self.has_clear_subject() {
            Some(Kind::Statement)
        } else {
            None
        }
    }

    /// A bare noun before a verb is no evidence if the rules know it, as in "volume increase", or if it
    /// is the device's own name. One that they do not know is, unless the rest is as terse: "tv mute".
    fn has_clear_subject(&self) -> bool {
        if let Some(first) = self
            .passage
            .unit(self.first)
            .filter(|it| it.tag == Tag::Verb)
        {
            // As in "dimming the lights saves power".
            let head = self.tree.node(first.start.word).head;
            return first.relation == Relation::Subject && !self.is_after_stop(head);
        }
        let within =
            |hold: &dyn Fn(&Unit) -> bool| -> Set { self.passage.units_that(hold) & self.at.set() };
        let units = self
            .passage
            .units
            .get(self.at.start.into()..self.at.end.into());
        let mut subjects = units
            .unwrap_or_default()
            .iter()
            .filter(|it| it.relation == Relation::Subject);
        subjects.any(|subject| {
            let word = subject.start.word;
            let head = self.tree.node(word).head;
            let verb = within(&|unit| unit.start.word == head && unit.tag == Tag::Verb);
            let own = within(&|unit| unit.start.word == word);
            let has_determiner = |at: &dyn Fn(Position) -> bool| {
                within(&|unit| unit.relation == Relation::Determiner && at(unit.start.word)) != 0
            };
            let listed = self.passage.listed();
            let is_stranger = own & (listed | self.passage.padding) == 0
                && (verb & listed == 0 || has_determiner(&|it| it > head));
            let is_clear = subject.tag == Tag::Pronoun
                || is_stranger
                || has_determiner(&|it| self.tree.node(it).head == word);
            within(&|unit| unit.relation == Relation::Auxiliary) != 0 || (verb != 0 && is_clear)
        })
    }

    /// Whether a word lies in a later sentence than this clause. A line may hold several.
    fn is_after_stop(&self, word: Position) -> bool {
        let later = Stretch::new(self.first + 1, self.passage.len()).set();
        let next_sentence = (self.division.after_stops & later).trailing_zeros() as u8;
        let opening = self.passage.unit(next_sentence);
        opening.is_some_and(|unit| unit.start.word <= word)
    }

    fn has(&self, role: Role) -> bool {
        self.passage.markers(role) & self.at.set() != 0
    }

    fn has_tag(&self, tag: Tag) -> bool {
        self.passage.tagged(tag) & self.at.set() != 0
    }
}
