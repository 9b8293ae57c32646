//! The client's tables, in the layouts of 4.3.4.

mod displays;
mod light;
mod places;
mod story;

pub use displays::SKINS;
pub use places::{BARROW_FOLDER, EBB_FOLDER, ISLE_FOLDER, OCEAN, area};

use crate::build::Dbc;

/// A table's name, its number of fields, and what fills it.
type Table = (&'static str, usize, fn(&mut Dbc));

pub const ALL: [Table; 19] = [
    ("AreaGroup", 8, places::area_groups),
    ("AreaTable", 26, places::areas),
    ("AreaTrigger", 13, places::triggers),
    ("CreatureDisplayInfo", 17, displays::creatures),
    ("CreatureModelData", 31, displays::creature_models),
    ("GameObjectDisplayInfo", 21, displays::game_objects),
    ("Light", 15, light::lights),
    ("LightFloatBand", 34, light::numbers),
    ("LightIntBand", 34, light::colours),
    ("LightParams", 10, light::parameters),
    ("LiquidType", 45, places::liquids),
    ("Map", 20, places::maps),
    ("Phase", 3, story::phases),
    ("PhaseXPhaseGroup", 3, story::phase_groups),
    ("Spell", 48, story::spells),
    ("SpellDuration", 4, story::durations),
    ("SpellEffect", 27, story::effects),
    ("WMOAreaTable", 15, places::rooms),
    ("WorldSafeLocs", 6, places::safe_places),
];
