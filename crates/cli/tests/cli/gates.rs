//! The gates of sight and of quests beside phases, each from SQL to verdict.

use serde_json::json;

use crate::camp::{ask, condition, says, smart, verdict, why};

#[test]
fn a_spirit_healer_is_for_the_dead_and_the_living_are_not() {
    let sql = "UPDATE creature_template SET npcflag = 16384 WHERE entry = 102;";
    assert_eq!(verdict(sql, 2, &[]), "hidden");
    assert_eq!(verdict(sql, 2, &["set dead on"]), "visible");
    assert_eq!(verdict(sql, 1, &[".die"]), "hidden");
    assert_eq!(
        ask(sql, "how", "--creature 2")["commands"][2],
        "set dead on"
    );
}

#[test]
fn a_visibility_condition_decides_and_an_unset_fact_leaves_it_open() {
    let sql = condition([30, 0, 102], [8, 1, 0]);
    assert_eq!(verdict(&sql, 2, &[]), "hidden");
    assert_eq!(verdict(&sql, 2, &["quest 1 rewarded"]), "visible");
    assert_eq!(
        ask(&sql, "how", "--creature 2")["commands"][2],
        "quest 1 rewarded"
    );

    let sql = condition([30, 0, 102], [5, 72, 0b1110_0000]);
    assert!(says(&why(&sql, 2, &[])["tree"], "set reputation 72"));
    assert_eq!(verdict(&sql, 2, &[]), "undetermined");
    assert_eq!(verdict(&sql, 2, &["set reputation 72 friendly"]), "hidden");
    assert_eq!(verdict(&sql, 2, &[".modify reputation 72 9000"]), "visible");
    assert_eq!(
        ask(&sql, "how", "--creature 2")["commands"][2],
        "set reputation 72 honored"
    );
}

#[test]
fn a_script_that_hides_its_owner_is_certain_at_spawn_and_doubtful_on_a_timer() {
    let hides = |event| smart([102, 0, 0], [event, 0, 0], [47, 0, 0, 0], 1);
    let at_spawn = why(&hides(11), 2, &[]);
    assert_eq!(
        (&at_spawn["verdict"], &at_spawn["rows"][0]["table"]),
        (&json!("hidden"), &json!("smart_scripts"))
    );
    assert_eq!(verdict(&hides(11), 2, &["gm on"]), "visible");
    assert_eq!(verdict(&hides(1), 2, &[]), "undetermined");
}

#[test]
fn a_spawn_with_two_entries_may_be_either() {
    let sql = "UPDATE creature SET id2 = 105 WHERE guid = 2;";
    assert_eq!(verdict(sql, 2, &[]), "visible");
    for entry in [102, 105] {
        assert_eq!(
            ask(sql, "why", &format!("--entry {entry}"))["verdict"],
            "undetermined"
        );
    }
}

#[test]
fn a_value_in_an_unknown_column_leaves_its_row_undetermined_and_no_other() {
    let sql = "ALTER TABLE creature ADD realmMask INT DEFAULT 0; UPDATE creature SET realmMask = 4 WHERE guid IN (2, 3);";
    assert_eq!(
        [1, 2, 3].map(|guid| verdict(sql, guid, &[])),
        ["visible", "undetermined", "undetermined"]
    );
    assert!(says(&why(sql, 2, &[])["summary"], "realmMask"));
}

#[test]
fn a_disabled_quest_is_not_offered_and_opens_no_way() {
    let sql = condition([30, 0, 102], [8, 1, 0])
        + "INSERT INTO disables (sourceType, entry) VALUES (1, 1);";
    assert!(says(
        &ask(&sql, "why", "--for-quest 1")["tree"],
        "It is in disables"
    ));
    let how = ask(&sql, "how", "--creature 2");
    assert_eq!(how["reachable"], false);
    assert!(says(&how["tree"], "is in disables"), "{how}");
}

#[test]
fn a_quest_that_asks_for_a_skill_waits_for_it_to_be_set() {
    let sql = "INSERT INTO quest_template_addon (ID, RequiredSkillID, RequiredSkillPoints) VALUES (1, 185, 75);";
    let summary =
        |commands| ask(sql, "why", &format!("--for-quest 1 {commands}"))["summary"].clone();
    assert!(says(&summary(""), "may not be able to take it"));
    assert!(says(
        &summary("--do \".setskill 185 74\""),
        "cannot take it"
    ));
    assert!(!says(&summary("--do \"set skill 185 75\""), "take it"));
}

#[test]
fn the_two_phases_of_a_workshop_are_never_both_certain() {
    let sql = "
        INSERT INTO areatable_dbc (ID, ContinentID, ParentAreaID) VALUES (4197, 0, 0), (4539, 0, 4197);
        UPDATE creature SET zoneId = 4197, areaId = 4539, phaseMask = 16 * guid WHERE guid < 3;
        INSERT INTO spell_dbc (Id, DurationIndex, Effect_1, EffectAura_1, EffectMiscValue_1) VALUES (56618, 21, 6, 261, 16), (56617, 21, 6, 261, 32);
        INSERT INTO spell_area (spell, area, autocast) VALUES (56618, 4539, 1), (56617, 4539, 1);";
    let both = |commands| [1, 2].map(|guid| verdict(sql, guid, commands));
    assert_eq!(both(&[]), ["undetermined"; 2]);
    assert_eq!(both(&["set workshop 4539 horde"]), ["visible", "hidden"]);
    assert_eq!(
        both(&["set workshop 4539 horde", "set workshop 4539 alliance"]),
        ["hidden", "visible"]
    );
}
