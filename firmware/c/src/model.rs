//! Models.

use core::ffi::c_void;

use arclet_core::Model;

use crate::memory::{Sealed, slice, slice_mut};
use crate::status::{Outcome, arclet_status, status};

/// A validated view of a blob.
#[repr(C)]
pub struct arclet_model {
    opaque: [usize; 384],
}

/// The model that `arclet_model_open` left there.
///
/// # Safety
///
/// `model` is null or may be read, and stays unchanged while the result is in use.
pub unsafe fn open(model: *const arclet_model) -> Outcome<&'static Model<'static>> {
    // SAFETY: by the header's contract, nothing writes to a model while it is in use.
    unsafe { Ok(&*Sealed::open(model)?) }
}

/// Checks a blob, which starts at a multiple of 4 and is then read in place.
///
/// # Safety
///
/// `model` is null or may be written. `blob` is null, or has `bytes` bytes that stay unchanged
/// while the model is in use.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn arclet_model_open(
    model: *mut arclet_model,
    blob: *const c_void,
    bytes: usize,
) -> arclet_status {
    // SAFETY: the header's contract.
    status(|| unsafe {
        Sealed::create(model, || Ok(Model::from_bytes(slice(blob.cast(), bytes)?)?))
    })
}

/// The same, with the caller's own `crc32`, which is most of the work. It must give the CRC-32 of gzip
/// and Ethernet. It may use the chip's CRC unit, and feed a watchdog as it goes.
///
/// # Safety
///
/// As for `arclet_model_open`. `crc32` is null, or only reads the bytes that it is given.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn arclet_model_open_with(
    model: *mut arclet_model,
    blob: *const c_void,
    bytes: usize,
    crc32: Option<unsafe extern "C" fn(start: *const u8, bytes: usize) -> u32>,
) -> arclet_status {
    // SAFETY: the header's contract.
    status(|| unsafe {
        Sealed::create(model, || {
            let crc32 = crc32.ok_or(arclet_status::ARCLET_NULL)?;
            let mut of_slice = |body: &[u8]| crc32(body.as_ptr(), body.len());
            Ok(Model::from_bytes_with(
                slice(blob.cast(), bytes)?,
                &mut of_slice,
            )?)
        })
    })
}

/// Copies to `ram` the weights that are read for every word, as far as they fit, and reads them there
/// from now on. That saves time where flash has wait states. `arclet inspect` says how much they take.
///
/// # Safety
///
/// `model` is null, or points to an `arclet_model` for which no parser is set up yet. `ram` is null, or
/// has `bytes` bytes that nothing else touches while the model is in use.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn arclet_copy_weights(
    model: *mut arclet_model,
    ram: *mut c_void,
    bytes: usize,
) -> arclet_status {
    // SAFETY: the header's contract.
    status(|| unsafe {
        (*Sealed::<Model>::open(model)?).copy_weights_to(slice_mut(ram.cast(), bytes)?);
        Ok(())
    })
}

/// The exact size of the workspace for sentences of up to `words` words, or 0 if the model is not open.
///
/// # Safety
///
/// `model` is null, or points to an `arclet_model`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn arclet_workspace_bytes(model: *const arclet_model, words: usize) -> usize {
    // SAFETY: the header's contract.
    unsafe { open(model) }.map_or(0, |model| model.workspace_bytes(words))
}

/// The heap that a sentence needs. Its `length` is in words, but for a joint model in characters. A
/// transition-based model needs none.
///
/// # Safety
///
/// `model` is null, or points to an `arclet_model`.
#[unsafe(no_mangle)]
#[cfg_attr(not(feature = "alloc"), expect(unused_variables))]
pub unsafe extern "C" fn arclet_heap_bytes(model: *const arclet_model, length: usize) -> usize {
    #[cfg(feature = "alloc")]
    // SAFETY: the header's contract.
    if let Ok(model) = unsafe { open(model) } {
        return model.heap_bytes(length);
    }
    0
}
