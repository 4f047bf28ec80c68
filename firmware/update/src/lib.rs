//! Replaces a model in flash, so that no power cut leaves a device without one.
//!
//! There are two slots. Each holds a seal and then a blob. A new blob goes into the slot that is not
//! in use, and is sealed, with the next number, only once it has validated. The model in use is the
//! valid one with the highest number.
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

use arclet_core::Model;
use embedded_storage::nor_flash::NorFlash;

/// The size of the seal, and of each write. It must be a multiple of the flash's `WRITE_SIZE`.
pub const BLOCK_BYTES: usize = 256;

/// A part of the flash, whole erase blocks long, that the processor can read in place.
pub trait Slot: NorFlash {
    /// The slot, as memory. It starts at a multiple of 4.
    fn bytes(&self) -> &[u8];
}

/// Why an update failed. The old model stays in use.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error<E> {
    /// Erasing or writing failed.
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
    block: [u8; BLOCK_BYTES],
}

/// What a slot holds once an update of it is complete.
struct Sealed<'s> {
    number: u32,
    model: Model<'s>,
}

/// The seal is the number and its complement, which neither a half-done write nor a half-done erase
/// can leave.
fn sealed(slot: &impl Slot) -> Option<Sealed<'_>> {
    let (seal, blob) = slot.bytes().split_at_checked(BLOCK_BYTES)?;
    let [number, complement] = seal.as_chunks().0.first_chunk()?.map(u32::from_le_bytes);
    if number != !complement {
        return None;
    }
    let model = Model::from_bytes(blob).ok()?;
    Some(Sealed { number, model })
}

/// The model in use, unless neither slot has one, and an update that leaves it alone.
pub fn open<S: Slot>([first, second]: &mut [S; 2]) -> (Option<Model<'_>>, Update<'_, S>) {
    const { assert!(BLOCK_BYTES.is_multiple_of(S::WRITE_SIZE)) };
    let number = |slot: &S| sealed(slot).map(|sealed| sealed.number);
    let (active, spare) = if number(first) > number(second) {
        (first, second)
    } else {
        (second, first)
    };
    let in_use = sealed(active);
    let update = Update {
        slot: spare,
        number: in_use
            .as_ref()
            .map_or(0, |sealed| sealed.number.saturating_add(1)),
        erased: 0,
        end: BLOCK_BYTES,
        block: [0xff; _],
    };
    (in_use.map(|sealed| sealed.model), update)
}

impl<S: Slot> Update<'_, S> {
    /// Takes the next bytes of the blob, any number at a time.
    pub fn write(&mut self, bytes: &[u8]) -> Result<(), Error<S::Error>> {
        for &byte in bytes {
            self.block[self.end % BLOCK_BYTES] = byte;
            self.end += 1;
            if self.end.is_multiple_of(BLOCK_BYTES) {
                self.flush(self.end - BLOCK_BYTES)?;
            }
        }
        Ok(())
    }

    /// Validates the blob, asks whether it `suits` the firmware, and makes it the one that [`open`] finds.
    pub fn commit(mut self, suits: impl FnOnce(&Model) -> bool) -> Result<(), Error<S::Error>> {
        if !self.end.is_multiple_of(BLOCK_BYTES) {
            self.flush(self.end / BLOCK_BYTES * BLOCK_BYTES)?;
        }
        let blob = self
            .slot
            .bytes()
            .get(BLOCK_BYTES..self.end)
            .ok_or(Error::TooLarge)?;
        if !suits(&Model::from_bytes(blob).map_err(Error::Invalid)?) {
            return Err(Error::Refused);
        }
        self.block[..8].copy_from_slice(
            [self.number, !self.number]
                .map(u32::to_le_bytes)
                .as_flattened(),
        );
        self.flush(0)
    }

    /// Erasing goes from the front, so the slot's old seal is gone before anything is written.
    fn flush(&mut self, offset: usize) -> Result<(), Error<S::Error>> {
        let block = core::mem::replace(&mut self.block, [0xff; _]);
        if offset + BLOCK_BYTES > self.slot.capacity() {
            return Err(Error::TooLarge);
        }
        while self.erased < offset + BLOCK_BYTES {
            self.slot
                .erase(self.erased as u32, (self.erased + S::ERASE_SIZE) as u32)
                .map_err(Error::Flash)?;
            self.erased += S::ERASE_SIZE;
        }
        self.slot.write(offset as u32, &block).map_err(Error::Flash)
    }
}
