//! Model updates, with the power cut at every write and erase, on flash as strict as any chip's.

use arclet_core::internal::format::{checksum, stated_length};
use arclet_update::{BLOCK_BYTES, Error, Slot, open, open_with};
use embedded_storage::nor_flash::{
    ErrorType, NorFlash, NorFlashErrorKind, ReadNorFlash, check_erase, check_read, check_write,
};

use crate::golden;

const SLOT_BYTES: usize = 1 << 15;

#[derive(Clone, Copy, PartialEq, Debug)]
enum Word {
    Erased,
    Written,
    Torn,
}

/// What a change that is cut off leaves of the words that it concerns.
#[derive(Clone, Copy, Debug)]
enum Damage {
    /// With error correction: all are torn.
    All,
    /// The first is as it was to be, the second is torn, and the rest are as they were.
    AfterTheFirst,
    /// The last is torn, and the rest are as they were. A seal can outlive its blob so.
    TheLast,
    /// With no error correction: some bits have moved, and no read fails.
    Silent,
}

/// Error correction works on words of 32 bytes in an STM32H7, and of 512 in an LPC55.
#[derive(Clone)]
struct Flash<const WORD_BYTES: usize> {
    memory: Vec<u32>,
    words: Vec<Word>,
    /// How many writes and erases are left before the one that is cut off.
    power: usize,
    damage: Damage,
    /// Whether reading an erased word is an error, as in an LPC55.
    hides_erased: bool,
}

impl<const WORD_BYTES: usize> Flash<WORD_BYTES> {
    fn is_readable(&self, start: usize, length: usize) -> bool {
        let words = &self.words[start / WORD_BYTES..(start + length).div_ceil(WORD_BYTES)];
        !(words.contains(&Word::Torn) || (self.hides_erased && words.contains(&Word::Erased)))
    }

    /// Gives some words a state and a content. Memory shows even torn ones as they were meant to be.
    fn change(&mut self, start: u32, state: Word, content: &[u8]) -> Result<(), NorFlashErrorKind> {
        let is_cut = self.power == 0;
        self.power = self.power.wrapping_sub(1);
        let mut random = fastrand::Rng::with_seed(start.into());
        let memory: &mut [u8] = bytemuck::cast_slice_mut(&mut self.memory);
        let memory = memory.as_chunks_mut::<WORD_BYTES>().0;
        let content = content.as_chunks::<WORD_BYTES>().0;
        for (index, new) in content.iter().enumerate() {
            let at = start as usize / WORD_BYTES + index;
            let mut new = *new;
            self.words[at] = match self.damage {
                _ if !is_cut => state,
                Damage::AfterTheFirst if index == 0 => state,
                Damage::AfterTheFirst if index > 1 => continue,
                Damage::TheLast if index + 1 < content.len() => continue,
                Damage::Silent => {
                    for (new, old) in new.iter_mut().zip(memory[at]) {
                        *new ^= (*new ^ old) & random.u8(..);
                    }
                    Word::Written
                }
                _ => Word::Torn,
            };
            memory[at] = new;
        }
        (!is_cut).then_some(()).ok_or(NorFlashErrorKind::Other)
    }
}

fn assert_aligned(bytes: &[u8]) {
    assert!(
        bytes.as_ptr().addr().is_multiple_of(4),
        "an nRF's QSPI needs that"
    );
}

impl<const WORD_BYTES: usize> ErrorType for Flash<WORD_BYTES> {
    type Error = NorFlashErrorKind;
}

impl<const WORD_BYTES: usize> ReadNorFlash for Flash<WORD_BYTES> {
    const READ_SIZE: usize = 4;

    fn read(&mut self, offset: u32, bytes: &mut [u8]) -> Result<(), Self::Error> {
        check_read(self, offset, bytes.len()).unwrap();
        assert_aligned(bytes);
        let memory: &[u8] = bytemuck::cast_slice(&self.memory);
        bytes.copy_from_slice(&memory[offset as usize..][..bytes.len()]);
        let is_readable = self.is_readable(offset as usize, bytes.len());
        is_readable.then_some(()).ok_or(NorFlashErrorKind::Other)
    }

    fn capacity(&self) -> usize {
        SLOT_BYTES
    }
}

impl<const WORD_BYTES: usize> NorFlash for Flash<WORD_BYTES> {
    const WRITE_SIZE: usize = WORD_BYTES;
    const ERASE_SIZE: usize = 2048;

    fn erase(&mut self, from: u32, to: u32) -> Result<(), Self::Error> {
        check_erase(self, from, to).unwrap();
        self.change(from, Word::Erased, &vec![0xff; (to - from) as usize])
    }

