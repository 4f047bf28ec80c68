//! From a stream to sentences that are ready to be parsed.

mod conllu;
pub(crate) mod decoder;
mod joint;
mod row;
pub(crate) mod source;
pub(crate) mod text;

use std::fmt;
use std::io::Read;

use self::decoder::Decoding;
use self::joint::Passage;
use self::source::Source;
use crate::{Architecture, Model, Parser, Result, Sentence};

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
    source: Source<R>,
    format: Format<'m>,
    /// How many sentences it has given.
    sentences: usize,
    has_failed: bool,
}

enum Format<'m> {
    Conllu(conllu::Block),
    Raw { input: Input, segmenter: Parser<'m> },
}

/// A sentence on its way to a parser. As little as can be is done while it is read, because only
/// one thread can read at a time.
pub(crate) enum Pending {
    /// Its words are known.
    Words(Sentence),
    /// Only its end is known: a joint model finds the words as it parses.
    Passage(Passage),
    /// Its end could not be known without parsing it.
    Parsed(Sentence),
}

impl Pending {
    /// How many words it has, or for a passage how many it could have.
    pub fn most_words(&self) -> usize {
        match self {
            Self::Words(sentence) | Self::Parsed(sentence) => sentence.words.len(),
            Self::Passage(passage) => passage.most_words(),
        }
    }

    /// Does the rest of the work, with the parser that it was read for, or a clone of that.
    pub fn parse(self, parser: &mut Parser, keep_tags: bool) -> Result<Sentence> {
        match self {
            Self::Words(mut sentence) => {
                parser.annotate(&mut sentence, keep_tags)?;
                Ok(sentence)
            }
            Self::Passage(passage) => passage.parse(parser),
            Self::Parsed(sentence) => Ok(sentence),
        }
    }
}

impl<'m, 't> Reader<'m, &'t [u8]> {
    pub(crate) fn of_string(text: &'t str, input: Input, model: &'m Model) -> Result<Self> {
        let segmenter = model.parser();
        let format = match input {
            Input::Conllu => Format::Conllu(conllu::Block::default()),
            _ => Format::Raw { input, segmenter },
        };
        Ok(Self::start(Source::of_string(text)?, format))
    }
}

impl<'m, R: Read> Reader<'m, R> {
    /// Reads `stream`, and splits its text as `model` does.
    pub fn new(stream: R, input: Input, model: &'m Model) -> Self {
        if input == Input::Conllu {
            return Self::conllu(stream);
        }
        let segmenter = model.parser();
        Self::start(
            Source::new(stream, Decoding::Text),
            Format::Raw { input, segmenter },
        )
    }

    /// Reads CoNLL-U, which needs no model.
    pub fn conllu(stream: R) -> Self {
        // CoNLL-U is UTF-8 by definition.
        Self::start(
            Source::new(stream, Decoding::Utf8),
            Format::Conllu(conllu::Block::default()),
        )
    }

    fn start(source: Source<R>, format: Format<'m>) -> Self {
        Self {
            source,
            format,
            sentences: 0,
            has_failed: false,
        }
    }

    /// The next sentence, for `parser` to finish.
    ///
    /// If no whole sentence is buffered, it asks whether it `may_read`, and says whether the read
    /// could block. A refusal gives `None`, as the input's end does.
    pub(crate) fn next_for(
        &mut self,
        parser: &mut Parser,
        may_read: impl Fn(bool) -> bool,
    ) -> Result<Option<Pending>> {
        self.read(|reader| reader.take_pending(parser), may_read)
    }

    /// Reads until `take` finds a sentence in what is buffered.
    fn read<T>(
        &mut self,
        mut take: impl FnMut(&mut Self) -> Result<Option<T>>,
        may_read: impl Fn(bool) -> bool,
    ) -> Result<Option<T>> {
        while !self.has_failed {
            if let Some(sentence) = take(self).inspect_err(|_| self.has_failed = true)? {
                self.sentences += 1;
                return Ok(Some(sentence));
            }
            if self.source.has_ended || !may_read(self.source.is_drained) {
                break;
            }
            self.source.fill().inspect_err(|_| self.has_failed = true)?;
        }
        Ok(None)
    }

    /// A sentence with its words, if a whole one is buffered.
    fn take_words(&mut self) -> Result<Option<Sentence>> {
        match &mut self.format {
            Format::Conllu(block) => block.take(&mut self.source),
            Format::Raw { input, segmenter } => {
                text::take(&mut self.source, *input, segmenter, self.sentences + 1)
            }
        }
    }

    /// The same, but a joint model that is to parse the sentence is not made to find its words first.
    fn take_pending(&mut self, parser: &mut Parser) -> Result<Option<Pending>> {
        if let Format::Raw { input, segmenter } = &self.format
            && std::ptr::eq(segmenter.model(), parser.model())
            && parser.model().core().architecture() == Architecture::Joint
        {
            let id = self.sentences + 1;
            match input {
                Input::Text => return joint::take_from_text(&mut self.source, parser, id),
                Input::Lines => return joint::take_line(&mut self.source, parser, id),
                Input::Words | Input::Conllu => {}
            }
        }
        Ok(self.take_words()?.map(Pending::Words))
    }
}

impl<R: Read> Iterator for Reader<'_, R> {
    type Item = Result<Sentence>;

    fn next(&mut self) -> Option<Self::Item> {
        self.read(Self::take_words, |_| true).transpose()
    }
}

impl<R> fmt::Debug for Reader<'_, R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let input = match self.format {
            Format::Conllu(_) => Input::Conllu,
            Format::Raw { input, .. } => input,
        };
        f.debug_struct("Reader")
            .field("input", &input)
            .field("line", &self.source.line)
            .field("sentences", &self.sentences)
            .finish_non_exhaustive()
    }
}
