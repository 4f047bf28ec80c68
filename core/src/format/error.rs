//! Everything that can go wrong.

/// The result of a call into the core.
pub type Result<T> = core::result::Result<T, Error>;

/// Why a blob could not be loaded, or a sentence could not be parsed. Words and rules count from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's message is its description")]
// With a narrower tag, each copy of an error would be a call of `memcpy`.
#[repr(u32)]
pub enum Error {
    #[error("not an Arclet blob")]
    NotABlob,
    #[error("the blob is truncated: it has {found} of its {expected} bytes")]
    Truncated { expected: usize, found: usize },
    #[error("the blob is corrupt: its checksum does not match")]
    Checksum,
    #[error("the blob and the workspace must each start at a multiple of 4 bytes")]
    Misaligned,
    #[error("the blob has format version {found}, and this runtime reads up to {supported}")]
    NewerFormat { found: u32, supported: u32 },
    #[error("the blob has a section, {}, that this runtime does not know", tag.escape_ascii())]
    UnknownSection { tag: [u8; 4] },
    #[error("the blob's {} section is missing or malformed", tag.escape_ascii())]
    Malformed { tag: [u8; 4] },
    #[error("the blob needs the `{0}` feature of arclet-core")]
    Disabled(Feature),
    #[error("the workspace has {found} bytes, and one word needs {needed}")]
    WorkspaceTooSmall { needed: usize, found: usize },
    #[error("the sentence has {words} words, and the limit is {limit}")]
    TooManyWords { words: usize, limit: usize },
    #[error("word {word} is longer than the limit of {limit} bytes")]
    WordTooLong { word: usize, limit: usize },
    #[error("the text is longer than 4 GiB; give it in pieces")]
    TextTooLong,
    #[error("the model has no tagger, and word {word} came without a tag")]
    NeedsTags { word: usize },
    #[error("the model has no segmenter, so it needs words and not raw text")]
    NeedsWords,
    #[error("the sentence has more than the limit of {limit} characters")]
    TooManyCharacters { limit: usize },
    #[error("the heap lacks the {needed} bytes that the sentence needs")]
    OutOfMemory { needed: usize },
    #[error("rule {rule} takes more than the limit of {limit} steps on this sentence")]
    TooManySteps { rule: usize, limit: usize },
    #[error("the blob's {} section is the second of its kind", tag.escape_ascii())]
    DuplicateSection { tag: [u8; 4] },
}

/// A cargo feature of this crate that a blob may need.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant is the feature of that name")]
#[error("{}", self.name())]
pub enum Feature {
    Int8,
    F16,
    F32,
    Lookups,
    Alloc,
    Morphology,
    Actions,
}

impl Feature {
    /// As `Cargo.toml` spells it.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Int8 => "int8",
            Self::F16 => "f16",
            Self::F32 => "f32",
            Self::Lookups => "lookups",
            Self::Alloc => "alloc",
            Self::Morphology => "morphology",
            Self::Actions => "actions",
        }
    }

    /// An error unless this build has the feature.
    pub(crate) fn require(self) -> Result<()> {
        let is_enabled = match self {
            Self::Int8 => cfg!(feature = "int8"),
            Self::F16 => cfg!(feature = "f16"),
            Self::F32 => cfg!(feature = "f32"),
            Self::Lookups => cfg!(feature = "lookups"),
            Self::Alloc => cfg!(feature = "alloc"),
            Self::Morphology => cfg!(feature = "morphology"),
            Self::Actions => cfg!(feature = "actions"),
        };
        is_enabled.then_some(()).ok_or(Error::Disabled(self))
    }
}