    fn write(&mut self, offset: u32, bytes: &[u8]) -> Result<(), Self::Error> {
        check_write(self, offset, bytes.len()).unwrap();
        assert_aligned(bytes);
        let words = &self.words[offset as usize / WORD_BYTES..][..bytes.len() / WORD_BYTES];
        assert!(
            words.iter().all(|&word| word == Word::Erased),
            "one write a word"
        );
        self.change(offset, Word::Written, bytes)
    }
}

impl<const WORD_BYTES: usize> Slot for Flash<WORD_BYTES> {
    fn bytes(&self) -> &[u8] {
        let memory: &[u8] = bytemuck::cast_slice(&self.memory);
        let seal = BLOCK_BYTES.max(WORD_BYTES);
        let length = stated_length(memory[seal..].first_chunk().unwrap());
        assert!(self.is_readable(seal, length.max(1)), "this would fault");
        memory
    }
}

fn install<const WORD_BYTES: usize>(
    slots: &mut [Flash<WORD_BYTES>; 2],
    blob: &[u8],
    power: usize,
    suits: bool,
) -> Result<(), Error<NorFlashErrorKind>> {
    slots.iter_mut().for_each(|slot| slot.power = power);
    let mut update = open(slots).1;
    blob.chunks(100).try_for_each(|piece| update.write(piece))?;
    update.commit(|_| suits)
}

fn active<const WORD_BYTES: usize>(slots: &mut [Flash<WORD_BYTES>; 2]) -> Option<Vec<u8>> {
    open(slots).0.map(|model| model.as_bytes().into())
}

fn blank<const WORD_BYTES: usize>(damage: Damage, hides_erased: bool) -> [Flash<WORD_BYTES>; 2] {
    [(); 2].map(|()| Flash {
        memory: vec![u32::MAX; SLOT_BYTES / 4],
        words: vec![Word::Erased; SLOT_BYTES / WORD_BYTES],
        power: 0,
        damage,
        hides_erased,
    })
}

fn blob(name: &str) -> Vec<u8> {
    golden::blob(name).core().as_bytes().to_vec()
}

/// Installs a blob with the power cut at each point in turn, and at last with no cut.
fn install_through_every_cut<const WORD_BYTES: usize>(
    slots: &mut [Flash<WORD_BYTES>; 2],
    new: &[u8],
) {
    let old = active(slots);
    for power in 0.. {
        let mut trial = slots.clone();
        let outcome = install(&mut trial, new, power, true);
        let found = active(&mut trial);
        if outcome.is_ok() {
            assert!(power > 10 && found.as_deref() == Some(new));
            *slots = trial;
            return;
        }
        assert!(
            found == old || found.as_deref() == Some(new),
            "cut after {power}"
        );
        install(&mut trial, new, usize::MAX, true).unwrap();
        assert_eq!(active(&mut trial).as_deref(), Some(new));
    }
}

#[test]
fn after_any_cut_the_model_is_the_old_or_the_new() {
    try_each_damage::<32>();
    try_each_damage::<512>();
}

fn try_each_damage<const WORD_BYTES: usize>() {
    for (damage, hides_erased) in [
        (Damage::All, false),
        (Damage::AfterTheFirst, false),
        (Damage::AfterTheFirst, true),
        (Damage::TheLast, true),
        (Damage::Silent, false),
    ] {
        let mut slots = blank::<WORD_BYTES>(damage, hides_erased);
        for name in ["int8", "biaffine", "eager-int4"] {
            install_through_every_cut(&mut slots, &blob(name));
        }
        // The newer blob decays, so the slot that is erased next has the higher number.
        slots[0].memory[1000] ^= 1;
        assert_eq!(active(&mut slots), Some(blob("biaffine")));
        install_through_every_cut(&mut slots, &blob("int8"));
    }
}

#[test]
fn an_update_outranks_a_blob_that_could_not_be_read_at_the_time() {
    let mut slots = blank::<32>(Damage::All, false);
    for name in ["int8", "biaffine"] {
        install(&mut slots, &blob(name), usize::MAX, true).unwrap();
    }
    slots
        .iter_mut()
        .for_each(|slot| slot.words[20] = Word::Torn);
    install(&mut slots, &blob("eager-int4"), usize::MAX, true).unwrap();
    slots[1].words[20] = Word::Written;
    assert_eq!(active(&mut slots), Some(blob("eager-int4")));
}

#[test]
fn opening_checksums_one_blob_once() {
    let mut slots = blank::<32>(Damage::All, true);
    for name in ["int8", "biaffine"] {
        install(&mut slots, &blob(name), usize::MAX, true).unwrap();
    }
    let mut calls = 0;
    let (model, _) = open_with(&mut slots, &mut |bytes| {
        calls += 1;
        checksum(bytes)
    });
    assert_eq!(
        (model.unwrap().as_bytes(), calls),
        (&blob("biaffine")[..], 1)
    );
}

#[test]
fn a_bad_blob_never_becomes_active() {
    let mut slots = blank::<32>(Damage::All, false);
    let [old, new] = ["int8", "biaffine"].map(blob);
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
