//! The ground and the meshes of a made-up server's data folder.

use glam::{Vec3, vec3};
use phasescope_core::{AreaDoubt, AreaId, Footing, Ground, MapId, Probe, Rules};
use phasescope_demo::build::Dbc;
use phasescope_demo::build::vmap::{Group, Model, Placement, Version};
use phasescope_mesh::AssetKey;
use phasescope_scene::Terrain;

use crate::support::{assert_floor, bounds, building, map, model, probe, tile, tile_key};
use crate::world::{
    self, CELLAR_AREA, DUNGEON, DUNGEON_AREA, FIELD, FIELD_AREA, Files, RAISED_FIELD, TOWER,
    TOWER_AREA, server_tile,
};

const TERRAIN: f32 = 5.0;
const LOFT_AREA: u32 = 999;
const IN_TOWER: [f32; 2] = [TOWER.x - 4.0, TOWER.y - 3.0];
const ON_PIER: [f32; 2] = [296.0, 297.0];

fn room(id: u32, height: f32) -> Group {
    let mut group = Group::floor(id, Vec3::Z * height);
    // A post in one corner, so that the mesh has some height.
    let post = [Vec3::ZERO, Vec3::X, Vec3::Z * 5.0];
    group
        .triangles
        .push(post.map(|corner| corner + Vec3::Z * height));
    group
}

/// A cellar at -4, a hall at 6 and a loft at 46, with the rows of [`world::files`].
fn tower() -> Placement {
    let model = Model {
        id: 50,
        is_doodad: false,
        groups: vec![room(102, -10.0), room(100, 0.0), room(101, 40.0)],
    };
    Placement::new("Tower.wmo", model, TOWER)
}

fn pier() -> Placement {
    let model = Model {
        // A doodad is never a room, whatever its ids.
        id: 50,
        is_doodad: true,
        groups: vec![room(102, 0.0)],
    };
    Placement::new("Pier.m2", model, vec3(300.0, 300.0, 8.0))
}

fn with_vmaps(files: Files, version: Version, map: u32, placements: &[Placement]) -> Files {
    let (stem, is_tiled) = (version.stem(map), map != DUNGEON || !version.is_plain());
    let mut files = files.with(
        &format!("vmaps/{stem}.vmtree"),
        version.tree(placements, is_tiled),
    );
    if is_tiled {
        let tile = if map == DUNGEON { "32_32" } else { "31_31" };
        files = files.with(
            &format!("vmaps/{stem}_{tile}.vmtile"),
            version.tile(placements),
        );
    }
    placements.iter().fold(files, |files, one| {
        files.with(
            &format!("vmaps/{}.vmo", one.name),
            version.model(&one.model),
        )
    })
}

fn tiles_alone() -> Files {
    (world::files().without("world/"))
        .with("maps/0013131.map", server_tile(TERRAIN, FIELD_AREA as u16))
}

fn data(version: Version) -> Files {
    with_vmaps(tiles_alone(), version, FIELD, &[tower(), pier()])
}

fn at([x, y]: [f32; 2], z: f32) -> Probe<'static> {
    Probe::new(MapId(FIELD), &[], x, y, Some(z))
}

fn doubt(terrain: &Terrain, point: [f32; 2], z: f32) -> Option<AreaDoubt> {
    terrain.read(at(point, z)).doubt
}

fn no_file(path: &str) -> Option<AreaDoubt> {
    Some(AreaDoubt::NoFile(path.into()))
}

#[test]
fn a_data_folder_alone_gives_floors_and_rooms() {
    for version in Version::ALL {
        let terrain = data(version).terrain();
        assert_floor(terrain.probe(at(IN_TOWER, -3.5)), -4.0, CELLAR_AREA);
        assert_eq!(
            terrain.room_name(at(IN_TOWER, -3.5)).as_deref(),
            Some("Cellar")
        );
        assert_floor(terrain.probe(at(IN_TOWER, 6.0)), 6.0, FIELD_AREA);
        // The loft has no row, and a server never falls back on its building's.
        assert_floor(terrain.probe(at(IN_TOWER, 47.0)), 46.0, FIELD_AREA);
        assert_floor(probe(&terrain, FIELD, IN_TOWER, None), TERRAIN, FIELD_AREA);
        assert_floor(terrain.probe(at(ON_PIER, 8.5)), 8.0, FIELD_AREA);
        assert_floor(terrain.probe(at(ON_PIER, 5.0)), TERRAIN, FIELD_AREA);
        let nothing = Footing::NoFloor {
            area: Some(AreaId(FIELD_AREA)),
            buildings_known: true,
        };
        assert_eq!(terrain.probe(at(IN_TOWER, -30.0)), nothing);
        assert_eq!(doubt(&terrain, IN_TOWER, -30.0), None);
        assert_eq!(terrain.notes(), []);
    }
}

