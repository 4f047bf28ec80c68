//! What `cargo xtask device` and the runner tell each other, as postcard values.
//!
//! The host loads the board's spare flash with a blob, an [`Order`] and its [`Request`]s. The runner
//! writes [`Report`]s to the host's file [`REPORTS`].

#![no_std]

use core::ffi::CStr;
use core::ops::Range;

use arclet_core::{Column, Words};
use serde::{Deserialize, Serialize};

/// In the emulator's working directory.
pub const REPORTS: &CStr = c"reports";

/// The columns of a word of a [`Table`], in the order that they are declared in.
pub const COLUMNS: [Column; 6] = [
    Column::Form,
    Column::Lemma,
    Column::Upos,
    Column::Xpos,
    Column::Feats,
    Column::Misc,
];

/// How to parse.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Order {
    /// How many requests follow.
    pub requests: usize,
    /// How many words the workspace holds.
    pub words: usize,
    /// How large a heap the longest sentence needs.
    pub heap_bytes: usize,
    /// Whether the decoder is Eisner's, if one is asked for. A core without `alloc` has no type for this.
    pub is_eisner: Option<bool>,
    /// The beam's width, or 0.
    pub beam: u8,
    /// Whether to parse a step at a time, and find the longest.
    pub in_steps: bool,
    /// Whether to work out each word's lemma and features.
    pub with_morphology: bool,
    /// Whether to find each sentence's actions.
    pub with_actions: bool,
    /// How much RAM the model may copy its weights to.
    pub weight_bytes: usize,
    /// Whether to measure the opening of the model.
    pub measures_opening: bool,
}

/// Something to parse.
#[derive(Clone, Copy, Serialize, Deserialize)]
#[allow(missing_docs, reason = "as for the core's `Input`")]
pub enum Request<'a> {
    Text(&'a str),
    Line(&'a str),
    Spaced(&'a str),
    Words(#[serde(borrow)] Table<'a>),
}

/// A sentence's words, read in place.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Table<'a> {
    /// How many words there are.
    pub words: usize,
    /// The first column of every word, then the second, for as many [`COLUMNS`] as are known.
    pub text: &'a str,
    /// Where each of those starts, and where the last ends, as little-endian 32-bit numbers.
    pub bounds: &'a [u8],
}

impl Words for Table<'_> {
    fn count(&self) -> usize {
        self.words
    }

    fn column(&self, index: usize, column: Column) -> Option<&str> {
        let cell = column as usize * self.words + index;
        let (bounds, _) = self.bounds.as_chunks();
        let &[start, end] = bounds.get(cell..)?.first_chunk()?;
        let [start, end] = [u32::from_le_bytes(start), u32::from_le_bytes(end)];
        self.text
            .get(start as usize..end as usize)
            .filter(|text| !text.is_empty())
    }
}

/// A result.
#[derive(Serialize, Deserialize)]
pub enum Report<'a> {
    /// A word of the current sentence.
    Word(#[serde(borrow)] Word<'a>),
    /// The next character of that word's lemma.
    Lemma(char),
    /// Its features follow, if it has any.
    Feats,
    /// One of them.
    Feature(&'a str),
    /// An action of the current sentence, with its confidence.
    Action(&'a str, u8),
    /// A slot of that action.
    Slot(#[serde(borrow)] Slot<'a>),
    /// The sentence is complete.
    Sentence {
        /// The number of its request.
        request: usize,
        /// Where its spans count from, in that request's text.
        offset: usize,
    },
    /// All is done.
    Done(Usage),
}

/// A parsed word.
#[derive(Serialize, Deserialize)]
#[allow(missing_docs, reason = "as for the core's `Word`")]
pub struct Word<'a> {
    pub form: &'a str,
    pub upos: &'a str,
    pub head: usize,
    pub deprel: &'a str,
    pub confidence: u8,
    pub span: Option<Range<usize>>,
    pub is_joined: bool,
}

/// What the work took.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Usage {
    /// Inside the runtime's parsing calls.
    pub instructions: u64,
    /// In the longest one of those calls.
    pub longest_call: u64,
    /// In working out lemmas and features.
    pub morphology_instructions: u64,
    /// In finding actions.
    pub action_instructions: u64,
    /// In the longest call of that.
    pub longest_action_call: u64,
    /// In opening the model, and in that part of it which is the checksum.
    pub opening_instructions: [u64; 2],
    /// The parser's.
    pub workspace_bytes: usize,
    /// The whole program's.
    pub static_bytes: usize,
    /// At its deepest.
    pub stack_bytes: usize,
    /// For the longest sentence.
    pub heap_bytes: usize,
}

/// A slot, as the core's `Slot` gives it.
#[derive(Serialize, Deserialize)]
#[allow(missing_docs, reason = "each is the method of that name")]
pub struct Slot<'a> {
    pub name: &'a str,
    pub words: core::ops::RangeInclusive<usize>,
    pub margins: [usize; 2],
    /// In thousandths.
    pub number: Option<i64>,
    pub entry: Option<&'a str>,
}
