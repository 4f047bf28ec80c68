//! What every stage knows about characters, and how strings are hashed.

use super::unicode::{self, Category};
use crate::format::Variant;

/// The longest word, in bytes.
pub const MAX_WORD_BYTES: usize = 4096;

/// The kinds of character that spelling and segmentation tell apart.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Class {
    /// A lower-case letter.
    Lower,
    /// An upper-case letter.
    Upper,
    /// A letter of a script without case, such as Chinese.
    Caseless,
    /// A digit or another numeral.
    Number,
    /// Punctuation, a symbol, or anything else.
    #[default]
    Other,
}

/// A character, as models see it.
#[derive(Clone, Copy, Debug)]
pub struct Classified {
    /// Its kind.
    pub class: Class,
    /// Its code in lower case, with typographic quotes made plain, and any white space as a space.
    pub folded: u32,
}

/// What models see of a character.
#[inline(always)]
pub fn classify(character: char) -> Classified {
    let code = character as u32;
    let (class, folded) = match character {
        'a'..='z' => (Class::Lower, code),
        'A'..='Z' => (Class::Upper, code | 0x20),
        '0'..='9' => (Class::Number, code),
        '\t'..='\r' => (Class::Other, ' '.into()),
        '\0'..='\x7f' => (Class::Other, code),
        _ => classify_beyond_ascii(character),
    };
    Classified { class, folded }
}

#[inline(never)]
fn classify_beyond_ascii(character: char) -> (Class, u32) {
    match character {
        // The common Han characters, ahead of the search below.
        '\u{4e00}'..='\u{9fff}' => (Class::Caseless, character.into()),
        '‘' | '’' => (Class::Other, '\''.into()),
        '“' | '”' => (Class::Other, '"'.into()),
        '\u{85}'
        | '\u{a0}'
        | '\u{1680}'
        | '\u{2000}'..='\u{200a}'
        | '\u{2028}'
        | '\u{2029}'
        | '\u{202f}'
        | '\u{205f}'
        | '\u{3000}' => (Class::Other, ' '.into()),
        _ => match unicode::look_up(character) {
            (Category::Lower, folded) => (Class::Lower, folded),
            (Category::Upper, folded) => (Class::Upper, folded),
            (Category::Caseless | Category::Mark, folded) => (Class::Caseless, folded),
            (Category::Number, folded) => (Class::Number, folded),
            (Category::Other, folded) => (Class::Other, folded),
        },
    }
}

/// The code that a model with these variants reads a folded code as.
#[inline(always)]
pub fn read_as(code: u32, variants: &[Variant]) -> u32 {
    if code < Variant::FIRST.into() {
        code
    } else {
        look_up_variant(code, variants)
    }
}

#[inline(never)]
fn look_up_variant(code: u32, variants: &[Variant]) -> u32 {
    let found = variants.binary_search_by_key(&code, |variant| variant.written.into());
    let variant = found.ok().and_then(|index| variants.get(index));
    variant.map_or(code, |variant| variant.read.into())
}

/// The hash of the empty string.
pub const SEED: u32 = 0x811c_9dc5;

/// Extends a hash by a character, or by another hash. This is part of the blob's format.
#[inline(always)]
pub const fn mix(hash: u32, value: u32) -> u32 {
    (hash.rotate_left(13) ^ value).wrapping_mul(0x9e37_79b1)
}

/// The hash of a string as models see it: see [`classify`].
pub fn folded_hash(text: &str) -> u32 {
    extend_hash(SEED, text, &[])
}

/// Extends such a hash by a string, as a model with these variants reads it.
#[inline(never)]
pub(crate) fn extend_hash(hash: u32, text: &str, variants: &[Variant]) -> u32 {
    text.chars().fold(hash, |hash, character| {
        mix(hash, read_as(classify(character).folded, variants))
    })
}

/// Unicode's `White_Space`, in less flash than `char::is_whitespace` takes.
#[inline(always)]
pub(crate) fn is_space(character: char) -> bool {
    match character {
        '\t'..='\r' | ' ' => true,
        '\0'..='\x7f' => false,
        _ => classify_beyond_ascii(character).1 == ' '.into(),
    }
}

/// Maps a hash onto `0..buckets` without a division, which a Cortex-M0 lacks.
#[inline(always)]
pub const fn bucket(hash: u32, buckets: u16) -> u32 {
    ((hash >> 16) * buckets as u32) >> 16
}

#[test]
fn white_space_is_unicodes() {
    assert!(('\0'..=char::MAX).all(|character| is_space(character) == character.is_whitespace()));
}
