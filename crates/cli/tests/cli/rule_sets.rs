//! TrinityCore 3.3.5, cMaNGOS and TrinityCore master, each from its own tables to verdict.

use serde_json::{Value, json};

use crate::support::{Output, folder, run};

const PLACE: &str = "map INT DEFAULT 0, zoneId INT DEFAULT 10, areaId INT DEFAULT 12,
  position_x FLOAT DEFAULT 5, position_y FLOAT DEFAULT 5, position_z FLOAT DEFAULT 5";

const SPELL_COLUMNS: &str =
    "(Id INT, Effect1 INT, EffectApplyAuraName1 INT, EffectBasePoints1 INT, EffectMiscValue1 INT)";

/// Creature 1 is in the ordinary world, and creature 2 in the phase of spell 500.
fn trinity_335(more: &str) -> String {
    format!(
        "CREATE TABLE trinity_string (entry INT);
        CREATE TABLE creature (guid INT PRIMARY KEY, id INT, phaseMask INT, {PLACE});
        INSERT INTO creature (guid, id, phaseMask) VALUES (1, 101, 1), (2, 102, 2);
        CREATE TABLE spell_dbc {SPELL_COLUMNS};
        INSERT INTO spell_dbc VALUES (500, 6, 261, 0, 2);
        CREATE TABLE spell_area (spell INT, area INT, quest_start INT, autocast INT);
        INSERT INTO spell_area VALUES (500, 12, 7, 1);
        {more}"
    )
}

/// The same, with spell 500 behind entry 9 of the tree.
fn cmangos(more: &str) -> String {
    format!(
        "CREATE TABLE creature (guid INT PRIMARY KEY, id INT, phaseMask INT, spawntimesecsmin INT DEFAULT 60, {PLACE});
        INSERT INTO creature (guid, id, phaseMask) VALUES (1, 101, 1), (2, 102, 2);
        CREATE TABLE spell_template {SPELL_COLUMNS};
        INSERT INTO spell_template VALUES (500, 6, 261, 0, 2);
        CREATE TABLE spell_area (spell INT, area INT, quest_start INT, quest_start_active INT, condition_id INT, autocast INT);
        INSERT INTO spell_area VALUES (500, 12, 0, 0, 9, 1);
        CREATE TABLE conditions (condition_entry INT, type INT, value1 INT, value2 INT, value3 INT, value4 INT, flags INT);
        INSERT INTO conditions VALUES (1, 8, 7, 0, 0, 0, 0), (2, 9, 8, 0, 0, 0, 0), (3, -3, 2, 0, 0, 0, 0);
        {more}"
    )
}

/// The same, with phase 170 behind a turn-in of quest 7.
fn master(more: &str) -> String {
    format!(
        "CREATE TABLE creature (guid BIGINT UNSIGNED PRIMARY KEY, id INT, PhaseId INT, spawnDifficulties VARCHAR(100) DEFAULT '0', {PLACE});
        INSERT INTO creature (guid, id, PhaseId) VALUES (1, 101, 0), (2, 102, 170);
        CREATE TABLE phase (ID INT, Flags INT);
        INSERT INTO phase VALUES (169, 0), (170, 0);
        CREATE TABLE phase_area (AreaId INT, PhaseId INT);
        INSERT INTO phase_area VALUES (12, 170);
        CREATE TABLE conditions (SourceTypeOrReferenceId INT, SourceGroup INT, SourceEntry INT, ConditionTypeOrReference INT,
          ConditionValue1 INT, ConditionValue2 INT, ConditionValue3 INT, ConditionStringValue1 VARCHAR(64));
        INSERT INTO conditions VALUES (26, 170, 12, 8, 7, 0, 0, '');
        CREATE TABLE quest_template (ID INT, Flags INT, AllowableRaces BIGINT UNSIGNED DEFAULT 18446744073709551615);
        INSERT INTO quest_template (ID, Flags) VALUES (7, 0), (8, 0);
        {more}"
    )
}

