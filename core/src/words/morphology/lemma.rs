//! A word's dictionary form, as an edit of the word.

use core::fmt::{self, Write};

use super::context::Context;
use super::{check_votes, votes_of};
use crate::format::{Case, Lemmas, Script, require};
use crate::text::character::{Class, classify};

/// The most scripts that are weighed for one word.
const MOST_CANDIDATES: usize = 32;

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

    /// Its characters.
    pub fn chars(&self) -> impl Iterator<Item = char> + use<'a> {
        let case = self.case;
        let stem = self.stem.char_indices();
        stem.map(move |(offset, character)| in_case(character, case, offset == 0))
            .chain(self.suffix.chars())
    }

    /// Its characters as models see them, from the last.
    pub(super) fn folded(&self) -> impl Iterator<Item = u32> + use<'a> {
        let characters = self.suffix.chars().rev().chain(self.stem.chars().rev());
        characters.map(|character| classify(character).folded)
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

pub(super) fn check<'a>(stored: &Lemmas<'a>) -> Option<Lemmas<'a>> {
    require(stored.scripts.len() == stored.suffixes.len())?;
    check_votes(&stored.votes, stored.scripts.len())?;
    Some(*stored)
}

/// A script that has been proposed.
#[derive(Clone, Copy)]
struct Candidate {
    script: u16,
    score: i16,
}

/// The word's lemma. A script is *proposed* by a vote of the very ending that it takes off. The other
/// keys only vote among the proposed ones, so that no script is used on a word that it does not suit.
#[inline(never)]
pub(super) fn choose<'a>(model: &Lemmas<'a>, word: &Context<'a>) -> Lemma<'a> {
    let mut candidates = heapless::Vec::<Candidate, MOST_CANDIDATES>::new();
    let mut count = |key, ending: Option<u8>| {
        for vote in votes_of(&model.votes, key) {
            let script = vote.output() as u16;
            let score = vote.weight();
            if let Some(known) = candidates.iter_mut().find(|known| known.script == script) {
                known.score = known.score.saturating_add(score);
            } else if model.scripts.get(vote.output()).map(|its| its.strip) == ending {
                _ = candidates.push(Candidate { script, score });
            }
        }
    };
    word.each_ending_key(|key, strip| count(key, Some(strip)));
    for key in word.lemma_keys() {
        count(key, None);
    }

    let mut best = Lemma {
        stem: word.form(),
        case: Case::Kept,
        suffix: "",
    };
    let mut best_score = i16::MIN;
    for candidate in &candidates {
        let Some(lemma) = apply(model, candidate.script.into(), word.form()) else {
            continue;
        };
        let mut score = candidate.score;
        if candidates.len() > 1 {
            for vote in votes_of(&model.votes, word.key_of_lemma(&lemma)) {
                score = score.saturating_add(vote.weight());
            }
        }
        if score > best_score {
            best = lemma;
            best_score = score;
        }
    }
    best
}

fn apply<'a>(model: &Lemmas<'a>, script: usize, form: &'a str) -> Option<Lemma<'a>> {
    let suffix = model.suffixes.get(script)?;
    Lemma::new(form, *model.scripts.get(script)?, suffix)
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
