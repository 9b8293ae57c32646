//! The buildings of which the island has one each. They face +X.

use std::f32::consts::FRAC_PI_2;

use glam::Quat;

use super::assets;
use super::houses::{door, window};
use super::palette::*;
use super::sculpt::Finish::{Glowing, Veil};
use super::sculpt::Sculpt;
use super::textures::{CRYPT_WALL, MASONRY, PLANKS, PLASTER, PORTAL, RED_TILES, THATCH};

assets! { "World/wmo/Larkspur":
    LIGHTHOUSE = "Lighthouse.wmo", lighthouse;
    WINDMILL = "Windmill.wmo", windmill;
    PIER = "Pier.wmo", pier;
    BARROW_GATE = "BarrowGate.wmo", barrow_gate;
}

fn lighthouse(s: &mut Sculpt) {
    let radius = |height: f32| 4.2 - 0.07 * height;
    s.of(&MASONRY)
        .lathe([0.0; 3], 12, &[[5.2, -4.0], [4.7, 3.6], [radius(4.0), 4.0]]);
    for band in 1..6_u8 {
        let ends = [band, band + 1].map(|end| 4.0 * f32::from(end));
        match band % 2 {
            0 => s.of(RED),
            _ => s.of(&PLASTER),
        };
        s.lathe([0.0; 3], 12, &ends.map(|height| [radius(height), height]));
        if band % 2 == 1 {
            s.around(2, |s, _| {
                s.at(
                    [0.97 * radius(ends[0] + 1.0), 0.0, ends[0] + 1.4],
                    0.0,
                    window,
                )
            });
        }
    }
    s.at([4.6, 0.0, 0.0], 0.0, door);
    s.of(&MASONRY).lathe(
        [0.0; 3],
        12,
        &[[2.5, 23.0], [3.7, 24.0], [3.7, 24.5], [0.0, 24.5]],
    );
    s.of(IRON).around(8, |s, _| {
        s.beam([2.1, 0.0, 24.5], [2.1, 0.0, 28.6], 0.2)
            .beam([3.4, 0.0, 24.5], [3.4, 0.0, 25.6], 0.1)
            .beam([3.4, 0.0, 25.6], [2.4, 2.4, 25.6], 0.1);
    });
    s.of(&RED_TILES).lathe(
        [0.0, 0.0, 28.5],
        12,
        &[[0.0, 0.0], [3.0, 0.0], [1.2, 1.6], [0.0, 3.6]],
    );
}

fn windmill(s: &mut Sculpt) {
    s.of(&MASONRY)
        .lathe([0.0; 3], 8, &[[4.6, -3.0], [4.2, 3.2], [3.9, 3.4]]);
    s.of(&PLASTER)
        .lathe([0.0; 3], 8, &[[3.9, 3.4], [2.9, 12.0]]);
    s.of(&THATCH).lathe(
        [0.0, 0.0, 11.8],
        8,
        &[[0.0, 0.0], [3.6, 0.0], [2.6, 2.6], [0.0, 4.6]],
    );
    s.at([4.0, 0.0, 0.0], 0.0, door);
    s.around(4, |s, _| s.at([3.3, 0.0, 6.6], 0.0, window));
    s.of(BARK).beam([2.0, 0.0, 12.8], [5.2, 0.0, 12.8], 0.7);
    let upright = Quat::from_rotation_y(FRAC_PI_2) * Quat::from_rotation_z(0.5);
    s.within([4.7, 0.0, 12.8], upright, |s| {
        s.around(4, |s, _| {
            s.of(BARK).beam([0.0; 3], [10.0, 0.0, 0.0], 0.3);
            for x in [2.2, 4.1, 6.0, 7.9, 9.8] {
                s.beam([x, 0.0, 0.05], [x, 2.4, 0.05], 0.12);
            }
            s.of(Glowing(LINEN)).sheet([
                [2.2, 0.0, 0.0],
                [9.8, 0.0, 0.0],
                [9.8, 2.3, 0.0],
                [2.2, 2.3, 0.0],
            ]);
        });
    });
}

/// Its deck is level with the origin, which is its landward end.
fn pier(s: &mut Sculpt) {
    s.of(&PLANKS)
        .block([0.0, -2.5, -0.4], [30.0, 2.5, 0.0])
        .block([30.0, -8.0, -0.4], [35.0, 8.0, 0.0]);
    let along = [6.0, 12.0, 18.0, 24.0, 30.0].map(|x| (x, 2.5));
    for (x, y) in along
        .into_iter()
        .chain([(30.0, 8.0), (35.0, 8.0), (35.0, 2.5)])
    {
        for side in [-y, y] {
            s.of(BARK)
                .lathe([x, side, 0.0], 6, &[[0.32, -9.0], [0.3, 0.9], [0.0, 1.0]]);
        }
    }
}

fn barrow_gate(s: &mut Sculpt) {
    s.of(&CRYPT_WALL)
        .block([-9.0, -6.0, -2.0], [-2.5, 6.0, 8.0])
        .slab(
            [[0.9, -6.4, 8.4], [0.9, 6.4, 8.4], [0.9, 0.0, 11.2]],
            [-10.0, 0.0, 0.0],
        );
    s.of(&MASONRY).block([-9.0, -6.6, 7.0], [1.3, 6.6, 8.4]);
    s.of(Glowing(GHOST))
        .lump([0.9, 0.0, 9.5], [0.25, 0.7, 0.7], 0.0);
    for y in [-4.5, 4.5] {
        s.of(&CRYPT_WALL)
            .block([-2.5, y - 1.5, -2.0], [0.0, y + 1.5, 7.0]);
        let column = [
            [1.2, -1.0],
            [1.2, 0.8],
            [0.85, 1.1],
            [0.75, 6.3],
            [1.1, 7.0],
        ];
        s.of(&MASONRY).lathe([0.3, y, 0.0], 8, &column);
    }
    s.at([-1.0, 0.0, 0.0], 0.0, |s| veil(s, 3.0, 7.0));
}

/// The shimmer of a portal that faces +X.
pub fn veil(s: &mut Sculpt, half_width: f32, height: f32) {
    let (left, right) = (-half_width, half_width);
    s.of(Veil(&PORTAL)).face([
        [0.0, left, 0.0],
        [0.0, right, 0.0],
        [0.0, right, height],
        [0.0, left, height],
    ]);
}
