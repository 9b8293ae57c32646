//! `how` on every kind of spawn in the real world.

use std::collections::BTreeSet;
use std::sync::Arc;

use phasescope_core::{Command, Rules, Scope, Verdict};
use phasescope_engine::api::{HowAnswer, SavedSession};
use phasescope_engine::{Engine, Loading, Project, question};
use phasescope_files::Source;

pub const SOURCES: [&str; 4] = [
    "client/4.3.0-15050",
    "client/server-maps-4.3.0",
    "world/assembled-434/world_434_mariadb_dump.sql",
    "world/assembled-434/gilneas_phase_spells.sql",
];

#[test]
fn every_way_on_the_real_world_replays_to_a_visible_spawn_and_no_search_gives_up() {
    let Some(corpus) = testkit::corpus("") else {
        return;
    };
    let sources = SOURCES
        .iter()
        .flat_map(|path| Source::open(&corpus.join(path)).unwrap());
    let project = Arc::new(Loading::new(sources.collect(), &Project::default()).finish());
    let (world, mut engine) = (&project.loaded.world, Engine::new(project.clone()));
    for rules in [Rules::Firelands, Rules::Trinity] {
        let newcomer = SavedSession {
            rules: Some(rules),
            ..SavedSession::default()
        };
        let (mut met, mut with_quests, mut unreachable) = (BTreeSet::new(), 0, 0);
        for spawn in world
            .spawns
            .iter()
            .filter(|spawn| met.insert((spawn.zone, spawn.phase, spawn.group)))
        {
            let query = question::How {
                subject: spawn.id.into(),
                from: Some(newcomer.clone()),
            };
            let how = engine.ask(query).unwrap();
            let answer = HowAnswer::from(&how);
            assert!(!answer.summary.contains("limit"), "{answer:?}");
            unreachable += usize::from(answer.reachable == Some(false));
            if answer.reachable == Some(true) {
                with_quests += usize::from(
                    answer
                        .commands
                        .iter()
                        .any(|command| matches!(command, Command::Quest(..))),
                );
                let saved = SavedSession {
                    commands: answer.commands,
                    ..newcomer.clone()
                };
                let (session, _) = project
                    .replay(&saved, saved.options(world), Scope::Nothing)
                    .unwrap();
                assert_eq!(session.player().map, spawn.location.map);
                assert_eq!(
                    session.judge(spawn.id).unwrap().verdict,
                    Verdict::Visible,
                    "{saved:?}"
                );
            }
        }
        assert!(with_quests > 0 && unreachable > 0);
    }
}
