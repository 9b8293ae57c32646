//! The codes about conditions and client tables: a planted fault and a near miss for each.

use phasescope_core::{PhaseId, QuestId, QuestState, Rules};
use phasescope_engine::api::Code;

use super::{Bench, NONE, area_table, gate};

const ROW: &str = "INSERT INTO phase_area VALUES (11, 170);";
const ERROR: [&str; 1] = ["error: area 11, phase 170"];

fn gated(rules: Rules, rows: &[[i32; 5]]) -> Bench {
    let areas = area_table("dbc", &[(10, 0), (11, 10), (12, 11), (20, 0)]);
    Bench::world_with(rules, vec![areas], &(gate(11, 170, rows) + ROW))
}

#[test]
fn negations_in_two_else_groups_are_always_true() {
    for rules in [Rules::Firelands, Rules::Trinity] {
        let code = Code::ConditionAlwaysTrue;
        let mut bench = gated(rules, &[[1, 8, 1, 0, 1], [2, 28, 1, 0, 1]]);
        assert_eq!(bench.found(code), ERROR);
        bench.assert_suggestion_mends(code);
        let finding = bench.findings(code).remove(0);
        let session = bench.set_up(&finding);
        assert!(session.phasing().shift().holds(PhaseId(170)));
        assert!(session.player().quest(QuestId(1)) >= QuestState::Complete);

        assert_eq!(
            gated(rules, &[[1, 8, 1, 0, 1], [1, 28, 1, 0, 1]]).found(code),
            NONE
        );
        assert_eq!(
            gated(rules, &[[1, 8, 1, 0, 1], [2, 28, 3, 0, 1]]).found(code),
            NONE
        );
    }
}

#[test]
fn two_states_of_one_quest_are_never_true() {
    for rules in [Rules::Firelands, Rules::Trinity] {
        let code = Code::ConditionNeverTrue;
        let mut bench = gated(rules, &[[0, 8, 1, 0, 0], [0, 9, 1, 0, 0]]);
        assert_eq!(bench.found(code), ERROR);
        bench.assert_suggestion_mends(code);
        assert_eq!(
            gated(rules, &[[0, 8, 1, 0, 0], [0, 9, 2, 0, 0]]).found(code),
            NONE
        );
        // Quest 2 follows quest 1.
        let out_of_order = gated(rules, &[[0, 8, 2, 0, 0], [0, 9, 1, 0, 0]]).found(code);
        assert_eq!(out_of_order, ["warning: area 11, phase 170"]);
    }
}

#[test]
fn a_repeatable_quest_is_never_rewarded_under_trinity_and_cannot_be_taken_again_under_firelands() {
    let repeatable = "INSERT INTO quest_template_addon (ID, SpecialFlags) VALUES (3, 1);";
    let found = |rules, rows| gated(rules, rows).found_after(repeatable, Code::ConditionNeverTrue);
    assert_eq!(found(Rules::Trinity, &[[0, 8, 3, 0, 0]]), ERROR);
    assert_eq!(
        found(Rules::Firelands, &[[0, 8, 3, 0, 0], [0, 9, 3, 0, 0]]),
        ERROR
    );
}

#[test]
fn tests_of_place_are_tried_in_every_sub_area_and_live_state_both_ways() {
    let found = |rows, code| gated(Rules::Trinity, rows).found(code);
    assert_eq!(found(&[[0, 23, 20, 0, 0]], Code::ConditionNeverTrue), ERROR);
    assert_eq!(
        found(&[[0, 23, 10, 0, 0]], Code::ConditionAlwaysTrue),
        ERROR
    );
    assert_eq!(
        found(
            &[[0, 17, 5, 1, 0], [1, 17, 5, 1, 1]],
            Code::ConditionAlwaysTrue
        ),
        ERROR
    );
    for rows in [
        &[[0, 23, 12, 0, 0]][..],
        &[[0, 36, 0, 0, 0]],
        &[[0, 2, 5, 1, 0], [1, 2, 6, 1, 1]],
    ] {
        assert_eq!(gated(Rules::Trinity, rows).lint().problems, [], "{rows:?}");
    }
}

