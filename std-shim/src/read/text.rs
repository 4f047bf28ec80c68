//! Raw text. The core finds the words; this makes sentences of them.

use std::io::Read;
use std::ops::Range;

use compact_str::CompactString;

use super::source::Source;
use crate::sentence::{BLANK, Multiword, NO_SPACE_AFTER, tidy};
use crate::{Error, Input, MAX_WORDS, Parser, Result, Sentence, Word};

/// A word as the core finds it.
#[allow(missing_docs, reason = "as for the core's `Word`")]
pub struct Piece<'t> {
    pub form: &'t str,
    pub span: Range<usize>,
    pub is_joined: bool,
}

/// Sentence number `id`, from what is buffered, if that holds the whole of it.
pub(super) fn take(
    source: &mut Source<impl Read>,
    input: Input,
    parser: &mut Parser,
    id: usize,
) -> Result<Option<Sentence>> {
    if input == Input::Text {
        source.consume(source.buffered().len() - source.buffered().trim_start().len());
        let (text, line) = (source.buffered(), source.line);
        if text.is_empty() {
            return Ok(None);
        }
        // Setting a workspace up takes time with its size, and few sentences need the largest.
        for words in [MAX_WORDS / 10, MAX_WORDS] {
            let mut parser = parser.core(words)?;
            let tree = match parser.start(arclet_core::Input::Text(text)).segment() {
                Ok(tree) if tree.is_provisional() && !source.has_ended => break,
                Ok(tree) if tree.was_cut() && words < MAX_WORDS => continue,
                Err(arclet_core::Error::TooManyWords { .. }) if words < MAX_WORDS => continue,
                tree => tree.map_err(|cause| Error::Sentence { line, cause })?,
            };
            let sentence = sentence_of(text, source.offset, line, id, pieces(&tree));
            let (end, was_cut) = (tree.end(), tree.was_cut());
            source.consume(end);
            return Ok((!sentence.words.is_empty()).then_some(Sentence {
                was_cut,
                ..sentence
            }));
        }
        return Ok(None);
    }
    while let Some(line) = source.line()? {
        let text = match input {
            Input::Words => arclet_core::Input::Spaced(line.text),
            _ => arclet_core::Input::Line(line.text),
        };
        // No token has as many as twice more words than bytes.
        let mut parser = parser.core(2 * line.text.len() + 16)?;
        let tree = parser
            .start(text)
            .segment()
            .map_err(|cause| Error::Sentence {
                line: line.number,
                cause,
            })?;
        if !tree.is_empty() {
            return Ok(Some(sentence_of(
                line.text,
                line.offset,
                line.number,
                id,
                pieces(&tree),
            )));
        }
    }
    Ok(None)
}

fn pieces<'t>(tree: &arclet_core::Tree<'t>) -> impl Iterator<Item = Piece<'t>> {
    let mut words = tree.words();
    (0..tree.len()).map_while(move |_| {
        let word = words.next()?;
        Some(Piece {
            form: word.form(),
            span: word.span()?,
            is_joined: word.is_joined(),
        })
    })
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
    let (mut first, mut start) = (0, 0);
    while let Some(Piece {
        form,
        span,
        is_joined,
    }) = pieces.next()
    {
        if !is_joined {
            (first, start) = (sentence.words.len(), span.start);
        }
        let mut word = Word::new(tidy(form), line);
        word.span = Some(offset + span.start..offset + span.end);
        if pieces.peek().is_none_or(|next| !next.is_joined) {
            let is_tight = text[span.end..].starts_with(|next: char| !next.is_whitespace());
            let misc = if is_tight {
                CompactString::const_new(NO_SPACE_AFTER)
            } else {
                BLANK
            };
            if is_joined {
                let (words, form) = (
                    first..sentence.words.len() + 1,
                    tidy(&text[start..span.end]),
                );
                sentence.multiwords.push(Multiword {
                    words,
                    form,
                    feats: BLANK,
                    misc,
                });
            } else {
                word.misc = misc;
            }
        }
        sentence.words.push(word);
    }
    let text = ["# text = ", &sentence.joined_tokens()].concat();
    sentence.comments = vec![
        ["# sent_id = ", itoa::Buffer::new().format(id)].concat(),
        text,
    ];
    sentence
}
