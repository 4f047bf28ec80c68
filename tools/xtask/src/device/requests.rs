//! From an input to the requests that a board parses, and from its answers back to sentences.

use arclet::internal::{Columns, Decoding, Piece, Prediction, Source, sentence_of};
use arclet::{Input, Model, Sentence};
use arclet_core::Words;
use arclet_protocol::{COLUMNS, Request, Table, Word};

/// The requests of a task.
#[derive(Default, Clone)]
pub(super) struct Requests {
    /// One after another, as the board reads them.
    pub bytes: Vec<u8>,
    /// One for each.
    pub origins: Vec<Origin>,
}

/// What a request was made of.
#[derive(Clone)]
pub(super) enum Origin {
    Conllu(Sentence),
    /// The offset and the line are where the text starts in the input.
    Text {
        text: String,
        offset: usize,
        line: usize,
    },
}

impl Requests {
    /// One for each sentence, whose words are known.
    pub fn of_sentences(sentences: Vec<Sentence>, keep_tags: bool, model: &Model) -> Self {
        let mut requests = Self::default();
        let known_columns = if keep_tags { &COLUMNS } else { &COLUMNS[..1] };
        for sentence in sentences {
            let cells = Columns::new(&sentence, keep_tags, model.core());
            let words = sentence.words().len();
            let mut text = String::new();
            let mut bounds = Vec::from(0u32.to_le_bytes());
            for &column in known_columns {
                for index in 0..words {
                    text += cells.column(index, column).unwrap_or_default();
                    bounds.extend((text.len() as u32).to_le_bytes());
                }
            }
            let table = Table {
                words,
                text: &text,
                bounds: &bounds,
            };
            requests.add(Request::Words(table), Origin::Conllu(sentence));
        }
        requests
    }

    /// One for the whole of running text, and otherwise one for each line.
    pub fn of_text(bytes: &[u8], input: Input) -> arclet::Result<Self> {
        let mut source = Source::new(bytes, Decoding::Text);
        while !source.has_ended {
            source.fill()?;
        }

        let mut requests = Self::default();
        if input == Input::Text {
            let text = source.buffered();
            let origin = Origin::Text {
                text: text.into(),
                offset: source.offset,
                line: 1,
            };
            requests.add(Request::Text(text), origin);
            return Ok(requests);
        }
        while let Some(line) = source.line()? {
            let request = match input {
                Input::Words => Request::Spaced(line.text),
                _ => Request::Line(line.text),
            };
            let origin = Origin::Text {
                text: line.text.into(),
                offset: line.offset,
                line: line.number,
            };
            requests.add(request, origin);
        }
        Ok(requests)
    }

    fn add(&mut self, request: Request, origin: Origin) {
        let bytes = postcard::to_allocvec(&request).expect("strings and numbers always serialise");
        self.bytes.extend(bytes);
        self.origins.push(origin);
    }
}

impl Origin {
    /// Sentence number `id`, of the words that a board found. Their spans count from `start`.
    pub fn sentence(
        &self,
        words: &[Word],
        predictions: Vec<Prediction>,
        start: usize,
        id: usize,
    ) -> Sentence {
        let mut sentence = match self {
            Self::Conllu(sentence) => sentence.clone(),
            Self::Text { text, offset, line } => {
                let pieces = words.iter().filter_map(piece);
                sentence_of(&text[start..], offset + start, *line, id, pieces)
            }
        };
        sentence.accept(predictions);
        sentence
    }
}

fn piece<'t>(word: &Word<'t>) -> Option<Piece<'t>> {
    Some(Piece {
        form: word.form,
        span: word.span.clone()?,
        is_joined: word.is_joined,
    })
}

/// Its lemma and its features come in later reports.
pub(super) fn prediction(word: &Word) -> Prediction {
    Prediction {
        upos: word.upos.into(),
        head: word.head,
        deprel: word.deprel.into(),
        confidence: word.confidence,
        lemma: None,
        feats: None,
    }
}
