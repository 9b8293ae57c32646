//! What stands on a tile.

use super::{CHUNK_SIZE, Sections, TILE_CHUNKS, TILE_SIZE, TileId};
use crate::build::Placement;
use crate::build::bytes::{Names, bytes, each};

/// Placements count from the map's north-west corner.
const ORIGIN: f32 = 32.0 * TILE_SIZE;

#[derive(Default)]
pub struct Objects {
    pub models: Vec<Placement>,
    pub buildings: Vec<Placement>,
}

impl Objects {
    pub(super) fn sections(&self) -> Sections {
        let (mut models, mut buildings) = (Names::default(), Names::default());
        let placed_models = each(&self.models, |model| {
            model.as_model(models.index(&model.path), ORIGIN)
        });
        let placed_buildings = each(&self.buildings, |building| {
            building.as_building(buildings.index(&building.path), ORIGIN)
        });
        Sections(vec![
            (b"MMDX", models.block),
            (b"MMID", bytes![models.offsets]),
            (b"MWMO", buildings.block),
            (b"MWID", bytes![buildings.offsets]),
            (b"MDDF", placed_models),
            (b"MODF", placed_buildings),
        ])
    }

    /// For each chunk, the models and the buildings that reach over it.
    pub(super) fn references(&self, tile: TileId) -> Vec<[Vec<usize>; 2]> {
        let mut references = vec![[Vec::new(), Vec::new()]; TILE_CHUNKS];
        for (kind, placements) in [&self.models, &self.buildings].into_iter().enumerate() {
            for (index, bounds) in placements.iter().map(Placement::world_bounds).enumerate() {
                let [first, last] = [bounds.max, bounds.min].map(|point| {
                    let steps = (tile.corner() - point.truncate()) / CHUNK_SIZE;
                    steps.to_array().map(|step| (step as usize).min(15))
                });
                for row in first[0]..=last[0] {
                    for column in first[1]..=last[1] {
                        references[row * 16 + column][kind].push(index);
                    }
                }
            }
        }
        references
    }
}
