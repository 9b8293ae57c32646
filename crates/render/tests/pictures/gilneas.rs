//! Map 761 against the game's own minimap pictures of it.

use std::f32::consts::PI;

use glam::Mat4;
use phasescope_files::{Source, SourceFile};
use phasescope_mesh::{Asset, TILE_SIZE, TextureFormat};
use phasescope_render::{AssetKey, Camera, Loaded, Vec2, Vec3, View};
use phasescope_scene::Scene;
use testkit::mpq;

use crate::support::{GILNEAS, Shot, Studio, scene};

/// The four central tiles, at the minimap's 256 pixels to a tile.
const SIDE: usize = 512;
const CENTRE: Vec3 = Vec3::new(2.0 * TILE_SIZE, 2.0 * TILE_SIZE, 0.0);

/// Brightness, row by row.
struct Grey(Vec<f32>);

impl Grey {
    fn from_fn(pixel: impl Fn(usize, usize) -> f32) -> Self {
        Self(
            (0..SIDE * SIDE)
                .map(|at| pixel(at / SIDE, at % SIDE))
                .collect(),
        )
    }

    fn of(shot: &Shot) -> Self {
        Self::from_fn(|row, column| brightness(&shot.picture.pixels[row * SIDE + column]))
    }

    fn minimap(scene: &Scene) -> Self {
        // North-west, north-east, south-west and south-east.
        let tiles = [2194, 2198, 2195, 2199].map(|number| {
            let key = AssetKey::Texture(format!("textures/minimap/dustinstaco{number:05}.blp"));
            let Some(Asset::Texture(texture)) = scene.load(&key).asset else {
                panic!("{key:?}")
            };
            assert_eq!((texture.width, texture.format), (256, TextureFormat::Bc1));
            let mut pixels = vec![0; 256 * 256 * 4];
            for (at, block) in texture.pixels.chunks(8).take(64 * 64).enumerate() {
                bcdec_rs::bc1(block, &mut pixels[at / 64 * 4096 + at % 64 * 16..], 1024);
            }
            pixels
        });
        Self::from_fn(|row, column| {
            let tile = &tiles[row / 256 * 2 + column / 256];
            brightness(&tile[(row % 256 * 256 + column % 256) * 4..])
        })
    }

    fn blurred(&self, radius: usize) -> Self {
        let near = |at: usize| at.saturating_sub(radius)..(at + radius + 1).min(SIDE);
        // Each pass also transposes, so two of them blur both ways.
        let pass = |grey: &Self| {
            Self::from_fn(|row, column| {
                grey.0[column * SIDE..][near(row)].iter().sum::<f32>() / near(row).len() as f32
            })
        };
        pass(&pass(self))
    }

    /// Keeps features from a few to some tens of yards across, which lighting hardly changes.
    fn features(&self) -> Self {
        let (fine, coarse) = (self.blurred(1), self.blurred(8));
        Self(
            fine.0
                .iter()
                .zip(coarse.0)
                .map(|(fine, coarse)| fine - coarse)
                .collect(),
        )
    }

    /// One of the eight ways to turn and mirror a square; 0 leaves it alone.
    fn reoriented(&self, way: u8) -> Self {
        Self::from_fn(|row, column| {
            let (row, column) = if way & 1 == 0 {
                (row, column)
            } else {
                (column, row)
            };
            let flip = |at: usize, bit: u8| if way & bit == 0 { at } else { SIDE - 1 - at };
            self.0[flip(row, 2) * SIDE + flip(column, 4)]
        })
    }

    /// From -1 to 1, over the pixels of the mask.
    fn correlation(&self, other: &Self, mask: &[bool]) -> f32 {
        let product = |a: &Self, b: &Self| -> f32 {
            (0..SIDE * SIDE)
                .filter(|&at| mask[at])
                .map(|at| a.0[at] * b.0[at])
                .sum()
        };
        product(self, other) / (product(self, self) * product(other, other)).sqrt()
    }
}

/// On a logarithmic scale, so that dark land counts as much as bright water.
fn brightness(pixel: &[u8]) -> f32 {
    (pixel[..3].iter().copied().map(f32::from).sum::<f32>() + 30.0).ln()
}

/// Without doodads, which minimap pictures leave out.
fn from_above(studio: &Studio) -> View {
    let mut view = studio.view(761, Camera::top_down(CENTRE, 2.0 * TILE_SIZE));
    (
        view.layers.doodads,
        view.layers.area_borders,
        view.layers.cut_away,
    ) = (false, false, false);
    view
}

fn open(size: [u32; 2]) -> Option<(Studio, Scene)> {
    Some((Studio::new(size)?, scene(&testkit::corpus(GILNEAS)?)))
}

