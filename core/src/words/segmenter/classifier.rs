//! Decides what lies between two atoms.

use super::boundary::Boundary;
use super::context::{Context, Features};
use super::expansion;
use crate::format::{self, Expansions, Lexicon, Pairs, Precision, require};
use crate::network::{Arithmetic, Matrix, Needs, Picked, Scratch, Table};

#[derive(Clone, Copy)]
pub(crate) struct Segmenter<'a> {
    pub splits: Pairs,
    spaced_words: bool,
    features: Features<'a>,
    table: Table<'a>,
    output: Matrix<'a>,
    pub expansions: Expansions<'a>,
}

impl<'a> Segmenter<'a> {
    pub fn new(
        stored: &format::Segmenter<'a>,
        precision: Precision,
        vocabulary: Lexicon<'a>,
    ) -> Option<Self> {
        let table = Table::new(&stored.hidden, precision)?;
        let output = Matrix::new(&stored.output, precision, table.width)?;
        require(output.rows == Boundary::ALL.len() && table.count > 0)?;
        expansion::check(&stored.expansions)?;
        Some(Self {
            splits: stored.splits,
            spaced_words: stored.spaced_words,
            features: Features {
                mask: stored.features,
                buckets: table.count.try_into().ok()?,
                vocabulary,
            },
            table,
            output,
            expansions: stored.expansions,
        })
    }

    pub fn declare(&self, needs: &mut Needs) {
        needs.layer(self.table.width);
    }

    /// The best boundary that fits the gap. `sentences` is whether one may end here.
    #[inline(never)]
    pub(super) fn classify<A: Arithmetic>(
        &self,
        text: &str,
        context: &Context,
        sentences: bool,
        scratch: &mut Scratch<A>,
    ) -> Option<Boundary> {
        let gap = context.gap();
        if !sentences && !Boundary::None.fits(gap, self.spaced_words) {
            return Some(Boundary::Token);
        }
        if sentences && context.is_after_spaced_stop() {
            return Some(Boundary::Sentence);
        }
        let mut rows = Picked::new();
        context.rows(text, &self.features, &mut rows);
        self.table.apply::<A>(&rows, scratch.sums, scratch.values)?;
        let &[none, word, token, sentence] = self
            .output
            .apply::<A>(scratch.values, scratch.sums)?
            .first_chunk()?;
        let mut best = Boundary::Token;
        let mut best_score = token;
        for (boundary, score) in [
            (Boundary::Sentence, sentence),
            (Boundary::None, none),
            (Boundary::Word, word),
        ] {
            if score > best_score && boundary.fits(gap, self.spaced_words) {
                best = boundary;
                best_score = score;
            }
        }
        // Where the caller says that there is one sentence, a sentence's end is still a token's.
        Some(if best == Boundary::Sentence && !sentences {
            Boundary::Token
        } else {
            best
        })
    }
}
