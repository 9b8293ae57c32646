//! DBC tables: any table as raw fields, and the known ones as typed rows or named columns.
//!
//! ```
//! use phasescope_formats::dbc::{Client, Phase, Table};
//!
//! let header_and_row = [1u32, 3, 12, 8, 169, 1, 8].map(u32::to_le_bytes).concat();
//! let bytes = [b"WDBC", &header_and_row[..], b"\0Normal\0"].concat();
//!
//! let table = Table::<Phase>::parse(&bytes)?;
//! assert_eq!(table.client(), Client::Cataclysm);
//! let phase = table.rows().next().unwrap();
//! assert_eq!((phase.id, phase.name.as_str()), (169, "Normal"));
//! # Ok::<(), phasescope_formats::Error>(())
//! ```

mod displays;
mod raw;
mod row;
mod schema;
mod sounds;
mod spells;
mod surroundings;
mod world;

pub use displays::*;
pub use raw::{Dbc, Record};
pub use row::{Row, Table};
pub use schema::{Client, Column, Kind, Layout, Schema, Value};
pub use sounds::*;
pub use spells::*;
pub use surroundings::*;
pub use world::*;

/// Every table that has a [`Row`] type.
pub static SCHEMAS: &[&Schema] = &[
    AreaGroup::SCHEMA,
    AreaTable::SCHEMA,
    AreaTrigger::SCHEMA,
    CharHairGeosets::SCHEMA,
    CharSections::SCHEMA,
    CharacterFacialHairStyles::SCHEMA,
    CreatureDisplayInfo::SCHEMA,
    CreatureDisplayInfoExtra::SCHEMA,
    CreatureModelData::SCHEMA,
    GameObjectDisplayInfo::SCHEMA,
    ItemDisplayInfo::SCHEMA,
    Light::SCHEMA,
    LightFloatBand::SCHEMA,
    LightIntBand::SCHEMA,
    LiquidType::SCHEMA,
    Map::SCHEMA,
    MapDifficulty::SCHEMA,
    Phase::SCHEMA,
    PhaseXPhaseGroup::SCHEMA,
    SoundAmbience::SCHEMA,
    SoundEntries::SCHEMA,
    Spell::SCHEMA,
    SpellCastingRequirements::SCHEMA,
    SpellDuration::SCHEMA,
    SpellEffect::SCHEMA,
    SpellInterrupts::SCHEMA,
    WmoAreaTable::SCHEMA,
    WorldSafeLocs::SCHEMA,
    ZoneIntroMusicTable::SCHEMA,
    ZoneMusic::SCHEMA,
];

/// The schema for a name or path such as `Map`, `map.dbc` or `DBFilesClient\Map.dbc`.
pub fn schema_for(path: &str) -> Option<&'static Schema> {
    let stem = path.rsplit(['/', '\\']).next()?.split('.').next()?;
    let mut schemas = SCHEMAS.iter().copied();
    schemas.find(|schema| schema.name().eq_ignore_ascii_case(stem))
}
