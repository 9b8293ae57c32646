//! Which server a database is for. Columns tell best, since update files name them too.

use phasescope_core::Rules::{
    self, AzerothCore, CMangos, Firelands, Trinity, Trinity335, TrinityMaster,
};
use phasescope_sql::Database;

use super::tables::Tables;

struct Sign {
    /// Tables, or `table.column`, which must all be there. One that starts with `!` must not.
    marks: &'static str,
    /// The rule set, or for a misfit the nearest.
    rules: Rules,
    reason: &'static str,
    misfit: Option<&'static str>,
}

macro_rules! column {
    ($rules:expr, $table:literal, $column:literal $(, $also:literal)?) => {
        Sign {
            marks: concat!($table, ".", $column $(, " ", $also)?),
            rules: $rules,
            reason: concat!($table, " has the column ", $column),
            misfit: None,
        }
    };
}

macro_rules! table {
    ($rules:expr, $table:literal $(, $also:literal)?) => {
        Sign {
            marks: concat!($table $(, " ", $also)?),
            rules: $rules,
            reason: concat!("there is a table ", $table),
            misfit: None,
        }
    };
}

macro_rules! misfit {
    ($server:literal, $sign:expr) => {
        Sign {
            misfit: Some($server),
            ..$sign
        }
    };
}

/// The first that fits is taken. With none, `Rules::detect` goes by what the tables hold.
const SIGNS: &[Sign] = &[
    misfit!("vMaNGOS", column!(CMangos, "creature", "patch_min")),
    misfit!("vMaNGOS", column!(CMangos, "gameobject", "patch_min")),
    misfit!("vMaNGOS", column!(CMangos, "creature_template", "patch")),
    misfit!("vMaNGOS", column!(CMangos, "quest_template", "patch")),
    misfit!(
        "MaNGOS Zero to Four",
        column!(CMangos, "db_scripts", "script_type")
    ),
    misfit!(
        "MaNGOS Zero to Four",
        column!(CMangos, "quest_relations", "actor")
    ),
    misfit!(
        "ArkCORE or a core of its time",
        column!(Trinity, "phase_area", "entry")
    ),
    misfit!(
        "ArkCORE or a core of its time",
        table!(Trinity, "phase_definitions", "!phase_area.PhaseId")
    ),
    misfit!(
        "TrinityCore 6 or 7, or a core of that time",
        table!(TrinityMaster, "quest_objectives", "creature.spawnMask")
    ),
    // Firelands Next copies master's `creature`.
    table!(
        Firelands,
        "phase_x_phase_group",
        "creature.spawnDifficulties !quest_objectives !area_table !phase"
    ),
    table!(
        Firelands,
        "schema_migrations",
        "creature.spawnDifficulties !quest_objectives"
    ),
    table!(
        Firelands,
        "playercreateinfo_visual_items",
        "creature.spawnDifficulties"
    ),
    column!(TrinityMaster, "creature", "spawnDifficulties"),
    column!(TrinityMaster, "gameobject", "spawnDifficulties"),
    column!(
        TrinityMaster,
        "conditions",
        "ConditionStringValue1",
        "!creature.spawnMask !creature.phaseMask"
    ),
    column!(
        TrinityMaster,
        "areatrigger_teleport",
        "PortLocID",
        "!creature"
    ),
    column!(TrinityMaster, "areatrigger", "SpawnId", "!creature"),
    column!(CMangos, "conditions", "condition_entry"),
    column!(CMangos, "creature", "spawntimesecsmin"),
    column!(CMangos, "gameobject", "spawntimesecsmin"),
    column!(CMangos, "spell_area", "condition_id"),
    column!(AzerothCore, "creature", "id1", "!creature.PhaseId"),
    table!(
        TrinityMaster,
        "serverside_spell",
        "!creature.spawnMask !creature.phaseMask"
    ),
    table!(
        TrinityMaster,
        "spawn_tracking",
        "!creature.spawnMask !creature.phaseMask"
    ),
    table!(TrinityMaster, "quest_objectives"),
    table!(CMangos, "mangos_string"),
    misfit!(
        "TrinityCore before 2013, or MaNGOS",
        column!(Trinity335, "spell_area", "quest_start_active")
    ),
    table!(AzerothCore, "acore_string", "!creature.PhaseId"),
    table!(AzerothCore, "dungeon_access_template", "!creature.PhaseId"),
    table!(
        Trinity335,
        "trinity_string",
        "creature.phaseMask !creature.PhaseId"
    ),
    table!(
        AzerothCore,
        "pool_creature",
        "creature.phaseMask !creature.PhaseId"
    ),
    table!(
        Trinity335,
        "pool_members",
        "creature.phaseMask !creature.PhaseId"
    ),
    table!(
        Trinity335,
        "instance_spawn_groups",
        "creature.phaseMask !creature.PhaseId"
    ),
    table!(
        Trinity335,
        "access_requirement",
        "creature.phaseMask !creature.PhaseId"
    ),
    column!(
        Trinity335,
        "creature",
        "StringId",
        "creature.phaseMask !creature.PhaseId"
    ),
];

pub(super) fn detect(tables: &mut Tables<'_>) {
    let database = &tables.replay.database;
    let fits = |sign: &&Sign| {
        let mut marks = sign.marks.split(' ');
        marks.all(|mark| has(database, mark.trim_start_matches('!')) != mark.starts_with('!'))
    };
    if let Some(sign) = SIGNS.iter().find(fits) {
        let extras = &mut tables.world().extras;
        (extras.detected, extras.misfit) = (Some((sign.rules, sign.reason)), sign.misfit);
    }
}

fn has(database: &Database, mark: &str) -> bool {
    let (table, column) = mark.split_once('.').unwrap_or((mark, ""));
    let table = database.table(table);
    table.is_some_and(|table| column.is_empty() || table.schema().column(column).is_some())
}
