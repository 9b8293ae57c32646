//! The ground of the made-up world.

use glam::{Vec2, vec2};
use phasescope_core::{AreaId, Footing, Ground, MapId, Probe};
use phasescope_mesh::CHUNK_SIZE;

use crate::support::{assert_floor, probe};
use crate::world::{
    CELLAR_AREA, DUNGEON, DUNGEON_AREA, FIELD, FIELD_AREA, RAISED_FIELD, TILE, TOWER, TOWER_AREA,
    TOWER_PATH, files, server_tile,
};

const OPEN_FIELD: [f32; 2] = [300.0, 300.0];
const ON_STAIRS: [f32; 2] = [TOWER.x - 5.0, TOWER.y + 5.0];
const OVER_CELLAR: [f32; 2] = [TOWER.x - 5.0, TOWER.y + 15.0];

fn in_cells(cells: Vec2) -> [f32; 2] {
    (TILE.corner() - cells * CHUNK_SIZE / 8.0).into()
}

fn no_floor(area: u32, buildings_known: bool) -> Footing {
    let area = Some(AreaId(area));
    Footing::NoFloor {
        area,
        buildings_known,
    }
}

#[test]
fn a_cell_is_four_triangles_around_its_centre() {
    let terrain = files().terrain();
    for (cells, height) in [
        (vec2(0.5, 0.5), 9.0),
        (vec2(0.25, 0.5), 7.5),
        (vec2(0.75, 0.5), 7.0),
        (vec2(0.5, 0.25), 7.0),
        (vec2(0.25, 0.75), 8.0),
    ] {
        assert_floor(
            probe(&terrain, FIELD, in_cells(cells), None),
            height,
            FIELD_AREA,
        );
    }
}

#[test]
fn there_is_no_floor_over_a_hole_or_far_under_the_terrain() {
    let terrain = files().terrain();
    let over_hole = probe(&terrain, FIELD, in_cells(vec2(1.5, 9.5)), None);
    assert_eq!(over_hole, no_floor(FIELD_AREA, true));
    assert_floor(
        probe(&terrain, FIELD, in_cells(vec2(2.5, 9.5)), None),
        5.0,
        FIELD_AREA,
    );
    assert_floor(
        probe(&terrain, FIELD, OPEN_FIELD, Some(3.1)),
        5.0,
        FIELD_AREA,
    );
    assert_eq!(
        probe(&terrain, FIELD, OPEN_FIELD, Some(2.9)),
        no_floor(FIELD_AREA, true)
    );
}

#[test]
fn points_that_no_file_covers_are_not_loaded() {
    let terrain = files().terrain();
    for point in [[-1.0, 1.0], [1e9, 0.0], [f32::NAN, 1.0]] {
        assert_eq!(probe(&terrain, FIELD, point, None), Footing::NotLoaded);
    }
    assert_eq!(
        probe(&terrain, u32::MAX, OPEN_FIELD, None),
        Footing::NotLoaded
    );
}

#[test]
fn the_servers_tile_wins_and_the_clients_buildings_still_count() {
    for name in ["maps/0013131.map", "maps/0001_31_31.map"] {
        let both = files().with(name, server_tile(7.0, 77));
        assert_floor(probe(&both.terrain(), FIELD, OPEN_FIELD, None), 7.0, 77);
        assert_floor(
            probe(&both.terrain(), FIELD, OVER_CELLAR, Some(0.0)),
            -4.0,
            CELLAR_AREA,
        );
        let alone = both.without(".adt").without(".dbc").terrain();
        assert_eq!(
            probe(&alone, FIELD, OVER_CELLAR, Some(0.0)),
            no_floor(77, false)
        );
        assert_eq!(alone.maps(), [(MapId(FIELD), String::new())]);
    }
}

#[test]
fn a_broken_server_tile_is_noted_and_the_clients_stands_in() {
    let terrain = files().with("maps/0013131.map", b"MAPS".into()).terrain();
    assert_floor(probe(&terrain, FIELD, OPEN_FIELD, None), 5.0, FIELD_AREA);
    let [note] = &terrain.notes()[..] else {
        panic!()
    };
    assert!(
        note.path == "maps/0013131.map" && note.problem.contains("AREA"),
        "{note:?}"
    );
}

