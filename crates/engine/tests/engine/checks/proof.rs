//! Diff on each thing that can change for players, and on when it may say that nothing does.

use phasescope_core::{EventId, SpawnId, SpellId};
use phasescope_engine::api::{Code, Diff, Note, Severity};

use super::doors::{dungeon, gated};
use super::{Bench, creatures, second_chapter, wrath};

const NOTHING: &str = "Nothing changes in what players see, are offered or can enter.";
const BRAM: SpawnId = SpawnId::creature(2);

/// Ada gives quest 2 in the phase that quest 1 opens. Bram is in the ordinary world.
fn camp(more: &str) -> Bench {
    let rows = "INSERT INTO creature_queststarter VALUES (100, 2); UPDATE creature_template SET AIName = 'SmartAI';";
    wrath(&(creatures(&[[1, 100, 2, 0], [2, 101, 1, 50]]) + &second_chapter(1, 64) + rows + more))
}

fn said(notes: &[Note]) -> Vec<&str> {
    notes.iter().map(|note| &*note.text.text).collect()
}

/// Each step, as its stretch and how many spawns appear and vanish.
fn steps(diff: &Diff) -> Vec<(&str, usize, usize)> {
    diff.steps
        .iter()
        .map(|step| (&*step.when.text, step.appear.len(), step.vanish.len()))
        .collect()
}

#[test]
fn nothing_changes_only_when_that_is_proven() {
    let mut bench = camp("");
    let harmless = [
        "UPDATE creature_template SET name = 'Bramwell' WHERE entry = 101;",
        "DELETE FROM spell_area; INSERT INTO spell_area (spell, area, quest_start, quest_start_status) VALUES (500, 11, 1, 64);",
        "INSERT INTO smart_scripts (entryorguid, event_type, action_type) VALUES (101, 4, 1);",
    ];
    for patch in harmless {
        let diff = bench.diff(patch);
        assert_eq!(diff.calm(), Some(NOTHING), "{patch}: {diff:?}");
    }
    let open = [
        (
            "INSERT INTO smart_scripts (entryorguid, event_type, action_type, action_param1, target_type) VALUES (101, 64, 11, 501, 7);",
            "1 script",
        ),
        (
            "INSERT INTO event_scripts (id, command, datalong) VALUES (1, 10, 100);",
            "event_scripts",
        ),
        (
            "UPDATE creature_template SET ScriptName = 'npc_bram' WHERE entry = 101;",
            "npc_bram",
        ),
        (
            "INSERT INTO spell_linked_spell VALUES (7, 501, 0, '');",
            "Third Chapter",
        ),
        ("UPDATE creature SET Nothing = 1;", "did not run"),
    ];
    for (patch, named) in open {
        let diff = bench.diff(patch);
        assert!(
            diff.calm() != Some(NOTHING) && said(&diff.untold).concat().contains(named),
            "{patch}: {diff:?}"
        );
    }
}

#[test]
fn a_deleted_row_shows_although_a_script_gives_the_same_phase() {
    let script = "INSERT INTO spell_dbc VALUES (600, '', 6, 261, 2);
        INSERT INTO smart_scripts (entryorguid, event_type, action_type, action_param1, target_type) VALUES (101, 64, 11, 600, 7);";
    let diff = camp(script).diff("UPDATE creature_template SET name = 'x';\nDELETE FROM spell_area WHERE spell = 7;\nDELETE FROM spell_area WHERE spell = 500;");
    assert_eq!(
        steps(&diff),
        [("In area 11, once quest 1 is rewarded", 1, 1)]
    );
    let hidden = diff
        .added
        .iter()
        .find(|problem| problem.code == Code::QuestGiverHidden)
        .unwrap();
    let blamed: Vec<_> = hidden.findings[0].0.evidence[0]
        .rows
        .iter()
        .map(|row| row.changed.clone().unwrap())
        .collect();
    assert!(
        diff.fails()
            && blamed
                .iter()
                .any(|line| (&*line.file, line.line) == ("fix.sql", 3)),
        "{blamed:?}"
    );

    let replaced = camp("").diff(&format!("DELETE FROM spell_area; {script}"));
    assert!(
        !replaced.fails()
            && said(&replaced.untold)
                .concat()
                .contains("quest-giver-hidden"),
        "{replaced:?}"
    );
}

#[test]
fn difficulties_events_and_pools_count() {
    let diff = camp("UPDATE creature SET map = 556;")
        .diff("UPDATE creature SET spawnMask = 3 WHERE guid = 2;");
    assert_eq!(
        steps(&diff),
        [(
            "In area 11, until quest 1 is rewarded, on difficulty 1",
            1,
            0
        )]
    );

    let link = "INSERT INTO game_event_creature VALUES (5, 2);";
    assert_eq!(
        steps(&camp("").diff(link)),
        [(
            "In area 11, until quest 1 is rewarded, outside event 5",
            0,
            1
        )]
    );
    let diff = camp(link).diff("DELETE FROM creature WHERE guid = 2;");
    assert!(diff.steps[0].vanish == [BRAM] && diff.steps[0].login.events.contains(&EventId(5)));

    let pool = creatures(&[[3, 101, 1, 90]])
        + "INSERT INTO pool_template VALUES (1, 1, ''); INSERT INTO pool_creature VALUES (2, 1, 0, ''), (3, 1, 0, '');";
    let diff = camp(&pool).diff("UPDATE creature SET phaseMask = 3 WHERE guid = 2;");
    assert!(
        diff.steps[0].appear == [BRAM]
            && said(&diff.steps[0].effects)
                .concat()
                .contains("picked by a pool")
    );
    assert_eq!(
        camp(&creatures(&[[3, 101, 1, 90]]))
            .diff(&pool[pool.find("INSERT INTO pool").unwrap()..])
            .steps[0]
            .undetermined
            .len(),
        2
    );
}

