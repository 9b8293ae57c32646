//! The codes that compare a spawn with those around it: a planted fault and a near miss for each.

use phasescope_engine::api::Code;

use super::{NONE, creatures, second_chapter, wrath};

/// Five of a pack in phase 2, and more as given.
fn pack(more: &[[u32; 4]]) -> String {
    creatures(&[1, 2, 3, 4, 5].map(|guid| [guid, 101, 2, guid * 20]))
        + &creatures(more)
        + &second_chapter(1, 64)
}

#[test]
fn one_of_a_pack_is_left_in_another_phase() {
    let code = Code::OddOneOut;
    for mask in [1, 4] {
        let mut bench = wrath(&pack(&[[6, 101, mask, 50]]));
        assert_eq!(bench.found(code), ["warning: creature 6"]);
        bench.assert_suggestion_mends(code);
    }
    let near_misses = [
        (vec![[6, 101, 3, 50]], "whoever sees the pack sees it too"),
        (vec![[6, 101, 1, 500]], "far away"),
        (vec![[6, 101, 1, 41]], "the same one before the story"),
        (
            vec![[6, 101, 1, 30], [7, 101, 1, 50], [8, 101, 1, 70]],
            "a pack of their own",
        ),
    ];
    for (more, reason) in near_misses {
        assert_eq!(wrath(&pack(&more)).found(code), NONE, "{reason}");
    }
}

#[test]
fn a_spawn_mask_is_left_at_its_default() {
    let code = Code::OddOneOut;
    let dungeon = |masks: &str| {
        let rows = creatures(&[
            [1, 101, 1, 0],
            [2, 101, 1, 20],
            [3, 101, 1, 40],
            [4, 100, 1, 200],
            [5, 102, 1, 300],
        ]);
        wrath(&format!(
            "{rows} UPDATE creature SET map = 556, spawnMask = CASE guid {masks} ELSE 3 END;"
        ))
    };
    assert_eq!(
        dungeon("WHEN 4 THEN 1").found(code),
        ["warning: map 556, creature 4"]
    );
    dungeon("WHEN 4 THEN 1").assert_suggestion_mends(code);
    assert_eq!(dungeon("WHEN 4 THEN 2").found(code), NONE, "a heroic extra");
    assert_eq!(
        dungeon("WHEN 4 THEN 1 WHEN 5 THEN 2").found(code),
        NONE,
        "it has a heroic namesake"
    );
}

#[test]
fn one_thing_stands_twice_on_one_spot() {
    let code = Code::DuplicateSpawn;
    let objects = |rows: &str| {
        wrath(&format!(
            "INSERT INTO gameobject (guid, id, position_x, orientation, phaseMask, VerifiedBuild) VALUES {rows};"
        ))
    };
    let mut twice = objects("(1, 200, 5, 1, 1, 0), (2, 200, 5.2, 1, 3, 0)");
    assert_eq!(twice.found(code), ["warning: gameobject 2"]);
    twice.assert_suggestion_mends(code);
    let pool = |limit| {
        format!(
            "INSERT INTO pool_template VALUES (1, {limit}, ''); INSERT INTO pool_gameobject VALUES (1, 1, 0, ''), (2, 1, 0, '');"
        )
    };
    assert_eq!(twice.found_after(&pool(1), code), NONE);
    assert_eq!(twice.found_after(&pool(2), code).len(), 1);
    let near_misses = [
        ("(1, 200, 5, 1, 1, 0), (2, 200, 7, 1, 1, 0)", "side by side"),
        (
            "(1, 200, 5, 1, 1, 0), (2, 200, 5, 1, 2, 0)",
            "one for each phase",
        ),
        (
            "(1, 200, 5, 1, 1, 9), (2, 200, 5, 1, 1, 9)",
            "both were captured",
        ),
        ("(1, 201, 5, 1, 1, 0), (2, 201, 5, 3, 1, 0)", "a swarm"),
    ];
    for (rows, reason) in near_misses {
        assert_eq!(objects(rows).found(code), NONE, "{reason}");
    }

    let mut creatures = wrath(&creatures(&[
        [1, 101, 1, 5],
        [2, 101, 1, 5],
        [3, 101, 1, 50],
    ]));
    assert_eq!(creatures.found(code), ["warning: creature 2"]);
    assert_eq!(
        creatures.found_after("UPDATE creature SET MovementType = 1;", code),
        NONE
    );
}

#[test]
fn a_creature_with_a_name_of_its_own_is_spawned_once() {
    let kinds: String = (0..1000)
        .map(|kind| {
            format!(
                "INSERT INTO creature_template (entry, name) VALUES ({}, 'Kind{kind} Overseer');",
                1000 + kind
            )
        })
        .collect();
    let twice = |name: &str| {
        let world =
            format!("{kinds} UPDATE creature_template SET name = '{name}' WHERE entry = 101;")
                + &creatures(&[[1, 101, 1, 0], [2, 101, 1, 15]]);
        wrath(&world).found(Code::DuplicateVisible)
    };
    assert_eq!(twice("Overseer Faedris"), ["warning: creature 1"]);
    assert_eq!(twice("Faedris the Overseer"), ["warning: creature 1"]);
    assert_eq!(
        [twice("Frozen Overseer"), twice("Kind1 Deathoverseer")],
        [NONE, NONE]
    );
}

