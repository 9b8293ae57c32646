//! No damage makes a reader panic or ask for much more memory than the file takes. These tests
//! also run in wasm, where `usize` has 32 bits.

use std::hint::black_box;

use glam::Vec3;
use phasescope_demo::build;
use phasescope_formats::{Result, adt, blp, check, db2, dbc, m2, server_map, vmap, wmo};
#[cfg(target_arch = "wasm32")]
use wasm_bindgen_test::wasm_bindgen_test as test;

use crate::fixtures::{body_of, models, ordinary, server, textures, tiles};

/// Reaches what [`check`] does not.
type Visitor = fn(&[u8]) -> Result<()>;

struct Trial {
    name: &'static str,
    visit: Visitor,
    refused: usize,
}

impl Trial {
    fn read(&mut self, bytes: &[u8]) {
        let memory = allocation_counter::measure(|| {
            let checked = check(self.name, bytes).unwrap().map(drop);
            self.refused += usize::from(checked.and((self.visit)(bytes)).is_err());
        });
        let allowed = (1 << 20) + 8 * bytes.len() as u64;
        assert!(memory.bytes_max < allowed, "{}: {memory:?}", self.name);
    }
}

/// Seeded damage anywhere, then extreme values in every field of the kilobyte at each of `starts`.
fn survives(name: &'static str, file: &[u8], starts: &[usize], visit: Visitor) {
    let mut trial = Trial {
        name,
        visit,
        refused: 0,
    };
    trial.read(file);
    assert_eq!(trial.refused, 0, "{name} is refused undamaged");
    testkit::mutations(file, 500).for_each(|bytes| trial.read(&bytes));
    let mut bytes = file.to_vec();
    let places = starts
        .iter()
        .flat_map(|&start| (start..start + 1024).step_by(2));
    for at in places.filter(|at| at + 4 <= file.len()) {
        for extreme in [0, 1 << 31, 0x1555_5556, u32::MAX - 7, u32::MAX] {
            bytes[at..at + 4].copy_from_slice(&extreme.to_le_bytes());
            trial.read(&bytes);
        }
        bytes[at..at + 4].copy_from_slice(&file[at..at + 4]);
    }
    assert!(trial.refused > 50, "{name}: the damage went unnoticed");
}

fn nothing_more(_: &[u8]) -> Result<()> {
    Ok(())
}

fn terrain(bytes: &[u8]) -> Result<()> {
    let terrain = adt::Terrain::parse(bytes)?;
    black_box(terrain.chunks()[0].heights().sum::<f32>());
    for patch in terrain.liquids()? {
        black_box([0, 7, 8, 255].map(|at| (patch.is_wet(at, at), patch.height(at, at))));
    }
    Ok(())
}

#[test]
fn client_tiles() {
    let whole = ordinary::monolithic_tile();
    survives("a.adt", &whole, &[body_of(&whole, b"MCNK") - 8], terrain);
    let [root, paint, objects] = ordinary::split_tile();
    survives("a.adt", &root, &[], terrain);
    survives("a_tex0.adt", &paint, &[0], nothing_more);
    survives("a_obj0.adt", &objects, &[0], nothing_more);
}

#[test]
fn masks_and_liquids() {
    let masks = [
        (tiles::RUN_LENGTH, [0xFF, 1].repeat(33)),
        (tiles::HAS_ALPHA, vec![1; 2048]),
    ];
    survives("a_tex0.adt", &tiles::painted(&masks), &[0], nothing_more);
    let new = tiles::with_new_liquid(5, 0, [1, 2, 3, 2]);
    survives("a.adt", &new, &[body_of(&new, b"MH2O") + 12 * 255], terrain);
    survives("a.adt", &tiles::with_old_liquid(), &[0], terrain);
}

#[test]
fn map_indices() {
    let dungeon = build::wdt::building(&ordinary::placement("a.wmo", 1, Vec3::ZERO));
    survives(
        "a.wdt",
        &dungeon,
        &[0, body_of(&dungeon, b"MWMO") - 8],
        nothing_more,
    );
    survives(
        "a.wdl",
        &build::wdl(&[ordinary::TILE], |_| 0.0),
        &[0],
        nothing_more,
    );
}