#[test]
fn trigger_npcs_invisibility_and_scripted_phases_count() {
    let diff = camp("").diff("UPDATE creature_template SET flags_extra = 128 WHERE entry = 101;");
    assert_eq!(diff.steps[0].vanish, [BRAM]);

    let veil = "INSERT INTO spell_dbc VALUES (601, '', 6, 18, 7), (602, '', 6, 19, 7); INSERT INTO creature_addon (guid, auras) VALUES (2, '601');";
    assert_eq!(camp("").diff(veil).steps[0].vanish, [BRAM]);
    let diff = camp(veil).diff("INSERT INTO spell_area (spell, area, quest_start, quest_start_status) VALUES (602, 11, 3, 8);");
    assert!(
        diff.steps.iter().any(|step| step.appear == [BRAM]),
        "{diff:?}"
    );

    let diff = camp("").diff(&creatures(&[[3, 101, 4, 90]]));
    assert!(
        diff.steps[0].appear == [SpawnId::creature(3)]
            && diff.steps[0].login.auras == [SpellId(501)],
        "{diff:?}"
    );
}

#[test]
fn deleting_the_last_spawn_of_a_giver_fails_however_partial_the_table() {
    let diff = camp("").diff("\nDELETE FROM creature WHERE guid = 1;");
    let [problem] = &diff.added[..] else {
        panic!("{:?}", diff.added)
    };
    assert_eq!(
        (problem.code, problem.severity),
        (Code::QuestGiverMissing, Severity::Error)
    );
    assert_eq!(
        problem.findings[0].0.rows()[0]
            .changed
            .as_ref()
            .unwrap()
            .line,
        2
    );
    assert_eq!(said(&diff.moves), ["No spawn is left of Ada (entry 100)."]);

    let hunt = "UPDATE quest_template SET RequiredNpcOrGo1 = 101 WHERE ID = 3;";
    assert_eq!(
        camp(hunt)
            .diff("DELETE FROM creature WHERE guid = 2;")
            .added[0]
            .code,
        Code::QuestObjectiveMissing
    );
    let restored = camp(&format!("{hunt} DELETE FROM creature WHERE guid = 2;"))
        .diff(&creatures(&[[2, 101, 1, 50]]));
    assert_eq!(restored.mended[0].code, Code::QuestObjectiveMissing);
}

#[test]
fn offers_count() {
    let mut bench = camp("");
    assert_eq!(
        said(
            &bench
                .diff("UPDATE quest_template_addon SET PrevQuestID = 3 WHERE ID = 2;")
                .offers
        ),
        [
            "Quest 2 is now offered when quest 1 is not rewarded.",
            "Quest 2 is no longer offered when quest 3 is not rewarded."
        ]
    );
    assert_eq!(
        said(
            &bench
                .diff("UPDATE creature_queststarter SET id = 101;")
                .offers
        ),
        [
            "Quest 2 is now given by Bram (entry 101).",
            "Quest 2 is no longer given by Ada (entry 100)."
        ]
    );
    assert_eq!(
        said(
            &bench
                .diff("INSERT INTO disables VALUES (1, 2, 0, '', '', '');")
                .offers
        ),
        ["Quest 2 is no longer offered."]
    );
}

#[test]
fn portals_count_with_their_gates_and_arrivals() {
    let mut bench = dungeon("");
    let mut portals = |patch: &str| said(&bench.diff(patch).portals).join(" ");
    assert_eq!(
        portals("UPDATE areatrigger_teleport SET target_position_x = 25 WHERE ID = 1;"),
        "In (trigger 1) now arrives at (25, 10, 0) on map 500, 5 yards from where it did."
    );
    assert_eq!(
        portals("DELETE FROM areatrigger_teleport WHERE ID = 2;"),
        "Out (trigger 2) no longer leads to (110, 100, 0) on map 0."
    );
    assert_eq!(
        portals("UPDATE areatrigger SET radius = 9 WHERE entry = 1;"),
        "In (trigger 1) has another place, size or phase."
    );
    let key = portals(
        "INSERT INTO dungeon_access_requirements (dungeon_access_id, requirement_type, requirement_id, faction) VALUES (1, 2, 9, 2);",
    );
    assert!(
        key.contains("no longer lets a player through") && key.contains("does not carry item 9"),
        "{key}"
    );
    assert!(
        portals(&gated(2, 2, [0, 110, 100]))
            .contains("no longer lets a player through when quest 2")
    );
}

#[test]
fn every_list_is_whole() {
    let many: Vec<[u32; 4]> = (10..400).map(|guid| [guid, 101, 1, guid * 10]).collect();
    let diff = camp("").diff(&creatures(&many));
    assert_eq!(diff.steps[0].effects[0].details.len(), 390);
    assert_eq!(diff.tables[0].changes[0].keys.len(), 390);
}
