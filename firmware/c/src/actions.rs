//! Actions and their slots.

use arclet_core::{Action, Actions, Slot};

use crate::memory::{Sealed, check, give};
use crate::parser::{Session, arclet_parser};
use crate::status::{Outcome, arclet_status, arclet_status::*, status};
use crate::tree::{arclet_span, arclet_string, tree};

/// A search for the actions of one sentence. Only an archive with the feature `actions` has the
/// functions that take one.
#[repr(C)]
pub struct arclet_actions {
    opaque: [u64; 256],
}

/// Something that a clause asks for.
#[repr(C)]
pub struct arclet_action {
    /// One of the `ACTION_` constants that `arclet names` makes.
    id: u32,
    name: arclet_string,
    /// From 0 to 255, for a rule that accounts for all that the clause says.
    confidence: u8,
}

/// A phrase that an action is about.
#[repr(C)]
pub struct arclet_slot {
    /// Its number, in thousandths. A duration is in seconds, and a time in seconds since midnight.
    thousandths: i64,
    /// The same without its decimals.
    whole: i32,
    /// One of the `ENTRY_` constants that `arclet names` makes, or `UINT32_MAX` if it is no entry.
    entry_id: u32,
    /// The first of its synonyms, if it is an entry of a list, and otherwise empty.
    entry: arclet_string,
    /// As it is written. It is empty if the input was tokens.
    text: arclet_string,
    span: arclet_span,
    /// The ids of its words.
    first_word: usize,
    last_word: usize,
    /// If not, `thousandths` and `whole` are 0.
    is_number: bool,
}

impl From<Slot<'_, '_>> for arclet_slot {
    fn from(slot: Slot) -> Self {
        Self {
            thousandths: slot.number().map_or(0, |number| number.thousandths()),
            whole: slot.number().map_or(0, |number| number.whole()),
            entry_id: slot.entry_id().unwrap_or(u32::MAX),
            entry: slot.entry().unwrap_or_default().into(),
            text: slot.text().unwrap_or_default().into(),
            span: slot.span().unwrap_or_default().into(),
            first_word: *slot.words().start(),
            last_word: *slot.words().end(),
            is_number: slot.number().is_some(),
        }
    }
}

/// The last two fields borrow the parser's tree, so no reference to the whole is made until that is
/// known to be there still.
struct Search {
    parser: *const arclet_parser,
    /// The parser's count of sentences, when the search began.
    sentence: usize,
    actions: Actions<'static, 'static>,
    last: Option<Action<'static, 'static>>,
}

/// The search, unless its parser has gone on to another sentence.
///
/// # Safety
///
/// As for `arclet_actions_step`.
unsafe fn open(actions: *const arclet_actions) -> Outcome<*mut Search> {
    // SAFETY: the parser is still there, by the header's contract, and says if its tree is.
    unsafe {
        let search = Sealed::<Search>::open(actions)?;
        let session = Sealed::<Session>::open((*search).parser)?;
        let is_current = (*session).sentences == (*search).sentence && (*session).tree.is_some();
        is_current.then_some(search).ok_or(ARCLET_NOT_READY)
    }
}

/// Begins to look for the actions of the sentence that `parser` parsed last. The search is good
/// until the parser starts on another.
///
/// # Safety
///
/// `actions` is null or may be written. `parser` is null, or points to an `arclet_parser` that no
/// other thread is using, and that stays, and is not set up again, while the search is in use.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn arclet_actions_start(
    actions: *mut arclet_actions,
    parser: *const arclet_parser,
) -> arclet_status {
    // SAFETY: the header's contract.
    status(|| unsafe {
        Sealed::create(actions, || {
            Ok(Search {
                parser,
                sentence: (*Sealed::<Session>::open(parser)?).sentences,
                actions: tree(parser)?.actions(),
                last: None,
            })
        })
    })
}

/// Does a bounded piece of work. Gives `ARCLET_PENDING` until `arclet_next_action` would answer at once.
///
/// # Safety
///
/// `actions` is null, or points to an `arclet_actions` whose parser is still there. No other thread
/// is using either.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn arclet_actions_step(actions: *mut arclet_actions) -> arclet_status {
    // SAFETY: the header's contract.
    status(|| unsafe {
        (*open(actions)?)
            .actions
            .step()?
            .then_some(())
            .ok_or(ARCLET_PENDING)
    })
}

/// Finds the next action, in the sentence's order; or gives `ARCLET_NONE`.
///
/// # Safety
///
/// As for `arclet_actions_step`. `action` is null or may be written.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn arclet_next_action(
    actions: *mut arclet_actions,
    action: *mut arclet_action,
) -> arclet_status {
    // SAFETY: the header's contract.
    status(|| unsafe {
        let search = &mut *open(actions)?;
        // A bad pointer must not cost the caller an action.
        let action = check(action)?;
        search.last = None;
        let found = search
            .last
            .insert(search.actions.next().ok_or(ARCLET_NONE)??);
        give(
            action,
            arclet_action {
                id: found.id(),
                name: found.name().into(),
                confidence: found.confidence(),
            },
        )
    })
}

/// Gives a slot of the last action, by one of the `SLOT_` constants that `arclet names` makes; or
/// `ARCLET_NONE` if the clause did not fill it.
///
/// # Safety
///
/// As for `arclet_actions_step`. `slot` is null or may be written.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn arclet_get_slot(
    actions: *const arclet_actions,
    id: u32,
    slot: *mut arclet_slot,
) -> arclet_status {
    // SAFETY: the header's contract.
    status(|| unsafe {
        let action = (*open(actions)?).last.as_ref().ok_or(ARCLET_NOT_READY)?;
        give(slot, action.slot(id).ok_or(ARCLET_NONE)?.into())
    })
}
