//! Raw text for a joint model, which finds a sentence's words only by parsing it.
//!
//! To find the words first, as for other models, would be to parse everything twice. So the reader
//! finds just where each sentence ends, and leaves the rest to whichever thread parses it. The
//! result is always what finding the words, and then parsing those, would give.

use std::io::Read;

use arclet_core::{Input, MAX_WORD_BYTES};

use super::Pending;
use super::source::{BYTE_ORDER_MARK, Source};
use super::text::{Place, most_words_in, sentence_of_tree};
use crate::columns::composed;
use crate::parser::Analysis;
use crate::{Error, MAX_WORDS, Parser, Result, Sentence};

/// The text of exactly one sentence.
pub(crate) struct Passage {
    /// The sentence, and the character after it, which tells whether its last word has a space after.
    text: String,
    /// Where the sentence ends in `text`.
    end: usize,
    place: Place,
}

impl Passage {
    /// The sentence that is the first `end` bytes of `text`.
    fn new(text: &str, end: usize, place: Place) -> Self {
        let next = text.len() - text[end..].trim_start_matches(BYTE_ORDER_MARK).len();
        let text = text[..text.ceil_char_boundary(next + 1)].into();
        Self { text, end, place }
    }

    pub(super) fn most_words(&self) -> usize {
        self.text[..self.end].chars().count()
    }

    pub(super) fn parse(self, parser: &mut Parser) -> Result<Sentence> {
        let input = Input::Line(&self.text[..self.end]);
        Ok(parse(parser, input, &self.text, self.place)?.sentence)
    }
}

/// Sentence number `id` of running text, if the whole of it is buffered.
pub(super) fn take_from_text(
    source: &mut Source<impl Read>,
    parser: &mut Parser,
    id: usize,
) -> Result<Option<Pending>> {
    source.skip_white_space();
    let text = source.buffered();
    if text.is_empty() {
        return Ok(None);
    }
    let place = Place::of_buffer(source, id);
    let mut delimiter = parser.core(1)?;
    let ending = delimiter.start(Input::Text(text)).delimit();
    let ending = ending.map_err(Error::in_sentence(place.line))?;
    if ending.is_provisional() && !source.has_ended {
        return Ok(None);
    }

    // A sentence of too many words is cut, and then the next one starts sooner.
    let end = ending.end();
    let may_be_cut = ending.was_cut() || text[..end].chars().count() > MAX_WORDS;
    if !may_be_cut && surely_has_words(&text[..end]) {
        let passage = Passage::new(text, end, place);
        source.consume(end);
        return Ok(Some(Pending::Passage(passage)));
    }
    let Parsed { sentence, end } = parse(parser, Input::Text(text), text, place)?;
    source.consume(end);
    Ok((!sentence.words.is_empty()).then_some(Pending::Parsed(sentence)))
}

/// The next buffered line that has words, as sentence number `id`.
pub(super) fn take_line(
    source: &mut Source<impl Read>,
    parser: &mut Parser,
    id: usize,
) -> Result<Option<Pending>> {
    while let Some(line) = source.line()? {
        let passage = Passage::new(line.text, line.text.len(), Place::of_line(line, id));
        if surely_has_words(line.text) {
            return Ok(Some(Pending::Passage(passage)));
        }
        let sentence = passage.parse(parser)?;
        if !sentence.words.is_empty() {
            return Ok(Some(Pending::Parsed(sentence)));
        }
    }
    Ok(None)
}

/// Text without words is no sentence and takes no number, so the reader must know which it is. What
/// counts as white space is the core's to say, but a letter or a digit never does.
fn surely_has_words(text: &str) -> bool {
    text.contains(char::is_alphanumeric)
}

struct Parsed {
    sentence: Sentence,
    /// Where the next sentence is to be looked for.
    end: usize,
}

