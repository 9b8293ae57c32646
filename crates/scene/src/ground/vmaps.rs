//! The floors and rooms of a server's vmaps. Only the models over or under a point are ever read.

use std::sync::Arc;

use glam::{Vec2, Vec3};
use phasescope_core::Rules;
use phasescope_core::unstable::RoomRule;
use phasescope_formats::vmap::{self, Hierarchy, Layout};
use phasescope_mesh::TileId;

use super::buildings::Floor;
use super::cache::{Cache, Weigh};
use super::collider::{Collider, Ray};
use crate::reader::{Reader, canonical};
use crate::vmap_files::{Fixture, VmapFiles, flip, tile_ending};

const INDEX_BUDGET: usize = 16 << 20;
const PATCH_BUDGET: usize = 16 << 20;
const COLLIDER_BUDGET: usize = 48 << 20;

/// A file that is there, or else its path.
type Read<T> = Result<T, String>;

/// The placements of a tile, or of a map that has none.
struct Patch {
    fixtures: Vec<Fixture>,
    /// `None` for files of a server that no rule set describes.
    rule: Option<RoomRule>,
    inherits: bool,
    is_whole_map: bool,
}

impl Patch {
    fn new(magic: &str, layout: Layout, placements: &[vmap::Placement]) -> Self {
        let fixtures = Fixture::all(placements);
        let inherits = layout != Layout::Plain;
        Self {
            // A server reads no magic but its own, so the files tell which one it is.
            rule: match (magic, layout) {
                ("VMAP_4.8", Layout::Plain) | (_, Layout::Foldered) => Some(RoomRule::Ray),
                ("VMAP_4.7" | "VMAP_7.0", _) | (_, Layout::Inheriting) => Some(RoomRule::Box),
                _ => None,
            },
            is_whole_map: inherits && fixtures.iter().any(Fixture::is_whole_map),
            inherits,
            fixtures,
        }
    }
}

/// What a map's tree says.
struct Index {
    /// Such as `vmaps/609`.
    stem: String,
    hierarchy: Hierarchy,
    /// It has fixtures only on a map that has no tiles.
    patch: Arc<Patch>,
}

impl Index {
    /// Whether any placement could lie over or under a point.
    fn may_cover(&self, point: Vec2) -> bool {
        let top = flip(point.extend(self.hierarchy.bounds()[1][2] + 1.0));
        let mut has_met_one = false;
        (self.hierarchy).along(top.into(), [0.0, 0.0, -1.0], f32::MAX, |_| {
            has_met_one = true;
            0.0
        });
        has_met_one
    }
}

pub(super) struct Vmaps {
    indices: Cache<u32, Option<Read<Index>>>,
    patches: Cache<(u32, TileId), Option<Read<Arc<Patch>>>>,
    colliders: Cache<Arc<str>, Option<Collider>>,
}

/// All that the vmaps have over and under one point.
pub(super) struct Column {
    point: Vec2,
    rule: RoomRule,
    /// `None` for a model that is missing or unreadable.
    models: Vec<(usize, Arc<Option<Collider>>)>,
    patch: Arc<Patch>,
}

impl Vmaps {
    pub fn new() -> Self {
        Self {
            indices: Cache::new(INDEX_BUDGET),
            patches: Cache::new(PATCH_BUDGET),
            colliders: Cache::new(COLLIDER_BUDGET),
        }
    }

    /// `None` if the map has no vmaps. `terrain` is the map or swap whose terrain is at `point`,
    /// and `sole_swap` the player's only swap, which TrinityCore asks even where it has no terrain.
    pub fn column(
        &self,
        reader: &Reader,
        [map, terrain]: [u32; 2],
        sole_swap: Option<u32>,
        point: Vec2,
        rules: Option<Rules>,
    ) -> Option<Read<Column>> {
        let tile = TileId::at(point)?;
        let inheriting = |map| {
            self.patch(reader, map, tile)?
                .ok()
                .filter(|patch| patch.inherits)
        };
        let found = (sole_swap.and_then(inheriting).map(Ok))
            .or_else(|| self.patch(reader, terrain, tile))
            .or_else(|| self.without_tile(reader, [map, terrain], tile, point))?;
        Some(found.map(|patch| {
            let at = flip(point.extend(0.0));
            let fixtures = patch.fixtures.iter().enumerate();
            let covering =
                fixtures.filter(|(_, one)| one.bounds.contains(at.with_z(one.bounds.min.z)));
            Column {
                point,
                rule: patch.rule.unwrap_or(match rules {
                    Some(rules) => rules.behaviour().rooms,
                    None => RoomRule::Box,
                }),
                models: covering
                    .map(|(number, one)| (number, self.collider(reader, one)))
                    .collect(),
                patch,
            }
        }))
    }

    /// A place with nothing on it has no tile, but neither has one whose tile was not loaded.
    fn without_tile(
        &self,
        reader: &Reader,
        [map, terrain]: [u32; 2],
        tile: TileId,
        point: Vec2,
    ) -> Option<Read<Arc<Patch>>> {
        let index = self.indices.get(terrain, || read_index(reader, terrain));
        let index = match index.as_ref().as_ref()? {
            Ok(index) => index,
            Err(path) => return Some(Err(path.clone())),
        };
        if index.patch.inherits && terrain != map {
            let inherited = self.patch(reader, map, tile);
            return inherited.or_else(|| self.without_tile(reader, [map, map], tile, point));
        }
        Some(match index.patch.is_whole_map || !index.may_cover(point) {
            true => Ok(index.patch.clone()),
            false => Err(format!("{}{}", index.stem, tile_ending(tile))),
        })
    }

