//! Creatures and game objects by their display ids.

use phasescope_demo::build::{self, Dbc, Mesh, Texture};
use phasescope_mesh::{Asset, AssetKey, Model};

use crate::support::{bounds, model};
use crate::world::{self, Files, TOWER_PATH, slab};

pub const WOLF: u32 = 1;
pub const GUARD: u32 = 2;
const PRIEST: u32 = 3;
const NAKED: u32 = 4;

const BODY: u32 = 1;
const HAIR: u32 = 6;
const FIRST_SKIN: u32 = 11;

/// Each part, a geoset and a kind of texture, is a slab as high as its geoset's number.
fn with_model(files: Files, stem: &str, parts: &[(u16, u32)]) -> Files {
    let slabs = parts
        .iter()
        .map(|&(geoset, _)| slab(Texture::Skin, 0.0, [geoset.into(); 2]));
    let mesh = Mesh {
        parts: slabs.flat_map(|slab| slab.parts).collect(),
    };
    let (mut model, mut skin) = (build::m2::model(stem, &mesh), build::m2::skin(&mesh));
    let offset =
        |file: &[u8], at: usize| u32::from_le_bytes(*file[at..].first_chunk().unwrap()) as usize;
    let (textures, submeshes) = (offset(&model, 84), offset(&skin, 32));
    for (place, (geoset, kind)) in parts.iter().enumerate() {
        model[textures + 16 * place..][..4].copy_from_slice(&kind.to_le_bytes());
        skin[submeshes + 48 * place..][..2].copy_from_slice(&geoset.to_le_bytes());
    }
    files
        .with(&format!("{stem}.m2"), model)
        .with(&format!("{stem}00.skin"), skin)
}

/// The made-up world, with tables of 4.3.4.
pub fn files() -> Files {
    let mut displays = Dbc::new(17);
    displays
        .row(WOLF)
        .set(1, 1)
        .set(4, 2.0)
        .set(6, ["Grey", "Mane"])
        .set(14, 0x20);
    displays
        .row(GUARD)
        .set(1, 2)
        .set(3, 1)
        .row(PRIEST)
        .set(1, 2)
        .set(3, 2)
        .row(NAKED)
        .set(1, 2);
    let mut bodies = Dbc::new(31);
    bodies
        .row(1)
        .set(2, "Creature\\Wolf\\Wolf.mdx")
        .set(4, 1.5)
        .row(2)
        .set(2, "Character\\Man.mdx");
    let mut people = Dbc::new(21);
    people
        .row(1)
        .set(1, [1, 0, 0, 0, 4, 3, 1])
        .set(11, 7)
        .set(14, 7)
        .set(20, "Guard.blp");
    people
        .row(2)
        .set(1, [1, 0, 5, 0, 0, 3, 0])
        .set(11, 8)
        .set(14, 7);
    let mut items = Dbc::new(25);
    items.row(7).set(7, [1, 0, 0]).row(8).set(7, [1, 0, 1]);
    let mut sections = Dbc::new(10);
    sections
        .row(1)
        .set(1, [1, 0, 0])
        .set(4, "Tanned.blp")
        .set(8, [0, 5]);
    sections.row(2).set(1, [1, 0, 3]).set(8, [0, 3]);
    sections
        .row(3)
        .set(1, [1, 0, 3])
        .set(4, "Short.blp")
        .set(8, [1, 3]);
    sections
        .row(4)
        .set(1, [1, 0, 3])
        .set(4, "Long.blp")
        .set(8, [4, 3]);
    let mut objects = Dbc::new(21);
    objects
        .row(1)
        .set(1, "World\\Chair.MDX")
        .row(2)
        .set(1, TOWER_PATH);
    let files = world::files()
        .with_table("CreatureDisplayInfo", &mut displays)
        .with_table("CreatureModelData", &mut bodies)
        .with_table("CreatureDisplayInfoExtra", &mut people)
        .with_table("ItemDisplayInfo", &mut items)
        .with_table("CharSections", &mut sections)
        .with_table("CharHairGeosets", Dbc::new(6).row(1).set(1, [1, 0, 4, 6]))
        .with_table(
            "CharacterFacialHairStyles",
            Dbc::new(9).row(1).set(1, [1, 0, 1, 2, 3, 0]),
        )
        .with_table("GameObjectDisplayInfo", &mut objects);

    let wolf = [
        (0, FIRST_SKIN),
        (101, FIRST_SKIN + 1),
        (201, FIRST_SKIN),
        (202, FIRST_SKIN),
    ];
    let hair = [1, 6, 7, 101, 102, 201, 303].map(|geoset| (geoset, HAIR));
    let body =
        [0, 401, 402, 501, 502, 701, 702, 802, 1301, 1302, 1703].map(|geoset| (geoset, BODY));
    let files = with_model(files, "Creature/Wolf/Wolf", &wolf);
    with_model(files, "Character/Man", &[&hair[..], &body].concat())
}

