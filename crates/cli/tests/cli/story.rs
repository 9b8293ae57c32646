//! `how`, `storyline`, `browse`, `compare` and `author`, from SQL to answer.

use serde_json::{Value, json};

use crate::support::{Output, REAL_WORLD, corpus, folder, run};

/// A mill, whose miller (1) gives quests 1 and 2. Quest 2 is for orcs, and brings a guard (2) in
/// phase 171, who takes it in. Nothing grants the ghost's (3) phase, and the seer (4) needs an aura.
const MILL: &str = "
CREATE TABLE creature (guid INT PRIMARY KEY, id INT, map INT, zoneId INT, areaId INT, PhaseId INT DEFAULT 0,
  position_x FLOAT, position_y FLOAT, position_z FLOAT);
INSERT INTO creature VALUES (1, 101, 0, 10, 12, 169, 5, 5, 5), (2, 102, 0, 10, 12, 171, 9, 5, 5),
  (3, 103, 0, 10, 12, 172, 13, 5, 5), (4, 104, 0, 10, 12, 173, 17, 5, 5);
CREATE TABLE creature_template (entry INT PRIMARY KEY, name TEXT);
INSERT INTO creature_template VALUES (101, 'Miller'), (102, 'Guard'), (103, 'Ghost'), (104, 'Seer');
CREATE TABLE quest_template (ID INT PRIMARY KEY, LogTitle TEXT, QuestSortID INT);
INSERT INTO quest_template VALUES (1, 'Flour', 10), (2, 'The Miller''s Rats', 10), (3, 'Rival', 10);
INSERT INTO quest_template_addon (ID, PrevQuestID, AllowableRaces, ExclusiveGroup) VALUES (2, 1, 2, 5), (3, 1, 0, 5);
INSERT INTO creature_queststarter (id, quest) VALUES (101, 1), (101, 2), (101, 3);
INSERT INTO creature_questender (id, quest) VALUES (101, 1), (102, 2), (101, 3);
CREATE TABLE phase_area (AreaId INT, PhaseId INT, Comment TEXT);
INSERT INTO phase_area VALUES (10, 169, ''), (12, 171, ''), (12, 173, '');
INSERT INTO conditions (SourceTypeOrReferenceId, SourceGroup, SourceEntry, ConditionTypeOrReference, ConditionValue1)
  VALUES (26, 171, 12, 8, 2), (26, 173, 12, 1, 500);
";

/// The same story on a 3.3.5 server, where a spell brings the guard.
const WRATH: &str = "
CREATE TABLE creature (guid INT PRIMARY KEY, id1 INT, map INT, zoneId INT, areaId INT, phaseMask INT DEFAULT 1,
  position_x FLOAT, position_y FLOAT, position_z FLOAT, orientation FLOAT);
INSERT INTO creature VALUES (1, 101, 571, 10, 12, 1, 5, 5, 5, 0), (2, 102, 571, 10, 12, 2, 9, 5, 5, 0);
INSERT INTO quest_template_addon (ID, PrevQuestID) VALUES (2, 1);
CREATE TABLE spell_area (spell INT, area INT, quest_start INT DEFAULT 0, quest_end INT DEFAULT 0, gender INT DEFAULT 2,
  autocast INT DEFAULT 0, quest_start_status INT DEFAULT 64, quest_end_status INT DEFAULT 11);
INSERT INTO spell_area (spell, area, quest_start, autocast) VALUES (500, 12, 2, 1);
INSERT INTO spell_dbc (Id, Effect_1, EffectAura_1, EffectMiscValue_1) VALUES (500, 6, 261, 2);
";

fn on(sql: &str, command: &str, arguments: &str) -> Output {
    run(
        folder(&[("world.sql", sql)]).path(),
        &format!("{command} world.sql {arguments}"),
    )
}

fn ask(sql: &str, command: &str, arguments: &str) -> Value {
    on(sql, command, &format!("{arguments} --json")).json()
}

