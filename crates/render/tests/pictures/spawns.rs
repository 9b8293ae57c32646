//! Markers, bodies, names, triggers and clicks, on level ground.

use std::rc::Rc;

use phasescope_mesh::Asset;
use phasescope_render::{
    AssetKey, Camera, Cohort, Crowd, Presence, Role, Side, Spawn, Target, Trigger, Vec2, Vec3,
    View, Volume, phase_colour,
};
use testkit::Rng;

use crate::support::{Shot, Studio, differ, plain};

const SIZE: [u32; 2] = [480, 270];
const MAGENTA: [u8; 3] = [255, 0, 255];

fn spawn(name: &str, x: f32, y: f32, cohort: u32) -> Spawn {
    Spawn {
        name: name.into(),
        position: Vec3::new(x, y, 0.0),
        facing: 0.0,
        scale: 1.0,
        display: None,
        role: Role::Creature,
        cohort,
    }
}

fn cohorts(presences: &[Presence]) -> Rc<[Cohort]> {
    presences
        .iter()
        .map(|&presence| Cohort {
            presence,
            colour: MAGENTA,
            only: None,
        })
        .collect()
}

fn facing_the_origin(studio: &Studio, spawns: Vec<Spawn>, presences: &[Presence]) -> View {
    let mut view = studio.view(0, Camera::flying(Vec3::new(-12.0, 0.0, 4.0), 0.0, -0.2));
    (view.crowd, view.cohorts) = (Crowd::new(spawns), cohorts(presences));
    view
}

/// How far the body at the origin is from the green of the ground towards magenta.
fn solidity(shot: &Shot) -> i32 {
    let [red, green, ..] = shot.colour_of(Vec3::Z);
    i32::from(red) - i32::from(green)
}

#[test]
fn a_change_of_verdict_shows_in_the_next_frame_and_fades_to_its_end() {
    let Some(mut studio) = Studio::new(SIZE) else {
        return;
    };
    let mut view = facing_the_origin(
        &studio,
        vec![spawn("Fargo", 0.0, 0.0, 0)],
        &[Presence::Hidden],
    );
    let ghost = studio.shoot(&view, plain);
    view.cohorts = cohorts(&[Presence::Visible]);
    let [first, midway, last] = [10.0, 10.45, 12.0].map(|time| {
        view.time = time;
        studio.shoot(&view, plain)
    });
    assert!(first.difference(&ghost) > 0.0);
    assert!(solidity(&ghost) < solidity(&midway) && solidity(&midway) < solidity(&last));
    assert_eq!(
        [&ghost, &first, &midway, &last].map(|shot| shot.frame.is_animating()),
        [false, true, true, false]
    );
}

#[test]
fn every_role_presence_and_side_looks_different_in_one_colour() {
    let Some(mut studio) = Studio::new([48, 48]) else {
        return;
    };
    let mut pictures = Vec::new();
    for role in [
        Role::Creature,
        Role::QuestGiver,
        Role::TriggerNpc,
        Role::GameObject,
    ] {
        for presence in [Presence::Hidden, Presence::Undetermined, Presence::Visible] {
            for only in [None, Some(Side::A), Some(Side::B)] {
                let mut view = studio.view(0, Camera::top_down(Vec3::ZERO, 300.0));
                view.crowd = Crowd::new(vec![Spawn {
                    role,
                    ..spawn("", 0.0, 0.0, 0)
                }]);
                view.cohorts = [Cohort {
                    presence,
                    colour: MAGENTA,
                    only,
                }]
                .into();
                let picture = studio.shoot(&view, plain).picture;
                assert!(
                    !pictures.contains(&picture),
                    "{role:?} {presence:?} {only:?}"
                );
                pictures.push(picture);
            }
        }
    }
}

#[test]
fn clicks_go_through_the_copies_on_one_spot_visible_first() {
    let Some(mut studio) = Studio::new(SIZE) else {
        return;
    };
    let spawns = vec![
        spawn("Before", 0.0, 0.0, 0),
        spawn("After", 0.0, 0.0, 1),
        spawn("Aside", 0.0, 4.0, 1),
    ];
    let mut view = facing_the_origin(&studio, spawns, &[Presence::Hidden, Presence::Visible]);
    for expected in [1, 0, 1] {
        let frame = studio.offscreen.settle(&view, plain);
        view.selected = frame.pick(frame.pixel_of(Vec3::Z).unwrap());
        assert_eq!(view.selected, Some(Target::Spawn(expected)));
        assert_eq!(frame.pick(Vec2::new(400.0, 250.0)), None);
    }
}

