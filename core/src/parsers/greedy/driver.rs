//! The stages of a greedy parse: words and tags, then lookups, then transitions.

use super::beam::Beam;
use super::classifier::Classifier;
use super::hidden::SlotMemory;
use super::lookup::Lookups;
use super::transition::{Configuration, Cursor};
use crate::format::memory::Budget;
use crate::format::{self, Error, Names, Result, Section};
use crate::network::{Arithmetic, Needs, Ram};
use crate::parsers::driver::{Driver, Parts, SearchOptions, Work, until};
use crate::words::{self, Milestone};

#[derive(Clone)]
pub(crate) struct Parser<'a> {
    pub labels: Names<'a>,
    lookups: Lookups<'a>,
    pub classifier: Classifier<'a>,
}

/// The next piece of work.
pub(crate) enum Progress {
    Preprocess(words::Progress),
    /// A word, from 0. After the last, the parse is set up.
    LookUp(usize),
    Parse(Cursor),
    SearchBeam,
}

impl Default for Progress {
    fn default() -> Self {
        Self::Preprocess(words::Progress::default())
    }
}

/// The parser's own part of the workspace.
struct Memory<'m> {
    beam: Beam<'m>,
    slots: SlotMemory<'m>,
}

impl<'a> Driver<'a> for Parser<'a> {
    type Progress = Progress;

    const MALFORMED: Error = format::Greedy::MALFORMED;

    #[inline(always)]
    fn load(parts: &Parts<'a>) -> Result<Option<Self>> {
        let lookups = Lookups::load(&parts.blob)?;
        parts.blob.load(|stored: &format::Greedy| {
            let classifier = Classifier::new(stored, parts.precision, parts.vector, lookups.len())?;
            Some(Self {
                labels: stored.labels,
                lookups,
                classifier,
            })
        })
    }

    fn copy_to(&mut self, ram: &mut Ram<'a>) {
        self.classifier.copy_to(ram);
    }

    fn labels(&self) -> &Names<'a> {
        &self.labels
    }

    fn declare(&self, needs: &mut Needs, search: SearchOptions) -> Budget {
        self.classifier.declare(needs);
        let found = Budget::per_node(self.lookups.len() * size_of::<u32>());
        found
            .plus(self.classifier.hidden.budget())
            .plus(Beam::budget(search.beam))
    }

    #[cfg(feature = "alloc")]
    fn heap_bytes(&self, _: format::Precision, _: usize) -> usize {
        0
    }

    #[inline(always)]
    fn run<A: Arithmetic>(
        &self,
        progress: &mut Progress,
        work: &mut Work<A>,
        goal: Milestone,
    ) -> Result<Milestone> {
        let mut memory = self.memory(work).ok_or(Self::MALFORMED)?;
        until(goal, || self.step(progress, &mut memory, work))
    }
}

impl Parser<'_> {
    /// The parts that hold 32-bit numbers come first, so that none needs padding.
    #[inline(always)]
    fn memory<'w, A: Arithmetic>(&self, work: &mut Work<'w, '_, A>) -> Option<Memory<'w>> {
        let hidden = &self.classifier.hidden;
        let nodes = work.sentence.nodes.len();
        let found = work.arena.take(nodes * self.lookups.len())?;
        let rows = work.arena.take(hidden.slots.len())?;
        let beam = Beam::new(&mut work.arena, work.search.beam, nodes)?;
        let slots = SlotMemory {
            found,
            lookups: self.lookups.len(),
            rows,
            cached: work.arena.take(hidden.ways)?,
            selected: work.arena.take(hidden.selectors.len())?,
        };
        Some(Memory { beam, slots })
    }

    #[inline(always)]
    fn step<A: Arithmetic>(
        &self,
        progress: &mut Progress,
        memory: &mut Memory,
        work: &mut Work<A>,
    ) -> Result<Milestone> {
        let is_final = match progress {
            Progress::Preprocess(words) => {
                let reached = work.preprocess(words)?;
                if reached == Milestone::Tagged {
                    *progress = Progress::LookUp(0);
                }
                return Ok(reached);
            }
            Progress::LookUp(index) if self.lookups.len() > 0 && *index < work.sentence.words() => {
                let tagger = work.preprocessor.tagger.as_ref();
                self.lookups
                    .run(*index, &work.sentence, tagger, memory.slots.found)?;
                *index += 1;
                return Ok(Milestone::Tagged);
            }
            Progress::LookUp(_) => {
                *progress = self.start(memory, work).ok_or(Self::MALFORMED)?;
                Some(false)
            }
            Progress::Parse(cursor) => self.transition(cursor, &mut memory.slots, work),
            Progress::SearchBeam => work.sentence.tree().and_then(|tree| {
                memory
                    .beam
                    .advance(&self.classifier, tree, &mut memory.slots, &mut work.scratch)
            }),
        };
        Ok(if is_final.ok_or(Self::MALFORMED)? {
            Milestone::Parsed
        } else {
            Milestone::Parsing
        })
    }

    /// Puts the root on the stack and the words in the buffer.
    #[inline(always)]
    fn start<A: Arithmetic>(&self, memory: &mut Memory, work: &mut Work<A>) -> Option<Progress> {
        self.lookups.give_root(memory.slots.found);
        memory.slots.clear_cache();
        let nodes = work.sentence.tree()?;
        let order = work.order.get_mut(..nodes.len())?;
        let cursor = Cursor::start(order);
        Some(
            match memory.beam.start(&Configuration {
                nodes,
                order,
                cursor,
            }) {
                Some(()) => Progress::SearchBeam,
                None => Progress::Parse(cursor),
            },
        )
    }

    /// Makes one move, and returns whether the tree is complete.
    #[inline(always)]
    fn transition<A: Arithmetic>(
        &self,
        cursor: &mut Cursor,
        slots: &mut SlotMemory,
        work: &mut Work<A>,
    ) -> Option<bool> {
        let nodes = work.sentence.tree()?;
        let order = work.order.get_mut(..nodes.len())?;
        let mut configuration = Configuration {
            nodes,
            order,
            cursor: *cursor,
        };
        self.classifier
            .advance(&mut configuration, slots, &mut work.scratch)?;
        *cursor = configuration.cursor;
        Some(configuration.is_final())
    }
}
