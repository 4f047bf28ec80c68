//! The caller's pointers, checked as far as they can be.

use core::alloc::Layout;
use core::ffi::{CStr, c_char};

use crate::status::{Outcome, arclet_status::*};

/// A value in an opaque struct. The seal depends on the address, so it tells a struct that was never
/// set up, or that was moved.
#[repr(C)]
pub struct Sealed<T> {
    seal: usize,
    value: T,
}

pub fn check<T>(pointer: *const T) -> Outcome<*mut T> {
    match pointer {
        _ if pointer.is_null() => Err(ARCLET_NULL),
        _ if !pointer.is_aligned() => Err(ARCLET_MISALIGNED),
        _ => Ok(pointer.cast_mut()),
    }
}

/// Also refuses a length that no object has, such as -1.
fn check_all<T>(start: *const T, count: usize) -> Outcome<*mut T> {
    Layout::array::<T>(count)
        .or(Err(ARCLET_BAD_ARGUMENT))
        .and(check(start))
}

impl<T> Sealed<T> {
    fn at<Opaque>(opaque: *const Opaque) -> Outcome<(*mut Self, usize)> {
        const {
            assert!(
                size_of::<Self>() <= size_of::<Opaque>()
                    && align_of::<Self>() <= align_of::<Opaque>()
            )
        };
        Ok((
            check(opaque)?.cast(),
            opaque.addr() ^ 0x4152_434c ^ size_of::<T>(),
        ))
    }

    /// Puts what `make` gives in `opaque`, which is null or may be written. A failure leaves it unsealed.
    pub unsafe fn create<Opaque>(
        opaque: *mut Opaque,
        make: impl FnOnce() -> Outcome<T>,
    ) -> Outcome<()> {
        let (this, seal) = Self::at(opaque)?;
        // SAFETY: the place is aligned and large enough, and is the caller's to give.
        unsafe {
            (&raw mut (*this).seal).write(0);
            this.write(Self {
                seal,
                value: make()?,
            });
        }
        Ok(())
    }

    /// The value in `opaque`, which is null or may be read.
    pub unsafe fn open<Opaque>(opaque: *const Opaque) -> Outcome<*mut T> {
        let (this, seal) = Self::at(opaque)?;
        // SAFETY: the place is aligned and large enough, and the seal shows that it holds a value.
        unsafe {
            if (*this).seal == seal {
                Ok(&raw mut (*this).value)
            } else {
                Err(ARCLET_NOT_READY)
            }
        }
    }
}

/// `start` is null, or `count` items that outlive their use.
pub unsafe fn slice<T>(start: *const T, count: usize) -> Outcome<&'static [T]> {
    // SAFETY: as the caller promises.
    Ok(unsafe { core::slice::from_raw_parts(check_all(start, count)?, count) })
}

/// The same, for items that nothing else uses meanwhile.
pub unsafe fn slice_mut<T>(start: *mut T, count: usize) -> Outcome<&'static mut [T]> {
    // SAFETY: as the caller promises.
    Ok(unsafe { core::slice::from_raw_parts_mut(check_all(start, count)?, count) })
}

/// `text` is null, or a terminated string that outlives its use.
pub unsafe fn string(text: *const c_char) -> Outcome<&'static str> {
    // SAFETY: as the caller promises.
    unsafe { CStr::from_ptr(check(text)?) }
        .to_str()
        .or(Err(ARCLET_NOT_UTF8))
}

/// `place` is null, or may be written.
pub unsafe fn give<T>(place: *mut T, value: T) -> Outcome<()> {
    // SAFETY: as the caller promises.
    check(place).map(|place| unsafe { place.write(value) })
}
