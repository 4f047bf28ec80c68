//! Raw text. The core finds the words; this makes sentences of them.

use std::io::Read;
use std::ops::Range;

use arclet_core::Tree;
use compact_str::CompactString;

use super::source::{BYTE_ORDER_MARK, Line, Source};
use crate::cell::{BLANK, Cell, as_column};
use crate::sentence::{Multiword, NO_SPACE_AFTER};
use crate::{Error, Input, MAX_WORDS, Parser, Result, Sentence, Word};

/// A word as the core finds it.
#[derive(Debug)]
#[allow(missing_docs, reason = "as for the core's `Word`")]
pub struct Piece<'t> {
    pub form: &'t str,
    pub span: Range<usize>,
    pub is_joined: bool,
}

/// Where a sentence's text starts in the input.
#[derive(Clone, Copy)]
pub(super) struct Place {
    /// In bytes.
    pub offset: usize,
    pub line: usize,
    /// The sentence's number, from 1.
    pub id: usize,
}

impl Place {
    pub fn of_buffer<R>(source: &Source<R>, id: usize) -> Self {
        Self {
            offset: source.offset,
            line: source.line,
            id,
        }
    }

    pub fn of_line(line: Line, id: usize) -> Self {
        Self {
            offset: line.offset,
            line: line.number,
            id,
        }
    }
}

/// Sentence number `id`, from what is buffered, if that holds the whole of it.
pub(super) fn take(
    source: &mut Source<impl Read>,
    input: Input,
    parser: &mut Parser,
    id: usize,
) -> Result<Option<Sentence>> {
    match input {
        Input::Text => take_from_text(source, parser, id),
        _ => take_line(source, input, parser, id),
    }
}

fn take_from_text(
    source: &mut Source<impl Read>,
    parser: &mut Parser,
    id: usize,
) -> Result<Option<Sentence>> {
    source.skip_white_space();
    let text = source.buffered();
    if text.is_empty() {
        return Ok(None);
    }
    let place = Place::of_buffer(source, id);
    // Setting a workspace up takes time with its size, and few sentences need the largest.
    for capacity in [MAX_WORDS / 10, MAX_WORDS] {
        let can_grow = capacity < MAX_WORDS;
        let mut parser = parser.core(capacity)?;
        let tree = match parser.start(arclet_core::Input::Text(text)).segment() {
            Ok(tree) if tree.is_provisional() && !source.has_ended => break,
            Ok(tree) if tree.was_cut() && can_grow => continue,
            Err(arclet_core::Error::TooManyWords { .. }) if can_grow => continue,
            outcome => outcome.map_err(Error::in_sentence(place.line))?,
        };
        let sentence = sentence_of_tree(&tree, text, place);
        let end = tree.end();
        source.consume(end);
        return Ok((!sentence.words.is_empty()).then_some(sentence));
    }
    Ok(None)
}

fn take_line(
    source: &mut Source<impl Read>,
    input: Input,
    parser: &mut Parser,
    id: usize,
) -> Result<Option<Sentence>> {
    while let Some(line) = source.line()? {
        let text = match input {
            Input::Words => arclet_core::Input::Spaced(line.text),
            _ => arclet_core::Input::Line(line.text),
        };
        let mut parser = parser.core(most_words_in(line.text))?;
        let tree = parser.start(text).segment();
        let tree = tree.map_err(Error::in_sentence(line.number))?;
        if !tree.is_empty() {
            let place = Place::of_line(line, id);
            return Ok(Some(sentence_of_tree(&tree, line.text, place)));
        }
    }
    Ok(None)
}

/// A generous bound, since a multiword token may have more words than bytes.
pub(super) fn most_words_in(text: &str) -> usize {
    2 * text.len() + 16
}

/// The sentence, still to be parsed, of the words that the core found in `text`.
pub(super) fn sentence_of_tree(tree: &Tree, text: &str, place: Place) -> Sentence {
    // Unlike `tree.words()`, a range knows its length, so the words are allocated once.
    let pieces = (0..tree.len()).map_while(|index| {
        let word = tree.word(index + 1)?;
        Some(Piece {
            form: word.form(),
            span: word.span()?,
            is_joined: word.is_joined(),
        })
    });
    let mut sentence = sentence_of(text, place.offset, place.line, place.id, pieces);
    sentence.was_cut = tree.was_cut();
    sentence
}

/// Sentence number `id`, of words found in `text`, which starts at byte `offset` of the input, on `line`.
pub fn sentence_of<'t>(
    text: &str,
    offset: usize,
    line: usize,
    id: usize,
    pieces: impl Iterator<Item = Piece<'t>>,
) -> Sentence {
    let mut sentence = Sentence {
        line,
        ..Sentence::default()
    };
    sentence.words.reserve(pieces.size_hint().1.unwrap_or(0));
    let mut pieces = pieces.peekable();
    let mut token_first_word = 0;
    let mut token_start = 0;
    while let Some(piece) = pieces.next() {
        let index = sentence.words.len();
        if !piece.is_joined {
            token_first_word = index;
            token_start = piece.span.start;
        }
        let mut misc = BLANK;
        let ends_token = pieces.peek().is_none_or(|next| !next.is_joined);
        if ends_token && piece.is_joined {
            sentence.multiwords.push(Multiword {
                words: token_first_word..index + 1,
                form: as_column(&text[token_start..piece.span.end]),
                feats: BLANK,
                misc: spacing_before(&text[piece.span.end..]),
            });
        } else if ends_token {
            misc = spacing_before(&text[piece.span.end..]);
        }
        // Unlike `push`, this builds the word in its place.
        sentence.words.extend(std::iter::once_with(|| Word {
            span: Some(offset + piece.span.start..offset + piece.span.end),
            misc: Cell::Own(misc),
            ..Word::new(index + 1, as_column(piece.form), line)
        }));
    }
    sentence.comments = vec![
        ["# sent_id = ", itoa::Buffer::new().format(id)].concat(),
        sentence.joined_tokens("# text = "),
    ];
    sentence
}

/// The MISC column of the token that `rest` follows.
#[inline]
fn spacing_before(rest: &str) -> CompactString {
    let rest = rest.trim_start_matches(BYTE_ORDER_MARK);
    if rest.starts_with(|next: char| !next.is_whitespace()) {
        CompactString::const_new(NO_SPACE_AFTER)
    } else {
        BLANK
    }
}
