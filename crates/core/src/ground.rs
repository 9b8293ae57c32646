//! The one thing that the rules need from map files: what is underfoot.

use crate::{AreaId, MapId, Point};

/// A question about the ground at one point.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Probe<'a> {
    /// The map.
    pub map: MapId,
    /// Active terrain swaps, ascending. The lowest that has a tile here replaces the map's own.
    pub visible_maps: &'a [MapId],
    /// Northward.
    pub x: f32,
    /// Westward.
    pub y: f32,
    /// With a height: the highest floor, terrain or building, that is at most a step (two yards)
    /// above it. Without: the terrain, or on a map that is one building, its highest floor.
    pub z: Option<f32>,
}

impl<'a> Probe<'a> {
    /// A probe at `x`, `y`, and near `z` if there is one.
    pub fn new(map: MapId, visible_maps: &'a [MapId], x: f32, y: f32, z: Option<f32>) -> Self {
        Self {
            map,
            visible_maps,
            x,
            y,
            z,
        }
    }
}

/// The answer to a [`Probe`].
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Footing {
    /// Something to stand on.
    Floor {
        /// Its height.
        z: f32,
        /// The room's area if the floor is a building's, else the terrain's. `None` where the
        /// files name none or cannot be decoded.
        area: Option<AreaId>,
    },
    /// The files cover this point, and it is over a hole or under the terrain.
    NoFloor {
        /// The terrain's area, which servers use at any height.
        area: Option<AreaId>,
        /// Whether the buildings here were searched. A server's height tile has none, so a
        /// cellar or a cave could still hold a floor.
        buildings_known: bool,
    },
    /// No loaded file covers this point.
    NotLoaded,
}

impl Footing {
    /// The height of the floor, if there is one.
    pub fn height(self) -> Option<f32> {
        match self {
            Self::Floor { z, .. } => Some(z),
            Self::NoFloor { .. } | Self::NotLoaded => None,
        }
    }

    /// The area, if the files name one.
    pub fn area(self) -> Option<AreaId> {
        match self {
            Self::Floor { area, .. } | Self::NoFloor { area, .. } => area,
            Self::NotLoaded => None,
        }
    }
}

/// Terrain and buildings, as far as they are loaded.
pub trait Ground {
    /// What is underfoot at one point.
    fn probe(&self, probe: Probe<'_>) -> Footing;

    /// Somewhere to stand in the middle of what is loaded of `map`, for maps that no table leads to.
    fn landing(&self, _map: MapId) -> Option<Point> {
        None
    }
}

/// The ground when no map files are loaded.
#[derive(Debug, Clone, Copy)]
pub struct NoGround;

impl Ground for NoGround {
    fn probe(&self, _: Probe<'_>) -> Footing {
        Footing::NotLoaded
    }
}
