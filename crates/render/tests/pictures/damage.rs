//! Whatever a damaged file turns into must be drawn, or left out, without a panic.

use phasescope_demo::hint::{DUNGEON_MAP, MAP, START};
use phasescope_mesh::Asset;
use phasescope_render::{AssetKey, Camera, Loaded, Player, Vec2, Vec3};
use testkit::Rng;

use crate::support::{Studio, demo};

const ODD_NUMBERS: [f32; 5] = [f32::NAN, f32::INFINITY, f32::MIN, 1e20, 0.0];

/// Overwrites some words of the asset as it travels, as long as it still reads back.
fn damaged(key: &AssetKey, rng: &mut Rng) -> Loaded {
    let mut loaded = demo().load(key);
    if let Some(Asset::Tile(tile)) = &mut loaded.asset {
        // It would take nearly all of the damage.
        tile.blend_map.clear();
    }
    let mut bytes = loaded.to_bytes();
    for _ in 0..8 {
        let at = rng.usize(..bytes.len() - 3);
        let word = if rng.bool() {
            ODD_NUMBERS[rng.usize(..5)].to_bits()
        } else {
            rng.u32(..)
        };
        let old: Vec<u8> = bytes.splice(at..at + 4, word.to_le_bytes()).collect();
        match Loaded::from_bytes(&bytes).filter(|changed| changed.key == *key) {
            Some(changed) => loaded = changed,
            None => bytes[at..at + 4].copy_from_slice(&old),
        }
    }
    loaded
}

#[test]
fn damaged_assets_never_stop_the_picture() {
    let Some(mut studio) = Studio::new([64, 36]) else {
        return;
    };
    for seed in 0..12 {
        let (map, feet) = [(MAP, Vec3::from(START)), (DUNGEON_MAP, Vec3::ZERO)][seed % 2];
        let camera = if seed % 3 == 0 {
            Camera::top_down(feet, 200.0)
        } else {
            Camera::following(feet, 3.0)
        };
        let mut view = studio.view(map, camera);
        view.player = Some(Player {
            position: feet,
            facing: 0.0,
        });
        let mut rng = Rng::with_seed(seed as u64);
        let shot = studio.shoot_afresh(&view, |key| damaged(key, &mut rng));
        assert!(shot.cost.draw_calls > 0);
        assert!(shot.frame.walk(feet, Vec2::splat(-20.0)).is_finite());
        assert!(
            shot.frame
                .point_under(Vec2::splat(30.0))
                .is_none_or(Vec3::is_finite)
        );
        assert!(
            shot.frame
                .minimap()
                .pixels
                .iter()
                .all(|pixel| pixel[3] == 255)
        );
    }
}
