//! The tagger's hidden layer, word by word, and precomputed for the most frequent words.
//!
//! That layer's dot products are a sum with a *term* for each place of the window. A word has five
//! terms, which go to itself and to its four neighbours. Unlike those that a
//! [blob](crate::words::window) may have, these are not rounded, so they change no result.

use alloc::vec::Vec;

use super::room::copy_short;
use crate::format::require;
use crate::network::arithmetic::int8::Int8;
use crate::network::kernel;
use crate::network::kernel::columns::{Columns, Row};
use crate::network::slices::row;
use crate::text::spelling::Ignore;
use crate::words::tagger::Tagger;
use crate::words::window::WINDOW;

/// The most terms that are kept. More would not stay in the processor's cache.
const MAX_TERMS: usize = 1 << 17;
/// The table of frequent words has two to the power of this many places.
const PLACE_BITS: u32 = 12;
/// The key of what lies beyond a sentence.
const PADDING: u64 = u64::MAX;

/// A word with its capitals' rule, or the padding.
pub(super) type Spelt<'w> = Option<(&'w str, Ignore)>;

#[derive(Debug)]
pub(super) struct Terms {
    /// From an embedding to its terms, for the word two before it first. Each has the layer's scales.
    matrix: Columns,
    /// The width of an embedding.
    inputs: usize,
    /// That of the hidden layer.
    outputs: usize,
    /// By the hash of a key, the number of the most frequent word that has that hash.
    places: Vec<u16>,
    keys: Vec<u64>,
    embeddings: Vec<i8>,
    terms: Vec<i32>,
}

impl Terms {
    /// `frequent` has one word on each line.
    pub fn new(tagger: &Tagger, frequent: &str) -> Option<Self> {
        let inputs = tagger.embeddings.width;
        let layer = &tagger.hidden.matrix;
        let whole = Row::all_of(layer.data, layer.rows, layer.columns)?;
        let mut rows = Vec::new();
        for place in (0..WINDOW).rev() {
            for whole in &whole {
                let weights = row(&whole.weights, place, inputs)?.into();
                rows.push(Row { weights, ..*whole });
            }
        }
        let mut terms = Self {
            matrix: Columns::new(&rows)?,
            inputs,
            outputs: layer.rows,
            places: alloc::vec![u16::MAX; 1 << PLACE_BITS],
            keys: Vec::new(),
            embeddings: Vec::new(),
            terms: Vec::new(),
        };
        let words = frequent.lines().map(|form| Some((form, Ignore::Nothing)));
        let mut sums = alloc::vec![0u32; inputs];
        for word in [None].into_iter().chain(words).take(MAX_TERMS / rows.len()) {
            terms.precompute(tagger, word, bytemuck::cast_slice_mut(&mut sums))?;
        }
        Some(terms)
    }

    fn precompute(&mut self, tagger: &Tagger, word: Spelt, sums: &mut [i16]) -> Option<()> {
        let Some(key) = key_of(word) else {
            return Some(());
        };
        if *self.places.get(place_of(key))? != u16::MAX {
            return Some(());
        }
        let mut embedding = alloc::vec![0; 2 * self.inputs];
        let mut terms = alloc::vec![0; self.matrix.rows()];
        self.compute(tagger, word, sums, &mut embedding, &mut terms)?;
        *self.places.get_mut(place_of(key))? = self.keys.len() as u16;
        self.keys.push(key);
        self.embeddings.extend(embedding.get(..self.inputs)?);
        self.terms.extend(terms);
        Some(())
    }

    /// Turns the totals of some words into their sums.
    pub fn scale(&self, totals: &[i32], sums: &mut [i16]) -> Option<()> {
        self.matrix.scale(self.outputs, totals, sums)
    }

    /// Puts a word's embedding in the front of `embedding`, and adds its terms to that of `totals`.
    #[inline(always)]
    pub fn add(
        &self,
        tagger: &Tagger,
        word: Spelt,
        sums: &mut [i16],
        embedding: &mut [i8],
        totals: &mut [i32],
    ) -> Option<()> {
        let Some(number) = self.find(word) else {
            return self.compute(tagger, word, sums, embedding, totals);
        };
        let terms = row(&self.terms, number, self.matrix.rows())?;
        kernel::vectorised(
            #[inline(always)]
            || {
                for (total, &term) in totals.iter_mut().zip(terms) {
                    *total = total.wrapping_add(term);
                }
            },
        );
        copy_short(row(&self.embeddings, number, self.inputs)?, embedding)
    }

    #[inline(always)]
    fn find(&self, word: Spelt) -> Option<usize> {
        let key = key_of(word)?;
        let number = usize::from(*self.places.get(place_of(key))?);
        (*self.keys.get(number)? == key).then_some(number)
    }

    fn compute(
        &self,
        tagger: &Tagger,
        word: Spelt,
        sums: &mut [i16],
        embedding: &mut [i8],
        totals: &mut [i32],
    ) -> Option<()> {
        tagger.embed::<Int8>(word, sums, embedding.get_mut(..self.inputs)?)?;
        self.matrix.add_dots(embedding, totals)
    }
}

/// A short word's length and bytes, without a capital that is ignored. Frequent words are short.
#[inline(always)]
fn key_of(word: Spelt) -> Option<u64> {
    let Some((form, ignore)) = word else {
        return Some(PADDING);
    };
    require(form.len() < size_of::<u64>())?;
    let (&first, rest) = form.as_bytes().split_first()?;
    let first = match ignore {
        Ignore::Nothing => first,
        Ignore::Initial if first.is_ascii() => first.to_ascii_lowercase(),
        _ => return None,
    };
    let append = |key: u64, &byte: &u8| key << 8 | u64::from(byte);
    Some(rest.iter().fold(append(form.len() as u64, &first), append))
}

#[inline(always)]
fn place_of(key: u64) -> usize {
    (key.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (u64::BITS - PLACE_BITS)) as usize
}
