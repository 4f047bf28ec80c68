//! A blob, validated once and then read in place.

use super::architecture::{AnyDriver, Architecture};
use super::workspace::Layout;
#[cfg(feature = "actions")]
use crate::actions::program::ActionProgram;
use crate::format::{self, Blob, Info, Names, Precision, Result, Section};
use crate::network::{Needs, Ram};
use crate::parsers::{Parts, SearchOptions};
use crate::rules::Program;
use crate::words::Preprocessor;
#[cfg(feature = "morphology")]
use crate::words::morphology::Morphology;

/// A model: a view of a blob's bytes. Any number of parsers can share one.
#[derive(Clone)]
pub struct Model<'a> {
    blob: Blob<'a>,
    precision: Precision,
    pub(super) preprocessor: Preprocessor<'a>,
    pub(super) driver: AnyDriver<'a>,
    pub(super) rules: Program<'a>,
    #[cfg(feature = "actions")]
    pub(super) actions: ActionProgram<'a>,
    #[cfg(feature = "morphology")]
    pub(super) morphology: Morphology<'a>,
}

impl<'a> Model<'a> {
    /// Checks a blob, reading each byte about once, so that nothing later can fail because of it,
    /// unless one of its rules takes [too many steps](crate::Error::TooManySteps) on a sentence.
    /// Bytes after the blob's end are ignored.
    ///
    /// `bytes` must start at a multiple of 4: see [`include_model!`](crate::include_model).
    #[inline]
    pub fn from_bytes(bytes: &'a [u8]) -> Result<Self> {
        Self::from_bytes_with(bytes, &mut format::checksum)
    }

    /// The same, with the caller's own `crc32`, which is most of the work. It must give the CRC-32 of
    /// gzip and Ethernet. It may use the chip's CRC unit, and feed a watchdog as it goes.
    #[inline(never)]
    pub fn from_bytes_with(bytes: &'a [u8], crc32: &mut dyn FnMut(&[u8]) -> u32) -> Result<Self> {
        crate::network::kernel::detect();
        let blob = Blob::open(bytes, crc32)?;
        let info: Info = blob.read()?.ok_or(Info::MALFORMED)?;
        let precision = info.precision;
        precision.feature().require()?;

        let vocabulary = blob
            .load(|stored: &format::Vocabulary| Some(stored.forms))?
            .unwrap_or_default();
        let preprocessor = Preprocessor::load(&blob, precision, vocabulary)?;
        let parts = Parts {
            blob,
            precision,
            vocabulary,
            vector: preprocessor.vector(),
        };
        Ok(Self {
            blob,
            precision,
            preprocessor,
            driver: AnyDriver::load(&parts)?,
            rules: Program::load(&blob)?,
            #[cfg(feature = "actions")]
            actions: ActionProgram::load(&blob)?,
            #[cfg(feature = "morphology")]
            morphology: Morphology::load(&blob)?,
        })
    }

    /// Copies to `ram` the weights that are read for every word, as far as they fit, and reads them there
    /// from now on. That saves time where flash has wait states, and changes no result. Returns how
    /// many bytes they all take, so an empty `ram` asks for that figure.
    pub fn copy_weights_to(&mut self, ram: &'a mut [u8]) -> usize {
        let mut ram = Ram::new(ram);
        self.driver.copy_to(&mut ram);
        if let Some(tagger) = &mut self.preprocessor.tagger {
            tagger.copy_to(&mut ram);
        }
        ram.wanted
    }

    /// It is read anew, since it is seldom wanted and a model must fit the C API's `arclet_model`.
    fn info(&self) -> Option<Info<'a>> {
        self.blob.read().ok()?
    }

    /// The blob, as its sections.
    #[doc(hidden)]
    pub fn blob(&self) -> Blob<'a> {
        self.blob
    }

    /// The blob.
    pub fn as_bytes(&self) -> &'a [u8] {
        self.blob.bytes
    }

    /// The version of the format that the blob was written in.
    pub fn format_version(&self) -> u32 {
        self.blob.format_version
    }

    /// The name that the model was given.
    pub fn name(&self) -> &'a str {
        self.info().map_or("", |info| info.name)
    }

    /// The version that the model was given.
    pub fn version(&self) -> &'a str {
        self.info().map_or("", |info| info.version)
    }

    /// The model's licence and credit.
    pub fn licence(&self) -> &'a str {
        self.info().map_or("", |info| info.licence)
    }

    /// How the model stores its numbers.
    pub fn precision(&self) -> Precision {
        self.precision
    }

    /// The kind of parser that the model is.
    pub fn architecture(&self) -> Architecture {
        self.driver.architecture()
    }

    /// Whether the model takes raw text.
    pub fn has_segmenter(&self) -> bool {
        self.preprocessor.segmenter.is_some()
    }

    /// The tags that the model gives. There are none if it needs them as input.
    pub fn tags(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        self.tag_names().iter()
    }

    /// The relations that the model gives.
    pub fn labels(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        self.driver.labels().iter()
    }

    /// Whether the model gives words their [lemmas](crate::Word::lemma).
    #[cfg(feature = "morphology")]
    pub fn has_lemmas(&self) -> bool {
        self.morphology.lemmas.is_some()
    }

    /// The [features](crate::Word::features) that the model gives, each with a value, as in `Mood=Imp`.
    #[cfg(feature = "morphology")]
    pub fn features(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        let features = self.morphology.features.into_iter();
        features.flat_map(|features| features.names.iter())
    }

    /// The names of the rules that the blob carries: each tree rule's, and then each action's.
    pub fn rules(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        let names = self.rules.names().iter();
        #[cfg(feature = "actions")]
        let names = names.chain(self.actions.names.iter());
        names
    }

    /// The exact size of the workspace for sentences of up to `words` words, on any processor.
    pub fn workspace_bytes(&self, words: usize) -> usize {
        self.layout(SearchOptions::default()).bytes(words)
    }

    pub(super) fn tag_names(&self) -> &Names<'a> {
        self.driver.tags().unwrap_or(self.preprocessor.tags())
    }

    #[inline(never)]
    pub(super) fn layout(&self, search: SearchOptions) -> Layout {
        let mut needs = Needs::default();
        self.preprocessor.declare(&mut needs);
        let driver = self.driver.declare(&mut needs, search);
        Layout::new(needs, self.precision, driver)
    }
}

impl core::fmt::Debug for Model<'_> {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        write!(
            f,
            "Model({} {}, {}, {} bytes)",
            self.name(),
            self.version(),
            self.precision.name(),
            self.as_bytes().len()
        )
    }
}
