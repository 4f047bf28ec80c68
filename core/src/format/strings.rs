//! Strings to numbers, and numbers to strings.

use super::wire::{Reader, Stored, Writer, require};

/// A set of strings, kept as their sorted hashes. An entry's number is its rank.
#[derive(Clone, Copy, Debug, Default)]
pub struct Lexicon<'a>(pub &'a [u32]);

impl Lexicon<'_> {
    /// The number of the string with this hash.
    #[inline(never)]
    pub fn find(&self, hash: u32) -> Option<usize> {
        self.0.binary_search(&hash).ok()
    }

    pub(crate) fn len(&self) -> usize {
        self.0.len()
    }
}

impl<'a> Stored<'a> for Lexicon<'a> {
    fn read(reader: &mut Reader<'a>) -> Option<Self> {
        let hashes: &[u32] = Stored::read(reader)?;
        hashes.is_sorted_by(|a, b| a < b).then_some(Self(hashes))
    }

    fn write(&self, writer: &mut Writer) {
        self.0.write(writer);
    }
}

/// A list of strings, such as the tags or the labels.
#[derive(Clone, Copy, Debug)]
pub struct Names<'a> {
    /// All the names, with nothing between them.
    pub text: &'a str,
    /// Name `i` is `text[bounds[i]..bounds[i + 1]]`.
    pub bounds: &'a [u32],
}

impl<'a> Names<'a> {
    pub(crate) const EMPTY: Self = Self {
        text: "",
        bounds: &[],
    };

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
        self.iter().position(|known| known.bytes().eq(name.bytes()))
    }
}

impl<'a> Stored<'a> for Names<'a> {
    #[inline(never)]
    fn read(reader: &mut Reader<'a>) -> Option<Self> {
        let names = Self {
            text: Stored::read(reader)?,
            bounds: Stored::read(reader)?,
        };
        require(names.len() < usize::from(u16::MAX))?;
        // Names go into tab-separated lines as they are.
        require(
            !names
                .text
                .bytes()
                .any(|byte| matches!(byte, b'\t' | b'\n' | b'\r')),
        )?;
        require((0..names.len()).all(|index| names.get(index).is_some()))?;
        Some(names)
    }

    fn write(&self, writer: &mut Writer) {
        self.text.write(writer);
        self.bounds.write(writer);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::format::wire::tests::written;

    #[test]
    fn names_are_whole_characters_that_fit_a_column() {
        let reads_back = |text, bounds| {
            let (words, length) = written(&Names { text, bounds });
            Names::read(&mut Reader::new(&bytemuck::cast_slice(&words)[..length])).is_some()
        };
        assert!(reads_back("aé", &[0, 1, 3]));
        assert!(!reads_back("aé", &[0, 2, 3]));
        assert!(!reads_back("ab", &[0, 3]));
        assert!(!reads_back("ab", &[2, 1]));
        assert!(!reads_back("a\t", &[0, 2]));
    }

    #[test]
    fn a_lexicon_rises_strictly() {
        let rank_of_five = |hashes| {
            let (words, length) = written(&Lexicon(hashes));
            Lexicon::read(&mut Reader::new(&bytemuck::cast_slice(&words)[..length]))?.find(5)
        };
        assert_eq!(rank_of_five(&[1, 5, 9]), Some(1));
        assert_eq!(rank_of_five(&[1, 5, 5]), None);
    }
}