fn ask(world: &str, command: &str, arguments: &str) -> Output {
    let folder = folder(&[("world.sql", world)]);
    run(folder.path(), &format!("{command} world.sql {arguments}"))
}

/// The visible, hidden and undetermined creatures.
#[track_caller]
fn creatures(world: &str, arguments: &str) -> Value {
    let see = ask(world, "see", &format!("--area 12 {arguments} --json")).json();
    ["visible", "hidden", "undetermined"]
        .map(|verdict| see["creatures"][verdict].clone())
        .into()
}

fn before() -> Value {
    json!([[1], [2], []])
}

fn after() -> Value {
    json!([[2], [1], []])
}

#[test]
fn the_columns_pick_the_rule_set() {
    let tree = "INSERT INTO conditions VALUES (9, 8, 7, 0, 0, 0, 0);";
    for (world, name) in [
        (trinity_335(""), "trinity-335"),
        (cmangos(tree), "cmangos"),
        (master(""), "trinity-master"),
    ] {
        assert_eq!(ask(&world, "see", "--json").json()["rules"], name);
        assert_eq!(creatures(&world, ""), before(), "{name}");
        assert_eq!(creatures(&world, "--quest 7=rewarded"), after(), "{name}");
        let how = ask(&world, "how", "--creature 2");
        assert!(
            how.status == 0 && how.stdout.contains("quest 7"),
            "{name}: {}{}",
            how.stdout,
            how.stderr
        );
    }
}

#[test]
fn firelands_is_not_taken_for_master_whose_creature_table_it_copies() {
    let creature =
        format!("CREATE TABLE creature (guid INT, id INT, spawnDifficulties TEXT, {PLACE});");
    for (more, name) in [
        (
            "phase_x_phase_group (ID INT, PhaseID INT, PhaseGroupID INT)",
            "firelands",
        ),
        ("schema_migrations (migration TEXT)", "firelands"),
        (
            "phase_x_phase_group (ID INT, PhaseID INT, PhaseGroupID INT); CREATE TABLE phase (ID INT, Flags INT)",
            "trinity-master",
        ),
    ] {
        let world = format!("{creature} CREATE TABLE {more};");
        assert_eq!(ask(&world, "see", "--json").json()["rules"], name, "{more}");
    }
}

#[test]
fn a_database_that_fits_no_rule_set_gets_no_verdict_until_one_is_chosen() {
    let world = trinity_335("ALTER TABLE creature ADD patch_min INT DEFAULT 0;");
    assert_eq!(creatures(&world, ""), json!([[], [], [1, 2]]));
    let lint = ask(&world, "lint", "");
    assert!(
        lint.status == 2 && lint.stderr.contains("vMaNGOS"),
        "{}{}",
        lint.stdout,
        lint.stderr
    );
    assert_eq!(creatures(&world, "--rules trinity-335"), before());
}

#[test]
fn a_tree_of_conditions_is_joined_negated_and_inverted() {
    // Entry 3 is "quest 8 is not in the log".
    let cases = [
        ("-1, 1, 3, 0, 0, 0", [false, true, false]),
        ("-1, 1, 3, 0, 0, 1", [true, false, true]),
        ("-2, 1, 2, 0, 0, 0", [false, true, true]),
        ("-2, 1, 2, 0, 0, 1", [true, false, false]),
        ("-3, 1, 0, 0, 0, 0", [true, false, false]),
    ];
    for (entry, passes) in cases {
        let world = cmangos(&format!("INSERT INTO conditions VALUES (9, {entry});"));
        let states = [
            "",
            "--quest 7=rewarded",
            "--quest 7=rewarded --quest 8=taken",
        ];
        for (state, passes) in states.into_iter().zip(passes) {
            assert_eq!(
                creatures(&world, state),
                if passes { after() } else { before() },
                "{entry}: {state}"
            );
        }
    }
}

