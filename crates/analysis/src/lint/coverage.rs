//! What lint cannot look at, for want of a file.

use phasescope_core::Realm;
use phasescope_core::unstable::Goal;
use phasescope_core::world::Table;

use super::missing::is_whole;
use crate::counted;
use crate::needs::{Need, Part, needy_quests};

/// One sentence for each kind of fault that could go unseen. `has_terrain` tells of a map's tiles.
pub fn unchecked(
    realm: &Realm,
    has_terrain: impl Fn(phasescope_core::MapId) -> bool,
) -> Vec<String> {
    let world = realm.world();
    let has_rows = realm
        .all_phase_rows()
        .chain(realm.all_spell_rows())
        .next()
        .is_some();
    let placeless = world
        .spawns
        .iter()
        .filter(|spawn| spawn.area.0 == 0 && !has_terrain(spawn.location.map))
        .count();
    let is_unproven = |need: &Need| {
        !matches!(need.part, Part::Objective(_))
            && !is_whole(realm, need)
            && need.spawns(realm).is_empty()
    };
    let unspawned = needy_quests(realm)
        .into_iter()
        .filter(|&quest| Need::all(realm, quest).iter().any(is_unproven));
    let unspawned = unspawned.count();
    let pathless = super::paths::unloaded(realm);
    let asks_items = world
        .content
        .objectives
        .values()
        .flatten()
        .any(|goal| matches!(goal, Goal::Item(_)));
    let blind = world
        .teleports
        .iter()
        .filter(|row| !has_terrain(row.target.map))
        .count();
    let has_groups = world.has_all(Table::ClientGroups) || world.has_all(Table::ServerGroups);
    let gaps = [
        (has_rows && placeless > 0, format!("The area of {} is unknown, so they are only checked against their whole map. Add the server's maps and vmaps folders or the client's files.", counted(placeless, "spawn"))),
        (has_rows && !world.has(Table::Areas), "Without AreaTable.dbc, zones and their sub-areas are taken from the spawns' own columns.".to_owned()),
        (unspawned > 0, format!("The giver or the ender of {} has no spawn row, and the spawn table is not whole. Add the whole of creature and gameobject.", counted(unspawned, "quest"))),
        (asks_items && world.content.drops.is_empty(), "Where quest items come from is not checked. Add the loot tables, or creature_questitem and gameobject_questitem.".to_owned()),
        (pathless > 0, format!("The path of {} is not loaded. Add waypoint_data and waypoints.", counted(pathless, "phased creature"))),
        (!realm.behaviour().filters_spawns() && world.has(Table::GameObjects), format!("{} spawns no game objects, so their quests and phases are not checked.", realm.rules())),
        (!has_groups && world.spawns.iter().any(|spawn| spawn.group.0 != 0), "Phase groups are not checked. Add PhaseXPhaseGroup.dbc or the phase_x_phase_group table.".to_owned()),
        (!world.teleports.is_empty() && !world.has(realm.trigger_table()), "Teleports are not checked against their triggers. Add AreaTrigger.dbc.".to_owned()),
        (blind > 0, format!("No terrain is loaded where {} arrive, so their floors are not checked. Add the server's maps and vmaps folders or the client's files.", counted(blind, "teleport"))),
    ];
    gaps.into_iter()
        .filter_map(|(applies, gap)| applies.then_some(gap))
        .collect()
}
