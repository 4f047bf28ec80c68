//! The pipeline, as a state machine: words, then tags, then the tree.

use crate::character::MAX_WORD_BYTES;
use crate::error::INCONSISTENT;
use crate::greedy::Greedy;
#[cfg(feature = "beam")]
use crate::greedy::beam::Beam;
use crate::greedy::transition::{Configuration, Cursor};
use crate::input::{Column, Source};
use crate::node::{NONE, Node};
use crate::precision::{Arithmetic, with_arithmetic};
use crate::segmenter::scan::Scan;
use crate::spelling::{Ignore, has_lower_case};
use crate::tagger::REACH;
use crate::workspace::{Memory, Scratch};
#[cfg(feature = "alloc")]
use crate::{Decoder, architecture::AnyParser, biaffine, heap::Heap, joint};
use crate::{Error, Input, Model, Parser, Result, Tree};

/// A parse in progress. Dropping it abandons the parse.
pub struct Job<'p, 'a> {
    parser: &'p mut Parser<'a>,
    input: Input<'p>,
    stage: Stage,
    scan: Scan,
    has_lower_case: bool,
    #[cfg(feature = "alloc")]
    joint: joint::Progress,
}

/// The next piece of work. The numbers are those of words, from 0.
#[derive(Clone, Copy)]
enum Stage {
    Segment,
    Survey(usize),
    /// The window's leading edge, which starts [`REACH`] places before the first word.
    Tag(usize),
    LookUp(usize),
    LookAhead(usize),
    Parse(Cursor),
    #[cfg(feature = "beam")]
    Search,
    #[cfg(feature = "alloc")]
    Biaffine(biaffine::Phase),
    /// A joint model is at work, on words that are known.
    #[cfg(feature = "alloc")]
    Joint,
    Done,
}

impl<'p, 'a> Job<'p, 'a> {
    pub(crate) fn new(parser: &'p mut Parser<'a>, input: Input<'p>) -> Self {
        Self {
            parser,
            input,
            stage: Stage::Segment,
            scan: Scan::default(),
            has_lower_case: false,
            #[cfg(feature = "alloc")]
            joint: joint::Progress::default(),
        }
    }

    /// Does a bounded piece of work: for a greedy model one boundary, one word or one transition. Returns
    /// whether the parse is complete. After an error, every later call gives that error again.
    pub fn step(&mut self) -> Result<bool> {
        self.run(|_| false)?;
        Ok(matches!(self.stage, Stage::Done))
    }

    /// Does whatever work is left, and gives the tree.
    #[inline]
    pub fn finish(mut self) -> Result<Tree<'p>> {
        self.run(|_| true)?;
        Ok(self.into_tree())
    }

    /// Finds the words only: the tree's tags and arcs mean nothing.
    #[doc(hidden)]
    pub fn segment(mut self) -> Result<Tree<'p>> {
        self.run(|stage| matches!(stage, Stage::Segment))?;
        Ok(self.into_tree())
    }

    /// Does only what it takes to know where the sentence ends, which for a joint model is far less
    /// than finding its words. Only the tree's `end`, `was_cut` and `is_provisional` mean anything.
    /// A joint model's full parse ends sooner if the words overflow the workspace.
    #[doc(hidden)]
    pub fn delimit(mut self) -> Result<Tree<'p>> {
        while !self.scan.is_over && self.scan.ending.offset == 0 && !self.step()? {}
        Ok(self.into_tree())
    }

    /// What the last step left in the hidden layer of a float model, before its activation.
    #[cfg(feature = "f32")]
    #[doc(hidden)]
    pub fn hidden_sums(&mut self) -> Option<&[f32]> {
        crate::blob::require(matches!(self.stage, Stage::Parse(_)))?;
        Some(
            self.parser
                .memory
                .numbers
                .scratch::<crate::precision::float::Float<f32>>()?
                .sums,
        )
    }

    fn into_tree(self) -> Tree<'p> {
        #[cfg(feature = "alloc")]
        self.parser.heap.release();
        let Parser { model, memory, .. } = self.parser;
        let spans = memory.spans.get(..self.scan.words).unwrap_or_default();
        Tree {
            model,
            source: Source::new(self.input, spans, model.pieces()),
            nodes: memory.nodes.get(..=self.scan.words).unwrap_or_default(),
            ending: self.scan.ending,
        }
    }

    #[inline(never)]
    fn run(&mut self, go_on: fn(&Stage) -> bool) -> Result<()> {
        with_arithmetic!(self.parser.model.precision(), A => self.run_in::<A>(go_on))
    }

    #[inline(always)]
    fn run_in<A: Arithmetic>(&mut self, go_on: fn(&Stage) -> bool) -> Result<()> {
        let model = self.parser.model;
        let Memory {
            spans,
            nodes,
            found,
            order,
            numbers,
            #[cfg(feature = "beam")]
            beam,
            ..
        } = &mut self.parser.memory;
        let scratch = &mut numbers.scratch::<A>().ok_or(INCONSISTENT)?;

        #[cfg(feature = "alloc")]
        if let AnyParser::Joint(joint) = &model.parser {
            let mut work = joint::Work {
                model,
                joint,
                input: self.input,
                scan: &mut self.scan,
                spans,
                nodes,
                heap: &mut self.parser.heap,
            };
            while !self.joint.advance(&mut work, scratch)? {
                self.stage = if self.joint.has_words(self.input) {
                    Stage::Joint
                } else {
                    Stage::Segment
                };
                if !go_on(&self.stage) {
                    return Ok(());
                }
            }
            self.stage = Stage::Done;
        }
        while matches!(self.stage, Stage::Segment) {
            if self
                .scan
                .advance(model.segmenter.as_ref(), self.input, spans, scratch)?
            {
                self.stage = if self.scan.words == 0 {
                    Stage::Done
                } else {
                    Stage::Survey(0)
                };
            }
            if !go_on(&self.stage) {
                return Ok(());
            }
        }
        let words = self.scan.words;
        let mut sentence = Sentence {
            model,
            words,
            source: Source::new(self.input, spans, model.pieces()),
            nodes: nodes.get_mut(..=words).ok_or(INCONSISTENT)?,
            order: order.get_mut(..=words).ok_or(INCONSISTENT)?,
            found,
            #[cfg(feature = "beam")]
            beam: beam.borrowed(),
            has_lower_case: &mut self.has_lower_case,
            #[cfg(feature = "alloc")]
            decoder: self.parser.decoder,
        };
        while !matches!(self.stage, Stage::Done) {
            #[cfg(feature = "alloc")]
            let next = sentence.advance_in_heap(self.stage, &mut self.parser.heap, scratch);
            #[cfg(not(feature = "alloc"))]
            let next = sentence.advance(self.stage, scratch);
            self.stage = next?;
            if !go_on(&self.stage) {
                break;
            }
        }
        Ok(())
    }
}

