//! The stages of a graph-based parse.

use super::decoder::{self, Costs};
use super::network::Parser;
use crate::format::memory::Budget;
use crate::format::{self, Error, Names, Precision, Result, Section};
use crate::network::{Arithmetic, Needs};
use crate::parsers::driver::{Driver, Parts, SearchOptions, Work, until};
use crate::words::{self, Milestone};

/// The next piece of work.
pub(crate) enum Progress {
    Preprocess(words::Progress),
    /// Takes the sentence's block of heap.
    Reserve,
    Parse(Stage),
}

impl Default for Progress {
    fn default() -> Self {
        Self::Preprocess(words::Progress::default())
    }
}

/// A piece of the work that is done in the heap.
#[derive(Clone, Copy)]
pub(crate) enum Stage {
    /// One of the steps of one of the BiLSTM's layers.
    Encode {
        layer: usize,
        step: usize,
    },
    /// A node, as a head.
    Project(usize),
    /// A word's possible heads.
    Score(usize),
    /// One of the decoder's steps.
    Decode(usize),
    /// A word's arc.
    Label(usize),
    Done,
}

impl<'a> Driver<'a> for Parser<'a> {
    type Progress = Progress;

    const MALFORMED: Error = format::Biaffine::MALFORMED;

    #[inline(never)]
    fn load(parts: &Parts<'a>) -> Result<Option<Self>> {
        parts
            .blob
            .load(|stored| Self::new(stored, parts.precision, parts.vector))
    }

    fn labels(&self) -> &Names<'a> {
        &self.labels
    }

    fn declare(&self, needs: &mut Needs, _: SearchOptions) -> Budget {
        self.declare_layers(needs);
        Budget::default()
    }

    fn heap_bytes(&self, precision: Precision, words: usize) -> usize {
        self.table_bytes(precision, words.saturating_add(1))
    }

    #[inline(never)]
    fn run<A: Arithmetic>(
        &self,
        progress: &mut Progress,
        work: &mut Work<A>,
        goal: Milestone,
    ) -> Result<Milestone> {
        until(goal, || self.step(progress, work))
    }
}

impl Parser<'_> {
    fn step<A: Arithmetic>(
        &self,
        progress: &mut Progress,
        work: &mut Work<A>,
    ) -> Result<Milestone> {
        match progress {
            Progress::Preprocess(words) => {
                let reached = work.preprocess(words)?;
                if reached == Milestone::Tagged {
                    *progress = Progress::Reserve;
                }
                Ok(reached)
            }
            Progress::Reserve => {
                work.heap
                    .reserve(self.heap_bytes(A::PRECISION, work.sentence.words()))?;
                *progress = Progress::Parse(Stage::Encode { layer: 0, step: 0 });
                Ok(Milestone::Parsing)
            }
            Progress::Parse(stage) => {
                *stage = self.advance(*stage, work).ok_or(Self::MALFORMED)?;
                Ok(if matches!(stage, Stage::Done) {
                    Milestone::Parsed
                } else {
                    Milestone::Parsing
                })
            }
        }
    }

    /// Does one piece of work, and returns the next.
    fn advance<A: Arithmetic>(&self, stage: Stage, work: &mut Work<A>) -> Option<Stage> {
        let words = work.sentence.words();
        let nodes = work.sentence.tree()?;
        let scratch = &mut work.scratch;
        let tables = &mut self.tables::<A>(work.heap.arena(), nodes.len())?;
        Some(match stage {
            Stage::Encode { layer, step } => {
                self.encode(layer, step, tables, scratch)?;
                if step + 1 < 2 * words {
                    Stage::Encode {
                        layer,
                        step: step + 1,
                    }
                } else if layer + 1 < self.layers.len() {
                    Stage::Encode {
                        layer: layer + 1,
                        step: 0,
                    }
                } else {
                    Stage::Project(0)
                }
            }
            Stage::Project(node) => {
                self.project(node, tables, scratch)?;
                if node < words {
                    Stage::Project(node + 1)
                } else {
                    Stage::Score(1)
                }
            }
            Stage::Score(word) => {
                let margin = self.score(word, tables, scratch)?;
                nodes.get_mut(word)?.note_margin(margin);
                if word < words {
                    Stage::Score(word + 1)
                } else {
                    Stage::Decode(0)
                }
            }
            Stage::Decode(step) => {
                let algorithm = work.search.decoder.unwrap_or(self.decoder);
                let costs = Costs {
                    cells: tables.costs,
                    nodes: nodes.len(),
                };
                let is_decoded =
                    decoder::step(algorithm, step, costs, tables.decoding, tables.heads)?;
                if is_decoded {
                    Stage::Label(1)
                } else {
                    Stage::Decode(step + 1)
                }
            }
            Stage::Label(word) => {
                self.label(word, nodes, tables, scratch)?;
                if word < words {
                    Stage::Label(word + 1)
                } else {
                    Stage::Done
                }
            }
            Stage::Done => Stage::Done,
        })
    }
}
