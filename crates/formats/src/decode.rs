//! Fixed-size little-endian values, and borrowed arrays of them.

use core::fmt;
use core::marker::PhantomData;

/// A value with a fixed size in a file. Other crates cannot name this trait, so it may change.
pub trait Decode: Sized {
    const SIZE: usize;

    /// `bytes` holds at least `SIZE` bytes.
    fn decode(bytes: &[u8]) -> Self;
}

macro_rules! numbers {
    ($($number:ty),*) => {$(
        impl Decode for $number {
            const SIZE: usize = size_of::<Self>();

            #[inline]
            fn decode(bytes: &[u8]) -> Self {
                Self::from_le_bytes(bytes.first_chunk().copied().unwrap_or_default())
            }
        }
    )*};
}

numbers!(u8, i8, u16, i16, u32, i32, u64, f32);

impl<T: Decode, const N: usize> Decode for [T; N] {
    const SIZE: usize = T::SIZE * N;

    #[inline]
    fn decode(bytes: &[u8]) -> Self {
        core::array::from_fn(|index| T::decode(&bytes[index * T::SIZE..]))
    }
}

/// Declares a struct as `name: size in bytes { field: type = offset }`.
macro_rules! record {
    (
        $(#[$meta:meta])*
        $visibility:vis struct $name:ident: $size:literal {
            $($(#[$field_meta:meta])* $access:vis $field:ident: $type:ty = $offset:literal,)*
        }
    ) => {
        $(#[$meta])*
        #[derive(Debug, Clone, Copy, PartialEq)]
        #[non_exhaustive]
        $visibility struct $name {
            $($(#[$field_meta])* $access $field: $type,)*
        }

        impl $crate::decode::Decode for $name {
            const SIZE: usize = $size;

            #[inline]
            fn decode(bytes: &[u8]) -> Self {
                use $crate::decode::Decode;
                $(const { assert!(usize::saturating_add($offset, <$type as Decode>::SIZE) <= $size) };)*
                Self { $($field: <$type as Decode>::decode(&bytes[$offset..]),)* }
            }
        }
    };
}

pub(crate) use record;

/// Values that stay in the file's bytes and are decoded as they are asked for.
pub struct Array<'a, T> {
    bytes: &'a [u8],
    stride: usize,
    item: PhantomData<fn() -> T>,
}

impl<'a, T: Decode> Array<'a, T> {
    /// As many whole values as `bytes` holds.
    pub(crate) fn new(bytes: &'a [u8]) -> Self {
        Self::with_stride(bytes, T::SIZE)
    }

    /// For records that a version of a format pads or extends.
    pub(crate) fn with_stride(bytes: &'a [u8], stride: usize) -> Self {
        Self {
            bytes,
            stride: stride.max(T::SIZE),
            item: PhantomData,
        }
    }

    /// The same tightly packed bytes as other values.
    pub(crate) fn cast<U: Decode>(&self) -> Array<'a, U> {
        Array::new(self.bytes)
    }

    /// The number of values.
    pub fn len(&self) -> usize {
        self.bytes.len() / self.stride
    }

    /// Whether there are no values.
    pub fn is_empty(&self) -> bool {
        self.bytes.len() < self.stride
    }

    /// The value at `index`, if there is one.
    #[inline]
    pub fn get(&self, index: usize) -> Option<T> {
        let rest = self.bytes.get(index.checked_mul(self.stride)?..)?;
        rest.get(..self.stride).map(T::decode)
    }

    /// `count` values from `first` on, if all of them are there.
    pub fn range(&self, first: usize, count: usize) -> Option<Self> {
        let rest = self.bytes.get(first.checked_mul(self.stride)?..)?;
        let bytes = rest.get(..count.checked_mul(self.stride)?)?;
        Some(Self { bytes, ..*self })
    }

    /// The values in order.
    #[inline]
    pub fn iter(&self) -> impl ExactSizeIterator<Item = T> + Clone + use<'a, T> {
        self.bytes.chunks_exact(self.stride).map(T::decode)
    }
}

impl<T: Decode> Default for Array<'_, T> {
    fn default() -> Self {
        Self::new(&[])
    }
}

impl<T> Clone for Array<'_, T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Array<'_, T> {}

impl<T: Decode> fmt::Debug for Array<'_, T> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "Array of {}", self.len())
    }
}
