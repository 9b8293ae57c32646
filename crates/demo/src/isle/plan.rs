//! Where things are, in the server's coordinates: X north and Y west.

use glam::{Vec2, vec2};

use super::Tide;
use crate::art::{Asset, houses, landmarks, nature, props};
use crate::tables::area;

pub const SQUARE: Vec2 = vec2(312.0, 268.0);
pub const QUAY: Vec2 = vec2(342.0, 268.0);
pub const MILL: Vec2 = vec2(296.0, 362.0);
pub const STONES: Vec2 = vec2(286.0, 164.0);
pub const BEACON: Vec2 = vec2(418.0, 180.0);
pub const BARROW: Vec2 = vec2(240.0, 268.0);
/// The sandbar that the ebb lays bare.
pub const CAUSEWAY: [Vec2; 3] = [vec2(352.0, 172.0), vec2(376.0, 166.0), vec2(404.0, 175.0)];

/// Level ground: centre, radius, the width of the slope around it, and height.
pub const TERRACES: [(Vec2, f32, f32, f32); 5] = [
    (vec2(247.0, 268.0), 11.0, 13.0, 13.0),
    (SQUARE, 32.0, 24.0, 4.0),
    (MILL, 9.0, 18.0, 20.0),
    (STONES, 14.0, 18.0, 17.0),
    (BEACON, 9.0, 7.0, 11.0),
];

pub const ROADS: [&[Vec2]; 3] = [
    &[
        vec2(355.0, 268.0),
        SQUARE,
        vec2(280.0, 266.0),
        vec2(264.0, 270.0),
        BARROW,
    ],
    &[
        SQUARE,
        vec2(314.0, 300.0),
        vec2(322.0, 322.0),
        vec2(318.0, 344.0),
        vec2(303.0, 360.0),
    ],
    &[
        SQUARE,
        vec2(311.0, 236.0),
        vec2(318.0, 212.0),
        vec2(311.0, 188.0),
        vec2(296.0, 172.0),
    ],
];

/// The least and the greatest corner of each wheat field.
pub const FIELDS: [[Vec2; 2]; 2] = [
    [vec2(286.0, 316.0), vec2(310.0, 340.0)],
    [vec2(328.0, 336.0), vec2(348.0, 368.0)],
];

/// What stands where, facing so many degrees from north towards west.
pub static FIXTURES: &[(&Asset, Vec2, f32)] = &[
    (&houses::HALL, vec2(289.0, 285.0), -25.0),
    (&houses::INN, vec2(291.0, 248.0), 35.0),
    (&houses::TOWN_HOUSE, vec2(304.0, 293.0), -70.0),
    (&houses::SLATE_HOUSE, vec2(325.0, 290.0), -110.0),
    (&houses::COTTAGE, vec2(337.0, 300.0), -30.0),
    (&houses::TOWN_HOUSE, vec2(323.0, 245.0), 105.0),
    (&houses::TILED_COTTAGE, vec2(336.0, 238.0), 40.0),
    (&houses::SLATE_HOUSE, vec2(300.0, 230.0), 10.0),
    (&houses::COTTAGE, vec2(327.0, 222.0), 170.0),
    (&houses::TILED_COTTAGE, vec2(305.0, 308.0), 0.0),
    (&houses::COTTAGE, vec2(272.0, 253.0), 70.0),
    (&houses::COTTAGE, vec2(284.0, 352.0), -20.0),
    (&landmarks::WINDMILL, MILL, -20.0),
    (&landmarks::LIGHTHOUSE, BEACON, 170.0),
    (&landmarks::BARROW_GATE, BARROW, 0.0),
    (&nature::CHERRY, vec2(341.0, 291.0), 0.0),
    (&nature::CHERRY, vec2(314.0, 228.0), 90.0),
    (&nature::LARKSPUR, vec2(335.0, 262.5), 0.0),
    (&nature::LARKSPUR, vec2(336.0, 274.0), 50.0),
    (&nature::LARKSPUR, vec2(351.0, 275.0), 90.0),
    (&nature::POPPIES, vec2(351.0, 261.0), 0.0),
    (&nature::BUSH, vec2(331.0, 291.0), 0.0),
    (&nature::BUSH, vec2(329.0, 247.0), 70.0),
    (&props::WELL, vec2(305.0, 276.0), 20.0),
    (&props::CARGO, vec2(344.0, 275.0), 20.0),
    (&props::CARGO, vec2(343.0, 259.0), 130.0),
    (&props::CARGO, vec2(301.0, 246.0), 70.0),
    (&props::LAMP_POST, vec2(345.0, 264.0), 0.0),
    (&props::LAMP_POST, vec2(345.0, 272.0), 0.0),
    (&props::LAMP_POST, vec2(326.0, 262.0), 0.0),
    (&props::LAMP_POST, vec2(326.0, 274.0), 0.0),
    (&props::LAMP_POST, vec2(297.0, 262.0), 0.0),
    (&props::LAMP_POST, vec2(297.0, 272.0), 0.0),
    (&props::BRAZIER, vec2(245.0, 262.0), 0.0),
    (&props::BRAZIER, vec2(245.0, 274.0), 0.0),
    (&props::HAYSTACK, vec2(326.0, 329.0), 0.0),
    (&props::HAYSTACK, vec2(331.0, 326.0), 40.0),
    (&props::HAYSTACK, vec2(308.0, 346.0), 0.0),
];

