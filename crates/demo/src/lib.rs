//! Larkspur Isle, the demo world: generated in the file formats of a 4.3.4 client, with the SQL
//! and CSV of `serverdata/`.
//!
//! Internal to Phasescope: its interface may change in any release.

pub mod build;
pub mod capture;
pub mod hint;

mod art;
mod barrow;
mod catalogue;
mod isle;
mod noise;
mod tables;

use phasescope_files::Source;

use art::{Asset, palette, textures};
use build::{Dbc, blp, m2, wmo};
use catalogue::Catalogue;
use isle::Tide;

/// The name of the demo's source, with which its paths start.
pub const NAME: &str = "Demo";

macro_rules! server_data {
    ($($name:literal),*) => {
        [$(($name, include_str!(concat!("../../../serverdata/", $name)))),*]
    };
}

const SERVER_DATA: [(&str, &str); 9] = server_data![
    "1_schema.sql",
    "2_templates.sql",
    "3_quests.sql",
    "4_phases.sql",
    "5_spawns.sql",
    "6_places.sql",
    "7_scripts.sql",
    "areatrigger_teleport.csv",
    "playercreateinfo.csv"
];

/// Every file of the demo. Each is generated when its size or its bytes are first asked for.
pub fn source() -> Source {
    let mut files = Catalogue::default();
    for (name, text) in SERVER_DATA {
        files.add(format!("serverdata/{name}"), move || text.into());
    }
    for (name, field_count, fill) in tables::ALL {
        files.add(format!("DBFilesClient/{name}.dbc"), move || {
            let mut table = Dbc::new(field_count);
            fill(&mut table);
            table.to_bytes()
        });
    }
    isle::add_map(&mut files, tables::ISLE_FOLDER, Tide::High);
    isle::add_map(&mut files, tables::EBB_FOLDER, Tide::Low);
    barrow::add_map(&mut files, tables::BARROW_FOLDER);
    add_textures(&mut files);
    art::all().for_each(|asset| add_asset(&mut files, asset));
    Source {
        name: NAME.to_owned(),
        files: files.0,
    }
}

/// Its Map.dbc, for a client that has more maps.
pub fn maps() -> Dbc {
    let (_, field_count, fill) = (tables::ALL.into_iter())
        .find(|(name, ..)| *name == "Map")
        .expect("the demo has maps");
    let mut table = Dbc::new(field_count);
    fill(&mut table);
    table
}

fn add_textures(files: &mut Catalogue) {
    for picture in textures::ALL {
        files.add(picture.path, || picture.to_blp());
    }
    files.add(palette::PATH, || blp(palette::SIDE, palette::colour));
    for (name, colour) in tables::SKINS {
        let skin = move || blp(palette::SIDE, |uv| palette::shaded(colour, uv));
        files.add(format!("Creature/Larkspur/{name}.blp"), skin);
    }
}

fn add_asset(files: &mut Catalogue, asset: &'static Asset) {
    if asset.is_building() {
        let building = || wmo::Building::outdoors(asset.mesh.clone());
        files.add(asset.path, move || building().root());
        files.add(wmo::group_path(asset.path, 0), move || building().group(0));
    } else {
        let stem = asset.path.trim_end_matches(".m2");
        files.add(asset.path, || m2::model(stem, &asset.mesh));
        files.add(format!("{stem}00.skin"), || m2::skin(&asset.mesh));
    }
}
