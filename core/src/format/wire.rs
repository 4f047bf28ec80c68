//! How values become bytes: plain ones as postcard writes them, and arrays in place.

use core::fmt;

use bytemuck::{CheckedBitPattern, NoUninit};
use postcard::ser_flavors::Flavor;
use serde::{Deserialize, Serialize};

use super::error::Error;

/// What a blob's address, and each array's offset, is a multiple of.
pub const ALIGNMENT: usize = 4;

/// Something that a blob can hold.
pub trait Stored<'a>: Sized {
    /// `None` if the bytes are malformed.
    fn read(reader: &mut Reader<'a>) -> Option<Self>;
    /// Writes what [`Self::read`] reads.
    fn write(&self, writer: &mut Writer);
}

/// The name of a section. One that starts with a lower-case letter marks an optional section.
pub type Tag = [u8; 4];

/// A part of a blob that has a name.
pub trait Section<'a>: Stored<'a> {
    /// The name.
    const TAG: Tag;
    /// The error that blames this section.
    const MALFORMED: Error = Error::Malformed { tag: Self::TAG };
}

/// Turns a broken rule of the format into `None`, for `?`.
pub(crate) fn require(condition: bool) -> Option<()> {
    condition.then_some(())
}

/// Bytes that are still to be read.
#[derive(Debug)]
pub struct Reader<'a> {
    rest: &'a [u8],
}

impl<'a> Reader<'a> {
    pub(super) fn new(bytes: &'a [u8]) -> Self {
        Self { rest: bytes }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.rest.is_empty()
    }

    pub(super) fn tag(&mut self) -> Option<Tag> {
        let (tag, rest) = self.rest.split_first_chunk()?;
        self.rest = rest;
        Some(*tag)
    }

    #[inline(never)]
    pub(super) fn value<T: Deserialize<'a>>(&mut self) -> Option<T> {
        let (value, rest) = postcard::take_from_bytes(self.rest).ok()?;
        self.rest = rest;
        Some(value)
    }

    /// Two strings of bytes: padding, and then the content, which starts at an aligned address.
    #[inline(never)]
    fn aligned_bytes(&mut self) -> Option<&'a [u8]> {
        let _padding: &[u8] = self.value()?;
        let bytes: &[u8] = self.value()?;
        require(bytes.as_ptr().addr().is_multiple_of(ALIGNMENT))?;
        Some(bytes)
    }
}

/// Hands bytes to whoever collects them, and counts them so as to align arrays.
pub struct Writer<'w> {
    collect: &'w mut dyn FnMut(&[u8]),
    written: usize,
}

impl<'w> Writer<'w> {
    /// The first byte must come to lie at a multiple of [`ALIGNMENT`].
    pub fn new(collect: &'w mut dyn FnMut(&[u8])) -> Self {
        Self {
            collect,
            written: 0,
        }
    }

    pub(super) fn bytes(&mut self, bytes: &[u8]) {
        (self.collect)(bytes);
        self.written += bytes.len();
    }

    pub(super) fn value(&mut self, value: &impl Serialize) {
        // Only the flavour could fail, and this one never does.
        _ = postcard::serialize_with_flavor(value, self);
    }

    fn aligned_bytes(&mut self, bytes: &[u8]) {
        // Postcard gives a length seven bits to a byte.
        let length_bytes = bytes.len().max(1).ilog2() as usize / 7 + 1;
        let unpadded_start = self.written + 1 + length_bytes;
        let padding = unpadded_start.next_multiple_of(ALIGNMENT) - unpadded_start;
        self.value(&padding);
        for _ in 0..padding {
            self.bytes(&[0]);
        }
        self.value(&bytes.len());
        self.bytes(bytes);
    }
}

impl Flavor for &mut Writer<'_> {
    type Output = ();

    fn try_push(&mut self, byte: u8) -> postcard::Result<()> {
        self.bytes(&[byte]);
        Ok(())
    }

    fn finalize(self) -> postcard::Result<()> {
        Ok(())
    }
}

impl fmt::Debug for Writer<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Writer({} bytes)", self.written)
    }
}

/// Stores these types as postcard does.
macro_rules! plain {
    ($($type:ty),+) => {$(
        impl<'a> $crate::format::wire::Stored<'a> for $type {
            #[inline(always)]
            fn read(reader: &mut $crate::format::wire::Reader<'a>) -> Option<Self> {
                reader.value()
            }

            fn write(&self, writer: &mut $crate::format::wire::Writer) {
                writer.value(self);
            }
        }
    )+};
}
pub(super) use plain;

