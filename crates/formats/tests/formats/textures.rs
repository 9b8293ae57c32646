use phasescope_formats::blp::{Blp, PixelFormat};

use crate::fixtures::assert_refused;
use crate::fixtures::textures::blp;

fn levels(file: &[u8]) -> Vec<Vec<u8>> {
    Blp::parse(file).unwrap().levels().map(Vec::from).collect()
}

#[test]
fn palettes_have_alpha_of_four_depths() {
    for (bits, stored, [first, second]) in [
        (0, &[][..], [255, 255]),
        (1, &[0b10], [0, 255]),
        (4, &[0x31], [17, 51]),
        (8, &[5, 6], [5, 6]),
        (8 | 0x40, &[5, 6], [5, 6]),
    ] {
        let file = blp([1, bits, 8], [2, 1], &[&[&[70, 80], stored].concat()]);
        assert_eq!(levels(&file), [[70, 2, 1, first, 80, 2, 1, second]]);
    }
}

#[test]
fn plain_pixels_are_stored_blue_first() {
    assert_eq!(
        levels(&blp([3, 8, 2], [1, 1], &[&[1, 2, 3, 4]])),
        [[3, 2, 1, 4]]
    );
    assert_eq!(
        levels(&blp([3, 0, 2], [1, 1], &[&[1, 2, 3, 4]])),
        [[3, 2, 1, 255]]
    );
}

#[test]
fn blocks_are_passed_on_until_a_level_is_stored_short() {
    for (kind, format, block) in [
        (0, PixelFormat::Bc1, 8),
        (1, PixelFormat::Bc2, 16),
        (7, PixelFormat::Bc3, 16),
    ] {
        let stored = [4, 2, 1, 1].map(|blocks| vec![9; blocks * block]);
        let [whole, half, quarter, _] = stored.each_ref().map(Vec::as_slice);
        let file = blp(
            [2, 8, kind],
            [4, 16],
            &[whole, half, &quarter[1..], quarter],
        );
        assert_eq!(Blp::parse(&file).unwrap().format(), format);
        assert_eq!(levels(&file), stored[..2]);
    }
}

#[test]
fn other_versions_and_excess_are_named() {
    assert_refused(
        Blp::parse(&blp([2, 0, 0], [4, 4], &[])),
        "it lists no picture",
    );
    assert_refused(
        Blp::parse(b"BLP1\0\0\0\0"),
        "a BLP1 texture of Warcraft III",
    );
    assert_refused(
        Blp::parse(&blp([2, 8, 11], [4, 4], &[])),
        "compression 2 of type 11",
    );
    assert_refused(
        Blp::parse(&blp([2, 0, 0], [8192, 4], &[])),
        "a side must be 1 to 4096",
    );
    assert_refused(
        Blp::parse(&blp([2, 0, 0], [8, 8], &[&[0; 31]])),
        "32 bytes are needed",
    );
}
