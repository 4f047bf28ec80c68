//! As much of a sentence as is looked at together, and what has been found in it.

use super::program::ActionProgram;
use super::unit::{Spelling, Tag, Unit};
use crate::format::{FIRST_LIST, FIRST_PATTERN, Role};
use crate::parsers::Analysis;

/// The most units in a passage, and so in a clause.
pub(super) const MOST_UNITS: usize = 48;
const MOST_HITS: usize = 96;

/// Some of a passage's units, or of the gaps before them: a bit for each, from the lowest.
pub(super) type Set = u64;

/// A run of a passage's units.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Stretch {
    pub start: u8,
    /// The unit after its last.
    pub end: u8,
}

impl Stretch {
    pub fn new(start: u8, end: u8) -> Self {
        Self { start, end }
    }

    pub fn set(self) -> Set {
        only(self.end).saturating_sub(only(self.start))
    }

    pub fn holds(self, other: Self) -> bool {
        self.start <= other.start && other.end <= self.end
    }
}

/// The set of one unit.
pub(super) fn only(unit: u8) -> Set {
    1 << (unit % 64)
}

pub(super) fn has(set: Set, unit: u8) -> bool {
    set & only(unit) != 0
}

/// A phrase of a list, where it was found.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Hit {
    pub list: u16,
    /// As a [`Phrase`](crate::format::Phrase) has it.
    pub meaning: u16,
    pub at: Stretch,
}

impl Hit {
    /// One that stands for nothing in the rules.
    pub fn plain(list: u16, at: Stretch) -> Self {
        Self {
            list,
            meaning: u16::MAX,
            at,
        }
    }

    fn is_of_pattern(&self) -> bool {
        (FIRST_PATTERN..FIRST_LIST).contains(&self.list)
    }
}

/// There is no room for another hit.
pub(super) struct Full;

#[derive(Default)]
pub(super) struct Passage {
    pub units: heapless::Vec<Unit, MOST_UNITS>,
    hits: heapless::Vec<Hit, MOST_HITS>,
    /// A bit for each list that has a hit. Most have none, and this tells so at once. Beyond the first
    /// 256, lists share bits.
    lists_met: [u32; 8],
    /// The units that say nothing of what is wanted, such as "please" and "can you".
    pub padding: Set,
}

impl Passage {
    pub fn len(&self) -> u8 {
        self.units.len() as u8
    }

    pub fn unit(&self, number: u8) -> Option<&Unit> {
        self.units.get(usize::from(number))
    }

    pub fn tag(&self, unit: u8) -> Tag {
        self.unit(unit).map_or(Tag::Other, |unit| unit.tag)
    }

    /// The units of which something is true.
    #[inline(never)]
    pub fn units_that(&self, hold: &dyn Fn(&Unit) -> bool) -> Set {
        let units = self.units.iter().rev();
        units.fold(0, |set, unit| set << 1 | Set::from(hold(unit)))
    }

    pub fn tagged(&self, tag: Tag) -> Set {
        self.units_that(&|unit| unit.tag == tag)
    }

    pub fn forget_hits(&mut self) {
        self.hits.clear();
        self.lists_met = [0; _];
    }

    pub fn add(&mut self, hit: Hit) -> Result<(), Full> {
        if let Some(bits) = self.lists_met.get_mut(usize::from(hit.list / 32 % 8)) {
            *bits |= 1 << (hit.list % 32);
        }
        self.hits.push(hit).or(Err(Full))
    }

    /// Adds the hits of the phrases that start at a unit.
    #[inline(never)]
    pub fn look_up(
        &mut self,
        start: u8,
        program: &ActionProgram,
        tree: &Analysis,
    ) -> Result<(), Full> {
        let mut spelling = Spelling::EMPTY;
        let mut end = start;
        while let Some(unit) = self.unit(end) {
            spelling = spelling.extended(unit.text(tree));
            end += 1;
            if spelling.length == 0 || spelling.length > program.longest_phrase {
                break;
            }
            for phrase in program.phrases(spelling.hash) {
                self.add(Hit {
                    list: phrase.list,
                    meaning: phrase.meaning,
                    at: Stretch::new(start, end),
                })?;
            }
        }
        Ok(())
    }

    /// Takes away the hits that touch these units, so that no rule sees them.
    pub fn hide(&mut self, units: Set) {
        for hit in self.hits.iter_mut().filter(|hit| hit.at.set() & units != 0) {
            *hit = Hit::plain(u16::MAX, Stretch::default());
        }
        self.padding |= units;
    }

    /// `false` only if a list has no hit.
    #[inline(always)]
    pub fn may_have(&self, list: u16) -> bool {
        let bits = self.lists_met.get(usize::from(list / 32 % 8));
        bits.is_some_and(|bits| bits >> (list % 32) & 1 != 0)
    }

    #[inline(always)]
    pub fn hits(&self, list: u16) -> impl Iterator<Item = &Hit> {
        let hits: &[Hit] = if self.may_have(list) { &self.hits } else { &[] };
        hits.iter().filter(move |hit| hit.list == list)
    }

    /// The longest of a role's hits that start at a unit.
    #[inline(never)]
    pub fn hit_at(&self, start: u8, role: Role) -> Option<Hit> {
        // The shorter ones were added first.
        self.hits(role as u16)
            .filter(|hit| hit.at.start == start)
            .last()
            .copied()
    }

    /// The units that a list's hits cover.
    #[inline(never)]
    pub fn covered_by(&self, list: u16) -> Set {
        self.hits(list).fold(0, |set, hit| set | hit.at.set())
    }

    /// The units that are in some list of the rules' author.
    pub fn listed(&self) -> Set {
        let hits = self.hits.iter().filter(|hit| hit.list >= FIRST_LIST);
        hits.fold(0, |set, hit| set | hit.at.set())
    }

    /// The gaps that lie inside a phrase or a value.
    pub fn inner_gaps(&self) -> Set {
        let hits = self.hits.iter().filter(|hit| !hit.is_of_pattern());
        hits.fold(0, |set, hit| set | hit.at.set() & !only(hit.at.start))
    }

    /// The first units of a role's hits. One that is part of a longer phrase does not count, as "and"
    /// does not in "an hour and a half".
    #[inline(never)]
    pub fn markers(&self, role: Role) -> Set {
        // If "do not disturb" in one rule could take its "not" away, it would do so for all rules.
        let is_safeguard = matches!(
            role,
            Role::Negation
                | Role::Cease
                | Role::Question
                | Role::QuestionMark
                | Role::Past
                | Role::Report
                | Role::Condition
        );
        let counts = |hit: &Hit| hit.list < FIRST_PATTERN || !(is_safeguard || hit.is_of_pattern());
        let mut markers = 0;
        for marker in self.hits(role as u16) {
            let is_around =
                |hit: &Hit| hit.at.holds(marker.at) && hit.at != marker.at && counts(hit);
            if !self.hits.iter().any(is_around) {
                markers |= only(marker.at.start);
            }
        }
        markers
    }
}
