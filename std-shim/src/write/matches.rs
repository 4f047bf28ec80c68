//! One JSON object for each match.

use std::collections::BTreeMap;

use serde::Serialize;

use super::json::{self, bounds};
use crate::tree::span_of;
use crate::{Sentence, Word};

#[derive(Serialize)]
struct Line<'s> {
    rule: &'s str,
    sent_id: Option<&'s str>,
    captures: BTreeMap<&'s str, Capture<'s>>,
}

#[derive(Serialize)]
struct Capture<'s> {
    text: &'s str,
    id: usize,
    span: Option<[usize; 2]>,
    subtree_text: String,
    subtree_span: Option<[usize; 2]>,
    confidence: Option<u8>,
}

pub(super) fn write(sentence: &Sentence, out: &mut String) {
    for found in &sentence.matches {
        let mut captures = BTreeMap::new();
        for (name, id) in &found.captures {
            captures.insert(name.as_str(), capture(sentence, &sentence.words[id - 1]));
        }
        let line = Line {
            rule: &found.rule,
            sent_id: sentence.comment("sent_id"),
            captures,
        };
        json::write_line(&line, out);
    }
}

fn capture<'s>(sentence: &Sentence, word: &'s Word) -> Capture<'s> {
    let subtree = sentence.subtree_extent(word);
    Capture {
        text: &word.form,
        id: word.id,
        span: word.span().map(bounds),
        subtree_text: as_written(sentence, subtree),
        subtree_span: span_of(subtree).map(bounds),
        confidence: word.confidence,
    }
}

/// Consecutive words of a sentence, as their tokens write them.
fn as_written(sentence: &Sentence, words: &[Word]) -> String {
    let (Some(first), Some(last)) = (words.first(), words.last()) else {
        return String::new();
    };
    let is_wanted = |word: &&Word| (first.id..=last.id).contains(&word.id);
    let mut text = String::new();
    for token in sentence.tokens() {
        let forms: Vec<_> = token
            .words
            .iter()
            .filter(is_wanted)
            .map(Word::form)
            .collect();
        if forms.is_empty() {
            continue;
        }
        if forms.len() == token.words.len() {
            text += token.form;
        } else {
            text += &forms.join(" ");
        }
        if token.space_after {
            text.push(' ');
        }
    }
    text.trim_end_matches(' ').into()
}
