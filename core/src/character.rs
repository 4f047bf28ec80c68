//! What every stage knows about characters, and how strings are hashed.

use crate::marks::is_mark;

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

/// The class of a character, and the character as models see it: in lower case, with
/// typographic quotes made plain, and any white space as a space.
#[inline(always)]
pub fn classify(character: char) -> (Class, u32) {
    let code = character as u32;
    match character {
        'a'..='z' => (Class::Lower, code),
        'A'..='Z' => (Class::Upper, code | 0x20),
        '0'..='9' => (Class::Number, code),
        '\t'..='\r' => (Class::Other, ' '.into()),
        '\0'..='\x7f' => (Class::Other, code),
        _ => classify_beyond_ascii(character),
    }
}

#[inline(never)]
fn classify_beyond_ascii(character: char) -> (Class, u32) {
    let (class, folded) = match character {
        // The common Han characters, ahead of the searches below.
        '\u{4e00}'..='\u{9fff}' => (Class::Caseless, character),
        '‘' | '’' => (Class::Other, '\''),
        '“' | '”' => (Class::Other, '"'),
        _ if character.is_whitespace() => (Class::Other, ' '),
        _ if character.is_lowercase() => (Class::Lower, character),
        _ if character.is_uppercase() => (Class::Upper, lower_case(character)),
        _ if character.is_numeric() => (Class::Number, character),
        _ if character.is_alphabetic() => (Class::Caseless, character),
        _ => (Class::Other, character),
    };
    (class, folded as u32)
}

/// Unicode's one-to-one lower-case mapping.
pub fn lower_case(character: char) -> char {
    character.to_lowercase().next().unwrap_or(character)
}

/// The letters in circles and squares, which have case but are symbols.
fn is_enclosed(character: char) -> bool {
    matches!(character, '\u{24b6}'..='\u{24e9}' | '\u{1f130}'..='\u{1f189}')
}

/// Whether a character is of Unicode's general category L.
pub(crate) fn is_letter(character: char) -> bool {
    let is_other = || character.is_numeric() || is_mark(character) || is_enclosed(character);
    character.is_alphabetic() && (character.is_ascii() || !is_other())
}

/// Whether a character is a letter that has a lower case other than itself.
pub(crate) fn is_capital(character: char) -> bool {
    lower_case(character) != character && is_letter(character)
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
    text.chars().fold(SEED, |hash, character| mix(hash, classify(character).1))
}

/// Maps a hash onto `0..buckets` without a division, which a Cortex-M0 lacks.
#[inline(always)]
pub const fn bucket(hash: u32, buckets: u16) -> u32 {
    ((hash >> 16) * buckets as u32) >> 16
}
