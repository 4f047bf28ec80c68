//! Scores an epoch's model on the development sentences.

use anyhow::Result;
use arclet::{Input, Model, Punctuation, Reader, Scores, Sentence};

use crate::settings::Architecture;

/// A joint model finds its own words. The others are given the gold ones.
pub(super) fn evaluate(blob: &Model, gold: &[Sentence], arch: Architecture) -> Result<Scores> {
    let mut predicted: Vec<Sentence> = if arch == Architecture::Joint {
        let lines = Vec::from_iter(gold.iter().map(text)).join("\n");
        Reader::new(lines.as_bytes(), Input::Lines, blob).collect::<Result<_, _>>()?
    } else {
        gold.to_vec()
    };
    let mut parser = blob.parser();
    for sentence in &mut predicted {
        parser.parse(sentence)?;
    }
    Ok(Scores::of(gold, &predicted, Punctuation::Counted)?)
}

fn text(sentence: &Sentence) -> String {
    let mut text = String::new();
    for token in sentence.tokens() {
        text += token.form;
        if token.space_after {
            text += " ";
        }
    }
    text
}
