//! What `author` writes, as a core's reviewers and its database judge it.

use std::fs;

use testkit::mariadb::MariaDb;

use crate::support::{Output, folder, run};

const COMMON: &str = include_str!("../../../../tests/scenarios/common.sql");
const CATACLYSM: &str = include_str!("../../../../tests/scenarios/cataclysm.sql");
const WRATH: &str = include_str!("../../../../tests/scenarios/wrath.sql");

/// Phase 170 has a row, 171 a spawn, and 172 and 173 a spawn of their group.
const VILLAGE: &str = "
INSERT INTO creature_template (entry, name) VALUES (100, 'Reeve');
INSERT INTO quest_template VALUES (1, 'The Reeve''s Task'), (2, 'Other');
INSERT INTO creature (guid, id, zoneId, areaId, PhaseId, PhaseGroup) VALUES (1, 100, 10, 11, 171, 0), (2, 100, 10, 11, 0, 500);
INSERT INTO phase_x_phase_group VALUES (1, 172, 500), (2, 173, 500);
INSERT INTO phase_area VALUES (11, 169), (10, 170);
";
/// Mask 2 is in use. The spell of mask 4 lasts a minute.
const CAMP: &str = "
INSERT INTO creature_template (entry, name) VALUES (100, 'Reeve');
INSERT INTO quest_template VALUES (1, 'Task');
INSERT INTO creature (guid, id1, zoneId, areaId, phaseMask) VALUES (1, 100, 10, 11, 2), (2, 100, 10, 11, 4294967295);
ALTER TABLE spell_dbc ADD DurationIndex int NOT NULL DEFAULT 0;
INSERT INTO spell_dbc VALUES (500, 'Used', 6, 261, 2, 21), (501, 'Timed', 6, 261, 4, 3);
INSERT INTO spell_area (spell, area, quest_start) VALUES (500, 12, 1);
";
const PLAYER: &str = "--map 0 --at 1,2,3 --area 11 --quest 1=rewarded";

fn author(world: &str, arguments: &str) -> Output {
    let output = run(
        folder(&[("world.sql", world)]).path(),
        &format!("author world.sql {arguments}"),
    );
    assert_eq!(output.status, 0, "{}", output.stderr);
    output
}

/// The rules of AzerothCore's reviews that a generated file could break.
#[track_caller]
fn assert_in_style(sql: &str) {
    assert!(
        sql.ends_with(";\n") && !sql.contains("\n\n") && !sql.contains(" \n"),
        "{sql}"
    );
    let lines: Vec<&str> = sql.lines().collect();
    for (number, line) in lines.iter().enumerate() {
        assert!(line.ends_with(';') && !line.contains(";;"), "{line}");
        if line.starts_with("INSERT") {
            let table = line.split('`').nth(1).unwrap();
            assert!(
                lines[number - 1].starts_with(&format!("DELETE FROM `{table}` WHERE `")),
                "{line}"
            );
            assert!(!table.ends_with("_template"), "{line}");
        }
        let bare: String = line
            .split('\'')
            .step_by(2)
            .flat_map(|part| part.split('`').step_by(2))
            .collect();
        let words = bare.split(|letter: char| !letter.is_alphabetic());
        for word in words.filter(|word| !word.is_empty()) {
            assert!(
                "DELETE FROM WHERE AND INSERT INTO VALUES"
                    .split(' ')
                    .any(|keyword| keyword == word),
                "{line}"
            );
        }
    }
}

#[test]
fn authored_sql_is_in_style_and_runs_twice() {
    let Some(server) = MariaDb::start() else {
        return;
    };
    for world in [
        [COMMON, CATACLYSM, VILLAGE].concat(),
        [COMMON, WRATH, CAMP].concat(),
    ] {
        let folder = folder(&[("world.sql", &world)]);
        for rows in [
            "--new-creature 100",
            "--new-creature 100",
            "--new-teleport 7",
            "--new-unused-phase",
        ] {
            let output = run(
                folder.path(),
                &format!("author . {PLAYER} {rows} --append fix.sql"),
            );
            assert_eq!(output.status, 0, "{}", output.stderr);
        }
        let sql = fs::read_to_string(folder.path().join("fix.sql")).unwrap();
        assert_in_style(&sql);
        server.create("world");
        let script = format!("{world}\nSET sql_mode = 'STRICT_ALL_TABLES';\n{sql}{sql}");
        assert_eq!(server.replay("world", script.as_bytes()).errors, []);
        let guids = server.query(
            "world",
            "SELECT GROUP_CONCAT(guid ORDER BY guid) FROM creature",
        );
        assert_eq!(guids[0][0].as_deref(), Some("1,2,3,4"));
    }
}

