//! Phasing and area-trigger rules of World of Warcraft server emulators.

#![no_std]
#![warn(missing_docs)]

extern crate alloc;

mod geometry;
mod ground;
mod id;
pub mod world;

pub use geometry::{Location, MAP_HALF_SIZE, Point, TILE_SIZE};
pub use ground::{Footing, Ground, NoGround, Probe};
pub use id::{
    AreaId, EventId, GroupId, MapId, PhaseId, QuestId, SpawnId, SpawnKind, SpellId, TemplateId,
    TriggerId,
};
pub use world::World;
