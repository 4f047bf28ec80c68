//! The classes that the segmenter chooses among.

use super::atom::Gap;

/// What lies between two atoms. These are the classifier's outputs, in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Boundary {
    /// The word goes on.
    None,
    /// A new word starts in the same token, as between `John` and `'s`.
    Word,
    /// A new token starts.
    Token,
    /// A new sentence starts.
    Sentence,
}

impl Boundary {
    /// Every boundary, in order.
    pub const ALL: [Self; 4] = [Self::None, Self::Word, Self::Token, Self::Sentence];
}

/// The boundaries that may fall at a place, a bit for each.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Choices(pub u8);

impl Choices {
    /// The word goes on.
    pub const JOIN: Self = Self::just(Boundary::None);
    /// The token ends, and the sentence goes on.
    pub const TOKEN: Self = Self::just(Boundary::Token);
    /// The sentence ends.
    pub const SENTENCE: Self = Self::just(Boundary::Sentence);
    /// The token ends, and perhaps the sentence.
    pub const TOKEN_OR_SENTENCE: Self = Self(Self::TOKEN.0 | Self::SENTENCE.0);
    /// The word ends.
    pub const APART: Self = Self(Self::ANY.0 & !Self::JOIN.0);
    /// The sentence goes on.
    pub const WITHIN_SENTENCE: Self = Self(Self::ANY.0 & !Self::SENTENCE.0);
    /// Nothing is certain.
    pub const ANY: Self = Self(0b1111);

    const fn just(boundary: Boundary) -> Self {
        Self(1 << boundary as u8)
    }

    /// What may fall at a gap. `spaced_words` is whether words may hold spaces.
    pub fn at(gap: Gap, spaced_words: bool) -> Self {
        match gap {
            Gap::Tight => Self::ANY,
            _ if spaced_words => Self(Self::TOKEN_OR_SENTENCE.0 | Self::JOIN.0),
            _ => Self::TOKEN_OR_SENTENCE,
        }
    }

    /// Whether this boundary is one of them.
    pub fn allow(self, boundary: Boundary) -> bool {
        self.0 & Self::just(boundary).0 != 0
    }

    /// The one boundary that is left, if there is no choice.
    pub fn certain(self) -> Option<Boundary> {
        match self {
            Self::JOIN => Some(Boundary::None),
            Self::TOKEN => Some(Boundary::Token),
            Self::SENTENCE => Some(Boundary::Sentence),
            _ => None,
        }
    }

    /// Those that `others` allow too. If there are none, the token ends, which fits any gap.
    pub fn and(self, others: Self) -> Self {
        match self.0 & others.0 {
            0 => Self::TOKEN,
            both => Self(both),
        }
    }
}