#[test]
fn a_type_of_the_tree_that_is_not_simulated_leaves_it_undetermined() {
    let world = cmangos("INSERT INTO conditions VALUES (9, 18, 1, 0, 0, 0, 0);");
    assert_eq!(creatures(&world, ""), json!([[], [], [1, 2]]));
}

#[test]
fn cmangos_has_its_own_flags_and_script_tables() {
    let world = cmangos(
        "INSERT INTO conditions VALUES (9, 8, 7, 0, 0, 0, 0);
        INSERT INTO creature (guid, id, phaseMask) VALUES (3, 103, 1), (4, 104, 1);
        CREATE TABLE creature_template (Entry INT, ExtraFlags INT, AIName TEXT);
        INSERT INTO creature_template VALUES (101, 1024, ''), (102, 0, ''), (103, 128, ''), (104, 0, 'EventAI');
        CREATE TABLE creature_ai_scripts (id INT, creature_id INT, event_type INT, action1_type INT, action1_param1 INT);
        INSERT INTO creature_ai_scripts VALUES (10401, 104, 11, 11, 500);",
    );
    assert_eq!(creatures(&world, ""), json!([[1], [2, 3], [4]]));
}

#[test]
fn a_formation_or_a_group_that_picks_is_no_duplicate() {
    let twins = "INSERT INTO conditions VALUES (9, 8, 7, 0, 0, 0, 0);
        INSERT INTO creature (guid, id, phaseMask) VALUES (3, 101, 1);
        CREATE TABLE creature_template (Entry INT, Name TEXT);
        INSERT INTO creature_template VALUES (101, 'Guard'), (102, 'Scout');
        CREATE TABLE spawn_group (Id INT, Type INT, MaxCount INT);
        CREATE TABLE spawn_group_spawn (Id INT, Guid INT, SlotId INT);";
    for (limit, slot, findings) in [(0, -1, 1), (0, 1, 0), (1, -1, 0)] {
        let world = cmangos(&format!(
            "{twins} INSERT INTO spawn_group VALUES (5, 0, {limit}); INSERT INTO spawn_group_spawn VALUES (5, 1, -1), (5, 3, {slot});"
        ));
        let lint = ask(&world, "lint", "--code duplicate-spawn --json").json();
        assert_eq!(lint["warnings"], findings, "{limit}, {slot}");
    }
}

#[test]
fn master_looks_at_phases_again_only_for_a_quest_that_asks() {
    let play = r#"--do "quest 7 taken""#;
    let taken = "UPDATE conditions SET ConditionTypeOrReference = 9;";
    assert_eq!(creatures(&master(taken), play), before());
    assert_eq!(
        creatures(&master(taken), &format!("{play} --do relog")),
        after()
    );
    let asking = format!("{taken} UPDATE quest_template SET Flags = 4194304;");
    assert_eq!(creatures(&master(&asking), play), after());
}

#[test]
fn a_phase_whose_flags_are_not_loaded_may_be_cosmetic() {
    let state = "--quest 7=rewarded";
    assert_eq!(
        creatures(&master("DROP TABLE phase;"), state),
        json!([[2], [], [1]])
    );
    assert_eq!(
        creatures(
            &master("UPDATE phase SET Flags = 16 WHERE ID = 170;"),
            state
        ),
        json!([[1, 2], [], []])
    );
}

