//! Model updates, with the power cut at every write and erase.

use arclet_update::{Error, Slot, open};
use embedded_storage::nor_flash::{ErrorType, NorFlash, NorFlashErrorKind, ReadNorFlash};

use crate::golden;

#[derive(Clone)]
struct Flash {
    words: Vec<u32>,
    /// How many writes and erases are left before the one that is cut off.
    power: usize,
}

impl Flash {
    /// A change that is cut off moves only some bits.
    fn change(
        &mut self,
        start: u32,
        length: usize,
        to: impl Fn(usize, u8) -> u8,
    ) -> Result<(), NorFlashErrorKind> {
        let is_cut = self.power == 0;
        self.power = self.power.wrapping_sub(1);
        let mut random = fastrand::Rng::with_seed(start.into());
        let bytes: &mut [u8] = bytemuck::cast_slice_mut(&mut self.words);
        for (index, byte) in bytes[start as usize..][..length].iter_mut().enumerate() {
            let to_flip = *byte ^ to(index, *byte);
            let reached = if is_cut { random.u8(..) } else { 0xff };
            *byte ^= to_flip & reached;
        }
        if is_cut {
            Err(NorFlashErrorKind::Other)
        } else {
            Ok(())
        }
    }
}

impl ErrorType for Flash {
    type Error = NorFlashErrorKind;
}

impl ReadNorFlash for Flash {
    const READ_SIZE: usize = 1;

    fn read(&mut self, offset: u32, bytes: &mut [u8]) -> Result<(), Self::Error> {
        bytes.copy_from_slice(&self.bytes()[offset as usize..][..bytes.len()]);
        Ok(())
    }

    fn capacity(&self) -> usize {
        self.bytes().len()
    }
}

impl NorFlash for Flash {
    const WRITE_SIZE: usize = 8;
    const ERASE_SIZE: usize = 2048;

    fn erase(&mut self, from: u32, to: u32) -> Result<(), Self::Error> {
        self.change(from, (to - from) as usize, |_, _| 0xff)
    }

    fn write(&mut self, offset: u32, bytes: &[u8]) -> Result<(), Self::Error> {
        assert!(
            self.bytes()[offset as usize..][..bytes.len()]
                .iter()
                .all(|&byte| byte == 0xff),
            "flash is erased before it is written"
        );
        self.change(offset, bytes.len(), |index, old| old & bytes[index])
    }
}

impl Slot for Flash {
    fn bytes(&self) -> &[u8] {
        bytemuck::cast_slice(&self.words)
    }
}

fn install(
    slots: &mut [Flash; 2],
    blob: &[u8],
    power: usize,
    suits: bool,
) -> Result<(), Error<NorFlashErrorKind>> {
    slots.iter_mut().for_each(|slot| slot.power = power);
    let mut update = open(slots).1;
    blob.chunks(100).try_for_each(|piece| update.write(piece))?;
    update.commit(|_| suits)
}

fn active(slots: &mut [Flash; 2]) -> Option<Vec<u8>> {
    open(slots).0.map(|model| model.as_bytes().into())
}

fn blank() -> [Flash; 2] {
    [(); 2].map(|()| Flash {
        words: vec![0; 8192],
        power: 0,
    })
}

#[test]
fn after_any_cut_the_model_is_the_old_or_the_new() {
    let mut slots = blank();
    let mut old = None;
    for new in ["int8", "biaffine", "eager-int4", "int8"]
        .map(|name| golden::blob(name).core().as_bytes().to_vec())
    {
        for power in 0.. {
            let mut trial = slots.clone();
            let outcome = install(&mut trial, &new, power, true);
            let found = active(&mut trial);
            if outcome.is_ok() {
                assert!(power > 20 && found.as_ref() == Some(&new));
                slots = trial;
                old = found;
                break;
            }
            assert!(
                found == old || found.as_ref() == Some(&new),
                "cut after {power}"
            );
            install(&mut trial, &new, usize::MAX, true).unwrap();
            assert_eq!(active(&mut trial).as_ref(), Some(&new));
        }
    }
}

#[test]
fn a_bad_blob_never_becomes_active() {
    let mut slots = blank();
    let [old, new] = ["int8", "biaffine"].map(|name| golden::blob(name).core().as_bytes().to_vec());
    install(&mut slots, &old, usize::MAX, true).unwrap();
    assert!(matches!(
        install(&mut slots, &new[..5000], usize::MAX, true),
        Err(Error::Invalid(_))
    ));
    assert_eq!(
        install(&mut slots, &new.repeat(9), usize::MAX, true),
        Err(Error::TooLarge)
    );
    assert_eq!(
        install(&mut slots, &new, usize::MAX, false),
        Err(Error::Refused)
    );
    assert_eq!(active(&mut slots), Some(old));
}
