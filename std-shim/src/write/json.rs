//! One JSON object a line.

use std::ops::Range;

use serde::Serialize;

use crate::Sentence;
use crate::tree::span_of;

#[derive(Serialize)]
struct Line<'s> {
    sent_id: Option<&'s str>,
    text: String,
    span: Option<[usize; 2]>,
    confidence: Option<u8>,
    words: Vec<Word<'s>>,
}

#[derive(Serialize)]
struct Word<'s> {
    id: usize,
    form: &'s str,
    lemma: &'s str,
    upos: &'s str,
    feats: &'s str,
    head: Option<usize>,
    deprel: &'s str,
    span: Option<[usize; 2]>,
    confidence: Option<u8>,
}

pub(super) fn write(sentence: &Sentence, out: &mut String) {
    let words = sentence.words.iter().map(|word| Word {
        id: word.id,
        form: word.form(),
        lemma: word.lemma(),
        upos: word.upos(),
        feats: word.features(),
        head: word.head,
        deprel: word.deprel(),
        span: word.span().map(bounds),
        confidence: word.confidence,
    });
    let line = Line {
        sent_id: sentence.comment("sent_id"),
        text: sentence.text(),
        span: span_of(&sentence.words).map(bounds),
        confidence: sentence
            .words
            .iter()
            .filter_map(|word| word.confidence)
            .min(),
        words: words.collect(),
    };
    write_line(&line, out);
}

/// A span as JSON has it: its start, and its end.
pub(super) fn bounds(span: Range<usize>) -> [usize; 2] {
    [span.start, span.end]
}

pub(super) fn write_line(value: &impl Serialize, out: &mut String) {
    *out += &serde_json::to_string(value).expect("strings and numbers are always JSON");
    out.push('\n');
}
