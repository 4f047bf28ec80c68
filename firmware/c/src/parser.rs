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
}

/// Sets a parser up, for as many words as `workspace` has room for. `heap` may be null if
/// `heap_bytes` is 0. Both start at a multiple of 4.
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
            let _heap: &mut [u32] = if heap_bytes == 0 {
                &mut []
            } else {
                slice_mut(heap.cast(), heap_bytes / size_of::<u32>())?
            };
            #[cfg_attr(not(feature = "alloc"), expect(unused_mut))]
            let mut parser = Parser::new(
                model::open(model)?,
                slice_mut(workspace.cast(), workspace_bytes)?,
            )?;
            #[cfg(feature = "alloc")]
            parser.lend_heap(_heap);
            Ok(Session {
                parser,
                tokens: Tokens(&[]),
                job: None,
                tree: None,
                matches: None,
                found: None,
            })
        })
    })
}

/// Ends the sentence before, and starts on what `input` makes of the session's place for tokens.
unsafe fn start(
    parser: *mut arclet_parser,
    input: impl FnOnce(&'static mut Tokens) -> Outcome<Input<'static>>,
) -> Outcome<()> {
    // SAFETY: all that borrows the parser and the tokens is gone before they are borrowed again.
    unsafe {
        let session = Sealed::<Session>::open(parser)?;
        (
            (*session).found,
            (*session).matches,
            (*session).tree,
            (*session).job,
        ) = (None, None, None, None);
        (*session).job = Some((*session).parser.start(input(&mut (*session).tokens)?));
    }
    Ok(())
}

/// Begins to parse `bytes` bytes of UTF-8, which must stay until the tree has been read. `input` is an
/// `arclet_input`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn arclet_start(
    parser: *mut arclet_parser,
    text: *const c_char,
    bytes: usize,
    input: i32,
) -> arclet_status {
    let kinds: [(_, fn(_) -> _); 3] = [
        (arclet_input::ARCLET_LINE, Input::Line),
        (arclet_input::ARCLET_TEXT, Input::Text),
        (arclet_input::ARCLET_SPACED, Input::Spaced),
    ];
    let kind = kinds
        .into_iter()
        .map(|(own, kind)| (own as i32, kind))
        .find(|(own, _)| *own == input);
    // SAFETY: the header's contract.
    status(|| unsafe {
        start(parser, |_| {
            Ok(kind.ok_or(ARCLET_BAD_ARGUMENT)?.1(
                str::from_utf8(slice(text.cast(), bytes)?).or(Err(ARCLET_NOT_UTF8))?,
            ))
        })
    })
}

/// Begins to parse `count` words, which must stay until the tree has been read.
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
                let others = [token.lemma, token.upos, token.xpos, token.feats]
                    .into_iter()
                    .filter(|text| !text.is_null());
                others
                    .chain([token.form])
                    .try_for_each(|text| string(text).map(drop))?;
            }
            Ok(Input::Words(place))
        })
    })
}

/// Does a bounded piece of work. Gives `ARCLET_PENDING` until the tree is complete.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn arclet_step(parser: *mut arclet_parser) -> arclet_status {
    // SAFETY: the header's contract.
    unsafe {
        let is_done = Sealed::<Session>::open(parser)
            .and_then(|session| Ok((*session).job.as_mut().map_or(Ok(true), Job::step)?));
        is_done.map_or_else(
            |error| error,
            |is_done| {
                if is_done {
                    arclet_finish(parser)
                } else {
                    ARCLET_PENDING
                }
            },
        )
    }
}

/// Does whatever work is left.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn arclet_finish(parser: *mut arclet_parser) -> arclet_status {
    // SAFETY: the header's contract. While there is a job, there is no tree for anything to borrow.
    status(|| unsafe {
        let session = Sealed::<Session>::open(parser)?;
        if let Some(job) = (*session).job.take() {
            (*session).tree = Some(job.finish()?);
        }
        (*session).tree.as_ref().map(drop).ok_or(ARCLET_NOT_READY)
    })
}

/// `arclet_start`, and then `arclet_finish`.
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
