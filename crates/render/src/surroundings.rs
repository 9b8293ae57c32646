//! The ground and buildings around the camera, whichever way it looks, and rays cast at them.

use std::rc::Rc;

use glam::{Mat4, Vec2, Vec3};
use phasescope_mesh::{AssetKey, Bounds, BuildingPlacement, Room, TILE_SIZE, TileId};
use rustc_hash::FxHashSet;

use crate::space::Ray;
use crate::store::{Atlas, Resident, Store, Structure, Terrain};
use crate::{CameraMode, View};

/// Yards from the camera within which tiles and buildings are drawn.
pub const REACH: f32 = 1200.0;
const MOST_TILES: usize = 64;
/// From above, a picture taller than this shows only the horizon's coarse heights.
const WIDEST_DETAILED_SPAN: f32 = 4000.0;

/// The highest that a foot can be lifted, and the height at which walls stop the body.
const STEP_HEIGHT: f32 = 1.6;
const STRIDE: f32 = 0.5;
const SKY: f32 = 4000.0;

/// A building in its place.
pub struct Site {
    pub structure: Rc<Structure>,
    pub world_from_building: Mat4,
    pub building_from_world: Mat4,
    pub bounds: Bounds,
    pub doodad_set: u16,
    /// Whether it is the whole map.
    pub is_global: bool,
}

impl Site {
    /// The group whose floor is under a point that lies within the building.
    pub fn group_at(&self, point: Vec3) -> Option<usize> {
        if self.bounds.distance_to(point) > 0.0 {
            return None;
        }
        let down = Ray::new(point, Vec3::NEG_Z).transformed(self.building_from_world);
        let (_, group) = self.structure.cast(down, f32::MAX)?;
        (self.structure.sections[group]
            .bounds
            .distance_to(down.origin)
            < 0.5)
            .then_some(group)
    }

    pub fn room_at(&self, point: Vec3) -> Option<&Room> {
        let (sections, inside) = (
            &self.structure.sections,
            self.building_from_world.transform_point3(point),
        );
        // Most points are outdoors, and that can be told without casting a ray.
        let is_near_a_room = self.bounds.distance_to(point) == 0.0
            && (sections.iter())
                .any(|one| one.room.is_some() && one.bounds.distance_to(inside) < 0.5);
        sections[is_near_a_room.then(|| self.group_at(point))??]
            .room
            .as_ref()
    }

    pub fn cast(&self, ray: Ray, limit: f32) -> Option<f32> {
        ray.enters(self.bounds).filter(|&entry| entry <= limit)?;
        Some(
            self.structure
                .cast(ray.transformed(self.building_from_world), limit)?
                .0,
        )
    }
}

/// Only what is loaded. The rest is in `wanted`.
#[derive(Default)]
pub struct Surroundings {
    /// `None` until the indices of the map and its swaps have come.
    pub atlas: Option<Rc<Atlas>>,
    /// Nearest first.
    pub tiles: Vec<Rc<Terrain>>,
    pub sites: Vec<Site>,
    /// Every tile and building in reach, loaded or not, with a rough box around it. Loading never
    /// shrinks the box, or what had just come could fall out of view, be dropped and be asked for.
    pub wanted: Vec<(AssetKey, Bounds)>,
    /// Whether files for the ground under the player are at hand, loaded yet or not.
    pub has_ground: bool,
}

impl Surroundings {
    pub fn gather(store: &mut Store, view: &View) -> Self {
        let maps = view.swaps.iter().chain([&view.map]);
        let atlases: Vec<_> = (maps.map(|&map| (map, store.want(&AssetKey::Map(map), 0.0))))
            .map(|(map, resident)| match resident {
                Resident::Map(atlas) => Some((map, atlas)),
                _ => None,
            })
            .collect();
        let Some(atlases) = atlases.into_iter().collect::<Option<Vec<_>>>() else {
            return Self::default();
        };
        let (_, atlas) = atlases.last().expect("the map itself is listed");
        let key_of = |tile: TileId| {
            let (map, _) = atlases
                .iter()
                .find(|(_, atlas)| atlas.tiles.contains(&tile))?;
            Some(AssetKey::Tile { map: *map, tile })
        };
        let is_at_hand = |key: &AssetKey| !matches!(store.peek(key), Resident::Missing);
        let mut found = Self {
            atlas: Some(atlas.clone()),
            ..Self::default()
        };
        if let Some((key, placement)) = &atlas.global_building {
            found.has_ground = is_at_hand(key);
            found.add_building(store, key, placement, true);
            return found;
        }
        let underfoot = TileId::at(view.subject().truncate()).and_then(key_of);
        found.has_ground = underfoot.as_ref().is_some_and(is_at_hand);

        let in_reach = tiles_in_reach(view, atlas).into_iter();
        for (tile, key) in in_reach
            .filter_map(|id| Some((id, key_of(id)?)))
            .take(MOST_TILES)
        {
            if let Resident::Tile(terrain) = store.peek(&key) {
                found.tiles.push(terrain.clone());
            }
            found.wanted.push((key, column(tile)));
        }
        let mut seen = FxHashSet::default();
        for terrain in found.tiles.clone() {
            for (key, placement) in &terrain.buildings {
                // Map editors reuse ids, so the place is part of a placement's identity.
                let place = placement.world_from_building.w_axis.as_ivec4();
                if seen.insert((placement.id, place)) {
                    found.add_building(store, key, placement, false);
                }
            }
        }
        found
    }

