//! Bytes that are handed out from the front, and how many a stage will ask for.

use bytemuck::Pod;

/// Memory that is still to be divided. Taking the same items in the same order finds them again,
/// which is how a parse keeps its state from one step to the next.
pub(crate) struct Arena<'a> {
    free: &'a mut [u8],
}

impl<'a> Arena<'a> {
    pub fn new(bytes: &'a mut [u8]) -> Self {
        Self { free: bytes }
    }

    /// How many bytes are left.
    pub fn len(&self) -> usize {
        self.free.len()
    }

    /// Takes `count` items. There is no padding, so wider numbers must be taken before narrower ones.
    pub fn take<T: Pod>(&mut self, count: usize) -> Option<&'a mut [T]> {
        let bytes = self
            .free
            .split_off_mut(..count.checked_mul(size_of::<T>())?)?;
        bytemuck::try_cast_slice_mut(bytes).ok()
    }
}

/// The bytes that a stage needs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Budget {
    /// Whatever the sentence.
    pub fixed: usize,
    /// What each word adds.
    pub per_word: usize,
}

impl Budget {
    pub const fn fixed(bytes: usize) -> Self {
        Self {
            fixed: bytes,
            per_word: 0,
        }
    }

    pub const fn per_word(bytes: usize) -> Self {
        Self {
            fixed: 0,
            per_word: bytes,
        }
    }

    /// For each word, and for the root too.
    pub const fn per_node(bytes: usize) -> Self {
        Self {
            fixed: bytes,
            per_word: bytes,
        }
    }

    pub const fn plus(self, other: Self) -> Self {
        Self {
            fixed: self.fixed.saturating_add(other.fixed),
            per_word: self.per_word + other.per_word,
        }
    }

    /// The bytes for a sentence of `words` words.
    #[inline(never)]
    pub fn bytes(self, words: usize) -> usize {
        self.fixed
            .saturating_add(words.saturating_mul(self.per_word))
    }

    /// How many words `bytes` have room for.
    pub fn words(self, bytes: usize) -> Option<usize> {
        bytes.checked_sub(self.fixed)?.checked_div(self.per_word)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn items_follow_one_another_until_none_fits() {
        let mut words = [0u32; 3];
        let mut arena = Arena::new(bytemuck::cast_slice_mut(&mut words));
        arena.take::<u32>(1).unwrap().fill(1);
        arena.take::<u16>(2).unwrap().fill(0x0202);
        assert_eq!(arena.len(), 4);
        assert!(arena.take::<u16>(3).is_none());
        assert!(arena.take::<u32>(usize::MAX).is_none());
        assert_eq!(words, [1, 0x0202_0202, 0]);
    }

    #[test]
    fn a_misaligned_item_is_refused() {
        let mut words = [0u32; 3];
        let mut arena = Arena::new(bytemuck::cast_slice_mut(&mut words));
        assert!(arena.take::<u16>(1).is_some());
        assert!(arena.take::<u32>(1).is_none());
    }

    #[test]
    fn a_budget_converts_between_words_and_bytes() {
        let budget = Budget::fixed(100)
            .plus(Budget::per_node(4))
            .plus(Budget::per_word(6));
        assert_eq!(budget.bytes(3), 134);
        assert_eq!(
            [103, 133, 134].map(|bytes| budget.words(bytes)),
            [None, Some(2), Some(3)]
        );
        assert_eq!(budget.bytes(usize::MAX), usize::MAX);
    }
}
