//! Storylines on seeded worlds, against a replay of their commands.

use phasescope_analysis::Subject;
use phasescope_analysis::storyline::{Scope, storyline};
use phasescope_core::{AreaId, Command, QuestState, Rules, Verdict};

use crate::small_world::{QUESTS, generate, login};

#[test]
fn every_step_is_play_and_its_lanes_and_marks_are_what_a_replay_shows() {
    let (mut blocked, mut skipped) = (0, 0);
    for (seed, &rules) in (0..600).zip(Rules::ALL.iter().cycle()) {
        let mut session = login(generate(seed, rules), rules);
        let (realm, case) = (session.realm().clone(), format!("{rules}, seed {seed}"));
        let scope = if seed % 2 == 0 {
            Scope::Zone(AreaId(11))
        } else {
            Scope::Chain(QUESTS[0])
        };
        let story = storyline(&session, scope);
        for (index, step) in story.steps.iter().enumerate() {
            for command in &step.commands {
                if let Command::Quest(quest, _) = *command
                    && session.player().quest(quest) == QuestState::None
                {
                    assert_eq!(
                        realm.obstacles(quest, session.player(), session.phasing().holding()),
                        [],
                        "{case}: {command}"
                    );
                }
                session.run(command).unwrap();
            }
            let verdict = |spawn| session.judge(spawn).unwrap().verdict;
            for lane in &story.lanes {
                let expected = match lane.subject {
                    Subject::Phase(phase) => session.phasing().holds(phase).into(),
                    Subject::CreatureEntry(entry) => {
                        verdict(phasescope_core::SpawnId::creature(entry))
                    }
                    other => panic!("{case}: a lane for {other:?}"),
                };
                assert_eq!(
                    lane.cells[index], expected,
                    "{case}: {} at step {index}",
                    lane.label
                );
            }
            let next = step.next.and_then(|next| next.spawn);
            assert_eq!(
                step.is_blocked(),
                next.is_some_and(|spawn| verdict(spawn) == Verdict::Hidden),
                "{case}"
            );
            blocked += usize::from(step.is_blocked());
        }
        let played = story
            .steps
            .iter()
            .filter(|step| step.state == QuestState::Rewarded)
            .count();
        assert_eq!(
            played + story.skipped.len(),
            scope.quests(&realm).0.len(),
            "{case}"
        );
        skipped += story.skipped.len();
    }
    assert!(
        blocked > 50 && skipped > 50,
        "{blocked} blocked, {skipped} skipped"
    );
}
