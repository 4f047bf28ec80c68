//! One JSON object for each match.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::Sentence;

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

/// For each id, those of the first and the last word of its subtree.
fn extents(sentence: &Sentence) -> Vec<[usize; 2]> {
    let mut extents: Vec<_> = (0..=sentence.words.len()).map(|id| [id; 2]).collect();
    for id in 1..extents.len() {
        let ancestors = std::iter::successors(Some(id), |&own| {
            sentence.words.get(own.checked_sub(1)?)?.head
        });
        ancestors.for_each(|ancestor| {
            extents[ancestor] = [extents[ancestor][0].min(id), extents[ancestor][1].max(id)]
        });
    }
    extents
}

/// The words from `first` to `last`, as their tokens write them.
fn text(sentence: &Sentence, [first, last]: [usize; 2]) -> String {
    let (mut text, mut ids) = (String::new(), 1..);
    for token in sentence.tokens() {
        let inside: Vec<_> = token
            .words
            .iter()
            .zip(&mut ids)
            .filter(|(_, id)| (first..=last).contains(id))
            .map(|(word, _)| word.form())
            .collect();
        if !inside.is_empty() {
            text += &if inside.len() == token.words.len() {
                token.form.into()
            } else {
                inside.join(" ")
            };
            text += if token.space_after { " " } else { "" };
        }
    }
    text.trim_end_matches(' ').into()
}

pub(super) fn write(sentence: &Sentence, out: &mut String) {
    let extents = if sentence.matches.is_empty() {
        Vec::new()
    } else {
        extents(sentence)
    };
    let span = |[first, last]: [usize; 2]| {
        Some([
            sentence.words[first - 1].span()?.start,
            sentence.words[last - 1].span()?.end,
        ])
    };
    let capture = |id: usize| Capture {
        text: &sentence.words[id - 1].form,
        id,
        span: span([id; 2]),
        subtree_text: text(sentence, extents[id]),
        subtree_span: span(extents[id]),
        confidence: sentence.words[id - 1].confidence,
    };
    for found in &sentence.matches {
        let captures = found
            .captures
            .iter()
            .map(|(name, id)| (&**name, capture(*id)))
            .collect();
        super::json::line(
            &Line {
                rule: &found.rule,
                sent_id: sentence.comment("sent_id"),
                captures,
            },
            out,
        );
    }
}
