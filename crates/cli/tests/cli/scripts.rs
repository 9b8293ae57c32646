//! Spells and database scripts: what a session makes of them, and the ways that `how` finds through them.

use serde_json::{Value, json};

use crate::camp::{CAMP, ask, condition, says, smart, verdict, why};
use crate::support::{folder, run};

const GOSSIP: &str = "
    UPDATE creature_template SET npcflag = 1, gossip_menu_id = 7 WHERE entry = 102;
    INSERT INTO gossip_menu_option (MenuID, OptionID, OptionText) VALUES (7, 0, 'Show me.');";

/// The commands of a way, without its travel.
#[track_caller]
fn way(how: &Value) -> Vec<&str> {
    assert_eq!(how["reachable"], true, "{how}");
    let commands = how["commands"]
        .as_array()
        .unwrap()
        .iter()
        .map(|command| command.as_str().unwrap());
    commands
        .filter(|command| !command.starts_with("go ") && !command.starts_with("map "))
        .collect()
}

#[test]
fn a_timed_reward_ends_by_waiting_and_is_over_at_login() {
    let sql = "UPDATE quest_template SET RewardSpell = 501 WHERE ID = 1;";
    assert_eq!(verdict(sql, 3, &["quest 1 rewarded", "wait 29"]), "visible");
    assert_eq!(
        verdict(sql, 3, &["quest 1 rewarded", "wait 29", "relog", "wait 1"]),
        "hidden"
    );
    assert_eq!(
        ask(sql, "why", "--creature 3 --quest 1=rewarded")["verdict"],
        "hidden"
    );
}

#[test]
fn a_timed_reward_is_a_way_only_nearby_and_says_how_long_it_lasts() {
    let sql = "UPDATE quest_template SET RewardSpell = 501 WHERE ID = 1;";
    let near = ask(sql, "how", "--creature 3");
    assert_eq!(way(&near), ["quest 1 rewarded"]);
    assert!(says(&near["summary"], "for 30 seconds only"), "{near}");
    assert_ne!(ask(sql, "how", "--creature 4")["reachable"], true);
}

#[test]
fn an_aura_stays_inside_its_area_group() {
    let sql = "
        INSERT INTO areagroup_dbc (ID, AreaID_1) VALUES (3, 12);
        UPDATE spell_dbc SET RequiredAreasID = 3 WHERE Id = 500;
        UPDATE quest_template SET RewardSpell = 500 WHERE ID = 1;";
    assert_eq!(verdict(sql, 3, &["quest 1 rewarded"]), "visible");
    assert_eq!(
        verdict(sql, 3, &["quest 1 rewarded", "area 13", "area 12"]),
        "hidden"
    );
    assert_ne!(ask(sql, "how", "--creature 4")["reachable"], true);
}

#[test]
fn death_ends_an_aura() {
    assert_eq!(verdict("", 3, &["cast 500"]), "visible");
    assert_eq!(verdict("", 3, &["cast 500", ".die", ".revive"]), "hidden");
}

#[test]
fn a_spell_for_its_caster_phases_the_creature_unless_the_player_is_made_to_cast_it() {
    let on_gossip = |action, spell| {
        GOSSIP.to_owned() + &smart([102, 0, 0], [62, 7, 0], [action, spell, 0, 0], 7)
    };
    let after = |sql: &str| [3, 2].map(|guid| verdict(sql, guid, &["gossip 2 7 0"]));
    assert_eq!(after(&on_gossip(11, 500)), ["hidden", "hidden"]);
    assert_eq!(after(&on_gossip(134, 500)), ["visible", "hidden"]);
    let forcing = "INSERT INTO spell_dbc (Id, Effect_1, EffectTriggerSpell_1, ImplicitTargetA_1) VALUES (502, 140, 500, 25);";
    let forced = on_gossip(11, 502) + forcing;
    assert_eq!(after(&forced), ["visible", "hidden"]);
    assert_eq!(way(&ask(&forced, "how", "--creature 3")), ["gossip 2 7 0"]);
    assert_ne!(
        ask(&on_gossip(11, 500), "how", "--creature 3")["reachable"],
        true
    );
}

#[test]
fn how_meets_the_conditions_of_a_gossip_option_and_waits_for_its_timed_list() {
    let sql = [
        GOSSIP.to_owned(),
        condition([15, 7, 0], [9, 1, 0]),
        smart([102, 0, 0], [62, 7, 0], [80, 10200, 0, 0], 1),
        smart([10200, 9, 0], [0, 4000, 4000], [134, 500, 0, 0], 7),
    ]
    .concat();
    let how = ask(&sql, "how", "--creature 3");
    assert_eq!(way(&how), ["quest 1 taken", "gossip 2 7 0", "wait 4"]);
    assert_eq!(verdict(&sql, 3, &["gossip 2 7 0", "wait 4"]), "hidden");
    assert!(says(
        &why(&sql, 3, &["quest 1 taken", "gossip 2 7 0", "wait 4"])["rows"],
        "smart_scripts"
    ));
}

#[test]
fn a_script_runs_only_for_an_owner_who_is_seen() {
    let sql = smart([103, 0, 0], [64, 0, 0], [134, 501, 0, 0], 7);
    assert_eq!(verdict(&sql, 3, &["talk 3"]), "hidden");
    assert_ne!(ask(&sql, "how", "--creature 3")["reachable"], true);
}

