//! `phasescope capture`, on the demo's capture and on the corpus's play-throughs.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::process::Command;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::support::{corpus, folder, run};

const WIPE_IDS: &str = "
UPDATE creature SET PhaseId = 0, PhaseGroup = 0;
UPDATE gameobject SET PhaseId = 0, PhaseGroup = 0;
DELETE FROM phase_area;
DELETE FROM conditions WHERE SourceTypeOrReferenceId = 26;";

/// The demo, its capture as `walk.txt`, and these files.
fn demo(files: &[(&str, &str)]) -> TempDir {
    let folder = folder(files);
    for file in phasescope_demo::source().files {
        if [".sql", ".dbc", ".adt", ".wdt"]
            .iter()
            .any(|end| file.path.ends_with(end))
        {
            let path = folder.path().join(&file.path);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, file.read_all().unwrap()).unwrap();
        }
    }
    fs::write(
        folder.path().join("walk.txt"),
        phasescope_demo::capture::text(),
    )
    .unwrap();
    folder
}

#[track_caller]
fn study(folder: &Path, line: &str) -> Value {
    let output = run(folder, &format!("capture {line} --json"));
    serde_json::from_str(&output.stdout).unwrap_or_else(|_| panic!("{}", output.stderr))
}

/// Each difference as its kind, its row or else its entry or phases, and its step's first words.
fn brief(differences: &Value) -> Vec<String> {
    let line = |it: &Value| {
        let what = match (&it["spawn"]["guid"], &it["spawn"]["entry"]) {
            _ if it["extra_swaps"] != json!([]) => format!("-swap {}", it["extra_swaps"]),
            (Value::Null, Value::Null) => {
                format!("+{} -{}", it["missing_phases"], it["extra_phases"])
            }
            (Value::Null, entry) => format!("entry {entry}"),
            (guid, _) => guid.to_string(),
        };
        let step = it["step_text"]
            .as_str()
            .unwrap_or_default()
            .split([',', '('])
            .next()
            .unwrap();
        format!("{} {what}: {}", it["kind"].as_str().unwrap(), step.trim())
    };
    differences.as_array().unwrap().iter().map(line).collect()
}

#[test]
fn the_demos_capture_shows_its_three_faults_packed_or_not() {
    let folder = demo(&[]);
    let expected = [
        "no_row entry 9031: Logs in on Larkspur Isle",
        "hidden 51: Turns in Sails on the Horizon",
        "absent 51: Turns in Hold the Quay",
        "phases +[] -[176]: Completes Crows in the Wheat",
    ];
    let answer = study(folder.path(), "Demo --file walk.txt");
    assert_eq!(brief(&answer["differences"]), expected);
    assert_eq!(answer["undetermined"], json!([]));
    assert_eq!(run(folder.path(), "capture Demo --file walk.txt").status, 1);

    if !testkit::harness::has_program("tar") {
        return;
    }
    let mut tar = Command::new("tar");
    tar.args(["-czf", "walk.tar.gz", "walk.txt"])
        .current_dir(folder.path());
    assert!(tar.status().unwrap().success());
    assert_eq!(
        brief(&study(folder.path(), "Demo --file walk.tar.gz")["differences"]),
        expected
    );
}

#[test]
fn a_difference_on_a_servers_log_is_saved_as_a_scenario_that_fails_until_it_is_mended() {
    let folder = demo(&[(
        "fix.sql",
        "UPDATE creature SET PhaseId = 171 WHERE guid = 51;",
    )]);
    let log =
        phasescope_demo::capture::text().replace("ConnIdx: 0", "ConnIdx: 0 EP: 192.0.2.1:5000");
    fs::write(folder.path().join("own.txt"), log).unwrap();
    let output = run(folder.path(), "capture Demo --file own.txt");
    assert!(
        output.stdout.contains("imitates it wrongly") && output.stdout.contains("--save-scenario")
    );
    run(
        folder.path(),
        "capture Demo --file own.txt --save-scenario small.toml",
    );
    assert_eq!(run(folder.path(), "run small.toml").status, 1);
    assert_eq!(
        run(folder.path(), "run small.toml --source fix.sql").status,
        0
    );
}

#[test]
fn inference_puts_the_demos_wiped_phases_back() {
    let folder = demo(&[("wipe.sql", WIPE_IDS)]);
    let answer = study(
        folder.path(),
        "Demo wipe.sql --file walk.txt --infer --sql out.sql",
    );
    let spawns = answer["spawns"].as_array().unwrap();
    let fit = |guid: u32| {
        let spawn = spawns
            .iter()
            .find(|it| it["guid"] == guid && it["kind"] == "creature")
            .unwrap();
        json!([spawn["phases"], spawn["groups"], spawn["certain"]])
    };
    assert_eq!(fit(51), json!([[171], [], true]));
    assert_eq!(fit(65), json!([[], [400], true]));
    let raid = answer["phases"]
        .as_array()
        .unwrap()
        .iter()
        .find(|it| it["phase"] == 171)
        .unwrap();
    let quests = json!([
        { "quest": 9001, "states": ["rewarded"] },
        { "quest": 9002, "states": ["none", "taken", "complete", "failed"] },
    ]);
    assert_eq!(raid["answers"][0]["quests"], quests);

    let left = ["no_row entry 9031: Logs in on Larkspur Isle"];
    assert_eq!(brief(&answer["trial"]["differences"]), left);
    let twice = study(
        folder.path(),
        "Demo wipe.sql out.sql out.sql --file walk.txt",
    );
    assert_eq!(brief(&twice["differences"]), left);
}

