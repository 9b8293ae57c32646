//! What can be asked for, and what comes back.

use serde::{Deserialize, Serialize};

use crate::{Building, MapIndex, Model, Texture, Tile, TileId};

/// Names one thing to draw. Paths are in-game paths in one spelling, so that equal files have
/// equal keys; the renderer only hands back paths that it found in other assets.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub enum AssetKey {
    /// Answered with [`Asset::Map`], even for a map of which nothing is loaded.
    Map(u32),
    /// Answered with [`Asset::Tile`]. For a terrain swap, `map` is the swap's own id.
    Tile { map: u32, tile: TileId },
    /// A WMO root file or a vmap model, answered with [`Asset::Building`].
    Building(String),
    /// An M2 file or a vmap model, answered with [`Asset::Model`].
    Model(String),
    /// A creature display id, answered with an [`Asset::Model`] that has the display's skins,
    /// geosets and scale applied.
    Creature(u32),
    /// A game object display id, answered with [`Asset::Model`] or [`Asset::Building`].
    GameObject(u32),
    /// A BLP file, answered with [`Asset::Texture`].
    Texture(String),
}

/// Something to draw.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[allow(clippy::large_enum_variant, reason = "one is made for each file")]
pub enum Asset {
    Map(MapIndex),
    Tile(Tile),
    Building(Building),
    Model(Model),
    Texture(Texture),
}

/// A file that is missing or unreadable, for the user to see.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Note {
    pub path: String,
    /// What is wrong with it, such as "not found".
    pub problem: String,
}

/// The answer to a key. Loading never fails: what cannot be had is left out and noted.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Loaded {
    pub key: AssetKey,
    pub asset: Option<Asset>,
    pub notes: Vec<Note>,
}
