//! Portal culling must leave out groups without changing the picture.

use std::f32::consts::TAU;

use glam::Mat4;
use phasescope_mesh::{
    Asset, Batch, Bounds, Building, BuildingPlacement, Group, Material, Model, Surface, Vertex,
};
use phasescope_render::{AssetKey, Camera, Loaded, Vec3};
use phasescope_scene::Scene;
use testkit::Rng;

use crate::support::{GILNEAS, Studio, answer, demo, plain, scene};

const VIEWPOINTS: usize = 60;

fn triangles(group: &Group) -> Vec<[Vec3; 3]> {
    let Surface {
        vertices,
        indices,
        batches,
    } = &group.surface;
    let drawn = batches.iter().flat_map(|batch| {
        indices[batch.indices.start as usize..batch.indices.end as usize]
            .as_chunks()
            .0
    });
    drawn
        .map(|corners| corners.map(|index| vertices[index as usize].position.into()))
        .collect()
}

/// How far a ray goes, and whether it then meets a front face.
fn cast(walls: &[[Vec3; 3]], eye: Vec3, direction: Vec3) -> Option<(f32, bool)> {
    let hits = walls.iter().filter_map(|corners| {
        let [a, b, c] = corners.map(|corner| corner - eye);
        let sides = [a.cross(b), b.cross(c), c.cross(a)].map(|side| side.dot(direction) < 0.0);
        let normal = (b - a).cross(c - a);
        let distance = normal.dot(a) / normal.dot(direction);
        (sides == [sides[0]; 3] && distance > 0.0).then_some((distance, sides[0]))
    });
    hits.min_by(|a, b| a.0.total_cmp(&b.0))
}

/// Above random spots of floor in random rooms, looking any way. Beams and rocks have tops that
/// lie outside the walls, so a spot counts only if it has front faces all around it.
fn viewpoints(building: &Building) -> impl Iterator<Item = Camera> {
    let walls: Vec<_> = building.groups.iter().flat_map(triangles).collect();
    let is_floor = |[a, b, c]: &[Vec3; 3]| (b - a).cross(c - a).normalize().z > 0.9;
    let rooms = building.groups.iter().filter(|group| group.room.is_some());
    let floors: Vec<Vec<_>> = rooms
        .map(|room| triangles(room).into_iter().filter(is_floor).collect())
        .collect();
    let mut rng = Rng::with_seed(761);
    let anywhere = std::iter::repeat_with(move || {
        let floor = &floors[rng.usize(..floors.len())];
        let eye = floor[rng.usize(..floor.len())].iter().sum::<Vec3>() / 3.0
            + Vec3::Z * (1.0 + rng.f32() * 1.5);
        Camera::flying(eye, rng.f32() * TAU, rng.f32() * 1.2 - 0.6)
    });
    anywhere.filter(move |camera| {
        let mut around = Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]);
        around.all(|way| {
            cast(&walls, camera.position, way)
                .is_some_and(|(distance, is_front)| is_front && distance > 0.5)
        })
    })
}

/// The manor's upper doorways have no portals, but doors, whose model the corpus lacks.
fn door() -> Asset {
    let corners = [(-5.0, 0.0), (5.0, 0.0), (5.0, 14.0), (-5.0, 14.0)];
    let surface = Surface {
        vertices: corners
            .map(|(y, z)| Vertex::new(Vec3::new(0.0, y, z), Vec3::X, [0.0; 2]))
            .into(),
        indices: vec![0, 1, 2, 0, 2, 3],
        batches: vec![Batch {
            indices: 0..6,
            material: 0,
        }],
    };
    let materials = vec![Material {
        two_sided: true,
        ..Material::default()
    }];
    Asset::Model(Model { surface, materials })
}

fn compare(scene: &Scene, path: &str) {
    let Some(mut studio) = Studio::new([128, 96]) else {
        return;
    };
    let Some(Asset::Building(building)) = scene.load(&AssetKey::Building(path.into())).asset else {
        panic!("{path} did not load")
    };
    // Turned and lifted clear of the ground, so that no mix-up of spaces goes unseen.
    let (yaw, place) = (0.7, Vec3::new(90.0, -60.0, 300.0));
    let world_from_building = Mat4::from_translation(place) * Mat4::from_rotation_z(yaw);
    let load = |key: &AssetKey| -> Loaded {
        let mut loaded = match key {
            AssetKey::Map(_) | AssetKey::Tile { .. } => plain(key),
            AssetKey::Model(path) if path.contains("monestarybossdoor") => {
                answer(key, Some(door()))
            }
            _ => scene.load(key),
        };
        if let Some(Asset::Tile(tile)) = &mut loaded.asset {
            let bounds = Bounds::around([place - 200.0, place + 200.0]);
            tile.buildings.push(BuildingPlacement {
                id: 1,
                path: path.into(),
                world_from_building,
                bounds,
                doodad_set: 0,
            });
        }
        loaded
    };

    let (mut culled_groups, mut all_groups, mut changed) = (0, 0, Vec::new());
    for (number, inside) in viewpoints(&building).take(VIEWPOINTS).enumerate() {
        let eye = world_from_building.transform_point3(inside.position);
        let mut view = studio.view(0, Camera::flying(eye, inside.yaw + yaw, inside.pitch));
        let culled = studio.shoot(&view, load);
        view.layers.portal_culling = false;
        let whole = studio.shoot(&view, load);
        culled_groups += culled.frame.groups_drawn();
        all_groups += whole.frame.groups_drawn();
        let difference = culled.difference(&whole);
        if culled.picture != whole.picture {
            culled.keep(&format!("portals-{number}-culled"));
            whole.keep(&format!("portals-{number}-whole"));
            changed.push((number, difference, inside));
        }
    }
    println!("{path}: {culled_groups} groups instead of {all_groups}");
    assert!(changed.is_empty(), "{changed:?}");
    assert!(culled_groups < all_groups);
}

#[test]
fn gilneas_manor_looks_the_same_with_fewer_groups() {
    if let Some(folder) = testkit::corpus(GILNEAS) {
        compare(
            &scene(&folder),
            "world/wmo/azeroth/buildings/gilneas/gilneas_manor.wmo",
        );
    }
}

#[test]
fn the_worgen_mine_looks_the_same_with_fewer_groups() {
    if let Some(folder) = testkit::corpus(GILNEAS) {
        compare(
            &scene(&folder),
            "world/wmo/dungeon/worgenmicro/az_worgenmine.wmo",
        );
    }
}

#[test]
fn the_demo_dungeon_looks_the_same_with_fewer_groups() {
    let key = AssetKey::Map(phasescope_demo::hint::DUNGEON_MAP);
    let Some(Asset::Map(index)) = demo().load(&key).asset else {
        panic!("no dungeon")
    };
    compare(demo(), &index.global_building.unwrap().path);
}
