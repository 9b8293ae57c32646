//! Half-timbered houses. Their doors face +X.

use super::assets;
use super::palette::*;
use super::sculpt::Finish::Glowing;
use super::sculpt::Sculpt;
use super::textures::{MASONRY, PLASTER, Picture, RED_TILES, SLATES, THATCH};

assets! { "World/wmo/Larkspur":
    COTTAGE = "Cottage.wmo", |s| House::new(&THATCH, [3.0, 4.5], 1).facing_eaves(s);
    TILED_COTTAGE = "TiledCottage.wmo", |s| House::new(&RED_TILES, [3.0, 4.5], 1).facing_eaves(s);
    TOWN_HOUSE = "TownHouse.wmo", |s| House::new(&RED_TILES, [3.0, 4.5], 2).facing_gable(s);
    SLATE_HOUSE = "SlateHouse.wmo", |s| House::new(&SLATES, [3.0, 4.5], 2).facing_gable(s);
    INN = "Inn.wmo", inn;
    HALL = "Hall.wmo", hall;
}

const PLINTH: f32 = 0.7;
const STOREY: f32 = 3.1;
/// The length of wall between two posts.
const BAY: f32 = 3.0;

/// A box under a roof whose ridge runs along Y.
struct House {
    roof: &'static Picture,
    /// Half its depth and half its width.
    half: [f32; 2],
    storeys: u8,
}

impl House {
    fn new(roof: &'static Picture, half: [f32; 2], storeys: u8) -> Self {
        Self {
            roof,
            half,
            storeys,
        }
    }

    fn eaves(&self) -> f32 {
        PLINTH + STOREY * f32::from(self.storeys)
    }

    fn ridge(&self) -> f32 {
        self.eaves() + 1.1 * self.half[0]
    }

    fn facing_eaves(&self, s: &mut Sculpt) {
        self.shell(s);
        s.at([self.half[0], 0.0, 0.0], 0.0, door);
    }

    fn facing_gable(&self, s: &mut Sculpt) {
        s.at([0.0; 3], 0.25, |s| self.shell(s));
        s.at([self.half[1], 1.5, 0.0], 0.0, door);
    }

    fn shell(&self, s: &mut Sculpt) {
        let ([x, y], eaves, ridge) = (self.half, self.eaves(), self.ridge());
        s.of(&MASONRY)
            .block([-x - 0.15, -y - 0.15, -3.0], [x + 0.15, y + 0.15, PLINTH])
            .block([-1.6, y - 2.0, eaves], [-0.6, y - 1.0, ridge + 1.0]);
        s.of(SOOT)
            .block([-1.4, y - 1.8, ridge], [-0.8, y - 1.2, ridge + 1.25]);
        s.of(BARK).beam(
            [0.0, -y - 0.8, ridge + 0.3],
            [0.0, y + 0.8, ridge + 0.3],
            0.35,
        );
        s.around(2, |s, _| {
            s.at([x, 0.0, 0.0], 0.0, |s| self.wall(s, y));
            s.at([0.0, y, 0.0], 0.25, |s| {
                self.wall(s, x);
                self.gable(s);
            });
            let (out, low, end) = (x + 0.7, eaves - 0.4, y + 0.7);
            let top = ridge + 0.37;
            let slope = [
                [out, -end, low],
                [out, end, low],
                [0.0, end, top],
                [0.0, -end, top],
            ];
            s.of(self.roof).slab(slope, [0.0, 0.0, -0.35]);
        });
    }

    /// A wall at the origin that faces +X, with a window in each bay.
    fn wall(&self, s: &mut Sculpt, half: f32) {
        let eaves = self.eaves();
        s.of(&PLASTER).face([
            [0.0, -half, PLINTH],
            [0.0, half, PLINTH],
            [0.0, half, eaves],
            [0.0, -half, eaves],
        ]);
        let posts = (0..(2.0 * half / BAY) as u8).map(|bay| f32::from(bay) * BAY - half);
        for y in posts {
            s.of(BARK).beam([0.0, y, PLINTH], [0.0, y, eaves], 0.3);
            for storey in 0..self.storeys {
                let floor = PLINTH + STOREY * f32::from(storey);
                s.of(BARK).beam(
                    [0.0, y, floor + STOREY],
                    [0.0, y + BAY, floor + STOREY],
                    0.28,
                );
                s.at([0.0, y + BAY / 2.0, floor + 1.0], 0.0, window);
            }
        }
    }