#[test]
fn from_above_it_matches_the_minimap_and_no_mirrored_or_turned_copy_does() {
    let Some((mut studio, scene)) = open([SIDE as u32; 2]) else {
        return;
    };
    let shot = studio
        .shoot(&from_above(&studio), |key| scene.load(key))
        .keep("gilneas-above");
    let (ours, theirs) = (Grey::of(&shot).features(), Grey::minimap(&scene).features());
    let everywhere = vec![true; SIDE * SIDE];
    let scores: Vec<_> = (0..8)
        .map(|way| ours.reoriented(way).correlation(&theirs, &everywhere))
        .collect();
    println!("{scores:?}");
    assert!(
        scores[0] > 0.6 && scores[1..].iter().all(|&score| score < 0.15),
        "{scores:?}"
    );
}

#[test]
fn its_buildings_stand_where_the_minimap_has_them() {
    let Some((mut studio, scene)) = open([SIDE as u32; 2]) else {
        return;
    };
    let view = from_above(&studio);
    let mut with_buildings = |change: Mat4| {
        let load = |key: &AssetKey| -> Loaded {
            let mut loaded = scene.load(key);
            if let Some(Asset::Tile(tile)) = &mut loaded.asset {
                tile.buildings
                    .iter_mut()
                    .for_each(|placed| placed.world_from_building *= change);
            }
            loaded
        };
        studio.shoot_afresh(&view, load)
    };
    let (ours, buried) = (
        with_buildings(Mat4::IDENTITY),
        with_buildings(Mat4::from_translation(Vec3::Z * -1000.0)),
    );
    let (roofs, theirs) = (ours.changes(&buried), Grey::minimap(&scene).features());
    let score = |shot: &Shot| Grey::of(shot).features().correlation(&theirs, &roofs);
    let mistakes = [
        Mat4::from_rotation_z(PI),
        Mat4::from_rotation_z(PI / 2.0),
        Mat4::from_translation(Vec3::X * 8.0),
    ];
    let wrong = mistakes.map(|mistake| score(&with_buildings(mistake)));
    let (right, absent) = (score(&ours), score(&buried));
    println!(
        "{} of the picture; right {right}, absent {absent}, wrong {wrong:?}",
        ours.difference(&buried)
    );
    assert!(ours.difference(&buried) > 0.01);
    assert!(
        right > 0.5
            && wrong
                .iter()
                .chain([&absent])
                .all(|&score| score < right - 0.2)
    );
}

#[test]
fn packed_by_stormlib_it_draws_the_same_picture() {
    let Some((mut studio, loose)) = open([320, 180]) else {
        return;
    };
    if !mpq::has_stormlib() {
        return;
    }
    let (folder, data) = (
        testkit::corpus(GILNEAS).unwrap(),
        tempfile::tempdir().unwrap(),
    );
    let source = Source::open(&folder).unwrap().remove(0);
    let relative = |file: &SourceFile| file.path[source.name.len() + 1..].to_owned();
    let files: Vec<_> = source.files.iter().map(relative).collect();
    mpq::pack_folder(
        &data.path().join("patch-G.MPQ"),
        "-M 2 -C ZLIB",
        &folder,
        &files,
    );
    let packed = scene(data.path());
    let view = studio.view(
        761,
        Camera::flying(Vec3::new(1250.0, 1250.0, 110.0), 3.9, -0.3),
    );
    let [from_folder, from_archive] =
        [loose, packed].map(|scene| studio.shoot_afresh(&view, |key| scene.load(key)));
    assert!(from_folder.cost.triangles > 500_000);
    assert!(from_folder.picture == from_archive.picture);
}

#[test]
fn the_whole_map_takes_at_most_500_draw_calls() {
    let Some((mut studio, scene)) = open([160, 90]) else {
        return;
    };
    for camera in [
        Camera::top_down(CENTRE, 4.0 * TILE_SIZE),
        Camera::top_down(CENTRE, 700.0),
        Camera::flying(Vec3::new(1500.0, 1500.0, 260.0), 3.9, -0.4),
        Camera::flying(Vec3::new(1250.0, 1250.0, 60.0), 3.9, -0.1),
        Camera::flying(Vec3::new(870.0, 1370.0, 45.0), 5.6, -0.1),
    ] {
        let cost = studio
            .shoot(&studio.view(761, camera), |key| scene.load(key))
            .cost;
        println!("{cost:?}");
        assert!(
            (30..=500).contains(&cost.draw_calls),
            "{cost:?} from {camera:?}"
        );
    }
}

#[test]
fn from_above_the_roof_over_the_player_is_cut_away() {
    let Some((mut studio, scene)) = open([128, 128]) else {
        return;
    };
    let in_a_house = Vec3::new(1063.0, 1313.0, 7.0);
    let mut view = studio.view(761, Camera::top_down(in_a_house, 30.0));
    let [opened, closed] = [true, false].map(|cut_away| {
        view.layers.cut_away = cut_away;
        studio.shoot(&view, |key| scene.load(key))
    });
    let height = |shot: &Shot| shot.frame.point_under(Vec2::splat(64.0)).unwrap().z;
    assert!(height(&opened) < 8.0 && height(&closed) > 12.0);
    assert!(opened.difference(&closed) > 0.1);
}
