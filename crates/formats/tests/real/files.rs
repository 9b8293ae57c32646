//! Real files, against figures that another reader measured on them.

use std::collections::BTreeMap;
use std::fs;

use phasescope_formats::adt::{MaskMeaning, Objects, Terrain, Textures};
use phasescope_formats::dbc::{self, Row, Table};
use phasescope_formats::wdt::Wdt;
use phasescope_formats::{ErrorKind, blp, check, m2, wmo};

fn read(path: &str) -> Option<Vec<u8>> {
    Some(fs::read(testkit::corpus("client")?.join(path)).unwrap())
}

#[test]
fn every_file_is_read_or_named_as_another_version() {
    let Some(root) = testkit::corpus("client") else {
        return;
    };
    let (mut sound, mut refused) = (BTreeMap::<String, u32>::new(), Vec::new());
    for entry in walkdir::WalkDir::new(&root).sort_by_file_name() {
        let path = entry.unwrap().into_path();
        let name = path.file_name().unwrap().to_string_lossy().to_lowercase();
        match path
            .is_file()
            .then(|| check(&name, &fs::read(&path).unwrap()))
            .flatten()
        {
            Some(Ok(_)) => {
                *sound
                    .entry(name.rsplit('.').next().unwrap().into())
                    .or_default() += 1
            }
            Some(Err(error)) => {
                assert!(
                    matches!(error.kind, ErrorKind::Unsupported(_)),
                    "{name}: {error}"
                );
                refused.push(name);
            }
            None => {}
        }
    }
    assert_eq!(refused, ["nex_envmap01t.blp", "areatable.dbc", "map.dbc"]);
    assert_eq!([sound["adt"], sound["blp"], sound["map"]], [14, 260, 109]);
}

fn row<R: Row>(client: &str, is_wanted: impl Fn(&R) -> bool) -> Option<R> {
    let file = read(&format!("{client}/DBFilesClient/{}.dbc", R::SCHEMA.name()))?;
    Some(
        Table::<R>::parse(&file)
            .unwrap()
            .rows()
            .find(is_wanted)
            .unwrap(),
    )
}

#[test]
fn tables_of_four_clients_name_the_same_things() {
    for client in ["1.12.1-5875", "2.4.3-8606", "3.3.5a-12340", "4.3.0-15050"] {
        let Some(map) = row(client, |map: &dbc::Map| map.id == 36) else {
            return;
        };
        assert_eq!(
            (&*map.directory, &*map.name, map.instance_type),
            ("DeadminesInstance", "Deadmines", 1)
        );
        let area = row(client, |area: &dbc::AreaTable| area.id == 12).unwrap();
        assert_eq!((area.area_bit, &*area.name), (126, "Elwynn Forest"));
        let trigger = row(client, |trigger: &dbc::AreaTrigger| trigger.id == 78).unwrap();
        let expected = if client.starts_with('4') {
            (0.0, 14.0)
        } else {
            (7.0, 0.0)
        };
        assert_eq!((trigger.radius, trigger.box_length), expected);
        let body = row(client, |body: &dbc::CreatureModelData| body.id == 49).unwrap();
        assert!(
            body.path
                .to_lowercase()
                .starts_with("character\\human\\male\\humanmale.")
        );
        assert_eq!(body.scale, 1.0);
        let inn = row(client, |room: &dbc::WmoAreaTable| {
            room.name == "Lion's Pride Inn"
        });
        assert_eq!(inn.unwrap().wmo, 53);
    }
}

