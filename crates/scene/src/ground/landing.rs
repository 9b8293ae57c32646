//! A place to put a player on a map that no table leads to.

use glam::{Vec2, Vec3};
use phasescope_mesh::{TILE_CHUNKS, TILE_SIZE, TileId};

use super::Terrain;
use crate::map_files::{Layout, MapFiles};
use crate::reader::Reader;
use crate::relief::{CELL_SIZE, Node, Relief, first_cell};

/// A map that is all sea floor is not read to its end.
const TILES_TRIED: usize = 16;

impl Terrain {
    /// The level ground above the sea that is nearest to the middle of the tiles, else the middle.
    pub(super) fn find_landing(&self, reader: &Reader, map: u32) -> Option<Vec3> {
        let mut tiles = match MapFiles::new(reader, map).layout() {
            Layout::Tiles(tiles) => Vec::from_iter(tiles),
            Layout::Building(site) => return self.buildings.landing(reader, &site),
            Layout::CollisionMesh(fixture) => {
                let floor = self
                    .vmaps
                    .collider(reader, &fixture)
                    .as_ref()
                    .as_ref()?
                    .landing()?;
                return Some(fixture.world_from_model().transform_point3(floor));
            }
            Layout::MissingBuilding(_) | Layout::Nothing => return None,
        };
        let centre = |tile: &TileId| tile.corner() - TILE_SIZE / 2.0;
        let middle = tiles.iter().map(centre).sum::<Vec2>() / tiles.len() as f32;
        let remoteness = |point: Vec2| point.distance(middle) as u32;
        tiles.sort_by_key(|tile| remoteness(centre(tile)));

        let mut spots = Vec::new();
        for &tile in tiles.iter().take(TILES_TRIED) {
            if let Some(plot) = &*self.plot(reader, map, tile) {
                spots.extend(chunk_centres(tile, &plot.relief));
            }
            if spots.iter().any(|spot| spot.is_pleasant) {
                break;
            }
        }
        let rank = |spot: &&Spot| (!spot.is_pleasant, remoteness(spot.point.truncate()));
        Some(spots.iter().min_by_key(rank)?.point)
    }
}

/// The middle of the triangle that offers the most room to stand on.
pub(super) fn widest_floor(triangles: impl Iterator<Item = [Vec3; 3]>) -> Option<Vec3> {
    let floors = triangles.filter_map(|[first, second, third]| {
        let area = (second - first).cross(third - first).z;
        (area > 0.0 && area.is_finite()).then_some((area, (first + second + third) / 3.0))
    });
    Some(floors.max_by(|a, b| a.0.total_cmp(&b.0))?.1)
}

struct Spot {
    point: Vec3,
    is_pleasant: bool,
}

fn chunk_centres(tile: TileId, relief: &Relief) -> impl Iterator<Item = Spot> {
    const LEVEL: f32 = 0.95;
    const ABOVE_THE_SURF: f32 = 1.0;
    let whole = (0..TILE_CHUNKS).filter(|&chunk| relief.holes[chunk] == 0);
    whole.map(move |chunk| {
        let [row, column] = first_cell(chunk).map(|first| first + 4);
        let node = Node::Corner(row, column);
        let place = tile.corner() - Vec2::new(row as f32, column as f32) * CELL_SIZE;
        let point = place.extend(relief.height(node));
        Spot {
            point,
            is_pleasant: point.z > ABOVE_THE_SURF && relief.normal(node).z > LEVEL,
        }
    })
}