#[test]
fn clicks_objects_and_items_are_ways() {
    let click = "INSERT INTO npc_spellclick_spells VALUES (102, 500, 1, 0);";
    assert_eq!(way(&ask(click, "how", "--creature 3")), ["click 2"]);
    let object = "
        INSERT INTO gameobject_template (entry, type, Data1, Data10) VALUES (70, 10, 1, 500);
        INSERT INTO gameobject (guid, id, map, zoneId, areaId, position_x, position_y, position_z) VALUES (9, 70, 0, 10, 12, 20, 5, 5);";
    assert_eq!(
        way(&ask(object, "how", "--creature 3")),
        ["quest 1 taken", "use 9"]
    );
    let item = |trigger| {
        format!(
            "INSERT INTO item_template (entry, spellid_1, spelltrigger_1) VALUES (60, 500, {trigger});"
        )
    };
    assert_eq!(
        way(&ask(&item(0), "how", "--creature 3")),
        ["set item 60 1", "use item 60"]
    );
    assert_eq!(
        way(&ask(&item(5), "how", "--creature 3")),
        ["set item 60 1"]
    );
    assert_eq!(
        verdict(&item(5), 3, &[".additem 60", "set item 60 0"]),
        "hidden"
    );
}

#[test]
fn what_combat_or_chance_decides_is_undetermined_and_names_its_row() {
    let in_combat = ask(
        &smart([102, 0, 0], [4, 0, 0], [134, 500, 0, 0], 7),
        "how",
        "--creature 3",
    );
    assert_eq!(
        (&in_combat["reachable"], &in_combat["rows"][0]["table"]),
        (&Value::Null, &json!("smart_scripts"))
    );
    let by_chance = smart([102, 0, 0], [64, 0, 0], [134, 500, 0, 0], 7)
        + "UPDATE smart_scripts SET event_chance = 50;";
    let after = why(&by_chance, 3, &["talk 2"]);
    assert_eq!(after["verdict"], "undetermined");
    assert!(says(&after["rows"], "smart_scripts"));
}

#[test]
fn a_phase_left_over_from_another_zone_is_no_way() {
    let how = ask(
        &smart([101, 0, 0], [19, 1, 0], [44, 3, 0, 0], 7),
        "how",
        "--creature 4",
    );
    assert_ne!(how["reachable"], true);
    assert!(says(&how["alternatives"], "leftover"), "{how}");
}

#[test]
fn a_summon_gives_and_takes_quests_in_a_storyline() {
    let sql = smart([101, 0, 0], [20, 1, 0], [12, 105, 3, 60_000], 1)
        + "INSERT INTO quest_template_addon (ID, PrevQuestID) VALUES (2, 1);
        INSERT INTO creature_queststarter (id, quest) VALUES (105, 2);
        INSERT INTO creature_questender (id, quest) VALUES (105, 2);";
    let story = ask(&sql, "storyline", "--zone 10");
    let meetings = story["steps"]
        .as_array()
        .unwrap()
        .iter()
        .map(|step| &step["next"])
        .filter(|next| !next.is_null());
    assert_eq!(
        meetings.map(|next| &next["verdict"]).collect::<Vec<_>>(),
        ["visible"; 4]
    );
    let entry = |wait| {
        ask(
            &sql,
            "why",
            &format!(
                "--entry 105 --map 0 --at 5,5,5 --do \"quest 1 rewarded\" --do \"wait {wait}\""
            ),
        )["verdict"]
            .clone()
    };
    assert_eq!([entry(59), entry(60)], ["visible", "undetermined"]);
}

#[test]
fn scripts_that_set_each_other_off_are_stopped_and_reported() {
    let sql = smart([102, 0, 0], [64, 0, 0], [45, 1, 1, 0], 1)
        + &smart([102, 0, 1], [38, 1, 1], [45, 1, 1, 0], 1);
    let see = ask(&sql, "see", "--map 0 --at 5,5,5 --do \"talk 2\"");
    assert!(
        says(&see, "without end") && says(&see, "world.sql"),
        "{see}"
    );
}

#[test]
fn how_cites_the_code_of_the_zone_and_none_of_another() {
    let sql = format!(
        "{CAMP} ALTER TABLE creature_template ADD ScriptName TEXT; UPDATE creature_template SET ScriptName = 'npc_scout' WHERE entry = 102;"
    );
    let code = "enum { SPELL_VEIL = 500 };
        struct npc_scout : ScriptedAI {
            void Greet(Player* player) { player->CastSpell(player, SPELL_VEIL, true); }
        };
        void AddSC_camp() { RegisterCreatureAI(npc_scout); }";
    let folder = folder(&[("world.sql", &sql), ("camp.cpp", code)]);
    let how = |guid| {
        run(
            folder.path(),
            &format!("how world.sql camp.cpp --creature {guid} --json"),
        )
        .json()
    };
    let near = how(3);
    assert_eq!(
        (&near["reachable"], &near["rows"][0]["line"]),
        (&Value::Null, &json!(3)),
        "{near}"
    );
    assert!(
        says(&near["summary"], "npc_scout") && says(&near["summary"], "spell 500"),
        "{near}"
    );
    let far = how(4);
    assert!(
        !says(&far["summary"], "npc_scout") && !says(&far["summary"], "spell 500"),
        "{far}"
    );
    assert_eq!(far["reachable"], Value::Null);
}
