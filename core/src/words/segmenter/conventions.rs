//! What is certain about a boundary, and so is not left to the classifier.
//!
//! The conventions themselves are data: a model carries them as patterns over the facts of six
//! atoms. So they cost a firmware little code, and each language has only those that it follows.

use super::atom::{Atom, Gap};
use super::boundary::Choices;
use super::context::{Context, MARKS_REACH};
use crate::format::{Orthography, fact};
use crate::text::character::Class;

/// The boundaries that a model's conventions allow.
#[inline(always)]
pub fn choices(text: &str, context: &Context, orthography: &Orthography) -> Choices {
    let after = context.after();
    if orthography.conventions & Orthography::SMALL_LETTERS != 0
        && is_between_small_words(text, context)
    {
        return Choices::TOKEN;
    }
    // Of other boundaries between two words, no test has anything to say.
    let is_plain = context.before().last != Class::Other
        && !matches!(after.first, Class::Other | Class::Number)
        && (after.gap == Gap::Space || after.first == Class::Caseless)
        && !context.is_in_title();
    if is_plain || orthography.tests.is_empty() {
        Choices::ANY
    } else {
        of_first_pattern(text, context, orthography)
    }
}

/// The first word is all small letters, and follows white space or, as in "23rd" and "6pm", a number. The
/// second starts with a small letter, and no mark touches it, as one would if it began an address.
#[inline(always)]
fn is_between_small_words(text: &str, context: &Context) -> bool {
    let [_, previous, before, after, next, _] = &context.atoms;
    (before.gap == Gap::Space || previous.last == Class::Number)
        && before.first == Class::Lower
        && before.last == Class::Lower
        && after.first == Class::Lower
        && next.gap != Gap::Tight
        && after.start == before.end + 1
        && text.as_bytes().get(before.end) == Some(&b' ')
}

#[inline(never)]
fn of_first_pattern(text: &str, context: &Context, orthography: &Orthography) -> Choices {
    let mut facts = [0, 0, of_word(text, context), of_gap(text, context), 0, 0];
    let mut previous_end = 0;
    for (facts, atom) in facts.iter_mut().zip(&context.atoms) {
        let is_tight = atom.gap == Gap::Tight && atom.start == previous_end;
        *facts |= of_atom(text, atom, orthography) | only_if(is_tight, fact::TIGHT);
        previous_end = atom.end;
    }

    let mut next = 0;
    while let Some(test) = orthography.tests.get(next) {
        let asked = facts.get(usize::from(test.atom)).unwrap_or(&0) & test.facts;
        next += 1;
        if u8::from(asked != 0) != test.has_one {
            next += usize::from(test.skip);
        } else if test.choices != 0 {
            return Choices(test.choices);
        }
    }
    Choices::ANY
}

fn only_if(condition: bool, fact: u32) -> u32 {
    u32::from(condition) * fact
}

fn of_atom(text: &str, atom: &Atom, orthography: &Orthography) -> u32 {
    let length = match atom.length {
        0 => return 0,
        short @ 1..=3 => fact::LENGTH << (short - 1),
        _ => 0,
    };
    let rank = orthography.atoms.find(atom.hash);
    let roles = rank.and_then(|rank| orthography.roles.get(rank));
    // In UTF-8, which saves decoding it.
    let picture = match text.as_bytes().get(atom.start..) {
        // U+1F1C0 to U+1F1FF.
        Some([0xf0, 0x9f, 0x87, ..]) => fact::EMOJI | fact::FLAG,
        // U+1F000 to U+1FFFF; U+2300 to U+23FF, U+2600 to U+27BF, and U+2B00 to U+2B7F.
        Some([0xf0, 0x9f, ..] | [0xe2, 0x8c..=0x8f | 0x98..=0x9e | 0xac..=0xad, ..]) => fact::EMOJI,
        _ => 0,
    };
    u32::from(*roles.unwrap_or(&0)) | fact::CLASS << atom.first as u32 | length | picture
}

/// The facts of the word that reaches the boundary.
fn of_word(text: &str, context: &Context) -> u32 {
    let first = text.as_bytes().get(context.word_start);
    only_if(context.word_atoms == 1, fact::WORD_START)
        | only_if(matches!(first, Some(b'0'..=b'9' | b'.')), fact::IN_NUMBER)
        | only_if(is_in_domain(text, context), fact::IN_DOMAIN)
        | only_if(context.is_in_title(), fact::IN_TITLE)
}

/// It looks no further than the features do, so a stream need hold no more text for it.
fn is_in_domain(text: &str, context: &Context) -> bool {
    let last_byte = context.before().end.wrapping_sub(1);
    let ahead = text.as_bytes().get(last_byte..).unwrap_or_default();
    for window in ahead.windows(3).take(MARKS_REACH - 1) {
        match *window {
            [b'.', b'a'..=b'z', b'a'..=b'z'] => return true,
            [b'.' | b'-', byte, _] | [byte, ..] if byte.is_ascii_alphanumeric() => {}
            _ => break,
        }
    }
    false
}

fn of_gap(text: &str, context: &Context) -> u32 {
    let gap = text
        .as_bytes()
        .get(context.before().end..context.after().start);
    let ends_line = |&byte| matches!(byte, b'\n' | b'\r');
    only_if(gap.unwrap_or_default().iter().any(ends_line), fact::LINE)
}
