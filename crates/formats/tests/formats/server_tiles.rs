use phasescope_formats::Liquid;
use phasescope_formats::server_map::{Area, ServerMap};

use crate::fixtures::server::{self, HEIGHTS, flat, heights, one_area, pond};
use crate::fixtures::{assert_refused, floats, shorts, words};

#[test]
fn the_version_tells_area_ids_from_area_bits() {
    for (version, sections, area) in [
        (&b"v1.1\0\0\0\0"[..], 3, Area::Bit(40)),
        (b"v1.3\0\0\0\0", 4, Area::Bit(40)),
        (b"z1.4", 4, Area::Bit(40)),
        (b"v1.8\0\0\0\0", 4, Area::Id(40)),
        (&words(&[9, 12340]), 4, Area::Id(40)),
    ] {
        let all = [one_area(40), flat(), Vec::new(), Vec::new()];
        let file = server::tile(version, &all[..sections]);
        assert_eq!(ServerMap::parse(&file).unwrap().area(255), Some(area));
    }
}

#[test]
fn heights_come_in_four_encodings() {
    for (section, expected) in [
        (flat(), 10.0),
        (heights(0, &floats(&vec![-3.5; HEIGHTS])), -3.5),
        (heights(2, &shorts(&vec![u16::MAX; HEIGHTS])), 520.0),
        (heights(4, &[51; HEIGHTS]), 112.0),
    ] {
        let file = server::tile(b"z1.4", &[one_area(1), section, Vec::new()]);
        assert_eq!(
            ServerMap::parse(&file).unwrap().heights(),
            vec![expected; HEIGHTS]
        );
    }
}

#[test]
fn chunks_have_their_own_areas_and_holes() {
    let file = server::full();
    let tile = ServerMap::parse(&file).unwrap();
    assert_eq!([tile.area(0), tile.area(7)], [None, Some(Area::Id(7))]);
    assert_eq!([tile.holes(0), tile.holes(1)], [0, 0x0303]);

    let fine = [0x81, 0, 0, 0, 0, 0, 0, 0].repeat(256);
    let file = server::tile(&words(&[10, 0]), &[one_area(1), flat(), Vec::new(), fine]);
    assert_eq!(ServerMap::parse(&file).unwrap().holes(9), 0x81);
}

#[test]
fn liquid_is_read_with_and_without_type_ids() {
    for (type_id, liquid) in [(None, Liquid::Ocean), (Some(14), Liquid::Type(14))] {
        let file = server::tile(b"z1.4", &[one_area(1), flat(), pond(type_id)]);
        let liquids = *ServerMap::parse(&file).unwrap().liquids().unwrap();
        assert_eq!(liquids.at(8, 17), Some((liquid, 2.0)));
        assert_eq!(liquids.at(9, 16), Some((liquid, 3.0)));
        assert_eq!(
            [liquids.at(9, 17), liquids.at(7, 16), liquids.at(8, 18)],
            [None; 3]
        );
    }
}

#[test]
fn other_files_called_map_are_refused() {
    assert_refused(
        ServerMap::parse(b"{\"version\":3}"),
        "not a server's map tile",
    );
    let short = server::tile(b"z1.4", &[one_area(1), heights(2, &[0; 99]), Vec::new()]);
    assert_refused(ServerMap::parse(&short), "(MHGT, byte 40)");
}