#[test]
fn a_placement_is_turned_scaled_and_named() {
    let placed = Placement {
        name_set: 1,
        degrees: vec3(0.0, 90.0, 0.0),
        scale: 2.0,
        ..tower()
    };
    let files = with_vmaps(tiles_alone(), Version::AzerothCore, FIELD, &[placed]);
    let inside = [TOWER.x + 15.0, TOWER.y - 12.0];
    assert_floor(files.terrain().probe(at(inside, 87.0)), 86.0, LOFT_AREA);
    assert_floor(
        files.terrain().probe(at(IN_TOWER, 87.0)),
        TERRAIN,
        FIELD_AREA,
    );
    let drawn = tile(&files.scene(), tile_key(FIELD, 31, 31)).buildings[0].world_from_building;
    let corner = drawn.transform_point3(vec3(10.0, 10.0, 40.0));
    assert!(
        corner.abs_diff_eq(TOWER + vec3(20.0, -20.0, 80.0), 0.01),
        "{corner}"
    );
}

#[test]
fn a_point_just_under_its_floor_misses_the_room_and_a_player_does_not() {
    let mut cellar = tower();
    cellar.model.groups.push(room(100, -20.0));
    let terrain = with_vmaps(tiles_alone(), Version::AzerothCore, FIELD, &[cellar]).terrain();
    let exact = |z| {
        let mut probe = at(IN_TOWER, z);
        probe.is_exact = true;
        terrain.probe(probe)
    };
    assert_floor(exact(-4.04), -4.0, CELLAR_AREA);
    assert_floor(exact(-4.07), -4.0, FIELD_AREA);
    assert_floor(terrain.probe(at(IN_TOWER, -4.07)), -4.0, CELLAR_AREA);
}

#[test]
fn the_files_choose_the_rule_and_else_the_rule_set_does() {
    // Its box holds the point, but its mesh is all below: a room only under the box rule.
    let mut flat = tower();
    flat.model.groups[0] = Group {
        headroom: 5.0,
        ..Group::floor(102, Vec3::Z * -10.0)
    };
    let area = |files: &Files, rules| {
        files
            .terrain()
            .probe(at(IN_TOWER, -3.0).under(rules))
            .area()
            .unwrap()
            .0
    };
    for version in Version::ALL {
        let mut files = with_vmaps(tiles_alone(), version, FIELD, &[flat.clone()]);
        let by_ray = matches!(version, Version::AzerothCore | Version::Master);
        for &rules in Rules::ALL {
            assert_eq!(
                area(&files, rules),
                if by_ray { FIELD_AREA } else { CELLAR_AREA },
                "{version:?}"
            );
        }
        if version.is_plain() {
            let tile = files.by_path.get_mut("vmaps/001_31_31.vmtile").unwrap();
            tile[..8].copy_from_slice(b"VMAP_4.1");
            assert_eq!(area(&files, Rules::AzerothCore), FIELD_AREA);
            assert_eq!(area(&files, Rules::Trinity), CELLAR_AREA);
        }
    }
}

#[test]
fn under_the_ray_rule_a_room_with_no_floor_borrows_the_one_below() {
    let mut shaft = tower();
    let post = |corner: Vec3| [corner, corner + Vec3::X, corner + Vec3::Z * 8.0];
    shaft.model.groups = vec![
        room(100, -30.0),
        Group {
            id: 102,
            triangles: vec![post(vec3(0.0, 0.0, -15.0)), post(vec3(9.0, 10.0, -15.0))],
            ..Group::default()
        },
    ];
    for (version, area) in [
        (Version::AzerothCore, CELLAR_AREA),
        (Version::Cataclysm, FIELD_AREA),
    ] {
        let terrain = with_vmaps(tiles_alone(), version, FIELD, &[shaft.clone()]).terrain();
        assert_floor(terrain.probe(at(IN_TOWER, -5.0)), -24.0, area);
    }
}

#[test]
fn a_dungeon_needs_no_terrain() {
    let dungeon = Placement {
        position: Vec3::ZERO,
        ..tower()
    };
    for version in Version::ALL {
        let files = with_vmaps(
            tiles_alone(),
            version,
            DUNGEON,
            std::slice::from_ref(&dungeon),
        );
        let terrain = files.terrain();
        assert_floor(
            probe(&terrain, DUNGEON, [-4.0, -3.0], Some(-9.0)),
            -10.0,
            CELLAR_AREA,
        );
        assert_floor(
            probe(&terrain, DUNGEON, [-4.0, -3.0], None),
            40.0,
            DUNGEON_AREA,
        );
        assert_eq!(terrain.landing(MapId(DUNGEON)).unwrap().z, -10.0);
        assert!(terrain.maps().iter().any(|(id, _)| id.0 == DUNGEON));
        let drawn = map(&files.scene(), AssetKey::Map(DUNGEON)).global_building;
        assert_eq!(drawn.unwrap().path, "vmaps/tower.wmo.vmo");

        let hollow = files.without(".vmo");
        assert_eq!(
            probe(&hollow.terrain(), DUNGEON, [-4.0, -3.0], Some(-9.0)),
            Footing::NotLoaded
        );
        let why = map(&hollow.scene(), AssetKey::Map(DUNGEON))
            .why_no_terrain
            .unwrap();
        assert!(why.contains("Add vmaps/tower.wmo.vmo, or"), "{why}");
    }
}

