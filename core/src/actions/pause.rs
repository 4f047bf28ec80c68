//! A recogniser writes a comma or a full stop wherever the speaker pauses, even inside a number.

use super::program::ActionProgram;
use super::unit::{Spelling, Tag, Unit};
use crate::parsers::Analysis;
use crate::words::node::Position;

/// How many words after a full stop are looked at.
const REACH: Position = 12;

/// Whether a unit marks only a pause, so that phrases and values go on across it. Where a comma does part
/// two clauses, the tree still says so.
pub(super) fn is_pause(unit: &Unit, program: &ActionProgram, tree: &Analysis) -> bool {
    match unit.text(tree) {
        // A language may give it a meaning of its own, as Chinese does.
        "," => {
            let mut meanings = program.phrases(Spelling::EMPTY.extended(",").hash);
            meanings.next().is_none()
        }
        "." => unit.tag == Tag::Punctuation && is_inside_a_sentence(unit.start.word, tree),
        _ => false,
    }
}

/// As in "turn off the. Lights" and "turn off. The lights", but not "lights off. Volume up".
#[inline(never)]
fn is_inside_a_sentence(stop: Position, tree: &Analysis) -> bool {
    let before = stop.saturating_sub(1);
    let after = stop.saturating_add(1);
    if !tree.is_word(before) || !tree.is_word(after) {
        return false;
    }
    let leads_on = matches!(
        tree.deprel(before),
        "det" | "nmod:poss" | "case" | "mark" | "aux" | "cc" | "nummod" | "amod" | "compound"
    );
    if leads_on && tree.node(before).head > stop {
        return true;
    }
    // A sentence needs no verb, but it needs more than a thing's name, and does not start with "the" or "to".
    let starts_a_phrase = Tag::of(tree, after) == Tag::Lead;
    (after..after.saturating_add(REACH))
        .take_while(|&word| tree.is_word(word) && tree.form(word) != ".")
        .all(|word| match Tag::of(tree, word) {
            Tag::Verb | Tag::Auxiliary => false,
            Tag::Noun | Tag::Quality | Tag::Punctuation => true,
            _ => starts_a_phrase,
        })
}
