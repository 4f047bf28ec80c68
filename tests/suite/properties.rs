//! What must hold of any bytes. `fuzz/` calls these too, with bytes that coverage guides.

use std::io::Write;
use std::iter::successors;

use arclet::{Error, Input, Model, Output, Punctuation, Reader, Scores, Sentence, Word};
use arclet_core::internal::format::{HEADER_BYTES, checksum};

const TEXT: &str = "Dim the lamp, don't 开灯 10 now.";
const TAGGED: &str = "\
1\tgo\tgo\tVERB\tVB\t_\t_\t_\t_\t_
2\tTo\tto\tADP\tIN\tA=B\t_\t_\t_\t_
3\t9.5\t_\tNUM\tCD\t_\t_\t_\t_\t_
";

/// Each word's heads lead to the root.
fn assert_forest(sentence: &Sentence) {
    let words = sentence.words();
    let head_of = |&id: &usize| Some(words[id.checked_sub(1)?].head().unwrap());
    for start in 1..=words.len() {
        let mut climb = successors(Some(start), head_of).take(words.len() + 1);
        assert!(climb.any(|id| id == 0), "{sentence:?}");
    }
}

/// A model that has loaded parses and matches whatever it says that it takes. The one failure that
/// is left is a rule that takes too long on the sentence.
fn exercise(model: &Model) {
    let mut sentences = Vec::from_iter(Reader::conllu(TAGGED.as_bytes()).map(Result::unwrap));
    if model.core().has_segmenter() {
        let reader = Reader::new(TEXT.as_bytes(), Input::Text, model);
        sentences.extend(reader.map(Result::unwrap));
    }
    for (number, mut sentence) in sentences.into_iter().enumerate() {
        let beam = if number % 2 == 0 { 3 } else { 0 };
        let mut parser = model.parser().beam(beam).matching(true).acting(true);
        match parser.parse_tagged(&mut sentence) {
            Ok(()) => {
                assert_forest(&sentence);
                Output::Matches.render(&[sentence]);
            }
            Err(Error::Sentence {
                cause: arclet_core::Error::TooManySteps { .. },
                ..
            }) => {}
            Err(error) => panic!("a model that loaded cannot parse: {error}"),
        }
    }
}

/// With its length and checksum repaired, a blob is refused or gives trees. Returns whether it
/// loaded.
pub fn blob(bytes: &[u8]) -> bool {
    let mut bytes = bytes.to_vec();
    if let Some(sum) = bytes.get(HEADER_BYTES..).map(checksum) {
        let length_and_sum = [bytes.len() as u32, sum].map(u32::to_le_bytes);
        bytes[8..HEADER_BYTES].copy_from_slice(length_and_sum.as_flattened());
    }
    Model::from_bytes(&bytes).inspect(exercise).is_ok()
}

/// The tokens' spans are in order and cover each character but white space once, and the output
/// reads back as the same words.
pub fn text(model: &Model, bytes: &[u8]) {
    let text = String::from_utf8_lossy(bytes);
    let sentences = match model.parse_text(&text) {
        Err(error) => return assert!(error.to_string().contains("limit"), "{error}"),
        Ok(sentences) => sentences,
    };
    assert_cover(&text, &sentences);

    let written = Output::Conllu.render(&sentences);
    let again = Vec::from_iter(Reader::conllu(written.as_bytes()).map(Result::unwrap));
    assert!(again.iter().all(|sentence| sentence.heads().is_ok()));
    assert_eq!(forms(&again), forms(&sentences));
}

fn assert_cover(text: &str, sentences: &[Sentence]) {
    let is_blank = |gap: &str| gap.chars().all(|c| c.is_whitespace() || c == '\u{feff}');
    let mut end = 0;
    for token in sentences.iter().flat_map(Sentence::tokens) {
        let start = token.words[0].span().unwrap().start;
        assert!(is_blank(&text[end..start]), "{text:?}");
        end = token.words.last().unwrap().span().unwrap().end;
        assert_eq!(text[start..end], *token.form, "{text:?}");
    }
    assert!(is_blank(&text[end..]), "{text:?}");
}

fn forms(sentences: &[Sentence]) -> Vec<&str> {
    let words = sentences.iter().flat_map(Sentence::words);
    words.map(Word::form).collect()
}

/// What is read is written in a form that reads back as the same. Returns whether it was read.
pub fn conllu(bytes: &[u8]) -> bool {
    let read = |bytes: &[u8]| Reader::conllu(bytes).collect::<Result<Vec<_>, _>>();
    let Ok(sentences) = read(bytes) else {
        return false;
    };
    let written = Output::Conllu.render(&sentences);
    let again = read(written.as_bytes()).unwrap();
    assert_eq!(Output::Conllu.render(&again), written);

    // These may refuse sentences that are no trees, but may not panic.
    for output in [Output::Json, Output::Tree, Output::Svg] {
        output.render(&sentences);
    }
    let _ = Scores::of(&sentences, &sentences, Punctuation::Counted);
    true
}

/// Rules are refused at a line, or load and run. Returns whether they compiled.
pub fn rules(model: &Model, bytes: &[u8]) -> bool {
    match model.with_rules(&String::from_utf8_lossy(bytes)) {
        Ok(model) => {
            exercise(&model);
            true
        }
        Err(Error::Input { .. }) => false,
        Err(error) => panic!("the core refuses rules that compiled: {error}"),
    }
}

/// A compressed block of UDPipe's.
pub fn udpipe_block(content: &[u8]) -> Vec<u8> {
    let mut options = lzma_rust2::LzmaOptions::with_preset(0);
    options.dict_size = 1 << 12;
    let mut writer = lzma_rust2::LzmaWriter::new_no_header(Vec::new(), &options, false).unwrap();
    writer.write_all(content).unwrap();
    let packed = writer.finish().unwrap();

    let unpacked_length = content.len() as u32;
    let packed_length = packed.len() as u32;
    let check = unpacked_length
        .wrapping_mul(19_991)
        .wrapping_add(packed_length.wrapping_mul(199_999_991))
        .wrapping_add(1_234_567_890);
    let lengths = [unpacked_length, packed_length, check].map(u32::to_le_bytes);
    [
        lengths.as_flattened(),
        &[options.get_props()],
        &options.dict_size.to_le_bytes(),
        &packed,
    ]
    .concat()
}

/// A foreign model is refused, or gives trees. What looks like UDPipe's unpacked parser is packed
/// first, so that mutations get past the compression. Returns whether it ran.
pub fn import(bytes: &[u8]) -> bool {
    let bytes = if bytes.starts_with(b"\x0cnn_versioned") {
        udpipe_block(bytes)
    } else {
        bytes.to_vec()
    };
    let model = arclet_import::import(&bytes).ok().flatten();
    model
        .and_then(|model| arclet_convert::reference(&model).ok())
        .inspect(exercise)
        .is_some()
}
