//! The MCNK chunk: its header, and the way to its parts.

use alloc::format;
use alloc::vec::Vec;

use crate::Result;
use crate::chunk::{self, CHUNK_HEADER, Chunk};
use crate::decode::record;
use crate::region::Region;

pub(super) const CHUNK_COUNT: usize = 256;
const HEADER_SIZE: u64 = 128;

record! {
    /// Offsets count from the MCNK's own tag, and sizes include the tag of the part.
    pub(super) struct Header: 128 {
        pub flags: u32 = 0,
        pub layer_count: u32 = 12,
        pub heights_at: u32 = 20,
        pub normals_at: u32 = 24,
        /// Takes the place of the two offsets above, if a flag says so.
        pub fine_holes: u64 = 20,
        pub layers_at: u32 = 28,
        pub alpha_at: u32 = 36,
        pub alpha_size: u32 = 40,
        pub shadow_at: u32 = 44,
        pub area: u32 = 52,
        pub holes: u16 = 60,
        pub liquid_at: u32 = 96,
        pub liquid_size: u32 = 100,
        pub base_height: f32 = 112,
        pub colours_at: u32 = 116,
    }
}

/// An MCNK of a monolithic or root file. Those of the other split files have no header.
pub(super) struct MapChunk<'a> {
    pub header: Header,
    pub parts: Region<'a>,
}

impl<'a> MapChunk<'a> {
    pub fn parse(body: Region<'a>) -> Result<Self> {
        Ok(Self {
            header: body.read(0)?,
            parts: body.rest(HEADER_SIZE)?,
        })
    }

    /// A part by its offset in the header, which is safer than the sizes of the parts before it.
    pub fn at(&self, tag: &[u8; 4], offset: u32) -> Option<Chunk<'a>> {
        let offset = u64::from(offset).checked_sub(CHUNK_HEADER + HEADER_SIZE)?;
        Chunk::at(self.parts, offset).filter(|part| part.tag == *tag)
    }

    /// The same, for parts whose offsets split files need not fill in.
    pub fn find(&self, tag: &[u8; 4], offset: u32) -> Option<Chunk<'a>> {
        self.at(tag, offset)
            .or_else(|| chunk::walk(self.parts).find(|part| part.tag == *tag))
    }
}

/// Reads each of the file's 256 MCNK bodies.
pub(super) fn read_all<'a, T>(
    file: Region<'a>,
    read: impl Fn(Region<'a>) -> Result<T>,
) -> Result<Vec<T>> {
    let mut chunks = Vec::with_capacity(CHUNK_COUNT);
    let found = chunk::walk(file).filter(|chunk| &chunk.tag == b"MCNK");
    for chunk in found.take(CHUNK_COUNT) {
        chunks.push(read(chunk.body()?)?);
    }
    if chunks.len() < CHUNK_COUNT {
        let what = format!("{} MCNK chunks instead of {CHUNK_COUNT}", chunks.len());
        return Err(file.invalid(what));
    }
    Ok(chunks)
}
