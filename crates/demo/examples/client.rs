//! Writes a small `Data` folder shaped like that of build 15595, and a dump to go with it.
//!
//! `cargo run --example client -- FOLDER`
//!
//! It needs `smpq`, so that StormLib writes the archives. Each update patches something that shows:
//!
//! | | Base | 15211 | 15354 | 15595 |
//! |---|---|---|---|---|
//! | The phase of spell 700 | 180 | 181 | | 182 |
//! | The ground's height | 10 | | 25 | |
//! | The golem's skin | cyan | | | magenta |
//! | `World/Old.m2` | damaged | deleted | | |

use std::path::PathBuf;
use std::{env, fs};

use glam::{Vec2, Vec3, Vec4, vec4};
use phasescope_demo::build::adt::{self, Objects, Paint, Terrain, TerrainVertex, TileId};
use phasescope_demo::build::{Dbc, Material, Mesh, Texture, Vertex, blp, m2, wdt};
use testkit::mpq::{bsd0_patch, pack};

const MAP: u32 = 950;
const AREA: u32 = 6000;
const TILE: TileId = TileId {
    row: 31,
    column: 31,
};
const GROUND: &str = "Tileset/Proving/Moss.blp";
const SKIN: &str = "Creature/Golem/GolemSkin.blp";
const EFFECTS: &str = "DBFilesClient/SpellEffect.dbc";
const MARKER: &str = "component.wow-enUS.txt";

const DUMP: &str = "\
-- MySQL dump 10.13
DROP TABLE IF EXISTS `creature`;
CREATE TABLE `creature` (`guid` int unsigned NOT NULL, `id` int unsigned NOT NULL, `map` smallint unsigned NOT NULL,
  `PhaseId` int DEFAULT '0', `position_x` float, `position_y` float, `position_z` float, `orientation` float, PRIMARY KEY (`guid`));
INSERT INTO `creature` VALUES (1,500,950,182,266,266,25,0);
DROP TABLE IF EXISTS `creature_template`;
CREATE TABLE `creature_template` (`entry` int unsigned NOT NULL, `modelid1` int unsigned, `name` varchar(100), PRIMARY KEY (`entry`));
INSERT INTO `creature_template` VALUES (500,40,'Proving Golem');
DROP TABLE IF EXISTS `playercreateinfo`;
CREATE TABLE `playercreateinfo` (`race` tinyint, `class` tinyint, `map` smallint, `zone` int,
  `position_x` float, `position_y` float, `position_z` float, `orientation` float);
INSERT INTO `playercreateinfo` VALUES (1,1,950,6000,256,266,25,0);
DROP TABLE IF EXISTS `quest_template`;
CREATE TABLE `quest_template` (`ID` int unsigned NOT NULL, `LogTitle` text, PRIMARY KEY (`ID`));
INSERT INTO `quest_template` VALUES (600,'Wake the Golem');
DROP TABLE IF EXISTS `spell_area`;
CREATE TABLE `spell_area` (`spell` int, `area` int, `quest_start` int, `quest_end` int, `aura_spell` int,
  `racemask` int, `gender` tinyint, `flags` tinyint, `quest_start_status` int, `quest_end_status` int);
INSERT INTO `spell_area` VALUES (700,6000,600,0,0,0,2,3,64,11);
";