/// A list of commands as `--do` arguments.
fn replay(commands: &Value) -> String {
    let commands = commands.as_array().unwrap().iter();
    commands.map(|command| format!("--do {command} ")).collect()
}

fn sees(see: &Value, guid: u32) -> bool {
    see["creatures"]["visible"]
        .as_array()
        .unwrap()
        .contains(&json!(guid))
}

fn says(answer: &Value, words: &str) -> bool {
    answer.to_string().contains(words)
}

#[test]
fn how_picks_a_race_and_a_history_that_see_confirms() {
    for rules in ["firelands", "trinity"] {
        let how = ask(MILL, "how", &format!("--creature 2 --rules {rules}"));
        assert_eq!(how["reachable"], true);
        assert_eq!(
            how["commands"],
            json!([
                "map 0",
                "go 9 5 5",
                "race 2",
                "quest 1 rewarded",
                "quest 2 rewarded"
            ])
        );
        assert!(sees(
            &ask(
                MILL,
                "see",
                &format!("--rules {rules} {}", replay(&how["commands"]))
            ),
            2
        ));
    }
    let how = ask(WRATH, "how", "--creature 2");
    assert_eq!(how["rules"], "azerothcore");
    assert_eq!(
        how["commands"],
        json!([
            "map 571",
            "go 9 5 5",
            "quest 1 rewarded",
            "quest 2 rewarded"
        ])
    );
}

#[test]
fn gm_commands_take_each_quest_through_the_log() {
    let lines = on(MILL, "how", "--before-quest 2 --gm-commands").stdout;
    let expected = [
        "# Make a new character: Orc",
        ".quest add 1",
        ".quest complete 1",
        ".quest reward 1",
    ];
    assert_eq!(lines.lines().take(4).collect::<Vec<_>>(), expected);
}

#[test]
fn a_player_who_took_the_rival_quest_is_told_so_and_offered_a_new_start() {
    let how = ask(
        MILL,
        "how",
        "--rules trinity --creature 2 --race 2 --quest 1=rewarded --quest 3=rewarded",
    );
    assert_eq!(
        (&how["reachable"], &how["commands"]),
        (&json!(false), &json!([]))
    );
    assert!(
        says(
            &how["tree"],
            "can be taken only when Rival (3) is not taken"
        ),
        "{how}"
    );
    assert_eq!(how["alternatives"][0]["kind"], "new_character");

    let how = ask(
        MILL,
        "how",
        "--rules trinity --creature 2 --area 12 --race 2 --quest 1=rewarded --quest 3=taken",
    );
    assert_eq!(how["commands"], json!(["quest 3 none", "quest 2 rewarded"]));
}

#[test]
fn where_no_play_helps_how_says_what_a_script_would_have_to_do() {
    for (guid, deed, command) in [
        (3, "add phase 172", "phase 172 on"),
        (4, "give the aura of spell 500", "aura 500 on"),
    ] {
        let how = ask(MILL, "how", &format!("--creature {guid}"));
        assert_eq!(
            (&how["reachable"], &how["commands"]),
            (&json!(false), &json!([]))
        );
        assert!(says(&how["summary"], deed), "{how}");
        let commands = &how["alternatives"][0]["commands"];
        assert_eq!(commands[2], command);
        assert!(sees(&ask(MILL, "see", &replay(commands)), guid));
    }
}

#[test]
fn a_spell_whose_effects_are_not_loaded_leaves_how_undetermined() {
    let sql =
        format!("{MILL} INSERT INTO spell_area (spell, area, quest_start) VALUES (600, 12, 1);");
    let how = ask(&sql, "how", "--creature 3 --rules trinity");
    assert_eq!(how["reachable"], Value::Null);
    assert!(
        says(&how["summary"], "spell 600") && says(&how["summary"], "SpellEffect.dbc"),
        "{how}"
    );
}

