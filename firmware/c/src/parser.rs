//! Parsers.

use core::ffi::{c_char, c_void};

use arclet_core::{Column, Input, Job, Match, Matches, Parser, Tree, Words};

use crate::memory::{Sealed, slice, slice_mut, string};
use crate::model::{self, arclet_model};
use crate::status::{Outcome, arclet_status, arclet_status::*, status};

/// A parser, and the sentence that it is at.
#[repr(C)]
pub struct arclet_parser {
    opaque: [usize; 416],
}

/// What a text is.
#[repr(i32)]
pub enum arclet_input {
    /// Raw text that is one sentence.
    ARCLET_LINE = 0,
    /// Running text, of which the first sentence is parsed.
    ARCLET_TEXT = 1,
    /// One sentence, with white space between all its words.
    ARCLET_SPACED = 2,
}

/// A word and what is known of it, as terminated strings. All but the form may be null.
#[repr(C)]
pub struct arclet_token {
    form: *const c_char,
    lemma: *const c_char,
    upos: *const c_char,
    xpos: *const c_char,
    feats: *const c_char,
    misc: *const c_char,
}

struct Tokens(&'static [arclet_token]);

impl Words for Tokens {
    fn count(&self) -> usize {
        self.0.len()
    }

    fn column(&self, index: usize, column: Column) -> Option<&str> {
        let token = self.0.get(index)?;
        let text = match column {
            Column::Form => token.form,
            Column::Lemma => token.lemma,
            Column::Upos => token.upos,
            Column::Xpos => token.xpos,
            Column::Feats => token.feats,
            Column::Misc => token.misc,
            _ => return None,
        };
        // SAFETY: the header's contract.
        unsafe { string(text) }.ok()
    }
}

/// Each field may borrow those before it, so no reference to the whole is ever made.
pub struct Session {
    parser: Parser<'static>,
    tokens: Tokens,
    job: Option<Job<'static, 'static>>,
    pub tree: Option<Tree<'static>>,
    pub matches: Option<Matches<'static, 'static>>,
    pub found: Option<Match<'static, 'static>>,
    /// How many sentences have been started, by which others know that their tree is gone.
    pub sentences: usize,
}

/// Sets a parser up, for as many words as `workspace` has room for. `heap` may be null if
/// `heap_bytes` is 0. Both start at a multiple of 4.
///
/// # Safety
///
/// `parser` is null or may be written. The other pointers are null, or point to a model and to
/// memory of the sizes given, which stay while the parser is in use. Nothing else touches that
/// memory.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn arclet_parser_init(
    parser: *mut arclet_parser,
    model: *const arclet_model,
    workspace: *mut c_void,
    workspace_bytes: usize,
    heap: *mut c_void,
    heap_bytes: usize,
) -> arclet_status {
    // SAFETY: the header's contract.
    status(|| unsafe {
        Sealed::create(parser, || {
            // A build without `alloc` has no use for a heap, but refuses the same mistakes.
            #[cfg_attr(not(feature = "alloc"), expect(unused_variables))]
            let heap: &mut [u32] = match heap_bytes {
                0 => &mut [],
                _ => slice_mut(heap.cast(), heap_bytes / size_of::<u32>())?,
            };
            let model = model::open(model)?;
            let workspace = slice_mut(workspace.cast(), workspace_bytes)?;
            #[cfg_attr(not(feature = "alloc"), expect(unused_mut))]
            let mut parser = Parser::new(model, workspace)?;
            #[cfg(feature = "alloc")]
            parser.lend_heap(heap);
            Ok(Session {
                parser,
                tokens: Tokens(&[]),
                job: None,
                tree: None,
                matches: None,
                found: None,
                sentences: 0,
            })
        })
    })
}