    fn add_building(
        &mut self,
        store: &Store,
        key: &AssetKey,
        at: &BuildingPlacement,
        is_global: bool,
    ) {
        let mut rough = at
            .bounds
            .union(Bounds::around([at.world_from_building.w_axis.truncate()]));
        if let Resident::Building(structure) = store.peek(key) {
            let bounds = structure.bounds.transformed(at.world_from_building);
            rough = rough.union(bounds);
            self.sites.push(Site {
                structure: structure.clone(),
                world_from_building: at.world_from_building,
                building_from_world: at.world_from_building.inverse(),
                bounds,
                doodad_set: at.doodad_set,
                is_global,
            });
        }
        // A global building is wanted wherever the camera is.
        let everywhere = Bounds::around([Vec3::splat(-1e5), Vec3::splat(1e5)]);
        self.wanted
            .push((key.clone(), if is_global { everywhere } else { rough }));
    }

    pub fn tile(&self, id: TileId) -> Option<&Rc<Terrain>> {
        self.tiles.iter().find(|terrain| terrain.id == id)
    }

    /// The distance to the nearest ground, floor or wall within `limit`.
    pub fn cast(&self, ray: Ray, limit: f32) -> Option<f32> {
        let ground = self.cast_at_terrain(ray, limit);
        self.cast_at_buildings(ray, ground.unwrap_or(limit))
            .or(ground)
    }

    pub fn cast_at_terrain(&self, ray: Ray, limit: f32) -> Option<f32> {
        let hits = self
            .tiles
            .iter()
            .filter_map(|terrain| terrain.cast(ray, limit));
        hits.min_by(f32::total_cmp)
    }

    fn cast_at_buildings(&self, ray: Ray, limit: f32) -> Option<f32> {
        let hits = self.sites.iter().filter_map(|site| site.cast(ray, limit));
        hits.min_by(f32::total_cmp)
    }

    /// The floor that someone at `feet` would step or fall onto, or else the ground above them.
    pub fn floor_near(&self, feet: Vec3) -> Option<Vec3> {
        let down = Ray::new(feet + Vec3::Z * STEP_HEIGHT, Vec3::NEG_Z);
        let from_the_sky = Ray::new(feet.with_z(SKY), Vec3::NEG_Z);
        let floor = self.cast(down, SKY).map(|distance| down.at(distance));
        floor.or_else(|| Some(from_the_sky.at(self.cast_at_terrain(from_the_sky, 2.0 * SKY)?)))
    }

    /// Where a walk ends. It climbs stairs, slides along walls, and keeps its height over nothing.
    pub fn walk(&self, start: Vec3, way: Vec2) -> Vec3 {
        let strides = (way.length() / STRIDE).ceil().clamp(1.0, 200.0);
        (0..strides as u32).fold(start, |feet, _| self.stride(feet, way / strides))
    }

    fn stride(&self, feet: Vec3, way: Vec2) -> Vec3 {
        let is_free = |way: &Vec2| {
            let ahead = Ray::new(
                feet + Vec3::Z * STEP_HEIGHT,
                way.normalize_or(Vec2::X).extend(0.0),
            );
            self.cast_at_buildings(ahead, way.length() + STRIDE)
                .is_none()
        };
        let veered = |angle: f32| Vec2::from_angle(angle).rotate(way) * angle.cos();
        let way = [0.0, 0.6, -0.6, 1.1, -1.1]
            .map(veered)
            .into_iter()
            .find(is_free);
        let next = feet + way.unwrap_or_default().extend(0.0);
        self.floor_near(next).unwrap_or(next)
    }
}

/// All that could be on a tile.
fn column(tile: TileId) -> Bounds {
    Bounds {
        min: (tile.corner() - TILE_SIZE).extend(-SKY),
        max: tile.corner().extend(SKY),
    }
}

/// Nearest first.
fn tiles_in_reach(view: &View, atlas: &Atlas) -> Vec<TileId> {
    let camera = view.camera;
    let reach = match camera.mode {
        CameraMode::TopDown
            if camera.distance > WIDEST_DETAILED_SPAN && atlas.horizon.is_some() =>
        {
            0.0
        }
        CameraMode::TopDown => {
            let to_corner = camera.distance * view.css_size().length() / view.css_size().y / 2.0;
            to_corner.max(TILE_SIZE)
        }
        CameraMode::Follow | CameraMode::Fly => REACH,
    };
    let centre = camera.position.with_z(0.0);
    let all = (0..64).flat_map(|row| (0..64).map(move |column| TileId { row, column }));
    let mut tiles: Vec<_> = (all.map(|tile| (column(tile).distance_to(centre), tile)))
        .filter(|(distance, _)| *distance < reach)
        .collect();
    tiles.sort_by(|a, b| a.0.total_cmp(&b.0));
    tiles.into_iter().map(|(_, tile)| tile).collect()
}
