//! The demo island, which needs no corpus.

use std::f32::consts::PI;

use phasescope_demo::hint::{DUNGEON_MAP, MAP, START};
use phasescope_mesh::{Asset, Tile};
use phasescope_render::{AssetKey, Camera, Gpu, Player, Vec2, Vec3, View};

use crate::support::{Studio, answer, demo, differ, gpu};

const SIZE: [u32; 2] = [320, 180];

fn over_the_quay(studio: &Studio) -> View {
    studio.view(
        MAP,
        Camera::flying(Vec3::from(START) + Vec3::new(70.0, 10.0, 25.0), PI, -0.25),
    )
}

#[test]
fn textures_water_models_and_buildings_each_fill_a_part_of_the_picture() {
    let Some(mut studio) = Studio::new(SIZE) else {
        return;
    };
    let view = over_the_quay(&studio);
    let whole = studio.shoot(&view, |key| demo().load(key)).keep("demo");
    let untextured = studio.shoot_afresh(&view, |key| match key {
        AssetKey::Texture(_) => answer(key, None),
        _ => demo().load(key),
    });
    assert!(whole.difference(&untextured) > 0.1);

    let removals: [fn(&mut Tile); 3] = [
        |tile| tile.liquids.clear(),
        |tile| tile.doodads.clear(),
        |tile| tile.buildings.clear(),
    ];
    for (number, remove) in removals.into_iter().enumerate() {
        let without = studio.shoot_afresh(&view, |key| {
            let mut loaded = demo().load(key);
            if let Some(Asset::Tile(tile)) = &mut loaded.asset {
                remove(tile);
            }
            loaded
        });
        assert!(whole.difference(&without) > 0.005, "removal {number}");
    }
}

#[test]
fn an_adapter_without_compressed_textures_draws_the_same() {
    let Some(gpu) = gpu() else { return };
    let [as_it_is, decoded] = [gpu.takes_compressed, false].map(|takes_compressed| {
        let mut studio = Studio::on(
            &Gpu {
                takes_compressed,
                ..gpu.clone()
            },
            SIZE,
        );
        studio.shoot(&over_the_quay(&studio), |key| demo().load(key))
    });
    assert!(as_it_is.difference(&decoded) < 0.005);
}

#[test]
fn a_terrain_swap_changes_the_ground_that_is_drawn() {
    let Some(mut studio) = Studio::new(SIZE) else {
        return;
    };
    let mut view = studio.view(MAP, Camera::top_down(Vec3::new(382.0, 165.0, 0.0), 120.0));
    let before = studio.shoot(&view, |key| demo().load(key));
    view.swaps = [901].into();
    let swapped = studio.shoot(&view, |key| demo().load(key));
    view.swaps = [].into();
    assert!(before.difference(&swapped) > 0.005);
    assert!(before.picture == studio.shoot(&view, |key| demo().load(key)).picture);
}

#[test]
fn a_dungeon_has_no_terrain_and_a_walk_takes_its_stairs_and_stops_at_its_walls() {
    let Some(mut studio) = Studio::new(SIZE) else {
        return;
    };
    let mut view = studio.view(DUNGEON_MAP, Camera::following(Vec3::ZERO, 0.0));
    view.player = Some(Player {
        position: Vec3::ZERO,
        facing: 0.0,
    });
    let frame = studio
        .shoot(&view, |key| {
            assert!(!matches!(key, AssetKey::Tile { .. }));
            demo().load(key)
        })
        .keep("dungeon")
        .frame;
    assert_eq!(frame.why_no_terrain(), None);
    assert!(
        frame.eye().length() < view.camera.distance - 5.0,
        "the camera is in the room"
    );
    let below = frame.walk(Vec3::ZERO, Vec2::X * 32.0);
    assert!(below.x > 31.9 && below.z < -2.0, "{below}");
    assert!(
        frame
            .walk(below, Vec2::X * -32.0)
            .abs_diff_eq(Vec3::ZERO, 0.1)
    );
    let at_the_wall = frame.walk(Vec3::ZERO, Vec2::Y * 60.0);
    assert!(
        (2.0..30.0).contains(&at_the_wall.y) && at_the_wall.z.abs() < 0.1,
        "{at_the_wall}"
    );
}

#[test]
fn a_map_without_files_shows_a_grid_and_says_why() {
    let Some(mut studio) = Studio::new(SIZE) else {
        return;
    };
    let mut view = studio.view(33, Camera::top_down(Vec3::ZERO, 90.0));
    view.player = Some(Player {
        position: Vec3::new(0.0, 0.0, 76.0),
        facing: 0.0,
    });
    let shot = studio.shoot(&view, |key| demo().load(key)).keep("grid");
    assert!(shot.frame.why_no_terrain().is_some());
    assert!(differ(
        shot.colour_of(Vec3::new(0.1, 25.0, 0.0)),
        shot.colour_of(Vec3::new(5.0, 25.0, 0.0))
    ));
    let point = shot.frame.point_under(Vec2::new(160.0, 70.0)).unwrap();
    assert!(
        point.abs_diff_eq(Vec3::new(10.0, 0.0, 76.0), 0.01),
        "{point}"
    );
}
