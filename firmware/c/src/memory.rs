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

/// Refuses a pointer that is null or misaligned.
pub fn check<T>(pointer: *const T) -> Outcome<*mut T> {
    match pointer {
        _ if pointer.is_null() => Err(ARCLET_NULL),
        _ if !pointer.is_aligned() => Err(ARCLET_MISALIGNED),
        _ => Ok(pointer.cast_mut()),
    }
}

/// Also refuses a length that no object has, such as -1.
fn check_all<T>(start: *const T, count: usize) -> Outcome<*mut T> {
    Layout::array::<T>(count).or(Err(ARCLET_BAD_ARGUMENT))?;
    check(start)
}

impl<T> Sealed<T> {
    /// The place of the value in an opaque struct.
    fn place<Opaque>(opaque: *const Opaque) -> Outcome<*mut Self> {
        const {
            assert!(size_of::<Self>() <= size_of::<Opaque>());
            assert!(align_of::<Self>() <= align_of::<Opaque>());
        };
        Ok(check(opaque)?.cast())
    }

    /// The size is mixed in so that a model does not pass for a parser.
    fn seal(place: *const Self) -> usize {
        place.addr() ^ u32::from_be_bytes(*b"ARCL") as usize ^ size_of::<T>()
    }

    /// Puts what `make` gives in `opaque`. A failure leaves it unsealed.
    ///
    /// # Safety
    ///
    /// `opaque` is null or may be written, and nothing that borrows from it is used again.
    pub unsafe fn create<Opaque>(
        opaque: *mut Opaque,
        make: impl FnOnce() -> Outcome<T>,
    ) -> Outcome<()> {
        let this = Self::place(opaque)?;
        let seal = Self::seal(this);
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

    /// The value in `opaque`, if [`Self::create`] put one there.
    ///
    /// # Safety
    ///
    /// `opaque` is null or may be read.
    pub unsafe fn open<Opaque>(opaque: *const Opaque) -> Outcome<*mut T> {
        let this = Self::place(opaque)?;
        let seal = Self::seal(this);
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

/// The caller's array.
///
/// # Safety
///
/// `start` is null, or points to `count` items that stay unchanged while the slice is in use.
pub unsafe fn slice<T>(start: *const T, count: usize) -> Outcome<&'static [T]> {
    // SAFETY: as the caller promises.
    Ok(unsafe { core::slice::from_raw_parts(check_all(start, count)?, count) })
}

/// The caller's array, to be written.
///
/// # Safety
///
/// `start` is null, or points to `count` items that nothing else touches while the slice is in use.
pub unsafe fn slice_mut<T>(start: *mut T, count: usize) -> Outcome<&'static mut [T]> {
    // SAFETY: as the caller promises.
    Ok(unsafe { core::slice::from_raw_parts_mut(check_all(start, count)?, count) })
}

/// The caller's string, if it is UTF-8.
///
/// # Safety
///
/// `text` is null, or a terminated string that stays unchanged while the result is in use.
pub unsafe fn string(text: *const c_char) -> Outcome<&'static str> {
    // SAFETY: as the caller promises.
    unsafe { CStr::from_ptr(check(text)?) }
        .to_str()
        .or(Err(ARCLET_NOT_UTF8))
}

/// Writes a result where the caller asked for it.
///
/// # Safety
///
/// `place` is null, or may be written.
pub unsafe fn give<T>(place: *mut T, value: T) -> Outcome<()> {
    let place = check(place)?;
    // SAFETY: as the caller promises.
    unsafe { place.write(value) };
    Ok(())
}
