//! Strings to numbers, and numbers to strings.

use super::wire::{Reader, Stored, Writer, require};

/// How many hashes a search of a [`Lexicon`] usually comes down to.
const FEW: usize = 32;

/// A set of strings, kept as their sorted hashes. An entry's number is its rank.
#[derive(Clone, Copy, Debug, Default)]
pub struct Lexicon<'a>(pub &'a [u32]);

impl Lexicon<'_> {
    /// The number of the string with this hash.
    #[inline(never)]
    pub fn find(&self, hash: u32) -> Option<usize> {
        let (start, near) = self.near(hash).unwrap_or((0, self.0));
        // A desktop compares with all of a few hashes sooner than it halves them, step after step.
        if cfg!(feature = "std") && near.len() <= FEW {
            let below: u32 = near.iter().map(|&known| u32::from(known < hash)).sum();
            return (*near.get(below as usize)? == hash).then_some(start + below as usize);
        }
        Some(start + near.binary_search(&hash).ok()?)
    }

    /// A few hashes among which this one must be, if it is anywhere, and where they start. Hashes are
    /// spread evenly, so how far apart two are tells roughly how many lie between them.
    #[inline(always)]
    fn near(&self, hash: u32) -> Option<(usize, &[u32])> {
        let last_start = self.0.len().checked_sub(FEW)?;
        // In 32 bits, as a Cortex-M0 multiplies. A lexicon too long for that only gets a bad guess.
        let rank_of = |hash: u32| ((hash >> 16).wrapping_mul(self.0.len() as u32) >> 16) as usize;
        let guess = rank_of(hash);
        let better = (2 * guess).saturating_sub(rank_of(*self.0.get(guess)?));
        let start = better.saturating_sub(FEW / 2).min(last_start);
        let near: &[u32; FEW] = self.0.get(start..)?.first_chunk()?;
        let [first, .., last] = near;
        (*first..=*last).contains(&hash).then_some((start, near))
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
    fn a_lexicon_finds_just_its_hashes_however_they_are_spread() {
        let mut random = fastrand::Rng::with_seed(1);
        for length in [0, 1, 31, 32, 33, 500, 6000, 70_000] {
            for hashes in [0..=u32::MAX, 0..=100_000, u32::MAX - 100_000..=u32::MAX] {
                let mut hashes = Vec::from_iter((0..length).map(|_| random.u32(hashes.clone())));
                hashes.sort_unstable();
                hashes.dedup();
                let neighbours = hashes.iter().flat_map(|&it| [it, it.wrapping_add(1)]);
                for hash in neighbours.chain([0, u32::MAX]) {
                    assert_eq!(
                        Lexicon(&hashes).find(hash),
                        hashes.binary_search(&hash).ok()
                    );
                }
            }
        }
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
