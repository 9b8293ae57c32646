//! No real split tile or one-building map is at hand, so an independent reader vouches for ours.

use std::io::Cursor;

use glam::vec3;
use phasescope_demo::build;
use phasescope_formats::adt::{Objects, Terrain, Textures};
use phasescope_formats::wdt::Wdt;
use wow_adt::ParsedAdt;
use wow_wdt::version::WowVersion;

use crate::fixtures::ordinary::{TILE, WET_CHUNK, placement, split_tile};

fn their_tile(bytes: &[u8]) -> ParsedAdt {
    wow_adt::parse_adt(&mut Cursor::new(bytes)).unwrap()
}

fn their_index(bytes: &[u8]) -> wow_wdt::WdtFile {
    let mut reader = wow_wdt::WdtReader::new(Cursor::new(bytes), WowVersion::Cataclysm);
    reader.read().unwrap()
}

#[test]
fn wow_adt_reads_the_same_root() {
    let [file, ..] = split_tile();
    let ParsedAdt::Root(theirs) = their_tile(&file) else {
        panic!()
    };
    let ours = Terrain::parse(&file).unwrap();
    assert_eq!((theirs.mcnk_chunks.len(), ours.chunks().len()), (256, 256));
    for (theirs, ours) in theirs.mcnk_chunks.iter().zip(ours.chunks()) {
        let heights = theirs.heights.as_ref().unwrap().heights.iter();
        assert!(
            heights
                .map(|height| height + theirs.header.position[2])
                .eq(ours.heights())
        );
        assert_eq!(theirs.header.area_id, ours.area);
        assert_eq!(theirs.header.is_hole_low_res(1, 0), ours.holes & 0b100 != 0);
    }
    let theirs = theirs.water_data.unwrap().entries[WET_CHUNK].instances[0];
    assert_eq!(
        theirs.min_height_level,
        ours.liquids().unwrap()[0].height(0, 0)
    );
}

#[test]
fn wow_adt_reads_the_same_textures() {
    let [_, file, _] = split_tile();
    let ParsedAdt::Tex0(theirs) = their_tile(&file) else {
        panic!()
    };
    let ours = Textures::parse(&file).unwrap();
    assert_eq!(theirs.textures, ours.paths());
    assert_eq!(
        (theirs.mcnk_textures.len(), ours.chunks().len()),
        (256, 256)
    );
    for (theirs, ours) in theirs.mcnk_textures.iter().zip(ours.chunks()) {
        let layers = theirs.layers.as_ref().unwrap().layers.iter();
        let textures = ours.layers().map(|layer| layer.texture);
        assert!(layers.map(|layer| layer.texture_id as usize).eq(textures));
        let masks = ours.layers().filter_map(|layer| layer.mask);
        let masks: Vec<u8> = masks.flat_map(|mask| mask.decode(true).unwrap()).collect();
        assert_eq!(
            theirs
                .alpha_maps
                .as_ref()
                .map_or(&[][..], |alpha| &alpha.data),
            masks
        );
    }
}

#[test]
fn wow_adt_reads_the_same_objects() {
    let [.., file] = split_tile();
    let ParsedAdt::Obj0(theirs) = their_tile(&file) else {
        panic!()
    };
    let ours = Objects::parse(&file).unwrap();
    assert_eq!(theirs.models, ours.model_paths);
    assert_eq!(theirs.wmos, ours.building_paths);
    let models = theirs.doodad_placements.iter();
    let models = models.map(|it| (it.unique_id, it.position, it.rotation, it.scale));
    assert!(
        models.eq(ours
            .models
            .iter()
            .map(|it| (it.unique_id, it.position, it.rotation, it.scale)))
    );
    let buildings = theirs.wmo_placements.iter();
    let buildings = buildings.map(|it| (it.position, [it.extents_min, it.extents_max]));
    assert!(buildings.eq(ours.buildings.iter().map(|it| (it.position, it.bounds))));
}

#[test]
fn wow_wdt_reads_the_same_tiles() {
    let theirs = their_index(&build::wdt::terrain(&[TILE]));
    let tile = theirs
        .get_tile(TILE.column.into(), TILE.row.into())
        .unwrap();
    assert!(tile.has_adt && theirs.count_existing_tiles() == 1);
}

#[test]
fn a_dungeon_that_wow_wdt_rewrites_reads_the_same() {
    let file = build::wdt::building(&placement("Mine.wmo", 4, vec3(1.0, 2.0, 3.0)));
    let mut theirs = their_index(&file);
    assert!(theirs.is_wmo_only());
    let entry = &mut theirs.modf.as_mut().unwrap().entries[0];
    (entry.doodad_set, entry.name_set) = (2, 3);
    let entry = *entry;
    let mut rewritten = Vec::new();
    wow_wdt::WdtWriter::new(&mut rewritten)
        .write(&theirs)
        .unwrap();

    let ours = Wdt::parse(&rewritten).unwrap();
    let (path, ours) = ours.global_building().unwrap();
    assert_eq!(theirs.mwmo.unwrap().filenames, [path]);
    assert_eq!(
        (ours.position, ours.rotation),
        (entry.position, entry.rotation)
    );
    assert_eq!(ours.bounds, [entry.lower_bounds, entry.upper_bounds]);
    assert_eq!((ours.doodad_set, ours.name_set), (2, 3));
}