#[test]
fn an_unused_phase_is_in_no_row_spawn_or_group() {
    let rows = author(
        &[COMMON, CATACLYSM, VILLAGE].concat(),
        &format!("{PLAYER} --new-unused-phase"),
    );
    assert!(rows.stdout.contains("VALUES (11, 174)"), "{}", rows.stdout);
}

#[test]
fn a_phase_gets_a_new_spell_when_those_that_exist_are_timed_or_in_use() {
    let world = [COMMON, WRATH, CAMP].concat();
    for (rows, phase) in [("--new-unused-phase", 4), ("--new-phase 2", 2)] {
        let sql = author(&world, &format!("{PLAYER} {rows}")).stdout;
        assert!(sql.contains("`spell_area` WHERE `spell` = 100000"), "{sql}");
        let folder = folder(&[("world.sql", &format!("{world}{sql}"))]);
        let phases = |player| {
            run(folder.path(), &format!("see world.sql {player} --json")).json()["phases"].clone()
        };
        assert_eq!(phases(format!("{PLAYER} --do \"wait 3600\""))[0], phase);
        assert_ne!(phases("--area 11".to_owned())[0], phase);
    }
}

#[test]
fn a_condition_that_takes_a_phase_away_is_announced() {
    let world = [COMMON, CATACLYSM, VILLAGE].concat();
    let notes = |rows| author(&world, &format!("{PLAYER} {rows}")).stderr;
    assert!(notes("--new-phase 169").contains("they take it from all players"));
    assert!(
        notes("--new-phase 170 --rules trinity")
            .contains("takes the phase from players who had it")
    );
    assert!(!notes("--new-phase 170 --rules firelands").contains("takes the phase"));
    assert!(notes("--new-phase 171").contains("no longer see the spawns of phase 169"));
}

#[test]
fn a_written_character_logs_in_as_the_player_did() {
    let (Some([_, base, _]), Some(server)) = (testkit::wotlk_sources(), MariaDb::start()) else {
        return;
    };
    let tables = ["s", "_aura", "_queststatus", "_queststatus_rewarded"];
    let read = |table| {
        fs::read_to_string(base.join(format!("../db_characters/character{table}.sql"))).unwrap()
    };
    let characters = tables.map(read).concat()
        + "INSERT INTO characters (guid, name, race, class, level, taximask, innTriggerId) VALUES (7, 'Éowyn', 1, 1, 80, '', 0), (8, 'Other', 1, 1, 80, '', 0);
           INSERT INTO character_queststatus (guid, quest, status) VALUES (7, 99, 3), (8, 99, 3);\n";
    let world = [COMMON, WRATH, CAMP].concat();
    let write = |who| {
        author(
            &world,
            &format!("{PLAYER} --quest 2=complete --aura 501 --write-character \"{who}\""),
        )
        .stdout
    };
    let sql = write("éOWYN");

    server.create("characters");
    let script = format!("SET NAMES utf8mb4;{characters}{sql}{sql}");
    assert_eq!(server.replay("characters", script.as_bytes()).errors, []);
    assert_ne!(
        server
            .replay(
                "characters",
                write("x'; DROP TABLE characters; --").as_bytes()
            )
            .errors,
        []
    );
    let all = |columns, table| {
        let sql = format!(
            "SELECT GROUP_CONCAT(CONCAT_WS(' ', guid, {columns}) ORDER BY guid) FROM {table}"
        );
        server.query("characters", &sql)[0][0].clone().unwrap()
    };
    assert_eq!(
        all("quest, status", "character_queststatus"),
        "7 2 1,8 99 3"
    );
    assert_eq!(all("quest", "character_queststatus_rewarded"), "7 1");
    assert_eq!(
        all("casterGuid, spell, effectMask", "character_aura"),
        "7 7 501 1"
    );
    assert_eq!(all("position_x, position_z", "characters"), "7 1 3,8 0 0");

    let folder = folder(&[
        ("world.sql", &world),
        ("characters.sql", &format!("{characters}{sql}")),
    ]);
    let see = run(
        folder.path(),
        "see world.sql characters.sql --character 7 --json",
    )
    .json();
    assert_eq!(see["phases"][0], 4);
}
