//! Colours for ground that has no textures, and small pictures of tiles for the minimap.

use glam::Vec3;
use phasescope_mesh::{BLEND_MAP_SIDE, Bounds, CHUNK_VERTICES, Liquid, LiquidKind, Tile, TileId};

use crate::daylight::TOWARDS_SUN;
use crate::space::triangles;
use crate::store::{ChunkInfo, cells};

/// One pixel to a cell.
pub const THUMBNAIL_SIDE: usize = 128;

const SAND: Vec3 = Vec3::new(0.66, 0.61, 0.47);
const GRASS: Vec3 = Vec3::new(0.37, 0.47, 0.3);
const UPLAND: Vec3 = Vec3::new(0.52, 0.52, 0.39);
const ROCK: Vec3 = Vec3::new(0.47, 0.44, 0.41);
const SEA: Vec3 = Vec3::new(0.12, 0.3, 0.45);

fn ramp(from: f32, to: f32, value: f32) -> f32 {
    ((value - from) / (to - from)).clamp(0.0, 1.0)
}

/// Sand at sea level, then grass, then upland; rock where it is steep.
pub fn ground_colour(height: f32, normal: Vec3) -> Vec3 {
    SAND.lerp(GRASS, ramp(0.5, 5.0, height))
        .lerp(UPLAND, ramp(40.0, 320.0, height))
        .lerp(ROCK, ramp(0.86, 0.66, normal.z))
}

/// The ground's colour in sunlight, taking all that lies at or below sea level for sea.
pub fn overview_colour(height: f32, normal: Vec3) -> [u8; 3] {
    let land = shaded(ground_colour(height, normal), normal);
    to_bytes(land.lerp(SEA, ramp(1.0, 0.0, height)))
}

fn shaded(colour: Vec3, normal: Vec3) -> Vec3 {
    colour * (0.55 + 0.65 * normal.dot(TOWARDS_SUN).max(0.0))
}

fn to_bytes(colour: Vec3) -> [u8; 3] {
    (colour * 255.0).as_u8vec3().to_array()
}

/// The tile from above, row by row.
pub fn thumbnail(id: TileId, tile: &Tile, chunks: &[ChunkInfo]) -> Vec<[u8; 3]> {
    let ground = |pixel: usize| {
        let (row, column) = (pixel / THUMBNAIL_SIDE, pixel % THUMBNAIL_SIDE);
        let chunk = row / 8 * 16 + column / 8;
        let centre = cells::centre(row as u32 % 8, column as u32 % 8) as usize;
        let vertex = &tile.vertices[chunk * CHUNK_VERTICES + centre];
        let normal = cells::normal(vertex);
        let Some([base, upper @ ..]) = chunks[chunk].layers else {
            return shaded(ground_colour(vertex.height, normal), normal);
        };
        let shares = tile
            .blend_map
            .get((row * 8 + 4) * BLEND_MAP_SIDE + column * 8 + 4);
        let changes = (upper.iter().zip(shares.into_iter().flatten()))
            .map(|(layer, &share)| (layer.mean_colour - base.mean_colour) * f32::from(share));
        // Ground textures are dark, and a map this small needs the contrast.
        shaded(base.mean_colour + changes.sum::<Vec3>() / 255.0, normal) * 1.25
    };
    let mut pixels: Vec<_> = (0..THUMBNAIL_SIDE.pow(2))
        .map(ground)
        .map(to_bytes)
        .collect();
    for liquid in &tile.liquids {
        flood(&mut pixels, id, liquid);
    }
    pixels
}

fn flood(pixels: &mut [[u8; 3]], id: TileId, liquid: &Liquid) {
    let colour = match liquid.kind {
        LiquidKind::Water | LiquidKind::Ocean => SEA,
        LiquidKind::Magma => Vec3::new(0.8, 0.3, 0.05),
        LiquidKind::Slime => Vec3::new(0.25, 0.5, 0.1),
    };
    let cell = |point: Vec3| {
        let cell = ((id.corner() - point.truncate()) / cells::CELL_SIZE).round();
        cell.to_array()
            .map(|along| (along as usize).min(THUMBNAIL_SIDE))
    };
    for corners in triangles(&liquid.indices, liquid.vertices.len()) {
        let corners = corners.map(|index| liquid.vertices[index as usize]);
        let depth = corners.iter().map(|corner| corner.depth).sum::<f32>() / 3.0;
        if depth <= 0.2 {
            continue;
        }
        let colour = to_bytes(colour * (1.0 + 0.4 * ramp(12.0, 0.0, depth)));
        let bounds = Bounds::around(corners.map(|corner| corner.position.into()));
        let ([top, left], [bottom, right]) = (cell(bounds.max), cell(bounds.min));
        for row in top..bottom {
            pixels[row * THUMBNAIL_SIDE..][left..right.max(left)].fill(colour);
        }
    }
}
