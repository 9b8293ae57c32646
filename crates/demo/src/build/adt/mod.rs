//! ADT files. A tile's [`Terrain`], [`Paint`] and [`Objects`] make one [`monolithic`] file, as up
//! to 3.3.5a, or the [`root`], [`tex0`] and [`obj0`] files of 4.x.

mod objects;
mod paint;
mod terrain;

pub use objects::Objects;
pub use paint::{ChunkPaint, Layer, MASK_SIDE, Mask, Paint};
pub use terrain::{Chunk, Terrain, TerrainVertex, Water};

use glam::{Vec2, vec2};

use super::bytes::{CHUNK_HEADER, bytes, chunk, each, version};

/// In yards.
pub const TILE_SIZE: f32 = 1600.0 / 3.0;
pub const CHUNK_SIZE: f32 = TILE_SIZE / 16.0;
pub const TILE_CHUNKS: usize = 256;

/// A place in a map's grid. Rows run south and columns east.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct TileId {
    pub row: u8,
    pub column: u8,
}

impl TileId {
    /// The north-west corner.
    pub fn corner(self) -> Vec2 {
        (32.0 - vec2(self.row.into(), self.column.into())) * TILE_SIZE
    }

    /// The north-west corner of one of its chunks.
    pub fn chunk_corner(self, chunk: usize) -> Vec2 {
        self.corner() - vec2((chunk / 16) as f32, (chunk % 16) as f32) * CHUNK_SIZE
    }

    /// Its files' path, up to `.adt`, `_tex0.adt` or `_obj0.adt`.
    pub fn stem(self, map: &str) -> String {
        format!("World/Maps/{map}/{map}_{}_{}", self.column, self.row)
    }

    pub(super) fn index(self) -> usize {
        usize::from(self.row) * 64 + usize::from(self.column)
    }
}

/// Tagged bodies, in the order in which they are written.
#[derive(Default)]
struct Sections(Vec<(&'static [u8; 4], Vec<u8>)>);

impl Sections {
    fn add(&mut self, tag: &'static [u8; 4], body: Vec<u8>) {
        self.0.push((tag, body));
    }

    fn with(mut self, more: Self) -> Self {
        self.0.extend(more.0);
        self
    }

    /// Where a section is, if the first is at `start`. An absent one is at 0.
    fn offset(&self, tag: &[u8; 4], start: usize) -> usize {
        let place = self.0.iter().position(|(ours, _)| *ours == tag);
        let before = |place| self.0[..place].iter().map(|(_, body)| body.len());
        place.map_or(0, |place| {
            start + place * CHUNK_HEADER + before(place).sum::<usize>()
        })
    }

    fn size(&self, tag: &[u8; 4]) -> usize {
        let section = self.0.iter().find(|(ours, _)| *ours == tag);
        section.map_or(0, |(_, body)| body.len())
    }

    fn to_bytes(&self) -> Vec<u8> {
        each(&self.0, |(tag, body)| chunk(tag, body))
    }
}

/// MVER and MHDR, whose offsets count from its own body, then `sections`.
fn with_header(sections: &Sections) -> Vec<u8> {
    let tags = [
        b"MCIN", b"MTEX", b"MMDX", b"MMID", b"MWMO", b"MWID", b"MDDF", b"MODF", b"MFBO", b"MH2O",
    ];
    let header = bytes![0, tags.map(|tag| sections.offset(tag, 64)), [0; 5]];
    [version(18), chunk(b"MHDR", &header), sections.to_bytes()].concat()
}

/// The one file of a tile up to 3.3.5a.
pub fn monolithic(terrain: &Terrain, paint: &Paint, objects: &Objects) -> Vec<u8> {
    let references = objects.references(terrain.tile);
    let map_chunk = |(index, [models, buildings]): (usize, &[Vec<usize>; 2])| {
        let mut parts = paint.chunks[index].sections();
        parts.0.insert(1, (b"MCRF", bytes![models, buildings]));
        terrain.map_chunk(index, parts, [models.len(), buildings.len()])
    };
    let chunks: Vec<Vec<u8>> = references.iter().enumerate().map(map_chunk).collect();
    let index = Sections(vec![(b"MCIN", vec![0; 16 * TILE_CHUNKS])]);
    let mut sections = index
        .with(paint.sections())
        .with(objects.sections())
        .with(terrain.sections());
    let mut next = with_header(&sections).len();
    sections.0[0].1 = each(&chunks, |chunk| {
        next += chunk.len();
        bytes![next - chunk.len(), chunk.len(), 0, 0]
    });
    [with_header(&sections), chunks.concat()].concat()
}

/// The `.adt` file of a split tile.
pub fn root(terrain: &Terrain) -> Vec<u8> {
    let map_chunk = |index| terrain.map_chunk(index, Sections::default(), [0, 0]);
    let chunks = each(0..TILE_CHUNKS, map_chunk);
    [with_header(&terrain.sections()), chunks].concat()
}

/// The `_tex0.adt` file of a split tile.
pub fn tex0(paint: &Paint) -> Vec<u8> {
    let map_chunk = |paint: &ChunkPaint| chunk(b"MCNK", &paint.sections().to_bytes());
    let (unscaled, names) = (chunk(b"MAMP", &[0; 4]), paint.sections().to_bytes());
    [version(18), unscaled, names, each(&paint.chunks, map_chunk)].concat()
}

/// The `_obj0.adt` file of a split tile.
pub fn obj0(tile: TileId, objects: &Objects) -> Vec<u8> {
    let chunks = each(objects.references(tile), |references| {
        let lists = [b"MCRD", b"MCRW"].into_iter().zip(references);
        let used = lists.filter(|(_, list)| !list.is_empty());
        chunk(
            b"MCNK",
            &each(used, |(tag, list)| chunk(tag, &bytes![list])),
        )
    });
    [version(18), objects.sections().to_bytes(), chunks].concat()
}
