//! `arclet-update`.

use arclet_core::{Model, Workspace};
use arclet_update::{BLOCK_BYTES, Error, Slot, Update, open};
use embedded_storage::nor_flash::{ErrorType, NorFlash, NorFlashErrorKind, ReadNorFlash};

use crate::*;

const SLOT_BYTES: usize = 1 << 15;
const SEAL_BYTES: usize = 256;

pub struct Flash {
    memory: Box<Workspace<SLOT_BYTES>>,
    is_worn: bool,
}

impl Flash {
    fn erased() -> Self {
        let mut memory = Box::new(Workspace::new());
        memory.fill(0xff);
        Self {
            memory,
            is_worn: false,
        }
    }

    /// A slot as the release left it: the number, its complement, and after the seal the blob.
    fn sealed(number: u32, blob: &[u8]) -> Self {
        let mut flash = Self::erased();
        flash.memory[..4].copy_from_slice(&number.to_le_bytes());
        flash.memory[4..8].copy_from_slice(&(!number).to_le_bytes());
        flash.memory[SEAL_BYTES..][..blob.len()].copy_from_slice(blob);
        flash
    }
}

impl ErrorType for Flash {
    type Error = NorFlashErrorKind;
}

impl ReadNorFlash for Flash {
    const READ_SIZE: usize = 1;

    fn read(&mut self, offset: u32, bytes: &mut [u8]) -> Result<(), Self::Error> {
        bytes.copy_from_slice(&self.memory[offset as usize..][..bytes.len()]);
        Ok(())
    }

    fn capacity(&self) -> usize {
        SLOT_BYTES
    }
}

impl NorFlash for Flash {
    const WRITE_SIZE: usize = BLOCK_BYTES;
    const ERASE_SIZE: usize = 4096;

    fn erase(&mut self, from: u32, to: u32) -> Result<(), Self::Error> {
        if self.is_worn {
            return Err(NorFlashErrorKind::Other);
        }
        self.memory[from as usize..to as usize].fill(0xff);
        Ok(())
    }

    fn write(&mut self, offset: u32, bytes: &[u8]) -> Result<(), Self::Error> {
        for (cell, byte) in self.memory[offset as usize..].iter_mut().zip(bytes) {
            *cell &= byte;
        }
        Ok(())
    }
}

impl Slot for Flash {
    fn bytes(&self) -> &[u8] {
        &self.memory
    }
}

fn install(
    slots: &mut [Flash; 2],
    blob: &[u8],
    suits: bool,
) -> Result<(), Error<NorFlashErrorKind>> {
    let (_, mut update): (Option<Model<'_>>, Update<'_, Flash>) = open::<Flash>(slots);
    for piece in blob.chunks(1000) {
        let () = update.write(piece)?;
    }
    update.commit(|_: &Model| suits)
}

fn name_in_use(slots: &mut [Flash; 2]) -> Option<&str> {
    open(slots).0.map(|model| model.name())
}

#[test]
fn slots_that_the_release_wrote_are_opened_and_updated() {
    let slots = &mut [Flash::sealed(7, F16), Flash::sealed(6, INT8)];
    assert_eq!(name_in_use(slots), Some("f16"));
    assert_eq!(install(slots, LOOKUPS, true), Ok(()));
    assert_eq!(name_in_use(slots), Some("swap-lookups"));
}

#[test]
fn a_failed_update_leaves_the_old_model() {
    let slots = &mut [Flash::erased(), Flash::erased()];
    assert_eq!(name_in_use(slots), None);
    assert_eq!(install(slots, INT8, true), Ok(()));

    assert_eq!(install(slots, F16, false), Err(Error::Refused));
    assert_eq!(install(slots, JOINT, true), Err(Error::TooLarge));
    assert_eq!(
        install(slots, &[0; 64], true),
        Err(Error::Invalid(arclet_core::Error::NotABlob))
    );
    slots.iter_mut().for_each(|slot| slot.is_worn = true);
    assert_eq!(
        install(slots, F16, true),
        Err(Error::Flash(NorFlashErrorKind::Other))
    );
    assert_eq!(name_in_use(slots), Some("int8"));
}
