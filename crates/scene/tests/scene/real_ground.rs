//! The ground of real tiles.

use glam::Vec3;
use phasescope_core::{Footing, Ground, MapId, Point, Probe};
use phasescope_demo::build;
use phasescope_files::GameFiles;
use phasescope_scene::Terrain;

use crate::support::{GILNEAS, assert_floor, corpus, probe};
use crate::world::{self, DUNGEON};

fn cataclysm() -> Option<Terrain> {
    Some(Terrain::new(corpus(&["4.3.0-15050", "server-maps-4.3.0"])?))
}

#[test]
fn highbank_has_its_height_and_area() {
    let Some(terrain) = cataclysm() else { return };
    assert_floor(probe(&terrain, 0, [-4900.0, -6600.0], None), 9.41, 5140);
    assert_eq!(probe(&terrain, 0, [0.0, 0.0], None), Footing::NotLoaded);
    assert_eq!(terrain.notes(), []);
}

#[test]
fn area_bits_need_the_area_table() {
    let Some(files) = corpus(&["server-maps-4.3.0"]) else {
        return;
    };
    assert_floor(
        probe(&Terrain::new(files), 0, [-4900.0, -6600.0], None),
        9.41,
        0,
    );
}

#[test]
fn the_lowest_swap_with_a_tile_sinks_the_coast() {
    let Some(terrain) = cataclysm() else { return };
    // The cell corner nearest to (-1920, 2550).
    let with = |swaps: &[u32]| {
        let swaps: Vec<_> = swaps.iter().copied().map(MapId).collect();
        terrain.probe(Probe::new(MapId(654), &swaps, -1916.6666, 2550.0, None))
    };
    assert_floor(with(&[]), 1.39, 4793);
    assert_floor(with(&[655]), -15.06, 4714);
    assert_floor(with(&[638, 655, 656]), -15.06, 4714);
    assert_floor(with(&[656]), -500.0, 4714);
    assert_floor(with(&[638, 736]), 1.39, 4793);
}

#[test]
fn client_and_server_tiles_of_one_place_agree() {
    let (Some(client), Some(server)) = (corpus(&[GILNEAS]), cataclysm()) else {
        return;
    };
    let client = Terrain::new(client);
    let mut rng = testkit::Rng::with_seed(1);
    for _ in 0..2000 {
        let point = [1.0 + rng.f32() * 1060.0, 540.0 + rng.f32() * 1050.0];
        let expected = probe(&server, 761, point, None);
        let (z, area) = (expected.height().unwrap(), expected.area().unwrap());
        let found = probe(&client, 761, point, None);
        assert!(
            z < -499.0 || (found.height().unwrap() - z).abs() < 0.02,
            "{point:?}"
        );
        assert_eq!(found.area(), Some(area), "{point:?}");
    }
}

#[test]
fn a_player_lands_on_dry_ground() {
    let (Some(client), Some(server)) = (corpus(&[GILNEAS]), cataclysm()) else {
        return;
    };
    for (terrain, map) in [(&Terrain::new(client), 761), (&server, 654), (&server, 0)] {
        let point = terrain.landing(MapId(map)).unwrap();
        let ground = probe(terrain, map, [point.x, point.y], None)
            .height()
            .unwrap();
        assert!(
            point.z > 0.0 && (ground - point.z).abs() < 0.01,
            "{point:?}"
        );
    }
    assert_eq!(server.landing(MapId(1)), None);
}

#[test]
fn the_maps_with_ground_are_listed() {
    let folders = ["server-maps-2.4.3", "3.3.5a-12340"];
    let Some(files) = corpus(&folders) else {
        return;
    };
    let expected = [(0, "Azeroth"), (30, "PVPZone01"), (571, "Northrend")];
    let expected = expected.map(|(id, folder)| (MapId(id), folder.to_owned()));
    assert_eq!(Terrain::new(files).maps(), expected);
    let ids = cataclysm().unwrap().maps().into_iter().map(|(id, _)| id.0);
    assert_eq!(
        Vec::from_iter(ids),
        [0, 571, 638, 654, 655, 656, 736, 760, 761]
    );
}

/// Two of the game's own graveyards lie on and in a ship, far above the sea floor.
#[test]
fn graveyards_lie_on_the_decks_of_a_ship() {
    let Some(files) = corpus(&[GILNEAS]) else {
        return;
    };
    let terrain = Terrain::new(files);
    for (point, z) in [([1401.38, 977.125], 7.442), ([1430.44, 983.861], 0.226)] {
        assert_floor(probe(&terrain, 761, point, Some(z)), z, 5453);
        assert!(probe(&terrain, 761, point, None).height().unwrap() < z - 7.0);
    }
}

#[test]
fn a_real_building_as_a_whole_map_has_the_area_of_its_rooms() {
    let Some(real) = corpus(&["3.3.5a-12340", "wmo-samples"]) else {
        return;
    };
    let paths = real.list("").into_iter();
    let paths =
        paths.filter(|path| path.contains("CTFOrc_A") || path.ends_with("WMOAreaTable.dbc"));
    let files = paths.fold(world::files(), |files, path| {
        files.with(&path, real.read(&path).unwrap().unwrap())
    });
    let root = files
        .by_path
        .keys()
        .find(|path| path.ends_with("ctforc_a.wmo"));
    let mut index =
        build::wdt::building(&world::place(root.unwrap(), Vec3::ZERO, Default::default()));
    // The same building stands in several places, each with its own set of names.
    let name_set = index.len() - 4;
    index[name_set] = 1;
    let terrain = files
        .with("World/Maps/Dungeon/Dungeon.wdt", index)
        .terrain();

    let Point { x, y, z } = terrain.landing(MapId(DUNGEON)).unwrap();
    let inside = Probe::new(MapId(DUNGEON), &[], x, y, Some(z));
    assert_floor(terrain.probe(inside), z, 3320);
    assert_eq!(
        terrain.room_name(inside).as_deref(),
        Some("Warsong Lumber Mill")
    );
}