fn creature(id: u32) -> Model {
    model(&files().scene(), AssetKey::Creature(id))
}

fn heights(model: &Model) -> Vec<u32> {
    let parts = model.surface.vertices.iter().step_by(4);
    parts
        .map(|vertex| vertex.position[2].round() as u32)
        .collect()
}

fn textures(model: &Model) -> Vec<&str> {
    let paths = model
        .materials
        .iter()
        .filter_map(|each| each.texture.as_deref());
    let mut paths = Vec::from_iter(paths);
    paths.dedup();
    paths
}

#[test]
fn a_beast_has_its_displays_skins_parts_and_scale() {
    let wolf = creature(WOLF);
    assert_eq!(
        textures(&wolf)[..2],
        ["creature/wolf/grey.blp", "creature/wolf/mane.blp"]
    );
    assert_eq!(heights(&wolf), [0, 3 * 101, 3 * 202]);
    assert!((bounds(&wolf.surface).max.x - 30.0).abs() < 0.001);
}

#[test]
fn a_person_has_a_baked_texture_hair_and_the_shapes_of_his_clothes() {
    let guard = creature(GUARD);
    assert_eq!(heights(&guard), [6, 102, 303, 0, 401, 502, 702, 802, 1301]);
    assert_eq!(
        textures(&guard),
        ["long.blp", "textures/bakednpctextures/guard.blp"]
    );
}

#[test]
fn a_robe_hides_boots_and_a_bald_man_still_has_a_beard_colour() {
    let priest = creature(PRIEST);
    assert_eq!(heights(&priest), [1, 101, 201, 0, 401, 702, 802, 1302]);
    assert_eq!(textures(&priest), ["short.blp", "tanned.blp"]);
}

#[test]
fn a_player_model_without_a_description_is_plain() {
    let naked = creature(NAKED);
    assert_eq!(heights(&naked), [1, 101, 201, 0, 401, 501, 702, 1301]);
    assert_eq!(textures(&naked), ["character/manskin00_00.blp"]);
}

#[test]
fn a_game_object_is_a_model_or_a_building() {
    let scene = files().scene();
    assert!(matches!(
        scene.load(&AssetKey::GameObject(1)).asset,
        Some(Asset::Model(_))
    ));
    assert!(matches!(
        scene.load(&AssetKey::GameObject(2)).asset,
        Some(Asset::Building(_))
    ));
}

#[test]
fn a_display_that_cannot_be_drawn_says_why() {
    for (files, id, path, problem) in [
        (
            files(),
            9,
            "dbfilesclient/creaturedisplayinfo.dbc",
            "has no row 9",
        ),
        (
            files().without("modeldata"),
            WOLF,
            "dbfilesclient/creaturemodeldata.dbc",
            "not found",
        ),
        (
            files().without("wolf.m2"),
            WOLF,
            "creature/wolf/wolf.m2",
            "not found",
        ),
    ] {
        let loaded = files.scene().load(&AssetKey::Creature(id));
        let [note] = &loaded.notes[..] else {
            panic!("{:?}", loaded.notes)
        };
        assert_eq!(
            (loaded.asset, &*note.path, &*note.problem),
            (None, path, problem)
        );
    }
}
