//! People and animals. Their clothes and coats take their colour from a display's skin.

use super::assets;
use super::palette::*;
use super::sculpt::Finish::{Glowing, Skin};
use super::sculpt::Sculpt;

assets! { "Creature/Larkspur":
    VILLAGER = "Villager.m2", villager;
    ELDER = "Elder.m2", elder;
    GUARD = "Guard.m2", guard;
    RAIDER = "Raider.m2", raider;
    SPIRIT = "Spirit.m2", spirit;
    SHEEP = "Sheep.m2", sheep;
    CRAB = "Crab.m2", crab;
    BIRD = "Bird.m2", bird;
    NOTHING = "Nothing.m2", |_| {};
}

/// Up to the hair, with a tunic that ends at the height `hem`.
fn body(s: &mut Sculpt, hem: f32) {
    let tunic = [
        [0.0, hem],
        [0.42, hem],
        [0.29, 1.1],
        [0.36, 1.45],
        [0.1, 1.62],
    ];
    s.of(Skin).lathe([0.0; 3], 8, &tunic);
    s.of(BARK).lathe([0.0; 3], 8, &[[0.33, 1.02], [0.32, 1.14]]);
    s.of(FACE).ball([0.02, 0.0, 1.83], 0.27);
    for side in [-1.0, 1.0] {
        s.of(BARK)
            .beam([0.0, 0.16 * side, 0.0], [0.0, 0.14 * side, 0.8], 0.2);
        s.of(Skin)
            .beam([0.0, 0.34 * side, 1.48], [0.12, 0.52 * side, 0.98], 0.19);
        s.of(FACE)
            .beam([0.12, 0.52 * side, 0.98], [0.16, 0.55 * side, 0.82], 0.14);
        s.of(SOOT)
            .beam([0.2, 0.1 * side, 1.86], [0.29, 0.1 * side, 1.86], 0.05);
    }
}

fn villager(s: &mut Sculpt) {
    body(s, 0.6);
    s.of(STRAW).lathe(
        [0.0, 0.0, 1.97],
        8,
        &[[0.0, 0.0], [0.5, 0.0], [0.24, 0.1], [0.0, 0.28]],
    );
}

fn elder(s: &mut Sculpt) {
    body(s, 0.05);
    s.of(LINEN).ball([-0.06, 0.0, 1.9], 0.28);
    s.of(WOOD).beam([0.25, -0.58, 0.0], [0.2, -0.58, 2.2], 0.07);
    s.of(Glowing(GLOW)).ball([0.2, -0.58, 2.28], 0.13);
}

/// A helmet, a shield and the shaft of a weapon that is `reach` high.
fn armed(s: &mut Sculpt, metal: Swatch, reach: f32) {
    body(s, 0.7);
    s.of(metal).lathe(
        [0.0, 0.0, 1.91],
        8,
        &[[0.32, 0.0], [0.24, 0.18], [0.0, 0.32]],
    );
    s.of(Skin).lump([0.32, 0.5, 1.05], [0.08, 0.42, 0.45], 0.0);
    s.of(WOOD)
        .beam([0.2, -0.58, 0.3], [0.3, -0.58, reach], 0.07);
}

fn guard(s: &mut Sculpt) {
    armed(s, STONE, 2.5);
    s.of(STONE).lathe(
        [0.3, -0.58, 2.45],
        4,
        &[[0.0, 0.0], [0.11, 0.12], [0.0, 0.5]],
    );
}

fn raider(s: &mut Sculpt) {
    armed(s, IRON, 1.8);
    s.of(STONE).block([0.3, -0.61, 1.4], [0.7, -0.55, 1.8]);
    s.of(AMBER).lump([0.2, 0.0, 1.62], [0.15, 0.2, 0.2], 0.0);
    s.of(LINEN).around(2, |s, _| {
        _ = s.beam([0.0, 0.22, 2.02], [0.0, 0.46, 2.38], 0.09)
    });
}

fn spirit(s: &mut Sculpt) {
    let robe = [[0.0, 0.3], [0.3, 0.9], [0.4, 1.6], [0.1, 1.8]];
    s.of(Skin).lathe([0.0; 3], 7, &robe);
    for side in [-1.0, 1.0] {
        s.beam([0.0, 0.35 * side, 1.6], [0.4, 0.6 * side, 1.2], 0.17);
    }
    s.of(Glowing(GHOST)).ball([0.03, 0.0, 2.02], 0.27);
}

fn sheep(s: &mut Sculpt) {
    s.of(Skin).lump([0.0, 0.0, 0.85], [0.85, 0.58, 0.52], 0.08);
    s.of(SOOT).lump([0.9, 0.0, 1.05], [0.3, 0.2, 0.22], 0.0);
    for (x, y) in [(0.45, 0.25), (0.45, -0.25), (-0.45, 0.25), (-0.45, -0.25)] {
        s.beam([x, y, 0.0], [x, y, 0.6], 0.13);
    }
}

fn crab(s: &mut Sculpt) {
    s.of(Skin).lump([0.0, 0.0, 0.35], [0.45, 0.6, 0.22], 0.0);
    for side in [-1.0, 1.0] {
        s.lump([0.6, 0.45 * side, 0.4], [0.28, 0.16, 0.16], 0.0);
        for x in [-0.3, 0.0, 0.25] {
            s.beam([x, 0.45 * side, 0.35], [1.5 * x, 0.9 * side, 0.0], 0.08);
        }
    }
}

fn bird(s: &mut Sculpt) {
    s.of(Skin)
        .lump([0.0, 0.0, 0.45], [0.42, 0.2, 0.2], 0.0)
        .ball([0.32, 0.0, 0.72], 0.14);
    s.of(AMBER)
        .beam([0.4, 0.0, 0.72], [0.6, 0.0, 0.68], 0.05)
        .beam([0.0; 3], [0.0, 0.0, 0.3], 0.05);
}
