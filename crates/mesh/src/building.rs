//! Buildings and dungeons (WMOs), in their own space.

use glam::{Mat4, Vec3};
use serde::{Deserialize, Serialize};

use crate::{Fog, Liquid, Material, Surface};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Building {
    pub materials: Vec<Material>,
    /// In file order. A group whose file is missing stays, with an empty surface.
    pub groups: Vec<Group>,
    pub portals: Vec<Portal>,
    /// The paths that [`Doodad::model`] points into.
    pub models: Vec<String>,
    pub doodads: Vec<Doodad>,
}

/// One room, or one stretch of the outside.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Group {
    /// Its indices may hold triangles that no batch draws; they still stop rays.
    pub surface: Surface,
    pub liquids: Vec<Liquid>,
    /// Set for a group that is seen only through portals; `None` for one that is outdoors.
    pub room: Option<Room>,
    pub links: Vec<PortalLink>,
    /// Into [`Building::doodads`]. A doodad that no group lists is drawn with the building.
    pub doodads: Vec<u32>,
}

/// What changes for whoever is inside a group.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Room {
    /// Lights the spawns that stand here; 1 shows a texture as it is.
    pub ambient: Vec3,
    pub fog: Option<Fog>,
}

/// A convex opening between two groups.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Portal {
    pub corners: Vec<Vec3>,
    /// The plane is where `normal.dot(point) + distance` is zero.
    pub normal: Vec3,
    pub distance: f32,
}

/// A way out of a group.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct PortalLink {
    pub portal: u32,
    /// The group beyond.
    pub group: u32,
    /// Whether the group that has this link lies where the portal's normal points.
    pub in_front: bool,
}

/// A model that furnishes a building.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Doodad {
    pub model: u32,
    /// Set 0 is always shown, and a placement chooses one more.
    pub set: u16,
    pub building_from_model: Mat4,
    /// `None` for a doodad in daylight.
    pub light: Option<IndoorLight>,
}

/// Light that replaces daylight; 1 shows a texture as it is.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct IndoorLight {
    pub ambient: Vec3,
    pub direct: Vec3,
    /// In building space.
    pub towards_light: Vec3,
}
