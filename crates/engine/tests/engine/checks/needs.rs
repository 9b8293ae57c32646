//! The codes about what a quest needs: a planted fault and a near miss for each.

use phasescope_core::{Rules, SpawnId, Verdict};
use phasescope_engine::api::Code;

use super::{Bench, NONE, creatures, second_chapter, wrath};

/// Ada, who is in every phase, gives quest 3, which is to kill Bram.
fn hunt(mask: u32) -> String {
    creatures(&[[1, 100, 7, 0], [2, 101, mask, 50]])
        + "INSERT INTO creature_queststarter VALUES (100, 3); UPDATE quest_template SET RequiredNpcOrGo1 = 101 WHERE ID = 3;"
}

#[test]
fn a_target_must_be_visible_while_its_quest_is_taken() {
    let code = Code::QuestObjectiveHidden;
    let mut late = wrath(&(hunt(2) + &second_chapter(3, 64)));
    assert_eq!(late.found(code), ["error: quest 3, creature_entry 101"]);
    let finding = late.findings(code).remove(0);
    assert_eq!(
        late.set_up(&finding)
            .judge(SpawnId::creature(2))
            .unwrap()
            .verdict,
        Verdict::Hidden
    );
    assert_eq!(wrath(&(hunt(2) + &second_chapter(3, 74))).found(code), NONE);

    let stand_ins = [
        creatures(&[[3, 102, 1, 900]]) + "UPDATE creature_template SET KillCredit1 = 101 WHERE entry = 102;",
        "INSERT INTO spell_dbc VALUES (600, '', 134, 0, 101);".to_owned(),
        "INSERT INTO smart_scripts (entryorguid, event_type, action_type, action_param1) VALUES (100, 62, 33, 101);".to_owned(),
    ];
    for stand_in in stand_ins {
        assert_eq!(late.found_after(&stand_in, code), NONE, "{stand_in}");
    }
}

