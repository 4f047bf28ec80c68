//! A model that owns its blob.

use std::path::Path;
use std::sync::OnceLock;

use arclet_core::Model as View;
use arclet_core::internal::Plan;
use compact_str::CompactString;

use crate::morphology::Bundles;
use crate::{Input, Parser, Result, Sentence};

enum Blob {
    Static(&'static [u8]),
    Owned {
        /// The bytes, in a type that has the alignment that the core needs.
        aligned: Vec<u32>,
        length: usize,
    },
}

self_cell::self_cell!(
    struct Loaded {
        owner: Blob,
        #[covariant]
        dependent: View,
    }
);

/// A validated blob. Threads can share one.
pub struct Model {
    loaded: Loaded,
    /// Made by the first parse, since many tools only look at a model.
    prepared: OnceLock<Option<Prepared>>,
    /// Made when features are first asked for.
    bundles: OnceLock<Option<Bundles>>,
}

/// What parses a model of the usual kind faster than a chip's way does.
pub(crate) struct Prepared {
    pub plan: Plan,
    /// Its tags and its relations, by their numbers in a node. These are quicker to copy than to make.
    pub tags: Vec<CompactString>,
    pub labels: Vec<CompactString>,
}

impl Model {
    /// Reads a blob from a file.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        Self::from_bytes(&std::fs::read(path)?)
    }

    /// Copies a blob.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let length = bytes.len();
        let mut aligned = vec![0; length.div_ceil(size_of::<u32>())];
        bytemuck::cast_slice_mut(&mut aligned)[..length].copy_from_slice(bytes);
        Self::load(Blob::Owned { aligned, length })
    }

    /// Uses in place a blob that is part of the program, such as those of `arclet-models`.
    pub fn from_static(bytes: &'static [u8]) -> Result<Self> {
        Self::load(Blob::Static(bytes))
    }

    fn load(blob: Blob) -> Result<Self> {
        let loaded = Loaded::try_new(blob, |blob| match blob {
            Blob::Static(bytes) => View::from_bytes(bytes),
            Blob::Owned { aligned, length } => {
                View::from_bytes(&bytemuck::cast_slice(aligned)[..*length])
            }
        });
        Ok(Self {
            loaded: loaded?,
            prepared: OnceLock::new(),
            bundles: OnceLock::new(),
        })
    }

    /// The core's view of the blob, which has its name, labels and sizes.
    pub fn core(&self) -> &arclet_core::Model<'_> {
        self.loaded.borrow_dependent()
    }

    pub(crate) fn prepared(&self) -> Option<&Prepared> {
        let core = self.core();
        let prepare = || {
            Some(Prepared {
                plan: core.plan()?,
                tags: ["_"]
                    .into_iter()
                    .chain(core.tags())
                    .map(CompactString::new)
                    .collect(),
                labels: ["_"]
                    .into_iter()
                    .chain(core.labels())
                    .map(CompactString::new)
                    .collect(),
            })
        };
        self.prepared.get_or_init(prepare).as_ref()
    }

    pub(crate) fn bundles(&self) -> Option<&Bundles> {
        let bundles = self.bundles.get_or_init(|| Bundles::of(self.core()));
        bundles.as_ref()
    }

    /// A parser, for one thread.
    pub fn parser(&self) -> Parser<'_> {
        Parser::new(self)
    }

    /// Splits running text into sentences, and parses them.
    pub fn parse_text(&self, text: &str) -> Result<Vec<Sentence>> {
        self.parser().parse_string(text, Input::Text)
    }
}

impl std::fmt::Debug for Model {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.core().fmt(f)
    }
}
