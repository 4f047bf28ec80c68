//! From a column of the input, such as the form, to the number that a slot reads.

use serde::{Deserialize, Serialize};

use crate::blob::{Reader, require};
use crate::character::{SEED, classify, mix};
use crate::input::Column;
use crate::lexicon::Lexicon;
use crate::unicode::{self, Category};

/// The string of a word that a lookup reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Key {
    /// A column.
    Column(Column),
    /// The universal tag, directly followed by the features.
    UposAndFeats,
    /// What follows `LId=` in the last column, or else the lemma.
    LemmaId,
}

/// What is done to a string before it is looked for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Rewrite {
    /// Nothing.
    None,
    /// Lower case, and plain quotes.
    Fold,
    /// A string that starts with an ASCII character becomes that character's full-width form.
    FullWidthInitial,
    /// Each space becomes this character.
    Spaces(char),
    /// The same, and Arabic loses its vowel marks and its variants of letters.
    SpacesAndArabic(char),
}

/// How a lookup treats its strings.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Recipe {
    /// What to read.
    pub key: Key,
    /// What to make of it.
    pub rewrite: Rewrite,
    /// Whether a string that is not listed is tried again: with only its first capital, with none,
    /// and, if it is a number, as its first digit.
    pub backs_off: bool,
    /// The value of the root.
    pub root: u32,
    /// The value of a string that is not listed.
    pub unknown: u32,
}

/// The hash under which a lookup lists a string.
pub fn exact_hash(characters: impl Iterator<Item = char>) -> u32 {
    characters.fold(SEED, |hash, character| mix(hash, character.into()))
}

impl Key {
    /// The part of speech that the key reads, if it reads one.
    pub fn tag(self) -> Option<Column> {
        match self {
            Self::Column(tag @ (Column::Upos | Column::Xpos)) => Some(tag),
            Self::UposAndFeats => Some(Column::Upos),
            _ => None,
        }
    }

    /// The string, in two parts.
    fn read<'t>(self, column: &dyn Fn(Column) -> &'t str) -> [&'t str; 2] {
        match self {
            Self::Column(own) => [column(own), ""],
            Self::UposAndFeats => [column(Column::Upos), column(Column::Feats)],
            Self::LemmaId => {
                let misc = column(Column::Misc);
                let start = misc
                    .as_bytes()
                    .windows(4)
                    .position(|window| window == b"LId=");
                let id = start
                    .and_then(|start| misc.get(start + 4..))
                    .and_then(|rest| {
                        rest.get(
                            ..rest
                                .bytes()
                                .position(|byte| byte == b'|')
                                .unwrap_or(rest.len()),
                        )
                    });
                [id.unwrap_or(column(Column::Lemma)), ""]
            }
        }
    }
}

impl Rewrite {
    /// Calls `emit` with each character of the rewritten string.
    #[inline(never)]
    pub fn apply(self, text: &str, emit: &mut dyn FnMut(char)) {
        let mut is_empty = true;
        for (index, character) in text.chars().enumerate() {
            let rewritten = match (self, character) {
                (Self::Fold, _) => char::from_u32(classify(character).1).unwrap_or(character),
                (Self::FullWidthInitial, ' ') if index == 0 => return emit('\u{3000}'),
                (Self::FullWidthInitial, '!'..='~') if index == 0 => {
                    return emit(char::from_u32(character as u32 + 0xfee0).unwrap_or(character));
                }
                (Self::Spaces(space) | Self::SpacesAndArabic(space), ' ') => space,
                (Self::SpacesAndArabic(_), _) => match character {
                    '\u{640}' | '\u{64b}'..='\u{657}' | '\u{670}' => continue,
                    '\u{622}' | '\u{623}' | '\u{625}' | '\u{671}' => '\u{627}',
                    '\u{624}' => '\u{648}',
                    '\u{626}' | '\u{6cc}' => '\u{64a}',
                    '\u{6a9}' | '\u{6aa}' => '\u{643}',
                    _ => character,
                },
                _ => character,
            };
            emit(rewritten);
            is_empty = false;
        }
        // A string that would vanish keeps its first character.
        text.chars()
            .next()
            .filter(|_| is_empty)
            .into_iter()
            .for_each(emit);
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Lookup<'a> {
    pub recipe: Recipe,
    keys: Lexicon<'a>,
    values: &'a [u32],
}

pub(crate) type Lookups<'a> = heapless::Vec<Lookup<'a>, { super::MAX_LOOKUPS }>;

impl<'a> Lookup<'a> {
    #[inline(never)]
    pub fn read_all(reader: &mut Reader<'a>) -> Option<Lookups<'a>> {
        let mut lookups = Lookups::new();
        while !reader.0.is_empty() {
            let (recipe, keys, values): (_, _, &[u32]) =
                (reader.value()?, Lexicon::read(reader)?, reader.table()?);
            require(values.len() == keys.0.len())?;
            lookups
                .push(Self {
                    recipe,
                    keys,
                    values,
                })
                .ok()?;
        }
        Some(lookups)
    }

    /// The value of the word that has these columns.
    #[inline(never)]
    pub fn find<'t>(&self, column: &dyn Fn(Column) -> &'t str) -> u32 {
        let Recipe {
            key,
            rewrite,
            backs_off,
            unknown,
            ..
        } = self.recipe;
        // As it is, with only its first capital, with none, and its first character alone.
        let mut hashes = [SEED; 4];
        let (mut is_first, mut is_number) = (true, false);
        for part in key.read(column) {
            rewrite.apply(part, &mut |character| {
                let [exact, titled, lowered, initial] = &mut hashes;
                *exact = mix(*exact, character.into());
                if backs_off {
                    let (category, lower) = unicode::look_up(character);
                    *lowered = mix(*lowered, lower);
                    if core::mem::take(&mut is_first) {
                        (*titled, *initial, is_number) =
                            (*exact, *exact, category == Category::Number);
                    } else {
                        *titled = mix(*titled, lower);
                        is_number &= !matches!(
                            category,
                            Category::Lower | Category::Upper | Category::Caseless
                        );
                    }
                }
            });
        }
        let tries = if backs_off {
            3 + usize::from(is_number)
        } else {
            1
        };
        let rank = hashes
            .iter()
            .take(tries)
            .find_map(|&hash| self.keys.find(hash));
        rank.and_then(|rank| self.values.get(rank))
            .copied()
            .unwrap_or(unknown)
    }
}
