//! Decides what lies between two atoms.

use super::atom::{Atom, Atoms};
use super::boundary::{Boundary, Choices};
use super::context::{Context, Features};
use super::{conventions, expansion};
use crate::format::{self, Expansions, Lexicon, Orthography, Pairs, Precision, require};
use crate::network::{Arithmetic, Matrix, Needs, Picked, Scratch, Table};

#[derive(Clone, Copy)]
pub(crate) struct Segmenter<'a> {
    pub splits: Pairs,
    spaced_words: bool,
    pub orthography: Orthography<'a>,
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
        orthography: &Orthography<'a>,
    ) -> Option<Self> {
        let table = Table::new(&stored.hidden, precision)?;
        let output = Matrix::new(&stored.output, precision, table.width)?;
        require(output.rows == Boundary::ALL.len() && table.count > 0)?;
        expansion::check(&stored.expansions)?;
        Some(Self {
            splits: stored.splits,
            spaced_words: stored.spaced_words,
            orthography: *orthography,
            features: Features {
                mask: stored.features,
                buckets: table.count.try_into().ok()?,
                vocabulary,
                variants: orthography.variants,
            },
            table,
            output,
            expansions: stored.expansions,
        })
    }

    pub fn declare(&self, needs: &mut Needs) {
        needs.layer(self.table.width);
    }

    /// The next atom of a text, which may be running text.
    #[inline(never)]
    pub(super) fn next_atom(&self, atoms: &mut Atoms, text: &str, is_running: bool) -> Atom {
        let atom = atoms.next(text, self.splits, is_running);
        atom.read_with(self.orthography.variants, text)
    }

    /// The best boundary that the gap and the conventions allow. `sentences` is whether one may end here.
    #[inline(never)]
    pub(super) fn classify<A: Arithmetic>(
        &self,
        text: &str,
        context: &Context,
        sentences: bool,
        scratch: &mut Scratch<A>,
    ) -> Option<Boundary> {
        let mut choices = Choices::at(context.gap(), self.spaced_words);
        if !sentences && choices == Choices::TOKEN_OR_SENTENCE {
            return Some(Boundary::Token);
        }
        choices = choices.and(conventions::choices(text, context, &self.orthography));
        if sentences && context.is_after_spaced_stop() {
            choices = choices.and(Choices::SENTENCE);
        }
        let best = match choices.certain() {
            Some(boundary) => boundary,
            None => self.best_of(choices, text, context, scratch)?,
        };
        // Where the caller says that there is one sentence, a sentence's end is still a token's.
        Some(if best == Boundary::Sentence && !sentences {
            Boundary::Token
        } else {
            best
        })
    }

    /// Asks the network. Wherever there is a choice, the end of a token is among the choices.
    #[inline(always)]
    fn best_of<A: Arithmetic>(
        &self,
        choices: Choices,
        text: &str,
        context: &Context,
        scratch: &mut Scratch<A>,
    ) -> Option<Boundary> {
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
            if score > best_score && choices.allow(boundary) {
                best = boundary;
                best_score = score;
            }
        }
        Some(best)
    }
}
