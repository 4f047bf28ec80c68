//! Multiword tokens that the classifier cannot split: those whose words are no substrings of the
//! token (`della` is `di la`), or meet inside an atom (`cannot`).

use super::PIECE_BITS;
use crate::blob::{Reader, require};
use crate::character::{SEED, extend_hash, folded_hash};
use crate::input::Span;
use crate::lexicon::{Lexicon, Names};

#[derive(Clone, Copy)]
pub(crate) struct Expansions<'a> {
    tokens: Lexicon<'a>,
    /// For each token, its first piece shifted left by [`PIECE_BITS`], and how many it has.
    runs: &'a [u32],
    pub pieces: Names<'a>,
}

impl<'a> Expansions<'a> {
    pub fn read(reader: &mut Reader<'a>) -> Option<Self> {
        let this = Self {
            tokens: Lexicon::read(reader)?,
            runs: reader.table()?,
            pieces: Names::read(reader)?,
        };
        require(this.runs.len() == this.tokens.0.len() && !this.pieces.iter().any(str::is_empty))?;
        let is_valid = |&run| unpack(run).len() > 1 && unpack(run).end <= this.pieces.len();
        this.runs.iter().all(is_valid).then_some(this)
    }

    /// The words of the token at `span`, if it is listed.
    pub fn words(&self, text: &'a str, span: Span) -> Option<impl ExactSizeIterator<Item = Span>> {
        let token = text.get(span.start as usize..span.end as usize)?;
        let hash = folded_hash(token);
        let run = unpack(*self.runs.get(self.tokens.find(hash)?)?);
        let pieces = self.pieces;
        let piece = move |number| pieces.get(number).unwrap_or_default();
        // Words that spell the token out keep its capitals and quotes, and get spans of their own.
        let spells_token = run
            .clone()
            .fold(SEED, |hash, number| extend_hash(hash, piece(number)))
            == hash;
        let (first, mut rest) = (run.start, token.chars());
        Some(run.map(move |number| {
            let joined = u16::from(number > first);
            if !spells_token {
                return Span {
                    piece: number as u16,
                    joined,
                    ..span
                };
            }
            let start = span.end - rest.as_str().len() as u32;
            for _ in piece(number).bytes().filter(|&byte| byte & 0xc0 != 0x80) {
                rest.next();
            }
            Span {
                start,
                end: span.end - rest.as_str().len() as u32,
                joined,
                ..span
            }
        }))
    }
}

fn unpack(run: u32) -> core::ops::Range<usize> {
    let first = (run >> PIECE_BITS) as usize;
    first..first + (run & ((1 << PIECE_BITS) - 1)) as usize
}
