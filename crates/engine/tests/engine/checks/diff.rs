//! Patches, and what diff tells of them.

use phasescope_core::{MapId, PhaseId, Rules, SpawnId};
use phasescope_engine::api::{Code, RemarkKind};
use phasescope_engine::question;

use super::{Bench, gate};

/// Area 11 has phase 170 until quest 1 is rewarded, and then 171. Ada ends quest 2 in 171.
fn village() -> Bench {
    let world = "INSERT INTO creature (guid, id, zoneId, areaId, PhaseId) VALUES (1, 100, 10, 11, 171), (2, 101, 10, 11, 170);
        INSERT INTO creature_questender VALUES (100, 2);
        INSERT INTO phase_area VALUES (11, 170), (11, 171);";
    Bench::world(
        Rules::Trinity,
        &(gate(11, 170, &[[0, 8, 1, 0, 1]]) + &gate(11, 171, &[[0, 8, 1, 0, 0]]) + world),
    )
}

#[test]
fn it_tells_each_stretch_of_the_chain_and_what_breaks() {
    let diff = village().diff("UPDATE creature SET PhaseId = 170 WHERE guid = 1;");
    let steps: Vec<_> = diff
        .steps
        .iter()
        .map(|step| (&*step.when.text, &step.appear[..], &step.vanish[..]))
        .collect();
    let ada = &[SpawnId::creature(1)][..];
    assert_eq!(
        steps,
        [
            ("In area 11, until quest 1 is rewarded", ada, &[][..]),
            ("In area 11, once quest 1 is rewarded", &[], ada)
        ]
    );
    assert_eq!(
        diff.moves[0].text.text,
        "1 creature moves from phase 171 into phase 170."
    );
    assert_eq!(
        diff.tables[0].changes[0].to_string(),
        "1 row changed, PhaseId 171 → 170: guid = 1 (fix.sql:1)"
    );
    assert!(
        diff.added
            .iter()
            .any(|problem| problem.code == Code::QuestEnderHidden)
            && diff.fails()
    );
}

#[test]
fn it_finds_a_difference_that_only_some_players_have() {
    let diff = village().diff(&gate(11, 170, &[[0, 20, 0, 0, 0]]));
    let [step] = &diff.steps[..] else {
        panic!("{:?}", diff.steps)
    };
    assert!(
        step.when.text.contains("the player is female"),
        "{}",
        step.when
    );
    assert_eq!(
        (step.login.gender, &step.phases),
        (Some(1), &[vec![PhaseId(170)], vec![]])
    );
    assert_eq!(step.vanish, [SpawnId::creature(2)]);
}

#[test]
fn new_and_deleted_spawns_and_terrain_swaps_count() {
    let diff = village().diff(
        "DELETE FROM creature WHERE guid = 2;
        INSERT INTO creature (guid, id, zoneId, areaId, PhaseId) VALUES (3, 101, 10, 11, 170);
        INSERT INTO terrain_swap_defaults (MapId, TerrainSwapMap) VALUES (0, 7);",
    );
    let first = &diff.steps[0];
    assert_eq!(
        [&first.appear[..], &first.vanish[..]],
        [[SpawnId::creature(3)], [SpawnId::creature(2)]]
    );
    assert_eq!(first.swaps, [vec![], vec![MapId(7)]]);
}

#[test]
fn statements_are_judged_in_the_order_of_their_lines() {
    let mut bench = village();
    let diff = bench.diff(
        "INSERT INTO phase_area VALUES (12, 170);
        UPDATE creature SET PhaseId = 170 WHERE guid = 99;
        DELETE FROM creature WHERE guid = 3;
        INSERT INTO creature (guid, id) VALUES (3, 101);",
    );
    let remarks = |diff: &phasescope_engine::api::Diff| {
        Vec::from_iter(
            diff.statements
                .iter()
                .map(|remark| (remark.line, remark.kind)),
        )
    };
    assert_eq!(
        remarks(&diff),
        [(1, RemarkKind::FailsTwice), (2, RemarkKind::MatchesNothing)]
    );
    assert!(!diff.fails());
    let diff = bench.diff("UPDATE creature SET PhaseId = '170 - 171' WHERE guid = 2;");
    assert!(remarks(&diff) == [(1, RemarkKind::Strict)] && diff.fails());
    let diff = bench.diff("\nUPDATE creature SET Phase = 1;");
    assert!(remarks(&diff) == [(2, RemarkKind::Fails)] && diff.fails());
}

#[test]
fn a_patch_replaces_the_last_and_comes_off_and_the_player_stays() {
    let mut bench = village();
    let loaded = bench.0.project().clone();
    bench
        .0
        .ask(question::Run(vec!["quest 1 rewarded".into()]))
        .unwrap();
    bench.diff("DELETE FROM creature WHERE guid = 1;");
    bench.diff("DELETE FROM creature WHERE guid = 2;");
    let guids: Vec<u32> = bench
        .0
        .project()
        .loaded
        .world
        .spawns
        .iter()
        .map(|spawn| spawn.id.guid)
        .collect();
    assert_eq!(
        (guids, bench.0.saved_session().commands.len()),
        (vec![1], 1)
    );
    bench.0.ask(question::Patch(Vec::new())).unwrap();
    assert!(std::sync::Arc::ptr_eq(bench.0.project(), &loaded));
    assert!(bench.0.ask(question::Diff).is_err());
}

#[test]
fn names_add_no_markup_to_markdown() {
    let markdown = village()
        .diff(
            "UPDATE creature_template SET name = '<img src=x> [a](b) @all\\n# x' WHERE entry = 100;
        UPDATE creature SET PhaseId = 170 WHERE guid = 1;",
        )
        .markdown();
    assert!(
        markdown.contains("\\<img src=x\\> \\[a\\](b) @\u{200B}all \\# x"),
        "{markdown}"
    );
}
