//! What servers do beside phasing, each from SQL to verdict.

use serde_json::{Value, json};

use crate::support::{folder, run};

/// Three unphased creatures in area 12, where `spell_area` points to TrinityCore.
const WORLD: &str = "
CREATE TABLE creature (guid INT PRIMARY KEY, id INT, map INT, zoneId INT, areaId INT, spawnMask INT DEFAULT 1, PhaseId INT DEFAULT 0,
  position_x FLOAT, position_y FLOAT, position_z FLOAT);
INSERT INTO creature (guid, id, map, zoneId, areaId, position_x, position_y, position_z)
  VALUES (1, 101, 0, 10, 12, 5, 5, 5), (2, 102, 0, 10, 12, 9, 5, 5), (3, 103, 0, 10, 12, 13, 5, 5);
CREATE TABLE spell_area (spell INT, area INT, quest_start INT DEFAULT 0, quest_end INT DEFAULT 0, aura_spell INT DEFAULT 0,
  racemask INT DEFAULT 0, gender INT DEFAULT 2, flags INT DEFAULT 3, quest_start_status INT DEFAULT 64, quest_end_status INT DEFAULT 11);
CREATE TABLE spelleffect_dbc (Id INT, SpellID INT, EffectIndex INT, Effect INT, EffectAura INT, EffectBasePoints INT, EffectMiscValue INT, EffectMiscValueB INT);
";

/// Runs a command on [`WORLD`] followed by `sql`.
fn ask(sql: &str, command: &str, arguments: &str) -> Value {
    let folder = folder(&[("world.sql", &format!("{WORLD}{sql}"))]);
    let output = run(
        folder.path(),
        &format!("{command} world.sql {arguments} --json"),
    );
    assert!(!output.stderr.contains("warning"), "{}", output.stderr);
    output.json()
}

/// The visible, hidden and undetermined creatures.
fn creatures(sql: &str, arguments: &str) -> Value {
    let see = ask(sql, "see", &format!("--area 12 {arguments}"));
    ["visible", "hidden", "undetermined"]
        .map(|verdict| see["creatures"][verdict].clone())
        .into()
}

fn summary(sql: &str, arguments: &str) -> String {
    ask(sql, "why", arguments)["summary"]
        .as_str()
        .unwrap()
        .to_owned()
}

#[test]
fn invisibility_needs_detection_of_its_own_type_and_strength() {
    let sql = "
        CREATE TABLE creature_addon (guid INT, auras TEXT);
        INSERT INTO creature_addon VALUES (2, '500'), (3, '499');
        INSERT INTO spelleffect_dbc VALUES (1, 500, 0, 6, 18, 100, 7, 0), (2, 501, 0, 6, 19, 100, 7, 0),
          (3, 502, 0, 6, 19, 100, 8, 0), (4, 503, 0, 6, 19, 50, 7, 0);
        INSERT INTO spell_area (spell, area, quest_start) VALUES (501, 12, 7);";
    for arguments in ["", "--aura 502", "--aura 503"] {
        assert_eq!(
            creatures(sql, arguments),
            json!([[1], [2], [3]]),
            "{arguments}"
        );
    }
    assert_eq!(
        creatures(sql, "--quest 7=rewarded"),
        json!([[1, 2], [], [3]])
    );
    assert_eq!(
        summary(sql, "--creature 2"),
        "Creature 2 is hidden: it has invisibility of type 7 from spell 500, which the player does not detect."
    );
    assert!(summary(sql, "--creature 3").contains("SpellEffect.dbc"));
}

#[test]
fn events_bring_and_remove_spawns_except_under_firelands() {
    let sql = "
        CREATE TABLE game_event (eventEntry INT, description TEXT);
        INSERT INTO game_event VALUES (4, 'Harvest Fair');
        CREATE TABLE game_event_creature (eventEntry INT, guid INT);
        INSERT INTO game_event_creature VALUES (4, 2), (-4, 3);";
    assert_eq!(creatures(sql, ""), json!([[1, 3], [2], []]));
    assert_eq!(
        creatures(sql, "--do \"event 4 on\""),
        json!([[1, 2], [3], []])
    );
    assert_eq!(
        creatures(sql, "--rules firelands"),
        json!([[1, 2, 3], [], []])
    );
    assert_eq!(
        summary(sql, "--creature 2"),
        "Creature 2 is hidden: it comes with Harvest Fair (event 4), which is not running."
    );
}

