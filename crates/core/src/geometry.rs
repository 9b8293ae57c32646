//! Points and places, always in the server's coordinates: +X north, +Y west, +Z up, in yards.

use serde::{Deserialize, Serialize};

use crate::MapId;

/// The side of one terrain tile.
pub const TILE_SIZE: f32 = 533.333_3;

/// No map reaches further from its centre than this.
pub const MAP_HALF_SIZE: f32 = 32.0 * TILE_SIZE;

/// A point on some map.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Point {
    /// Northward.
    pub x: f32,
    /// Westward.
    pub y: f32,
    /// Upward.
    pub z: f32,
}

impl Point {
    /// A point from its coordinates.
    pub const fn new(x: f32, y: f32, z: f32) -> Self {
        Self { x, y, z }
    }

    /// The straight-line distance to `other`.
    pub fn distance(self, other: Self) -> f32 {
        let (x, y, z) = (self.x - other.x, self.y - other.y, self.z - other.z);
        libm::sqrtf(x * x + y * y + z * z)
    }

    /// The distance to `other` as seen from above.
    pub fn horizontal_distance(self, other: Self) -> f32 {
        self.distance(Self { z: self.z, ..other })
    }

    /// The point that is `fraction` of the way to `other`.
    pub fn towards(self, other: Self, fraction: f32) -> Self {
        let mix = |from: f32, to: f32| from + (to - from) * fraction;
        Self::new(
            mix(self.x, other.x),
            mix(self.y, other.y),
            mix(self.z, other.z),
        )
    }
}

/// A map, a point on it and a facing.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Location {
    /// The map.
    pub map: MapId,
    /// The point.
    #[serde(flatten)]
    pub point: Point,
    /// Radians, anticlockwise from north.
    pub orientation: f32,
}
