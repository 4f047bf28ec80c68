//! Replaces a model in flash, so that no power cut leaves a device without one.
//!
//! There are two slots. Each holds a seal and then a blob. A new blob goes into the slot that is not
//! in use, and is sealed, with the next number, only once it has validated. The model in use is the
//! valid one with the highest number.
//!
//! On flash with error correction, reading a word that a power cut has torn is a fault, and on some so is
//! reading an erased one. So nothing is read as memory until the flash's driver has read it without an
//! error, and no word is written twice.
//!
//! The blob's checksum guards against accidents. Whether a blob is authentic is for the bootloader, or
//! whatever delivers it, to find out.
//!
//! ```
//! # fn update<S: arclet_update::Slot>(slots: &mut [S; 2], pieces: &[&[u8]]) -> Result<(), arclet_update::Error<S::Error>> {
//! let (model, mut update) = arclet_update::open(slots);
//! // `model` can go on parsing meanwhile.
//! for piece in pieces {
//!     update.write(piece)?;
//! }
//! update.commit(|new| new.workspace_bytes(64) <= 8192)
//! # }
//! ```

#![no_std]

use arclet_core::internal::format::{checksum, stated_length};
use arclet_core::{Model, Workspace};
use embedded_storage::nor_flash::NorFlash;

/// The size of the seal, and of each read and write, unless the flash's `WRITE_SIZE` is larger. That may be
/// 512, and then those are too. The flash's `READ_SIZE` and `WRITE_SIZE` must divide it.
pub const BLOCK_BYTES: usize = 256;
const LARGEST_BLOCK: usize = 512;

/// It starts at a multiple of 4, as drivers that use DMA need.
type Buffer = Workspace<LARGEST_BLOCK>;
const ERASED: u8 = 0xff;

const fn block_bytes<S: Slot>() -> usize {
    if S::WRITE_SIZE > BLOCK_BYTES {
        LARGEST_BLOCK
    } else {
        BLOCK_BYTES
    }
}

/// A part of the flash, whole erase blocks long, that the processor can read in place.
///
/// Its `read` must work, and where the flash would fault it must give an error instead.
pub trait Slot: NorFlash {
    /// The slot, as memory. It starts at a multiple of 4.
    fn bytes(&self) -> &[u8];
}

/// Why an update failed. The old model stays in use.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error<E> {
    /// Erasing, writing or reading back failed.
    #[error("the flash failed: {0:?}")]
    Flash(E),
    /// The blob does not fit the slot.
    #[error("the blob does not fit the slot")]
    TooLarge,
    /// It did not validate.
    #[error("{0}")]
    Invalid(arclet_core::Error),
    /// The caller's own check refused it.
    #[error("the blob does not suit the firmware")]
    Refused,
}

/// A new blob, on its way into the slot that is not in use. Dropping it abandons the update.
pub struct Update<'s, S> {
    slot: &'s mut S,
    number: u32,
    /// Offsets in the slot: how far it is erased, and where the next byte belongs.
    erased: usize,
    end: usize,
    block: Buffer,
}

/// The model in use, unless neither slot has one, and an update that leaves it alone.
pub fn open<S: Slot>(slots: &mut [S; 2]) -> (Option<Model<'_>>, Update<'_, S>) {
    open_with(slots, &mut checksum)
}

/// The same, with the caller's own `crc32`, as for [`Model::from_bytes_with`]. It is called once, unless
/// the newer blob proves invalid.
pub fn open_with<'s, S: Slot>(
    slots: &'s mut [S; 2],
    crc32: &mut dyn FnMut(&[u8]) -> u32,
) -> (Option<Model<'s>>, Update<'s, S>) {
    const { assert!(block_bytes::<S>().is_multiple_of(S::WRITE_SIZE)) };
    let numbers = slots.each_mut().map(seal_number);
    let newest_first = if numbers[0] > numbers[1] {
        [0, 1]
    } else {
        [1, 0]
    };
    let in_use = newest_first.into_iter().find_map(|index| {
        numbers[index]?;
        let sum = validate(&mut slots[index], crc32)?;
        Some(Valid { index, sum })
    });

    let [first, second] = slots;
    let (active, spare) = match in_use {
        Some(Valid { index: 0, .. }) => (first, second),
        _ => (second, first),
    };
    let update = Update {
        slot: spare,
        // A blob that is invalid today may open under other firmware, and must not come back then.
        number: numbers[0]
            .max(numbers[1])
            .map_or(0, |newest| newest.saturating_add(1)),
        erased: 0,
        end: block_bytes::<S>(),
        block: Buffer::new(),
    };
    // The model borrows its slot, so it could not be kept while the other might yet be chosen.
    let model =
        in_use.and_then(|valid| Model::from_bytes_with(blob(active), &mut |_| valid.sum).ok());
    (model, update)
}

