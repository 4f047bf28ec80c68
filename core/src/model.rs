//! A blob, validated once and then read in place.

use crate::blob::{self, Reader, Tag, require};
use crate::greedy::Greedy;
use crate::lexicon::{Lexicon, Names};
use crate::precision::{Precision, with_arithmetic};
use crate::segmenter::Segmenter;
use crate::tagger::Tagger;
use crate::workspace::Needs;
use crate::{Error, Result};

/// A model: a view of a blob's bytes. Any number of parsers can share one.
#[derive(Clone)]
pub struct Model<'a> {
    blob: &'a [u8],
    format_version: u32,
    name: &'a str,
    version: &'a str,
    licence: &'a str,
    precision: Precision,
    pub(crate) segmenter: Option<Segmenter<'a>>,
    pub(crate) tagger: Option<Tagger<'a>>,
    pub(crate) greedy: Greedy<'a>,
}

const KNOWN: [Tag; 5] = [blob::INFO, blob::VOCABULARY, blob::SEGMENTER, blob::TAGGER, blob::GREEDY];

/// Reads a section, if the blob has it. The whole section must be used.
#[inline(always)]
fn section<'a, T>(
    blob: &'a [u8],
    tag: Tag,
    read: impl FnOnce(&mut Reader<'a>) -> Option<T>,
) -> Result<Option<T>> {
    let Some(mut reader) = find(blob, tag) else { return Ok(None) };
    match read(&mut reader) {
        Some(value) if reader.0.is_empty() => Ok(Some(value)),
        _ => Err(Error::Malformed { tag }),
    }
}

#[inline(never)]
fn find(blob: &[u8], tag: Tag) -> Option<Reader<'_>> {
    blob::sections(blob).flatten().find(|section| section.0 == tag).map(|(_, bytes)| Reader(bytes))
}

impl<'a> Model<'a> {
    /// Checks a blob, reading each byte about once. Bytes after the blob's end are ignored.
    ///
    /// `bytes` must start at a multiple of 4: see [`include_model!`](crate::include_model).
    pub fn from_bytes(bytes: &'a [u8]) -> Result<Self> {
        let (format_version, blob) = blob::open(bytes)?;
        for section in blob::sections(blob) {
            let (tag, _) = section.ok_or(Error::Malformed { tag: blob::MAGIC })?;
            require(KNOWN.contains(&tag)).ok_or(Error::UnknownSection { tag })?;
        }
        let (name, version, licence, precision) = section(blob, blob::INFO, Reader::value)?
            .ok_or(Error::Malformed { tag: blob::INFO })?;
        with_arithmetic!(precision, _Enabled => Ok::<(), Error>(()))?;

        let vocabulary = section(blob, blob::VOCABULARY, Lexicon::read)?.unwrap_or_default();
        let segmenter = section(blob, blob::SEGMENTER, |reader| {
            Segmenter::read(reader, precision, vocabulary)
        })?;
        let tagger =
            section(blob, blob::TAGGER, |reader| Tagger::read(reader, precision, vocabulary))?;
        let vector = tagger.as_ref().map_or(0, |tagger| tagger.vector);
        let greedy = section(blob, blob::GREEDY, |reader| Greedy::read(reader, precision, vector))?
            .ok_or(Error::Malformed { tag: blob::GREEDY })?;
        Ok(Self {
            blob,
            format_version,
            name,
            version,
            licence,
            precision,
            segmenter,
            tagger,
            greedy,
        })
    }

    /// The blob.
    pub fn as_bytes(&self) -> &'a [u8] {
        self.blob
    }

    /// The version of the format that the blob was written in.
    pub fn format_version(&self) -> u32 {
        self.format_version
    }

    /// The name that the model was given.
    pub fn name(&self) -> &'a str {
        self.name
    }

    /// The version that the model was given.
    pub fn version(&self) -> &'a str {
        self.version
    }

    /// The model's licence and credit.
    pub fn licence(&self) -> &'a str {
        self.licence
    }

    /// How the model stores its numbers.
    pub fn precision(&self) -> Precision {
        self.precision
    }

    /// Whether the model takes raw text.
    pub fn has_segmenter(&self) -> bool {
        self.segmenter.is_some()
    }

    /// The tags that the model gives. There are none if it needs them as input.
    pub fn tags(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        self.tag_names().iter()
    }

    /// The relations that the model gives.
    pub fn labels(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        self.greedy.labels.iter()
    }

    /// The exact size of the workspace for sentences of up to `words` words, on any processor.
    pub fn workspace_bytes(&self, words: usize) -> usize {
        self.needs().total(self.precision, words)
    }

    /// The same, for a [beam](crate::Parser::with_beam) of `width` hypotheses.
    #[cfg(feature = "beam")]
    pub fn beam_workspace_bytes(&self, words: usize, width: u8) -> usize {
        self.needs().with_beam(width).total(self.precision, words)
    }

    pub(crate) fn tag_names(&self) -> Names<'a> {
        self.tagger.as_ref().map(|tagger| tagger.tags).unwrap_or_default()
    }

    pub(crate) fn pieces(&self) -> Names<'a> {
        self.segmenter.as_ref().map(|segmenter| segmenter.expansions.pieces).unwrap_or_default()
    }

    #[inline(never)]
    pub(crate) fn needs(&self) -> Needs {
        let mut needs = Needs::default();
        if let Some(segmenter) = &self.segmenter {
            segmenter.declare(&mut needs);
        }
        if let Some(tagger) = &self.tagger {
            tagger.declare(&mut needs);
        }
        self.greedy.declare(&mut needs);
        needs
    }
}

impl core::fmt::Debug for Model<'_> {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        write!(
            f,
            "Model({} {}, {}, {} bytes)",
            self.name,
            self.version,
            self.precision.name(),
            self.blob.len()
        )
    }
}
