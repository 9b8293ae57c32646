use phasescope_formats::adt::{MaskMeaning, Objects, Terrain, Textures};
use phasescope_formats::{Liquid, check};

use crate::fixtures::ordinary::{WET_CHUNK, monolithic_tile, split_tile};
use crate::fixtures::tiles::{self, HAS_ALPHA, RUN_LENGTH};
use crate::fixtures::{assert_refused, body_of, patched_in, words};

fn assert_is_the_ordinary_tile([root, textures, objects]: [&[u8]; 3]) {
    let terrain = Terrain::parse(root).unwrap();
    let chunk = terrain.chunks()[WET_CHUNK];
    assert_eq!((chunk.area, chunk.holes), (87, 0x0C0C));
    let heights: Vec<_> = chunk.heights().map(f32::round).collect();
    assert_eq!([heights[0], heights[8], heights[136]], [6.0, 10.0, 8.0]);
    assert_eq!(chunk.normals.get(144), Some([0, 0, 127]));
    assert_eq!(chunk.colours.get(144), Some([127, 127, 127, 255]));
    let [pond] = terrain.liquids().unwrap()[..] else {
        panic!()
    };
    assert_eq!((pond.chunk, pond.liquid), (WET_CHUNK, Liquid::Type(5)));
    assert_eq!(pond.height(8, 8), 9.5);

    let textures = Textures::parse(textures).unwrap();
    let chunk = textures.chunks()[WET_CHUNK];
    let layer = chunk.layers().nth(1).unwrap();
    assert_eq!(textures.paths()[layer.texture], "Tileset\\Mud.blp");
    assert_eq!(layer.mask.unwrap().decode(true).unwrap()[4095], 255);
    let shadow = chunk.shadow().unwrap().decode(true).unwrap();
    assert_eq!(shadow[..5], [255, 0, 0, 255, 0]);
    assert!(textures.chunks()[0].shadow().is_none());

    let objects = Objects::parse(objects).unwrap();
    assert_eq!(objects.model_paths, ["World\\Tree.mdx"]);
    let tree = objects.models.get(1).unwrap();
    assert_eq!(
        (tree.unique_id, tree.scale, tree.position[1]),
        (2, 1536, 3.0)
    );
    assert_eq!(objects.buildings.get(0).unwrap().unique_id, 3);
}

#[test]
fn monolithic_and_split_files_read_alike() {
    let (whole, [root, textures, objects]) = (monolithic_tile(), split_tile());
    assert!(!Terrain::parse(&whole).unwrap().is_split());
    assert!(Terrain::parse(&root).unwrap().is_split());
    assert_is_the_ordinary_tile([&whole; 3].map(Vec::as_slice));
    assert_is_the_ordinary_tile([&root, &textures, &objects]);
}

#[test]
fn zeros_and_stray_bytes_after_the_last_chunk_are_ignored() {
    for tail in [vec![0; 1001], b"left by an editor".to_vec()] {
        let file = [monolithic_tile(), tail].concat();
        assert_is_the_ordinary_tile([&file; 3].map(Vec::as_slice));
    }
}

#[test]
fn a_tile_names_the_files_that_it_needs() {
    let needs = |bytes: &[u8]| check("A_1_2.adt", bytes).unwrap().unwrap().references;
    assert_eq!(
        needs(&split_tile()[0]),
        ["A_1_2_obj0.adt", "A_1_2_tex0.adt"]
    );
    assert_eq!(
        needs(&monolithic_tile())[2..],
        ["World\\Hut.wmo", "World\\Tree.m2"]
    );
}

#[test]
fn alpha_encodings_can_be_mixed_in_one_chunk() {
    let runs = [vec![2, 7, 8], [0x80 | 127, 9].repeat(33)].concat();
    let masks = [
        (HAS_ALPHA, vec![0x21; 2048]),
        (RUN_LENGTH, runs),
        (HAS_ALPHA, vec![5; 4096]),
    ];
    let file = tiles::painted(&masks);
    let textures = Textures::parse(&file).unwrap();
    let masks = textures.chunks()[0].layers().filter_map(|layer| layer.mask);
    let summaries = masks.map(|mask| {
        let pixels = mask.decode(true).unwrap();
        (mask.meaning(), [pixels[0], pixels[1], pixels[4095]])
    });
    let expected = [
        (MaskMeaning::Opacity, [17, 34, 34]),
        (MaskMeaning::Share, [7, 8, 9]),
        (MaskMeaning::Share, [5, 5, 5]),
    ];
    assert_eq!(Vec::from_iter(summaries), expected);
}

