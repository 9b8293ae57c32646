//! Each core's tables and columns, as the world's rows.

use phasescope_core::world::{Coverage, Table, TriggerRole};
use phasescope_core::{AreaId, EventId, MapId, PhaseId, QuestId, SpawnId, SpellId};

use crate::support::{clean, dbc, file, load, warnings};

#[test]
fn spawns_are_read_under_each_cores_names() {
    let spawn = |columns: &str| {
        clean(&format!(
            "INSERT INTO creature (guid, {columns}) VALUES (1, 2, 3, 4, 5, 6, 8)"
        ))
        .world
    };
    let trinity = spawn("id, map, position_x, position_y, position_z, phaseID");
    let azeroth = spawn("id1, map, position_x, position_y, position_z, phaseMask");
    let firelands = spawn("id, mapId, posX, posY, posZ, phaseMask");
    for world in [&trinity, &azeroth, &firelands] {
        let spawn = world.spawns[0];
        assert_eq!(
            (spawn.entry, spawn.location.map, spawn.location.point.z),
            (2, MapId(3), 6.0)
        );
        assert_eq!((spawn.terrain_swap, spawn.spawn_mask), (None, None));
    }
    assert_eq!(
        (
            trinity.spawns[0].phase,
            trinity.spawns[0].phase_mask,
            trinity.spawns_use_masks
        ),
        (PhaseId(8), 1, false)
    );
    assert_eq!(
        (azeroth.spawns[0].phase_mask, azeroth.spawns_use_masks),
        (8, true)
    );
}

#[test]
fn a_quest_is_its_template_with_its_addon() {
    let world = clean(
        "INSERT INTO quest_template (ID, LogTitle, PrevQuestId, Flags, RewardSpell, RewardDisplaySpell) VALUES (1, 'A', 9, 4096, 0, 5), (2, 'B', 9, 0, 6, 5);
        INSERT INTO quest_template_addon (ID, PrevQuestID, SpecialFlags) VALUES (2, -1, 0), (3, 2, 1);
        INSERT INTO gameobject_questender (gameObjectId, questId) VALUES (7, 2);",
    )
    .world;
    let quests: Vec<_> = world
        .quests
        .values()
        .map(|quest| {
            (
                &*quest.title,
                quest.previous,
                quest.repeatable,
                quest.reward_spell.0,
            )
        })
        .collect();
    assert_eq!(
        quests,
        [("A", 9, true, 5), ("B", -1, false, 6), ("", 2, true, 0)]
    );
    assert_eq!(
        (
            world.quest_enders[0].template.entry,
            world.quest_enders[0].quest
        ),
        (7, QuestId(2))
    );
}

#[test]
fn spells_come_from_both_shapes_of_table() {
    let world = clean(
        "INSERT INTO spell_dbc (ID, Effect_2, EffectAura_2, EffectMiscValue_2, EffectBasePoints_2, EffectDieSides_2) VALUES (1, 6, 261, 4, 9, 1);
        INSERT INTO spelleffect_dbc (Id, SpellID, EffectIndex, Effect, EffectAura, EffectMiscValueB) VALUES (1, 2, 2, 6, 326, 551), (2, 2, 0, 6, 18, 0);
        INSERT INTO spell_area (spell, area, autocast) VALUES (1, 2, 0);
        INSERT INTO creature_addon (guid, auras) VALUES (1, ' 1  2 ');",
    )
    .world;
    let effects = |spell| {
        world.spells[&SpellId(spell)]
            .effects
            .iter()
            .map(|effect| (effect.index, effect.aura, effect.misc, effect.amount))
            .collect::<Vec<_>>()
    };
    assert_eq!(effects(1), [(1, 261, [4, 0], 10)]);
    assert_eq!(effects(2), [(0, 18, [0, 0], 0), (2, 326, [0, 551], 0)]);
    assert_eq!(world.coverage[&Table::SpellEffects], Coverage::Partial);
    let row = world.spell_areas[0];
    assert_eq!(
        (
            row.autocast,
            row.autoremove,
            row.gender,
            row.quest_start_status,
            row.quest_end_status
        ),
        (false, true, 2, 64, 11)
    );
    assert_eq!(
        world.spawn_addons[&SpawnId::creature(1)].auras,
        [SpellId(1), SpellId(2)]
    );
}

