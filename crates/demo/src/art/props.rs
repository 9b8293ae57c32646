//! Things that people made: scenery, furniture and game objects.

use glam::{Vec3, vec3};

use super::assets;
use super::palette::*;
use super::sculpt::Finish::Glowing;
use super::sculpt::Sculpt;

assets! { "World/Larkspur/Props":
    FENCE = "Fence.m2", fence;
    LAMP_POST = "LampPost.m2", lamp_post;
    WELL = "Well.m2", well;
    CARGO = "Cargo.m2", cargo;
    HAYSTACK = "Haystack.m2", haystack;
    ROWING_BOAT = "RowingBoat.m2", |s| hull(s, BLUE, vec3(2.4, 0.9, 0.55));
    FISHING_BOAT = "FishingBoat.m2", fishing_boat;
    LONGSHIP = "Longship.m2", longship;
    STALL = "Stall.m2", stall;
    BARRICADE = "Barricade.m2", barricade;
    BONFIRE = "Bonfire.m2", bonfire;
    TIMBER = "Timber.m2", timber;
    MAYPOLE = "Maypole.m2", maypole;
    BRAZIER = "Brazier.m2", brazier;
    FIRE = "Fire.m2", |s| fire(s, 0.0, 1.0);
    TOMB = "Tomb.m2", tomb;
    CHEST = "Chest.m2", chest;
    SCARECROW = "Scarecrow.m2", scarecrow;
}

/// Four yards of it, along X.
fn fence(s: &mut Sculpt) {
    s.of(BARK).beam([-2.0, 0.0, -0.6], [-2.0, 0.0, 1.3], 0.24);
    for height in [0.5, 1.0] {
        s.of(WOOD)
            .beam([-2.0, 0.0, height], [2.0, 0.0, height], 0.14);
    }
}

fn lamp_post(s: &mut Sculpt) {
    s.of(IRON)
        .lathe([0.0; 3], 5, &[[0.22, -0.5], [0.09, 0.8], [0.08, 3.2]])
        .lathe([0.0; 3], 4, &[[0.0, 3.8], [0.48, 3.8], [0.0, 4.2]]);
    s.of(Glowing(GLOW))
        .lathe([0.0; 3], 4, &[[0.0, 3.2], [0.22, 3.2], [0.34, 3.8]]);
}

fn well(s: &mut Sculpt) {
    s.of(STONE).lathe(
        [0.0; 3],
        10,
        &[[1.4, -0.3], [1.4, 1.0], [1.0, 1.0], [1.0, 0.5]],
    );
    s.of(BLUE).lathe([0.0; 3], 10, &[[1.0, 0.5], [0.0, 0.5]]);
    s.around(2, |s, _| {
        s.of(BARK).beam([0.0, 1.2, 1.0], [0.0, 1.2, 3.3], 0.2);
        let roof = [
            [1.4, -1.6, 2.6],
            [1.4, 1.6, 2.6],
            [0.0, 1.6, 3.6],
            [0.0, -1.6, 3.6],
        ];
        s.of(RED).slab(roof, [0.0, 0.0, -0.15]);
    });
}

fn cargo(s: &mut Sculpt) {
    s.of(WOOD).block([-1.2, -0.6, -0.2], [0.0, 0.6, 1.1]);
    s.at([-0.6, 0.0, 1.1], 0.07, |s| {
        _ = s.block([-0.4, -0.4, 0.0], [0.4, 0.4, 0.8])
    });
    for foot in [[0.7, 0.5, 0.0], [0.8, -0.6, 0.0]] {
        s.of(BARK).lathe(
            foot,
            8,
            &[[0.4, -0.2], [0.53, 0.6], [0.42, 1.2], [0.0, 1.15]],
        );
        s.of(IRON).lathe(foot, 8, &[[0.55, 0.52], [0.55, 0.68]]);
    }
}

fn haystack(s: &mut Sculpt) {
    s.of(STRAW).lathe(
        [0.0; 3],
        8,
        &[[1.5, -0.5], [1.6, 1.0], [1.0, 2.2], [0.0, 2.9]],
    );
}

