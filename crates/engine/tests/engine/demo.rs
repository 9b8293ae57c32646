//! The demo, played as a visitor plays it.

use std::sync::{Arc, LazyLock};

use phasescope_core::{Event, Rules, SpawnKind};
use phasescope_demo::hint;
use phasescope_engine::api::{SavedSession, See};
use phasescope_engine::{Engine, Loading, Project, question};

static DEMO: LazyLock<Arc<Project>> = LazyLock::new(|| {
    let loading = Loading::new(vec![phasescope_demo::source()], &Project::default());
    Arc::new(loading.finish())
});

fn play(rules: Option<Rules>, commands: &[&str]) -> See {
    let saved = SavedSession {
        rules,
        commands: commands.iter().map(|line| line.parse().unwrap()).collect(),
        ..SavedSession::default()
    };
    Engine::new(DEMO.clone()).ask(question::See(saved)).unwrap()
}

fn phases(see: &See) -> Vec<u32> {
    see.phases.iter().map(|phase| phase.0).collect()
}

fn sees(see: &See, name: &str) -> bool {
    let world = &DEMO.loaded.world;
    world.spawns.iter().any(|spawn| {
        spawn.id.kind == SpawnKind::Creature
            && world.templates[&spawn.template()].name == name
            && see.creatures.visible.contains(&spawn.id.guid.into())
    })
}

#[test]
fn it_loads_cleanly_and_starts_on_the_quay() {
    assert_eq!(DEMO.loaded.report.warnings().count(), 0);
    let see = play(None, &[]);
    assert_eq!(see.rules, Rules::Trinity);
    let point = see.player.location.point;
    assert_eq!([point.x, point.y, point.z], hint::START);
    assert_eq!(
        (see.player.area.unwrap().0, phases(&see)),
        (9002, vec![169, 170])
    );
    assert!(
        see.creatures.undetermined.is_empty() && see.notes.is_empty(),
        "{:?}",
        see.notes
    );
}

#[test]
fn the_story_can_be_played_under_both_rule_sets() {
    let steps = [
        (
            9001,
            ("Wrenhaven", "Maren Holt"),
            ("WrenhavenQuay", "Lookout Pim"),
            171,
        ),
        (
            9002,
            ("Wrenhaven", "Captain Sorrel"),
            ("Wrenhaven", "Captain Sorrel"),
            172,
        ),
        (
            9003,
            ("Wrenhaven", "Maren Holt"),
            ("EmberShrine", "Warden Aldous"),
            172,
        ),
        (
            9004,
            ("EmberShrine", "Warden Aldous"),
            ("BeaconRock", "Odo Lampwright"),
            173,
        ),
        (
            9005,
            ("Wrenhaven", "Maren Holt"),
            ("Wrenhaven", "Maren Holt"),
            173,
        ),
    ];
    for rules in [Rules::Trinity, Rules::Firelands] {
        let mut history = Vec::new();
        let mut after = |commands: [String; 2]| {
            history.extend(commands);
            play(
                Some(rules),
                &history.iter().map(String::as_str).collect::<Vec<_>>(),
            )
        };
        for (quest, giver, ender, phase) in steps {
            for (state, (place, name)) in [("none", giver), ("complete", ender)] {
                let see = after([format!("quest {quest} {state}"), format!("warp {place}")]);
                assert!(sees(&see, name), "{rules}: {name} with {quest} {state}");
            }
            let see = after([
                format!("quest {quest} rewarded"),
                "warp WrenhavenQuay".into(),
            ]);
            assert_eq!(phases(&see), [169, phase], "{rules}: after {quest}");
        }
    }
}

#[test]
fn the_raid_sends_away_the_group_and_the_gulls_but_not_the_ferryman() {
    let cast = ["Village Child", "Gull", "The Ferryman", "Redsail Raider"];
    let (calm, raid) = (play(None, &[]), play(None, &["quest 9001 rewarded"]));
    assert_eq!(
        cast.map(|name| sees(&calm, name)),
        [true, true, true, false]
    );
    assert_eq!(
        cast.map(|name| sees(&raid, name)),
        [false, false, true, true]
    );
}

#[test]
fn the_stones_give_an_aura_and_the_shrine_is_a_room_with_a_phase() {
    assert_eq!(phases(&play(None, &["warp Whispering"])), [169]);
    assert_eq!(
        phases(&play(None, &["quest 9011 taken", "warp Whispering"])),
        [169, 174]
    );
    assert_eq!(phases(&play(None, &["map 902", "walk 60 0"])), [169]);
    assert_eq!(phases(&play(None, &["map 902", "walk 80 0"])), [169, 175]);
}

#[test]
fn the_ebb_bares_a_road() {
    let height = |commands| play(None, commands).player.location.point.z;
    assert!(height(&["go 384 168"]) < -1.0);
    assert!(height(&["quest 9003 rewarded", "go 384 168"]) > 1.0);
}

#[test]
fn the_portal_leads_in_and_out() {
    let [x, y, z] = hint::PORTAL;
    let walk_in = format!("walk {x} {y} {z}");
    assert_eq!(
        play(None, &[&walk_in]).player.location.map.0,
        hint::DUNGEON_MAP
    );
    let back = play(None, &[&walk_in, "walk -7 0"]);
    assert_eq!(back.player.location.map.0, hint::MAP);
    let is_trapped = |event: &Event| matches!(event, Event::ArrivedInside { .. });
    assert!(!back.events.iter().any(is_trapped));
}

#[test]
fn every_creature_and_destination_is_on_a_floor() {
    use phasescope_core::{Ground, Probe};
    let world = &DEMO.loaded.world;
    let creatures = world
        .spawns
        .iter()
        .filter(|spawn| spawn.id.kind == SpawnKind::Creature);
    let named = world.named_locations.iter().chain(&world.safe_locations);
    let places = creatures
        .map(|spawn| spawn.location)
        .chain(named.map(|place| place.location));
    for place in places {
        let at = place.point;
        let floor = DEMO
            .terrain
            .probe(Probe::new(place.map, &[], at.x, at.y, Some(at.z)));
        let is_standing = floor
            .height()
            .is_some_and(|z| (z - at.z).abs() < 0.05 && (z > 0.0 || place.map.0 != hint::MAP));
        assert!(is_standing, "{place:?} is over {floor:?}");
    }
}