/// A sentence whose words are known, and the stages that remain.
struct Sentence<'s> {
    model: &'s Model<'s>,
    words: usize,
    source: Source<'s>,
    nodes: &'s mut [Node],
    order: &'s mut [u16],
    found: &'s mut [u32],
    #[cfg(feature = "beam")]
    beam: Beam<'s>,
    has_lower_case: &'s mut bool,
    #[cfg(feature = "alloc")]
    decoder: Option<Decoder>,
}

impl<'s> Sentence<'s> {
    /// The stages of a biaffine model, which take over from the tagger.
    #[cfg(feature = "alloc")]
    #[inline(always)]
    fn advance_in_heap<A: Arithmetic>(
        &mut self,
        stage: Stage,
        heap: &mut Heap,
        scratch: &mut Scratch<A>,
    ) -> Result<Stage> {
        let phase = match (stage, &self.model.parser) {
            (Stage::LookUp(_), AnyParser::Biaffine(parser)) => {
                heap.reserve(parser.heap_bytes(A::PRECISION, self.words))?;
                *self.nodes.first_mut().ok_or(INCONSISTENT)? = Node::LOOSE;
                biaffine::Phase::Encode(0, 0)
            }
            (Stage::Biaffine(phase), AnyParser::Biaffine(parser)) => {
                let decoder = self.decoder.unwrap_or(parser.decoder);
                parser
                    .advance(phase, decoder, self.nodes, heap.bytes(), scratch)
                    .ok_or(INCONSISTENT)?
            }
            _ => return self.advance(stage, scratch),
        };
        Ok(if matches!(phase, biaffine::Phase::Done) {
            Stage::Done
        } else {
            Stage::Biaffine(phase)
        })
    }

    #[inline(always)]
    fn greedy(&self) -> Option<&'s Greedy<'s>> {
        self.model.parser.greedy()
    }

    #[inline(always)]
    fn advance<A: Arithmetic>(&mut self, stage: Stage, scratch: &mut Scratch<A>) -> Result<Stage> {
        match stage {
            Stage::Survey(index) => return self.survey(index),
            Stage::Tag(edge) => self.tag(edge, scratch),
            Stage::LookUp(index) => self.look_up(index, scratch),
            Stage::LookAhead(index) => self.look_ahead(index, scratch),
            Stage::Parse(cursor) => self.parse(cursor, scratch),
            #[cfg(feature = "beam")]
            Stage::Search => self
                .greedy()
                .and_then(|parser| self.beam.advance(parser, self.nodes, self.found, scratch))
                .map(|is_done| if is_done { Stage::Done } else { stage }),
            _ => None,
        }
        .ok_or(INCONSISTENT)
    }

