//! A word's dictionary form, as an edit of the word.

use core::fmt::{self, Write};

use crate::format::{Case, Script};
use crate::text::character::{Class, classify};

/// A word's dictionary form: "light" for "Lights", and "be" for "were".
///
/// It is a view of the word and of the model, so it is no `&str`. Compare it with one by `==`, print
/// it, or go through its [characters](Self::chars).
#[derive(Clone, Copy)]
pub struct Lemma<'a> {
    stem: &'a str,
    case: Case,
    suffix: &'a str,
}

impl<'a> Lemma<'a> {
    /// What a script and its suffix make of a word, unless they leave nothing.
    #[doc(hidden)]
    pub fn new(form: &'a str, script: Script, suffix: &'a str) -> Option<Self> {
        let mut stem = "".chars();
        if script.strip != Script::WHOLE {
            stem = form.chars();
            for _ in 0..script.strip {
                stem.next_back()?;
            }
        }
        let stem = stem.as_str();
        (!stem.is_empty() || !suffix.is_empty()).then_some(Self {
            stem,
            case: script.case,
            suffix,
        })
    }

    pub(super) fn unchanged(form: &'a str) -> Self {
        Self {
            stem: form,
            case: Case::Kept,
            suffix: "",
        }
    }

    /// Its characters.
    pub fn chars(&self) -> impl Iterator<Item = char> + use<'a> {
        let case = self.case;
        let stem = self.stem.char_indices();
        stem.map(move |(offset, character)| in_case(character, case, offset == 0))
            .chain(self.suffix.chars())
    }

    /// Its text, where a glance shows that to be the word's own start.
    #[doc(hidden)]
    pub fn as_str(&self) -> Option<&'a str> {
        let is_lower = || self.stem.bytes().all(|byte| byte.is_ascii_lowercase());
        let is_same = self.case == Case::Kept || (self.case == Case::Lower && is_lower());
        (is_same && self.suffix.is_empty()).then_some(self.stem)
    }

    /// What it has of the word, and what it adds to that.
    pub(super) fn parts(&self) -> [&'a str; 2] {
        [self.stem, self.suffix]
    }
}

fn in_case(character: char, case: Case, is_first: bool) -> char {
    let classified = classify(character);
    match case {
        Case::Kept => character,
        Case::Title if is_first && classified.class == Class::Upper => character,
        Case::Title if is_first => character.to_ascii_uppercase(),
        Case::Upper => character.to_ascii_uppercase(),
        Case::Lower | Case::Title => char::from_u32(classified.folded).unwrap_or(character),
    }
}

impl PartialEq<str> for Lemma<'_> {
    fn eq(&self, other: &str) -> bool {
        self.chars().eq(other.chars())
    }
}

impl PartialEq<&str> for Lemma<'_> {
    fn eq(&self, other: &&str) -> bool {
        *self == **other
    }
}

impl fmt::Display for Lemma<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.chars()
            .try_for_each(|character| f.write_char(character))
    }
}

impl fmt::Debug for Lemma<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

#[cfg(feature = "defmt")]
impl defmt::Format for Lemma<'_> {
    fn format(&self, f: defmt::Formatter) {
        for character in self.chars() {
            defmt::write!(f, "{=char}", character);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn edit(form: &str, strip: u8, case: Case, suffix: &str) -> Option<String> {
        Lemma::new(form, Script { strip, case }, suffix).map(|lemma| lemma.to_string())
    }

    #[test]
    fn a_script_counts_characters_and_sets_their_case() {
        let edited = [
            edit("CITTÀ", 1, Case::Lower, "a"),
            edit("iPhones", 1, Case::Kept, ""),
            edit("ÉMILE", 0, Case::Title, ""),
            edit("usa", 0, Case::Upper, ""),
            edit("Went", Script::WHOLE, Case::Lower, "go"),
        ];
        let expected = ["citta", "iPhone", "Émile", "USA", "go"];
        assert_eq!(edited, expected.map(|lemma| Some(lemma.into())));
    }

    #[test]
    fn a_lemma_is_never_empty() {
        assert_eq!(edit("s", 1, Case::Lower, ""), None);
        assert_eq!(edit("s", 2, Case::Lower, "y"), None);
    }
}
