//! Lemmas and features.

use core::ffi::c_char;
use core::fmt::{self, Display, Write};

use arclet_core::Word;

use crate::memory::slice_mut;
use crate::parser::arclet_parser;
use crate::status::{Outcome, arclet_status, arclet_status::*, status};
use crate::tree::tree;

/// What is left of the caller's buffer.
struct Buffer(&'static mut [u8]);

impl Write for Buffer {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        let place = self.0.split_off_mut(..text.len()).ok_or(fmt::Error)?;
        for (byte, written) in place.iter_mut().zip(text.bytes()) {
            *byte = written;
        }
        Ok(())
    }
}

/// Writes what `column` gives of word `id` as a terminated string, or else the empty one.
///
/// # Safety
///
/// As for `arclet_get_lemma`.
unsafe fn write<T: Display>(
    parser: *const arclet_parser,
    id: usize,
    buffer: *mut c_char,
    bytes: usize,
    column: impl FnOnce(Word<'static, 'static>) -> Outcome<T>,
) -> Outcome<()> {
    // SAFETY: as the caller promises. The buffer is borrowed once at a time.
    unsafe {
        let text = tree(parser).and_then(|tree| column(tree.word(id).ok_or(ARCLET_NONE)?));
        let mut whole = Buffer(slice_mut(buffer.cast(), bytes)?);
        let outcome = text.and_then(|text| write!(whole, "{text}\0").or(Err(ARCLET_TOO_LONG)));
        if let (Err(_), [first, ..]) = (outcome, slice_mut(buffer, bytes)?) {
            *first = 0;
        }
        outcome
    }
}

#[cfg(feature = "morphology")]
fn lemma(word: Word<'static, 'static>) -> Outcome<impl Display> {
    word.lemma().ok_or(ARCLET_NONE)
}

#[cfg(feature = "morphology")]
fn features(word: Word<'static, 'static>) -> Outcome<impl Display> {
    word.features().ok_or(ARCLET_NONE)
}

#[cfg(not(feature = "morphology"))]
fn lemma(_: Word) -> Outcome<core::convert::Infallible> {
    Err(ARCLET_UNSUPPORTED)
}

#[cfg(not(feature = "morphology"))]
use lemma as features;

/// Writes the dictionary form of word `id` to `buffer`, as a terminated string. It gives
/// `ARCLET_NONE` if there is no such word or the model has no lemmas, `ARCLET_TOO_LONG` if the buffer
/// is too small, and `ARCLET_UNSUPPORTED` in an archive without `morphology`. The string is then empty.
///
/// # Safety
///
/// `parser` is null, or points to an `arclet_parser` that no other thread is using. `buffer` is null,
/// or has `bytes` bytes that may be written, apart from the text.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn arclet_get_lemma(
    parser: *const arclet_parser,
    id: usize,
    buffer: *mut c_char,
    bytes: usize,
) -> arclet_status {
    // SAFETY: the header's contract.
    status(|| unsafe { write(parser, id, buffer, bytes, lemma) })
}

/// The same of its grammatical features, as in `Mood=Imp|VerbForm=Fin`, or `_` if it has none.
///
/// # Safety
///
/// As for `arclet_get_lemma`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn arclet_get_features(
    parser: *const arclet_parser,
    id: usize,
    buffer: *mut c_char,
    bytes: usize,
) -> arclet_status {
    // SAFETY: the header's contract.
    status(|| unsafe { write(parser, id, buffer, bytes, features) })
}
