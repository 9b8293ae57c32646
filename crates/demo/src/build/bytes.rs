//! Little-endian fields, and the chunks and name lists that most formats are made of.

use glam::{Quat, Vec2, Vec3};

pub(super) trait Put {
    fn put(&self, out: &mut Vec<u8>);
}

macro_rules! put_numbers {
    ($($number:ty),*) => {$(
        impl Put for $number {
            fn put(&self, out: &mut Vec<u8>) {
                out.extend(self.to_le_bytes());
            }
        }
    )*};
}
put_numbers!(u8, i8, u16, i16, u32, i32, f32);

macro_rules! put_vectors {
    ($($vector:ty),*) => {$(
        impl Put for $vector {
            fn put(&self, out: &mut Vec<u8>) {
                self.to_array().put(out);
            }
        }
    )*};
}
put_vectors!(Vec2, Vec3, Quat);

/// Counts, sizes and offsets have 32 bits in every format.
impl Put for usize {
    fn put(&self, out: &mut Vec<u8>) {
        (*self as u32).put(out);
    }
}

impl<T: Put> Put for [T] {
    fn put(&self, out: &mut Vec<u8>) {
        self.iter().for_each(|item| item.put(out));
    }
}

/// The given fields, end to end.
macro_rules! bytes {
    ($($field:expr),* $(,)?) => {{
        use $crate::build::bytes::Put as _;
        let mut out = Vec::new();
        $($field.put(&mut out);)*
        out
    }};
}
pub(super) use bytes;

/// The records that `write` makes of `items`, end to end.
pub(super) fn each<T>(
    items: impl IntoIterator<Item = T>,
    write: impl FnMut(T) -> Vec<u8>,
) -> Vec<u8> {
    items.into_iter().map(write).collect::<Vec<_>>().concat()
}

pub(super) const CHUNK_HEADER: usize = 8;

/// Files spell tags backwards.
pub(super) fn chunk(tag: &[u8; 4], body: &[u8]) -> Vec<u8> {
    [&bytes![u32::from_be_bytes(*tag), body.len()], body].concat()
}

pub(super) fn version(number: u32) -> Vec<u8> {
    chunk(b"MVER", &bytes![number])
}

/// A colour from 0 to 1 as blue, green, red and `alpha`.
pub(super) fn bgra(colour: Vec3, alpha: u8) -> [u8; 4] {
    let [red, green, blue] = colour.to_array().map(|part| (part * 255.0 + 0.5) as u8);
    [blue, green, red, alpha]
}

/// Names that end in a zero, each stored once.
#[derive(Default)]
pub(super) struct Names {
    pub block: Vec<u8>,
    pub offsets: Vec<usize>,
    names: Vec<String>,
}

impl Names {
    pub fn index(&mut self, name: &str) -> usize {
        let known = self.names.iter().position(|known| known == name);
        known.unwrap_or_else(|| {
            self.offsets.push(self.block.len());
            self.block.extend(name.bytes().chain([0]));
            self.names.push(name.to_owned());
            self.names.len() - 1
        })
    }

    pub fn offset(&mut self, name: &str) -> usize {
        let index = self.index(name);
        self.offsets[index]
    }
}