#[test]
fn a_spell_area_row_can_fit_nobody() {
    for rules in [Rules::Trinity, Rules::AzerothCore] {
        let row = |end| {
            format!(
                "INSERT INTO spell_area (spell, area, quest_start, quest_end) VALUES (500, 11, 1, {end});"
            )
        };
        assert_eq!(
            Bench::world(rules, &row(1)).found(Code::ConditionNeverTrue),
            ["error: area 11, spell 500"]
        );
        assert_eq!(
            Bench::world(rules, &row(2)).found(Code::ConditionNeverTrue),
            NONE
        );
    }
}

#[test]
fn a_dropped_condition_says_what_the_gate_becomes() {
    let code = Code::ConditionDropped;
    let race = [[0, 16, 1, 0, 0]];
    let message = gated(Rules::Firelands, &race)
        .findings(code)
        .remove(0)
        .message
        .text;
    assert!(
        message.contains("no condition type 16") && message.ends_with("applies to everyone."),
        "{message}"
    );
    assert_eq!(gated(Rules::Trinity, &race).found(code), NONE);
    assert_eq!(
        gated(Rules::Trinity, &[[0, 8, 99, 0, 0]]).found(code),
        ERROR
    );
    assert_eq!(
        gated(Rules::Firelands, &[[0, 8, 99, 0, 0]]).found(code),
        NONE
    );
    gated(Rules::Trinity, &[[0, 4, 12, 0, 0]]).assert_suggestion_mends(code);
}

#[test]
fn a_condition_with_the_wrong_area_is_moved_to_its_row() {
    for (rules, area) in [
        (Rules::Trinity, 12),
        (Rules::Firelands, 12),
        (Rules::Firelands, 0),
    ] {
        let areas = area_table("dbc", &[(11, 0), (12, 11)]);
        let mut bench = Bench::world_with(
            rules,
            vec![areas],
            &(gate(area, 170, &[[0, 8, 1, 0, 0]]) + ROW),
        );
        assert_eq!(
            bench.found(Code::ConditionDropped),
            [format!("error: area {area}, phase 170")]
        );
        let sql = bench.suggested(Code::ConditionDropped);
        let diff = bench.diff(&sql);
        assert_eq!((diff.mended.len(), diff.added.len()), (1, 0));
        assert_eq!(
            diff.steps[0].when.text,
            "In area 11, until quest 1 is rewarded"
        );
    }
}

#[test]
fn no_fix_is_suggested_between_areas_that_are_not_known_to_be_related() {
    let mut bench = Bench::world(Rules::Trinity, &(gate(12, 170, &[[0, 8, 1, 0, 0]]) + ROW));
    assert_eq!(
        bench.found(Code::ConditionDropped),
        ["error: area 12, phase 170"]
    );
    assert_eq!(bench.suggested(Code::ConditionDropped), "");
}

#[test]
fn references_that_lead_back_to_themselves_are_a_cycle() {
    let lists = |last| {
        format!(
            "INSERT INTO conditions (SourceTypeOrReferenceId, ConditionTypeOrReference) VALUES (-1, -2), (-1, -3), (-2, -3), (-3, {last});"
        )
    };
    let mut bench = gated(Rules::Trinity, &[[0, -1, 0, 0, 0]]);
    assert_eq!(bench.found_after(&lists(-1), Code::ConditionCycle), ERROR);
    assert_eq!(bench.found_after(&lists(-4), Code::ConditionCycle), NONE);
    assert_eq!(
        gated(Rules::Trinity, &[]).found_after(&lists(-1), Code::ConditionCycle),
        ["warning: "]
    );
}

#[test]
fn areas_that_are_their_own_ancestors_are_a_cycle() {
    let found = |rules, top| {
        Bench::new(
            rules,
            vec![area_table("dbc", &[(9, 10), (10, 11), (11, top)])],
        )
        .found(Code::AreaCycle)
    };
    assert_eq!(found(Rules::Trinity, 10), ["error: area 10"]);
    assert_eq!(found(Rules::Firelands, 11), ["warning: area 11"]);
    assert_eq!(found(Rules::Trinity, 0), NONE);
}

#[test]
fn two_copies_of_a_client_table_must_agree() {
    let found = |server: &[(u32, u32)]| {
        let copies = vec![
            area_table("client", &[(10, 0), (11, 10)]),
            area_table("server", server),
        ];
        Bench::new(Rules::Trinity, copies).found(Code::DbcMismatch)
    };
    assert_eq!(
        found(&[(10, 0), (11, 0), (12, 0)]),
        ["error: area 11", "error: area 12"]
    );
    assert_eq!(found(&[(11, 10), (10, 0)]), NONE);
}
