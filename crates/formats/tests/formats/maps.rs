use glam::vec3;
use phasescope_demo::build;
use phasescope_formats::wdl::Wdl;
use phasescope_formats::wdt::Wdt;

use crate::fixtures::ordinary::{TILE, placement};
use crate::fixtures::{assert_refused, chunk, patched_in, words};

#[test]
fn an_index_lists_tiles_and_may_have_empty_building_chunks() {
    let file = [
        build::wdt::terrain(&[TILE]),
        chunk(b"MWMO", &[]),
        chunk(b"MODF", &[]),
    ]
    .concat();
    let index = Wdt::parse(&file).unwrap();
    assert_eq!(Vec::from_iter(index.tiles()), [(30, 33)]);
    assert_eq!(index.global_building(), None);
}

#[test]
fn a_dungeon_is_one_building() {
    let file = build::wdt::building(&placement("Mine.wmo", 4, vec3(1.0, 2.0, 3.0)));
    let file = patched_in(file, b"MODF", 58, &[5, 0, 6, 0]);
    let index = Wdt::parse(&file).unwrap();
    let (path, placed) = index.global_building().unwrap();
    assert_eq!((path, placed.position), ("Mine.wmo", [-2.0, 3.0, -1.0]));
    assert_eq!((placed.doodad_set, placed.name_set), (5, 6));

    let flagged = patched_in(build::wdt::terrain(&[]), b"MPHD", 0, &words(&[1]));
    assert_refused(Wdt::parse(&flagged), "the MWMO chunk is missing");
}

#[test]
fn coarse_heights_run_south_and_east() {
    let file = build::wdl(&[TILE], |at| (TILE.corner() - at).x * 0.03);
    let coarse = Wdl::parse(&file).unwrap();
    let [tile] = coarse.tiles() else { panic!() };
    assert_eq!((tile.row, tile.column), (30, 33));
    assert_eq!(
        [16, 17, 288].map(|at| tile.heights.get(at).unwrap()),
        [0, 1, 16]
    );

    let astray = patched_in(file, b"MAOF", 0, &words(&[u32::MAX]));
    assert_refused(Wdl::parse(&astray), "the MARE chunk is missing");
}
