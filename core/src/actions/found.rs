//! An action, once it is found. It no longer needs its passage.

use super::passage::Passage;
use super::program::ActionProgram;
use super::sequence::Capture;
use super::unit::{Place, Spelling};
use super::values::{self, Reader};
use crate::format::MAX_SLOTS;
use crate::parsers::Analysis;
use crate::rules;
use crate::text::character::mix;

#[derive(Clone, Copy)]
pub(crate) enum Found {
    /// By an action rule.
    Words {
        /// The number of its name.
        name: u16,
        confidence: u8,
        slots: [Option<Filled>; MAX_SLOTS],
    },
    /// By a tree rule.
    Tree(rules::Found),
}

/// A slot's content.
#[derive(Clone, Copy)]
pub(crate) struct Filled {
    /// The number of its name.
    pub slot: u8,
    pub start: Place,
    pub end: Place,
    /// As a [`Phrase`](crate::format::Phrase) has it.
    pub meaning: u16,
    /// In thousandths. As bytes it needs no padding.
    pub number: Option<[u8; 8]>,
}

impl Filled {
    pub(super) fn of(
        capture: &Capture,
        passage: &Passage,
        program: &ActionProgram,
        tree: &Analysis,
    ) -> Option<Self> {
        let hit = capture.hit;
        let number = match values::KINDS
            .into_iter()
            .find(|&kind| kind as u16 == hit.list)
        {
            Some(kind) => Reader {
                passage,
                program,
                tree,
                at: hit.at.start,
            }
            .value(kind),
            None => program.number(hit.meaning),
        };
        Some(Self {
            slot: capture.slot,
            start: passage.unit(capture.at.start)?.start,
            end: passage.unit(capture.at.end.wrapping_sub(1))?.after(),
            meaning: hit.meaning,
            number: number.map(i64::to_le_bytes),
        })
    }

    /// A hash that is the same for slots that say the same.
    pub(super) fn signature(&self, tree: &Analysis) -> u32 {
        let words = self.start.word..self.end.word.saturating_add(1);
        let spelling = words.fold(Spelling::EMPTY, |spelling, word| {
            spelling.extended(tree.form(word))
        });
        mix(mix(spelling.hash, self.slot.into()), self.meaning.into())
    }
}
