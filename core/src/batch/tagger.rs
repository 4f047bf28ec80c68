//! The tagger, a layer at a time.

use super::power::Power;
use super::room::{Room, copy_short};
use super::window::{Spelt, Terms};
use crate::format::{Activation, Column};
use crate::network::arithmetic::int8::Int8;
use crate::network::kernel::columns::{Columns, Row};
use crate::network::slices::{row, row_mut};
use crate::network::{Arithmetic, Matrix, Scratch};
use crate::text::source::Source;
use crate::text::spelling::{Ignore, has_lower_case};
use crate::words::Sentence;
use crate::words::node::Node;
use crate::words::tagger::Tagger;
use crate::words::window::{Precomputed, REACH, WINDOW};

/// A tagger's matrices, laid out afresh.
#[derive(Debug)]
pub(super) struct Layers {
    /// `None` if the blob has terms of its own. Those are rounded, and so must be used.
    terms: Option<Terms>,
    /// The hidden layer's.
    activation: Power,
    output: Columns,
    projection: Columns,
    lstm: Option<Columns>,
}

pub(super) fn columns_of(matrix: &Matrix) -> Option<Columns> {
    Columns::new(&Row::all_of(matrix.data, matrix.rows, matrix.columns)?)
}

impl Layers {
    /// `frequent` has one word on each line.
    pub fn new(tagger: &Tagger, frequent: &str) -> Option<Self> {
        Some(Self {
            terms: match tagger.precomputed {
                Some(_) => None,
                None => Some(Terms::new(tagger, frequent)?),
            },
            activation: Power::of(activation_of(tagger)),
            output: columns_of(&tagger.output)?,
            projection: columns_of(&tagger.projection.as_ref()?.matrix)?,
            lstm: match &tagger.lstm {
                Some(lstm) => Some(columns_of(&lstm.gates)?),
                None => None,
            },
        })
    }

    /// Gives each node its tag, and leaves the words' vectors in `scratch.vectors`.
    pub fn tag(
        &self,
        tagger: &Tagger,
        sentence: &mut Sentence,
        scratch: &mut Scratch<Int8>,
        room: &mut Room,
    ) -> Option<()> {
        let words = sentence.words();
        let places = places(sentence.source(), words);
        match &self.terms {
            Some(terms) => sum_terms(terms, tagger, places, scratch.sums, room)?,
            None => sum_rounded(tagger.precomputed.as_ref()?, tagger, places, scratch, room)?,
        }

        let [hidden, inputs] = [tagger.hidden.outputs(), tagger.embeddings.width];
        let sums = room.sums.of_length(words * hidden)?;
        let embeddings = room.embeddings.of_length((words + 2 * REACH) * inputs)?;
        let values = room.values.of_length(words * (hidden + inputs))?;
        for (index, values) in values
            .chunks_exact_mut(hidden + inputs)
            .take(words)
            .enumerate()
        {
            let sums = row(sums, index, hidden)?;
            self.activation
                .activate(activation_of(tagger), sums, values)?;
            copy_short(
                row(embeddings, index + REACH, inputs)?,
                values.get_mut(hidden..)?,
            )?;
        }

        let projection = tagger.projection.as_ref()?;
        for index in 0..words {
            let values = values.get(index * (hidden + inputs)..)?;
            self.output.multiply(values, scratch.scores)?;
            self.projection.multiply(values, scratch.sums)?;
            let guess = Int8::top_two(scratch.scores.get(..tagger.output.rows)?)?.class;
            let given = sentence.source().column(index, Column::Upos);
            *sentence.nodes.get_mut(index + 1)? = Node {
                tag: tagger.number_of(given, guess),
                ..Node::UNATTACHED
            };
            let sums = scratch.sums.get(..projection.outputs())?;
            let vector = row_mut(scratch.vectors, index, tagger.vector)?;
            Int8::activate(&projection.activation, sums, vector)?;
        }
        Some(())
    }

    /// Finishes the vector of word `index`, as [`Tagger::look_ahead`] does.
    #[inline(always)]
    pub fn look_ahead(
        &self,
        tagger: &Tagger,
        index: usize,
        is_last: bool,
        scratch: &mut Scratch<Int8>,
    ) -> Option<()> {
        match &self.lstm {
            Some(gates) => tagger.look_ahead_by(index, is_last, scratch, |vector, sums| {
                gates.multiply(vector, sums)
            }),
            None => Some(()),
        }
    }
}

#[inline(always)]
fn activation_of<'t>(tagger: &'t Tagger) -> &'t Activation<'t> {
    let precomputed = tagger.precomputed.as_ref();
    precomputed.map_or(&tagger.hidden.activation, Precomputed::activation)
}

/// The sentence's words, with padding before and after them. A word's window starts at its own index.
#[inline(always)]
fn places(source: Source, words: usize) -> impl ExactSizeIterator<Item = Spelt> {
    let has_lower_case = (0..words).any(|index| has_lower_case(source.form(index)));
    (0..words + 2 * REACH).map(move |place| {
        let index = place.checked_sub(REACH).filter(|&index| index < words)?;
        Some((source.form(index), Ignore::at(index, has_lower_case)))
    })
}

/// Fills `room.embeddings`, and `room.sums` with the hidden layers' sums.
fn sum_terms<'w>(
    terms: &Terms,
    tagger: &Tagger,
    places: impl ExactSizeIterator<Item = Spelt<'w>>,
    spare: &mut [i16],
    room: &mut Room,
) -> Option<()> {
    let [hidden, inputs] = [tagger.hidden.outputs(), tagger.embeddings.width];
    let words = places.len() - 2 * REACH;
    let embeddings = room.embeddings.of_length(places.len() * inputs)?;
    // The padding's terms go to words that do not exist too, and those have totals that nothing reads.
    room.totals.clear();
    room.totals.resize((places.len() + WINDOW) * hidden, 0);
    for (place, word) in places.enumerate() {
        let totals = room.totals.get_mut(place * hidden..)?;
        terms.add(
            tagger,
            word,
            spare,
            embeddings.get_mut(place * inputs..)?,
            totals,
        )?;
    }

    let totals = room
        .totals
        .get(2 * REACH * hidden..)?
        .get(..words * hidden)?;
    terms.scale(totals, room.sums.of_length(totals.len())?)
}

/// The same, for a blob that has terms of its own.
fn sum_rounded<'w>(
    precomputed: &Precomputed,
    tagger: &Tagger,
    places: impl ExactSizeIterator<Item = Spelt<'w>>,
    scratch: &mut Scratch<Int8>,
    room: &mut Room,
) -> Option<()> {
    let [hidden, inputs] = [tagger.hidden.outputs(), tagger.embeddings.width];
    let words = places.len() - 2 * REACH;
    let embeddings = room.embeddings.of_length(places.len() * inputs)?;
    let mut known = alloc::vec::Vec::with_capacity(places.len());
    for (word, embedding) in places.zip(embeddings.chunks_exact_mut(inputs)) {
        known.push(tagger.embed::<Int8>(word, scratch.sums, embedding)?);
    }
    let sums = room.sums.of_length(words * hidden)?;
    for (index, known) in known.array_windows().enumerate() {
        let window = embeddings.get(index * inputs..)?;
        let sums = row_mut(sums, index, hidden)?;
        precomputed.sum::<Int8>(known, window, inputs, sums, scratch.scores)?;
    }
    Some(())
}