#[test]
fn a_swap_inherits_tiles_only_in_the_layouts_that_do() {
    for version in Version::ALL {
        let files = data(version)
            .with("maps/0023131.map", server_tile(TERRAIN, FIELD_AREA as u16))
            .with(
                &format!("vmaps/{}.vmtree", version.stem(RAISED_FIELD)),
                version.tree(&[pier()], true),
            );
        let [x, y] = IN_TOWER;
        let swapped = Probe::new(MapId(FIELD), &[MapId(RAISED_FIELD)], x, y, Some(-3.5));
        let floor = files.terrain().probe(swapped).height();
        assert_eq!(floor.is_some(), !version.is_plain(), "{version:?}");
        let drawn = tile(&files.scene(), tile_key(RAISED_FIELD, 31, 31)).buildings;
        assert_eq!(drawn.is_empty(), version.is_plain());
    }
}

#[test]
fn off_the_terrain_the_area_is_in_doubt_until_the_buildings_are_read() {
    let bare = tiles_alone().terrain();
    for (z, is_in_doubt) in [(2.9, true), (3.1, false), (9.9, false), (10.1, true)] {
        assert_eq!(
            doubt(&bare, IN_TOWER, z),
            is_in_doubt.then_some(AreaDoubt::NoBuildings),
            "{z}"
        );
    }
    assert_eq!(doubt(&world::files().terrain(), IN_TOWER, 47.0), None);

    let without = |part| data(Version::AzerothCore).without(part).terrain();
    assert_eq!(
        doubt(&without("tower"), IN_TOWER, 47.0),
        no_file("vmaps/tower.wmo.vmo")
    );
    assert_eq!(doubt(&without("tower"), IN_TOWER, 99.0), None);
    assert_eq!(doubt(&without("pier"), ON_PIER, 12.0), None);
    assert_eq!(
        doubt(&without("wmoarea"), IN_TOWER, 47.0),
        no_file("WMOAreaTable.dbc")
    );
    assert_eq!(
        doubt(&without(".vmtile"), IN_TOWER, 47.0),
        no_file("vmaps/001_31_31.vmtile")
    );
    // The tree shows that nothing is placed here, so that no tile is missed.
    assert_eq!(doubt(&without(".vmtile"), [400.0, 400.0], 47.0), None);

    let unpaved = without("maps/0013131");
    assert_eq!(
        unpaved.read(at(IN_TOWER, -3.5)).area(),
        Some(AreaId(CELLAR_AREA))
    );
    assert_eq!(doubt(&unpaved, IN_TOWER, 6.0), Some(AreaDoubt::NoTerrain));
    assert_eq!(unpaved.probe(at(ON_PIER, 8.0)), Footing::NotLoaded);
}

#[test]
fn a_doubt_reaches_only_to_the_areas_of_the_maps_rooms() {
    for (cellars_map, possible) in [(FIELD, &[FIELD_AREA, CELLAR_AREA][..]), (DUNGEON, &[])] {
        let mut areas = Dbc::new(26);
        areas.row(FIELD_AREA).set(1, FIELD);
        areas.row(CELLAR_AREA).set(1, cellars_map);
        let terrain = tiles_alone().with_table("AreaTable", &mut areas).terrain();
        let reading = terrain.read(at(IN_TOWER, 47.0));
        assert_eq!(reading.doubt.is_none(), possible.is_empty());
        assert!(
            reading
                .possible_areas
                .iter()
                .map(|area| &area.0)
                .eq(possible)
        );
    }
}

#[test]
fn the_servers_buildings_win_and_the_clients_stand_in() {
    let over_cellar = [TOWER.x - 5.0, TOWER.y + 15.0];
    let elsewhere = Placement {
        position: TOWER + Vec3::Y * 20.0,
        ..tower()
    };
    let both = with_vmaps(world::files(), Version::Cataclysm, FIELD, &[elsewhere]);
    assert_floor(
        both.terrain().probe(at(over_cellar, 47.0)),
        46.0,
        FIELD_AREA,
    );
    let client = both.without(".vmo").terrain();
    assert_floor(client.probe(at(over_cellar, 47.0)), 14.0, TOWER_AREA);
    // That is the row of the whole building, which only a client uses.
    assert_floor(
        client.probe(at(over_cellar, 47.0).under(Rules::Firelands)),
        14.0,
        TOWER_AREA,
    );
    assert_floor(
        client.probe(at(over_cellar, 47.0).under(Rules::Trinity)),
        14.0,
        FIELD_AREA,
    );
}

