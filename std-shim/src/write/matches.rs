//! One JSON object for each match, and for each action.

use std::collections::BTreeMap;

use serde::Serialize;

use super::json::{self, bounds};
use crate::tree::span_of;
use crate::{Sentence, Slot, Word};

#[derive(Serialize)]
struct Line<'s> {
    rule: &'s str,
    sent_id: Option<&'s str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    confidence: Option<u8>,
    captures: BTreeMap<&'s str, Capture<'s>>,
}

#[derive(Serialize)]
struct Capture<'s> {
    text: &'s str,
    #[serde(skip_serializing_if = "Option::is_none")]
    value: Option<serde_json::Value>,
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
            confidence: None,
            captures,
        };
        json::write_line(&line, out);
    }
    for action in &sentence.actions {
        let slots = action.slots.iter();
        let line = Line {
            rule: &action.name,
            sent_id: sentence.comment("sent_id"),
            confidence: Some(action.confidence),
            captures: slots
                .map(|slot| (slot.name.as_str(), filled(sentence, slot)))
                .collect(),
        };
        json::write_line(&line, out);
    }
}

fn capture<'s>(sentence: &Sentence, word: &'s Word) -> Capture<'s> {
    let subtree = sentence.subtree_extent(word);
    Capture {
        text: word.form(),
        value: None,
        id: word.id,
        span: word.span().map(bounds),
        subtree_text: sentence.as_written(subtree),
        subtree_span: span_of(subtree).map(bounds),
        confidence: word.confidence,
    }
}

/// A phrase has the id and the subtree of its head word.
fn filled<'s>(sentence: &'s Sentence, slot: &'s Slot) -> Capture<'s> {
    let words = &sentence.words[slot.words.start() - 1..*slot.words.end()];
    let is_head = |word: &&Word| word.head.is_none_or(|head| !slot.words.contains(&head));
    let head = words.iter().rfind(is_head).unwrap_or(&words[0]);
    Capture {
        text: &slot.text,
        value: slot.json_value(),
        span: slot.span.clone().map(bounds),
        ..capture(sentence, head)
    }
}