#[test]
fn how_stops_short_of_a_teleport_that_the_spawn_stands_in() {
    let portal = "INSERT INTO areatrigger (entry, map, x, y, z, radius) VALUES (7, 0, 9, 5, 5, 2);
        INSERT INTO areatrigger_teleport (ID, target_map, target_position_x, target_position_y, target_position_z) VALUES (7, 1, 50, 50, 50);";
    let sql = format!("{MILL}{portal}");
    let see = ask(
        &sql,
        "see",
        &replay(&ask(&sql, "how", "--creature 2")["commands"]),
    );
    assert!(see["player"]["map"] == 0 && sees(&see, 2), "{see}");
}

#[test]
fn unknown_ids_are_refused_by_name() {
    for (command, arguments, name) in [
        ("how", "--creature 9", "creature 9"),
        ("how", "--before-quest 9", "quest 9"),
        ("storyline", "--zone 99", "area 99"),
    ] {
        let output = on(MILL, command, arguments);
        assert!(
            output.status == 2
                && output
                    .stderr
                    .contains(&format!("{name} is not in the loaded tables")),
            "{}",
            output.stderr
        );
    }
}

#[test]
fn a_storyline_marks_an_ender_who_comes_only_after_the_turn_in() {
    let blocked = |sql: &str| -> Vec<Value> {
        let story = ask(sql, "storyline", "--chain 2");
        let steps = story["steps"].as_array().unwrap().iter();
        steps
            .filter(|step| step["blocked"] == true)
            .map(|step| json!([step["quest"], step["state"], step["next"]["role"]]))
            .collect()
    };
    assert_eq!(blocked(MILL), [json!([2, "complete", "ender"])]);
    let fix = "INSERT INTO conditions (SourceTypeOrReferenceId, SourceGroup, SourceEntry, ElseGroup, ConditionTypeOrReference, ConditionValue1)
        VALUES (26, 171, 12, 1, 28, 2);";
    assert!(blocked(&format!("{MILL}{fix}")).is_empty());

    let zone = on(MILL, "storyline", "--zone 12").stdout;
    assert!(
        zone.contains("6 steps, 0 blocked")
            && zone.contains("The Miller's Rats (2). It can be taken only when"),
        "{zone}"
    );
}

#[test]
fn a_storyline_fills_in_the_quests_that_a_chain_leaves_out_and_its_giver_needs() {
    let sql = format!(
        "{MILL} INSERT INTO quest_template VALUES (4, 'Patrol', 0); INSERT INTO creature_queststarter (id, quest) VALUES (102, 4);"
    );
    let story = ask(&sql, "storyline", "--chain 4 --race 2");
    assert_eq!(
        story["steps"][0]["commands"].as_array().unwrap()[..2],
        ["quest 1 rewarded", "quest 2 rewarded"]
    );
    assert_eq!(story["steps"][0]["blocked"], false);
    assert_eq!(
        ask(&sql, "storyline", "--chain 4")["steps"][0]["blocked"],
        true
    );
}

#[test]
fn how_picks_the_spawn_of_an_entry_that_play_reaches_and_credits_a_loaded_script() {
    let sql = format!("{MILL} UPDATE creature SET id = 103 WHERE guid = 2;");
    assert!(says(
        &ask(&sql, "how", "--entry 103")["summary"],
        "Ghost (2) is visible"
    ));

    let sql = format!(
        "{MILL} INSERT INTO smart_scripts (entryorguid, source_type, action_type, action_param1, action_param2, target_type) VALUES (101, 0, 44, 172, 1, 7);"
    );
    let how = ask(&sql, "how", "--creature 3 --rules trinity");
    assert_eq!(
        (&how["reachable"], &how["rows"][0]["table"]),
        (&Value::Null, &json!("smart_scripts"))
    );
}

