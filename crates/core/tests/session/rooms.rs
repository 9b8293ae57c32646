//! A player who is off the terrain, where no buildings are loaded.

use std::sync::Arc;

use phasescope_core::world::Area;
use phasescope_core::{
    AreaDoubt, AreaId, AreaSource, Footing, Ground, Login, MapId, Options, Probe, Reading, Realm,
    Rules, Scope, Session, SpawnId, Verdict,
};

use crate::world::{Small, made, run, test};

const QUEST_REWARDED: i32 = 8;

/// Level at height 5 in area 11. Above 20 yards, a point could be in any of these areas.
struct Bare(&'static [u32]);

impl Ground for Bare {
    fn probe(&self, _: Probe<'_>) -> Footing {
        let area = Some(AreaId(11));
        Footing::Floor { z: 5.0, area }
    }

    fn read(&self, probe: Probe<'_>) -> Reading {
        let mut reading = Reading::new(self.probe(probe), None);
        if probe.z > Some(20.0) {
            reading.doubt = Some(AreaDoubt::NoBuildings);
            reading.possible_areas = self.0.iter().copied().map(AreaId).collect();
        }
        reading
    }
}

/// A player at height 99, with quest 7 rewarded.
fn aloft(world: &Small, possible_areas: &'static [u32]) -> Session {
    let realm = Realm::new(Arc::new(world.0.clone()), Options::new(Rules::Trinity));
    let login =
        made(|login: &mut Login| (login.map, login.at) = (Some(MapId(1)), "0,0".parse().ok()));
    let ground = Arc::new(Bare(possible_areas));
    let (mut session, _) = Session::login(Arc::new(realm), ground, &login, Scope::Map).unwrap();
    run(&mut session, "go 0 0 99");
    run(&mut session, "quest 7 rewarded");
    session
}

/// Creatures 10 to 13 need the area of their number. Area 13 is a zone of its own.
fn worlds() -> [Small; 2] {
    let own_zone = made(|area: &mut Area| (area.id, area.map) = (AreaId(13), MapId(1)));
    let start = || Small::new().with(|world| world.areas.push(own_zone.clone()));
    let by_spell = (10..=13).fold(start(), |world, id| {
        let world = world.creature(id, 160 + id, 0.0);
        world.phase_spell(id, 160 + id as i32).spell_area(id, id, 7)
    });
    let by_row = (10..=13).fold(start(), |world, id| {
        (world.creature(id, 160 + id, 0.0)).phase(id, 160 + id, QUEST_REWARDED, 7)
    });
    [by_spell, by_row]
}

fn verdicts(session: &Session) -> [Verdict; 4] {
    [10, 11, 12, 13].map(|guid| session.judge(SpawnId::creature(guid)).unwrap().verdict)
}

#[test]
fn only_what_differs_between_the_possible_areas_is_undetermined() {
    use Verdict::{Hidden, Undetermined as Open, Visible};
    for world in worlds() {
        let mut session = aloft(&world, &[11, 12]);
        assert_eq!(
            (session.player().area, session.player().zone),
            (None, Some(AreaId(10)))
        );
        assert_eq!(session.area_doubt(), Some(&AreaDoubt::NoBuildings));
        assert_eq!(verdicts(&session), [Visible, Open, Open, Hidden]);
        run(&mut session, "go 0 0 5");
        assert_eq!(verdicts(&session), [Visible, Visible, Hidden, Hidden]);
        assert_eq!(session.area_doubt(), None);

        let session = aloft(&world, &[11, 13]);
        assert_eq!(session.player().zone, None);
        assert_eq!(verdicts(&session), [Open, Open, Hidden, Open]);
        assert_eq!(verdicts(&aloft(&world, &[])), [Open; 4]);
    }
}

#[test]
fn a_spawns_own_row_or_a_pick_settles_the_area() {
    let world = Small::new().creature(1, 0, 50.0).with(|world| {
        (world.spawns[0].area, world.spawns[0].location.point.z) = (AreaId(12), 99.0);
    });
    let mut session = aloft(&world, &[11, 12]);
    let place = |session: &Session| {
        (
            session.player().area.map(|area| area.0),
            session.area_source(),
        )
    };
    assert_eq!(place(&session), (None, AreaSource::Unknown));
    run(&mut session, "go 50 0 99");
    assert_eq!(place(&session), (Some(12), AreaSource::Spawn));
    run(&mut session, "area 10");
    run(&mut session, "go 0 0 99");
    assert_eq!(place(&session), (Some(10), AreaSource::Picked));
    run(&mut session, "go 0 0 5");
    assert_eq!(place(&session), (Some(11), AreaSource::Ground));
}

#[test]
fn a_room_of_open_country_elsewhere_is_ruled_out_and_one_of_a_city_is_not() {
    let area = |id, parent| {
        made(|area: &mut Area| {
            (area.id, area.map, area.parent) = (AreaId(id), MapId(1), AreaId(parent))
        })
    };
    let country = [area(20, 0)]
        .into_iter()
        .chain((21..=25).map(|id| area(id, 20)));
    let world = Small::new().with(|world| {
        world
            .areas
            .extend(country.clone().chain([area(30, 0), area(31, 30)]))
    });
    let possible = aloft(&world, &[11, 21, 31]).player().possible_areas.clone();
    assert_eq!(possible.as_deref(), Some(&[AreaId(11), AreaId(31)][..]));
}
