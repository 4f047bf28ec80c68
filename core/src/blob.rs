//! The container: a fixed header, then tagged sections of postcard values and aligned tables.
//! `docs/format.md` specifies it.

use bytemuck::Pod;
use serde::Deserialize;

use crate::{Error, Result};

/// The first four bytes of every blob.
pub const MAGIC: [u8; 4] = *b"ARCL";
/// The newest format that this runtime reads, and the one that the tools write.
pub const FORMAT_VERSION: u32 = 1;
/// Magic number, format version, length and checksum, four bytes each.
pub const HEADER_BYTES: usize = 16;
/// What a blob's address, and each table's offset, is a multiple of.
pub const ALIGNMENT: usize = 4;

/// The name of a section.
pub type Tag = [u8; 4];
/// The model's name, version, licence and precision.
pub const INFO: Tag = *b"INFO";
/// The frequent word forms.
pub const VOCABULARY: Tag = *b"VOCB";
/// Token and sentence boundaries.
pub const SEGMENTER: Tag = *b"SEGM";
/// Word embeddings and the tagger.
pub const TAGGER: Tag = *b"TAGR";
/// What the transition-based parser looks up for each word.
pub const LOOKUPS: Tag = *b"LOOK";
/// The transition-based parser.
pub const GREEDY: Tag = *b"PARS";
/// The graph-based parser.
pub const BIAFFINE: Tag = *b"BIAF";
/// The joint segmenter, tagger and parser.
pub const JOINT: Tag = *b"JOIN";
/// Patterns over trees.
pub const RULES: Tag = *b"RULE";

/// CRC-32 of what follows the header.
pub fn checksum(body: &[u8]) -> u32 {
    // A desktop can spare 15 KiB more, to start several times sooner.
    type Crc = crc::Crc<
        u32,
        crc::Table<
            {
                if cfg!(target_pointer_width = "64") {
                    16
                } else {
                    1
                }
            },
        >,
    >;
    static CRC: Crc = Crc::new(&crc::CRC_32_ISO_HDLC);
    CRC.checksum(body)
}

/// Checks the header, and returns the format version and the blob without whatever follows it,
/// such as the erased remainder of a flash slot.
pub fn open(bytes: &[u8]) -> Result<(u32, &[u8])> {
    if !bytes.starts_with(&MAGIC) {
        return Err(Error::NotABlob);
    }
    let truncated = |expected| Error::Truncated {
        expected,
        found: bytes.len(),
    };
    let &[_, version, length, sum, ..] = bytes.as_chunks().0 else {
        return Err(truncated(HEADER_BYTES));
    };
    let [version, length, sum] = [version, length, sum].map(u32::from_le_bytes);
    if version > FORMAT_VERSION {
        return Err(Error::NewerFormat {
            found: version,
            supported: FORMAT_VERSION,
        });
    }
    let blob = bytes
        .get(..length as usize)
        .ok_or(truncated(length as usize))?;
    if !blob.as_ptr().addr().is_multiple_of(ALIGNMENT) {
        return Err(Error::Misaligned);
    }
    if version == 0 || blob.get(HEADER_BYTES..).map(checksum) != Some(sum) {
        return Err(Error::Checksum);
    }
    Ok((version, blob))
}

/// The sections of an [opened](open) blob, in order. `None` is one that cannot be read, and is last.
pub fn sections(blob: &[u8]) -> impl Iterator<Item = Option<(Tag, &[u8])>> {
    let mut reader = Reader(blob.get(HEADER_BYTES..).unwrap_or_default());
    core::iter::from_fn(move || {
        if reader.0.is_empty() {
            return None;
        }
        let section = reader.section();
        if section.is_none() {
            reader.0 = &[];
        }
        Some(section)
    })
}

/// The section with this tag.
#[inline(never)]
pub fn find(blob: &[u8], tag: Tag) -> Option<Reader<'_>> {
    sections(blob)
        .map_while(|own| own)
        .find(|own| own.0 == tag)
        .map(|(_, bytes)| Reader(bytes))
}

/// The unread remainder of a section. Each method gives `None` for malformed bytes.
pub struct Reader<'a>(pub &'a [u8]);

impl<'a> Reader<'a> {
    /// A value, as postcard writes it.
    #[inline(never)]
    pub fn value<T: Deserialize<'a>>(&mut self) -> Option<T> {
        let (value, rest) = postcard::take_from_bytes(self.0).ok()?;
        self.0 = rest;
        Some(value)
    }

    /// A count or a dimension. These are 16 bits wide, so that products of them cannot overflow.
    #[inline(never)]
    pub fn size(&mut self) -> Option<usize> {
        self.value::<u16>().map(usize::from)
    }

    /// An array of little-endian records, in place.
    pub fn table<T: Pod>(&mut self) -> Option<&'a [T]> {
        bytemuck::try_cast_slice(self.aligned_bytes()?).ok()
    }

    #[inline(never)]
    fn aligned_bytes(&mut self) -> Option<&'a [u8]> {
        let (_padding, bytes): (&[u8], &[u8]) = self.value()?;
        bytes
            .as_ptr()
            .addr()
            .is_multiple_of(ALIGNMENT)
            .then_some(bytes)
    }

    #[inline(never)]
    fn section(&mut self) -> Option<(Tag, &'a [u8])> {
        let tag;
        (tag, self.0) = self.0.split_first_chunk()?;
        Some((*tag, self.aligned_bytes()?))
    }

    /// A part that a flag says is there or not.
    pub fn optional<T>(&mut self, read: impl FnOnce(&mut Self) -> Option<T>) -> Option<Option<T>> {
        if self.value()? {
            read(self).map(Some)
        } else {
            Some(None)
        }
    }
}

/// Turns a broken rule of the format into `None`, for `?`.
pub(crate) fn require(condition: bool) -> Option<()> {
    condition.then_some(())
}

/// Embeds a blob in the program, aligned as [`Model::from_bytes`](crate::Model::from_bytes) needs.
/// The path is relative to the calling file, as for `include_bytes!`.
#[macro_export]
macro_rules! include_model {
    ($path:expr) => {{
        #[repr(C, align(4))]
        struct Aligned<Bytes: ?Sized>(Bytes);
        static BLOB: &Aligned<[u8]> = &Aligned(*include_bytes!($path));
        &BLOB.0
    }};
}
