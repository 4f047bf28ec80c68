//! The pieces that phrases are made of.
//!
//! Most words are one *unit*. But a segmenter may or may not cut "7am", and no two agree on Chinese. So
//! digits are parted from letters, and each Chinese character stands alone.

use crate::parsers::Analysis;
use crate::text::character::{Class, SEED, classify, mix};
use crate::words::node::Position;

/// A place in a sentence.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Place {
    pub word: Position,
    /// In the word's form.
    pub byte: u16,
}

/// A word, or a piece of one.
#[derive(Clone, Copy)]
pub(super) struct Unit {
    pub start: Place,
    /// In the same word.
    pub end: u16,
    pub tag: Tag,
    pub relation: Relation,
}

/// The parts of speech that bear on clauses.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Tag {
    Verb,
    Auxiliary,
    Noun,
    Pronoun,
    /// An adjective, a number or a symbol.
    Quality,
    /// A preposition or a determiner.
    Lead,
    Subordinator,
    Interjection,
    Punctuation,
    Other,
}

impl Tag {
    pub fn of(tree: &Analysis, word: Position) -> Self {
        match tree.upos(word).as_bytes() {
            b"VERB" => Self::Verb,
            b"AUX" => Self::Auxiliary,
            b"NOUN" | b"PROPN" => Self::Noun,
            b"PRON" => Self::Pronoun,
            b"ADJ" | b"NUM" | b"SYM" => Self::Quality,
            b"ADP" | b"DET" => Self::Lead,
            b"SCONJ" => Self::Subordinator,
            b"INTJ" => Self::Interjection,
            b"PUNCT" => Self::Punctuation,
            _ => Self::Other,
        }
    }
}

/// The relations that do.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Relation {
    Subject,
    Auxiliary,
    Determiner,
    Conjunct,
    Parataxis,
    AdverbialClause,
    RelativeClause,
    Marker,
    Other,
}

impl Relation {
    pub fn of(tree: &Analysis, word: Position) -> Self {
        match tree.deprel(word).as_bytes() {
            [b'n' | b'c', b's', b'u', b'b', b'j', ..] | b"expl" => Self::Subject,
            [b'a', b'u', b'x', ..] | b"cop" => Self::Auxiliary,
            b"det" | b"nmod:poss" => Self::Determiner,
            b"conj" => Self::Conjunct,
            b"parataxis" => Self::Parataxis,
            b"advcl" => Self::AdverbialClause,
            b"acl:relcl" => Self::RelativeClause,
            b"mark" => Self::Marker,
            _ => Self::Other,
        }
    }
}

impl Unit {
    /// The first unit of a word that starts at `from`, or after it.
    pub fn at(tree: &Analysis, from: Place) -> Option<Self> {
        let form = tree.form(from.word);
        let mut rest = form.get(from.byte.into()..)?;
        let length = loop {
            let mut after = rest.chars();
            let first = after.next()?;
            let is_sign = first == '-' && {
                let next_word = || tree.form(from.word.saturating_add(1)).chars().next();
                after
                    .clone()
                    .next()
                    .or_else(next_word)
                    .and_then(digit)
                    .is_some()
            };
            if is_sign || is_spelt(classify(first).folded) {
                break length_of_unit(first, after.as_str());
            }
            rest = after.as_str();
        };
        let start = form.len() - rest.len();
        // Treebanks have few pictures, so a parser takes one for a new word: often the subject.
        let (tag, relation) = if rest.starts_with(is_picture) {
            (Tag::Punctuation, Relation::Other)
        } else {
            (Tag::of(tree, from.word), Relation::of(tree, from.word))
        };
        Some(Self {
            start: Place {
                word: from.word,
                byte: u16::try_from(start).ok()?,
            },
            end: u16::try_from(start + length).ok()?,
            tag,
            relation,
        })
    }

    pub fn after(&self) -> Place {
        Place {
            word: self.start.word,
            byte: self.end,
        }
    }

    pub fn text<'a>(&self, tree: &Analysis<'a>) -> &'a str {
        let form = tree.form(self.start.word);
        form.get(self.start.byte.into()..self.end.into())
            .unwrap_or_default()
    }
}

/// In bytes, of the unit that starts with `first`.
fn length_of_unit(first: char, rest: &str) -> usize {
    let mut length = first.len_utf8();
    let mut characters = rest.chars();
    let starts_decimals = first == '.' && rest.chars().next().and_then(digit).is_some();
    let is_number = digit(first).is_some() || starts_decimals;
    if is_number || is_letter(first) {
        while let Some(next) = characters.next() {
            let belongs = match next {
                '.' | ',' | ':' => is_number && characters.clone().next().and_then(digit).is_some(),
                '\'' | '’' => !is_number,
                _ if is_number => digit(next).is_some(),
                _ => is_letter(next),
            };
            if !belongs {
                break;
            }
            length += next.len_utf8();
        }
    }
    length
}

/// Whether it is a letter of a script that has spaces between its words.
fn is_letter(character: char) -> bool {
    match classify(character).class {
        Class::Lower | Class::Upper => true,
        // Thai and Lao, and then the blocks of Chinese and Japanese.
        Class::Caseless => {
            !matches!(character, '\u{e00}'..='\u{eff}' | '\u{2e80}'..='\u{9fff}' | '\u{20000}'..)
        }
        Class::Number | Class::Other => false,
    }
}

/// Whether it is a bullet, an arrow, an emoji or the like, or joins or varies emoji.
fn is_picture(character: char) -> bool {
    let is_in_block = matches!(
        character,
        '•' | '\u{200d}' | '\u{fe0f}' | '\u{2190}'..='\u{2bff}' | '\u{1f000}'..='\u{1ffff}'
    );
    is_in_block && classify(character).class == Class::Other
}

/// The value of a digit, plain or of full width.
pub(super) fn digit(character: char) -> Option<u8> {
    match character {
        '0'..='9' => Some(character as u8 - b'0'),
        '０'..='９' => Some((character as u32 - '０' as u32) as u8),
        _ => None,
    }
}

/// Whether a folded character counts in a phrase. "Wake-up", "wake up" and "wakeup" are the same.
fn is_spelt(folded: u32) -> bool {
    folded != ' '.into() && folded != '\''.into() && folded != '-'.into()
}

/// What a list knows a phrase by.
#[derive(Clone, Copy, Debug)]
pub struct Spelling {
    /// Of the characters that count.
    pub hash: u32,
    /// How many those are.
    pub length: usize,
}

impl Spelling {
    /// That of no characters.
    pub const EMPTY: Self = Self {
        hash: SEED,
        length: 0,
    };

    /// That of the phrase with `text` added to it.
    pub fn extended(mut self, text: &str) -> Self {
        for character in text.chars() {
            let folded = classify(character).folded;
            if is_spelt(folded) {
                self.hash = mix(self.hash, folded);
                self.length += 1;
            }
        }
        self
    }
}
