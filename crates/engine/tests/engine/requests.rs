//! The requests that the page makes, on the demo.

use std::fmt::Debug;
use std::sync::{Arc, LazyLock};

use phasescope_analysis::Subject;
use phasescope_core::{Point, QuestId, QuestState, Rules, Spot, TriggerId, Verdict};
use phasescope_demo::hint;
use phasescope_engine::api::{Failure, LineKind, Reply, Request, SavedSession, Target, Update};
use phasescope_engine::{Engine, Loading, Project, Question, question};
use phasescope_files::Source;
use serde::Serialize;
use serde::de::DeserializeOwned;

pub static DEMO: LazyLock<Arc<Project>> = LazyLock::new(|| {
    Arc::new(Loading::new(vec![phasescope_demo::source()], &Project::default()).finish())
});

/// Asks through JSON, as the page does, and checks that the trip changes nothing.
pub fn ask<Q>(engine: &mut Engine, question: Q) -> Q::Answer
where
    Q: Question<Answer: PartialEq + Debug> + Clone,
{
    let request: Request = question.clone().into();
    assert_eq!(through_json(&request), request);
    let answer = engine.ask(question).unwrap();
    let reply = through_json(&Reply::encode(&answer));
    assert_eq!(reply.decode::<Q::Answer>().unwrap(), answer);
    answer
}

fn through_json<Message: Serialize + DeserializeOwned>(message: &Message) -> Message {
    serde_json::from_str(&serde_json::to_string(message).unwrap()).unwrap()
}

pub fn run(engine: &mut Engine, command: &str) -> Update {
    ask(engine, question::Run(vec![command.to_owned()]))
}

#[test]
fn a_quest_that_matters_changes_verdicts_and_not_markers() {
    let mut engine = Engine::new(DEMO.clone());
    let (before, contents) = (
        ask(&mut engine, question::View).view,
        ask(&mut engine, question::Contents),
    );
    let first = &before.player.quests[0];
    assert_eq!(
        (first.quest.name.as_str(), first.state, first.matters),
        (hint::QUEST_TITLE, QuestState::None, true)
    );

    let after = run(&mut engine, &format!(".quest reward {}", hint::QUEST));
    assert_eq!(
        (after.view.revision, after.view.verdicts.len()),
        (contents.revision, contents.cohorts.len())
    );
    let became_visible = |index: &usize| {
        before.verdicts[*index] != Verdict::Visible
            && after.view.verdicts[*index] == Verdict::Visible
    };
    let appeared: usize = (0..contents.cohorts.len())
        .filter(became_visible)
        .map(|index| contents.cohorts[index].markers.len())
        .sum();
    assert!(appeared > 0);
    assert_eq!(after.log[0].appeared, appeared);
    let packet = after.log[0].lines.iter().find_map(|line| {
        if let LineKind::Packet(packet) = &line.kind {
            Some(packet)
        } else {
            None
        }
    });
    assert!(
        packet
            .unwrap()
            .fields
            .iter()
            .any(|field| (field.name.as_str(), field.value.as_str()) == ("phase", "171"))
    );
}

#[test]
fn strides_fold_into_a_script_that_replays_to_the_same_place() {
    let mut engine = Engine::new(DEMO.clone());
    let [from, to] = [hint::START, hint::PORTAL].map(|[x, y, z]| Point::new(x, y, z));
    let mut teleported = (1..=100)
        .map(|stride| from.towards(to, stride as f32 / 100.0))
        .find_map(|Point { x, y, .. }| {
            let update = ask(&mut engine, question::Stride(Spot { x, y, z: None }));
            let portal = LineKind::Teleport(TriggerId(hint::PORTAL_TRIGGER));
            update
                .log
                .iter()
                .flat_map(|entry| &entry.lines)
                .any(|line| line.kind == portal)
                .then_some(update)
        });
    let update = teleported.take().unwrap();
    assert_eq!(update.view.player.location.map.0, hint::DUNGEON_MAP);
    assert!(
        update.saved.commands.len() < 10,
        "{:?}",
        update.saved.commands
    );
    assert_eq!(
        ask(
            &mut Engine::new(DEMO.clone()),
            question::Replay(update.saved.clone())
        )
        .view,
        update.view
    );
}

#[test]
fn a_failing_command_undoes_those_sent_with_it() {
    let mut engine = Engine::new(DEMO.clone());
    let failure = engine
        .ask(question::Run(vec!["gm on\nwarp nowhere at all".to_owned()]))
        .unwrap_err();
    assert!(failure.message.contains("`nowhere at all`"));
    assert!(!engine.session().player().gm && engine.saved_session().commands.is_empty());
}

#[test]
fn a_name_leads_to_the_line_that_hides_it() {
    let mut engine = Engine::new(DEMO.clone());
    let hit = ask(&mut engine, question::Search("SORREL capt".to_owned())).remove(0);
    let Target::Inspect(subject) = hit.target else {
        panic!("{hit:?}")
    };
    let explanation = ask(&mut engine, question::Inspect(subject))
        .explanation
        .unwrap();
    assert_eq!(
        (hit.verdict, explanation.verdict),
        (Some(Verdict::Hidden), Verdict::Hidden)
    );
    let condition = explanation
        .rows()
        .into_iter()
        .find(|row| row.table == "conditions")
        .unwrap()
        .clone();
    let source = ask(&mut engine, question::Source(condition));
    assert!(source.row.is_some() && source.inserted.is_some());
}

