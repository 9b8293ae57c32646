//! The one thing that the rules need from map files: what is underfoot.

use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;

use crate::{AreaId, MapId, Point, Rules};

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
    /// Whose way of finding a room to follow, where the files themselves do not tell.
    pub rules: Option<Rules>,
    /// Asks for the area at `z` itself, as a server does for a spawn. Otherwise a point that is a
    /// little under a floor has the area of a player who stands on that floor.
    pub is_exact: bool,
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
            rules: None,
            is_exact: false,
        }
    }

    /// The same probe, as the server with these rules makes it.
    pub fn under(self, rules: Rules) -> Self {
        let rules = Some(rules);
        Self { rules, ..self }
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
        /// Whether the buildings here were searched. A server's height tile has none, so without
        /// its vmaps a cellar or a cave could still hold a floor.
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

/// Why a point may be in another area than the loaded files give.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum AreaDoubt {
    /// It is well above or below the terrain, and no buildings are loaded there.
    NoBuildings,
    /// It could be in a room that only the file at this path can tell of.
    NoFile(String),
    /// It is in a room that has the area of the terrain, which is not loaded.
    NoTerrain,
    /// The facts file that stands in for the map files is too coarse here.
    NotInFacts,
}

/// The reason, and the files that would settle it.
impl fmt::Display for AreaDoubt {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        const OFF: &str = "This point is not on the terrain, so it could be in a building or cave with an area of its own.";
        match self {
            Self::NoBuildings => write!(formatter, "{OFF} Add the server's vmaps folder or the client's files"),
            Self::NoFile(path) => write!(formatter, "{OFF} Add a readable {path}"),
            Self::NotInFacts => formatter.write_str("The facts file cannot tell whether this point is in a building with an area of its own. Write it again with this row loaded, or add the server's maps and vmaps folders"),
            Self::NoTerrain => formatter.write_str("This room has the area of the terrain, which is not loaded. Add the server's maps folder"),
        }
    }
}

/// A [`Footing`], and how far its area can be trusted.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Reading {
    /// What the loaded files give.
    pub footing: Footing,
    /// Set if files that are not loaded could give another area.
    pub doubt: Option<AreaDoubt>,
    /// With a doubt, all the areas that the point could be in. Empty if nothing bounds them.
    pub possible_areas: Vec<AreaId>,
}

impl Reading {
    /// A reading of `footing`, whose area is certain unless there is a `doubt`.
    pub fn new(footing: Footing, doubt: Option<AreaDoubt>) -> Self {
        Self {
            footing,
            doubt,
            possible_areas: Vec::new(),
        }
    }

    /// Whether the ground decides the area here. Where it then names none, the map's applies.
    pub fn decides_area(&self) -> bool {
        self.footing != Footing::NotLoaded && self.doubt.is_none()
    }

    /// The area, if the files name one and there is no doubt of it.
    pub fn area(&self) -> Option<AreaId> {
        self.footing.area().filter(|_| self.doubt.is_none())
    }
}

/// Terrain and buildings, as far as they are loaded.
pub trait Ground {
    /// What is underfoot at one point.
    fn probe(&self, probe: Probe<'_>) -> Footing;

    /// The same, with any doubt about the area.
    fn read(&self, probe: Probe<'_>) -> Reading {
        Reading::new(self.probe(probe), None)
    }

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
