//! From spellings to tags, and to the vectors that the parser reads.
//!
//! The tagger's hidden layer sees a window of word embeddings. That layer and the middle word's
//! embedding, projected down, start the word's vector. An LSTM that runs from the last word to the
//! first fills the rest, and so tells a greedy parser what is still to come.

use super::window::{Known, Precomputed, RARE, REACH, WINDOW};
use crate::format::{self, Lexicon, Names, Precision, Shortcuts, TILE_COLUMNS, Variant, require};
use crate::network::slices::{clear, copy_aligned, row, row_mut, slide};
use crate::network::{Arithmetic, Dense, Lstm, Matrix, Needs, Picked, Ram, Scratch, Table};
use crate::text::spelling::{Ignore, Speller};

#[derive(Clone, Copy)]
pub(crate) struct Tagger<'a> {
    pub tags: Names<'a>,
    speller: Speller<'a>,
    pub embeddings: Table<'a>,
    shortcuts: Shortcuts<'a>,
    pub hidden: Dense<'a>,
    /// If there is one, it stands in for `hidden`.
    pub precomputed: Option<Precomputed<'a>>,
    pub output: Matrix<'a>,
    pub projection: Option<Dense<'a>>,
    pub lstm: Option<Lstm<'a>>,
    /// The width of a word's vector, a multiple of [`TILE_COLUMNS`].
    pub vector: usize,
}

impl<'a> Tagger<'a> {
    pub fn new(
        stored: &format::Tagger<'a>,
        window: Option<&format::Window<'a>>,
        precision: Precision,
        vocabulary: Lexicon<'a>,
        variants: &'a [Variant],
    ) -> Option<Self> {
        let tags = stored.tags;
        let speller = Speller {
            vocabulary,
            variants,
            features: stored.features,
            buckets: stored.buckets,
        };
        let embeddings = Table::new(&stored.embeddings, precision)?;
        let hidden = Dense::new(&stored.hidden, precision, WINDOW * embeddings.width)?;
        let mut shortcuts = Shortcuts::default();
        let mut precomputed = None;
        if let Some(window) = window {
            let inputs = embeddings.width;
            shortcuts = Shortcuts::of(window, precision, inputs)?;
            if !window.weights.is_empty() {
                precomputed = Some(Precomputed::new(
                    window,
                    precision,
                    inputs,
                    hidden.outputs(),
                )?);
            }
        }
        let output = Matrix::new(&stored.output, precision, hidden.outputs())?;
        let projection = match &stored.projection {
            Some(stored) => Some(Dense::new(
                stored,
                precision,
                hidden.outputs() + embeddings.width,
            )?),
            None => None,
        };
        let projected = projection.as_ref().map_or(0, Dense::outputs);
        let lstm = match &stored.lstm {
            Some(stored) => Some(Lstm::new(stored, precision, projected)?),
            None => None,
        };
        let vector = projected + lstm.map_or(0, |lstm| lstm.units);
        require(embeddings.count == speller.row_count() && vector.is_multiple_of(TILE_COLUMNS))?;
        // A node keeps its tag in a byte, with room for the root's and for an unknown one.
        require(output.rows == tags.len() && tags.len() < usize::from(u8::MAX))?;
        Some(Self {
            tags,
            speller,
            embeddings,
            shortcuts,
            hidden,
            precomputed,
            output,
            projection,
            lstm,
            vector,
        })
    }

    pub fn declare(&self, needs: &mut Needs) {
        needs.window = self.hidden.matrix.columns;
        needs.vector = self.vector;
        needs.layer(self.hidden.outputs() + self.embeddings.width);
        needs.layer(self.output.rows);
        needs.layer(self.vector);
        if let Some(lstm) = self.lstm {
            needs.layer(lstm.gates.rows);
            needs.carry(lstm.units);
        }
    }

    pub fn copy_to(&mut self, ram: &mut Ram<'a>) {
        self.embeddings.copy_to(ram);
        if self.precomputed.is_none() {
            self.hidden.copy_to(ram);
        }
        self.output.copy_to(ram);
        if let Some(projection) = &mut self.projection {
            projection.copy_to(ram);
        }
        if let Some(lstm) = &mut self.lstm {
            lstm.copy_to(ram);
        }
    }

    /// Moves the window's embeddings down one place.
    #[inline(always)]
    pub fn slide<A: Arithmetic>(&self, scratch: &mut Scratch<A>) -> Option<()> {
        slide(
            scratch.window.get_mut(..WINDOW * self.embeddings.width)?,
            self.embeddings.width,
        )
    }