#[test]
fn a_zone_of_master_can_lie_in_another() {
    let land = "UPDATE phase_area SET AreaId = 9; UPDATE conditions SET SourceEntry = 9;";
    let why = ask(&master(land), "why", "--creature 2 --quest 7=rewarded").stdout;
    assert!(
        why.contains("is undetermined") && why.contains("Add AreaTable.db2"),
        "{why}"
    );

    // Only area 12 is marked as a subzone, so a player in area 10 is in zone 10.
    let world = master(&format!(
        "{land} CREATE TABLE area_table (ID INT, ContinentID INT, ParentAreaID INT, Flags1 INT);
        INSERT INTO area_table VALUES (9, 0, 0, 0), (10, 0, 9, 0), (12, 0, 10, 1073741824);"
    ));
    assert_eq!(creatures(&world, "--quest 7=rewarded"), after());
    for area in [10, 12] {
        assert_eq!(
            ask(&world, "see", &format!("--area {area} --json")).json()["player"]["zone"],
            10
        );
    }
}

#[test]
fn spawn_tracking_follows_an_objective() {
    let world = master(
        "CREATE TABLE quest_objectives (ID INT, QuestID INT, Type INT, ObjectID INT, Amount INT);
        INSERT INTO quest_objectives VALUES (80, 8, 0, 101, 1);
        CREATE TABLE spawn_tracking_template (SpawnTrackingId INT, MapId INT);
        INSERT INTO spawn_tracking_template VALUES (5, 0);
        CREATE TABLE spawn_tracking_quest_objective (SpawnTrackingId INT, QuestObjectiveId INT);
        INSERT INTO spawn_tracking_quest_objective VALUES (5, 80);
        CREATE TABLE spawn_tracking (SpawnTrackingId INT, SpawnType INT, SpawnId BIGINT, QuestObjectiveIds TEXT);
        INSERT INTO spawn_tracking VALUES (5, 0, 1, '80');
        CREATE TABLE spawn_tracking_state (SpawnType INT, SpawnId BIGINT, State INT, Visible INT);
        INSERT INTO spawn_tracking_state VALUES (0, 1, 0, 1), (0, 1, 1, 1), (0, 1, 2, 0);",
    );
    assert_eq!(creatures(&world, ""), before());
    for state in ["complete", "rewarded"] {
        assert_eq!(
            creatures(&world, &format!("--quest 8={state}")),
            json!([[], [1, 2], []])
        );
    }
}

#[test]
fn guids_and_race_masks_keep_all_their_bits() {
    // The Dracthyr of the Alliance are race 52, at bit 16. A mask of only the upper half fits nobody here.
    let world = master(
        "INSERT INTO creature (guid, id, PhaseId) VALUES (4294967297, 103, 170);
        CREATE TABLE serverside_spell_effect (SpellID INT, EffectIndex INT, Effect INT, EffectAura INT, EffectMiscValue2 INT);
        INSERT INTO serverside_spell_effect VALUES (500, 0, 6, 261, 170);
        CREATE TABLE spell_area (spell INT, area INT, racemask BIGINT UNSIGNED, flags INT);
        INSERT INTO spell_area VALUES (500, 12, 65536, 3), (500, 12, 4294967296, 3);",
    );
    let verdict = |arguments: &str| {
        ask(&world, "why", &format!("--area 12 {arguments} --json")).json()["verdict"].clone()
    };
    assert_eq!(
        creatures(&world, ""),
        json!([[1], [2, 4_294_967_297_u64], []])
    );
    assert_eq!(verdict("--creature 4294967297"), "hidden");
    assert_eq!(verdict("--creature 4294967297 --race 52"), "visible");
}

#[test]
fn the_creature_table_of_a_hotfix_database_does_not_displace_the_spawns() {
    let hotfixes = "DROP TABLE IF EXISTS `creature`;
        CREATE TABLE `creature` (ID INT, Name TEXT, VerifiedBuild INT);
        INSERT INTO creature VALUES (5, 'Ada', 0);";
    let folder = folder(&[("world.sql", &master("")), ("hotfixes.sql", hotfixes)]);
    let output = run(folder.path(), "see world.sql hotfixes.sql --area 12 --json");
    assert!(!output.stderr.contains("warning"), "{}", output.stderr);
    assert_eq!(output.json()["creatures"]["visible"], json!([1]));
}
