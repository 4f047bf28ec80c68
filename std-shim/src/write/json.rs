//! One JSON object a line.

use serde::Serialize;

use crate::Sentence;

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
    upos: &'s str,
    head: Option<usize>,
    deprel: &'s str,
    span: Option<[usize; 2]>,
    confidence: Option<u8>,
}

pub(super) fn write(sentence: &Sentence, out: &mut String) {
    let words = (1..).zip(&sentence.words).map(|(id, word)| Word {
        id,
        form: &word.form,
        upos: &word.upos,
        head: word.head,
        deprel: &word.deprel,
        span: word.span().map(|span| [span.start, span.end]),
        confidence: word.confidence,
    });
    let words: Vec<_> = words.collect();
    let ends = words.first().zip(words.last());
    let line = Line {
        sent_id: sentence.comment("sent_id"),
        text: sentence.text(),
        span: ends.and_then(|(first, last)| Some([first.span?[0], last.span?[1]])),
        confidence: words.iter().filter_map(|word| word.confidence).min(),
        words,
    };
    self::line(&line, out);
}

pub(super) fn line(value: &impl Serialize, out: &mut String) {
    out.extend([
        &serde_json::to_string(value).expect("strings and numbers are always JSON"),
        "\n",
    ]);
}