/// A boat at its waterline, by half its length, half its width and the height of its side.
fn hull(s: &mut Sculpt, paint: Swatch, size: Vec3) {
    let ribs = [
        (-1.0, 0.0, 1.5),
        (-0.6, 0.8, 1.1),
        (0.0, 1.0, 1.0),
        (0.6, 0.8, 1.1),
        (1.0, 0.0, 1.5),
    ];
    s.around(2, |s, _| {
        for pair in ribs.windows(2) {
            let [aft, fore] = [pair[0], pair[1]].map(|rib| Vec3::from(rib) * size);
            let [low_aft, low_fore] =
                [aft, fore].map(|at| (at * vec3(0.85, 0.6, 0.0)).with_z(-0.4));
            let [deck_aft, deck_fore] = [aft, fore].map(|at| (at * 0.84).with_z(0.35 * size.z));
            s.of(paint).sheet([low_fore, low_aft, aft, fore]);
            s.of(LINEN).beam(aft, fore, 0.16 * size.z);
            s.of(WOOD).face([
                deck_fore,
                deck_aft,
                deck_aft.with_y(0.0),
                deck_fore.with_y(0.0),
            ]);
        }
    });
}

fn fishing_boat(s: &mut Sculpt) {
    hull(s, BLUE, vec3(5.0, 1.7, 1.0));
    s.of(BARK)
        .beam([1.0, 0.0, 0.0], [1.0, 0.0, 9.0], 0.22)
        .beam([1.0, 0.0, 2.0], [-3.6, 2.0, 2.2], 0.16);
    s.of(Glowing(LINEN))
        .sheet([[0.9, 0.0, 2.2], [-3.5, 2.0, 2.4], [0.9, 0.0, 8.8]])
        .sheet([[4.9, 0.0, 1.7], [1.4, 1.0, 2.0], [1.1, 0.0, 8.0]]);
}

fn longship(s: &mut Sculpt) {
    hull(s, SOOT, vec3(9.0, 2.4, 1.4));
    s.of(BARK)
        .beam([0.0; 3], [0.0, 0.0, 11.5], 0.35)
        .beam([0.3, -4.4, 10.3], [0.3, 4.4, 10.3], 0.25)
        .beam([8.6, 0.0, 1.6], [9.8, 0.0, 4.4], 0.5)
        .beam([-8.6, 0.0, 1.6], [-9.6, 0.0, 3.6], 0.4);
    s.of(RED).lump([10.2, 0.0, 4.5], [0.9, 0.4, 0.45], 0.0);
    for stripe in -3..4_i8 {
        let [left, right] = [-0.6, 0.6].map(|edge| 1.2 * f32::from(stripe) + edge);
        s.of(Glowing(if stripe % 2 == 0 { LINEN } else { RED }));
        for [(x0, z0), (x1, z1)] in [[(0.6, 3.6), (1.7, 6.6)], [(1.7, 6.6), (0.4, 10.2)]] {
            s.sheet([
                [x0, left, z0],
                [x0, right, z0],
                [x1, right, z1],
                [x1, left, z1],
            ]);
        }
    }
}

fn stall(s: &mut Sculpt) {
    s.of(WOOD).block([0.2, -1.7, 0.0], [1.2, 1.7, 1.0]);
    for (x, y) in [(1.2, 1.7), (1.2, -1.7), (-1.2, 1.7), (-1.2, -1.7)] {
        s.of(BARK).beam([x, y, 0.0], [x, y, 2.85 - 0.25 * x], 0.14);
    }
    for (stripe, goods) in (0_u8..).zip([RED, LIME, AMBER, RED, STRAW]) {
        let [left, right] = [-2.0, -1.2].map(|edge| edge + 0.8 * f32::from(stripe));
        s.of(if stripe % 2 == 0 { BLUE } else { LINEN });
        s.sheet([
            [1.7, left, 2.45],
            [1.7, right, 2.45],
            [-1.4, right, 3.25],
            [-1.4, left, 3.25],
        ]);
        s.of(goods).ball([0.7, 0.8 * (left + 0.4), 1.1], 0.28);
    }
}

fn barricade(s: &mut Sculpt) {
    s.of(BARK).beam([0.0, -2.2, 0.8], [0.0, 2.2, 0.8], 0.3);
    for y in [-1.7, -0.6, 0.6, 1.7] {
        s.of(WOOD).beam([-0.9, y, -0.1], [1.1, y, 1.9], 0.2).beam(
            [0.9, y + 0.2, -0.1],
            [-0.9, y + 0.2, 1.7],
            0.2,
        );
    }
}

