//! Auras from `spell_area`, quests and other spells.

use phasescope_core::world::{LinkedSpell, Quest};
use phasescope_core::{QuestId, Rules, SpellId};

use crate::world::{Small, made, run, test};

fn link(trigger: i32, effect: i32, kind: u32) -> LinkedSpell {
    made(|row: &mut LinkedSpell| (row.trigger, row.effect, row.kind) = (trigger, effect, kind))
}

#[test]
fn spell_area_follows_the_quest_and_the_area() {
    let world = Small::new()
        .creature(2, 170, 20.0)
        .phase_spell(500, 170)
        .spell_area(500, 11, 7);
    let mut session = world.play(Rules::Trinity);
    assert_eq!(
        run(&mut session, "quest 7 rewarded"),
        ["aura 500 on", "phases 170", "create 2"]
    );
    assert_eq!(
        run(&mut session, "go -5 0"),
        ["area 12", "aura 500 off", "phases", "out 2"]
    );
    assert_eq!(
        run(&mut session, "go 5 0"),
        ["area 11", "aura 500 on", "phases 170", "create 2"]
    );
    assert_eq!(
        run(&mut session, "quest 7 none"),
        ["aura 500 off", "phases", "out 2"]
    );
    assert_eq!(
        run(&mut world.play(Rules::Firelands), "quest 7 rewarded"),
        ["phases"]
    );
}

#[test]
fn a_zone_row_is_cast_again_only_on_entering_the_zone() {
    let mut session = Small::new()
        .phase_spell(500, 170)
        .spell_area(500, 10, 0)
        .play(Rules::Trinity);
    assert_eq!(
        run(&mut session, "aura 500 off"),
        ["aura 500 off", "phases"]
    );
    assert_eq!(run(&mut session, "go -5 0"), ["area 12"]);
    assert_eq!(
        run(&mut session, "relog"),
        ["map 1", "area 12", "aura 500 on", "phases 170"]
    );
}

#[test]
fn a_spell_whose_effects_are_not_loaded_leaves_verdicts_undetermined() {
    let mut session = Small::new()
        .creature(1, 0, 20.0)
        .creature(2, 170, 20.0)
        .spell_area(500, 11, 7)
        .play(Rules::Trinity);
    assert_eq!(
        run(&mut session, "quest 7 rewarded"),
        ["aura 500 on", "undetermined 1 2"]
    );
}

#[test]
fn quests_cast_their_accept_and_reward_spells() {
    let quest = made(|quest: &mut Quest| {
        (quest.accept_spell, quest.reward_spell) = (SpellId(501), SpellId(502))
    });
    let world = Small::new()
        .phase_spell(500, 170)
        .effect(501, |effect| {
            (effect.effect, effect.trigger_spell) = (64, SpellId(500))
        })
        .effect(502, |effect| {
            (effect.effect, effect.trigger_spell) = (164, SpellId(500))
        })
        .with(|world| drop(world.quests.insert(QuestId(7), quest)));
    let mut session = world.play(Rules::Trinity);
    assert_eq!(
        run(&mut session, "quest 7 taken"),
        ["aura 500 on", "phases 170"]
    );
    assert_eq!(
        run(&mut session, "quest 7 rewarded"),
        ["aura 500 off", "phases"]
    );
}

#[test]
fn linked_auras_come_and_go_together() {
    let world = Small::new()
        .phase_spell(500, 170)
        .phase_spell(501, 171)
        .phase_spell(502, 172);
    let mut session = world
        .with(|world| world.linked_spells = vec![link(500, 501, 2), link(-500, 502, 0)])
        .play(Rules::Trinity);
    assert_eq!(
        run(&mut session, "aura 500 on"),
        ["aura 500 on", "aura 501 on", "phases 170 171"]
    );
    assert_eq!(
        run(&mut session, "aura 500 off"),
        ["aura 500 off", "aura 501 off", "aura 502 on", "phases 172"]
    );
}

#[test]
fn spells_that_cast_each_other_are_stopped() {
    let links = vec![link(500, 501, 0), link(501, 500, 0), link(501, 501, 1)];
    let world = Small::new()
        .phase_spell(500, 170)
        .phase_spell(501, 171)
        .with(|world| world.linked_spells = links);
    assert_eq!(
        run(&mut world.play(Rules::Trinity), "aura 500 on"),
        ["aura 500 on", "aura 501 on", "notice", "phases 170 171"]
    );
}

#[test]
fn a_phase_mask_without_bit_1_hides_the_ordinary_world() {
    let masks = |world: &mut phasescope_core::World| {
        (world.spawns[1].phase_mask, world.spawns[2].phase_mask) = (2, 3)
    };
    let world = Small::new()
        .creature(1, 0, 0.0)
        .creature(2, 0, 0.0)
        .creature(3, 0, 0.0)
        .with(masks)
        .phase_spell(500, 2);
    let mut session = world.play(Rules::AzerothCore);
    assert_eq!(
        run(&mut session, "aura 500 on"),
        ["aura 500 on", "phases 2", "create 2", "out 1"]
    );
    assert_eq!(session.packet().hex(), "02000000");
}