#[test]
fn a_character_is_checked_however_many_copies_it_has() {
    let copies: Vec<[u32; 4]> = (0..30)
        .map(|at| [at + 1, 100, 1 << at, at * 100])
        .chain([[31, 100, 3, 5]])
        .collect();
    let world = creatures(&copies) + "UPDATE creature_template SET npcflag = 2;";
    assert_eq!(
        wrath(&world).found(Code::DuplicateVisible),
        ["warning: creature 1"]
    );
}

#[test]
fn a_spawn_is_missed_where_everyone_is_in_another_phase() {
    let code = Code::SpawnNeverSeen;
    let mist = |rows: &str| {
        wrath(
            &(creatures(&[[1, 100, 1, 0], [2, 101, 2, 50]])
                + "INSERT INTO spell_area (spell, area, racemask) VALUES "
                + rows
                + ";"),
        )
    };
    let mut always = mist("(500, 11, 0)");
    assert_eq!(
        always.found(code),
        ["warning: area 11, creature 1, creature_entry 100"]
    );
    assert_eq!(always.found(Code::PhaseNeverEnds), NONE);
    always.assert_suggestion_mends(code);
    assert_eq!(
        mist("(500, 11, 1101), (501, 11, 2098098)")
            .found(code)
            .len(),
        1,
        "each team has a phase"
    );
    assert_eq!(mist("(500, 11, 1101)").found(code), NONE);

    let dungeon = creatures(&[[1, 100, 1, 0], [2, 101, 2, 50]])
        + &second_chapter(1, 64)
        + "UPDATE creature SET map = 556;";
    let mut bench = wrath(&dungeon);
    assert_eq!(bench.found(code), NONE);
    assert_eq!(
        bench
            .found_after("INSERT INTO access_requirement VALUES (556, 1, 1);", code)
            .len(),
        1,
        "only those past quest 1 come in"
    );
}

#[test]
fn a_last_phase_with_people_of_its_own_is_meant_to_stay() {
    let code = Code::PhaseNeverEnds;
    let town = creatures(&[[9, 100, 1, 0]]);
    assert_eq!(wrath(&(pack(&[]) + &town)).found(code), NONE);
    assert_eq!(
        wrath(&(creatures(&[[1, 101, 2, 20]]) + &town + &second_chapter(1, 64)))
            .found(code)
            .len(),
        1
    );
}

#[test]
fn a_path_stays_where_its_walker_s_phase_is_granted() {
    let code = Code::PathLeavesPhaseArea;
    let walking = |to: u32| {
        let world = creatures(&[
            [1, 100, 2, 0],
            [2, 101, 1, 100],
            [3, 101, 1, 150],
            [4, 101, 1, 300],
        ]) + &second_chapter(1, 64);
        wrath(&format!("{world} UPDATE creature SET areaId = 12 WHERE guid > 2; UPDATE creature SET MovementType = 2 WHERE guid = 1;
            INSERT INTO creature_addon (guid, path_id) VALUES (1, 10);
            INSERT INTO waypoint_data (id, point, position_x, position_y, position_z) VALUES (10, 1, 110, 0, 0), (10, 2, {to}, 0, 0);"))
    };
    assert_eq!(walking(300).found(code), ["warning: area 12, creature 1"]);
    assert_eq!(
        [walking(130).found(code), walking(90).found(code)],
        [NONE, NONE]
    );
    let mut pathless = walking(300);
    pathless.diff("DELETE FROM waypoint_data;");
    assert!(
        pathless
            .lint()
            .unchecked
            .iter()
            .any(|gap| gap.contains("Add waypoint_data"))
    );
}

#[test]
fn a_ship_s_passengers_have_the_difficulty_of_where_it_is() {
    let code = Code::SpawnNeverSeen;
    let deck = "UPDATE creature SET spawnMask = 2, map = 672;
        CREATE TABLE map_dbc (ID int PRIMARY KEY, InstanceType int); INSERT INTO map_dbc VALUES (672, 0);";
    let mut bench = wrath(&(creatures(&[[1, 100, 1, 0]]) + deck));
    assert_eq!(bench.found(code).len(), 1);
    let ship = "ALTER TABLE gameobject_template ADD Data6 int NOT NULL DEFAULT 0;
        INSERT INTO gameobject_template (entry, type, Data6) VALUES (900, 15, 672);";
    assert_eq!(bench.found_after(ship, code), NONE);
}
