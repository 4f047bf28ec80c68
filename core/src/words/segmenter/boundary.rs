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

    /// Whether this boundary may fall at a gap. `spaced_words` is whether words may hold spaces.
    pub fn fits(self, gap: Gap, spaced_words: bool) -> bool {
        match self {
            Self::None => gap == Gap::Tight || spaced_words,
            Self::Word => gap == Gap::Tight,
            Self::Token | Self::Sentence => true,
        }
    }
}