/// Finds the words and the tree of `input`, which is `text` or the start of it.
fn parse(parser: &mut Parser, input: Input, text: &str, place: Place) -> Result<Parsed> {
    let extras = parser.extras();
    let model = parser.model();
    let (mut core, _, analyser) = parser.parts(most_words_in(text))?;
    let tree = core.parse(input).map_err(Error::in_sentence(place.line))?;
    let end = tree.end();
    let mut sentence = sentence_of_tree(&tree, text, place);

    // Given words are composed before a model sees them, and may be refused for their length.
    let is_same_as_given = tree.words().zip(&sentence.words).all(|(found, word)| {
        found.form() == composed(word.form()) && found.form().len() <= MAX_WORD_BYTES
    });
    if is_same_as_given {
        Analysis::of(&tree, &sentence, model, extras, analyser)?.apply_to(&mut sentence);
    } else {
        parser.parse(&mut sentence)?;
    }
    Ok(Parsed { sentence, end })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Input, Model, Pipeline, Reader};

    /// The sentences that come before any error, and that error.
    #[derive(Debug, PartialEq)]
    struct Outcome {
        sentences: Vec<Sentence>,
        error: Option<String>,
    }

    fn words_then_tree(reader: Reader<&[u8]>, model: &Model) -> Outcome {
        let mut parser = model.parser();
        let mut sentences = Vec::new();
        for sentence in reader {
            match sentence.and_then(|words| Pending::Words(words).parse(&mut parser, false)) {
                Ok(sentence) => sentences.push(sentence),
                Err(error) => {
                    let error = Some(error.to_string());
                    return Outcome { sentences, error };
                }
            }
        }
        Outcome {
            sentences,
            error: None,
        }
    }

    fn through_pipeline(reader: Reader<&[u8]>, model: &Model) -> Outcome {
        let pipeline = Pipeline::new(model.parser()).threads(3.try_into().unwrap());
        let mut sentences = Vec::new();
        let keep = |batch: Vec<Sentence>| {
            sentences.extend(batch);
            Ok(())
        };
        let error = pipeline.run(reader, |batch| batch, keep).err();
        let error = error.map(|error| error.to_string());
        Outcome { sentences, error }
    }

    #[test]
    fn one_pass_gives_what_two_would() {
        let model = Model::from_static(arclet_models::ZH_JOINT).unwrap();
        let plain = "请打开卧室的灯。他说：“好了。”\n";
        for (case, middle) in [
            ("white space", " \n\u{3000}\r\n\u{feff}\n".into()),
            ("no letters", "\n……\n\n".into()),
            ("not composed", "我们去cafe\u{301}喝\u{f9fe}。\n".into()),
            ("too many words", "1 灯 ".repeat(MAX_WORDS / 2 + 5)),
            (
                "too long a word",
                format!("e{}\n", "\u{316}".repeat(MAX_WORD_BYTES)),
            ),
        ] {
            let text = [plain, &middle, plain].concat();
            for input in [Input::Text, Input::Lines] {
                let reader = || Reader::new(text.as_bytes(), input, &model);
                let expected = words_then_tree(reader(), &model);
                assert!(!expected.sentences.is_empty(), "{case}");
                assert_eq!(through_pipeline(reader(), &model), expected, "{case}");
                if input == Input::Text {
                    let sentences = expected.error.is_none().then_some(expected.sentences);
                    assert_eq!(model.parse_text(&text).ok(), sentences, "{case}");
                }
            }
        }
    }

    #[test]
    fn the_readers_model_finds_the_words_for_another() {
        let joint = Model::from_static(arclet_models::ZH_JOINT).unwrap();
        let greedy = Model::from_static(arclet_models::EN).unwrap();
        for (reading, parsing) in [(&joint, &greedy), (&greedy, &joint)] {
            let reader = || Reader::new("请打开卧室的灯。".as_bytes(), Input::Text, reading);
            assert_eq!(
                through_pipeline(reader(), parsing),
                words_then_tree(reader(), parsing)
            );
        }
    }

    #[test]
    fn the_reader_leaves_an_ordinary_sentence_to_the_parsing_thread() {
        let model = Model::from_static(arclet_models::ZH_JOINT).unwrap();
        for input in [Input::Text, Input::Lines] {
            let mut reader = Reader::new("请打开卧室的灯。".as_bytes(), input, &model);
            let pending = reader.next_for(&mut model.parser(), |_| true).unwrap();
            assert!(matches!(pending, Some(Pending::Passage(_))));
        }
    }
}