    /// Checks a word, and notes what the tagger must know before it starts.
    fn survey(&mut self, index: usize) -> Result<Stage> {
        let (form, word) = (self.source.form(index), index + 1);
        if form.len() > MAX_WORD_BYTES {
            return Err(Error::WordTooLong {
                word,
                limit: MAX_WORD_BYTES,
            });
        }
        if cfg!(feature = "lookups") && self.model.tagger.is_none() && !self.is_tagged(index) {
            return Err(Error::NeedsTags { word });
        }
        *self.has_lower_case = *self.has_lower_case || has_lower_case(form);
        *self.nodes.get_mut(word).ok_or(INCONSISTENT)? = Node::LOOSE;
        Ok(match (word < self.words, &self.model.tagger) {
            (true, _) => Stage::Survey(word),
            (false, Some(_)) => Stage::Tag(0),
            (false, None) => Stage::LookUp(0),
        })
    }

    /// Whether a word has the tags that the model's lookups read.
    fn is_tagged(&self, index: usize) -> bool {
        let lookups = self.greedy().map_or(&[][..], |parser| &parser.lookups);
        let mut tags = lookups.iter().filter_map(|lookup| lookup.recipe.key.tag());
        // Many treebanks leave XPOS blank, so a model that reads both takes either.
        tags.clone().next().is_none() || tags.any(|tag| self.source.column(index, tag).is_some())
    }

    fn tag<A: Arithmetic>(&mut self, edge: usize, scratch: &mut Scratch<A>) -> Option<Stage> {
        let tagger = self.model.tagger.as_ref()?;
        let entering = edge.checked_sub(REACH).filter(|&index| index < self.words);
        let word = entering.map(|index| {
            (
                self.source.form(index),
                Ignore::at(index, *self.has_lower_case),
            )
        });
        // Sliding leaves the last embedding where it was, so padding that follows padding is there already.
        tagger.slide(scratch)?;
        if word.is_some() || edge == 0 || edge == REACH + self.words {
            tagger.embed(word, scratch)?;
        }
        let Some(index) = edge.checked_sub(2 * REACH) else {
            return Some(Stage::Tag(edge + 1));
        };

        let guess = tagger.tag(index, scratch)?;
        let given = self.source.column(index, Column::Upos);
        let tag = given.map_or(guess, |given| {
            tagger.tags.position(given).unwrap_or(tagger.tags.len())
        });
        self.nodes.get_mut(index + 1)?.tag = (tag + 1) as u8;
        Some(match (index + 1 < self.words, tagger.lstm) {
            (true, _) => Stage::Tag(edge + 1),
            (false, Some(_)) => Stage::LookAhead(index),
            (false, None) => Stage::LookUp(0),
        })
    }

    fn look_ahead<A: Arithmetic>(
        &mut self,
        index: usize,
        scratch: &mut Scratch<A>,
    ) -> Option<Stage> {
        self.model
            .tagger
            .as_ref()?
            .look_ahead(index, index + 1 == self.words, scratch)?;
        Some(
            index
                .checked_sub(1)
                .map_or(Stage::LookUp(0), Stage::LookAhead),
        )
    }

    /// Runs the model's lookups on a word. After the last, sets the parser up.
    fn look_up<A: Arithmetic>(&mut self, index: usize, scratch: &mut Scratch<A>) -> Option<Stage> {
        let lookups = &self.greedy()?.lookups;
        if !cfg!(feature = "lookups") || lookups.is_empty() || index == self.words {
            for (value, lookup) in self.found.iter_mut().zip(lookups) {
                *value = lookup.recipe.root;
            }
            *self.nodes.first_mut()? = Node::LOOSE;
            scratch.owners.fill(NONE);
            let cursor = Cursor::start(self.order);
            #[cfg(feature = "beam")]
            if self
                .beam
                .start(&Configuration {
                    nodes: self.nodes,
                    order: self.order,
                    cursor,
                })
                .is_some()
            {
                return Some(Stage::Search);
            }
            return Some(Stage::Parse(cursor));
        }
        let tag = usize::from(self.nodes.get(index + 1)?.tag);
        let guess = self.model.tag_names().get(tag.wrapping_sub(1));
        let column = |column| {
            self.source
                .column(index, column)
                .or(guess.filter(|_| column == Column::Upos))
                .unwrap_or_default()
        };
        for (value, lookup) in self
            .found
            .get_mut((index + 1) * lookups.len()..)?
            .iter_mut()
            .zip(lookups)
        {
            *value = lookup.find(&column);
        }
        Some(Stage::LookUp(index + 1))
    }

    fn parse<A: Arithmetic>(&mut self, cursor: Cursor, scratch: &mut Scratch<A>) -> Option<Stage> {
        let parser = self.greedy()?;
        let mut configuration = Configuration {
            nodes: self.nodes,
            order: self.order,
            cursor,
        };
        parser.advance(&mut configuration, self.found, scratch)?;
        Some(if configuration.is_final() {
            Stage::Done
        } else {
            Stage::Parse(configuration.cursor)
        })
    }
}
