//! A tile's texture layers and baked shadows, as one blend map.

use phasescope_formats::Result;
use phasescope_formats::adt::{self, MaskMeaning};
use phasescope_mesh::{BLEND_MAP_SIDE, Tile};

use super::PathList;
use crate::reader::{File, Reader, canonical};

/// Pixels along one side of a chunk.
const SIDE: usize = BLEND_MAP_SIDE / 16;

type Plane = [u8; SIDE * SIDE];

pub(super) fn apply(reader: &Reader, tile: &mut Tile, terrain: &adt::Terrain, file: &File) {
    let Some(textures) = reader.parse(file, adt::Textures::parse) else {
        return;
    };
    let mut used = PathList::default();
    let mut fault = Ok(());
    for (index, chunk) in textures.chunks().iter().enumerate() {
        let paths = chunk.layers().map(|layer| &textures.paths()[layer.texture]);
        let numbers = paths.map(|path| used.number(canonical(path)) as u16);
        tile.chunks[index].layers = numbers.collect();
        if chunk.layers().len() > 1 || chunk.shadow().is_some() {
            match planes(chunk, terrain.chunks()[index].has_full_masks) {
                Ok(planes) => write(&mut tile.blend_map, index, &planes),
                Err(error) => fault = fault.and(Err(error)),
            }
        }
    }
    reader.checked(file, fault);
    tile.textures = used.paths;
}

/// The shares of layers 1, 2 and 3, and the shadow.
fn planes(chunk: &adt::TextureChunk, is_full: bool) -> Result<[Plane; 4]> {
    let mut planes = [[0; SIDE * SIDE]; 4];
    for (place, layer) in chunk.layers().skip(1).enumerate() {
        let values = layer
            .mask
            .map_or(Ok([255; SIDE * SIDE]), |mask| mask.decode(is_full))?;
        if layer
            .mask
            .is_none_or(|mask| mask.meaning() == MaskMeaning::Opacity)
        {
            planes[..place]
                .iter_mut()
                .for_each(|below| cover(below, &values));
        }
        planes[place] = values;
    }
    if let Some(shadow) = chunk.shadow() {
        planes[3] = shadow.decode(is_full)?;
    }
    Ok(planes)
}

fn cover(shares: &mut Plane, opacities: &Plane) {
    for (share, &opacity) in shares.iter_mut().zip(opacities) {
        *share = (u16::from(*share) * u16::from(255 - opacity) / 255) as u8;
    }
}

fn write(blend_map: &mut Vec<[u8; 4]>, chunk: usize, [first, second, third, shadow]: &[Plane; 4]) {
    if blend_map.is_empty() {
        *blend_map = vec![[0; 4]; BLEND_MAP_SIDE * BLEND_MAP_SIDE];
    }
    let rows = blend_map.chunks_mut(BLEND_MAP_SIDE).skip(chunk / 16 * SIDE);
    for (row, pixels) in rows.take(SIDE).enumerate() {
        let pixels = &mut pixels[chunk % 16 * SIDE..][..SIDE];
        for (pixel, at) in pixels.iter_mut().zip(row * SIDE..) {
            // Editors round each share on its own, so they can add up to a little too much.
            let (red, left) = (first[at], 255 - first[at]);
            let green = second[at].min(left);
            *pixel = [red, green, third[at].min(left - green), shadow[at]];
        }
    }
}