#[test]
fn an_earlier_quest_is_assumed_only_where_it_brings_no_new_difference() {
    // The raid would never end. Had 9013 been turned in, it would never have begun.
    let patch = "
        UPDATE conditions SET ConditionValue1 = 9013 WHERE SourceGroup = 171 AND NegativeCondition = 1;
        INSERT INTO conditions (SourceTypeOrReferenceId, SourceGroup, SourceEntry, ConditionTypeOrReference, ConditionValue1)
        VALUES (26, 170, 9001, 8, 9011);";
    let folder = demo(&[("patch.sql", patch)]);
    let answer = study(folder.path(), "Demo patch.sql --file walk.txt");
    let phases = |answer: &Value| {
        Vec::from_iter(
            brief(&answer["differences"])
                .into_iter()
                .filter(|it| it.starts_with("phases")),
        )
    };
    assert_eq!(
        phases(&answer),
        [
            "phases +[] -[171]: Turns in Hold the Quay",
            "phases +[] -[176]: Completes Crows in the Wheat"
        ]
    );
    assert!(answer["notes"].to_string().contains("(9011) turned in"));
    let told = study(
        folder.path(),
        "Demo patch.sql --file walk.txt --quest 9011=none",
    );
    assert_eq!(
        phases(&told)[0],
        "phases +[170] -[]: Logs in on Larkspur Isle"
    );
}

#[test]
fn the_parsers_lists_are_intersected_and_mended() {
    let sql = |phases: &str| {
        format!(
            "INSERT INTO `creature` (`guid`, `id`, `map`, `PhaseId`, `PhaseGroup`, `position_x`, `position_y`, `position_z`) VALUES\n\
             (@CGUID+0, 5, 1, '{phases}', 0, 10, 20, 30), -- 5 (Area: 0 - Difficulty: 0)\n\
             -- (@CGUID+1, 6, 1, '{phases}', 0, 1, 2, 3); -- 6 - !!! might be temporary spawn !!!\n"
        )
    };
    let folder = folder(&[("a.sql", &sql("170 - 171")), ("b.sql", &sql("172 - 171"))]);
    let answer = study(folder.path(), "--file a.sql --file b.sql --infer");
    assert_eq!(answer["spawns"].as_array().unwrap().len(), 1);
    // The SQL has lost the flag that tells whether the player saw the ordinary world.
    assert_eq!(answer["spawns"][0]["phases"], json!([0, 169, 171]));
    assert!(
        answer["mended"][0]
            .as_str()
            .unwrap()
            .contains("(@CGUID+0, 5, 1, 171, 0, 10, 20, 30);")
    );
}

#[test]
fn a_log_with_two_players_at_once_asks_which() {
    let text = phasescope_demo::capture::text();
    let packets = text.split_inclusive("\n\n").skip(1).flat_map(|packet| {
        [(5000, "0x00000007"), (5001, "0x00000008")].map(|(port, guid)| {
            packet
                .replace("ConnIdx: 0", &format!("EP: 192.0.2.1:{port}"))
                .replace("0x00000007", guid)
        })
    });
    let folder = folder(&[("two.txt", &String::from_iter(packets))]);
    let output = run(folder.path(), "capture --file two.txt");
    assert!(
        output.status == 2
            && output
                .stderr
                .contains("--player: 1 is a level 12 Human Warrior"),
        "{}",
        output.stderr
    );
    assert!(!output.stderr.contains("192.0.2"));
    assert_eq!(
        study(folder.path(), "--file two.txt --player 2")["plays"]
            .as_array()
            .unwrap()
            .len(),
        1
    );
}

/// Asserts that no answer lacks its row's true phase, and gives how many were checked.
fn check_truth(answer: &Value, truth: &Path) -> usize {
    let truth = fs::read_to_string(truth).unwrap();
    let rows = truth.lines().map(|line| Vec::from_iter(line.split('\t')));
    let rows = BTreeMap::from_iter(rows.map(|cells| ((cells[0], cells[1]), cells)));
    let matched = answer["spawns"]
        .as_array()
        .unwrap()
        .iter()
        .filter(|it| !it["guid"].is_null());
    let check = |spawn: &&Value| {
        let guid = spawn["guid"].to_string();
        let row = &rows[&(spawn["kind"].as_str().unwrap(), &*guid)];
        let ids = |field: &str| {
            Vec::from_iter(
                spawn[field]
                    .as_array()
                    .unwrap()
                    .iter()
                    .map(|id| id.as_u64().unwrap()),
            )
        };
        let (phase, group): (u64, u64) = (row[6].parse().unwrap(), row[7].parse().unwrap());
        let fits = match spawn["excluded_mask"].as_u64() {
            Some(excluded) => {
                excluded & phase == 0 && ids("phases").iter().any(|bit| bit & phase != 0)
            }
            None if group != 0 => ids("groups").contains(&group),
            None => ids("phases").contains(&phase),
        };
        assert!(fits, "{row:?} {spawn}");
    };
    matched.inspect(check).count()
}

