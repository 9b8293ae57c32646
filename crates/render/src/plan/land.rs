//! Tiles, their liquids and doodads, and the horizon behind them.

use glam::{Mat4, Vec3};
use phasescope_mesh::{Bounds, TILE_CHUNKS, TileId};
use rustc_hash::FxHashSet;

use super::batch::sphere;
use super::{Instance, Look, Plan};
use crate::space::join;
use crate::store::{Detail, Resident, Store, Terrain};

/// Ground has all its triangles while a yard of it fills this much of the picture's height.
const FINE_SCALE: f32 = 0.003;
/// A doodad's size is unknown until it is loaded, so each is asked for as if it were a tree.
const TREE_RADIUS: f32 = 20.0;
/// Not even a tree is drawn where a yard fills less of the picture's height than this.
const DOODAD_SCALE: f32 = 0.0004;
const TINT_STRENGTH: u8 = 120;

impl Plan {
    pub(super) fn add_land(&mut self, store: &mut Store) {
        let mut placed = FxHashSet::default();
        for terrain in self.surroundings.tiles.clone() {
            let scale = self
                .lens
                .scale_at(self.lens.distance_to_bounds(terrain.bounds));
            if self.lens.frustum.sees(terrain.bounds) {
                terrain.mark(store.gpu(), self.markings(&terrain));
                self.tiles.push((
                    terrain.clone(),
                    terrain.blocks.map(|block| self.detail(block)),
                ));
            }
            if let Some(pool) = terrain
                .pool
                .clone()
                .filter(|pool| self.lens.frustum.sees(pool.bounds))
            {
                self.pools
                    .push((pool, Instance::new(&self.lens, Mat4::IDENTITY)));
            }
            if self.view.layers.doodads && scale > DOODAD_SCALE {
                self.add_doodads(store, &terrain, &mut placed);
            }
        }
        self.add_horizon();
    }

    fn detail(&self, block: Bounds) -> Option<Detail> {
        let is_near = self.lens.scale_at(self.lens.distance_to_bounds(block)) > FINE_SCALE;
        (self.lens.frustum.sees(block)).then_some(if is_near {
            Detail::Fine
        } else {
            Detail::Coarse
        })
    }

    /// `placed` holds those that a neighbouring tile also listed.
    fn add_doodads(
        &mut self,
        store: &mut Store,
        terrain: &Terrain,
        placed: &mut FxHashSet<(u32, i32)>,
    ) {
        let lens = &self.lens;
        for scatter in &terrain.scatters {
            let Resident::Model(mesh) = store.peek(&scatter.model).clone() else {
                let places = scatter
                    .placements
                    .iter()
                    .map(|(_, at)| at.w_axis.truncate());
                let seen = places.filter(|&place| lens.shows(place, TREE_RADIUS));
                if let Some(nearest) = seen.map(|place| lens.distance_to(place)).reduce(f32::min) {
                    store.want(&scatter.model, nearest);
                }
                continue;
            };
            // Kept while its tile is, or one too small to draw would be dropped and fetched for ever.
            store.want(&scatter.model, 0.0);
            let shown = scatter.placements.iter().filter(|(id, world_from_model)| {
                let (centre, radius) = sphere(mesh.bounds, world_from_model);
                lens.shows(centre, radius) && placed.insert((*id, centre.x as i32))
            });
            let instances =
                shown.map(|(_, world_from_model)| Instance::new(lens, *world_from_model));
            self.batches.of(&mesh, Look::Solid, None).extend(instances);
        }
    }

    fn add_horizon(&mut self) {
        let Some(atlas) = &self.surroundings.atlas else {
            return;
        };
        let shown = atlas.skylines.iter().filter(|skyline| {
            let mut bounds = skyline.bounds;
            bounds.max = bounds.max.max(Vec3::MIN.with_z(0.0));
            self.lens.frustum.sees(bounds) && self.surroundings.tile(skyline.tile).is_none()
        });
        self.horizon = join(shown.map(|skyline| skyline.indices.clone()));
    }

    /// Each chunk's tint, and a bit for each of its west, north, east and south sides on a border.
    fn markings(&self, terrain: &Terrain) -> Vec<[u32; 2]> {
        const SIDES: [(i8, i8); 4] = [(0, -1), (-1, 0), (0, 1), (1, 0)];
        let neighbours = SIDES.map(|(down, across)| {
            self.surroundings.tile(TileId {
                row: terrain.id.row.wrapping_add_signed(down),
                column: terrain.id.column.wrapping_add_signed(across),
            })
        });
        let area_beyond = |chunk: usize, side: usize| {
            let (row, column) = (
                (chunk / 16) as i8 + SIDES[side].0,
                (chunk % 16) as i8 + SIDES[side].1,
            );
            let is_own = (0..16).contains(&row) && (0..16).contains(&column);
            let tile = if is_own { terrain } else { neighbours[side]? };
            Some(tile.chunks[(row & 15) as usize * 16 + (column & 15) as usize].area)
        };
        let marking = |chunk: usize| {
            let area = terrain.chunks[chunk].area;
            let tint = self.view.area_tints.get(&area);
            let tint = tint.map_or(0, |&[r, g, b]| u32::from_le_bytes([r, g, b, TINT_STRENGTH]));
            let is_border = |&side: &usize| {
                let differs = |other| other != area && other != 0 && area != 0;
                self.view.layers.area_borders && area_beyond(chunk, side).is_some_and(differs)
            };
            [tint, (0..4).filter(is_border).map(|side| 1 << side).sum()]
        };
        (0..TILE_CHUNKS).map(marking).collect()
    }
}
