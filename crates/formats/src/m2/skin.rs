//! Skins: the triangles of one level of detail, and how they are drawn.

use core::ops::Range;

use super::{BURNING_CRUSADE, List};
use crate::decode::record;
use crate::region::Region;
use crate::{Array, Decode, ErrorKind, Result};

record! {
    struct Header: 44 {
        vertices: List = 0,
        indices: List = 8,
        submeshes: List = 24,
        batches: List = 32,
    }
}

record! {
    /// A part of a model that can be shown or hidden.
    pub struct Submesh: 32 {
        /// 0 is always shown. In player models, the hundreds are a group, such as 4 for gloves,
        /// and the rest is a choice within it.
        pub geoset: u16 = 0,
        first_index_high: u16 = 2,
        first_index: u16 = 8,
        index_count: u16 = 10,
    }
}

impl Submesh {
    /// Its run of [`Skin::indices`].
    pub fn indices(&self) -> Range<u32> {
        let first = u32::from(self.first_index_high) << 16 | u32::from(self.first_index);
        first..first.saturating_add(self.index_count.into())
    }
}

record! {
    /// One pass over one submesh.
    pub struct Batch: 24 {
        /// Lower ones are drawn first.
        pub priority: i8 = 1,
        /// Into [`Skin::submeshes`].
        pub submesh: u16 = 4,
        pub(super) colour: u16 = 8,
        /// Into [`Model::materials`](super::Model::materials).
        pub material: u16 = 10,
        /// Passes over one submesh are drawn in this order.
        pub layer: u16 = 12,
        pub(super) texture: u16 = 16,
        pub(super) coordinates: u16 = 18,
        pub(super) opacity: u16 = 20,
    }
}

/// A `.skin` file, or the same thing inside an older model. Its lists agree with each other.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub struct Skin<'a> {
    /// Into [`Model::vertices`](super::Model::vertices).
    pub vertices: Array<'a, u16>,
    /// Into [`vertices`](Self::vertices), three for each triangle.
    pub indices: Array<'a, u16>,
    /// Its parts.
    pub submeshes: Array<'a, Submesh>,
    /// What is drawn.
    pub batches: Array<'a, Batch>,
}

impl<'a> Skin<'a> {
    /// Reads and checks a `.skin` file.
    pub fn parse(bytes: &'a [u8]) -> Result<Self> {
        let file = Region::file(bytes);
        if !bytes.starts_with(b"SKIN") {
            return Err(file.error(ErrorKind::WrongFormat("a model's skin")));
        }
        Self::read(file, file.read(4)?, BURNING_CRUSADE)
    }

    pub(super) fn embedded(file: Region<'a>, version: u32, skins: List) -> Result<Option<Self>> {
        let first = skins.array(file, "skins")?.get(0);
        first
            .map(|header| Self::read(file, header, version))
            .transpose()
    }

    fn read(file: Region<'a>, header: Header, version: u32) -> Result<Self> {
        let submesh_size = if version < BURNING_CRUSADE { 32 } else { 48 };
        let indices = header.indices.region(file, "indices", u16::SIZE)?;
        let submeshes = header.submeshes.region(file, "submeshes", submesh_size)?;
        let batches = header.batches.limited(file, "batches")?;
        let batches = batches.region(file, "batches", Batch::SIZE)?;
        let skin = Self {
            vertices: header.vertices.array(file, "skin vertices")?,
            indices: indices.values(),
            submeshes: Array::with_stride(submeshes.bytes, submesh_size),
            batches: batches.values(),
        };
        if let Some(highest) = skin.indices.iter().max() {
            indices.check_index("vertex", highest, skin.vertices.len())?;
        }
        let runs = skin.submeshes.iter().map(|submesh| submesh.indices());
        if let Some(last) = runs.filter_map(Iterator::last).max() {
            submeshes.check_index("index", last, skin.indices.len())?;
        }
        for batch in skin.batches.iter() {
            batches.check_index("submesh", batch.submesh, skin.submeshes.len())?;
        }
        let drawn = skin
            .batches
            .iter()
            .filter_map(|batch| skin.submeshes.get(batch.submesh.into()));
        batches.check_overdraw(
            drawn.map(|part| part.index_count.into()),
            skin.indices.len(),
        )?;
        Ok(skin)
    }
}
