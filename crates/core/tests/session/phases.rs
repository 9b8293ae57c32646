//! What a change of quest, area or GM tag sends to the client.

use phasescope_core::world::TerrainSwap;
use phasescope_core::{MapId, Options, PhaseId, Rules, Scope};

use crate::world::{Small, made, run, test};

/// Creature 1 is unphased, and 2 is in the phase that area 11 grants once quest 7 is rewarded.
fn village() -> Small {
    Small::new()
        .creature(1, 0, 20.0)
        .creature(2, 170, 20.0)
        .phase(11, 170, 8, 7)
}

#[test]
fn a_quest_sends_the_packet_then_creates_then_out_of_range() {
    for rules in [Rules::Firelands, Rules::Trinity] {
        let mut session = village().play(rules);
        assert_eq!(
            run(&mut session, "quest 7 rewarded"),
            ["phases 170", "create 2", "out 1"]
        );
        assert_eq!(
            run(&mut session, "quest 7 none"),
            ["phases", "create 1", "out 2"]
        );
    }
}

#[test]
fn only_firelands_sends_a_packet_that_changes_nothing() {
    assert_eq!(
        run(&mut village().play(Rules::Firelands), "quest 8 taken"),
        ["phases"]
    );
    assert!(run(&mut village().play(Rules::Trinity), "quest 8 taken").is_empty());
}

#[test]
fn areas_change_on_the_way() {
    let mut session = village().play(Rules::Trinity);
    run(&mut session, "quest 7 rewarded");
    assert_eq!(
        run(&mut session, "walk -30 0"),
        ["area 12", "phases", "create 1", "out 2"]
    );
    assert_eq!(session.location().point.z, 5.0);
    assert_eq!(
        run(&mut session, "area 11"),
        ["area 11", "phases 170", "create 2", "out 1"]
    );
    assert_eq!(run(&mut session, "walk -31 0")[0], "area 12");
}

#[test]
fn the_gm_tag_changes_the_shift_only_under_trinity() {
    assert_eq!(
        run(&mut village().play(Rules::Firelands), "gm on"),
        ["create 2"]
    );
    assert_eq!(
        run(&mut village().play(Rules::Trinity), "gm on"),
        ["phases", "create 2"]
    );
}

#[test]
fn firelands_as_shipped_misses_an_abandoned_quest_until_relog() {
    let world = Small::new().creature(2, 170, 20.0).phase(11, 170, 9, 7);
    let mut session = world.play_with(
        made(|options: &mut Options| options.as_shipped = true),
        Scope::Map,
    );
    run(&mut session, "quest 7 taken");
    assert!(run(&mut session, "quest 7 none").is_empty());
    assert!(session.phasing().shift().holds(PhaseId(170)));
    assert_eq!(run(&mut session, "relog"), ["map 1", "area 11", "phases"]);
}

#[test]
fn a_condition_on_live_state_is_undetermined_until_forced() {
    let mut session = Small::new()
        .creature(2, 170, 20.0)
        .phase(12, 170, 18, 6948)
        .play(Rules::Trinity);
    assert_eq!(run(&mut session, "go -5 0"), ["area 12", "undetermined 2"]);
    assert_eq!(
        run(&mut session, "phase 170 on"),
        ["phases 170", "create 2"]
    );
    assert_eq!(run(&mut session, "phase 170 off"), ["phases", "out 2"]);
}

#[test]
fn the_first_value_of_a_fact_settles_a_condition_that_read_it() {
    let mut session = Small::new()
        .creature(2, 170, 20.0)
        .phase(12, 170, 18, 42)
        .play(Rules::Trinity);
    assert_eq!(run(&mut session, "go -5 0"), ["area 12", "undetermined 2"]);
    assert_eq!(
        run(&mut session, "set title 42 on"),
        ["phases 170", "create 2"]
    );
}

#[test]
fn a_terrain_swap_takes_the_player_with_the_ground() {
    let swap = made(|row: &mut TerrainSwap| (row.map, row.swap) = (MapId(1), MapId(2)));
    let mut session = Small::new()
        .with(|world| world.terrain_swaps.push(swap))
        .condition([25, 0, 2], 8, 7)
        .play(Rules::Trinity);
    run(&mut session, "walk 12 0");
    run(&mut session, "quest 7 rewarded");
    assert_eq!(
        (session.phasing().visible_maps(), session.location().point.z),
        (&[MapId(2)][..], -11.0)
    );
    run(&mut session, "quest 7 none");
    assert_eq!(session.location().point.z, 5.0);
}

#[test]
fn range_is_a_radius_under_trinity_and_tiles_under_firelands() {
    let world = Small::new().creature(1, 0, 150.0).creature(2, 0, 1200.0);
    let mut trinity = world.play_with(Options::new(Rules::Trinity), Scope::Range);
    assert!(run(&mut trinity, "walk 56 0").is_empty());
    assert_eq!(run(&mut trinity, "walk 58 0"), ["create 1"]);
    let mut firelands = world.play_with(Options::new(Rules::Firelands), Scope::Range);
    assert_eq!(run(&mut firelands, "go 540 0"), ["create 2"]);
    assert_eq!(run(&mut firelands, "go 1100 0"), ["out 1"]);
}

#[test]
fn a_dungeon_known_only_from_instance_template_has_a_dungeons_range() {
    let world = Small::new().creature(1, 0, 200.0).with(|world| {
        world.instances.insert(MapId(1), Default::default());
    });
    let mut session = world.play_with(Options::new(Rules::Trinity), Scope::Range);
    assert!(run(&mut session, "walk 26 0").is_empty());
    assert_eq!(run(&mut session, "walk 28 0"), ["create 1"]);
}

#[test]
fn talking_to_someone_hidden_is_refused() {
    let mut session = village().play(Rules::Trinity);
    assert_eq!(run(&mut session, "talk 1"), ["talk"]);
    assert_eq!(run(&mut session, "talk 2"), ["refused"]);
}
