//! Triggers, teleports, warps and direct loads.

use std::sync::Arc;

use phasescope_core::world::{Access, Coverage, NamedLocation, Start, Table, Teleport, Trigger};
use phasescope_core::{
    CommandError, Location, Login, MapId, Options, PhaseId, Realm, Rules, Scope, Session,
    TriggerId, TriggerRules, World,
};

use crate::world::{Plain, Small, at, made, run, test};

/// A door a hand thick at `place`, which leads to `target`.
fn door(world: Small, id: u32, place: Location, target: Location) -> Small {
    let trigger = |row: &mut Trigger| {
        (row.id, row.map, row.centre, row.size) =
            (TriggerId(id), place.map, place.point, [0.1, 4.0, 4.0])
    };
    let teleport = |row: &mut Teleport| {
        (row.trigger, row.name, row.target) =
            (TriggerId(id), format!("Old Mine - Door {id}"), target)
    };
    world.with(|world| {
        world.client_triggers.push(made(trigger));
        world.teleports.push(made(teleport));
    })
}

fn mine() -> Small {
    door(
        Small::new(),
        78,
        at(1, 21.0, 0.0, 5.0),
        Location {
            orientation: 1.86,
            ..at(36, 3.0, 4.0, 61.0)
        },
    )
}

fn open_realm(world: &Small) -> Session {
    world.play_with(
        made(|options: &mut Options| options.triggers = TriggerRules::OpenRealm),
        Scope::Map,
    )
}

#[test]
fn walking_through_a_thin_trigger_arrives_with_the_rows_height_and_facing() {
    let mut session = mine().play(Rules::Trinity);
    assert_eq!(
        run(&mut session, "walk 400 0"),
        ["teleport 78", "map 36", "area", "phases"]
    );
    assert_eq!(
        session.location(),
        Location {
            orientation: 1.86,
            ..at(36, 3.0, 4.0, 61.0)
        }
    );
}

#[test]
fn box_sizes_are_full_lengths_or_half_extents() {
    assert!(run(&mut mine().play(Rules::Trinity), "go 21 3").is_empty());
    assert_eq!(run(&mut open_realm(&mine()), "go 21 3")[0], "teleport 78");
}

#[test]
fn arriving_inside_a_trigger_waits_under_trinity_and_loops_under_open_realm() {
    let world = door(mine(), 79, at(36, 3.0, 4.0, 61.0), at(1, 21.0, 0.0, 5.0));
    let mut session = world.play(Rules::Trinity);
    assert!(run(&mut session, "go 21 0").contains(&"arrived_inside 79".to_owned()));
    assert!(run(&mut session, "walk 9 4").is_empty());
    assert_eq!(run(&mut session, "walk 3 4")[0], "teleport 79");

    let mut events = run(&mut open_realm(&world), "go 21 0");
    events.retain(|event| event.starts_with("teleport") || event == "loop");
    assert_eq!(events, ["teleport 78", "teleport 79", "loop"]);
}

#[test]
fn requirements_refuse_or_leave_a_teleport_undecided() {
    let access = |item| {
        made(|row: &mut Access| {
            (row.map, row.requirement.min_level, row.requirement.items[0]) = (MapId(36), 10, item)
        })
    };
    let mut session = mine()
        .with(|world| world.access.push(access(0)))
        .play(Rules::Trinity);
    run(&mut session, "level 9");
    assert_eq!(run(&mut session, "walk 30 0"), ["refused 78"]);
    run(&mut session, "level 10");
    assert_eq!(run(&mut session, "walk 10 0")[0], "teleport 78");
    assert_eq!(
        run(
            &mut mine()
                .with(|world| world.access.push(access(6948)))
                .play(Rules::Trinity),
            "walk 30 0"
        ),
        ["undecided 78"]
    );
}

#[test]
fn a_phased_trigger_fires_only_in_its_phase() {
    let mut session = mine()
        .with(|world| world.client_triggers[0].phase = PhaseId(170))
        .play(Rules::Trinity);
    assert_eq!(run(&mut session, "walk 30 0"), ["refused 78"]);
    run(&mut session, "phase 170 on");
    assert_eq!(run(&mut session, "walk 10 0")[0], "teleport 78");
}

#[test]
fn a_map_is_entered_by_own_start_then_any_start_then_teleport() {
    let start = |race, x| {
        made(|row: &mut Start| (row.race, row.class, row.location) = (race, 1, at(36, x, 0.0, 1.0)))
    };
    for (starts, x) in [
        (vec![start(2, 7.0), start(1, 8.0)], 8.0),
        (vec![start(2, 7.0)], 7.0),
        (vec![], 3.0),
    ] {
        let mut session = mine()
            .with(|world| world.starts = starts)
            .play(Rules::Trinity);
        run(&mut session, "map 36");
        assert_eq!(session.location().point.x, x);
    }
    assert_eq!(
        mine().play(Rules::Trinity).run(&"map 40".parse().unwrap()),
        Err(CommandError::NoWayIn(MapId(40)))
    );
}

#[test]
fn warp_tries_this_maps_graveyards_then_teleports_then_game_tele_then_words() {
    let named = |name: &str, location| {
        made(|row: &mut NamedLocation| (row.name, row.location) = (name.into(), location))
    };
    let world = mine().with(|world| {
        world.safe_locations = vec![
            named("Mine Graveyard", at(2, 1.0, 0.0, 5.0)),
            named("Mine Graveyard", at(1, 2.0, 0.0, 5.0)),
        ];
        world.named_locations = vec![
            named("OldMineTop", at(1, 4.0, 0.0, 5.0)),
            named("Mine", at(1, 5.0, 0.0, 5.0)),
        ];
    });
    for (command, x) in [
        ("warp MINE", 2.0),
        ("warp old", 3.0),
        ("warp top", 4.0),
        ("warp door mine", 3.0),
        ("tele mine", 5.0),
    ] {
        let mut session = world.play(Rules::Trinity);
        run(&mut session, command);
        assert_eq!(session.location().point.x, x, "{command}");
    }
}

#[test]
fn a_point_beyond_the_map_is_refused() {
    assert_eq!(
        mine()
            .play(Rules::Trinity)
            .run(&"walk 1e30 0".parse().unwrap()),
        Err(CommandError::OffMap)
    );
}

#[test]
fn a_login_that_asks_for_nothing_works_where_the_maps_lack_map_0() {
    let mut world = World::default();
    world.coverage.insert(Table::Maps, Coverage::Complete);
    let realm = Arc::new(Realm::new(Arc::new(world), Options::new(Rules::Trinity)));
    let refusal = |map| {
        let login = made(|login: &mut Login| login.map = map);
        Session::login(realm.clone(), Arc::new(Plain), &login, Scope::Nothing).err()
    };
    assert_eq!(refusal(None), None);
    assert_eq!(
        refusal(Some(MapId(0))),
        Some(CommandError::UnknownMap(MapId(0)))
    );
}
