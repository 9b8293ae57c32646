//! Which vmap files a map has, and their placements in the world.

use std::sync::Arc;

use glam::{EulerRot, Mat3, Mat4, Vec3};
use phasescope_formats::vmap::{self, Layout};
use phasescope_mesh::{Bounds, BuildingPlacement, TILE_SIZE, TileId};

use crate::reader::{File, Reader, canonical};

const FOLDER: &str = "vmaps/";

/// From the world's axes to those of vmaps, or back.
pub(crate) fn flip(point: Vec3) -> Vec3 {
    (32.0 * TILE_SIZE - point).with_z(point.z)
}

/// Whether the building or model at `path` is a collision mesh.
pub(crate) fn is_vmap(path: &str) -> bool {
    path.starts_with(FOLDER)
}

/// A building or doodad on the axes of vmaps. Servers round in these, so the ground does too.
pub(crate) struct Fixture {
    pub id: u32,
    pub path: Arc<str>,
    pub is_doodad: bool,
    pub name_set: u32,
    pub position: Vec3,
    pub rotation: Mat3,
    pub scale: f32,
    pub bounds: Bounds,
}

impl Fixture {
    /// Leaves out those whose numbers place nothing anywhere.
    pub fn all(placements: &[vmap::Placement]) -> Vec<Self> {
        placements.iter().filter_map(Self::new).collect()
    }

    fn new(stored: &vmap::Placement) -> Option<Self> {
        let [pitch, yaw, roll] = stored.rotation.map(f32::to_radians);
        let [min, max] = stored.bounds?.map(Vec3::from);
        let fixture = Self {
            id: stored.unique_id,
            path: canonical(&format!("{FOLDER}{}", stored.model_file())).into(),
            is_doodad: stored.is_doodad,
            name_set: stored.name_set.into(),
            position: stored.position.into(),
            rotation: Mat3::from_euler(EulerRot::ZYX, yaw, pitch, roll),
            scale: stored.scale,
            bounds: Bounds { min, max },
        };
        let is_finite = fixture.world_from_model().is_finite() && (max - min).is_finite();
        (is_finite && fixture.scale > 0.0).then_some(fixture)
    }

    /// Extractors put the building of a map that has no terrain at the world's origin.
    pub fn is_whole_map(&self) -> bool {
        !self.is_doodad && flip(self.position).truncate().length() < 0.01
    }

    pub fn world_from_model(&self) -> Mat4 {
        let flipped = Mat3::from_diagonal(Vec3::new(-1.0, -1.0, 1.0) * self.scale);
        Mat4::from_translation(flip(self.position)) * Mat4::from_mat3(flipped * self.rotation)
    }

    pub fn as_building(&self) -> BuildingPlacement {
        BuildingPlacement {
            id: self.id,
            path: self.path.to_string(),
            world_from_building: self.world_from_model(),
            bounds: Bounds::around([self.bounds.min, self.bounds.max].map(flip)),
            doodad_set: 0,
        }
    }
}

/// The vmaps of one map or terrain swap.
pub(crate) struct VmapFiles<'a> {
    reader: &'a Reader<'a>,
    /// Extractors for clients with a thousand maps or more write the second form.
    stems: [String; 2],
}

impl<'a> VmapFiles<'a> {
    pub fn new(reader: &'a Reader<'a>, map: u32) -> Self {
        let stems = [3, 4].map(|digits| format!("{FOLDER}{map:0digits$}"));
        Self { reader, stems }
    }

    /// The path of the file whose name ends so, if there is one.
    fn find(&self, ending: &str) -> Option<String> {
        let mut paths = self.stems.iter().map(|stem| format!("{stem}{ending}"));
        paths.find(|path| self.reader.files.contains(path))
    }

    pub fn tree_path(&self) -> Option<String> {
        self.find(".vmtree")
    }

    pub fn tile_path(&self, tile: TileId) -> Option<String> {
        self.find(&tile_ending(tile))
    }

    pub fn tile(&self, tile: TileId) -> Option<File> {
        self.reader.optional(&self.tile_path(tile)?)
    }

    /// The one building of a map that has no terrain by design.
    pub fn whole_map(&self) -> Option<Fixture> {
        let reader = self.reader;
        let file = reader.optional(&self.tree_path()?)?;
        let tree = reader.parse(&file, vmap::Tree::parse)?;
        if tree.layout == Layout::Plain {
            return Fixture::new(tree.placements.first()?);
        }
        let mut tiles = (self.stems.iter()).flat_map(|stem| reader.files.list(&format!("{stem}_")));
        let file = reader.optional(&tiles.find(|path| canonical(path).ends_with(".vmtile"))?)?;
        let tile = reader.parse(&file, vmap::Tile::parse)?;
        Fixture::all(&tile.placements)
            .into_iter()
            .find(Fixture::is_whole_map)
    }
}

/// Unlike a terrain tile's, the name has the column first.
pub(crate) fn tile_ending(TileId { row, column }: TileId) -> String {
    format!("_{column:02}_{row:02}.vmtile")
}

/// The maps that have a tree.
pub(crate) fn maps_with_trees(reader: &Reader) -> impl Iterator<Item = u32> {
    reader.files.list(FOLDER).into_iter().filter_map(|path| {
        let name = canonical(&path);
        name.strip_prefix(FOLDER)?
            .strip_suffix(".vmtree")?
            .parse()
            .ok()
    })
}
