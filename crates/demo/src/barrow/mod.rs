//! The Drowned Barrow: a map that is one building, whose own space is the server's.

mod room;

use std::sync::LazyLock;

use glam::{Vec3, vec3};

use crate::art::props::{BRAZIER, CARGO, TOMB};
use crate::art::{Asset, rgb};
use crate::build::wmo::{self, Building, Fog, Lamp, Pool, Portal};
use crate::build::{Placement, wdt};
use crate::catalogue::Catalogue;
use crate::tables::area;
use room::Feature;
pub use room::Room;

/// Its id in WMOAreaTable. A room's id there is its place in [`ROOMS`].
pub const ID: u32 = 9000;
const PATH: &str = "World/wmo/Larkspur/DrownedBarrow.wmo";

/// Rooms that touch are joined by a doorway.
pub static ROOMS: [Room; 8] = [
    Room::new(
        "Threshold",
        area::BARROW,
        [-8.0, -7.0],
        [8.0, 7.0],
        [0.0, 8.0],
    )
    .with(Feature::WayOut),
    Room::new(
        "The Long Stair",
        area::BARROW,
        [8.0, -3.0],
        [28.0, 3.0],
        [-8.0, 6.0],
    )
    .with(Feature::Stairs([0.0, -8.0])),
    Room::new(
        "Hall of Tides",
        area::HALL,
        [28.0, -15.0],
        [62.0, 15.0],
        [-8.0, 4.0],
    )
    .with(Feature::Pillars),
    Room::new(
        "West Passage",
        area::HALL,
        [42.0, 15.0],
        [48.0, 25.0],
        [-8.0, -2.0],
    ),
    Room::new(
        "Keepers' Rest",
        area::CRYPT,
        [34.0, 25.0],
        [56.0, 43.0],
        [-8.0, 0.0],
    ),
    Room::new(
        "The Cistern",
        area::CISTERN,
        [36.0, -35.0],
        [54.0, -15.0],
        [-8.0, 0.0],
    )
    .with(Feature::Basin),
    Room::new(
        "Shrine Steps",
        area::HALL,
        [62.0, -3.0],
        [74.0, 3.0],
        [-8.0, 2.0],
    )
    .with(Feature::Stairs([-8.0, -4.0])),
    Room::new(
        "Ember Shrine",
        area::SHRINE,
        [74.0, -11.0],
        [96.0, 11.0],
        [-4.0, 8.0],
    )
    .with(Feature::Dais),
];

const BRAZIERS: [[f32; 3]; 12] = [
    [5.5, -5.2, 0.0],
    [5.5, 5.2, 0.0],
    [31.0, -5.5, -8.0],
    [31.0, 5.5, -8.0],
    [59.0, -5.5, -8.0],
    [59.0, 5.5, -8.0],
    [39.5, 12.5, -8.0],
    [50.5, -12.5, -8.0],
    [45.0, 40.0, -8.0],
    [79.0, -7.5, -4.0],
    [79.0, 7.5, -4.0],
    [93.5, 0.0, -4.0],
];

/// Light that no brazier gives: the way out, the stairs and the water.
const GLIMMERS: [([f32; 3], u32); 4] = [
    ([-5.0, 0.0, 3.0], 0x4C8CD8),
    ([18.0, 0.0, 0.0], 0x8A7050),
    ([45.0, -26.0, -5.0], 0x3CB4B0),
    ([45.0, 0.0, -2.0], 0x4A7C96),
];

static FURNITURE: [(&Asset, [f32; 3], f32); 6] = [
    (&TOMB, [38.0, 30.0, -8.0], 0.0),
    (&TOMB, [38.0, 36.0, -8.0], 0.0),
    (&TOMB, [52.0, 30.0, -8.0], 180.0),
    (&TOMB, [52.0, 36.0, -8.0], 180.0),
    (&CARGO, [-4.0, 5.4, 0.0], 15.0),
    (&CARGO, [31.0, -12.5, -8.0], 60.0),
];

pub fn add_map(files: &mut Catalogue, folder: &str) {
    static BUILT: LazyLock<Building> = LazyLock::new(building);
    files.add(format!("World/Maps/{folder}/{folder}.wdt"), || {
        wdt::building(&Placement {
            path: PATH.to_owned(),
            id: u32::MAX,
            position: Vec3::ZERO,
            facing: 0.0,
            scale: 1.0,
            bounds: BUILT.bounds(),
        })
    });
    files.add(PATH, || BUILT.root());
    for group in 0..ROOMS.len() {
        files.add(wmo::group_path(PATH, group), move || BUILT.group(group));
    }
}

fn building() -> Building {
    let lamp = |position, hex| Lamp {
        position,
        colour: rgb(hex),
        reach: 19.0,
    };
    let fires = BRAZIERS.map(|foot| lamp(Vec3::from(foot) + 2.6 * Vec3::Z, 0xFFA24A));
    let glimmers = GLIMMERS.map(|(position, hex)| lamp(position.into(), hex));
    let lamps = [&fires[..], &glimmers].concat();
    let braziers = BRAZIERS.map(|foot| (&BRAZIER, foot, 0.0));
    let furniture = FURNITURE
        .iter()
        .chain(&braziers)
        .map(|&(asset, position, degrees)| {
            asset.placed(0, position.into(), degrees.to_radians(), 1.0)
        });
    let portals = portals();
    let groups = (0..).zip(&ROOMS).map(|(id, room)| {
        let own = portals
            .iter()
            .filter(|portal| portal.groups.contains(&(id as usize)));
        let mesh = room.mesh(&own.map(|portal| portal.corners).collect::<Vec<_>>());
        let baked_light = mesh
            .vertices()
            .map(|at| light(&lamps, at.position, at.normal));
        wmo::Group {
            id,
            baked_light: baked_light.collect(),
            pool: room.water().map(|corner| Pool {
                corner,
                cells: [2, 2],
            }),
            mesh,
        }
    });
    Building {
        id: ID,
        groups: groups.collect(),
        ambient: vec3(0.17, 0.19, 0.24),
        furniture: furniture.collect(),
        fog: Some(Fog {
            colour: rgb(0x101A24),
            end: 220.0,
        }),
        portals,
        lamps,
    }
}

fn portals() -> Vec<Portal> {
    let pairs = (0..ROOMS.len()).flat_map(|a| (0..ROOMS.len()).map(move |b| [a, b]));
    let portal = |groups: [usize; 2]| {
        let corners = ROOMS[groups[0]].doorway_to(&ROOMS[groups[1]])?;
        Some(Portal { corners, groups })
    };
    pairs.filter_map(portal).collect()
}

fn light(lamps: &[Lamp], position: Vec3, normal: Vec3) -> Vec3 {
    let from = |lamp: &Lamp| {
        let (way, distance) = (lamp.position - position).normalize_and_length();
        let nearness = (1.0 - distance / lamp.reach).max(0.0);
        lamp.colour * nearness * nearness * (0.25 + 0.6 * way.dot(normal).max(0.0))
    };
    lamps.iter().map(from).sum::<Vec3>().min(Vec3::splat(0.7))
}
