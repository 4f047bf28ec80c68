//! The words that the conventions look up, as a treebank uses them.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use arclet::Sentence;
use arclet_float::Orthography;
use arclet_float::conventions::role;

/// A word needs so many uses in a role, to be listed.
const FEWEST_USES: u32 = 3;
/// The most words that are listed as starters of sentences. Each takes six bytes.
const MOST_STARTERS: usize = 200;

/// How a treebank uses some letters.
#[derive(Default)]
struct Uses {
    /// With a period in their token.
    with_period: u32,
    /// Of those, the ones that a word with a capital follows.
    before_capital: u32,
    /// And the ones that a number follows.
    before_number: u32,
    /// And the ones that end a sentence.
    last: u32,
    /// As a token that the token of a period follows.
    before_period: u32,
    /// As a sentence's first word, with a capital.
    first: u32,
    /// Later in a sentence, with a capital.
    capitalised: u32,
    /// Later in a sentence, without.
    small: u32,
    /// After digits, in their token.
    in_number: u32,
    /// After digits that they touch, as a token.
    beside_number: u32,
    /// After an apostrophe that starts their word.
    elided: u32,
}

/// Lists abbreviations, starters of sentences, suffixes of numbers and elisions.
pub(super) fn learn(sentences: &[Sentence], orthography: &mut Orthography) {
    let mut all = BTreeMap::new();
    for sentence in sentences {
        count(sentence, &mut all);
    }

    let mut starters = Vec::new();
    for (letters, uses) in &all {
        if let Some(role) = uses.abbreviation().filter(|_| letters.chars().count() > 1) {
            orthography.add_role(letters, role);
        }
        if uses.in_number >= FEWEST_USES.max(10 * uses.beside_number) {
            orthography.add_role(letters, role::NUMBER_SUFFIX);
        }
        if uses.elided >= FEWEST_USES {
            orthography.add_role(letters, role::ELISION);
        }
        if uses.first >= FEWEST_USES.max(2 * uses.capitalised) && uses.small > uses.capitalised {
            starters.push((Reverse(uses.first), letters));
        }
    }
    starters.sort_unstable();
    for (_, letters) in starters.into_iter().take(MOST_STARTERS) {
        orthography.add_role(letters, role::STARTER);
    }
}

impl Uses {
    /// The kind of abbreviation that the letters and a period are, if any.
    fn abbreviation(&self) -> Option<u16> {
        let is_mostly = |count: u32| 10 * count >= 8 * self.with_period;
        if self.with_period < FEWEST_USES {
            None
        } else if is_mostly(self.before_number) {
            Some(role::BEFORE_NUMBER)
        } else if self.with_period < self.before_period.max(self.small) {
            // It is more often a word, as "sat" is.
            None
        } else if is_mostly(self.before_capital) && self.last == 0 {
            Some(role::LEADING)
        } else {
            Some(role::ABBREVIATION)
        }
    }
}

fn count(sentence: &Sentence, all: &mut BTreeMap<String, Uses>) {
    let tokens = Vec::from_iter(sentence.tokens());
    let is_letters = |text: &&str| !text.is_empty() && text.chars().all(char::is_alphabetic);
    let is_digits = |text: &str| !text.is_empty() && text.chars().all(char::is_numeric);
    for (index, token) in tokens.iter().enumerate() {
        let form = token.form;
        let next = tokens.get(index + 1).map_or("", |next| next.form);
        if is_letters(&form) {
            let uses = entry(all, form);
            uses.before_period += u32::from(next == "." && !token.space_after);
            match (index, form.starts_with(char::is_uppercase)) {
                (0, is_capitalised) => uses.first += u32::from(is_capitalised),
                (_, true) => uses.capitalised += 1,
                (_, false) => uses.small += 1,
            }
        } else if let Some(letters) = form.strip_suffix('.').filter(is_letters) {
            let uses = entry(all, letters);
            uses.with_period += 1;
            uses.before_capital += u32::from(next.starts_with(char::is_uppercase));
            uses.before_number += u32::from(next.starts_with(char::is_numeric));
            uses.last += u32::from(next.is_empty());
        } else if let Some(letters) =
            Some(form.trim_start_matches(char::is_numeric)).filter(is_letters)
        {
            entry(all, letters).in_number += 1;
        } else if is_digits(form) && !token.space_after && is_letters(&next) {
            entry(all, next).beside_number += 1;
        }
        for word in token.words {
            if let Some(letters) = word.form().strip_prefix(['\'', '’']).filter(is_letters) {
                entry(all, letters).elided += 1;
            }
        }
    }
}

fn entry<'a>(all: &'a mut BTreeMap<String, Uses>, letters: &str) -> &'a mut Uses {
    all.entry(letters.to_lowercase()).or_default()
}
