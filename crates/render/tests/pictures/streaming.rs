//! What is asked for, in which order, and how much is kept.

use phasescope_mesh::{Asset, BLEND_MAP_SIDE, Texture, TextureFormat, Tile, TileId};
use phasescope_render::{AssetKey, Camera, Loaded, Vec2, Vec3};

use crate::support::{Studio, answer, flat_tile, index};

/// A full map whose tiles each have a blend map and a texture of their own.
fn continent(key: &AssetKey) -> Loaded {
    answer(
        key,
        Some(match key {
            AssetKey::Map(_) => {
                index((0..64).flat_map(|row| (0..64).map(move |column| TileId { row, column })))
            }
            AssetKey::Tile { tile, .. } => Asset::Tile(Tile {
                textures: vec![format!("{tile:?}")],
                blend_map: vec![[0; 4]; BLEND_MAP_SIDE.pow(2)],
                ..flat_tile(0.0)
            }),
            _ => Asset::Texture(Texture {
                width: 512,
                height: 512,
                format: TextureFormat::Rgba8,
                pixels: vec![90; 1 << 20],
            }),
        }),
    )
}

#[test]
fn flying_across_a_continent_keeps_memory_within_the_budget() {
    const BUDGET: u64 = 224 << 20;
    let Some(mut studio) = Studio::new([64, 36]) else {
        return;
    };
    studio.offscreen.renderer.budget = BUDGET;
    let (mut tiles_loaded, mut most_bytes) = (0, 0);
    for step in -12..12 {
        let view = studio.view(
            0,
            Camera::flying(Vec3::new(step as f32 * 1000.0, 0.0, 80.0), 0.0, -0.3),
        );
        let shot = studio.shoot(&view, |key| {
            tiles_loaded += u64::from(matches!(key, AssetKey::Tile { .. }));
            continent(key)
        });
        assert!(shot.frame.floor_near(view.camera.position).is_some());
        most_bytes = most_bytes.max(studio.offscreen.renderer.bytes());
    }
    println!("{tiles_loaded} tiles, at most {} MB", most_bytes >> 20);
    assert!(tiles_loaded * (5 << 20) > 3 * BUDGET && most_bytes <= BUDGET);
}

#[test]
fn the_tile_underfoot_comes_first_and_a_frame_uploads_one_tile() {
    let Some(mut studio) = Studio::new([64, 36]) else {
        return;
    };
    let view = studio.view(0, Camera::following(Vec3::new(250.0, 250.0, 0.0), 0.0));
    let renderer = &mut studio.offscreen.renderer;
    let mut tiles = Vec::new();
    while {
        renderer.plan(&view);
        renderer.outstanding() > 0
    } {
        while let Some(key) = renderer.next_request() {
            renderer.receive(continent(&key));
            tiles.extend(matches!(key, AssetKey::Tile { .. }).then_some(key));
        }
        let before = renderer.bytes();
        renderer.plan(&view);
        assert!(renderer.bytes() - before < 6 << 20);
    }
    let tile = TileId::at(Vec2::splat(250.0)).unwrap();
    assert!(tiles.len() > 8 && tiles[0] == AssetKey::Tile { map: 0, tile });
}

#[test]
fn a_budget_too_small_for_one_picture_still_lets_it_settle() {
    let Some(mut studio) = Studio::new([64, 36]) else {
        return;
    };
    studio.offscreen.renderer.budget = 0;
    let start = Vec3::from(phasescope_demo::hint::START);
    let view = studio.view(phasescope_demo::hint::MAP, Camera::following(start, 3.0));
    let mut asked = Vec::new();
    studio.shoot(&view, |key| {
        assert!(
            !asked.contains(key),
            "{key:?} was dropped and asked for again"
        );
        asked.push(key.clone());
        crate::support::demo().load(key)
    });
    assert!(asked.len() > 20);
}