fn fire(s: &mut Sculpt, height: f32, size: f32) {
    let tongue = |width: f32, top: f32| {
        [
            [0.0, 0.0],
            [width * size, 0.3 * top * size],
            [0.0, top * size],
        ]
    };
    s.of(Glowing(GLOW))
        .lathe([0.0, 0.0, height], 5, &tongue(0.4, 1.9));
    s.of(Glowing(FLAME)).around(4, |s, step| {
        s.lathe(
            [0.3 * size, 0.0, height],
            4,
            &tongue(0.33, 1.0 + 0.15 * f32::from(step)),
        );
    });
}

fn bonfire(s: &mut Sculpt) {
    s.of(SOOT)
        .around(6, |s, _| _ = s.beam([1.7, 0.0, 0.0], [0.2, 0.3, 1.1], 0.35));
    fire(s, 0.3, 2.0);
}

fn timber(s: &mut Sculpt) {
    for (y, z) in [
        (-0.6, 0.25),
        (0.0, 0.25),
        (0.6, 0.25),
        (-0.3, 0.75),
        (0.3, 0.75),
        (0.0, 1.25),
    ] {
        s.of(WOOD).beam([-2.0 + y, y, z], [2.0 + y * z, y, z], 0.48);
    }
}

fn maypole(s: &mut Sculpt) {
    s.of(LINEN).lathe([0.0; 3], 6, &[[0.22, 0.0], [0.12, 9.0]]);
    s.of(Glowing(GLOW)).ball([0.0, 0.0, 9.2], 0.5);
    s.around(8, |s, step| {
        let colour = [RED, STRAW, BLUE, BLOSSOM][usize::from(step % 4)];
        let (top, foot) = (vec3(0.0, 0.0, 8.8), vec3(6.5, 0.0, 3.0));
        s.of(BARK).beam(foot.with_z(0.0), foot, 0.12);
        s.of(Glowing(GLOW))
            .lathe(foot, 4, &[[0.0, 0.0], [0.3, 0.25], [0.0, 0.6]]);
        for flag in 0..7_u8 {
            let [from, to] = [flag, flag + 1].map(|end| top.lerp(foot, f32::from(end) / 7.0));
            s.of(colour).sheet([from, to, from.midpoint(to) - Vec3::Z]);
        }
    });
}

fn brazier(s: &mut Sculpt) {
    s.of(IRON).lathe(
        [0.0; 3],
        6,
        &[[0.5, 0.0], [0.15, 0.3], [0.15, 1.2], [0.7, 1.7], [0.0, 1.6]],
    );
    fire(s, 1.55, 0.7);
}

fn tomb(s: &mut Sculpt) {
    s.of(STONE)
        .block([-1.4, -0.6, 0.0], [1.4, 0.6, 0.9])
        .block([-1.55, -0.75, 0.9], [1.55, 0.75, 1.15]);
    s.of(LINEN)
        .lump([-0.2, 0.0, 1.2], [0.95, 0.38, 0.25], 0.0)
        .ball([0.95, 0.0, 1.3], 0.24);
}

fn chest(s: &mut Sculpt) {
    let end = [
        (-0.5, 0.0),
        (-0.5, 0.7),
        (-0.25, 1.0),
        (0.25, 1.0),
        (0.5, 0.7),
        (0.5, 0.0),
    ];
    s.of(BARK)
        .slab(end.map(|(x, z)| [x, 0.8, z]), [0.0, -1.6, 0.0]);
    for y in [-0.4, 0.55] {
        s.of(STRAW)
            .slab(end.map(|(x, z)| [1.06 * x, y, 1.04 * z]), [0.0, -0.15, 0.0]);
    }
}

fn scarecrow(s: &mut Sculpt) {
    s.of(BARK).beam([0.0, 0.0, -0.3], [0.0, 0.0, 2.2], 0.14);
    s.of(RED)
        .beam([0.0, -1.0, 1.9], [0.0, 1.0, 1.9], 0.26)
        .block([-0.18, -0.35, 1.0], [0.18, 0.35, 2.0]);
    s.of(AMBER).ball([0.0, 0.0, 2.35], 0.32);
    s.of(STRAW)
        .lathe([0.0, 0.0, 2.5], 7, &[[0.0, 0.0], [0.6, 0.0], [0.0, 0.5]]);
}