#[test]
fn a_pool_is_undetermined_unless_it_has_room_for_all() {
    let sql = "
        CREATE TABLE pool_template (entry INT, max_limit INT);
        INSERT INTO pool_template VALUES (8, 1), (9, 1);
        CREATE TABLE pool_creature (guid INT, pool_entry INT, chance FLOAT);
        INSERT INTO pool_creature VALUES (1, 9, 0), (2, 8, 0), (3, 8, 0);";
    assert_eq!(creatures(sql, ""), json!([[1], [], [2, 3]]));
    assert_eq!(
        summary(sql, "--creature 2"),
        "Creature 2 is undetermined: pool 8 spawns its members at random, 1 at a time."
    );
}

#[test]
fn spawn_groups_and_difficulties_say_what_they_depend_on() {
    let sql = "
        UPDATE creature SET spawnMask = 2 WHERE guid = 3;
        CREATE TABLE spawn_group_template (groupId INT, groupName TEXT, groupFlags INT);
        INSERT INTO spawn_group_template VALUES (40, 'Ambush', 4);
        CREATE TABLE spawn_group (groupId INT, spawnType INT, spawnId INT);
        INSERT INTO spawn_group VALUES (40, 0, 2);";
    assert_eq!(creatures(sql, ""), json!([[1], [3], [2]]));
    // Without Map.dbc, the map may not have that difficulty.
    assert_eq!(creatures(sql, "--difficulty 1"), json!([[], [], [1, 2, 3]]));
    assert!(summary(sql, "--creature 2").contains("spawn group 40 waits for a script"));
}

#[test]
fn an_entry_without_spawns_is_summoned_scripted_or_never_spawned() {
    let sql = "
        CREATE TABLE creature_template (entry INT, name TEXT, ScriptName TEXT);
        INSERT INTO creature_template VALUES (101, 'A', ''), (102, 'B', ''), (103, 'C', ''), (104, 'Imp', ''), (105, 'Boss', 'boss_x'), (106, 'Unused', '');
        INSERT INTO spelleffect_dbc VALUES (1, 500, 0, 28, 0, 0, 104, 0);";
    assert!(summary(sql, "--entry 104").ends_with("it is summoned."));
    assert!(summary(sql, "--entry 105").contains("it is scripted"));
    assert!(summary(sql, "--entry 106").ends_with("it is never spawned."));
}

#[test]
fn a_saved_character_brings_its_place_quests_and_auras() {
    let sql = "
        UPDATE creature SET PhaseId = 168 + guid WHERE guid > 1;
        INSERT INTO spelleffect_dbc VALUES (1, 500, 0, 6, 261, 0, 0, 170), (2, 501, 0, 6, 261, 0, 0, 171);
        INSERT INTO spell_area (spell, area, quest_start, quest_end, quest_end_status, racemask) VALUES (500, 12, 7, 8, 8, 2097152);
        CREATE TABLE characters (guid INT, name TEXT, race INT, class INT, gender INT, level INT, map INT, zone INT,
          position_x FLOAT, position_y FLOAT, position_z FLOAT, orientation FLOAT);
        INSERT INTO characters VALUES (77, 'Tess', 22, 4, 1, 9, 0, 10, 5, 5, 5, 1.5);
        CREATE TABLE character_queststatus (guid INT, quest INT, status INT);
        INSERT INTO character_queststatus VALUES (77, 8, 3);
        CREATE TABLE character_queststatus_rewarded (guid INT, quest INT, active INT);
        INSERT INTO character_queststatus_rewarded VALUES (77, 7, 1);
        CREATE TABLE character_aura (guid INT, spell INT);
        INSERT INTO character_aura VALUES (77, 501);";
    let see = ask(sql, "see", "--character 77");
    assert_eq!(
        (
            &see["player"]["orientation"],
            &see["phases"],
            &see["creatures"]["visible"]
        ),
        (&json!(1.5), &json!([170, 171]), &json!([2, 3]))
    );
    assert_eq!(
        ask(sql, "see", "--character 77 --race 1")["phases"],
        json!([171])
    );
}