#[test]
fn tiles_have_the_measured_heights_masks_and_placements() {
    const WRATH: &str = "3.3.5a-12340/World/Maps";
    const GILNEAS: &str = "gilneas-bg-3.3.5a-port/World/maps/Gilneas_BG_2";
    for (folder, name, range, masks, wet_chunks, placements) in [
        (
            WRATH,
            "Azeroth/Azeroth_42_29",
            [-515.17, 263.0],
            [483, 0],
            9,
            [381, 19],
        ),
        (
            WRATH,
            "Northrend/Northrend_37_25",
            [38.99, 284.65],
            [0, 744],
            17,
            [2294, 3],
        ),
        (
            WRATH,
            "PVPZone01/PVPZone01_34_30",
            [0.0, 383.06],
            [137, 0],
            16,
            [0, 0],
        ),
        (
            GILNEAS,
            "gilneas_bg_2_30_30",
            [-6.82, 352.91],
            [0, 574],
            27,
            [563, 5],
        ),
        (
            GILNEAS,
            "gilneas_bg_2_30_31",
            [0.0, 341.37],
            [0, 259],
            16,
            [0, 0],
        ),
    ] {
        let Some(file) = read(&format!("{folder}/{name}.adt")) else {
            return;
        };
        let terrain = Terrain::parse(&file).unwrap();
        let heights = || terrain.chunks().iter().flat_map(|chunk| chunk.heights());
        let found = [heights().reduce(f32::min), heights().reduce(f32::max)];
        assert_eq!(
            found.map(|height| (height.unwrap() * 100.0).round() / 100.0),
            range
        );
        assert_eq!(terrain.liquids().unwrap().len(), wet_chunks, "{name}");

        let textures = Textures::parse(&file).unwrap();
        let count = |meaning| {
            let layers = textures.chunks().iter().flat_map(|chunk| chunk.layers());
            layers
                .filter(|layer| layer.mask.is_some_and(|mask| mask.meaning() == meaning))
                .count()
        };
        assert_eq!(
            [MaskMeaning::Opacity, MaskMeaning::Share].map(count),
            masks,
            "{name}"
        );
        let objects = Objects::parse(&file).unwrap();
        assert_eq!([objects.models.len(), objects.buildings.len()], placements);
    }
}

#[test]
fn azeroth_lists_its_tiles() {
    let Some(file) = read("3.3.5a-12340/World/Maps/Azeroth/Azeroth.wdt") else {
        return;
    };
    let tiles: Vec<_> = Wdt::parse(&file).unwrap().tiles().collect();
    assert!(tiles.len() == 687 && tiles.contains(&(46, 38)) && tiles[686].0 == 61);
}

#[test]
fn each_group_of_the_manor_lies_in_the_box_that_its_root_gives() {
    let path = "gilneas-bg-3.3.5a-port/World/wmo/Azeroth/Buildings/Gilneas/Gilneas_Manor.wmo";
    let Some(file) = read(path) else { return };
    let root = wmo::Root::parse(&file).unwrap();
    let mut triangles = 0;
    for (number, outline) in root.groups.iter().enumerate() {
        let file = read(&wmo::group_path(path, number)).unwrap();
        let group = wmo::Group::parse(&file).unwrap();
        let [least, greatest] = outline.bounds.map(glam::Vec3::from);
        let is_inside = |point: glam::Vec3| point.clamp(least, greatest).distance(point) < 0.01;
        assert!(group.positions.iter().map(glam::Vec3::from).all(is_inside));
        triangles += group.indices.len() / 3;
    }
    assert_eq!(
        (triangles, root.lights.len(), root.doodads.len()),
        (55_700, 31, 318)
    );
}

#[test]
fn a_model_of_cataclysm_has_its_bones() {
    let Some(file) = read("m2-v272/Creature/EliteHippogryph/EliteHippogryph.M2") else {
        return;
    };
    let model = m2::Model::parse(&file).unwrap();
    assert_eq!((model.vertices.len(), model.bones.len()), (3672, 96));
    let length = |bone: &m2::Bone| glam::Vec4::from(bone.rotation).length();
    assert!(
        model
            .bones
            .iter()
            .all(|bone| (length(bone) - 1.0).abs() < 0.001)
    );
}

#[test]
fn textures_have_all_their_levels() {
    use blp::PixelFormat::{Bc1, Bc2, Bc3, Rgba8};
    for (name, format, levels, bytes) in [
        ("dxt1a", Bc1, 5, 128),
        ("dxt3", Bc2, 9, 256 * 256),
        ("dxt5", Bc3, 10, 512 * 512),
        ("pala1", Rgba8, 6, 4 * 32 * 32),
        ("pala4", Rgba8, 8, 4 * 128 * 128),
        ("pala8", Rgba8, 8, 4 * 128 * 64),
        ("raw", Rgba8, 1, 4 * 256 * 256),
    ] {
        let Some(file) = read(&format!("blp-samples/{name}.blp")) else {
            return;
        };
        let texture = blp::Blp::parse(&file).unwrap();
        let sizes: Vec<_> = texture.levels().map(|level| level.len()).collect();
        assert_eq!(
            (texture.format(), sizes.len(), sizes[0]),
            (format, levels, bytes)
        );
    }
}
