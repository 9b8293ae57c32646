//! Entrances and exits that do not match, and what `why` says of them.

use phasescope_core::{TriggerId, Verdict};
use phasescope_engine::api::{Code, SavedSession};
use phasescope_engine::question;

use super::{Bench, NONE, wrath};

const DUNGEON: &str =
    "INSERT INTO areatrigger VALUES (1, 0, 100, 100, 0, 3), (2, 500, 10, 10, 0, 3);
    INSERT INTO areatrigger_teleport VALUES (1, 'In', 500, 20, 10, 0), (2, 'Out', 0, 110, 100, 0);
    INSERT INTO instance_template (map) VALUES (500);
    INSERT INTO dungeon_access_template (id, map_id, difficulty) VALUES (1, 500, 0);";

/// Has a trigger teleport by its script, once a quest is turned in.
pub(super) fn gated(trigger: u32, quest: u32, [map, x, y]: [u32; 3]) -> String {
    format!("INSERT INTO areatrigger_scripts VALUES ({trigger}, 'SmartTrigger');
        INSERT INTO smart_scripts (entryorguid, source_type, id, event_type, action_type, action_param1, target_type, target_x, target_y)
        VALUES ({trigger}, 2, 0, 46, 62, {map}, 7, {x}, {y});
        INSERT INTO conditions (SourceTypeOrReferenceId, SourceGroup, SourceEntry, SourceId, ConditionTypeOrReference, ConditionValue1)
        VALUES (22, 1, {trigger}, 2, 8, {quest});")
}

pub(super) fn dungeon(more: &str) -> Bench {
    wrath(&format!(
        "ALTER TABLE conditions ADD SourceId int NOT NULL DEFAULT 0; {DUNGEON} {more}"
    ))
}

#[test]
fn a_key_is_asked_of_both_teams_or_neither() {
    let code = Code::OddOneOut;
    let keys = |rows: &str| {
        dungeon(&format!(
            "INSERT INTO dungeon_access_requirements (dungeon_access_id, requirement_type, requirement_id, faction) VALUES {rows};"
        ))
    };
    assert_eq!(
        keys("(1, 2, 9, 0)").found(code),
        ["warning: map 500, trigger 1"]
    );
    keys("(1, 2, 9, 0)").assert_suggestion_mends(code);
    assert_eq!(
        [
            keys("(1, 2, 9, 2)").found(code),
            keys("(1, 2, 9, 0), (1, 2, 8, 1)").found(code)
        ],
        [NONE, NONE]
    );
    assert_eq!(
        dungeon("INSERT INTO access_requirement VALUES (500, 1, 0);")
            .found(code)
            .len(),
        1
    );
}

#[test]
fn an_exit_asks_no_more_than_its_entrance() {
    let (code, out) = (Code::OddOneOut, gated(2, 2, [0, 110, 100]));
    let mut strict = dungeon(&out);
    assert_eq!(strict.found(code), ["warning: trigger 2"]);
    assert!(
        strict.findings(code)[0]
            .message
            .text
            .contains("unless quest 2 is rewarded")
    );
    assert_eq!(
        dungeon(&(out.clone() + &gated(1, 2, [500, 20, 10]))).found(code),
        NONE
    );
    assert_eq!(dungeon(&gated(1, 2, [500, 20, 10])).found(code), NONE);

    let in_the_open = |there| {
        dungeon(&format!(
            "DELETE FROM instance_template; {out} {}",
            gated(1, there, [500, 20, 10])
        ))
        .found(code)
    };
    assert_eq!(
        in_the_open(1),
        ["warning: trigger 2"],
        "quest 2 follows quest 1"
    );
    assert_eq!(in_the_open(2), NONE);
}

#[test]
fn a_portal_object_is_a_way_out() {
    let code = Code::MapWithoutExit;
    let mut closed = dungeon("DELETE FROM areatrigger_teleport WHERE ID = 2;");
    assert_eq!(closed.found(code), ["warning: map 500"]);
    let portal = "INSERT INTO gameobject_template (entry, type, Data0) VALUES (202, 22, 600); INSERT INTO gameobject (guid, id, map) VALUES (1, 202, 500);
        INSERT INTO spell_dbc VALUES (600, '', 5, 0, 0);
        INSERT INTO spell_target_position (ID, MapID, PositionX, PositionY, PositionZ) VALUES (600, 0, 1, 2, 3);";
    assert_eq!(closed.found_after(portal, code), NONE);
}

#[test]
fn why_walks_a_player_with_no_place_into_the_trigger() {
    let why = |bench: &mut Bench, done: bool| {
        let mut from = SavedSession::default();
        from.login.quests.extend(done.then_some((
            phasescope_core::QuestId(2),
            phasescope_core::QuestState::Rewarded,
        )));
        let explanation = bench
            .0
            .ask(question::Why {
                subject: TriggerId(2).into(),
                from,
            })
            .unwrap()
            .explanation
            .unwrap();
        (explanation.verdict, explanation.summary.text)
    };
    let (verdict, summary) = why(&mut dungeon(""), false);
    assert!(
        verdict == Verdict::Visible && summary.contains("(110, 100, 0) on map 0"),
        "{summary}"
    );
    let mut scripted = dungeon(&gated(2, 2, [0, 7, 8]));
    let (verdict, summary) = why(&mut scripted, true);
    assert!(
        verdict == Verdict::Visible && summary.contains("(7, 8, 0)"),
        "{summary}"
    );
    assert_eq!(why(&mut scripted, false).0, Verdict::Hidden);
}
