//! The container: a fixed header, and then the sections.

use super::directory::{self, Frame};
use super::error::{Error, Result};
use super::wire::{ALIGNMENT, Reader, Section, Stored, Tag};

/// The first four bytes of every blob.
pub const MAGIC: [u8; 4] = *b"ARCL";
/// The newest format that this runtime reads, and the one that the tools write.
const FORMAT_VERSION: u32 = 1;
/// Magic number, format version, length and checksum, four bytes each.
pub const HEADER_BYTES: usize = 16;

/// A desktop can spare 15 KiB for more tables, to start several times sooner.
const CRC_TABLES: usize = if usize::BITS == 64 { 16 } else { 1 };

/// CRC-32 of what follows the header.
pub fn checksum(body: &[u8]) -> u32 {
    type Crc = crc::Crc<u32, crc::Table<CRC_TABLES>>;
    static CRC: Crc = Crc::new(&crc::CRC_32_ISO_HDLC);
    CRC.checksum(body)
}

/// The header that goes before `body`, or `None` if the blob would pass 4 GiB.
pub fn header(body: &[u8]) -> Option<[u8; HEADER_BYTES]> {
    let length = u32::try_from(HEADER_BYTES + body.len()).ok()?;
    let [version, length, sum] = [FORMAT_VERSION, length, checksum(body)].map(u32::to_le_bytes);
    Some(bytemuck::cast([MAGIC, version, length, sum]))
}

/// The length that a header states for its blob.
pub fn stated_length(header: &[u8; HEADER_BYTES]) -> usize {
    let [_magic, _version, length, _checksum] = bytemuck::cast::<_, [u32; 4]>(*header);
    length as usize
}

/// A blob whose header, checksum and list of sections are good.
#[derive(Clone, Copy, Debug)]
pub struct Blob<'a> {
    pub(crate) bytes: &'a [u8],
    pub(crate) format_version: u32,
}

impl<'a> Blob<'a> {
    /// Leaves out whatever follows the blob, such as the erased remainder of a flash slot.
    pub(crate) fn open(bytes: &'a [u8], checksum: &mut dyn FnMut(&[u8]) -> u32) -> Result<Self> {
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
        let [format_version, length, sum] = [version, length, sum].map(u32::from_le_bytes);
        if format_version > FORMAT_VERSION {
            return Err(Error::NewerFormat {
                found: format_version,
                supported: FORMAT_VERSION,
            });
        }
        let bytes = bytes
            .get(..length as usize)
            .ok_or(truncated(length as usize))?;
        if !bytes.as_ptr().addr().is_multiple_of(ALIGNMENT) {
            return Err(Error::Misaligned);
        }
        let body = bytes.get(HEADER_BYTES..).ok_or(Error::Checksum)?;
        if format_version == 0 || checksum(body) != sum {
            return Err(Error::Checksum);
        }
        directory::check(body)?;
        Ok(Self {
            bytes,
            format_version,
        })
    }

    /// The sections, in order.
    pub fn frames(self) -> impl Iterator<Item = Frame<'a>> {
        let mut reader = Reader::new(self.bytes.get(HEADER_BYTES..).unwrap_or_default());
        core::iter::from_fn(move || Frame::read(&mut reader))
    }

    /// A section's bytes, if the blob has it.
    #[inline(never)]
    pub fn section(&self, tag: Tag) -> Option<&'a [u8]> {
        Some(self.frames().find(|frame| frame.tag == tag)?.bytes)
    }

    /// A section, if the blob has it.
    pub fn read<S: Section<'a> + Clone>(&self) -> Result<Option<S>> {
        self.load(|section: &S| Some(section.clone()))
    }

    /// What `check` makes of a section, if the blob has it. The section is malformed if it has bytes
    /// to spare, or if `check` gives `None`.
    #[inline(always)]
    pub(crate) fn load<S: Section<'a>, T>(
        &self,
        check: impl FnOnce(&S) -> Option<T>,
    ) -> Result<Option<T>> {
        let Some(mut reader) = self.section(S::TAG).map(Reader::new) else {
            return Ok(None);
        };
        match &S::read(&mut reader) {
            Some(section) if reader.is_empty() => check(section).map(Some).ok_or(S::MALFORMED),
            _ => Err(S::MALFORMED),
        }
    }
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