    fn gable(&self, s: &mut Sculpt) {
        let (half, eaves, ridge) = (self.half[0], self.eaves(), self.ridge());
        s.of(&PLASTER)
            .face([[0.0, -half, eaves], [0.0, half, eaves], [0.0, 0.0, ridge]]);
        s.of(BARK).beam([0.0, 0.0, eaves], [0.0, 0.0, ridge], 0.24);
        for side in [-1.0, 1.0] {
            s.beam(
                [0.0, 0.0, eaves],
                [0.0, side * half / 2.0, eaves.midpoint(ridge)],
                0.2,
            )
            .beam(
                [0.7, side * (half + 0.7), eaves - 0.6],
                [0.7, 0.0, ridge + 0.17],
                0.3,
            );
        }
    }
}

/// Its sill is at the origin, and it faces +X.
pub fn window(s: &mut Sculpt) {
    let pane = |out: f32, half: f32, low: f32, high: f32| {
        [
            [out, -half, low],
            [out, half, low],
            [out, half, high],
            [out, -half, high],
        ]
    };
    s.of(BLUE).face(pane(0.04, 0.85, 0.0, 1.2));
    s.of(Glowing(GLOW)).face(pane(0.08, 0.42, 0.05, 1.15));
    s.of(BARK)
        .face(pane(0.12, 0.04, 0.0, 1.2))
        .face(pane(0.12, 0.45, 0.58, 0.66))
        .beam([0.1, -0.6, -0.08], [0.1, 0.6, -0.08], 0.2);
}

/// Its threshold is at the origin, and it faces +X.
pub fn door(s: &mut Sculpt) {
    s.of(BARK).block([0.0, -0.95, 0.0], [0.26, 0.95, 3.0]);
    s.of(RED).block([0.0, -0.7, 0.3], [0.32, 0.7, 2.75]);
    s.of(&MASONRY).block([0.0, -1.2, -1.5], [1.1, 1.2, 0.3]);
}

fn inn(s: &mut Sculpt) {
    House::new(&RED_TILES, [4.5, 7.5], 2).shell(s);
    s.at([2.5, 0.0, 0.0], 0.0, |s| {
        House::new(&RED_TILES, [3.0, 4.5], 2).facing_gable(s)
    });
    s.of(BARK).beam([7.0, -3.0, 4.4], [9.2, -3.0, 4.4], 0.16);
    s.of(STRAW).block([7.7, -3.06, 3.2], [9.0, -2.94, 4.25]);
}

fn hall(s: &mut Sculpt) {
    s.at([-3.0, 0.0, 0.0], 0.25, |s| {
        House::new(&SLATES, [4.5, 7.5], 2).shell(s)
    });
    s.at([5.5, 0.0, 0.0], 0.0, |s| {
        s.of(&MASONRY).block([-2.2, -2.2, -3.0], [2.2, 2.2, 13.0]);
        s.at([2.2, 0.0, 0.0], 0.0, door);
        s.around(4, |s, _| {
            s.at([2.2, 0.0, 6.0], 0.0, window);
            s.of(LINEN).lump([2.2, 0.0, 10.6], [0.15, 1.1, 1.1], 0.0);
            s.of(BARK).beam([1.9, 1.9, 13.0], [1.9, 1.9, 15.6], 0.45);
        });
        s.of(STRAW).lathe(
            [0.0, 0.0, 13.8],
            8,
            &[[0.9, 0.0], [0.55, 0.6], [0.4, 1.5], [0.0, 1.8]],
        );
        s.of(&SLATES).lathe(
            [0.0, 0.0, 15.5],
            4,
            &[[0.0, 0.0], [4.0, 0.0], [1.9, 1.8], [0.0, 7.0]],
        );
    });
}
