//! Plain data for drawing: vertex buffers, textures and portals.
//!
//! The renderer asks for an [`AssetKey`], the scene answers with a [`Loaded`], and
//! [`Loaded::to_bytes`] carries that answer out of a worker as one buffer.
//!
//! World space is the server's: yards, +X north, +Y west, +Z up. Buildings and models have a space
//! of their own with the same handedness. Front faces wind counter-clockwise. Colours are the
//! game's own gamma-encoded values, red first, and are lit and blended as they stand.
//!
//! Internal to Phasescope: its interface may change in any release.

mod asset;
mod bounds;
mod building;
mod liquid;
mod map;
mod surface;
mod terrain;
mod texture;
mod wire;

pub use asset::{Asset, AssetKey, Loaded, Note};
pub use bounds::Bounds;
pub use building::{Building, Doodad, Group, IndoorLight, Portal, PortalLink, Room};
pub use liquid::{Liquid, LiquidKind, LiquidVertex};
pub use map::{BuildingPlacement, Fog, HorizonTile, Light, LightZone, MapIndex, ModelPlacement};
pub use surface::{Batch, Blend, Material, Model, Overlay, Surface, Vertex, pack_normal};
pub use terrain::{
    BLEND_MAP_SIDE, CHUNK_SIZE, CHUNK_VERTICES, Chunk, TILE_CHUNKS, TILE_SIZE, TerrainVertex, Tile,
    TileId,
};
pub use texture::{Texture, TextureFormat};