/// Ends the sentence before, and starts on what `input` makes of the session's place for tokens.
///
/// # Safety
///
/// `parser` is null, or points to an `arclet_parser` that no other thread is using. What `input`
/// gives stays unchanged until the tree has been read.
unsafe fn start(
    parser: *mut arclet_parser,
    input: impl FnOnce(&'static mut Tokens) -> Outcome<Input<'static>>,
) -> Outcome<()> {
    // SAFETY: all that borrows the parser and the tokens is gone before they are borrowed again.
    unsafe {
        let session = Sealed::<Session>::open(parser)?;
        (*session).sentences = (*session).sentences.wrapping_add(1);
        (*session).found = None;
        (*session).matches = None;
        (*session).tree = None;
        (*session).job = None;
        let input = input(&mut (*session).tokens)?;
        (*session).job = Some((*session).parser.start(input));
    }
    Ok(())
}

/// Begins to parse `bytes` bytes of UTF-8, which must stay until the tree has been read. `input` is an
/// `arclet_input`.
///
/// # Safety
///
/// `parser` is null, or points to an `arclet_parser` that no other thread is using. `text` is null,
/// or has `bytes` bytes that stay unchanged until the tree has been read.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn arclet_start(
    parser: *mut arclet_parser,
    text: *const c_char,
    bytes: usize,
    input: i32,
) -> arclet_status {
    const LINE: i32 = arclet_input::ARCLET_LINE as i32;
    const TEXT: i32 = arclet_input::ARCLET_TEXT as i32;
    const SPACED: i32 = arclet_input::ARCLET_SPACED as i32;

    // SAFETY: the header's contract.
    status(|| unsafe {
        start(parser, |_| {
            let to_input = match input {
                LINE => Input::Line,
                TEXT => Input::Text,
                SPACED => Input::Spaced,
                _ => return Err(ARCLET_BAD_ARGUMENT),
            };
            let text = str::from_utf8(slice(text.cast(), bytes)?).or(Err(ARCLET_NOT_UTF8))?;
            Ok(to_input(text))
        })
    })
}

/// Begins to parse `count` words, which must stay until the tree has been read.
///
/// # Safety
///
/// `parser` is null, or points to an `arclet_parser` that no other thread is using. `tokens` is
/// null, or has `count` tokens. They and their strings stay unchanged until the tree has been read.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn arclet_start_tokens(
    parser: *mut arclet_parser,
    tokens: *const arclet_token,
    count: usize,
) -> arclet_status {
    // SAFETY: the header's contract.
    status(|| unsafe {
        start(parser, |place| {
            *place = Tokens(slice(tokens, count)?);
            for token in place.0 {
                for column in [token.lemma, token.upos, token.xpos, token.feats] {
                    if !column.is_null() {
                        string(column)?;
                    }
                }
                string(token.form)?;
            }
            Ok(Input::Words(place))
        })
    })
}

/// Does a bounded piece of work. Gives `ARCLET_PENDING` until the tree is complete.
///
/// # Safety
///
/// `parser` is null, or points to an `arclet_parser` that no other thread is using. What it was
/// given is still there.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn arclet_step(parser: *mut arclet_parser) -> arclet_status {
    // SAFETY: the header's contract.
    let stepped = status(|| unsafe {
        let session = Sealed::<Session>::open(parser)?;
        if let Some(job) = &mut (*session).job
            && !job.step()?
        {
            return Err(ARCLET_PENDING);
        }
        Ok(())
    });
    match stepped {
        // SAFETY: the header's contract.
        ARCLET_OK => unsafe { arclet_finish(parser) },
        pending_or_error => pending_or_error,
    }
}

/// Does whatever work is left.
///
/// # Safety
///
/// `parser` is null, or points to an `arclet_parser` that no other thread is using. What it was
/// given is still there.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn arclet_finish(parser: *mut arclet_parser) -> arclet_status {
    // SAFETY: the header's contract. While there is a job, there is no tree for anything to borrow.
    status(|| unsafe {
        let session = Sealed::<Session>::open(parser)?;
        if let Some(job) = (*session).job.take() {
            (*session).tree = Some(job.finish()?);
        }
        match (*session).tree {
            Some(_) => Ok(()),
            None => Err(ARCLET_NOT_READY),
        }
    })
}

/// `arclet_start`, and then `arclet_finish`.
///
/// # Safety
///
/// `parser` is null, or points to an `arclet_parser` that no other thread is using. `text` is null,
/// or has `bytes` bytes that stay unchanged until the tree has been read.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn arclet_parse(
    parser: *mut arclet_parser,
    text: *const c_char,
    bytes: usize,
    input: i32,
) -> arclet_status {
    // SAFETY: the header's contract.
    unsafe {
        match arclet_start(parser, text, bytes, input) {
            ARCLET_OK => arclet_finish(parser),
            error => error,
        }
    }
}
