//! From a stream to sentences that are ready to be parsed.

mod conllu;
pub(crate) mod source;
pub(crate) mod text;

use std::io::Read;

use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};

use self::source::Source;
use crate::{Model, Parser, Result, Sentence};

/// A format that sentences come in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Input {
    /// Running text. A blank line always ends a sentence.
    Text,
    /// One sentence a line.
    Lines,
    /// One sentence a line, with white space between all its words.
    Words,
    /// CoNLL-U, or CoNLL-X.
    Conllu,
}

/// An iterator over the sentences of a stream. It ends after an error.
pub struct Reader<'m, R> {
    source: Source<DecodeReaderBytes<R, Vec<u8>>>,
    format: Format<'m>,
    has_failed: bool,
}

/// The stream as UTF-8, if it `may_be_utf16` and starts with that encoding's byte-order mark.
pub fn decoded<R: Read>(stream: R, may_be_utf16: bool) -> DecodeReaderBytes<R, Vec<u8>> {
    DecodeReaderBytesBuilder::new()
        .utf8_passthru(true)
        .bom_sniffing(may_be_utf16)
        .build(stream)
}

enum Format<'m> {
    Conllu(conllu::Block),
    Raw {
        input: Input,
        parser: Parser<'m>,
        sentences: usize,
    },
}

impl<'m, R: Read> Reader<'m, R> {
    /// Reads `stream`, and splits its text as `model` does.
    pub fn new(stream: R, input: Input, model: &'m Model) -> Self {
        match input {
            Input::Conllu => Self::conllu(stream),
            _ => Self::start(
                stream,
                Format::Raw {
                    input,
                    parser: model.parser(),
                    sentences: 0,
                },
            ),
        }
    }

    /// Reads CoNLL-U, which needs no model.
    pub fn conllu(stream: R) -> Self {
        Self::start(stream, Format::Conllu(conllu::Block::default()))
    }

    fn start(stream: R, format: Format<'m>) -> Self {
        // Text may be UTF-16 with a byte-order mark. CoNLL-U is UTF-8 by definition.
        let is_text = matches!(format, Format::Raw { .. });
        Self {
            source: Source::new(decoded(stream, is_text)),
            format,
            has_failed: false,
        }
    }

    /// A sentence from what is buffered, if that holds a whole one.
    fn take(&mut self) -> Result<Option<Sentence>> {
        match &mut self.format {
            Format::Conllu(block) => block.take(&mut self.source),
            Format::Raw {
                input,
                parser,
                sentences,
            } => {
                let sentence = text::take(&mut self.source, *input, parser, *sentences + 1)?;
                *sentences += usize::from(sentence.is_some());
                Ok(sentence)
            }
        }
    }

    /// About `words` words of sentences, and the error that follows them, if any. It waits for input
    /// only until it has one sentence, so that someone who types gets an answer at once, and
    /// not at all unless it `may_wait`.
    pub(crate) fn batch(
        &mut self,
        words: usize,
        may_wait: impl Fn() -> bool,
    ) -> (Vec<Sentence>, Result<()>) {
        let (mut batch, mut taken) = (Vec::new(), 0);
        while taken < words && !self.has_failed {
            let outcome = match self.take() {
                Ok(Some(sentence)) => {
                    taken += sentence.words.len();
                    batch.push(sentence);
                    continue;
                }
                Ok(None) if taken > 0 || self.source.has_ended => break,
                Ok(None) if self.source.is_drained && !may_wait() => break,
                Ok(None) => self.source.fill(),
                Err(error) => Err(error),
            };
            if outcome.is_err() {
                self.has_failed = true;
                return (batch, outcome);
            }
        }
        (batch, Ok(()))
    }
}

impl<R: Read> Iterator for Reader<'_, R> {
    type Item = Result<Sentence>;

    fn next(&mut self) -> Option<Self::Item> {
        let (mut batch, outcome) = self.batch(1, || true);
        outcome.map(|()| batch.pop()).transpose()
    }
}