#[test]
fn names_do_not_overlap_and_the_selected_is_always_named() {
    let Some(mut studio) = Studio::new([1280, 720]) else {
        return;
    };
    let mut rng = Rng::with_seed(2);
    let crowd = (0..400).map(|number| {
        spawn(
            &format!("Guard {number:03}"),
            rng.f32() * 60.0,
            rng.f32() * 40.0 - 20.0,
            number % 2,
        )
    });
    let far = spawn("Far away", 900.0, 0.0, 0);
    let mut view = facing_the_origin(
        &studio,
        crowd.chain([far]).collect(),
        &[Presence::Hidden, Presence::Visible],
    );
    view.selected = Some(Target::Spawn(400));
    let labels = studio.offscreen.settle(&view, plain).labels();
    assert!(labels.len() > 8 && labels[0].is_selected && &*labels[0].text == "Far away");
    for (number, label) in labels.iter().enumerate() {
        let is_apart = |other: Vec2| (label.at - other).abs().cmpge(Vec2::new(55.0, 15.0)).any();
        assert!(
            labels[..number].iter().all(|other| is_apart(other.at)),
            "{label:?}"
        );
    }
}

#[test]
fn a_continent_of_spawns_takes_a_few_draw_calls_and_visible_ones_win_the_crowding() {
    let Some(mut studio) = Studio::new(SIZE) else {
        return;
    };
    let mut rng = Rng::with_seed(3);
    let mut anywhere = || rng.f32() * 16_000.0 - 8000.0;
    let spawns = (0..300_000).map(|_| spawn("", anywhere(), anywhere(), 0));
    let mut view = studio.view(0, Camera::top_down(Vec3::ZERO, 16_000.0));
    view.crowd = Crowd::new(spawns.chain([spawn("", 1000.0, 2000.0, 1)]).collect());
    view.cohorts = [
        (Presence::Hidden, phase_colour(170)),
        (Presence::Visible, MAGENTA),
    ]
    .map(|(presence, colour)| Cohort {
        presence,
        colour,
        only: None,
    })
    .into();
    let shot = studio.shoot(&view, plain);
    assert!(shot.cost.draw_calls < 10);
    assert_eq!(shot.colour_of(Vec3::new(1000.0, 2000.0, 0.0))[..3], MAGENTA);
}

#[test]
fn a_trigger_is_a_volume_that_flashes_and_can_be_clicked() {
    let Some(mut studio) = Studio::new(SIZE) else {
        return;
    };
    let mut view = facing_the_origin(&studio, Vec::new(), &[]);
    let bare = studio.shoot(&view, plain);
    let volume = Volume::Box {
        half_size: Vec3::new(4.0, 0.5, 2.0),
        yaw: std::f32::consts::FRAC_PI_2,
    };
    view.triggers = [Trigger {
        id: 78,
        name: "Deadmines".into(),
        centre: Vec3::ZERO,
        volume,
        teleports: true,
    }]
    .into();
    let calm = studio.shoot(&view, plain);
    view.fired = Some((78, view.time));
    let flashing = studio.shoot(&view, plain);

    let (inside, outside) = (Vec3::new(0.0, 3.5, 1.0), Vec3::new(0.0, 5.0, 1.0));
    assert!(differ(bare.colour_of(inside), calm.colour_of(inside)));
    assert!(differ(calm.colour_of(inside), flashing.colour_of(inside)));
    assert_eq!(bare.colour_of(outside), flashing.colour_of(outside));
    assert_eq!(
        calm.frame.pick(calm.frame.pixel_of(inside).unwrap()),
        Some(Target::Trigger(78))
    );
}

#[test]
fn areas_have_borders_and_take_tints() {
    let Some(mut studio) = Studio::new([200, 200]) else {
        return;
    };
    let mut view = studio.view(0, Camera::top_down(Vec3::ZERO, 200.0));
    // Each tile is an area of its own, so borders run along both axes.
    let load = |key: &AssetKey| {
        let mut loaded = plain(key);
        if let (AssetKey::Tile { tile: id, .. }, Some(Asset::Tile(tile))) = (key, &mut loaded.asset)
        {
            let area = u32::from(id.row) * 100 + u32::from(id.column);
            tile.chunks.iter_mut().for_each(|chunk| chunk.area = area);
        }
        loaded
    };
    let bordered = studio.shoot(&view, load);
    view.layers.area_borders = false;
    let bare = studio.shoot(&view, load);
    view.area_tints = Rc::new([(3132, MAGENTA)].into());
    let tinted = studio.shoot(&view, load);
    let is_changed = |shot: &Shot, (x, y)| {
        differ(
            shot.colour_of(Vec3::new(x, y, 0.0)),
            bare.colour_of(Vec3::new(x, y, 0.0)),
        )
    };
    let points = [(0.5, 50.0), (50.0, 0.5), (33.3, 50.0), (50.0, -50.0)];
    assert_eq!(
        points.map(|point| is_changed(&bordered, point)),
        [true, true, false, false]
    );
    assert_eq!(
        points.map(|point| is_changed(&tinted, point)),
        [false, false, false, true]
    );
}
