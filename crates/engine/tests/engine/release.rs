//! The files in `tests/release` were written by the released program, and must keep opening.

use std::sync::Arc;

use base64::prelude::{BASE64_URL_SAFE_NO_PAD as BASE64, Engine as _};
use phasescope_core::{PhaseId, Rules};
use phasescope_engine::api::{Code, SavedSession, Subject};
use phasescope_engine::{Baseline, Engine, Loading, Project, Scenario, Shelf, SourceSet, question};
use phasescope_files::Source;
use serde_json::Value;

macro_rules! fixture {
    ($name:literal) => {
        include_str!(concat!("../../../../tests/release/", $name))
    };
}

/// The browser tests read the camera as the page does.
type Bookmark = phasescope_engine::Bookmark<Value>;

fn engine() -> Engine {
    let world = Source::from_bytes("world.sql", fixture!("world.sql").into());
    Engine::new(Arc::new(
        Loading::new(vec![world], &Project::default()).finish(),
    ))
}

fn link() -> Bookmark {
    Bookmark::from_fragment(fixture!("link.txt").trim())
        .unwrap()
        .unwrap()
}

fn json(text: impl AsRef<[u8]>) -> Value {
    serde_json::from_slice(text.as_ref()).unwrap()
}

#[test]
fn a_link_keeps_every_field_and_replays() {
    let (_, encoded) = fixture!("link.txt").trim().split_once('=').unwrap();
    let bookmark = link();
    assert_eq!(
        json(bookmark.to_json()),
        json(BASE64.decode(encoded).unwrap())
    );
    assert_eq!(bookmark.selection, Some(Subject::Creature(2)));

    let see = engine().ask(question::See(bookmark.saved)).unwrap();
    assert_eq!((see.rules, see.as_shipped), (Rules::Trinity, true));
    assert_eq!(see.phases, [200, 203].map(PhaseId));
    assert_eq!(see.creatures.visible, [2, 6]);
}

#[test]
fn a_session_in_browser_storage_is_that_of_the_link() {
    let storage = json(fixture!("storage.json"));
    let stored = storage["localStorage"]["phasescope.session"]
        .as_str()
        .unwrap();
    assert_eq!(Bookmark::from_json(stored), Ok(link()));
}

#[test]
fn the_one_stored_player_goes_on_the_shelf_whole_and_stays_there_beside_others() {
    let (own, mut shelf) = (link(), Shelf::default());
    shelf.keep(&own, SourceSet::Demo);
    let mut visitor = Bookmark::new(SavedSession::default());
    for _ in 0..200 {
        visitor.saved.commands.push("relog".parse().unwrap());
        shelf.keep(&visitor, SourceSet::Demo);
    }
    let shelf = Shelf::from_json(&shelf.to_json()).unwrap();
    let files = SourceSet::of(&["world.sql".into()], SourceSet::Demo);
    let found = [files, SourceSet::Demo, SourceSet::Server].map(|set| shelf.get(&set));
    assert_eq!(found, [Some(own), Some(visitor), None]);
}

#[test]
fn a_scenario_keeps_every_field_and_passes() {
    let (name, text) = ("scenario.toml", fixture!("scenario.toml"));
    let rewritten = Scenario::read(name, text.as_bytes()).unwrap().to_toml();
    let table = |text: &str| text.parse::<toml::Table>().unwrap();
    assert_eq!(table(&rewritten.unwrap()), table(text));

    let (name, bytes) = (name.to_owned(), text.into());
    let run = engine().ask(question::RunScenario { name, bytes }).unwrap();
    assert_eq!((run.expectations, run.failures), (18, vec![]));
    assert_eq!(run.saved, link().saved);
}

#[test]
fn a_baseline_still_covers_its_findings() {
    let mut engine = engine();
    let rules = Some(Rules::Trinity);
    let saved = SavedSession {
        rules,
        ..SavedSession::default()
    };
    engine.ask(question::See(saved)).unwrap();
    let mut lint = engine.ask(question::Lint).unwrap();
    let text = fixture!("baseline.toml");
    let baseline = Baseline::read("baseline.toml", text.as_bytes()).unwrap();

    // Lint may stop reporting a finding, but must not report a listed one under another key.
    let (known, gone) = baseline.apply(&mut lint);
    assert!(known > 0 && known + gone == 8, "{known} known, {gone} gone");
    let is_listed = |code: &Code| text.contains(&format!("\"{}\"", code.name()));
    let left = lint.problems.iter().map(|problem| problem.code);
    assert_eq!(Vec::from_iter(left.filter(is_listed)), []);
}