plain!(bool, u8, u16, u32, f32, &'a str);

/// Declares a struct that is stored as its fields are, one after another.
macro_rules! record {
    (
        $(#[$attribute:meta])*
        pub struct $name:ident<'a> {
            $($(#[$field_attribute:meta])* pub $field:ident: $type:ty,)+
        }
    ) => {
        $(#[$attribute])*
        #[derive(Clone, Debug)]
        pub struct $name<'a> {
            $($(#[$field_attribute])* pub $field: $type,)+
        }

        impl<'a> $crate::format::wire::Stored<'a> for $name<'a> {
            fn read(reader: &mut $crate::format::wire::Reader<'a>) -> Option<Self> {
                Some(Self { $($field: $crate::format::wire::Stored::read(reader)?,)+ })
            }

            fn write(&self, writer: &mut $crate::format::wire::Writer) {
                $($crate::format::wire::Stored::write(&self.$field, writer);)+
            }
        }
    };
}
pub(super) use record;

/// An array of little-endian records, in place.
impl<'a, T: CheckedBitPattern + NoUninit> Stored<'a> for &'a [T] {
    fn read(reader: &mut Reader<'a>) -> Option<Self> {
        bytemuck::checked::try_cast_slice(reader.aligned_bytes()?).ok()
    }

    fn write(&self, writer: &mut Writer) {
        writer.aligned_bytes(bytemuck::cast_slice(self));
    }
}

/// A flag, and then the value if there is one.
impl<'a, T: Stored<'a>> Stored<'a> for Option<T> {
    fn read(reader: &mut Reader<'a>) -> Option<Self> {
        if bool::read(reader)? {
            T::read(reader).map(Some)
        } else {
            Some(None)
        }
    }

    fn write(&self, writer: &mut Writer) {
        self.is_some().write(writer);
        if let Some(value) = self {
            value.write(writer);
        }
    }
}

/// Up to `N` values, after their count.
#[derive(Clone, Debug)]
pub struct Counted<T, const N: usize>(pub heapless::Vec<T, N>);

impl<'a, T: Stored<'a>, const N: usize> Stored<'a> for Counted<T, N> {
    fn read(reader: &mut Reader<'a>) -> Option<Self> {
        let mut values = heapless::Vec::new();
        for _ in 0..u16::read(reader)? {
            values.push(T::read(reader)?).ok()?;
        }
        Some(Self(values))
    }

    fn write(&self, writer: &mut Writer) {
        (self.0.len() as u16).write(writer);
        for value in &self.0 {
            value.write(writer);
        }
    }
}

/// Up to `N` values, which fill the rest of their section.
#[derive(Clone, Debug)]
pub struct ToEnd<T, const N: usize>(pub heapless::Vec<T, N>);

impl<'a, T: Stored<'a>, const N: usize> Stored<'a> for ToEnd<T, N> {
    fn read(reader: &mut Reader<'a>) -> Option<Self> {
        let mut values = heapless::Vec::new();
        while !reader.is_empty() {
            values.push(T::read(reader)?).ok()?;
        }
        Some(Self(values))
    }

    fn write(&self, writer: &mut Writer) {
        for value in &self.0 {
            value.write(writer);
        }
    }
}

/// A section's last value, which may be left out.
#[derive(Clone, Copy, Debug)]
pub struct Trailing<T>(pub Option<T>);

impl<'a, T: Stored<'a>> Stored<'a> for Trailing<T> {
    #[inline(always)]
    fn read(reader: &mut Reader<'a>) -> Option<Self> {
        if reader.is_empty() {
            return Some(Self(None));
        }
        Some(Self(Some(T::read(reader)?)))
    }

    fn write(&self, writer: &mut Writer) {
        if let Some(value) = &self.0 {
            value.write(writer);
        }
    }
}

#[cfg(test)]
pub(super) mod tests {
    use super::*;

    /// A value's bytes, at an aligned address, and how many they are.
    pub fn written<'a>(value: &impl Stored<'a>) -> (Vec<u32>, usize) {
        let mut bytes = Vec::<u8>::new();
        value.write(&mut Writer::new(&mut |more| bytes.extend(more)));
        let mut words = vec![0; bytes.len().div_ceil(4)];
        bytemuck::cast_slice_mut(&mut words)[..bytes.len()].copy_from_slice(&bytes);
        (words, bytes.len())
    }

    record! {
        pub struct Sample<'a> {
            pub number: u16,
            pub name: Option<&'a str>,
            pub array: &'a [u16],
        }
    }

    #[test]
    fn a_record_is_its_fields_in_order() {
        let (words, length) = written(&Sample {
            number: 300,
            name: Some("ab"),
            array: &[1, 2],
        });
        let bytes = &bytemuck::cast_slice::<_, u8>(&words)[..length];
        assert_eq!(bytes, [0xac, 2, 1, 2, b'a', b'b', 0, 4, 1, 0, 2, 0]);

        let sample = Sample::read(&mut Reader::new(bytes)).unwrap();
        assert_eq!(
            (sample.number, sample.name, sample.array),
            (300, Some("ab"), &[1, 2][..])
        );
        for cut in 0..length {
            assert!(Sample::read(&mut Reader::new(&bytes[..cut])).is_none());
        }
    }

    #[test]
    fn an_array_is_aligned_however_long_its_length_is() {
        for count in [0, 1, 63, 64, 8191, 8192] {
            for name in ["", "a", "ab", "abc"] {
                let array = vec![7; count];
                let (words, length) = written(&Sample {
                    number: 0,
                    name: Some(name),
                    array: &array,
                });
                let mut reader = Reader::new(&bytemuck::cast_slice(&words)[..length]);
                assert_eq!(Sample::read(&mut reader).unwrap().array, array);
                assert!(reader.is_empty());
            }
        }
    }
}
