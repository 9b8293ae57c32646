//! Everything that stands on the island whatever the player's phase.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3, ivec2, vec2};

use super::plan::{self, BEACON, FIELDS, FIXTURES, MILL, MOORED, SQUARE, STONES};
use super::relief::Relief;
use crate::art::nature::*;
use crate::art::{Asset, props};
use crate::build::Placement;
use crate::build::adt::{Objects, TILE_SIZE};
use crate::noise::{ramp, random, rolling};

/// One plant or stone may stand in each square of this many yards.
const PLOT: f32 = 6.5;

pub type Scenery = Vec<(&'static Asset, Placement)>;

pub fn objects(scenery: &Scenery) -> Objects {
    let of_kind = |is_building| {
        let chosen = scenery
            .iter()
            .filter(|(asset, _)| asset.is_building() == is_building);
        chosen.map(|(_, placement)| placement.clone()).collect()
    };
    Objects {
        models: of_kind(false),
        buildings: of_kind(true),
    }
}

pub fn place(relief: &Relief) -> Scenery {
    let mut scenery = Scenery::new();
    let mut put = |asset: &'static Asset, position: Vec3, facing: f32, scale: f32| {
        let id = scenery.len() as u32 + 1;
        scenery.push((asset, asset.placed(id, position, facing, scale)));
    };
    let grounded = |point: Vec2| point.extend(relief.height(point));
    for &(asset, point, degrees) in FIXTURES {
        put(asset, grounded(point), degrees.to_radians(), 1.0);
    }
    for &(asset, position, degrees) in MOORED {
        put(asset, position.into(), degrees.to_radians(), 1.0);
    }
    for (point, scale) in plan::CRAGS {
        put(&BOULDER, grounded(point), point.y, scale);
    }
    for stone in 0..9_u8 {
        let angle = f32::from(stone) * TAU / 9.0;
        let scale = 0.9 + 0.2 * f32::from(stone % 3);
        put(
            &MENHIR,
            grounded(STONES + 10.0 * Vec2::from_angle(angle)),
            angle,
            scale,
        );
    }
    for (point, along) in FIELDS.into_iter().flat_map(fences) {
        put(&props::FENCE, grounded(point), along.to_angle(), 1.0);
    }
    let plots = (TILE_SIZE / PLOT) as i32;
    for plot in (0..plots * plots).map(|at| ivec2(at / plots, at % plots)) {
        let [x, y, chance, kind, turn, size] = [0, 1, 2, 3, 4, 5].map(|n| random(plot, 70 + n));
        let point = (plot.as_vec2() + vec2(x, y)) * PLOT;
        if let Some((asset, scale)) = wild_thing(relief, point, chance, kind) {
            put(
                asset,
                grounded(point),
                turn * TAU,
                scale * (0.75 + 0.5 * size),
            );
        }
    }
    scenery
}

/// The middle and direction of each length of fence around a field.
fn fences([min, max]: [Vec2; 2]) -> impl Iterator<Item = (Vec2, Vec2)> {
    let corners = [min, vec2(max.x, min.y), max, vec2(min.x, max.y)];
    (0..4).flat_map(move |side| {
        let (along, length) = (corners[(side + 1) % 4] - corners[side]).normalize_and_length();
        let middles = (0..(length / 4.0) as u8).map(|piece| 4.0 * f32::from(piece) + 2.0);
        middles.map(move |yards| (corners[side] + along * yards, along))
    })
}

/// What grows or lies at `point`, and how large, given two random numbers from 0 to 1.
fn wild_thing(
    relief: &Relief,
    point: Vec2,
    chance: f32,
    kind: f32,
) -> Option<(&'static Asset, f32)> {
    let (height, flatness) = (relief.height(point), relief.normal(point).z);
    if height < -2.5 || is_taken(point) {
        return None;
    }
    let from_square = point.distance(SQUARE);
    if height < 2.4 {
        // The sandbar and the harbour stay clear.
        let is_open = from_square > 85.0 && plan::distance_to_line(point, &plan::CAUSEWAY) > 21.0;
        let is_reef = rolling(point, 25.0, 1, 83) > 0.35 || point.distance(BEACON) < 30.0;
        return (is_open && is_reef && chance < 0.35).then_some((&BOULDER, 1.0 + 1.6 * kind));
    }
    if flatness < 0.68 || height > 58.0 {
        return (chance < 0.07).then_some((&BOULDER, 1.0 + kind));
    }
    let clearings = [(SQUARE, 36.0), (MILL, 30.0), (STONES, 20.0), (BEACON, 30.0)];
    let clearings =
        clearings.map(|(centre, radius)| ramp(radius, radius + 22.0, point.distance(centre)));
    let woods = ramp(
        -0.25,
        0.25,
        rolling(point, 52.0, 2, 89) + 0.25 * ramp(14.0, 30.0, height),
    ) * clearings.iter().product::<f32>();
    if chance < 0.04 + 0.66 * woods {
        let tree = match kind {
            _ if height + 22.0 * kind > 30.0 => &PINE,
            _ if from_square < 56.0 && kind > 0.4 => &CHERRY,
            ..0.08 => &MAPLE,
            ..0.4 => &LINDEN,
            _ => &OAK,
        };
        return Some((tree, 1.0));
    }
    let undergrowth = match kind {
        ..0.3 => &BUSH,
        ..0.75 => &LARKSPUR,
        ..0.94 => &POPPIES,
        _ => &BOULDER,
    };
    (chance > 0.62 && height < 30.0).then_some((undergrowth, 1.0))
}

fn is_taken(point: Vec2) -> bool {
    let is_near = |&(asset, centre, _): &(&Asset, Vec2, f32)| {
        point.distance(centre) < if asset.is_building() { 9.5 } else { 3.0 }
    };
    plan::distance_to_road(point) < 4.5
        || plan::depth_in_field(point) > -2.5
        || point.distance(SQUARE) < 22.0
        || point.distance(plan::QUAY) < 17.0
        || point.distance(STONES) < 12.0
        || point.distance(plan::BARROW + 7.0 * Vec2::X) < 13.0
        || FIXTURES.iter().any(is_near)
}