    /// Ends the window with `word`, or with the padding outside the sentence. Returns its number
    /// among the precomputed words.
    #[inline(always)]
    pub fn enter<A: Arithmetic>(
        &self,
        word: Option<(&str, Ignore)>,
        scratch: &mut Scratch<A>,
    ) -> Option<u32> {
        let last = row_mut(scratch.window, WINDOW - 1, self.embeddings.width)?;
        self.embed::<A>(word, scratch.sums, last)
    }

    /// Fills in the `embedding` of that word, and returns that number.
    #[inline(never)]
    pub fn embed<A: Arithmetic>(
        &self,
        word: Option<(&str, Ignore)>,
        sums: &mut [A::Sum],
        embedding: &mut [A::Value],
    ) -> Option<u32> {
        if let Some((form, _)) = word
            && let Some(number) = self.shortcuts.take::<A>(form, embedding)
        {
            return Some(number);
        }
        let mut rows = Picked::new();
        // A word has ten rows at most, so there is room.
        let mut pick = |row| _ = rows.push(row);
        match word {
            Some((form, ignore)) => self.speller.spell(form, ignore, pick),
            None => pick(self.speller.padding_row()),
        }
        self.embeddings.apply::<A>(&rows, sums, embedding)?;
        let precomputed = self.precomputed.as_ref();
        Some(precomputed.map_or(RARE, |precomputed| precomputed.find(&rows)))
    }

    /// Tags the word in the middle of the window, number `index` from 0, and starts its vector.
    #[inline(never)]
    pub fn tag<A: Arithmetic>(
        &self,
        index: usize,
        known: &Known,
        scratch: &mut Scratch<A>,
    ) -> Option<usize> {
        let Scratch {
            window,
            values,
            sums,
            scores,
            vectors,
            ..
        } = scratch;
        match &self.precomputed {
            Some(precomputed) => {
                let inputs = self.embeddings.width;
                let sums = precomputed.sum::<A>(known, window, inputs, sums, scores)?;
                A::activate(precomputed.activation(), sums, values)?;
            }
            None => self.hidden.apply::<A>(window, sums, values)?,
        }
        let tag = A::top_two(self.output.apply::<A>(values, sums)?)?.class;
        if let Some(projection) = &self.projection {
            let middle = row(window, REACH, self.embeddings.width)?;
            copy_aligned(middle, values.get_mut(self.hidden.outputs()..)?)?;
            projection.apply::<A>(values, sums, vectors.get_mut(index * self.vector..)?)?;
        }
        Some(tag)
    }

    /// What a node holds for the tag that was `given` with its word, or else for the tagger's `guess`.
    #[inline(always)]
    pub fn number_of(&self, given: Option<&str>, guess: usize) -> u8 {
        let rank = match given {
            Some(given) => self.tags.position(given).unwrap_or(self.tags.len()),
            None => guess,
        };
        (rank + 1) as u8
    }

    /// Finishes the vector of word `index`. The vectors of the words after it must be finished.
    #[inline(never)]
    pub fn look_ahead<A: Arithmetic>(
        &self,
        index: usize,
        is_last: bool,
        scratch: &mut Scratch<A>,
    ) -> Option<()> {
        let gates = &self.lstm.as_ref()?.gates;
        self.look_ahead_by(index, is_last, scratch, |vector, sums| {
            gates.apply::<A>(vector, sums).map(drop)
        })
    }

    /// The same, with the caller's own way to `multiply` a vector by the LSTM's matrix.
    #[inline(always)]
    pub fn look_ahead_by<A: Arithmetic>(
        &self,
        index: usize,
        is_last: bool,
        scratch: &mut Scratch<A>,
        multiply: impl FnOnce(&[A::Value], &mut [A::Sum]) -> Option<()>,
    ) -> Option<()> {
        let lstm = self.lstm.as_ref()?;
        let at = self.vector - lstm.units;
        let from_here = scratch.vectors.get_mut(index * self.vector..)?;
        let (vector, later) = from_here.split_at_mut_checked(self.vector)?;
        let cells = scratch.carried.get_mut(..lstm.units)?;
        if is_last {
            clear(bytemuck::cast_slice_mut(vector.get_mut(at..)?))?;
            clear(bytemuck::cast_slice_mut(cells))?;
        } else {
            copy_aligned(later.get(at..self.vector)?, vector.get_mut(at..)?)?;
        }
        multiply(vector, scratch.sums)?;
        let gates = scratch.sums.get(..lstm.gates.rows)?.as_chunks().0;
        A::update_cells(&lstm.activations, gates, cells, vector.get_mut(at..)?)
    }
}
