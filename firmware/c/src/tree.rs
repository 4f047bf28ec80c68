//! Trees and matches.

use core::ffi::c_char;
use core::ops::Range;

use arclet_core::{Tree, Word};

use crate::memory::{Sealed, check, give, string};
use crate::parser::{Session, arclet_parser};
use crate::status::{Outcome, arclet_status, arclet_status::*, status};

/// UTF-8 in the text or in the blob. It is not terminated: print it with `%.*s`.
#[repr(C)]
pub struct arclet_string {
    start: *const c_char,
    bytes: usize,
}

/// Offsets in the text. Both are 0 if the input was tokens.
#[repr(C)]
pub struct arclet_span {
    start: usize,
    end: usize,
}

/// A parsed sentence.
#[repr(C)]
pub struct arclet_sentence {
    /// 0 if the text held none.
    words: usize,
    /// The offset in running text where the next sentence is to be looked for.
    end: usize,
    /// The lowest of any word.
    confidence: u8,
    /// Whether running text was cut here because the workspace was full.
    was_cut: bool,
}

/// A word of a tree.
#[repr(C)]
pub struct arclet_word {
    /// From 1.
    id: usize,
    /// The id of the word that this one depends on, or 0 for the root word.
    head: usize,
    form: arclet_string,
    upos: arclet_string,
    deprel: arclet_string,
    span: arclet_span,
    /// From the first word of its subtree to the last.
    subtree_span: arclet_span,
    /// From 0, a toss-up, to 255.
    confidence: u8,
    /// Whether it belongs to the same multiword token as the word before it, as `n't` does.
    is_joined: bool,
}

impl From<&str> for arclet_string {
    fn from(text: &str) -> Self {
        Self {
            start: text.as_ptr().cast(),
            bytes: text.len(),
        }
    }
}

impl From<Range<usize>> for arclet_span {
    fn from(Range { start, end }: Range<usize>) -> Self {
        Self { start, end }
    }
}

impl From<Word<'_, '_>> for arclet_word {
    fn from(word: Word) -> Self {
        Self {
            id: word.id(),
            head: word.head(),
            form: word.form().into(),
            upos: word.upos().into(),
            deprel: word.deprel().into(),
            span: word.span().unwrap_or_default().into(),
            subtree_span: word.subtree_span().unwrap_or_default().into(),
            confidence: word.confidence(),
            is_joined: word.is_joined(),
        }
    }
}

/// The tree of the sentence that was parsed last.
///
/// # Safety
///
/// `parser` is null, or points to an `arclet_parser` that no other thread is using. The result is
/// not used after the parser starts on another sentence.
pub unsafe fn tree(parser: *const arclet_parser) -> Outcome<&'static Tree<'static>> {
    // SAFETY: the tree stays until the next start, which first drops all that borrows it.
    unsafe {
        (*Sealed::<Session>::open(parser)?)
            .tree
            .as_ref()
            .ok_or(ARCLET_NOT_READY)
    }
}

/// Describes the sentence that was parsed last.
///
/// # Safety
///
/// `parser` is null, or points to an `arclet_parser` that no other thread is using. `sentence` is
/// null or may be written.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn arclet_get_sentence(
    parser: *const arclet_parser,
    sentence: *mut arclet_sentence,
) -> arclet_status {
    // SAFETY: the header's contract.
    status(|| unsafe {
        let tree = tree(parser)?;
        give(
            sentence,
            arclet_sentence {
                words: tree.len(),
                end: tree.end(),
                confidence: tree.confidence(),
                was_cut: tree.was_cut(),
            },
        )
    })
}

/// Gives its word `id`, from 1, or `ARCLET_NONE`.
///
/// # Safety
///
/// `parser` is null, or points to an `arclet_parser` that no other thread is using. `word` is null
/// or may be written.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn arclet_get_word(
    parser: *const arclet_parser,
    id: usize,
    word: *mut arclet_word,
) -> arclet_status {
    // SAFETY: the header's contract.
    status(|| unsafe { give(word, tree(parser)?.word(id).ok_or(ARCLET_NONE)?.into()) })
}

/// Finds the next match of the blob's rules, and gives the rule's name; or `ARCLET_NONE`.
///
/// # Safety
///
/// `parser` is null, or points to an `arclet_parser` that no other thread is using. `rule` is null
/// or may be written.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn arclet_next_match(
    parser: *mut arclet_parser,
    rule: *mut arclet_string,
) -> arclet_status {
    // SAFETY: the header's contract.
    status(|| unsafe {
        let tree = tree(parser)?;
        let session = Sealed::<Session>::open(parser)?;
        // A bad pointer must not cost the caller a match.
        let rule = check(rule)?;
        (*session).found = None;
        let found = (*session)
            .matches
            .get_or_insert_with(|| tree.matches())
            .next()
            .ok_or(ARCLET_NONE)??;
        give(rule, (*session).found.insert(found).rule().into())
    })
}

/// Gives the word that the last match captured under a name, or `ARCLET_NONE`.
///
/// # Safety
///
/// `parser` is null, or points to an `arclet_parser` that no other thread is using. `name` is null
/// or a terminated string, and `word` is null or may be written.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn arclet_get_capture(
    parser: *const arclet_parser,
    name: *const c_char,
    word: *mut arclet_word,
) -> arclet_status {
    // SAFETY: the header's contract.
    status(|| unsafe {
        let found = (*Sealed::<Session>::open(parser)?)
            .found
            .ok_or(ARCLET_NOT_READY)?;
        give(
            word,
            found.capture(string(name)?).ok_or(ARCLET_NONE)?.into(),
        )
    })
}
