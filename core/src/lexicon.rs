//! Strings to numbers, and numbers to strings.

use crate::blob::{Reader, require};

/// A set of strings, kept as their sorted hashes. An entry's number is its rank.
#[derive(Clone, Copy, Default)]
pub struct Lexicon<'a>(pub &'a [u32]);

impl<'a> Lexicon<'a> {
    pub(crate) fn read(reader: &mut Reader<'a>) -> Option<Self> {
        let hashes: &[u32] = reader.table()?;
        hashes.is_sorted_by(|a, b| a < b).then_some(Self(hashes))
    }

    /// The number of the string with this hash.
    #[inline(never)]
    pub fn find(&self, hash: u32) -> Option<usize> {
        self.0.binary_search(&hash).ok()
    }
}

/// A list of strings, such as the tags or the labels.
#[derive(Clone, Copy, Default)]
pub struct Names<'a> {
    text: &'a str,
    /// Name `i` is `text[bounds[i]..bounds[i + 1]]`.
    bounds: &'a [u32],
}

impl<'a> Names<'a> {
    /// Reads and checks a list.
    #[inline(never)]
    pub fn read(reader: &mut Reader<'a>) -> Option<Self> {
        let names = Self {
            text: reader.value()?,
            bounds: reader.table()?,
        };
        require(names.len() < usize::from(u16::MAX))?;
        // Names go into tab-separated lines as they are.
        require(
            !names
                .text
                .bytes()
                .any(|byte| matches!(byte, b'\t' | b'\n' | b'\r')),
        )?;
        (0..names.len())
            .all(|index| names.get(index).is_some())
            .then_some(names)
    }

    pub(crate) fn len(&self) -> usize {
        self.bounds.len().saturating_sub(1)
    }

    pub(crate) fn get(&self, index: usize) -> Option<&'a str> {
        let &[start, end] = self.bounds.get(index..)?.first_chunk()?;
        self.text.get(start as usize..end as usize)
    }

    /// The names, in order.
    pub fn iter(self) -> impl Iterator<Item = &'a str> {
        (0..self.len()).filter_map(move |index| self.get(index))
    }

    pub(crate) fn position(&self, name: &str) -> Option<usize> {
        self.iter().position(|known| known == name)
    }
}
