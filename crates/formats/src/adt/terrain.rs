//! The shape of a tile: heights, holes, areas, normals and vertex colours.

use alloc::vec::Vec;

use super::liquid::{self, LiquidPatch};
use super::map_chunk::{self, MapChunk};
use crate::chunk::{self, Chunk};
use crate::grid::widen_holes;
use crate::region::Region;
use crate::{Array, Decode, Result};

const VERTICES: u64 = 9 * 9 + 8 * 8;
const FULL_MASKS: u32 = 0x8000;
const FINE_HOLES: u32 = 0x1_0000;

/// The terrain of a monolithic or root ADT.
#[derive(Debug, Clone)]
pub struct Terrain<'a> {
    file: Region<'a>,
    chunks: Vec<TerrainChunk<'a>>,
    liquids: Option<Region<'a>>,
    is_split: bool,
}

/// One chunk of [`Terrain`]. Its 145 vertices are 9 rows of 9 cell corners, with a row of 8 cell
/// centres between each two.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub struct TerrainChunk<'a> {
    /// An AreaTable id, or 0.
    pub area: u32,
    /// Bit `row * 8 + column` is set for each cell that is a hole.
    pub holes: u64,
    /// North, west and up, where 127 is 1. Empty if the file has none.
    pub normals: Array<'a, [i8; 3]>,
    /// Blue, green, red and alpha, where 127 changes nothing. Empty if the file has none.
    pub colours: Array<'a, [u8; 4]>,
    /// Whether the last row and column of its [masks](super::Mask) hold data.
    pub has_full_masks: bool,
    base_height: f32,
    heights: Array<'a, f32>,
}

impl<'a> Terrain<'a> {
    /// Reads and checks every chunk. Liquids are checked when they are asked for.
    pub fn parse(bytes: &'a [u8]) -> Result<Self> {
        let file = super::open(bytes)?;
        let [header, liquids, textures] = chunk::bodies(file, [b"MHDR", b"MH2O", b"MTEX"])?;
        chunk::required(file, header, "MHDR")?;
        Ok(Self {
            file,
            chunks: map_chunk::read_all(file, TerrainChunk::parse)?,
            liquids: liquids.filter(|body| !body.is_empty()),
            is_split: textures.is_none(),
        })
    }

    /// Whether its textures and objects are in files of their own.
    pub fn is_split(&self) -> bool {
        self.is_split
    }

    /// All 256 chunks, row by row.
    pub fn chunks(&self) -> &[TerrainChunk<'a>] {
        &self.chunks
    }

    /// Every liquid surface, whether stored for the tile (MH2O) or in its chunks (MCLQ).
    pub fn liquids(&self) -> Result<Vec<LiquidPatch<'a>>> {
        let mut patches = Vec::new();
        let chunks = map_chunk::read_all(self.file, MapChunk::parse)?;
        for (index, chunk) in chunks.iter().enumerate() {
            let before = patches.len();
            if let Some(body) = self.liquids {
                liquid::read_mh2o(body, index, &mut patches)?;
            }
            // Converted tiles can hold the same water in both forms.
            if patches.len() == before {
                liquid::read_mclq(chunk, index, &mut patches)?;
            }
        }
        Ok(patches)
    }
}

impl<'a> TerrainChunk<'a> {
    fn parse(body: Region<'a>) -> Result<Self> {
        let chunk = MapChunk::parse(body)?;
        let header = chunk.header;
        let heights = chunk.find(b"MCVT", header.heights_at);
        let heights = chunk::required(body, heights.map(|part| part.onward), "MCVT")?;
        Ok(Self {
            area: header.area,
            holes: match header.flags & FINE_HOLES {
                0 => widen_holes(header.holes),
                _ => header.fine_holes,
            },
            normals: per_vertex(chunk.find(b"MCNR", header.normals_at))?,
            colours: per_vertex(chunk.find(b"MCCV", header.colours_at))?,
            has_full_masks: header.flags & FULL_MASKS != 0,
            base_height: header.base_height,
            heights: heights.array(0, VERTICES)?,
        })
    }

    /// The height of each vertex in the world.
    #[inline]
    pub fn heights(&self) -> impl ExactSizeIterator<Item = f32> + use<'a> {
        let base = self.base_height;
        self.heights.iter().map(move |height| base + height)
    }
}

fn per_vertex<T: Decode>(part: Option<Chunk<'_>>) -> Result<Array<'_, T>> {
    part.map_or(Ok(Array::default()), |part| part.onward.array(0, VERTICES))
}
