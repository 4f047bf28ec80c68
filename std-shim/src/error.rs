//! Everything that can go wrong.

/// The result of a call into this crate.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a model could not be loaded, or input could not be read, parsed or scored. Lines count from 1.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(
    missing_docs,
    reason = "the fields are a line of the input and what is wrong there"
)]
pub enum Error {
    /// Reading or writing failed.
    #[error(transparent)]
    Io(#[from] std::io::Error),
    /// The blob cannot be used.
    #[error(transparent)]
    Model(#[from] arclet_core::Error),
    /// The input is not in the format that it was said to be in.
    #[error("line {line}: {problem}")]
    #[non_exhaustive]
    Input { line: usize, problem: String },
    /// The model refused a sentence.
    #[error("line {line}: {cause}")]
    #[non_exhaustive]
    Sentence {
        line: usize,
        cause: arclet_core::Error,
    },
    /// Gold and predicted sentences are not of the same text.
    #[error("the texts differ: {place}")]
    #[non_exhaustive]
    DifferentText { place: String },
}

impl Error {
    pub(crate) fn at(line: usize, problem: impl Into<String>) -> Self {
        Self::Input {
            line,
            problem: problem.into(),
        }
    }

    /// Places an error of the core in the sentence that starts on `line`.
    pub(crate) fn in_sentence(line: usize) -> impl Fn(arclet_core::Error) -> Self {
        move |cause| Self::Sentence { line, cause }
    }
}
