//! Finds a test's phrases among a passage's hits.
//!
//! There is no backtracking. A pass from the last item to the first finds where each may end if the
//! rest is to follow, and a pass the other way then picks the hits. So time is items times hits.

use super::passage::{Hit, Passage, Set, Stretch, has, only};
use super::program::runs;
use crate::format::{Item, Link, MAX_SEQUENCE, MAX_SLOTS, Role};

/// What fills a slot.
#[derive(Clone, Copy)]
pub(super) struct Capture {
    pub slot: u8,
    pub at: Stretch,
    /// The first of its phrases, which gives it its value.
    pub hit: Hit,
}

pub(super) type Captures = heapless::Vec<Capture, MAX_SLOTS>;

/// The units of a test's first sequence that is `within` a stretch. It fills the slots that are empty.
#[inline(never)]
pub(super) fn find(
    test: &[Item],
    passage: &Passage,
    within: Stretch,
    captures: &mut Captures,
) -> Option<Set> {
    let is_possible = |item: &Item| {
        passage.may_have(item.list) || item.list <= Role::End as u16 || item.link == Link::AlsoNot
    };
    let mut possible = runs(test, Link::Or).filter(|sequence| sequence.iter().all(is_possible));
    possible.find_map(|items| {
        Sequence {
            items,
            passage,
            within,
        }
        .find(captures)
    })
}

struct Sequence<'s> {
    items: &'s [Item],
    passage: &'s Passage,
    within: Stretch,
}

impl Sequence<'_> {
    #[inline(never)]
    fn find(&self, captures: &mut Captures) -> Option<Set> {
        let mut ends = heapless::Vec::<Set, MAX_SEQUENCE>::new();
        let mut allowed = Set::MAX;
        for (number, item) in self.phrases().rev() {
            ends.push(allowed).ok()?;
            if number == 0 {
                break;
            }
            let mut starts = 0;
            self.each_hit(number, allowed, &mut |hit| starts |= only(hit.at.start));
            let last = starts.checked_ilog2()? as u8;
            allowed = if item.link == Link::Later {
                only(last + 1) - 1
            } else {
                starts
            };
        }

        let filled = captures.len();
        let mut units = 0;
        let mut from = 0;
        for (number, item) in self.phrases() {
            // The earliest hit, and of those the longest.
            let mut best: Option<Hit> = None;
            let rank = |hit: &Hit| (hit.at.start, !hit.at.end);
            self.each_hit(number, ends.pop()?, &mut |hit| {
                let follows =
                    hit.at.start == from || (hit.at.start > from && item.link != Link::Next);
                if follows && best.is_none_or(|best| rank(&hit) < rank(&best)) {
                    best = Some(hit);
                }
            });
            let hit = best?;
            from = hit.at.end;
            units |= hit.at.set();
            capture(captures, filled, item.slot, hit);
        }
        Some(units)
    }

    /// The items that stand for phrases, with their numbers.
    fn phrases(&self) -> impl DoubleEndedIterator<Item = (usize, &Item)> {
        self.items
            .iter()
            .enumerate()
            .filter(|(_, item)| item.link < Link::Also)
    }

    /// Calls `visit` with each hit that an item could be, and that ends at one of `ends`.
    #[inline(never)]
    fn each_hit(&self, number: usize, ends: Set, visit: &mut dyn FnMut(Hit)) {
        let Some([item, after @ ..]) = self.items.get(number..) else {
            return;
        };
        let Stretch { start, end } = self.within;
        if item.list <= Role::End as u16 {
            for gap in (start..end + 1).filter(|&gap| has(ends, gap)) {
                let outside = if item.list == Role::Start as u16 {
                    Stretch::new(start, gap)
                } else {
                    Stretch::new(gap, end)
                };
                if outside.set() & !self.passage.padding == 0 {
                    visit(Hit::plain(item.list, Stretch::new(gap, gap)));
                }
            }
            return;
        }
        for hit in self.passage.hits(item.list) {
            let mut filters = after.iter().take_while(|filter| filter.link >= Link::Also);
            let passes = |filter: &Item| {
                let is_in_list = self.passage.covered_by(filter.list) & hit.at.set() != 0;
                is_in_list == (filter.link == Link::Also)
            };
            if self.within.holds(hit.at) && has(ends, hit.at.end) && filters.all(passes) {
                visit(*hit);
            }
        }
    }
}

/// Fills a slot, or extends one that this sequence has filled. The first `filled` stay as they are.
fn capture(captures: &mut Captures, filled: usize, slot: u8, hit: Hit) {
    if slot == Item::NO_SLOT || hit.at.start == hit.at.end {
        return;
    }
    match captures
        .iter_mut()
        .enumerate()
        .find(|(_, known)| known.slot == slot)
    {
        Some((number, known)) if number >= filled => known.at.end = hit.at.end,
        Some(_) => {}
        None => {
            _ = captures.push(Capture {
                slot,
                at: hit.at,
                hit,
            })
        }
    }
}