#[test]
fn a_search_lists_the_nearest_spawn_first() {
    let sql = "INSERT INTO creature_template (entry, name) VALUES (5, 'Guard'), (6, 'Guard');
        INSERT INTO creature (guid, id, map, position_x, position_y, position_z)
        VALUES (1, 5, 1, 0, 0, 0), (2, 5, 0, 900, 0, 0), (3, 5, 0, 40, 0, 0), (4, 6, 0, 800, 0, 0);";
    let sources = vec![Source::from_bytes("world.sql", sql.as_bytes().to_vec())];
    let mut engine = Engine::new(Arc::new(
        Loading::new(sources, &Project::default()).finish(),
    ));
    for (go, guids) in [("go 0 0 0 0", [3, 2, 1, 4]), ("go 800 0 0 0", [4, 2, 3, 1])] {
        run(&mut engine, go);
        let hits = ask(&mut engine, question::Search("guard".to_owned()));
        let found: Vec<_> = hits.into_iter().map(|hit| hit.target).collect();
        assert_eq!(
            found,
            guids.map(|guid| Target::Inspect(Subject::Creature(guid)))
        );
    }
}

#[test]
fn a_leading_noun_narrows_a_search() {
    let mut engine = Engine::new(DEMO.clone());
    for query in ["quest sails", "quest  sails", "quest 9001"] {
        let hits = ask(&mut engine, question::Search(query.to_owned()));
        assert_eq!(
            hits.iter().map(|hit| &hit.title).collect::<Vec<_>>(),
            [hint::QUEST_TITLE],
            "{query}"
        );
    }
}

#[test]
fn a_load_keeps_the_player_and_a_cancelled_one_changes_nothing() {
    let mut engine = Engine::new(DEMO.clone());
    run(&mut engine, "quest 9001 rewarded");
    let sources = || {
        vec![
            phasescope_demo::source(),
            Source::from_bytes("fix.sql", b"DELETE FROM creature;".to_vec()),
        ]
    };
    let cancel = |_: &_| Err(Failure::new("cancelled"));
    let cancelled = engine.load(sources(), None).finish(&mut engine, cancel);
    assert_eq!(cancelled, Err(Failure::new("cancelled")));
    assert!(ask(&mut engine, question::View).view.creatures.visible > 0);

    let loading = engine.load(sources(), None);
    let update = loading.finish(&mut engine, |_| Ok(())).unwrap();
    assert_eq!(
        (
            update.view.creatures.visible,
            engine.session().player().quest(QuestId(9001))
        ),
        (0, QuestState::Rewarded)
    );
}

#[test]
fn a_script_from_other_data_replays_as_far_as_it_can() {
    let saved: SavedSession = serde_json::from_str(
        r#"{"version":1,"login":{"map":12345},"commands":["warp nowhere","gm on"]}"#,
    )
    .unwrap();
    let update = ask(
        &mut Engine::new(DEMO.clone()),
        question::Replay(saved.clone()),
    );
    assert!(update.view.player.gm && update.saved == saved);
    assert_eq!(
        update.log[0].lines[0].text.text,
        "Not done: map 12345 is not in Map.dbc"
    );
    assert_eq!(update.log[1].lines[0].kind, LineKind::Warning);
}

#[test]
fn version_1_scripts_open_whole_and_later_ones_are_refused() {
    let stored = r#"{"version":1,"rules":"firelands","triggers":"open-realm","as_shipped":true,"login":{"map":900,"at":{"x":340.0,"y":268.0},"race":22,"level":5,"gm":true,"auras":[9001],"phases":[174],"events":[3],"quests":{"9001":"rewarded"}},"commands":["quest 9002 taken"]}"#;
    let mut saved: SavedSession = serde_json::from_str(stored).unwrap();
    let update = ask(
        &mut Engine::new(DEMO.clone()),
        question::Replay(saved.clone()),
    );
    assert_eq!(
        (update.view.options.rules, update.view.player.race),
        (Rules::Firelands, 22)
    );
    assert_eq!(serde_json::to_string(&update.saved).unwrap(), stored);

    saved.version = SavedSession::VERSION + 1;
    assert!(
        Engine::default()
            .ask(question::Replay(saved))
            .unwrap_err()
            .message
            .contains("this release reads up to 1")
    );
}

#[test]
fn the_catalogue_says_what_is_missing() {
    let catalogue = ask(&mut Engine::default(), question::Catalogue);
    assert!(
        catalogue
            .missing
            .iter()
            .any(|missing| missing.input == "AreaTable.dbc")
    );
    let catalogue = ask(&mut Engine::new(DEMO.clone()), question::Catalogue);
    assert_eq!(
        (catalogue.missing.as_slice(), catalogue.detected.0),
        (&[][..], Rules::Trinity)
    );
}

#[test]
fn a_spawn_beyond_the_largest_float_still_reaches_the_page() {
    let sql =
        "ALTER TABLE creature MODIFY position_z DOUBLE; UPDATE creature SET position_z = 1e300;";
    let sources = vec![
        phasescope_demo::source(),
        Source::from_bytes("far.sql", sql.into()),
    ];
    let mut engine = Engine::new(Arc::new(Loading::new(sources, &DEMO).finish()));
    let spawn = engine.project().loaded.world.spawns[0].id;
    let inspection = ask(&mut engine, question::Inspect(spawn.into()));
    assert_eq!(inspection.location.unwrap().point.z, f32::MAX);
    ask(&mut engine, question::Contents);
}