#[test]
fn a_swap_replaces_terrain_and_buildings_of_its_parent_alone() {
    let terrain = files()
        .with("maps/0043131.map", server_tile(1.0, 1))
        .terrain();
    let swapped = |map, [x, y]: [f32; 2], z| {
        terrain.probe(Probe::new(MapId(map), &[MapId(RAISED_FIELD)], x, y, z))
    };
    assert_floor(swapped(FIELD, OPEN_FIELD, None), 25.0, FIELD_AREA);
    assert_eq!(
        swapped(FIELD, OVER_CELLAR, Some(0.0)),
        no_floor(FIELD_AREA, true)
    );
    assert_floor(swapped(4, OPEN_FIELD, None), 1.0, 1);
}

#[test]
fn the_floor_underfoot_decides_the_area() {
    let terrain = files().terrain();
    let at = |z| probe(&terrain, FIELD, OVER_CELLAR, z);
    assert_floor(at(Some(50.0)), 14.0, TOWER_AREA);
    assert_floor(at(Some(11.0)), 5.0, FIELD_AREA);
    assert_floor(at(Some(2.0)), -4.0, CELLAR_AREA);
    assert_eq!(at(Some(-7.0)), no_floor(FIELD_AREA, true));
    assert_floor(at(None), 5.0, FIELD_AREA);
    // The stairs have a row of their own, with no area.
    assert_floor(
        probe(&terrain, FIELD, ON_STAIRS, Some(50.0)),
        10.0,
        FIELD_AREA,
    );

    let name =
        |[x, y]: [f32; 2], z| terrain.room_name(Probe::new(MapId(FIELD), &[], x, y, Some(z)));
    assert_eq!(name(OVER_CELLAR, 2.0).as_deref(), Some("Cellar"));
    assert_eq!(name(ON_STAIRS, 50.0).as_deref(), Some("Tower"));
    assert_eq!(name(OVER_CELLAR, 11.0), None);
}

#[test]
fn a_player_walks_up_the_stairs_and_on_over_the_roof() {
    let terrain = files().terrain();
    let mut z = 5.0;
    for step in -2..40 {
        let point = [TOWER.x - 5.0, TOWER.y + step as f32 / 2.0];
        z = probe(&terrain, FIELD, point, Some(z)).height().unwrap();
    }
    assert!((z - 14.0).abs() < 0.01, "{z}");
}

#[test]
fn only_the_groups_at_a_point_are_read_and_only_once() {
    let files = files();
    let terrain = files.terrain();
    for point in [OPEN_FIELD, ON_STAIRS, ON_STAIRS] {
        probe(&terrain, FIELD, point, Some(50.0));
    }
    let reads = files.reads.lock().unwrap();
    let buildings = reads.iter().filter(|path| path.ends_with(".wmo"));
    assert_eq!(
        Vec::from_iter(buildings),
        [TOWER_PATH, "world/tower_000.wmo"]
    );
}

#[test]
fn a_missing_file_leaves_the_buildings_unknown() {
    for missing in ["tower_002", TOWER_PATH, "_obj0"] {
        let terrain = files().without(missing).terrain();
        assert_eq!(
            probe(&terrain, FIELD, OVER_CELLAR, Some(0.0)),
            no_floor(FIELD_AREA, false)
        );
        assert!(terrain.notes()[0].path.contains(missing));
    }
}

#[test]
fn a_dungeon_is_its_building_and_nothing_else() {
    let terrain = files().terrain();
    let at = |point, z| probe(&terrain, DUNGEON, point, z);
    assert_floor(at([-5.0, 15.0], None), 8.0, TOWER_AREA);
    assert_floor(at([-5.0, 15.0], Some(0.0)), -10.0, CELLAR_AREA);
    assert_floor(at([-5.0, 5.0], None), 4.0, DUNGEON_AREA);
    assert_eq!(at([5.0, 5.0], None), no_floor(DUNGEON_AREA, true));
    let landing = terrain.landing(MapId(DUNGEON)).unwrap();
    assert_floor(
        at([landing.x, landing.y], Some(landing.z)),
        -10.0,
        CELLAR_AREA,
    );

    let hollow = files().without(TOWER_PATH).terrain();
    assert_eq!(
        probe(&hollow, DUNGEON, [-5.0, 15.0], None),
        Footing::NotLoaded
    );
    let ids = |maps: Vec<(MapId, _)>| Vec::from_iter(maps.into_iter().map(|(id, _)| id.0));
    assert_eq!(
        (ids(terrain.maps()), ids(hollow.maps())),
        (vec![1, 2, 3], vec![1, 2])
    );
}

#[test]
fn threads_share_one_terrain() {
    let terrain = files().terrain();
    std::thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| {
                assert_floor(
                    probe(&terrain, FIELD, OVER_CELLAR, Some(2.0)),
                    -4.0,
                    CELLAR_AREA,
                )
            });
        }
    });
}
