//! What a map is made of, and its light.

use glam::{Mat4, Vec3};
use serde::{Deserialize, Serialize};

use crate::{Bounds, TileId};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct MapIndex {
    /// The tiles for which a client or server file is at hand.
    pub tiles: Vec<TileId>,
    /// The one building of a map that has no terrain by design.
    pub global_building: Option<BuildingPlacement>,
    pub horizon: Vec<HorizonTile>,
    /// Where there are neither tiles nor a building: a sentence that says why, and what to add.
    pub why_no_terrain: Option<String>,
    /// Noon light, wherever no zone applies.
    pub light: Light,
    pub light_zones: Vec<LightZone>,
}

/// Coarse heights of one tile.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct HorizonTile {
    pub tile: TileId,
    /// The 17 by 17 chunk corners in yards; rows run along -X and columns along -Y.
    #[serde(with = "crate::wire")]
    pub heights: Vec<i16>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct BuildingPlacement {
    /// The same on every tile that lists this placement.
    pub id: u32,
    pub path: String,
    pub world_from_building: Mat4,
    /// In world space. Only decides when to load it, so it may be rough.
    pub bounds: Bounds,
    pub doodad_set: u16,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ModelPlacement {
    /// The same on every tile that lists this placement.
    pub id: u32,
    /// Into the tile's models.
    pub model: u32,
    pub world_from_model: Mat4,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Fog {
    pub colour: Vec3,
    /// Yards from the eye at which it begins, and at which it hides everything.
    pub start: f32,
    pub end: f32,
}

/// Daylight. Colours run from 0 to 1, and the default is a clear noon.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Light {
    pub ambient: Vec3,
    pub sun: Vec3,
    /// From the zenith down to the band above the horizon, where the fog's colour takes over.
    pub sky: [Vec3; 5],
    pub fog: Fog,
    /// Shallow, then deep.
    pub ocean: [Vec3; 2],
    pub river: [Vec3; 2],
}

impl Default for Light {
    fn default() -> Self {
        Self {
            ambient: Vec3::new(0.46, 0.51, 0.6),
            sun: Vec3::new(0.74, 0.65, 0.5),
            sky: [
                Vec3::new(0.2, 0.4, 0.74),
                Vec3::new(0.36, 0.58, 0.86),
                Vec3::new(0.52, 0.71, 0.91),
                Vec3::new(0.64, 0.79, 0.93),
                Vec3::new(0.72, 0.83, 0.93),
            ],
            fog: Fog {
                colour: Vec3::new(0.72, 0.82, 0.9),
                start: 250.0,
                end: 1000.0,
            },
            ocean: [Vec3::new(0.16, 0.42, 0.46), Vec3::new(0.05, 0.2, 0.33)],
            river: [Vec3::new(0.17, 0.33, 0.33), Vec3::new(0.08, 0.21, 0.27)],
        }
    }
}

/// Light that applies in full within `inner` yards of the centre and fades out at `outer`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LightZone {
    pub centre: Vec3,
    pub inner: f32,
    pub outer: f32,
    pub light: Light,
}
