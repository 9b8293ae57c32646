//! What is drawn of the made-up world.

use glam::{Vec3, vec3};
use phasescope_demo::build::Dbc;
use phasescope_mesh::{Asset, AssetKey, BLEND_MAP_SIDE, LiquidKind, Note, TileId};

use crate::support::{building, map, tile, tile_key};
use crate::world::{DUNGEON, FIELD, FIELD_AREA, Files, TOWER, TOWER_PATH, files, server_tile};

fn field_key() -> AssetKey {
    tile_key(FIELD, 31, 31)
}

fn tower_key() -> AssetKey {
    AssetKey::Building(TOWER_PATH.into())
}

fn not_found(path: &str) -> Vec<Note> {
    vec![Note {
        path: path.into(),
        problem: "not found".into(),
    }]
}

#[test]
fn a_map_lists_the_tiles_at_hand_with_or_without_a_listfile() {
    let tile = |row, column| TileId { row, column };
    let with_server = files()
        .with("maps/0010203.map", Vec::new())
        .with("maps/0100405.map", Vec::new());
    let index = map(&with_server.scene(), AssetKey::Map(FIELD));
    assert_eq!(index.tiles, [tile(2, 3), tile(31, 31)]);
    assert_eq!(
        (index.horizon[0].tile, index.horizon[0].heights[288]),
        (tile(31, 31), 5)
    );
    assert_eq!(index.why_no_terrain, None);

    let unlisted = Files {
        has_no_listfile: true,
        ..files()
    };
    assert_eq!(
        map(&unlisted.scene(), AssetKey::Map(FIELD)).tiles,
        [tile(31, 31)]
    );
    assert_eq!(unlisted.terrain().maps().len(), 2);
}

#[test]
fn a_dungeon_has_its_building_at_the_maps_centre() {
    let index = map(&files().scene(), AssetKey::Map(DUNGEON));
    let site = index.global_building.unwrap();
    let corner = site
        .world_from_building
        .transform_point3(vec3(20.0, 10.0, 8.0));
    assert!(corner.distance(vec3(-10.0, 20.0, 8.0)) < 0.001, "{corner}");
    assert!(site.path == TOWER_PATH && index.tiles.is_empty());
}

#[test]
fn a_map_without_terrain_says_what_to_add() {
    for (files, id, words) in [
        (
            files().without(".adt"),
            FIELD,
            "Field.wdt is loaded, but none of its tiles",
        ),
        (
            files().without("field"),
            FIELD,
            "World\\Maps\\Field, or your server's maps folder (001*.map)",
        ),
        (files(), 9, "Map.dbc has no map 9"),
        (files().without(".dbc"), FIELD, "also need Map.dbc"),
        (files().without(".wmo"), DUNGEON, "Add world/tower.wmo"),
    ] {
        let why = map(&files.scene(), AssetKey::Map(id))
            .why_no_terrain
            .unwrap();
        assert!(why.contains(words), "{why}");
    }
}

#[test]
fn light_is_taken_at_noon_and_zones_are_placed_in_the_world() {
    let (mut lights, mut colours, mut numbers) = (Dbc::new(15), Dbc::new(34), Dbc::new(34));
    lights.row(1).set(1, 99).set(7, 1);
    lights
        .row(2)
        .set(1, FIELD)
        .set(2, [614_400.0, 360.0, 610_800.0])
        .set(5, [36.0, 72.0])
        .set(7, 2);
    colours
        .row(1)
        .set(1, 2)
        .set(2, [720, 2160])
        .set(18, [0xFF_0000, 0x00_00FF]);
    colours.row(19).set(1, 1).set(18, 0x00_FF00);
    numbers
        .row(1)
        .set(1, 1)
        .set(18, 3600.0)
        .row(2)
        .set(1, 1)
        .set(18, 0.5);
    let files = files()
        .with_table("Light", &mut lights)
        .with_table("LightIntBand", &mut colours)
        .with_table("LightFloatBand", &mut numbers);
    let index = map(&files.scene(), AssetKey::Map(FIELD));
    assert_eq!(index.light.sun, vec3(0.5, 0.0, 0.5));
    assert_eq!((index.light.fog.start, index.light.fog.end), (50.0, 100.0));
    let [zone] = &index.light_zones[..] else {
        panic!()
    };
    assert!(zone.centre.distance(vec3(100.0, 0.0, 10.0)) < 0.01);
    assert_eq!(
        (zone.inner, zone.outer, zone.light.sun),
        (1.0, 2.0, Vec3::Y)
    );
}

