//! A server's vmaps, in every layout.

use glam::{Vec3, vec3};
use phasescope_demo::build::vmap::{self as build, Version};
use phasescope_formats::check;
use phasescope_formats::vmap::{Layout, Model, Tile, Tree};
#[cfg(target_arch = "wasm32")]
use wasm_bindgen_test::wasm_bindgen_test as test;

/// Three storeys, a group with no mesh, and a pool on the ground floor.
pub fn inn() -> build::Placement {
    let storey = |id, height| build::Group::floor(id, Vec3::Z * height);
    let ground_floor = build::Group {
        pool: Some(vec3(1.0, 2.0, 0.5)),
        flags: 0x8,
        ..storey(100, 0.0)
    };
    let model = build::Model {
        id: 50,
        is_doodad: false,
        groups: vec![
            storey(101, 4.0),
            ground_floor,
            storey(102, 8.0),
            build::Group::default(),
        ],
    };
    build::Placement {
        name_set: 2,
        degrees: vec3(0.0, 90.0, 0.0),
        ..build::Placement::new("Inn.wmo", model, vec3(100.0, 200.0, 6.0))
    }
}

/// Named as extractors name a building's doodads.
pub fn crate_of_apples() -> build::Placement {
    let model = build::Model {
        is_doodad: true,
        groups: vec![build::Group::floor(0, Vec3::Z)],
        ..build::Model::default()
    };
    build::Placement::new("Crate.m2\0", model, Vec3::ZERO)
}

fn layout_of(version: Version) -> Layout {
    match version {
        Version::Master => Layout::Foldered,
        Version::Cataclysm | Version::OldMaster => Layout::Inheriting,
        _ => Layout::Plain,
    }
}

#[test]
fn every_layout_gives_the_same_placements() {
    for version in Version::ALL {
        let bytes = version.tile(&[inn(), crate_of_apples()]);
        let tile = Tile::parse(&bytes).unwrap();
        assert_eq!(tile.layout, layout_of(version), "{version:?}");
        let [inn, apples] = &tile.placements[..] else {
            panic!("{version:?}")
        };
        assert_eq!(
            (inn.name_set, inn.rotation, inn.is_doodad),
            (2, [0.0, 90.0, 0.0], false)
        );
        assert!(Vec3::from(inn.position).abs_diff_eq(vec3(16966.666, 16866.666, 6.0), 0.01));
        assert_eq!(inn.bounds.unwrap().map(|[.., z]| z), [6.0, 14.0]);
        assert_eq!(apples.is_doodad, version != Version::Master);
        let needed = check("1_31_31.vmtile", &bytes).unwrap().unwrap().references;
        assert_eq!(needed, ["vmaps/Crate.m2", "vmaps/Inn.wmo.vmo"]);
    }
}

#[test]
fn a_tree_tells_its_layout_and_holds_a_map_that_has_no_tiles() {
    for version in Version::ALL {
        for is_tiled in [true, false] {
            let bytes = version.tree(&[inn(), crate_of_apples()], is_tiled);
            let tree = Tree::parse(&bytes).unwrap();
            assert_eq!(tree.layout, layout_of(version), "{version:?}");
            let count = if version.is_plain() && !is_tiled {
                2
            } else {
                0
            };
            assert_eq!(tree.placements.len(), count, "{version:?}");
        }
    }
}

#[test]
fn a_forks_own_magic_is_read_by_its_layout() {
    for version in Version::ALL {
        let renamed = |bytes: Vec<u8>| [b"VMAP_4.Z", &bytes[8..]].concat();
        let [tile, tree, model] = [
            version.tile(&[inn()]),
            version.tree(&[inn()], true),
            version.model(&inn().model),
        ]
        .map(renamed);
        assert_eq!(Tile::parse(&tile).unwrap().layout, layout_of(version));
        assert_eq!(Tree::parse(&tree).unwrap().layout, layout_of(version));
        assert_eq!(Model::parse(&model).unwrap().id, 50);
    }
}

#[test]
fn a_model_has_its_groups_and_pools() {
    for version in Version::ALL {
        let bytes = version.model(&inn().model);
        let model = Model::parse(&bytes).unwrap();
        let groups = model
            .groups
            .iter()
            .map(|group| (group.id, group.triangles.len(), group.is_outdoors()));
        assert!(groups.eq([
            (101, 2, false),
            (100, 2, true),
            (102, 2, false),
            (0, 0, false)
        ]));
        let pool = model.groups[1].liquid.unwrap();
        assert_eq!(
            (pool.size, pool.origin, pool.height(2, 1)),
            ([2, 1], [1.0, 2.0], Some(0.5))
        );
        assert_eq!([0, 1].map(|x| pool.is_wet(x, 0)), [true, false]);

        let bytes = version.model(&crate_of_apples().model);
        assert_eq!(
            Model::parse(&bytes).unwrap().is_doodad,
            version == Version::Master
        );
        assert!(check("vmaps/Crate.m2", &bytes).unwrap().is_ok());
    }
}

#[test]
fn a_search_meets_the_nearest_first_and_stops_at_its_reach() {
    let groups = (0..4).map(|id| build::Group::floor(id, Vec3::Z * 20.0 * id as f32));
    let bytes = Version::AzerothCore.model(&build::Model {
        groups: groups.collect(),
        ..build::Model::default()
    });
    let hierarchy = Model::parse(&bytes).unwrap().hierarchy;
    let met = |origin, upward, reach| {
        let mut met = Vec::new();
        hierarchy.along(origin, [0.0, 0.0, upward], 99.0, |group| {
            met.push(group);
            reach
        });
        met
    };
    assert_eq!(met([1.0, 1.0, 50.0], -1.0, 99.0), [2, 1, 0]);
    assert_eq!(met([1.0, 1.0, 10.0], 1.0, 99.0), [1, 2, 3]);
    assert_eq!(met([1.0, 1.0, 50.0], -1.0, 10.0), [2]);
    assert_eq!(met([11.0, 1.0, 50.0], -1.0, 99.0), [0; 0]);
}

#[test]
fn a_fault_is_named_with_its_place() {
    let sound = Version::AzerothCore.model(&crate_of_apples().model);
    let after = |tag: &[u8]| sound.windows(4).position(|found| found == tag).unwrap() + 4;
    let fault = |at: usize, word: u32| {
        let mut bytes = sound.clone();
        bytes[at..at + 4].copy_from_slice(&word.to_le_bytes());
        Model::parse(&bytes).unwrap_err().to_string()
    };
    assert_eq!(fault(0, 0), "not a vmap model (header, byte 0)");
    assert_eq!(
        fault(after(b"TRIM") + 8, 6),
        "names vertex 6, and there are 6 (TRIM, byte 152)"
    );
    let root = after(b"MBIH") + 28;
    assert_eq!(fault(root, 0), "its search tree loops (MBIH, byte 184)");
    assert_eq!(
        fault(root, 900),
        "its search tree points outside itself (MBIH, byte 184)"
    );

    let tile = Version::Cataclysm.tile(&[inn(), inn()]);
    assert_eq!(
        Tile::parse(&tile[..tile.len() - 2])
            .unwrap_err()
            .to_string(),
        "cut short: 7 bytes are needed and 5 are there (placements, byte 143)"
    );
}
