//! A clear afternoon on the island, and night in the barrow.

use crate::build::Dbc;
use crate::hint::{DUNGEON_MAP, MAP};

/// In half minutes since midnight.
const NOON: u32 = 1440;

struct Daylight {
    map: u32,
    sun: u32,
    ambient: u32,
    /// From the zenith down.
    sky: [u32; 5],
    fog: u32,
    /// In yards, and the share of that at which it begins.
    fog_end: (f32, f32),
    /// Shallow, then deep.
    water: [u32; 2],
}

const DAYLIGHTS: [Daylight; 2] = [
    Daylight {
        map: MAP,
        sun: 0xA49474,
        ambient: 0x848EA4,
        sky: [0x3A74CC, 0x5C9AE2, 0x88BCEE, 0xAED4F2, 0xC8E2F2],
        fog: 0xC4DFF0,
        fog_end: (750.0, 0.4),
        water: [0x3FC0BE, 0x14609C],
    },
    Daylight {
        map: DUNGEON_MAP,
        sun: 0x70604C,
        ambient: 0x606878,
        sky: [0x0A1018, 0x0C121C, 0x0E1620, 0x0F1822, 0x101A24],
        fog: 0x101A24,
        fog_end: (600.0, 0.5),
        water: [0x38B4B0, 0x1A6C80],
    },
];

pub fn lights(table: &mut Dbc) {
    for (id, light) in (1..).zip(&DAYLIGHTS) {
        table.row(id).set(1, light.map).set(7, [id; 5]);
    }
}

pub fn parameters(table: &mut Dbc) {
    for (id, _) in (1..).zip(&DAYLIGHTS) {
        let (glow, shallow_alpha, deep_alpha) = (0.3, 0.5, 1.0);
        table
            .row(id)
            .set(4, glow)
            .set(5, [shallow_alpha, deep_alpha, shallow_alpha, deep_alpha]);
    }
}

/// Eighteen bands for each light, each with one colour all day.
pub fn colours(table: &mut Dbc) {
    let bands = DAYLIGHTS.iter().flat_map(|light| {
        let shadow_sun_and_clouds = [
            0x60_6060, light.sun, light.sun, light.fog, light.fog, light.fog,
        ];
        let lighting = [light.sun, light.ambient];
        [
            &lighting[..],
            &light.sky,
            &[light.fog],
            &shadow_sun_and_clouds,
            &light.water,
            &light.water,
        ]
        .concat()
    });
    for (id, colour) in (1..).zip(bands) {
        table.row(id).set(1, [1, NOON]).set(18, colour);
    }
}

/// Six bands for each light, of which the first two place the fog.
pub fn numbers(table: &mut Dbc) {
    const INCHES: f32 = 36.0;
    let fogs = DAYLIGHTS.iter().map(|light| light.fog_end);
    let bands = fogs.flat_map(|(end, start)| [end * INCHES, start, 1.0, 0.0, 1.0, 1.0]);
    for (id, number) in (1..).zip(bands) {
        table.row(id).set(1, [1, NOON]).set(18, number);
    }
}