#[test]
fn a_client_tile_has_paint_water_and_objects() {
    let tile = tile(&files().scene(), field_key());
    assert_eq!(
        (tile.chunks[1].area, tile.chunks[1].holes),
        (FIELD_AREA, 0x0303)
    );
    assert_eq!(
        (tile.vertices[9].height, &tile.vertices[9].colour[..3]),
        (9.0, &[254, 127, 0][..])
    );
    assert_eq!(tile.textures, ["tileset/grass.blp", "tileset/mud.blp"]);
    assert_eq!(tile.chunks[2].layers, [0, 1, 1]);
    let pixel = |row: usize, column: usize| tile.blend_map[row * BLEND_MAP_SIDE + column];
    assert_eq!(
        [pixel(0, 127), pixel(0, 128), pixel(1, 128)],
        [[0; 4], [200, 55, 0, 0], [200, 55, 0, 255]]
    );

    let [pond, sea] = &tile.liquids[..] else {
        panic!()
    };
    assert_eq!(
        (pond.kind, pond.indices.len(), pond.vertices[0].depth),
        (LiquidKind::Water, 6 * 64, 2.0)
    );
    assert_eq!(
        (sea.kind, sea.indices.len(), sea.vertices[2].position[2]),
        (LiquidKind::Ocean, 6, 95.0)
    );

    assert_eq!(tile.models, ["world/chair.m2"]);
    let ahead = tile.doodads[0].world_from_model.transform_point3(Vec3::X);
    assert!(ahead.distance(TOWER + 2.0 * Vec3::Y) < 0.01, "{ahead}");
    assert_eq!(tile.buildings[0].path, TOWER_PATH);
}

#[test]
fn the_liquid_table_decides_the_kind() {
    let files = files().with_table("LiquidType", Dbc::new(45).row(5).set(3, 2));
    assert_eq!(
        tile(&files.scene(), field_key()).liquids[1].kind,
        LiquidKind::Magma
    );
}

#[test]
fn a_server_tile_is_drawn_alone_and_lends_its_areas_to_the_clients() {
    let both = files().with("maps/0013131.map", server_tile(7.0, 77));
    let drawn = tile(&both.scene(), field_key());
    assert_eq!((drawn.vertices[0].height, drawn.chunks[0].area), (5.0, 77));
    let bare = tile(&both.without(".adt").scene(), field_key());
    assert_eq!(
        (bare.vertices[0].height, bare.vertices[0].normal),
        (7.0, [0, 0, 127, 0])
    );
    assert!(bare.textures.is_empty() && bare.chunks[255].area == 77);
}

#[test]
fn a_missing_part_is_noted_and_the_rest_is_drawn() {
    let loaded = files().without("_tex0").scene().load(&field_key());
    assert_eq!(
        loaded.notes,
        not_found("world/maps/field/field_31_31_tex0.adt")
    );
    assert!(matches!(loaded.asset, Some(Asset::Tile(tile)) if tile.buildings.len() == 1));

    let loaded = files().without("tower_001").scene().load(&tower_key());
    assert_eq!(loaded.notes, not_found("world/tower_001.wmo"));
    let Some(Asset::Building(tower)) = loaded.asset else {
        panic!()
    };
    let sizes = tower.groups.iter().map(|group| group.surface.indices.len());
    assert_eq!(Vec::from_iter(sizes), [6, 0, 6]);

    let loaded = files()
        .without(".skin")
        .scene()
        .load(&AssetKey::Model("World\\Chair.mdx".into()));
    assert_eq!(
        (loaded.asset, loaded.notes),
        (None, not_found("world/chair00.skin"))
    );
}

#[test]
fn a_broken_table_is_named_in_every_answer_that_needs_it() {
    let scene = files()
        .with("DBFilesClient/Map.dbc", b"WDB2".into())
        .scene();
    for id in [FIELD, DUNGEON] {
        let notes = scene.load(&AssetKey::Map(id)).notes;
        assert!(notes[0].path.ends_with("map.dbc") && notes[0].problem.contains("WDB2"));
    }
}

#[test]
fn a_room_has_its_own_light_fog_and_pool() {
    let tower = building(&files().scene(), tower_key());
    let [_, roof, cellar] = &tower.groups[..] else {
        panic!()
    };
    assert_eq!(tower.materials[0].texture.as_deref(), Some("stone.blp"));
    assert_eq!(
        (roof.surface.vertices[0].light, &roof.room),
        ([0, 0, 0, 255], &None)
    );
    assert_eq!(cellar.surface.vertices[0].light, [128, 77, 26, 0]);
    let room = cellar.room.as_ref().unwrap();
    assert!(room.ambient.distance(vec3(1.0, 0.6, 0.2)) < 0.01);
    assert_eq!(
        room.fog.map(|fog| (fog.colour, fog.start, fog.end)),
        Some((Vec3::Z, 10.0, 40.0))
    );
    assert_eq!(cellar.liquids[0].vertices[0].position, [11.0, 1.0, -9.0]);
    let link = cellar.links[0];
    assert!(link.group == 1 && !link.in_front && tower.portals[0].normal == Vec3::Z);
}

#[test]
fn furniture_indoors_is_lit_by_its_lamp() {
    let tower = building(&files().scene(), tower_key());
    assert_eq!(
        (&tower.groups[1].doodads[..], &tower.groups[2].doodads[..]),
        (&[0][..], &[1][..])
    );
    assert_eq!(tower.doodads[0].light, None);
    let light = tower.doodads[1].light.unwrap();
    assert_eq!(
        (light.direct, light.towards_light),
        (Vec3::X * 0.5, Vec3::Z)
    );
}

#[test]
fn a_texture_has_its_levels_end_to_end() {
    let loaded = files().scene().load(&AssetKey::Texture("stone.blp".into()));
    let Some(Asset::Texture(texture)) = loaded.asset else {
        panic!()
    };
    assert_eq!(texture.levels().last(), Some((1, 1, &[255, 0, 0, 255][..])));
}
