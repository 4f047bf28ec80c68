//! Multiword tokens that the classifier cannot split: those whose words are no substrings of the
//! token (`della` is `di la`), or meet inside an atom (`cannot`).

use crate::format::{Expansions, require};
use crate::text::character::{MAX_WORD_BYTES, SEED, extend_hash, folded_hash};
use crate::text::source::Span;

pub(super) fn check(list: &Expansions) -> Option<()> {
    require(list.runs.len() == list.tokens.len())?;
    for piece in list.pieces.iter() {
        require((1..=MAX_WORD_BYTES).contains(&piece.len()))?;
    }
    for run in list.runs {
        require(run.pieces().len() > 1 && run.pieces().end <= list.pieces.len())?;
    }
    Some(())
}

/// The words of the token at `span`, if it is listed.
pub(super) fn words<'a>(
    list: &'a Expansions,
    text: &'a str,
    span: Span,
) -> Option<impl Iterator<Item = Span> + 'a> {
    let token = text.get(span.start as usize..span.end as usize)?;
    let hash = folded_hash(token);
    let run = list.runs.get(list.tokens.find(hash)?)?.pieces();
    let piece = |number| list.pieces.get(number).unwrap_or_default();
    // Words that spell the token out keep its capitals and quotes, and get spans of their own.
    let spells_token = run
        .clone()
        .fold(SEED, |hash, number| extend_hash(hash, piece(number), &[]))
        == hash;
    let first = run.start;
    let mut rest = token.chars();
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
        // One byte of each character is no continuation byte. `chars().count()` takes more flash.
        for _ in piece(number).bytes().filter(|&byte| byte & 0xc0 != 0x80) {
            rest.next();
        }
        let end = span.end - rest.as_str().len() as u32;
        Span {
            start,
            end,
            joined,
            ..span
        }
    }))
}