#[test]
fn gilneas_agrees_with_its_world_shows_planted_faults_and_gives_its_phases_back() {
    let (Some(corpus), Some(captures)) = (corpus(), testkit::captures()) else {
        return;
    };
    let faults = "
        UPDATE conditions SET ConditionValue1 = 14382 WHERE SourceTypeOrReferenceId = 25 AND SourceEntry = 655;
        UPDATE spell_area SET quest_start = 14336 WHERE spell = 68482;
        UPDATE creature SET PhaseId = 184 WHERE guid = 255619;
        UPDATE creature SET PhaseId = 0, PhaseGroup = 471 WHERE guid = 255631;
        DELETE FROM creature WHERE guid = 255440;";
    let wipe = format!("{WIPE_IDS} DELETE FROM spell_area WHERE spell IN (68481, 68482, 68483);");
    let folder = folder(&[("faults.sql", faults), ("wipe.sql", &wipe)]);
    let world = corpus.join("world/assembled-434");
    let study = |patch: &str, file: &str, flags: &str| {
        let (world, file) = (world.display(), captures.join(file));
        let sources =
            format!("\"{world}/world_434_mariadb_dump.sql\" \"{world}/gilneas_phase_spells.sql\"");
        study(
            folder.path(),
            &format!("{sources} {patch} --file \"{}\" {flags}", file.display()),
        )
    };
    for file in ["gilneas-15595.pkt", "gilneas-68974_parsed.txt"] {
        assert_eq!(
            brief(&study("", file, "")["differences"]),
            [""; 0],
            "{file}"
        );
    }
    assert_eq!(
        brief(&study("faults.sql", "gilneas-15595.pkt", "")["differences"]),
        [
            "no_row entry 36797: Turns in Last Chance at Humanity",
            "phases +[182] -[]: Turns in Invasion",
            "hidden 255619: Takes and completes Kill or Be Killed",
            "phases -swap [655]: Turns in Two By Sea",
            "absent 255631: Turns in Leader of the Pack",
        ]
    );
    let inferred = study("wipe.sql", "gilneas-15595.pkt", "--infer");
    assert!(check_truth(&inferred, &captures.join("gilneas-15595.truth.tsv")) > 300);
    assert_eq!(brief(&inferred["trial"]["differences"]), [""; 0]);
}

#[test]
fn ebon_hold_shows_planted_faults_and_gives_its_masks_back() {
    let (Some(sources), Some(captures)) = (testkit::wotlk_sources(), testkit::captures()) else {
        return;
    };
    let faults = "
        UPDATE spell_area SET quest_end_status = 11 WHERE spell = 52693;
        UPDATE spell_area SET quest_start = 12714 WHERE spell = 52597;
        UPDATE creature SET phaseMask = 1 WHERE guid = 128600;
        UPDATE creature SET phaseMask = 5 WHERE guid = 128471;
        DELETE FROM creature WHERE guid = 128456;";
    let wipe = "
        UPDATE creature SET phaseMask = 1 WHERE map = 609;
        UPDATE gameobject SET phaseMask = 1 WHERE map = 609;
        DELETE FROM spell_area WHERE spell IN (52597, 52693);";
    let folder = folder(&[("faults.sql", faults), ("wipe.sql", wipe)]);
    let sources = String::from_iter(
        sources
            .iter()
            .map(|source| format!("\"{}\" ", source.display())),
    );
    let file = captures.join("ebon-hold-12340.pkt");
    let study = |rest: &str| {
        study(
            folder.path(),
            &format!("{sources} {rest} --file \"{}\"", file.display()),
        )
    };
    // The capture was generated with the spirit healer in sight of the living.
    let healer = "hidden 125671: Logs in on Ebon Hold";
    assert_eq!(
        brief(&study("faults.sql")["differences"]),
        [
            healer,
            "hidden 128600: Takes Into the Realm of Shadows",
            "phases +[1] -[32]: Completes Into the Realm of Shadows",
            "no_row entry 29203: Teleports",
            "phases +[4] -[1]: Turns in Victory At Death's Breach!",
            "absent 128471: Turns in Victory At Death's Breach!",
        ]
    );
    let inferred = study("wipe.sql --infer");
    assert!(check_truth(&inferred, &captures.join("ebon-hold-12340.truth.tsv")) > 700);
    assert_eq!(brief(&inferred["trial"]["differences"]), [healer]);
}
