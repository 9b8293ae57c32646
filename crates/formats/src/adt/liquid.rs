//! Liquid on a tile, in its newer form (MH2O) and its older one (MCLQ).

use alloc::format;
use alloc::vec::Vec;

use super::map_chunk::MapChunk;
use crate::chunk::CHUNK_HEADER;
use crate::decode::record;
use crate::region::Region;
use crate::{Array, Decode, Liquid, Result};

/// Real chunks have up to three.
const MAX_LAYERS: u32 = 16;

/// A rectangle of liquid within one chunk's 8 by 8 cells.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub struct LiquidPatch<'a> {
    /// The chunk, as `row * 16 + column`.
    pub chunk: usize,
    /// What it is made of.
    pub liquid: Liquid,
    /// The row and column of its first cell.
    pub first: [u8; 2],
    /// Its rows and columns of cells.
    pub size: [u8; 2],
    wet: u64,
    level: f32,
    heights: Array<'a, f32>,
}

impl LiquidPatch<'_> {
    /// Whether a cell, counted from [`first`](Self::first), holds liquid.
    pub fn is_wet(&self, row: u8, column: u8) -> bool {
        let [rows, columns] = self.size;
        row < rows && column < columns && self.wet >> (row * columns + column) & 1 != 0
    }

    /// The height at a cell corner, counted from [`first`](Self::first).
    pub fn height(&self, row: u8, column: u8) -> f32 {
        let index = usize::from(row) * (usize::from(self.size[1]) + 1) + usize::from(column);
        self.heights.get(index).unwrap_or(self.level)
    }
}

record! {
    struct Instance: 24 {
        liquid_type: u16 = 0,
        format: u16 = 2,
        level: f32 = 4,
        column: u8 = 12,
        row: u8 = 13,
        columns: u8 = 14,
        rows: u8 = 15,
        wet_at: u32 = 16,
        vertices_at: u32 = 20,
    }
}

impl Instance {
    /// From 4.0, a format this high is a LiquidObject id.
    const FIRST_OBJECT: u16 = 42;

    /// The first cell and the size. For a LiquidObject, TrinityCore ignores what is stored and
    /// takes the whole chunk, while noclip and wow.export do not. So it counts if it makes sense.
    fn rectangle(&self) -> Option<([u8; 2], [u8; 2])> {
        let (first, size) = ([self.row, self.column], [self.rows, self.columns]);
        let fits = (0..2).all(|axis| first[axis].saturating_add(size[axis]) <= 8);
        if self.format >= Self::FIRST_OBJECT && (!fits || size.contains(&0)) {
            return Some(([0, 0], [8, 8]));
        }
        fits.then_some((first, size))
    }

    /// Every vertex format starts with the heights, but for the flat sea's, which has none.
    fn has_heights(&self) -> bool {
        const DEPTH_ONLY: u16 = 2;
        const OCEAN: u16 = 2;
        let flat = match self.format {
            ..Self::FIRST_OBJECT => self.format == DEPTH_ONLY,
            _ => self.liquid_type == OCEAN,
        };
        self.vertices_at != 0 && !flat
    }

    fn patch<'a>(&self, body: Region<'a>, chunk: usize) -> Result<LiquidPatch<'a>> {
        let outside = || body.invalid(format!("the liquid of chunk {chunk} reaches outside it"));
        let (first, size) = self.rectangle().ok_or_else(outside)?;
        let [rows, columns] = size.map(u64::from);
        let wet = match self.wet_at {
            0 => u64::MAX,
            at => {
                let bytes = body.part(at.into(), (rows * columns).div_ceil(8))?.bytes;
                bytes
                    .iter()
                    .rfold(0, |bits, &byte| bits << 8 | u64::from(byte))
            }
        };
        let heights = if self.has_heights() {
            body.array(self.vertices_at.into(), (rows + 1) * (columns + 1))?
        } else {
            Array::default()
        };
        Ok(LiquidPatch {
            chunk,
            liquid: Liquid::Type(self.liquid_type.into()),
            first,
            size,
            wet,
            level: self.level,
            heights,
        })
    }
}

pub(super) fn read_mh2o<'a>(
    body: Region<'a>,
    chunk: usize,
    patches: &mut Vec<LiquidPatch<'a>>,
) -> Result<()> {
    let [at, count, _attributes] = body.read::<[u32; 3]>(chunk as u64 * 12)?;
    if count > MAX_LAYERS {
        let what = format!("{count} liquid layers in chunk {chunk}; the limit is {MAX_LAYERS}");
        return Err(body.invalid(what));
    }
    if count > 0 {
        for instance in body.array::<Instance>(at.into(), count.into())?.iter() {
            patches.push(instance.patch(body, chunk)?);
        }
    }
    Ok(())
}

record! {
    struct OldLayer: 804 {
        level: f32 = 0,
        cells: [u8; 64] = 656,
    }
}

/// There is one layer for each kind that the chunk's flags name. MCLQ's own size field is 0.
pub(super) fn read_mclq<'a>(
    chunk: &MapChunk<'a>,
    index: usize,
    patches: &mut Vec<LiquidPatch<'a>>,
) -> Result<()> {
    const DRY: u8 = 0x08;
    const FIRST_HEIGHT: u64 = 12;
    const VERTEX_SIZE: usize = 8;
    let size = u64::from(chunk.header.liquid_size).saturating_sub(CHUNK_HEADER);
    let Some(part) = chunk.find(b"MCLQ", chunk.header.liquid_at) else {
        return Ok(());
    };
    let body = part.onward.part(0, size.max(part.body()?.len()))?;
    let layers = body.values::<OldLayer>().iter().enumerate();
    for ((place, layer), liquid) in layers.zip(Liquid::flagged(chunk.header.flags >> 2)) {
        let start = (place * OldLayer::SIZE) as u64 + FIRST_HEIGHT;
        let heights = body.part(start, 81 * VERTEX_SIZE as u64)?;
        let cells = layer.cells.iter();
        patches.push(LiquidPatch {
            chunk: index,
            liquid,
            first: [0, 0],
            size: [8, 8],
            wet: cells.rfold(0, |bits, cell| bits << 1 | u64::from(cell & DRY == 0)),
            level: layer.level,
            heights: Array::with_stride(heights.bytes, VERTEX_SIZE),
        });
    }
    Ok(())
}