    fn patch(&self, reader: &Reader, map: u32, tile: TileId) -> Option<Read<Arc<Patch>>> {
        let read = || {
            let path = VmapFiles::new(reader, map).tile_path(tile)?;
            let patch = reader.optional(&path).and_then(|file| {
                let tile = reader.parse(&file, vmap::Tile::parse)?;
                Some(Arc::new(Patch::new(
                    tile.magic,
                    tile.layout,
                    &tile.placements,
                )))
            });
            Some(patch.ok_or(path))
        };
        Option::clone(&self.patches.get((map, tile), read))
    }

    /// `None` unless the tile has a file of its own that can be read.
    pub fn with_fixtures<T>(
        &self,
        reader: &Reader,
        map: u32,
        tile: TileId,
        work: impl FnOnce(&[Fixture]) -> T,
    ) -> Option<T> {
        Some(work(&self.patch(reader, map, tile)?.ok()?.fixtures))
    }

    pub fn collider(&self, reader: &Reader, fixture: &Fixture) -> Arc<Option<Collider>> {
        self.colliders.get(fixture.path.clone(), || {
            let file = reader.required(&fixture.path)?;
            Some(Collider::new(reader.parse(&file, vmap::Model::parse)?))
        })
    }
}

fn read_index(reader: &Reader, map: u32) -> Option<Read<Index>> {
    let path = VmapFiles::new(reader, map).tree_path()?;
    let index = reader.optional(&path).and_then(|file| {
        let tree = reader.parse(&file, vmap::Tree::parse)?;
        // Only cMaNGOS loads the doodads that follow a map's one building.
        let loaded = match tree.magic {
            "VMAP_7.0" => &tree.placements[..],
            _ => tree.placements.get(..1).unwrap_or_default(),
        };
        let patch = Patch {
            is_whole_map: !loaded.is_empty(),
            ..Patch::new(tree.magic, tree.layout, loaded)
        };
        Some(Index {
            stem: canonical(path.trim_end_matches(".vmtree")),
            hierarchy: tree.hierarchy,
            patch: Arc::new(patch),
        })
    });
    Some(index.ok_or(path))
}

impl Column {
    /// Whether the map has no terrain by design.
    pub fn is_whole_map(&self) -> bool {
        self.patch.is_whole_map
    }

    fn fixtures(&self) -> impl Iterator<Item = (&Fixture, Option<&Collider>)> {
        let models = self.models.iter();
        models.map(|(number, model)| (&self.patch.fixtures[*number], model.as_ref().as_ref()))
    }

    fn ray(&self, fixture: &Fixture, z: f32) -> Ray {
        let unturn = fixture.rotation.transpose();
        Ray {
            origin: unturn
                * (flip(self.point.extend(z)) - fixture.position)
                * fixture.scale.recip(),
            down: unturn * Vec3::NEG_Z,
        }
    }

    /// The height of the first face of a building or doodad below `top`.
    pub fn surface(&self, top: f32) -> Option<f32> {
        let heights = self.fixtures().filter_map(|(fixture, model)| {
            let start = top.min(fixture.bounds.max.z + 1.0);
            Some(start - model?.cast(self.ray(fixture, start))? * fixture.scale)
        });
        heights.filter(|height| height.is_finite()).reduce(f32::max)
    }

    /// Of the rooms that hold the point at height `z`, the one with the highest floor.
    pub fn room(&self, z: f32) -> Option<Floor> {
        let floors = self.buildings_at(z).filter_map(|(fixture, model)| {
            let (depth, group) = model?.room(self.ray(fixture, z), self.rule)?;
            Some(Floor {
                z: z - depth * fixture.scale,
                room: (model?.id, fixture.name_set, group),
            })
        });
        floors
            .filter(|floor| floor.z.is_finite())
            .max_by(|a, b| a.z.total_cmp(&b.z))
    }

    fn buildings_at(&self, z: f32) -> impl Iterator<Item = (&Fixture, Option<&Collider>)> {
        let point = flip(self.point.extend(z));
        self.fixtures().filter(move |(fixture, model)| {
            let is_doodad = fixture.is_doodad || model.is_some_and(|model| model.is_doodad);
            !is_doodad && fixture.bounds.contains(point)
        })
    }

    /// The file of a building that could hold the point at height `z`, and was not read.
    pub fn missing_building(&self, z: f32) -> Option<&str> {
        let mut missing = self.buildings_at(z).filter(|(_, model)| model.is_none());
        missing.next().map(|(fixture, _)| &*fixture.path)
    }

    /// Whether every model that reaches below `top` was read.
    pub fn is_complete(&self, top: f32) -> bool {
        (self.fixtures()).all(|(fixture, model)| model.is_some() || fixture.bounds.min.z > top)
    }
}

impl Weigh for Arc<Patch> {
    fn bytes(&self) -> usize {
        let fixtures = self.fixtures.iter();
        fixtures
            .map(|one| size_of::<Fixture>() + one.path.len())
            .sum()
    }
}

impl Weigh for Index {
    fn bytes(&self) -> usize {
        self.hierarchy.heap_size() + self.patch.bytes()
    }
}

impl<T: Weigh> Weigh for Read<T> {
    fn bytes(&self) -> usize {
        self.as_ref().map_or_else(String::len, T::bytes)
    }
}