#[test]
fn a_damaged_file_is_named_and_the_terrain_remains() {
    for name in ["vmaps/001_31_31.vmtile", "vmaps/tower.wmo.vmo"] {
        let sound = data(Version::AzerothCore);
        let bytes = &sound.by_path[name];
        let terrain = sound.clone().with(name, bytes[..70].into()).terrain();
        assert_floor(terrain.probe(at(IN_TOWER, 47.0)), TERRAIN, FIELD_AREA);
        assert_eq!(doubt(&terrain, IN_TOWER, 47.0), no_file(name));
        let [note] = &terrain.notes()[..] else {
            panic!()
        };
        assert!(
            note.path == name && note.problem.contains("cut short"),
            "{note:?}"
        );

        for damaged in testkit::mutations(bytes, 300) {
            let files = sound.clone().with(name, damaged);
            let height = files.terrain().probe(at(IN_TOWER, 47.0)).height();
            assert!(height.is_some_and(|z| (TERRAIN..=49.0).contains(&z)));
            files
                .scene()
                .load(&AssetKey::Building("vmaps/tower.wmo.vmo".into()));
        }
    }
}

#[test]
fn the_meshes_are_drawn_only_where_the_client_has_no_tile() {
    for version in Version::ALL {
        let scene = data(version).scene();
        let bare = tile(&scene, tile_key(FIELD, 31, 31));
        assert_eq!((bare.buildings.len(), bare.doodads.len()), (1, 1));
        let tower = building(&scene, AssetKey::Building(bare.buildings[0].path.clone()));
        let lows = tower
            .groups
            .iter()
            .map(|group| bounds(&group.surface).min.z);
        assert!(lows.eq([-10.0, 0.0, 40.0]));
        let pier = model(&scene, AssetKey::Model(bare.models[0].clone())).surface;
        let floors_then_walls = pier.batches.iter().map(|batch| batch.indices.len());
        assert!(floors_then_walls.eq([6, 3]));
    }
    let both = with_vmaps(world::files(), Version::Cataclysm, FIELD, &[tower()])
        .with("maps/0013131.map", server_tile(TERRAIN, 1));
    let paths = tile(&both.scene(), tile_key(FIELD, 31, 31))
        .buildings
        .into_iter();
    assert!(paths.map(|placed| placed.path).eq([world::TOWER_PATH]));
}

#[test]
fn a_sound_is_the_rooms_then_its_buildings_then_the_areas() {
    let [mut rooms, mut areas, mut ambiences, mut music, mut entries] =
        [15, 26, 3, 8, 35].map(Dbc::new);
    rooms.row(1).set(1, [50, 0, -1]).set(6, [1, 1]);
    rooms.row(2).set(1, [50, 0, 102]).set(6, 2);
    areas.row(FIELD_AREA).set(2, 20).set(8, 2);
    // Its parent is its own child.
    areas.row(20).set(2, FIELD_AREA).set(7, [3, 3, 7]);
    ambiences.row(2).set(1, [100, 101]);
    music.row(1).set(1, "Tavern").set(6, [101, 101]);
    entries
        .row(100)
        .set(2, "Drips")
        .set(3, ["a.wav", "b.wav"])
        .set(23, "Sound\\Caves")
        .set(24, 0.5);
    let terrain = data(Version::AzerothCore)
        .with_table("WMOAreaTable", &mut rooms)
        .with_table("AreaTable", &mut areas)
        .with_table("SoundAmbience", &mut ambiences)
        .with_table("ZoneMusic", &mut music)
        .with_table("SoundEntries", &mut entries)
        .with("Sound/Caves/b.wav", Vec::new())
        .terrain();
    let heard = |point, z| terrain.sounds(at(point, z), AreaId(FIELD_AREA));
    let ids = |point, z| {
        let sounds = heard(point, z);
        [sounds.ambience, sounds.music, sounds.intro_music].map(|sound| sound.unwrap().id)
    };
    assert_eq!(
        [ids(IN_TOWER, -3.5), ids(IN_TOWER, 6.5), ids(ON_PIER, 8.0)],
        [[2, 1, 7], [1, 1, 7], [3, 2, 7]]
    );
    let cellar = heard(IN_TOWER, -3.5);
    let drips = cellar.ambience.unwrap();
    assert_eq!((&*drips.name, drips.volume), ("Drips", 0.5));
    assert_eq!(drips.files, ["Sound/Caves/b.wav"]);
    assert_eq!(cellar.music.unwrap().name, "Tavern");
}
