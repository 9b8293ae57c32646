//! From the axes of placements (X east, Y up, Z south) to the world's (X north, Y west, Z up).

use glam::{EulerRot, Mat4, Quat, Vec3};
use phasescope_formats::placement;
use phasescope_mesh::{Bounds, TILE_SIZE};

use crate::reader::canonical;

/// Where the coordinates of a placement start.
#[derive(Clone, Copy)]
pub(crate) enum Origin {
    /// The north-west corner of the map, for everything on a tile.
    Corner,
    /// For the building that is a whole map.
    Centre,
}

impl Origin {
    pub fn to_world(self, [east, up, south]: [f32; 3]) -> Vec3 {
        let start = match self {
            Self::Corner => 32.0 * TILE_SIZE,
            Self::Centre => 0.0,
        };
        Vec3::new(start - south, start - east, up)
    }

    /// `None` for numbers that place nothing anywhere.
    pub fn world_from_object(
        self,
        position: [f32; 3],
        degrees: [f32; 3],
        scale: f32,
    ) -> Option<Mat4> {
        let [pitch, yaw, roll] = degrees.map(f32::to_radians);
        // Unturned, an object faces south.
        let rotation = Quat::from_euler(EulerRot::ZYX, yaw + std::f32::consts::PI, pitch, roll);
        transform(self.to_world(position), rotation, scale)
    }
}

pub(crate) fn transform(position: Vec3, rotation: Quat, scale: f32) -> Option<Mat4> {
    let rotation = Quat::from_vec4(glam::Vec4::from(rotation).try_normalize()?);
    let matrix = Mat4::from_scale_rotation_translation(Vec3::splat(scale), rotation, position);
    (matrix.is_finite() && scale > 0.0).then_some(matrix)
}

/// A building on a map.
#[derive(Clone)]
pub(crate) struct Site {
    pub placement: phasescope_mesh::BuildingPlacement,
    /// Chooses among the building's rows in WMOAreaTable.
    pub name_set: u32,
}

impl Site {
    pub fn new(path: &str, entry: &placement::BuildingPlacement, origin: Origin) -> Option<Self> {
        let placement = phasescope_mesh::BuildingPlacement {
            id: entry.unique_id,
            path: canonical(path),
            world_from_building: origin.world_from_object(entry.position, entry.rotation, 1.0)?,
            bounds: Bounds::around(entry.bounds.map(|corner| origin.to_world(corner))),
            doodad_set: entry.doodad_set,
        };
        Some(Self {
            placement,
            name_set: entry.name_set.into(),
        })
    }

    pub fn all_on(objects: &phasescope_formats::adt::Objects) -> Vec<Self> {
        let site = |entry: placement::BuildingPlacement| {
            let path = &objects.building_paths[entry.building as usize];
            Self::new(path, &entry, Origin::Corner)
        };
        objects.buildings.iter().filter_map(site).collect()
    }
}
