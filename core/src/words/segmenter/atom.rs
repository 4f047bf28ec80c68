//! Atoms: the runs of characters inside which no boundary can fall.
//!
//! A model lists the pairs of character classes that its treebank ever splits. In English an atom
//! is then a run of letters or digits, or a punctuation mark; in Chinese it is one character.

use crate::format::{Pairs, Variant};
use crate::text::character::{
    Class, Classified, MAX_WORD_BYTES, SEED, classify, extend_hash, is_space, mix,
};
use crate::text::unicode::{self, Category};

impl Pairs {
    /// No pair, so that only white space parts atoms.
    pub const NONE: Self = Self(0);
    /// Every pair.
    pub const ALL: Self = Self(u32::MAX);

    /// The number of a pair's bit.
    pub const fn bit(left: Class, right: Class) -> u32 {
        left as u32 * 5 + right as u32
    }
}

/// The white space before an atom.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Gap {
    /// None.
    Tight,
    /// Some.
    Space,
    /// No atom follows: the text or the paragraph ends. Also what lies before a sentence.
    #[default]
    End,
}

/// A run of characters, with what the segmenter's features need of it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Atom {
    /// Where it starts, in bytes.
    pub start: usize,
    /// Where it ends.
    pub end: usize,
    /// The folded hash of its characters.
    pub hash: u32,
    /// What comes before it.
    pub gap: Gap,
    /// The class of its first character.
    pub first: Class,
    /// The class of its last character.
    pub last: Class,
    /// How many characters it has, up to 255.
    pub length: u8,
}

impl Atom {
    /// The same, with its hash as a model with these variants reads it.
    #[inline(always)]
    pub fn read_with(mut self, variants: &[Variant], text: &str) -> Self {
        if self.first == Class::Caseless && !variants.is_empty() {
            self.hash = self.extend(SEED, text, variants);
        }
        self
    }

    /// Starts it with any small letters of ASCII. Most atoms are only those, and they need no tests.
    #[inline(always)]
    fn take_small_letters(&mut self, text: &str) {
        let rest = text.as_bytes().get(self.start..).unwrap_or_default();
        for &byte in rest {
            if !byte.is_ascii_lowercase() || self.length == u8::MAX {
                break;
            }
            self.hash = mix(self.hash, byte.into());
            self.length += 1;
        }
        if self.length > 0 {
            self.first = Class::Lower;
            self.last = Class::Lower;
            self.end += usize::from(self.length);
        }
    }

    /// Extends a hash by this atom's characters.
    #[inline(never)]
    pub(super) fn extend(&self, hash: u32, text: &str, variants: &[Variant]) -> u32 {
        let own = text.get(self.start..self.end).unwrap_or_default();
        extend_hash(hash, own, variants)
    }
}

/// Reads a text's atoms. One that passes [`MAX_WORD_BYTES`] is cut short there.
#[derive(Clone, Copy, Debug, Default)]
pub struct Atoms {
    /// Where the next gap starts.
    pub offset: usize,
    /// Whether a call has reached the end of the text, so that more text could have mattered.
    pub saw_end: bool,
    stopped: bool,
}

const JOINER: char = '\u{200d}';
/// Files that were joined have one at each joint. It is no part of a word, and no white space.
const BYTE_ORDER_MARK: char = '\u{feff}';

impl Atoms {
    /// Starts at a text's first word.
    pub fn new(text: &str) -> Self {
        let mut atoms = Self::default();
        atoms.gap(text, false);
        atoms
    }

    /// The next atom. With `paragraphs`, a blank line ends the atoms as the end of the text does.
    #[inline(never)]
    pub fn next(&mut self, text: &str, splits: Pairs, paragraphs: bool) -> Atom {
        let gap = if self.stopped {
            Gap::End
        } else if let Some([b' ', b'!'..=b'~', ..]) = text.as_bytes().get(self.offset..) {
            // This is most gaps.
            self.offset += 1;
            Gap::Space
        } else {
            self.gap(text, paragraphs)
        };
        let start = self.offset;
        let mut atom = Atom {
            start,
            end: start,
            hash: SEED,
            gap,
            ..Atom::default()
        };
        if gap == Gap::End {
            self.stopped = true;
            return atom;
        }
        if splits.0 >> Pairs::bit(Class::Lower, Class::Lower) & 1 == 0 {
            atom.take_small_letters(text);
        }
        let mut is_glued = false;
        let mut rest = text.get(atom.end..).unwrap_or_default().chars();
        while let Some(character) = rest.next() {
            let Classified { class, folded } = classify(character);
            if folded == ' '.into() {
                break;
            }
            let extends = character >= '\u{300}' && unicode::look_up(character).0 == Category::Mark;
            if atom.length == 0 {
                atom.first = class;
                atom.last = class;
            } else if extends {
                if character == BYTE_ORDER_MARK && splits.0 != Pairs::NONE.0 {
                    break;
                }
            } else {
                if !is_glued && splits.0 >> Pairs::bit(atom.last, class) & 1 != 0 {
                    break;
                }
                atom.last = class;
            }
            is_glued = character == JOINER;
            atom.hash = mix(atom.hash, folded);
            atom.length = atom.length.saturating_add(1);
            atom.end = text.len() - rest.as_str().len();
            if atom.end - start > MAX_WORD_BYTES {
                break;
            }
        }
        self.offset = atom.end;
        self.saw_end |= atom.end == text.len();
        atom
    }

    /// Passes white space. More of it than the longest word counts as a blank line, which bounds
    /// how much text a stream must hold.
    #[inline(never)]
    fn gap(&mut self, text: &str, paragraphs: bool) -> Gap {
        let start = self.offset;
        let mut gap = Gap::Tight;
        let mut line_ends = 0;
        let mut previous = ' ';
        let mut rest = text.get(start..).unwrap_or_default().chars();
        while let Some(character) = rest.next() {
            if is_space(character) {
                gap = Gap::Space;
            } else if character != BYTE_ORDER_MARK {
                return gap;
            }
            line_ends += match character {
                '\n' if previous == '\r' => 0,
                '\n' | '\r' | '\u{85}' | '\u{2028}' => 1,
                '\u{2029}' => 2,
                _ => 0,
            };
            previous = character;
            self.offset = text.len() - rest.as_str().len();
            let is_long = self.offset - start >= MAX_WORD_BYTES;
            if paragraphs && (line_ends >= 2 || is_long) {
                return Gap::End;
            }
        }
        self.saw_end = true;
        Gap::End
    }
}
