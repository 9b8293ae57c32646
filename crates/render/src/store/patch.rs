//! Orders a tile's triangles so that few calls draw just the blocks in view, each at its detail.

use std::collections::BTreeMap;
use std::ops::Range;

use phasescope_mesh::{Bounds, CHUNK_VERTICES, TILE_CHUNKS};

use super::textures::Layer;
use super::{ChunkInfo, Uploader, cells};
use crate::space::join;

/// A block is four chunks by four.
pub const BLOCKS: usize = 16;

#[derive(Clone, Copy, PartialEq)]
pub enum Detail {
    Fine,
    Coarse,
}

/// Chunks whose layers lie on the same pages.
pub struct Patch {
    pub textures: wgpu::BindGroup,
    /// The indices of each chunk with its block, lying end to end.
    runs: Vec<(usize, Detail, Range<u32>)>,
}

impl Patch {
    /// `details` is `None` for each block that is not drawn.
    pub fn ranges(&self, details: &[Option<Detail>; BLOCKS]) -> Vec<Range<u32>> {
        let runs = self
            .runs
            .iter()
            .filter(|(block, detail, _)| details[*block] == Some(*detail));
        join(runs.map(|(.., run)| run.clone()))
    }
}

fn block_of(chunk: usize) -> usize {
    chunk / 64 * 4 + chunk % 16 / 4
}

pub fn block_bounds(chunks: &[ChunkInfo]) -> [Bounds; BLOCKS] {
    let mut blocks = [Bounds::default(); BLOCKS];
    for (number, chunk) in chunks.iter().enumerate() {
        blocks[block_of(number)] = blocks[block_of(number)].union(chunk.bounds);
    }
    blocks
}

/// Also returns the indices that the patches point into.
pub fn patches(uploader: &Uploader<'_>, chunks: &[ChunkInfo]) -> (Vec<Patch>, Vec<u32>) {
    let mut in_block_order: Vec<_> = (0..TILE_CHUNKS).collect();
    in_block_order.sort_by_key(|&chunk| block_of(chunk));
    let mut by_pages = BTreeMap::<_, Vec<_>>::new();
    for chunk in in_block_order {
        let layers = chunks[chunk].layers.unwrap_or([Layer::NEUTRAL; 4]);
        by_pages
            .entry(layers.map(|layer| layer.page))
            .or_default()
            .push(chunk);
    }

    let unbroken = [
        (Detail::Fine, cells::fine(0).collect()),
        (Detail::Coarse, cells::coarse()),
    ];
    let (mut patches, mut indices) = (Vec::new(), Vec::new());
    for (pages, members) in by_pages {
        let mut runs = Vec::new();
        for (detail, triangles) in &unbroken {
            for &chunk in &members {
                let (start, first) = (indices.len() as u32, (chunk * CHUNK_VERTICES) as u32);
                match chunks[chunk].holes {
                    0 => indices.extend(triangles.as_flattened().iter().map(|index| first + index)),
                    holes => {
                        indices.extend(cells::fine(holes).flatten().map(|index| first + index))
                    }
                }
                runs.push((block_of(chunk), *detail, start..indices.len() as u32));
            }
        }
        let textures = uploader
            .textures
            .bind(&uploader.layouts.terrain_pages, &pages);
        patches.push(Patch { textures, runs });
    }
    (patches, indices)
}
