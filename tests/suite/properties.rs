//! What must hold of any bytes. `fuzz/` calls these too, with bytes that coverage guides.

use std::io::Write;

use arclet::{Input, Model, Output, Reader, Sentence};
use arclet_convert::rules::Compiler;
use arclet_core::internal::blob::{HEADER_BYTES, checksum};

const SENTENCE: &str = "Dim the lamp, don't 开灯 10 now.";

/// Each word's heads lead to the root.
fn assert_forest(sentence: &Sentence) {
    let words = sentence.words();
    for start in 1..=words.len() {
        let mut climb = std::iter::successors(Some(start), |&id| {
            Some(words[id.checked_sub(1)?].head().unwrap())
        });
        assert!(
            climb.by_ref().take(words.len() + 1).any(|id| id == 0),
            "{sentence:?}"
        );
    }
}

fn exercise(model: &Model) {
    let tagged = "1\tgo\tgo\tVERB\tVB\t_\t_\t_\t_\t_\n2\tTo\tto\tADP\tIN\tA=B\t_\t_\t_\t_\n3\t9.5\t_\tNUM\tCD\t_\t_\t_\t_\t_\n";
    let sentences = Reader::new(SENTENCE.as_bytes(), Input::Text, model)
        .chain(Reader::conllu(tagged.as_bytes()));
    for (mut sentence, beam) in sentences.flatten().zip([0, 3].into_iter().cycle()) {
        if model
            .parser()
            .beam(beam)
            .matching(true)
            .parse_tagged(&mut sentence)
            .is_ok()
        {
            assert_forest(&sentence);
            Output::Matches.render(&[sentence]);
        }
    }
}

/// With its length and checksum repaired, a blob is refused or gives trees. Returns whether it loaded.
pub fn blob(bytes: &[u8]) -> bool {
    let mut bytes = bytes.to_vec();
    if let Some(sum) = bytes.get(HEADER_BYTES..).map(checksum) {
        let header = [bytes.len() as u32, sum].map(u32::to_le_bytes);
        bytes[8..HEADER_BYTES].copy_from_slice(header.as_flattened());
    }
    Model::from_bytes(&bytes).inspect(exercise).is_ok()
}

/// The tokens' spans are in order and cover each character but white space once, and the output reads
/// back as the same words.
pub fn text(model: &Model, bytes: &[u8]) {
    let text = String::from_utf8_lossy(bytes);
    let sentences = match model.parse_text(&text) {
        Err(error) => return assert!(error.to_string().contains("limit"), "{error}"),
        Ok(sentences) => sentences,
    };
    let is_blank = |gap: &str| {
        gap.chars()
            .all(|own| own.is_whitespace() || own == '\u{feff}')
    };
    let mut end = 0;
    for token in sentences.iter().flat_map(Sentence::tokens) {
        let (first, last) = (
            token.words[0].span().unwrap(),
            token.words[token.words.len() - 1].span().unwrap(),
        );
        assert!(
            is_blank(&text[end..first.start]) && text[first.start..last.end] == *token.form,
            "{text:?}"
        );
        end = last.end;
    }
    assert!(is_blank(&text[end..]), "{text:?}");
    let written = Output::Conllu.render(&sentences);
    let again: Vec<_> = Reader::conllu(written.as_bytes())
        .map(Result::unwrap)
        .collect();
    assert!(again.iter().all(|sentence| sentence.heads().is_ok()));
    assert!(
        again
            .iter()
            .flat_map(Sentence::words)
            .map(arclet::Word::form)
            .eq(sentences
                .iter()
                .flat_map(Sentence::words)
                .map(arclet::Word::form))
    );
}

/// What is read is written in a form that reads back as the same. Returns whether it was read.
pub fn conllu(bytes: &[u8]) -> bool {
    let read = |bytes: &[u8]| Reader::conllu(bytes).collect::<Result<Vec<_>, _>>();
    let Ok(sentences) = read(bytes) else {
        return false;
    };
    let written = Output::Conllu.render(&sentences);
    assert_eq!(
        Output::Conllu.render(&read(written.as_bytes()).unwrap()),
        written
    );
    [Output::Json, Output::Tree, Output::Svg]
        .iter()
        .for_each(|output| drop(output.render(&sentences)));
    drop(arclet::Scores::of(
        &sentences,
        &sentences,
        arclet::Punctuation::Counted,
    ));
    true
}

/// Rules are refused, or run. Returns whether they compiled.
pub fn rules(model: &Model, bytes: &[u8]) -> bool {
    let mut compiler = Compiler::new(
        model.core().tags().map(Into::into).collect(),
        model.core().labels().map(Into::into).collect(),
    );
    let rules = String::from_utf8_lossy(bytes)
        .lines()
        .try_for_each(|line| compiler.add(line))
        .and_then(|()| compiler.finish());
    rules
        .map(|rules| exercise(&rules.add_to(model).unwrap()))
        .is_ok()
}

/// A compressed block of UDPipe's.
pub fn udpipe_block(content: &[u8]) -> Vec<u8> {
    let mut options = lzma_rust2::LzmaOptions::with_preset(0);
    options.dict_size = 1 << 12;
    let mut writer = lzma_rust2::LzmaWriter::new_no_header(Vec::new(), &options, false).unwrap();
    writer.write_all(content).unwrap();
    let packed = writer.finish().unwrap();
    let [size, length] = [content.len(), packed.len()].map(|own| own as u32);
    let check = size
        .wrapping_mul(19_991)
        .wrapping_add(length.wrapping_mul(199_999_991))
        .wrapping_add(1_234_567_890);
    [
        [size, length, check].map(u32::to_le_bytes).as_flattened(),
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
