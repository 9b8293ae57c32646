//! Trees, flowers and stones.

use super::assets;
use super::palette::*;
use super::sculpt::Sculpt;

assets! { "World/Larkspur/Nature":
    OAK = "Oak.m2", |s| broadleaf(s, LEAF);
    LINDEN = "Linden.m2", |s| broadleaf(s, LIME);
    MAPLE = "Maple.m2", |s| broadleaf(s, AMBER);
    CHERRY = "Cherry.m2", |s| broadleaf(s, BLOSSOM);
    PINE = "Pine.m2", pine;
    BUSH = "Bush.m2", bush;
    LARKSPUR = "Larkspur.m2", |s| flowers(s, VIOLET, 1.3);
    POPPIES = "Poppies.m2", |s| flowers(s, RED, 0.6);
    BOULDER = "Boulder.m2", boulder;
    MENHIR = "Menhir.m2", menhir;
}

fn broadleaf(s: &mut Sculpt, leaves: Swatch) {
    s.of(BARK)
        .lathe([0.0; 3], 5, &[[0.9, -1.0], [0.45, 0.7], [0.35, 4.5]]);
    s.of(leaves)
        .lump([0.0, 0.2, 6.6], [3.2, 3.2, 2.8], 0.12)
        .lump([1.9, -1.3, 4.7], [2.3, 2.3, 1.9], 0.12)
        .lump([-1.8, 1.1, 4.9], [2.4, 2.4, 1.9], 0.12);
}

fn pine(s: &mut Sculpt) {
    s.of(BARK).lathe([0.0; 3], 5, &[[0.6, -1.5], [0.3, 2.5]]);
    s.of(NEEDLES);
    for (foot, radius) in [(1.8, 3.0), (4.3, 2.4), (6.7, 1.75), (8.8, 1.15)] {
        let tier = [[0.0, 0.5], [radius, 0.0], [0.0, 1.9 + radius]];
        s.at([0.0, 0.0, foot], foot, |s| _ = s.lathe([0.0; 3], 7, &tier));
    }
}

fn bush(s: &mut Sculpt) {
    s.of(LEAF).lump([0.0, 0.0, 0.5], [1.3, 1.3, 1.1], 0.14);
    s.of(LIME).lump([1.0, 0.6, 0.3], [0.9, 0.9, 0.8], 0.14);
}

fn flowers(s: &mut Sculpt, petals: Swatch, height: f32) {
    s.around(5, |s, step| {
        let (foot, top) = (
            [0.4 + 0.35 * f32::from(step), 0.0, 0.0],
            height + 0.1 * f32::from(step % 3),
        );
        s.of(LEAF).lathe(foot, 3, &[[0.2, -0.3], [0.03, 0.5 * top]]);
        s.of(petals).lathe(
            foot,
            3,
            &[[0.0, 0.35 * top], [0.22, 0.55 * top], [0.0, top]],
        );
    });
}

fn boulder(s: &mut Sculpt) {
    s.of(STONE)
        .lump([0.0, 0.0, 0.3], [1.7, 1.3, 1.3], 0.2)
        .lump([1.3, 1.0, 0.0], [0.9, 0.8, 0.7], 0.2);
}

fn menhir(s: &mut Sculpt) {
    s.of(STONE).lump([0.0, 0.0, 1.7], [0.7, 1.1, 3.2], 0.1);
}