/// A slot that is sealed, and whose blob has validated.
#[derive(Clone, Copy)]
struct Valid {
    index: usize,
    /// The blob's checksum.
    sum: u32,
}

/// A seal starts with the number and its complement, which neither a half-done write nor a half-done
/// erase can leave.
fn seal_number(slot: &mut impl Slot) -> Option<u32> {
    let seal = read(slot, 0).ok()?;
    let [number, complement] = seal.as_chunks().0.first_chunk()?.map(u32::from_le_bytes);
    (number == !complement).then_some(number)
}

/// The checksum of a slot's blob, if that is valid. An erase that is cut short can spare the seal and
/// tear the blob.
fn validate<S: Slot>(slot: &mut S, crc32: &mut dyn FnMut(&[u8]) -> u32) -> Option<u32> {
    let length = stated_length(read(slot, block_bytes::<S>()).ok()?.first_chunk()?);
    let end = length.checked_add(block_bytes::<S>())?;
    read_through(slot, end).ok()?;
    let mut sum = None;
    Model::from_bytes_with(blob(slot), &mut |body| *sum.insert(crc32(body))).ok()?;
    sum
}

fn blob<S: Slot>(slot: &S) -> &[u8] {
    slot.bytes().get(block_bytes::<S>()..).unwrap_or_default()
}

fn read<S: Slot>(slot: &mut S, offset: usize) -> Result<Buffer, Error<S::Error>> {
    if offset + block_bytes::<S>() > slot.capacity() {
        return Err(Error::TooLarge);
    }
    let mut block = Buffer::new();
    slot.read(offset as u32, &mut block[..block_bytes::<S>()])
        .map_err(Error::Flash)?;
    Ok(block)
}

/// Has the driver read a blob that ends at `end`, which shows that it is safe to read as memory.
fn read_through<S: Slot>(slot: &mut S, end: usize) -> Result<(), Error<S::Error>> {
    let mut offsets = (block_bytes::<S>()..end).step_by(block_bytes::<S>());
    offsets.try_for_each(|offset| read(slot, offset).map(drop))
}

impl<S: Slot> Update<'_, S> {
    /// Takes the next bytes of the blob, any number at a time.
    pub fn write(&mut self, bytes: &[u8]) -> Result<(), Error<S::Error>> {
        for &byte in bytes {
            self.block[self.end % block_bytes::<S>()] = byte;
            self.end += 1;
            if self.end.is_multiple_of(block_bytes::<S>()) {
                self.flush(self.end - block_bytes::<S>(), block_bytes::<S>())?;
            }
        }
        Ok(())
    }

    /// Validates the blob, asks whether it `suits` the firmware, and makes it the one that [`open`] finds.
    pub fn commit(self, suits: impl FnOnce(&Model) -> bool) -> Result<(), Error<S::Error>> {
        self.commit_with(&mut checksum, suits)
    }

    /// The same, with the caller's own `crc32`, which can feed a watchdog.
    pub fn commit_with(
        mut self,
        crc32: &mut dyn FnMut(&[u8]) -> u32,
        suits: impl FnOnce(&Model) -> bool,
    ) -> Result<(), Error<S::Error>> {
        let unwritten = self.end % block_bytes::<S>();
        if unwritten > 0 {
            self.flush(self.end - unwritten, unwritten)?;
        }
        read_through(self.slot, self.end)?;
        let blob = self
            .slot
            .bytes()
            .get(block_bytes::<S>()..self.end)
            .ok_or(Error::TooLarge)?;
        if !suits(&Model::from_bytes_with(blob, crc32).map_err(Error::Invalid)?) {
            return Err(Error::Refused);
        }
        let seal = [self.number, !self.number].map(u32::to_le_bytes);
        self.block[..size_of_val(&seal)].copy_from_slice(seal.as_flattened());
        self.flush(0, size_of_val(&seal))
    }

    /// Writes the block, of which `used` bytes mean something. Erasing goes from the front, so the slot's
    /// old seal is gone before anything is written.
    fn flush(&mut self, offset: usize, used: usize) -> Result<(), Error<S::Error>> {
        self.block[used..].fill(ERASED);
        if offset + block_bytes::<S>() > self.slot.capacity() {
            return Err(Error::TooLarge);
        }
        while self.erased < offset + block_bytes::<S>() {
            self.slot
                .erase(self.erased as u32, (self.erased + S::ERASE_SIZE) as u32)
                .map_err(Error::Flash)?;
            self.erased += S::ERASE_SIZE;
        }
        self.slot
            .write(offset as u32, &self.block[..block_bytes::<S>()])
            .map_err(Error::Flash)
    }
}