#[test]
fn a_portal_says_which_requirement_refuses() {
    let sql = "
        CREATE TABLE areatrigger (entry INT, map INT, x FLOAT, y FLOAT, z FLOAT, radius FLOAT, length FLOAT, width FLOAT, height FLOAT, orientation FLOAT);
        INSERT INTO areatrigger VALUES (50, 0, 30, 5, 5, 2, 0, 0, 0, 0);
        CREATE TABLE areatrigger_teleport (ID INT, Name TEXT, target_map INT, target_position_x FLOAT, target_position_y FLOAT,
          target_position_z FLOAT, target_orientation FLOAT);
        INSERT INTO areatrigger_teleport VALUES (50, 'Crypt', 36, 1, 2, 3, 0);
        CREATE TABLE access_requirement (mapId INT, difficulty INT, level_min INT, level_max INT, item INT, item2 INT, quest_done_A INT, quest_done_H INT);
        INSERT INTO access_requirement VALUES (36, 0, 10, 0, 0, 0, 7, 0);";
    let walk = |player: &str| {
        ask(
            sql,
            "see",
            &format!("--map 0 --at 5,5,5 {player} --do \"walk 40 5\""),
        )
    };
    let refused = walk("--level 9 --quest 7=rewarded");
    assert_eq!(
        (&refused["player"]["map"], &refused["events"][0]["reason"]),
        (&json!(0), &json!("the player must be at least level 10"))
    );
    assert_eq!(
        walk("--level 10")["events"][0]["reason"],
        "quest 7 must be rewarded"
    );
    assert_eq!(walk("--level 10 --quest 7=rewarded")["player"]["map"], 36);
    assert_eq!(
        summary(sql, "--trigger 50 --map 0 --at 20,5,5 --quest 7=rewarded"),
        "Crypt (trigger 50) does not teleport the player: the player is 6.50 yards outside its volume."
    );
}

#[test]
fn phase_masks_are_recognised_and_follow_spell_area() {
    let sql = "
        ALTER TABLE creature DROP COLUMN PhaseId, ADD COLUMN phaseMask INT DEFAULT 1;
        UPDATE creature SET phaseMask = guid;
        INSERT INTO spelleffect_dbc VALUES (1, 500, 0, 6, 261, 0, 2, 0);
        INSERT INTO spell_area (spell, area, quest_start) VALUES (500, 12, 7);";
    assert_eq!(ask(sql, "see", "--area 12")["rules"], "azerothcore");
    assert_eq!(creatures(sql, ""), json!([[1, 3], [2], []]));
    assert_eq!(
        creatures(sql, "--quest 7=rewarded"),
        json!([[2, 3], [1], []])
    );
}

#[test]
fn why_shows_dropped_rows_and_what_another_server_would_answer() {
    let sql = "
        UPDATE creature SET PhaseId = 170 WHERE guid = 2;
        CREATE TABLE phase_area (AreaId INT, PhaseId INT);
        INSERT INTO phase_area VALUES (12, 170);
        CREATE TABLE conditions (SourceTypeOrReferenceId INT, SourceGroup INT, SourceEntry INT, ConditionTypeOrReference INT, ConditionValue1 INT);
        INSERT INTO conditions VALUES (26, 170, 12, 6, 67);";
    let why = ask(sql, "why", "--creature 2 --rules firelands");
    assert_eq!(
        (&why["verdict"], &why["notes"][0]),
        (
            &json!("visible"),
            &json!("Under trinity the answer would be: hidden.")
        )
    );
    assert!(why["tree"].to_string().contains("Dropped at load, since this server has no condition type 6: the condition that the player is Horde"));
}