#[test]
fn server_tiles() {
    let visit: Visitor = |bytes| {
        let tile = server_map::ServerMap::parse(bytes)?;
        assert_eq!(tile.heights().len(), server::HEIGHTS);
        black_box([0, 255, usize::MAX].map(|chunk| (tile.area(chunk), tile.holes(chunk))));
        let places = [0, 8, 16, 127, 128, 300, usize::MAX];
        black_box(
            tile.liquids()
                .map(|all| places.map(|at| all.at(at, at.max(16)))),
        );
        Ok(())
    };
    let file = server::full();
    let liquid = file.windows(4).position(|tag| tag == b"MLIQ").unwrap();
    survives("a.map", &file, &[0, liquid], visit);
}

#[test]
fn vmaps() {
    let placements = [crate::vmaps::inn(), crate::vmaps::crate_of_apples()];
    for version in build::vmap::Version::ALL {
        survives("a.vmtile", &version.tile(&placements), &[0], nothing_more);
        survives(
            "a.vmtree",
            &version.tree(&placements, false),
            &[0],
            nothing_more,
        );
        survives(
            "a.vmo",
            &version.model(&placements[0].model),
            &[0],
            |bytes| {
                for group in vmap::Model::parse(bytes)?.groups {
                    group
                        .hierarchy
                        .along([1.0, 1.0, 9.0], [0.0, 0.0, -1.0], 99.0, |triangle| {
                            let corners = group.triangles.get(triangle).unwrap();
                            assert!(
                                corners
                                    .iter()
                                    .all(|&at| (at as usize) < group.vertices.len())
                            );
                            99.0
                        });
                    let places = [0, 1, usize::MAX];
                    black_box(
                        group.liquid.map(|grid| {
                            places.map(|at| (grid.is_wet(at, at), grid.height(at, at)))
                        }),
                    );
                }
                Ok(())
            },
        );
    }
}

#[test]
fn buildings() {
    let hut = ordinary::hut();
    survives("a.wmo", &hut.root(), &[0], |bytes| {
        let root = wmo::Root::parse(bytes)?;
        black_box(
            root.portals
                .iter()
                .map(|portal| root.corners(&portal).iter().count())
                .max(),
        );
        black_box(
            root.doodads
                .iter()
                .filter_map(|doodad| root.lamp_of(&doodad))
                .count(),
        );
        Ok(())
    });
    survives("a_000.wmo", &hut.group(1), &[0], |bytes| {
        let group = wmo::Group::parse(bytes)?;
        let mut corners = group.solid_triangles().flatten();
        assert!(corners.all(|corner| usize::from(corner) < group.positions.len()));
        let places = [0, 1, usize::MAX];
        black_box(
            group
                .liquid
                .map(|grid| places.map(|at| (grid.is_wet(at, at), grid.height(at, at)))),
        );
        Ok(())
    });
}

#[test]
fn models() {
    for version in [256, 260, 272] {
        survives("a.m2", &models::animated(version), &[0, 1024], |bytes| {
            let model = m2::Model::parse(bytes)?;
            for batch in model.skin.iter().flat_map(|skin| skin.batches.iter()) {
                black_box((model.texture_of(&batch), model.tint_of(&batch)));
            }
            Ok(())
        });
    }
    survives(
        "a.skin",
        &build::m2::skin(&ordinary::floor(0.0)),
        &[0],
        nothing_more,
    );
}

#[test]
fn textures() {
    for encoding in [[1, 1, 8], [1, 4, 8], [2, 0, 0], [2, 8, 7], [3, 8, 2]] {
        let file = textures::blp(encoding, [5, 3], &[&[7; 60], &[7; 16], &[7; 16]]);
        survives("a.blp", &file, &[0], |bytes| {
            assert!(blp::Blp::parse(bytes)?.levels().count() > 0);
            Ok(())
        });
    }
}

#[test]
fn tables() {
    let mut maps = build::Dbc::new(66);
    maps.row(1).set(1, "Kalimdor").row(2).set(9, "Outland");
    survives("Map.dbc", &maps.to_bytes(), &[0], |bytes| {
        black_box(
            dbc::Dbc::parse(bytes)?
                .records()
                .map(|record| record.text(1).len())
                .max(),
        );
        black_box(dbc::Table::<dbc::Map>::parse(bytes)?.rows().last());
        Ok(())
    });
}

#[test]
fn later_tables() {
    for version in [2, 5] {
        survives(
            "Map.db2",
            &build::db2::maps(version).bytes(),
            &[0],
            |bytes| {
                let table = db2::Db2::parse(bytes)?;
                for (record, field) in table
                    .records()
                    .flat_map(|record| (0..24).map(move |field| (record, field)))
                {
                    black_box((record.bits(field, 1), record.text(field, 0)));
                }
                Ok(())
            },
        );
    }
}
