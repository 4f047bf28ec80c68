//! A parse that can be interrupted between any two steps.

use core::fmt;

use super::architecture::Running;
use super::parser::Parser;
use super::tree::Tree;
use crate::format::Result;
use crate::format::memory::Arena;
use crate::network::arithmetic::with_arithmetic;
use crate::network::{Arithmetic, Scratch};
use crate::parsers::{Analysis, Work};
use crate::text::input::Input;
use crate::text::source::Source;
use crate::words::node::Node;
use crate::words::segmenter::scan::Scan;
use crate::words::{Milestone, Sentence};

/// A parse in progress. Dropping it abandons the parse. Any heap that it took is then freed by
/// the parser's next sentence, or when the parser is dropped.
pub struct Job<'p, 'a> {
    pub(super) parser: &'p mut Parser<'a>,
    input: Input<'p>,
    scan: Scan,
    driver: Running<'a>,
    reached: Result<Milestone>,
}

impl<'a> Parser<'a> {
    /// Parses a sentence. Input that holds no words gives a tree of none.
    pub fn parse<'p>(&'p mut self, input: impl Into<Input<'p>>) -> Result<Tree<'p>> {
        self.start(input).finish()
    }

    /// Begins to parse a sentence, for a caller who wants the work done [a step](Job::step) at a time.
    pub fn start<'p>(&'p mut self, input: impl Into<Input<'p>>) -> Job<'p, 'a> {
        Job {
            driver: self.model.driver.start(),
            parser: self,
            input: input.into(),
            scan: Scan::default(),
            reached: Ok(Milestone::Started),
        }
    }
}

impl<'p, 'a> Job<'p, 'a> {
    /// Does a bounded piece of work: for a greedy model one boundary, one word or one transition.
    /// Returns whether the parse is complete. After an error, every later call gives that error again.
    pub fn step(&mut self) -> Result<bool> {
        Ok(self.run(Milestone::Started)? == Milestone::Parsed)
    }

    /// Does whatever work is left, and gives the tree.
    #[inline]
    pub fn finish(mut self) -> Result<Tree<'p>> {
        self.run(Milestone::Parsed)?;
        Ok(self.into_tree())
    }

    /// Finds the words only: the tree's tags and arcs mean nothing.
    #[doc(hidden)]
    pub fn segment(mut self) -> Result<Tree<'p>> {
        self.run(Milestone::Segmented)?;
        Ok(self.into_tree())
    }

    /// Does only what it takes to know where the sentence ends, which for a joint model is far less
    /// than finding its words. Only the tree's `end`, `was_cut` and `is_provisional` mean anything.
    /// A joint model's full parse ends sooner if the words overflow the workspace.
    #[doc(hidden)]
    pub fn delimit(mut self) -> Result<Tree<'p>> {
        self.run(Milestone::Delimited)?;
        Ok(self.into_tree())
    }

    /// Gives the words the [nodes](Tree::nodes) that an earlier parse of them did, and does not parse.
    #[doc(hidden)]
    pub fn finish_as(mut self, nodes: &[Node]) -> Result<Tree<'p>> {
        self.run(Milestone::Segmented)?;
        for (place, node) in self.parser.memory.nodes.iter_mut().zip(nodes) {
            *place = *node;
        }
        Ok(self.into_tree())
    }

    /// What the last step left in the hidden layer of a greedy `f32` model, before its activation.
    #[cfg(feature = "f32")]
    #[doc(hidden)]
    pub fn hidden_sums(&mut self) -> Option<&[f32]> {
        type F32 = crate::network::arithmetic::float::Float<f32>;
        let memory = &mut self.parser.memory;
        let scratch = Scratch::<F32>::new(Arena::new(memory.numbers), &memory.needs)?;
        (self.reached == Ok(Milestone::Parsing)).then_some(scratch.sums)
    }

    /// Does a piece of work, if any is left, and then more until it has reached `goal`.
    #[inline(never)]
    pub(super) fn run(&mut self, goal: Milestone) -> Result<Milestone> {
        if self.reached? != Milestone::Parsed {
            self.reached =
                with_arithmetic!(self.parser.model.precision(), A => self.run_in::<A>(goal));
            if self.reached.is_err() {
                self.parser.heap.release();
            }
        }
        self.reached
    }

    #[inline(always)]
    fn run_in<A: Arithmetic>(&mut self, goal: Milestone) -> Result<Milestone> {
        let (driver, mut work) = self.work::<A>()?;
        driver.run(&mut work, goal)
    }

    /// The driver, and all that it works with.
    #[inline(always)]
    pub(super) fn work<A: Arithmetic>(&mut self) -> Result<(&mut Running<'a>, Work<'_, 'a, A>)> {
        let Parser {
            model,
            memory,
            heap,
            search,
        } = self.parser;
        let scratch = Scratch::<A>::new(Arena::new(memory.numbers), &memory.needs);
        let work = Work {
            preprocessor: &model.preprocessor,
            sentence: Sentence {
                input: self.input,
                pieces: model.preprocessor.pieces(),
                scan: &mut self.scan,
                spans: memory.spans,
                nodes: memory.nodes,
            },
            scratch: scratch.ok_or(model.driver.malformed())?,
            order: memory.order,
            arena: Arena::new(memory.driver),
            heap,
            search: *search,
        };
        Ok((&mut self.driver, work))
    }

    pub(super) fn into_tree(self) -> Tree<'p> {
        let Parser {
            model,
            memory,
            heap,
            ..
        } = self.parser;
        heap.release();
        let words = self.scan.words;
        let analysis = Analysis {
            source: Source {
                input: self.input,
                spans: memory.spans.get(..words).unwrap_or_default(),
                pieces: model.preprocessor.pieces(),
            },
            nodes: memory.nodes.get(..=words).unwrap_or_default(),
            tags: model.tag_names(),
            labels: model.driver.labels(),
            #[cfg(feature = "morphology")]
            morphology: &model.morphology,
        };
        Tree {
            analysis,
            rules: &model.rules,
            #[cfg(feature = "actions")]
            actions: &model.actions,
            ending: self.scan.ending,
        }
    }
}

impl fmt::Debug for Job<'_, '_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Job")
            .field("input", &self.input)
            .field("reached", &self.reached)
            .finish_non_exhaustive()
    }
}