#[test]
fn one_source_of_a_quest_s_item_must_be_visible() {
    let code = Code::QuestObjectiveHidden;
    let world = |for_quest: u32| {
        second_chapter(3, 74)
            + &format!("UPDATE quest_template SET RequiredItemId1 = 9 WHERE ID = 3;
            INSERT INTO gameobject (guid, id) VALUES (1, 200);
            INSERT INTO gameobject_loot_template (Entry, Item, QuestRequired) VALUES (77, 9, {for_quest});")
    };
    let mut bench = wrath(&world(1));
    assert_eq!(bench.found(code), ["error: quest 3"]);
    let another =
        creatures(&[[1, 100, 2, 0]]) + "INSERT INTO creature_questitem VALUES (100, 0, 9, 0);";
    assert_eq!(bench.found_after(&another, code), NONE);
    assert_eq!(wrath(&world(0)).found(code), NONE, "it can be traded");
}

#[test]
fn every_way_into_a_quest_must_show_its_target() {
    let code = Code::QuestObjectiveHidden;
    let opened = |groups: [u32; 2]| {
        let rows = format!(
            "INSERT INTO conditions VALUES (19, 0, 3, {}, 8, 1, 0, 0), (19, 0, 3, {}, 8, 4, 0, 0);",
            groups[0], groups[1]
        );
        wrath(&(hunt(2) + &second_chapter(1, 64) + &rows))
    };
    let mut either = opened([0, 1]);
    assert_eq!(either.found(code), ["warning: quest 3, creature_entry 101"]);
    let message = either.findings(code).remove(0).message.text;
    assert!(
        message.contains("quest 4 is rewarded") && message.contains("quest 1 is not taken"),
        "{message}"
    );
    assert_eq!(opened([0, 0]).found(code), NONE);
    assert_eq!(either.found_after(&second_chapter(4, 64), code), NONE);
    // A giver in the phase lets nobody else in.
    assert_eq!(
        either.found_after("UPDATE creature SET phaseMask = 2;", code),
        NONE
    );

    let for_orcs = hunt(2) + &second_chapter(3, 74) + "UPDATE spell_area SET racemask = 2;";
    assert_eq!(wrath(&for_orcs).found(code).len(), 1);
}

#[test]
fn a_target_must_be_on_every_difficulty() {
    let code = Code::QuestObjectiveHidden;
    let dungeon = |mask: u32| {
        let others = creatures(&[[3, 102, 1, 100], [4, 102, 1, 200]]);
        wrath(&format!(
            "{}{others} UPDATE creature SET map = 556, spawnMask = IF(guid = 2, {mask}, 3);",
            hunt(1)
        ))
    };
    assert_eq!(
        dungeon(1).found(code),
        ["warning: quest 3, creature_entry 101"]
    );
    dungeon(1).assert_suggestion_mends(code);
    assert_eq!(
        [dungeon(3).found(code), dungeon(2).found(code)],
        [NONE, NONE]
    );
}

#[test]
fn a_chain_that_reaches_a_giver_with_no_spawn_stops() {
    let code = Code::QuestGiverMissing;
    let world = creatures(&[[1, 100, 1, 0]])
        + "INSERT INTO creature_queststarter VALUES (100, 1), (101, 2), (101, 3); INSERT INTO creature_questender VALUES (102, 1);";
    let mut bench = wrath(&world);
    assert_eq!(bench.found(code), ["warning: quest 2"]);
    assert_eq!(bench.unsettled(code), ["quest 3: Add the core's source."]);
    assert_eq!(bench.found(Code::QuestEnderMissing), ["warning: quest 1"]);
    for excuse in [
        "INSERT INTO spell_dbc VALUES (600, '', 28, 0, 101);",
        "INSERT INTO disables VALUES (1, 2, 0, '', '', '');",
    ] {
        assert_eq!(bench.found_after(excuse, code), NONE, "{excuse}");
    }

    let updates = "INSERT INTO creature (guid, id1, map, phaseMask, position_x, position_y, position_z) VALUES (1, 100, 0, 1, 0, 0, 0);
        INSERT INTO creature_queststarter VALUES (100, 1); INSERT INTO creature_questender VALUES (102, 1);";
    let lint = Bench::new(Rules::AzerothCore, vec![super::sql("update.sql", updates)]).lint();
    assert!(
        lint.problems.is_empty()
            && lint
                .unchecked
                .iter()
                .any(|gap| gap.contains("the spawn table is not whole")),
        "{lint:?}"
    );
}

#[test]
fn a_step_whose_aura_the_server_does_not_take_back_needs_a_relog() {
    // The condition stops holding at the turn-in, and only a row that names the quest itself is looked at then.
    let world = |end: u32| {
        let world = format!("INSERT INTO creature (guid, id, zoneId, areaId, PhaseId) VALUES (1, 100, 10, 11, 170), (2, 101, 10, 11, 169);
            INSERT INTO creature_questender VALUES (100, 1); INSERT INTO creature_queststarter VALUES (101, 2);
            INSERT INTO spelleffect_dbc VALUES (1, 500, 6, 261, 0, 0, 170);
            INSERT INTO conditions VALUES (28, 500, 11, 0, 47, 1, 10, 0);
            INSERT INTO spell_area (spell, area, quest_end) VALUES (500, 11, {end});");
        Bench::world(Rules::Trinity, &world)
    };
    let mut stale = world(0);
    assert_eq!(
        stale.found(Code::NeedsRelog),
        ["warning: quest 1, creature 2"]
    );
    let finding = stale.findings(Code::NeedsRelog).remove(0);
    let (session, giver) = (stale.set_up(&finding), SpawnId::creature(2));
    let verdicts = [session.judge(giver), session.relogged().judge(giver)]
        .map(|judged| judged.unwrap().verdict);
    assert_eq!(verdicts, [Verdict::Hidden, Verdict::Visible]);
    assert_eq!(world(1).found(Code::NeedsRelog), NONE);
}

#[test]
fn a_script_at_hand_leaves_a_hidden_giver_unsettled() {
    let code = Code::QuestGiverHidden;
    let world = |x| {
        creatures(&[[1, 100, 2, 0], [2, 101, 1, x]])
            + &second_chapter(3, 64)
            + "INSERT INTO creature_queststarter VALUES (100, 3); UPDATE creature_template SET AIName = 'SmartAI';
            INSERT INTO spell_dbc VALUES (600, '', 6, 261, 2);
            INSERT INTO smart_scripts (entryorguid, event_type, action_type, action_param1, target_type) VALUES (101, 64, 11, 600, 7);"
    };
    let mut near = wrath(&world(20));
    assert!(near.found(code).is_empty() && near.unsettled(code)[0].contains("`how`"));
    assert!(
        near.lint()
            .unchecked
            .iter()
            .any(|gap| gap.contains("quest-giver-hidden (quest 3)"))
    );
    assert_eq!(wrath(&world(2000)).found(code), ["warning: quest 3"]);
}
