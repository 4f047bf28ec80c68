//! Status codes.

use core::ffi::c_char;

use arclet_core::Error;

use self::arclet_status::*;

pub type Outcome<T> = Result<T, arclet_status>;

/// How a call went. Later releases may add codes.
#[derive(Clone, Copy)]
#[repr(i32)]
pub enum arclet_status {
    ARCLET_OK = 0,
    ARCLET_PENDING = 1,
    ARCLET_NONE = 2,
    ARCLET_NULL = 3,
    ARCLET_MISALIGNED = 4,
    ARCLET_NOT_READY = 5,
    ARCLET_BAD_ARGUMENT = 6,
    ARCLET_NOT_UTF8 = 7,
    ARCLET_NOT_A_BLOB = 8,
    ARCLET_TRUNCATED = 9,
    ARCLET_CORRUPT = 10,
    ARCLET_NEWER_FORMAT = 11,
    ARCLET_UNSUPPORTED = 12,
    ARCLET_WORKSPACE_TOO_SMALL = 13,
    ARCLET_HEAP_TOO_SMALL = 14,
    ARCLET_TOO_MANY_WORDS = 15,
    ARCLET_TOO_LONG = 16,
    ARCLET_NEEDS_TAGS = 17,
    ARCLET_TOO_MANY_STEPS = 18,
}

impl From<Error> for arclet_status {
    fn from(error: Error) -> Self {
        match error {
            Error::NotABlob => ARCLET_NOT_A_BLOB,
            Error::Truncated { .. } => ARCLET_TRUNCATED,
            Error::Misaligned => ARCLET_MISALIGNED,
            Error::NewerFormat { .. } | Error::UnknownSection { .. } => ARCLET_NEWER_FORMAT,
            Error::Disabled(_) => ARCLET_UNSUPPORTED,
            Error::WorkspaceTooSmall { .. } => ARCLET_WORKSPACE_TOO_SMALL,
            Error::OutOfMemory { .. } => ARCLET_HEAP_TOO_SMALL,
            Error::TooManyWords { .. } => ARCLET_TOO_MANY_WORDS,
            Error::WordTooLong { .. } | Error::TextTooLong | Error::TooManyCharacters { .. } => {
                ARCLET_TOO_LONG
            }
            Error::NeedsTags { .. } | Error::NeedsWords => ARCLET_NEEDS_TAGS,
            Error::TooManySteps { .. } => ARCLET_TOO_MANY_STEPS,
            _ => ARCLET_CORRUPT,
        }
    }
}

/// Runs the body of a function of the API, in which `?` gives a status.
pub fn status(call: impl FnOnce() -> Outcome<()>) -> arclet_status {
    call().err().unwrap_or(ARCLET_OK)
}

/// What an `arclet_status` means, as a static string.
#[unsafe(no_mangle)]
pub extern "C" fn arclet_status_text(status: i32) -> *const c_char {
    let texts = [
        (ARCLET_OK, c"success"),
        (ARCLET_PENDING, c"the parse needs more steps"),
        (
            ARCLET_NONE,
            c"there is no such word, capture or further match",
        ),
        (ARCLET_NULL, c"a pointer is null"),
        (
            ARCLET_MISALIGNED,
            c"a pointer is misaligned: blobs, workspaces and heaps start at a multiple of 4",
        ),
        (
            ARCLET_NOT_READY,
            c"the model or the parser was not set up, was moved, \
              or has no sentence at that stage",
        ),
        (ARCLET_BAD_ARGUMENT, c"an argument is out of range"),
        (ARCLET_NOT_UTF8, c"the text is not UTF-8"),
        (ARCLET_NOT_A_BLOB, c"this is not an Arclet blob"),
        (ARCLET_TRUNCATED, c"the blob is truncated"),
        (ARCLET_CORRUPT, c"the blob is corrupt"),
        (ARCLET_NEWER_FORMAT, c"the blob needs a newer library"),
        (
            ARCLET_UNSUPPORTED,
            c"the blob needs a feature that this archive was built without",
        ),
        (
            ARCLET_WORKSPACE_TOO_SMALL,
            c"the workspace has no room for one word",
        ),
        (
            ARCLET_HEAP_TOO_SMALL,
            c"the heap has no room for the sentence",
        ),
        (
            ARCLET_TOO_MANY_WORDS,
            c"the workspace has no room for the sentence",
        ),
        (
            ARCLET_TOO_LONG,
            c"a word or the text is longer than the limit",
        ),
        (
            ARCLET_NEEDS_TAGS,
            c"the model needs words, or words with their tags",
        ),
        (
            ARCLET_TOO_MANY_STEPS,
            c"a rule takes more steps than the limit",
        ),
    ];
    texts
        .iter()
        .find(|(code, _)| *code as i32 == status)
        .map_or(c"unknown status", |(_, text)| text)
        .as_ptr()
}
