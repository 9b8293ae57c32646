//! Real vmaps, against the values of a separate reader.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::Vec3;
use phasescope_core::{AreaDoubt, Ground, MapId, Probe, Rules};
use phasescope_files::{GameFiles, Source, Vfs};
use phasescope_mesh::{AssetKey, Bounds};
use phasescope_scene::{Scene, Terrain};

use crate::support::{assert_floor, building, tile, tile_key};

const SETS: [&str; 3] = ["wotlk-v30", "cata-v41", "classic-v50"];

fn set(name: &str) -> Option<Arc<Vfs>> {
    let folder = testkit::vmap_set(name)?;
    Some(Arc::new(Vfs::mount(&Source::open(&folder).unwrap())))
}

type Row = BTreeMap<String, String>;

/// Calls `check` with each row's terrain and point, and returns how many there were.
fn each_row(table: &str, check: impl Fn(&Terrain, Probe, &Row)) -> Option<usize> {
    let text = std::fs::read_to_string(testkit::corpus("vmaps")?.join(table)).unwrap();
    let mut lines = text.lines().map(|line| line.split('\t').map(str::to_owned));
    let header = lines.next().unwrap();
    let rows: Vec<Row> = lines
        .map(|cells| header.clone().zip(cells).collect())
        .collect();
    for rows in rows.chunk_by(|a, b| a["set"] == b["set"]) {
        let terrain = Terrain::new(set(&rows[0]["set"])?);
        for row in rows {
            let [x, y, z] = ["x", "y", "z"].map(|axis| row[axis].parse().unwrap());
            check(
                &terrain,
                Probe::new(MapId(row["map"].parse().unwrap()), &[], x, y, Some(z)),
                row,
            );
        }
    }
    Some(rows.len())
}

#[test]
fn the_expected_floors_and_areas_hold_under_every_rule_set() {
    let count = each_row("expected.tsv", |terrain, probe, row| {
        for &rules in Rules::ALL {
            let reading = terrain.read(probe.under(rules));
            assert_floor(
                reading.footing,
                row["floor"].parse().unwrap(),
                row["area"].parse().unwrap(),
            );
            assert_eq!(reading.doubt, None, "{row:?}");
        }
    });
    assert_ne!(count, Some(0));
}

#[test]
fn each_server_has_its_own_answer_where_they_differ() {
    let count = each_row("details.tsv", |terrain, mut probe, row| {
        probe.is_exact = true;
        for (rules, rule) in [(Rules::AzerothCore, "ray"), (Rules::Trinity, "box")] {
            let probe = probe.under(rules);
            let footing = terrain.probe(probe);
            let area = footing.area().unwrap().0.to_string();
            assert_eq!(area, row[&format!("status_area_{rule}")], "{row:?}");
            // A server looks only 50 yards down for a building.
            let near = footing
                .height()
                .filter(|floor| probe.z.unwrap() - floor < 48.0);
            if let Some(floor) = near {
                assert!(
                    (floor - row["height"].parse::<f32>().unwrap()).abs() < 0.02,
                    "{row:?}"
                );
            }
        }
    });
    assert_ne!(count, Some(0));
}

#[test]
fn every_file_is_read_whole() {
    for files in SETS.into_iter().filter_map(set) {
        let paths = files.list("vmaps/");
        assert!(paths.len() > 20);
        for path in paths {
            let checked = phasescope_formats::check(&path, &files.read(&path).unwrap().unwrap());
            assert!(matches!(checked, Some(Ok(_))), "{path}: {checked:?}");
        }
    }
}

#[test]
fn a_missing_model_is_named_as_the_doubt() {
    let Some(files) = set(SETS[0]) else { return };
    let terrain = Terrain::new(files);
    let dalaran = Probe::new(MapId(571), &[], 5807.98, 588.487, Some(660.94));
    let missing = AreaDoubt::NoFile("vmaps/nd_dalaran.wmo.vmo".into());
    assert_eq!(terrain.read(dalaran).doubt, Some(missing));
}

#[test]
fn a_building_is_drawn_within_its_stored_bounds() {
    let Some(files) = set(SETS[0]) else { return };
    let scene = Scene::new(files);
    let placements = tile(&scene, tile_key(609, 28, 42)).buildings;
    assert!(placements.len() > 5);
    for placed in placements {
        let groups = building(&scene, AssetKey::Building(placed.path.clone())).groups;
        let vertices = groups.iter().flat_map(|group| &group.surface.vertices);
        let drawn = Bounds::around(vertices.map(|one| {
            placed
                .world_from_building
                .transform_point3(Vec3::from(one.position))
        }));
        let is_inside =
            [drawn.min, drawn.max].map(|corner| placed.bounds.distance_to(corner) < 0.5);
        assert_eq!(is_inside, [true; 2], "{}", placed.path);
    }
}
