//! Two slots for models, in the flash that `memory.x` leaves free.

use core::cell::RefCell;

use embassy_nrf::nvmc::{Error, Nvmc};
use embedded_storage::nor_flash::{ErrorType, NorFlash, ReadNorFlash};

const FIRST_ADDRESS: u32 = 416 << 10;
const SLOT_BYTES: u32 = 304 << 10;

/// `arclet-update` keeps within a slot's capacity, so offsets need no check here.
pub struct Slot<'f> {
    flash: &'f RefCell<Nvmc<'static>>,
    start: u32,
}

impl<'f> Slot<'f> {
    pub fn both(flash: &'f RefCell<Nvmc<'static>>) -> [Self; 2] {
        [FIRST_ADDRESS, FIRST_ADDRESS + SLOT_BYTES].map(|start| Self { flash, start })
    }
}

impl arclet_update::Slot for Slot<'_> {
    #[allow(
        unsafe_code,
        reason = "start-up: only the memory map says where flash is"
    )]
    fn bytes(&self) -> &[u8] {
        // SAFETY: the slot is flash that no program is linked into. It changes only through `&mut self`.
        unsafe { core::slice::from_raw_parts(self.start as *const u8, SLOT_BYTES as usize) }
    }
}

impl ErrorType for Slot<'_> {
    type Error = Error;
}

impl ReadNorFlash for Slot<'_> {
    const READ_SIZE: usize = Nvmc::READ_SIZE;

    fn read(&mut self, offset: u32, bytes: &mut [u8]) -> Result<(), Error> {
        self.flash.borrow_mut().read(self.start + offset, bytes)
    }

    fn capacity(&self) -> usize {
        SLOT_BYTES as usize
    }
}

impl NorFlash for Slot<'_> {
    const WRITE_SIZE: usize = Nvmc::WRITE_SIZE;
    const ERASE_SIZE: usize = Nvmc::ERASE_SIZE;

    fn erase(&mut self, from: u32, to: u32) -> Result<(), Error> {
        self.flash
            .borrow_mut()
            .erase(self.start + from, self.start + to)
    }

    fn write(&mut self, offset: u32, bytes: &[u8]) -> Result<(), Error> {
        self.flash.borrow_mut().write(self.start + offset, bytes)
    }
}