#[test]
fn events_pools_groups_and_scripts_are_tied_to_their_spawns() {
    let world = clean(
        "INSERT INTO game_event_creature VALUES (-12, 1);
        INSERT INTO pool_template VALUES (5, 1, ''), (6, 2, '');
        INSERT INTO pool_members VALUES (1, 2, 5, 0, ''), (2, 5, 6, 0, '');
        INSERT INTO game_event_pool VALUES (3, 6);
        INSERT INTO spawn_group_template VALUES (9, 'Ambush', 4);
        INSERT INTO spawn_group VALUES (9, 0, 3);
        INSERT INTO smart_scripts (entryorguid, id, action_type, action_param1, action_param2, target_type) VALUES (-1, 0, 44, 170, 0, 1), (-1, 1, 22, 1, 0, 1);",
    )
    .world;
    let link = world.event_links[&SpawnId::creature(1)][0];
    assert_eq!((link.event, link.removes), (EventId(12), true));
    assert_eq!(world.pool_members[&SpawnId::gameobject(2)].pool, 5);
    assert!(world.pools[&5].nested && world.pools[&6].event.is_some());
    assert!(world.spawn_groups[&SpawnId::creature(3)].manual);
    let scripts: Vec<_> = world
        .smart_scripts
        .iter()
        .map(|row| (row.owner, row.action, row.params[0], row.target))
        .collect();
    assert_eq!(scripts, [(-1, 44, 170, 1), (-1, 22, 1, 1)]);
}

#[test]
fn a_character_has_its_quests_and_auras() {
    let world = clean(
        "INSERT INTO characters (guid, name, race, class, level, map, position_x, position_y, position_z) VALUES (4, 'Ann', 22, 1, 5, 654, 1, 2, 3);
        INSERT INTO character_queststatus (guid, quest, status) VALUES (4, 10, 3), (4, 11, 0);
        INSERT INTO character_queststatus_rewarded VALUES (4, 12, 1), (4, 13, 0), (5, 12, 1);
        INSERT INTO character_aura (guid, spell) VALUES (4, 20), (4, 20);",
    )
    .world;
    let ann = &world.characters[&4];
    assert_eq!(
        (&*ann.name, ann.race, ann.location.unwrap().map),
        ("Ann", 22, MapId(654))
    );
    assert_eq!(
        (&ann.log[..], &ann.rewarded[..], &ann.auras[..]),
        (
            &[(QuestId(10), 3)][..],
            &[QuestId(12)][..],
            &[SpellId(20)][..]
        )
    );
    assert_eq!(world.characters[&5].location, None);
}

#[test]
fn portals_have_their_targets_and_requirements() {
    let world = clean(
        "INSERT INTO areatrigger_teleport VALUES (78, 3, 'In');
        INSERT INTO world_safe_locs VALUES (3, 36, 1, 2, 3, 180, 'Inside');
        INSERT INTO areatrigger_scripts VALUES (78, 'at_gate');
        INSERT INTO dungeon_access_template (id, map_id, min_level) VALUES (1, 36, 10);
        INSERT INTO dungeon_access_requirements (dungeon_access_id, requirement_type, requirement_id, faction) VALUES (1, 1, 99, 1);
        INSERT INTO disables VALUES (2, 36, 1, '', '', ''), (0, 5, 1, '', '', '');",
    )
    .world;
    let target = world.teleports[0].target;
    assert_eq!(
        (target.map, target.orientation),
        (MapId(36), std::f32::consts::PI)
    );
    assert_eq!(
        world.trigger_uses[0].role,
        TriggerRole::Script("at_gate".into())
    );
    let demands: Vec<_> = world
        .access
        .iter()
        .map(|row| row.requirement)
        .map(|needs| (needs.min_level, needs.alliance_quest.0, needs.horde_quest.0))
        .collect();
    assert_eq!(demands, [(10, 0, 0), (0, 0, 99)]);
    assert_eq!(world.disabled_maps.len(), 1);
}

#[test]
fn the_servers_area_replaces_the_clients() {
    let mut area = [0; 36];
    area[0] = 12;
    let sql = "INSERT INTO areatable_dbc (ID, ContinentID, ParentAreaID) VALUES (12, 0, 40)";
    let world = load(&[file("AreaTable.dbc", dbc(&[area])), file("fix.sql", sql)]).world;
    assert_eq!(
        (
            world.areas.len(),
            world.areas[0].parent,
            world.replaced[0].areas[0].parent
        ),
        (1, AreaId(40), AreaId(0))
    );
}

#[test]
fn a_table_that_only_shares_its_name_is_not_misread() {
    let loaded = load(&[file(
        "ark.sql",
        "\nCREATE TABLE phase_area (areaId INT, entry INT); INSERT INTO phase_area VALUES (1, 2);",
    )]);
    let expected = "ark.sql:2: `phase_area` is ArkCORE's. That schema is not supported, so the table is not used";
    assert_eq!(warnings(&loaded), [expected]);
    assert!(!loaded.world.has(Table::PhaseAreas));
}
