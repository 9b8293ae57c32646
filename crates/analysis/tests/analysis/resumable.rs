//! Searches and storylines that are run a step at a time.

use phasescope_analysis::how::{Asker, start_advice};
use phasescope_analysis::storyline::{Scope, start_storyline};
use phasescope_analysis::{Resumable, Subject};
use phasescope_core::world::Quest;
use phasescope_core::{QuestId, Rules, Session, World};

use crate::small_world::{login, phase_row, rewarded, spawn};

/// A player in a world whose one spawn appears after a chain of quests.
fn before_a_chain(length: u32) -> Session {
    let mut world = World::default();
    for id in 1..=length {
        let mut quest = Quest::default();
        quest.previous = id.cast_signed() - 1;
        world.quests.insert(QuestId(id), quest);
    }
    world.spawns.push(spawn(1, 170));
    world.phase_areas.push(phase_row(170));
    world.conditions.push(rewarded(170, length));
    login(world, Rules::Trinity)
}

/// The result and the number of steps. Another thread runs them, so the work can borrow nothing.
fn stepped<Output: Send + 'static>(mut work: Resumable<Output>) -> (Output, usize) {
    let run = move || (1..).find_map(|steps| Some((work.step()?, steps))).unwrap();
    std::thread::spawn(run).join().unwrap()
}

#[test]
fn a_longer_search_takes_more_steps() {
    let steps = [3, 1000].map(|length| {
        let asker = Asker {
            session: &before_a_chain(length),
            newcomer: None,
        };
        let (advice, steps) = stepped(start_advice(&asker, Subject::Creature(1)));
        let last = advice.unwrap().plans[0]
            .commands()
            .last()
            .unwrap()
            .to_string();
        assert_eq!(last, format!("quest {length} rewarded"));
        steps
    });
    assert!(steps[0] < steps[1], "{steps:?}");
}

#[test]
fn a_storyline_pauses_for_every_move() {
    let work = start_storyline(&before_a_chain(20), Scope::Chain(QuestId(20)));
    let (story, steps) = stepped(work);
    assert_eq!(story.steps.len(), 1 + 3 * 20);
    assert!(steps >= story.steps.len(), "{steps}");
}
