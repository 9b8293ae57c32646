//! What is copied out of a session comes back the same: GM commands, links and scenarios.

use std::sync::Arc;

use phasescope_analysis::gm;
use phasescope_core::{AreaId, Command, Location, Player, Session, Verdict};
use phasescope_engine::api::{SavedSession, SnippetKind, StoryScope};
use phasescope_engine::{Bookmark, Engine, Loading, Project, question};
use phasescope_files::Source;

use crate::requests::DEMO;

/// Between them they change every field of the player, in each way that it can be changed.
const CHANGES: &[&str] = &[
    "race 4",
    "class 6",
    "gender 1",
    "level 12",
    "difficulty 1",
    "go 330 268 4 900 1.25",
    "area 9003",
    "event 7 on",
    "quest 9001 rewarded",
    "quest 9002 failed",
    "quest 9011 taken",
    "quest 9012 complete",
    "aura 9001 on",
    "phase 171 off",
    "phase 177 on",
    "set item 6948 2",
    "set item 6265 0",
    "set equipped 5 on",
    "set skill 171 75",
    "set reputation 69 hostile",
    "set achievement 6 off",
    "set spell 5 on",
    "set title 1 off",
    "set objective 9011 1 3",
    "set done 9004 on",
    "set worldstate 9 2",
    "set instance 1 4",
    "set boss 2 3",
    "set wintergrasp horde",
    "set battle on",
    "set workshop 4611 alliance",
    "gm on",
];

fn play(lines: &[&str]) -> Engine {
    let mut engine = Engine::new(DEMO.clone());
    engine.ask(question::Run(vec![lines.join("\n")])).unwrap();
    engine
}

/// Each change alone, all together, and states that take several commands to reach.
fn players() -> Vec<Engine> {
    let others: [&[&str]; 4] = [
        CHANGES,
        &["set dead on"],
        &["map 902"],
        &["go 9000 9000", "area 9002"],
    ];
    let mut players = Vec::from_iter(CHANGES.chunks(1).chain(others).map(play));
    // The place gives an aura, so only a command of its own takes it away again.
    let mut given = play(&["quest 9011 taken", "area 9004"]);
    let auras = given.session().player().auras.iter();
    let removals = Vec::from_iter(auras.map(|aura| format!("aura {} off", aura.spell)));
    assert!(!removals.is_empty());
    given.ask(question::Run(removals)).unwrap();
    players.push(given);
    players
}

/// How an aura came is not part of it.
fn state(session: &Session) -> (Player, Vec<(u32, bool)>, Location, bool, Vec<Verdict>) {
    let mut player = session.player().clone();
    let mut auras = Vec::from_iter(
        player
            .auras
            .drain(..)
            .map(|aura| (aura.spell.0, aura.certain)),
    );
    auras.sort_unstable();
    (
        player,
        auras,
        session.location(),
        session.knows_height(),
        session.verdicts(),
    )
}

fn replayed(saved: SavedSession) -> Engine {
    let mut engine = Engine::new(DEMO.clone());
    engine.ask(question::See(saved)).unwrap();
    engine
}

#[test]
fn gm_commands_recreate_every_field_of_the_player() {
    for mut engine in players() {
        let snippets = engine.ask(question::Author::default()).unwrap();
        let text = &snippets
            .iter()
            .find(|one| one.kind == SnippetKind::Gm)
            .unwrap()
            .text;
        assert!(
            text.lines().all(|line| line.starts_with(['.', '#'])),
            "{text}"
        );
        assert_eq!(
            state(play(&[text]).session()),
            state(engine.session()),
            "{text}"
        );
    }
}

#[test]
fn gm_commands_recreate_a_death_knight_all_through_the_real_story() {
    let Some(paths) = testkit::wotlk_sources() else {
        return;
    };
    let sources = paths.iter().flat_map(|path| Source::open(path).unwrap());
    let project = Arc::new(Loading::new(sources.collect(), &Project::default()).finish());
    let mut engine = Engine::new(project.clone());
    let story = engine
        .ask(question::Storyline(StoryScope::Zone(AreaId(4298))))
        .unwrap();
    assert!(story.storyline.steps.len() > 100);
    for step in (0..story.storyline.steps.len()).step_by(7) {
        engine
            .ask(question::Replay(story.saved_session(step)))
            .unwrap();
        let (lines, mut copy) = (gm::recreate(engine.session()), Engine::new(project.clone()));
        copy.ask(question::Run(lines)).unwrap();
        assert!(
            state(copy.session()) == state(engine.session()),
            "step {step}\n{:?}\n{:?}",
            copy.session().player(),
            engine.session().player()
        );
    }
}

#[test]
fn links_and_scenarios_recreate_every_field_of_the_player() {
    for mut engine in players() {
        let link = Bookmark::<()>::new(engine.saved_session().clone()).to_fragment();
        let linked = Bookmark::<()>::from_fragment(&link).unwrap().unwrap().saved;
        let text = engine
            .ask(question::SaveScenario {
                title: String::new(),
            })
            .unwrap();
        let (name, bytes) = ("a.toml".to_owned(), text.into_bytes());
        let run = engine.ask(question::RunScenario { name, bytes }).unwrap();
        assert_eq!(run.failures, []);
        for saved in [linked, run.saved] {
            assert_eq!(state(replayed(saved).session()), state(engine.session()));
        }
    }
}

#[test]
fn a_command_that_no_server_has_is_read_back_from_its_remark() {
    let commands = [
        "race 12",
        "race 10",
        "class 6",
        "class 13",
        "map 902",
        "warp old mill",
        "walk 1 2.5",
        "area 9003",
        "phase 171 off",
        "phase 171 auto",
        "difficulty 2",
        "relog",
        "talk 1",
        "use 1",
        "use item 5",
        "use item 5 1",
        "cast 5 1",
        "click 1",
        "gossip 1 2 3",
        "gossip object 1 2 3",
        "wait 90",
        "set battle on",
        "set item 5 unknown",
    ];
    let engine = play(&[]);
    for command in commands.map(|text| [text.parse::<Command>().unwrap()]) {
        let lines = gm::spell_out(engine.session(), &command);
        assert_eq!(
            gm::read_remark(lines[0].strip_prefix('#').unwrap()),
            command,
            "{lines:?}"
        );
    }
    assert_eq!(gm::read_remark("Go to map 5 if this fails"), []);
}

#[test]
fn a_scenario_names_its_sources_as_a_page_knows_them() {
    let text = r"version = 1
        sources = ['C:\WoW\Data\', '../sql/world.sql', 'mysql://localhost/world']";
    let (name, bytes) = ("a.toml".to_owned(), text.into());
    let needs = play(&[]).ask(question::ScenarioNeeds(question::RunScenario {
        name,
        bytes,
    }));
    assert_eq!(
        needs.unwrap().names,
        ["Data", "world.sql", "mysql://localhost/world"]
    );
}
