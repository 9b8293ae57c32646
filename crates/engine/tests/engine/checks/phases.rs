//! The codes about who sees whom: a planted fault and a near miss for each.

use phasescope_core::{Rules, SpawnId, Verdict};
use phasescope_engine::api::Code;

use super::{Bench, NONE, area_table, gate, uses_masks};

const CATACLYSM: [Rules; 2] = [Rules::Firelands, Rules::Trinity];

/// Creatures of zone 10, each as its entry, area, phase and x. Their guids count from 1.
fn spawns(rules: Rules, rows: &[[u32; 4]]) -> String {
    let columns = if uses_masks(rules) {
        "id1, phaseMask"
    } else {
        "id, PhaseId"
    };
    let row = |(guid, [entry, area, phase, x]): (u32, &[u32; 4])| {
        format!(
            "INSERT INTO creature (guid, {columns}, zoneId, areaId, position_x) VALUES ({guid}, {entry}, {phase}, 10, {area}, {x});\n"
        )
    };
    (1..).zip(rows).map(row).collect()
}

/// Gives phase 2 in an area while quest 1 is in one of the states of `mask`.
fn grant(rules: Rules, area: u32, mask: u32) -> String {
    if uses_masks(rules) {
        return format!("REPLACE INTO spell_dbc VALUES (500, '', 6, 261, 2);
            INSERT INTO spell_area (spell, area, quest_start, quest_start_status) VALUES (500, {area}, 1, {mask});");
    }
    let kinds = [(2, 28), (8, 9), (64, 8)]
        .into_iter()
        .filter(|(bit, _)| mask & bit != 0);
    let rows: Vec<_> = kinds.map(|(_, kind)| [kind, kind, 1, 0, 0]).collect();
    format!("INSERT INTO phase_area VALUES ({area}, 2);") + &gate(area, 2, &rows)
}

fn ordinary(rules: Rules) -> u32 {
    if uses_masks(rules) { 1 } else { 169 }
}

#[test]
fn an_ender_whose_phase_comes_too_late_is_hidden() {
    for &rules in Rules::ALL {
        let world = |mask| {
            spawns(rules, &[[100, 11, 2, 0]])
                + &grant(rules, 11, mask)
                + "INSERT INTO creature_questender VALUES (100, 1);"
        };
        let mut bench = Bench::world(rules, &world(64));
        assert_eq!(
            bench.found(Code::QuestEnderHidden),
            ["error: quest 1"],
            "{rules}"
        );
        let finding = bench.findings(Code::QuestEnderHidden).remove(0);
        let judgement = bench.set_up(&finding).judge(SpawnId::creature(1));
        assert_eq!(judgement.unwrap().verdict, Verdict::Hidden);
        assert_eq!(
            Bench::world(rules, &world(66)).found(Code::QuestEnderHidden),
            NONE,
            "{rules}"
        );
    }
}

#[test]
fn a_giver_is_hidden_only_if_no_order_of_play_shows_it() {
    for &rules in Rules::ALL {
        let world = |quest| {
            spawns(rules, &[[100, 11, 2, 0]])
                + &grant(rules, 11, 10)
                + &format!("INSERT INTO creature_queststarter VALUES (100, {quest});")
        };
        // Quest 2 needs quest 1 turned in. Quest 3 can be taken while it is in the log.
        assert_eq!(
            Bench::world(rules, &world(2)).found(Code::QuestGiverHidden),
            ["error: quest 2"],
            "{rules}"
        );
        assert_eq!(
            Bench::world(rules, &world(3)).found(Code::QuestGiverHidden),
            NONE,
            "{rules}"
        );
    }
}

#[test]
fn what_could_show_a_giver_after_all_is_named() {
    let (rules, code) = (Rules::Trinity, Code::QuestGiverHidden);
    let world = spawns(rules, &[[100, 11, 2, 0]])
        + &grant(rules, 11, 10)
        + "INSERT INTO creature_queststarter VALUES (100, 2);";
    let doubts = [
        (
            "INSERT INTO spelleffect_dbc VALUES (1, 778, 6, 261, 0, 0, 2);",
            "could cast spell 778",
        ),
        (
            "UPDATE creature_template SET ScriptName = 'npc_ada' WHERE entry = 100;",
            "npc_ada",
        ),
        (
            "INSERT INTO creature_queststarter VALUES (101, 2);",
            "could summon Bram",
        ),
    ];
    for (more, named) in doubts {
        let mut bench = Bench::world(rules, &(world.clone() + more));
        assert_eq!(bench.found(code), ["warning: quest 2"], "{more}");
        assert!(
            bench.findings(code)[0].message.text.contains(named),
            "{more}"
        );
    }
    let mut unread = Bench::world(
        rules,
        &(world.clone() + "INSERT INTO spell_area (spell, area) VALUES (777, 10);"),
    );
    assert!(
        unread.found(code).is_empty() && unread.unsettled(code)[0].contains("Add SpellEffect.dbc")
    );
    let excuses = [
        "INSERT INTO creature (guid, id, zoneId, areaId) VALUES (9, 100, 20, 21);",
        "INSERT INTO spelleffect_dbc VALUES (1, 778, 28, 0, 0, 100, 0);",
        "INSERT INTO smart_scripts (entryorguid, action_type, action_param1, action_param2, target_type) VALUES (100, 44, 2, 1, 7);",
    ];
    for more in excuses {
        assert_eq!(
            Bench::world(rules, &world).found_after(more, code),
            NONE,
            "{more}"
        );
    }
}

#[test]
fn a_phase_must_be_granted_where_its_spawns_stand() {
    for &rules in Rules::ALL {
        let found = |area| {
            Bench::world(
                rules,
                &(spawns(rules, &[[100, 11, 2, 0], [101, 12, ordinary(rules), 500]])
                    + &grant(rules, area, 8)),
            )
            .found(Code::PhaseNeverGranted)
        };
        assert_eq!(found(12), ["warning: map 0, phase 2"], "{rules}");
        assert_eq!([found(11), found(10)], [NONE, NONE], "{rules}");
    }
}

#[test]
fn a_phase_that_outlasts_the_story_hides_ordinary_spawns() {
    for &rules in Rules::ALL {
        let found = |phase, mask| {
            let world = spawns(rules, &[[100, 11, phase, 0]]) + &grant(rules, 11, mask);
            Bench::world(rules, &world).found(Code::PhaseNeverEnds)
        };
        let endless = found(ordinary(rules), 64);
        assert!(
            endless.len() == 1 && endless[0].starts_with("warning: area 11, phase 2"),
            "{rules}: {endless:?}"
        );
        assert_eq!(
            [found(ordinary(rules), 10), found(2, 64)],
            [NONE, NONE],
            "{rules}"
        );
    }
    for rules in CATACLYSM {
        let world = spawns(rules, &[[100, 11, 169, 0]])
            + &grant(rules, 11, 64)
            + "INSERT INTO phase_area VALUES (10, 169);";
        assert_eq!(
            Bench::world(rules, &world).found(Code::PhaseNeverEnds),
            NONE
        );
    }
}

#[test]
fn groups_need_members_and_no_phase_beside_them() {
    for rules in CATACLYSM {
        let bench = |phase, group| {
            Bench::world(rules, &format!("INSERT INTO phase_x_phase_group VALUES (1, 170, 500), (2, 171, 500);
                INSERT INTO creature (guid, id, PhaseId, PhaseGroup) VALUES (1, 100, {phase}, {group});"))
        };
        assert_eq!(
            bench(0, 501).found(Code::PhaseGroupUnknown),
            ["error: group 501"]
        );
        assert_eq!(
            bench(170, 500).found(Code::PhaseGroupIgnored),
            ["error: group 500"]
        );
        bench(170, 500).assert_suggestion_mends(Code::PhaseGroupIgnored);
        assert_eq!(bench(0, 500).found(Code::PhaseGroupUnknown), NONE);
        assert_eq!(bench(0, 500).found(Code::PhaseGroupIgnored), NONE);
    }
}

#[test]
fn one_sub_area_lacks_the_row_of_its_siblings() {
    for &rules in Rules::ALL {
        let bench = |granting: &[u32], phase| {
            let areas = area_table("dbc", &[(10, 0), (11, 10), (12, 10), (13, 10), (14, 10)]);
            let rows: String = granting
                .iter()
                .map(|&area| grant(rules, area, 10))
                .collect();
            Bench::world_with(
                rules,
                vec![areas],
                &(spawns(rules, &[[100, 14, phase, 0]]) + &rows),
            )
        };
        for mut gap in [bench(&[11, 12, 13], ordinary(rules)), bench(&[11, 12], 2)] {
            let found = gap.found(Code::AreaGap);
            assert!(
                found.len() == 1 && found[0].starts_with("warning: area 14, phase 2"),
                "{rules}: {found:?}"
            );
        }
        bench(&[11, 12, 13], 2).assert_suggestion_mends(Code::AreaGap);
        assert_eq!(bench(&[11, 12], ordinary(rules)).found(Code::AreaGap), NONE);
        assert_eq!(bench(&[10, 11, 12, 13], 2).found(Code::AreaGap), NONE);
    }
}

#[test]
fn a_spawn_just_over_the_border_vanishes_on_approach() {
    for &rules in Rules::ALL {
        let code = Code::SpawnOutsidePhaseArea;
        let bench = |x| {
            Bench::world(
                rules,
                &(spawns(rules, &[[100, 11, 2, 100], [101, 12, 2, x]]) + &grant(rules, 11, 8)),
            )
        };
        let mut near = bench(112);
        assert_eq!(
            near.found(code),
            ["warning: area 12, phase 2, creature 2"],
            "{rules}"
        );
        let finding = near.findings(code).remove(0);
        assert_eq!(
            near.set_up(&finding)
                .judge(SpawnId::creature(2))
                .unwrap()
                .verdict,
            Verdict::Hidden
        );
        assert_eq!(bench(300).found(code), NONE, "{rules}");
    }
}

#[test]
fn two_copies_of_a_character_must_not_meet() {
    for rules in CATACLYSM {
        let found = |rows: &[[u32; 4]], later: i32| {
            let gates = gate(11, 170, &[[0, 9, 1, 0, 0]]) + &gate(11, 171, &[[0, 9, later, 0, 0]]);
            let world = spawns(rules, rows)
                + &gates
                + "INSERT INTO phase_area VALUES (11, 170), (11, 171);";
            Bench::world(rules, &world).found(Code::DuplicateVisible)
        };
        let pair = [[100, 11, 170, 0], [102, 11, 171, 5]];
        assert_eq!(found(&pair, 3), ["warning: creature 1"]);
        assert_eq!(found(&pair, 2), NONE, "quest 2 follows quest 1");
        assert_eq!(
            found(&[[100, 11, 170, 0], [102, 11, 171, 300]], 3),
            NONE,
            "far apart"
        );
        assert_eq!(
            found(
                &[[100, 11, 170, 0], [100, 11, 170, 5], [100, 11, 170, 9]],
                3
            ),
            NONE,
            "a crowd"
        );
        assert_eq!(
            found(
                &[pair, [[100, 11, 172, 900], [102, 11, 173, 900]]].concat(),
                3
            ),
            NONE,
            "common, and with nothing to offer"
        );
    }
    let masks = |rows| {
        Bench::world(Rules::AzerothCore, &spawns(Rules::AzerothCore, rows))
            .found(Code::DuplicateVisible)
    };
    assert_eq!(
        masks(&[[100, 11, 1, 0], [102, 11, 3, 5]]),
        ["warning: creature 1"]
    );
    assert_eq!(masks(&[[100, 11, 1, 0], [102, 11, 2, 5]]), NONE);
}

#[test]
fn the_demo_has_only_its_two_planted_faults() {
    let lint = Bench::new(Rules::Trinity, vec![phasescope_demo::source()]).lint();
    let findings = lint.problems.iter().flat_map(|problem| &problem.findings);
    let found: Vec<_> = findings
        .map(|(finding, _)| format!("{} {}", finding.code, finding.subject))
        .collect();
    assert_eq!(
        found,
        [
            "condition-always-true area 9003, phase 176",
            "quest-ender-hidden quest 9013",
            "phase-never-granted map 900, phase 177"
        ]
    );
    assert_eq!(lint.unchecked, NONE);
}

#[test]
fn evidence_does_not_repeat_a_long_list_of_conditions() {
    let rules = Rules::Trinity;
    let groups = Vec::from_iter((0..100).map(|group| [group, 8, 1, 0, 0]));
    let world = spawns(rules, &[[100, 11, 2, 0]])
        + "INSERT INTO phase_area VALUES (11, 2); INSERT INTO creature_questender VALUES (100, 1);"
        + &gate(11, 2, &groups);
    let finding = Bench::world(rules, &world)
        .findings(Code::QuestEnderHidden)
        .remove(0);
    assert!(finding.rows().len() < 30, "{finding:?}");
    assert!(format!("{finding:?}").contains("And 80 more"));
}