/// Great boulders around the barrow's gate and on the peaks, and their scale.
pub const CRAGS: [(Vec2, f32); 10] = [
    (vec2(233.0, 255.0), 3.4),
    (vec2(234.0, 279.0), 3.8),
    (vec2(228.5, 266.0), 3.2),
    (vec2(229.0, 273.0), 2.6),
    (vec2(176.0, 285.0), 3.4),
    (vec2(181.0, 292.0), 3.6),
    (vec2(182.0, 279.0), 3.2),
    (vec2(186.0, 301.0), 3.0),
    (vec2(171.0, 217.0), 3.6),
    (vec2(179.0, 210.0), 3.0),
];

/// What stands in the water, as [`FIXTURES`] but with its height.
pub static MOORED: &[(&Asset, [f32; 3], f32)] = &[
    (&landmarks::PIER, [354.0, 268.0, 3.0], 0.0),
    (&props::CARGO, [386.5, 262.5, 3.0], 80.0),
    (&props::LAMP_POST, [388.0, 275.0, 3.0], 0.0),
    (&props::ROWING_BOAT, [372.0, 273.0, 0.0], 8.0),
    (&props::ROWING_BOAT, [369.0, 250.0, 0.0], 50.0),
];

/// Areas are made of whole chunks, so these are the least and greatest chunk centres of each.
const AREAS: [(u32, [f32; 2], [f32; 2]); 7] = [
    (area::VILLAGE, [280.0, 215.0], [320.0, 320.0]),
    (area::QUAY, [345.0, 215.0], [420.0, 320.0]),
    (area::MILLFIELD, [280.0, 345.0], [355.0, 420.0]),
    (area::STONES, [245.0, 145.0], [320.0, 185.0]),
    (area::BEACON, [410.0, 145.0], [455.0, 185.0]),
    (area::BARROW_HILL, [145.0, 215.0], [255.0, 320.0]),
    (area::GULL_SANDS, [45.0, 245.0], [120.0, 390.0]),
];

/// The area of the chunk that has this `centre`.
pub fn area_at(centre: Vec2, has_land: bool, tide: Tide) -> u32 {
    let holds = |min: [f32; 2], max: [f32; 2]| centre.clamp(min.into(), max.into()) == centre;
    match AREAS.iter().find(|(_, min, max)| holds(*min, *max)) {
        Some((area, ..)) => *area,
        None if tide == Tide::Low && holds([380.0, 145.0], [385.0, 185.0]) => area::CAUSEWAY,
        None if has_land => area::ISLE,
        None => area::SEA,
    }
}

pub fn distance_to_line(point: Vec2, line: &[Vec2]) -> f32 {
    let to_stretch = |ends: &[Vec2]| {
        let along = ends[1] - ends[0];
        let share = (point - ends[0]).dot(along) / along.length_squared();
        point.distance(ends[0] + along * share.clamp(0.0, 1.0))
    };
    line.windows(2).map(to_stretch).fold(f32::MAX, f32::min)
}

pub fn distance_to_road(point: Vec2) -> f32 {
    let distances = ROADS.iter().map(|road| distance_to_line(point, road));
    distances.fold(f32::MAX, f32::min)
}

/// How far `point` is inside a field; negative outside.
pub fn depth_in_field(point: Vec2) -> f32 {
    let depths = FIELDS
        .iter()
        .map(|&[min, max]| (point - min).min(max - point).min_element());
    depths.fold(f32::MIN, f32::max)
}
