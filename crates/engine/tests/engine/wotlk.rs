//! Answers on a whole AzerothCore world, which were checked against its rows and the server's source.

use std::collections::BTreeSet;
use std::sync::Arc;

use phasescope_core::{
    AreaId, Command, Options, QuestId, QuestState, Realm, Rules, Scope, SpawnId, Verdict,
};
use phasescope_engine::api::{HowAnswer, SavedSession, StoryScope};
use phasescope_engine::{Engine, Loading, Project, question};
use phasescope_files::Source;

struct Wotlk(Arc<Project>, Engine);

impl Wotlk {
    fn load() -> Option<Self> {
        let sources = testkit::wotlk_sources()?
            .into_iter()
            .flat_map(|path| Source::open(&path).unwrap());
        let project = Arc::new(Loading::new(sources.collect(), &Project::default()).finish());
        Some(Self(project.clone(), Engine::new(project)))
    }

    fn how(&mut self, spawn: SpawnId) -> HowAnswer {
        let from = Some(SavedSession::default());
        HowAnswer::from(
            &self
                .1
                .ask(question::How {
                    subject: spawn.into(),
                    from,
                })
                .unwrap(),
        )
    }

    fn verdict(&self, saved: &SavedSession, spawn: SpawnId) -> Verdict {
        let (session, _) = self
            .0
            .replay(saved, saved.options(&self.0.loaded.world), Scope::Nothing)
            .unwrap();
        let place = session.spawn(spawn).unwrap().location;
        let there = if saved.commands.is_empty() {
            session.visiting(place)
        } else {
            session
        };
        there.judge(spawn).unwrap().verdict
    }
}

#[test]
fn how_keeps_its_right_answers_and_has_none_of_its_wrong_ones() {
    let (Some(mut world), Some(labels)) = (Wotlk::load(), testkit::corpus("wotlk/how-labels.tsv"))
    else {
        return;
    };
    let (labels, mut ways) = (std::fs::read_to_string(labels).unwrap(), 0);
    for line in labels.lines().skip(1) {
        let [_, _, _, _, kind, guid, reachable, last_step, label, _] =
            line.split('\t').collect::<Vec<_>>()[..]
        else {
            panic!("{line}");
        };
        let guid = guid.parse().unwrap();
        let spawn = if kind == "creature" {
            SpawnId::creature(guid)
        } else {
            SpawnId::gameobject(guid)
        };
        let answer = world.how(spawn);
        let takes_last_step = answer
            .commands
            .iter()
            .any(|command| command.to_string() == last_step);
        match (label, reachable) {
            ("right", "true") => assert!(
                answer.reachable == Some(true) && (takes_last_step || last_step.is_empty()),
                "{line}: {}",
                answer.summary
            ),
            ("right", _) => assert_ne!(answer.reachable, Some(true), "{line}"),
            ("wrong", "true") => assert!(!takes_last_step, "{line}"),
            ("wrong", _) => assert_ne!(answer.reachable, Some(false), "{line}"),
            _ => {}
        }
        if answer.reachable == Some(true) {
            ways += 1;
            assert_eq!(
                world.verdict(
                    &SavedSession {
                        commands: answer.commands,
                        ..SavedSession::default()
                    },
                    spawn
                ),
                Verdict::Visible,
                "{line}"
            );
        }
    }
    assert!(ways > 60, "{ways}");
}

#[test]
fn spells_scripts_and_wintergrasp_come_out_as_on_the_server() {
    let Some(mut world) = Wotlk::load() else {
        return;
    };
    // The reward of 13398 phases the player for 28 seconds, and 13399 shows Matthias Lehner.
    let mut saved = SavedSession::default();
    saved.login.quests = [
        (QuestId(13398), QuestState::Rewarded),
        (QuestId(13399), QuestState::Taken),
    ]
    .into();
    assert_eq!(
        world.verdict(&saved, SpawnId::creature(62068)),
        Verdict::Visible
    );

    let deathcharger = world.how(SpawnId::creature(130_828)).commands;
    assert_eq!(
        deathcharger.last(),
        Some(&Command::Quest(QuestId(12687), QuestState::Taken))
    );

    let goblet = world.how(SpawnId::gameobject(420_436)).summary;
    assert!(
        goblet.contains("event 72") && goblet.contains("18075400"),
        "{goblet}"
    );

    for spawn in [SpawnId::creature(88322), SpawnId::gameobject(17798)] {
        assert_eq!(
            world.verdict(&SavedSession::default(), spawn),
            Verdict::Undetermined
        );
    }
}

#[test]
fn the_death_knights_start_is_played_by_a_death_knight() {
    let Some(Wotlk(_, mut engine)) = Wotlk::load() else {
        return;
    };
    let steps = engine
        .ask(question::Storyline(StoryScope::Zone(AreaId(4298))))
        .unwrap()
        .storyline
        .steps;
    assert_eq!(steps[0].commands[0], Command::Class(6));
    for quest in [12593, 12687, 12779, 12801, 13165] {
        assert!(
            steps.iter().any(|step| step.quest == Some(QuestId(quest))),
            "{quest}"
        );
    }
    // These two stand in phase 64, which ends a quest before they are needed.
    let blocked = steps.iter().filter(|step| step.is_blocked());
    let mut hidden: Vec<u32> = blocked
        .map(|step| step.next.unwrap().spawn.unwrap().guid)
        .collect();
    hidden.dedup();
    assert_eq!(hidden, [130_467, 130_956]);
}

#[test]
fn a_realm_is_the_same_whichever_rules_were_loaded_before_it() {
    let Some(Wotlk(project, _)) = Wotlk::load() else {
        return;
    };
    let world = &project.loaded.world;
    let chains =
        |realm: &Realm| Vec::from_iter(world.quests.keys().map(|&id| realm.prerequisites(id)));
    let mut kinds = BTreeSet::new();
    for options in Rules::ALL.iter().copied().map(Options::new) {
        let (shared, own) = (project.realm(options), Realm::new(world.clone(), options));
        assert_eq!(shared.options(), options);
        assert!(chains(&shared) == chains(&own), "{options:?}");
        kinds.insert(chains(&own));
    }
    assert!(kinds.len() > 1, "the rule sets differ in their chains");
}
