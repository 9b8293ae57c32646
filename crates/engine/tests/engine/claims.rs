//! What the page says of a place, a trigger or a command is so.

use std::sync::Arc;

use phasescope_core::{AreaId, MapId, QuestId, Rules, SpawnId, SpawnKind, TriggerId, Verdict};
use phasescope_demo::hint;
use phasescope_engine::api::{SavedSession, Subject};
use phasescope_engine::{Engine, Loading, Project, question};
use phasescope_files::Source;
use phasescope_mesh::AssetKey;
use phasescope_scene::Scene;

use crate::requests::DEMO;

fn run(engine: &mut Engine, text: &str) -> Result<(), String> {
    let outcome = engine.ask(question::Run(vec![text.into()]));
    outcome.map(drop).map_err(|failure| failure.message)
}

#[test]
fn a_refused_paste_names_its_line() {
    let mut engine = Engine::new(DEMO.clone());
    for (bad, reason) in [
        ("fly 3", "is not a command"),
        ("map 5", "is not in Map.dbc"),
    ] {
        let refusal = run(&mut engine, &format!("gm on\n\n# A remark\n{bad}\nrelog")).unwrap_err();
        assert!(
            refusal.starts_with(&format!("line 4, `{bad}`: ")),
            "{refusal}"
        );
        assert!(refusal.contains(reason) && !engine.session().player().gm);
    }
}

#[test]
fn a_player_who_cannot_exist_is_refused_and_a_stored_one_still_opens() {
    let mut engine = Engine::new(DEMO.clone());
    for command in [
        "level 999",
        "level 0",
        "race 99",
        "class 10",
        "gender 2",
        "difficulty 4",
    ] {
        assert!(run(&mut engine, command).is_err(), "{command}");
    }
    run(&mut engine, "level 255\nrace 22\nclass 11").unwrap();

    let mut saved = SavedSession::default();
    (saved.login.race, saved.login.map) = (Some(99), Some(MapId(902)));
    saved.commands = ["level 999", "gm on"]
        .map(|text| text.parse().unwrap())
        .into();
    assert!(engine.ask(question::See(saved.clone())).is_err());
    let update = engine.ask(question::Replay(saved)).unwrap();
    let skipped = update.log.iter().map(|entry| entry.is_skipped);
    assert_eq!(Vec::from_iter(skipped), [true, true, false]);
    assert_eq!(update.view.player.location.map, MapId(902));
}

#[test]
fn go_creature_puts_the_player_at_the_spawn() {
    let mut engine = Engine::new(DEMO.clone());
    run(&mut engine, ".go creature 18").unwrap();
    let session = engine.session();
    assert_eq!(
        session.location(),
        session.spawn(SpawnId::creature(18)).unwrap().location
    );
    assert_eq!(
        run(&mut engine, ".go creature 777777"),
        Err("there is no creature with guid 777777".into())
    );
}

#[test]
fn a_trigger_that_has_just_fired_is_said_to_teleport() {
    let mut engine = Engine::new(DEMO.clone());
    let [x, y, z] = hint::PORTAL;
    run(&mut engine, &format!("go {x} {y} {z}")).unwrap();
    let portal = question::Inspect(TriggerId(hint::PORTAL_TRIGGER).into());
    let headline = engine.ask(portal).unwrap().headline.unwrap();
    assert_eq!(
        (&*headline.label, headline.verdict),
        ("Teleports on entry", Verdict::Visible)
    );
}

#[test]
fn the_demo_lacks_no_file() {
    let (mut engine, scene) = (Engine::new(DEMO.clone()), Scene::new(DEMO.files.clone()));
    let catalogue = engine.ask(question::Catalogue).unwrap();
    assert_eq!((catalogue.missing, catalogue.notices), (vec![], vec![]));
    let contents = engine.ask(question::Contents).unwrap();
    let creatures = contents
        .cohorts
        .iter()
        .filter(|cohort| cohort.kind == SpawnKind::Creature);
    let looks = Vec::from_iter(
        creatures
            .flat_map(|cohort| &cohort.markers)
            .map(|marker| &contents.looks[marker.1 as usize]),
    );
    assert!(looks.iter().any(|look| look.is_trigger));
    for display in looks
        .iter()
        .flat_map(|look| [look.display, look.gm_display])
    {
        assert_eq!(scene.load(&AssetKey::Creature(display)).notes, []);
    }
}

#[test]
fn on_the_real_world_ways_and_places_lead_where_they_say() {
    let Some(corpus) = testkit::corpus("") else {
        return;
    };
    let sources = crate::story::SOURCES[..3]
        .iter()
        .flat_map(|path| Source::open(&corpus.join(path)).unwrap());
    let project = Arc::new(Loading::new(sources.collect(), &Project::default()).finish());
    let (world, mut engine) = (&project.loaded.world, Engine::new(project.clone()));
    let start = SavedSession {
        rules: Some(Rules::Trinity),
        commands: vec!["go -4900 -6600 9.4 0".parse().unwrap()],
        ..SavedSession::default()
    };
    let mut follow_way = |subject: Subject| {
        engine.ask(question::Replay(start.clone())).unwrap();
        let advice = engine
            .ask(question::How {
                subject,
                from: None,
            })
            .unwrap()
            .advice;
        let plan = advice
            .plans
            .first()
            .unwrap_or_else(|| panic!("{}", advice.summary));
        run(&mut engine, &plan.gm.join("\n")).unwrap();
        engine.session().location()
    };
    // Terrain swaps move the ground under both the villager and the quest's giver.
    for (subject, guid) in [
        (Subject::Creature(255_758), 255_758),
        (QuestId(14336).into(), 255_442),
    ] {
        let spawn = world
            .spawns
            .iter()
            .find(|spawn| spawn.id == SpawnId::creature(guid));
        let (there, goal) = (follow_way(subject), spawn.unwrap().location);
        assert_eq!(
            (there.map, there.point.horizontal_distance(goal.point)),
            (goal.map, 0.0)
        );
    }

    engine.ask(question::Replay(start.clone())).unwrap();
    let in_gilneas = world
        .spawns
        .iter()
        .filter(|spawn| spawn.location.map == MapId(654));
    for spawn in in_gilneas.step_by(100) {
        let how = engine
            .ask(question::How {
                subject: spawn.id.into(),
                from: None,
            })
            .unwrap();
        assert!(
            !how.advice.summary.text.contains("can stand"),
            "{}",
            how.advice.summary
        );
    }
    let area = AreaId(4786);
    let place = engine
        .ask(question::Inspect(area.into()))
        .unwrap()
        .location
        .unwrap();
    assert_eq!(engine.session().visiting(place).player().area, Some(area));

    run(&mut engine, "gm on").unwrap();
    let comparison = engine.ask(question::Compare(start)).unwrap();
    let listed = comparison.a.only.iter().map(|sighting| sighting.count);
    let only_a = comparison.spawns(phasescope_engine::api::SeenBy::OnlyA);
    assert!(comparison.a.only.len() > 200);
    assert_eq!(listed.sum::<usize>(), only_a.count());
}