fn main() {
    let folder = PathBuf::from(env::args_os().nth(1).expect("name a folder to write to"));
    let archive = |name: &str| folder.join(format!("Data/{name}.MPQ"));
    let root_path = format!("{}.adt", TILE.stem("Proving"));
    let [cyan, magenta] = [vec4(0.0, 1.0, 1.0, 1.0), vec4(1.0, 0.0, 1.0, 1.0)].map(plain);
    let (low, high, golem) = (ground(10.0), ground(25.0), cube(3.0));

    let art = [
        ("Creature/Golem/Golem.M2", m2::model("Golem", &golem)),
        ("Creature/Golem/Golem00.skin", m2::skin(&golem)),
        (SKIN, cyan.clone()),
        (GROUND, plain(vec4(0.25, 0.5, 0.2, 1.0))),
        ("World/Old.m2", b"MD20".to_vec()),
    ];
    pack(&archive("art"), "-M 4", &art);
    pack(
        &archive("sound"),
        "-M 4 -C none",
        &[("Sound/Golem/Step.ogg", "OggS")],
    );
    let world = [
        (
            "World/Maps/Proving/Proving.wdt".to_owned(),
            wdt::terrain(&[TILE]),
        ),
        (root_path.clone(), low.clone()),
        (
            root_path.replace(".adt", "_tex0.adt"),
            adt::tex0(&Paint::plain(GROUND)),
        ),
        (
            root_path.replace(".adt", "_obj0.adt"),
            adt::obj0(TILE, &Objects::default()),
        ),
    ];
    pack(&archive("expansion3"), "-M 4 -S", &world);
    pack(&archive("enUS/locale-enUS"), "-M 4", &tables());

    let effects_patch = |from, to| bsd0_patch(&effects(from), &effects(to));
    let locale_updates = [
        (15211, effects_patch(180, 181)),
        (15595, effects_patch(181, 182)),
    ];
    for (build, patch) in locale_updates {
        let files = [(EFFECTS, patch), (MARKER, marker(build))];
        pack(
            &archive(&format!("enUS/wow-update-enUS-{build}")),
            "-M 4 -U",
            &files,
        );
    }
    let base_update = |build: u32| archive(&format!("wow-update-base-{build}"));
    pack(&base_update(15211), "-M 4 -D", &[("World/Old.m2", "")]);
    pack(
        &base_update(15354),
        "-M 4",
        &[(root_path, bsd0_patch(&low, &high))],
    );
    pack(
        &base_update(15595),
        "-M 4 -U",
        &[(SKIN, bsd0_patch(&cyan, &magenta))],
    );
    fs::write(folder.join("world.sql"), DUMP).expect("the folder was just written to");
}

fn plain(colour: Vec4) -> Vec<u8> {
    blp(16, |_| colour)
}

fn ground(height: f32) -> Vec<u8> {
    adt::root(&Terrain::sample(TILE, AREA, |_| {
        TerrainVertex::level(height)
    }))
}

/// It stands on the origin.
fn cube(half_side: f32) -> Mesh {
    let mut mesh = Mesh::default();
    for normal in Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]) {
        let (right, up) = normal.any_orthonormal_pair();
        let corners = [-right - up, right - up, right + up, up - right].map(|corner| Vertex {
            position: (Vec3::Z + normal + corner) * half_side,
            normal,
            uv: Vec2::splat(0.5),
        });
        mesh.add(Material::opaque(Texture::Skin), corners);
    }
    mesh
}

fn marker(build: u32) -> Vec<u8> {
    let component = format!(r#"<component name="wow-enUS" version="{build}" />"#);
    format!("<componentinfo format=\"1\">\n{component}\n</componentinfo>\n").into()
}

/// Spell 700 applies a phase aura.
fn effects(phase: u32) -> Vec<u8> {
    Dbc::new(27)
        .row(1)
        .set(1, 6)
        .set(3, 261)
        .set(13, phase)
        .set(24, 700)
        .to_bytes()
}

fn tables() -> Vec<(String, Vec<u8>)> {
    let mut phases = Dbc::new(3);
    for id in [169, 180, 181, 182] {
        phases.row(id);
    }
    let tables = [
        (
            "Map",
            Dbc::new(20)
                .row(MAP)
                .set(1, "Proving")
                .set(6, "Proving Ground")
                .set(19, -1)
                .to_bytes(),
        ),
        (
            "AreaTable",
            Dbc::new(26)
                .row(AREA)
                .set(1, MAP)
                .set(11, "The Green")
                .to_bytes(),
        ),
        ("Phase", phases.to_bytes()),
        (
            "Spell",
            // Duration 21 is for good.
            Dbc::new(48)
                .row(700)
                .set(13, 21)
                .set(21, "Golem Sight")
                .to_bytes(),
        ),
        ("SpellEffect", effects(180)),
        (
            "CreatureDisplayInfo",
            Dbc::new(17)
                .row(40)
                .set(1, 4)
                .set(4, 1.0)
                .set(6, "GolemSkin")
                .to_bytes(),
        ),
        (
            "CreatureModelData",
            Dbc::new(31)
                .row(4)
                .set(2, r"Creature\Golem\Golem.mdx")
                .set(4, 1.0)
                .to_bytes(),
        ),
    ];
    let named = tables.map(|(name, bytes)| (format!("DBFilesClient/{name}.dbc"), bytes));
    named
        .into_iter()
        .chain([(MARKER.to_owned(), marker(15050))])
        .collect()
}