#[test]
fn an_old_mask_repeats_its_last_row_and_column() {
    let file = tiles::painted(&[(HAS_ALPHA, [vec![0x21; 2016], vec![0; 32]].concat())]);
    let layer = Textures::parse(&file).unwrap().chunks()[0].layers().nth(1);
    let pixels = layer.unwrap().mask.unwrap().decode(false).unwrap();
    assert_eq!(pixels[61..64], [34, 17, 17]);
    assert_eq!(pixels[4093..], [34, 17, 17]);
}

#[test]
fn fine_holes_take_the_place_of_two_offsets() {
    let file = tiles::root(
        &[],
        &[(0, 0x1_0000), (20, 0x81), (24, 1 << 31), (60, 0xFFFF)],
        &[],
    );
    assert_eq!(
        Terrain::parse(&file).unwrap().chunks()[0].holes,
        1 << 63 | 0x81
    );
}

#[test]
fn new_liquid_has_heights_unless_it_is_the_flat_sea() {
    let (part, whole) = ([1, 2, 3, 2], [0, 0, 8, 8]);
    for (liquid_type, format, stored, first, size, height) in [
        (5, 0, part, [2, 1], [2, 3], 5.0),
        (19, 1, whole, [0, 0], [8, 8], 10.0),
        (2, 2, part, [2, 1], [2, 3], 7.0),
        (2, 42, whole, [0, 0], [8, 8], 7.0),
        (5, 900, part, [2, 1], [2, 3], 5.0),
        (5, 900, [0; 4], [0, 0], [8, 8], 10.0),
        (5, 900, [200; 4], [0, 0], [8, 8], 10.0),
    ] {
        let file = tiles::with_new_liquid(liquid_type, format, stored);
        let patch = Terrain::parse(&file).unwrap().liquids().unwrap()[0];
        assert_eq!(
            (patch.first, patch.size, patch.height(1, 1)),
            (first, size, height)
        );
        assert!(patch.is_wet(0, 0) && !patch.is_wet(0, 1) && patch.is_wet(1, 0));
    }
}

#[test]
fn old_liquid_is_found_past_uncounted_padding() {
    let file = tiles::with_old_liquid();
    let [lava] = Terrain::parse(&file).unwrap().liquids().unwrap()[..] else {
        panic!()
    };
    assert_eq!((lava.liquid, lava.height(1, 2)), (Liquid::Magma, 11.0));
    assert!(!lava.is_wet(0, 0) && lava.is_wet(7, 7));
}

#[test]
fn faults_are_named_with_their_chunk_and_offset() {
    let whole = |bytes: Vec<u8>| check("a.adt", &bytes).unwrap();
    let with = |tag, at, value| whole(patched_in(monolithic_tile(), tag, at, &words(&[value])));
    let place = body_of(&monolithic_tile(), b"MDDF");
    let stray = format!("names model 9, and there are 1 (MDDF, byte {place})");
    assert_refused(with(b"MDDF", 0, 9), &stray);
    assert_refused(
        with(b"MCLY", 0, 2),
        "names texture 2, and there are 2 (MCLY",
    );
    assert_refused(with(b"MVER", 0, 23), "an ADT file of version 23");
    assert_refused(
        with(b"MH2O", 4, 17),
        "17 liquid layers in chunk 0; the limit is 16",
    );
    assert_refused(whole(monolithic_tile()[..100_000].into()), "cut short");
    assert_refused(whole(b"<html>".into()), "not an ADT file");
    assert_refused(
        whole(tiles::with_new_liquid(5, 0, [7, 0, 2, 1])),
        "reaches outside",
    );
    let short = tiles::painted(&[(RUN_LENGTH, vec![0x85, 1])]);
    assert_refused(check("a_tex0.adt", &short).unwrap(), "ends early (MCAL");
}
