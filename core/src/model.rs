//! A blob, validated once and then read in place.

use crate::architecture::AnyParser;
use crate::blob::{self, Reader, Tag, require};
use crate::greedy::Greedy;
use crate::greedy::lookup::{Lookup, Lookups};
use crate::lexicon::{Lexicon, Names};
use crate::precision::{Precision, with_arithmetic};
use crate::rules::Rules;
use crate::segmenter::Segmenter;
use crate::tagger::Tagger;
use crate::workspace::Needs;
use crate::{Error, Feature, Result};
#[cfg(feature = "alloc")]
use crate::{biaffine::Biaffine, joint::Joint};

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
    pub(crate) parser: AnyParser<'a>,
    pub(crate) rules: Rules<'a>,
}

/// Whether this build can read a section.
fn check(tag: Tag) -> Result<()> {
    let needs = |feature, is_on: bool| require(is_on).ok_or(Error::Disabled(feature));
    match tag {
        blob::INFO
        | blob::VOCABULARY
        | blob::SEGMENTER
        | blob::TAGGER
        | blob::GREEDY
        | blob::RULES => Ok(()),
        blob::LOOKUPS => needs(Feature::Lookups, cfg!(feature = "lookups")),
        blob::BIAFFINE | blob::JOINT => needs(Feature::Alloc, cfg!(feature = "alloc")),
        _ => Err(Error::UnknownSection { tag }),
    }
}

/// `vector` is the width of the tagger's vectors.
#[inline(always)]
fn parser<'a>(
    blob: &'a [u8],
    precision: Precision,
    _vocabulary: Lexicon<'a>,
    vector: usize,
) -> Result<AnyParser<'a>> {
    #[cfg(feature = "alloc")]
    if let Some(biaffine) = section(blob, blob::BIAFFINE, |reader| {
        Biaffine::read(reader, precision, vector)
    })? {
        return Ok(AnyParser::Biaffine(biaffine));
    } else if let Some(joint) = section(blob, blob::JOINT, |reader| {
        Joint::read(reader, precision, _vocabulary)
    })? {
        return Ok(AnyParser::Joint(joint));
    }
    let lookups = if cfg!(feature = "lookups") {
        section(blob, blob::LOOKUPS, Lookup::read_all)?
    } else {
        None
    };
    let read = |reader: &mut _| {
        Greedy::read(
            reader,
            precision,
            vector,
            lookups.unwrap_or_else(Lookups::new),
        )
    };
    section(blob, blob::GREEDY, read)?
        .map(AnyParser::Greedy)
        .ok_or(Error::Malformed { tag: blob::GREEDY })
}

/// Reads a section, if the blob has it. The whole section must be used.
#[inline(always)]
fn section<'a, T>(
    blob: &'a [u8],
    tag: Tag,
    read: impl FnOnce(&mut Reader<'a>) -> Option<T>,
) -> Result<Option<T>> {
    let Some(mut reader) = blob::find(blob, tag) else {
        return Ok(None);
    };
    match read(&mut reader) {
        Some(value) if reader.0.is_empty() => Ok(Some(value)),
        _ => Err(Error::Malformed { tag }),
    }
}

impl<'a> Model<'a> {
    /// Checks a blob, reading each byte about once. Bytes after the blob's end are ignored.
    ///
    /// `bytes` must start at a multiple of 4: see [`include_model!`](crate::include_model).
    #[inline(never)]
    pub fn from_bytes(bytes: &'a [u8]) -> Result<Self> {
        let (format_version, blob) = blob::open(bytes)?;
        for section in blob::sections(blob) {
            check(section.ok_or(Error::Malformed { tag: blob::MAGIC })?.0)?;
        }
        let (name, version, licence, precision) = section(blob, blob::INFO, Reader::value)?
            .ok_or(Error::Malformed { tag: blob::INFO })?;
        with_arithmetic!(precision, _Enabled => Ok::<(), Error>(()))?;

        let vocabulary = section(blob, blob::VOCABULARY, Lexicon::read)?.unwrap_or_default();
        let segmenter = section(blob, blob::SEGMENTER, |reader| {
            Segmenter::read(reader, precision, vocabulary)
        })?;
        let tagger = section(blob, blob::TAGGER, |reader| {
            Tagger::read(reader, precision, vocabulary)
        })?;
        let vector = tagger.as_ref().map_or(0, |tagger| tagger.vector);
        let parser = parser(blob, precision, vocabulary, vector)?;
        let rules = section(blob, blob::RULES, Rules::read)?.unwrap_or_default();
        Ok(Self {
            blob,
            format_version,
            name,
            version,
            licence,
            precision,
            segmenter,
            tagger,
            parser,
            rules,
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

    /// The kind of parser that the model is.
    pub fn architecture(&self) -> crate::Architecture {
        match self.parser {
            AnyParser::Greedy(_) => crate::Architecture::Greedy,
            #[cfg(feature = "alloc")]
            AnyParser::Biaffine(_) => crate::Architecture::Biaffine,
            #[cfg(feature = "alloc")]
            AnyParser::Joint(_) => crate::Architecture::Joint,
        }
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
        self.parser.labels().iter()
    }

    /// The names of the rules that the blob carries.
    pub fn rules(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        self.rules.names.iter()
    }

    /// The exact size of the workspace for sentences of up to `words` words, on any processor.
    pub fn workspace_bytes(&self, words: usize) -> usize {
        self.needs().total(self.precision, words)
    }

    /// The same, for a [beam](crate::Parser::with_beam) of `width` hypotheses.
    #[cfg(feature = "beam")]
    pub fn beam_workspace_bytes(&self, words: usize, width: u8) -> usize {
        self.beam_needs(width).total(self.precision, words)
    }

    /// The one block of heap that a sentence needs. Its `length` is in words, but for a joint model
    /// in characters. A transition-based model needs none.
    #[cfg(feature = "alloc")]
    pub fn heap_bytes(&self, length: usize) -> usize {
        let bytes = match &self.parser {
            AnyParser::Greedy(_) => 0,
            AnyParser::Biaffine(biaffine) => biaffine.heap_bytes(self.precision, length),
            AnyParser::Joint(joint) => joint.heap_bytes(self.precision, length),
        };
        bytes
            .checked_next_multiple_of(blob::ALIGNMENT)
            .unwrap_or(usize::MAX)
    }

    pub(crate) fn tag_names(&self) -> Names<'a> {
        #[cfg(feature = "alloc")]
        if let AnyParser::Joint(joint) = &self.parser {
            return joint.tags;
        }
        self.tagger
            .as_ref()
            .map(|tagger| tagger.tags)
            .unwrap_or_default()
    }

    pub(crate) fn pieces(&self) -> Names<'a> {
        self.segmenter
            .as_ref()
            .map(|segmenter| segmenter.expansions.pieces)
            .unwrap_or_default()
    }

    /// Only a transition-based model has a beam.
    #[cfg(feature = "beam")]
    pub(crate) fn beam_needs(&self, width: u8) -> Needs {
        self.needs()
            .with_beam(self.parser.greedy().map_or(0, |_| width))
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
        self.parser.declare(&mut needs);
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