#[test]
fn browse_leads_from_a_phase_to_its_rows_and_from_a_quest_to_the_phase() {
    let phase = ask(MILL, "browse", "--for-phase 171");
    let [grants, members] = [0, 1].map(|index| &phase["sections"][index]["items"][0]);
    assert_eq!(grants["rows"][0]["table"], "phase_area");
    assert!(says(&grants["children"][0]["text"], "(2) is rewarded"));
    assert_eq!(members["children"][0]["text"], "Guard (2)");
    assert!(says(
        &ask(MILL, "browse", "--for-quest 2")["sections"][0],
        "Phase 171 is granted in area 12"
    ));
    assert!(says(
        &ask(WRATH, "browse", "--for-quest 2")["sections"][0],
        "Spell 500 with phase 2 is cast in area 12"
    ));

    let ground = ask(MILL, "browse", "--ground --area 10 --quest 2=rewarded");
    let phases = [0, 1].map(|index| &ground["areas"][index]["phases"]);
    assert_eq!(phases, [&json!([169]), &json!([169, 171])]);
}

#[test]
fn compare_splits_spawns_between_two_players_and_between_two_servers() {
    let players = ask(
        MILL,
        "compare",
        "--area 12 --phase 172 --b-do \"quest 2 rewarded\" --b-do \"phase 172 auto\"",
    );
    assert_eq!(
        players["creatures"],
        json!({ "only_a": [3], "only_b": [2], "both": [1], "neither": [4], "undetermined": [] })
    );

    // Holding 169 beside another phase is unphased under trinity alone.
    let sql = format!("{MILL} UPDATE creature SET PhaseId = 0 WHERE guid = 3;");
    let servers = ask(
        &sql,
        "compare",
        "--area 12 --quest 2=rewarded --rules firelands --b-rules trinity",
    );
    assert_eq!(
        (
            &servers["creatures"]["only_a"],
            &servers["creatures"]["only_b"]
        ),
        (&json!([]), &json!([3]))
    );
    assert_eq!(
        on(MILL, "compare", "--area 12 --b-do \"warp nowhere\"").status,
        2
    );
}

#[test]
fn authored_rows_load_and_do_what_they_say() {
    let player = "--area 12 --quest 1=rewarded --quest 2=complete";
    let rows = on(MILL, "author", &format!("{player} --new-phase 172")).stdout;
    assert_eq!(
        rows.matches("INSERT").count(),
        2,
        "quest 1 goes without saying: {rows}"
    );
    let sql = format!("{MILL}{rows}");
    assert!(
        sees(&ask(&sql, "see", player), 3)
            && !sees(&ask(&sql, "see", "--area 12 --quest 2=taken"), 3)
    );

    let player = "--map 571 --at 9,5,5 --quest 2=rewarded";
    let spawn = on(WRATH, "author", &format!("{player} --new-creature 101")).stdout;
    assert!(
        spawn.contains("`id1`") && spawn.contains("`phaseMask`") && !spawn.contains("PhaseId"),
        "{spawn}"
    );
    let sql = format!("{WRATH}{spawn}");
    assert!(
        sees(&ask(&sql, "see", player), 3) && !sees(&ask(&sql, "see", "--map 571 --at 9,5,5"), 3)
    );

    let rows = on(WRATH, "author", "--area 10 --quest 1=taken --new-phase 2").stdout;
    assert!(
        sees(
            &ask(
                &format!("{WRATH}{rows}"),
                "see",
                "--area 10 --quest 1=taken"
            ),
            2
        ),
        "{rows}"
    );
}

#[test]
fn how_reaches_highbank_as_soon_as_its_quest_is_complete() {
    let Some(corpus) = corpus() else { return };
    let how = run(
        &corpus,
        &format!("how {REAL_WORLD} --creature 250215 --json"),
    )
    .json();
    assert_eq!(
        how["commands"].as_array().unwrap().last().unwrap(),
        "quest 28598 complete"
    );
    let see = run(
        &corpus,
        &format!("see {REAL_WORLD} {} --json", replay(&how["commands"])),
    )
    .json();
    assert!(sees(&see, 250215));
}
