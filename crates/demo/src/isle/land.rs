//! The height of the land at any point.

use glam::{FloatExt, Vec2, vec2};

use super::plan::{BEACON, CAUSEWAY, MILL, SQUARE, STONES, TERRACES, distance_to_line};
use crate::noise::{ramp, rolling};

pub const SEA_FLOOR: f32 = -14.0;
/// How far from the shore the sea is at its deepest.
const SHELF: f32 = 60.0;

#[derive(Clone, Copy, PartialEq)]
pub enum Tide {
    High,
    Low,
}

/// The discs that make the land, by centre and radius.
const LANDS: [(Vec2, f32); 9] = [
    (vec2(248.0, 266.0), 118.0),
    (vec2(306.0, 364.0), 66.0),
    (vec2(300.0, 172.0), 58.0),
    (vec2(166.0, 212.0), 70.0),
    (vec2(160.0, 306.0), 58.0),
    (vec2(140.0, 132.0), 40.0),
    (vec2(112.0, 346.0), 30.0),
    (vec2(200.0, 440.0), 20.0),
    (BEACON, 21.0),
];
const BAY: (Vec2, f32) = (vec2(424.0, 272.0), 62.0);

/// Centre, radius and height.
const HILLS: [(Vec2, f32, f32); 9] = [
    (vec2(188.0, 278.0), 104.0, 36.0),
    (vec2(172.0, 286.0), 46.0, 25.0),
    (vec2(176.0, 200.0), 76.0, 24.0),
    (vec2(168.0, 214.0), 34.0, 15.0),
    (vec2(140.0, 130.0), 38.0, 16.0),
    (vec2(200.0, 440.0), 22.0, 13.0),
    (MILL, 56.0, 14.0),
    (STONES, 54.0, 12.0),
    (BEACON, 28.0, 11.0),
];

/// About how far `point` is from the shore; negative at sea.
fn inland(point: Vec2) -> f32 {
    let within = |(centre, radius): (Vec2, f32)| radius - point.distance(centre);
    let land = LANDS
        .into_iter()
        .map(within)
        .reduce(|a, b| rounded_max(a, b, 18.0));
    let plain = -rounded_max(-land.unwrap_or(0.0), within(BAY), 14.0);
    // The harbour and the lighthouse need their shores where the plan has them.
    let wildness =
        ramp(50.0, 130.0, point.distance(SQUARE)) * ramp(20.0, 70.0, point.distance(BEACON));
    plain + (3.0 + 13.0 * wildness) * rolling(point, 46.0, 3, 31)
}

fn rounded_max(a: f32, b: f32, radius: f32) -> f32 {
    let overlap = (1.0 - (a - b).abs() / radius).max(0.0);
    a.max(b) + overlap * overlap * radius / 4.0
}

fn hills(point: Vec2) -> f32 {
    let hill = |(centre, radius, height)| height * ramp(radius, 0.0, point.distance(centre));
    let smooth: f32 = HILLS.into_iter().map(hill).sum();
    let crags = 0.6 - 2.0 * rolling(point, 30.0, 3, 41).abs();
    smooth + 1.6 * rolling(point, 30.0, 2, 37) + 9.0 * crags * ramp(22.0, 56.0, smooth)
}

pub fn height(point: Vec2, tide: Tide) -> f32 {
    // Noise must not lift the tile's edge off the level floor of its neighbours.
    let to_edge = point.min(533.0 - point).min_element();
    if to_edge <= 4.0 {
        return SEA_FLOOR;
    }
    let inland = inland(point);
    let mut height = if inland < 0.0 {
        let shallows = 0.09 * inland;
        let seabed = shallows.lerp(SEA_FLOOR, ramp(0.0, SHELF, -inland));
        SEA_FLOOR.lerp(seabed, ramp(4.0, 40.0, to_edge))
    } else {
        let beach = 2.6 * inland / (inland + 9.0) + 4.0 * ramp(0.0, 70.0, inland);
        beach + hills(point) * ramp(1.0, 15.0, inland)
    };
    for (centre, radius, slope, level) in TERRACES {
        let share = ramp(radius, radius + slope, point.distance(centre));
        height = level + (height - level) * share;
    }
    if tide == Tide::Low {
        let off_course = distance_to_line(point, &CAUSEWAY) + 2.0 * rolling(point, 12.0, 2, 47);
        height += (1.1 - height).max(0.0) * ramp(20.0, 4.0, off_course);
    }
    height
}
