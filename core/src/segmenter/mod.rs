//! The learned segmenter: from raw text to words, tokens and sentences.

pub(crate) mod atom;
pub(crate) mod context;
mod expansion;
pub(crate) mod scan;

use self::atom::{Gap, Pairs};
use self::context::{Context, Features};
use self::expansion::Expansions;
use crate::blob::{Reader, require};
use crate::layer::{Matrix, Picked, Table};
use crate::lexicon::Lexicon;
use crate::precision::{Arithmetic, Precision};
use crate::workspace::{Needs, Scratch};

/// How many bits count the words of a listed multiword token.
pub const PIECE_BITS: u32 = 4;

/// What lies between two atoms. These are the classifier's outputs, in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Boundary {
    /// The word goes on.
    None,
    /// A new word starts in the same token, as between `John` and `'s`.
    Word,
    /// A new token starts.
    Token,
    /// A new sentence starts.
    Sentence,
}

impl Boundary {
    /// Every boundary, in order.
    pub const ALL: [Self; 4] = [Self::None, Self::Word, Self::Token, Self::Sentence];

    /// Whether this boundary may fall at a gap. `spaced_words` is whether words may hold spaces.
    pub fn fits(self, gap: Gap, spaced_words: bool) -> bool {
        match self {
            Self::None => gap == Gap::Tight || spaced_words,
            Self::Word => gap == Gap::Tight,
            Self::Token | Self::Sentence => true,
        }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Segmenter<'a> {
    splits: Pairs,
    spaced_words: bool,
    features: Features<'a>,
    table: Table<'a>,
    output: Matrix<'a>,
    pub expansions: Expansions<'a>,
}

impl<'a> Segmenter<'a> {
    #[inline(never)]
    pub fn read(
        reader: &mut Reader<'a>,
        precision: Precision,
        vocabulary: Lexicon<'a>,
    ) -> Option<Self> {
        let (splits, spaced_words, mask) = reader.value()?;
        let table = Table::read(reader, precision)?;
        let output = Matrix::read(reader, precision, table.width)?;
        require(output.rows == Boundary::ALL.len() && table.count > 0)?;
        let features = Features {
            mask,
            buckets: table.count.try_into().ok()?,
            vocabulary,
        };
        Some(Self {
            splits,
            spaced_words,
            features,
            table,
            output,
            expansions: Expansions::read(reader)?,
        })
    }

    pub fn declare(&self, needs: &mut Needs) {
        needs.layer(self.table.width);
    }

    /// The best boundary that fits the gap. `sentences` is whether one may end here.
    #[inline(never)]
    fn classify<A: Arithmetic>(
        &self,
        text: &str,
        context: &Context,
        sentences: bool,
        scratch: &mut Scratch<A>,
    ) -> Option<Boundary> {
        let gap = context.after().gap;
        if !sentences && !Boundary::None.fits(gap, self.spaced_words) {
            return Some(Boundary::Token);
        }
        let mut rows = Picked::new();
        context.rows(text, &self.features, &mut rows);
        self.table.apply::<A>(&rows, scratch.sums, scratch.values)?;
        let &[none, word, token, sentence] = self
            .output
            .apply::<A>(scratch.values, scratch.sums)?
            .first_chunk()?;
        let mut best = (Boundary::Token, token);
        for (boundary, score) in [
            (Boundary::Sentence, sentence),
            (Boundary::None, none),
            (Boundary::Word, word),
        ] {
            if score > best.1 && boundary.fits(gap, self.spaced_words) {
                best = (boundary, score);
            }
        }
        // Where the caller says that there is one sentence, a sentence's end is still a token's.
        Some(if best.0 == Boundary::Sentence && !sentences {
            Boundary::Token
        } else {
            best.0
        })
    }
}
