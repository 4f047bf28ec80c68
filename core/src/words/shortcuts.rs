//! The embeddings of frequent words, for a blob that had flash to spare. Such a word need not be spelt.

use super::window::RARE;
use crate::format::{self, Precision, Shortcuts, require};
use crate::network::Arithmetic;
use crate::network::slices::row;
use crate::text::character::{SEED, mix};

/// What stands for a word among the [`Shortcuts`].
#[inline(always)]
pub fn shortcut_key(form: &str) -> u32 {
    form.bytes().fold(SEED, |key, byte| mix(key, byte.into()))
}

impl<'a> Shortcuts<'a> {
    /// Those of a window, if they are embeddings of this `width`.
    #[inline(always)]
    pub(super) fn of(
        window: &format::Window<'a>,
        precision: Precision,
        width: usize,
    ) -> Option<Self> {
        let shortcuts = window.shortcuts.0.unwrap_or_default();
        let bytes = shortcuts
            .forms
            .len()
            .checked_mul(width * precision.weight_bytes())?;
        let is_listed = |&number: &u16| usize::from(number) < window.words.len();
        require(shortcuts.embeddings.len() == bytes && shortcuts.numbers.iter().all(is_listed))?;
        Some(shortcuts)
    }

    /// If this word has a shortcut, fills in its `embedding`. Returns its number among the words whose
    /// terms are precomputed, or [`RARE`].
    #[inline(always)]
    pub(super) fn take<A: Arithmetic>(
        &self,
        form: &str,
        embedding: &mut [A::Value],
    ) -> Option<u32> {
        require(!self.embeddings.is_empty())?;
        let rank = self.forms.find(shortcut_key(form))?;
        let bytes = embedding.len() * A::PRECISION.weight_bytes();
        A::load(row(self.embeddings, rank, bytes)?, embedding)?;
        Some(self.numbers.get(rank).map_or(RARE, |&it| it.into()))
    }
}
